//! Images and preimages under maps.

use rustc_hash::FxHashMap;

use super::classes::Classes;
use super::graph::sorted;
use super::regex::compile;
use super::silence::SILENT;
use super::work::{Draft, Numbering, Work, explore};
use super::{Automaton, Letter, Rule, StateId, TooLarge};

/// The left sides of the rules, as a tree whose root is node 0.
struct Trie {
    nodes: Vec<Node>,
    /// The distinct right sides.
    outputs: Vec<Automaton>,
}

#[derive(Default)]
struct Node {
    children: FxHashMap<Letter, usize>,
    /// Those of the rules that end here.
    outputs: Vec<usize>,
}

impl Trie {
    fn new(letters: u32, rules: &[Rule], work: &mut Work) -> Result<Self, TooLarge> {
        let mut nodes = vec![Node::default()];
        let mut regexes = Numbering::default();
        for rule in rules.iter().filter(|it| !it.from.is_empty()) {
            work.add_edges(rule.from.len())?;
            let mut at = 0;
            for &letter in &rule.from {
                let fresh = nodes.len();
                at = *nodes[at].children.entry(letter).or_insert(fresh);
                if at == fresh {
                    nodes.push(Node::default());
                }
            }
            nodes[at].outputs.push(regexes.insert_full(&rule.to).0);
        }
        let output = |regex| compile(letters, regex, work)?.0.trimmed().merged(work);
        let outputs = regexes.into_iter().map(output).collect::<Result<_, _>>()?;
        Ok(Self { nodes, outputs })
    }

    fn child(&self, node: usize, letter: Letter) -> Option<usize> {
        self.nodes[node].children.get(&letter).copied()
    }

    /// `None` if the letter completes a rival, so that a rule was used which was not the longest.
    fn advance(&self, rivals: &[usize], letter: Letter) -> Option<Vec<usize>> {
        let rivals = rivals.iter().filter_map(|&it| self.child(it, letter));
        rivals
            .map(|it| self.nodes[it].outputs.is_empty().then_some(it))
            .collect()
    }
}

/// How far the source has been read. Rules are guessed, and checked by what is read later.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Place {
    state: StateId,
    /// The nodes of the longer left sides that began where a rule was used, and may yet fit.
    rivals: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Mapping {
    /// At this node of the trie.
    Reading(Place, usize),
    /// In this output, at this state of it.
    Writing(Place, usize, StateId),
}

impl Automaton {
    /// The image under a map to an alphabet of `letters`. A word is read from the left, and at each
    /// place the longest rule that fits is used; rules with the same left side are alternatives.
    /// Each letter has a rule of its own. An infinite word may become a finite one.
    pub fn map(&self, letters: u32, rules: &[Rule]) -> Result<Self, TooLarge> {
        let work = &mut Work::new("the image of the map");
        work.check_letters(letters as usize)?;
        let trie = Trie::new(letters, rules, work)?;
        let source = self.reduced_within(work)?;
        let start = |&state| {
            Mapping::Reading(
                Place {
                    state,
                    rivals: Vec::new(),
                },
                0,
            )
        };
        // Only reading recurs, so a loop within one output is no infinite word.
        let mut draft = explore(
            letters,
            source.starts.iter().map(start),
            work,
            |key, draft, work| match key {
                Mapping::Reading(place, node) => read(&source, &trie, place, *node, draft, work),
                Mapping::Writing(place, output, at) => {
                    write(&trie, place, *output, *at, draft, work)
                }
            },
        )?;
        draft.end_in_silence();
        draft.trimmed().without_silence(work)?.finished(work)
    }

