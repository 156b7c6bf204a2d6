//! Each kind of fault with its witness, and each proof with a twin that must fail.

use serde_json::json;

use super::{check, codes, example, finding, list, replaced, text, verdicts, with};

const SIGN: &str = "
monitored x: i16;
controlled sign: i8 {
    -1 when x < 0;
    0 when x == 0;
    1 when x > 0;
}";

const LAMP: &str = "
enum Lamp { Off, On, Broken }
monitored switch: bool initially false;
monitored volts: u16 initially 0;
modes lamp: Lamp initially Off {
    Off -> On on @T(switch) when volts <= 240;
    Off -> Broken on @T(switch) when volts > 240;
    On -> Off on @F(switch);
}";

/// Counts events up to a limit, at which it rings.
fn ticker(ty: &str, limit: u64, assertion: &str) -> String {
    format!(
        "input tick;
        term count: {ty} initially 0 {{ count + 1 on tick when count < {limit}; }}
        assert claim: {assertion};"
    )
}

#[test]
fn consistent_tables_pass() {
    for machine in [SIGN, LAMP] {
        assert_eq!(codes(&check(machine).exits(0)), [""; 0]);
    }
}

#[test]
fn each_fault_of_names_and_types_has_its_place() {
    for (declarations, code, message, column) in [
        (
            "term t: bool = n + 1;",
            "type-error",
            "expected `bool`, found `u8`",
            16,
        ),
        (
            "term t: u16 = n;",
            "type-error",
            "expected `u16`, found `u8`",
            15,
        ),
        ("term t: u8 = n + 256;", "type-error", "256 is no `u8`", 18),
        (
            "term t: u8 = 7 / n;",
            "type-error",
            "needs a constant from 1",
            18,
        ),
        ("term t: u8 = n << 8;", "type-error", "from 0 to 7", 19),
        ("term t: bool = e < A;", "type-error", "takes integers", 16),
        ("term t: bool = @C(n);", "type-error", "two states", 16),
        ("term t: bool = go;", "type-error", "belongs to a step", 16),
        ("const C: u8 = 200 + 100;", "type-error", "overflows", 15),
        (
            "monitored k: u8 in 1..=5 initially 0;",
            "type-error",
            "outside the range",
            36,
        ),
        (
            "term t: bool = nn > 0;",
            "unknown-name",
            "unknown name `nn`",
            16,
        ),
        (
            "term t: bool = e == E::C;",
            "unknown-name",
            "unknown variant `C`",
            24,
        ),
        ("monitored k: u7;", "unknown-name", "unknown type `u7`", 14),
        (
            "term n: bool = true;",
            "duplicate-name",
            "`n` is declared twice",
            6,
        ),
        (
            "enum F { X, X }",
            "duplicate-name",
            "`X` is declared twice",
            13,
        ),
        (
            "monitored old_n: u8;",
            "duplicate-name",
            "two things named `old_n`",
            11,
        ),
        (
            "monitored loop: u8;",
            "reserved-name",
            "`loop` is reserved",
            11,
        ),
        (
            "const result: u8 = 1;",
            "reserved-name",
            "named `result`",
            7,
        ),
        ("term t: u8 = t + 1;", "circular-definition", "t -> t", 14),
        (
            "term t: u8 initially 0 { 1 on @T(t > 0); }",
            "circular-definition",
            "t -> t",
            34,
        ),
        (
            "var v: u8 initially 0;",
            "missing-definition",
            "no chart sets `v`",
            5,
        ),
        (
            "output o; chart c: E initially A { A -> B on go { emit o; } enter B { emit o; } }",
            "emitted-twice",
            "`o` may be emitted twice",
            76,
        ),
        (
            "output o; chart c: E initially A { enter A { emit o; } } chart d: E initially A { enter A { emit o; } }",
            "duplicate-definition",
            "`c` and `d` both set `o`",
            8,
        ),
    ] {
        let machine =
            format!("enum E {{ A, B }} monitored n: u8; monitored e: E; input go;\n{declarations}");
        let found = finding(&check(&machine).exits(1), code);
        assert!(text(&found["message"]).contains(message), "{found}");
        assert_eq!([&found["line"], &found["column"]], [3, column], "{found}");
    }
}

#[test]
fn a_circle_is_named_and_an_old_value_breaks_it() {
    let machine = "input go;
        term a: bool = !b;
        term b: bool = c;
        term c: bool initially false { true on go && a; }";
    let found = finding(&check(machine).exits(1), "circular-definition");
    assert_eq!(
        found["message"],
        "the definitions are circular: a -> b -> c -> a"
    );
    check(&replaced(machine, "&& a", "when a")).exits(0);
}

#[test]
fn all_faulty_rows_are_reported_with_a_likely_name() {
    let machine = SIGN.replace("when x", "when xx").replace("d x", "d xs");
    let run = with(&machine).run(&["spec", "check", "m.machine"]).exits(1);
    assert_eq!(run.stdout.matches("did you mean `xs`?").count(), 3);
}

