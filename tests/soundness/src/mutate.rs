//! Small changes to one function: an operator, a constant, a bound, a method or a statement.

use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, File, Lit, LitInt, RangeLimits, Stmt, parse_quote};

use crate::case::functions;

/// Each operator or method, and those that may take its place.
const SUBSTITUTES: &[(&str, &[&str])] = &[
    ("+", &["-", "*"]),
    ("-", &["+"]),
    ("*", &["+", "/"]),
    ("/", &["%", "*"]),
    ("%", &["/"]),
    ("&", &["|"]),
    ("|", &["&", "^"]),
    ("^", &["|"]),
    ("<<", &[">>"]),
    (">>", &["<<"]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("<", &["<=", ">"]),
    ("<=", &["<", "=="]),
    (">", &[">=", "<"]),
    (">=", &[">", "=="]),
    ("==", &["!=", "<="]),
    ("!=", &["==", "<"]),
    ("+=", &["-=", "|="]),
    ("-=", &["+="]),
    ("min", &["max"]),
    ("max", &["min"]),
    ("all", &["any"]),
    ("any", &["all"]),
    ("first", &["last"]),
    ("last", &["first"]),
    ("checked_add", &["checked_sub"]),
    ("checked_sub", &["checked_add"]),
    ("saturating_add", &["wrapping_add"]),
    ("saturating_sub", &["wrapping_sub"]),
    ("saturating_mul", &["wrapping_mul"]),
    ("wrapping_add", &["saturating_add"]),
];

/// The file with each change to the function's body. Some do not compile.
pub fn mutants(file: &File, function: &str) -> Vec<File> {
    variants(file, |name| name == function, Aim::Mutate)
}

/// The file with each statement, branch or operand left out.
pub fn reductions(file: &File) -> Vec<File> {
    variants(file, |_| true, Aim::Reduce)
}

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Mutate,
    Reduce,
}

fn variants(file: &File, is_chosen: impl Fn(&str) -> bool, aim: Aim) -> Vec<File> {
    let variant = |number| {
        let (mut file, skip) = (file.clone(), Some(number));
        let mut changer = Changer { aim, skip };
        for function in functions(&mut file) {
            if is_chosen(&function.name()) && !function.is_predicate() {
                changer.visit_block_mut(function.body);
            }
        }
        changer.skip.is_none().then_some(file)
    };
    (0..).map_while(variant).collect()
}

/// Makes one change, after passing over `skip` others.
struct Changer {
    aim: Aim,
    skip: Option<usize>,
}

impl Changer {
    fn choose<T>(&mut self, changes: Vec<T>) -> Option<T> {
        let skip = self.skip?;
        self.skip = skip.checked_sub(changes.len());
        changes.into_iter().nth(skip)
    }
}

impl VisitMut for Changer {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let may_go = |(at, statement): (usize, &Stmt)| match statement {
            Stmt::Local(_) if self.aim == Aim::Mutate => None,
            _ => Some(at),
        };
        let positions = block.stmts.iter().enumerate().filter_map(may_go).collect();
        if let Some(at) = self.choose(positions) {
            block.stmts.remove(at);
        }
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        let changes = match self.aim {
            Aim::Mutate => mutations(expression),
            Aim::Reduce => parts(expression),
        };
        if let Some(changed) = self.choose(changes) {
            *expression = changed;
        }
        visit_mut::visit_expr_mut(self, expression);
    }
}

fn substitutes<T: syn::parse::Parse>(original: &impl quote::ToTokens) -> Vec<T> {
    let original = original.to_token_stream().to_string();
    let entries = SUBSTITUTES.iter().filter(|it| it.0 == original);
    let parse = |text: &&str| syn::parse_str(text).expect("a substitute is of the same kind");
    entries.flat_map(|it| it.1).map(parse).collect()
}

fn mutations(expression: &Expr) -> Vec<Expr> {
    match expression {
        Expr::Binary(it) => {
            let replace = |op: BinOp| Expr::Binary(syn::ExprBinary { op, ..it.clone() });
            substitutes(&it.op).into_iter().map(replace).collect()
        }
        Expr::MethodCall(it) => {
            let replace = |method| {
                Expr::MethodCall(syn::ExprMethodCall {
                    method,
                    ..it.clone()
                })
            };
            substitutes(&it.method).into_iter().map(replace).collect()
        }
        Expr::Lit(syn::ExprLit {
            lit: Lit::Int(it), ..
        }) => {
            let value = it.base10_parse::<u128>().into_iter();
            let neighbours = value
                .flat_map(|it| [it.checked_sub(1), it.checked_add(1)])
                .flatten();
            let literal = |value| LitInt::new(&format!("{value}{}", it.suffix()), it.span());
            neighbours
                .map(literal)
                .map(|it| parse_quote!(#it))
                .collect()
        }
        Expr::Lit(syn::ExprLit {
            lit: Lit::Bool(_), ..
        }) => vec![parse_quote!(!#expression)],
        Expr::Range(it @ syn::ExprRange { end: Some(end), .. }) => {
            let start = &it.start;
            match it.limits {
                RangeLimits::HalfOpen(_) => {
                    vec![
                        parse_quote!(#start..=#end),
                        parse_quote!(#start..(#end) - 1),
                    ]
                }
                RangeLimits::Closed(_) => vec![parse_quote!(#start..#end)],
            }
        }
        Expr::Unary(it) if !matches!(it.op, syn::UnOp::Deref(_)) => vec![(*it.expr).clone()],
        Expr::Break(it) if it.expr.is_none() => vec![parse_quote!(continue)],
        Expr::Continue(_) => vec![parse_quote!(break)],
        _ => Vec::new(),
    }
}

fn parts(expression: &Expr) -> Vec<Expr> {
    let block = |block: &Block| parse_quote!(#block);
    match expression {
        Expr::Binary(it) => vec![(*it.left).clone(), (*it.right).clone()],
        Expr::MethodCall(it) => [&*it.receiver]
            .into_iter()
            .chain(&it.args)
            .cloned()
            .collect(),
        Expr::Match(it) => it.arms.iter().map(|arm| (*arm.body).clone()).collect(),
        Expr::If(it) => {
            let otherwise = it.else_branch.iter().map(|it| (*it.1).clone());
            otherwise.chain([block(&it.then_branch)]).collect()
        }
        Expr::ForLoop(it) => vec![block(&it.body)],
        Expr::While(it) => vec![block(&it.body)],
        _ => Vec::new(),
    }
}
