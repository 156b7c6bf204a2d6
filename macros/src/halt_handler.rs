//! Expands `#[orhalt::halt_handler]`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, Result, ReturnType, Signature, Type};

use crate::externs;
use crate::syntax::Function;

/// The item stays as it is, also beside an error, so that its uses cause no further ones.
pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let registration = register(arguments, item.clone()).unwrap_or_else(Error::into_compile_error);
    quote!(#item #registration)
}

fn register(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    if !arguments.is_empty() {
        let message = "`halt_handler` takes no arguments";
        return Err(Error::new_spanned(arguments, message));
    }
    let Function { signature, .. } = syn::parse2(item)?;
    if !is_handler(&signature) {
        let message = "a halt handler is a `fn(&orhalt::Violation) -> !`, which cannot return";
        return Err(Error::new_spanned(signature, message));
    }
    let name = &signature.ident;
    let runtime = externs::runtime(Span::call_site());
    // The coercion is what proves the signature, and it fails at the function's name.
    Ok(quote! {
        const _: () = {
            const __ORHALT_HANDLER: fn(&::#runtime::Violation<'_>) -> ! = #name;
            ::#runtime::__register_halt_handler!(__ORHALT_HANDLER);
        };
    })
}

fn is_handler(signature: &Signature) -> bool {
    let diverges = matches!(&signature.output, ReturnType::Type(_, output) if is_never(output));
    diverges && signature.asyncness.is_none() && signature.inputs.len() == 1
}

fn is_never(output: &Type) -> bool {
    match output {
        Type::Group(group) => is_never(&group.elem),
        other => matches!(other, Type::Never(_)),
    }
}
