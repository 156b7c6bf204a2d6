//! Writes the checks of a normal build into a function.
//!
//! The prover relies on the order: `requires` checkers, snapshots, the body with the drops of its
//! parameters, then `satisfies` checkers. Clauses go in source order within each step.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::spanned::Spanned;
use syn::{Generics, Ident, Result};

use crate::contract::{Access, Clause, Contract, Variables};
use crate::declare::{labels, passing};
use crate::in_place::{InPlace, InPlaceInput};
use crate::name::{generated, hash};
use crate::predicate::{list, numbered};
use crate::syntax::{ClauseKind, Function};
use crate::types::{as_reference, inferred};
use crate::wrap;

pub fn contract(function: &mut Function, contract: &Contract) -> Result<()> {
    let requires: Vec<&Clause> = contract.enforced(ClauseKind::Requires).collect();
    let satisfies: Vec<&Clause> = contract.enforced(ClauseKind::Satisfies).collect();
    if requires.is_empty() && satisfies.is_empty() {
        return Ok(());
    }
    let span = Span::mixed_site();
    let variables = &contract.variables;
    let wrapped = !satisfies.is_empty();
    let wrap::Arguments { values, bindings } =
        wrap::name_arguments(&mut function.signature, &variables.parameters, wrapped);
    let on_entry = parameter_list(variables, &values, false);

    let mut code = quote_spanned! {span=>
        enum __OrhaltHere {}
        let entry = #on_entry;
    };
    for (index, clause) in requires.iter().enumerate() {
        let (prepare, check) = steps(clause, index, variables)?;
        code.extend(quote_spanned!(span=> { #prepare let current = &entry; #check }));
    }
    let body = &function.nested_body();
    if !wrapped {
        let body = match bindings.is_empty() {
            true => body,
            false => &wrap::after_bindings(&bindings, body),
        };
        function.body = quote_spanned!(span=> { #code } #body);
        return Ok(());
    }

    let (returned, result) = (Ident::new("returned", span), Ident::new("result", span));
    let result_type = inferred(&variables.result_type);
    let result_key = hash(&[&variables.result]);
    code.extend(quote_spanned! {span=>
        let #returned = ::orhalt::__private::Returns::<#result_type>::TYPE;
        let before = ::orhalt::__private::Cons(
            ::orhalt::__private::Variable::<#result_key, _, _, _, _>::returned(&()),
            entry,
        );
    });
    let mut checks = TokenStream::new();
    for (index, clause) in satisfies.iter().enumerate() {
        let (prepare, check) = steps(clause, index, variables)?;
        code.extend(prepare);
        checks.extend(check);
    }
    let run = wrap::run_body(&returned, &result_type, &bindings, body);
    let on_exit = parameter_list(variables, &values, true);
    let result_value = result_reference(variables, &result.to_token_stream());
    let result_variable = variable(&variables.result, "Returned", &result_value);
    function.body = quote_spanned! {span=>
        #code
        let #result = #run;
        let current = &::orhalt::__private::Cons(#result_variable, #on_exit);
        #checks
        #result
    };
    Ok(())
}

/// The parameters that have a variable and, on exit, can still be read.
fn parameter_list(variables: &Variables, values: &[TokenStream], on_exit: bool) -> TokenStream {
    let span = Span::mixed_site();
    let parameters = variables.parameters.iter().zip(values);
    let items = parameters.filter_map(|(parameter, value)| {
        let kind = match parameter.access {
            Access::Owned | Access::Lent if on_exit => return None,
            Access::Owned => "Owned",
            Access::Lent => "Lent",
            Access::Shared => "Shared",
            Access::Output => "Output",
            Access::Mutable => "Mutable",
        };
        let reference = match parameter.access {
            Access::Owned => quote_spanned!(span=> &#value),
            _ => quote_spanned!(span=> &*#value),
        };
        Some(variable(parameter.variable.as_ref()?, kind, &reference))
    });
    list(span, items)
}

fn result_reference(variables: &Variables, result: &TokenStream) -> TokenStream {
    match as_reference(&variables.result_type) {
        Some(_) => quote_spanned!(Span::mixed_site()=> &*#result),
        None => quote_spanned!(Span::mixed_site()=> &#result),
    }
}

fn variable(name: &str, kind: &str, reference: &TokenStream) -> TokenStream {
    let (key, kind) = (hash(&[name]), format_ident!("{kind}"));
    quote_spanned! {Span::mixed_site()=> {
        let value = #reference;
        let probe = ::orhalt::__private::Probe::of(value);
        ::orhalt::__private::Variable::<#key, ::orhalt::__private::kind::#kind, _, _, _>::new(
            value,
            probe.keeper(),
            probe.view(),
        )
    }}
}

/// The statements of one clause that run on entry, and those that check it against `current`.
fn steps(
    clause: &Clause,
    index: usize,
    variables: &Variables,
) -> Result<(TokenStream, TokenStream)> {
    let span = clause.name.span();
    let state = format_ident!("state_{index}", span = span);
    let literal = &clause.name.literal;
    let location = quote_spanned! {literal.span().resolved_at(Span::call_site())=>
        ::orhalt::__private::file!(), ::orhalt::__private::line!()
    };
    let (phase, available, described) = match clause.kind {
        ClauseKind::Requires => (
            quote_spanned!(span=> ::orhalt::__private::Requires),
            quote_spanned!(span=> entry),
            quote_spanned!(span=> entry),
        ),
        ClauseKind::Satisfies => {
            let key = hash(&[&variables.result]);
            let result = result_reference(variables, &quote_spanned!(span=> *returned.value()));
            (
                quote_spanned!(span=> ::orhalt::__private::Satisfies),
                quote_spanned!(span=> before),
                quote_spanned! {span=>
                    ::orhalt::__private::Cons(
                        ::orhalt::__private::Variable::<#key, _, _, _, _>::returned(#result),
                        entry,
                    )
                },
            )
        }
    };
    let declared = quote_spanned!(span=> name.checkers().find().declaration.bind());
    let (requirement, bound) = match (&clause.in_place, clause.kind) {
        (Some(checker), _) => ("require_no_checker", in_place(span, checker)),
        (None, ClauseKind::Requires) => ("require_checker", declared),
        (None, ClauseKind::Satisfies) => ("require_declared", declared),
    };
    let look_up = clause.name.look_up(requirement)?;
    let unambiguous = require_unambiguous(span, variables);
    let prepare = quote_spanned! {span=>
        let #state = {
            static __ORHALT_SITE: ::orhalt::__private::Site =
                ::orhalt::__private::Site::new::<__OrhaltHere>(#literal, #location);
            let site = &__ORHALT_SITE;
            #look_up
            #unambiguous
            if false {
                // Only rustc ever looks at a definition.
                let (wants, call) = name.definitions().find().declaration.bind();
                let all = &#described;
                let kept = site.prepare::<::orhalt::__private::Defines<#phase>, _, _, _>(wants, all);
                ::orhalt::__private::call(call, site, &kept, all);
            }
            let (wants, call) = { #bound };
            let kept = site.prepare::<#phase, _, _, _>(wants, &#available);
            let identity = ::orhalt::__private::identity_of(&name);
            let extras = site.prepare_extras::<#phase, _>(identity, &#available);
            (site, call, kept, extras)
        };
    };
    let check = quote_spanned! {span=>
        #state.0.guard(|| ::orhalt::__private::call(#state.1, #state.0, &#state.2, current));
        #state.0.run_extras(&#state.3, current);
    };
    Ok((prepare, check))
}

/// Refuses a declared predicate whose parameter `old_x` or `new_x` could mean two variables.
fn require_unambiguous(span: Span, variables: &Variables) -> TokenStream {
    let keys = variables.ambiguous().map(|variable| hash(&[variable]));
    let statements = keys.map(|key| {
        quote_spanned! {span=>
            ::orhalt::__private::require_unambiguous((
                name.checkers().find().prefixed::<#key>().find(),
                name.definitions().find().prefixed::<#key>().find(),
            ));
        }
    });
    statements.collect()
}

/// What `bind` gives for a declared checker: what it wants, and a function to call it.
fn in_place(span: Span, checker: &InPlace) -> TokenStream {
    let labels = labels(span, checker.inputs.iter().map(|it| &it.input));
    let wants = list(span, checker.inputs.iter().map(|it| want(span, it)));
    let arguments = numbered("argument", checker.inputs.len(), span);
    let pattern = list(span, arguments.iter().map(ToTokens::to_token_stream));
    let callable = &checker.callable;
    let at_callable = generated(callable.span());
    let inferred = arguments.iter().map(|_| quote_spanned!(span=> _));
    let function = match checker.is_closure() {
        // As a function pointer it cannot capture a parameter, which may have changed by then.
        true => quote_spanned! {at_callable=>
            let function: fn(#(#inferred),*) -> _ = #callable;
        },
        false => quote_spanned!(at_callable=> let function = #callable;),
    };
    let call = quote_spanned!(at_callable=> site.enforce(function(#(#arguments),*)));
    quote_spanned! {span=>
        #labels
        #function
        (#wants, move |site: &::orhalt::__private::Site, #pattern| #call)
    }
}

fn want(span: Span, wanted: &InPlaceInput) -> TokenStream {
    let InPlaceInput {
        input,
        variable_type,
        parameter_type,
    } = wanted;
    let passing = match parameter_type {
        Some(written) => passing(span, written, &Generics::default()),
        None => quote_spanned!(span=> ::orhalt::__private::Inferred<_>),
    };
    let snapshot = match &input.snapshot {
        Some(function) => quote_spanned! {span=>
            ::orhalt::__private::Snapshot::of::<#variable_type>(#function)
        },
        None => quote_spanned!(span=> ::orhalt::__private::NoSnapshot),
    };
    let (label, key, moment) = (
        input.label_type(),
        input.variable_key(),
        input.moment_type(span),
    );
    quote_spanned! {span=>
        ::orhalt::__private::Want::<__parameter::#label, #key, #moment, #passing, _>::new(#snapshot)
    }
}
