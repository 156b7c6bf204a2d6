//! Visits each state of the processes and the machine, nearest first.

use std::hash::Hash;

use indexmap::IndexMap;

use crate::model::{Counterexample, Fault, Label, MOST_STATES, Model, Move, Reach};

/// The most steps between states that a search takes.
const MOST_STEPS: usize = 10 * MOST_STATES;

pub enum Search {
    Broken(Counterexample),
    /// No step and no end breaks the machine.
    Safe(Product),
}

/// By state: each move, with the state that it leads to. The first are the model's starts.
pub type Product = Vec<Vec<(Move, usize)>>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// By process, once it is started.
    nodes: Vec<Option<usize>>,
    row: usize,
    values: Vec<u64>,
}

/// The states that a search has met, each with the state and the move that first led to it.
pub struct Visited<S> {
    states: IndexMap<S, Option<(usize, Move)>>,
    steps: usize,
}

impl<S: Clone + Eq + Hash> Visited<S> {
    pub fn new(starts: impl IntoIterator<Item = S>) -> Self {
        Self {
            states: starts.into_iter().map(|it| (it, None)).collect(),
            steps: 0,
        }
    }

    pub fn get(&self, position: usize) -> Option<S> {
        self.states.get_index(position).map(|(it, _)| it.clone())
    }

    /// The position of `to`.
    pub fn step(&mut self, from: usize, by: Move, to: S) -> Result<usize, String> {
        self.steps += 1;
        if self.states.len() > MOST_STATES || self.steps > MOST_STEPS {
            return Err(format!(
                "the search has more than {MOST_STATES} states or {MOST_STEPS} steps"
            ));
        }
        let entry = self.states.entry(to);
        let position = entry.index();
        entry.or_insert(Some((from, by)));
        Ok(position)
    }

    pub fn path_to(&self, mut position: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while let Some((from, by)) = self.states[position] {
            moves.push(by);
            position = from;
        }
        moves.reverse();
        moves
    }
}

pub fn search(model: &Model) -> Result<Search, String> {
    let mut visited = Visited::new(model.starts.iter().map(|running| {
        let nodes = (0..model.processes.len()).map(|it| running.contains(&it).then_some(0));
        State {
            nodes: nodes.collect(),
            row: 0,
            values: vec![0; model.variables.len()],
        }
    }));
    let mut product = Product::new();
    while let Some(state) = visited.get(product.len()) {
        let (from, mut edges) = (product.len(), Vec::new());
        for (process, node) in state.nodes.iter().enumerate() {
            let Some(node) = node else { continue };
            for &transition in &model.processes[process].nodes[*node] {
                let by = Move {
                    process,
                    transition,
                };
                match take(model, &state, by)? {
                    Ok(states) => {
                        for to in states {
                            edges.push((by, visited.step(from, by, to)?));
                        }
                    }
                    Err(fault) => {
                        let mut moves = visited.path_to(from);
                        moves.push(by);
                        return Ok(Search::Broken(Counterexample { moves, fault }));
                    }
                }
            }
        }
        product.push(edges);
    }
    Ok(Search::Safe(product))
}

/// The states that a move may lead to, unless it may break the machine.
fn take(model: &Model, state: &State, by: Move) -> Result<Result<Vec<State>, Fault>, String> {
    let table = &model.machine.table;
    let mut next = state.clone();
    next.nodes[by.process] = Some(by.transition.to);
    Ok(match by.transition.label {
        Label::Return | Label::Exit if !table.may_end[state.row] => Err(Fault::Pending),
        Label::Return | Label::Exit | Label::Fail => Ok(Vec::new()),
        Label::Silent => Ok(vec![next]),
        Label::Spawn(process) => {
            next.nodes[process].get_or_insert(0);
            Ok(vec![next])
        }
        Label::Effect(effect) => {
            let effect = &model.effects[effect];
            let outcome = effect.apply(&model.variables, &state.values)?;
            let row = match effect.reach {
                Reach::Read => table.next[state.row][effect.letter as usize].map(|it| it as usize),
                Reach::OtherValue | Reach::OtherThread => Some(state.row),
            };
            match (outcome.failed, row) {
                (Some(check), _) => Err(Fault::Check(check)),
                (None, None) => Err(Fault::Forbidden),
                (None, Some(row)) => Ok((outcome.after.into_iter())
                    .map(|values| State {
                        nodes: next.nodes.clone(),
                        row,
                        values,
                    })
                    .collect()),
            }
        }
    })
}
