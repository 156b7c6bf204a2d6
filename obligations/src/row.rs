//! Findings with their statuses.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::{Basis, Counterexample, Finding, Kept, Kind, Lemma, Outcome, Remark, RowId, Signoff};

/// What is known of one pair of function and obligation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It holds on every normal return without its own checker.
    Proved,
    /// Not proved; a checker enforces it.
    Checked,
    /// Not proved or checked; a current sign-off covers it.
    Signed,
    /// Its sign-off predates a change.
    Stale,
    /// A real execution breaks it, and no check stops that.
    Refuted,
    /// None of these.
    Open,
}

impl Status {
    /// Every status, in the order in which reports list them.
    pub const ALL: [Self; 6] = [
        Self::Proved,
        Self::Checked,
        Self::Signed,
        Self::Stale,
        Self::Refuted,
        Self::Open,
    ];

    /// Whether the row lets a run succeed.
    pub fn is_met(self) -> bool {
        match self {
            Self::Proved | Self::Checked | Self::Signed => true,
            Self::Stale | Self::Refuted | Self::Open => false,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Proved => "proved",
            Self::Checked => "checked",
            Self::Signed => "signed",
            Self::Stale => "stale",
            Self::Refuted => "refuted",
            Self::Open => "open",
        })
    }
}

/// A finding, and what it comes to among the others.
#[derive(Clone, Debug)]
pub struct Row {
    pub finding: Finding,
    pub status: Status,
    /// Why it is not proved. A proved row has none, nor has a `requires` that is only assumed.
    pub reason: Option<Remark>,
    /// The lemmas that its proof used, each once. Empty unless it is proved.
    pub relies_on: Vec<Lemma>,
    /// The signed rows that its proof rests on, directly or not.
    pub signed_lemmas: Vec<RowId>,
    /// Why `cargo obligations build` keeps the clause's code. With `None` it removes that.
    pub kept: Option<Kept>,
}

impl Row {
    /// False if what is left to show is about the function's callers, or the whole program, which
    /// no sign-off covers.
    pub fn can_be_signed(&self) -> bool {
        self.finding.meaning.policy.is_none()
            && self.reason.as_ref().is_none_or(|it| it.code != "leak")
    }

    /// The execution that refutes it, or on which its checker halts.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        match &self.finding.outcome {
            // Every input refutes it, and its answers have the trace.
            _ if self.finding.meaning.policy.is_some() => None,
            Outcome::Broken(counterexample) | Outcome::Halts(counterexample) => {
                Some(counterexample)
            }
            Outcome::Assumed | Outcome::Holds(_) | Outcome::Undecided(_) => None,
        }
    }
}

impl Finding {
    /// Whether it has a current sign-off, which no execution contradicts.
    pub fn is_signed(&self) -> bool {
        self.signoff.as_ref().is_some_and(Signoff::is_current)
            && !matches!(self.outcome, Outcome::Broken(_))
    }

    /// Whether a check of it runs in a plain build.
    pub fn has_check(&self) -> bool {
        match self.kind {
            _ if self.meaning.is_skipped => false,
            Kind::Requires => true,
            Kind::Satisfies => self.meaning.checker.is_some() || !self.meaning.extras.is_empty(),
            Kind::NoPanic | Kind::Noninterference => false,
        }
    }
}

/// All the rows of a run, in the order of their findings.
#[derive(Clone, Debug)]
pub struct Rows {
    pub(crate) rows: Vec<Row>,
    pub(crate) positions: BTreeMap<RowId, usize>,
}

impl Rows {
    /// Every row, those of dependencies too.
    pub fn all(&self) -> &[Row] {
        &self.rows
    }

    /// The rows of the packages that were asked for.
    pub fn selected(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.finding.selected)
    }

    pub fn get(&self, id: &RowId) -> Option<&Row> {
        self.positions.get(id).map(|&position| &self.rows[position])
    }

    /// The rows that the proof of `row` used.
    pub fn lemmas_of<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (&'a Row, Basis)> {
        row.relies_on
            .iter()
            .map(|lemma| (&self.rows[self.positions[&lemma.row]], lemma.basis))
    }
}
