//! The rules for rows that have sign-offs, by example and on random findings.

use std::collections::BTreeSet;

use orhalt_obligations::Basis::{Check, Induction, Proof};
use orhalt_obligations::Status::{Checked, Open, Proved, Refuted, Signed, Stale};
use orhalt_obligations::{
    Basis, Code, Counterexample, Finding, Kept, Kind, Lemma, Location, Meaning, Outcome, Remark,
    RowId, Rows, Signoff, Status, decide,
};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::select;
use proptest::{option, prop_assert, prop_assert_eq, proptest};

const TRUST: Basis = Basis::Signoff;

/// Rows 0 to 2 belong to one function, 3 to 5 to the next, and so on.
fn id(clause: usize) -> RowId {
    let function = format!("f{}", clause / 3);
    RowId { function, clause }
}

fn remark() -> Remark {
    Remark {
        code: "test".to_owned(),
        message: "a cause".to_owned(),
        location: Location {
            file: "src/lib.rs".to_owned(),
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 2,
        },
        help: None,
    }
}

fn open(number: usize) -> Finding {
    Finding {
        id: id(number),
        package: "demo".to_owned(),
        function: id(number).function,
        obligation: format!("o{number}"),
        kind: Kind::Satisfies,
        selected: true,
        location: remark().location,
        attribute_line: 1,
        meaning: Meaning {
            fail_stop: true,
            ..Meaning::default()
        },
        outcome: Outcome::Undecided(remark()),
        available: Vec::new(),
        warnings: Vec::new(),
        code: Code {
            site: number.to_string(),
            is_idle: true,
            ..Code::default()
        },
        signoff: None,
        seal: None,
    }
}

fn holds(number: usize, lemmas: &[(usize, Basis)]) -> Finding {
    let lemma = |&(row, basis)| Lemma {
        row: id(row),
        basis,
    };
    Finding {
        outcome: Outcome::Holds(lemmas.iter().map(lemma).collect()),
        ..open(number)
    }
}

fn broken(number: usize) -> Finding {
    let example = Counterexample {
        other: None,
        inputs: Vec::new(),
        outputs: Vec::new(),
        failure: remark(),
    };
    Finding {
        outcome: Outcome::Broken(example),
        ..open(number)
    }
}

fn checked(mut finding: Finding) -> Finding {
    finding.meaning.checker = Some(remark().location);
    finding
}

fn signed(mut finding: Finding) -> Finding {
    finding.signoff = Some(Signoff {
        lemmas: Vec::new(),
        by: "reviewer".to_owned(),
        date: "2026-01-01T00:00:00Z".to_owned(),
        reason: "read".to_owned(),
        evidence: None,
        location: remark().location,
        changes: Vec::new(),
    });
    finding
}

fn stale(finding: Finding) -> Finding {
    let mut finding = signed(finding);
    (finding.signoff.iter_mut()).for_each(|it| it.changes.push("it changed".to_owned()));
    finding
}

fn offered(mut finding: Finding, lemmas: &[usize]) -> Finding {
    finding.available = lemmas.iter().map(|it| id(*it)).collect();
    finding
}

fn statuses(rows: &Rows) -> Vec<Status> {
    rows.all().iter().map(|row| row.status).collect()
}

fn numbers(ids: &[RowId]) -> Vec<usize> {
    ids.iter().map(|it| it.clause).collect()
}

#[test]
fn a_signoff_counts_only_where_nothing_else_does() {
    for (sign, status) in [(signed as fn(_) -> _, Signed), (stale, Stale)] {
        let findings = [open(0), holds(1, &[]), checked(open(2)), broken(3)];
        let rows = decide(findings.map(sign).into());
        assert_eq!(statuses(&rows), [status, Proved, Checked, Refuted]);
    }
    assert!(Signed.is_met() && !Stale.is_met());
}

#[test]
fn only_a_current_signoff_that_nothing_refutes_is_a_lemma() {
    for (lemma, expected) in [
        (signed(open(0)), Proved),
        (stale(open(0)), Open),
        (open(0), Open),
        (signed(broken(0)), Open),
    ] {
        let rows = decide(vec![lemma, holds(3, &[(0, TRUST)])]);
        assert_eq!(statuses(&rows)[1], expected);
    }
}

#[test]
fn a_signoff_is_neither_a_proof_nor_a_check() {
    for basis in [Proof, Induction, Check] {
        let rows = decide(vec![signed(open(0)), holds(3, &[(0, basis)])]);
        assert_eq!(statuses(&rows), [Signed, Open]);
    }
}

