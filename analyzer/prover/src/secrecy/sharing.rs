//! Finds the symbols that two runs may share because no secret reaches them.
//!
//! Sharing only saves the solver work: what is shared is the same term in both runs, and needs no
//! proof. Each group of symbols is supposed shared, until it is seen to depend on one that is not.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::view::Shown;
use super::{Leaf, Twin, View};
use crate::execute::Loop;
use crate::term::{Definition, Substitution, Symbol, Term};

/// Symbols that have the same values in both runs if those that they depend on do.
struct Group {
    symbols: Vec<Symbol>,
    sources: BTreeSet<Symbol>,
}

/// The second run, for a proof under these switches.
pub fn twin(view: &View, loops: &[Loop], switches: &Substitution) -> Twin {
    let mut groups = groups(view, loops, switches);
    loop {
        let supposed = groups.iter().flat_map(|it| &it.symbols);
        let shared: FxHashSet<Symbol> = supposed.chain(&view.shared).copied().collect();
        let count = groups.len();
        groups.retain(|group| group.sources.iter().all(|it| shared.contains(it)));
        if groups.len() == count {
            return Twin::sharing(shared);
        }
    }
}

fn groups(view: &View, loops: &[Loop], switches: &Substitution) -> Vec<Group> {
    let symbols = |term: Term| switches.apply(term).symbols();
    // A symbol in a loop is about one visit, which must be the same in both runs.
    let counts = |moment: Symbol| {
        let around = loops.iter().filter(move |it| it.contains(moment));
        around.map(|it| it.count)
    };
    let free = |value: &Definition| {
        let all = symbols(value.body).into_iter();
        Vec::from_iter(all.filter(|it| !value.parameters.contains(it)))
    };
    let mut groups = Vec::new();
    for own in loops {
        let paths = [own.entry, own.back].into_iter().flat_map(symbols);
        groups.push(Group {
            symbols: Vec::from_iter(own.invariant.symbols().into_iter().chain([own.count])),
            sources: paths.chain(counts(own.count)).collect(),
        });
        for hole in &own.holes {
            if let [Some(start), Some(step)] = [&own.start, &own.step].map(|it| it.get(hole.symbol))
            {
                groups.push(Group {
                    symbols: vec![hole.symbol],
                    sources: BTreeSet::from_iter(
                        [free(start), free(step), vec![own.count]].concat(),
                    ),
                });
            }
        }
    }
    for Shown {
        disclosure, leaves, ..
    } in &view.disclosures
    {
        let released = leaves.iter().flat_map(|it| it.symbols(it.term));
        groups.push(Group {
            symbols: released
                .filter(|it| disclosure.stand_ins.contains(it))
                .collect(),
            sources: counts(disclosure.moment).collect(),
        });
    }
    for computed in view
        .computations
        .iter()
        .filter(|it| it.is_blind == Term::FALSE)
    {
        let of_leaf = |leaf: &Leaf| Vec::from_iter(leaf.symbols(switches.apply(leaf.term)));
        let arguments = computed.arguments.iter().flat_map(of_leaf);
        let around = loops.iter().filter(|it| it.count < computed.made.start);
        let around = around.filter(|it| it.contains(computed.made.start));
        let sources = arguments.chain(around.map(|it| it.count));
        groups.push(Group {
            symbols: Symbol::between(&computed.made).collect(),
            sources: sources.chain(symbols(computed.entry)).collect(),
        });
    }
    groups
}
