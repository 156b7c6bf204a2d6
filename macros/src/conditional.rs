//! Settles the `cfg` and `cfg_attr` of parameters, which rustc leaves until after an attribute runs.
//!
//! A macro cannot evaluate a condition. So the function goes back to rustc with one attribute for
//! each outcome, and the one that survives says which it was.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, FnArg, Meta, Result, Signature, Token, parse_quote};

fn attributes_of(input: &mut FnArg) -> &mut Vec<Attribute> {
    match input {
        FnArg::Receiver(receiver) => &mut receiver.attrs,
        FnArg::Typed(typed) => &mut typed.attrs,
    }
}

/// The first conditional attribute of a parameter.
pub struct Conditional {
    parameter: usize,
    attribute: usize,
    pub condition: TokenStream,
    /// What a `cfg_attr` stands for.
    then: Option<TokenStream>,
}

impl Conditional {
    pub fn first(signature: &mut Signature) -> Option<Self> {
        let mut inputs = signature.inputs.iter_mut().enumerate();
        inputs.find_map(|(parameter, input)| {
            let mut attributes = attributes_of(input).iter().enumerate();
            attributes.find_map(|(attribute, written)| {
                let list = written.meta.require_list().ok()?;
                let is_cfg_attr = list.path.is_ident("cfg_attr");
                if !is_cfg_attr && !list.path.is_ident("cfg") {
                    return None;
                }
                let mut tokens = list.tokens.clone().into_iter();
                let in_condition =
                    |it: &TokenTree| !matches!(it, TokenTree::Punct(it) if it.as_char() == ',');
                Some(Self {
                    parameter,
                    attribute,
                    condition: tokens.by_ref().take_while(in_condition).collect(),
                    then: is_cfg_attr.then(|| tokens.collect()),
                })
            })
        })
    }

    /// Does what rustc would do with the attribute.
    pub fn settle(self, signature: &mut Signature, holds: bool) -> Result<()> {
        if self.then.is_none() && !holds {
            let inputs = std::mem::take(&mut signature.inputs)
                .into_iter()
                .enumerate();
            let others = inputs.filter(|(index, _)| *index != self.parameter);
            signature.inputs = others.map(|(_, input)| input).collect();
            return Ok(());
        }
        let then = self.then.filter(|_| holds).unwrap_or_default();
        let then = Punctuated::<Meta, Token![,]>::parse_terminated.parse2(then)?;
        let attributes = attributes_of(&mut signature.inputs[self.parameter]);
        let replacements = then.iter().map(|meta| parse_quote!(#[#meta]));
        attributes.splice(self.attribute..=self.attribute, replacements);
        Ok(())
    }
}
