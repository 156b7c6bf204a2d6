//! The Büchi automaton of the fair runs that break a formula.
//!
//! It is the plain tableau, without any reduction. A state is the set of formulas that the rest of
//! the run owes, and the number of the promise that it waits for. The promises are that each `U` is
//! not put off, and that each fairness condition holds. An edge accepts when the last is kept.

use std::collections::{BTreeSet, HashMap};

use crate::policy::{Claim, Expression, Node, Operator, Sort};

const MOST_STATES: usize = 1000;
const MOST_EDGES: usize = 10_000;
const MOST_WORK: usize = 1_000_000;
const TOO_LARGE: &str = "the automaton of this formula is too large; split it into several";

/// State 0 is before the start of a run.
#[derive(Clone, Debug, Default)]
pub struct Automaton {
    /// The conditions on one step.
    pub atoms: Vec<Expression>,
    /// Those that leave each state.
    pub edges: Vec<Vec<Edge>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    /// Atoms, each with the value that it must have.
    pub guard: Vec<(usize, bool)>,
    /// `None` if the run has now broken the formula, whatever follows, and fair or not.
    pub target: Option<usize>,
    pub is_accepting: bool,
}

/// A formula in negation normal form. Its operands are positions in [`Tableau::formulas`].
#[derive(Clone, PartialEq, Eq, Hash)]
enum Formula {
    Atom(usize, bool),
    All(Vec<usize>),
    Any(Vec<usize>),
    Next(usize),
    Until(usize, usize),
    Release(usize, usize),
}

/// One way to meet some formulas in a step.
#[derive(Clone, Default)]
struct Way {
    pending: Vec<usize>,
    done: BTreeSet<usize>,
    guard: BTreeSet<(usize, bool)>,
    owed: BTreeSet<usize>,
    put_off: BTreeSet<usize>,
}

#[derive(Default)]
struct Tableau {
    atoms: Numbering<Expression>,
    formulas: Numbering<Formula>,
    work: usize,
}

/// Distinct things, in the order in which they were met.
struct Numbering<T>(Vec<T>, HashMap<T, usize>);

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self(Vec::new(), HashMap::new())
    }
}

impl<T: Clone + Eq + std::hash::Hash> Numbering<T> {
    fn number(&mut self, thing: T) -> usize {
        *self.1.entry(thing).or_insert_with_key(|thing| {
            self.0.push(thing.clone());
            self.0.len() - 1
        })
    }
}

impl Automaton {
    pub fn against(formula: &Expression, fairness: &[Claim]) -> Result<Self, &'static str> {
        let mut tableau = Tableau::default();
        let root = tableau.normal(formula, false);
        let is_until = |at: &usize| matches!(tableau.formulas.0[*at], Formula::Until(..));
        let untils = Vec::from_iter((0..tableau.formulas.0.len()).filter(is_until));
        let fair = Vec::from_iter(
            fairness
                .iter()
                .map(|it| tableau.atoms.number(it.condition.clone())),
        );

        let (mut states, mut edges, mut count) = (Numbering::default(), Vec::new(), 0);
        states.number((BTreeSet::from([root]), 0));
        while let Some((owed, awaited)) = states.0.get(edges.len()).cloned() {
            let mut own = BTreeSet::new();
            for way in tableau.ways(&owed)? {
                let mut add = |fair: Option<(usize, bool)>, awaited: usize, promises: usize| {
                    let is_accepting = awaited == promises;
                    let next = (way.owed.clone(), if is_accepting { 0 } else { awaited });
                    let target = (!way.owed.is_empty()).then(|| states.number(next));
                    let guard = way.guard.iter().copied().chain(fair).collect();
                    own.insert(Edge {
                        guard,
                        target,
                        is_accepting,
                    });
                };
                let is_kept = |it: &&usize| !way.put_off.contains(it);
                let awaited = awaited + untils.iter().skip(awaited).take_while(is_kept).count();
                let promises = untils.len() + fair.len();
                match awaited
                    .checked_sub(untils.len())
                    .and_then(|at| fair.get(at))
                {
                    Some(atom) if !way.owed.is_empty() => {
                        add(Some((*atom, false)), awaited, promises);
                        add(Some((*atom, true)), awaited + 1, promises);
                    }
                    _ => add(None, awaited, promises),
                }
            }
            count += own.len();
            if states.0.len() > MOST_STATES || count > MOST_EDGES {
                return Err(TOO_LARGE);
            }
            edges.push(Vec::from_iter(own));
        }
        let atoms = tableau.atoms.0;
        Ok(Self { atoms, edges })
    }
}

