//! Makes a tableau into a small Büchi automaton, by direct simulation before and after.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::graph::{Edge, Graph, Vertex, is_subset, marks, union};
use super::guard::{Counted, Guard, Guards, LOOKUP};

/// In a larger automaton only the vertices that are alike are merged.
const MOST_ORDERED: usize = 400;

pub fn reduce(tableau: &Graph, guards: &mut Guards) -> Counted<Graph> {
    let general = shrunk(tableau.trimmed(), false, guards);
    let mut best = shrunk(general.degeneralized(false)?, true, guards);
    let (components, _) = general.components();
    if components
        .iter()
        .any(|it| it.is_accepting && it.put_off.len() > 1)
        && let Ok(other) = general.degeneralized(true)
    {
        let other = shrunk(other, true, guards);
        if other.vertices.len() < best.vertices.len() {
            best = other;
        }
    }
    Ok(best)
}

/// What is put off outside a cycle does not change the language, but it does change which vertices
/// are alike. So each choice is tried.
fn shrunk(mut graph: Graph, is_buchi: bool, guards: &mut Guards) -> Graph {
    for is_lenient in [None, Some(true), Some(false)] {
        if let Some(is_lenient) = is_lenient
            && !remark(&mut graph, is_buchi, is_lenient)
        {
            continue;
        }
        let is_small = graph.vertices.len() <= MOST_ORDERED;
        let ordered = is_small.then(|| guards.attempt(|it| quotient(&graph, true, it)));
        match ordered
            .flatten()
            .or_else(|| guards.attempt(|it| quotient(&graph, false, it)))
        {
            Some(smaller) => graph = smaller.trimmed(),
            None => break,
        }
    }
    graph
}

/// Tells whether anything changed.
fn remark(graph: &mut Graph, is_buchi: bool, is_lenient: bool) -> bool {
    let (components, homes) = graph.components();
    let accepting = components.iter().filter(|it| it.is_accepting);
    let all = accepting.fold(marks(false), |all, it| union(&all, &it.put_off));
    let mut has_changed = false;
    for (from, vertex) in graph.vertices.iter_mut().enumerate() {
        let component = &components[homes[from]];
        for edge in &mut vertex.edges {
            let is_free = !component.has_cycle || (!is_buchi && homes[edge.to] != homes[from]);
            let put_off = if is_free && is_lenient {
                &[][..]
            } else if is_free || !component.is_accepting {
                &all
            } else {
                continue;
            };
            has_changed |= edge.put_off != put_off;
            edge.put_off = put_off.to_vec();
        }
    }
    has_changed
}

/// Which classes of vertices can do all that another can.
struct Order(Option<Vec<Vec<bool>>>);

impl Order {
    fn is_as_good(&self, edge: &Edge, other: &Edge) -> bool {
        self.0
            .as_ref()
            .map_or(edge.to == other.to, |it| it[other.to][edge.to])
            && is_subset(&edge.put_off, &other.put_off)
    }

    /// The letters on which one of the edges is as good as `edge`.
    fn cover<'a>(
        &self,
        edge: &Edge,
        edges: impl Iterator<Item = &'a Edge>,
        guards: &mut Guards,
    ) -> Counted<Guard> {
        let mut cover = Guard::FALSE;
        for other in edges {
            guards.spend(1)?;
            if self.is_as_good(other, edge) {
                cover = guards.or(cover, other.guard)?;
            }
        }
        Ok(cover)
    }

    fn simulates(&self, large: &Vertex, small: &Vertex, guards: &mut Guards) -> Counted<bool> {
        guards.spend(1)?;
        if small.is_final && !large.is_final {
            return Ok(false);
        }
        for edge in &small.edges {
            let cover = self.cover(edge, large.edges.iter(), guards)?;
            if !guards.implies(edge.guard, cover)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The vertex with edges to classes, each on the letters for which there is no better one.
    fn signature(
        &self,
        vertex: &Vertex,
        classes: &[usize],
        guards: &mut Guards,
    ) -> Counted<Vertex> {
        guards.spend(LOOKUP * (1 + vertex.edges.len()))?;
        let mut merged = BTreeMap::new();
        for edge in &vertex.edges {
            let guard = merged
                .entry((classes[edge.to], &edge.put_off))
                .or_insert(Guard::FALSE);
            *guard = guards.or(*guard, edge.guard)?;
        }
        let edge = |((to, put_off), guard): ((_, &Vec<_>), _)| Edge {
            to,
            put_off: put_off.clone(),
            guard,
        };
        let all: Vec<_> = merged.into_iter().map(edge).collect();
        let mut edges = Vec::new();
        for (at, edge) in all.iter().enumerate() {
            let better = self.cover(edge, all[..at].iter().chain(&all[at + 1..]), guards)?;
            let guard = guards.and(edge.guard, !better)?;
            if guard != Guard::FALSE {
                edges.push(Edge {
                    guard,
                    ..edge.clone()
                });
            }
        }
        Ok(Vertex { edges, ..*vertex })
    }
}

/// Splits one class of all vertices until nothing changes.
fn quotient(graph: &Graph, is_ordered: bool, guards: &mut Guards) -> Counted<Graph> {
    let mut classes = vec![0; graph.vertices.len()];
    let mut order = Order(is_ordered.then(|| vec![vec![true]]));
    loop {
        let mut signatures = IndexSet::new();
        let mut finer = Vec::new();
        for vertex in &graph.vertices {
            finer.push(
                signatures
                    .insert_full(order.signature(vertex, &classes, guards)?)
                    .0,
            );
        }
        let row = |small| {
            signatures
                .iter()
                .map(|it| order.simulates(it, small, guards))
                .collect()
        };
        let rows = is_ordered.then(|| signatures.iter().map(row).collect::<Counted<_>>());
        let rows = rows.transpose()?;
        if finer == classes && rows == order.0 {
            let vertices = signatures.into_iter().collect();
            return Ok(Graph {
                start: classes[graph.start],
                vertices,
            });
        }
        (classes, order) = (finer, Order(rows));
    }
}
