//! Annotations on a trait's method that has no body.
//!
//! They go to a hidden sibling that nothing calls. There rustc checks the predicates against the
//! signature, and `cargo obligations` reads what each impl owes.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Error, Result, ReturnType, parse_quote};

use crate::expand;
use crate::forward::Forward;
use crate::future::boxed_output;
use crate::syntax::{Annotations, Function};
use crate::types::Mentions;

pub fn expand(annotations: Annotations, mut method: Function) -> Result<TokenStream> {
    if let Some(declaration) = annotations.declarations.first() {
        let message = "a predicate is a free function with a body; move this to one";
        return Err(Error::new(declaration.name.literal.span(), message));
    }
    if annotations.clauses.is_empty() && annotations.result_names.is_empty() {
        return Ok(quote!(#method));
    }
    let mut sibling = method.clone();
    method.take_parameter_attributes();

    // As a plain `async fn`, the sibling needs nothing to be `Send`.
    if let Some(output) = boxed_output(&sibling) {
        sibling.signature.asyncness = Some(Default::default());
        sibling.signature.output = parse_quote!(-> #output);
    }
    let forward = Forward::new(&mut sibling.signature);
    let name = &method.signature.ident;
    sibling.set_body(match &method.signature.output {
        // Only the method itself can give a value of this type.
        ReturnType::Type(_, result) if Mentions::of(result).impl_trait => {
            forward.call(quote!(Self::#name))
        }
        _ => {
            let arguments = &forward.arguments;
            quote!(let _ = (#(#arguments,)*); loop {})
        }
    });
    let signature = &mut sibling.signature;
    signature.ident = format_ident!("__orhalt_contract_{}", name, span = Span::call_site());
    let bounds = &mut signature.generics.make_where_clause().predicates;
    bounds.push(parse_quote!(Self: ::core::marker::Sized));
    sibling.attributes.retain(|it| it.path().is_ident("allow"));
    sibling.attributes.extend([
        parse_quote!(#[doc(hidden)]),
        parse_quote!(#[allow(async_fn_in_trait, clippy::all, clippy::pedantic)]),
    ]);
    let sibling = expand::function(annotations, sibling)?;
    Ok(quote!(#method #sibling))
}
