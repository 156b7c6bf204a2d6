//! The macros of [`orhalt`](https://docs.rs/orhalt), which re-exports and documents them.
//!
//! The attributes of one function are first brought together (`gather`), then parsed (`syntax`,
//! `name`), resolved into a `contract` and `predicate`s, and validated (`shape`). A normal build
//! expands them to checks (`enforce`, `declare`, `extra`), an analysis to descriptors
//! (`describe`).

mod arguments;
mod bodiless;
mod conditional;
mod constant;
mod contract;
mod declare;
mod describe;
mod enforce;
mod exits;
mod expand;
mod externs;
mod extra;
mod forward;
mod future;
mod gather;
mod halt_handler;
mod halting_test;
mod in_place;
mod inherit;
mod lists;
mod name;
mod notes;
mod predicate;
mod receiver;
mod removal;
mod secrecy;
mod shape;
mod steps;
mod structure;
mod syntax;
mod types;
mod wrap;

use proc_macro::{TokenStream, TokenTree};

#[proc_macro_attribute]
pub fn satisfies(arguments: TokenStream, item: TokenStream) -> TokenStream {
    // Most items are functions, and need not be parsed twice.
    let mut words = item.clone().into_iter();
    let is_struct =
        words.any(|it| matches!(it, TokenTree::Ident(word) if word.to_string() == "struct"));
    match is_struct.then(|| syn::parse(item.clone())) {
        Some(Ok(item)) => structure::expand(arguments.into(), &item).into(),
        _ => gather::attribute("satisfies", arguments.into(), item.into()).into(),
    }
}

#[proc_macro_attribute]
pub fn requires(arguments: TokenStream, item: TokenStream) -> TokenStream {
    gather::attribute("requires", arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn req_var(arguments: TokenStream, item: TokenStream) -> TokenStream {
    gather::attribute("req_var", arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn checks(arguments: TokenStream, item: TokenStream) -> TokenStream {
    gather::attribute("checks", arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn defines(arguments: TokenStream, item: TokenStream) -> TokenStream {
    gather::attribute("defines", arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn inherit(arguments: TokenStream, item: TokenStream) -> TokenStream {
    inherit::expand(arguments.into(), item.into()).into()
}

#[proc_macro_derive(Secrets, attributes(secret))]
pub fn secrets(item: TokenStream) -> TokenStream {
    (syn::parse(item).and_then(|item| secrecy::derive(&item)))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

#[proc_macro]
pub fn obligation(input: TokenStream) -> TokenStream {
    expand::obligation(input.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

#[proc_macro_attribute]
pub fn test(arguments: TokenStream, item: TokenStream) -> TokenStream {
    halting_test::expand(arguments.into(), item.into())
        .unwrap_or_else(darling::Error::write_errors)
        .into()
}

#[proc_macro_attribute]
pub fn halt_handler(arguments: TokenStream, item: TokenStream) -> TokenStream {
    halt_handler::expand(arguments.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn gathered(annotations: TokenStream, item: TokenStream) -> TokenStream {
    gather::finish(annotations.into(), item.into()).into()
}
