//! The gate on constructed rows.

use orhalt_obligations::{
    Basis, Code, Counterexample, Finding, Kind, Lemma, Location, Meaning, Outcome, Remark, RowId,
    Signoff, decide,
};
use serde_json::{Value, json};

use super::{Baseline, Denied, Gate, Policy};

/// From best to worst. The last but one is as bad as the one before it.
const STATES: [&str; 7] = [
    "proved", "checked", "signed", "halts", "stale", "open", "refuted",
];

fn place(file: &str) -> Location {
    Location {
        file: file.to_owned(),
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 2,
    }
}

fn remark(code: &str) -> Remark {
    Remark {
        code: code.to_owned(),
        message: String::new(),
        location: place("lib.rs"),
        help: None,
    }
}

/// A row of the one name that all have here. A state may have a file after an `@`.
fn finding(clause: usize, state: &str) -> Finding {
    let (state, file) = state.split_once('@').unwrap_or((state, "lib.rs"));
    let example = Counterexample {
        other: None,
        inputs: Vec::new(),
        outputs: Vec::new(),
        failure: remark("false"),
    };
    let function = "f".to_owned();
    Finding {
        id: RowId { function, clause },
        package: "demo".to_owned(),
        function: "demo::f".to_owned(),
        obligation: "a".to_owned(),
        kind: Kind::Satisfies,
        selected: true,
        location: place(file),
        attribute_line: 1,
        meaning: Meaning {
            checker: matches!(state, "checked" | "halts").then(|| place(file)),
            fail_stop: true,
            ..Meaning::default()
        },
        outcome: match state {
            "proved" => Outcome::Holds(Vec::new()),
            "halts" => Outcome::Halts(example),
            "refuted" => Outcome::Broken(example),
            _ => Outcome::Undecided(remark("loop")),
        },
        available: Vec::new(),
        warnings: Vec::new(),
        code: Code::default(),
        seal: None,
        signoff: matches!(state, "signed" | "stale").then(|| Signoff {
            lemmas: Vec::new(),
            by: String::new(),
            date: String::new(),
            reason: String::new(),
            evidence: None,
            location: place("signoffs.toml"),
            changes: Vec::from_iter((state == "stale").then(String::new)),
        }),
    }
}

fn earlier(state: &str) -> Value {
    let (state, file) = state.split_once('@').unwrap_or((state, "lib.rs"));
    json!({
        "package": "demo", "function": "demo::f", "obligation": "a", "kind": "satisfies",
        "file": file, "line": 99, "status": state.replace("halts", "checked"),
        "counterexample": matches!(state, "halts" | "refuted").then(|| json!({})),
    })
}

fn policy(denied: &[Denied], before: Option<Vec<Value>>) -> Policy {
    let document = |it| json!({"format": 1, "obligations": it, "warnings": [], "fail_stop": true});
    Policy {
        denied: denied.to_vec(),
        baseline: before.map(|it| Baseline::parse(&document(it).to_string()).unwrap()),
    }
}

fn gate(denied: &[Denied], before: Option<&[&str]>, now: &[&str]) -> Gate {
    let findings = now.iter().enumerate().map(|(at, it)| finding(at, it));
    let before = before.map(|all| all.iter().map(|it| earlier(it)).collect());
    policy(denied, before).gate(&decide(findings.collect()), &[])
}

fn failing(gate: &Gate) -> Vec<usize> {
    gate.failing.keys().map(|it| it.clause).collect()
}

#[test]
fn each_denial_adds_its_own_rows() {
    let fail = |denied: &[Denied]| failing(&gate(denied, None, &STATES));
    assert_eq!(fail(&[]), [4, 5, 6]);
    assert_eq!(fail(&[Denied::Signed]), [2, 4, 5, 6]);
    assert_eq!(fail(&[Denied::Halts]), [3, 4, 5, 6]);
    assert_eq!(fail(&[Denied::Warnings]), [3, 4, 5, 6]);
    assert_eq!(fail(&[Denied::Checked]), [1, 3, 4, 5, 6]);
}

#[test]
fn a_row_fails_only_if_it_is_both_worse_and_denied() {
    let rank = |at: usize| if at == 5 { 4 } else { at };
    for (was, before) in STATES.into_iter().enumerate() {
        for (is, now) in STATES.into_iter().enumerate() {
            let is_worse = rank(is) > rank(was);
            let lenient = gate(&[], Some(&[before]), &[now]);
            assert_eq!(
                !lenient.failing.is_empty(),
                is_worse && is >= 4,
                "{before} {now}"
            );
            let strict = gate(&[Denied::Signed, Denied::Checked], Some(&[before]), &[now]);
            assert_eq!(!strict.failing.is_empty(), is_worse, "{before} {now}");
            let marks = Vec::from_iter(lenient.changes.unwrap().iter().map(|it| it.is_worse));
            assert_eq!(marks, Vec::from_iter((was != is).then_some(is_worse)));
        }
    }
}

#[test]
fn an_earlier_row_forgives_one_namesake() {
    let fail = |before: &[&str], now: &[&str]| failing(&gate(&[], Some(before), now));
    assert_eq!(fail(&["open", "proved"], &["proved", "open"]), [0; 0]);
    assert_eq!(fail(&["open"], &["open", "open"]), [1]);
    assert_eq!(fail(&["refuted"], &["open", "refuted"]), [0]);
    assert_eq!(fail(&["open@a.rs"], &["open@moved.rs"]), [0; 0]);
    let before = ["open@src\\a.rs", "proved@src\\b.rs"];
    assert_eq!(fail(&before, &["proved@src/a.rs", "open@src/b.rs"]), [1]);
}

#[test]
fn a_row_is_gone_only_if_its_package_was_analysed() {
    let policy = policy(&[], Some(vec![earlier("proved")]));
    let changes = |left_out| policy.gate(&decide(Vec::new()), left_out).changes.unwrap();
    assert!(matches!(&changes(&[])[..], [it] if it.now.is_none() && !it.is_worse));
    assert!(changes(&["demo".to_owned()]).is_empty());
}

#[test]
fn a_sign_off_in_a_dependency_is_denied_in_the_proof_that_uses_it() {
    let (mut user, mut signed) = (finding(0, "proved"), finding(1, "signed"));
    let (row, basis) = (signed.id.clone(), Basis::Signoff);
    (user.outcome, signed.selected) = (Outcome::Holds(vec![Lemma { row, basis }]), false);
    let rows = decide(vec![user, signed]);
    let fail = |denied: &[Denied], before| failing(&policy(denied, before).gate(&rows, &[]));
    assert_eq!(fail(&[], None), [0; 0]);
    assert_eq!(fail(&[Denied::Signed], None), [0]);
    let mut before = earlier("proved");
    assert_eq!(fail(&[Denied::Signed], Some(vec![before.clone()])), [0]);
    before["signed_lemmas"] = json!([{"function": "demo::f", "obligation": "a"}]);
    assert_eq!(fail(&[Denied::Signed], Some(vec![before])), [0; 0]);
}

#[test]
fn only_a_new_warning_fails_against_a_baseline() {
    let mut now = finding(0, "checked");
    now.warnings.push(remark("cancellation"));
    let rows = decide(vec![now]);
    let fail = |code: &str| {
        let mut before = earlier("checked");
        before["warnings"] = json!([{"code": code}]);
        failing(&policy(&[Denied::Warnings], Some(vec![before])).gate(&rows, &[]))
    };
    assert_eq!(fail("cancellation"), [0; 0]);
    assert_eq!(fail("checker-overflow"), [0]);
}
