//! The grammar of regular expressions and of the rules of maps.

use super::cursor::{Cursor, Parsed};
use super::names::is_constant;
use super::{Argument, Name, Pattern, Regex, Rule, lexeme};
use crate::{Diagnostic, Span};

/// What a regex is for, which limits what it can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Policy,
    Image,
}

/// A regex, with the place of a `^w` in it.
type Piece = (Regex, Option<Span>);

impl Cursor<'_> {
    pub fn event(&mut self) -> Parsed<Name> {
        if self.sees("any") || self.sees("nothing") {
            let help = "`any` and `nothing` are keywords of regexes, and cannot name an event";
            return Err(self.expected("an event").help(help));
        }
        self.name("an event")
    }

    pub fn argument(&mut self) -> Parsed<Argument> {
        let name = self.name_or_blank("a variable, a constant or `_`");
        let name = name.map_err(|error| match error.help {
            None if self.sees("\"") || self.peek(lexeme::word).is_some() => {
                error.help("name the value, as in `Limit`, and give it in a binding with `value`")
            }
            _ => error,
        })?;
        Ok(match name {
            _ if name.text == "_" => Argument::Any,
            _ if is_constant(&name) => Argument::Constant(name),
            _ => Argument::Variable(name),
        })
    }

    /// `a(b)` has an argument, and `a (b)` is two events.
    fn pattern(&mut self) -> Parsed<Pattern> {
        let event = self.event()?;
        let mut arguments = Vec::new();
        if self.is_joined() {
            let help = "if the bracket begins a group of events, put a space before it";
            arguments = self
                .list(Self::argument)
                .map_err(|error| match error.help {
                    Some(_) => error,
                    None => error.help(help),
                })?;
        }
        let span = self.since(event.span.start);
        Ok(Pattern {
            event,
            arguments,
            span,
        })
    }

    pub fn rule(&mut self) -> Parsed<Rule> {
        let start = self.at();
        let mut from = vec![self.pattern()?];
        while !self.eat("->") {
            if self.peek(lexeme::word).is_none() {
                let help = "the left side of a rule is one event, or several in a row";
                return Err(self.expected("`->`").help(help));
            }
            from.push(self.pattern()?);
        }
        let to = self.regex(Place::Image)?;
        let span = self.since(start);
        if self.sees("->") {
            return Err(self
                .expected("`;`")
                .help("end the rule before this one with `;`"));
        }
        self.expect(";")?;
        Ok(Rule { from, to, span })
    }

    pub fn regex(&mut self, place: Place) -> Parsed<Regex> {
        Ok(self.choice(place)?.0)
    }

    fn choice(&mut self, place: Place) -> Parsed<Piece> {
        let pieces = self.separated("|", |it| it.sequence(place))?;
        Ok(joined(pieces, Regex::Choice))
    }

    fn sequence(&mut self, place: Place) -> Parsed<Piece> {
        let mut pieces = vec![self.repetition(place)?];
        while self.sees("(") || self.sees("!") || self.peek(lexeme::word).is_some() {
            if let Some((_, Some(omega))) = pieces.last() {
                let error = Diagnostic::new(self.here(), "nothing can follow `^w`");
                let error = error.note(*omega, "this goes on for ever");
                return Err(error.help("end the regex with `;`, or repeat with `*`"));
            }
            pieces.push(self.repetition(place)?);
        }
        Ok(joined(pieces, Regex::Sequence))
    }

    fn repetition(&mut self, place: Place) -> Parsed<Piece> {
        let (regex, omega) = self.atom(place)?;
        let start = self.at();
        let piece = if self.eat("^") {
            if !self.eat("w") && !self.eat("ω") {
                return Err(self.expected("`w` after `^`"));
            }
            if place == Place::Image {
                let error = Diagnostic::new(self.since(start), "a rule cannot give `^w`");
                return Err(error.help("an event becomes finitely many; use `*`"));
            }
            (Regex::Omega(Box::new(regex)), Some(self.since(start)))
        } else if let Some((least, most)) = self.bounds()? {
            (Regex::Repeat(Box::new(regex), least, most), None)
        } else {
            return Ok((regex, omega));
        };
        if let Some(omega) = omega {
            let error = Diagnostic::new(self.since(start), "what has `^w` cannot be repeated");
            let error = error.note(omega, "this goes on for ever");
            return Err(error.help("use `*` for the inner repetition"));
        }
        if ["*", "+", "?", "{", "^"].iter().any(|it| self.sees(it)) {
            let error = Diagnostic::new(self.here(), "one repetition follows another");
            return Err(error.help("put the first in brackets, as in `(a+)?`"));
        }
        Ok(piece)
    }

    fn bounds(&mut self) -> Parsed<Option<(u32, Option<u32>)>> {
        for (sign, bounds) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(sign) {
                return Ok(Some(bounds));
            }
        }
        let start = self.at();
        if !self.eat("{") {
            return Ok(None);
        }
        let least = self.number()?;
        let most = match self.eat(",") {
            true if self.sees("}") => None,
            true => Some(self.number()?),
            false => Some(least),
        };
        self.expect("}")?;
        if most.is_some_and(|most| most < least) {
            let error = Diagnostic::new(self.since(start), "these bounds are in the wrong order");
            return Err(error.help("write the smaller one first"));
        }
        Ok(Some((least, most)))
    }

    fn atom(&mut self, place: Place) -> Parsed<Piece> {
        let start = self.at();
        if self.eat("nothing") {
            return Ok((Regex::Sequence(Vec::new()), None));
        }
        if self.sees("(") {
            return self.nested(|it| it.bracketed(|it| it.choice(place)));
        }
        let excepted = if self.eat("any") {
            Vec::new()
        } else if !self.eat("!") {
            return Ok((Regex::Event(self.pattern()?), None));
        } else if self.sees("(") {
            self.bracketed(|it| it.separated("|", Self::pattern))?
        } else {
            vec![self.pattern()?]
        };
        let span = self.since(start);
        if place == Place::Image {
            let error = Diagnostic::new(span, "a rule cannot give `any` or `!`");
            return Err(error.help("name the events that it gives"));
        }
        Ok((Regex::Except(excepted, span), None))
    }

    pub fn bracketed<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let open = self.here();
        self.expect("(")?;
        let result = inner(self)?;
        let closed = self.expect(")");
        closed.map_err(|error| error.note(open, "to close this"))?;
        Ok(result)
    }
}

fn joined(mut pieces: Vec<Piece>, join: fn(Vec<Regex>) -> Regex) -> Piece {
    if pieces.len() == 1 {
        return pieces.remove(0);
    }
    let omega = pieces.iter().find_map(|it| it.1);
    (join(pieces.into_iter().map(|it| it.0).collect()), omega)
}
