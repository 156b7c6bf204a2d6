//! The explanation for a terminal.

use std::collections::BTreeSet;

use super::diagram::Diagram;
use super::examples::examples;
use super::spelling::Spelling;
use super::{back_ends, bindings, constants, eliminate, leaves_of, level_name, slices, tree};
use crate::bind::Enforcement;
use crate::language::{Automaton, Letter};
use crate::refine::Level;
use crate::{Sources, Span};

const WIDTH: usize = 100;
const LABEL_WIDTH: usize = 13;
/// In characters. A longer regex is harder to read than a table.
const LONGEST_REGEX: usize = 240;
const MOST_ROWS: usize = 40;

/// The configuration as a tree, each level's language, and what enforces the last ones.
pub fn text(enforcement: &Enforcement, sources: &Sources) -> String {
    let refinement = &enforcement.refinement;
    let mut page = Page {
        enforcement,
        sources,
        lines: Vec::new(),
    };
    let place = page.place(refinement.span);
    page.lines.push(format!(
        "policy {}, enforced at {place}",
        refinement.policy.text
    ));
    page.wrapped("  ", &refinement.text);

    page.heading("configuration");
    for (at, level) in refinement.levels.iter().enumerate() {
        if level.parents.is_empty() {
            page.indented(tree::levels(enforcement, at).lines());
        }
    }
    (0..refinement.levels.len()).for_each(|it| page.level(it));
    (0..enforcement.machines.len()).for_each(|it| page.machine(it));
    page.heading("back ends");
    page.indented(tree::goals(enforcement, &enforcement.goals).lines());
    page.lines.join("\n") + "\n"
}

struct Page<'a> {
    enforcement: &'a Enforcement,
    sources: &'a Sources,
    lines: Vec<String>,
}

