//! A person's word that a row holds.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Basis, Kind, Location, Row, RowId, Status};

/// The sign-off of one row, as it stands against the program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signoff {
    pub by: String,
    /// As RFC 3339 writes it.
    pub date: String,
    pub reason: String,
    /// A file, relative to the workspace root.
    pub evidence: Option<String>,
    /// Its entry in the file of sign-offs.
    pub location: Location,
    /// The names of the rows that its signer could assume.
    #[serde(default)]
    pub lemmas: Vec<String>,
    /// A phrase for each thing that has changed since, such as "the function `demo::f` changed".
    pub changes: Vec<String>,
}

impl Signoff {
    pub fn is_current(&self) -> bool {
        self.changes.is_empty()
    }
}

/// Tells each proof which sign-offs it rests on, and offers no signer a lemma that could lead back.
pub(crate) fn trace(rows: &mut [Row], positions: &BTreeMap<RowId, usize>) {
    let mut users = vec![Vec::new(); rows.len()];
    for (user, row) in rows.iter().enumerate() {
        for lemma in &row.relies_on {
            users[positions[&lemma.row]].push((user, lemma.basis));
        }
    }
    let by = |at: usize, bases: &'static [Basis]| {
        let matching = users[at].iter().filter(|(_, basis)| bases.contains(basis));
        matching.map(|(user, _)| *user)
    };
    for signed in 0..rows.len() {
        let (mut pending, mut reached) = (
            Vec::from_iter(by(signed, &[Basis::Signoff])),
            BTreeSet::new(),
        );
        while let Some(user) = pending.pop() {
            if reached.insert(user) {
                let id = rows[signed].finding.id.clone();
                rows[user].signed_lemmas.push(id);
                pending.extend(by(user, &[Basis::Proof, Basis::Induction]));
            }
        }
    }
    for at in 0..rows.len() {
        if matches!(
            rows[at].status,
            Status::Signed | Status::Stale | Status::Open
        ) {
            let mut available = std::mem::take(&mut rows[at].finding.available);
            available.retain(|id| {
                positions
                    .get(id)
                    .is_none_or(|lemma| may_assume(&rows[at], &rows[*lemma], rows, positions))
            });
            rows[at].finding.available = available;
        }
    }
}

/// An entry says which lemmas were on offer, not which were used. The rows of a function have a fixed order, and
/// each may rest only on the sign-offs of those before it, in whatever order they are signed.
fn may_assume(row: &Row, lemma: &Row, rows: &[Row], positions: &BTreeMap<RowId, usize>) -> bool {
    let stage = |kind| {
        [Kind::NoPanic, Kind::Noninterference]
            .iter()
            .position(|it| *it == kind)
    };
    let rank = |it: &Row| (stage(it.finding.kind), it.finding.id.clause);
    let own = (lemma.status == Status::Signed).then_some(lemma);
    let below = lemma.signed_lemmas.iter().map(|id| &rows[positions[id]]);
    (own.into_iter().chain(below)).all(|signed| {
        signed.finding.id.function != row.finding.id.function || rank(signed) < rank(row)
    })
}
