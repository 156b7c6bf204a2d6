//! Formulas at each limit are translated, and those past it are refused.

use orhalt_policy::ltl::{Dialect, Formula, MOST_ATOMS, MOST_NESTING};

use crate::formula;

fn refusal(text: &str) -> String {
    Formula::parse(text, Dialect::Spot).unwrap_err().message
}

fn joined(count: usize, operator: &str, part: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(part)).join(operator)
}

#[test]
fn nesting_is_limited() {
    for (before, after) in [
        ("(", ")"),
        ("!", ""),
        ("X ", ""),
        ("b U ", ""),
        ("b xor ", ""),
    ] {
        let nested = |depth| format!("{}a{}", before.repeat(depth), after.repeat(depth));
        formula(&nested(MOST_NESTING)).hoa().unwrap();
        for depth in [MOST_NESTING + 1, 100_000] {
            assert_eq!(
                refusal(&nested(depth)),
                "the formula is nested more than 200 deep"
            );
        }
    }
}

#[test]
fn a_long_conjunction_is_no_nesting() {
    let hoa = formula(&joined(3_000, " & ", |_| "a".to_owned())).hoa();
    assert_eq!(hoa.unwrap(), formula("a").hoa().unwrap());
}

#[test]
fn atoms_are_limited() {
    let all = |count| joined(count, " & ", |it| format!("p{it}"));
    assert!(
        formula(&all(MOST_ATOMS))
            .hoa()
            .unwrap()
            .contains("States: 2\n")
    );
    assert_eq!(
        refusal(&all(MOST_ATOMS + 1)),
        "the formula has more than 500 different atoms"
    );
}

#[test]
fn states_are_limited() {
    let error = formula(&format!("{}a", "X[1000]".repeat(21)))
        .hoa()
        .unwrap_err();
    assert_eq!(error.0, "the formula needs more than 20000 states");
}

#[test]
fn work_is_limited() {
    let error = formula(&joined(40, " xor ", |it| format!("p{it}")))
        .hoa()
        .unwrap_err();
    assert_eq!(
        error.0,
        "translating the formula takes more than 30 million steps"
    );
}

#[test]
fn fairness_to_many_events_is_small_since_they_exclude_each_other() {
    let formula = formula(&joined(30, " & ", |it| format!("GF p{it}")));
    let atoms: Vec<_> = (0..30).map(|it| vec![it]).collect();
    assert!(formula.language(30, &atoms).unwrap().states.len() <= 32);
}
