//! Parses declarations, tables and charts.

use orhalt_policy::Diagnostic;
use orhalt_policy::syntax::{Cursor, Parsed};

use super::expression::{arithmetic, expression};
use super::{Body, Declaration, File, Item, Statement, Term, Transition, Trigger};
use crate::FORMAT;
use crate::model::Role;

const KEYWORDS: [&str; 12] = [
    "enum",
    "const",
    "monitored",
    "input",
    "term",
    "controlled",
    "modes",
    "chart",
    "var",
    "output",
    "assume",
    "assert",
];

pub fn file(cursor: &mut Cursor<'_>) -> Parsed<File> {
    if cursor.eat("format") {
        let span = cursor.here();
        let format: u64 = cursor.number()?;
        if format != FORMAT {
            let message = format!("it has format {format}, and this version reads format {FORMAT}");
            return Err(Diagnostic::new(span, message).help("upgrade cargo-obligations"));
        }
        cursor.expect(";")?;
    }
    let text = cursor.documentation();
    let beginning = cursor.expect("machine");
    beginning.map_err(|it| it.help("begin the file with `machine NAME;`"))?;
    let name = cursor.name("the machine's name")?;
    cursor.expect(";")?;
    let mut items = Vec::new();
    while !cursor.is_at_end() {
        let text = cursor.documentation();
        items.push((text, item(cursor)?));
    }
    Ok(File { name, text, items })
}

fn item(cursor: &mut Cursor<'_>) -> Parsed<Item> {
    let start = cursor.at();
    let item = match cursor.keyword(&KEYWORDS)? {
        "enum" => return enumeration(cursor),
        "term" => return defined(cursor, Role::Term),
        "controlled" => return defined(cursor, Role::Controlled),
        keyword @ ("modes" | "chart") => return chart(cursor, keyword == "chart"),
        "const" => {
            let name = cursor.name("the constant's name")?;
            cursor.expect(":")?;
            let ty = cursor.name("a type")?;
            cursor.expect("=")?;
            Item::Constant(name, ty, expression(cursor)?)
        }
        keyword @ ("monitored" | "var") => {
            let declaration = declaration(cursor)?;
            if cursor.sees("=") || (keyword == "var" && declaration.initial.is_none()) {
                let help = "give its first value with `initially VALUE`";
                return Err(cursor.expected("`initially`").help(help));
            }
            let role = if keyword == "var" {
                Role::Var
            } else {
                Role::Monitored
            };
            Item::Variable(role, declaration.into(), Body::None)
        }
        keyword @ ("input" | "output") => {
            let role = if keyword == "input" {
                Role::Input
            } else {
                Role::Output
            };
            Item::Event(role, cursor.name("the event's name")?, cursor.list(typed)?)
        }
        keyword => {
            let name = cursor.name("a name")?;
            if keyword == "assume" && name.text == "one" && cursor.eat("input") {
                Item::OneInput(cursor.since(start))
            } else {
                let help = format!("write `{keyword} NAME: CONDITION;`");
                cursor.expect(":").map_err(|it| it.help(help))?;
                match keyword {
                    "assume" => Item::Assume(name, expression(cursor)?),
                    _ => Item::Assert(name, expression(cursor)?),
                }
            }
        }
    };
    cursor.expect(";")?;
    Ok(item)
}

fn enumeration(cursor: &mut Cursor<'_>) -> Parsed<Item> {
    let (name, mut variants) = (cursor.name("the enum's name")?, Vec::new());
    cursor.block(|cursor| {
        variants.push(cursor.name("a variant")?);
        match cursor.sees("}") {
            true => Ok(()),
            false => cursor.expect(","),
        }
    })?;
    if variants.is_empty() {
        return Err(Diagnostic::new(name.span, "an enum needs a variant"));
    }
    Ok(Item::Enum(name, variants))
}

/// `name: type in low..=high`
fn typed(cursor: &mut Cursor<'_>) -> Parsed<Declaration> {
    let name = cursor.name("a name")?;
    cursor.expect(":")?;
    let (ty, mut range) = (cursor.name("a type")?, None);
    if cursor.eat("in") {
        let low = arithmetic(cursor)?;
        cursor.expect("..=")?;
        range = Some([low, arithmetic(cursor)?]);
    }
    Ok(Declaration {
        name,
        ty,
        range,
        initial: None,
    })
}

fn declaration(cursor: &mut Cursor<'_>) -> Parsed<Declaration> {
    let mut declaration = typed(cursor)?;
    if cursor.eat("initially") {
        declaration.initial = Some(arithmetic(cursor)?);
    }
    Ok(declaration)
}

