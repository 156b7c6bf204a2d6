//! The memory and the path condition at one point of an execution.

use std::collections::BTreeMap;

use super::{Fault, Path, Pointer, Step, Target, Value, merge};
use crate::term::{Substitution, Term};

/// A local of one call, or the target of a reference that came from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub number: u32,
    pub lifetime: Lifetime,
}

/// What it means that a cell holds a value on one path and none on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifetime {
    /// The borrow checker lets nothing read it.
    Plain,
    /// It may still be dropped.
    Dropped,
    /// It was made on that path, where a pointer may lead to it.
    Outside,
}

/// One or more paths, up to some point.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub path: Path,
    pub cells: BTreeMap<Cell, Value>,
}

impl State {
    fn read_target(&self, target: &Target) -> Result<Value, Fault> {
        let whole = self.cells.get(&target.cell).cloned();
        let mut steps = target.steps.iter();
        steps.try_fold(whole.unwrap_or(Value::Moved), |value, step| {
            value.part(*step)
        })
    }

    /// The targets that are possible on this path, with their conditions.
    fn targets<'a>(&self, pointer: &'a Pointer) -> Vec<(&'a Target, Term)> {
        if let [only] = &pointer.targets[..] {
            return vec![(only, Term::TRUE)];
        }
        let cases = pointer.cases().into_iter().map(|(at, condition)| {
            let condition = self.path.decide(condition).map_or(condition, Term::bool);
            (&pointer.targets[at], condition)
        });
        cases.filter(|(_, it)| *it != Term::FALSE).collect()
    }

    pub fn read(&self, pointer: &Pointer) -> Result<Value, Fault> {
        let mut targets = self.targets(pointer).into_iter();
        targets.try_rfold(Value::Absent, |later, (target, condition)| {
            merge(condition, &self.read_target(target)?, &later)
        })
    }

    /// Whether a value that is written there stays in sight, pointers and all.
    pub fn keeps_pointers(&self, pointer: &Pointer) -> bool {
        pointer.targets.iter().all(|target| {
            let mut value = self.cells.get(&target.cell).cloned();
            target.steps.iter().all(|step| {
                let is_known = value
                    .as_ref()
                    .is_some_and(|it| *it.held().1 != Value::Unknown);
                value = value.as_ref().and_then(|it| it.part(*step).ok());
                is_known && !matches!(step, Step::Index(_) | Step::Slice { .. })
            })
        })
    }

    pub fn write(&mut self, pointer: &Pointer, value: &Value) -> Result<(), Fault> {
        for (target, condition) in self.targets(pointer) {
            let new = match condition {
                Term::TRUE => value.clone(),
                _ => merge(condition, value, &self.read_target(target)?)?,
            };
            let old = self.cells.get(&target.cell).unwrap_or(&Value::Moved);
            let new = old.with_part(&target.steps, &new)?;
            self.cells.insert(target.cell, new);
        }
        Ok(())
    }

    /// A copy that no later write changes.
    pub fn freeze(&self, value: &Value) -> Result<Value, Fault> {
        match value {
            Value::Pointer(pointer) => Ok(self.freeze(&self.read(pointer)?)?.shared()),
            _ => value.map_children(&mut |child| self.freeze(child)),
        }
    }

    pub fn substitute(&self, substitution: &Substitution) -> Self {
        let cells = self.cells.iter();
        Self {
            path: self.path.clone(),
            cells: cells
                .map(|(cell, it)| (*cell, it.substitute(substitution)))
                .collect(),
        }
    }

    /// This state where the condition holds too, unless it plainly cannot.
    pub fn given(&self, condition: Term) -> Option<Self> {
        let mut path = self.path.clone();
        path.assume(condition).ok()?;
        let cells = self.cells.clone();
        Some(Self { path, cells })
    }

    /// One state for several, of which no execution is in two.
    pub fn join(mut states: Vec<Self>) -> Result<Self, Fault> {
        // Joining the closest two first undoes the branches in the order in which they were made.
        states.sort_by(|a, b| a.path.conditions.cmp(&b.path.conditions));
        while states.len() > 1 {
            let pairs = 1..states.len();
            let at = pairs.max_by_key(|at| states[at - 1].shared_with(&states[*at]));
            let at = at.unwrap_or(1);
            let other = states.remove(at);
            states[at - 1].absorb(other)?;
        }
        states.pop().ok_or(Fault::Infeasible)
    }

    fn shared_with(&self, other: &Self) -> usize {
        let pairs = self.path.conditions.iter().zip(&other.path.conditions);
        pairs.take_while(|(a, b)| a == b).count()
    }

    fn absorb(&mut self, mut other: Self) -> Result<(), Fault> {
        let shared = self.shared_with(&other);
        let mut own = self.path.conditions.split_off(shared);
        let mut theirs = other.path.conditions.split_off(shared);
        let common: Vec<Term> = own
            .iter()
            .copied()
            .filter(|it| theirs.contains(it))
            .collect();
        own.retain(|it| !common.contains(it));
        theirs.retain(|it| !common.contains(it));
        let fork = own.iter().copied().find(|it| theirs.contains(&!*it));
        let (mut own, mut theirs) = (Term::all(own), Term::all(theirs));
        let is_own = fork.unwrap_or(own);
        if let Some(fork) = fork {
            own = Term::all(own.conjuncts().into_iter().filter(|it| *it != fork));
            theirs = Term::all(theirs.conjuncts().into_iter().filter(|it| *it != !fork));
        }
        let either = fork.map_or_else(|| own | theirs, |fork| fork.choose(own, theirs));
        self.path.conditions.extend(common);
        self.path.conditions.extend(either.conjuncts());

        let mut cells = BTreeMap::new();
        for cell in self.cells.keys().chain(other.cells.keys()) {
            let missing = match cell.lifetime {
                _ if cells.contains_key(cell) => continue,
                Lifetime::Plain => None,
                Lifetime::Dropped => Some(&Value::Moved),
                Lifetime::Outside => Some(&Value::Absent),
            };
            let (a, b) = (self.cells.get(cell), other.cells.get(cell));
            if let Some((a, b)) = a.or(missing).zip(b.or(missing)) {
                cells.insert(*cell, merge(is_own, a, b)?);
            }
        }
        self.cells = cells;
        Ok(())
    }
}
