//! Concrete inputs, and how they are read off a model or rolled.

use num_bigint::BigInt;
use orhalt_ir::{Mutability, Type};
use rustc_hash::FxHashMap;

use super::typed::{constructor, entries, is_string, map_parts, parts};
use crate::execute::{Inputs, Machine};
use crate::memory::{Cell, Lifetime, Pointer, State, Step, Value};
use crate::smt::{Answer, Effort, Oracle};
use crate::term::{Interval, Substitution, Term};
use crate::typing::Typing;

/// A longer sequence is taken to repeat one element.
const LONGEST_LIST: usize = 600;
/// The elements of a sequence that can be no longer than this are asked for with its length.
const SHORT: usize = 8;
/// The longest sequence in an input that could be run.
const LONGEST: u64 = 1 << 33;

/// The compiler refuses arrays that are much longer.
const LARGEST_CONSTANT: u64 = 1 << 20;

/// A value for each parameter, with each mutable reference as a shared one. A part that cannot be
/// written in Rust is unknown, so an execution that depends on it is no witness.
#[derive(Clone)]
pub struct Example {
    pub(super) values: Vec<Value>,
    pub(super) types: Vec<Type>,
    /// As in [`Inputs::constants`], and constant where it matters.
    pub(super) constants: Vec<Term>,
}

/// Replaces the symbols in values by what a source says of them.
struct Reader<'r, 'a, 'p> {
    machine: &'r mut Machine<'a, 'p>,
    /// Answers `None` for what it has yet to find out.
    source: &'r mut dyn FnMut(Term) -> Option<Term>,
}

impl Example {
    /// The inputs in one model of the formula.
    pub(super) fn solve(
        machine: &mut Machine<'_, '_>,
        oracle: &mut Oracle<'_>,
        formula: Term,
        inputs: &Inputs,
    ) -> Option<Self> {
        let (typing, open) = (machine.subject().typing, Self::open(inputs)?);
        let (mut formula, mut known) = (formula & open.validity(typing), FxHashMap::default());
        let matter = formula.symbols();
        formula = formula
            & Term::all(
                open.constants
                    .iter()
                    .map(|it| it.at_most(Term::int(LARGEST_CONSTANT))),
            );
        loop {
            // A length must be known before the elements can be asked for.
            let mut wanted = Vec::new();
            let example = open.read(
                machine,
                &|term| term.symbols().is_subset(&matter),
                &mut |term| {
                    wanted.extend((!known.contains_key(&term)).then_some(term));
                    known.get(&term).copied()
                },
            );
            if wanted.is_empty() {
                return Some(example);
            }
            let Answer::Possible(values) = oracle.ask(formula, &wanted, Effort::Full) else {
                return None;
            };
            formula = formula
                & Term::all(
                    wanted
                        .iter()
                        .zip(&values)
                        .map(|(term, value)| term.equals(*value)),
                );
            known.extend(wanted.into_iter().zip(values));
        }
    }

    /// Random inputs, of small values and the ends of their types. Seed zero gives the plainest.
    pub(super) fn roll(machine: &mut Machine<'_, '_>, inputs: &Inputs, seed: u64) -> Option<Self> {
        let mut dice = fastrand::Rng::with_seed(seed);
        Some(Self::open(inputs)?.read(machine, &|_| false, &mut |term| {
            if term.is_bool() {
                return Some(Term::bool(seed != 0 && dice.bool()));
            }
            let Interval { low, high } = (*term.interval()).clone();
            let value = match (seed, dice.u8(..8)) {
                (0, _) => BigInt::ZERO,
                _ if high < 64.into() => dice.i8(0..=i8::try_from(&high).unwrap_or(0)).into(),
                (_, 0) if seed.is_multiple_of(2) => low.clone(),
                (_, 1) if seed.is_multiple_of(2) => &high - dice.u8(..2),
                (_, 2) => dice.i32(-300..3000).into(),
                (_, 3) => dice.u8(32..127).into(),
                _ => dice.i8(-2..12).into(),
            };
            Some(Term::int(value.clamp(low, high)))
        }))
    }

