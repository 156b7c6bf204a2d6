//! The rules that decide statuses, by example and on random findings.

use std::collections::BTreeSet;

use orhalt_obligations::Basis::{Check, Induction, Proof};
use orhalt_obligations::Status::{Checked, Open, Proved, Refuted};
use orhalt_obligations::{
    Basis, Code, Counterexample, Finding, Kept, Kind, Lemma, Location, Meaning, Outcome, Remark,
    Row, RowId, Rows, Status, decide,
};
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any};
use proptest::sample::select;
use proptest::{prop_assert, prop_assert_eq, prop_oneof, proptest};

fn id(clause: usize) -> RowId {
    let function = format!("f{}", clause / 3);
    RowId { function, clause }
}

fn location() -> Location {
    Location {
        file: "src/lib.rs".to_owned(),
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 2,
    }
}

fn remark() -> Remark {
    Remark {
        code: "test".to_owned(),
        message: "a cause".to_owned(),
        location: location(),
        help: None,
    }
}

fn example() -> Counterexample {
    Counterexample {
        other: None,
        inputs: Vec::new(),
        outputs: Vec::new(),
        failure: remark(),
    }
}

fn undecided() -> Outcome {
    Outcome::Undecided(remark())
}

fn holds(lemmas: &[(usize, Basis)]) -> Outcome {
    let lemma = |&(row, basis)| Lemma {
        row: id(row),
        basis,
    };
    Outcome::Holds(lemmas.iter().map(lemma).collect())
}

