//! Decides which rows fail a run.
//!
//! `--deny` adds to what fails, and a baseline takes away what was as bad before. Neither changes a
//! status, the theorem, or which checks a build removes.

mod baseline;
mod standing;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::mem;
use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, ValueEnum};
use orhalt_obligations::{Kind, Remark, Row, RowId, Rows};

use crate::report::Report;
use baseline::Baseline;
use standing::{Level, Standing};

#[derive(Debug, Args)]
#[group(skip)]
pub struct Options {
    /// Fail only on what is worse than in this JSON report
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    pub baseline: Option<PathBuf>,
    /// Also fail on these
    #[arg(
        long,
        value_name = "WHAT",
        value_delimiter = ',',
        conflicts_with = "shard"
    )]
    deny: Vec<Denied>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Denied {
    /// A row that rests on a sign-off
    Signed,
    /// A checked row with a known halting input
    Halts,
    /// A checked row, unless it is a `requires`
    Checked,
    /// Any warning
    Warnings,
}

/// What the flags and the baseline ask for.
pub struct Policy {
    denied: Vec<Denied>,
    baseline: Option<Baseline>,
}

/// What a policy makes of a report.
#[derive(Debug, Default)]
pub struct Gate {
    /// The rows that fail the run, each with a lowercase phrase if its status does not say why.
    pub failing: BTreeMap<RowId, Option<String>>,
    /// The differences from the baseline, if there is one.
    pub changes: Option<Vec<Change>>,
}

/// A row that is not as the baseline has it.
#[derive(Debug)]
pub struct Change {
    pub package: String,
    pub function: String,
    pub obligation: String,
    /// The status in the baseline, unless the row is new.
    pub before: Option<String>,
    /// The row, unless it is gone.
    pub now: Option<RowId>,
    /// It need not fail for that: `checked` is worse than `proved`.
    pub is_worse: bool,
}

impl Policy {
    pub fn read(options: &Options) -> anyhow::Result<Self> {
        let read = |path: &PathBuf| {
            Baseline::read(path)
                .with_context(|| format!("cannot use the baseline `{}`", path.display()))
        };
        Ok(Self {
            denied: options.deny.clone(),
            baseline: options.baseline.as_ref().map(read).transpose()?,
        })
    }

    /// Fills in the report's gate, and makes errors of the denied warnings that belong to no row.
    pub fn judge(&self, report: &mut Report) {
        report.gate = self.gate(&report.rows, &report.case.left_out);
        if !self.denies(Denied::Warnings) {
            return;
        }
        let mut known = Vec::from_iter(self.baseline.iter().flat_map(Baseline::remarks));
        for warning in mem::take(&mut report.warnings) {
            match known.iter().position(|it| it.is(&warning)) {
                Some(at) => {
                    known.swap_remove(at);
                    report.warnings.push(warning);
                }
                None => report.errors.push(warning),
            }
        }
        let was_off = self.baseline.as_ref().is_some_and(|it| !it.fail_stop);
        let going_on = (report.rows.selected()).find(|it| !it.finding.meaning.fail_stop);
        report
            .errors
            .extend(going_on.filter(|_| !was_off).map(|row| Remark {
                code: "fail-stop-off".to_owned(),
                message: "`--deny warnings` needs fail-stop".to_owned(),
                location: row.finding.location.clone(),
                help: Some("build without `--cfg orhalt_on_violation=\"panic\"`".to_owned()),
            }));
    }

    fn denies(&self, what: Denied) -> bool {
        self.denied.contains(&what)
    }

    /// Rows of the packages in `left_out` are not missed.
    fn gate(&self, rows: &Rows, left_out: &[String]) -> Gate {
        let now = Vec::from_iter(rows.selected().map(|row| Standing::of(row, rows)));
        let earlier = self.baseline.as_ref().map_or(&[][..], |it| &it.obligations);
        let (partners, gone) = standing::pair(&now, earlier);
        let (mut failing, mut changes) = (BTreeMap::new(), Vec::new());
        for ((row, now), before) in rows.selected().zip(&now).zip(partners) {
            let id = &row.finding.id;
            let failure = self.failure(rows, row, now, before);
            let is_worse = failure.is_some() || before.is_some_and(|it| now.level() > it.level());
            let is_same = |it: &Standing| (it.status, it.level()) == (now.status, now.level());
            if is_worse || !before.is_some_and(is_same) {
                changes.push(change(now, before, Some(id), is_worse));
            }
            failing.extend(failure.map(|why| (id.clone(), why)));
        }
        let missed = gone
            .into_iter()
            .filter(|it| !left_out.contains(&it.package));
        changes.extend(missed.map(|it| change(it, Some(it), None, false)));
        changes.sort_by_key(|it| !it.is_worse);
        Gate {
            failing,
            changes: self.baseline.is_some().then_some(changes),
        }
    }

    /// Whether the row fails, with the phrase for [`Gate::failing`].
    fn failure(
        &self,
        rows: &Rows,
        row: &Row,
        now: &Standing,
        before: Option<&Standing>,
    ) -> Option<Option<String>> {
        let was_better_than = |level| before.is_none_or(|it| it.level() < level);
        let denial = |flag: &str, what: &str| Some(Some(format!("`--deny {flag}` forbids {what}")));
        let by_level = match now.level() {
            level if !was_better_than(level) => None,
            Level::Open | Level::Refuted => Some(None),
            Level::Halts if self.denies(Denied::Halts) => denial("halts", "a known halting input"),
            Level::Halts | Level::Checked
                if self.denies(Denied::Checked) && row.finding.kind != Kind::Requires =>
            {
                denial("checked", "a check without a proof")
            }
            Level::Halts if self.denies(Denied::Warnings) => {
                denial("warnings", "a known halting input")
            }
            Level::Signed if self.denies(Denied::Signed) => denial("signed", "a sign-off"),
            Level::Proved | Level::Checked | Level::Signed | Level::Halts => None,
        };
        // A signed row of a selected package fails by itself, and one of a dependency is not listed.
        let by_lemma = || {
            let lemmas = row.signed_lemmas.iter().filter_map(|id| rows.get(id));
            let mut unlisted = lemmas.map(|it| &it.finding).filter(|it| !it.selected);
            let new = unlisted.find(|lemma| before.is_none_or(|it| !it.rests_on(lemma)))?;
            let name = format!("`{}` of `{}`", new.obligation, new.function);
            denial("signed", &format!("a proof from the sign-off of {name}"))
                .filter(|_| self.denies(Denied::Signed) && was_better_than(Level::Signed))
        };
        let by_warning = || {
            let code = now
                .new_warning(before)
                .filter(|_| self.denies(Denied::Warnings))?;
            denial("warnings", &format!("the warning `{code}`"))
        };
        by_level.or_else(by_lemma).or_else(by_warning)
    }
}

fn change(
    row: &Standing,
    before: Option<&Standing>,
    now: Option<&RowId>,
    is_worse: bool,
) -> Change {
    Change {
        package: row.package.clone(),
        function: row.function.clone(),
        obligation: row.obligation.clone(),
        before: before.map(|it| it.status.to_string()),
        now: now.cloned(),
        is_worse,
    }
}
