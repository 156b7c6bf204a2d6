//! Quantifiers, searches and sums.
//!
//! A binder's variable gets a number above that of every binder inside it, so two binders that
//! were built alike are one term. Outside this module and `rewrite`, a body is only seen with its
//! variable replaced, which rules out capture.

use super::{Binder, Fold, Node, Symbol, Term, store};

/// A binder over this many numbers at most is written out.
const WRITTEN_OUT: usize = 8;
/// How many choices, one inside another, are moved out of a code.
const MOST_CHOICES: usize = 4;

impl Term {
    /// The fold of `body` as `variable` goes from zero up to, but without, `length`.
    pub fn fold(fold: Fold, length: Term, variable: Symbol, body: Term) -> Self {
        let number = store::entry(body, |entry| entry.height) + 1;
        let body = body.replace(variable.term(), store::intern(Node::Bound(number)));
        Binder {
            fold,
            length,
            number,
            body,
        }
        .term()
    }

    /// Like [`Term::fold`], with the body as a function.
    pub fn fold_with(fold: Fold, length: Term, body: impl FnOnce(Term) -> Term) -> Self {
        let variable = Symbol::position();
        Self::fold(fold, length, variable, body(variable.term()))
    }

    /// Whether `body` holds of each number from zero up to, but without, `length`.
    pub fn every(length: Term, body: impl FnOnce(Term) -> Term) -> Self {
        Self::fold_with(Fold::Every, length, body)
    }

    /// The number of a sequence. That of a choice between two is a choice between theirs, which
    /// spares the solver from comparing their elements.
    pub fn code(length: Term, index: Symbol, element: Term) -> Self {
        code(length, index, element, MOST_CHOICES)
    }
}

fn code(length: Term, index: Symbol, element: Term, choices: usize) -> Term {
    let condition = [length, element]
        .into_iter()
        .find_map(|it| match *it.node() {
            Node::Choice(condition, ..) if !condition.contains(index.term()) => Some(condition),
            _ => None,
        });
    let (Some(condition), Some(choices)) = (condition, choices.checked_sub(1)) else {
        return Term::fold(Fold::Code, length, index, element);
    };
    let side = |truth: bool| {
        let pick = |term: Term| match *term.node() {
            Node::Choice(own, a, b) if own == condition => [b, a][usize::from(truth)],
            _ => term,
        };
        code(pick(length), index, pick(element), choices)
    };
    condition.choose(side(true), side(false))
}

impl Binder {
    /// The body for one value of the variable.
    pub fn at(&self, value: Term) -> Term {
        let variable = store::intern(Node::Bound(self.number));
        self.body.replace(variable, value)
    }

    pub(super) fn term(mut self) -> Term {
        let zero = Term::int(0);
        // A length below zero counts as zero anyway.
        while let Some((true, [a, b])) = self
            .length
            .as_extremum()
            .filter(|(_, sides)| sides.contains(&zero))
        {
            self.length = a + b;
        }
        if self.fold == Fold::Code {
            return store::intern(Node::Binder(self));
        }
        let most = usize::try_from(&self.length.interval().high.clone().max(0.into()));
        if let Some(most) = most.ok().filter(|most| *most <= WRITTEN_OUT) {
            return self.written_out(most);
        }
        if store::entry(self.body, |body| body.free) & (1 << self.number) == 0 {
            let count = self.length.greatest(zero);
            return match self.fold {
                Fold::Every => self.length.at_most(zero) | self.body,
                Fold::Prefix => self.body.choose(count, zero),
                Fold::Sum => self.body * count,
                Fold::Code => unreachable!("a code has no other form"),
            };
        }
        store::intern(Node::Binder(self))
    }

    /// The same value without a binder, for a length of `most` or less.
    pub fn written_out(&self, most: usize) -> Term {
        let numbers = (0..most).map(Term::int);
        let cases = numbers.map(|at| (at, at.less(self.length), self.at(at)));
        match self.fold {
            Fold::Every => Term::all(cases.map(|(_, inside, body)| inside.implies(body))),
            Fold::Prefix => cases.rfold(Term::int(most), |later, (at, inside, body)| {
                (inside & body).choose(later, at)
            }),
            Fold::Sum => cases.fold(Term::int(0), |total, (_, inside, body)| {
                total + inside.choose(body, Term::int(0))
            }),
            Fold::Code => unreachable!("a code has no other form"),
        }
    }
}
