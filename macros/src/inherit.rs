//! `#[inherit]`, which makes every impl of a trait run the trait's checks.
//!
//! Each method of the trait becomes a provided one, which keeps the annotations and calls a hidden
//! method with the same signature. An impl's methods are renamed to the hidden ones. So predicates
//! are compiled only where they are written, and an impl need not know which methods have any.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{
    Attribute, Error, FnArg, Ident, ImplItem, Item, ItemImpl, ItemTrait, Meta, Result, ReturnType,
    Signature, TraitItem, Type, WherePredicate, parse_quote,
};

use crate::contract::type_of_receiver;
use crate::externs::runtime;
use crate::forward::Forward;
use crate::future::boxed_output;
use crate::gather::{self, ends_in};
use crate::syntax::{Function, Half};
use crate::types::{Mentions, as_reference, as_word, has_word};

const FOR_BOTH: [&str; 5] = ["cfg", "allow", "warn", "deny", "track_caller"];
const FOR_CALLERS: [&str; 3] = ["doc", "must_use", "deprecated"];

/// Keeps the item beside any error, so that its uses report nothing more.
pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = match syn::parse2(item.clone()) {
        _ if !arguments.is_empty() => Err(Error::new_spanned(
            arguments,
            "`inherit` takes no arguments; remove this",
        )),
        Ok(Item::Trait(item)) => of_trait(item),
        Ok(Item::Impl(item)) if item.trait_.is_some() => of_impl(item),
        Ok(_) => Err(Error::new(
            Span::call_site(),
            "`inherit` goes on a trait and on each impl of it; move it there",
        )),
        Err(error) => Err(error),
    };
    expanded.unwrap_or_else(|error| {
        let error = error.into_compile_error();
        quote!(#error #item)
    })
}

