//! Levels and leaves, and the configurations that are refused.

mod refining;

use orhalt_policy::Link;
use orhalt_policy::refine::{Leaf, Refinement, Symbol};
use refining::{image, refined, refused, stated};

const P: &str = "policy p { events a, b; regex (a b)^w; }";
const FILES: &str = "policy p {
    events open(file), close(file), tick; for each file; regex (open(file) tick* close(file))^w; }";

/// Each leaf as its policy, steps, bindings and back end.
fn shape(refinement: &Refinement) -> String {
    fn of(refinement: &Refinement, link: &Link<Leaf>) -> String {
        match link {
            Link::Join(operator, operands) => {
                let operands: Vec<_> = operands.iter().map(|it| of(refinement, it)).collect();
                format!("{operator}({})", operands.join(", "))
            }
            Link::Leaf(leaf) => {
                let level = &refinement.levels[leaf.level];
                let names = [&level.policy]
                    .into_iter()
                    .chain(&level.step)
                    .chain(&leaf.bindings);
                let names: Vec<_> = names.map(|it| it.text.as_str()).collect();
                format!("{} {}", names.join(" "), leaf.back_end.keyword())
            }
        }
    }
    of(refinement, &refinement.leaves)
}

#[test]
fn an_operator_of_a_configuration_takes_the_whole_policy() {
    let text = format!(
        "{P} policy q {{ events c; regex c?; }} policy all = BOTH(p, q);
        enforce all by EITHER(spin, structure);"
    );
    assert_eq!(
        shape(&refined(&text)),
        "EITHER(BOTH(p spin, q spin), BOTH(p structure, q structure))"
    );
}

#[test]
fn a_back_end_in_a_branch_is_for_that_branch() {
    let text = format!(
        "{P} map m {{ a -> c; }} bind x {{ on start => b; }} bind y {{ on exit => c; }}
        enforce p by BOTH(prover then m, m then x) then y then x;"
    );
    let refinement = refined(&text);
    assert_eq!(shape(&refinement), "BOTH(p m y x prover, p m x y monitor)");
    assert_eq!(refinement.levels.len(), 2);
    assert_eq!(refinement.leaves.leaves()[1].binding.triggers.len(), 2);
    refused(
        &format!("{P} enforce p by spin then BOTH(spin, prover);"),
        "already has",
        "prover",
    );
}

#[test]
fn an_argument_means_what_it_does_where_it_is_written() {
    let text = format!(
        "{P} map m {{ a -> a a; }} map n {{ b -> c; }}
        config twice(n) = n then n; config both(m, k) = twice(k) then m;"
    );
    image(&text, "both(n, m)").equals(&stated("events a, c; regex (a{4} c)^w;"));
}

#[test]
fn steps_in_the_wrong_place_are_refused() {
    let text = format!("{P} map m {{ a -> c; }} bind x {{ on start => a; }}");
    refused(
        &format!("{text} enforce p by x then m;"),
        "cannot follow the binding `x`",
        "m",
    );
    refused(
        &format!("{text} enforce p by m shuffle x;"),
        "only maps",
        "x",
    );
    refused(
        &format!("{text} enforce p by m shuffle BOTH(m, m);"),
        "only maps",
        "BOTH(m, m)",
    );
}

#[test]
fn a_variable_of_a_policy_is_a_key() {
    let text = |keys, formula| {
        format!(
            "policy p {{ events read(p, r), write(p, r); {keys} ltl {formula}; }} enforce p by monitor;"
        )
    };
    let formula = "G(read(p, r) -> G !write(p, r))";
    assert_eq!(
        refined(&text("for each p, r;", formula)).levels[0]
            .alphabet
            .len(),
        2
    );
    let error = refused(&text("for each p;", formula), "not bound", "r");
    assert!(error.help.unwrap().contains("for each r;"));
    refused(&text("for each p;", "G !read(_, p)"), "not the key", "p");
    refused(
        &text("for each p;", "G !read(Root, _)"),
        "one `p` at a time",
        "Root",
    );
}

