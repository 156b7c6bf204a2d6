//! Decides which levels say too little or too much, and which of that is waived.

use std::collections::BTreeSet;

use super::levels::Stage;
use super::loss::{self, Loss};
use super::words::{everything, suggest};
use super::{Level, Vacuity, VacuityKind};
use crate::language::{Automaton, TooLarge, Word};
use crate::syntax::{Name, Waiver};
use crate::{Diagnostic, Link, Operator};

pub(super) struct Finding {
    pub vacuity: Vacuity,
    /// A waiver of any of these covers it.
    pub events: Vec<String>,
}

/// In the order of the levels. A check that meets a limit is an error, never a pass.
pub(super) fn of_levels(
    stages: &[Stage],
    leaves: &Link<usize>,
) -> Result<Vec<Finding>, Diagnostic> {
    let give_up = |level: usize, cause: TooLarge| {
        let name = name(&stages[level].level);
        let message = format!("`{}` is too large to check for vacuity: {cause}", name.text);
        Diagnostic::new(name.span, message).help("split the policy into smaller ones under `BOTH`")
    };
    let (mut forbidden, mut losses) = (Vec::new(), Vec::new());
    for (at, stage) in stages.iter().enumerate() {
        let language = &stage.level.language;
        let word = everything(language.letters).difference(language);
        forbidden.push(word.map_err(|it| give_up(at, it))?);
        losses.extend(loss::at(stages, at).map_err(|it| give_up(at, it))?);
    }
    let counter = Counter {
        stages,
        losses: &losses,
    };
    let roots = (0..stages.len()).filter(|it| stages[*it].level.parents.is_empty());
    let counted: BTreeSet<_> = roots
        .filter_map(|it| counter.count(leaves, it))
        .flatten()
        .collect();

    let mut findings = Vec::new();
    for (at, stage) in stages.iter().enumerate() {
        let is_universal = forbidden[at].is_none();
        let before = findings.len();
        for (number, loss) in losses.iter().enumerate().filter(|it| it.1.level == at) {
            if is_universal || counted.contains(&number) {
                findings.push(lost(&stage.level, loss, is_universal));
            }
        }
        if findings.len() == before {
            findings.extend(extreme(stages, at, &forbidden));
        }
    }
    Ok(findings)
}

fn name(level: &Level) -> &Name {
    level.step.as_ref().unwrap_or(&level.policy)
}

fn lost(level: &Level, loss: &Loss, is_universal: bool) -> Finding {
    let (step, policy) = (&name(level).text, &level.policy.text);
    let Loss { event, witness, .. } = loss;
    let (kind, message) = if is_universal {
        let message = format!("`{step}` loses `{event}`, and `{policy}` then allows everything");
        (VacuityKind::Universal, message)
    } else {
        (
            VacuityKind::Lost,
            format!("`{step}` loses `{event}` of `{policy}`"),
        )
    };
    let message = format!("{message}: {witness}");
    Finding {
        vacuity: Vacuity {
            kind,
            level: loss.level,
            message,
            span: loss.span,
            waiver: None,
        },
        events: vec![event.clone()],
    }
}

/// A level that is the first to be empty or universal. `forbidden` has a word for each that is not
/// universal.
fn extreme(stages: &[Stage], at: usize, forbidden: &[Option<Word>]) -> Option<Finding> {
    let level = &stages[at].level;
    let (policy, letters) = (&level.policy.text, level.language.letters);
    let events = |level: usize| stages[level].alphabet.events.keys().cloned().collect();
    // No step empties a language.
    let (kind, message, events) = if level.parents.is_empty() && level.language.example().is_none()
    {
        let message = format!("`{policy}` allows no run at all, not even one without events");
        (VacuityKind::Empty, message, Vec::new())
    } else if forbidden[at].is_some() {
        return None;
    } else if level.parents.is_empty() {
        let word = level.spell(&one_of_each(level, letters));
        let message = format!("`{policy}` allows everything, such as `{word}`");
        (VacuityKind::Universal, message, events(at))
    } else {
        let mut parents = level.parents.iter();
        let (parent, word) = parents.find_map(|it| Some((*it, forbidden[*it].as_ref()?)))?;
        let (step, word) = (&name(level).text, stages[parent].level.spell(word));
        let message =
            format!("after `{step}`, `{policy}` allows everything; before, it forbade `{word}`");
        (VacuityKind::Universal, message, events(parent))
    };
    let vacuity = Vacuity {
        kind,
        level: at,
        message,
        span: name(level).span,
        waiver: None,
    };
    Some(Finding { vacuity, events })
}

/// The last few events backwards, which is seldom an order that was meant.
fn one_of_each(level: &Level, letters: u32) -> Word {
    let mut prefix: Vec<_> = (0..letters).collect();
    prefix.dedup_by_key(|it| &level.alphabet[*it as usize].event);
    Word {
        prefix: prefix.into_iter().rev().take(4).collect(),
        cycle: Vec::new(),
    }
}

