//! An automaton as a graph: its cycles, and the states that matter.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Automaton, Letter, State, StateId};

/// The strongly connected components.
pub(super) struct Components {
    /// By state. No edge leads to a component with a greater number.
    pub of: Vec<usize>,
    pub members: Vec<Vec<usize>>,
    /// By component.
    pub has_cycle: Vec<bool>,
}

impl Components {
    pub fn is_on_cycle(&self, state: usize) -> bool {
        self.has_cycle[self.of[state]]
    }
}

impl State {
    /// The edges must be sorted.
    pub(super) fn after(&self, letter: Letter) -> impl Iterator<Item = StateId> + '_ {
        let first = self.edges.partition_point(|edge| edge.0 < letter);
        self.edges[first..]
            .iter()
            .take_while(move |edge| edge.0 == letter)
            .map(|edge| edge.1)
    }
}

impl Automaton {
    pub(super) fn state(&self, id: StateId) -> &State {
        &self.states[id as usize]
    }

    /// States and edges.
    pub(super) fn size(&self) -> usize {
        self.states.iter().map(|it| 1 + it.edges.len()).sum()
    }

    pub(super) fn components(&self) -> Components {
        self.components_by(|_, _| true)
    }

    /// The components that are left with only some edges, chosen by source and letter.
    pub(super) fn components_by(&self, keeps: impl Fn(usize, Letter) -> bool) -> Components {
        let count = self.states.len();
        let mut graph = DiGraph::<(), ()>::with_capacity(count, count);
        for _ in 0..count {
            graph.add_node(());
        }
        let mut last_source = vec![usize::MAX; count];
        let mut has_loop = vec![false; count];
        for (from, state) in self.states.iter().enumerate() {
            for &(letter, to) in &state.edges {
                let to = to as usize;
                if last_source[to] != from && keeps(from, letter) {
                    last_source[to] = from;
                    has_loop[from] |= to == from;
                    graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
                }
            }
        }
        // Unlike Tarjan's in the same library, this one does not recurse.
        let members: Vec<Vec<usize>> = kosaraju_scc(&graph)
            .into_iter()
            .map(|nodes| nodes.into_iter().map(NodeIndex::index).collect())
            .collect();
        let mut of = vec![0; count];
        for (component, states) in members.iter().enumerate() {
            states.iter().for_each(|&state| of[state] = component);
        }
        let has_cycle = members
            .iter()
            .map(|it| it.len() > 1 || has_loop[it[0]])
            .collect();
        Components {
            of,
            members,
            has_cycle,
        }
    }

    /// By component: whether an accepting run can stay in it.
    pub(super) fn accepting(&self, components: &Components) -> Vec<bool> {
        let recurs = |states: &[usize]| states.iter().any(|&it| self.states[it].is_recurring);
        let each = components.members.iter().zip(&components.has_cycle);
        each.map(|(states, &has_cycle)| has_cycle && recurs(states))
            .collect()
    }

    /// The same language with sorted edges, only useful states, numbered breadth first, and
    /// recurring ones only on cycles.
    pub(super) fn trimmed(&self) -> Self {
        let components = self.components();
        let mut is_useful = self.accepting(&components);
        for (component, states) in components.members.iter().enumerate() {
            let leads_on = |edge: &(Letter, StateId)| is_useful[components.of[edge.1 as usize]];
            let mut states = states.iter().map(|&it| &self.states[it]);
            let can_accept = states.any(|it| it.is_final || it.edges.iter().any(leads_on));
            is_useful[component] |= can_accept;
        }

        let mut numbers = vec![None; self.states.len()];
        let mut number = |old: StateId, order: &mut Vec<usize>| {
            let old = old as usize;
            is_useful[components.of[old]].then(|| {
                *numbers[old].get_or_insert_with(|| {
                    order.push(old);
                    order.len() as StateId - 1
                })
            })
        };
        let mut order = Vec::new();
        let starts = sorted(self.starts.iter().filter_map(|&it| number(it, &mut order)));
        let mut states = Vec::new();
        while let Some(&old) = order.get(states.len()) {
            let state = &self.states[old];
            let edges = state.edges.iter();
            states.push(State {
                edges: sorted(
                    edges.filter_map(|&(letter, to)| Some((letter, number(to, &mut order)?))),
                ),
                is_final: state.is_final,
                is_recurring: state.is_recurring && components.is_on_cycle(old),
            });
        }
        Self {
            letters: self.letters,
            starts,
            states,
        }
    }

    /// The same language, with each state recurring that can be.
    pub(super) fn saturated(mut self) -> Self {
        let rejecting = self.components_by(|from, _| !self.states[from].is_recurring);
        for (id, state) in self.states.iter_mut().enumerate() {
            state.is_recurring = !rejecting.is_on_cycle(id);
        }
        self
    }

    /// Whether every infinite run accepts. It must be saturated.
    pub(super) fn is_closed(&self) -> bool {
        self.states.iter().all(|it| it.is_recurring)
    }

    /// Whether the component in which a run stays tells if it accepts.
    pub(super) fn is_weak(&self, components: &Components) -> bool {
        let recurs = |state: usize| self.states[state].is_recurring;
        components
            .members
            .iter()
            .all(|all| all.iter().all(|&it| recurs(it) == recurs(all[0])))
    }
}

/// Each once, in order.
pub(super) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}
