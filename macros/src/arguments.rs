//! Gives each parameter a plain name for the checks, and binds it again as written for the body.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, Ident, Pat, PatIdent, PatType, Receiver, Token};

use crate::contract::{Access, Parameter};
use crate::name::generated;
use crate::receiver;
use crate::syntax::Function;

/// How a body gets its parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binder {
    /// It is the function's own block, and no check follows it.
    Unwrapped,
    Block,
    /// It is a closure or an `async` block.
    Capture,
    /// It is another function.
    Call,
}

/// The parameters, once the signature names each of them.
#[derive(Default)]
pub struct Arguments {
    /// The name of each that has a variable.
    pub names: Vec<TokenStream>,
    /// What the body receives for each: the value, or a reborrow that leaves it readable on exit.
    pub passed: Vec<TokenStream>,
    /// Statements that give the body its parameters as they were written.
    pub bindings: TokenStream,
}

impl Arguments {
    /// An unwrapped body needs this only if a variable is a pattern. Then all parameters are bound
    /// again, to keep the order of their drops.
    pub fn rebind(function: &mut Function, parameters: &[Parameter], binder: Binder) -> Self {
        let mut inputs = function.signature.inputs.iter().zip(parameters);
        let rebinds = binder != Binder::Unwrapped
            || inputs.any(|(input, parameter)| {
                matches!(input, FnArg::Typed(typed) if plain_name(typed).is_none())
                    && parameter.variable.is_some()
            });
        let mut all = Self::default();
        let inputs = function.signature.inputs.iter_mut().zip(parameters);
        for (index, (input, parameter)) in inputs.enumerate() {
            match input {
                FnArg::Receiver(receiver) if binder == Binder::Unwrapped => {
                    all.names.push(receiver.self_token.to_token_stream());
                }
                FnArg::Receiver(receiver) => {
                    all.add_receiver(receiver, parameter, binder, &mut function.body);
                }
                FnArg::Typed(typed) if rebinds => all.add(typed, index, parameter),
                FnArg::Typed(typed) => all.names.push(plain_name(typed).to_token_stream()),
            }
        }
        all
    }

    fn add_receiver(
        &mut self,
        receiver: &mut Receiver,
        parameter: &Parameter,
        binder: Binder,
        body: &mut TokenStream,
    ) {
        let span = Span::mixed_site();
        let name = receiver.self_token.to_token_stream();
        let passed = passed(&name, parameter);
        let renames = match parameter.access {
            _ if binder == Binder::Call => false,
            Access::Owned | Access::Scalar => binder == Binder::Block,
            Access::Lent => false,
            // After `mut`, the body could point it elsewhere.
            _ if receiver.mutability.is_some() => true,
            Access::Mutable => parameter.is_pinned || receiver::may_move(body),
            Access::Shared | Access::Output => false,
        };
        if renames {
            let other = Ident::new(receiver::NAME, receiver.self_token.span);
            let mutability = receiver.mutability.take();
            self.bindings
                .extend(quote_spanned!(span=> let #mutability #other = #passed;));
            *body = receiver::rename(body);
        } else if binder == Binder::Call {
            receiver.mutability = None;
        } else if parameter.access == Access::Owned {
            // A move that never runs makes the wrapper own all of it, and so drop it last, as the
            // function would.
            self.bindings
                .extend(quote_spanned!(span=> if false { __orhalt::consume(#name); }));
        }
        if is_pinned_reborrow(parameter) {
            receiver.mutability = Some(Token![mut](span));
        }
        self.names.push(name);
        self.passed.push(passed);
    }

    fn add(&mut self, typed: &mut PatType, index: usize, parameter: &Parameter) {
        let span = Span::mixed_site();
        let plain_name = plain_name(typed);
        let ident = plain_name.clone().unwrap_or_else(|| {
            Ident::new(&format!("argument_{index}"), generated(typed.pat.span()))
        });
        let name = ident.to_token_stream();
        let passed = passed(&name, parameter);
        let named = Pat::Ident(PatIdent {
            attrs: Vec::new(),
            by_ref: None,
            mutability: is_pinned_reborrow(parameter).then(|| Token![mut](span)),
            ident,
            subpat: None,
        });
        let pattern = std::mem::replace(&mut *typed.pat, named);
        // Lint attributes were meant for the pattern. An expectation is met only where that now is.
        let attributes = typed.attrs.clone();
        typed.attrs.retain(|it| !it.path().is_ident("expect"));
        self.bindings.extend(match plain_name {
            Some(_) => quote_spanned!(span=> #(#attributes)* let #pattern = #passed;),
            // What a pattern leaves unbound must live as long as a parameter does.
            None => quote_spanned! {span=>
                let mut whole = #passed;
                #(#attributes)* let #pattern = whole;
            },
        });
        self.names.push(name);
        self.passed.push(passed);
    }
}

fn is_pinned_reborrow(parameter: &Parameter) -> bool {
    parameter.is_pinned && parameter.access == Access::Mutable
}

fn passed(name: &TokenStream, parameter: &Parameter) -> TokenStream {
    let span = Span::mixed_site();
    match parameter.access {
        Access::Mutable if parameter.is_pinned => {
            quote_spanned!(span=> __orhalt::Pin::as_mut(&mut #name))
        }
        Access::Mutable => quote_spanned!(span=> &mut *#name),
        // The braces make it a move, and tell clippy that the binding has a purpose.
        _ => quote_spanned!(span=> { #name }),
    }
}

fn plain_name(typed: &PatType) -> Option<Ident> {
    match &*typed.pat {
        Pat::Ident(PatIdent {
            ident,
            by_ref: None,
            subpat: None,
            ..
        }) => Some(ident.clone()),
        _ => None,
    }
}
