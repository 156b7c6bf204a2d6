//! What a static back end says of one machine.

use orhalt_ir::Span;

#[derive(Clone, Debug)]
pub enum Answer {
    /// Every path meets it.
    Holds,
    /// A path breaks it, and may be one that no input takes.
    MayBreak(Trace),
    /// Every path breaks it, so every real run does.
    Breaks(Trace),
    /// The tool is missing or gave up.
    Unknown { reason: String, span: Option<Span> },
}

impl Answer {
    pub(crate) fn unknown(reason: impl Into<String>) -> Self {
        Self::Unknown {
            reason: reason.into(),
            span: None,
        }
    }
}

/// A short path that breaks a machine.
#[derive(Clone, Debug)]
pub struct Trace {
    pub steps: Vec<TraceStep>,
    /// The position from which the steps repeat for ever, if they do.
    pub cycle: Option<usize>,
    /// What is wrong at its end, as a lowercase phrase in the policy's words.
    pub failure: String,
}

#[derive(Clone, Debug)]
pub struct TraceStep {
    /// The event at the last level, or "the program exits" and the like.
    pub event: String,
    /// What the abstract policy calls it, if that is something else.
    pub abstractly: Option<String>,
    pub span: Span,
}
