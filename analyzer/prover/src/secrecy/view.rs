//! What an observer has of one run.

use std::ops::Range;

use orhalt_ir::Secrecy;

use super::sight::{Blind, Spot};
use super::{Leaf, Marks, Sight};
use crate::execute::{Computation, Disclosure, Event, EventKind, Inputs, Machine, Outlet, Run};
use crate::memory::State;
use crate::term::{Symbol, Term};
use crate::witness::parameter_name;

/// The public side of one execution.
pub struct View {
    /// The symbols that two runs with the same public inputs share.
    pub(super) shared: Vec<Symbol>,
    pub has_secret: bool,
    /// The path to the return, past every check.
    pub exit: Term,
    /// The public parts of the result and of what was lent, each with its parameter's position.
    pub outputs: Vec<(Option<usize>, Leaf)>,
    /// The public outputs, or parts of them, that cannot be compared.
    pub blinds: Vec<Blind>,
    /// The panics and halts that it can see, and the overflows that may be panics after all.
    pub failures: Vec<Event>,
    pub wraps: Vec<Event>,
    /// The destructors that those may run.
    pub cleanups: Vec<Event>,
    /// Code that may do anything.
    pub unknowns: Vec<Event>,
    pub disclosures: Vec<Shown>,
    pub computations: Vec<Computed>,
}

/// A computation, taken apart.
pub struct Computed {
    pub made: Range<Symbol>,
    pub entry: Term,
    pub path: Term,
    /// Where the leaves are not all that its arguments have.
    pub is_blind: Term,
    pub arguments: Vec<Leaf>,
    pub outcome: Vec<Leaf>,
}

/// A disclosure, taken apart.
pub struct Shown {
    pub disclosure: Disclosure,
    pub leaves: Vec<Leaf>,
    /// Where the leaves are not all that it has.
    pub is_blind: Term,
}

impl View {
    /// `exit` is the path on which the run has passed its own checks.
    pub fn of(
        machine: &Machine<'_, '_>,
        (inputs, run, exit): (&Inputs, &Run<'_>, Term),
        secrecy: &Secrecy,
        marks: &Marks,
    ) -> Self {
        let admission = run.admission.iter().flat_map(|(_, events)| events);
        let events = |kind| {
            machine
                .trace
                .events
                .iter()
                .filter(move |it| it.kind == kind)
        };
        let seen = |kind| Vec::from_iter(events(kind).filter(|_| !secrecy.ignores_panics).cloned());
        let disclosures = machine.trace.disclosures.iter();
        let disclosures =
            disclosures.filter(|it| it.outlet != Outlet::Message || !secrecy.ignores_panics);
        let unknowns = admission.filter(|it| it.kind == EventKind::Unknown);
        let mut view = Self {
            shared: machine.common_symbols(),
            has_secret: !secrecy.parameters.is_empty(),
            exit,
            outputs: Vec::new(),
            blinds: Vec::new(),
            failures: seen(EventKind::Failure),
            cleanups: seen(EventKind::Cleanup),
            wraps: match machine.subject().typing.index.has_overflow_checks {
                true => seen(EventKind::Wrap),
                false => Vec::new(),
            },
            unknowns: unknowns
                .chain(events(EventKind::Unknown))
                .cloned()
                .collect(),
            disclosures: disclosures.map(|it| Shown::of(machine, it)).collect(),
            computations: Vec::from_iter(
                machine
                    .trace
                    .computations
                    .iter()
                    .map(|it| Computed::of(machine, it)),
            ),
        };
        if let Some((state, result)) = run.exit.as_ref().filter(|_| !secrecy.is_result_secret) {
            let mut sight = Sight::new(machine.subject().typing, marks, state);
            sight.add(result, &run.result_type, Spot::new("result"));
            view.add_output(machine, None, sight);
        }
        for at in (0..inputs.values.len()).filter(|at| !secrecy.parameters.contains(at)) {
            view.add_parameter(machine, (inputs, run), marks, at);
        }
        view
    }

    /// A public parameter is shared, and all that it lends is an output.
    fn add_parameter(
        &mut self,
        machine: &Machine<'_, '_>,
        (inputs, run): (&Inputs, &Run<'_>),
        marks: &Marks,
        at: usize,
    ) {
        let subject = machine.subject();
        let mut entry = Sight::new(subject.typing, marks, &inputs.state);
        let name = parameter_name(subject.item.function, at);
        entry.add(&inputs.values[at], &inputs.types[at], Spot::new(name));
        self.has_secret |= entry.has_secret;
        (self.shared).extend(entry.leaves.iter().flat_map(|it| it.symbols(it.term)));
        let unseen = entry.blinds.into_iter();
        (self.blinds).extend(unseen.filter(|it| it.may_be_written(subject.typing)));
        if let Some((state, _)) = &run.exit {
            let mut exit = Sight::new(subject.typing, marks, state);
            for (spot, pointer) in entry.pointers {
                exit.add_target(&pointer, spot);
            }
            self.add_output(machine, Some(at), exit);
        }
    }

    fn add_output(&mut self, machine: &Machine<'_, '_>, at: Option<usize>, sight: Sight<'_, '_>) {
        self.blinds.extend(blinds(machine, &sight));
        (self.outputs).extend(sight.leaves.into_iter().map(|it| (at, it)));
    }

    /// That the run comes to an end that the observer can see.
    pub fn ends(&self) -> Term {
        self.exit | Term::any(self.failures.iter().map(|it| it.condition))
    }
}

impl Shown {
    fn of(machine: &Machine<'_, '_>, disclosure: &Disclosure) -> Self {
        let (marks, state) = (Marks::default(), State::default());
        let mut sight = Sight::new(machine.subject().typing, &marks, &state);
        sight.add(&disclosure.value, &disclosure.ty, Spot::new(""));
        let mut is_blind = Term::any(blinds(machine, &sight).iter().map(|it| it.spot.guard));
        // A model may hold more than the value does, such as what an iterator has passed.
        if disclosure.outlet != Outlet::Message {
            let count = sight.leaves.len();
            sight.leaves.retain(|it| it.spot.is_telling);
            is_blind = is_blind | Term::bool(sight.leaves.len() < count);
        }
        Self {
            disclosure: disclosure.clone(),
            is_blind,
            leaves: sight.leaves,
        }
    }
}

impl Computed {
    fn of(machine: &Machine<'_, '_>, computation: &Computation) -> Self {
        let (typing, marks, state) = (machine.subject().typing, Marks::default(), State::default());
        let mut sight = Sight::new(typing, &marks, &state);
        for (value, ty) in &computation.arguments {
            sight.add(value, ty, Spot::new(""));
        }
        // A guard in a sequence has an index, and may hold at any.
        let blinds = sight.blinds.iter().chain(&sight.floats).map(|it| &it.spot);
        let is_blind = Term::any(blinds.map(|it| it.guard | Term::bool(!it.bounds.is_empty())));
        Self {
            made: computation.made.clone(),
            entry: computation.entry,
            path: computation.path,
            is_blind,
            arguments: sight.leaves,
            outcome: Sight::leaves_of(typing, &computation.outcome),
        }
    }
}

/// Floats that were only moved about inside other values are equal if their ranks are: to choose
/// between two of one rank takes a comparison or a constant.
fn blinds(machine: &Machine<'_, '_>, sight: &Sight<'_, '_>) -> Vec<Blind> {
    let floats = sight.floats.iter().filter(|_| machine.has_used_float);
    sight.blinds.iter().chain(floats).cloned().collect()
}
