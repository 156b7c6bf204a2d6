//! The operators that join policies, and the logic in which they join answers.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Both,
    Either,
    Imp,
}

impl fmt::Display for Operator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Both => "BOTH",
            Self::Either => "EITHER",
            Self::Imp => "IMP",
        })
    }
}

/// Things under operators. `IMP` has two operands, and the others two or more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link<T> {
    Leaf(T),
    Join(Operator, Vec<Link<T>>),
}

/// Whether a program meets a policy, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    Unknown,
    /// It does, or a monitor halts it.
    Checked,
    True,
}

impl<T> Link<T> {
    /// From left to right.
    pub fn leaves(&self) -> Vec<&T> {
        match self {
            Self::Leaf(leaf) => vec![leaf],
            Self::Join(_, operands) => operands.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// Puts a whole link in the place of each leaf.
    pub fn replace<U, E>(
        &self,
        change: &mut impl FnMut(&T) -> Result<Link<U>, E>,
    ) -> Result<Link<U>, E> {
        match self {
            Self::Leaf(leaf) => change(leaf),
            Self::Join(operator, operands) => {
                let operands = operands.iter().map(|it| it.replace(change));
                Ok(Link::Join(*operator, operands.collect::<Result<_, _>>()?))
            }
        }
    }

    /// Kleene's logic, so what is unknown decides nothing, on either side of any operator.
    pub fn truth(&self, of: &impl Fn(&T) -> Truth) -> Truth {
        let (operator, operands) = match self {
            Self::Leaf(leaf) => return of(leaf),
            Self::Join(operator, operands) => (operator, operands),
        };
        let each = operands.iter().map(|it| it.truth(of));
        match operator {
            Operator::Both => each.fold(Truth::True, Ord::min),
            Operator::Either => each.fold(Truth::False, Ord::max),
            Operator::Imp => operands[1].truth(of).max(match operands[0].truth(of) {
                Truth::False => Truth::True,
                Truth::Unknown | Truth::Checked => Truth::Unknown,
                Truth::True => Truth::False,
            }),
        }
    }
}
