//! What came of a run of generated tests. It is shown in the report, and decides no status.
//!
//! These types are stored, and are the `tests` of the JSON report. A new field needs a default.

use orhalt_obligations::{Finding, Location};
use serde::{Deserialize, Serialize};

/// The tests of one subject.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suite {
    pub package: String,
    pub subject: Subject,
    /// The names of the obligations that it bears on.
    pub obligations: Vec<String>,
    pub seed: u64,
    pub passed: usize,
    pub failed: usize,
    /// Tests that started, and found that they do not apply.
    pub skipped: usize,
    pub not_run: usize,
    /// Why tests were skipped or not run.
    pub skips: Vec<Reason>,
    pub failures: Vec<Failure>,
    /// Where the code is known to differ from its specification.
    pub known_differences: Vec<Reason>,
    /// The variables that no test reads.
    pub unread_variables: Vec<String>,
    pub coverage: Vec<Coverage>,
    /// What is left untested, and why.
    pub limits: Vec<String>,
}

/// What tests are generated from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub kind: SubjectKind,
    /// A machine's name, or a function's path as its rows have it.
    pub name: String,
    /// Relative to the workspace root, if it is inside that.
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SubjectKind {
    #[default]
    Machine,
    Function,
}

/// One reason, and the tests to which it applies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub reason: String,
    pub tests: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub test: String,
    pub message: String,
}

/// The goals of one criterion. The other counts add up to `total`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// A plural noun, such as `transitions`.
    pub criterion: String,
    pub total: usize,
    /// Reached by a test that ran and passed.
    pub covered: usize,
    /// Shown to be out of any test's reach.
    pub infeasible: usize,
    /// The specification gives no result there, so no test could expect one.
    #[serde(default)]
    pub unspecified: usize,
    pub incomplete: usize,
}

/// A suite that an earlier run has stored.
#[derive(Clone, Debug, Serialize)]
pub struct Recorded {
    #[serde(flatten)]
    pub suite: Suite,
    pub outcome: Outcome,
}

/// What a suite shows, with the worst last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    /// No test failed, but a test was not run or a goal was not reached.
    Incomplete,
    Failed,
    /// The sources have changed since, so it shows nothing.
    OutOfDate,
}

impl Suite {
    /// As of the sources that were tested.
    pub fn outcome(&self) -> Outcome {
        let has_gap = !self.limits.is_empty() || self.coverage.iter().any(|it| it.incomplete > 0);
        if self.failed > 0 {
            Outcome::Failed
        } else if has_gap || self.not_run > 0 || self.passed == 0 {
            Outcome::Incomplete
        } else {
            Outcome::Passed
        }
    }

    pub fn bears_on(&self, row: &Finding) -> bool {
        self.package == row.package
            && self.obligations.contains(&row.obligation)
            && (self.subject.kind == SubjectKind::Machine || self.subject.name == row.function)
    }
}

impl Subject {
    pub fn location(&self) -> Location {
        let line = self.line.max(1);
        Location {
            file: self.file.clone(),
            line,
            column: 1,
            end_line: line,
            end_column: 1,
        }
    }
}

impl Outcome {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Incomplete => "incomplete",
            Self::Failed => "failed",
            Self::OutOfDate => "out of date",
        }
    }
}
