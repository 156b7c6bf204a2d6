//! Arrays, slices, vectors and strings. Their elements hold no pointers.

use std::rc::Rc;

use super::{Fault, Value, merge};
use crate::term::{Substitution, Symbol, Term};

/// A sequence as a function of the index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    pub length: Term,
    pub index: Symbol,
    /// Only of meaning where the index is in bounds.
    pub element: Value,
    /// The most elements that a sequence of its type can have.
    pub most: u64,
}

impl Sequence {
    pub fn at(&self, index: Term) -> Value {
        if index == self.index.term() {
            return self.element.clone();
        }
        (self.element).substitute(&Substitution::of(self.index, index))
    }
}

/// The element at an index that is not known, by halving.
fn search(items: &[Value], first: usize, index: Term) -> Result<Value, Fault> {
    let (low, high) = match items {
        [] => return Ok(Value::Absent),
        [only] => return Ok(only.clone()),
        _ => items.split_at(items.len() / 2),
    };
    let middle = first + low.len();
    match index.less(Term::int(middle)) {
        Term::TRUE => search(low, first, index),
        Term::FALSE => search(high, middle, index),
        is_low => merge(
            is_low,
            &search(low, first, index)?,
            &search(high, middle, index)?,
        ),
    }
}

impl Value {
    /// The sequence with these elements.
    pub fn tabulate(
        length: Term,
        most: u64,
        element: impl FnOnce(Term) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let index = Symbol::position();
        Ok(Self::Sequence(Rc::new(Sequence {
            length,
            index,
            element: element(index.term())?,
            most,
        })))
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(..) | Self::Sequence(_))
    }

    pub fn length(&self) -> Result<Term, Fault> {
        match self {
            Self::List(items, _) => Ok(Term::int(items.len())),
            Self::Sequence(sequence) => Ok(sequence.length),
            Self::Maybe(_, inner) => inner.length(),
            _ => Err(self.fault()),
        }
    }

    pub fn most(&self) -> u64 {
        match self {
            Self::List(_, most) => *most,
            Self::Sequence(sequence) => sequence.most,
            _ => u64::MAX,
        }
    }

    /// The element at an index, which is any value if that is out of bounds.
    pub fn element(&self, index: Term) -> Result<Value, Fault> {
        match self {
            Self::List(items, _) => search(items, 0, index),
            Self::Sequence(sequence) => Ok(sequence.at(index)),
            Self::Unknown | Self::Absent => Ok(self.clone()),
            _ => Err(self.fault()),
        }
    }

    pub(super) fn slice(&self, start: Term, length: Term) -> Result<Value, Fault> {
        if start == Term::int(0) && length == self.length()? {
            return Ok(self.clone());
        }
        if let (Self::List(items, most), Some(start), Some(length)) =
            (self, start.as_usize(), length.as_usize())
        {
            let part = items.get(start..).and_then(|rest| rest.get(..length));
            return Ok(part.map_or(Self::Absent, |part| Self::List(part.into(), *most)));
        }
        Self::tabulate(length, self.most(), |at| self.element(start + at))
    }

    pub(super) fn with_element(&self, index: Term, new: &Value) -> Result<Value, Fault> {
        if let (Self::List(items, most), Some(at)) = (self, index.as_usize()) {
            let mut items = items.to_vec();
            if let Some(item) = items.get_mut(at) {
                *item = new.clone();
            }
            return Ok(Self::List(items.into(), *most));
        }
        self.overwrite(|at| at.equals(index), |_| Ok(new.clone()))
    }

    pub(super) fn with_slice(
        &self,
        start: Term,
        length: Term,
        new: &Value,
    ) -> Result<Value, Fault> {
        if *new == Self::Moved {
            return Err(Fault::Beyond("a move out of part of an array"));
        }
        self.overwrite(
            |at| (at - start).indexes(length),
            |at| new.element(at - start),
        )
    }

    fn overwrite(
        &self,
        is_new: impl Fn(Term) -> Term,
        new: impl Fn(Term) -> Result<Value, Fault>,
    ) -> Result<Value, Fault> {
        let element = |at: Term| match is_new(at) {
            Term::FALSE => self.element(at),
            is_new => merge(is_new, &new(at)?, &self.element(at)?),
        };
        /// A longer list stays one only while it is written at known positions.
        const SHORT: usize = 16;
        match self {
            Self::List(items, most)
                if items.len() <= SHORT || is_new(Term::int(0)).is_constant() =>
            {
                let items = (0..items.len()).map(|at| element(Term::int(at)));
                Ok(Self::List(items.collect::<Result<_, _>>()?, *most))
            }
            _ => Self::tabulate(self.length()?, self.most(), element),
        }
    }
}
