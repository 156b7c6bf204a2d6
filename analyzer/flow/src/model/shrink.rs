//! Makes a small process of a thread, with the same sequences of steps that are not silent.

use std::collections::HashSet;

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::{Label, Placed, Process, Role, Transition};

/// The most edges that are looked at to remove the silent ones.
const MOST_VISITS: usize = 20_000_000;
/// The most edges that are left then.
const MOST_EDGES: usize = 1_000_000;
/// The most nodes and edges that are looked at to merge nodes. Past it, none are merged.
const MOST_COMPARISONS: usize = 2_000_000;

pub fn shrink(thread: &[Vec<Placed>], role: Role) -> Result<Process, String> {
    let unmerged = remove_silence(thread).ok_or("the flow has too many paths between events")?;
    let merged = like_nodes(&unmerged).unwrap_or_else(|| (0..unmerged.len()).collect());
    let mut nodes = Vec::new();
    for (edges, class) in unmerged.iter().zip(&merged) {
        if *class == nodes.len() {
            nodes.push(transitions(edges, &merged));
        }
    }
    Ok(Process {
        nodes,
        role,
        unmerged,
        merged,
    })
}

/// By node: the one that stands for it. It reaches the same steps by silent edges.
fn representatives(thread: &[Vec<Placed>]) -> Vec<usize> {
    let mut silent = DiGraph::<(), (), usize>::default();
    let ids: Vec<_> = thread.iter().map(|_| silent.add_node(())).collect();
    for (edges, from) in thread.iter().zip(&ids) {
        for edge in edges.iter().filter(|it| it.label == Label::Silent) {
            silent.add_edge(*from, ids[edge.to], ());
        }
    }
    let mut standing: Vec<_> = (0..thread.len()).collect();
    // Each component comes after those that it leads to.
    for component in kosaraju_scc(&silent) {
        let first = component[0].index();
        component.iter().for_each(|it| standing[it.index()] = first);
        let mut onward = (component.iter().flat_map(|it| &thread[it.index()]))
            .filter(|it| it.label != Label::Fail)
            .map(|it| (it.label == Label::Silent).then(|| standing[it.to]))
            .filter(|it| *it != Some(first));
        if let Some(Some(only)) = onward.next()
            && onward.all(|it| it == Some(only))
        {
            component.iter().for_each(|it| standing[it.index()] = only);
        }
    }
    standing
}

/// A thread that fails does no more than one that waits for ever, so those edges go too.
fn remove_silence(thread: &[Vec<Placed>]) -> Option<Vec<Vec<Placed>>> {
    let standing = representatives(thread);
    let mut kept = IndexSet::from([standing[0]]);
    let mut nodes = Vec::new();
    let mut seen_from = vec![usize::MAX; thread.len()];
    let (mut visits, mut size) = (0, 0);
    while let Some(&root) = kept.get_index(nodes.len()) {
        let (mut edges, mut known, mut pending) = (Vec::new(), HashSet::new(), vec![root]);
        seen_from[root] = root;
        while let Some(node) = pending.pop() {
            visits += thread[node].len();
            for edge in &thread[node] {
                if edge.label == Label::Silent {
                    if std::mem::replace(&mut seen_from[edge.to], root) != root {
                        pending.push(edge.to);
                    }
                } else if edge.label != Label::Fail {
                    let (to, _) = kept.insert_full(standing[edge.to]);
                    if known.insert((edge.label, to)) {
                        edges.push(Placed { to, ..edge.clone() });
                    }
                }
            }
        }
        size += edges.len();
        if visits > MOST_VISITS || size > MOST_EDGES {
            return None;
        }
        nodes.push(edges);
    }
    Some(nodes)
}

/// By node: its class of bisimilar ones. Classes are numbered in the order of their first nodes.
fn like_nodes(nodes: &[Vec<Placed>]) -> Option<Vec<usize>> {
    let size = nodes.len() + nodes.iter().map(Vec::len).sum::<usize>();
    let mut classes = vec![0; nodes.len()];
    for _ in 0..MOST_COMPARISONS / size {
        let mut kinds = IndexSet::new();
        let finer: Vec<_> = (nodes.iter().zip(&classes))
            .map(|(edges, class)| kinds.insert_full((*class, transitions(edges, &classes))).0)
            .collect();
        if finer == classes {
            return Some(classes);
        }
        classes = finer;
    }
    None
}

fn transitions(edges: &[Placed], classes: &[usize]) -> Vec<Transition> {
    let each = edges.iter().map(|it| Transition {
        label: it.label,
        to: classes[it.to],
    });
    let mut transitions: Vec<_> = each.collect();
    transitions.sort_unstable();
    transitions.dedup();
    transitions
}
