//! Wraps a body so that every way out of it leads to the checks.
//!
//! The parameters move into the wrapper, so they are dropped before the checks and in their usual
//! order. Which wrapper depends on the function:
//!
//! | Wrapper | For |
//! |---|---|
//! | A block | A body with no `return`, `?` or macro. It is the quickest to compile. |
//! | A closure, or an `async` block | Any other body. |
//! | A block with `break`s | A `const` or `#[track_caller]` function, which a closure cannot be. |
//! | A second function | One of those with a macro that may hide a `return`. |

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Lifetime, Visibility};

use crate::arguments::{Arguments, Binder};
use crate::contract::Contract;
use crate::declare::arguments_for;
use crate::exits::{self, Breaking};
use crate::syntax::Function;
use crate::types::{Mentions, inferred};

/// A body, ready to stand between the entry steps and the checks.
pub struct Wrapped {
    /// Statements that leave the body's value in `result`.
    pub run: TokenStream,
    /// Items to go beside the function.
    pub beside: TokenStream,
}

enum Wrapper {
    Block,
    Closure,
    Async,
    Breaks(Breaking),
    Function { is_associated: bool },
}

fn label() -> Lifetime {
    Lifetime::new("'body", Span::mixed_site())
}

fn choose(function: &Function, contract: &Contract) -> Wrapper {
    if contract.is_async && contract.halts_on_cancel.is_some() {
        return Wrapper::Async;
    }
    if exits::is_straight(&function.body) {
        return Wrapper::Block;
    }
    if contract.is_async {
        return Wrapper::Async;
    }
    let is_const = function.signature.constness.is_some();
    if !is_const && !function.has_attribute("track_caller") {
        return Wrapper::Closure;
    }
    if let Some(breaking) = exits::break_to(&label(), &function.body) {
        return Wrapper::Breaks(breaking);
    }
    // An inner function cannot name `Self`, and a trait's impl can have no further method.
    let is_associated = function.signature.receiver().is_some()
        || names_self(function.signature.to_token_stream())
        || names_self(function.body.clone());
    let is_inherent = is_const || !matches!(function.visibility, Visibility::Inherited);
    match !is_associated || is_inherent {
        true => Wrapper::Function { is_associated },
        false => Wrapper::Closure,
    }
}

fn names_self(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == "Self",
        TokenTree::Group(group) => names_self(group.stream()),
        _ => false,
    })
}

/// Rewrites the signature as `arguments` says. `site` is that of the clause to blame if the body
/// is cancelled or escapes. The local `returns` must be a `Returns<T>` if the result has an
/// `impl Trait`.
pub fn body(
    function: &mut Function,
    contract: &Contract,
    site: &dyn Fn() -> TokenStream,
) -> (Arguments, Wrapped) {
    let span = Span::mixed_site();
    let variables = &contract.variables;
    let result_type = inferred(&variables.result_type);
    let wrapper = choose(function, contract);
    let original = matches!(wrapper, Wrapper::Function { .. }).then(|| function.clone());
    if let Wrapper::Breaks(breaking) = &wrapper {
        function.body = breaking.body.clone();
    }
    let binder = match wrapper {
        Wrapper::Block | Wrapper::Breaks(_) => Binder::Block,
        Wrapper::Closure | Wrapper::Async => Binder::Capture,
        Wrapper::Function { .. } => Binder::Call,
    };
    let arguments = Arguments::rebind(function, &variables.parameters, binder);
    let (bindings, body) = (&arguments.bindings, function.braced_body());

    // As a branch or an arm, the body drops its last temporaries before the parameters. The other
    // branch keeps the checks reachable for rustc, but a `const fn` could not drop anything there.
    let inside = match function.signature.constness {
        Some(_) => quote_spanned!(span=> #bindings match () { () => #body }),
        None => quote_spanned!(span=> #bindings if true #body else { __orhalt::never() }),
    };
    let (mut before, mut after, mut beside) = (quote!(), quote!(), quote!());
    let value = match wrapper {
        Wrapper::Block => quote_spanned!(span=> { #inside }),
        Wrapper::Closure => quote_spanned! {span=>
            __orhalt::run(|| -> #result_type { #inside })
        },
        Wrapper::Async => {
            let mut future = quote_spanned! {span=>
                async {
                    if false {
                        return __orhalt::never::<#result_type>();
                    }
                    #inside
                }
            };
            if contract.halts_on_cancel.is_some() {
                let site = site();
                future =
                    quote_spanned!(span=> __orhalt::halt_on_cancel(#site, __orhalt::pin!(#future)));
            }
            quote_spanned!(span=> #future.await)
        }
        Wrapper::Breaks(Breaking { has_macros, .. }) => {
            if has_macros {
                let site = site();
                let was_panicking = match function.signature.constness {
                    Some(_) => quote_spanned!(span=> false),
                    None => quote_spanned!(span=> __orhalt::is_panicking()),
                };
                before = quote_spanned! {span=>
                    let escape = __orhalt::Escape { site: #site, was_panicking: #was_panicking };
                };
                after = quote_spanned!(span=> escape.passed(););
            }
            let label = label();
            quote_spanned!(span=> #label: { #inside })
        }
        Wrapper::Function { is_associated } => {
            let original = original.expect("it was kept for this wrapper");
            let (item, call) = second_function(original, is_associated, &arguments);
            *(if is_associated {
                &mut beside
            } else {
                &mut before
            }) = item;
            call
        }
    };
    let value = match Mentions::of(&variables.result_type).impl_trait {
        true => quote_spanned!(span=> if false { returns.value() } else { #value }),
        false => value,
    };
    let run = quote_spanned!(span=> #before let result: #result_type = #value; #after);
    (arguments, Wrapped { run, beside })
}

/// The function as it was written, under another name, and a call of it.
fn second_function(
    mut function: Function,
    is_associated: bool,
    arguments: &Arguments,
) -> (TokenStream, TokenStream) {
    const KEPT: [&str; 5] = ["allow", "warn", "deny", "track_caller", "target_feature"];
    let span = Span::mixed_site();
    let signature = &mut function.signature;
    let name = format_ident!("__orhalt_body_of_{}", signature.ident, span = span);
    signature.ident = name.clone();
    signature.abi = None;
    let (generics, passed) = (arguments_for(&signature.generics), &arguments.passed);
    let owner = is_associated.then(|| quote_spanned!(span=> Self::));
    let mut call = quote_spanned!(span=> #owner #name::<#(#generics),*>(#(#passed),*));
    if let syn::Safety::Unsafe(_) = signature.safety {
        call = quote_spanned!(span=> unsafe { #call });
    }
    function.visibility = Visibility::Inherited;
    let is_kept = |attribute: &syn::Attribute| KEPT.iter().any(|it| attribute.path().is_ident(it));
    function.attributes.retain(is_kept);
    (quote!(#[inline] #function), call)
}
