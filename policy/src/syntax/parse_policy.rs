//! The grammar of a policy's body, and the rules for the names in it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::cursor::{Cursor, Parsed};
use super::names::{counted, distinct, unknown, variable};
use super::parse_regex::Place;
use super::{Language, Name, Pattern, Policy, Regex, lexeme};
use crate::ltl::{Dialect, Formula};
use crate::{Diagnostic, Span};

impl Cursor<'_> {
    pub fn policy(&mut self, name: &Name) -> Parsed<Policy> {
        let (mut events, mut keys) = (Vec::new(), Vec::new());
        let mut found: Option<(Language, Span)> = None;
        self.block(|it| {
            let word = it.here();
            match it.keyword(&["events", "for", "regex", "ltl", "automaton"])? {
                "events" => events.extend(it.separated(",", Self::declaration)?),
                "for" => {
                    it.expect("each")?;
                    keys.extend(it.separated(",", |it| it.name("a parameter or `thread`"))?);
                }
                kind => {
                    if let Some((_, first)) = found {
                        let error = Diagnostic::new(word, "a policy has only one language");
                        let error = error.note(first, "the first is here");
                        return Err(error.help("write two policies, and join them with `BOTH`"));
                    }
                    found = Some(it.language(kind)?);
                    return Ok(());
                }
            }
            it.expect(";")
        })?;
        let lacks = |what, help| {
            let message = format!("the policy `{}` has no {what}", name.text);
            Diagnostic::new(name.span, message).help(help)
        };
        if events.is_empty() {
            return Err(lacks("events", "list them, as in `events open, close;`"));
        }
        let (language, language_span) =
            found.ok_or_else(|| lacks("language", "add a `regex`, an `ltl` or an `automaton`"))?;
        distinct(&keys, "is in `for each` twice")?;
        let is_per_thread = keys.iter().any(|it| it.text == "thread");
        keys.retain(|it| it.text != "thread");
        let policy = Policy {
            events,
            keys,
            is_per_thread,
            language,
            language_span,
        };
        check_keys(&policy)?;
        check_events(&policy)?;
        Ok(policy)
    }

    fn declaration(&mut self) -> Parsed<(Name, Vec<Name>)> {
        let event = self.event()?;
        let parameters = self.list(|it| variable(it.name("a parameter")?))?;
        distinct(&parameters, "is a parameter twice")?;
        Ok((event, parameters))
    }

    fn language(&mut self, kind: &str) -> Parsed<(Language, Span)> {
        let start = self.at();
        let language = match kind {
            "regex" => Language::Regex(self.regex(Place::Policy)?),
            "ltl" => self.formula()?,
            _ => return Ok((self.automaton()?, self.since(start))),
        };
        let span = self.since(start);
        self.expect(";")?;
        Ok((language, span))
    }

    fn formula(&mut self) -> Parsed<Language> {
        let start = self.at();
        // Comments become spaces, so that offsets stay as they are.
        let mut text = String::new();
        while !self.sees(";") && !self.sees("}") {
            let at = self.at();
            let token = self.take(lexeme::token);
            let token = token.ok_or_else(|| self.expected("`;`"))?;
            text.extend(std::iter::repeat_n(' ', at - start - text.len()));
            text.push_str(token);
        }
        if text.is_empty() {
            return Err(self.expected("a formula"));
        }
        let span = |range: &Range<usize>| self.span(start + range.start, start + range.end);
        let formula = Formula::parse(&text, Dialect::Policy)
            .map_err(|error| Diagnostic::new(span(&error.range), error.message))?;
        let mut patterns = Vec::new();
        for atom in &formula.atoms {
            let (whole, mut arguments) = (span(&atom.range), Vec::new());
            let mut event = Name {
                text: atom.name.clone(),
                span: whole,
            };
            if let Some(inside) = atom.arguments.as_ref().map(span) {
                event.span.end = inside.start - 1;
                let list = self.span(inside.start - 1, inside.end + 1);
                arguments = self.within(list).list(Self::argument)?;
            }
            patterns.push(Pattern {
                event,
                arguments,
                span: whole,
            });
        }
        Ok(Language::Ltl(formula, patterns))
    }

    fn automaton(&mut self) -> Parsed<Language> {
        let open = self.here();
        let (mut starts, mut accepting, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        self.block(|it| {
            let mut ahead = *it;
            let from = ahead.name("`start`, `accept` or a state")?;
            if ahead.eat("->") {
                *it = ahead;
                let to = it.name("a state")?;
                it.expect("on")?;
                edges.push((from, to, it.label()?));
            } else if ahead.peek(lexeme::word).is_none() && !it.sees("start") && !it.sees("accept")
            {
                return Err(ahead.expected("`->`"));
            } else {
                let list = match it.keyword(&["start", "accept"])? {
                    "start" => &mut starts,
                    _ => &mut accepting,
                };
                list.extend(it.separated(",", |it| it.name("a state"))?);
            }
            it.expect(";")
        })?;
        for (states, word) in [(&starts, "start"), (&accepting, "accept")] {
            if states.is_empty() {
                let error = Diagnostic::new(open, format!("this automaton has no `{word}`"));
                return Err(error.help(format!("name one state or more, as in `{word} idle;`")));
            }
        }
        check_states(&starts, &accepting, &edges)?;
        Ok(Language::Automaton {
            starts,
            accepting,
            edges,
        })
    }

    fn label(&mut self) -> Parsed<Regex> {
        fn is_single(regex: &Regex) -> bool {
            match regex {
                Regex::Event(_) | Regex::Except(..) => true,
                Regex::Choice(parts) => parts.iter().all(is_single),
                _ => false,
            }
        }
        let start = self.at();
        let label = self.regex(Place::Policy)?;
        if !is_single(&label) {
            let error = Diagnostic::new(self.since(start), "an edge reads exactly one event");
            return Err(error.help("join events with `|`, or add a state between them"));
        }
        Ok(label)
    }
}

