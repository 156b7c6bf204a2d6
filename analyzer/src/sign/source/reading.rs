//! What a stretch of tokens draws on that the compiler's resolved names do not show.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::normalise::DOLLAR;
use super::tokens::{attribute_marks, ends_in_macro, is_punct, string};

#[derive(Debug, Default)]
pub struct Reading {
    /// Every identifier.
    pub words: BTreeSet<String>,
    /// The path of each macro, attribute and derive.
    pub invoked: BTreeSet<Vec<String>>,
    /// Whether it invokes a macro that it is given, as in `$name!()`.
    pub invokes_argument: bool,
    /// What its `cfg`s test, as `rustc --print=cfg` would list it.
    pub settings: BTreeSet<String>,
    pub included: Vec<Included>,
    /// What `env!` reads. `None` is for a name that is not a literal.
    pub variables: BTreeSet<Option<String>>,
}

/// A use of `include!`, `include_str!` or `include_bytes!`.
#[derive(Debug)]
pub struct Included {
    pub is_code: bool,
    /// The string literal with which the path ends.
    pub end: Option<String>,
    /// Whether that is all of the path.
    pub is_whole: bool,
}

fn word(token: &TokenTree) -> Option<String> {
    matches!(token, TokenTree::Ident(_)).then(|| token.to_string().replace("r#", ""))
}

/// The path with which the tokens end.
fn last_path(mut tokens: &[TokenTree]) -> Vec<String> {
    let mut path = Vec::from_iter(tokens.last().and_then(word));
    while let [.., segment, first, second, _] = tokens
        && is_punct(first, ':')
        && is_punct(second, ':')
        && let Some(segment) = word(segment)
    {
        path.insert(0, segment);
        tokens = &tokens[..tokens.len() - 3];
    }
    path
}

fn last_string(tokens: TokenStream) -> Option<String> {
    match tokens.into_iter().filter(|it| !is_punct(it, ',')).last()? {
        TokenTree::Group(group) => last_string(group.stream()),
        other => string(&other),
    }
}

impl Reading {
    pub fn add(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for (at, token) in tokens.iter().enumerate() {
            self.words.extend(word(token));
            let TokenTree::Group(group) = token else {
                continue;
            };
            let (before, inner) = (&tokens[..at], Vec::from_iter(group.stream()));
            if ends_in_macro(before) {
                let path = last_path(&before[..at - 1]);
                self.invokes_argument |= path[path.len() - 1].starts_with(DOLLAR)
                    || matches!(before, [.., mark, _, _] if is_punct(mark, '$'));
                self.add_macro(path, &inner);
            } else if attribute_marks(before, group).is_some() {
                self.add_attribute(&inner);
            }
            self.add(group.stream());
        }
    }

    fn add_macro(&mut self, path: Vec<String>, arguments: &[TokenTree]) {
        match path[path.len() - 1].as_str() {
            "cfg" | "cfg_select" => self.add_settings(arguments),
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => {
                self.settings.insert("debug_assertions".to_owned());
            }
            "env" | "option_env" => {
                self.variables.insert(arguments.first().and_then(string));
            }
            name @ ("include" | "include_bytes" | "include_str") => self.included.push(Included {
                is_code: name == "include",
                end: last_string(arguments.iter().cloned().collect()),
                is_whole: arguments.first().and_then(string).is_some(),
            }),
            _ => {}
        }
        self.invoked.insert(path);
    }

    fn add_attribute(&mut self, tokens: &[TokenTree]) {
        let in_path = |it: &&TokenTree| word(it).is_some() || is_punct(it, ':');
        let length = tokens.iter().take_while(in_path).count();
        let path = last_path(&tokens[..length]);
        let arguments = match tokens.get(length) {
            Some(TokenTree::Group(group)) => Vec::from_iter(group.stream()),
            _ => Vec::new(),
        };
        let mut parts = arguments.split(|it| is_punct(it, ','));
        match path.last().map(String::as_str) {
            None => return,
            Some("cfg") => self.add_settings(&arguments),
            Some("cfg_attr") => {
                self.add_settings(parts.next().unwrap_or_default());
                parts.for_each(|it| self.add_attribute(it));
            }
            Some("derive") => parts.for_each(|it| self.add_attribute(it)),
            Some(_) => {}
        }
        self.invoked.insert(path);
    }

    fn add_settings(&mut self, tokens: &[TokenTree]) {
        for (at, token) in tokens.iter().enumerate() {
            match (token, &tokens[at + 1..]) {
                (TokenTree::Group(group), _) if group.delimiter() == Delimiter::Parenthesis => {
                    self.add_settings(&Vec::from_iter(group.stream()));
                }
                (TokenTree::Ident(_), [TokenTree::Group(_), ..]) => {}
                (TokenTree::Ident(name), rest) => {
                    let value = match rest {
                        [equals, value, ..] if is_punct(equals, '=') => Some(value),
                        _ => None,
                    };
                    self.settings
                        .insert(match value.map(|it| (it, string(it))) {
                            Some((_, Some(value))) => format!("{name}=\"{value}\""),
                            Some((next, None)) if !is_punct(next, '>') => ANY_SETTING.to_owned(),
                            _ if name.to_string().starts_with(DOLLAR) => ANY_SETTING.to_owned(),
                            _ => name.to_string(),
                        });
                }
                (mark, _) if is_punct(mark, '$') => {
                    self.settings.insert(ANY_SETTING.to_owned());
                }
                _ => {}
            }
        }
    }
}

/// Stands for a setting that a macro is given, which may be any.
pub const ANY_SETTING: &str = "*";
