//! Probabilistic low bisimulation, as Sabelfeld and Sands define it.
//!
//! The relation is on statements, and each step is taken from every store, since another thread may
//! have changed any variable. A statement that is not related to itself spoils each that can lead to
//! it, so the first one that is found refutes the program.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::FxBuildHasher;

use crate::program::{Program, StatementId, Store};
use crate::{Bounded, Witness, within};

/// The chance of each class of statements with each low part of a store.
type Distribution = BTreeMap<(usize, Store), u64>;

/// Where a step leads: a position among the statements, the low part of its store, and its chance.
type Target = (usize, Store, u64);

pub fn refute(program: &Program, most: usize) -> Bounded<Option<Witness>> {
    let (mut program, stores) = (program.clone(), program.stores());
    let mut statements: IndexSet<StatementId, FxBuildHasher> = IndexSet::from_iter([program.main]);
    let mut targets: Vec<Vec<Target>> = Vec::new();
    while let Some(&statement) = statements.get_index(targets.len() / stores) {
        within(statements.len() * stores, most)?;
        let steps = program.steps(statement, targets.len() % stores).into_iter();
        targets.push(
            steps
                .map(|it| {
                    (
                        statements.insert_full(it.rest).0,
                        program.low_part(it.store),
                        it.chance,
                    )
                })
                .collect(),
        );
    }
    let (groups, mut classes, mut count) = (program.look_alikes(), vec![0; statements.len()], 1);
    loop {
        let distribution = |statement: usize, store: Store| {
            let mut all = Distribution::new();
            for &(rest, low, chance) in &targets[statement * stores + store] {
                *all.entry((classes[rest], low)).or_default() += chance;
            }
            all
        };
        let mut signatures: IndexSet<(usize, Vec<Distribution>), FxBuildHasher> =
            IndexSet::default();
        let mut finer = Vec::new();
        for (statement, class) in classes.iter().enumerate() {
            let mut signature = Vec::new();
            for group in &groups {
                let first = distribution(statement, group[0]);
                if let Some(other) = group
                    .iter()
                    .find(|it| distribution(statement, **it) != first)
                {
                    let side = |store: Store| (store, &targets[statement * stores + store][..]);
                    return Ok(Some(witness(
                        &program,
                        &statements,
                        statement,
                        [side(group[0]), side(*other)],
                    )));
                }
                signature.push(first);
            }
            finer.push(signatures.insert_full((*class, signature)).0);
        }
        if signatures.len() == count {
            return Ok(None);
        }
        (classes, count) = (finer, signatures.len());
    }
}

fn witness(
    program: &Program,
    statements: &IndexSet<StatementId, FxBuildHasher>,
    statement: usize,
    sides: [(Store, &[Target]); 2],
) -> Witness {
    let [first, second] = sides.map(|(store, targets)| {
        let each = targets.iter().map(|&(rest, low, chance)| {
            let divisor = chance.gcd(&program.certainty);
            let chance = match program.certainty / divisor {
                1 => String::new(),
                of => format!(", by a chance of {}/{of}", chance / divisor),
            };
            format!(
                "`{}` with {}{chance}",
                program.show(statements[rest]),
                program.show_store(low, false)
            )
        });
        format!(
            "from {}: {}",
            program.show_store(store, true),
            Vec::from_iter(each).join("; or ")
        )
    });
    Witness {
        summary: format!(
            "from two stores that look alike, `{}` steps to what can be told apart",
            program.show(statements[statement])
        ),
        parts: vec![("one step", first), ("another", second)],
    }
}
