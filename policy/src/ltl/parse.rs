//! Reads a formula. What a letter such as `U` means depends on whether an operand is due, so there
//! is no separate lexer.

use std::ops::Range;

use indexmap::IndexMap;

use super::{Atom, Binary, Dialect, Formula, Node, SyntaxError, Unary};
use super::{MOST_ATOMS, MOST_NESTING, MOST_STEPS};

type Parsed<T> = Result<T, SyntaxError>;

/// A spelling comes before those that it begins with.
const BINARY: [(Binary, &[&str]); 9] = [
    (Binary::Equivalent, &["<->", "<-->", "<=>", "↔", "⇔"]),
    (Binary::Implies, &["->", "-->", "=>", "→", "⟶", "⇒", "⟹"]),
    (Binary::Or, &["||", "|", "+", "\\/", "∨", "∪"]),
    (Binary::Xor, &["xor", "^", "⊕"]),
    (Binary::And, &["&&", "&", "*", "/\\", "∧", "∩"]),
    (Binary::Until, &["U"]),
    (Binary::WeakUntil, &["W"]),
    (Binary::Release, &["R", "V"]),
    (Binary::StrongRelease, &["M"]),
];
const NOT: &[&str] = &["!", "~", "¬"];
const NEXT: &[&str] = &["X", "()", "○", "◯", "Ⓧ"];
const EVENTUALLY: &[&str] = &["F", "<>", "◇", "⋄", "♢"];
const ALWAYS: &[&str] = &["G", "[]", "□", "⬜", "◻"];
const SERE: &[&str] = &[
    "{", "[*", "[+]", "[=", "[->", "[:", "[]->", "[]=>", "<>->", "<>=>", "|->", "|=>", "##",
];

impl Binary {
    fn precedence(self) -> u8 {
        match self {
            Self::Equivalent | Self::Implies => 0,
            Self::Or => 1,
            Self::Xor => 2,
            Self::And => 3,
            Self::Until | Self::WeakUntil | Self::Release | Self::StrongRelease => 4,
        }
    }
}

pub fn parse(text: &str, dialect: Dialect) -> Parsed<Formula> {
    let mut parser = Parser {
        text,
        dialect,
        at: 0,
        depth: 0,
        atoms: IndexMap::new(),
        nodes: Vec::new(),
    };
    parser.formula(0)?;
    if !parser.rest().is_empty() {
        return Err(parser.expected("an operator or the end of the formula"));
    }
    Ok(Formula {
        atoms: parser.atoms.into_values().collect(),
        nodes: parser.nodes,
    })
}

struct Parser<'a> {
    text: &'a str,
    dialect: Dialect,
    at: usize,
    depth: usize,
    /// By name, and arguments without their spaces.
    atoms: IndexMap<(String, Option<String>), Atom>,
    nodes: Vec<Node>,
}

fn error(range: Range<usize>, message: impl Into<String>) -> SyntaxError {
    let message = message.into();
    SyntaxError { message, range }
}

