//! What the back ends say of a policy.

use serde::{Deserialize, Serialize};

use crate::{Location, Remark};

/// The evidence on the row of one `enforce`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Policy {
    /// The operators over the back ends, each of which is `#` and an answer's position from 1.
    pub formula: String,
    pub answers: Vec<Answer>,
    /// What its files waive, or say that the program never does.
    pub assumptions: Vec<Remark>,
}

/// What one back end says of one abstract policy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub policy: String,
    /// Its doc comment.
    pub text: String,
    pub location: Location,
    /// The maps, shuffles and bindings that lead from it to the program.
    pub steps: Vec<String>,
    pub back_end: String,
    pub verdict: Verdict,
    /// Why it is not shown to hold.
    pub reason: Option<Remark>,
    /// A path through the program that breaks it.
    pub trace: Vec<Happening>,
    /// The position from which the trace repeats for ever.
    pub cycle: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Holds,
    /// A monitor halts each run that would break it.
    Checked,
    /// The back end is missing, or gave up.
    Unknown,
    /// The trace breaks it, and may be one that no input takes.
    MayBreak,
    /// Every run breaks it.
    Breaks,
}

/// One step of a trace.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Happening {
    pub event: String,
    /// What the abstract policy calls it, if that is something else.
    pub abstractly: Option<String>,
    pub location: Location,
}
