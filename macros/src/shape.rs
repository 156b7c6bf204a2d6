//! Refuses the functions on which a check could be skipped, or would mean something else.

use quote::ToTokens;
use syn::{Error, FnArg, Result, ReturnType, Safety, Signature};

use crate::contract::Contract;
use crate::syntax::ClauseKind;
use crate::types::{Mentions, as_reference};

fn refuse(tokens: impl ToTokens, message: &str) -> Result<()> {
    Err(Error::new_spanned(tokens, message))
}

/// A built-in obligation adds no code, so alone it suits any function.
pub fn validate_contract(signature: &Signature, contract: &Contract) -> Result<()> {
    let has = |kind| contract.enforced(kind).next().is_some();
    let checks_exit = has(ClauseKind::Satisfies);
    if let (Some(dots), true) = (
        &signature.variadic,
        checks_exit || has(ClauseKind::Requires),
    ) {
        return refuse(
            dots,
            "a variadic function cannot be checked; annotate a function it calls",
        );
    }
    let result = &contract.variables.result_type;
    let is_future = |name: &syn::Ident| {
        ["Future", "IntoFuture", "BoxFuture", "LocalBoxFuture"]
            .iter()
            .any(|it| name == it)
    };
    if checks_exit && Mentions::of(result).names.iter().any(is_future) {
        return refuse(
            result,
            "a check would run before this future does its work; make the function `async`, or \
             move the obligation to an `async fn` that it calls",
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
    Ok(())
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
