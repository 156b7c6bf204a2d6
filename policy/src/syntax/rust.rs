//! Finds where a piece of Rust ends, and has `syn` read it.
//!
//! `syn` recurses without a limit, so it sees only pieces that are known to be small.

use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

use super::cursor::{Cursor, Parsed};
use super::{MOST_RUST_DEPTH, MOST_RUST_TOKENS, Rust, lexeme};
use crate::{Diagnostic, Span};

impl Rust {
    /// The piece that a node of this one's tree came from.
    pub(super) fn part(&self, node: &impl Spanned) -> Self {
        self.slice(node.span())
    }

    fn slice(&self, span: proc_macro2::Span) -> Self {
        let range = span.byte_range();
        let Some(text) = self.text.get(range.clone()).filter(|it| !it.is_empty()) else {
            return self.clone();
        };
        let span = Span {
            start: self.span.start + range.start,
            end: self.span.start + range.end,
            ..self.span
        };
        let text = text.to_owned();
        Self { text, span }
    }

    fn read<T>(&self, what: &str, parser: fn(ParseStream<'_>) -> syn::Result<T>) -> Parsed<T> {
        parser.parse_str(&self.text).map_err(|error| {
            let message = format!("this is not {what}: {error}");
            Diagnostic::new(self.slice(error.span()).span, message)
        })
    }
}

impl Cursor<'_> {
    pub fn expression(&mut self, end: &str) -> Parsed<(Rust, syn::Expr)> {
        let what = "a Rust expression";
        let rust = self.fragment(what, end, false)?;
        let tree = rust.read(what, syn::Expr::parse)?;
        Ok((rust, tree))
    }

    /// `(a, b)`, or none if no bracket is next.
    pub fn expressions(&mut self) -> Parsed<Vec<Rust>> {
        if !self.eat("(") || self.eat(")") {
            return Ok(Vec::new());
        }
        let what = "a list of Rust expressions";
        let rust = self.fragment(what, ")", false)?;
        let list = rust.read(
            what,
            Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated,
        )?;
        self.expect(")")?;
        Ok(list.iter().map(|it| rust.part(it)).collect())
    }

    pub fn rust_type(&mut self) -> Parsed<Rust> {
        let what = "a Rust type";
        let rust = self.fragment(what, ",", true)?;
        rust.read(what, syn::Type::parse)?;
        Ok(rust)
    }

    /// The rest of the `use` that begins at `start`, with its `;`.
    pub fn rust_use(&mut self, start: usize) -> Parsed<Rust> {
        self.fragment("a path", ";", false)?;
        self.expect(";")?;
        let rust = self.rust(start);
        rust.read("a Rust `use`", syn::ItemUse::parse)?;
        Ok(rust)
    }

    fn rust(&self, start: usize) -> Rust {
        let span = self.since(start);
        let text = self.text(span).to_owned();
        Rust { text, span }
    }

    /// Reads up to `end`, a `;` or a closing bracket, outside the brackets that it opens.
    fn fragment(&mut self, what: &str, end: &str, is_type: bool) -> Parsed<Rust> {
        let start = self.at();
        // Each open bracket, with what closes it.
        let mut open: Vec<(Span, &str)> = Vec::new();
        let (mut tokens, mut hidden) = (0, Hidden::default());
        loop {
            let (span, token) = (self.here(), self.peek(lexeme::token));
            let closes = matches!(token, None | Some(")" | "]" | "}"));
            let token = token.unwrap_or_default();
            match open.last() {
                None if closes || token == end || token == ";" => break,
                Some(&(_, closer)) if token == closer => drop(open.pop()),
                Some(&(bracket, closer)) if closes || (token == ";" && closer == ">") => {
                    let error = self.expected(&format!("`{closer}`"));
                    return Err(error.note(bracket, "to close this"));
                }
                innermost => {
                    let closer = match token {
                        "(" => ")",
                        "[" => "]",
                        "{" => "}",
                        "<" if is_type && innermost.is_none_or(|it| it.1 == ">") => ">",
                        _ => "",
                    };
                    if !closer.is_empty() {
                        open.push((span, closer));
                    }
                }
            }
            tokens += 1;
            hidden.read(token, is_type && open.last().is_none_or(|it| it.1 == ">"));
            if tokens > MOST_RUST_TOKENS || open.len() + hidden.depth() > MOST_RUST_DEPTH {
                return Err(too_large(self.span(start, span.end), tokens));
            }
            self.take(lexeme::token);
        }
        match tokens {
            0 => Err(self.expected(what)),
            _ => Ok(self.rust(start)),
        }
    }
}

/// A bound on the nesting that has no brackets. Where a prefix's operand ends is not known
/// without parsing, so each counts to the end.
#[derive(Default)]
struct Hidden<'a> {
    prefixes: usize,
    /// Each `<` with no `>` yet, since it may begin generic arguments.
    angles: usize,
    follows_operand: bool,
    /// The last token, if it may be the first half of `&&`, `||` or `..`.
    infix: Option<&'a str>,
}

impl<'a> Hidden<'a> {
    fn read(&mut self, token: &'a str, angles_are_brackets: bool) {
        let infix = self.infix.take();
        match token {
            "!" | "-" | "*" | "&" | "|" | "." if self.follows_operand => self.infix = Some(token),
            "!" | "-" | "*" | "&" | "|" | "." => self.prefixes += usize::from(infix != Some(token)),
            "<" if !angles_are_brackets => self.angles += 1,
            ">" => self.angles = self.angles.saturating_sub(1),
            "if" | "match" | "while" | "for" | "let" | "return" | "break" | "become" | "yield"
            | "fn" | "impl" | "dyn" | "mut" | "const" | "->" | "'" => self.prefixes += 1,
            _ => {}
        }
        self.follows_operand = token.ends_with(|it| lexeme::is_word(it) || ")]}?\"'".contains(it));
    }

    fn depth(&self) -> usize {
        self.prefixes + self.angles
    }
}

fn too_large(span: Span, tokens: usize) -> Diagnostic {
    let message = match tokens > MOST_RUST_TOKENS {
        true => format!("this Rust has more than {MOST_RUST_TOKENS} tokens"),
        false => format!("this Rust has more than {MOST_RUST_DEPTH} open brackets and prefixes"),
    };
    Diagnostic::new(span, message).help("move it into a function or a type alias of the program")
}