impl<'a> Parser<'a> {
    fn formula(&mut self, least: u8) -> Parsed<usize> {
        let mut left = self.operand()?;
        while let Some(operator) = self.binary(least)? {
            let precedence = operator.precedence();
            let right = match operator {
                Binary::And | Binary::Or => self.formula(precedence + 1)?,
                // `xor` is associative, so it may group to the right like the rest.
                _ => self.nested(|it| it.formula(precedence))?,
            };
            left = self.push(Node::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn binary(&mut self, least: u8) -> Parsed<Option<Binary>> {
        self.skip()?;
        let word = self.word();
        if self.is_at(SERE) || (word.starts_with("xor") && word != "xor") {
            return Ok(None);
        }
        let mut operators = BINARY.iter().filter(|it| it.0.precedence() >= least);
        Ok(operators.find(|it| self.eat(it.1)).map(|it| it.0))
    }

    fn operand(&mut self) -> Parsed<usize> {
        self.skip()?;
        if let Some(operator) = self.unary()? {
            let operand = self.nested(Self::operand)?;
            return Ok(self.push(Node::Unary(operator, operand)));
        }
        let start = self.at;
        if !self.eat(&["("]) {
            return self.leaf();
        }
        let inner = self.nested(|it| it.formula(0))?;
        if self.rest().is_empty() {
            return Err(error(start..start + 1, "this `(` is never closed"));
        }
        self.expect(")", "an operator or `)`")?;
        Ok(inner)
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Parsed<usize>) -> Parsed<usize> {
        if self.depth == MOST_NESTING {
            let message = format!("the formula is nested more than {MOST_NESTING} deep");
            return Err(error(self.here(), message));
        }
        self.depth += 1;
        let node = read(self)?;
        self.depth -= 1;
        Ok(node)
    }

    fn unary(&mut self) -> Parsed<Option<Unary>> {
        // To Spot, `F1` and `X0` are names.
        let is_name = matches!(
            self.rest().as_bytes(),
            [b'F' | b'G' | b'X', b'0'..=b'9', ..]
        );
        let is_false = self
            .rest()
            .get(..5)
            .is_some_and(|it| it.eq_ignore_ascii_case("false"));
        Ok(Some(if is_name || is_false || self.is_at(SERE) {
            return Ok(None);
        } else if self.eat(NOT) {
            Unary::Not
        } else if self.eat(NEXT) {
            Unary::Next(self.count()?)
        } else if self.eat(EVENTUALLY) {
            let (least, most) = self.bounds()?;
            Unary::Eventually(least, most)
        } else if self.eat(ALWAYS) {
            let (least, most) = self.bounds()?;
            Unary::Always(least, most)
        } else {
            return Ok(None);
        }))
    }

    /// `[2]`, `[!]` or `[2!]`, if it is there.
    fn count(&mut self) -> Parsed<u32> {
        if !self.open_square()? {
            return Ok(1);
        }
        let count = self.number()?;
        self.close_square()?;
        Ok(count.unwrap_or(1))
    }

    /// `[1:2]` or `[1:]`, if it is there.
    fn bounds(&mut self) -> Parsed<(u32, Option<u32>)> {
        if !self.open_square()? {
            return Ok((0, None));
        }
        let least = self.number()?.ok_or_else(|| self.expected("a number"))?;
        if !self.eat(&[":", "..", ",", "to"]) {
            return Err(self.expected("`:` and a second bound"));
        }
        let most = self.number()?;
        if most.is_none() {
            self.eat(&["$", "inf"]);
        }
        self.close_square()?;
        // Spot takes the bounds in either order.
        Ok(most.map_or((least, None), |it| (it.min(least), Some(it.max(least)))))
    }

    fn open_square(&mut self) -> Parsed<bool> {
        self.skip()?;
        Ok(!self.is_at(ALWAYS) && self.eat(&["["]))
    }

    fn close_square(&mut self) -> Parsed<()> {
        self.skip()?;
        self.eat(&["!"]);
        self.expect("]", "`]`")
    }

    fn number(&mut self) -> Parsed<Option<u32>> {
        self.skip()?;
        let start = self.at;
        let digits = self.prefix(|it| it.is_ascii_digit());
        if digits.is_empty() {
            return Ok(None);
        }
        self.at += digits.len();
        let Some(number) = digits.parse().ok().filter(|it| *it <= MOST_STEPS) else {
            let message = format!("an operator can look at most {MOST_STEPS} steps ahead");
            return Err(error(start..self.at, message));
        };
        self.skip()?;
        Ok(Some(number))
    }

    fn leaf(&mut self) -> Parsed<usize> {
        for (value, spellings) in [(true, ["1", "true"]), (false, ["0", "false"])] {
            let word = self.word();
            let is_digit = word.starts_with(spellings[0]);
            if is_digit || word.eq_ignore_ascii_case(spellings[1]) {
                self.at += if is_digit { 1 } else { word.len() };
                return Ok(self.push(Node::Constant(value)));
            }
        }
        let atom = self.atom()?;
        let node = self.push(Node::Atom(atom));
        self.skip()?;
        // The last two are the combining overline and macron.
        if self.eat(&["=0", "\u{305}", "\u{304}"]) {
            return Ok(self.push(Node::Unary(Unary::Not, node)));
        }
        self.eat(&["=1"]);
        Ok(node)
    }

    fn atom(&mut self) -> Parsed<usize> {
        let start = self.at;
        let name = self.name()?;
        let mut range = start..self.at;
        self.skip()?;
        let (mut arguments, mut key) = (None, None);
        if self.dialect == Dialect::Policy && self.eat(&["("]) {
            let inside = self.at;
            key = Some(self.arguments()?).filter(|it| !it.is_empty());
            arguments = Some(inside..self.at - 1);
            range.end = self.at;
        }
        let entry = self.atoms.entry((name.clone(), key));
        let position = entry.index();
        if position == MOST_ATOMS {
            let message = format!("the formula has more than {MOST_ATOMS} different atoms");
            return Err(error(range, message));
        }
        entry.or_insert(Atom {
            name,
            arguments,
            range,
        });
        Ok(position)
    }

    fn name(&mut self) -> Parsed<String> {
        let start = self.at;
        if !self.eat(&["\""]) {
            let word = self.word();
            let is_operator = BINARY.iter().any(|it| it.1.contains(&word));
            if is_operator || word.chars().next().is_none_or(char::is_numeric) {
                return Err(self.expected("a formula"));
            }
            if word.starts_with('F') && !word[1..].starts_with(|it: char| it.is_ascii_digit()) {
                return Err(self.expected("a formula, or a name in quotes"));
            }
            self.at += word.len();
            return Ok(word.to_owned());
        }
        let mut name = String::new();
        while let Some(next) = self.advance() {
            match next {
                '"' => return Ok(name),
                '\\' => name.extend(self.advance()),
                _ => name.push(next),
            }
        }
        Err(error(start..start + 1, "this quote is never closed"))
    }

    /// Reads past the `)`, and gives what was before it, with one space between two words.
    fn arguments(&mut self) -> Parsed<String> {
        let open = self.at - 1..self.at;
        let mut parts = Vec::new();
        loop {
            self.skip()?;
            let (start, word) = (self.at, self.word());
            match self.advance() {
                Some(')') => return Ok(parts.join(" ")),
                Some('(') | None => return Err(error(open, "these arguments have no `)`")),
                Some(_) => self.at = self.at.max(start + word.len()),
            }
            parts.push(&self.text[start..self.at]);
        }
    }

    fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn prefix(&self, test: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|it| !test(it)).unwrap_or(rest.len())]
    }

    fn word(&self) -> &'a str {
        let is_policy = self.dialect == Dialect::Policy;
        self.prefix(|it| {
            it.is_ascii_alphanumeric()
                || matches!(it, '_' | '.')
                || (is_policy && it.is_alphanumeric() && it != 'Ⓧ')
        })
    }

