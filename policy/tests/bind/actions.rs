//! Which checks and updates go with which event, and what each event is bound to.

use orhalt_policy::bind::Action;
use orhalt_policy::language::Word;
use orhalt_policy::syntax::Condition;

use crate::{allows, cases, file, lower, refused};

/// `a` and `b` are the program's. `c` and `d` are checks, and `u` an update.
fn plain(regex: &str, marked: &str) -> String {
    let binding = "counter n; on call f => a; on call g => b; check c = n < 2; check d = true; \
                   do u { n += 1; }";
    let used = ["a", "b", "c", "d", "u"]
        .into_iter()
        .filter(|it| regex.contains(it));
    let events = Vec::from_iter(used).join(", ");
    let binding = binding.replace(&format!(" {marked};"), &format!(" «{marked}»;"));
    let binding = binding.replace(&format!(" {marked} "), &format!(" «{marked}» "));
    file(&format!("events {events}; regex {regex};"), "", &binding) + "map all { a -> b; }"
}

#[test]
fn actions_go_with_the_event_that_they_stand_with() {
    for (regex, expected) in [
        ("(c a u | b)^w", ["a [] a: c() n+1", "b [] b:"]),
        ("(c u a | b)*", ["a [] a: c() n+1", "b [] b:"]),
        ("(u a | c b)*", ["a [] a: n+1", "b [] b: c()"]),
        ("a u c d b", ["a [] a: n+1", "b [] b: c() d()"]),
        ("c a (u b)+", ["a [] a: c()", "b [] b: n+1"]),
    ] {
        assert_eq!(cases(&lower(&plain(regex, "-")), 0), expected, "{regex}");
    }
}

#[test]
fn actions_that_the_language_leaves_open_are_refused() {
    for (regex, at, words) in [
        (
            "(d a | a)*",
            "a",
            "it allows `a` at the start and `d a` at the start",
        ),
        (
            "(d a | c a u)*",
            "a",
            "does not determine the checks and updates of `a`",
        ),
        ("d a a", "a", "`d a` at the start and `a a`"),
        ("d+ a", "a", "does not determine"),
        ("(c a u?)*", "a", "does not determine"),
        (
            "(a d)^w",
            "d",
            "`d` comes before no event of the program: `p` allows `a d` at the end",
        ),
        ("u | a", "u", "`u` stands with no event"),
    ] {
        refused(&plain(regex, at), words);
    }
    let endless = "events a, u; ltl a & X G u & G X true;";
    refused(
        &file(endless, "", "on call f => a; do «u» {}"),
        "can go on for ever",
    );
}

#[test]
fn a_shuffle_may_not_part_a_check_from_its_event() {
    let text = "policy p { events e; regex e^w; } map x { e -> c a; } map y { e -> b; }
        bind z { on call f => a; on call g => b; check c = true; } enforce p by x shuffle y then z;";
    let error = crate::attempt(text).unwrap_err();
    assert!(error.message.contains("does not determine"), "{error}");
    lower(
        &text
            .replace("c a; }", "a; } map w { a -> c a; }")
            .replace("then z", "then w then z"),
    );
}

#[test]
fn arguments_are_found_by_position() {
    let text = file(
        "events e; regex e^w;",
        "e -> fits(z, x, w) known(y) put(x, y, z) note(z);",
        "set s: u8; on call f => put(1, 2, 3); check fits(i, a, _) = *i < a.len();
         check known(v) = s.contains(v); do note(v) { s.insert(v); }",
    );
    let enforcement = lower(&text);
    assert_eq!(
        cases(&enforcement, 0),
        ["put [] put(_, _, _): fits(i=#2 a=#0) known() s+#2"]
    );
    assert!(matches!(
        &enforcement.machines[0].inputs[0].cases[0].actions[1],
        Action::Check { condition: Condition::Contains(_, 1), text, .. } if text == "s.contains(v)"
    ));
    let unread = text.replace("fits(i, a, _) = *i", "«fits»(i, a, w) = *w + *i");
    refused(&unread, "cannot be had from those of `put`");
}

#[test]
fn an_event_of_all_keys_has_no_key_to_give() {
    let policy = "events open(k), c(k), stop; for each k; regex (open(k) | c(k) stop)*;";
    let binding = "key k: u8; on call f => open(1); on exit => stop; check «c»(k) = *k > 0;";
    refused(
        &file(policy, "", binding),
        "the arguments of `c(k)` cannot be had",
    );
}

#[test]
fn only_memory_that_a_check_reads_is_kept_and_something_must_change_it() {
    let binding =
        "counter n; counter idle; on call f => a; check c = n < 2; do u { n += 1; idle += 1; }";
    let enforcement = lower(&file("events a; regex a*;", "a -> c a u;", binding));
    assert_eq!(cases(&enforcement, 0), ["a [] a: c() n+1"]);
    assert_eq!(enforcement.machines[0].counters, ["n"]);
    let binding = binding.replace("= n <", "= «n» <");
    refused(
        &file("events a; regex a*;", "a -> c a;", &binding),
        "no event of `p` changes `n`",
    );
}

