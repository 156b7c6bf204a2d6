//! The worked examples of the thesis on the policy framework, by its section numbers.
//!
//! Its languages have only infinite words, so only those are compared. A test whose name ends in
//! `is_mistaken` shows where a statement does not follow from the thesis's own definitions.

mod refining;

use orhalt_policy::refine::{Foreign, VacuityKind};
use orhalt_policy::{Link, Operator};
use refining::{Language, image, refined, refused, stated};

/// Asserts that a language has the events and the infinite words of a policy's body.
#[track_caller]
fn is(language: &Language, body: &str) {
    let expected = stated(body);
    assert!(expected.infinite().words.example().is_some());
    language.infinite().equals(&expected.infinite());
    assert_eq!(language.events(), expected.events());
}

/// The last levels under an `EITHER`.
#[track_caller]
fn either(definitions: &str, config: &str) -> Vec<Language> {
    let refinement = refined(&format!("{definitions} enforce p by {config};"));
    assert!(matches!(refinement.leaves, Link::Join(Operator::Either, _)));
    let levels = refinement
        .leaves
        .leaves()
        .into_iter()
        .map(|it| &refinement.levels[it.level]);
    levels
        .map(|it| Language::new(&it.alphabet, &it.language))
        .collect()
}

const F1: &str = "map f1 { a b -> b; a -> d; }";
const F3: &str = "map f3 { b -> c; }";
const F4: &str = "map f4 { b -> c; a -> a; }";
const EE1: &str = "
    policy ee1a { events a, b; regex a (a | b)^w; }
    policy ee1b { events b, c; regex (c b)^w; }";

#[test]
fn s3_3_a_string_begins_with_an_a() {
    let regex = stated("events a, b; regex a (a | b)^w;");
    is(&regex, "events a, b; ltl a;");
    is(
        &regex,
        "events a, b; automaton { start s; accept t; s -> t on a; t -> t on any; }",
    );
    assert!(!regex.accepts("b", "a"));
}

#[test]
fn s3_3_a_user_who_read_a_file_never_writes_it() {
    let events = "events read(p, r), write(p, r);";
    let slice = stated(&format!(
        "{events} for each p, r; ltl G(read(p, r) -> G !write(p, r));"
    ));
    is(
        &slice,
        &format!("{events} for each p, r; regex write(p, r)^w | write(p, r)* read(p, r)^w;"),
    );

    // The thesis's conjunction, written out for two users and two files, is that of the slices.
    let pairs = ["Ann, Log", "Ann, Mail", "Bob, Log", "Bob, Mail"];
    let conjuncts = pairs.map(|it| format!("G(read({it}) -> G !write({it}))"));
    let whole = stated(&format!("{events} ltl {};", conjuncts.join(" & ")));
    let slices = pairs.map(|pair| {
        let heard = |name: &String| {
            let name = name.replace(pair, "p, r");
            Some(
                (0..)
                    .zip(&slice.names)
                    .filter(|it| *it.1 == name)
                    .map(|it| it.0)
                    .collect(),
            )
        };
        slice
            .words
            .preimage(&whole.names.iter().map(heard).collect::<Vec<_>>())
            .unwrap()
    });
    let words = slices
        .into_iter()
        .reduce(|all, it| all.intersection(&it).unwrap().reduced());
    let sliced = Language {
        names: whole.names.clone(),
        words: words.unwrap(),
    };
    sliced.infinite().equals(&whole.infinite());
    assert!(sliced.accepts("read(Ann,Log)", "write(Bob,Log) write(Ann,Mail)"));
    assert!(!sliced.accepts("read(Ann,Log)", "write(Ann,Log)"));
}

#[test]
fn s3_3_1_each_a_becomes_a_b() {
    let language = image("policy p { events a; regex a^w; } map f { a -> b; }", "f");
    is(&language, "events b; regex b^w;");
}

#[test]
fn s3_3_1_either_is_union() {
    let language = image(&format!("{EE1} policy p = EITHER(ee1a, ee1b);"), "monitor");
    is(&language, "events a, b, c; regex a (a | b)^w | (c b)^w;");
}

#[test]
fn s3_3_1_both_is_intersection() {
    let text = format!("{EE1} policy q {{ events a, b, c; ltl G F b; }} policy p = BOTH(ee1a, q);");
    is(
        &image(&text, "monitor"),
        "events a, b, c; regex a (a* b)^w;",
    );
}

#[test]
fn s3_3_1_imp_complements_against_both_alphabets() {
    let language = image(&format!("{EE1} policy p = IMP(ee1a, ee1b);"), "monitor");
    is(&language, "events a, b, c; ltl !a | F c;");
}

