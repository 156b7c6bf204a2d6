//! Levels that say too little or too much, and their waivers.

mod refining;

use std::collections::BTreeSet;
use std::path::Path;

use orhalt_policy::refine::{Refinement, VacuityKind, refine};
use orhalt_policy::{Sources, syntax};
use refining::{Language, attempt, refined, refused};

/// `x` and `y` are forbidden. Each of `no_x` and `no_y` loses one of them.
const XY: &str = "policy p { events ok, x, y, z; regex ok^w; }
    map keep { ok -> ok; } map no_x { x -> nothing; } map no_y { y -> ok; }
    map rename { x -> w; } map no_w { w -> ok; }";

fn messages(refinement: &Refinement) -> Vec<&str> {
    refinement
        .vacuities
        .iter()
        .map(|it| it.message.as_str())
        .collect()
}

/// The events that the messages say are lost.
fn lost(refinement: &Refinement) -> Vec<&str> {
    messages(refinement)
        .into_iter()
        .map(|it| it.split('`').nth(3).unwrap())
        .collect()
}

#[track_caller]
fn one(text: &str, kind: VacuityKind, message: &str) {
    let refinement = refined(text);
    assert_eq!(messages(&refinement), [message]);
    assert_eq!(refinement.vacuities[0].kind, kind);
}

#[track_caller]
fn none(text: &str) {
    assert_eq!(messages(&refined(text)), [""; 0]);
}

#[test]
fn an_abstract_policy_can_be_universal_or_empty() {
    let text =
        |formula| format!("policy p {{ events a, b; ltl {formula}; }} enforce p by monitor;");
    one(
        &text("G(a -> F a)"),
        VacuityKind::Universal,
        "`p` allows everything, such as `b a`",
    );
    let message = "`p` allows no run at all, not even one without events";
    one(&text("F a & G !a"), VacuityKind::Empty, message);
    none(&text("G(a -> F b)"));
}

#[test]
fn a_map_to_true_is_found_at_its_rule() {
    let text = "policy p { events good, bad; regex good^w; } map m { good -> act; bad -> act; }
        map n { act -> go; } enforce p by m then n;";
    let message = "`m` loses `bad`, and `p` then allows everything: \
        the forbidden `bad` and the allowed `good` both become `act`";
    one(text, VacuityKind::Universal, message);
    let mut sources = Sources::default();
    let refinement = attempt(text, &mut sources).unwrap();
    assert!(
        sources
            .text(refinement.vacuities[0].span)
            .starts_with("bad -> act")
    );
    none(&text.replace("good -> act", "good -> ask act"));
}

#[test]
fn a_level_may_be_left_without_events() {
    let text = "policy p { events a, b; regex a^w; } map m { a -> nothing; b -> nothing; } enforce p by m;";
    let message =
        "`m` loses `b`, and `p` then allows everything: the forbidden `b` becomes nothing";
    one(text, VacuityKind::Universal, message);
}

#[test]
fn dropping_a_check_loses_the_event_that_it_guards() {
    let text = |rule| {
        format!(
            "policy p {{ events good, bad, evil; regex good^w; }}
            map m {{ good -> ask act; bad -> act; }} map n {{ {rule}; }} enforce p by m then n;"
        )
    };
    let message =
        "`n` loses `act` of `p`: the forbidden `act` and the allowed `ask act` both become `act`";
    one(&text("ask -> ask?"), VacuityKind::Lost, message);
    none(&text("ask -> ask+"));
}

#[test]
fn dropping_a_value_can_lose_an_event() {
    let text = |rule| {
        format!(
            "policy p {{ events off(f), evil; regex off(Msg)^w; }} map m {{ {rule}; }} enforce p by m;"
        )
    };
    let message = "`m` loses `off` of `p`: the forbidden `off(_)` and the allowed `off(Msg)` both become `port`";
    one(&text("off(f) -> port"), VacuityKind::Lost, message);
    none(&text("off(f) -> port(f)"));
}

#[test]
fn a_long_witness_is_counted() {
    let text =
        "policy p { events a, b, c; regex a{0,9}; } map m { a -> a?; b -> b; } enforce p by m;";
    none(text.replace("a -> a?", "a -> a a").as_str());
    let message = "`m` loses `a` of `p`: the forbidden `a{10}` becomes nothing";
    one(text, VacuityKind::Lost, message);
}

#[test]
fn a_promise_can_be_lost() {
    let text = |rule| {
        format!(
            "policy p {{ events ask, answer, log, evil; ltl G !evil & G(ask -> F answer); }}
            map m {{ {rule}; }} enforce p by m;"
        )
    };
    assert_eq!(lost(&refined(&text("answer -> nothing"))), ["ask"]);
    assert_eq!(lost(&refined(&text("log -> answer"))), ["ask"]);
    none(&text("log -> nothing"));
}