/// Rows 0 to 2 belong to one function, 3 to 5 to the next, and so on.
fn defined(number: usize, outcome: Outcome) -> Finding {
    Finding {
        id: id(number),
        package: "demo".to_owned(),
        function: id(number).function,
        obligation: format!("o{number}"),
        kind: Kind::Satisfies,
        selected: true,
        location: location(),
        attribute_line: 1,
        meaning: Meaning {
            fail_stop: true,
            ..Meaning::default()
        },
        outcome,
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

fn checked(number: usize, outcome: Outcome) -> Finding {
    let mut finding = defined(number, outcome);
    finding.meaning.checker = Some(location());
    finding
}

fn statuses(findings: impl Into<Vec<Finding>>) -> Vec<Status> {
    let rows = decide(findings.into());
    rows.all().iter().map(|row| row.status).collect()
}

#[test]
fn each_outcome_has_its_status() {
    let mut extra = defined(7, undecided());
    extra.meaning.extras.push(location());
    let findings = [
        defined(0, holds(&[])),
        defined(1, undecided()),
        defined(2, Outcome::Broken(example())),
        checked(3, holds(&[])),
        checked(4, undecided()),
        checked(5, Outcome::Halts(example())),
        checked(6, Outcome::Broken(example())),
        extra,
    ];
    let expected = [
        Proved, Open, Refuted, Proved, Checked, Checked, Refuted, Checked,
    ];
    assert_eq!(statuses(findings), expected);
}

#[test]
fn a_proof_names_each_lemma_once() {
    let rows = decide(vec![
        defined(0, holds(&[(2, Proof), (1, Check), (2, Check)])),
        checked(1, undecided()),
        checked(2, holds(&[])),
    ]);
    let lemmas: Vec<_> = (rows.lemmas_of(&rows.all()[0]))
        .map(|(row, basis)| (row.finding.id.clause, row.status, basis))
        .collect();
    assert_eq!(lemmas, [(1, Checked, Check), (2, Proved, Check)]);
}

#[test]
fn a_proof_falls_with_its_lemma_and_says_which() {
    let rows = decide(vec![
        defined(0, holds(&[(1, Proof)])),
        checked(1, holds(&[(2, Proof)])),
        defined(2, undecided()),
    ]);
    let first = &rows.all()[0];
    assert_eq!(first.status, Open);
    assert_eq!(
        first.reason.as_ref().unwrap().message,
        "its proof needs `o1` of `f0`, which is not proved"
    );
}

#[test]
fn proofs_do_not_justify_each_other() {
    let findings = [
        defined(0, holds(&[(1, Proof)])),
        defined(1, holds(&[(0, Proof)])),
        defined(2, holds(&[(2, Proof)])),
    ];
    assert_eq!(statuses(findings), [Open; 3]);
}

#[test]
fn of_two_checks_that_imply_each_other_one_stays_checked() {
    let findings = [
        checked(0, holds(&[(1, Check)])),
        checked(1, holds(&[(0, Check)])),
    ];
    assert_eq!(statuses(findings), [Proved, Checked]);
}

#[test]
fn a_row_is_not_proved_from_its_own_check() {
    assert_eq!(statuses([checked(0, holds(&[(0, Check)]))]), [Checked]);
    for basis in [Proof, Induction] {
        let findings = [
            checked(0, holds(&[(1, basis)])),
            defined(1, holds(&[(0, Check)])),
        ];
        assert_eq!(statuses(findings), [Checked, Proved]);
    }
}

#[test]
fn induction_is_all_or_none() {
    let group = |last| {
        [
            defined(0, holds(&[(0, Induction), (1, Proof)])),
            defined(1, holds(&[(0, Induction), (2, Induction)])),
            checked(2, last),
        ]
    };
    assert_eq!(statuses(group(holds(&[(0, Induction)]))), [Proved; 3]);
    assert_eq!(statuses(group(undecided())), [Open, Open, Checked]);
}

#[test]
fn without_fail_stop_only_a_functions_own_requires_is_a_lemma() {
    let mut findings = [
        checked(0, Outcome::Assumed),
        checked(1, undecided()),
        defined(2, holds(&[(0, Check)])),
        defined(3, holds(&[(0, Check)])),
        defined(4, holds(&[(1, Check)])),
    ];
    findings[0].kind = Kind::Requires;
    assert_eq!(statuses(findings.clone())[2..], [Proved; 3]);
    for finding in &mut findings {
        finding.meaning.fail_stop = false;
    }
    assert_eq!(statuses(findings), [Checked, Checked, Proved, Open, Open]);
}

#[test]
fn a_missing_ambiguous_or_refuted_row_is_no_lemma() {
    let user = |basis| defined(0, holds(&[(1, basis)]));
    assert_eq!(statuses([user(Proof)]), [Open]);
    let twins = [user(Proof), defined(1, undecided()), defined(1, holds(&[]))];
    assert_eq!(statuses(twins)[0], Open);
    assert_eq!(
        statuses([user(Check), checked(1, Outcome::Broken(example()))])[0],
        Open
    );
}

#[test]
fn a_long_chain_of_lemmas_is_followed() {
    let chain = |last| -> Vec<Finding> {
        let links = (0..20_000).map(|row| defined(row, holds(&[(row + 1, Proof)])));
        links.chain([defined(20_000, last)]).collect()
    };
    assert_eq!(statuses(chain(holds(&[])))[0], Proved);
    assert_eq!(statuses(chain(undecided()))[0], Open);
}

const ROWS: usize = 6;

fn any_findings() -> impl Strategy<Value = Vec<Finding>> {
    let lemma = (0..ROWS, select(vec![Check, Proof, Induction]));
    let outcome = prop_oneof![
        16 => vec(lemma, 0..3).prop_map(|lemmas| holds(&lemmas)),
        1 => select(vec![undecided(), Outcome::Assumed]),
        1 => select(vec![Outcome::Broken(example()), Outcome::Halts(example())]),
    ];
    let kind = prop_oneof![10 => Just(Kind::Satisfies), 1 => Just(Kind::Requires), 1 => Just(Kind::NoPanic)];
    let row = (outcome, kind, any::<bool>(), proptest::bool::weighted(0.9));
    vec(row, ROWS).prop_map(|rows| {
        let finding = |(number, (outcome, kind, has_checker, fail_stop))| {
            let mut finding = if has_checker { checked } else { defined }(number, outcome);
            finding.kind = kind;
            finding.meaning.fail_stop = fail_stop;
            finding
        };
        rows.into_iter().enumerate().map(finding).collect()
    })
}

fn lemmas(finding: &Finding) -> &[Lemma] {
    match &finding.outcome {
        Outcome::Holds(lemmas) => lemmas,
        _ => &[],
    }
}

/// The lemmas that the proof of `start` comes to, through proved rows and the given bases alone.
fn reached(rows: &Rows, start: &Row, follow: impl Fn(Basis) -> bool) -> BTreeSet<Lemma> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(row) = pending.pop() {
        for lemma in lemmas(&row.finding) {
            let next = rows.get(&lemma.row).unwrap();
            if follow(lemma.basis) && reached.insert(lemma.clone()) && next.status == Proved {
                pending.push(next);
            }
        }
    }
    reached
}

fn stands(rows: &Rows, lemma: &Lemma, user: &Row) -> bool {
    let row = rows.get(&lemma.row).unwrap();
    let premise =
        row.finding.kind == Kind::Requires && lemma.row.function == user.finding.id.function;
    let halts = row.finding.has_check() && row.finding.meaning.fail_stop;
    match lemma.basis {
        Check => premise || halts && row.status.is_met(),
        Basis::Signoff => row.finding.is_signed(),
        Proof | Induction => row.status == Proved,
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config::with_cases(2000))]

    #[test]
    fn a_proved_row_rests_on_standing_lemmas_and_not_on_itself(findings in any_findings()) {
        let rows = decide(findings);
        for row in rows.all().iter().filter(|row| row.status == Proved) {
            prop_assert!(matches!(row.finding.outcome, Outcome::Holds(_)));
            prop_assert!(lemmas(&row.finding).iter().all(|lemma| stands(&rows, lemma, row)));
            let itself = |basis| Lemma { row: row.finding.id.clone(), basis };
            prop_assert!(!reached(&rows, row, |_| true).contains(&itself(Check)));
            prop_assert!(!reached(&rows, row, |basis| basis == Proof).contains(&itself(Proof)));
        }
    }

    #[test]
    fn without_cycles_every_supported_proof_counts(mut findings in any_findings()) {
        for finding in &mut findings {
            if let Outcome::Holds(lemmas) = &mut finding.outcome {
                lemmas.retain(|lemma| lemma.row < finding.id);
            }
        }
        let rows = decide(findings);
        for row in rows.all().iter().filter(|row| row.finding.kind != Kind::Requires) {
            let supported = matches!(row.finding.outcome, Outcome::Holds(_))
                && lemmas(&row.finding).iter().all(|lemma| stands(&rows, lemma, row));
            prop_assert_eq!(row.status == Proved, supported);
        }
    }

    #[test]
    fn each_row_accounts_for_its_status(findings in any_findings()) {
        for row in decide(findings).all() {
            if row.finding.kind == Kind::Requires {
                prop_assert_eq!(row.status, Checked);
            } else {
                prop_assert_eq!(row.reason.is_none(), row.status == Proved);
            }
            prop_assert!(row.status == Proved || row.relies_on.is_empty());
            prop_assert!(row.status != Checked || row.finding.has_check());
            prop_assert!(row.status != Refuted || row.counterexample().is_some());
        }
    }

    #[test]
    fn order_changes_no_status(findings in any_findings().prop_shuffle()) {
        let shuffled = decide(findings.clone());
        let mut sorted = findings;
        sorted.sort_by_key(|finding| finding.id.clone());
        for row in decide(sorted).all() {
            prop_assert_eq!(row.status, shuffled.get(&row.finding.id).unwrap().status);
        }
    }
}

