//! The `let`s that work out some variables from others.

use std::collections::BTreeSet;

use super::{Writer, listed, tupled};
use crate::expression::{Read, Time};
use crate::model::Definition;

pub struct Bindings {
    /// They come after those of the inputs.
    pub statements: String,
    /// What is needed, and not worked out.
    pub inputs: BTreeSet<Read>,
}

impl Writer<'_> {
    /// What a local is called that has the table's value for a variable which is also given.
    pub(super) fn tabled(&self, id: usize) -> String {
        self.fresh(&format!("tabled_{}", self.now(id)))
    }

    /// Works out the wanted values that are not given, and the tables' values for the compared
    /// variables, which are.
    pub(super) fn bindings(
        &self,
        mut wanted: BTreeSet<Read>,
        given: &dyn Fn(Read) -> bool,
        compared: &[usize],
        is_start: bool,
    ) -> Bindings {
        let (mut statements, mut made) = (Vec::new(), BTreeSet::new());
        for time in [Time::Now, Time::Old] {
            for definition in self.machine.definitions.iter().rev() {
                let locals = Vec::from_iter(definition.written().iter().map(|&id| {
                    match given((id, time)) {
                        true if time == Time::Now && compared.contains(&id) => {
                            Some(self.tabled(id))
                        }
                        false if wanted.contains(&(id, time)) => {
                            Some(self.machine.local((id, time)))
                        }
                        _ => None,
                    }
                }));
                // Only a condition table says what a variable was before.
                let is_possible = time == Time::Now || matches!(definition, Definition::Table(_));
                if !is_possible || locals.iter().all(Option::is_none) {
                    continue;
                }
                let (name, reads) = self.function(definition, is_start);
                let reads = Vec::from_iter(reads.into_iter().map(|it| (it.0, it.1.min(time))));
                let arguments = listed(reads.iter().map(|it| self.machine.local(*it)));
                let pattern = tupled(locals.into_iter().map(|it| it.unwrap_or("_".to_owned())));
                statements.push(format!("let {pattern} = {name}({arguments});"));
                made.extend(
                    definition
                        .written()
                        .iter()
                        .map(|id| (*id, time))
                        .filter(|it| !given(*it)),
                );
                wanted.extend(reads);
            }
        }
        Bindings {
            statements: statements.into_iter().rev().collect(),
            inputs: &wanted - &made,
        }
    }
}