#[test]
fn a_key_follows_its_variable() {
    let text = format!("{FILES} map m {{ open(f) -> fopen(mode, f); }}");
    let names = image(&text, "m").names;
    assert_eq!(
        names,
        ["fopen(_1, file)", "fopen(_2, file)", "close(file)", "tick"]
    );
}

#[test]
fn a_map_cannot_mix_slices() {
    let text = |rules| format!("{FILES} map m {{ {rules}; }} enforce p by m;");
    refused(&text("open(Log) -> log"), "cannot compare", "Log");
    refused(
        &text("tick close(f) -> close(f)"),
        "same keys",
        "tick close(f) -> close(f)",
    );
    refused(
        &text("open(f) -> link(f, f)"),
        "same key twice",
        "link(f, f)",
    );
    refused(
        &text("open(f) -> touch(f); tick -> touch(g)"),
        "only one of two",
        "touch(g)",
    );
}

#[test]
fn only_an_inserted_event_may_lack_the_key() {
    let text = |room| {
        format!(
            "{FILES} map m {{ open(f) -> room open(f); }} bind x {{ {room}; }} enforce p by m then x;"
        )
    };
    refined(&text("check room = true"));
    refused(
        &text("on call disk::room() => room"),
        "does not say which",
        "room",
    );
}

#[test]
fn a_later_map_can_single_out_a_constant() {
    let text = "policy p { events off(feature), on; regex (off(_) on)^w; }
        map m { off(f) -> port(f); } map n { port(_) -> other; port(Msg) -> messages; }";
    let expected = stated("events messages, other, on; regex ((messages | other) on)^w;");
    image(text, "m then n").equals(&expected);
}

#[test]
fn a_rule_with_a_constant_is_an_exception() {
    let policy = "policy p { events set(x, y); regex set(A, B)^w; }";
    let text = |rules| format!("{policy} map m {{ set(_, _) -> no; {rules} }}");
    image(&text("set(A, _) -> yes; set(A, y) -> also;"), "m")
        .equals(&stated("events yes, also; regex (yes | also)^w;"));
    let rivals = "set(A, _) -> left; set(_, B) -> right;";
    refused(
        &format!("{} enforce p by m;", text(rivals)),
        "`set(A, B)`",
        "set(_, B) -> right",
    );
    image(&text(&format!("{rivals} set(A, B) -> yes;")), "m")
        .equals(&stated("events yes; regex yes^w;"));
}

#[test]
fn values_that_a_map_does_not_make_are_forbidden() {
    let language = image(&format!("{P} map m {{ a -> off(Msg); }}"), "m");
    assert!(language.accepts("off(Msg) b", "") && !language.accepts("off(_1) b", ""));
}

#[test]
fn a_rule_repeats_a_variable_only_where_the_values_are_the_same() {
    let text = |second| {
        format!(
            "{P} map m {{ a b -> a(x) b({second}); }} map n {{ a(v) b(v) -> c(v); }}
            enforce p by m then n;"
        )
    };
    refined(&text("x"));
    refused(&text("y"), "does not make each `v` the same", "b(v)");
}

/// Of three values out of two, some two are the same. So this would seem to allow every `t`.
#[test]
fn two_values_do_not_pass_for_three() {
    let rule = "a -> s(x, x, _) | s(x, _, x) | s(_, x, x)";
    let text = |rule, last| {
        format!(
            "{P} map m {{ {rule}; }} map n {{ s(x, y, z) -> {last}; }}
            bind x {{ on call f(x: u8, y: u8, z: u8) => t(x, y, z); }} enforce p by m then n then x;"
        )
    };
    refused(
        &text(rule, "t(x, y, z)"),
        "the same value in `t` and `t`",
        rule,
    );
    refined(&text("a -> s(x, y, z)", "t(x, y, z)"));
    refined(&text(rule, "t(x, _, _)"));
}

#[test]
fn events_of_the_program_may_share_a_constant() {
    let text = |allowed| {
        format!(
            "policy p {{ events off(f); regex off({allowed})?; }} map m {{ off(f) -> a(f) b(f); }}
            bind x {{ on call a(f: u8) => a(f); on call b(f: u8) => b(f); }} enforce p by m then x;"
        )
    };
    refined(&text("Msg"));
    refused(
        &text("_"),
        "the same value in `a` and `b`",
        "off(f) -> a(f) b(f)",
    );
}

