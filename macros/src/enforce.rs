//! Writes the checks of a normal build into a function.
//!
//! The prover relies on the order: `requires` checkers, snapshots, the body with the drops of its
//! parameters, then `satisfies` checkers. Clauses go in source order within each step.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::Result;

use crate::arguments::{Arguments, Binder};
use crate::contract::{Clause, Contract};
use crate::externs::import_runtime;
use crate::lists::Scope;
use crate::name::variable_key;
use crate::steps::{self, Steps};
use crate::syntax::{ClauseKind, Function};
use crate::types::{inferred, referent};
use crate::{constant, wrap};

/// Returns the items that go beside the function.
pub fn contract(function: &mut Function, contract: &Contract) -> Result<TokenStream> {
    let requires: Vec<&Clause> = contract.enforced(ClauseKind::Requires).collect();
    let satisfies: Vec<&Clause> = contract.enforced(ClauseKind::Satisfies).collect();
    let blamed = contract.halts_on_cancel.map(|at| &contract.clauses[at]);
    let blamed = blamed.or(satisfies.first().copied());
    if requires.is_empty() && blamed.is_none() {
        return Ok(TokenStream::new());
    }
    let span = Span::mixed_site();
    let variables = &contract.variables;
    let diverges = variables.diverges();
    let (arguments, wrapped) = match blamed {
        Some(clause) if !diverges || contract.halts_on_cancel.is_some() => {
            let (arguments, wrapped) =
                wrap::body(function, contract, &|| steps::site(clause, variables));
            (arguments, Some(wrapped))
        }
        _ => (
            Arguments::rebind(function, &variables.parameters, Binder::Unwrapped),
            None,
        ),
    };
    let writer = Writer {
        scope: Scope {
            variables,
            names: &arguments.names,
        },
        is_const: function.signature.constness.is_some(),
    };

    let import = import_runtime();
    let mut code = quote_spanned!(span=> #import enum __OrhaltHere {});
    let starts_policy =
        |it: &&Clause| it.name.is_of_policy() && it.name.unqualified.ends_with(".main");
    if function.signature.ident == "main" && requires.iter().any(starts_policy) {
        // It tells the monitors whether `main` panics.
        code.extend(quote_spanned!(span=> let _in_main = __orhalt::InMain;));
    }
    code.extend(writer.requires(&requires)?);
    let Steps { enter, check } = writer.satisfies(&satisfies)?;
    let Some(wrapped) = wrapped else {
        if !satisfies.is_empty() {
            // There is no return to check, but the names must still be right.
            code.extend(quote_spanned!(span=> if false { #enter let result = (); #check }));
        }
        let (bindings, body) = (&arguments.bindings, function.braced_body());
        // As an arm, the body drops its last temporaries before the parameters.
        function.body = quote_spanned!(span=> #code #bindings match () { () => #body });
        return Ok(TokenStream::new());
    };
    let run = wrapped.run;
    let result = match diverges {
        true => quote_spanned!(span=> __orhalt::consume(result)),
        false => quote_spanned!(span=> result),
    };
    function.body = quote_spanned!(span=> #code #enter #run #check #result);
    Ok(wrapped.beside)
}

struct Writer<'a> {
    scope: Scope<'a>,
    is_const: bool,
}

impl Writer<'_> {
    fn reads_before(&self, clauses: &[&Clause]) -> bool {
        clauses
            .iter()
            .any(|it| steps::reads_before(it, &self.scope))
    }

    fn requires(&self, clauses: &[&Clause]) -> Result<TokenStream> {
        if clauses.is_empty() {
            return Ok(TokenStream::new());
        }
        let (span, on_entry) = (Span::mixed_site(), self.scope.on_entry());
        let mut code = quote_spanned!(span=> let now = #on_entry;);
        if self.reads_before(clauses) {
            code.extend(quote_spanned!(span=> let before = now;));
        }
        for (index, clause) in clauses.iter().enumerate() {
            let Steps { enter, check } = steps::of(clause, index, &self.scope)?;
            code.extend(quote_spanned!(span=> { #enter #check }));
        }
        if self.is_const {
            code = never_run(code, clauses)?;
            for (index, clause) in clauses.iter().enumerate() {
                let Steps { enter, check } = constant::steps(clause, index, &self.scope)?;
                code.extend(quote_spanned!(span=> #enter #check));
            }
        }
        Ok(quote_spanned!(span=> { #code }))
    }

    /// The steps of all the clauses. Between them, the body must leave its value in `result`.
    fn satisfies(&self, clauses: &[&Clause]) -> Result<Steps> {
        let span = Span::mixed_site();
        let variables = self.scope.variables;
        let result_type = &variables.value_type();
        if clauses.is_empty() {
            return Ok(Steps::default());
        }
        let (key, awaited) = (
            variable_key(&variables.result),
            inferred(referent(result_type)),
        );
        let awaited =
            quote_spanned!(span=> let awaited = __orhalt::Awaited::<#key, #awaited>::RESULT;);
        let mut enter = TokenStream::new();
        if self.reads_before(clauses) {
            let on_entry = self.scope.on_entry();
            enter.extend(quote_spanned!(span=> let before = (awaited, #on_entry);));
        }
        let on_exit = self.scope.on_exit();
        let mut check = quote_spanned!(span=> let now = #on_exit;);
        for (index, clause) in clauses.iter().enumerate() {
            let steps = steps::of(clause, index, &self.scope)?;
            enter.extend(steps.enter);
            check.extend(steps.check);
        }
        if self.is_const {
            let result_type = inferred(result_type);
            let steps = quote_spanned! {span=>
                #enter
                let result: #result_type = __orhalt::never();
                #check
            };
            enter = never_run(steps, clauses)?;
            // Only the real result reveals the type behind an `impl Trait`.
            let result = self.scope.result(span);
            check = quote_spanned!(span=> let _ = __orhalt::Returned(awaited, #result););
            for (index, clause) in clauses.iter().enumerate() {
                let steps = constant::steps(clause, index, &self.scope)?;
                enter.extend(steps.enter);
                check.extend(steps.check);
            }
        }
        let enter = quote_spanned!(span=> #awaited #enter);
        Ok(Steps { enter, check })
    }
}

/// The usual steps, for a `const fn`.
fn never_run(mut code: TokenStream, clauses: &[&Clause]) -> Result<TokenStream> {
    for clause in clauses {
        code.extend(constant::refuse_extras(clause)?);
    }
    Ok(quote_spanned!(Span::mixed_site()=> __orhalt::never_run(|| { #code });))
}
