//! Finds the ways out of a body, and turns those that it can see into `break`s.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, Lifetime, Macro};

use crate::name::generated;

/// Macros of std that hide no `return`, and our own hint.
const KNOWN_MACROS: &str = "assert assert_eq assert_ne cfg concat dbg debug_assert \
    debug_assert_eq debug_assert_ne eprint eprintln file format format_args invariant line matches \
    panic print println stringify todo unimplemented unreachable vec write writeln";

/// Whether the tokens have a `return`, a `?` or what looks like a macro call that `is_suspect`.
fn may_leave(tokens: &TokenStream, is_suspect: fn(&syn::Ident) -> bool) -> bool {
    let tokens = Vec::from_iter(tokens.clone());
    let is_call = |three: &[TokenTree]| match three {
        [name, TokenTree::Punct(mark), TokenTree::Group(_)] if mark.as_char() == '!' => {
            match name {
                TokenTree::Ident(name) => is_suspect(name),
                // A `$path` of `macro_rules!` is an invisible group.
                TokenTree::Group(path) => path.delimiter() == Delimiter::None,
                TokenTree::Punct(_) | TokenTree::Literal(_) => false,
            }
        }
        _ => false,
    };
    tokens.windows(3).any(is_call)
        || tokens.iter().any(|token| match token {
            TokenTree::Ident(word) => word == "return",
            TokenTree::Punct(mark) => mark.as_char() == '?',
            TokenTree::Group(group) => may_leave(&group.stream(), is_suspect),
            TokenTree::Literal(_) => false,
        })
}

/// Whether the body can only run to its end, or panic.
pub fn is_straight(body: &TokenStream) -> bool {
    !may_leave(body, |_| true)
}

fn is_unknown(name: &syn::Ident) -> bool {
    !KNOWN_MACROS.split(' ').any(|known| name == known)
}

/// A body whose exits all go to a label.
pub struct Breaking {
    pub body: TokenStream,
    /// Whether it calls macros, which are trusted by name alone.
    pub has_macros: bool,
    /// Whether one of those is not known to be std's.
    pub may_hide_exit: bool,
}

/// `None` if the body does not parse.
pub fn break_to(label: &Lifetime, body: &TokenStream) -> Option<Breaking> {
    let mut statements = Block::parse_within.parse2(body.clone()).ok()?;
    let mut rewriter = Rewriter {
        label,
        has_macros: false,
        may_hide_exit: false,
    };
    for statement in &mut statements {
        rewriter.visit_stmt_mut(statement);
    }
    Some(Breaking {
        may_hide_exit: rewriter.may_hide_exit,
        body: quote!(#(#statements)*),
        has_macros: rewriter.has_macros,
    })
}

struct Rewriter<'a> {
    label: &'a Lifetime,
    has_macros: bool,
    may_hide_exit: bool,
}

impl VisitMut for Rewriter<'_> {
    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        let name = call.path.segments.last().map(|segment| &segment.ident);
        self.has_macros = true;
        self.may_hide_exit |= name.is_none_or(is_unknown) || may_leave(&call.tokens, is_unknown);
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match expression {
            Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) => return,
            Expr::Verbatim(tokens) => self.may_hide_exit |= !is_straight(tokens),
            _ => visit_mut::visit_expr_mut(self, expression),
        }
        let label = self.label;
        *expression = match expression {
            Expr::Return(exit) => Expr::Break(syn::ExprBreak {
                attrs: std::mem::take(&mut exit.attrs),
                break_token: syn::token::Break(generated(exit.return_token.span)),
                label: Some(label.clone()),
                expr: exit.expr.take(),
            }),
            Expr::Try(attempt) => {
                let (attributes, operand) = (&attempt.attrs, &attempt.expr);
                let span: Span = generated(attempt.question_token.span);
                Expr::Verbatim(quote_spanned! {span=>
                    #(#attributes)* (match __orhalt::Branch::branch(#operand) {
                        __orhalt::ControlFlow::Continue(value) => value,
                        __orhalt::ControlFlow::Break(early) => break #label early,
                    })
                })
            }
            _ => return,
        };
    }
}
