//! Looks for two real runs that differ only in secrets, and that an observer can tell apart.
//!
//! A pair is one [`Example`] with every parameter twice. It counts only if running the function on
//! both halves, with every value known, gives the same releases and shows a difference.

use std::rc::Rc;

use orhalt_ir::{Secrecy, Type};
use orhalt_obligations::{Counterexample, Execution, Remark};

use super::example::Example;
use super::{ALL_FUEL, LARGEST, RANDOM_EXAMPLES, REPLAY_FUEL, RUNGS, SEARCH_FUEL, print, shrink};
use crate::execute::{Cause, Inputs, Machine, Mode, Noting, Outlet, Purpose, Run, Subject};
use crate::memory::{State, Value};
use crate::remark::remark;
use crate::secrecy::{self, Leaf, Marks, Relation, Sign, Twin, View, differences};
use crate::smt::{Answer, Effort, Oracle};
use crate::term::{Substitution, Term};

/// A search for two runs of one function.
pub struct PairFinder<'s, 'a, 'p> {
    subject: Subject<'a, 'p>,
    secrecy: &'s Secrecy,
    marks: &'s Marks,
    /// How many rungs were climbed.
    climbed: usize,
    fuel: usize,
}

/// One execution.
struct Seen<'p> {
    inputs: Inputs,
    run: Run<'p>,
    view: View,
    was_cut: bool,
}

/// How two runs differ.
struct Contrast {
    failure: Remark,
    /// The result, as `None`, and the parameters that differ on return.
    outputs: Vec<Option<usize>>,
}

impl<'s, 'a, 'p> PairFinder<'s, 'a, 'p> {
    pub fn new(subject: Subject<'a, 'p>, secrecy: &'s Secrecy, marks: &'s Marks) -> Self {
        Self {
            subject,
            secrecy,
            marks,
            climbed: 0,
            fuel: ALL_FUEL,
        }
    }

    fn machine(&self, turns: usize, fuel: usize) -> Machine<'a, 'p> {
        let mode = Mode {
            purpose: Purpose::Search { turns },
            overflow_panics: false,
        };
        let mut machine = Machine::new(self.subject, mode);
        (machine.fuel, machine.stops_at_unknown) = (fuel, true);
        machine.noting = Noting::Exactly;
        machine
    }

