//! Runs a function and its predicates, and says under which condition each goal is reached.

use std::rc::Rc;

use orhalt_ir::ClauseKind;
use rustc_hash::FxHashMap;

use super::parameters::Parts;
use super::{Criterion, Goal, cases};
use crate::execute::{
    Cause, EventKind, Inputs, Machine, Mode, Probes, Purpose, Run, Subject, clauses,
};
use crate::term::Term;

/// The goals of one function, and how an execution is watched for them.
pub(super) struct Aims<'a, 'p> {
    pub subject: Subject<'a, 'p>,
    pub goals: Vec<Goal>,
    /// For each clause.
    probes: Vec<(usize, Rc<Probes>)>,
    /// The positions of the goals that are ends of types, by their text.
    ends: FxHashMap<String, usize>,
}

/// Whether an execution follows the function, or lets it return anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    Followed,
    Skipped,
}

/// What one execution shows.
pub(super) struct Sight<'p> {
    pub run: Run<'p>,
    /// Every checker of a `requires` is known to pass.
    pub admitted: Term,
    /// The path to the function's return.
    pub exit: Term,
    /// Every predicate gives an answer. Only a search may join this with `reached`: in a proof both
    /// are about the same arbitrary turn of a loop.
    pub answered: Term,
    /// For each goal.
    pub reached: Vec<Term>,
    /// For each clause, where its predicates run code that is not followed.
    pub unseen: FxHashMap<usize, Term>,
    /// Whether something is sure to panic, overflow or halt, other than the function's own checks.
    pub is_doomed: bool,
    /// Each step that was not followed.
    pub vague: Vec<Rc<Cause>>,
    pub parts: Parts,
}

impl<'a, 'p> Aims<'a, 'p> {
    /// `inputs` are arbitrary ones, if the function has any.
    pub fn new(subject: Subject<'a, 'p>, inputs: Option<&Inputs>) -> Self {
        let mut goals = Vec::new();
        let kinds = [ClauseKind::Requires, ClauseKind::Satisfies].into_iter();
        let probes = (kinds.flat_map(|kind| clauses(subject.item, kind)))
            .map(|clause| (clause, Rc::new(cases::list(subject, clause, &mut goals))))
            .collect();
        let mut ends = FxHashMap::default();
        let parts = inputs.map(|it| Parts::of(subject.typing, subject.item, it));
        for (text, _) in parts.unwrap_or_default().ends {
            ends.insert(text.clone(), goals.len());
            goals.push(Goal::new(Criterion::End, None, text));
        }
        Self {
            subject,
            goals,
            probes,
            ends,
        }
    }

    /// Overflow counts as a panic, so that a test passes in every profile.
    pub fn machine(&self, purpose: Purpose, body: Body) -> Machine<'a, 'p> {
        let mode = Mode {
            purpose,
            overflow_panics: true,
        };
        let mut machine = Machine::new(self.subject, mode);
        machine.skips_body = body == Body::Skipped;
        machine
    }

    pub fn watch(&self, machine: &mut Machine<'a, 'p>, inputs: &Inputs) -> Option<Sight<'p>> {
        let Subject { typing, item, .. } = self.subject;
        let run = machine.start(inputs).ok()?;
        let mut sight = Sight {
            admitted: run.admitted,
            exit: (run.exit.as_ref()).map_or(Term::FALSE, |(state, _)| state.path.term()),
            answered: Term::TRUE,
            reached: vec![Term::FALSE; self.goals.len()],
            unseen: FxHashMap::default(),
            is_doomed: false,
            vague: Vec::new(),
            parts: Parts::of(typing, item, inputs),
            run,
        };
        let mut events = machine.trace.events.clone();
        for (clause, probes) in &self.probes {
            let mut unseen = Term::FALSE;
            let judgements = machine.probe((inputs, &sight.run), *clause, probes);
            for event in judgements.iter().flat_map(|it| &it.events) {
                match event.kind {
                    EventKind::Reached(goal) => {
                        sight.reached[goal] = sight.reached[goal] | event.condition;
                    }
                    EventKind::Unknown => unseen = unseen | event.condition,
                    _ => {}
                }
            }
            if item.clauses()[*clause].kind == ClauseKind::Requires {
                let passes = Term::all(judgements.iter().map(|it| it.holds));
                sight.admitted = sight.admitted & passes & !unseen;
            }
            sight.answered =
                sight.answered & Term::all(judgements.iter().map(|it| it.holds | it.fails));
            sight.unseen.insert(*clause, unseen);
            events.extend(judgements.into_iter().flat_map(|it| it.events));
        }
        for (text, condition) in &sight.parts.ends {
            if let Some(goal) = self.ends.get(text) {
                sight.reached[*goal] = *condition;
            }
        }
        sight.is_doomed =
            (events.iter()).any(|it| it.kind == EventKind::Failure && it.condition == Term::TRUE);
        let unknown = events.iter().filter(|it| it.kind == EventKind::Unknown);
        let guesses = machine.trace.guesses.iter().map(|it| it.cause.clone());
        sight.vague = unknown.map(|it| it.cause.clone()).chain(guesses).collect();
        Some(sight)
    }
}
