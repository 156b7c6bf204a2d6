//! What is said about a specification, and the evidence for it.

use orhalt_policy::Diagnostic;

use crate::expression::{Read, Time};
use crate::model::Machine;
use crate::scenario::{self, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    /// A limit was reached before the answer. It is no pass.
    Incomplete,
    Error,
}

#[derive(Clone, Debug)]
pub struct Finding {
    /// Stable and kebab-case.
    pub code: &'static str,
    pub severity: Severity,
    pub diagnostic: Diagnostic,
    pub witness: Option<Witness>,
}

#[derive(Clone, Debug)]
pub enum Witness {
    /// Values that the assumptions allow, whether or not a run has them.
    Values(Vec<(Read, i128)>),
    /// A run from the start.
    Trace(Vec<Step>),
}

impl Finding {
    pub fn error(code: &'static str, diagnostic: Diagnostic) -> Self {
        Self::new(Severity::Error, code, diagnostic)
    }

    pub fn warning(code: &'static str, diagnostic: Diagnostic) -> Self {
        Self::new(Severity::Warning, code, diagnostic)
    }

    pub fn incomplete(diagnostic: Diagnostic) -> Self {
        Self::new(Severity::Incomplete, "incomplete", diagnostic)
    }

    pub fn new(severity: Severity, code: &'static str, diagnostic: Diagnostic) -> Self {
        Self {
            code,
            severity,
            diagnostic,
            witness: None,
        }
    }

    #[must_use]
    pub fn shown_by(mut self, witness: Witness) -> Self {
        self.witness = Some(witness);
        self
    }
}

impl Witness {
    pub fn text(&self, machine: &Machine) -> String {
        match self {
            Self::Values(values) => {
                let each = values.iter().map(|(read, value)| {
                    let value = machine.show(machine.variables[read.0].ty, *value);
                    format!("{} = {value}", machine.show_read(*read))
                });
                format!("witness: {}", Vec::from_iter(each).join(", "))
            }
            Self::Trace(steps) => {
                let scenario = scenario::abridged(machine, steps);
                format!("this scenario shows it:\n{}", scenario.trim_end())
            }
        }
    }

    /// The values of the variables that the reads depend on through condition tables, and of the
    /// reads themselves.
    pub(crate) fn of_reads(
        machine: &Machine,
        reads: impl IntoIterator<Item = Read>,
        value: impl Fn(Read) -> Option<i128>,
    ) -> Self {
        let mut reads = std::collections::BTreeSet::from_iter(reads);
        for definition in machine.definitions.iter().rev() {
            for time in [Time::Old, Time::Now] {
                if let crate::model::Definition::Table(table) = definition
                    && reads.contains(&(table.variable, time))
                {
                    reads.extend(definition.reads().into_iter().map(|it| (it.0, time)));
                }
            }
        }
        Self::Values(Vec::from_iter(
            reads.into_iter().filter_map(|it| Some((it, value(it)?))),
        ))
    }
}
