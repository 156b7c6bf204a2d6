//! The goals of generated tests, and their vectors.

use serde_json::{Value, json};

use super::{codes, example, finding, list, text, with};
use crate::project::Run;

fn generate(machine: &str, flags: &[&str]) -> Run {
    with(machine).json(&[&["tests", "m.machine"], flags].concat())
}

fn goals(run: &Run, criterion: &str, status: &str) -> Vec<Value> {
    let mut goals = list(run, "goals");
    goals.retain(|it| it["criterion"] == criterion && it["status"] == status);
    goals
}

/// The steps of the test of each covered goal.
fn runs(run: &Run, goals: &[Value]) -> Vec<Vec<Value>> {
    let tests = list(run, "tests");
    let steps =
        |goal: &Value| tests.iter().find(|it| it["name"] == goal["test"]).unwrap()["steps"].clone();
    goals
        .iter()
        .map(|it| steps(it).as_array().unwrap().clone())
        .collect()
}

#[test]
fn the_grant_model_has_thirty_positive_paths_and_its_gaps_are_reported() {
    let run = generate(&example("grant/grant.machine"), &[]).exits(0);
    let mut paths = goals(&run, "path", "covered");
    paths.retain(|it| it["effect"] == "grant_obj_priv_OK = true");
    let mut kinds = Vec::from_iter(runs(&run, &paths).iter().map(|steps| {
        let (inputs, expected) = (&steps[0]["inputs"], &steps[0]["expected"]);
        assert_eq!(expected["grant_obj_priv_OK"], true);
        format!(
            "{} {} {}",
            inputs["grantor"] == inputs["selectedObjOwner"],
            inputs["granteeType"],
            inputs["selectedObjPriv"]
        )
    }));
    kinds.sort();
    kinds.dedup();
    assert_eq!((paths.len(), kinds.len()), (30, 2 * 3 * 5));

    // The paper's rule, in other words than the tables'.
    let mut refusals = 0;
    for test in list(&run, "tests") {
        let (it, expected) = (&test["steps"][0]["inputs"], &test["steps"][0]["expected"]);
        let holds = it["GRANT_OPTION"] == true && it["selectedObjPriv"] == it["grantedObjPriv"];
        let is_allowed = it["grantor"] == it["selectedObjOwner"] || holds;
        assert_eq!(expected["grant_obj_priv_OK"], is_allowed, "{test}");
        refusals += usize::from(!is_allowed);
    }
    assert!(refusals >= 20);
    assert!(
        !goals(&run, "negation", "covered").is_empty()
            && !goals(&run, "negation", "unspecified").is_empty()
    );
    assert!(goals(&run, "boundary", "covered").len() >= 50);

    let gaps = list(&run, "findings");
    assert_eq!(codes(&run), ["missing-case"; 6]);
    let is_public = |it: &&Value| {
        text(&it["message"]).contains("`grant_obj_priv_OK`")
            && it["witness"]["granteeType"] == "PUBLIC"
            && it["witness"]["grantor"] != it["witness"]["grantee"]
    };
    assert_eq!(
        gaps.iter().find(is_public).unwrap()["witness"]["has_grantable_obj_privs"],
        false
    );
}

const BAND: &str = "monitored x: i16 in -500..=500; monitored free: u8 in 3..=9;
    controlled inside: bool { true when x > -10 && x <= 20; false otherwise; }";

#[test]
fn vectors_are_at_each_edge_and_at_the_ends_of_free_inputs() {
    let run = generate(BAND, &[]).exits(0);
    let vectors = Vec::from_iter(list(&run, "tests").iter().map(|it| it["steps"][0].clone()));
    let has = |name: &str, value: i32| vectors.iter().any(|it| it["inputs"][name] == value);
    assert!(
        [-500, -11, -10, -9, 19, 20, 21, 500]
            .iter()
            .all(|it| has("x", *it))
    );
    assert!(has("free", 3) && has("free", 9));
    for vector in &vectors {
        assert_eq!(
            vector["expected"]["inside"],
            (-9..=20).contains(&vector["inputs"]["x"].as_i64().unwrap())
        );
    }
}

