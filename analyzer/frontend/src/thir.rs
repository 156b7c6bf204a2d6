//! What each name in a body means, from `-Zunpretty=thir-flat`.

use std::collections::BTreeSet;

use orhalt_ir::Span;

use crate::guard::{Touch, touches};
use crate::names::RUNTIME;
use crate::sites::Nesting;
use crate::text::{self, Cursor, Definition, Node};

/// What MIR's text does not tell about one body.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub definition: Definition,
    /// The number of the item that holds the body.
    pub owner: Option<u32>,
    pub uses: Vec<Use>,
    /// Its mentions of statics, which MIR prints as bare allocations.
    pub statics: Vec<(Option<Definition>, Option<Span>)>,
    /// The closures that it makes.
    pub closures: Vec<Closure>,
    pub unsafe_blocks: Vec<Span>,
    pub touches: Vec<Touch>,
    /// The variables that the compiler introduced for `for` and `?`.
    pub hidden_variables: Vec<Span>,
    /// Its value, if it is a single literal, in braces or not.
    pub literal: Option<u128>,
    /// The content of each `Alias(..)` in its code that MIR prints as `impl Trait`.
    pub opaque_types: Vec<String>,
    pub opaque_result: Option<OpaqueResult>,
    /// Its calls of the runtime's descriptors, in order.
    pub markers: Vec<Marker>,
    /// Empty unless a macro from another file wrote some of its calls.
    pub nesting: Nesting,
}

/// The result type of a function whose signature has an `impl Trait` result.
#[derive(Clone, Debug)]
pub(crate) struct OpaqueResult {
    pub declared: String,
    /// The type of the body.
    pub actual: String,
}

/// A closure expression.
#[derive(Clone, Debug)]
pub(crate) struct Closure {
    pub definition: Definition,
    pub span: Option<Span>,
    /// Whether each capture is by reference.
    pub borrows: Vec<bool>,
}

/// A mention of a function, constant or const parameter.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    pub definition: Definition,
    pub kind: UseKind,
    /// The text of each generic argument.
    pub arguments: Vec<String>,
    /// The text of a constant's type.
    pub ty: String,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UseKind {
    Function,
    Constant,
    Parameter,
}

/// A call of one of the runtime's descriptors.
#[derive(Clone, Debug)]
pub(crate) struct Marker {
    pub name: String,
    /// The text of each generic argument.
    pub types: Vec<String>,
    pub arguments: Vec<(Literal, Option<Span>)>,
}

/// An argument of a descriptor.
#[derive(Clone, Debug)]
pub(crate) enum Literal {
    Text(String),
    Number(u128),
    Other,
}

/// Takes the printout line by line, and keeps only the facts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Collector {
    pub bodies: Vec<Facts>,
    chunk: String,
}

impl Collector {
    pub fn push(&mut self, line: &str) {
        self.chunk.push_str(line.trim_ascii_start());
        if line.trim_ascii_end() == "}" {
            self.bodies.extend(facts(&self.chunk));
            self.chunk.clear();
        }
    }
}

fn texts(list: &Node<'_>) -> Vec<String> {
    list.children.iter().map(|it| it.text.to_owned()).collect()
}

pub(crate) fn span(node: &Node<'_>) -> Option<Span> {
    text::span(node.field("span").text)
}

fn facts(chunk: &str) -> Option<Facts> {
    let root = Node::parse(chunk);
    let tree = root.child("Thir");
    let definition = Definition::find(root.at(0).text)?;
    let code = tree.children.iter().filter(|it| it.key != "body_type");
    let mut facts = Facts {
        owner: definition.local,
        definition,
        opaque_types: opaque_types(code.map(|it| it.text)),
        opaque_result: opaque_result(tree),
        touches: touches(tree),
        ..Facts::default()
    };
    let expressions = tree.field("exprs");
    let mut substance = Vec::new();
    for expression in &expressions.children {
        let kind = expression.field("kind");
        match kind.head {
            "Scope" => {
                let holder = kind
                    .children
                    .iter()
                    .find_map(|it| Definition::find(it.text));
                facts.owner = holder.map_or(facts.owner, |holder| holder.local);
                continue;
            }
            "Closure" => facts.closures.extend(closure(expression, expressions)),
            "StaticRef" => {
                let definition = Definition::find(kind.field("def_id").text);
                facts.statics.push((definition, span(expression)));
            }
            "Call" => facts.markers.extend(marker(kind, expressions)),
            _ => facts.uses.extend(mention(expression)),
        }
        substance.push(kind);
    }
    let is_bare = tree.field("stmts").children.is_empty();
    if let [only, around @ ..] = &substance[..]
        && is_bare
        && around.iter().all(|it| it.head == "Block")
        && let Literal::Number(bits) = literal(only)
    {
        facts.literal = Some(bits);
    }
    for block in &tree.field("blocks").children {
        if block.field("safety_mode").head == "ExplicitUnsafe" {
            facts.unsafe_blocks.extend(span(block));
        }
    }
    tree.field("arms").walk(&mut |node| {
        let name = node.field("kind").field("name").text;
        if matches!(name, "\"iter\"" | "\"val\"" | "\"residual\"")
            && !node.field("span").text.ends_with("(#0)")
        {
            facts.hidden_variables.extend(span(node));
        }
    });
    let file = |span: &Option<Span>| span.as_ref().map(|it| it.file.clone());
    let own_file = file(&expressions.children.last().and_then(span));
    if facts.uses.iter().any(|it| file(&it.span) != own_file) {
        facts.nesting = Nesting::new(tree);
    }
    Some(facts)
}

