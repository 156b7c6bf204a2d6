//! `#[satisfies]` on a struct.
//!
//! It adds no check, since a macro cannot reach the functions that write the fields. The clauses go
//! to a hidden method that nothing calls. There rustc checks the predicates against the struct, and
//! `cargo obligations` reads what each of those functions owes.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Error, ItemStruct, Result, Visibility};

use crate::expand;
use crate::name::hash;
use crate::syntax::Annotations;

/// Keeps the struct beside any error, so that its uses report nothing more.
pub fn expand(arguments: TokenStream, item: &ItemStruct) -> TokenStream {
    let holder = holder(arguments, item).unwrap_or_else(Error::into_compile_error);
    quote!(#item #holder)
}

fn holder(arguments: TokenStream, item: &ItemStruct) -> Result<TokenStream> {
    for field in &item.fields {
        if let Visibility::Public(keyword) = &field.vis {
            let message = "any crate could write this field and break the struct's obligation; \
                           make it private or `pub(crate)`";
            return Err(Error::new_spanned(keyword, message));
        }
    }
    let line = proc_macro::Span::call_site().line() as u32;
    let annotations: Annotations = syn::parse2(quote!(satisfies #line (#arguments)))?;
    if let Some(clause) = annotations.clauses.iter().find(|it| it.name.is_built_in()) {
        let name = clause.name.literal.value();
        let message = format!("{name:?} is about a function; move it to each one");
        return Err(Error::new(clause.name.literal.span(), message));
    }
    // The front end knows the prefix. With `&self`, no entry value need be cloned.
    let number = hash(&[&arguments.to_string()]) as u32;
    let method = format_ident!("__orhalt_struct_{number:x}", span = Span::call_site());
    let method = quote!(#[allow(dead_code, clippy::all, clippy::pedantic)] fn #method(&self) {});
    let method = expand::function(annotations, syn::parse2(method)?)?;
    let (name, (parameters, generics, bounds)) = (&item.ident, item.generics.split_for_impl());
    Ok(quote!(#[allow(deprecated)] impl #parameters #name #generics #bounds { #method }))
}
