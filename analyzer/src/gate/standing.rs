//! What is compared of a row, and which row of a baseline it is compared with.

use std::collections::HashMap;

use orhalt_obligations::{Finding, Kind, Row, Rows, Status};
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};

/// A row, under the names that the JSON report has for its fields.
#[derive(Deserialize)]
pub struct Standing {
    pub package: String,
    pub function: String,
    pub obligation: String,
    kind: String,
    file: String,
    #[serde(deserialize_with = "status")]
    pub status: Status,
    counterexample: Option<IgnoredAny>,
    #[serde(default)]
    warnings: Vec<Warning>,
    #[serde(default)]
    signed_lemmas: Vec<Lemma>,
}

/// A warning's message may have a count or an input in it, which says nothing of how bad it is.
#[derive(Deserialize)]
struct Warning {
    code: String,
}

#[derive(Deserialize)]
struct Lemma {
    function: String,
    obligation: String,
}

/// How well a row stands, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Proved,
    Checked,
    Signed,
    /// Checked, with a known input on which the check halts.
    Halts,
    /// Open or stale.
    Open,
    Refuted,
}

fn status<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Status, D::Error> {
    let word = String::deserialize(deserializer)?;
    let known = Status::ALL.into_iter().find(|it| it.to_string() == word);
    known.ok_or_else(|| D::Error::custom(format!("unknown status `{}`", word.escape_debug())))
}

impl Standing {
    pub fn of(row: &Row, rows: &Rows) -> Self {
        let finding = &row.finding;
        let warnings = finding.warnings.iter().map(|it| Warning {
            code: it.code.clone(),
        });
        let lemmas = row.signed_lemmas.iter().filter_map(|id| rows.get(id));
        let lemmas = lemmas.map(|it| Lemma {
            function: it.finding.function.clone(),
            obligation: it.finding.obligation.clone(),
        });
        Self {
            package: finding.package.clone(),
            function: finding.function.clone(),
            obligation: finding.obligation.clone(),
            kind: match finding.kind {
                Kind::Requires => "requires".to_owned(),
                Kind::Satisfies | Kind::NoPanic | Kind::Noninterference => "satisfies".to_owned(),
            },
            file: finding.location.file.clone(),
            status: row.status,
            counterexample: row.counterexample().map(|_| IgnoredAny),
            warnings: warnings.collect(),
            signed_lemmas: lemmas.collect(),
        }
    }

    pub fn level(&self) -> Level {
        match self.status {
            Status::Proved => Level::Proved,
            Status::Checked if self.counterexample.is_some() => Level::Halts,
            Status::Checked => Level::Checked,
            Status::Signed => Level::Signed,
            Status::Stale | Status::Open => Level::Open,
            Status::Refuted => Level::Refuted,
        }
    }

    pub fn rests_on(&self, signed: &Finding) -> bool {
        let mut lemmas = self.signed_lemmas.iter();
        lemmas.any(|it| it.function == signed.function && it.obligation == signed.obligation)
    }

    /// The code of a warning that it has more often than before.
    pub fn new_warning(&self, before: Option<&Self>) -> Option<&str> {
        let count = |row: &Self, code| row.warnings.iter().filter(|it| it.code == code).count();
        let mut codes = self.warnings.iter().map(|it| it.code.as_str());
        codes.find(|code| count(self, *code) > before.map_or(0, |it| count(it, *code)))
    }

    fn name(&self) -> [&str; 4] {
        [&self.package, &self.function, &self.obligation, &self.kind].map(String::as_str)
    }

    /// A baseline may come from another system.
    fn shares_file_with(&self, other: &Self) -> bool {
        self.file
            .split(['/', '\\'])
            .eq(other.file.split(['/', '\\']))
    }

    fn is_like(&self, other: &Self) -> bool {
        self.level() == other.level() && self.new_warning(Some(other)).is_none()
    }
}

/// The earlier row for each present one, and the earlier rows that are left over.
///
/// Rows are matched by name, so that code may move. Each earlier row answers for one at most: among
/// namesakes, those in one file go together, first the unchanged and then the worst with the worst.
pub fn pair<'a>(
    now: &[Standing],
    earlier: &'a [Standing],
) -> (Vec<Option<&'a Standing>>, Vec<&'a Standing>) {
    let worst_first = |rows: &[Standing]| {
        let mut order = Vec::from_iter(0..rows.len());
        order.sort_by_key(|at| std::cmp::Reverse(rows[*at].level()));
        order
    };
    let mut free = HashMap::<_, Vec<usize>>::new();
    for at in worst_first(earlier) {
        free.entry(earlier[at].name()).or_default().push(at);
    }
    let rounds: [fn(&Standing, &Standing) -> bool; 4] = [
        |a, b| a.shares_file_with(b) && a.is_like(b),
        Standing::shares_file_with,
        Standing::is_like,
        |_, _| true,
    ];
    let (mut partners, order) = (vec![None; now.len()], worst_first(now));
    for fits in rounds {
        for &at in &order {
            if partners[at].is_none()
                && let Some(namesakes) = free.get_mut(&now[at].name())
                && let Some(found) = namesakes
                    .iter()
                    .position(|it| fits(&now[at], &earlier[*it]))
            {
                partners[at] = Some(&earlier[namesakes.remove(found)]);
            }
        }
    }
    let mut gone = Vec::from_iter(free.into_values().flatten());
    gone.sort_unstable();
    (partners, gone.into_iter().map(|at| &earlier[at]).collect())
}