/// States are not declared, so a misspelt one shows as one that nothing leads to.
fn check_states(starts: &[Name], accepting: &[Name], edges: &[(Name, Name, Regex)]) -> Parsed<()> {
    let entered = starts.iter().chain(edges.iter().map(|it| &it.1));
    let entered: BTreeSet<_> = entered.map(|it| it.text.as_str()).collect();
    let mut used = edges.iter().map(|it| &it.0).chain(accepting);
    let advice = "it is no start, and no edge leads to it";
    match used.find(|it| !entered.contains(it.text.as_str())) {
        Some(state) => Err(unknown("state", state, entered, advice)),
        None => Ok(()),
    }
}

fn check_keys(policy: &Policy) -> Parsed<()> {
    let parameters = policy.events.iter().flat_map(|it| &it.1);
    let mut known: BTreeSet<_> = parameters.map(|it| it.text.as_str()).collect();
    known.insert("thread");
    let advice = "`for each` takes `thread`, or a parameter of an event";
    match (policy.keys.iter()).find(|it| !known.contains(it.text.as_str())) {
        Some(key) => Err(unknown("parameter", key, known, advice)),
        None => Ok(()),
    }
}

fn check_events(policy: &Policy) -> Parsed<()> {
    distinct(policy.events.iter().map(|it| &it.0), "is declared twice")?;
    let events = policy.events.iter().map(|it| (it.0.text.as_str(), it));
    let events: BTreeMap<_, _> = events.collect();
    let mut patterns = Vec::new();
    match &policy.language {
        Language::Regex(regex) => collect(regex, &mut patterns),
        Language::Ltl(_, atoms) => patterns.extend(atoms),
        Language::Automaton { edges, .. } => {
            edges.iter().for_each(|it| collect(&it.2, &mut patterns));
        }
    }
    for pattern in patterns {
        let Some((event, parameters)) = events.get(pattern.event.text.as_str()) else {
            let advice = "add it to the policy's `events`";
            return Err(unknown("event", &pattern.event, events.into_keys(), advice));
        };
        if pattern.arguments.len() != parameters.len() {
            let (name, takes) = (&event.text, counted(parameters.len(), "argument"));
            let message = format!(
                "`{name}` takes {takes}, but has {}",
                pattern.arguments.len()
            );
            let help = match vec!["_"; parameters.len()].join(", ") {
                blanks if blanks.is_empty() => "a group after it needs a space before `(`".into(),
                blanks => format!("`{name}({blanks})`, with no space before `(`, has any values"),
            };
            let error = Diagnostic::new(pattern.span, message);
            return Err(error.note(event.span, "it is declared here").help(help));
        }
    }
    Ok(())
}

pub fn collect<'a>(regex: &'a Regex, patterns: &mut Vec<&'a Pattern>) {
    match regex {
        Regex::Event(pattern) => patterns.push(pattern),
        Regex::Except(excepted, _) => patterns.extend(excepted),
        Regex::Sequence(parts) | Regex::Choice(parts) => {
            parts.iter().for_each(|it| collect(it, patterns));
        }
        Regex::Repeat(inner, ..) | Regex::Omega(inner) => collect(inner, patterns),
    }
}
