//! Which of the prover's proofs count.
//!
//! Every proof is a candidate at first. One is struck out when a lemma of it does not stand or
//! when it is circular, until nothing changes. What remains has these properties:
//!
//! - each lemma by proof or by induction is itself among the proofs that count;
//! - each lemma by check has a check that halts;
//! - each lemma by sign-off has a current one;
//! - each cycle passes through an induction, and so goes down to a shorter execution;
//! - no proof leads back to its own row's check or sign-off.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::{Basis, Finding, Kind, Outcome, RowId};

/// Why a proof does not count. Rows are named by their position among the findings.
#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    /// It used a row that does not exist, or not just once.
    UnknownLemma,
    /// It used a row that is not proved.
    UnprovedLemma(usize),
    /// It used the check of a row that has none, or none that can be relied on.
    UncheckedLemma(usize),
    /// It leads back to itself through this row.
    Circular(usize),
}

/// The lemmas of a proof that counts, or its flaw. `None` is for a finding without a proof.
pub type Judgement = Option<Result<Vec<(usize, Basis)>, Flaw>>;

/// Judges the proof of each finding.
pub fn judge(findings: &[Finding], positions: &BTreeMap<RowId, usize>) -> Vec<Judgement> {
    let mut proofs: Vec<Judgement> = findings
        .iter()
        .map(|finding| resolve(finding, findings, positions))
        .collect();
    loop {
        strike_unsupported(&mut proofs);
        if !strike_circular_proofs(&mut proofs) && !strike_circular_checks(findings, &mut proofs) {
            return proofs;
        }
    }
}

/// Looks up the lemmas of a proof, and judges those that do not depend on other proofs.
fn resolve(
    finding: &Finding,
    findings: &[Finding],
    positions: &BTreeMap<RowId, usize>,
) -> Judgement {
    let Outcome::Holds(lemmas) = &finding.outcome else {
        return None;
    };
    if finding.kind == Kind::Requires {
        return None;
    }
    let resolved = lemmas.iter().map(|lemma| {
        let &position = positions.get(&lemma.row).ok_or(Flaw::UnknownLemma)?;
        if lemma.basis == Basis::Check && !check_is_lemma(&findings[position], finding) {
            return Err(Flaw::UncheckedLemma(position));
        }
        if lemma.basis == Basis::Signoff && !findings[position].is_signed() {
            return Err(Flaw::UnprovedLemma(position));
        }
        Ok((position, lemma.basis))
    });
    Some(resolved.collect())
}

fn check_is_lemma(lemma: &Finding, user: &Finding) -> bool {
    match lemma.kind {
        _ if !lemma.has_check() => false,
        // A function's own `requires` is the premise of its rows, whatever a violation does.
        Kind::Requires => lemma.id.function == user.id.function || lemma.meaning.fail_stop,
        Kind::Satisfies | Kind::NoPanic | Kind::Noninterference => {
            lemma.meaning.fail_stop && !matches!(lemma.outcome, Outcome::Broken(_))
        }
    }
}

fn counts(proof: &Judgement) -> bool {
    matches!(proof, Some(Ok(_)))
}

/// Each use of a lemma by a candidate, as the user, the lemma and the basis.
fn uses(proofs: &[Judgement]) -> impl Iterator<Item = (usize, usize, Basis)> {
    proofs.iter().enumerate().flat_map(|(user, proof)| {
        let lemmas = proof.iter().flatten().flatten();
        lemmas.map(move |&(lemma, basis)| (user, lemma, basis))
    })
}

/// Strikes out each proof that needs, directly or not, a proof that does not count.
fn strike_unsupported(proofs: &mut [Judgement]) {
    let mut users = vec![Vec::new(); proofs.len()];
    for (user, lemma, basis) in uses(proofs) {
        if basis.needs_proof() {
            users[lemma].push(user);
        }
    }
    let mut fallen: Vec<usize> = (0..proofs.len())
        .filter(|&row| !counts(&proofs[row]))
        .collect();
    while let Some(lemma) = fallen.pop() {
        for &user in &users[lemma] {
            if counts(&proofs[user]) {
                proofs[user] = Some(Err(Flaw::UnprovedLemma(lemma)));
                fallen.push(user);
            }
        }
    }
}

/// Strikes out every row on a cycle of plain proofs, and says whether there was one.
fn strike_circular_proofs(proofs: &mut [Judgement]) -> bool {
    let component = components(proofs, |basis| basis == Basis::Proof);
    let circular: Vec<_> = uses(proofs)
        .filter(|&(user, lemma, basis)| {
            basis == Basis::Proof && component[user] == component[lemma]
        })
        .collect();
    for &(user, lemma, _) in &circular {
        proofs[user] = Some(Err(Flaw::Circular(lemma)));
    }
    !circular.is_empty()
}

/// Where rows lead back to their own checks, strikes out one proof of each such group, and says
/// whether there was one. That row stays checked, so the others may still rest on it.
fn strike_circular_checks(findings: &[Finding], proofs: &mut [Judgement]) -> bool {
    let component = components(proofs, |_| true);
    let mut circular: Vec<_> = uses(proofs)
        .filter(|&(user, lemma, basis)| !basis.needs_proof() && component[user] == component[lemma])
        .collect();
    // The last of each group is struck: a row that uses its own check outright, since nothing can
    // save that; otherwise the greatest id, so that the order of the findings does not matter.
    circular.sort_by_key(|&(user, lemma, _)| (user == lemma, &findings[lemma].id));
    let chosen: BTreeMap<usize, (usize, usize)> = circular
        .iter()
        .map(|&(user, lemma, _)| (component[lemma], (user, lemma)))
        .collect();
    for &(user, lemma) in chosen.values() {
        proofs[lemma] = Some(Err(Flaw::Circular(user)));
    }
    !chosen.is_empty()
}

/// Numbers the rows so that two have one number just when each leads to the other.
fn components(proofs: &[Judgement], follow: impl Fn(Basis) -> bool) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in proofs {
        graph.add_node(());
    }
    for (user, lemma, _) in uses(proofs).filter(|&(_, _, basis)| follow(basis)) {
        graph.add_edge(NodeIndex::new(user), NodeIndex::new(lemma), ());
    }
    let mut component = vec![0; proofs.len()];
    // Kosaraju's algorithm does not recurse, so a long chain of lemmas cannot overflow the stack.
    for (number, members) in kosaraju_scc(&graph).iter().enumerate() {
        for member in members {
            component[member.index()] = number;
        }
    }
    component
}
