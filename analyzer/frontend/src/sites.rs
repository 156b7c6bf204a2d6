//! Finds the macro use behind each call that another crate's macro wrote.
//!
//! The compiler prints only the position inside the macro. But a part of an expression that lies
//! outside that expression's own source is an expansion, and expansions come in the order of the
//! macro uses. The result serves messages only, and is at worst a nearby position.

use std::collections::{HashMap, HashSet};

use orhalt_ir::Span;

use crate::sources::{Sources, encloses};
use crate::text::{self, Node};

/// THIR's lists of nodes, with the letter that refers into each.
const LISTS: [(char, &str); 4] = [
    ('e', "exprs"),
    ('b', "blocks"),
    ('s', "stmts"),
    ('a', "arms"),
];

/// The nesting of one body's expressions, blocks, statements and arms.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nesting {
    parts: Vec<Part>,
    root: usize,
}

#[derive(Clone, Debug)]
struct Part {
    span: Option<Span>,
    is_function: bool,
    children: Vec<usize>,
}

/// For a function's position inside a macro, the use behind each of its mentions, in order.
pub(crate) type Sites = HashMap<Span, Vec<Option<Span>>>;

impl Nesting {
    /// The nesting of a `Thir`.
    pub fn new(tree: &Node<'_>) -> Self {
        let lists = LISTS.map(|(_, key)| &tree.field(key).children);
        let position = |reference: &str| {
            let list = LISTS
                .iter()
                .position(|(it, _)| reference.starts_with(*it))?;
            let earlier: usize = lists[..list].iter().map(|it| it.len()).sum();
            Some(earlier + reference[1..].parse::<usize>().ok()?)
        };
        let parts = lists.into_iter().flatten().map(|node| {
            let mut children = Vec::new();
            for field in node.children.iter().filter(|it| it.key != "ty") {
                field.walk(&mut |inner| children.extend(position(inner.text)));
            }
            let kind = node.field("kind");
            Part {
                span: [node, kind]
                    .iter()
                    .find_map(|it| text::span(it.field("span").text)),
                is_function: kind.head == "ZstLiteral",
                children,
            }
        });
        Self {
            parts: parts.collect(),
            root: lists[0].len().saturating_sub(1),
        }
    }

    /// The span of a part; for a statement, which has none, that of its expression.
    fn span(&self, part: usize) -> Option<&Span> {
        let part = self.parts.get(part)?;
        let inner = || self.parts.get(*part.children.first()?)?.span.as_ref();
        part.span.as_ref().or_else(inner)
    }

    /// The use behind each function that a foreign macro mentions.
    pub fn sites(&self, sources: &Sources) -> Sites {
        let mut sites = Sites::new();
        let mut seen = HashSet::new();
        let mut pending = vec![(self.root, None)];
        while let Some((position, site)) = pending.pop() {
            let Some(part) = self.parts.get(position).filter(|_| seen.insert(position)) else {
                continue;
            };
            let own = part.span.as_ref().filter(|it| sources.is_own(it));
            if part.is_function
                && own.is_none()
                && let Some(span) = &part.span
            {
                sites.entry(span.clone()).or_default().push(site.clone());
            }
            let mut passed = own.map_or((0, 0), |it| (it.line, it.column));
            let children: Vec<_> = part
                .children
                .iter()
                .map(|&child| {
                    let (Some(own), Some(span)) = (own, self.span(child)) else {
                        return (child, site.clone());
                    };
                    let is_expansion = !encloses(own, span);
                    let found = is_expansion
                        .then(|| sources.macro_use(own, passed))
                        .flatten();
                    if let Some(last) = if is_expansion {
                        found.as_ref()
                    } else {
                        Some(span)
                    } {
                        passed = passed.max((last.end_line, last.end_column));
                    }
                    (child, found.or_else(|| site.clone()))
                })
                .collect();
            pending.extend(children.into_iter().rev());
        }
        sites
    }
}
