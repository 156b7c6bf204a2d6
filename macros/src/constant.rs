//! Writes the steps of a clause in a `const fn`. The runtime's `constant` module explains them.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Lifetime, Result, Type};

use crate::contract::{Access, Clause};
use crate::exits;
use crate::in_place::InPlace;
use crate::lists::{Scope, as_slice, variable};
use crate::name::{generated, variable_key};
use crate::predicate::list;
use crate::steps::{Source, Steps, site, source};
use crate::syntax::ClauseKind;
use crate::types::{as_reference, referent, ungrouped};

/// Statements for the closure that never runs: they refuse the clause's `extra` checkers.
pub fn refuse_extras(clause: &Clause) -> Result<TokenStream> {
    let (span, name, key) = (
        clause.name.span(),
        clause.name.bind(&clause.name.local())?,
        clause.name.key()?,
    );
    Ok(quote_spanned! {span=> {
        pub enum __Mark {}
        impl<Owner> __orhalt::OwedByConstFn<__Mark> for __orhalt::Obligation<#key, Owner> {}
        #name
        let _ = __orhalt::AnyDeclaration::of(name).find();
        __orhalt::require_no_conflict(__orhalt::ExtraCheckers::of(name).find());
    }})
}

pub fn steps(clause: &Clause, index: usize, scope: &Scope) -> Result<Steps> {
    let span = clause.name.span();
    let (enter, answer) = match &clause.in_place {
        Some(checker) => in_place(checker, clause.kind, index, scope)?,
        None => {
            let (name, (enter, variables)) = (
                clause.name.bind(&clause.name.local())?,
                listed(clause.kind, index, scope),
            );
            let answer = quote_spanned! {span=>
                #name
                let checker = __orhalt::found(|| __orhalt::AnyDeclaration::of(name).checker());
                checker._answer(checker._arguments(&#variables))
            };
            (enter, answer)
        }
    };
    let site = site(clause, scope.variables);
    let message = format!(
        "orhalt: obligation \"{}\" was violated",
        clause.name.literal.value()
    );
    let check = quote_spanned! {span=>
        let site = #site;
        let guard = site.checking();
        let answer = { #answer };
        guard.passed();
        site.enforce(answer, #message);
    };
    Ok(Steps { enter, check })
}

/// Statements that save the entry values, and the list for a declared checker.
fn listed(kind: ClauseKind, clause: usize, scope: &Scope) -> (TokenStream, TokenStream) {
    let span = Span::mixed_site();
    let (mut enter, mut items) = (TokenStream::new(), Vec::new());
    let mut add = |kind, key, written: &Type, reference: &TokenStream| {
        items.push(variable(kind, key, reference));
        items.extend(as_slice(kind, key, written, reference).filter(|_| kind != "Before"));
    };
    if kind == ClauseKind::Satisfies {
        let (key, written) = (
            variable_key(&scope.variables.result),
            &scope.variables.result_type,
        );
        add("Shared", key, referent(written), &scope.result(span));
    }
    for (index, (parameter, name)) in scope.parameters().enumerate() {
        let (written, reference) = (
            &parameter.variable_type,
            Scope::reference(span, parameter, name),
        );
        for key in parameter.keys() {
            if kind == ClauseKind::Requires
                || matches!(parameter.access, Access::Shared | Access::Scalar)
            {
                add("Shared", key, written, &reference);
                continue;
            }
            if matches!(parameter.access, Access::Mutable | Access::Output) {
                add("Mutable", key, written, &reference);
            }
            if !parameter.may_be_unsized {
                let saved = format_ident!("saved_{clause}_{index}", span = span);
                enter.extend(quote_spanned!(span=> let #saved = __orhalt::Saved::of(#reference);));
                add("Before", key, written, &quote_spanned!(span=> &#saved));
            }
        }
    }
    (enter, list(span, items.into_iter()))
}

/// The entry step, and the contents of a block that gives the answer.
fn in_place(
    checker: &InPlace,
    kind: ClauseKind,
    clause: usize,
    scope: &Scope,
) -> Result<(TokenStream, TokenStream)> {
    let (mut enter, mut arguments) = (TokenStream::new(), Vec::new());
    for (index, wanted) in checker.inputs.iter().enumerate() {
        let span = generated(wanted.input.span);
        let kept = Ident::new(&format!("saved_{clause}_{index}"), span);
        let reference = match source(wanted, kind, scope) {
            Source::Live(reference) => reference,
            Source::Kept(reference) => {
                enter.extend(quote_spanned!(span=> let #kept = __orhalt::Saved::of(#reference);));
                quote_spanned!(span=> #kept.get())
            }
            Source::Snapshot(reference, function) => {
                let snapshot = call(function, &[reference])?;
                enter.extend(quote_spanned!(span=> let #kept = #snapshot;));
                quote_spanned!(span=> &#kept)
            }
        };
        arguments.push(match wanted.written_type.as_ref().map(ungrouped) {
            Some(written) if as_reference(written).is_none() => quote_spanned!(span=> *#reference),
            None if !checker.is_closure() => {
                quote_spanned!(span=> __orhalt::const_pass(#reference))
            }
            _ => reference,
        });
    }
    let answer = call(&checker.callable, &arguments)?;
    Ok((
        enter,
        quote_spanned!(Span::mixed_site()=> __orhalt::is_yes(#answer)),
    ))
}

/// A `const fn` cannot call a closure, so its body is written out. The copy in the closure that
/// never runs shows that it captures nothing.
fn call(callable: &Expr, arguments: &[TokenStream]) -> Result<TokenStream> {
    let span = generated(callable.span());
    let Expr::Closure(closure) = callable else {
        return Ok(quote_spanned!(span=> #callable(#(#arguments),*)));
    };
    let (label, body) = (Lifetime::new("'checker", span), &closure.body);
    let message = "in a `const fn` this closure is written out, and a macro in it could return \
                   from the function; move it to a `const fn` of its own";
    let breaking = exits::break_to(&label, &quote!(#body)).filter(|it| !it.may_hide_exit);
    let body = breaking
        .ok_or_else(|| Error::new_spanned(body, message))?
        .body;
    let (mut patterns, mut types) = (Vec::new(), Vec::new());
    for input in &closure.inputs {
        let syn::Pat::Type(typed) = input else {
            unreachable!("`InPlace` types each parameter")
        };
        patterns.push(&typed.pat);
        types.push(crate::types::inferred(&typed.ty));
    }
    let output = match &closure.output {
        syn::ReturnType::Type(_, written) => quote_spanned!(span=> #written),
        syn::ReturnType::Default => quote_spanned!(span=> _),
    };
    Ok(quote_spanned! {span=> {
        let (#(#patterns,)*): (#(#types,)*) = (#(#arguments,)*);
        let answer: #output = #label: { #body };
        answer
    }})
}