    /// The words over `images.len()` letters that are accepted once each letter is replaced by its
    /// image. An empty image ignores the letter, and `None` forbids it.
    pub fn preimage(&self, images: &[Option<Vec<Letter>>]) -> Result<Self, TooLarge> {
        let work = &mut Work::new("the preimage of the map");
        work.check_letters(images.len())?;
        let classes = Classes::new(&[self]);
        let target = classes.prepare(self, work)?;
        let mut distinct = Numbering::default();
        let mut sources: Vec<Vec<Letter>> = Vec::new();
        for (letter, image) in images.iter().enumerate() {
            let Some(image) = image else { continue };
            let image: Option<Vec<_>> = image
                .iter()
                .map(|&it| classes.of.get(it as usize).copied())
                .collect();
            let Some(image) = image else { continue };
            let at = distinct.insert_full(image).0;
            sources.resize_with(distinct.len(), Vec::new);
            sources[at].push(letter as Letter);
        }

        // A key has a state and whether the last image passed a recurring one. With `None` the
        // image has ended, and only ignored letters follow.
        let idle = |id: StateId| target.state(id).is_final && target.state(id).is_recurring;
        let starts = target.starts.iter().map(|&it| Some((it, idle(it))));
        let draft = explore(images.len() as u32, starts, work, |&key, draft, work| {
            draft.is_final = key.is_none_or(|(id, _)| target.state(id).is_final);
            draft.is_recurring = key.is_none_or(|(_, passed)| passed);
            for (image, letters) in distinct.iter().zip(&sources) {
                let next = match (key, image.is_empty()) {
                    (None, true) => vec![None],
                    (None, false) => Vec::new(),
                    (Some((id, _)), true) if draft.is_final && !idle(id) => {
                        vec![Some((id, false)), None]
                    }
                    (Some((id, _)), true) => vec![Some((id, idle(id)))],
                    (Some((id, _)), false) => {
                        target.run(id, image, work)?.into_iter().map(Some).collect()
                    }
                };
                work.spend(1 + letters.len() * next.len())?;
                draft.edges.extend(
                    letters
                        .iter()
                        .flat_map(|&it| next.iter().map(move |&to| (it, to))),
                );
            }
            Ok(())
        })?;
        draft.finished(work)
    }

    /// Where a word can lead, and whether by way of a recurring state.
    fn run(
        &self,
        from: StateId,
        word: &[Letter],
        work: &mut Work,
    ) -> Result<Vec<(StateId, bool)>, TooLarge> {
        let mut reached = vec![(from, false)];
        for &letter in word {
            let mut next = Vec::new();
            for (id, passed) in reached {
                let targets = self.state(id).after(letter);
                next.extend(targets.map(|to| (to, passed || self.state(to).is_recurring)));
            }
            work.add_edges(1 + next.len())?;
            next.sort_unstable_by_key(|&(to, passed)| (to, !passed));
            next.dedup_by_key(|it| it.0);
            reached = next;
        }
        Ok(reached)
    }
}

fn read(
    source: &Automaton,
    trie: &Trie,
    place: &Place,
    node: usize,
    draft: &mut Draft<Mapping>,
    work: &mut Work,
) -> Result<(), TooLarge> {
    let state = source.state(place.state);
    draft.is_final = node == 0 && state.is_final;
    draft.is_recurring = state.is_recurring;
    work.spend(state.edges.len() * (1 + place.rivals.len()))?;
    let mut used = Vec::new();
    for &(letter, state) in &state.edges {
        let Some(child) = trie.child(node, letter) else {
            continue;
        };
        let Some(mut rivals) = trie.advance(&place.rivals, letter) else {
            continue;
        };
        let Node { children, outputs } = &trie.nodes[child];
        if !children.is_empty() {
            let place = Place {
                state,
                rivals: rivals.clone(),
            };
            draft.edges.push((SILENT, Mapping::Reading(place, child)));
            rivals.push(child);
        }
        work.spend(outputs.len() * (1 + rivals.len()))?;
        used.extend(outputs.iter().map(|&it| {
            (
                Place {
                    state,
                    rivals: rivals.clone(),
                },
                it,
            )
        }));
    }
    for (place, output) in sorted(used) {
        for &start in &trie.outputs[output].starts {
            write(trie, &place, output, start, draft, work)?;
        }
    }
    Ok(())
}

fn write(
    trie: &Trie,
    place: &Place,
    output: usize,
    at: StateId,
    draft: &mut Draft<Mapping>,
    work: &mut Work,
) -> Result<(), TooLarge> {
    let automaton = &trie.outputs[output];
    let state = automaton.state(at);
    work.spend((1 + state.edges.len()) * (1 + place.rivals.len()))?;
    if state.is_final {
        draft
            .edges
            .push((SILENT, Mapping::Reading(place.clone(), 0)));
    }
    for &(letter, to) in &state.edges {
        let next = if automaton.state(to).edges.is_empty() {
            Mapping::Reading(place.clone(), 0)
        } else {
            Mapping::Writing(place.clone(), output, to)
        };
        draft.edges.push((letter, next));
    }
    Ok(())
}
