//! Writes the code that calls a case's annotated functions: one probe for each.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::visit::Visit;
use syn::{Fields, File, FnArg, Item, LitByte, LitInt, Type, parse_quote};

use crate::case::{Case, Function, clauses, functions, words};
use crate::instrument::instrument;
use crate::tool::Row;

/// The longest list in a counterexample that is worth allocating.
const LONGEST: u128 = 1 << 25;

/// A case as a module of the runner.
pub struct Driver {
    pub source: String,
    /// The function that `__probe_N` calls, for each `N`.
    pub functions: Vec<String>,
}

/// The probes replay the counterexamples of `rows`.
pub fn driver(case: &Case, rows: &[Row]) -> Result<Driver> {
    let mut file = case.parse()?;
    let constants = constants(&mut file)?;
    let (mut code, mut names, mut types) = (TokenStream::new(), Vec::new(), BTreeSet::new());
    for function in functions(&mut file).iter().filter(|it| it.is_annotated()) {
        let name = format_ident!("__probe_{}", names.len());
        let (input, call) = call(function);
        let replays = replays(function, rows)?;
        code.extend(quote! {
            pub fn #name() {
                ::probe::explore::<#input>(&[#(#constants),*], &[#(#replays),*], #call)
            }
        });
        types.extend(words(&input));
        names.push(function.name());
    }
    code.extend(input_impls(&mut file, types));
    instrument(&mut file)?;
    Ok(Driver {
        source: quote!(#file #code).to_string(),
        functions: names,
    })
}

fn parameter_types<'f>(function: &'f Function<'_>) -> impl Iterator<Item = &'f Type> {
    function.signature.inputs.iter().map(|input| match input {
        FnArg::Receiver(it) => &*it.ty,
        FnArg::Typed(it) => &*it.ty,
    })
}

/// The type of a tuple that owns the arguments, and a closure that passes them.
fn call(function: &Function<'_>) -> (TokenStream, TokenStream) {
    let (mut types, mut names, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    let owner = function.owner;
    for (at, ty) in parameter_types(function).enumerate() {
        let name = format_ident!("__{at}");
        let (target, argument) = match ty {
            Type::Reference(it) => (&*it.elem, quote!(&mut #name)),
            _ => (ty, quote!(#name)),
        };
        types.push(match target {
            Type::Slice(syn::TypeSlice { elem, .. }) => quote!(Vec<#elem>),
            Type::Path(it) if it.path.is_ident("str") => quote!(String),
            Type::Path(it) if it.path.is_ident("Self") => quote!(#owner),
            _ => quote!(#target),
        });
        names.push(name);
        arguments.push(argument);
    }
    let (owner, name) = (owner.iter(), &function.signature.ident);
    let call = quote!(|(#(mut #names,)*)| { #(<#owner>::)* #name(#(#arguments),*); });
    (quote!((#(#types,)*)), call)
}

fn replays(function: &Function<'_>, rows: &[Row]) -> Result<Vec<TokenStream>> {
    let mut replays = Vec::new();
    for row in rows.iter().filter(|it| it.function == function.name()) {
        let Some(example) = &row.counterexample else {
            continue;
        };
        let mut values = Vec::new();
        for (input, ty) in example.inputs.iter().zip(parameter_types(function)) {
            let tokens = input.value.parse().ok();
            let value = fill_blanks(tokens.context("a counterexample is not Rust")?);
            values.push(match ty {
                Type::Reference(it) if matches!(*it.elem, Type::Slice(_)) => quote!(vec!#value),
                _ if input.value.starts_with('"') => quote!(String::from(#value)),
                _ => value,
            });
        }
        let is_huge = |text: &str| {
            let lengths = text
                .split("; ")
                .skip(1)
                .filter_map(|it| it.split(']').next());
            (lengths.filter_map(|it| it.parse().ok())).any(|length: u128| length > LONGEST)
        };
        if !example.inputs.iter().any(|it| is_huge(&it.value)) {
            let position = row.position;
            replays.push(quote!((#position, || (#(#values,)*))));
        }
    }
    Ok(replays)
}

fn fill_blanks(value: TokenStream) -> TokenStream {
    let fill = |tree| match tree {
        TokenTree::Ident(it) if it == "_" => quote!(::probe::Input::any()),
        TokenTree::Group(it) => {
            TokenTree::Group(Group::new(it.delimiter(), fill_blanks(it.stream()))).into()
        }
        other => other.into(),
    };
    value.into_iter().flat_map(fill).collect()
}

/// Implements `Input` for the case's types among `wanted`, and for those that they hold.
fn input_impls(file: &mut File, mut wanted: BTreeSet<String>) -> TokenStream {
    let draw = |path: TokenStream, fields: &Fields| {
        let members = fields.members();
        quote!(#path { #(#members: ::probe::Input::draw(source)),* })
    };
    let (mut impls, mut done) = (TokenStream::new(), BTreeSet::new());
    while let Some(name) = wanted.difference(&done).next().cloned() {
        for item in &mut file.items {
            let held = words(item);
            let (attributes, variants) = match item {
                Item::Struct(it) if it.ident == name => {
                    (&mut it.attrs, vec![draw(quote!(Self), &it.fields)])
                }
                Item::Enum(it) if it.ident == name => {
                    let variants = it.variants.iter().map(|variant| {
                        let name = &variant.ident;
                        draw(quote!(Self::#name), &variant.fields)
                    });
                    (&mut it.attrs, variants.collect())
                }
                _ => continue,
            };
            if !held.contains("Debug") {
                attributes.push(parse_quote!(#[derive(Debug)]));
            }
            let (name, count) = (format_ident!("{name}"), variants.len() as u64);
            let choices = 0..count;
            impls.extend(quote! {
                impl ::probe::Input for #name {
                    fn draw(source: &mut ::probe::Source) -> Self {
                        match source.choose(#count) { #(#choices => #variants,)* _ => panic!() }
                    }
                }
            });
            wanted.extend(held);
        }
        done.insert(name);
    }
    impls
}

/// The integers that the program mentions. Those of claims are left out, so that a program meets
/// the inputs from which its claims were derived again.
fn constants(file: &mut File) -> Result<Vec<i128>> {
    struct Literals(BTreeSet<i128>);

    impl Visit<'_> for Literals {
        fn visit_lit_int(&mut self, literal: &LitInt) {
            let value = literal.base10_parse::<i128>().into_iter();
            self.0.extend(value.flat_map(|it| [it, -it]));
        }

        fn visit_lit_byte(&mut self, literal: &LitByte) {
            self.0.insert(literal.value().into());
        }

        fn visit_expr_call(&mut self, call: &syn::ExprCall) {
            if !words(&call.func).contains("probe") {
                syn::visit::visit_expr_call(self, call);
            }
        }
    }

    let mut literals = Literals(BTreeSet::new());
    for function in functions(file).iter().filter(|it| !it.is_predicate()) {
        literals.visit_block(function.body);
        let requires = clauses(function.attributes, "requires")?;
        for checker in requires.iter().filter_map(|it| it.checker.as_ref()) {
            literals.visit_expr(checker);
        }
    }
    for item in file.items.iter().filter(|it| matches!(it, Item::Const(_))) {
        literals.visit_item(item);
    }
    Ok(literals.0.into_iter().collect())
}
