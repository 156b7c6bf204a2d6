//! Writes a call that passes all of a method's parameters on to another with the same signature.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{FnArg, GenericParam, Ident, Pat, Safety, Signature, parse_quote};

pub struct Forward {
    /// Each parameter as an expression, under its `cfg`.
    pub arguments: Vec<TokenStream>,
    generics: Vec<Ident>,
    is_async: bool,
    is_unsafe: bool,
}

impl Forward {
    /// Makes each parameter a plain name, which is its own if it has one.
    pub fn new(signature: &mut Signature) -> Self {
        let inputs = signature.inputs.iter_mut().enumerate();
        let arguments = inputs.map(|(index, input)| match input {
            FnArg::Receiver(receiver) => {
                receiver.mutability = None;
                receiver.self_token.to_token_stream()
            }
            FnArg::Typed(typed) => {
                let name = match &*typed.pat {
                    Pat::Ident(binding) => binding.ident.clone(),
                    _ => format_ident!("argument_{index}", span = Span::mixed_site()),
                };
                *typed.pat = parse_quote!(#name);
                typed.attrs.retain(|it| !it.path().is_ident("expect"));
                let conditions = typed.attrs.iter().filter(|it| it.path().is_ident("cfg"));
                quote!(#(#conditions)* #name)
            }
        });
        let generics = signature.generics.params.iter().filter_map(|it| match it {
            GenericParam::Lifetime(_) => None,
            GenericParam::Type(parameter) => Some(parameter.ident.clone()),
            GenericParam::Const(parameter) => Some(parameter.ident.clone()),
        });
        Self {
            arguments: arguments.collect(),
            generics: generics.collect(),
            is_async: signature.asyncness.is_some(),
            is_unsafe: matches!(signature.safety, Safety::Unsafe(_)),
        }
    }

    pub fn call(&self, callee: TokenStream) -> TokenStream {
        let (arguments, generics) = (&self.arguments, &self.generics);
        let mut call = quote!(#callee::<#(#generics),*>(#(#arguments),*));
        if self.is_unsafe {
            call = quote!((unsafe { #call }));
        }
        if self.is_async {
            call.extend(quote!(.await));
        }
        call
    }
}
