//! One execution that covers all real ones, and the ways in which it could break a row.

use std::collections::BTreeMap;
use std::rc::Rc;

use orhalt_ir::ClauseKind;
use orhalt_obligations::{Basis, Remark};

use crate::execute::{
    Cause, Event, EventKind, Flow, Inputs, Judgement, Machine, Mode, Noting, Purpose, Run, Subject,
    clauses,
};
use crate::term::Term;

pub(super) struct Attempt<'a, 'p> {
    pub subject: Subject<'a, 'p>,
    pub machine: Machine<'a, 'p>,
    pub inputs: Inputs,
    pub run: Run<'p>,
    /// The path to the return, with each of the function's own rows under its switch.
    pub exit: Term,
    /// Of each `satisfies` row that has one.
    pub meanings: BTreeMap<usize, Judgement>,
    pub checks: BTreeMap<usize, Judgement>,
}

/// One way to break a row.
#[derive(Clone)]
pub(super) struct Case {
    pub condition: Term,
    /// The part of the condition that is not just the way there.
    pub core: Term,
    /// Unless the predicate simply says no.
    pub event: Option<(EventKind, Rc<Cause>)>,
}

impl From<&Event> for Case {
    fn from(event: &Event) -> Self {
        Self {
            condition: event.condition,
            core: event.condition,
            event: Some((event.kind, event.cause.clone())),
        }
    }
}

impl<'a, 'p> Attempt<'a, 'p> {
    /// Runs the body as the profile has it, and evaluates the predicates.
    pub fn of_predicates(subject: Subject<'a, 'p>, modular: bool) -> Result<Self, Remark> {
        let mut this = Self::start(machine(subject, modular, false))?;
        let mut lemmas = vec![this.exit];
        for at in clauses(subject.item, ClauseKind::Satisfies) {
            if let Some(meaning) = this.machine.own_meaning(&this.run, at) {
                lemmas.push(
                    this.machine
                        .own_switch(at, Basis::Proof)
                        .implies(meaning.holds),
                );
                if subject.rests_on_signoff(at) {
                    let switch = this.machine.own_switch(at, Basis::Signoff);
                    lemmas.push(switch.implies(meaning.holds));
                }
                this.meanings.insert(at, meaning);
            }
            if let Some(check) = this.machine.own_check(&this.run, at) {
                lemmas.push(
                    this.machine
                        .own_switch(at, Basis::Check)
                        .implies(check.lemma()),
                );
                this.checks.insert(at, check);
            }
        }
        this.exit = Term::all(lemmas);
        Ok(this)
    }

    /// Runs the body while it is watched for the struct of one row, and then that row's own check.
    pub fn of_writer(subject: Subject<'a, 'p>, modular: bool, row: usize) -> Result<Self, Remark> {
        let mut machine = machine(subject, modular, false);
        machine.watched = Some(row);
        let mut this = Self::start(machine)?;
        if let Some(cause) = &this.run.stuck {
            return Err(Remark::from(&**cause));
        }
        if let Some(check) = this.machine.own_check(&this.run, row) {
            let switch = this.machine.own_switch(row, Basis::Check);
            this.exit = this.exit & switch.implies(check.lemma());
        }
        Ok(this)
    }

    /// Runs the body, with the subject's duty tested at each call.
    pub fn of_calls(subject: Subject<'a, 'p>) -> Result<Self, Remark> {
        let this = Self::start(machine(subject, false, false))?;
        match &this.run.stuck {
            Some(cause) => Err(Remark::from(&**cause)),
            None => Ok(this),
        }
    }

    /// Runs the body and its checks, with overflow as a panic.
    pub fn of_panics(subject: Subject<'a, 'p>, modular: bool) -> Result<Self, Remark> {
        Self::start(machine(subject, modular, true))?.finished()
    }

    /// Runs the body, all that it calls, and its checks, and notes what they disclose.
    pub fn of_disclosures(subject: Subject<'a, 'p>, noting: Noting) -> Result<Self, Remark> {
        let mut machine = machine(subject, false, false);
        machine.noting = noting;
        Self::start(machine)?.finished()
    }

    fn finished(mut self) -> Result<Self, Remark> {
        let exit = self.machine.finish(&self.run);
        self.exit = stuck(&self.machine, exit)?;
        Ok(self)
    }

    fn start(mut machine: Machine<'a, 'p>) -> Result<Self, Remark> {
        let started = machine
            .inputs(None)
            .and_then(|inputs| Ok((machine.start(&inputs)?, inputs)));
        let (run, inputs) = stuck(&machine, started)?;
        Ok(Self {
            subject: machine.subject(),
            machine,
            inputs,
            exit: run
                .exit
                .as_ref()
                .map_or(Term::FALSE, |(state, _)| state.path.term()),
            run,
            meanings: BTreeMap::new(),
            checks: BTreeMap::new(),
        })
    }

    /// All that the row's predicate may do other than return true.
    pub fn breaches(&self, row: usize) -> Vec<Case> {
        let Some(meaning) = self.meanings.get(&row) else {
            return Vec::new();
        };
        let denial = Case {
            condition: meaning.fails,
            core: meaning.fails,
            event: None,
        };
        let cases = meaning.events.iter().map(Case::from).chain([denial]);
        cases
            .map(|it| Case {
                condition: it.condition & self.exit,
                ..it
            })
            .collect()
    }

    /// All that may be a panic, an overflow or a halt.
    pub fn panics(&self) -> Vec<Case> {
        let events = self.machine.trace.events.iter();
        events
            .filter(|it| it.kind != EventKind::Endless)
            .map(Case::from)
            .collect()
    }
}

fn machine<'a, 'p>(
    subject: Subject<'a, 'p>,
    modular: bool,
    overflow_panics: bool,
) -> Machine<'a, 'p> {
    let mode = Mode {
        purpose: Purpose::Proof { modular },
        overflow_panics,
    };
    Machine::new(subject, mode)
}

fn stuck<T>(machine: &Machine<'_, '_>, flow: Flow<T>) -> Result<T, Remark> {
    flow.map_err(|stop| Remark::from(&*machine.cause_of(stop)))
}
