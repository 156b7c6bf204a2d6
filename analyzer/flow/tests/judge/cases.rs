//! Programs of one thread.

use orhalt_flow::{Flow, Step, Thread, spin, structure};
use orhalt_policy::bind::{Action, Case};
use orhalt_policy::syntax::{Change, Comparison, Condition};

use crate::build::{self, acting, answered, check, contains, count, keyed, name, not, pairs};
use crate::{by_spin, by_structure, expect, kind, told};

fn add(number: u64) -> Action {
    Action::Change(Change::Add(name("n"), number))
}

fn subtract(number: u64) -> Action {
    Action::Change(Change::Subtract(name("n"), number))
}

fn insert() -> Action {
    Action::Change(Change::Insert(name("s"), 0))
}

#[test]
fn the_trace_is_the_shortest_and_has_the_places_of_one_path() {
    expect("holds", "0 a - z b 0, 0 return", &pairs());
    let flow = "0 a b a b a a, 0 - - - - - - a b b, 0 return";
    let answer = expect("may break", flow, &pairs());
    assert_eq!(
        told(&answer),
        "a @13; b @14; b @15; the policy forbids `b` here"
    );

    // The two ends are alike, and become one.
    let answer = expect(
        "may break",
        "0 a b return, 0 b b return",
        &build::machine("0a1 1b2 0b2", &[2]),
    );
    assert_eq!(told(&answer), "b @4; b @5; the policy forbids `b` here");
}

#[test]
fn a_trace_has_the_words_of_the_abstract_policy() {
    let mut machine = pairs();
    machine.letters[0].allowed_as = "safe".to_owned();
    machine.letters[0].forbidden_as = "unsafe".to_owned();
    let answer = expect("breaks", "0 a a", &machine);
    let wanted = "a = safe @1; a = unsafe @2; the policy forbids `unsafe` here";
    assert_eq!(told(&answer), wanted);

    machine.letters[1].allowed_as = "safe".to_owned();
    machine.letters[1].forbidden_as = "safe".to_owned();
    let answer = expect("breaks", "0 b", &machine);
    assert_eq!(told(&answer), "b = safe @1; the policy forbids `b` here");
}

#[test]
fn what_is_pending_is_judged_only_at_an_exit() {
    let answer = expect("breaks", "0 a return", &pairs());
    let failure = "the program exits while the policy still waits for `b`";
    assert_eq!(
        told(&answer),
        format!("a @1; the program exits @2; {failure}")
    );
    expect("breaks", "0 a exit", &pairs());
    expect("holds", "0 a fail", &pairs());
    expect("holds", "0 a", &answered());
    expect("holds", "0 a 1 z 1 b return", &answered());
}

#[test]
fn an_endless_run_of_events_must_be_in_the_language() {
    expect("holds", "0 a c b 0", &answered());
    let answer = expect("may break", "0 a 1 c 1 b return", &answered());
    let failure = "this can repeat for ever, while the policy still waits for `b`";
    assert_eq!(told(&answer), format!("a @1; loop c @2; {failure}"));
}

#[test]
fn a_value_must_not_wait_for_ever_while_others_have_events() {
    let machine = keyed(pairs(), 1);
    expect("holds", "0 a:n b:n 0 a:y b:y 0", &machine);
    let answer = expect("may break", "0 a:n 0 a:y 1 a:n 1", &machine);
    assert!(told(&answer).contains("loop a for another k0 @3"));
}

#[test]
fn it_breaks_only_if_no_path_gets_away() {
    expect("breaks", "0 b, 0 a a, 0 a exit", &pairs());
    for other in [
        "0 fail",
        "0 - 0",
        "0 -",
        "0 return",
        "0 a b 0",
        "0 spawn1 b | 0 fail",
    ] {
        expect("may break", &format!("0 b, {other}"), &pairs());
    }
}

#[test]
fn a_fact_that_is_not_known_may_be_either() {
    let mut machine = pairs();
    let case = Case {
        facts: vec![0],
        letter: 1,
        actions: Vec::new(),
    };
    machine.inputs[0].cases.insert(0, case);
    expect("holds", "0 a/n a/y return", &machine);
    expect("may break", "0 a/n a/? return", &machine);
    expect("may break", "0 a/n a return", &machine);
    expect("breaks", "0 a/n a/n return", &machine);

    let machine = acting([
        vec![check(not(Condition::Rust(build::rust())))],
        vec![],
        vec![],
    ]);
    expect("holds", "0 a/n return", &machine);
    expect("may break", "0 a/? return", &machine);
    let answer = expect("breaks", "0 a/y return", &machine);
    let wanted = "a @1; `a` needs the check `guard`, and `condition` may be false";
    assert_eq!(told(&answer), wanted);
}

#[test]
fn a_key_is_judged_for_the_chosen_value() {
    let machine = keyed(pairs(), 1);
    expect("holds", "0 a:y a:n b:y b:n return", &machine);
    expect("may break", "0 a:y b:? return", &machine);
    expect("breaks", "0 a:n c return", &machine);

    // The second keys may differ.
    let machine = keyed(pairs(), 2);
    expect("holds", "0 a:ny b:ny return", &machine);
    expect("may break", "0 a:yn b:yn return", &machine);
}

#[test]
fn all_values_of_a_key_share_the_counters() {
    let limit = vec![check(count(Comparison::Less, 2)), add(1)];
    let machine = keyed(acting([limit, vec![], vec![]]), 1);
    expect("holds", "0 a:n a:y return", &machine);
    expect("breaks", "0 a:n a:y a:n return", &machine);
}

