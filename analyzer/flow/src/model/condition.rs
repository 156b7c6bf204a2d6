//! Turns the condition of a check into tests of the variables.
//!
//! Of a set, a run knows only whether it holds the chosen value. So a condition is split at its
//! outermost `&&`s, and a part that asks a set about an argument is judged only in the runs where
//! that argument is the chosen value. If the part is false in a real run, the run that chooses that
//! value finds it. Whatever the part asks about another value may have either answer.

use orhalt_policy::bind::Machine;
use orhalt_policy::syntax::{Comparison, Condition};

use super::effect::{counter, set};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Constant(bool),
    /// A variable, a number, and the answer if the first is less, equal and greater.
    Compare(usize, u64, [bool; 3]),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    pub fn passes(&self, values: &[u64]) -> bool {
        match self {
            Self::Constant(answer) => *answer,
            Self::Compare(variable, number, answers) => {
                answers[(values[*variable].cmp(number) as isize + 1) as usize]
            }
            Self::All(parts) => parts.iter().all(|it| it.passes(values)),
            Self::Any(parts) => parts.iter().any(|it| it.passes(values)),
        }
    }

    fn join(is_all: bool, parts: impl Iterator<Item = Self>) -> Self {
        let mut parts: Vec<_> = parts.filter(|it| *it != Self::Constant(is_all)).collect();
        match parts.len() {
            _ if parts.contains(&Self::Constant(!is_all)) => Self::Constant(!is_all),
            0 => Self::Constant(is_all),
            1 => parts.remove(0),
            _ if is_all => Self::All(parts),
            _ => Self::Any(parts),
        }
    }
}

/// What one run knows of an event.
pub struct Known<'a> {
    pub fact: &'a dyn Fn(usize) -> Option<bool>,
    pub is_chosen: &'a dyn Fn(usize) -> bool,
}

/// A condition whose negations are all in its leaves.
pub enum Formula {
    Count(Test),
    /// A fact, with the answer that is wanted.
    Fact(usize, bool),
    Contains {
        variable: usize,
        argument: usize,
        wanted: bool,
    },
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    /// It is `None` if the machine lacks a counter, a set or a fact that the condition has.
    pub fn new(
        machine: &Machine,
        condition: &Condition,
        wanted: bool,
        facts: &mut impl Iterator<Item = usize>,
    ) -> Option<Self> {
        Some(match condition {
            Condition::Count(name, comparison, number) => {
                let answers = answers(*comparison).map(|it| it == wanted);
                Self::Count(Test::Compare(counter(machine, name)?, *number, answers))
            }
            Condition::Contains(name, argument) => Self::Contains {
                variable: set(machine, name)?,
                argument: *argument,
                wanted,
            },
            Condition::Rust(_) => Self::Fact(facts.next()?, wanted),
            Condition::Not(inner) => Self::new(machine, inner, !wanted, facts)?,
            Condition::All(parts) | Condition::Any(parts) => {
                let parts = parts.iter().map(|it| Self::new(machine, it, wanted, facts));
                let parts = parts.collect::<Option<_>>()?;
                if matches!(condition, Condition::All(_)) == wanted {
                    Self::All(parts)
                } else {
                    Self::Any(parts)
                }
            }
        })
    }

    /// Where this passes, the run has nothing to report.
    pub fn surely(&self, known: &Known) -> Test {
        match (self, self.subject()) {
            (Self::All(parts), _) => Test::join(true, parts.iter().map(|it| it.surely(known))),
            (_, Some(argument)) if !(known.is_chosen)(argument) => Test::Constant(true),
            _ => self.test(known, false),
        }
    }

    /// Where this fails, so does the real check.
    pub fn possibly(&self, known: &Known) -> Test {
        self.test(known, true)
    }

    /// The first argument that a set is asked about. It must not depend on what a run knows, or
    /// each run could leave the part to another.
    fn subject(&self) -> Option<usize> {
        match self {
            Self::Count(_) | Self::Fact(..) => None,
            Self::Contains { argument, .. } => Some(*argument),
            Self::All(parts) | Self::Any(parts) => parts.iter().find_map(Self::subject),
        }
    }

    /// `unknown` stands for each leaf that the run cannot decide.
    fn test(&self, known: &Known, unknown: bool) -> Test {
        match self {
            Self::Count(test) => test.clone(),
            Self::Fact(fact, wanted) => {
                Test::Constant((known.fact)(*fact).map_or(unknown, |it| it == *wanted))
            }
            Self::Contains {
                variable,
                argument,
                wanted,
            } if (known.is_chosen)(*argument) => {
                Test::Compare(*variable, u64::from(*wanted), answers(Comparison::Equal))
            }
            Self::Contains { .. } => Test::Constant(unknown),
            Self::All(parts) => Test::join(true, parts.iter().map(|it| it.test(known, unknown))),
            Self::Any(parts) => Test::join(false, parts.iter().map(|it| it.test(known, unknown))),
        }
    }
}

fn answers(comparison: Comparison) -> [bool; 3] {
    match comparison {
        Comparison::Less => [true, false, false],
        Comparison::LessOrEqual => [true, true, false],
        Comparison::Equal => [false, true, false],
        Comparison::NotEqual => [true, false, true],
        Comparison::GreaterOrEqual => [false, true, true],
        Comparison::Greater => [false, false, true],
    }
}

/// The parts of a condition that have no parts.
pub fn leaves(condition: &Condition) -> Vec<&Condition> {
    match condition {
        Condition::Not(inner) => leaves(inner),
        Condition::All(parts) | Condition::Any(parts) => parts.iter().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}