#[test]
fn csv_has_the_same_vectors_as_json() {
    let project = with(BAND);
    let tests = list(&project.json(&["tests", "m.machine"]), "tests");
    let csv = project
        .run(&["tests", "m.machine", "--format=csv"])
        .exits(0)
        .stdout;
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    assert_eq!(
        Vec::from_iter(reader.headers().unwrap().iter().skip(5)),
        ["x", "free", "inside"]
    );
    let records = Vec::from_iter(reader.records().map(Result::unwrap));
    assert_eq!(records.len(), tests.len());
    for (record, test) in records.iter().zip(&tests) {
        let step = &test["steps"][0];
        let expected = [
            text(&test["name"]).to_owned(),
            step["inputs"]["x"].to_string(),
            step["expected"]["inside"].to_string(),
        ];
        assert_eq!([&record[0], &record[5], &record[7]], expected);
        assert!(!record[4].starts_with(['-', '=', '+', '@']));
    }
}

#[test]
fn a_contradictory_path_is_reported() {
    let machine = "monitored x: u8; monitored on_duty: bool;
        term high: bool = x > 9;
        controlled y: bool { true when high && (x < 5 || on_duty); false when !high || !on_duty; }";
    let run = generate(machine, &[]).exits(0);
    assert_eq!(
        finding(&run, "contradictory-path")["message"],
        "contradictory path `x > 9 && x < 5`"
    );
    assert_eq!(goals(&run, "path", "infeasible").len(), 1);
}

#[test]
fn each_transition_gets_a_shortest_run_and_each_mutant_a_visible_difference() {
    let run = generate(&example("counter/counter.machine"), &[]).exits(0);
    let transitions = goals(&run, "transition", "covered");
    let phases = |steps: &Vec<Value>| {
        json!(Vec::from_iter(
            steps.iter().map(|it| &it["expected"]["phase"])
        ))
    };
    let expected = [
        json!(["idle", "incrementing"]),
        json!(["idle", "incrementing", "idle"]),
    ];
    assert_eq!(
        Vec::from_iter(runs(&run, &transitions).iter().map(phases)),
        expected
    );

    // Only the seventh increment tells `<` from `<=`.
    let mut mutants = goals(&run, "mutant", "covered");
    mutants.retain(|it| it["purpose"] == "i < max becomes i <= max");
    let steps = &runs(&run, &mutants)[0];
    assert_eq!(
        (steps.len(), &steps[13]["expected"]["value.v"]),
        (14, &json!(0))
    );
    let equivalent = goals(&run, "mutant", "infeasible");
    assert_eq!(
        json!(Vec::from_iter(equivalent.iter().map(|it| &it["purpose"]))),
        json!(["i < max becomes i != max"])
    );
}

#[test]
fn a_fault_in_hidden_state_is_followed_to_an_output() {
    let machine = "input arm; input wait; input fire; enum S { Safe, Armed, Ready } output shot;
        chart s: S initially Safe {
            Safe -> Armed on arm; Armed -> Ready on wait; Ready -> Safe on fire { emit shot; }
        }";
    let run = generate(machine, &[]).exits(0);
    let mut mutants = goals(&run, "mutant", "covered");
    mutants.retain(|it| it["purpose"] == "Safe becomes Armed" && it["line"] == 4);
    // The last is the target of the third transition, which takes a second round to show.
    assert_eq!(runs(&run, &mutants).last().unwrap().len(), 6);
}

#[test]
fn a_seed_repeats_exactly_and_another_differs() {
    let with_seed = |seed| {
        with(BAND)
            .run(&["tests", "m.machine", "--seed", seed])
            .exits(0)
            .stdout
    };
    assert_eq!(with_seed("7"), with_seed("7"));
    assert_ne!(with_seed("7"), with_seed("8"));
}

#[test]
fn a_limit_is_incomplete_and_the_other_tests_are_still_given() {
    let machine = "input tick(noise: u32); term n: u32 initially 0 { n + 1 on tick; } controlled late: bool = n > 5000;";
    let run = generate(machine, &["--depth=3"]).exits(1);
    assert_eq!(run.document()["complete"], false);
    assert_eq!(goals(&run, "path", "incomplete")[0]["purpose"], "n > 5000");
    generate(
        machine,
        &["--depth=1", "--no-mutants", "--allow-incomplete"],
    )
    .exits(0);
    assert!(!list(&run, "tests").is_empty() && run.stderr.contains("the tests are incomplete"));

    generate(
        "monitored x: u8; controlled y: u8 = x; assume no: x < 0;",
        &[],
    )
    .exits(1);
}
