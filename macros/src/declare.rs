//! Writes the items through which a normal build finds a declaration by its name.
//!
//! A declaration becomes a fresh type with a `bind` method. For a predicate, that returns what it
//! wants and a function to call it. The parameter types appear only in that method's signature, so
//! rustc infers the predicate's generics and lifetimes at each use.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, GenericParam, Generics, Ident, Pat, Result, Signature, Type, parse_quote};

use crate::externs::import_runtime;
use crate::extra;
use crate::name::{Name, generated};
use crate::predicate::{Input, list, numbered, shown};
use crate::syntax::{Declaration, Role};
use crate::types::{as_reference, as_word, referent, replace_impl_trait};

pub fn prose(name: &Name) -> Result<TokenStream> {
    let span = name.span();
    let binding = binding(name, "Text")?;
    Ok(anonymous(quote_spanned! {span=>
        #binding
        impl __Declared {
            #[inline(always)]
            pub fn bind(self) -> __orhalt::Silent<__orhalt::Text> {
                __orhalt::Bound::silent(__orhalt::Some(&__EXTRAS))
            }
        }
        const _: fn(__Declared) -> __orhalt::Silent<__orhalt::Text> = __Declared::bind;
    }))
}

pub fn predicate(
    declaration: &Declaration,
    signature: &Signature,
    inputs: &[(Input, Type)],
) -> Result<TokenStream> {
    let name = &declaration.name;
    let role = match declaration.role {
        Role::Extra => return Ok(anonymous(extra::registration(name, signature, inputs)?)),
        Role::Checker => "Checker",
        Role::Definition => "Definition",
    };
    let predicate = Predicate::new(name.span(), signature, inputs);
    let mut items = binding(name, role)?;
    items.extend(predicate.bind_method(role, !name.is_of_policy())?);
    let takes_snapshot = inputs.iter().any(|(input, _)| input.snapshot.is_some());
    if declaration.role == Role::Checker && signature.constness.is_some() && !takes_snapshot {
        items.extend(predicate.const_methods());
    }
    Ok(anonymous(items))
}