impl Tableau {
    /// The formula that the expression has this value.
    fn normal(&mut self, expression: &Expression, value: bool) -> usize {
        let (operator, operands) = match &*expression.node {
            Node::Apply(Operator::Not, operands) => return self.normal(&operands[0], !value),
            Node::Apply(operator, operands) if expression.sort == Sort::Temporal => {
                (operator, operands)
            }
            Node::Constant(own) => {
                let is_true = (*own != 0) == value;
                return self.junction(is_true, Vec::new());
            }
            _ => {
                let atom = Formula::Atom(self.atoms.number(expression.clone()), value);
                return self.formulas.number(atom);
            }
        };
        let parts = Vec::from_iter(operands.iter().map(|it| self.normal(it, value)));
        let formula = match (operator, value) {
            (Operator::Next, _) => Formula::Next(parts[0]),
            (Operator::Until, true) | (Operator::Release, false) => {
                Formula::Until(parts[0], parts[1])
            }
            (Operator::Release, true) | (Operator::Until, false) => {
                Formula::Release(parts[0], parts[1])
            }
            // `a W b` is `b R (a || b)`.
            (Operator::WeakUntil, true) => Formula::Release(parts[1], self.junction(false, parts)),
            (Operator::WeakUntil, false) => Formula::Until(parts[1], self.junction(true, parts)),
            (operator, _) => return self.junction((*operator == Operator::All) == value, parts),
        };
        self.formulas.number(formula)
    }

    fn junction(&mut self, is_all: bool, parts: Vec<usize>) -> usize {
        (self.formulas).number(if is_all {
            Formula::All(parts)
        } else {
            Formula::Any(parts)
        })
    }

    fn ways(&mut self, owed: &BTreeSet<usize>) -> Result<Vec<Way>, &'static str> {
        let pending = owed.iter().copied().collect();
        let (mut open, mut closed) = (
            vec![Way {
                pending,
                ..Way::default()
            }],
            Vec::new(),
        );
        while let Some(mut way) = open.pop() {
            let Some(at) = way.pending.pop() else {
                closed.push(way);
                continue;
            };
            if !way.done.insert(at) {
                open.push(way);
                continue;
            }
            // What each choice needs now, and owes from the next step on.
            let choices = match self.formulas.0[at].clone() {
                Formula::Atom(atom, value) if way.guard.contains(&(atom, !value)) => Vec::new(),
                Formula::Atom(atom, value) => {
                    way.guard.insert((atom, value));
                    vec![(Vec::new(), None)]
                }
                Formula::All(parts) => vec![(parts, None)],
                Formula::Any(parts) => parts.into_iter().map(|it| (vec![it], None)).collect(),
                Formula::Next(part) => vec![(Vec::new(), Some(part))],
                Formula::Until(a, b) => vec![(vec![b], None), (vec![a], Some(at))],
                Formula::Release(a, b) => vec![(vec![a, b], None), (vec![b], Some(at))],
            };
            for (now, later) in choices {
                self.work += way.done.len() + way.pending.len() + now.len();
                if self.work > MOST_WORK {
                    return Err(TOO_LARGE);
                }
                let mut way = way.clone();
                way.pending.extend(now);
                way.owed.extend(later);
                way.put_off.extend(later.filter(|it| *it == at));
                open.push(way);
            }
        }
        Ok(closed)
    }
}
