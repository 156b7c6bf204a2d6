//! Constants, anonymous values and keys.

use orhalt_policy::language::{Automaton, Regex};
use orhalt_policy::{Sources, bind, refine, syntax};

use crate::{allows, cases, file, lower, refused};

const VALUES: &str = "value A = 1; value B = 2; on call f(x: u8) => e(x);";

#[test]
fn a_value_that_equals_no_constant_has_the_last_case() {
    let enforcement = lower(&file("events e(x); regex (e(A) | e(B))^w;", "", VALUES));
    assert_eq!(
        cases(&enforcement, 0),
        ["e [#0=A] e(A):", "e [#0=B] e(B):", "e [] e(_):"]
    );
    assert!(allows(&enforcement.machines[0], &["e(B)", "e(A)"]));
    assert!(!allows(&enforcement.machines[0], &["e(_)"]));
}

#[test]
fn a_value_that_equals_two_constants_which_differ_is_forbidden() {
    let policy = "events e(x); regex e(A) (!e(B))*;";
    let enforcement = lower(&file(policy, "", VALUES));
    assert_eq!(
        cases(&enforcement, 0)[0],
        "e [#0=A #0=B] e(A and B at once):"
    );
    assert!(allows(&enforcement.machines[0], &["e(A)", "e(A)"]));
    assert!(!allows(
        &enforcement.machines[0],
        &["e(A)", "e(A and B at once)"]
    ));
    refused(
        &file(policy, "", &VALUES.replace('2', "«1»")),
        "`A` and `B` are one value",
    );
}

#[test]
fn the_more_specific_case_comes_first() {
    let binding = "value A = 1; value B = 2; on call f => e(1, 2);";
    let enforcement = lower(&file("events e(x, y); regex e(A, _) e(_, B);", "", binding));
    let expected = [
        "e [#0=A #1=B] e(A, B):",
        "e [#0=A] e(A, _):",
        "e [#1=B] e(_, B):",
        "e [] e(_, _):",
    ];
    assert_eq!(cases(&enforcement, 0), expected);
}

#[test]
fn only_a_constant_that_matters_needs_a_value() {
    let enforcement = lower(&file(
        "events e(x); regex (e(A) | e(_))*;",
        "",
        "on call f => e(1);",
    ));
    assert_eq!(cases(&enforcement, 0), ["e [] e(_):"]);
    refused(
        &file("events e(x); regex e(A)*;", "", "on call f => «e»(1);"),
        "`A`, which has no value",
    );
}

#[test]
fn a_constant_can_choose_the_checks_or_be_given_to_one() {
    let binding = format!("{VALUES} check below(x, most) = x < most;");
    let map = "e(A) -> e(A); e(x) -> below(x, B) e(x);";
    let enforcement = lower(&file("events e(x); regex e(_)*;", map, &binding));
    assert_eq!(
        cases(&enforcement, 0),
        ["e [#0=A] e(A):", "e [] e(_): below(x=#0 most=#1)"]
    );
    assert_eq!(enforcement.triggers[0].trigger.arguments[1].text, "2");
}

#[test]
fn too_many_cases_are_refused() {
    let regex = String::from_iter((0..50).map(|it| format!("e(C{it}) ")));
    let policy = format!("events e(x); regex {regex};");
    refused(
        &file(&policy, "", "on call f => «e»(1);"),
        "more than 1024 cases",
    );
}

/// Policy files cannot say this, so the level is made by hand.
#[test]
fn a_table_cannot_remember_a_value() {
    let text = file("events e(x); regex e(_) e(_);", "", "on call f => e(1);");
    let library = syntax::parse("test.policy", &text, &mut Sources::default()).unwrap();
    let lowered = |pairs: &[[u32; 2]]| {
        let word =
            |pair: &[u32; 2]| Regex::Sequence(pair.map(|it| Regex::Letters(vec![it])).into());
        let regex = Regex::Choice(pairs.iter().map(word).collect());
        let mut refinement = refine::refine(&library, &library.enforces[0]).unwrap();
        refinement.levels.last_mut().unwrap().language = Automaton::from_regex(2, &regex).unwrap();
        bind::lower(refinement)
    };
    let error = lowered(&[[0, 0], [1, 1]]).unwrap_err();
    assert!(
        error
            .message
            .contains("compares values that it has no name for"),
        "{error}"
    );
    assert!(error.help.unwrap().contains("`for each`"));
    lowered(&[[0, 0], [1, 1], [0, 1], [1, 0]]).unwrap();
}

#[test]
fn an_event_has_all_the_keys_or_none() {
    let policy = "events e(b, x, a), stop; for each a, b, thread; regex e(b, _, a)* stop;";
    let binding = "key a: u8; key b: u16; on call f => e(1, 2, 3); on exit => stop;";
    let machine = &lower(&file(policy, "", binding)).machines[0];
    assert_eq!(
        Vec::from_iter(machine.inputs.iter().map(|it| &it.keys[..])),
        [&[2, 0][..], &[]]
    );
    assert_eq!(machine.keys[1].1.as_ref().unwrap().text, "u16");
    assert!(machine.is_per_thread);
    let (policy, binding) = (
        policy.replace("stop", "stop(a)"),
        binding.replace("stop", "«stop»(1)"),
    );
    refused(&file(&policy, "", &binding), "`stop` lacks the key `b`");
}

#[test]
fn only_a_monitor_needs_the_type_of_a_key() {
    let text = file(
        "events e(k); for each «k»; regex e(k)?;",
        "",
        "on call f => e(1);",
    );
    refused(&text, "the key `k` has no type");
    let text = text
        .replace(['«', '»'], "")
        .replace("then b", "then b then spin");
    assert!(!lower(&text).machines[0].is_monitored);
}