#[test]
fn a_loss_can_have_only_infinite_witnesses() {
    let text = "policy p { events a, b, evil; ltl G X true & G !evil & G F a; }
        map m { b -> a; } enforce p by m;";
    let refinement = refined(text);
    assert!(
        messages(&refinement)[0].ends_with("both become `a^w`"),
        "{:?}",
        messages(&refinement)
    );
    none(&text.replace("b -> a;", "b -> c c;"));
}

#[test]
fn a_shuffle_loses_an_order_only_between_shared_events() {
    let text = |rules| {
        format!(
            "policy p {{ events take, give; regex (take give)^w; }}
            map m {{ take -> take; }} map n {{ {rules}; }} enforce p by m shuffle n;"
        )
    };
    assert!(lost(&refined(&text("give -> give"))).contains(&"take"));
    none(&text("take -> lock; give -> unlock"));
}

#[test]
fn a_loss_counts_where_no_other_branch_makes_up_for_it() {
    for (config, expected) in [
        ("no_x", &["x"][..]),
        ("no_x then no_y", &["x", "y"]),
        ("BOTH(no_x, keep)", &[]),
        ("BOTH(no_x, no_y)", &[]),
        ("BOTH(no_x, no_x then no_y)", &["x"]),
        ("BOTH(no_x, rename then no_w)", &["x", "w"]),
        ("BOTH(no_y, rename then no_w)", &[]),
        ("BOTH(no_x, rename then no_w, keep)", &[]),
        ("no_x then BOTH(spin, structure)", &["x"]),
        ("EITHER(no_x, keep)", &["x"]),
        ("BOTH(keep, EITHER(no_x, no_y))", &[]),
        ("BOTH(no_y, EITHER(no_x, no_y))", &["y"]),
        ("IMP(no_x then spin, keep)", &[]),
        ("IMP(no_y then spin, no_x)", &["x"]),
        ("no_x shuffle keep", &["x"]),
    ] {
        assert_eq!(
            lost(&refined(&format!("{XY} enforce p by {config};"))),
            expected,
            "{config}"
        );
    }
}

#[test]
fn another_policy_makes_up_for_nothing() {
    let text = format!(
        "{XY} policy q {{ events c; regex c?; }} policy all = BOTH(p, q); enforce all by no_x;"
    );
    assert_eq!(lost(&refined(&text)), ["x"]);
}

#[test]
fn a_waiver_covers_one_event() {
    let text = |config, waivers| format!("{XY} enforce p by {config} {{ {waivers} }}");
    let waiver = r#"waive x "meant";"#;
    let refinement = refined(&text("no_x then no_y", waiver));
    let reasons = refinement
        .vacuities
        .iter()
        .map(|it| Some(it.waiver.as_ref()?.reason.as_str()));
    assert_eq!(reasons.collect::<Vec<_>>(), [Some("meant"), None]);

    refused(&text("keep", waiver), "waives nothing", "x");
    refused(&text("BOTH(no_x, keep)", waiver), "waives nothing", "x");
    let error = refused(&text("no_y", waiver), "waives nothing", "x");
    assert!(error.help.unwrap().contains("`y`"));
    refused(&text("no_x", &waiver.repeat(2)), "twice", "x");
}

#[test]
fn an_empty_policy_cannot_be_waived() {
    let text = |formula| {
        format!(
            r#"policy p {{ events a; ltl {formula}; }} enforce p by spin {{ waive a "meant"; }}"#
        )
    };
    assert!(refined(&text("true")).vacuities[0].waiver.is_some());
    refused(&text("false"), "waives nothing", "a");
}

fn linked(operator: &str, one: &str, other: &str) -> String {
    format!(
        "policy p {{ events a, b; {one}; }} policy q {{ events a, b; {other}; }}
        policy all = {operator}(p, q); enforce all by spin;"
    )
}

#[test]
fn policies_can_contradict_each_other() {
    let message = "`BOTH(p, q)` allows no run at all, though `p` allows `a` and `q` allows `b`";
    one(
        &linked("BOTH", "ltl F a", "ltl G !a"),
        VacuityKind::Empty,
        message,
    );
    let message =
        "`BOTH(p, q)` allows no event at all, though `p` allows `a b` and `q` allows `b a`";
    one(
        &linked("BOTH", "regex (a b)^w", "regex (b a)^w"),
        VacuityKind::Empty,
        message,
    );
    none(&linked("BOTH", "ltl F a", "ltl G !b"));
}

#[test]
fn operators_can_make_a_policy_true() {
    let message = "`EITHER(p, q)` allows everything, even `a`, which `q` forbids";
    one(
        &linked("EITHER", "ltl F a", "ltl G !a"),
        VacuityKind::Universal,
        message,
    );
    none(&linked("EITHER", "ltl G !b", "ltl G !a"));
    // One thread may have an `a` and another none.
    none(&linked(
        "EITHER",
        "for each thread; ltl F a",
        "for each thread; ltl G !a",
    ));

    let message = "`IMP(p, p)` allows everything, even `x`, which `p` forbids";
    one(
        &format!("{XY} enforce p by IMP(spin, structure);"),
        VacuityKind::Universal,
        message,
    );
}