#[test]
fn each_check_above_a_signoff_stays() {
    let rows = decide(vec![
        signed(open(0)),
        checked(holds(3, &[(0, TRUST)])),
        checked(holds(6, &[(3, Proof)])),
        checked(holds(9, &[(3, Check)])),
    ]);
    let traced = rows.all().iter().map(|it| numbers(&it.signed_lemmas));
    assert_eq!(Vec::from_iter(traced), [vec![], vec![0], vec![0], vec![]]);
    let kept = Vec::from_iter(rows.all().iter().skip(1).map(|it| it.kept));
    assert_eq!(kept, [Some(Kept::Lemma), Some(Kept::Assumption), None]);
}

#[test]
fn a_row_is_not_proved_from_its_own_signoff() {
    let rows = decide(vec![signed(holds(0, &[(0, TRUST)]))]);
    assert_eq!(statuses(&rows), [Signed]);
    let rows = decide(vec![
        signed(holds(0, &[(1, Proof)])),
        holds(1, &[(0, TRUST)]),
    ]);
    assert_eq!(statuses(&rows), [Signed, Proved]);
    let rows = decide(vec![
        signed(holds(0, &[(1, TRUST)])),
        signed(holds(1, &[(0, TRUST)])),
    ]);
    assert_eq!(statuses(&rows), [Proved, Signed]);
}

#[test]
fn a_signer_is_offered_nothing_that_rests_on_the_same_signoff() {
    let rows = decide(vec![
        signed(offered(open(0), &[1, 2, 3])),
        holds(1, &[(0, TRUST)]),
        holds(2, &[]),
        holds(3, &[(1, Proof)]),
    ]);
    assert_eq!(numbers(&rows.all()[0].finding.available), [2]);
}

#[test]
fn two_rows_are_never_signed_on_the_strength_of_each_other() {
    for state in [signed, stale, |it| it] {
        let rows = decide(vec![
            state(offered(open(0), &[1, 2, 3])),
            signed(open(1)),
            holds(2, &[(1, TRUST)]),
            signed(open(3)),
        ]);
        assert_eq!(numbers(&rows.all()[0].finding.available), [3]);
        let rows = decide(vec![signed(open(0)), state(offered(open(1), &[0]))]);
        assert_eq!(numbers(&rows.all()[1].finding.available), [0]);
    }
}

#[test]
fn no_panic_may_assume_the_other_signoffs_wherever_it_is_written() {
    let mut first = offered(open(0), &[1]);
    first.kind = Kind::NoPanic;
    let rows = decide(vec![first, signed(open(1))]);
    assert_eq!(numbers(&rows.all()[0].finding.available), [1]);
}

const COUNT: usize = 6;

fn findings() -> impl Strategy<Value = Vec<Finding>> {
    let lemmas = vec((0..COUNT, select(&[Proof, Check, TRUST, TRUST])), 0..3);
    let one = (option::of(lemmas), any::<bool>(), 0..4);
    vec(one, COUNT).prop_map(|all| {
        let each = all.into_iter().enumerate();
        Vec::from_iter(each.map(|(number, (lemmas, has_checker, signoff))| {
            let finding = lemmas.map_or(open(number), |it| holds(number, &it));
            let finding = if has_checker {
                checked(finding)
            } else {
                finding
            };
            [signed, signed, stale, |it| it][signoff as usize](finding)
        }))
    })
}

proptest! {
    #[test]
    fn every_proof_goes_down_to_checks_and_current_signoffs(findings in findings()) {
        let rows = decide(findings);
        for row in rows.all() {
            let (mut pending, mut trusted) = (vec![(row, true, 0)], BTreeSet::new());
            while let Some((user, is_needed, depth)) = pending.pop() {
                prop_assert!(depth < COUNT, "a cycle");
                for (lemma, basis) in rows.lemmas_of(user) {
                    prop_assert!(basis != TRUST || lemma.finding.is_signed());
                    prop_assert!(basis != Proof || lemma.status == Proved);
                    trusted.extend((basis == TRUST && is_needed).then_some(lemma.finding.id.clause));
                    pending.push((lemma, is_needed && basis == Proof, depth + 1));
                }
            }
            prop_assert!(trusted.is_empty() || row.kept.is_some());
            prop_assert_eq!(numbers(&row.signed_lemmas), Vec::from_iter(trusted));
        }
    }
}