#[test]
fn a_missing_case_has_a_witness() {
    let gappy = replaced(SIGN, "x > 0", "x > 1");
    let found = finding(&check(&gappy).exits(1), "missing-case");
    assert_eq!(found["witness"], json!({ "x": 1 }));
    let run = with(&gappy).run(&["spec", "check", "m.machine"]);
    run.prints("no row of `sign` holds when `x >= 0 && x != 0 && x <= 1`")
        .prints("witness: x = 1");
    check(&format!("{gappy} assume not_one: x != 1;")).exits(0);
}

#[test]
fn overlapping_rows_have_a_witness() {
    let found = finding(
        &check(&replaced(SIGN, "x > 0", "x >= 0")).exits(1),
        "overlap",
    );
    assert_eq!(
        (&found["witness"], &found["line"]),
        (&json!({ "x": 0 }), &json!(7))
    );

    let harmless = replaced(SIGN, "1 when x > 0;", "1 when x > 0; 1 when x == 5;");
    let found = finding(&check(&harmless).exits(0), "overlap");
    assert_eq!(
        (text(&found["severity"]), &found["witness"]),
        ("warning", &json!({ "x": 5 }))
    );
}

#[test]
fn overlapping_transitions_have_a_witness_and_stop_all_proofs() {
    let machine = replaced(LAMP, "volts > 240", "volts >= 240") + "assert obvious: volts >= 0;";
    let run = check(&machine).exits(1);
    let witness =
        json!({ "old(switch)": false, "switch": true, "old(volts)": 240, "old(lamp)": "Off" });
    assert_eq!(finding(&run, "overlap")["witness"], witness);
    assert_eq!(
        finding(&run, "unspecified")["trace"][2]["expected"]["lamp"],
        json!(null)
    );
    assert_eq!(verdicts(&run), ["obvious incomplete"]);
}

#[test]
fn events_overlap_unless_there_is_one_input() {
    let machine = "monitored a: bool initially false; monitored b: bool initially false;
        term last: u8 initially 0 { 1 on @T(a); 2 on @T(b); }";
    let witness = json!({ "old(a)": false, "a": true, "old(b)": false, "b": true });
    assert_eq!(
        finding(&check(machine).exits(1), "overlap")["witness"],
        witness
    );
    check(&format!("{machine} assume one input;")).exits(0);
}

#[test]
fn an_unreachable_mode_is_found() {
    let run = check(&replaced(LAMP, "u16", "u16 in 0..=240")).exits(1);
    assert_eq!(
        finding(&run, "unreachable-mode")["message"],
        "the mode `Broken` of `lamp` is unreachable"
    );
    assert_eq!(finding(&run, "dead-row")["line"], 8);
}

#[test]
fn assertions_on_one_state_and_on_two_are_proved_and_their_twins_refuted() {
    let machine = format!(
        "{LAMP}
        assert lit: lamp == On => switch;
        assert lit_twin: switch => lamp == On;
        assert stays: old(lamp) == Broken => lamp == Broken;
        assert stays_twin: old(lamp) == On => lamp == On;
        assert at_start_twin: lamp != Off;"
    );
    let run = check(&machine).exits(1);
    let expected = [
        "lit proved",
        "lit_twin refuted",
        "stays proved",
        "stays_twin refuted",
        "at_start_twin refuted",
    ];
    assert_eq!(verdicts(&run), expected);
    let lengths = list(&run, "findings")
        .into_iter()
        .map(|it| it["trace"].as_array().unwrap().len());
    assert_eq!(Vec::from_iter(lengths), [3, 3, 1]);
}

#[test]
fn a_trace_is_a_scenario_that_breaks_the_assertion() {
    let project = with(&replaced(
        &example("counter/counter.machine"),
        "i < max",
        "i <= max",
    ));
    let found = finding(&project.json(&["spec", "check", "m.machine"]), "refuted");
    project.write("it.scenario", text(&found["scenario"]));
    let run = project.run(&["spec", "simulate", "m.machine", "it.scenario"]);
    run.exits(1)
        .prints("step 13 breaks `in_range`")
        .prints("i = 7");
}

#[test]
fn an_invariant_that_nobody_wrote_is_inferred() {
    let machine = "enum Phase { Filling, Full } input pour(amount: u32 in 0..=1000000);
        var level: u32 initially 0; var spilt: bool initially false;
        chart phase: Phase initially Filling {
            Filling -> Filling on pour when level < 5000000 { level = level + pour.amount; }
            Filling -> Full on pour when level >= 5000000;
            Full -> Full on pour { if level < 5000000 { spilt = true; } }
        }
        assert dry: !spilt;";
    assert_eq!(verdicts(&check(machine).exits(0)), ["dry proved"]);
    let twin = replaced(machine, "if level <", "if level <=");
    assert_eq!(verdicts(&check(&twin).exits(1)), ["dry refuted"]);
}

