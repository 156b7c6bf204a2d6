//! What an observer has of one run.

use orhalt_ir::Secrecy;

use super::sight::{Blind, Spot};
use super::{Leaf, Marks, Sight, Twin};
use crate::execute::{Disclosure, Event, EventKind, Inputs, Machine, Outlet, Run};
use crate::memory::State;
use crate::term::{Symbol, Term};
use crate::witness::parameter_name;

/// The public side of one execution.
pub struct View {
    /// The symbols that two runs with the same public inputs share.
    shared: Vec<Symbol>,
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
    /// Code that may do anything.
    pub unknowns: Vec<Event>,
    pub disclosures: Vec<Shown>,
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
            wraps: match machine.subject().typing.index.has_overflow_checks {
                true => seen(EventKind::Wrap),
                false => Vec::new(),
            },
            unknowns: unknowns
                .chain(events(EventKind::Unknown))
                .cloned()
                .collect(),
            disclosures: disclosures.map(|it| Shown::of(machine, it)).collect(),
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
        for leaf in &entry.leaves {
            let is_index = |it: &Symbol| leaf.spot.bounds.iter().any(|(index, _)| index == it);
            (self.shared).extend(leaf.term.symbols().into_iter().filter(|it| !is_index(it)));
        }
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

    pub fn twin(&self) -> Twin {
        Twin::sharing(self.shared.iter().copied())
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
        Self {
            disclosure: disclosure.clone(),
            is_blind: Term::any(blinds(machine, &sight).iter().map(|it| it.spot.guard)),
            leaves: sight.leaves,
        }
    }

    pub fn agree(&self, twin: &Twin) -> Term {
        Term::all(self.leaves.iter().map(|it| twin.agree(it)))
    }
}

/// Floats that were only moved about inside other values are equal if their ranks are: to choose
/// between two of one rank takes a comparison or a constant.
fn blinds(machine: &Machine<'_, '_>, sight: &Sight<'_, '_>) -> Vec<Blind> {
    let floats = sight.floats.iter().filter(|_| machine.has_used_float);
    sight.blinds.iter().chain(floats).cloned().collect()
}