#[test]
fn a_counter_that_has_gone_far_up_may_come_down_at_any_time() {
    let machine = |test| acting([vec![add(1)], vec![subtract(1)], vec![check(test)]]);
    let (up, down) = ("a ".repeat(20), "b ".repeat(19));
    let (positive, zero) = (count(Comparison::Greater, 0), count(Comparison::Equal, 0));
    expect("holds", "0 a a a b b c return", &machine(positive.clone()));
    expect("holds", "0 b a c return", &machine(positive.clone()));
    expect(
        "may break",
        &format!("0 {up}{down} b c return"),
        &machine(positive),
    );
    expect(
        "may break",
        &format!("0 {up}{down} c return"),
        &machine(zero),
    );
}

#[test]
fn a_counter_saturates() {
    let full = check(count(Comparison::Equal, u64::MAX));
    let machine = acting([vec![add(u64::MAX)], vec![], vec![full]]);
    let judged = |flow| by_structure(&build::flow(flow), &machine);
    assert_eq!(kind(&judged("0 a a c return")), "holds");
    assert_eq!(kind(&judged("0 c return")), "breaks");
    assert!(kind(&by_spin(&build::flow("0 a c"), &machine)).ends_with("too large for SPIN"));
}

#[test]
fn a_set_is_asked_only_about_the_chosen_value() {
    let remove = Action::Change(Change::Remove(name("s"), 0));
    let machine = |test| acting([vec![insert()], vec![remove.clone()], vec![check(test)]]);
    let member = machine(contains(0));
    expect("holds", "0 a:y b:n c:y c:n return", &member);
    expect("may break", "0 a:? c:y return", &member);
    expect("may break", "0 a:y b:y c:? return", &member);

    let fresh = machine(not(contains(0)));
    expect("holds", "0 a:n c:y a:y c:n return", &fresh);
    expect("breaks", "0 a:y c:y return", &fresh);
}

#[test]
fn a_condition_on_two_values_is_judged_with_care() {
    let machine = |test| acting([vec![insert()], vec![], vec![check(test)]]);
    let both = machine(Condition::All(vec![contains(0), contains(1)]));
    expect("holds", "0 a:y a:n c:yn, 0 a:n a:y c:ny", &both);
    expect("may break", "0 a:y c:yn, 0 a:n c:ny", &both);

    // No run has both as the chosen value, and yet one must find that neither is there.
    let either = machine(Condition::Any(vec![contains(0), contains(1)]));
    expect("holds", "0 a:y c:yn, 0 a:n c:ny", &either);
    expect("may break", "0 c:yn return, 0 c:ny return", &either);
    let apart = machine(not(Condition::All(vec![contains(0), contains(1)])));
    expect("may break", "0 a:y a:n c:yn, 0 a:n a:y c:ny", &apart);
}

#[test]
fn keys_and_elements_are_tracked() {
    let machine = keyed(
        acting([vec![check(contains(2))], vec![], vec![insert()]]),
        1,
    );
    let tracked = [0, 1, 2, 3].map(|it| structure::tracked(&machine, it));
    assert_eq!(tracked, [vec![0, 2], vec![0], vec![0], vec![]]);
}

#[test]
fn a_long_flow_becomes_a_small_model() {
    const LENGTH: usize = 20_000;
    let round = build::flow("0 a 1 b").threads.remove(0).nodes;
    let nodes = (0..LENGTH).map(|node| {
        let step = match node % 100 {
            0 | 50 => round[node % 100 / 50][0].step.clone(),
            _ => Step::Silent,
        };
        vec![build::edge(step, (node + 1) % LENGTH, node)]
    });
    let flow = Flow {
        threads: vec![Thread {
            nodes: nodes.collect(),
        }],
    };
    assert_eq!(kind(&by_structure(&flow, &pairs())), "holds");
    let promela = spin::model(&flow, &build::enforcement(), &pairs()).unwrap();
    assert_eq!(promela.matches("program!").count(), 2);
}

#[test]
fn what_cannot_be_judged_is_unknown() {
    let nowhere = "the flow has an edge that leads nowhere";
    assert_eq!(kind(&by_structure(&Flow::default(), &pairs())), nowhere);
    expect(nowhere, "0 a 99", &pairs());
    expect(nowhere, "0 spawn1", &pairs());

    let mut machine = acting([vec![check(contains(0))], vec![], vec![]]);
    machine.sets.clear();
    expect("the machine `test` is malformed", "0 a", &machine);

    let test = check(count(Comparison::Less, 5_000_000));
    let machine = acting([vec![add(u64::MAX), subtract(1 << 40), test], vec![], vec![]]);
    let answer = by_structure(&build::flow("0 a"), &machine);
    assert_eq!(kind(&answer), "the counter `n` has too many values");
}

#[test]
#[ignore = "needs spin and cc in PATH"]
fn spin_gives_a_short_trace_and_takes_any_text() {
    let mut machine = pairs();
    machine.name = "*/ \" ' é \\\n#error ??/".to_owned();
    machine.letters[2].text.clone_from(&machine.name);
    let flow = build::flow("0 a b 1 a b a b c, 1 b, 0 return");
    let wanted = "a @1; b @2; b @8; the policy forbids `b` here";
    assert_eq!(told(&by_spin(&flow, &machine)), wanted);
}

#[test]
#[ignore = "needs spin and cc in PATH"]
fn spin_finds_a_cycle_only_where_there_is_one() {
    let answer = by_spin(&build::flow("0 a 1 c 1"), &answered());
    assert!(told(&answer).contains("; loop c @2; "), "{answer:?}");
    let answer = by_spin(&build::flow("0 a c b 0, 0 a c c"), &answered());
    assert_eq!(kind(&answer), "holds");
}
