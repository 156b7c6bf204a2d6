//! Writes the descriptors of analysis mode. `runtime/src/analysis.rs` specifies them.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Type};

use crate::contract::{Access, Clause, Contract};
use crate::externs::{import_runtime, runtime};
use crate::in_place::{InPlace, InPlaceInput};
use crate::name::{Name, hash};
use crate::predicate::{Input, Moment};
use crate::removal;
use crate::syntax::{ClauseKind, Declaration, Function, Role};
use crate::types::as_reference;

/// The statement that leads the body.
pub fn function(
    function: &Function,
    contract: Option<&Contract>,
    declarations: &[Declaration],
    inputs: &[(Input, Type)],
) -> TokenStream {
    let mut calls = contract.map(describe_contract).unwrap_or_default();
    calls.extend(contract.map(|it| removal::describe(it, &function.signature.ident)));
    for Declaration { role, name } in declarations {
        let marker = match role {
            Role::Checker => quote!(checks),
            Role::Extra => quote!(extra),
            Role::Definition => quote!(defines),
        };
        let (name, text) = (name_arguments(name), doc_text(&function.attributes));
        calls.extend(quote!(__orhalt::analysis::#marker(#name, #text);));
        for (input, parameter_type) in inputs {
            calls.extend(describe_input(input));
            if let Some(snapshot) = &input.snapshot {
                let kept = snapshot_type(parameter_type);
                calls.extend(quote! {
                    __orhalt::analysis::snapshot::<_, #kept, _>(#snapshot);
                });
            }
        }
    }
    guarded(&calls)
}

pub fn prose(name: &Name, text: &LitStr) -> TokenStream {
    let holder = format_ident!("__orhalt_obligation_{:x}", hash(&[&name.unqualified]));
    let name = name_arguments(name);
    let body = guarded(&quote!(__orhalt::analysis::prose(#name, #text);));
    let placeholder = placeholder();
    quote!(#[allow(dead_code)] fn #holder() { #body } #placeholder)
}

/// Stands for the `const _` that a declaration is in a normal build. rustc numbers these, and other
/// crates know the items inside later ones by the normal build's numbers.
pub fn placeholder() -> TokenStream {
    quote!(
        const _: () = ();
    )
}

fn guarded(calls: &TokenStream) -> TokenStream {
    let (runtime, import) = (runtime(Span::call_site()), import_runtime());
    let audit = cfg!(feature = "audit").then(|| {
        quote!(__orhalt::compile_error!("proofs do not cover the feature `audit` of orhalt; turn it on only under `[dev-dependencies]`");)
    });
    quote! {
        if ::#runtime::__private::analysis::described() {
            #import
            #[cfg(not(orhalt_analysis))]
            __orhalt::compile_error!(
                "ORHALT_ANALYSIS is only for `cargo obligations`; unset it"
            );
            #audit
            #calls
            __orhalt::analysis::end();
        }
    }
}

fn describe_contract(contract: &Contract) -> TokenStream {
    let result = &contract.variables.result;
    let is_reference = as_reference(&contract.variables.result_type).is_some();
    let mut calls = quote!(__orhalt::analysis::contract(#result, #is_reference););
    for parameter in &contract.variables.parameters {
        let variable = parameter.variable.as_deref().unwrap_or_default();
        let output = parameter.access == Access::Output;
        let is_reference = !matches!(parameter.access, Access::Owned | Access::Scalar);
        calls.extend(quote! {
            __orhalt::analysis::parameter(#variable, #output, #is_reference);
        });
    }
    if contract.is_async {
        let halts_on_cancel = contract.halts_on_cancel.is_some();
        calls.extend(quote!(__orhalt::analysis::asynchronous(#halts_on_cancel);));
    }
    for clause in &contract.clauses {
        calls.extend(describe_clause(clause));
        let secrecy = (contract.secrecy.as_ref()).filter(|_| clause.name.is_noninterference());
        calls.extend(secrecy.map(|it| it.describe()));
    }
    calls
}

fn describe_clause(clause: &Clause) -> TokenStream {
    let marker = match clause.kind {
        ClauseKind::Requires => quote!(requires),
        ClauseKind::Satisfies => quote!(satisfies),
    };
    let (name, line) = (name_arguments(&clause.name), clause.attribute_line);
    let in_place = clause.in_place.as_ref().map(describe_in_place);
    quote! {
        __orhalt::analysis::#marker(#name, #line);
        #in_place
    }
}

pub fn describe_in_place(checker: &InPlace) -> TokenStream {
    if !checker.is_nameable() {
        return quote!(__orhalt::analysis::in_place(()););
    }
    let callable = &checker.callable;
    let mut calls = if checker.is_closure() {
        quote!(__orhalt::analysis::in_place(#callable);)
    } else {
        let types = checker.inputs.iter().map(|input| &input.variable_type);
        quote! {
            __orhalt::analysis::in_place_function(#callable, |checker| {
                let _ = checker(#(__orhalt::argument::<#types, _, _>()),*);
            });
        }
    };
    for InPlaceInput {
        input,
        variable_type,
        written_type,
        ..
    } in &checker.inputs
    {
        calls.extend(describe_input(input));
        if let (Some(snapshot), Some(parameter_type)) = (&input.snapshot, written_type) {
            let kept = snapshot_type(parameter_type);
            calls.extend(quote! {
                __orhalt::analysis::snapshot_of::<#variable_type, _, #kept, _>(#snapshot);
            });
        }
    }
    calls
}

fn describe_input(input: &Input) -> TokenStream {
    let (variable, on_exit) = (&input.variable, input.moment == Moment::Exit);
    quote!(__orhalt::analysis::input(#variable, #on_exit);)
}

/// What a snapshot function returns, as far as the parameter that receives it tells.
fn snapshot_type(parameter_type: &Type) -> TokenStream {
    match as_reference(parameter_type) {
        Some(_) => quote!(_),
        None => quote!(#parameter_type),
    }
}

fn name_arguments(name: &Name) -> TokenStream {
    let Name {
        literal,
        owner,
        unqualified,
    } = name;
    let owner = owner.as_ref().map(ToString::to_string).unwrap_or_default();
    quote!(#literal, #owner, #unqualified)
}

/// The doc comment as one literal, or as a `concat!` when a part is made by a macro.
fn doc_text(attributes: &[Attribute]) -> TokenStream {
    let docs = attributes.iter().filter(|it| it.path().is_ident("doc"));
    let values = docs.filter_map(|it| it.meta.require_name_value().ok());
    let mut parts = Vec::new();
    for value in values.map(|it| &it.value) {
        if !parts.is_empty() {
            parts.push(quote!("\n"));
        }
        parts.push(match value {
            Expr::Lit(ExprLit {
                lit: Lit::Str(line),
                ..
            }) => {
                let line = line.value();
                let line = line.strip_prefix(' ').unwrap_or(&line).trim_end();
                quote!(#line)
            }
            other => quote!(#other),
        });
    }
    quote!(__orhalt::concat!(#(#parts),*))
}
