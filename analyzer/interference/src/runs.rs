//! The configurations that a program reaches from any store, and the steps between them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::program::{Program, StatementId, Store};
use crate::{Bounded, within};

pub struct Runs {
    pub program: Program,
    /// The first are the starts, each at the position of its store.
    pub configurations: IndexSet<(StatementId, Store), FxBuildHasher>,
    /// Of each configuration: where each step leads, and its cause. There is always one.
    pub edges: Vec<Vec<(usize, StatementId)>>,
}

impl Runs {
    pub fn of(program: &Program, most: usize) -> Bounded<Self> {
        within(program.stores(), most)?;
        let mut runs = Self {
            program: program.clone(),
            configurations: (0..program.stores()).map(|it| (program.main, it)).collect(),
            edges: Vec::new(),
        };
        while let Some(&(statement, store)) = runs.configurations.get_index(runs.edges.len()) {
            let steps = runs.program.steps(statement, store).into_iter();
            let edges = steps.map(|it| {
                (
                    runs.configurations.insert_full((it.rest, it.store)).0,
                    it.cause,
                )
            });
            runs.edges.push(edges.collect());
            within(runs.configurations.len(), most)?;
        }
        Ok(runs)
    }

    pub fn store(&self, configuration: usize) -> Store {
        self.configurations[configuration].1
    }

    pub fn value(&self, configuration: usize, variable: usize) -> i64 {
        self.program.variables[variable].get(self.store(configuration))
    }
}