/// A required method, whose name rustc shows when only the trait or only the impl has `inherit`.
fn marker() -> TokenStream {
    quote!(#[doc(hidden)] fn __put_orhalt_inherit_on_the_trait_and_on_each_impl(&self))
}

/// The runtime's reports and the front end know this suffix.
fn unchecked(name: &Ident) -> Ident {
    format_ident!("{}_unchecked_by_orhalt", name)
}

fn refuse_macro(call: impl ToTokens) -> Error {
    let message = "`inherit` cannot see the methods that a macro writes; write them out, or have \
                   the macro write the whole block with `#[orhalt::inherit]` on it";
    Error::new_spanned(call, message)
}

fn of_impl(mut item: ItemImpl) -> Result<TokenStream> {
    for member in &mut item.items {
        match member {
            ImplItem::Fn(method) => method.sig.ident = unchecked(&method.sig.ident),
            ImplItem::Const(_) | ImplItem::Type(_) => {}
            other => return Err(refuse_macro(other)),
        }
    }
    let marker = marker();
    item.items.push(parse_quote!(#marker {}));
    Ok(item.into_token_stream())
}

fn of_trait(mut item: ItemTrait) -> Result<TokenStream> {
    // After `async_trait`, a method without checks can pass its future on as it is.
    if item.attrs.iter().any(|it| ends_in(it, "async_trait")) {
        let runtime = runtime(Span::call_site());
        item.attrs.push(parse_quote!(#[::#runtime::inherit]));
        return Ok(item.into_token_stream());
    }
    let (name, generics) = (&item.ident, item.generics.split_for_impl().1);
    let owner = quote!(<Self as #name #generics>);
    for member in &mut item.items {
        match member {
            TraitItem::Fn(method) => {
                let method = syn::parse2(method.to_token_stream())?;
                *member = TraitItem::Verbatim(split(method, &owner));
            }
            TraitItem::Const(_) | TraitItem::Type(_) => {}
            other => return Err(refuse_macro(other)),
        }
    }
    let marker = marker();
    item.items.push(parse_quote!(#marker;));
    Ok(item.into_token_stream())
}

/// Looks inside a `cfg_attr` too.
fn is_among(attribute: &Attribute, names: &[&str]) -> bool {
    match &attribute.meta {
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            has_word(list.tokens.clone(), &|word| {
                names.iter().any(|name| word == name)
            })
        }
        other => names.iter().any(|name| other.path().is_ident(name)),
    }
}

fn is_ours(attribute: &Attribute) -> bool {
    gather::is_ours(attribute) || is_among(attribute, &gather::OURS)
}

/// Whether it concerns the callers of a method. Any other attribute may rewrite the body.
fn is_for_callers(attribute: &Attribute) -> bool {
    is_among(attribute, &FOR_CALLERS) || is_ours(attribute)
}

/// The method that callers see, and the one that impls give.
fn split(mut checked: Function, owner: &TokenStream) -> TokenStream {
    let mut hidden = checked.clone();
    hidden.take_parameter_attributes();
    hidden.signature.ident = unchecked(&checked.signature.ident);
    hidden.attributes.retain(|it| !is_for_callers(it));
    if !hidden
        .attributes
        .iter()
        .all(|it| FOR_BOTH.iter().any(|name| it.path().is_ident(name)))
    {
        hidden.attributes.push(gather::half(Half::Unchecked));
    }
    hidden.attributes.extend([
        parse_quote!(#[doc(hidden)]),
        parse_quote!(#[allow(clippy::wrong_self_convention)]),
    ]);

    // Either half may be the one that meets an expectation.
    for attribute in checked.attributes.iter_mut().chain(&mut hidden.attributes) {
        if let Meta::List(list) = &mut attribute.meta
            && list.path.is_ident("expect")
        {
            list.path = parse_quote!(allow);
        }
    }
    (checked.attributes).retain(|it| is_for_callers(it) || is_among(it, &FOR_BOTH));
    let mut attributes = checked.attributes.iter();
    let may_check = attributes.any(is_ours);
    let name = &hidden.signature.ident;
    let mut body = Forward::new(&mut checked.signature).call(quote!(#owner::#name));
    let mut bounds = Vec::from_iter(size_bound(&checked.signature));
    if may_check {
        if boxed_output(&checked).is_some() {
            body = quote!(Box::pin(async move { #body.await }));
            bounds.extend(thread_bound(&checked.signature));
        }
        checked.attributes.push(gather::half(Half::Checked));
    }
    // The hidden method has the same signature, and gets these warnings.
    (checked.attributes).push(parse_quote!(#[allow(clippy::too_many_arguments, clippy::ptr_arg)]));
    let generics = &mut checked.signature.generics;
    generics.make_where_clause().predicates.extend(bounds);
    checked.set_body(body);
    quote!(#checked #hidden)
}

/// Only a method without a body may take or give a `Self` that has no size.
fn size_bound(signature: &Signature) -> Option<WherePredicate> {
    let is_self = |written: &Type| as_word(written).is_some_and(|word| word == "Self");
    let takes = signature.inputs.iter().any(|input| match input {
        FnArg::Receiver(receiver) => is_self(&type_of_receiver(receiver)),
        FnArg::Typed(typed) => is_self(&typed.ty),
    });
    let gives = matches!(&signature.output, ReturnType::Type(_, result) if is_self(result));
    (takes || gives).then(|| parse_quote!(Self: ::core::marker::Sized))
}

/// What `async_trait` asks of `Self` in a provided method whose future is `Send`.
fn thread_bound(signature: &Signature) -> Option<WherePredicate> {
    let receiver = type_of_receiver(signature.receiver()?);
    let ReturnType::Type(_, result) = &signature.output else {
        return None;
    };
    // In `Pin<Box<dyn Future<Output = T> + Send>>` it is the last name, after any of `T`.
    Mentions::of(result)
        .names
        .last()
        .filter(|it| *it == "Send")?;
    let is_shared = as_reference(&receiver).is_some_and(|it| it.mutability.is_none());
    Some(if is_shared {
        parse_quote!(Self: ::core::marker::Sync)
    } else if Mentions::of(&receiver).names.iter().any(|it| it == "Arc") {
        parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync)
    } else {
        parse_quote!(Self: ::core::marker::Send)
    })
}
