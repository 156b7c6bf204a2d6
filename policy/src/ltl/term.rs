//! Formulas without negations, each stored once, and the implications that their shapes show.
//!
//! A term is about a word that is not empty.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::guard::{Counted, Guard, Guards, LOOKUP};

/// Rules that recurse are not tried on higher terms, which bounds the stack.
pub const MOST_HEIGHT: u32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(u32);

impl TermId {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

/// Each rule is written once, for one side and its dual.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Or,
    And,
}

impl Side {
    pub fn dual(self) -> Self {
        match self {
            Self::Or => Self::And,
            Self::And => Self::Or,
        }
    }

    /// The constant that decides a junction of this side.
    pub fn decisive(self) -> TermId {
        match self {
            Self::Or => TermId::TRUE,
            Self::And => TermId::FALSE,
        }
    }

    pub fn neutral(self) -> TermId {
        self.dual().decisive()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Now(Guard),
    Junction(Side, Vec<TermId>),
    /// If it is strong, the word must go on.
    Next {
        is_strong: bool,
        operand: TermId,
    },
    Loop(Loop),
}

/// On the side `Or` it is `goal | (hold & X itself)`: `U` or `W`. On the other it is
/// `goal & (hold | X itself)`: `M` or `R`. A strong one cannot be put off to the end, or for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    pub side: Side,
    pub is_strong: bool,
    pub hold: TermId,
    pub goal: TermId,
}

impl Loop {
    /// `F goal` or `G goal`.
    pub fn unary(side: Side, goal: TermId) -> Self {
        let (is_strong, hold) = (side == Side::Or, side.decisive());
        Self {
            side,
            is_strong,
            hold,
            goal,
        }
    }

    /// Whether it is `U` or `R`.
    pub fn is_plain(self) -> bool {
        self.is_strong == (self.side == Side::Or)
    }

    pub fn is_unary(self) -> bool {
        self == Self::unary(self.side, self.goal)
    }
}

#[derive(Clone, Copy)]
pub struct Traits {
    pub height: u32,
    /// It has no loop.
    pub is_bounded: bool,
    /// By side: whether it is the same with `F` before it, and with `G`.
    stable: [bool; 2],
}

pub struct Terms {
    pub guards: Guards,
    /// Whether words may be finite. If not, each `Next` is weak.
    pub may_end: bool,
    all: IndexMap<Term, Traits>,
    implications: HashMap<(TermId, TermId), bool>,
}

impl Terms {
    pub fn new(may_end: bool) -> Self {
        let mut terms = Self {
            guards: Guards::new(),
            may_end,
            all: IndexMap::new(),
            implications: HashMap::new(),
        };
        terms.intern(Term::Now(Guard::FALSE));
        terms.intern(Term::Now(Guard::TRUE));
        terms
    }

    pub fn get(&self, id: TermId) -> &Term {
        self.entry(id).0
    }

    pub fn traits(&self, id: TermId) -> Traits {
        *self.entry(id).1
    }

    fn entry(&self, id: TermId) -> (&Term, &Traits) {
        self.all
            .get_index(id.0 as usize)
            .expect("ids come from `intern`")
    }

    pub fn is_stable(&self, side: Side, id: TermId) -> bool {
        self.traits(id).stable[side as usize]
    }

    /// Whether a `Next` of this strength commutes with the side's `F` or `G`.
    pub fn suits(&self, side: Side, is_strong: bool) -> bool {
        !self.may_end || is_strong == (side == Side::Or)
    }

    pub fn intern(&mut self, term: Term) -> TermId {
        let operands = match &term {
            Term::Now(_) => &[][..],
            Term::Junction(_, parts) => parts,
            Term::Next { operand, .. } => &[*operand],
            Term::Loop(it) => &[it.hold, it.goal],
        };
        let stable = [Side::Or, Side::And].map(|side| {
            let all = operands.iter().all(|it| self.is_stable(side, *it));
            match term {
                Term::Now(guard) => guard <= Guard::TRUE,
                Term::Junction(..) => all,
                Term::Next { is_strong, .. } => all && self.suits(side, is_strong),
                Term::Loop(it) if it.side != side => self.is_stable(side, it.goal),
                Term::Loop(it) => all || it.is_unary(),
            }
        });
        let each = || operands.iter().map(|it| self.traits(*it));
        let traits = Traits {
            height: each().map(|it| it.height + 1).max().unwrap_or(0),
            is_bounded: !matches!(term, Term::Loop(_)) && each().all(|it| it.is_bounded),
            stable,
        };
        TermId(self.all.insert_full(term, traits).0 as u32)
    }