/// A term or a controlled variable. With a first value it has an event table.
fn defined(cursor: &mut Cursor<'_>, role: Role) -> Parsed<Item> {
    let declaration = declaration(cursor)?;
    let body = if declaration.initial.is_some() {
        event_table(cursor)?
    } else if cursor.eat("=") {
        let value = expression(cursor)?;
        cursor.expect(";")?;
        Body::Conditions(vec![(value.span, value, None)])
    } else {
        condition_table(cursor)?
    };
    if matches!(&body, Body::Conditions(rows) if rows.is_empty()) {
        return Err(Diagnostic::new(
            declaration.name.span,
            "a table needs a row",
        ));
    }
    Ok(Item::Variable(role, declaration.into(), body))
}

fn condition_table(cursor: &mut Cursor<'_>) -> Parsed<Body> {
    let mut rows: Vec<(_, _, Option<Term>)> = Vec::new();
    cursor.block(|cursor| {
        if rows.last().is_some_and(|it| it.2.is_none()) {
            return Err(cursor
                .expected("`}`")
                .help("put `otherwise` in the last row"));
        }
        let (start, value) = (cursor.at(), expression(cursor)?);
        if cursor.sees("on") {
            let help = "a table with events needs `initially VALUE` before its `{`";
            return Err(cursor.expected("`when` or `otherwise`").help(help));
        }
        let condition = match cursor.keyword(&["when", "otherwise"])? {
            "when" => Some(expression(cursor)?),
            _ => None,
        };
        rows.push((cursor.since(start), value, condition));
        cursor.expect(";")
    })?;
    Ok(Body::Conditions(rows))
}

fn event_table(cursor: &mut Cursor<'_>) -> Parsed<Body> {
    let mut rows = Vec::new();
    cursor.block(|cursor| {
        let (start, value, trigger) = (cursor.at(), expression(cursor)?, trigger(cursor)?);
        rows.push((cursor.since(start), value, trigger));
        cursor.expect(";")
    })?;
    Ok(Body::Events(rows))
}

fn trigger(cursor: &mut Cursor<'_>) -> Parsed<Trigger> {
    let help = "what has `initially` changes `on` an event";
    cursor.expect("on").map_err(|it| it.help(help))?;
    let (start, event) = (cursor.at(), expression(cursor)?);
    let guard = cursor.eat("when").then(|| expression(cursor)).transpose()?;
    let words = Vec::from_iter(cursor.text(cursor.since(start)).split_whitespace());
    Ok(Trigger {
        event,
        guard,
        label: words.join(" "),
    })
}

fn chart(cursor: &mut Cursor<'_>, has_actions: bool) -> Parsed<Item> {
    let declaration = declaration(cursor)?;
    if declaration.initial.is_none() {
        return Err(cursor.expected("`initially`"));
    }
    let (mut transitions, mut entries) = (Vec::new(), Vec::new());
    cursor.block(|cursor| {
        let start = cursor.at();
        let from = cursor.separated("|", |cursor| cursor.name("a mode"))?;
        let is_entry = matches!(&from[..], [it] if it.text == "enter") && !cursor.sees("->");
        if !is_entry {
            cursor.expect("->")?;
        }
        let to = cursor.name("a mode")?;
        let trigger = (!is_entry).then(|| trigger(cursor)).transpose()?;
        let span = cursor.since(start);
        let actions = match cursor.sees("{") || is_entry {
            true if has_actions => statements(cursor)?,
            true => {
                let error = Diagnostic::new(cursor.here(), "a mode class has no actions");
                return Err(error.help("write `chart` instead of `modes`"));
            }
            false => cursor.expect(";").map(|()| Vec::new())?,
        };
        match trigger {
            None => entries.push((to, actions)),
            Some(trigger) => transitions.push(Transition {
                span,
                from,
                to,
                trigger,
                actions,
            }),
        }
        Ok(())
    })?;
    let body = Body::Chart {
        transitions,
        entries,
    };
    Ok(Item::Variable(Role::Mode, declaration.into(), body))
}

fn statements(cursor: &mut Cursor<'_>) -> Parsed<Vec<Statement>> {
    let mut all = Vec::new();
    cursor.block(|cursor| cursor.nested(statement).map(|it| all.push(it)))?;
    Ok(all)
}

fn statement(cursor: &mut Cursor<'_>) -> Parsed<Statement> {
    if cursor.eat("if") {
        let (condition, then) = (expression(cursor)?, statements(cursor)?);
        let otherwise = match cursor.eat("else") {
            true if cursor.sees("if") => vec![cursor.nested(statement)?],
            true => statements(cursor)?,
            false => Vec::new(),
        };
        return Ok(Statement::If(condition, then, otherwise));
    }
    let statement = if cursor.eat("emit") {
        Statement::Emit(cursor.name("an output event")?, cursor.list(expression)?)
    } else {
        let name = cursor.name("an action")?;
        let help = "an action is `x = VALUE;`, `emit EVENT(..);` or an `if`";
        cursor.expect("=").map_err(|it| it.help(help))?;
        Statement::Assign(name, expression(cursor)?)
    };
    cursor.expect(";")?;
    Ok(statement)
}