#[test]
fn a_forbidden_event_is_heard_by_each_of_its_triggers() {
    let policy = "events a, bad; regex a^w;";
    let enforcement = lower(&file(
        policy,
        "",
        "on call g => bad; on call f => a; on return h => bad;",
    ));
    assert_eq!(
        cases(&enforcement, 0),
        ["bad [] bad:", "a [] a:", "bad_2 [] bad:"]
    );
    assert!(allows(&enforcement.machines[0], &["a", "a"]));
    assert!(!allows(&enforcement.machines[0], &["a", "bad"]));
    refused(
        &file(policy, "", "on call f => a; check «bad» = true;"),
        "`p` forbids `bad`",
    );
    lower(&file(
        policy,
        "bad -> c bad;",
        "on call f => a; on call g => bad; check c = true;",
    ));
}

#[test]
fn an_absent_event_takes_its_words_with_it() {
    let binding = "on call f => a; absent gone \"why\"; check c = true;";
    let enforcement = lower(&file(
        "events a, c, gone; regex a | c gone a a;",
        "",
        binding,
    ));
    assert_eq!(enforcement.absent[0].1, "why");
    assert!(allows(&enforcement.machines[0], &["a"]));
    assert!(!allows(&enforcement.machines[0], &["a", "a"]));
    let binding = binding.replace("gone", "«gone»");
    refused(
        &file("events a, gone; regex a gone;", "", &binding),
        "no program can meet `p`",
    );
    assert!(allows(
        &lower(&file(
            "events gone; regex nothing;",
            "",
            "absent gone \"why\";"
        ))
        .machines[0],
        &[]
    ));
}

#[test]
fn liveness_outlives_the_inserted_events() {
    let policy = "events ask, answer; ltl G(ask -> F answer);";
    let binding = "on call f => ask; on call g => answer; check c = true;";
    let machine = &lower(&file(policy, "answer -> c answer;", binding)).machines[0];
    let letter = |text| {
        machine
            .letters
            .iter()
            .position(|it| it.text == text)
            .unwrap() as u32
    };
    let for_ever = |cycle| {
        machine.language.accepts(&Word {
            prefix: Vec::new(),
            cycle,
        })
    };
    assert!(for_ever(vec![letter("ask"), letter("answer")]));
    assert!(!for_ever(vec![letter("ask")]));
    assert!(!allows(machine, &["ask"]));
}

#[test]
fn each_event_is_bound_once_and_with_its_arity() {
    let policy = "policy p { events a(x), c; regex (c a(_))*; }";
    for (rest, words) in [
        (
            "«enforce p by monitor»;",
            "the event `a` of `p` is not bound",
        ),
        (
            "bind «b» { on call f => a(1); } enforce p by b;",
            "the event `c` of `p` is not bound",
        ),
        (
            "bind b { on call f => «a»; } enforce p by b;",
            "`a` takes 1 argument in `p`, but has 0",
        ),
        (
            "bind b { on call f => a(1); check «c»(x) = true; } enforce p by b;",
            "takes 0 arguments",
        ),
        (
            "bind b { on call f => a(1); } bind d { absent «a» \"x\"; } enforce p by b then d;",
            "two ways",
        ),
        (
            "bind b { value A = 1; } bind d { value A = «2»; } enforce p by b then d;",
            "disagree",
        ),
    ] {
        refused(&format!("{policy} {rest}"), words);
    }
}

#[test]
fn bindings_share_their_imports() {
    let text = |second: &str| {
        format!(
            "policy p {{ events a; regex a*; }} bind b {{ use m::{{A, n}}; on call f => a; }}
             bind c {{ {second} }} enforce p by b then c;"
        )
    };
    let uses = lower(&text("use m::{A, B as C, n::{self, *}};")).uses;
    let uses = Vec::from_iter(uses.iter().map(|it| &it.text));
    assert_eq!(uses, ["use m::{A, n};", "use m::B as C;", "use m::n::*;"]);
    refused(&text("«use other::A;»"), "`A` is imported as two things");
}

#[test]
fn updates_without_a_check_leave_nothing_of_a_policy() {
    let vacuities = |inserted: &str| {
        let binding = format!("counter n; on call f() => wipe; {inserted}");
        let policy = "events may, wipe; regex (may wipe)^w;";
        let text = format!("policy p {{ {policy} }} bind b {{ {binding} }} enforce p by b;");
        lower(&text).refinement.vacuities
    };
    let found = vacuities("do may { n += 1; }");
    assert!(found[0].message.contains("allows everything once `may`"));
    assert!(vacuities("check may = crate::may();").is_empty());
}
