//! Writes the items through which a normal build finds a declaration by its name.
//!
//! A checker or definition becomes a fresh type with a `bind` method, which returns what the
//! predicate wants and a function to call it. The parameter types appear only in that method's
//! signature, so rustc infers the predicate's generics and lifetimes at each use.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, GenericParam, Generics, Ident, Pat, Result, Signature, Type, parse_quote};

use crate::name::{Name, generated};
use crate::predicate::{Input, list, list_type, numbered};
use crate::syntax::{Declaration, Role};
use crate::types::{as_reference, referent, replace_impl_trait, ungrouped};

pub fn prose(name: &Name) -> Result<TokenStream> {
    let span = name.span();
    let binding = binding(name, "Text")?;
    Ok(quote_spanned!(span=> const _: () = { #binding };))
}

pub fn predicate(
    declaration: &Declaration,
    signature: &Signature,
    inputs: &[(Input, Type)],
) -> Result<TokenStream> {
    let (name, span) = (&declaration.name, declaration.name.span());
    let items = match declaration.role {
        Role::Extra => registration(name, signature, inputs)?,
        role => {
            let kind = match role {
                Role::Checker => "Checker",
                _ => "Definition",
            };
            let mut items = binding(name, kind)?;
            items.extend(bind_method(span, signature, inputs)?);
            items
        }
    };
    Ok(quote_spanned!(span=> const _: () = { #items };))
}

fn binding(name: &Name, kind: &str) -> Result<TokenStream> {
    let (span, marker) = (name.span(), name.marker()?);
    let relation = format_ident!("One{kind}PerObligation", span = span);
    let unique = format_ident!("remove_all_but_one_{}", kind.to_lowercase(), span = span);
    Ok(quote_spanned! {span=>
        pub struct __Declared;
        impl ::orhalt::__private::#relation<__Declared> for #marker {
            const DECLARATION: __Declared = __Declared;
        }
        ::orhalt::__private::#unique(&<#marker>::NAME);
    })
}

/// A module with a type for each input, named after the parameter.
pub fn labels<'a>(span: Span, inputs: impl Iterator<Item = &'a Input>) -> TokenStream {
    let mut labels: Vec<Ident> = inputs.map(Input::label_type).collect();
    labels.sort();
    labels.dedup();
    quote_spanned!(span=> pub mod __parameter { #(pub enum #labels {})* })
}

fn bind_method(span: Span, signature: &Signature, inputs: &[(Input, Type)]) -> Result<TokenStream> {
    let mut generics = signature.generics.clone();
    let explicit = arguments_for(&generics);

    let (mut parameter_types, mut want_types, mut wants) = (Vec::new(), Vec::new(), Vec::new());
    for (input, written) in inputs {
        let parameter_type = name_impl_traits(written, &mut generics);
        let passing = passing(span, &parameter_type, &generics);
        let (snapshot_type, snapshot) = snapshot(span, input, &parameter_type)?;
        let (label, key) = (input.label_type(), input.variable_key());
        let moment = input.moment_type(span);
        want_types.push(quote_spanned! {span=>
            ::orhalt::__private::Want<__parameter::#label, #key, #moment, #passing, #snapshot_type>
        });
        wants.push(quote_spanned!(span=> ::orhalt::__private::Want::new(#snapshot)));
        parameter_types.push(parameter_type.into_token_stream());
    }

    let labels = labels(span, inputs.iter().map(|(input, _)| input));
    let prefixed = inputs.iter().filter_map(|(input, _)| input.prefixed_key());
    let want_types = list_type(span, want_types.into_iter());
    let wants = list(span, wants.into_iter());
    let parameter_types = list_type(span, parameter_types.into_iter());
    let arguments = numbered("argument", inputs.len(), span);
    let pattern = list(span, arguments.iter().map(ToTokens::to_token_stream));
    let all_generics = arguments_for(&generics);
    let (generics, _, where_clause) = generics.split_for_impl();
    let function = &signature.ident;
    let answer = quote_spanned!(span=> #function::<#(#explicit),*>(#(#arguments),*));
    let enforce = enforce_answer(signature, &answer);
    Ok(quote_spanned! {span=>
        #labels
        #(impl ::orhalt::__private::HasPrefixed<#prefixed> for __Declared {})*
        impl __Declared {
            #[inline(always)]
            pub fn bind #generics (
                self,
            ) -> (#want_types, fn(&::orhalt::__private::Site, #parameter_types))
            #where_clause
            {
                (#wants, |site, #pattern| #enforce)
            }
        }
        // Keeps rustc from calling the predicate dead: only other crates may use its name.
        fn _used #generics () #where_clause {
            let _ = __Declared::bind::<#(#all_generics),*>;
        }
    })
}

/// The type and const parameters, as the arguments of a turbofish.
fn arguments_for(generics: &Generics) -> Vec<Ident> {
    let parameters = generics.params.iter();
    parameters
        .filter_map(|parameter| match parameter {
            GenericParam::Lifetime(_) => None,
            GenericParam::Type(parameter) => Some(parameter.ident.clone()),
            GenericParam::Const(parameter) => Some(parameter.ident.clone()),
        })
        .collect()
}

fn enforce_answer(signature: &Signature, answer: &TokenStream) -> TokenStream {
    let span = match &signature.output {
        syn::ReturnType::Type(_, written) => generated(written.span()),
        syn::ReturnType::Default => generated(signature.ident.span()),
    };
    quote_spanned!(span=> { let answer = #answer; site.enforce(answer) })
}

fn name_impl_traits(written: &Type, generics: &mut Generics) -> Type {
    replace_impl_trait(written, |opaque| {
        let (name, bounds) = (
            format_ident!("__Impl{}", generics.params.len()),
            &opaque.bounds,
        );
        generics.params.push(parse_quote!(#name: #bounds));
        parse_quote!(#name)
    })
}

/// How a variable becomes an argument. A `&T` for a type parameter `T` takes the variable's own
/// type, since `Borrow` would leave `T` ambiguous.
pub fn passing(span: Span, parameter_type: &Type, generics: &Generics) -> TokenStream {
    let Some(reference) = as_reference(parameter_type) else {
        return quote_spanned!(span=> ::orhalt::__private::ByCopy);
    };
    let is_type_parameter = match ungrouped(&reference.elem) {
        Type::Path(path) => generics
            .type_params()
            .any(|it| path.path.is_ident(&it.ident)),
        _ => false,
    };
    match is_type_parameter {
        true => quote_spanned!(span=> ::orhalt::__private::ByReference),
        false => quote_spanned!(span=> ::orhalt::__private::ByBorrow),
    }
}

/// The type and value of an input's snapshot.
fn snapshot(span: Span, input: &Input, parameter: &Type) -> Result<(TokenStream, TokenStream)> {
    let Some(function) = &input.snapshot else {
        let none = quote_spanned!(span=> ::orhalt::__private::NoSnapshot);
        return Ok((none.clone(), none));
    };
    let kept = match as_reference(parameter) {
        Some(_) => {
            let borrowed = referent(parameter);
            quote_spanned!(span=> impl ::orhalt::__private::Borrow<#borrowed>)
        }
        None => parameter.to_token_stream(),
    };
    Ok(match snapshot_source(function)? {
        Some(source) => (
            quote_spanned!(span=> ::orhalt::__private::Snapshot<#source, #kept>),
            quote_spanned!(span=> ::orhalt::__private::Snapshot(#function)),
        ),
        None => (
            quote_spanned!(span=> ::orhalt::__private::PathSnapshot<#kept>),
            quote_spanned! {span=>
                ::orhalt::__private::PathSnapshot(|value| value.apply_static(#function))
            },
        ),
    })
}

/// The type that a snapshot closure reads. For a path only rustc knows it.
fn snapshot_source(function: &Expr) -> Result<Option<&Type>> {
    let Expr::Closure(closure) = function else {
        return Ok(None);
    };
    match &closure.inputs[0] {
        Pat::Type(typed) if as_reference(&typed.ty).is_some() => Ok(Some(referent(&typed.ty))),
        other => Err(Error::new_spanned(
            other,
            "give this parameter a reference type, as in `|items: &[u8]| items.len()`",
        )),
    }
}

fn registration(
    name: &Name,
    signature: &Signature,
    inputs: &[(Input, Type)],
) -> Result<TokenStream> {
    let span = name.span();
    let (mut wanted, mut arguments) = (Vec::new(), Vec::new());
    for (index, (input, written)) in inputs.iter().enumerate() {
        let read = referent(written);
        let snapshot = match &input.snapshot {
            None => quote_spanned!(span=> None),
            Some(function) => {
                snapshot_source(function)?;
                quote_spanned!(span=> Some(|value| value.snapshot::<#read, _, _>(#function)))
            }
        };
        let (variable, key) = (&input.variable, input.variable_key());
        let moment = input.moment_type(span);
        let prefixed_key = match input.prefixed_key() {
            Some(key) => quote_spanned!(span=> Some(#key)),
            None => quote_spanned!(span=> None),
        };
        wanted.push(quote_spanned! {span=>
            ::orhalt::__private::ExtraInput {
                variable: #variable,
                key: #key,
                prefixed_key: ::orhalt::__private::Option::#prefixed_key,
                moment: <#moment as ::orhalt::__private::MomentType>::MOMENT,
                snapshot: ::orhalt::__private::Option::#snapshot,
            }
        });
        let getter = match as_reference(written) {
            Some(_) => quote_spanned!(span=> borrowed),
            None => quote_spanned!(span=> copied),
        };
        arguments.push(quote_spanned! {generated(written.span())=>
            arguments.#getter::<#read>(#index)
        });
    }
    let look_up = name.look_up("require_declared")?;
    let function = &signature.ident;
    let function_name = function.to_string();
    let enforce = enforce_answer(
        signature,
        &quote_spanned!(span=> #function(#(#arguments),*)),
    );
    Ok(quote_spanned! {span=>
        ::orhalt::__private::inventory::submit! {
            ::orhalt::__private::Extra {
                obligation: || {
                    #look_up
                    ::orhalt::__private::identity_of(&name)
                },
                function: ::orhalt::__private::concat!(
                    ::orhalt::__private::module_path!(), "::", #function_name
                ),
                inputs: &[#(#wanted),*],
                run: |site, arguments| #enforce,
            }
        }
    })
}