#[test]
fn what_holds_only_without_overflow_is_refuted_far_beyond_the_depth() {
    let machine = "input tick; term count: i8 initially 0 { count + 1 on tick; } assert positive: count >= 0;";
    let run = check(machine).exits(1);
    let scenario =
        "start;  // count = 0\nrepeat 127 tick;  // count = 127\nstep tick;  // count = -128\n";
    assert_eq!(finding(&run, "refuted")["scenario"], scenario);
    assert_eq!(finding(&run, "wraps")["scenario"], scenario);
    let saturating = replaced(machine, "count + 1", "saturating_add(count, 1)");
    assert_eq!(codes(&check(&saturating).exits(0)), [""; 0]);
}

#[test]
fn a_small_machine_is_searched_when_induction_fails() {
    let machine = "input tick; term n: u8 initially 1 { (n * 5 + 2) % 64 on tick when n < 40; 1 on tick when n >= 40; } assert claim: n != 3;";
    assert_eq!(
        list(&check(machine).exits(0), "assertions")[0]["how"],
        "in every reachable state"
    );
    assert_eq!(
        verdicts(&check(&replaced(machine, "!= 3", "!= 59"))),
        ["claim refuted"]
    );
}

#[test]
fn a_limit_is_incomplete_and_no_pass() {
    // Neither a random run nor a search of the states comes upon the code.
    let machine = "input enter(code: u32);
        term count: u8 initially 0 { count + 1 on enter && enter.code - 1000003 == 7654321; }
        assert claim: count < 6;";
    let project = with(machine);
    let run = project
        .json(&["spec", "check", "m.machine", "--depth=5"])
        .exits(1);
    assert_eq!(run.document()["outcome"], "incomplete");
    assert_eq!(verdicts(&run), ["claim incomplete"]);
    assert!(text(&finding(&run, "incomplete")["message"]).contains("up to 5 steps"));
    let deeper = project.json(&["spec", "check", "m.machine", "--depth=6"]);
    assert_eq!(verdicts(&deeper), ["claim refuted"]);
    let bounded = replaced(machine, "7654321", "7654321 when count < 5");
    assert_eq!(verdicts(&check(&bounded).exits(0)), ["claim proved"]);
}

#[test]
fn a_declared_range_is_an_assertion() {
    assert_eq!(
        verdicts(&check(&ticker("u8 in 0..=3", 3, "true")).exits(0)),
        ["count proved", "claim proved"]
    );
    assert_eq!(
        verdicts(&check(&ticker("u8 in 0..=3", 4, "true")).exits(1)),
        ["count refuted", "claim proved"]
    );
}

#[test]
fn nothing_is_proved_without_runs() {
    for assumption in ["volts > 0", "volts > old(volts) && volts < old(volts)"] {
        let run = check(&format!(
            "{LAMP} assume odd: {assumption}; assert never: old(switch) && false;"
        ))
        .exits(1);
        finding(&run, "contradictory-assumptions");
        assert_eq!(verdicts(&run), ["never incomplete"]);
    }
}

#[test]
fn nothing_is_proved_of_a_value_in_a_gap() {
    let machine = replaced(SIGN, "x > 0", "x > 1")
        + "assert small: sign <= 1; assert elsewhere: x == 1 || sign <= 1;";
    assert_eq!(
        verdicts(&check(&machine).exits(1)),
        ["small incomplete", "elsewhere proved"]
    );
}

#[test]
fn another_solver_gives_the_same_verdicts() {
    let project = with(&format!(
        "{LAMP} assert lit: lamp == On => switch; assert twin: lamp != Broken;"
    ));
    for flags in [
        &["--solver=z3"][..],
        &["--solver=cvc5"],
        &["--solver=cvc5", "--cross-check"],
    ] {
        let run = project.json(&[&["spec", "check", "m.machine"], flags].concat());
        assert_eq!(verdicts(&run), ["lit proved", "twin refuted"]);
    }
}

#[test]
fn only_a_range_that_is_proved_excuses_a_gap() {
    let machine = "monitored a: u8 initially 0; term level: u8 in 0..=10 = min(a, 10);
        controlled alarm: bool { true when level == 10; false when level < 10; }
        term held: u8 in 0..=10 initially 0 { level on @C(a); }
        controlled was: bool { true when held == 10; false when held < 10; }";
    check(machine).exits(0);
    let project = with(&replaced(machine, "min(a, 10)", "a"));
    project
        .run(&["spec", "generate", "m.machine"])
        .refuses("no row of `was` holds");
}

#[test]
fn assumptions_that_end_every_run_get_a_warning() {
    let machine = "monitored now: u8 initially 0; assume ticks: now == old(now) + 1;";
    assert_eq!(codes(&check(machine).exits(0)), [""; 0]);
    assert_eq!(
        codes(&check(&format!("{machine} assume slip: now <= 1;"))),
        ["short-runs"]
    );
}

#[test]
fn a_random_run_refutes_what_lies_beyond_the_depth() {
    let machine =
        "input tick(noise: u32); term n: u32 initially 0 { n + 1 on tick; } assert few: n < 50;";
    assert_eq!(verdicts(&check(machine)), ["few refuted"]);
}