/// A policy's row, then two clauses that step its monitor, then one that only tests a fact.
fn policy(outcome: Outcome) -> Vec<Finding> {
    let mut findings = vec![checked(0, outcome)];
    findings[0].meaning.policy = Some(orhalt_obligations::Policy::default());
    findings.extend([3, 6, 9].map(|number| {
        let mut clause = checked(number, Outcome::Assumed);
        clause.kind = Kind::Requires;
        (clause.code.policy, clause.code.is_idle) = (Some(id(0)), number == 9);
        clause
    }));
    findings
}

#[test]
fn a_monitor_goes_whole_with_the_proof_of_its_policy_or_not_at_all() {
    assert_eq!(kept(policy(holds(&[]))), [None; 4]);
    assert_eq!(kept(policy(undecided())), [Some(Kept::Unproved); 4]);
    assert_eq!(kept(&policy(holds(&[]))[1..]), [Some(Kept::Unproved); 3]);

    let mut hindered = policy(holds(&[]));
    hindered[2].code.obstacle = Some(Kept::Host);
    assert_eq!(kept(hindered), [Some(Kept::Host); 4]);

    let mut used = policy(holds(&[]));
    used.push(checked(10, holds(&[(9, Check)])));
    assert_eq!(kept(used), [None, None, None, Some(Kept::Lemma), None]);
}

fn kept(findings: impl Into<Vec<Finding>>) -> Vec<Option<Kept>> {
    let rows = decide(findings.into());
    rows.all().iter().map(|row| row.kept).collect()
}

#[test]
fn only_an_idle_check_of_a_proved_row_is_removed() {
    let mut findings = Vec::from_iter((0..7).map(|row| checked(row, holds(&[]))));
    findings[1].kind = Kind::Requires;
    findings[2].outcome = undecided();
    findings[3].meaning.extras.push(location());
    findings[4].code.is_idle = false;
    findings[5].code.obstacle = Some(Kept::Host);
    findings[6].code.site.clear();
    let expected = [
        None,
        Some(Kept::Requires),
        Some(Kept::Unproved),
        Some(Kept::ExtraChecker),
        Some(Kept::Observable),
        Some(Kept::Host),
        Some(Kept::Observable),
    ];
    assert_eq!(kept(findings), expected);
}

#[test]
fn a_check_stays_for_a_proof_that_counts_even_in_a_dependency() {
    let proved = || checked(0, holds(&[]));
    let mut user = defined(3, holds(&[(0, Check)]));
    user.selected = false;
    assert_eq!(kept([proved(), user]), [Some(Kept::Lemma), None]);
    let of_proof = defined(3, holds(&[(0, Proof)]));
    assert_eq!(kept([proved(), of_proof]), [None, None]);
    let struck = defined(3, holds(&[(0, Check), (9, Proof)]));
    assert_eq!(kept([proved(), struck]), [None, Some(Kept::Unproved)]);
}

#[test]
fn of_two_checks_that_imply_each_other_one_stays() {
    let pair = [
        checked(0, holds(&[(1, Check)])),
        checked(1, holds(&[(0, Check)])),
    ];
    assert_eq!(kept(pair), [None, Some(Kept::Unproved)]);
}

#[test]
fn clauses_of_one_site_in_one_crate_go_together() {
    let outcomes = [holds(&[]), undecided(), holds(&[])].into_iter();
    let mut findings = Vec::from_iter(outcomes.enumerate().map(|(row, it)| checked(row, it)));
    (findings.iter_mut()).for_each(|it| "same".clone_into(&mut it.code.site));
    findings[2].code.unit = 1;
    let expected = [Some(Kept::SharedSite), Some(Kept::Unproved), None];
    assert_eq!(kept(findings), expected);
}
