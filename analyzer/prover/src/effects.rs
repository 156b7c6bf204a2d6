//! Says whether running a function could touch anything beyond its arguments.

use std::thread;

use orhalt_ir::{ClauseKind, Name, Program};
use orhalt_obligations::Remark;

use crate::execute::{EventKind, Flow, Machine, Mode, Purpose, Standings, Subject, clauses};
use crate::index::Index;
use crate::remark::remark;
use crate::schedule::STACK_BYTES;
use crate::typing::Typing;

/// Looks for outside effects in the functions of one program.
pub struct Effects<'p>(Index<'p>);

impl<'p> Effects<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self(Index::new(program))
    }

    /// The first thing that may have an effect, on any input, in the function or its predicates.
    pub fn of(&self, function: &Name) -> Option<Remark> {
        let item = self.0.function(function)?;
        let search = || {
            let (typing, standings) = (
                &Typing::new(&self.0, &item.function.generics.bounds),
                &Standings::new(),
            );
            let mode = Mode {
                purpose: Purpose::Proof { modular: false },
                overflow_panics: false,
            };
            let mut machine = Machine::new(
                Subject {
                    duty: None,
                    typing,
                    standings,
                    item,
                },
                mode,
            );
            first_effect(&mut machine)
                .unwrap_or_else(|stop| Some(Remark::from(&*machine.cause_of(stop))))
        };
        thread::scope(|scope| {
            let thread = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, search);
            let found = thread.ok().and_then(|it| it.join().ok());
            found.unwrap_or_else(|| {
                Some(remark("internal", "the prover failed", &item.function.span))
            })
        })
    }
}

fn first_effect(machine: &mut Machine<'_, '_>) -> Flow<Option<Remark>> {
    let (subject, inputs) = (machine.subject(), machine.inputs(None)?);
    let run = machine.start(&inputs)?;
    machine.finish(&run)?;
    machine.discard(&inputs, &run)?;
    let mut events: Vec<_> = run
        .admission
        .iter()
        .flat_map(|(_, events)| events.clone())
        .collect();
    for at in clauses(subject.item, ClauseKind::Satisfies) {
        events.extend(
            machine
                .own_meaning(&run, at)
                .into_iter()
                .flat_map(|it| it.events),
        );
    }
    // A recursive call runs code that was followed already.
    let mut events = events.iter().chain(&machine.trace.events);
    let effect = events.find(|it| it.kind == EventKind::Unknown && it.cause.code != "recursion");
    Ok(effect.map(|it| Remark::from(&*it.cause)))
}