fn anonymous(items: TokenStream) -> TokenStream {
    let import = import_runtime();
    quote_spanned!(Span::mixed_site()=> const _: () = { #import #items };)
}

fn binding(name: &Name, role: &str) -> Result<TokenStream> {
    let (span, marker) = (name.span(), name.marker()?);
    let relation = format_ident!("One{role}PerObligation", span = span);
    let unique = format_ident!("remove_all_but_one_{}", role.to_lowercase(), span = span);
    Ok(quote_spanned! {span=>
        pub struct __Declared;
        impl __orhalt::Declaration for __Declared {
            const FOUND: Self = Self;
        }
        impl __orhalt::#relation<__Declared> for #marker {}
        __orhalt::#unique::<#marker, _>();
        static __EXTRAS: __orhalt::Extras =
            __orhalt::Extras::new(<#marker as __orhalt::Identified>::IDENTITY);
    })
}

/// A checker or a definition, with a name for each `impl Trait` among its parameters.
struct Predicate<'a> {
    span: Span,
    signature: &'a Signature,
    generics: Generics,
    inputs: Vec<(&'a Input, Type)>,
}

impl<'a> Predicate<'a> {
    fn new(span: Span, signature: &'a Signature, inputs: &'a [(Input, Type)]) -> Self {
        let mut generics = signature.generics.clone();
        let inputs = inputs.iter();
        let inputs =
            inputs.map(|(input, written)| (input, name_impl_traits(written, &mut generics)));
        Self {
            span,
            signature,
            inputs: inputs.collect(),
            generics,
        }
    }

    fn callee(&self) -> TokenStream {
        let (function, explicit) = (
            &self.signature.ident,
            arguments_for(&self.signature.generics),
        );
        quote_spanned!(self.span=> #function::<#(#explicit),*>)
    }

    fn bind_method(&self, role: &str, may_have_extras: bool) -> Result<TokenStream> {
        let span = self.span;
        let (mut want_types, mut wants) = (Vec::new(), Vec::new());
        for (input, parameter_type) in &self.inputs {
            let passing = passing(span, parameter_type, &self.generics);
            let (snapshot_type, snapshot) = snapshot(span, input, parameter_type)?;
            let (label, key) = (input.label_type(), input.variable_key());
            let moment = input.moment_name(span);
            want_types.push(quote_spanned! {span=>
                __orhalt::Want<__parameter::#label, #key, __orhalt::#moment, #passing, #snapshot_type>
            });
            wants.push(quote_spanned!(span=> __orhalt::Want(#snapshot, __orhalt::PhantomData)));
        }
        let inputs = || self.inputs.iter().map(|(input, _)| *input);
        let mut labels = Vec::from_iter(inputs().map(Input::label_type));
        labels.sort();
        labels.dedup();
        let prefixed = inputs().filter_map(Input::prefixed_key);
        let (want_types, wants) = (
            list(span, want_types.into_iter()),
            list(span, wants.into_iter()),
        );
        let types = list(span, self.inputs.iter().map(|it| it.1.to_token_stream()));
        let arguments = numbered("argument", self.inputs.len(), span);
        let pattern = list(span, arguments.iter().map(ToTokens::to_token_stream));
        let verdict = ask(self.signature, &self.callee(), inputs(), &arguments);
        let (role, all_generics) = (Ident::new(role, span), arguments_for(&self.generics));
        let (generics, _, where_clause) = self.generics.split_for_impl();
        let extras = match may_have_extras {
            true => quote_spanned!(span=> __orhalt::Some(&__EXTRAS)),
            false => quote_spanned!(span=> { let _ = &__EXTRAS; __orhalt::None }),
        };
        Ok(quote_spanned! {span=>
            pub mod __parameter { #(pub enum #labels {})* }
            #(impl __orhalt::HasPrefixed<#prefixed> for __Declared {})*
            impl __Declared {
                #[inline(always)]
                pub fn bind #generics (self) -> __orhalt::Bound<__orhalt::#role, #want_types, fn(&__orhalt::Site, #types) -> __orhalt::Verdict>
                #where_clause
                {
                    __orhalt::Bound {
                        role: __orhalt::PhantomData,
                        wants: #wants,
                        call: |site, #pattern| #verdict,
                        extras: #extras,
                    }
                }
            }
            // Keeps rustc from calling the predicate dead: only other crates may use its name.
            fn _used #generics () #where_clause {
                let _ = __Declared::bind::<#(#all_generics),*>;
            }
        })
    }

    /// The methods that run a `const` checker in a `const fn`. A bound cannot leave a lifetime out,
    /// as a parameter's type may, so `_arguments` has a type parameter for each argument.
    fn const_methods(&self) -> TokenStream {
        let span = self.span;
        let count = self.inputs.len();
        let types =
            |stem| Vec::from_iter((0..count).map(|at| format_ident!("{stem}{at}", span = span)));
        let (values, indices) = (types("Value"), types("Index"));
        let (mut bounds, mut arguments) = (Vec::new(), Vec::new());
        let names = numbered("argument", count, span);
        for (((input, parameter_type), value), (index, name)) in
            (self.inputs.iter().zip(&values)).zip(indices.iter().zip(&names))
        {
            let (key, moment) = (input.variable_key(), input.moment_name(span));
            bounds.push(quote_spanned!(span=> #key, __orhalt::#moment, #value, #index));
            let copy = as_reference(parameter_type)
                .is_none()
                .then(|| quote_spanned!(span=> *));
            arguments.push(quote_spanned!(span=> #copy #name));
        }
        let read = self.inputs.iter().map(|(_, it)| referent(it));
        let (callee, (generics, _, where_clause)) = (self.callee(), self.generics.split_for_impl());
        quote_spanned! {span=>
            impl __orhalt::ConstChecker for __Declared {}
            impl __Declared {
                #[inline(always)]
                pub const fn _arguments<'a, Variables, #(#values: ?Sized, #indices,)*>(
                    &self,
                    variables: &'a Variables,
                ) -> (#(&'a #values,)*)
                where
                    #(Variables: __orhalt::Holds<#bounds>,)*
                {
                    (#(__orhalt::held::<#bounds, _>(variables),)*)
                }

                #[inline(always)]
                pub const fn _answer #generics (&self, (#(#names,)*): (#(&#read,)*)) -> __orhalt::bool
                #where_clause
                {
                    __orhalt::is_yes(#callee(#(#arguments),*))
                }
            }
        }
    }
}

/// The `Verdict` of the predicate on these locals. `site` is a local too.
pub fn ask<'a>(
    signature: &Signature,
    callee: &TokenStream,
    inputs: impl Iterator<Item = &'a Input>,
    arguments: &[Ident],
) -> TokenStream {
    let span = match &signature.output {
        syn::ReturnType::Type(_, written) => generated(written.span()),
        syn::ReturnType::Default => generated(signature.ident.span()),
    };
    let shown = shown(span, inputs, arguments);
    quote_spanned! {span=>
        site.ask((#(#arguments,)*), |(#(#arguments,)*)| #callee(#(#arguments),*), #shown)
    }
}

/// The type and const parameters, as the arguments of a turbofish.
pub fn arguments_for(generics: &Generics) -> Vec<Ident> {
    let parameters = generics.params.iter();
    parameters
        .filter_map(|parameter| match parameter {
            GenericParam::Lifetime(_) => None,
            GenericParam::Type(parameter) => Some(parameter.ident.clone()),
            GenericParam::Const(parameter) => Some(parameter.ident.clone()),
        })
        .collect()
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
        return quote_spanned!(span=> __orhalt::ByCopy);
    };
    match generics
        .type_params()
        .any(|it| as_word(&reference.elem) == Some(&it.ident))
    {
        true => quote_spanned!(span=> __orhalt::ByReference),
        false => quote_spanned!(span=> __orhalt::ByBorrow),
    }
}

/// The type and value of an input's snapshot.
fn snapshot(span: Span, input: &Input, parameter: &Type) -> Result<(TokenStream, TokenStream)> {
    let Some(function) = &input.snapshot else {
        let none = quote_spanned!(span=> __orhalt::NoSnapshot);
        return Ok((none.clone(), none));
    };
    let kept = match as_reference(parameter) {
        Some(_) => {
            let borrowed = referent(parameter);
            quote_spanned!(span=> impl __orhalt::Borrow<#borrowed>)
        }
        None => parameter.to_token_stream(),
    };
    Ok(match snapshot_source(function)? {
        Some(source) => (
            quote_spanned!(span=> __orhalt::Snapshot<#source, #kept>),
            quote_spanned!(span=> __orhalt::Snapshot(#function)),
        ),
        None => (
            quote_spanned!(span=> __orhalt::PathSnapshot<#kept>),
            quote_spanned! {span=>
                __orhalt::PathSnapshot(|source| {
                    let function: fn(&_) -> _ = #function;
                    source.apply(function, __orhalt::Probe::of(function).reader())
                })
            },
        ),
    })
}

/// The type that a snapshot closure reads. For a path only rustc knows it.
pub fn snapshot_source(function: &Expr) -> Result<Option<&Type>> {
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
