//! Which checks a build may leave out.
//!
//! A clause goes whole, with its snapshots and its search for `extra` checkers, or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Basis, Kind, Row, RowId, Status};

/// What is known of the code that a clause adds to its function. The default keeps that code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Code {
    /// The position of its crate in the program.
    pub unit: usize,
    /// How the macros name the clause. Within a crate, clauses with one site go together.
    pub site: String,
    /// Whether, given the row's proof, it is known to pass, to end and to have no effects.
    pub is_idle: bool,
    /// A reason to keep it that lies outside the rows.
    pub obstacle: Option<Kept>,
    /// The row of the policy that it helps to enforce. Only that row's proof lets it go.
    #[serde(default)]
    pub policy: Option<RowId>,
}

/// Why a clause's code stays in a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kept {
    Requires,
    Unproved,
    /// Some crate has an `extra` checker of the obligation.
    ExtraChecker,
    /// The clause is a trait's, and its code serves other functions too.
    Inherited,
    /// A proof that counts uses the check.
    Lemma,
    /// Its proof takes something on trust: a sign-off, or impls that were not analysed.
    Assumption,
    /// The program might behave otherwise without it.
    Observable,
    /// A copy of the function may be compiled with other arithmetic than the proof had.
    OverflowChecks,
    /// The same compilation also serves a build script or a procedural macro.
    Host,
    /// Another clause with its site stays.
    SharedSite,
}

impl fmt::Display for Kept {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Requires => "a `requires` is never removed",
            Self::Unproved => "the obligation is not proved",
            Self::ExtraChecker => "the obligation has an `extra` checker",
            Self::Inherited => "the check is the trait's, and is not for this function alone",
            Self::Lemma => "another proof rests on the check",
            Self::Assumption => "its proof rests on a sign-off, or on impls that were not analysed",
            Self::Observable => "the checker or a snapshot may halt, not end, or have an effect",
            Self::OverflowChecks => "a crate that may inline the code has other overflow checks",
            Self::Host => "a build script or a macro may use the same compiled crate",
            Self::SharedSite => "the same attribute is also on a function whose check stays",
        })
    }
}

/// Why each row's code stays, if it does.
pub fn kept(rows: &[Row]) -> Vec<Option<Kept>> {
    let lemmas = rows.iter().flat_map(|row| &row.relies_on);
    let checks = lemmas.filter(|lemma| lemma.basis == Basis::Check);
    let relied_on: BTreeSet<_> = checks.map(|lemma| &lemma.row).collect();
    let trusting = trusting(rows);
    let unshown = |row: &Row| {
        let is_trusting = !row.signed_lemmas.is_empty() || trusting.contains(&row.finding.id);
        match row.status {
            Status::Proved => is_trusting.then_some(Kept::Assumption),
            _ => Some(Kept::Unproved),
        }
    };
    let own = |Row { finding, .. }: &Row| {
        (!finding.meaning.extras.is_empty())
            .then_some(Kept::ExtraChecker)
            .or(relied_on.contains(&finding.id).then_some(Kept::Lemma))
    };
    let fixed = |Row { finding, .. }: &Row| {
        let has_no_site = finding.code.site.is_empty();
        (finding.code.obstacle).or(has_no_site.then_some(Kept::Observable))
    };
    // A monitor that heard only some events would halt a good run, so its clauses go together.
    let policies = rows.iter().filter(|it| it.finding.meaning.policy.is_some());
    let mut policies = BTreeMap::from_iter(policies.map(|it| (&it.finding.id, unshown(it))));
    for row in rows.iter().filter(|it| !it.finding.code.is_idle) {
        let policy = row.finding.code.policy.as_ref();
        if let Some(kept) = policy.and_then(|it| policies.get_mut(it)) {
            *kept = kept.or(own(row)).or(fixed(row));
        }
    }
    let alone = |row: &Row| {
        let finding = &row.finding;
        if let Some(kept) = policies.get(&finding.id) {
            *kept
        } else if let Some(policy) = &finding.code.policy {
            let kept = policies.get(policy).unwrap_or(&Some(Kept::Unproved));
            kept.or(own(row)).or(fixed(row))
        } else if finding.kind == Kind::Requires {
            Some(Kept::Requires)
        } else if row.status != Status::Proved {
            Some(Kept::Unproved)
        } else {
            let is_observable = !finding.code.is_idle;
            (own(row).or(unshown(row)).or(fixed(row))).or(is_observable.then_some(Kept::Observable))
        }
    };
    let staying = rows.iter().filter(|row| alone(row).is_some());
    let staying: BTreeSet<_> = staying.map(site).collect();
    let shared = |row: &Row| {
        let has_code = row.finding.meaning.policy.is_none();
        (has_code && staying.contains(&site(row))).then_some(Kept::SharedSite)
    };
    rows.iter().map(|it| alone(it).or(shared(it))).collect()
}

/// The rows whose proofs assume something of impls that were not analysed, directly or not.
fn trusting(rows: &[Row]) -> BTreeSet<&RowId> {
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        for lemma in row.relies_on.iter().filter(|it| it.basis.needs_proof()) {
            users.entry(&lemma.row).or_default().push(&row.finding.id);
        }
    }
    let findings = rows.iter().map(|row| &row.finding);
    let direct = findings.filter(|it| it.warnings.iter().any(|it| it.code == "unseen-impls"));
    let (mut pending, mut found) = (Vec::from_iter(direct.map(|it| &it.id)), BTreeSet::new());
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(users.get(id).into_iter().flatten());
        }
    }
    found
}

fn site(row: &Row) -> (usize, &str) {
    (row.finding.code.unit, &row.finding.code.site)
}
