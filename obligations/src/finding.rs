//! What the prover found out about each pair of function and obligation.
//!
//! A finding is evidence, not a status: a proof counts only once its lemmas are known to stand.

use serde::{Deserialize, Serialize};

use crate::{Code, Policy, Seal, Signoff};

/// The identity of a row in one run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RowId {
    /// The function's unique name, which is not meant for users.
    pub function: String,
    /// The position of the clause among the function's `requires` and `satisfies` names.
    pub clause: usize,
}

/// A range of a source file. Lines and columns count from 1, columns in characters, and the end is
/// exclusive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// Relative to the workspace root, or absolute when outside it.
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// The evidence on one row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub id: RowId,
    pub package: String,
    /// A path that ends in the function's own name.
    pub function: String,
    /// The name as the attribute has it.
    pub obligation: String,
    pub kind: Kind,
    /// False for a row of a dependency, which only serves as a lemma.
    pub selected: bool,
    /// The obligation's name in the attribute.
    pub location: Location,
    /// The line on which the attribute starts.
    pub attribute_line: u32,
    pub meaning: Meaning,
    pub outcome: Outcome,
    /// The lemmas that were on offer, used or not.
    pub available: Vec<RowId>,
    pub warnings: Vec<Remark>,
    #[serde(default)]
    pub code: Code,
    #[serde(default)]
    pub signoff: Option<Signoff>,
    #[serde(default)]
    pub seal: Option<Seal>,
}

/// What sort of obligation a row has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Requires,
    Satisfies,
    NoPanic,
    Noninterference,
}

/// What the program says about an obligation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Meaning {
    /// The doc comment of its predicate, or its prose.
    pub text: String,
    pub definition: Option<Location>,
    pub checker: Option<Location>,
    /// The `extra` checkers that are certain to be linked with the function.
    pub extras: Vec<Location>,
    /// False when a violation panics instead of halting. Its checks are then no lemmas.
    pub fail_stop: bool,
    /// The clause is a trait's or a struct's, and no check in this function covers it.
    #[serde(default)]
    pub is_skipped: bool,
    /// The row is about a struct itself: every value of it that can be seen meets the obligation.
    #[serde(default)]
    pub is_invariant: bool,
    /// The row is about a whole program, and not about a function.
    #[serde(default)]
    pub policy: Option<Policy>,
    /// Of `noninterference`: each call of `declassify` that the function makes, itself or not.
    #[serde(default)]
    pub releases: Vec<Release>,
}

/// A call of `declassify`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    /// The path of the function that has the call.
    pub function: String,
    pub location: Location,
}

/// How the attempt at a proof ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Outcome {
    /// Nothing is to be proved: the row is a `requires`.
    Assumed,
    /// It holds on every normal return, if these lemmas do.
    Holds(Vec<Lemma>),
    /// A real execution breaks it, and no check stops that.
    Broken(Counterexample),
    /// On a real execution its own checker halts the program.
    Halts(Counterexample),
    Undecided(Remark),
}

/// A row that a proof used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lemma {
    pub row: RowId,
    pub basis: Basis,
}

/// Why a proof could assume another row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Basis {
    /// Its check runs, and so must stay in the build.
    Check,
    /// It has a current sign-off.
    Signoff,
    /// It is proved.
    Proof,
    /// It was assumed of a recursive call. Such rows are proved together, all or none.
    Induction,
}

impl Basis {
    /// Whether the lemma stands only if its own proof does.
    pub fn needs_proof(self) -> bool {
        matches!(self, Self::Proof | Self::Induction)
    }
}

/// A concrete execution, in the user's names and in Rust syntax.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    /// Each parameter with its value on entry.
    pub inputs: Vec<(String, String)>,
    /// The return value and the exit value of each `&mut` parameter, if the function returns.
    pub outputs: Vec<(String, String)>,
    /// What goes wrong, and where.
    pub failure: Remark,
    /// Of `noninterference`: the second run, whose inputs differ only in secrets. The outputs of
    /// both are then just those that differ.
    #[serde(default)]
    pub other: Option<Box<Execution>>,
}

/// The inputs and outputs of a run, as a [`Counterexample`] has them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub inputs: Vec<(String, String)>,
    pub outputs: Vec<(String, String)>,
}

/// Something to tell the user about a place in the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    /// A stable, kebab-case name for the kind of remark, such as `unknown-call`.
    pub code: String,
    /// Short and lowercase.
    pub message: String,
    pub location: Location,
    /// What to do next.
    pub help: Option<String>,
}