    fn observe(&self, machine: &mut Machine<'a, 'p>, inputs: Inputs) -> Option<Seen<'p>> {
        let run = machine.start(&inputs).ok()?;
        let exit = machine.finish(&run).ok().filter(|_| machine.fuel > 0)?;
        Some(Seen {
            view: View::of(machine, (&inputs, &run, exit), self.secrecy, self.marks),
            was_cut: machine.was_cut,
            inputs,
            run,
        })
    }

    /// Tries the inputs of one model of a formula, which may be about an abstraction.
    pub fn along(
        &mut self,
        oracle: &mut Oracle<'_>,
        formula: Term,
        inputs: &Inputs,
        twin: &Twin,
    ) -> Option<Example> {
        let (machine, both) = (&mut self.machine(0, REPLAY_FUEL), doubled(inputs, twin)?);
        let pair = self.align(&Example::solve(machine, oracle, formula, &both)?);
        self.contrast(&pair).map(|_| pair)
    }

    /// Tries the runs with very short sequences and loops; if `is_last`, longer and random ones too.
    pub fn search(&mut self, oracle: &mut Oracle<'_>, is_last: bool) -> Option<Example> {
        let top = if is_last { RUNGS.len() } else { 1 };
        while let Some(&(longest, turns)) = RUNGS[..top].get(self.climbed) {
            self.climbed += 1;
            let mut machine = self.machine(turns, SEARCH_FUEL);
            let inputs = machine.inputs(Some(longest)).ok()?;
            let Some(seen) = self.observe(&mut machine, inputs) else {
                break;
            };
            let twin = secrecy::twin(&seen.view, &[], &Substitution::default());
            let formula = self.formula(&seen.view, &twin);
            if formula.size() > LARGEST {
                break;
            }
            match oracle.ask(formula, &[], Effort::Full) {
                Answer::Possible(_) => match self.along(oracle, formula, &seen.inputs, &twin) {
                    Some(pair) => return Some(pair),
                    None => continue,
                },
                Answer::Impossible(_) => {}
                Answer::Unknown(_) => break,
            }
        }
        is_last.then(|| self.roll()).flatten()
    }

    fn formula(&self, view: &View, twin: &Twin) -> Term {
        let relation = Relation::new(view, twin, &[]);
        let all = differences(view, twin, &relation, (self.secrecy, Term::TRUE));
        let real = (all.iter()).filter(|it| !matches!(it.sign, Sign::Unknown(_) | Sign::Blind(..)));
        let is_followed = !Term::any(view.unknowns.iter().map(|it| it.condition));
        relation.strengthen(Term::any(real.map(|it| it.condition)) & twin.both(is_followed))
    }

    fn roll(&mut self) -> Option<Example> {
        let mut machine = self.machine(0, REPLAY_FUEL);
        let inputs = machine.inputs(Some(12)).ok()?;
        let both = doubled(&inputs, &Twin::sharing(machine.common_symbols()))?;
        (1..=RANDOM_EXAMPLES).find_map(|seed| {
            let pair = self.align(&Example::roll(&mut machine, &both, seed)?);
            self.contrast(&pair).map(|_| pair)
        })
    }

    /// The pair with all that is public in its second half as it is in the first.
    fn align(&self, pair: &Example) -> Example {
        let (mut pair, count) = (pair.clone(), pair.values.len() / 2);
        for at in (0..count).filter(|at| !self.secrecy.parameters.contains(at)) {
            let (own, other) = (&pair.values[at], &pair.values[count + at]);
            pair.values[count + at] = self.with_secrets(own, other, &pair.types[at], 0);
        }
        pair
    }

    /// The value with the secret fields of the other, where that has them.
    fn with_secrets(&self, own: &Value, other: &Value, ty: &Type, variant: usize) -> Value {
        let (typing, mut positions) = (self.subject.typing, 0..);
        let (fields, inner) = (typing.fields(ty, variant), typing.element(ty));
        let changed = own.map_children::<()>(&mut |part| {
            let at = positions.next().unwrap_or_default();
            let other = other.children().get(at).filter(|it| **it != Value::Absent);
            let part_type = match own {
                Value::Fields(_) => fields.as_ref().and_then(|it| it.get(at)),
                Value::Enum(..) => Some(ty),
                Value::List(..) => inner.as_ref(),
                _ => ty.pointee(),
            };
            Ok(match (own, other.zip(part_type)) {
                (_, None) => part.clone(),
                (Value::Fields(_), Some((other, _))) if self.marks.is_secret(ty, variant, at) => {
                    other.clone()
                }
                (Value::Enum(..), Some((other, _))) => self.with_secrets(part, other, ty, at),
                (_, Some((other, ty))) => self.with_secrets(part, other, ty, 0),
            })
        });
        changed.unwrap_or(Value::Unknown)
    }

    /// What the function does on one half, if no step of that is left open.
    fn replay(&mut self, half: &Example) -> Option<Seen<'p>> {
        let fuel = self.fuel.min(REPLAY_FUEL);
        let mut machine = self.machine(0, fuel);
        let seen = self.observe(&mut machine, half.inputs(self.subject.typing)?);
        self.fuel -= fuel - machine.fuel;
        seen.filter(|it| {
            let is_followed = it.view.unknowns.is_empty() && !it.was_cut;
            is_followed && it.run.admitted == Term::TRUE
        })
    }

    fn contrast(&mut self, pair: &Example) -> Option<Contrast> {
        let [one, other] = halves(pair);
        let (one, other) = (self.replay(&one)?.view, self.replay(&other)?.view);
        if !release_alike(&one, &other) {
            return None;
        }
        let failure = |message: String, cause: &Cause| Contrast {
            failure: remark("failure-leaks", message, &cause.span),
            outputs: Vec::new(),
        };
        match (ending(&one)?, ending(&other)?) {
            (None, None) => self.contrast_outputs(&one, &other),
            (Some(a), Some(b)) if (&a.span, &a.message) == (&b.span, &b.message) => {
                first_difference(&texts(&one), &texts(&other))?;
                Some(failure(
                    "the text of this panic depends on a secret".into(),
                    a,
                ))
            }
            (Some(cause), _) | (_, Some(cause)) => {
                let message = format!("a secret decides whether it fails here: {}", cause.message);
                Some(failure(message, cause))
            }
        }
    }

    fn contrast_outputs(&self, one: &View, other: &View) -> Option<Contrast> {
        let mut outputs = Vec::from_iter(one.outputs.iter().map(|(at, _)| *at));
        outputs.dedup();
        let mut names = Vec::new();
        outputs.retain(|at| {
            let [one, other] = [one, other].map(|view| {
                let own = view.outputs.iter().filter(|(own, _)| own == at);
                Vec::from_iter(own.map(|(_, leaf)| leaf))
            });
            let name = first_difference(&one, &other).map(|it| it.spot.name.clone());
            name.map(|it| names.push(it)).is_some()
        });
        let message = format!("`{}` depends on a secret", names.first()?);
        let failure = remark("interference", message, &self.subject.item.function.span);
        Some(Contrast { failure, outputs })
    }

    /// The pair, made small and written as Rust.
    pub fn describe(&mut self, pair: Example) -> Counterexample {
        self.fuel = ALL_FUEL;
        let (mut contrast, mut best) =
            (self.contrast(&pair).expect("a pair replays"), pair.clone());
        shrink::shrink(self.subject.typing, pair, &mut |smaller| {
            let smaller = self.align(smaller);
            if smaller.values == best.values {
                return true;
            }
            let found = self.contrast(&smaller);
            let found = found.filter(|it| it.failure.location == contrast.failure.location);
            found.map(|it| (contrast, best) = (it, smaller)).is_some()
        });
        self.fuel = ALL_FUEL;
        let [one, other] = halves(&best).map(|half| self.execution(&half, &contrast));
        Counterexample {
            inputs: one.inputs,
            outputs: one.outputs,
            failure: contrast.failure,
            other: Some(Box::new(other)),
        }
    }

    fn execution(&mut self, half: &Example, contrast: &Contrast) -> Execution {
        let seen = self.replay(half).expect("a pair replays");
        let machine = &mut self.machine(0, REPLAY_FUEL);
        let mut outputs = Vec::new();
        if let (Some((state, result)), Term::TRUE) = (&seen.run.exit, seen.view.exit) {
            // Beside a run that fails, the result shows which one returns.
            let shown = contrast.outputs.iter().copied();
            for at in shown.chain(contrast.outputs.is_empty().then_some(None)) {
                let (value, ty) = at.map_or((result, &seen.run.result_type), |at| {
                    (&seen.inputs.values[at], &seen.inputs.types[at])
                });
                let value = state.freeze(value).unwrap_or(Value::Unknown);
                outputs.push(print::output(machine, at, &value, ty));
            }
        }
        let inputs = print::inputs(machine, half);
        Execution { inputs, outputs }
    }
}

