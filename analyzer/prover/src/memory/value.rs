//! Values.

use std::rc::Rc;

use orhalt_ir::Type;

use super::{Fault, MISMATCH, Pointer, Sequence, Step, merge};
use crate::term::{Interval, Substitution, Symbol, Term};

/// The value of a Rust expression, in terms of symbols.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// The term lies in the kind's interval wherever the value really exists.
    Scalar(Term, Kind),
    /// A tuple, struct or closure.
    Fields(Rc<[Value]>),
    /// The position of the variant, and the fields of each variant. See [`Value::variants`].
    Enum(Term, Rc<[Value]>),
    /// A sequence of known length, and the most elements that one of its type can have.
    List(Rc<[Value]>, u64),
    Sequence(Rc<Sequence>),
    Boxed(Rc<Value>),
    Shared(Rc<Value>),
    Pointer(Rc<Pointer>),
    /// Any value, and perhaps another at each read. All that it can change is already arbitrary.
    Unknown,
    /// What no real execution reads: a variant that the enum is not, an element of nothing.
    Absent,
    /// Nothing, so that dropping it does nothing.
    Moved,
    /// The value if the condition holds, and otherwise moved.
    Maybe(Term, Rc<Value>),
}

/// The values that a scalar can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Machine {
        signed: bool,
        bits: u16,
    },
    UpTo(u64),
    /// An `f32` or `f64`, as its rank. See [`float`](super::float).
    Float(u16),
    /// The models' mathematical integers.
    Wide,
}

impl Kind {
    pub fn of(ty: &Type, pointer_bits: u16) -> Option<Self> {
        Some(match ty {
            Type::Bool => Self::Bool,
            Type::Float(bits @ (32 | 64)) => Self::Float(*bits),
            Type::Char => Self::UpTo(u64::from(char::MAX)),
            Type::Int(int) => Self::Machine {
                signed: int.signed,
                bits: int.bits.unwrap_or(pointer_bits),
            },
            _ if ty.arguments_of("std::model::Wide").is_some() => Self::Wide,
            _ => match ty.arguments_of("std::model::Bounded")? {
                [Type::Value(most)] => u64::try_from(*most).map_or(Self::Wide, Self::UpTo),
                _ => return None,
            },
        })
    }

    /// Its values as numbers.
    pub fn interval(self) -> Interval {
        match self {
            Self::Bool => Interval::new(0, 1),
            Self::Machine { signed, bits } => Interval::machine(signed, bits.into()),
            Self::UpTo(most) => Interval::new(0, most),
            Self::Float(bits) => super::float::ranks(bits),
            Self::Wide => Interval::machine(true, 132),
        }
    }

    /// Whether an index or a length can be of this kind.
    pub fn is_position(self) -> bool {
        match self {
            Self::Machine { signed, bits } => !signed && bits > 8,
            Self::UpTo(most) => most > u64::from(u8::MAX),
            Self::Bool | Self::Float(_) | Self::Wide => false,
        }
    }

    pub fn symbol(self) -> Symbol {
        match self {
            Self::Bool => Symbol::bool(),
            _ => Symbol::int(self.interval()),
        }
    }
}

impl Value {
    pub fn unit() -> Self {
        Self::Fields(Rc::new([]))
    }

    pub fn bool(term: Term) -> Self {
        Self::Scalar(term, Kind::Bool)
    }

    pub fn shared(self) -> Self {
        Self::Shared(Rc::new(self))
    }

    pub fn term(&self) -> Result<Term, Fault> {
        match self {
            Self::Scalar(term, _) => Ok(*term),
            _ => Err(self.fault()),
        }
    }

    /// What it means that this value is not of the form that was needed.
    pub fn fault(&self) -> Fault {
        match self {
            Self::Absent => Fault::Infeasible,
            _ => MISMATCH,
        }
    }

    /// Each variant that an enum may be, with the condition under which it is that one. Where the
    /// tag names an absent variant, the enum is the last that is present.
    pub fn variants(tag: Term, variants: &[Value]) -> Vec<(usize, Term)> {
        let present = (0..variants.len()).filter(|at| variants[*at] != Self::Absent);
        exclusive(tag, present.collect())
    }