/// Finds the losses that no other branch makes up for.
struct Counter<'a> {
    stages: &'a [Stage],
    losses: &'a [Loss],
}

impl Counter<'_> {
    /// For one abstract policy, if the link has it. Another policy makes up for nothing.
    fn count(&self, link: &Link<usize>, root: usize) -> Option<BTreeSet<usize>> {
        let (operator, operands) = match link {
            Link::Join(operator, operands) => (operator, operands),
            Link::Leaf(level) => {
                let ancestors = self.ancestors(*level);
                let each =
                    (0..self.losses.len()).filter(|it| ancestors.contains(&self.losses[*it].level));
                return ancestors.contains(&root).then(|| each.collect());
            }
        };
        let mut branches: Vec<_> = operands
            .iter()
            .filter_map(|it| self.count(it, root))
            .collect();
        let last = branches.pop()?;
        let all = branches.iter().chain([&last]);
        let any: BTreeSet<_> = all.clone().flatten().copied().collect();
        Some(match operator {
            Operator::Either => any,
            // A premise that allows more only asks for more.
            Operator::Imp => last.clone(),
            Operator::Both => {
                let has = |branch: &BTreeSet<usize>, loss: usize| {
                    branch.contains(&loss) || branch.iter().any(|it| self.overlap(loss, *it))
                };
                any.into_iter()
                    .filter(|loss| all.clone().all(|it| has(it, *loss)))
                    .collect()
            }
        })
    }

    /// With the level itself.
    fn ancestors(&self, level: usize) -> BTreeSet<usize> {
        let (mut all, mut rest) = (BTreeSet::new(), vec![level]);
        while let Some(level) = rest.pop() {
            if all.insert(level) {
                rest.extend(&self.stages[level].level.parents);
            }
        }
        all
    }

    /// Whether two losses may let one word through, from before their branches part. If that cannot
    /// be worked out, they may.
    fn overlap(&self, one: usize, other: usize) -> bool {
        let (one, other) = (&self.losses[one], &self.losses[other]);
        let precedes = |one: &Loss, other: &Loss| self.ancestors(other.level).contains(&one.level);
        if precedes(one, other) || precedes(other, one) {
            return false;
        }
        let theirs = self.chain(other.from);
        let Some(fork) = self
            .chain(one.from)
            .into_iter()
            .find(|it| theirs.contains(it))
        else {
            return true;
        };
        let common = || {
            self.words_at(one, fork)?
                .intersection(&self.words_at(other, fork)?)
        };
        common().map_or(true, |it| it.example().is_some())
    }

    /// A level and those before it, as far back as maps lead.
    fn chain(&self, level: usize) -> Vec<usize> {
        let parent = |it: &usize| match self.stages[*it].level.parents.as_slice() {
            [parent] => Some(*parent),
            _ => None,
        };
        std::iter::successors(Some(level), parent).collect()
    }

    /// The words of an earlier level that can become the lost ones.
    fn words_at(&self, loss: &Loss, level: usize) -> Result<Automaton, TooLarge> {
        let chain = self.chain(loss.from);
        let mut steps = chain.windows(2).take_while(|it| it[0] != level);
        steps.try_fold(loss.words.clone(), |words, step| {
            loss::sources(
                &self.stages[step[1]].range,
                &self.stages[step[0]].rules,
                &words,
            )
        })
    }
}

/// Gives each finding its waiver. A waiver that is left over would hide a later mistake.
pub(super) fn waive(
    findings: Vec<Finding>,
    waivers: &[Waiver],
) -> Result<Vec<Vacuity>, Diagnostic> {
    for (at, waiver) in waivers.iter().enumerate() {
        let Name { text, span } = &waiver.event;
        if let Some(first) = waivers[..at].iter().find(|it| it.event.text == *text) {
            return Err(Diagnostic::new(*span, format!("`{text}` is waived twice"))
                .note(first.event.span, "it is first waived here")
                .help("remove one of them"));
        }
        let events = || {
            findings
                .iter()
                .flat_map(|it| &it.events)
                .map(String::as_str)
        };
        if !events().any(|it| it == text) {
            let help = match events().next() {
                Some(_) => suggest(text, events(), "remove it, or waive one of"),
                None => "remove the waiver".to_owned(),
            };
            let message = format!("this waives nothing: the configuration does not lose `{text}`");
            return Err(Diagnostic::new(*span, message).help(help));
        }
    }
    let waived = |finding: Finding| Vacuity {
        waiver: waivers
            .iter()
            .find(|it| finding.events.contains(&it.event.text))
            .cloned(),
        ..finding.vacuity
    };
    Ok(findings.into_iter().map(waived).collect())
}
