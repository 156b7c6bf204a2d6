//! Collects the edges of one thread.

use orhalt_ir::Span;

use crate::{Edge, Step, Thread};

/// It starts with node 0.
#[derive(Default)]
pub struct Builder {
    last_node: usize,
    pub edges: Vec<(usize, Edge)>,
}

fn is_end(step: &Step) -> bool {
    matches!(step, Step::Return | Step::Exit | Step::Fail)
}

impl Builder {
    pub fn node(&mut self) -> usize {
        self.last_node += 1;
        self.last_node
    }

    pub fn link(&mut self, from: usize, step: Step, to: usize, span: &Span) {
        let repeats =
            |(node, edge): &(usize, Edge)| (*node, &edge.step, edge.to) == (from, &step, to);
        if !self.edges.last().is_some_and(repeats) {
            let span = span.clone();
            self.edges.push((from, Edge { step, to, span }));
        }
    }

    /// The thread, without its impossible paths and its nodes that only pass control on.
    pub fn finish(self) -> Thread {
        let mut nodes = vec![Vec::new(); self.last_node + 1];
        for (from, edge) in self.edges {
            nodes[from].push(edge);
        }
        remove_dead_ends(&mut nodes);
        let mut numbers = vec![None; nodes.len()];
        numbers[0] = Some(0);
        let (mut order, mut thread) = (vec![0], Thread::default());
        while let Some(&node) = order.get(thread.nodes.len()) {
            let mut edges: Vec<Edge> = Vec::new();
            for edge in &nodes[node] {
                let target = if is_end(&edge.step) {
                    node
                } else {
                    skip(&nodes, edge.to)
                };
                let to = *numbers[target].get_or_insert_with(|| {
                    order.push(target);
                    order.len() - 1
                });
                if !edges.iter().any(|it| it.to == to && it.step == edge.step) {
                    edges.push(Edge { to, ..edge.clone() });
                }
            }
            thread.nodes.push(edges);
        }
        thread
    }
}

/// A real run ends or goes on, so a node with no edges is on a path that no run takes.
fn remove_dead_ends(nodes: &mut [Vec<Edge>]) {
    let mut sources = vec![Vec::new(); nodes.len()];
    for (from, edges) in nodes.iter().enumerate() {
        edges.iter().for_each(|edge| sources[edge.to].push(from));
    }
    let mut left = Vec::from_iter(nodes.iter().map(Vec::len));
    let mut dead = Vec::from_iter((0..nodes.len()).filter(|it| left[*it] == 0));
    while let Some(node) = dead.pop() {
        for &source in &sources[node] {
            left[source] -= 1;
            dead.extend((left[source] == 0).then_some(source));
        }
    }
    for edges in nodes {
        edges.retain(|edge| left[edge.to] > 0);
    }
}

/// A node that is as good as this one, further along a chain of silent edges.
fn skip(nodes: &[Vec<Edge>], mut node: usize) -> usize {
    const LONGEST: usize = 256;
    for _ in 0..LONGEST {
        match &nodes[node][..] {
            [only] if only.step == Step::Silent && only.to != node => node = only.to,
            _ => break,
        }
    }
    node
}
