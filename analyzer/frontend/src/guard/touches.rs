//! What a body does to structs, from THIR. That serves where its MIR cannot be read.

use orhalt_ir::{AccessKind, Span};

use crate::text::{Definition, Node};
use crate::thir::{follow, span};

/// The ends of the paths of std's functions that put another value behind a `&mut`.
const REPLACING: [&str; 4] = [
    "::mem::swap",
    "::mem::replace",
    "::mem::take",
    "::Clone::clone_from",
];

/// An [`Access`](orhalt_ir::Access), with its type as it is printed.
#[derive(Clone, Debug)]
pub(crate) struct Touch {
    pub of: Touched,
    pub kind: AccessKind,
    pub is_of_self: bool,
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) enum Touched {
    Type(String),
    Constructor(Definition),
}

struct Finder<'n, 'a> {
    expressions: &'n Node<'a>,
    /// The ids of the variables that are the receiver.
    receivers: Vec<&'a str>,
    found: Vec<Touch>,
}

pub(crate) fn touches(tree: &Node<'_>) -> Vec<Touch> {
    let mut finder = Finder {
        expressions: tree.field("exprs"),
        receivers: Vec::new(),
        found: Vec::new(),
    };
    // `async_trait` renames it. One that is `mut` may come to point elsewhere.
    for name in ["\"self\"", "\"__self\""] {
        let is_wanted = finder.receivers.is_empty();
        tree.walk(&mut |node| {
            let is_receiver =
                is_wanted && node.head == "Binding" && node.field("name").text == name;
            if is_receiver && node.field("mode").at(1).text == "Not" {
                finder.receivers.push(node.field("var").text);
            }
        });
    }
    for expression in &tree.field("exprs").children {
        finder.expression(expression, tree.field("arms"));
    }
    for statement in &tree.field("stmts").children {
        let kind = statement.field("kind");
        if let Some(value) = kind.field("initializer").some() {
            finder.matched(value, kind.field("pattern"));
        }
    }
    tree.walk(&mut |pattern| {
        let kind = pattern.field("kind");
        let parts = kind.field("subpatterns").children.iter();
        for part in parts.filter(|_| kind.head == "Leaf") {
            if let Ok(field) = part.field("field").text.parse() {
                finder.add(pattern, usage(part)(field), pattern);
            }
        }
    });
    finder.found
}

/// What a pattern does to the place that it matches.
fn usage(pattern: &Node<'_>) -> fn(u32) -> AccessKind {
    let mut writes = false;
    pattern.walk(&mut |binding| {
        let by_reference = binding.field("mode").at(0);
        writes |= by_reference.head == "Yes" && by_reference.text.contains("Mut");
    });
    if writes {
        AccessKind::Write
    } else {
        AccessKind::Share
    }
}

impl<'n, 'a> Finder<'n, 'a> {
    /// The expression behind a reference such as `e3`, without the scopes around it.
    fn inner(&self, reference: &Node<'_>) -> &'n Node<'a> {
        let mut expression = follow(reference, self.expressions);
        for _ in &self.expressions.children {
            match expression.field("kind") {
                kind if kind.head == "Scope" => {
                    expression = follow(kind.field("value"), self.expressions)
                }
                _ => break,
            }
        }
        expression
    }

    fn add(&mut self, typed: &Node<'_>, kind: AccessKind, at: &Node<'_>) {
        let whole = typed.field("kind");
        let variable = self.inner(whole.field("arg")).field("kind");
        self.found.push(Touch {
            of: Touched::Type(typed.field("ty").text.to_owned()),
            kind,
            is_of_self: whole.head == "Deref"
                && variable.head == "VarRef"
                && self.receivers.contains(&variable.field("id").text),
            span: span(at),
        });
    }

    fn expression(&mut self, expression: &Node<'_>, arms: &Node<'_>) {
        let kind = expression.field("kind");
        match kind.head {
            "Adt" => self.add(expression, AccessKind::Build, expression),
            "ZstLiteral" => self.function(expression),
            "Field" => {
                if let Ok(field) = kind.field("name").text.parse() {
                    self.add(
                        self.inner(kind.field("lhs")),
                        AccessKind::Share(field),
                        expression,
                    );
                }
            }
            "Assign" | "AssignOp" => {
                let place = self.inner(kind.field("lhs"));
                self.write(place, expression);
                if kind.head == "Assign"
                    && matches!(place.field("kind").head, "Deref" | "Field" | "Index")
                {
                    self.add(place, AccessKind::Replace, expression);
                }
            }
            "Borrow" | "RawBorrow" if kind.field("borrow_kind").head != "Shared" => {
                self.write(self.inner(kind.field("arg")), expression);
            }
            "Let" => self.matched(kind.field("expr"), kind.field("pat")),
            "Match" => {
                for arm in &kind.field("arms").children {
                    let number = arm.text.trim_start_matches('a').parse();
                    self.matched(
                        kind.field("scrutinee"),
                        arms.at(number.unwrap_or(usize::MAX)),
                    );
                }
            }
            _ => {}
        }
    }

    /// A call of a constructor is an `Adt`, so this one is used as a value.
    fn function(&mut self, expression: &Node<'_>) {
        let ty = expression.field("ty");
        let (of, kind) = match Definition::find(ty.at(0).text) {
            Some(it) if it.is_unnamed("constructor") => {
                (Touched::Constructor(it), AccessKind::Build)
            }
            Some(it)
                if it.local.is_none() && REPLACING.iter().any(|end| it.path.ends_with(end)) =>
            {
                (
                    Touched::Type(ty.at(1).at(0).text.to_owned()),
                    AccessKind::Replace,
                )
            }
            _ => return,
        };
        let (is_of_self, span) = (false, span(expression));
        self.found.push(Touch {
            of,
            kind,
            is_of_self,
            span,
        });
    }

    fn matched(&mut self, value: &Node<'_>, pattern: &Node<'_>) {
        if usage(pattern)(0) == AccessKind::Write(0) {
            self.write(self.inner(value), self.inner(value));
        }
    }

    /// A write to a place is one to each struct that it lies in.
    fn write(&mut self, mut place: &'n Node<'a>, at: &Node<'_>) {
        for _ in &self.expressions.children {
            let step = place.field("kind");
            place = match step.head {
                "Deref" => self.inner(step.field("arg")),
                "Field" | "Index" => self.inner(step.field("lhs")),
                "PlaceTypeAscription" => self.inner(step.field("source")),
                _ => break,
            };
            if let ("Field", Ok(field)) = (step.head, step.field("name").text.parse()) {
                self.add(place, AccessKind::Write(field), at);
            }
        }
    }
}
