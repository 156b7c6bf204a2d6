//! Brings all the annotations of a function to one expansion.
//!
//! rustc runs attribute macros one at a time, from the top. If the first took the others for
//! itself, their imports would be reported as unused. So each runs, and appends itself to a
//! `#[gathered(..)]` attribute below the rest; the last one expands the function.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Error, Ident, Meta, Result, parse_quote};

use crate::conditional::Conditional;
use crate::expand;
use crate::externs::runtime;
use crate::syntax::{Function, Half};

pub const OURS: [&str; 5] = ["satisfies", "requires", "req_var", "checks", "defines"];

/// Attributes that are certainly not one of ours under another name.
const BUILT_IN: [&str; 9] = [
    "doc", "inline", "allow", "expect", "warn", "deny", "must_use", "cold", "cfg",
];

/// Runs the attribute called `keyword`.
pub fn attribute(keyword: &str, arguments: TokenStream, item: TokenStream) -> TokenStream {
    with_function(item, |mut function| {
        let mut annotations = take_gathered(&mut function)?;
        let keyword = Ident::new(keyword, Span::call_site());
        let line = proc_macro::Span::call_site().line() as u32;
        annotations.extend(quote!(#keyword #line (#arguments)));
        // A bare `req_var` needs no import, so rustc may not be able to run it.
        let bare = |attribute: &mut Attribute| attribute.path().is_ident("req_var");
        for attribute in function.attributes.extract_if(.., bare) {
            let (path, arguments) = (attribute.path(), arguments_of(&attribute));
            annotations.extend(quote!(#path #line (#arguments)));
        }
        // `tracing::instrument` must see the parameters as they are written.
        let comes_first =
            |attribute: &Attribute| is_ours(attribute) || ends_in(attribute, "instrument");
        match function.attributes.iter().rposition(comes_first) {
            Some(last) => {
                let gathered = gathered(&annotations);
                function
                    .attributes
                    .insert(last + 1, parse_quote!(#[#gathered]));
                Ok(function.into_token_stream())
            }
            None => expand_last(annotations, function),
        }
    })
}

/// Runs `#[gathered(..)]`, which is left when the attribute above it was not one of ours. A leading
/// `true` or `false` is the outcome of the first condition on a parameter.
pub fn finish(annotations: TokenStream, item: TokenStream) -> TokenStream {
    let mut tokens = annotations.clone().into_iter();
    let Some(first) = tokens.next() else {
        return item;
    };
    with_function(item, |mut function| {
        let outcome = first.to_string().parse().ok();
        let Some((holds, conditional)) = outcome.zip(Conditional::first(&mut function.signature))
        else {
            return expand_last(annotations, function);
        };
        conditional.settle(&mut function.signature, holds)?;
        expand_last(tokens.collect(), function)
    })
}

/// Goes below the other attributes of a method that `inherit` has split.
pub fn half(half: Half) -> Attribute {
    let is_checked = half == Half::Checked;
    let gathered = gathered(&quote!(inherit 0 (#is_checked)));
    parse_quote!(#[#gathered])
}

fn gathered(annotations: &TokenStream) -> TokenStream {
    let runtime = runtime(Span::call_site());
    quote!(::#runtime::__private::gathered(#annotations))
}

fn expand_last(annotations: TokenStream, mut function: Function) -> Result<TokenStream> {
    if let Some(Conditional { condition, .. }) = Conditional::first(&mut function.signature) {
        let [yes, no] = [true, false].map(|holds| gathered(&quote!(#holds #annotations)));
        return Ok(
            quote!(#[cfg_attr(#condition, #yes)] #[cfg_attr(not(#condition), #no)] #function),
        );
    }
    let built_in = |attribute: &Attribute| BUILT_IN.iter().any(|name| ends_in(attribute, name));
    if !function.attributes.iter().all(built_in) {
        // An empty list tells a renamed attribute of ours that it has come too late.
        let expanded = gathered(&quote!());
        function.attributes.push(parse_quote!(#[#expanded]));
    }
    expand::function(syn::parse2(annotations)?, function)
}

fn take_gathered(function: &mut Function) -> Result<TokenStream> {
    let Some(position) = function.attributes.iter().position(is_gathered) else {
        return Ok(TokenStream::new());
    };
    let annotations = arguments_of(&function.attributes.remove(position));
    if annotations.is_empty() {
        let message = "the attributes above cannot see this one; import it under its own name";
        return Err(Error::new(Span::call_site(), message));
    }
    Ok(annotations)
}

/// Keeps the item beside any error, so that its uses report nothing more.
fn with_function(
    item: TokenStream,
    expand: impl FnOnce(Function) -> Result<TokenStream>,
) -> TokenStream {
    let error = match syn::parse2(item.clone()).and_then(expand) {
        Ok(expanded) => return expanded,
        Err(error) => error.into_compile_error(),
    };
    let Ok(mut function) = syn::parse2::<Function>(item.clone()) else {
        return quote!(#error #item);
    };
    function.take_parameter_attributes();
    (function.attributes).retain(|attribute| !is_gathered(attribute) && !is_ours(attribute));
    quote!(#error #function)
}

pub fn is_ours(attribute: &Attribute) -> bool {
    OURS.iter().any(|name| ends_in(attribute, name))
}

fn is_gathered(attribute: &Attribute) -> bool {
    let segments = attribute.path().segments.iter().skip(1);
    segments
        .map(|segment| &segment.ident)
        .eq(["__private", "gathered"].iter())
}

/// Whether the attribute's path ends in `name`.
pub fn ends_in(attribute: &Attribute, name: &str) -> bool {
    let last = attribute.path().segments.last();
    last.is_some_and(|segment| segment.ident == name)
}

fn arguments_of(attribute: &Attribute) -> TokenStream {
    match &attribute.meta {
        Meta::List(list) => list.tokens.clone(),
        Meta::Path(_) | Meta::NameValue(_) => TokenStream::new(),
    }
}