    fn advance(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn is_at(&self, spellings: &[&str]) -> bool {
        spellings.iter().any(|it| self.rest().starts_with(it))
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        let found = spellings.iter().find(|it| self.rest().starts_with(**it));
        self.at += found.map_or(0, |it| it.len());
        found.is_some()
    }

    fn expect(&mut self, spelling: &str, what: &str) -> Parsed<()> {
        if self.eat(&[spelling]) {
            Ok(())
        } else {
            Err(self.expected(what))
        }
    }

    /// Passes spaces and comments.
    fn skip(&mut self) -> Parsed<()> {
        loop {
            self.at += self
                .prefix(|it| it.is_whitespace() || it == '\u{feff}')
                .len();
            let start = self.at;
            if self.dialect == Dialect::Policy && self.eat(&["//"]) {
                self.at += self.prefix(|it| it != '\n').len();
            } else if self.eat(&["/*"]) {
                let unclosed = || error(start..start + 2, "this comment is never closed");
                self.at += self.rest().find("*/").ok_or_else(unclosed)? + 2;
            } else {
                return Ok(());
            }
        }
    }

    /// The next word or character.
    fn here(&self) -> Range<usize> {
        let first = self.rest().chars().next().map_or(0, char::len_utf8);
        self.at..self.at + first.max(self.word().len())
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let found = &self.text[self.here()];
        let message = if self.is_at(SERE) {
            "regular expressions in a formula (SEREs) are not supported, only LTL".to_owned()
        } else if found.is_empty() {
            format!("expected {what}, but the formula ends")
        } else if found.contains(char::is_control) {
            format!("expected {what}, found `{}`", found.escape_debug())
        } else {
            format!("expected {what}, found `{found}`")
        };
        error(self.here(), message)
    }
}