    /// The inputs as they are, symbols and all.
    fn open(inputs: &Inputs) -> Option<Self> {
        Some(Self {
            values: inputs
                .values
                .iter()
                .map(|it| inputs.state.freeze(it).ok())
                .collect::<Option<_>>()?,
            types: inputs.types.clone(),
            constants: inputs.constants.clone(),
        })
    }

    fn read(
        &self,
        machine: &mut Machine<'_, '_>,
        matters: &dyn Fn(Term) -> bool,
        source: &mut dyn FnMut(Term) -> Option<Term>,
    ) -> Self {
        let (mut constants, mut fixed) = (self.constants.clone(), Substitution::default());
        let terms: Vec<Term> = self.values.iter().flat_map(Value::terms).collect();
        for constant in constants
            .iter_mut()
            .filter(|it| matters(**it) || terms.contains(it))
        {
            if let (Some(value), Some(symbol)) = (source(*constant), constant.symbols().pop_first())
            {
                let value = value.least(Term::int(LARGEST_CONSTANT));
                fixed.set(symbol, value);
                *constant = value;
            }
        }
        let mut reader = Reader { machine, source };
        let values = self.values.iter().zip(&self.types);
        Self {
            values: values
                .map(|(value, ty)| reader.value(&value.substitute(&fixed), ty))
                .collect(),
            types: self.types.clone(),
            constants,
        }
    }

    fn validity(&self, typing: &Typing<'_>) -> Term {
        let values = self
            .values
            .iter()
            .zip(&self.types)
            .map(|(value, ty)| validity(typing, value, ty));
        Term::all(values)
    }

    /// The example as arguments, unless it is no value of their types.
    pub(super) fn inputs(&self, typing: &Typing<'_>) -> Option<Inputs> {
        let mut state = State::default();
        let values = self
            .values
            .iter()
            .zip(&self.types)
            .map(|(value, ty)| thaw(typing, &mut state, value, ty));
        Some(Inputs {
            values: values.collect(),
            state,
            types: self.types.clone(),
            constants: self.constants.clone(),
        })
        .filter(|_| self.validity(typing) == Term::TRUE)
    }
}

/// Whether the inputs have a sequence whose length is not known.
pub(super) fn has_sequences(inputs: &Inputs) -> bool {
    fn is_open(value: &Value) -> bool {
        matches!(value, Value::Sequence(it) if !it.length.is_constant())
            || value.children().iter().any(is_open)
    }
    inputs
        .values
        .iter()
        .chain(inputs.state.cells.values())
        .any(is_open)
}

impl Reader<'_, '_, '_> {
    fn term(&mut self, term: Term) -> Option<Term> {
        if term.is_constant() {
            Some(term)
        } else {
            (self.source)(term)
        }
    }

    fn value(&mut self, value: &Value, ty: &Type) -> Value {
        let typing = self.machine.subject().typing;
        if typing.is_opaque(ty) && !is_string(ty) && constructor(self.machine, ty).is_none() {
            return Value::Unknown;
        }
        match value {
            Value::Scalar(term, kind) => self
                .term(*term)
                .map_or(Value::Unknown, |it| Value::Scalar(it, *kind)),
            Value::Sequence(sequence) => {
                let element_type = typing.element(ty).unwrap_or(Type::Never);
                let length = self.term(sequence.length).and_then(Term::as_usize);
                let short = usize::try_from(&sequence.length.interval().high)
                    .ok()
                    .filter(|it| *it <= SHORT);
                let count = length
                    .or(short)
                    .map_or(0, |it| if it > LONGEST_LIST { 1 } else { it });
                let items =
                    (0..count).map(|at| self.value(&sequence.at(Term::int(at)), &element_type));
                let items: Vec<Value> = items.collect();
                match length {
                    Some(length) if length > LONGEST_LIST => {
                        Value::tabulate(Term::int(length), sequence.most, |_| Ok(items[0].clone()))
                            .unwrap_or(Value::Unknown)
                    }
                    _ => Value::List(items.into(), sequence.most),
                }
            }
            _ => match map_parts(typing, value, ty, &mut |part, ty| self.value(part, ty)) {
                Value::Enum(tag, variants) => {
                    let chosen = self
                        .term(tag)
                        .and_then(|tag| Value::variants(tag, &variants).pop());
                    let only = |(chosen, _): (usize, Term)| {
                        let variants = variants.iter().enumerate();
                        let variants = variants.map(|(at, it)| {
                            if at == chosen {
                                it.clone()
                            } else {
                                Value::Absent
                            }
                        });
                        Value::Enum(Term::int(chosen), variants.collect())
                    };
                    chosen.map_or(Value::Unknown, only)
                }
                other => other,
            },
        }
    }
}

