//! What a body does to structs, from THIR. That serves where its MIR cannot be read.

use orhalt_ir::{AccessKind, Span};

use crate::text::Node;
use crate::thir::{follow, span};

/// An [`Access`](orhalt_ir::Access), with the text of its type.
#[derive(Clone, Debug)]
pub(crate) struct Touch {
    pub ty: String,
    pub kind: AccessKind,
    pub span: Option<Span>,
}

pub(crate) fn touches(tree: &Node<'_>) -> Vec<Touch> {
    let expressions = tree.field("exprs");
    let mut found = Vec::new();
    let mut add = |typed: &Node<'_>, kind, at: &Node<'_>| {
        let (ty, span) = (typed.field("ty").text.to_owned(), span(at));
        found.push(Touch { ty, kind, span });
    };
    for expression in &expressions.children {
        let kind = expression.field("kind");
        let is_shared = kind.field("borrow_kind").head == "Shared";
        let (operand, of_field): (_, fn(u32) -> AccessKind) = match kind.head {
            "Adt" => {
                add(expression, AccessKind::Build, expression);
                continue;
            }
            "Assign" | "AssignOp" => ("lhs", AccessKind::Write),
            "Borrow" if is_shared => ("arg", AccessKind::Share),
            "Borrow" | "RawBorrow" => ("arg", AccessKind::Write),
            _ => continue,
        };
        let whole = follow(kind.field(operand), expressions);
        let (mut place, mut is_part) = (whole, false);
        for _ in &expressions.children {
            let step = place.field("kind");
            place = match step.head {
                "Scope" => follow(step.field("value"), expressions),
                "Deref" => follow(step.field("arg"), expressions),
                "Field" | "Index" => follow(step.field("lhs"), expressions),
                "PlaceTypeAscription" => follow(step.field("source"), expressions),
                _ => break,
            };
            is_part |= step.head != "Scope";
            if let ("Field", Ok(field)) = (step.head, step.field("name").text.parse()) {
                add(place, of_field(field), expression);
            }
        }
        if kind.head == "Assign" && is_part {
            add(whole, AccessKind::Replace, expression);
        }
    }
    tree.walk(&mut |pattern| {
        let kind = pattern.field("kind");
        let parts = kind.field("subpatterns").children.iter();
        for part in parts.filter(|_| kind.head == "Leaf") {
            part.walk(&mut |binding| {
                let by_reference = binding.field("mode").at(0);
                if let ("Yes", Ok(field)) = (by_reference.head, part.field("field").text.parse()) {
                    let kind = match by_reference.text.contains("Mut") {
                        true => AccessKind::Write(field),
                        false => AccessKind::Share(field),
                    };
                    add(pattern, kind, pattern);
                }
            });
        }
    });
    found
}
