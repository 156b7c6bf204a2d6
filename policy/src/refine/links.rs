//! Finds operators whose operands contradict each other, or cannot fail together.
//!
//! These are hints beyond the check of each level. Operands that are sliced in different ways, or
//! whose product would be large, are not compared.

use super::join::{Foreign, Joined, joined};
use super::vacuity::Finding;
use super::words::{everything, letters_in, spell};
use super::{Leaf, Level, Vacuity, VacuityKind, last_levels};
use crate::language::{Automaton, State, Word};
use crate::{Link, Operator, Span};

/// Of the product of the operands, before it is built.
const MOST_STATES: usize = 256;
/// Of one `BOTH`, for each two of them to be compared.
const MOST_OPERANDS: usize = 32;

pub(super) struct Links<'a> {
    pub levels: &'a [&'a Level],
    pub span: Span,
    pub findings: Vec<Finding>,
}

impl Links<'_> {
    /// The operators between abstract policies.
    pub fn policies(&mut self, link: &Link<usize>) {
        let Link::Join(operator, operands) = link else {
            return;
        };
        let before = self.findings.len();
        operands.iter().for_each(|it| self.policies(it));
        let finding = match operator {
            Operator::Both if self.findings.len() == before => self.contradiction(link),
            Operator::Either | Operator::Imp if !self.has_failed() => self.tautology(link),
            _ => None,
        };
        self.findings.extend(finding);
    }

    /// An `IMP` of a configuration can put a policy on both its sides. Events of one name are the
    /// same only if the bindings are.
    pub fn configuration(&mut self, link: &Link<Leaf>) {
        let Link::Join(operator, operands) = link else {
            return;
        };
        operands.iter().for_each(|it| self.configuration(it));
        let is_alike = link
            .leaves()
            .windows(2)
            .all(|it| it[0].bindings == it[1].bindings);
        if *operator == Operator::Imp && is_alike && !self.has_failed() {
            self.findings.extend(self.tautology(&last_levels(link)));
        }
    }

    /// One finding that cannot be waived is enough. Those around it would only repeat it.
    fn has_failed(&self) -> bool {
        self.findings.iter().any(|it| it.events.is_empty())
    }

    fn contradiction(&self, link: &Link<usize>) -> Option<Finding> {
        let mut parts = conjuncts(link);
        parts.truncate(MOST_OPERANDS);
        for (at, one) in parts.iter().enumerate() {
            for other in &parts[..at] {
                let pair = Link::Join(Operator::Both, vec![(*other).clone(), (*one).clone()]);
                if let Some(finding) = self.clash(&pair) {
                    return Some(finding);
                }
            }
        }
        self.clash(link).filter(|_| parts.len() > 2)
    }

    /// Whether operands that each allow some event allow none together.
    fn clash(&self, link: &Link<usize>) -> Option<Finding> {
        let parts = conjuncts(link);
        let all = self.join(link, parts.iter().all(|it| matches!(it, Link::Leaf(_))))?;
        if !letters_in(&all.language).is_empty() {
            return None;
        }
        let is_empty = !all.language.accepts(&Word::default());
        let mut examples = Vec::new();
        for part in parts {
            let Joined { alphabet, language } = self.join(part, true)?;
            let some = language
                .intersection(&not_empty(language.letters))
                .ok()?
                .example();
            let word = some.or_else(|| language.example().filter(|_| is_empty))?;
            examples.push(format!(
                "{} allows `{}`",
                self.name(part),
                spell(&alphabet, &word)
            ));
        }
        let what = if is_empty {
            "no run at all"
        } else {
            "no event at all"
        };
        let message = format!(
            "{} allows {what}, though {}",
            self.name(link),
            examples.join(" and ")
        );
        let events = all
            .alphabet
            .into_iter()
            .map(|it| it.event)
            .filter(|_| !is_empty);
        Some(self.finding(VacuityKind::Empty, link, message, events.collect()))
    }

    fn tautology(&self, link: &Link<usize>) -> Option<Finding> {
        let Link::Join(operator, operands) = link else {
            return None;
        };
        let is_plain = |it| conjuncts(it).iter().all(|it| matches!(it, Link::Leaf(_)));
        let all = self.join(
            link,
            *operator == Operator::Imp && operands.iter().all(is_plain),
        )?;
        if everything(all.language.letters)
            .difference(&all.language)
            .ok()?
            .is_some()
        {
            return None;
        }
        // An operand that allows everything is reported by itself.
        let part = operands.last()?;
        let Joined { alphabet, language } = self.join(part, true)?;
        let word = everything(language.letters).difference(&language).ok()??;
        let (name, part, word) = (self.name(link), self.name(part), spell(&alphabet, &word));
        let message = format!("{name} allows everything, even `{word}`, which {part} forbids");
        Some(self.finding(VacuityKind::Universal, link, message, Vec::new()))
    }

    /// `holds_by_slice` says whether what is found of one slice is true of whole runs.
    fn join(&self, link: &Link<usize>, holds_by_slice: bool) -> Option<Joined> {
        let levels: Vec<_> = link
            .leaves()
            .into_iter()
            .map(|it| self.levels[*it])
            .collect();
        let slicing = |level: &Level| {
            let mut keys: Vec<_> = level.keys.iter().map(|it| it.text.clone()).collect();
            keys.sort();
            (keys, level.is_per_thread)
        };
        let first = slicing(levels[0]);
        let is_whole = first.0.is_empty() && !first.1;
        let mut distinct = link.leaves();
        distinct.sort_unstable();
        distinct.dedup();
        let states = distinct
            .iter()
            .map(|it| self.levels[**it].language.states.len());
        let can_join = (is_whole || holds_by_slice)
            && levels.iter().all(|it| slicing(it) == first)
            && states.fold(1, usize::saturating_mul) <= MOST_STATES;
        can_join.then(|| joined(self.levels, link, Foreign::Ignored).ok())?
    }

    fn name(&self, link: &Link<usize>) -> String {
        format!("`{}`", self.written(link))
    }

    fn written(&self, link: &Link<usize>) -> String {
        match link {
            Link::Leaf(level) => self.levels[*level].policy.text.clone(),
            Link::Join(operator, operands) => {
                let operands: Vec<_> = operands.iter().map(|it| self.written(it)).collect();
                format!("{operator}({})", operands.join(", "))
            }
        }
    }

    fn finding(
        &self,
        kind: VacuityKind,
        link: &Link<usize>,
        message: String,
        events: Vec<String>,
    ) -> Finding {
        let level = *link.leaves()[0];
        Finding {
            vacuity: Vacuity {
                kind,
                level,
                message,
                span: self.span,
                waiver: None,
            },
            events,
        }
    }
}

fn conjuncts(link: &Link<usize>) -> Vec<&Link<usize>> {
    match link {
        Link::Join(Operator::Both, operands) => operands.iter().flat_map(conjuncts).collect(),
        _ => vec![link],
    }
}

/// Every word but the empty one.
fn not_empty(letters: u32) -> Automaton {
    let mut words = everything(letters);
    let first = State {
        edges: words.states[0].edges.clone(),
        ..Default::default()
    };
    words.states.push(first);
    words.starts = vec![1];
    words
}
