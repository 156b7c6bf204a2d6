//! Orders the annotated functions by their calls, and divides them among shards.

use std::num::NonZero;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fixedbitset::FixedBitSet;
use orhalt_ir::{Name, Program, Role};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::DfsPostOrder;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::index::{Index, Item};
use crate::rows::{self, Group, Survey};

/// One of the parts into which the functions of a program are divided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: NonZero<u16>,
    count: NonZero<u16>,
}

impl Shard {
    pub const WHOLE: Self = Self {
        number: NonZero::<u16>::MIN,
        count: NonZero::<u16>::MIN,
    };

    /// Shards count from 1.
    pub fn new(number: u16, count: u16) -> Option<Self> {
        let (number, count) = (NonZero::new(number)?, NonZero::new(count)?);
        (number <= count).then_some(Self { number, count })
    }

    pub fn number(self) -> u16 {
        self.number.get()
    }

    pub fn count(self) -> u16 {
        self.count.get()
    }

    /// Its part of a list. Neighbours stay together, as they tend to need the same callees.
    pub(crate) fn part(self, length: usize) -> Range<usize> {
        let end = |number: u16| length * usize::from(number) / usize::from(self.count());
        end(self.number() - 1)..end(self.number())
    }
}

/// Functions that are settled together.
pub struct Step<'p> {
    pub group: Group<'p>,
    /// The positions of the other steps that it calls. All are before its own.
    pub callees: Vec<usize>,
}

/// The given steps and all that they call, directly or not.
pub fn reach(steps: &[Step<'_>], start: impl IntoIterator<Item = usize>) -> FixedBitSet {
    let mut reached = FixedBitSet::with_capacity(steps.len());
    let mut pending = Vec::from_iter(start);
    while let Some(at) = pending.pop() {
        if !reached.put(at) {
            pending.extend(&steps[at].callees);
        }
    }
    reached
}

/// The steps that the selected crates need, each soon after its callees.
pub fn steps<'p>(program: &'p Program, index: &'p Index<'p>) -> Vec<Step<'p>> {
    let items = program.crates.iter().flat_map(|owner| {
        owner
            .functions
            .iter()
            .map(move |function| Item { function, owner })
    });
    let items: Vec<Item<'p>> = items.filter(Item::has_rows).collect();
    let numbers: FxHashMap<&Name, usize> =
        items.iter().map(|it| &it.function.name).zip(0..).collect();
    // A function that makes the prover panic here does so again when it is settled, and is reported then.
    let survey = |item: &Item<'p>| {
        catch_unwind(AssertUnwindSafe(|| rows::survey(index, *item))).unwrap_or_default()
    };
    let surveys: Vec<Survey> = items.par_iter().map(survey).collect();
    let mut calls = DiGraphMap::<usize, (), FxBuildHasher>::default();
    let user = calls.add_node(items.len());
    for (at, Survey { callees, .. }) in surveys.iter().enumerate() {
        // An invariant is a lemma only once every writer of its struct is settled.
        if items[at].owner.role == Role::Selected || items[at].is_writer() {
            calls.add_edge(user, at, ());
        }
        // The order of names differs between machines, and that of positions does not.
        let mut callees: Vec<usize> = (callees.iter())
            .filter_map(|name| numbers.get(name).copied())
            .collect();
        callees.sort_unstable();
        calls.extend(callees.into_iter().map(|callee| (at, callee)));
    }

    // The search leaves a group's last member only after every group that it calls.
    let (mut search, mut left) = (DfsPostOrder::new(&calls, user), vec![None; items.len() + 1]);
    for (time, at) in std::iter::from_fn(|| search.next(&calls)).enumerate() {
        left[at] = (at != user).then_some(time);
    }
    let mut groups = kosaraju_scc(&calls);
    groups.retain(|members| left[members[0]].is_some());
    groups.sort_by_cached_key(|members| members.iter().map(|at| left[*at]).max());

    let (mut steps, mut step_of) = (Vec::new(), vec![0; items.len()]);
    for (own, members) in groups.iter().enumerate() {
        members.iter().for_each(|at| step_of[*at] = own);
    }
    for (own, mut members) in groups.into_iter().enumerate() {
        members.sort_unstable();
        let called = members.iter().flat_map(|at| calls.neighbors(*at));
        let mut callees: Vec<usize> = called.map(|at| step_of[at]).collect();
        let is_recursive = callees.contains(&own);
        callees.retain(|callee| *callee != own);
        callees.sort_unstable();
        callees.dedup();
        let group = Group {
            is_recursive,
            has_hints: members.iter().any(|at| surveys[*at].has_hints),
            members: members.iter().map(|at| items[*at]).collect(),
        };
        steps.push(Step { group, callees });
    }
    steps
}