/// Machines ignore the events of others, which the thesis arranges by hand in 4.3.4.
#[test]
fn s3_3_1_machines_are_deaf_where_the_definition_forbids() {
    let refinement = refined(&format!(
        "{EE1} policy p = BOTH(ee1a, ee1b); enforce p by monitor;"
    ));
    let defined = Language::joined(&refinement, Foreign::Forbidden);
    assert_eq!(defined.infinite().words.example(), None);
    assert!(Language::joined(&refinement, Foreign::Ignored).accepts("", "a c b"));
}

#[test]
fn s3_4_1_f1_drops_an_a_before_a_b() {
    for (before, after) in [
        ("(a a b b)^w", "(d b b)^w"),
        ("b a^w", "b d^w"),
        ("any^w", "any^w"),
    ] {
        let language = image(
            &format!("policy p {{ events a, b; regex {before}; }} {F1}"),
            "f1",
        );
        is(&language, &format!("events b, d; regex {after};"));
    }
}

#[test]
fn s3_4_1_f2_keeps_the_values() {
    let text = "policy p { events access(u, v); regex (access(Ann, Log) access(_, Mail))^w; }
        map f2 { access(u, v) -> read(u, v); }";
    is(
        &image(text, "f2"),
        "events read(u, v); regex (read(Ann, Log) read(_, Mail))^w;",
    );
}

#[test]
fn s3_4_1_a_lifted_map_chooses_values_anew_at_each_event() {
    let text = "policy p { events access; regex access^w; } map f_uv { access -> read(u, v); }";
    let language = image(text, "f_uv");
    is(&language, "events read(u, v); regex read(_, _)^w;");
    assert!(language.accepts("", "read(_1,_2) read(_2,_2)"));
}

#[test]
fn s3_4_1_two_words_of_two_letters_have_six_shuffles() {
    let text = "policy p { events s; regex s; } map ab { s -> a b; } map cd { s -> c d; }";
    let six = "a b c d | a c b d | a c d b | c a b d | c a d b | c d a b";
    image(text, "ab shuffle cd").equals(&stated(&format!("events a, b, c, d; regex {six};")));
}

#[test]
fn s3_4_1_t1_maps_each_side_of_an_either() {
    let text = format!(
        "policy iee2a {{ events a, b; regex a^w; }}
        policy iee2b {{ events a, b; regex (a b)^w; }}
        policy p = EITHER(iee2a, iee2b); {F1}"
    );
    let sides = either(&text, "f1");
    is(&sides[0], "events b, d; regex d^w;");
    is(&sides[1], "events b, d; regex b^w;");
}

#[test]
fn s3_4_1_t2_composes() {
    let text = format!("policy p {{ events a, b; regex (a | a b)^w; }} {F1} {F3}");
    is(&image(&text, "f1 then f3"), "events c, d; regex (d | c)^w;");
}

/// The words are as stated. The alphabet is stated as `{a, d}`, but definitions 3.7 and 3.9 make it
/// the union of the maps' ranges. That matters: `b` and `c` are forbidden, not ignored.
#[test]
fn s3_4_1_the_alphabet_of_t3_is_mistaken() {
    let text = format!("policy p {{ events a, b; regex a^w; }} {F1} {F4}");
    let language = image(&text, "f1 shuffle f4");
    language
        .infinite()
        .equals(&stated("events a, d; regex (a | d)^w;").infinite());
    assert_eq!(language.events(), ["a", "b", "c", "d"]);
    assert!(!language.accepts("b", "a d") && !language.accepts("c", "a d"));
    // The stated words need a shuffle that may starve one side.
    assert!(language.accepts("", "a"));
}

#[test]
fn s3_4_1_t4_splits() {
    let text = format!("policy p {{ events a, b; regex (a | a b)^w; }} {F1} {F4}");
    let sides = either(&text, "EITHER(f1, f4)");
    is(&sides[0], "events b, d; regex (d | b)^w;");
    is(&sides[1], "events a, c; regex (a | a c)^w;");
}

