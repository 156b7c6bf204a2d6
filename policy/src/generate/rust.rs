//! Carries the user's Rust into the module as it was written, and keeps our names clear of it.

use std::collections::HashSet;

use proc_macro2::{TokenStream, TokenTree};
use syn::{Expr, Lit, Type};

use super::text::tuple;
use crate::bind::{Enforcement, Fact};
use crate::syntax::{Moment, Rust, Trigger};

/// The names that are in scope of the user's code.
pub struct Names {
    taken: HashSet<String>,
    pub monitor: String,
    pub arguments: String,
    pub memory: String,
}

impl Names {
    pub fn of(enforcement: &Enforcement) -> Self {
        let mut texts = Vec::from_iter(enforcement.uses.iter().map(|it| &it.text));
        for bound in &enforcement.triggers {
            let trigger = &bound.trigger;
            texts.extend((trigger.variables.iter()).flat_map(|it| [&it.name.text, &it.ty.text]));
            texts.extend((trigger.guard.iter().chain(&trigger.arguments)).map(|it| &it.text));
            for fact in &bound.facts {
                match fact {
                    Fact::Is(_, _, value) => texts.push(&value.text),
                    Fact::Holds(condition, names) => {
                        texts.push(&condition.text);
                        texts.extend(names.iter().map(|it| &it.0));
                    }
                }
            }
        }
        for machine in &enforcement.machines {
            texts.extend(machine.keys.iter().flat_map(|it| &it.1).map(|it| &it.text));
            texts.extend(machine.sets.iter().map(|it| &it.1.text));
        }
        let is_apart = |it: char| it != '_' && !it.is_alphanumeric();
        let words = texts.iter().flat_map(|it| it.split(is_apart));
        let taken = words.map(str::to_owned).collect();
        Self {
            monitor: fresh(&taken, "monitor"),
            arguments: fresh(&taken, "arguments"),
            memory: fresh(&taken, "memory"),
            taken,
        }
    }

    pub fn fresh(&self, name: &str) -> String {
        fresh(&self.taken, name)
    }

    pub fn argument(&self, position: usize) -> String {
        format!("{}.{position}", self.arguments)
    }

    /// The statement that evaluates a trigger's arguments, each to a reference.
    pub fn bind_arguments(&self, trigger: &Trigger) -> String {
        let arguments = Vec::from_iter(trigger.arguments.iter().map(|it| borrowed(trigger, it)));
        format!("let {} = {};", self.arguments, tuple(&arguments))
    }

    /// An expression, for after [`Self::bind_arguments`].
    pub fn fact(&self, fact: &Fact) -> String {
        match fact {
            Fact::Is(position, _, value) => {
                let (argument, value) = (self.argument(*position), operand(code(value, None)));
                match syn::parse_str(&value) {
                    // This way a `String`, a `str` and a `&str` all compare with the literal.
                    Ok(Lit::Str(_)) => format!("{argument}[..] == *{value}"),
                    _ => format!("*{argument} == {value}"),
                }
            }
            Fact::Holds(condition, names) => {
                let lets = names.iter().map(|(name, position)| {
                    format!("let {} = {}; ", identifier(name), self.argument(*position))
                });
                let condition = code(condition, None);
                match names.is_empty() {
                    true => condition,
                    false => format!("{{ {}{} }}", String::from_iter(lets), tail(condition)),
                }
            }
        }
    }
}

fn fresh(taken: &HashSet<String>, name: &str) -> String {
    let mut name = name.to_owned();
    while taken.contains(&name) {
        name.push('_');
    }
    name
}

/// A name that may be a keyword in some edition.
fn identifier(name: &str) -> String {
    let is_plain = name != "gen" && syn::parse_str::<syn::Ident>(name).is_ok();
    let raw = format!("r#{name}");
    match is_plain || syn::parse_str::<syn::Ident>(&raw).is_err() {
        true => name.to_owned(),
        false => raw,
    }
}

/// The parameters of a trigger's checkers and probe.
pub fn parameters(trigger: &Trigger) -> String {
    let each = trigger.variables.iter().map(|variable| {
        let name = match variable.name.text.as_str() {
            "self" => receiver(trigger).unwrap_or_default().to_owned(),
            name => identifier(name),
        };
        format!("{name}: {}", code(&variable.ty, None))
    });
    Vec::from_iter(each).join(", ")
}

pub fn guard(trigger: &Trigger) -> Option<String> {
    let guard = trigger.guard.as_ref()?;
    Some(operand(code(guard, receiver(trigger))))
}

/// What a checker calls `self`. It is read when the event happens, unless it has been consumed.
fn receiver(trigger: &Trigger) -> Option<&'static str> {
    let variable = trigger.variables.iter().find(|it| it.name.text == "self")?;
    Some(match trigger.moment {
        Moment::Return(_) if is_reference(&variable.ty) => "new_self",
        _ => "old_self",
    })
}

/// A variable that is a reference is one already.
fn borrowed(trigger: &Trigger, argument: &Rust) -> String {
    let written = code(argument, None);
    let mut variables = trigger.variables.iter();
    let argument = code(argument, receiver(trigger));
    match variables.any(|it| it.name.text == written && is_reference(&it.ty)) {
        true => argument,
        false => format!("&{}", operand(argument)),
    }
}

fn is_reference(written: &Rust) -> bool {
    matches!(syn::parse_str(&written.text), Ok(Type::Reference(_)))
}

/// In brackets, unless it binds as tightly as a prefix operator.
pub fn operand(expression: String) -> String {
    let is_tight = syn::parse_str(&expression).is_ok_and(|parsed: Expr| {
        matches!(
            parsed,
            Expr::Path(_)
                | Expr::Lit(_)
                | Expr::Field(_)
                | Expr::Index(_)
                | Expr::Call(_)
                | Expr::MethodCall(_)
                | Expr::Macro(_)
                | Expr::Paren(_)
                | Expr::Unary(_)
        )
    });
    // In an `if`, a brace would end the condition.
    match is_tight && !expression.contains('{') {
        true => expression,
        false => format!("({expression})"),
    }
}

/// At the end of a block, where `match x {} == y` would be read as a statement and a rest.
fn tail(expression: String) -> String {
    match expression.contains('{') {
        true => format!("({expression})"),
        false => expression,
    }
}

/// The text from its first token to its last, so no comment runs on, with `self` renamed.
pub fn code(rust: &Rust, receiver: Option<&str>) -> String {
    let text = rust.text.replace("\r\n", "\n");
    let tokens = Vec::from_iter(text.parse::<TokenStream>().unwrap_or_default());
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
        return text;
    };
    let (mut code, mut done) = (String::new(), first.span().byte_range().start);
    if let Some(receiver) = receiver {
        for start in receivers(&tokens) {
            code += &text[done..start];
            code += receiver;
            done = start + "self".len();
        }
    }
    code + &text[done..last.span().byte_range().end]
}

/// The offset of each `self` that does not begin a path.
fn receivers(tokens: &[TokenTree]) -> Vec<usize> {
    let mut found = Vec::new();
    for (position, token) in tokens.iter().enumerate() {
        let next = tokens.get(position + 1);
        match token {
            TokenTree::Group(group) => found.extend(receivers(&Vec::from_iter(group.stream()))),
            _ if matches!(next, Some(TokenTree::Punct(it)) if it.as_char() == ':') => {}
            TokenTree::Ident(word) if word == "self" => found.push(word.span().byte_range().start),
            _ => {}
        }
    }
    found
}
