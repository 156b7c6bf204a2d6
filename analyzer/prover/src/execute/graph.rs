//! The order and the loops of a body's blocks.

use orhalt_ir::{BlockId, Body, Terminator};
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, DfsPostOrder, Reversed, Walker};
use rustc_hash::{FxHashMap, FxHashSet};

/// A body's reachable blocks. A block's rank is above that of every block before it, loops aside.
pub(super) struct Graph {
    /// The blocks, by rank.
    pub order: Vec<BlockId>,
    pub ranks: FxHashMap<BlockId, usize>,
    /// The blocks of each loop, under its head.
    pub loops: FxHashMap<BlockId, FxHashSet<BlockId>>,
    /// The blocks from which the function can return.
    pub returning: FxHashSet<BlockId>,
}

impl Graph {
    /// `None` if a loop has two entries, which no Rust source gives.
    pub fn new(body: &Body) -> Option<Self> {
        let (entry, exit) = (BlockId(0), BlockId(u32::MAX));
        let mut edges = DiGraphMap::<BlockId, (), rustc_hash::FxBuildHasher>::default();
        edges.add_node(entry);
        edges.add_node(exit);
        for (block, number) in body.blocks.iter().zip(0..) {
            let returns = matches!(block.terminator, Terminator::Return).then_some(exit);
            for next in block.terminator.successors().into_iter().chain(returns) {
                edges.add_edge(BlockId(number), next, ());
            }
        }
        let mut order: Vec<_> = DfsPostOrder::new(&edges, entry).iter(&edges).collect();
        order.retain(|block| *block != exit);
        order.reverse();
        let ranks: FxHashMap<_, _> = order.iter().copied().zip(0..).collect();
        let mut loops: FxHashMap<BlockId, FxHashSet<BlockId>> = FxHashMap::default();
        for (from, head, ()) in edges.all_edges() {
            let Some((from_rank, rank)) = ranks.get(&from).zip(ranks.get(&head)) else {
                continue;
            };
            if rank > from_rank {
                continue;
            }
            let members = loops.entry(head).or_default();
            members.insert(head);
            let mut waiting = vec![from];
            while let Some(block) = waiting.pop() {
                if ranks.contains_key(&block) && members.insert(block) {
                    (ranks[&block] > *rank).then_some(())?;
                    waiting.extend(edges.neighbors_directed(block, petgraph::Incoming));
                }
            }
        }
        let backwards = Reversed(&edges);
        let returning = Dfs::new(backwards, exit).iter(backwards).collect();
        Some(Self {
            order,
            ranks,
            loops,
            returning,
        })
    }
}
