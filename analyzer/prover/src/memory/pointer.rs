//! Mutable references, as the places that they may point to.

use orhalt_ir::Type;

use super::Cell;
use super::value::exclusive;
use crate::term::Term;

/// A mutable reference: to the target at the selector's position, or else to the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub selector: Term,
    pub targets: Vec<Target>,
    /// The type of the targets.
    pub ty: Type,
}

/// A cell, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub cell: Cell,
    pub steps: Vec<Step>,
}

/// From a value to a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Field(usize),
    Variant(usize),
    Unbox,
    Index(Term),
    Slice { start: Term, length: Term },
}

impl Pointer {
    pub fn to(cell: Cell, ty: Type) -> Self {
        let steps = Vec::new();
        Self {
            selector: Term::int(0),
            targets: vec![Target { cell, steps }],
            ty,
        }
    }

    /// The position of each target that is possible, with its condition.
    pub fn cases(&self) -> Vec<(usize, Term)> {
        exclusive(self.selector, (0..self.targets.len()).collect())
    }

    /// Moves on to a part of the target.
    pub fn push(&mut self, step: Step) {
        for target in &mut self.targets {
            let step = match (target.steps.last().copied(), step) {
                (Some(Step::Slice { start, .. }), Step::Index(at)) => Step::Index(start + at),
                (Some(Step::Slice { start: first, .. }), Step::Slice { start, length }) => {
                    let start = first + start;
                    Step::Slice { start, length }
                }
                _ => {
                    target.steps.push(step);
                    continue;
                }
            };
            target.steps.pop();
            target.steps.push(step);
        }
    }
}

impl Target {
    /// Whether the two differ at most in their indices.
    pub fn is_like(&self, other: &Self) -> bool {
        let blank = |step: &Step| step.with_terms(&[Term::TRUE; 2]);
        self.cell == other.cell && (self.steps.iter().map(blank)).eq(other.steps.iter().map(blank))
    }

    /// This target with each index changed in the light of that of a target that is like it.
    pub fn combine(&self, other: &Self, change: &mut dyn FnMut(Term, Term) -> Term) -> Self {
        let steps = self.steps.iter().zip(&other.steps).map(|(own, other)| {
            let pairs = own.terms().into_iter().zip(other.terms());
            own.with_terms(&pairs.map(|(a, b)| change(a, b)).collect::<Vec<_>>())
        });
        Self {
            cell: self.cell,
            steps: steps.collect(),
        }
    }
}

impl Step {
    pub(super) fn terms(self) -> Vec<Term> {
        match self {
            Self::Index(at) => vec![at],
            Self::Slice { start, length } => vec![start, length],
            _ => Vec::new(),
        }
    }

    pub(super) fn with_terms(self, terms: &[Term]) -> Self {
        match self {
            Self::Index(_) => Self::Index(terms[0]),
            Self::Slice { .. } => Self::Slice {
                start: terms[0],
                length: terms[1],
            },
            _ => self,
        }
    }
}