/// That each `char`, `str` and map is valid. Text is held to characters of one or two bytes.
fn validity(typing: &Typing<'_>, value: &Value, ty: &Type) -> Term {
    let each = |holds: &dyn Fn(Term) -> Term| match value {
        Value::List(items, _) => Term::all((0..items.len()).map(|at| holds(Term::int(at)))),
        _ => value.length().map_or(Term::TRUE, |it| {
            it.at_most(Term::int(LONGEST)) & Term::every(it, holds)
        }),
    };
    let keys_differ = entries(value, ty).map_or(Term::TRUE, |(entries, _)| {
        let key = |at: Term| {
            entries
                .element(at)
                .and_then(|it| it.part(Step::Field(0)))
                .map_or(Vec::new(), |it| it.terms())
        };
        let differ = |a: Term, b: Term| {
            !Term::all(
                key(a)
                    .into_iter()
                    .zip(key(b))
                    .map(|(a, b)| a.number().equals(b.number())),
            )
        };
        let length = entries.length().unwrap_or(Term::int(0));
        let pairs = (0..SHORT).flat_map(|a| (0..a).map(move |b| (Term::int(a), Term::int(b))));
        length.at_most(Term::int(SHORT))
            & Term::all(pairs.map(|(a, b)| a.less(length).implies(differ(a, b))))
    });
    keys_differ
        & match (value, ty) {
            (Value::Absent, _) => Term::FALSE,
            (Value::Enum(..), _) => {
                let present = parts(typing, value, ty)
                    .into_iter()
                    .filter(|(it, _)| **it != Value::Absent);
                Term::all(present.map(|(part, ty)| validity(typing, part, &ty)))
            }
            (Value::Scalar(term, _), Type::Char) => !Interval::new(0xd800, 0xdfff).contains(*term),
            (Value::List(..) | Value::Sequence(_), Type::Str) => each(&|at| {
                let is = |at: Term, low: u8, high: u8| {
                    let byte = value.element(at).and_then(|it| it.term());
                    let inside = value
                        .length()
                        .map_or(Term::FALSE, |length| at.indexes(length));
                    byte.map_or(Term::FALSE, |byte| {
                        inside & Interval::new(low, high).contains(byte)
                    })
                };
                let is_pair = |at: Term| is(at, 0xc2, 0xdf) & is(at + Term::int(1), 0x80, 0xbf);
                is(at, 0, 0x7f) | is_pair(at) | is_pair(at - Term::int(1))
            }),
            (Value::Sequence(sequence), _) => {
                let element = typing.element(ty).unwrap_or(Type::Never);
                each(&|at| validity(typing, &sequence.at(at), &element))
            }
            _ => Term::all(
                parts(typing, value, ty)
                    .iter()
                    .map(|(part, ty)| validity(typing, part, ty)),
            ),
        }
}

/// Gives each mutable reference a cell of its own.
fn thaw(typing: &Typing<'_>, state: &mut State, value: &Value, ty: &Type) -> Value {
    match (
        map_parts(typing, value, ty, &mut |part, ty| {
            thaw(typing, state, part, ty)
        }),
        ty,
    ) {
        (Value::Shared(target), Type::Reference(Mutability::Mutable, ty)) => {
            let cell = Cell {
                number: state.cells.len() as u32,
                lifetime: Lifetime::Outside,
            };
            state.cells.insert(cell, (*target).clone());
            Value::Pointer(Pointer::to(cell, (**ty).clone()).into())
        }
        (value, _) => value,
    }
}