    /// A tag that never names an absent variant.
    pub fn plain_tag(tag: Term, variants: &[Value]) -> Term {
        if tag.is_constant() || !variants.contains(&Self::Absent) {
            return tag;
        }
        select(&Self::variants(tag, variants), Term::int)
    }

    /// One part of this value.
    pub fn part(&self, step: Step) -> Result<Value, Fault> {
        Ok(match (self, step) {
            (Self::Unknown | Self::Absent | Self::Moved, _) => self.clone(),
            (Self::Maybe(held, inner), _) => merge(*held, &inner.part(step)?, &Self::Moved)?,
            (Self::Fields(items), Step::Field(at)) | (Self::Enum(_, items), Step::Variant(at)) => {
                items.get(at).ok_or(MISMATCH)?.clone()
            }
            (Self::Boxed(inner), Step::Unbox) => (**inner).clone(),
            (_, Step::Index(at)) => self.element(at)?,
            (_, Step::Slice { start, length }) => self.slice(start, length)?,
            _ => return Err(MISMATCH),
        })
    }

    /// This value with the part at the end of the steps replaced. `new` holds no pointer if the
    /// steps pass through a sequence or an unknown value.
    pub fn with_part(&self, steps: &[Step], new: &Value) -> Result<Value, Fault> {
        let Some((&step, rest)) = steps.split_first() else {
            return Ok(new.clone());
        };
        let inner = || self.part(step)?.with_part(rest, new);
        let replaced = |items: &[Value], at: usize| {
            let mut items = items.to_vec();
            items[at] = inner()?;
            Ok(items.into())
        };
        Ok(match (self, step) {
            (Self::Unknown | Self::Absent, _) => self.clone(),
            (Self::Maybe(held, own), _) => Self::Maybe(*held, own.with_part(steps, new)?.into()),
            (Self::Fields(items), Step::Field(at)) => Self::Fields(replaced(items, at)?),
            (Self::Enum(tag, items), Step::Variant(at)) => Self::Enum(*tag, replaced(items, at)?),
            (Self::Boxed(_), Step::Unbox) => Self::Boxed(inner()?.into()),
            (_, Step::Index(at)) => self.with_element(at, &inner()?)?,
            (_, Step::Slice { start, length }) => self.with_slice(start, length, &inner()?)?,
            _ => return Err(MISMATCH),
        })
    }

    /// The values directly inside.
    pub fn children(&self) -> &[Value] {
        match self {
            Self::Fields(items) | Self::Enum(_, items) | Self::List(items, _) => items,
            Self::Boxed(inner) | Self::Shared(inner) | Self::Maybe(_, inner) => {
                std::slice::from_ref(inner)
            }
            Self::Sequence(sequence) => std::slice::from_ref(&sequence.element),
            _ => &[],
        }
    }

    /// This value with other values directly inside.
    pub fn map_children<E>(
        &self,
        change: &mut dyn FnMut(&Value) -> Result<Value, E>,
    ) -> Result<Value, E> {
        let mut each = |items: &[Value]| items.iter().map(&mut *change).collect::<Result<_, E>>();
        Ok(match self {
            Self::Fields(items) => Self::Fields(each(items)?),
            Self::Enum(tag, items) => Self::Enum(*tag, each(items)?),
            Self::List(items, most) => Self::List(each(items)?, *most),
            Self::Boxed(inner) => Self::Boxed(change(inner)?.into()),
            Self::Shared(inner) => Self::Shared(change(inner)?.into()),
            Self::Maybe(held, inner) => Self::Maybe(*held, change(inner)?.into()),
            Self::Sequence(sequence) => Self::Sequence(Rc::new(Sequence {
                element: change(&sequence.element)?,
                ..**sequence
            })),
            _ => self.clone(),
        })
    }

