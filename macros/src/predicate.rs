//! Works out which variable each parameter of a predicate reads.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, FnArg, Ident, Pat, Result, Signature, Type};

use crate::name::{generated, variable_key};
use crate::syntax::ReqVar;

/// The variable that `old_result` and `new_result` read: a parameter called `result`.
pub const RESULT_PARAMETER: &str = "old_result";

/// The moment that a parameter's name asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// A bare `x`, which needs a variable that has only one value.
    Unstated,
    Entry,
    Exit,
}

/// What one parameter of a predicate receives.
pub struct Input {
    pub variable: String,
    pub moment: Moment,
    pub snapshot: Option<Expr>,
    /// Stands for the parameter in messages.
    pub label: String,
    /// Whether `label` is `old_x` or `new_x`, and that is what chose the variable.
    pub is_prefixed: bool,
    pub span: Span,
}

impl Input {
    pub fn of_parameter(pattern: &Pat, req_var: Option<&ReqVar>) -> Result<Self> {
        let identifier = match pattern {
            Pat::Ident(binding) => Some(binding.ident.unraw().to_string()),
            _ => None,
        };
        let (variable, moment, span) = match (req_var, &identifier) {
            (Some(req_var), _) => {
                let written = req_var.name.value();
                match written.strip_suffix('\'') {
                    Some(stem) => (stem.to_owned(), Moment::Exit, req_var.name.span()),
                    None => (written, Moment::Entry, req_var.name.span()),
                }
            }
            (None, Some(name)) => match split_prefix(name) {
                Some((moment, "result")) => (RESULT_PARAMETER.to_owned(), moment, pattern.span()),
                Some((moment, stem)) => (stem.to_owned(), moment, pattern.span()),
                None => (name.clone(), Moment::Unstated, pattern.span()),
            },
            (None, None) => {
                return Err(Error::new_spanned(
                    pattern,
                    "this parameter names no variable; remove it, or add `#[req_var(\"name\")]`",
                ));
            }
        };
        let snapshot = req_var.and_then(|req_var| req_var.options.snapshot.clone());
        match snapshot.as_ref().map(ungrouped) {
            Some(function) if moment == Moment::Exit => {
                let message = "a snapshot is taken on entry; remove it, or the `'`";
                return Err(Error::new_spanned(function, message));
            }
            None | Some(Expr::Path(_)) => {}
            Some(Expr::Closure(closure)) if closure.inputs.len() == 1 => {}
            Some(other) => {
                let message = "expected a function's path, or a closure with one parameter";
                return Err(Error::new_spanned(other, message));
            }
        }
        Ok(Self {
            variable,
            moment,
            snapshot: snapshot.as_ref().map(ungrouped).cloned(),
            label: identifier.unwrap_or_else(|| "pattern".to_owned()),
            is_prefixed: req_var.is_none() && moment != Moment::Unstated,
            span,
        })
    }

    /// The type that rustc prints for this parameter when its variable does not fit.
    pub fn label_type(&self) -> Ident {
        Ident::new_raw(&self.label, generated(self.span))
    }

    pub fn variable_key(&self) -> u64 {
        variable_key(&self.variable)
    }

    /// The key of the variable that a prefixed parameter could be mistaken for.
    pub fn prefixed_key(&self) -> Option<u64> {
        self.is_prefixed.then(|| variable_key(&self.label))
    }

    /// The name of the runtime's type for the moment, and of its variant of `Moment`.
    pub fn moment_name(&self, span: Span) -> Ident {
        let name = match self.moment {
            Moment::Unstated => "Unstated",
            Moment::Entry => "OnEntry",
            Moment::Exit => "OnExit",
        };
        Ident::new(name, span)
    }
}

/// The arguments of a checker, as a report would show them.
pub fn shown<'a>(
    span: Span,
    inputs: impl Iterator<Item = &'a Input>,
    arguments: &[Ident],
) -> TokenStream {
    let (variables, labels): (Vec<_>, Vec<_>) = inputs.map(|it| (&it.variable, &it.label)).unzip();
    quote_spanned!(span=> __orhalt::shown!(#(#variables #labels #arguments)*))
}

/// The moment and the `x` of `old_x` or `new_x`.
pub fn split_prefix(name: &str) -> Option<(Moment, &str)> {
    match name.split_once('_')? {
        ("old", stem) => Some((Moment::Entry, stem)),
        ("new", stem) => Some((Moment::Exit, stem)),
        _ => None,
    }
}

/// Looks through parentheses, and the invisible groups of `macro_rules!`.
pub fn ungrouped(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => ungrouped(&group.expr),
        Expr::Paren(paren) => ungrouped(&paren.expr),
        other => other,
    }
}

/// The inputs and parameter types of a function with `checks` or `defines`.
pub fn inputs_of(signature: &Signature, req_vars: &[Option<ReqVar>]) -> Result<Vec<(Input, Type)>> {
    let parameters = signature.inputs.iter().zip(req_vars);
    parameters
        .map(|(parameter, req_var)| match parameter {
            FnArg::Receiver(receiver) => Err(Error::new_spanned(
                receiver,
                "a predicate is a free function; move it out of the impl and take `old_self` or \
                 `new_self`",
            )),
            FnArg::Typed(typed) => {
                let input = Input::of_parameter(&typed.pat, req_var.as_ref())?;
                Ok((input, (*typed.ty).clone()))
            }
        })
        .collect()
}

/// A list of nested pairs, as a value, a pattern or a type.
pub fn list(span: Span, items: impl DoubleEndedIterator<Item = TokenStream>) -> TokenStream {
    let end = quote_spanned!(span=> ());
    items.rfold(end, |rest, item| quote_spanned!(span=> (#item, #rest)))
}

/// Hygienic local variables `stem_0`, `stem_1` and so on.
pub fn numbered(stem: &str, count: usize, span: Span) -> Vec<Ident> {
    (0..count)
        .map(|index| Ident::new(&format!("{stem}_{index}"), span))
        .collect()
}
