//! Refuses the functions on which a check could be skipped, or would mean something else.

use quote::ToTokens;
use syn::{Error, FnArg, Result, ReturnType, Safety, Signature, Type};

use crate::contract::Contract;
use crate::syntax::{ClauseKind, Function};
use crate::types::{Mentions, as_reference, ungrouped};

fn refuse(tokens: impl ToTokens, message: &str) -> Result<()> {
    Err(Error::new_spanned(tokens, message))
}

/// `"no_panic"` adds no code, so alone it suits any function.
pub fn validate_contract(function: &Function, contract: &Contract) -> Result<()> {
    let has = |kind| contract.enforced(kind).next().is_some();
    if has(ClauseKind::Requires) || has(ClauseKind::Satisfies) {
        validate_entry(&function.signature)?;
    }
    if has(ClauseKind::Satisfies) {
        validate_exit(function, &contract.variables.result_type)?;
    }
    Ok(())
}

fn validate_entry(signature: &Signature) -> Result<()> {
    if let Some(keyword) = &signature.constness {
        return refuse(
            keyword,
            "checkers cannot run in a `const fn`; remove `const`, or keep only \"no_panic\"",
        );
    }
    if let Some(dots) = &signature.variadic {
        return refuse(
            dots,
            "a variadic function cannot be checked; annotate a function it calls",
        );
    }
    refuse_conditional_parameters(signature)
}

fn validate_exit(function: &Function, result: &Type) -> Result<()> {
    let signature = &function.signature;
    if let Some(keyword) = &signature.asyncness {
        return refuse(
            keyword,
            "the result of an `async fn` cannot be checked; move the obligation to a plain \
             function that it calls",
        );
    }
    // `#[async_trait]` has turned its methods into these by the time that we see them.
    let mentions = Mentions::of(result);
    let is_future = |name: &syn::Ident| {
        ["Future", "IntoFuture", "BoxFuture", "LocalBoxFuture"]
            .iter()
            .any(|it| name == it)
    };
    if mentions.names.iter().any(is_future) {
        return refuse(
            result,
            "a check would run before this future does its work; move the obligation to a plain \
             function that it calls",
        );
    }
    if let Type::Never(never) = ungrouped(result) {
        return refuse(
            never,
            "this function never returns, so there is nothing to check; use `requires` or \
             \"no_panic\"",
        );
    }
    let mut attributes = function.attributes.iter();
    if let Some(attribute) = attributes.find(|it| it.path().is_ident("track_caller")) {
        return refuse(
            attribute,
            "a checked body cannot see its caller's location; move the obligation to a function \
             that this one calls",
        );
    }
    if let Some(receiver) = signature.receiver()
        && let (Some(keyword), syn::ReceiverKind::Typed(_, written)) =
            (&receiver.mutability, &receiver.kind)
        && as_reference(written).is_some()
    {
        return refuse(
            keyword,
            "`self` could be pointed elsewhere before the check; remove this `mut`",
        );
    }
    Ok(())
}

pub fn validate_predicate(signature: &Signature) -> Result<()> {
    if let Some(keyword) = &signature.asyncness {
        return refuse(keyword, "a predicate answers at once; remove `async`");
    }
    if let Safety::Unsafe(keyword) = &signature.safety {
        return refuse(
            keyword,
            "a predicate is called from safe code; use an `unsafe` block inside it instead",
        );
    }
    if let ReturnType::Default = signature.output {
        return refuse(
            &signature.ident,
            "a predicate gives an answer; return `bool` or `Result<(), impl Display>`",
        );
    }
    for input in &signature.inputs {
        if let FnArg::Typed(typed) = input
            && let Some(keyword) = as_reference(&typed.ty).and_then(|it| it.mutability)
        {
            return refuse(
                keyword,
                "a predicate only reads its variables; remove `mut`",
            );
        }
    }
    refuse_conditional_parameters(signature)
}

/// The registry compares types without their lifetimes, so an `extra` checker must be one
/// function that works for any.
pub fn validate_extra(signature: &Signature) -> Result<()> {
    let generic = "an `extra` checker is found at run time, so it cannot be generic; write one \
                   for a concrete type";
    if !signature.generics.params.is_empty() {
        return refuse(&signature.generics, generic);
    }
    for input in &signature.inputs {
        let FnArg::Typed(typed) = input else { continue };
        let mentions = Mentions::of(&typed.ty);
        if mentions.impl_trait {
            return refuse(&typed.ty, generic);
        }
        if let Some(lifetime) = mentions.lifetimes.first() {
            return refuse(
                lifetime,
                "an `extra` checker must accept any lifetime; write `'_`",
            );
        }
    }
    Ok(())
}

fn refuse_conditional_parameters(signature: &Signature) -> Result<()> {
    let mut attributes = signature.inputs.iter().flat_map(|input| match input {
        FnArg::Receiver(receiver) => &receiver.attrs,
        FnArg::Typed(typed) => &typed.attrs,
    });
    match attributes.find(|it| it.path().is_ident("cfg") || it.path().is_ident("cfg_attr")) {
        Some(attribute) => refuse(
            attribute,
            "a conditional parameter cannot be bound to a variable; put the `cfg` on the function",
        ),
        None => Ok(()),
    }
}