#[test]
fn a_shared_map_may_have_rules_for_each_policy() {
    let text = |rules| {
        format!(
            "{P} policy q {{ events close; regex close?; }} policy all = BOTH(p, q);
            map m {{ a -> x; {rules}; }} enforce all by m;"
        )
    };
    refined(&text("close -> y"));
    let error = refused(&text("clsoe -> y"), "an event `clsoe`", "clsoe");
    assert_eq!(error.help.unwrap(), "did you mean `close`?");
    refused(&text("a close -> y"), "all these events", "a close -> y");
    refused(
        &text("close(f) -> y"),
        "takes 0 arguments, but has 1",
        "close(f)",
    );
    refused(&text("b -> x(v)"), "`x` has 1 argument here", "x(v)");
}

#[test]
fn an_event_leaves_the_alphabet_only_if_no_word_keeps_it() {
    let text = "policy p { events good, bad; regex good^w; }
        map m { good -> ask act; bad -> act; } map n { ask act -> both; }";
    assert_eq!(image(text, "m then n").events(), ["act", "both"]);
    assert_eq!(
        image(&format!("{P} map n {{ a b -> both; }}"), "n").events(),
        ["a", "b", "both"]
    );
}

#[test]
fn origins_lead_back_to_the_abstract_letters() {
    let text = format!(
        "{P} map m {{ a b -> a x b; }} map n {{ a -> y; }} map k {{ a -> z; b -> y; }}
        enforce p by m then n shuffle k;"
    );
    let refinement = refined(&text);
    let level = refinement.levels.last().unwrap();
    let of = |(symbol, origins): (&Symbol, &Vec<Symbol>)| {
        format!(
            "{symbol}:{}",
            origins.iter().map(Symbol::to_string).collect::<String>()
        )
    };
    let mut all: Vec<_> = level.alphabet.iter().zip(&level.origins).map(of).collect();
    all.sort();
    assert_eq!(all, ["b:b", "x:ab", "y:ab", "z:a"]);
    assert_eq!(level.step.as_ref().unwrap().text, "n shuffle k");
}

/// `c0` is `first`, and each of the others is made of the one before.
fn layers(kind: &str, first: &str, next: &str, count: usize) -> String {
    let layer = |at: usize| {
        format!(
            "{kind} c{at} = {};",
            next.replace('#', &format!("c{}", at - 1))
        )
    };
    format!(
        "{P} map m {{ a -> a; }} {kind} c0 = {first}; {}",
        (1..=count).map(layer).collect::<String>()
    )
}

#[test]
fn limits_are_refused() {
    let by = |first, next, count| {
        format!(
            "{} enforce p by c{count};",
            layers("config", first, next, count)
        )
    };
    let wide = |count| {
        let parameters: Vec<_> = (0..count).map(|it| format!("x{it}")).collect();
        format!(
            "{P} map m {{ a -> a({}); }} enforce p by m;",
            parameters.join(", ")
        )
    };
    for (text, cause) in [
        (by("m", "# then #", 10), "more than 512 levels"),
        (by("spin", "BOTH(#, #)", 9), "more than 256 branches"),
        (by("spin", "# then #", 40), "more than 10000 parts"),
        (by("m", "#", 200), "deep"),
        (
            layers("policy", "BOTH(p, p)", "BOTH(#, #)", 40) + "enforce c40 by m;",
            "256 branches",
        ),
        (wide(11), "more than 2048 letters"),
        (wide(70), "more than 2048 letters"),
    ] {
        let error = refining::attempt(&text, &mut Default::default()).unwrap_err();
        assert!(
            error.message.contains(cause) && error.span.is_some(),
            "{error:?}"
        );
    }
    assert_eq!(
        refined(&by("spin", "BOTH(#, #)", 8)).leaves.leaves().len(),
        256
    );
    assert_eq!(refined(&by("m", "# then #", 8)).levels.len(), 257);
    assert_eq!(refined(&wide(10)).levels[1].alphabet.len(), 1025);
}
