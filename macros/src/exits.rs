//! Finds the ways out of a body, and turns those that it can see into `break`s.

use proc_macro2::{Span, TokenStream, TokenTree};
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
    let (mut word, mut called) = (None, None);
    tokens.clone().into_iter().any(|token| {
        let (previous, callee) = (word.take(), called.take());
        match token {
            TokenTree::Ident(ident) => *word.insert(ident) == "return",
            TokenTree::Punct(mark) => {
                called = previous.filter(|_| mark.as_char() == '!');
                mark.as_char() == '?'
            }
            TokenTree::Group(group) => {
                callee.as_ref().is_some_and(is_suspect) || may_leave(&group.stream(), is_suspect)
            }
            TokenTree::Literal(_) => false,
        }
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
}

/// `None` if the body does not parse, or if a macro in it may hide an exit.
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
    (!rewriter.may_hide_exit).then(|| Breaking {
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
