//! Conditions on one letter, as binary decision diagrams, and the count of a translation's work.
//!
//! Most of that work is on guards, which is why they hold the count and are not a library's.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::language::TooLarge;

/// A unit is about one comparison of two edges.
const MOST_WORK: usize = 30_000_000;
/// The work of making or finding something in a hash table.
pub const LOOKUP: usize = 16;

pub type Counted<T> = Result<T, TooLarge>;
/// Variables with their values.
pub type Cube = Vec<(u32, bool)>;

/// Equal conditions are equal guards. The lowest bit negates the node that the others name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guard(u32);

impl Guard {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

impl std::ops::Not for Guard {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

pub struct Guards {
    /// A variable, and the guards for when it is false and true. The first is never negated.
    nodes: IndexSet<(u32, Guard, Guard)>,
    conjunctions: HashMap<(Guard, Guard), Guard>,
    work_left: usize,
}

impl Guards {
    pub fn new() -> Self {
        Self {
            nodes: IndexSet::from([(u32::MAX, Guard::FALSE, Guard::FALSE)]),
            conjunctions: HashMap::new(),
            work_left: MOST_WORK,
        }
    }

    pub fn spend(&mut self, work: usize) -> Counted<()> {
        self.work_left = self.work_left.checked_sub(work).ok_or_else(|| {
            let millions = MOST_WORK / 1_000_000;
            TooLarge(format!(
                "translating the formula takes more than {millions} million steps"
            ))
        })?;
        Ok(())
    }

    /// Tries something that can be done without, on an allowance of its own.
    pub fn attempt<T>(&mut self, job: impl FnOnce(&mut Self) -> Counted<T>) -> Option<T> {
        let saved = std::mem::replace(&mut self.work_left, MOST_WORK / 16);
        let result = job(self).ok();
        self.work_left = saved;
        result
    }

    /// `low` and `high` have only later variables.
    pub fn branch(&mut self, variable: u32, low: Guard, high: Guard) -> Guard {
        if low == high {
            low
        } else if low.0 & 1 == 1 {
            !self.branch(variable, !low, !high)
        } else {
            Guard(self.nodes.insert_full((variable, low, high)).0 as u32 * 2)
        }
    }

    fn variable(&self, guard: Guard) -> u32 {
        self.nodes[guard.0 as usize / 2].0
    }

    fn cofactors(&self, guard: Guard, variable: u32) -> (Guard, Guard) {
        match self.nodes[guard.0 as usize / 2] {
            (first, ..) if first != variable => (guard, guard),
            (_, low, high) if guard.0 & 1 == 1 => (!low, !high),
            (_, low, high) => (low, high),
        }
    }

    pub fn and(&mut self, left: Guard, right: Guard) -> Counted<Guard> {
        let (left, right) = (left.min(right), left.max(right));
        if left == Guard::FALSE || left == !right {
            return Ok(Guard::FALSE);
        }
        if left == Guard::TRUE || left == right {
            return Ok(right);
        }
        self.spend(LOOKUP / 4)?;
        if let Some(known) = self.conjunctions.get(&(left, right)) {
            return Ok(*known);
        }
        self.spend(2 * LOOKUP)?;
        let variable = self.variable(left).min(self.variable(right));
        let (one, other) = (
            self.cofactors(left, variable),
            self.cofactors(right, variable),
        );
        let (low, high) = (self.and(one.0, other.0)?, self.and(one.1, other.1)?);
        let result = self.branch(variable, low, high);
        self.conjunctions.insert((left, right), result);
        Ok(result)
    }

    pub fn or(&mut self, left: Guard, right: Guard) -> Counted<Guard> {
        Ok(!self.and(!left, !right)?)
    }

    pub fn implies(&mut self, left: Guard, right: Guard) -> Counted<bool> {
        Ok(self.and(left, !right)? == Guard::FALSE)
    }

    /// The guard of the numbers at which the table is true. Variable 0 is the highest bit, and the
    /// table's length is a power of two.
    pub fn tabulated(&mut self, table: &[bool], variable: u32) -> Guard {
        if table.iter().all(|it| *it == table[0]) {
            return Guard(table[0].into());
        }
        let (low, high) = table.split_at(table.len() / 2);
        let (low, high) = (
            self.tabulated(low, variable + 1),
            self.tabulated(high, variable + 1),
        );
        self.branch(variable, low, high)
    }

    /// The inverse of [`Self::tabulated`].
    pub fn tabulate(&self, guard: Guard, table: &mut [bool], variable: u32) {
        if guard <= Guard::TRUE {
            return table.fill(guard == Guard::TRUE);
        }
        let (low, high) = self.cofactors(guard, variable);
        let halves = table.split_at_mut(table.len() / 2);
        self.tabulate(low, halves.0, variable + 1);
        self.tabulate(high, halves.1, variable + 1);
    }

    /// The guard as a disjunction from which nothing can be left out.
    pub fn cubes(&mut self, guard: Guard) -> Counted<Vec<Cube>> {
        let mut cubes = Vec::new();
        self.cover(guard, guard, &mut Vec::new(), &mut cubes)?;
        Ok(cubes)
    }

    /// Minato's method: adds the cubes of some guard between the two, and gives that guard.
    fn cover(
        &mut self,
        least: Guard,
        most: Guard,
        path: &mut Cube,
        cubes: &mut Vec<Cube>,
    ) -> Counted<Guard> {
        if least == Guard::FALSE {
            return Ok(least);
        }
        self.spend(LOOKUP)?;
        if most == Guard::TRUE {
            self.spend(path.len())?;
            cubes.push(path.clone());
            return Ok(most);
        }
        let variable = self.variable(least).min(self.variable(most));
        let (least, most) = (
            self.cofactors(least, variable),
            self.cofactors(most, variable),
        );
        let mut half = |value, least, most, other: Guard| {
            let only_here = self.and(least, !other)?;
            path.push((variable, value));
            let covered = self.cover(only_here, most, path, cubes)?;
            path.pop();
            Ok((covered, self.and(least, !covered)?))
        };
        let (low, low_left) = half(false, least.0, most.0, most.1)?;
        let (high, high_left) = half(true, least.1, most.1, most.0)?;
        let (left, room) = (self.or(low_left, high_left)?, self.and(most.0, most.1)?);
        let shared = self.cover(left, room, path, cubes)?;
        let split = self.branch(variable, low, high);
        self.or(split, shared)
    }
}