type Text = Vec<&'static str>;

/// Leftmost-longest, straight from the definition.
fn images(word: &[&'static str], rules: &[(Text, Text)]) -> BTreeSet<Text> {
    let Some(first) = word.first() else {
        return BTreeSet::from([Vec::new()]);
    };
    let fitting = || rules.iter().filter(|it| word.starts_with(&it.0));
    let (length, heads) = match fitting().map(|it| it.0.len()).max() {
        Some(most) => (
            most,
            fitting()
                .filter(|it| it.0.len() == most)
                .map(|it| it.1.clone())
                .collect(),
        ),
        None => (1, vec![vec![*first]]),
    };
    let tails = images(&word[length..], rules);
    heads
        .iter()
        .flat_map(|head| tails.iter().map(move |tail| [&head[..], tail].concat()))
        .collect()
}

fn written(word: &[&str]) -> String {
    if word.is_empty() {
        "nothing".to_owned()
    } else {
        word.join(" ")
    }
}

/// Each loss among short words is reported, and each finite witness is one.
#[test]
fn losses_agree_with_a_search_through_short_words() {
    const LETTERS: [&str; 5] = ["a", "b", "c", "d", "e"];
    let mut words: Vec<Text> = vec![Vec::new()];
    for at in 0..1 + 3 + 9 + 27 {
        words.extend([0, 1, 2].map(|it| [&words[at][..], &LETTERS[it..=it]].concat()));
    }
    let rounds = std::env::var("ORHALT_ROUNDS").map_or(80, |it| it.parse().unwrap());
    let (mut lossy, mut faithful) = (0, 0);
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut word = |least: usize, letters: usize| -> Text {
            (0..random.usize(least..=2))
                .map(|_| LETTERS[random.usize(..letters)])
                .collect()
        };
        let [head, left, right] = [0, 1, 1].map(|it| written(&word(it, 3)));
        let rules: Vec<_> = (0..=seed % 3).map(|_| (word(1, 3), word(0, 5))).collect();
        let map: Vec<_> = rules
            .iter()
            .map(|it| format!("{} -> {};", written(&it.0), written(&it.1)))
            .collect();
        let text = format!(
            "policy p {{ events a, b, c; regex {head} ({left} | {right})^w; }}
            map m {{ {} }} enforce p by m;",
            map.concat()
        );
        let refinement = refined(&text);
        let before = Language::new(
            &refinement.levels[0].alphabet,
            &refinement.levels[0].language,
        );
        let is_allowed = |word: &Text| before.accepts(&word.join(" "), "");
        let kept: BTreeSet<_> = words
            .iter()
            .filter(|it| is_allowed(it))
            .flat_map(|it| images(it, &rules))
            .collect();
        let is_lost = |word: &Text| !is_allowed(word) && !images(word, &rules).is_disjoint(&kept);
        if words.iter().any(is_lost) {
            assert!(!refinement.vacuities.is_empty(), "{text}");
        }
        *if refinement.vacuities.is_empty() {
            &mut faithful
        } else {
            &mut lossy
        } += 1;

        for message in messages(&refinement)
            .into_iter()
            .filter(|it| !it.contains(['^', '{']))
        {
            let read = |text: &str| -> Text {
                text.split(' ')
                    .filter_map(|name| LETTERS.into_iter().find(|it| *it == name))
                    .collect()
            };
            let mut quoted: Vec<_> = message.split('`').skip(7).step_by(2).map(read).collect();
            assert!(!is_allowed(&quoted[0]), "{message}: {text}");
            if let [_, twin, image] = quoted.as_slice() {
                assert!(
                    is_allowed(twin) && images(twin, &rules).contains(image),
                    "{message}: {text}"
                );
            }
            quoted.resize(3, Vec::new());
            assert!(
                images(&quoted[0], &rules).contains(&quoted[2]),
                "{message}: {text}"
            );
        }
    }
    assert!(
        lossy > rounds / 10 && faithful > rounds / 10,
        "{lossy} and {faithful}"
    );
}

#[test]
fn of_the_case_studies_only_the_stack_loses_an_event() {
    for (file, expected) in [
        ("bank/policies/bank.policy", &[][..]),
        ("millionaire/policies/quiz.policy", &[]),
        ("memory/array/policies/histogram.policy", &[]),
        ("memory/both/policies/calculator.policy", &[]),
        ("memory/stack/policies/brackets.policy", &["read"]),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../examples/policies")
            .join(file);
        let library = syntax::read(&[path], &mut Sources::default()).unwrap();
        let refinement = refine(&library, &library.enforces[0]).unwrap();
        assert_eq!(lost(&refinement), expected, "{file}");
        assert!(refinement.vacuities.iter().all(|it| it.waiver.is_some()));
    }
}