const MEMORY: &str = "
    policy p { events safe, not_safe; regex safe^w; }
    map f_r { safe -> safe_read; not_safe -> unsafe_read; }
    map f_w { safe -> safe_write; not_safe -> unsafe_write; }
    map t_axi {
        safe_read -> safe_read(a, x, i);
        unsafe_read -> unsafe_read(a, x, i);
        safe_write -> safe_write(a, x, i);
        unsafe_write -> unsafe_write(a, x, i);
    }
    map t_srw {
        safe_read(a, x, i) -> check_read(a, i) read(a, x, i);
        unsafe_read(a, x, i) -> read(a, x, i);
        safe_write(a, x, i) -> check_write(a, i) write(a, x, i);
        unsafe_write(a, x, i) -> write(a, x, i);
    }
    config checked = f_r shuffle f_w then t_axi then t_srw;
    map t_array {
        read(a, x, i) -> load(a, x, i);
        check_read(a, i) -> in_bounds(a, i);
        write(a, x, i) -> store(a, x, i);
        check_write(a, i) -> in_bounds(a, i);
    }
    map t_stack {
        read(a, x, i) -> nothing;
        check_read(a, i) -> nothing;
        check_write(a, i) write(a, x, i) -> not_full(a) push(a, x) | not_empty(a) pop(a, x);
    }";

#[test]
fn s4_1_an_array_access_follows_the_check_of_its_own_index() {
    let refinement = refined(&format!("{MEMORY} enforce p by checked then t_array;"));
    assert!(refinement.vacuities.is_empty());
    let language = Language::joined(&refinement, Foreign::Forbidden);
    assert!(language.accepts(
        "",
        "in_bounds(_1,_2) load(_1,_1,_2) in_bounds(_2,_2) store(_2,_1,_2)"
    ));
    assert!(!language.accepts("", "in_bounds(_1,_2) load(_1,_1,_1)"));
    assert!(!language.accepts("", "load(_1,_1,_1)"));
}

/// The stack's table is offered as memory safety, but it allows an unsafe read.
#[test]
fn s4_1_the_stack_alone_is_mistaken() {
    let refinement = refined(&format!("{MEMORY} enforce p by checked then t_stack;"));
    let [loss] = refinement.vacuities.as_slice() else {
        panic!("{:?}", refinement.vacuities);
    };
    assert_eq!(loss.kind, VacuityKind::Lost);
    assert_eq!(
        loss.message,
        "`t_stack` loses `read` of `p`: the forbidden `read(_, _, _)` becomes nothing"
    );
    // The table has no row for an unchecked write, which so keeps its abstract name.
    let language = Language::joined(&refinement, Foreign::Forbidden);
    assert_eq!(
        language.events(),
        ["not_empty", "not_full", "pop", "push", "write"]
    );
}

/// The stack and the array share no event, so by definition 3.4 `t_as` allows no program.
#[test]
fn s4_1_both_of_stack_and_array_is_mistaken() {
    let refinement = refined(&format!(
        "{MEMORY} enforce p by checked then BOTH(t_stack, t_array);"
    ));
    assert_eq!(
        Language::joined(&refinement, Foreign::Forbidden)
            .infinite()
            .words
            .example(),
        None
    );

    let machines = Language::joined(&refinement, Foreign::Ignored);
    assert!(machines.accepts(
        "",
        "not_full(_1) push(_1,_1) in_bounds(_2,_1) load(_2,_1,_1)"
    ));
    assert!(!machines.accepts("", "not_full(_1) push(_1,_1) load(_2,_1,_1)"));
    assert!(refinement.vacuities.is_empty());
}

const BANK: &str = "
    policy p { events atomic, non_atomic; regex atomic^w; }
    map f_c { atomic -> atomic_credit; non_atomic -> non_atomic_credit; }
    map f_d { atomic -> atomic_debit; non_atomic -> non_atomic_debit; }
    config t_cd = f_c shuffle f_d;
    map t_aa {
        atomic_credit -> p credit v;
        non_atomic_credit -> credit;
        atomic_debit -> p debit v;
        non_atomic_debit -> debit;
    }
    map t_syn { p -> enter; v -> leave; }";

#[test]
fn s4_2_1_each_action_is_in_a_synchronized_block() {
    let refinement = refined(&format!("{BANK} enforce p by t_cd then t_aa then t_syn;"));
    assert!(refinement.vacuities.is_empty());
    is(
        &Language::joined(&refinement, Foreign::Forbidden),
        "events enter, leave, credit, debit; regex (enter (credit | debit) leave)^w;",
    );
}

/// By definition 3.8, `t_syn ∘ t_cd ∘ t_aa` applies `t_aa` first, before its events exist.
#[test]
fn s4_2_2_the_order_of_composition_is_mistaken() {
    let text = format!("{BANK} enforce p by t_aa then t_cd then t_syn;");
    refused(
        &text,
        "no level that `t_aa` maps has an event `atomic_credit`",
        "atomic_credit",
    );
    // If idle maps were let pass, only `t_cd` would act, and no lock would ever be asked for.
    let language = image(BANK, "t_cd");
    assert!(language.accepts("", "atomic_credit atomic_debit"));
    assert!(!language.events().contains(&"enter"));
}