/// The content of each alias that has no name: an `impl Trait` result, of a trait's method too.
fn opaque_types<'t>(texts: impl Iterator<Item = &'t str>) -> Vec<String> {
    let mut found = BTreeSet::new();
    for text in texts {
        for (start, opening) in text.match_indices("Alias(") {
            let content = Cursor(&text[start + opening.len()..]).balanced(&[]);
            // The alias's own definition follows those in its arguments.
            let own = content.rfind("DefId(").map(|it| &content[it..]);
            let own = own.and_then(Definition::find);
            if own.is_none_or(|it| it.name().starts_with('{')) {
                found.insert(content);
            }
        }
    }
    found.into_iter().map(str::to_owned).collect()
}

fn opaque_result(tree: &Node<'_>) -> Option<OpaqueResult> {
    let signature = tree.field("body_type").at(0).text;
    let mut cursor = Cursor(signature.split_once("fn(")?.1);
    cursor.balanced(&[]);
    cursor.expect(") ->")?;
    let declared = cursor.rest();
    let body = tree.field("exprs").children.last()?;
    (!opaque_types([declared].into_iter()).is_empty()).then(|| OpaqueResult {
        declared: declared.to_owned(),
        actual: body.field("ty").text.to_owned(),
    })
}

/// The expression that a reference such as `e3` stands for.
pub(crate) fn follow<'n, 'a>(reference: &Node<'_>, expressions: &'n Node<'a>) -> &'n Node<'a> {
    let number = reference.text.strip_prefix('e');
    expressions.at(number.and_then(|it| it.parse().ok()).unwrap_or(usize::MAX))
}

fn closure(expression: &Node<'_>, expressions: &Node<'_>) -> Option<Closure> {
    let parts = expression.field("kind").at(0);
    let captures = Some(parts.field("upvars")).filter(|it| !it.is_missing())?;
    let is_borrow = |it| follow(it, expressions).field("kind").head == "Borrow";
    Some(Closure {
        definition: Definition::find(parts.field("closure_id").text)?,
        span: span(expression),
        borrows: captures.children.iter().map(is_borrow).collect(),
    })
}

fn mention(expression: &Node<'_>) -> Option<Use> {
    let (kind, ty) = (expression.field("kind"), expression.field("ty"));
    let (use_kind, definition, arguments) = match kind.head {
        "ZstLiteral" if ty.head == "FnDef" => (UseKind::Function, ty.at(0), ty.at(1)),
        "NamedConst" | "ConstBlock" => (UseKind::Constant, kind.at(0), kind.field("args")),
        "ConstParam" => (UseKind::Parameter, kind.field("def_id"), kind.field("args")),
        _ => return None,
    };
    Some(Use {
        definition: Definition::find(definition.text)?,
        kind: use_kind,
        arguments: texts(arguments),
        ty: match use_kind {
            UseKind::Function => String::new(),
            _ => ty.text.to_owned(),
        },
        span: span(expression),
    })
}

fn literal(kind: &Node<'_>) -> Literal {
    let value = kind.field("lit").field("node");
    let content = value.at(0);
    let number = match value.head {
        "Str" => {
            return Cursor(content.text)
                .string()
                .map_or(Literal::Other, Literal::Text);
        }
        "Int" => content.at(0).text.parse().ok(),
        "Byte" => content.text.parse().ok(),
        "Bool" => content.text.parse::<bool>().ok().map(u128::from),
        "Char" => Cursor(content.text).character().map(u128::from),
        _ => None,
    };
    match (number, kind.field("neg").text) {
        (Some(number), "false") => Literal::Number(number),
        (Some(number), "true") => Literal::Number(number.wrapping_neg()),
        _ => Literal::Other,
    }
}

fn marker(call: &Node<'_>, expressions: &Node<'_>) -> Option<Marker> {
    let callee = call.field("ty");
    let function = Definition::find(callee.at(0).text)?;
    let segments: Vec<_> = function.segments().collect();
    let ["__private", "analysis", name] = segments[..] else {
        return None;
    };
    if function.local.is_some() || function.crate_name() != RUNTIME || name == "invariant" {
        return None;
    }
    let arguments = call.field("args").children.iter().map(|argument| {
        let mut expression = follow(argument, expressions);
        for _ in &expressions.children {
            let kind = expression.field("kind");
            expression = match kind.head {
                "Scope" => follow(kind.field("value"), expressions),
                "Borrow" | "Deref" => follow(kind.field("arg"), expressions),
                _ => break,
            };
        }
        (literal(expression.field("kind")), span(expression))
    });
    Some(Marker {
        name: name.to_owned(),
        types: texts(callee.at(1)),
        arguments: arguments.collect(),
    })
}
