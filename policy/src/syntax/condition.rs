//! Splits a check's condition into what reads counters and sets, and plain Rust.

use syn::visit::Visit;
use syn::{BinOp, Expr};

use super::cursor::Parsed;
use super::names::unknown;
use super::{Binding, Comparison, Condition, Name, Rust};
use crate::Diagnostic;

pub struct Scope<'a> {
    pub binding: &'a Binding,
    pub parameters: &'a [Name],
    /// The text that the expressions were read from.
    pub whole: &'a Rust,
}

impl Scope<'_> {
    pub fn condition(&self, expression: &Expr) -> Parsed<Condition> {
        let Some(state) = self.state_in(expression) else {
            return Ok(Condition::Rust(self.whole.part(expression)));
        };
        let simple = match expression {
            Expr::Paren(inner) => return self.condition(&inner.expr),
            Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Not(_)) => {
                return Ok(Condition::Not(Box::new(self.condition(&unary.expr)?)));
            }
            Expr::Binary(binary) => match connective(expression) {
                Some("&&") => return self.operands(expression, "&&").map(Condition::All),
                Some(sign) => return self.operands(expression, sign).map(Condition::Any),
                None => self.count(binary),
            },
            Expr::MethodCall(call) => self.contains(call)?,
            _ => None,
        };
        simple.ok_or_else(|| {
            let (span, name) = (self.whole.part(expression).span, &state.text);
            let (kind, help) = match self.is_counter(name) {
                true => ("counter", format!("compare it with a number: `{name} < 2`")),
                false => ("set", format!("ask for a parameter: `{name}.contains(x)`")),
            };
            Diagnostic::new(span, format!("the {kind} `{name}` cannot be used so")).help(help)
        })
    }

    fn operands(&self, chain: &Expr, sign: &str) -> Parsed<Vec<Condition>> {
        let (mut rest, mut backwards) = (chain, Vec::new());
        while let (Expr::Binary(binary), true) = (rest, connective(rest) == Some(sign)) {
            backwards.push(&*binary.right);
            rest = &binary.left;
        }
        backwards.push(rest);
        backwards
            .into_iter()
            .rev()
            .map(|it| self.condition(it))
            .collect()
    }

    fn count(&self, binary: &syn::ExprBinary) -> Option<Condition> {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let (forwards, backwards) = match binary.op {
            BinOp::Lt(_) => (Less, Greater),
            BinOp::Le(_) => (LessOrEqual, GreaterOrEqual),
            BinOp::Eq(_) => (Equal, Equal),
            BinOp::Ne(_) => (NotEqual, NotEqual),
            BinOp::Ge(_) => (GreaterOrEqual, LessOrEqual),
            BinOp::Gt(_) => (Greater, Less),
            _ => return None,
        };
        let read = |counter, comparison, bound: &Expr| {
            let counter = self.name(counter).filter(|it| self.is_counter(&it.text))?;
            let Expr::Lit(syn::ExprLit {
                lit: syn::Lit::Int(bound),
                ..
            }) = bound
            else {
                return None;
            };
            let bound = bound.base10_parse().ok()?;
            Some(Condition::Count(counter, comparison, bound))
        };
        read(&binary.left, forwards, &binary.right)
            .or_else(|| read(&binary.right, backwards, &binary.left))
    }

    fn contains(&self, call: &syn::ExprMethodCall) -> Parsed<Option<Condition>> {
        let set = self.name(&call.receiver).filter(|it| self.is_set(&it.text));
        let element = match call.args.first() {
            _ if call.method != "contains" || call.args.len() != 1 => None,
            Some(Expr::Reference(reference)) => self.name(&reference.expr),
            element => element.and_then(|it| self.name(it)),
        };
        let (Some(set), Some(element)) = (set, element) else {
            return Ok(None);
        };
        let element = position(self.parameters, &element)?;
        Ok(Some(Condition::Contains(set, element)))
    }

    fn name(&self, expression: &Expr) -> Option<Name> {
        let Expr::Path(path) = expression else {
            return None;
        };
        let Rust { text, span } = self.whole.part(path.path.get_ident()?);
        Some(Name { text, span })
    }

    fn is_counter(&self, name: &str) -> bool {
        self.binding.counters.iter().any(|it| it.text == name)
    }

    fn is_set(&self, name: &str) -> bool {
        self.binding.sets.iter().any(|it| it.0.text == name)
    }

    /// The first counter or set that it names.
    fn state_in(&self, expression: &Expr) -> Option<Name> {
        struct Search<'a>(&'a Scope<'a>, Option<Name>);
        impl Visit<'_> for Search<'_> {
            fn visit_expr(&mut self, expression: &Expr) {
                let Self(scope, found @ None) = self else {
                    return;
                };
                let name = scope.name(expression);
                *found = name.filter(|it| scope.is_counter(&it.text) || scope.is_set(&it.text));
                syn::visit::visit_expr(self, expression);
            }
        }
        let mut search = Search(self, None);
        search.visit_expr(expression);
        search.1
    }
}

fn connective(expression: &Expr) -> Option<&'static str> {
    match expression {
        Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => Some("&&"),
        Expr::Binary(binary) if matches!(binary.op, BinOp::Or(_)) => Some("||"),
        _ => None,
    }
}

pub fn position(parameters: &[Name], name: &Name) -> Parsed<usize> {
    let known = || parameters.iter().map(|it| it.text.as_str());
    let advice = "a set is given a parameter of the event";
    (known().position(|it| it == name.text))
        .ok_or_else(|| unknown("parameter", name, known(), advice))
}
