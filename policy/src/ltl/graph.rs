//! Automata with guards on their edges, and their strongly connected components.

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::guard::{Counted, Guard};
use super::term::TermId;
use crate::language::{MOST_STATES, TooLarge};

/// It accepts an infinite run that puts nothing off for ever.
#[derive(Clone)]
pub struct Graph {
    pub start: usize,
    pub vertices: Vec<Vertex>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Vertex {
    pub edges: Vec<Edge>,
    pub is_final: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Edge {
    pub to: usize,
    /// Sorted.
    pub put_off: Vec<TermId>,
    pub guard: Guard,
}

impl Vertex {
    /// Of a Büchi automaton, in which all the edges of a vertex put off the same.
    pub fn is_recurring(&self) -> bool {
        self.edges.first().is_some_and(|it| it.put_off.is_empty())
    }
}

pub struct Component {
    pub vertices: Vec<usize>,
    pub has_cycle: bool,
    pub is_accepting: bool,
    /// What some edge inside it puts off.
    pub put_off: Vec<TermId>,
}

impl Graph {
    /// The components, each after those that it leads to, and the component of each vertex.
    pub fn components(&self) -> (Vec<Component>, Vec<usize>) {
        let mut graph = DiGraph::<(), ()>::new();
        for _ in &self.vertices {
            graph.add_node(());
        }
        for (from, vertex) in self.vertices.iter().enumerate() {
            for edge in &vertex.edges {
                graph.add_edge(NodeIndex::new(from), NodeIndex::new(edge.to), ());
            }
        }
        let mut homes = vec![usize::MAX; self.vertices.len()];
        let mut components = Vec::new();
        for (home, members) in kosaraju_scc(&graph).into_iter().enumerate() {
            let vertices: Vec<_> = members.iter().map(|it| it.index()).collect();
            for vertex in &vertices {
                homes[*vertex] = home;
            }
            let edges = vertices.iter().flat_map(|it| &self.vertices[*it].edges);
            let inside: Vec<_> = edges.filter(|it| homes[it.to] == home).collect();
            let put_off = inside
                .iter()
                .fold(Vec::new(), |all, it| union(&all, &it.put_off));
            let can_be_met = |term| inside.iter().any(|it| !it.put_off.contains(term));
            components.push(Component {
                vertices,
                has_cycle: !inside.is_empty(),
                is_accepting: !inside.is_empty() && put_off.iter().all(can_be_met),
                put_off,
            });
        }
        (components, homes)
    }

    /// Without the vertices that no accepted word passes, and numbered from the start.
    pub fn trimmed(&self) -> Self {
        let (components, homes) = self.components();
        let mut is_useful = vec![false; components.len()];
        for (home, component) in components.iter().enumerate() {
            let leads_on = |it: &Vertex| it.edges.iter().any(|it| is_useful[homes[it.to]]);
            let mut vertices = component.vertices.iter().map(|it| &self.vertices[*it]);
            is_useful[home] =
                component.is_accepting || vertices.any(|it| it.is_final || leads_on(it));
        }
        let mut order = IndexSet::from([self.start]);
        let mut vertices = Vec::new();
        while let Some(old) = order.get_index(vertices.len()) {
            let mut vertex = self.vertices[*old].clone();
            vertex.edges.retain(|it| is_useful[homes[it.to]]);
            for edge in &mut vertex.edges {
                edge.to = order.insert_full(edge.to).0;
            }
            vertices.push(vertex);
        }
        Self { start: 0, vertices }
    }

    /// A Büchi automaton of the same words. Its vertices count the loops that have been met in turn,
    /// and only those that their component puts off.
    pub fn degeneralized(&self, is_reversed: bool) -> Counted<Self> {
        let (mut components, homes) = self.components();
        for component in &mut components {
            if !component.is_accepting {
                component.put_off.clear();
            } else if is_reversed {
                component.put_off.reverse();
            }
        }
        let entry = |vertex: usize| (vertex, components[homes[vertex]].put_off.len());
        let mut copies = IndexSet::from([entry(self.start)]);
        let mut vertices = Vec::new();
        while let Some(&(old, count)) = copies.get_index(vertices.len()) {
            check_size(copies.len())?;
            let Component {
                put_off: turns,
                is_accepting,
                ..
            } = &components[homes[old]];
            let is_recurring = *is_accepting && count == turns.len();
            let count = if is_recurring { 0 } else { count };
            let mut vertex = self.vertices[old].clone();
            for edge in &mut vertex.edges {
                let met = turns[count..]
                    .iter()
                    .take_while(|it| !edge.put_off.contains(it));
                let is_inside = homes[edge.to] == homes[old];
                let to = if is_inside {
                    (edge.to, count + met.count())
                } else {
                    entry(edge.to)
                };
                edge.to = copies.insert_full(to).0;
                edge.put_off = marks(is_recurring);
            }
            vertices.push(vertex);
        }
        let originals: Vec<_> = copies.iter().map(|it| it.0).collect();
        Ok(Self { start: 0, vertices }.with_last_copies(&originals))
    }

    /// The copies of a vertex accept the same words, so one in the last component does for all.
    fn with_last_copies(mut self, originals: &[usize]) -> Self {
        let (_, homes) = self.components();
        let mut last = vec![None; originals.iter().max().map_or(0, |it| it + 1)];
        for (copy, original) in originals.iter().enumerate() {
            if last[*original].is_none_or(|it: usize| homes[copy] < homes[it]) {
                last[*original] = Some(copy);
            }
        }
        let edges = self.vertices.iter_mut().flat_map(|it| &mut it.edges);
        for to in edges.map(|it| &mut it.to).chain([&mut self.start]) {
            *to = last[originals[*to]]
                .filter(|it| homes[*it] != homes[*to])
                .unwrap_or(*to);
        }
        self.trimmed()
    }
}

/// What the edges of a Büchi automaton's vertex put off.
pub fn marks(is_recurring: bool) -> Vec<TermId> {
    Vec::from_iter((!is_recurring).then_some(TermId::FALSE))
}

pub fn check_size(states: usize) -> Counted<()> {
    if states > MOST_STATES {
        return Err(TooLarge(format!(
            "the formula needs more than {MOST_STATES} states"
        )));
    }
    Ok(())
}

/// Of sorted sets.
pub fn union(left: &[TermId], right: &[TermId]) -> Vec<TermId> {
    let mut all = [left, right].concat();
    all.sort();
    all.dedup();
    all
}

/// Of sorted sets.
pub fn is_subset(small: &[TermId], large: &[TermId]) -> bool {
    let mut rest = large.iter();
    small.len() <= large.len()
        && small
            .iter()
            .all(|it| rest.find(|other| *other >= it) == Some(it))
}
