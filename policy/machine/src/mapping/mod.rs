//! The mapping file, which ties a machine's variables to Rust code.

mod file;
mod read;

use std::collections::BTreeMap;

use orhalt_policy::Span;

use crate::expression::{Expression, Read};
use crate::model::{Claim, VariableId};
pub use file::File;
pub use read::read;

/// All its Rust has been parsed, and has no comments.
#[derive(Default)]
pub struct Mapping {
    /// The path of the program's own type for an enum, by the enum's position.
    pub(crate) types: BTreeMap<usize, String>,
    pub(crate) uses: Vec<String>,
    /// Whether the step function is wanted though there are predicates.
    pub(crate) wants_step: bool,
    pub(crate) predicates: Vec<Predicate>,
    pub tests: Option<Driver>,
}

/// An obligation that some tables, assertions or assumptions hold of a function's variables.
pub(crate) struct Predicate {
    pub name: String,
    pub span: Span,
    pub is_definition: bool,
    pub is_checker: bool,
    pub parameters: String,
    pub occasion: Occasion,
    /// The variables that have the values which their tables give.
    pub variables: Vec<VariableId>,
    pub claims: Vec<Claim>,
    /// Further conditions, in Rust.
    pub also: Vec<String>,
    /// Rust expressions, in the parameters.
    pub values: BTreeMap<Read, (String, Span)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    Start,
    /// With this input event, or else with those that have values.
    Step(Option<VariableId>),
}

/// How tests work the system under test.
pub struct Driver {
    pub(crate) uses: Vec<String>,
    /// These take the place of the mapping's own.
    pub(crate) types: BTreeMap<usize, String>,
    /// `None` for a system with the interface of the generated step function.
    pub(crate) code: Option<Code>,
    /// An `Option` of why the tests cannot run.
    pub(crate) skip: Option<String>,
    pub differences: Vec<Difference>,
}

pub(crate) struct Code {
    /// Statements.
    pub start: String,
    pub step: String,
    /// An expression for each variable that is compared.
    pub reads: BTreeMap<VariableId, String>,
}

/// Where the system under test is known to give another value than the specification.
pub struct Difference {
    pub(crate) variable: VariableId,
    pub(crate) span: Span,
    pub(crate) condition: Expression,
    pub(crate) value: Expression,
    pub reason: String,
}

impl Mapping {
    /// Whether the generated code has the step function.
    pub fn has_step(&self) -> bool {
        self.wants_step || self.predicates.is_empty()
    }

    /// The names of the obligations that it declares.
    pub fn obligations(&self) -> Vec<String> {
        self.predicates.iter().map(|it| it.name.clone()).collect()
    }

    /// The variables that its tests compare, if it says.
    pub fn observed(&self) -> Option<Vec<VariableId>> {
        Some(
            self.tests
                .as_ref()?
                .code
                .as_ref()?
                .reads
                .keys()
                .copied()
                .collect(),
        )
    }

    pub fn differences(&self) -> &[Difference] {
        self.tests.as_ref().map_or(&[], |it| &it.differences)
    }
}
