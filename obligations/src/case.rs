//! The assurance case: the theorem about the whole system, and what it rests on.

use crate::{Location, RowId};

/// The theorem that the implementation meets every requirement or halts.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The theorem, as a sentence.
    pub theorem: String,
    pub holds: bool,
    /// Why it is not shown to hold, as lowercase phrases for the report. Empty if it holds.
    pub gaps: Vec<String>,
    /// The packages of the workspace that may have rows which the run leaves out.
    pub left_out: Vec<String>,
    /// Each comes before its parts, and several may share a part. Empty without an
    /// `obligations.toml`.
    pub requirements: Vec<Requirement>,
    pub assumptions: Vec<Assumption>,
}

/// A requirement or sub-requirement.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub id: String,
    pub text: String,
    /// The document that it comes from, in the user's words.
    pub source: Option<String>,
    pub location: Location,
    /// The positions of its sub-requirements in [`Case::requirements`].
    pub parts: Vec<usize>,
    pub obligations: Vec<Owed>,
    pub split: Split,
    /// Whether its split stands, and all its parts and obligations are met.
    pub is_met: bool,
    /// False if the run leaves out code that it depends on. It is then not met, and fails nothing.
    pub is_assessed: bool,
}

/// An obligation of a requirement.
#[derive(Clone, Debug)]
pub struct Owed {
    /// As the requirement has it.
    pub name: String,
    /// Empty if no function in the run satisfies it.
    pub rows: Vec<RowId>,
}

/// Why a requirement's parts and obligations are enough.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Split {
    /// It has no definition, so only its text argues that.
    ByArgument,
    /// This row says that they imply its definition.
    Row(RowId),
}

/// Something that the theorem takes on trust.
#[derive(Clone, Debug)]
pub struct Assumption {
    /// A stable, kebab-case name for its kind, such as `sign-off`.
    pub code: String,
    pub text: String,
    pub location: Option<Location>,
}
