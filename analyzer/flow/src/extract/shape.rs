//! What a body's control flow says, whatever its types.

use std::collections::BTreeSet;

use orhalt_ir::{Block, Body, Constant, Operand, Projection, Rvalue, Statement, Terminator, Usage};

pub struct Shape {
    /// For each block, the locals that may be read before they are next assigned.
    pub live: Vec<BTreeSet<usize>>,
    pub is_join: Vec<bool>,
    /// Every cycle has one.
    pub is_loop_head: Vec<bool>,
    /// For each block that ends in a drop, the locals that are leaked if that panics.
    pub leaks: Vec<BTreeSet<usize>>,
    /// Pairs of locals of which the first goes out of scope before the second.
    nested: BTreeSet<(usize, usize)>,
    /// How many parameters come before the first pattern, whose variables are dropped among them.
    parameters: usize,
}

impl Shape {
    pub fn of(body: &Body) -> Self {
        let successors = Vec::from_iter(body.blocks.iter().map(|block| {
            let all = block.terminator.successors();
            Vec::from_iter(all.iter().map(|it| it.0 as usize))
        }));
        let mut entries = vec![0; successors.len()];
        successors.iter().flatten().for_each(|it| entries[*it] += 1);
        Self {
            live: liveness(body, &successors),
            is_join: entries.iter().map(|it| *it > 1).collect(),
            is_loop_head: loop_heads(&successors),
            leaks: leaks(body),
            nested: nesting(body),
            parameters: (body.parameters().iter())
                .take_while(|it| it.name.is_some())
                .count(),
        }
    }

    /// Whether unwinding is known to drop `one` before `other`.
    pub fn is_dropped_before(&self, one: usize, other: usize) -> bool {
        match (one, other) {
            (0, _) | (_, 0) => false,
            _ if one <= self.parameters || other <= self.parameters => one > other,
            _ => self.nested.contains(&(one, other)) && !self.nested.contains(&(other, one)),
        }
    }
}

/// A drop is no use here: a local that has anything to drop is never forgotten.
fn pass_back(block: &Block, live: &mut BTreeSet<usize>) {
    if matches!(block.terminator, Terminator::Return) {
        live.insert(0);
    }
    for step in (0..=block.statements.len()).rev() {
        if let Some(Statement::Dead(local)) = block.statements.get(step) {
            live.remove(&(local.0 as usize));
        }
        for (place, usage) in block.usages(step).into_iter().rev() {
            match (usage, place.projections.is_empty()) {
                (Usage::Drop, true) => {}
                (Usage::Assign, true) => _ = live.remove(&(place.local.0 as usize)),
                _ => _ = live.insert(place.local.0 as usize),
            }
            live.extend(place.projections.iter().filter_map(|it| match it {
                Projection::Index(index) => Some(index.0 as usize),
                _ => None,
            }));
        }
    }
}

fn liveness(body: &Body, successors: &[Vec<usize>]) -> Vec<BTreeSet<usize>> {
    let mut live = vec![BTreeSet::new(); successors.len()];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (at, block) in body.blocks.iter().enumerate().rev() {
            let after = successors[at].iter().flat_map(|next| &live[*next]);
            let mut found = after.copied().collect();
            pass_back(block, &mut found);
            has_changed |= found != live[at];
            live[at] = found;
        }
    }
    live
}

fn loop_heads(successors: &[Vec<usize>]) -> Vec<bool> {
    let mut is_head = vec![false; successors.len()];
    let (mut is_seen, mut is_open) = (is_head.clone(), is_head.clone());
    let mut stack = vec![(0, 0)];
    while let Some((block, done)) = stack.pop() {
        is_seen[block] = true;
        is_open[block] = done < successors[block].len();
        if let Some(&next) = successors[block].get(done) {
            stack.push((block, done + 1));
            is_head[next] |= is_open[next];
            stack.extend((!is_seen[next]).then_some((next, 0)));
        }
    }
    is_head
}

/// The value of a block has no owner until the block's own locals are dropped. Any value that was
/// made just before a drop may be such a one.
fn leaks(body: &Body) -> Vec<BTreeSet<usize>> {
    let mut leaks = vec![BTreeSet::new(); body.blocks.len()];
    let last_made = |block: &Block| {
        block.statements.iter().rev().find_map(|it| match it {
            Statement::Assign(_, Rvalue::Use(Operand::Constant(Constant::Unit, _)), _) => None,
            Statement::Assign(place, ..) => Some(place.local),
            Statement::Dead(_) => None,
        })
    };
    let mut waiting = Vec::new();
    for (at, block) in body.blocks.iter().enumerate() {
        waiting.extend(last_made(block).map(|local| (at, local)));
        if let Terminator::Call {
            destination,
            next: Some(next),
            ..
        } = &block.terminator
        {
            waiting.push((next.0 as usize, destination.local));
        }
    }
    while let Some((at, local)) = waiting.pop() {
        let block = &body.blocks[at];
        if let Terminator::Goto(next) | Terminator::Drop { next, .. } = block.terminator
            && last_made(block).is_none_or(|it| it == local)
            && leaks[at].insert(local.0 as usize)
        {
            waiting.push((next.0 as usize, local));
        }
    }
    leaks
}

/// The IR has no unwinding paths. They leave scopes in the order that the other paths do, which
/// shows wherever several locals are dropped with nothing else between them.
fn nesting(body: &Body) -> BTreeSet<(usize, usize)> {
    let mut nested = BTreeSet::new();
    for first in &body.blocks {
        let Terminator::Drop { place, next } = &first.terminator else {
            continue;
        };
        let mut next = *next;
        for _ in 0..body.blocks.len() {
            let block = &body.blocks[next.0 as usize];
            if (block.statements.iter()).any(|it| matches!(it, Statement::Assign(..))) {
                break;
            }
            next = match &block.terminator {
                Terminator::Goto(next) => *next,
                Terminator::Drop { place: later, next } => {
                    let is_left = |at: &orhalt_ir::BlockId, local| {
                        let mut after = body.blocks[at.0 as usize].statements.iter();
                        !after
                            .any(|it| matches!(it, Statement::Assign(it, ..) if it.local == local))
                    };
                    if place.projections.is_empty() && is_left(next, later.local) {
                        nested.insert((place.local.0 as usize, later.local.0 as usize));
                    }
                    *next
                }
                _ => break,
            };
        }
    }
    nested
}