    /// The pointers that can be written through by whoever has this value.
    pub fn pointers(&self) -> Vec<Rc<Pointer>> {
        match self {
            Self::Pointer(pointer) => vec![pointer.clone()],
            Self::Shared(_) | Self::List(..) | Self::Sequence(_) => Vec::new(),
            _ => self.children().iter().flat_map(Self::pointers).collect(),
        }
    }

    /// Every term inside.
    pub fn terms(&self) -> Vec<Term> {
        let mut terms = match self {
            Self::Scalar(term, _) | Self::Enum(term, _) | Self::Maybe(term, _) => vec![*term],
            Self::Sequence(sequence) => vec![sequence.length],
            Self::Pointer(pointer) => {
                let steps = pointer.targets.iter().flat_map(|target| &target.steps);
                (steps
                    .flat_map(|step| step.terms())
                    .chain([pointer.selector]))
                .collect()
            }
            _ => Vec::new(),
        };
        terms.extend(self.children().iter().flat_map(Self::terms));
        terms
    }

    /// The free symbols from `mark` on.
    pub fn symbols_since(&self, mark: Symbol) -> Vec<Symbol> {
        fn indices(value: &Value, found: &mut Vec<Symbol>) {
            if let Value::Sequence(sequence) = value {
                found.push(sequence.index);
            }
            value.children().iter().for_each(|it| indices(it, found));
        }
        let mut bound = Vec::new();
        indices(self, &mut bound);
        let symbols = (self.terms().into_iter()).flat_map(|term| term.symbols_since(mark));
        symbols.filter(|symbol| !bound.contains(symbol)).collect()
    }

    pub fn substitute(&self, substitution: &Substitution) -> Value {
        let apply = |term: Term| substitution.apply(term);
        let inside = || {
            let result = self.map_children::<()>(&mut |child| Ok(child.substitute(substitution)));
            result.unwrap_or(Self::Unknown)
        };
        match self {
            Self::Scalar(term, kind) => Self::Scalar(apply(*term), *kind),
            Self::Sequence(_) if self.terms().iter().all(|it| substitution.misses(*it)) => {
                self.clone()
            }
            Self::Sequence(sequence) => {
                // A new index cannot capture, and is not replaced.
                let index = Symbol::position();
                Self::Sequence(Rc::new(Sequence {
                    length: apply(sequence.length),
                    index,
                    element: sequence.at(index.term()).substitute(substitution),
                    most: sequence.most,
                }))
            }
            Self::Pointer(pointer) => {
                let mut pointer = (**pointer).clone();
                pointer.selector = apply(pointer.selector);
                for step in pointer.targets.iter_mut().flat_map(|it| &mut it.steps) {
                    *step =
                        step.with_terms(&step.terms().into_iter().map(apply).collect::<Vec<_>>());
                }
                Self::Pointer(pointer.into())
            }
            _ => match inside() {
                Self::Enum(tag, variants) => Self::Enum(apply(tag), variants),
                Self::Maybe(held, inner) => Self::Maybe(apply(held), inner),
                other => other,
            },
        }
    }
}

/// The condition for each position, of which the last takes every other value of the selector.
pub(super) fn exclusive(selector: Term, positions: Vec<usize>) -> Vec<(usize, Term)> {
    let test = |at: usize| selector.equals(Term::int(at));
    let mut cases: Vec<_> = positions.into_iter().map(|at| (at, test(at))).collect();
    if let Some(((_, last), earlier)) = cases.split_last_mut() {
        *last = !Term::any(earlier.iter().map(|(_, condition)| *condition));
    }
    cases.retain(|(_, condition)| *condition != Term::FALSE);
    cases
}

/// The term of the first case that holds, or else of the last.
pub fn select(cases: &[(usize, Term)], term: impl Fn(usize) -> Term) -> Term {
    let choices = cases
        .iter()
        .rev()
        .map(|(at, condition)| (term(*at), *condition));
    let chosen =
        choices.reduce(|later, (own, condition)| (condition.choose(own, later.0), condition));
    chosen.map_or(Term::int(0), |(term, _)| term)
}
