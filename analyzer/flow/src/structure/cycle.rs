//! Looks for a run that never ends, and that the language lacks.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::product::{Product, Visited};
use crate::model::{Counterexample, Endless, Fault, Label, Model, Move, Reach};

struct Edge {
    by: Move,
    to: usize,
    is_lap: bool,
}

/// The path leads to the nearest lap that is on a cycle, and then the shortest way round.
pub fn search(
    model: &Model,
    product: &Product,
    endless: &Endless,
) -> Result<Option<Counterexample>, String> {
    let starts = 0..model.starts.len();
    let mut visited =
        Visited::new(starts.flat_map(|state| endless.starts.iter().map(move |it| (state, *it))));
    let mut graph: Vec<Vec<Edge>> = Vec::new();
    while let Some((state, watching)) = visited.get(graph.len()) {
        let mut edges = Vec::new();
        for &(by, next) in &product[state] {
            for (watching, is_lap) in turns(model, endless, watching, by) {
                let to = visited.step(graph.len(), by, (next, watching))?;
                edges.push(Edge { by, to, is_lap });
            }
        }
        graph.push(edges);
    }

    let components = components(&graph);
    let mut laps = all_edges(&graph).filter(|(_, edge)| edge.is_lap);
    let Some((from, lap)) = laps.find(|(from, it)| components[*from] == components[it.to]) else {
        return Ok(None);
    };
    let mut moves = visited.path_to(from);
    let fault = Fault::Cycle(moves.len());
    moves.push(lap.by);
    moves.extend(shortest_path(&graph, lap.to, from)?);
    Ok(Some(Counterexample { moves, fault }))
}

/// Each state that the automaton may go to, and whether that is a lap.
fn turns(model: &Model, endless: &Endless, state: usize, by: Move) -> Vec<(usize, bool)> {
    let Label::Effect(effect) = by.transition.label else {
        return vec![(state, false)];
    };
    let letter = match model.effects[effect].reach {
        Reach::Read => Some(model.effects[effect].letter),
        Reach::OtherValue => None,
        Reach::OtherThread => return vec![(state, false)],
    };
    let turns = endless.states[state].iter();
    (turns.filter(|it| it.letter == letter))
        .map(|it| (it.to, it.is_lap))
        .collect()
}

fn all_edges(graph: &[Vec<Edge>]) -> impl Iterator<Item = (usize, &Edge)> {
    (graph.iter().enumerate()).flat_map(|(from, edges)| edges.iter().map(move |it| (from, it)))
}

/// By node: its strongly connected component.
fn components(graph: &[Vec<Edge>]) -> Vec<usize> {
    let pairs = all_edges(graph).map(|(from, edge)| (from, edge.to));
    let found = kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(pairs));
    let mut components = vec![0; graph.len()];
    for (component, nodes) in found.iter().enumerate() {
        for node in nodes {
            components[node.index()] = component;
        }
    }
    components
}

/// There must be one.
fn shortest_path(graph: &[Vec<Edge>], from: usize, to: usize) -> Result<Vec<Move>, String> {
    let (mut visited, mut position) = (Visited::new([from]), 0);
    while let Some(node) = visited.get(position).filter(|it| *it != to) {
        for edge in &graph[node] {
            visited.step(position, edge.by, edge.to)?;
        }
        position += 1;
    }
    Ok(visited.path_to(position))
}
