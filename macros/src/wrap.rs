//! Turns a body into a closure, so that every way out of it leads to the checks.
//!
//! `return`, `?` and a `return` inside a macro all leave only the closure. The parameters move
//! into it, so they are dropped before the checks and in their usual order.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, Ident, Pat, PatIdent, PatType, Signature, parse_quote};

use crate::contract::{Access, Parameter};
use crate::name::generated;

/// The parameters, once the signature names each of them.
pub struct Arguments {
    /// An expression for each that has a variable.
    pub values: Vec<TokenStream>,
    /// Statements that give the body its parameters as they were written.
    pub bindings: TokenStream,
}

/// Rewrites each parameter to a plain name, and moves its pattern to the bindings.
///
/// A body that is not `wrapped` needs this only if a variable is a pattern. Then all parameters
/// are bound again, to keep the order of their drops.
pub fn name_arguments(
    signature: &mut Signature,
    parameters: &[Parameter],
    wrapped: bool,
) -> Arguments {
    let span = Span::mixed_site();
    let (mut values, mut bindings) = (Vec::new(), TokenStream::new());
    let mut inputs = signature.inputs.iter().zip(parameters);
    let rebinds = wrapped
        || inputs.any(|(input, parameter)| {
            let is_pattern = matches!(input, FnArg::Typed(typed) if plain_name(typed).is_none());
            is_pattern && parameter.variable.is_some()
        });
    for (index, (input, parameter)) in signature.inputs.iter_mut().zip(parameters).enumerate() {
        match input {
            FnArg::Receiver(receiver) => {
                let value = receiver.self_token.to_token_stream();
                if wrapped && parameter.access == Access::Owned {
                    // `self` cannot be bound again. A move that never runs makes the closure own
                    // all of it, and so drop it last, as the function would.
                    bindings.extend(quote_spanned! {span=>
                        if false {
                            ::orhalt::__private::consume(#value);
                        }
                    });
                }
                values.push(value);
            }
            FnArg::Typed(typed) if !rebinds => values.push(plain_name(typed).to_token_stream()),
            FnArg::Typed(typed) => {
                let (value, binding) = name_argument(typed, index, parameter.access);
                values.push(value.into_token_stream());
                bindings.extend(binding);
            }
        }
    }
    Arguments { values, bindings }
}

fn plain_name(typed: &PatType) -> Option<Ident> {
    match &*typed.pat {
        Pat::Ident(PatIdent {
            ident,
            by_ref: None,
            subpat: None,
            ..
        }) => Some(ident.clone()),
        _ => None,
    }
}

fn name_argument(typed: &mut PatType, index: usize, access: Access) -> (Ident, TokenStream) {
    let span = Span::mixed_site();
    let plain_name = plain_name(typed);
    let name = plain_name.clone().unwrap_or_else(|| {
        let span = generated(typed.pat.span());
        Ident::new(&format!("argument_{index}"), span)
    });
    let pattern = std::mem::replace(&mut *typed.pat, parse_quote!(#name));
    let value = match access {
        Access::Mutable => quote_spanned!(span=> &mut *#name),
        _ => quote_spanned!(span=> ::orhalt::__private::identity(#name)),
    };
    // Lint attributes were meant for the pattern. An expectation is met only where that now is.
    let attributes = typed.attrs.clone();
    typed.attrs.retain(|it| !it.path().is_ident("expect"));
    let binding = match plain_name {
        Some(_) => quote_spanned!(span=> #(#attributes)* let #pattern = #value;),
        // What a pattern leaves unbound must live as long as a parameter does.
        None => quote_spanned! {span=>
            let mut whole = #value;
            #(#attributes)* let #pattern = whole;
        },
    };
    (name, binding)
}

/// An expression that runs the body. `returned` is a `Returns<T>` for the result's type.
pub fn run_body(
    returned: &Ident,
    result_type: &syn::Type,
    bindings: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let body = after_bindings(bindings, body);
    quote_spanned!(Span::mixed_site()=> #returned.run(|| -> #result_type { #body }))
}

/// The contents of a block that binds the parameters again and then runs the body.
pub fn after_bindings(bindings: &TokenStream, body: &TokenStream) -> TokenStream {
    // In a match arm, the body's last temporaries die before the parameters do. `return` would do
    // that too, but is reported as unreachable when the body never reaches its end.
    quote_spanned!(Span::mixed_site()=> #bindings match () { () => #body })
}
