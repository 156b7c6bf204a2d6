//! Stands a fixed number of processes for any number of threads.
//!
//! A thread that is started at most once is a process. All the instances of any other are one
//! process that takes their steps in any order, which covers each interleaving of any number of
//! them. Nothing makes a thread wait for a lock or for another thread.

use std::collections::BTreeSet;

use super::shrink::shrink;
use super::{Effect, Label, Model, Operation, Placed, Reach, Role};

type Graph = Vec<Vec<Placed>>;

/// Stands for any number of instances above one.
const MANY: usize = 2;

/// Fills in the processes and the starts.
pub fn arrange(model: &mut Model, threads: &[Graph]) -> Result<(), String> {
    let instances = instances(threads);
    if model.machine.is_per_thread {
        (0..threads.len())
            .filter(|it| instances[*it] > 0)
            .try_for_each(|it| add_alone(model, threads, &instances, it))
    } else {
        add_together(model, threads, &instances)
    }
}

/// All the threads move one table.
fn add_together(model: &mut Model, threads: &[Graph], instances: &[usize]) -> Result<(), String> {
    // A thread that only exits matters too, since it has the machine judged at any moment.
    let mut heard = BTreeSet::from([0]);
    while let Some(thread) = (0..threads.len()).find(|thread| {
        !heard.contains(thread)
            && instances[*thread] > 0
            && threads[*thread].iter().flatten().any(|it| match it.label {
                Label::Effect(_) | Label::Exit => true,
                Label::Spawn(other) => heard.contains(&other),
                Label::Silent | Label::Return | Label::Fail => false,
            })
    }) {
        heard.insert(thread);
    }
    for &thread in &heard {
        let graph = relabel(&threads[thread], |label| match label {
            Label::Spawn(other) => {
                (heard.iter().position(|it| *it == other)).map_or(Label::Silent, Label::Spawn)
            }
            Label::Return if thread != 0 => Label::Fail,
            label => label,
        });
        model.processes.push(match instances[thread] {
            _ if thread == 0 => shrink(&graph, Role::Main)?,
            1 => shrink(&graph, Role::Single)?,
            _ => shrink(&in_any_order(graph.into_iter().flatten()), Role::Many)?,
        });
    }
    model.starts.push(vec![0]);
    Ok(())
}

/// One thread moves its own table, while all the others change the counters and sets.
///
/// A monitor also judges a thread that has panicked, and one that the exit cuts off. It cannot tell
/// those from one that has returned. A proof that is to replace it must judge them too.
fn add_alone(
    model: &mut Model,
    threads: &[Graph],
    instances: &[usize],
    judged: usize,
) -> Result<(), String> {
    let others = (0..threads.len()).filter(|it| instances[*it] > usize::from(*it == judged));
    let is_monitored = model.machine.is_monitored;
    let mut changes = Vec::new();
    let edges = |thread: usize| threads[thread].iter().flatten().map(move |it| (thread, it));
    for (thread, edge) in others.flat_map(edges) {
        let exits = edge.label == Label::Exit || (edge.label == Label::Return && thread == 0);
        if exits && is_monitored {
            changes.push(edge.clone());
        } else if let Label::Effect(effect) = edge.label {
            let mut effect = Effect {
                reach: Reach::OtherThread,
                ..model.effects[effect].clone()
            };
            (effect.operations).retain(|it| !matches!(it, Operation::Check { .. }));
            let label = model.intern(Some(effect));
            changes.extend((label != Label::Silent).then(|| Placed {
                label,
                ..edge.clone()
            }));
        }
    }
    let own = model.processes.len();
    let others = (!changes.is_empty()).then_some(own + 1);
    // Only the main thread is ever alone.
    let (at_spawn, at_start) = if judged == 0 {
        (others, None)
    } else {
        (None, others)
    };
    let graph = relabel(&threads[judged], |label| match label {
        Label::Spawn(_) => at_spawn.map_or(Label::Silent, Label::Spawn),
        Label::Fail if is_monitored && judged != 0 => Label::Return,
        label => label,
    });
    let spawn = (threads.iter().flatten().flatten()).find(|it| it.label == Label::Spawn(judged));
    let role = spawn.map_or(Role::Main, |it| Role::Each(it.span.clone()));
    model.processes.push(shrink(&graph, role)?);
    if others.is_some() {
        let graph = in_any_order(changes.into_iter());
        model.processes.push(shrink(&graph, Role::Many)?);
    }
    model
        .starts
        .push([own].into_iter().chain(at_start).collect());
    Ok(())
}

fn relabel(graph: &Graph, change: impl Fn(Label) -> Label) -> Graph {
    let mut graph = graph.clone();
    for edge in graph.iter_mut().flatten() {
        edge.label = change(edge.label);
    }
    graph
}

fn in_any_order(edges: impl Iterator<Item = Placed>) -> Graph {
    vec![edges.map(|it| Placed { to: 0, ..it }).collect()]
}

/// By thread: how often one run may start it, up to [`MANY`].
fn instances(threads: &[Graph]) -> Vec<usize> {
    let spawns: Vec<_> = threads.iter().map(spawns).collect();
    let mut counts = vec![0; threads.len()];
    loop {
        let mut next = vec![0; threads.len()];
        next[0] = 1;
        for (spawns, parents) in spawns.iter().zip(&counts) {
            for &(child, each) in spawns {
                next[child] = MANY.min(next[child] + parents * each);
            }
        }
        if next == counts {
            return counts;
        }
        counts = next;
    }
}

/// Each thread that this one starts, and how often one path does.
fn spawns(graph: &Graph) -> Vec<(usize, usize)> {
    let children = graph.iter().flatten().filter_map(|it| match it.label {
        Label::Spawn(child) => Some(child),
        _ => None,
    });
    let count = |child| {
        let first = graph.iter().flatten();
        let first = first.filter(|it| it.label == Label::Spawn(child));
        let mut pending: Vec<_> = first.map(|it| it.to).collect();
        let mut seen = vec![false; graph.len()];
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut seen[node], true) {
                continue;
            }
            for edge in graph[node].iter().filter(|it| !it.label.is_last()) {
                if edge.label == Label::Spawn(child) {
                    return (child, MANY);
                }
                pending.push(edge.to);
            }
        }
        (child, 1)
    };
    let children: BTreeSet<_> = children.collect();
    children.into_iter().map(count).collect()
}
