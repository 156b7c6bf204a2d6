//! Membership, straight from the definitions.

use std::collections::{BTreeMap, BTreeSet};

use orhalt_policy::language::{Automaton, Letter, Regex, Word};

/// Such as `ab(ba)`, with the cycle in brackets.
pub fn word(text: &str) -> Word {
    let (prefix, cycle) = text
        .trim_end_matches(')')
        .split_once('(')
        .unwrap_or((text, ""));
    let letters = |text: &str| text.bytes().map(|it| Letter::from(it - b'a')).collect();
    Word {
        prefix: letters(prefix),
        cycle: letters(cycle),
    }
}

/// The letter at a position and the position after it, unless the word ends there.
pub fn step(word: &Word, at: usize) -> Option<(Letter, usize)> {
    let letter = *word.prefix.iter().chain(&word.cycle).nth(at)?;
    let wraps = !word.cycle.is_empty() && at + 1 == word.prefix.len() + word.cycle.len();
    Some((letter, if wraps { word.prefix.len() } else { at + 1 }))
}

pub fn after(automaton: &Automaton, state: u32, letter: Letter) -> impl Iterator<Item = u32> {
    automaton.states[state as usize]
        .edges
        .iter()
        .filter(move |it| it.0 == letter)
        .map(|it| it.1)
}

/// All that can be reached. An edge has marks, one in each bit.
pub struct Graph<N> {
    pub nodes: Vec<N>,
    edges: Vec<(usize, u8, usize)>,
}

impl<N: Clone + Ord> Graph<N> {
    pub fn new(starts: impl Iterator<Item = N>, next: impl Fn(&N) -> Vec<(u8, N)>) -> Self {
        let mut nodes: Vec<N> = starts.collect::<BTreeSet<_>>().into_iter().collect();
        let mut numbers: BTreeMap<N, usize> = nodes.iter().cloned().zip(0..).collect();
        let (mut edges, mut from) = (Vec::new(), 0);
        while from < nodes.len() {
            for (marks, node) in next(&nodes[from]) {
                let to = *numbers.entry(node.clone()).or_insert(nodes.len());
                if to == nodes.len() {
                    nodes.push(node);
                }
                edges.push((from, marks, to));
            }
            from += 1;
        }
        Self { nodes, edges }
    }

    /// Whether a path meets each needed mark for ever, and in the end no banned one.
    pub fn has_cycle(&self, needed: u8, banned: u8) -> bool {
        let mut edges: Vec<_> = self.edges.iter().filter(|it| it.1 & banned == 0).collect();
        loop {
            // By node: the marks that it can reach.
            let mut ahead = vec![0; self.nodes.len()];
            let mut before = Vec::new();
            while before != ahead {
                before.clone_from(&ahead);
                edges
                    .iter()
                    .rev()
                    .for_each(|it| ahead[it.0] |= it.1 | ahead[it.2]);
            }
            let count = edges.len();
            edges.retain(|it| ahead[it.2] & needed == needed);
            if edges.len() == count {
                return count > 0;
            }
        }
    }
}

pub fn has(automaton: &Automaton, word: &Word) -> bool {
    let state = |id: u32| &automaton.states[id as usize];
    let runs = Graph::new(automaton.starts.iter().map(|&it| (it, 0)), |&(id, at)| {
        let Some((letter, next)) = step(word, at) else {
            return Vec::new();
        };
        after(automaton, id, letter)
            .map(|to| (u8::from(state(to).is_recurring), (to, next)))
            .collect()
    });
    runs.has_cycle(1, 0)
        || runs
            .nodes
            .iter()
            .any(|&(id, at)| state(id).is_final && step(word, at).is_none())
}

/// Whether some word is accepted from this state.
pub fn is_useful(automaton: &Automaton, id: u32) -> bool {
    let state = |id: u32| &automaton.states[id as usize];
    let runs = Graph::new([id].into_iter(), |&id| {
        state(id)
            .edges
            .iter()
            .map(|it| (u8::from(state(id).is_recurring), it.1))
            .collect()
    });
    runs.has_cycle(1, 0) || runs.nodes.iter().any(|&it| state(it).is_final)
}

/// Positions in a word, each with whether any letter was read on the way.
pub type Places = BTreeSet<(usize, bool)>;

/// Where the finite words of a regex lead.
pub fn ends(regex: &Regex, word: &Word, from: &Places) -> Places {
    match regex {
        Regex::Letters(letters) => {
            let steps = from.iter().filter_map(|it| step(word, it.0));
            steps
                .filter(|it| letters.contains(&it.0))
                .map(|it| (it.1, true))
                .collect()
        }
        Regex::Sequence(parts) => parts
            .iter()
            .fold(from.clone(), |at, it| ends(it, word, &at)),
        Regex::Choice(parts) => parts.iter().flat_map(|it| ends(it, word, from)).collect(),
        Regex::Repeat(part, least, most) => repeats(part, *least, *most, word, from),
        Regex::Omega(part) => repeats(part, 0, None, word, from),
    }
}

pub fn repeats(part: &Regex, least: u32, most: Option<u32>, word: &Word, from: &Places) -> Places {
    let mut all = (0..least).fold(from.clone(), |at, _| ends(part, word, &at));
    for _ in least..most.unwrap_or(u32::MAX) {
        let more = ends(part, word, &all);
        if more.is_subset(&all) {
            break;
        }
        all.extend(more);
    }
    all
}
