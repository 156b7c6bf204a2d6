//! A place in a file's text, which is always at the start of a token.

use winnow::Parser;

use super::names::did_you_mean;
use super::{MOST_DEPTH, Name, lexeme};
use crate::{Diagnostic, FileId, Span};

pub type Parsed<T> = Result<T, Diagnostic>;
type Lexeme = fn(&mut &str) -> winnow::Result<()>;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    file: FileId,
    text: &'a str,
    at: usize,
    /// Where the token before this one ends.
    previous: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: FileId, text: &'a str) -> Self {
        let mut cursor = Self {
            file,
            text,
            at: 0,
            previous: 0,
            depth: 0,
        };
        cursor.advance(0);
        cursor
    }

    /// One that reads only this part of the text.
    pub fn within(&self, span: Span) -> Self {
        let mut cursor = Self {
            text: &self.text[..span.end],
            at: span.start,
            ..*self
        };
        cursor.advance(0);
        cursor
    }

    fn advance(&mut self, bytes: usize) {
        self.at += bytes;
        self.previous = self.at;
        while let Some(blank) = self.peek(lexeme::blank) {
            self.at += blank.len();
        }
    }

    pub fn peek(&self, lexeme: Lexeme) -> Option<&'a str> {
        let mut rest = &self.text[self.at..];
        lexeme.take().parse_next(&mut rest).ok()
    }

    pub fn take(&mut self, lexeme: Lexeme) -> Option<&'a str> {
        let text = self.peek(lexeme)?;
        self.advance(text.len());
        Some(text)
    }

    pub fn at(&self) -> usize {
        self.at
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// Whether nothing stands between this token and the one before.
    pub fn is_joined(&self) -> bool {
        self.at == self.previous
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.text[span.start..span.end]
    }

    pub fn span(&self, start: usize, end: usize) -> Span {
        let file = self.file;
        Span { file, start, end }
    }

    /// Up to the end of the last token that was read.
    pub fn since(&self, start: usize) -> Span {
        self.span(start, self.previous.max(start))
    }

    /// The span of the next token.
    pub fn here(&self) -> Span {
        let first = self.text[self.at..].chars().next();
        let token = self.peek(lexeme::token).map(str::len);
        let length = token.or(first.map(char::len_utf8)).unwrap_or(0);
        self.span(self.at, self.at + length)
    }

    /// The `///` comment before the next token, as one line.
    pub fn documentation(&self) -> String {
        let mut rest = &self.text[self.previous..self.at];
        let mut words = Vec::new();
        while let Ok(blank) = lexeme::blank.take().parse_next(&mut rest) {
            let line = blank.strip_prefix("///").filter(|it| !it.starts_with('/'));
            words.extend(line.unwrap_or_default().split_whitespace());
        }
        words.join(" ")
    }

    /// Whether this word or punctuation is next.
    pub fn sees(&self, text: &str) -> bool {
        match self.peek(lexeme::word) {
            Some(word) => word == text,
            None => self.text[self.at..].starts_with(text),
        }
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.sees(text);
        if is_there {
            self.advance(text.len());
        }
        is_there
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            return Ok(());
        }
        let mut error = self.expected(&format!("`{text}`"));
        // What is found may be lines below the statement that lacks its end.
        if text == ";" && self.text[self.previous..self.at].contains('\n') {
            let last = self.text[..self.previous].chars().next_back();
            let start = self.previous - last.map_or(0, char::len_utf8);
            error.span = Some(self.since(start));
            error = error.help("end the statement with `;`");
        }
        Err(error)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.peek(lexeme::token) {
            Some(token) if token.len() > 1 && token.contains('"') => "a string".to_owned(),
            Some(token @ ("'" | "\\")) => format!("`{token}`"),
            Some(token) => {
                let shown = token.chars().take(40).flat_map(char::escape_debug);
                format!("`{}`", shown.collect::<String>())
            }
            None if self.is_at_end() => "nothing more".to_owned(),
            None if self.sees("/*") => "a comment that is not closed".to_owned(),
            None => "a string that is not closed".to_owned(),
        };
        Diagnostic::new(self.here(), format!("expected {what}, found {found}"))
    }

    /// Reads one of the words.
    pub fn keyword(&mut self, words: &[&'static str]) -> Parsed<&'static str> {
        if let Some(word) = words.iter().find(|it| self.eat(it)) {
            return Ok(word);
        }
        let quoted: Vec<_> = words.iter().map(|it| format!("`{it}`")).collect();
        let mut error = self.expected(&match quoted.split_last() {
            Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
            _ => quoted.concat(),
        });
        let found = self.peek(lexeme::word);
        error.help = found.and_then(|it| did_you_mean(it, words.iter().copied()));
        Err(error)
    }

    /// A name, or `_`.
    pub fn name_or_blank(&mut self, what: &str) -> Parsed<Name> {
        let span = self.here();
        let word = self.peek(lexeme::word);
        let word = word.filter(|it| !it.starts_with(char::is_numeric));
        let text = word.ok_or_else(|| self.expected(what))?.to_owned();
        // Names become identifiers of Promela too.
        if !text.is_ascii() {
            let error = Diagnostic::new(span, format!("the name `{text}` is not ASCII"));
            return Err(error.help("use the letters `a` to `z` and `A` to `Z`, digits and `_`"));
        }
        let start = self.at;
        self.advance(text.len());
        let span = self.since(start);
        Ok(Name { text, span })
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        if self.sees("_") {
            return Err(self.expected(what));
        }
        self.name_or_blank(what)
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Parsed<T> {
        let span = self.here();
        let digits = self.peek(lexeme::word).unwrap_or_default().replace('_', "");
        if digits.is_empty() || !digits.bytes().all(|it| it.is_ascii_digit()) {
            return Err(self.expected("a number"));
        }
        self.take(lexeme::word);
        let too_large = |_| Diagnostic::new(span, "this number is too large");
        digits.parse().map_err(too_large)
    }

    /// A string as Rust writes it, which is not blank.
    pub fn string(&mut self, what: &str) -> Parsed<Name> {
        let span = self.here();
        let Some(literal) = self.take(lexeme::string) else {
            return Err(self.expected(&format!("{what} in double quotes")));
        };
        let Ok(literal) = syn::parse_str::<syn::LitStr>(literal) else {
            let error = Diagnostic::new(span, "this string has an unknown escape");
            return Err(error.help("write a backslash as `\\\\`"));
        };
        let text = literal.value();
        if text.trim().is_empty() {
            let message = format!("expected {what}, found an empty string");
            return Err(Diagnostic::new(span, message));
        }
        Ok(Name { text, span })
    }

    /// One item or more.
    pub fn separated<T>(
        &mut self,
        separator: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// `(a, b)`, or no items if no bracket is next.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if self.eat("(") {
            while !self.eat(")") {
                items.push(item(self)?);
                if !self.eat(",") && !self.sees(")") {
                    return Err(self.expected("`,` or `)`"));
                }
            }
        }
        Ok(items)
    }

    /// `{ .. }`
    pub fn block(&mut self, mut statement: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let open = self.here();
        self.expect("{")?;
        while !self.eat("}") {
            if self.is_at_end() {
                return Err(Diagnostic::new(open, "this `{` is not closed").help("add a `}`"));
            }
            statement(self)?;
        }
        Ok(())
    }

    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MOST_DEPTH {
            let message = format!("this is nested more than {MOST_DEPTH} deep");
            return Err(Diagnostic::new(self.here(), message).help("split it into named parts"));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }
}
