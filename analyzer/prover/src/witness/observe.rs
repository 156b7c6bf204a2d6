//! Runs a function, and says under which condition it does what is sought.

use std::rc::Rc;

use orhalt_ir::{Mutability, Type};

use crate::execute::{Breach, Cause, Duty, Event, EventKind, Inputs, Judgement, Machine};
use crate::memory::Value;
use crate::term::Term;

/// What an execution is sought to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Pass every check and return.
    Return,
    /// Meet the `requires`, and then panic, overflow or halt.
    Panic,
    /// Pass every check, and break the definition of this clause.
    Broken(usize),
    /// Fail the check of this clause.
    Halts(usize),
    /// Pass every check, and leave a value that breaks this clause of a struct.
    Breach(usize),
    /// Make a call that does not meet the subject's duty.
    Duty,
}

pub(super) struct Observation {
    /// Each way of meeting the aim.
    ways: Vec<(Term, Rc<Cause>)>,
    /// Where some step was not followed.
    doubt: Term,
    /// What the body gave back: the result under `None`, and each `&mut` under its position.
    pub outputs: Vec<(Option<usize>, Value, Type)>,
}

impl Observation {
    pub fn condition(&self) -> Term {
        Term::any(self.ways.iter().map(|(condition, _)| *condition)) & !self.doubt
    }

    /// How the aim is met, if that is certain.
    pub fn cause(&self) -> Option<&Rc<Cause>> {
        let way = self
            .ways
            .iter()
            .find(|(condition, _)| *condition == Term::TRUE);
        way.filter(|_| self.doubt == Term::FALSE)
            .map(|(_, cause)| cause)
    }
}

pub(super) fn observe(
    machine: &mut Machine<'_, '_>,
    inputs: &Inputs,
    aim: Aim,
) -> Option<Observation> {
    let subject = machine.subject();
    if let Aim::Breach(row) = aim {
        machine.watched = Some(row);
    }
    let run = machine.start(inputs).ok()?;
    let mut events: Vec<Event> = run
        .admission
        .iter()
        .flat_map(|(_, events)| events.clone())
        .collect();
    let failures = |events: &[Event]| {
        let failures = events.iter().filter(|it| it.kind == EventKind::Failure);
        failures
            .map(|it| (it.condition, it.cause.clone()))
            .collect::<Vec<_>>()
    };
    let cause = |code, message: &str, span: &orhalt_ir::Span| {
        Rc::new(Cause {
            code,
            message: message.to_owned(),
            span: span.clone(),
        })
    };
    let mut denials = |judgement: Option<Judgement>, path: Term, cause: Rc<Cause>| {
        let Some(judgement) = judgement else {
            return Vec::new();
        };
        let mut ways = failures(&judgement.events);
        ways.push((judgement.fails, cause));
        events.extend(judgement.events);
        ways.into_iter()
            .map(|(condition, cause)| (condition & path, cause))
            .collect()
    };
    let ways = match aim {
        Aim::Return => vec![(
            machine.finish(&run).ok()?,
            cause("return", "it returns", &subject.item.function.span),
        )],
        Aim::Panic => {
            machine.finish(&run).ok()?;
            failures(&machine.trace.events)
        }
        Aim::Duty => {
            let mut ways: Vec<_> = failures(&machine.trace.events);
            ways.retain(|it| it.1.code == Duty::UNMET);
            ways
        }
        Aim::Broken(row) => {
            let cause = cause(
                "false",
                "the definition returns false",
                &subject.meaning(row).definition?.span,
            );
            denials(
                machine.own_meaning(&run, row),
                machine.finish(&run).ok()?,
                cause,
            )
        }
        Aim::Breach(_) => {
            let returns = machine.finish(&run).ok()?;
            let events = machine.trace.events.iter();
            let certain = events.filter(|it| it.kind == EventKind::Breach(Breach::Certain));
            certain
                .map(|it| (it.condition & returns, it.cause.clone()))
                .collect()
        }
        Aim::Halts(row) => {
            let cause = cause(
                "halt",
                "the checker rejects the result",
                &subject.meaning(row).checker?.span,
            );
            let path = run
                .exit
                .as_ref()
                .map_or(Term::FALSE, |(state, _)| state.path.term());
            denials(machine.own_check(&run, row), path, cause)
        }
    };
    let is_doubtful = |event: &&Event| match aim {
        // Unknown code is taken to return, but code that was given up on is not.
        Aim::Return => matches!(event.cause.code, "recursion" | "too-large"),
        _ => event.kind == EventKind::Unknown,
    };
    let doubts = events
        .iter()
        .chain(&machine.trace.events)
        .filter(is_doubtful);
    let mut outputs = Vec::new();
    if let Some((state, result)) = &run.exit {
        let is_written = |ty: &Type| matches!(ty, Type::Reference(Mutability::Mutable, _));
        let written = inputs
            .values
            .iter()
            .zip(&inputs.types)
            .enumerate()
            .filter(|(_, (_, ty))| is_written(ty));
        let all = written.map(|(at, (value, ty))| (Some(at), value, ty));
        for (at, value, ty) in [(None, result, &run.result_type)].into_iter().chain(all) {
            outputs.push((
                at,
                state.freeze(value).unwrap_or(Value::Unknown),
                ty.clone(),
            ));
        }
    }
    Some(Observation {
        ways,
        doubt: Term::any(doubts.map(|it| it.condition)),
        outputs,
    })
}
