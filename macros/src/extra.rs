//! Writes the items that put an `extra` checker in the registry.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{Result, Signature, Type};

use crate::declare::{ask, snapshot_source};
use crate::name::{Name, generated};
use crate::predicate::{Input, numbered};
use crate::types::{as_reference, referent};

pub fn registration(
    name: &Name,
    signature: &Signature,
    inputs: &[(Input, Type)],
) -> Result<TokenStream> {
    let span = name.span();
    let arguments = numbered("argument", inputs.len(), span);
    let (mut enter, mut run) = (TokenStream::new(), TokenStream::new());
    for (position, (input, written)) in inputs.iter().enumerate() {
        let (described, read) = (describe(name, position, input), referent(written));
        let reader = quote_spanned!(span=> __orhalt::Probe::<#read>::TYPE.reader());
        enter.extend(match &input.snapshot {
            None => quote_spanned!(span=> call.keep(#described, #reader, store);),
            Some(function) => {
                snapshot_source(function)?;
                quote_spanned! {span=>
                    let function: fn(&_) -> _ = #function;
                    let reader = __orhalt::Probe::of(function).reader();
                    call.snapshot::<#read, _, _>(#described, function, reader, store);
                }
            }
        });
        let (argument, at_type) = (&arguments[position], generated(written.span()));
        let mut value = quote_spanned!(span=> call.argument(#described, #reader, store));
        if as_reference(written).is_none() {
            value = quote_spanned!(at_type=> __orhalt::copy(#value));
        }
        run.extend(quote_spanned!(span=> let #argument = #value;));
    }
    let (bind, key, function) = (name.bind(&name.local())?, name.key()?, &signature.ident);
    let function_name = function.to_string();
    let takes_snapshots = inputs.iter().any(|(input, _)| input.snapshot.is_some());
    let inputs = inputs.iter().map(|(input, _)| input);
    let verdict = ask(signature, &function.to_token_stream(), inputs, &arguments);
    Ok(quote_spanned! {span=>
        pub enum __Mark {}
        impl<Owner> __orhalt::HasExtraChecker<__Mark> for __orhalt::Obligation<#key, Owner> {}
        static __EXTRA: __orhalt::Extra = __orhalt::Extra {
            obligation: __orhalt::identity_of(|| {
                #bind
                let obligation = __orhalt::AnyDeclaration::of(name).obligation();
                __orhalt::require_no_conflict(__orhalt::ConstFns::of(name).find());
                obligation
            }),
            function: __orhalt::concat!(__orhalt::module_path!(), "::", #function_name),
            takes_snapshots: #takes_snapshots,
            enter: |site, variables, store| {
                let call = __orhalt::Call { site, variables, extra: &__EXTRA };
                #enter
            },
            run: |site, variables, store| {
                let call = __orhalt::Call { site, variables, extra: &__EXTRA };
                #run
                site.settle(#verdict);
            },
            next: __orhalt::Link::end(),
        };
        __orhalt::register!(__EXTRA);
    })
}

/// A `&Input`.
fn describe(name: &Name, position: usize, input: &Input) -> TokenStream {
    let span = name.span();
    let (variable, key, label) = (&input.variable, input.variable_key(), &input.label);
    let prefixed = match input.is_prefixed {
        true => quote_spanned!(span=> __orhalt::Some(#label)),
        false => quote_spanned!(span=> __orhalt::None),
    };
    let (moment, is_snapshot) = (input.moment_name(span), input.snapshot.is_some());
    quote_spanned! {span=>
        &__orhalt::Input {
            position: #position,
            variable: #variable,
            key: #key,
            prefixed: #prefixed,
            moment: __orhalt::Moment::#moment,
            is_snapshot: #is_snapshot,
        }
    }
}