    /// Whether `part` adds nothing to `other` in a junction of this side.
    pub fn is_absorbed(&mut self, side: Side, part: TermId, other: TermId) -> Counted<bool> {
        match side {
            Side::Or => self.implies(part, other),
            Side::And => self.implies(other, part),
        }
    }

    /// `false` means only that it could not be shown.
    pub fn implies(&mut self, left: TermId, right: TermId) -> Counted<bool> {
        if left == right || left == TermId::FALSE || right == TermId::TRUE {
            return Ok(true);
        }
        if self.traits(left).height + self.traits(right).height > 2 * MOST_HEIGHT {
            return Ok(false);
        }
        self.guards.spend(LOOKUP / 2)?;
        if let Some(known) = self.implications.get(&(left, right)) {
            return Ok(*known);
        }
        self.guards.spend(2 * LOOKUP)?;
        let result = match (self.get(left), self.get(right)) {
            (&Term::Now(left), &Term::Now(right)) => self.guards.implies(left, right)?,
            (
                &Term::Next { is_strong, operand },
                &Term::Next {
                    is_strong: needs_strong,
                    operand: other,
                },
            ) => (is_strong || !needs_strong) && self.implies(operand, other)?,
            _ => self.absorbs(Side::Or, left, right)? || self.absorbs(Side::And, right, left)?,
        };
        self.implications.insert((left, right), result);
        Ok(result)
    }

    /// The rules for [`Self::is_absorbed`] that take apart a term of this side. The comments are
    /// for `Or`.
    fn absorbs(&mut self, side: Side, part: TermId, other: TermId) -> Counted<bool> {
        let (small, large) = (self.get(part).clone(), self.get(other).clone());
        match (&small, &large) {
            (Term::Junction(of, parts), _) if *of == side => {
                for each in parts {
                    if !self.is_absorbed(side, *each, other)? {
                        return Ok(false);
                    }
                }
                return Ok(true);
            }
            (_, Term::Junction(of, others)) if *of == side => {
                for each in others {
                    if self.is_absorbed(side, part, *each)? {
                        return Ok(true);
                    }
                }
            }
            // `b` implies `a U b`.
            (_, Term::Loop(it)) if it.side == side && self.is_absorbed(side, part, it.goal)? => {
                return Ok(true);
            }
            _ => {}
        }
        let is_stable = self.is_stable(side, other);
        let it = match small {
            // `X a` implies `F b` if `a` does.
            Term::Next { is_strong, operand } if is_stable && self.suits(side, is_strong) => {
                return self.is_absorbed(side, operand, other);
            }
            Term::Loop(it) => it,
            _ => return Ok(false),
        };
        if it.side != side {
            return Ok(match large {
                // `a M b` implies `F c` if `a` does.
                _ if is_stable && !it.is_plain() => self.is_absorbed(side, it.hold, other)?,
                // `G a` implies `a W b`.
                Term::Loop(to) if to.side == side && !to.is_plain() && it.is_unary() => {
                    self.is_absorbed(side, it.goal, to.hold)?
                }
                _ => false,
            });
        }
        // `a U b` implies what `b` does, if `a` does too, or that is an `F`, or an `a U`.
        if !self.is_absorbed(side, it.goal, other)? {
            return Ok(false);
        }
        if (is_stable && it.is_plain()) || self.is_absorbed(side, it.hold, other)? {
            return Ok(true);
        }
        match large {
            Term::Loop(to) if to.side == side && (it.is_plain() || !to.is_plain()) => {
                self.is_absorbed(side, it.hold, to.hold)
            }
            _ => Ok(false),
        }
    }
}
