//! Expands `#[orhalt::test(halts = "name")]`.

use darling::FromMeta;
use darling::ast::NestedMeta;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, ReturnType};

use crate::syntax::Function;

#[derive(FromMeta)]
struct Options {
    halts: Option<String>,
}

pub fn expand(arguments: TokenStream, item: TokenStream) -> darling::Result<TokenStream> {
    let options = Options::from_list(&NestedMeta::parse_meta_list(arguments)?)?;
    let obligation = options.halts.ok_or_else(|| {
        darling::Error::custom("name the obligation, as in `#[orhalt::test(halts = \"name\")]`")
    })?;
    let mut function: Function = syn::parse2(item)?;
    let signature = &mut function.signature;
    if signature.asyncness.is_some() || !signature.inputs.is_empty() {
        let message = "a halting test is a plain `fn` without parameters; start any runtime or \
                       fixture inside it";
        return Err(Error::new_spanned(signature, message).into());
    }
    let output = std::mem::replace(&mut signature.output, ReturnType::Default);
    let (name, body) = (signature.ident.to_string(), &function.body);
    let runtime = crate::externs::runtime(proc_macro2::Span::call_site());
    function.body = quote! {
        ::#runtime::__private::expect_halt(
            ::#runtime::__private::module_path!(),
            #name,
            #obligation,
            || #output { #body },
        );
    };
    Ok(quote!(#[::core::prelude::v1::test] #function))
}