impl Page<'_> {
    fn level(&mut self, at: usize) {
        let refinement = &self.enforcement.refinement;
        let level = &refinement.levels[at];
        let place = self.place(level.step.as_ref().unwrap_or(&level.policy).span);
        let parents: Vec<_> = level
            .parents
            .iter()
            .map(|it| format!("[{}]", it + 1))
            .collect();
        let name = level_name(refinement, at);
        if parents.is_empty() {
            self.heading(&format!("{name}, at {place}"));
            if level.text != refinement.text {
                self.field("says", &level.text);
            }
        } else {
            self.heading(&format!("{name}, of {}, at {place}", parents.join(" and ")));
        }
        let is_unchanged =
            |it: &Level| it.alphabet == level.alphabet && it.language == level.language;
        match level.parents[..] {
            [parent] if is_unchanged(&refinement.levels[parent]) => {
                self.field("language", "unchanged")
            }
            _ => self.words(level),
        }
        for vacuity in refinement.vacuities.iter().filter(|it| it.level == at) {
            let finding = format!("{}, at {}", vacuity.message, self.place(vacuity.span));
            match &vacuity.waiver {
                Some(waiver) => self.field("waived", &format!("{finding}: {}", waiver.reason)),
                None => self.field("VACUOUS", &finding),
            }
        }
    }

    fn words(&mut self, level: &Level) {
        let spelling = Spelling::new(&level.alphabet);
        let all: Vec<Letter> = (0..level.language.letters).collect();
        self.field("events", &spelling.patterns(&all).join(", "));
        self.field("for each", &slices(level));
        let first = self.lines.len();
        self.language(&level.language, &spelling);
        let is_numbered = |line: &String| line.contains("(_1") || line.contains(" _1");
        if self.lines[first..].iter().any(is_numbered) {
            self.field(
                "",
                "where `_1` and `_2` are two values that no constant names",
            );
        }
        for (label, example) in examples(level) {
            self.field(label, &example);
        }
    }

    fn language(&mut self, language: &Automaton, spelling: &Spelling) {
        let diagram = Diagram::of(language);
        let regexes = eliminate::regexes(language, &diagram);
        let shortest = regexes
            .iter()
            .map(|it| spelling.regex(it))
            .min_by_key(|it| it.0.len());
        match shortest.filter(|it| it.0.chars().count() <= LONGEST_REGEX) {
            Some((regex, variables)) => {
                self.field("language", &regex);
                if !variables.is_empty() {
                    self.field(
                        "",
                        &format!("for any {}, chosen anew each time", variables.join(", ")),
                    );
                }
            }
            None if language.example().is_none() => self.field("language", "empty"),
            None => self.table(&diagram, spelling),
        }
    }

    fn table(&mut self, diagram: &Diagram, spelling: &Spelling) {
        let count = diagram.places.len();
        let mut summary = format!("{}; an event with no row is forbidden", states(count));
        if diagram.has_liveness {
            summary += "; a run that never ends must keep passing recurring states";
        }
        self.field("language", &summary);
        let margin = " ".repeat(LABEL_WIDTH);
        let end = self.lines.len() + MOST_ROWS;
        for (at, place) in diagram.places.iter().enumerate() {
            if self.lines.len() >= end {
                return self.field("", &format!("and {} more", count - at));
            }
            let marks = [
                (place.is_start, ", start"),
                (place.may_end, ", may end"),
                (place.is_recurring && diagram.has_liveness, ", recurring"),
            ];
            let marks: String = marks.iter().filter(|it| it.0).map(|it| it.1).collect();
            self.field("", &format!("s{at}{marks}"));
            for (to, letters) in &place.arrows {
                self.wrapped(
                    &format!("{margin}  -> s{to} on "),
                    &spelling.letters(letters),
                );
            }
        }
    }

    fn machine(&mut self, at: usize) {
        let enforcement = self.enforcement;
        let machine = &enforcement.machines[at];
        let (level, bindings) = (machine.level + 1, bindings(enforcement, at));
        self.heading(&format!(
            "machine {}, of [{level}], bound by {bindings}",
            machine.name
        ));
        for input in &machine.inputs {
            self.quote("hears", enforcement.triggers[input.trigger].trigger.span);
        }
        let alphabet = &enforcement.refinement.levels[machine.level].alphabet;
        let events: BTreeSet<_> = alphabet.iter().map(|it| &it.event).collect();
        if let Some(leaf) = leaves_of(enforcement, at).first() {
            let checks = leaf.binding.checks.iter().map(|it| (&it.event, it.span));
            let updates = leaf.binding.updates.iter().map(|it| (&it.event, it.span));
            for (_, span) in checks
                .chain(updates)
                .filter(|it| events.contains(&it.0.text))
            {
                self.quote("inserts", span);
            }
            for (event, reason) in &leaf.binding.absent {
                if events.contains(&event.text) {
                    self.field(
                        "assumes",
                        &format!("there is no `{}`: {reason}", event.text),
                    );
                }
            }
        }
        let first = self.lines.len();
        self.language(&machine.language, &Spelling::of_machine(machine));
        let constants = constants(&enforcement.refinement.levels[machine.level]);
        if !constants.is_empty()
            && self.lines[first..]
                .iter()
                .any(|it| it.contains("(_") || it.contains(" _"))
        {
            self.field("", &format!("where `_` is none of {constants}"));
        }
        self.field("table", &states(machine.table.next.len()));
        self.field("back ends", &back_ends(enforcement, at));
    }

    fn place(&self, span: Span) -> String {
        let (line, column) = self.sources.position(span.file, span.start);
        format!(
            "{}:{line}:{column}",
            self.sources.get(span.file).path.display()
        )
    }

    fn quote(&mut self, label: &str, span: Span) {
        let words: Vec<_> = self.sources.text(span).split_whitespace().collect();
        self.field(label, words.join(" ").trim_end_matches(';'));
    }

    fn heading(&mut self, heading: &str) {
        self.lines.extend([String::new(), heading.to_owned()]);
    }

    fn indented(&mut self, lines: Vec<String>) {
        self.lines.extend(lines.iter().map(|it| format!("  {it}")));
    }

    fn field(&mut self, label: &str, text: &str) {
        self.wrapped(&format!("{:LABEL_WIDTH$}", format!("  {label}")), text);
    }

    /// Writes nothing if there is no text.
    fn wrapped(&mut self, margin: &str, text: &str) {
        let width = |text: &str| text.chars().count();
        let mut words = text.split_whitespace();
        let Some(first) = words.next() else { return };
        let mut line = format!("{margin}{first}");
        for word in words {
            if width(&line) + 1 + width(word) > WIDTH {
                self.lines.push(line);
                line = " ".repeat(width(margin) - 1);
            }
            line = line + " " + word;
        }
        self.lines.push(line);
    }
}

fn states(count: usize) -> String {
    format!("{count} state{}", if count == 1 { "" } else { "s" })
}