/// The inputs of the first run, and then those of the second.
fn doubled(inputs: &Inputs, twin: &Twin) -> Option<Inputs> {
    let frozen = inputs.values.iter().map(|it| inputs.state.freeze(it).ok());
    let first: Vec<Value> = frozen.collect::<Option<_>>()?;
    let second = Vec::from_iter(first.iter().map(|it| twin.input(it)));
    Some(Inputs {
        state: State::default(),
        values: [first, second].concat(),
        types: [&inputs.types[..]; 2].concat(),
        constants: inputs.constants.clone(),
    })
}

fn halves(pair: &Example) -> [Example; 2] {
    let count = pair.values.len() / 2;
    [0..count, count..2 * count].map(|range| Example {
        values: pair.values[range.clone()].to_vec(),
        types: pair.types[range].to_vec(),
        constants: pair.constants.clone(),
    })
}

/// The failure at which a real run ends, or `None` inside if it returns.
fn ending(view: &View) -> Option<Option<&Rc<Cause>>> {
    match view.failures.first() {
        Some(failure) => (failure.condition == Term::TRUE).then_some(Some(&failure.cause)),
        None => (view.exit == Term::TRUE).then_some(None),
    }
}

/// What is certain to be printed in full. Any other value may be cut short, or have its own `Debug`.
fn texts(view: &View) -> Vec<&Leaf> {
    let shown = view.disclosures.iter();
    let is_plain = |ty: &Type| matches!(ty.pointee().unwrap_or(ty), Type::Int(_) | Type::Bool);
    let messages =
        shown.filter(|it| it.disclosure.outlet == Outlet::Message && is_plain(&it.disclosure.ty));
    messages.flat_map(|it| &it.leaves).collect()
}

/// Whether each call of `declassify` gives both runs the same value in each turn in which both make it.
fn release_alike(one: &View, other: &View) -> bool {
    let [one, mut other] = [one, other].map(|view| {
        let shown = view.disclosures.iter();
        Vec::from_iter(shown.filter(|it| it.disclosure.outlet != Outlet::Message))
    });
    one.iter().all(|own| {
        let mut same = other
            .iter()
            .map(|it| (&it.disclosure.calls, &it.disclosure.turns));
        let Some(at) = same.position(|it| it == (&own.disclosure.calls, &own.disclosure.turns))
        else {
            return true;
        };
        let [a, b] = [*own, other.remove(at)].map(|it| {
            let terms = Vec::from_iter(it.leaves.iter().map(|it| it.term));
            (it.is_blind == Term::FALSE && terms.iter().all(|it| it.is_constant())).then_some(terms)
        });
        a.is_some() && a == b
    })
}

/// Tags and lengths come before what they govern, so two lists match up to their first difference.
fn first_difference<'l>(one: &[&'l Leaf], other: &[&Leaf]) -> Option<&'l Leaf> {
    let pairs = one.iter().zip(other);
    let mut known = pairs.take_while(|(a, b)| {
        a.spot.name == b.spot.name && a.term.is_constant() && b.term.is_constant()
    });
    let is_real = |it: &Leaf| it.spot.is_telling && it.spot.bounds.is_empty();
    (known.find(|(a, b)| a.term != b.term && is_real(a))).map(|(a, _)| *a)
}