const PHONE: &str = "events add, change, delete, search, check_add, check_search, call, check_call,
    init, exit, disable(f), enable(f);";
const OFF: &str = "(disable(Msg) disable(Tel) | disable(Tel) disable(Msg))";
const ON: &str = "(enable(Msg) enable(Tel) | enable(Tel) enable(Msg))";
const CALL: &str = "enable(Tel) check_call call disable(Tel)";
const S6: &str = "(add | check_add | search | check_search | call | check_call | exit
    | disable(Tel) | enable(Tel) | disable(Msg) | enable(Msg))";
const S7: &str = "!(change | delete | exit)";

/// The six primed policies, with one reading of the last two.
fn six(p6: &str, p7: &str) -> String {
    format!(
        "policy p1 {{ {PHONE} regex (!(change | delete))^w; }}
        policy p2 {{ {PHONE} regex (check_add add | !(check_add | add))^w; }}
        policy p3 {{ {PHONE} regex (check_search search | !(check_search | search))^w; }}
        policy p45 {{ {PHONE} regex ({CALL} | !(check_call | call))^w; }}
        policy p6 {{ {PHONE} regex {p6}; }}
        policy p7 {{ {PHONE} regex {p7}; }}
        policy p = BOTH(p1, BOTH(p2, BOTH(p3, BOTH(p45, BOTH(p6, p7)))));"
    )
}

fn six_as_described() -> String {
    six(
        &format!("(init {OFF} {S6}*)^w"),
        &format!("({S7}* {ON} exit)^w"),
    )
}

fn single() -> Language {
    let game = format!("(check_add add | check_search search | {CALL})*");
    stated(&format!("{PHONE} regex (init {OFF} {game} {ON} exit)^w;")).infinite()
}

/// The six are said to state the same concerns as the single policy. They allow strictly more.
#[test]
fn s4_3_4_that_the_six_policies_equal_the_single_one_is_mistaken() {
    let (six, single) = (image(&six_as_described(), "monitor").infinite(), single());
    assert_eq!(single.beyond(&six), None);
    let (start, end) = (
        "init disable(Msg) disable(Tel)",
        "enable(Msg) enable(Tel) exit",
    );
    for game in [
        // Messages are switched on in the middle of the game.
        format!("{start} enable(Msg) check_add add {end}"),
        // Features are disabled after the exit, and stay so until the next game ends.
        format!("{start} {end} disable(Tel)"),
    ] {
        assert!(
            six.accepts("", &game) && !single.accepts("", &game),
            "{game}"
        );
    }
}

/// The formulas have `+`, a choice, where the text around them describes a sequence.
#[test]
fn s4_3_4_p6_and_p7_as_printed_is_mistaken() {
    let printed = six(
        &format!("(init ({OFF} | {S6}*))^w"),
        &format!("({S7}* | {ON} exit)^w"),
    );
    let (printed, described) = (
        image(&printed, "monitor"),
        image(&six_as_described(), "monitor"),
    );
    for game in [
        "init enable(Msg) enable(Tel) exit",
        "init disable(Msg) disable(Tel)",
    ] {
        assert!(
            printed.accepts("", game) && !described.accepts("", game),
            "{game}"
        );
    }
}

#[test]
fn s4_3_6_the_maps_of_millionaire_lose_nothing() {
    let text = format!(
        "{}
        map t_map {{
            add -> add(d); change -> change(d); delete -> delete(d);
            search -> search(n); call -> call(n);
            check_add add -> check_add(d) add(d);
            check_search search -> check_search(n) search(n);
            check_call call -> check_call(n) call(n);
        }}
        map t_init {{
            add(d) -> add(d) count_added store(d);
            check_add(d) -> few_added;
            check_search(n) -> stored(n);
            check_call(n) -> stored_and_first(n) count_called;
            init -> init_added init_called storage;
        }}
        config t_tools(c) = EITHER(c then spin, c then structure);
        enforce p by t_tools(t_map then t_init);",
        six_as_described()
    );
    let refinement = refined(&text);
    assert!(
        refinement.vacuities.is_empty(),
        "{:?}",
        refinement.vacuities
    );
    assert_eq!(
        (refinement.levels.len(), refinement.leaves.leaves().len()),
        (18, 12)
    );
}
