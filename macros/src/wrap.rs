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
//! | A second function | One of those with a macro that may hide a `return`; or a returned closure, whose parameters rustc infers only from a signature. |

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Ident, Lifetime, Visibility};

use crate::arguments::{Arguments, Binder};
use crate::contract::Contract;
use crate::declare::arguments_for;
use crate::exits::{self, Breaking};
use crate::syntax::Function;
use crate::types::{Mentions, has_word, inferred};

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
    let returned = Mentions::of(&contract.variables.result_type);
    let is_function = |name: &syn::Ident| name.to_string().starts_with("Fn");
    if !contract.is_async
        && returned.impl_trait
        && returned.names.iter().any(is_function)
        && let Some(wrapper) = second_function_if_possible(function)
    {
        return wrapper;
    }
    if exits::is_straight(&function.body) {
        return Wrapper::Block;
    }
    if contract.is_async {
        return Wrapper::Async;
    }
    if function.signature.constness.is_none() && !function.has_attribute("track_caller") {
        return Wrapper::Closure;
    }
    match (
        exits::break_to(&label(), &function.body),
        second_function_if_possible(function),
    ) {
        (Some(breaking), _) if !breaking.may_hide_exit => Wrapper::Breaks(breaking),
        (_, Some(wrapper)) => wrapper,
        // If a macro does return, rustc refuses the guard that would be dropped.
        (Some(breaking), None) if function.signature.constness.is_some() => {
            Wrapper::Breaks(Breaking {
                has_macros: true,
                ..breaking
            })
        }
        _ => Wrapper::Closure,
    }
}

/// An inner function cannot name `Self` or an impl's generics, and a trait's impl can have no
/// further method.
fn second_function_if_possible(function: &Function) -> Option<Wrapper> {
    let signature = &function.signature;
    let mentions = |test: &dyn Fn(&Ident) -> bool| {
        has_word(signature.to_token_stream(), test) || has_word(function.body.clone(), test)
    };
    let is_associated = signature.receiver().is_some() || mentions(&|word| word == "Self");
    let is_inherent =
        signature.constness.is_some() || !matches!(function.visibility, Visibility::Inherited);
    // A macro cannot see whether there is an impl around it, so this goes by convention.
    let own = arguments_for(&signature.generics);
    let is_outer = |word: &Ident| {
        let text = word.to_string();
        text.len() == 1 && text.starts_with(char::is_uppercase) && !own.contains(word)
    };
    let is_possible = if is_associated {
        is_inherent
    } else {
        !mentions(&is_outer)
    };
    is_possible.then_some(Wrapper::Function { is_associated })
}

/// Rewrites the signature as `arguments` says. `site` is that of the clause to blame if the body
/// is cancelled or escapes.
pub fn body(
    function: &mut Function,
    contract: &Contract,
    site: &dyn Fn() -> TokenStream,
) -> (Arguments, Wrapped) {
    let span = Span::mixed_site();
    let variables = &contract.variables;
    let result_type = inferred(&variables.value_type());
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
