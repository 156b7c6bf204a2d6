//! `spec simulate` and `spec graph`.

use serde_json::json;

use super::{codes, example, finding, list, replaced, with};
use crate::project::Run;

fn play(machine: &str, scenario: &str, flags: &[&str]) -> Run {
    let project = with(machine);
    project.write("it.scenario", scenario);
    project.run(&[&["spec", "simulate", "m.machine", "it.scenario"], flags].concat())
}

#[test]
fn each_step_is_shown_with_what_it_changes() {
    let scenario = "step now = 5, unlock(150, 10); expect latch == Unlocked;
        step position = Open; repeat 2 now = 165; expect alarm && old(alarm);";
    let run = play(&example("tokeneer/door.machine"), scenario, &[]).exits(0);
    let expected = "start;  // latch_timeout = 0, alarm_timeout = 0, latch = Locked, alarm = false
step now = 5, unlock(150, 10);  // latch_timeout = 155, alarm_timeout = 165, latch = Unlocked
step position = Open;
step now = 165;  // latch = Locked, alarm = true
step;

passed: 0 errors, 0 warnings
";
    assert_eq!(run.stdout, expected);
}

#[test]
fn a_chart_runs_its_actions_in_order_and_drops_other_events() {
    let machine = "enum S { A, B } input go(by: u8); input other; output said(n: u8);
        var n: u8 initially 1;
        chart s: S initially A {
            A -> B on go when n < 5 { n = n + go.by; }
            B -> B on go;
            enter A { n = n * 2; }
            enter B { n = n * 10; emit said(n); }
        }
        controlled heard: u8 initially 0 { said.n on said; }";
    let run = play(
        machine,
        "step other; step go(1); step go(0); step;",
        &["--format=json"],
    );
    let steps = Vec::from_iter(list(&run, "steps").iter().map(|it| it["expected"].clone()));
    let expected = json!([
        { "s": "A", "n": 2, "said": false, "heard": 0 },
        { "s": "A", "n": 2, "said": false, "heard": 0 },
        { "s": "B", "n": 30, "said": true, "said.n": 30, "heard": 30 },
        { "s": "B", "n": 44, "said": true, "said.n": 44, "heard": 44 },
        { "s": "B", "n": 44, "said": false, "heard": 44 },
    ]);
    assert_eq!(json!(steps), expected);
}

#[test]
fn broken_assertions_and_expectations_are_reported_with_their_steps() {
    let machine = replaced(
        &example("tokeneer/door.machine"),
        "now                                     on lock",
        "now + 1 on lock",
    );
    let run = play(
        &machine,
        "step now = 1; step lock; step lock; expect latch == Locked;",
        &["--format=json"],
    )
    .exits(1);
    assert_eq!(codes(&run), ["refuted", "refuted", "unexpected"]);
    assert_eq!(
        list(&run, "findings")[1]["message"],
        "step 2 breaks `locks_when_told`"
    );
    let unexpected = finding(&run, "unexpected");
    assert_eq!(
        (&unexpected["step"], &unexpected["witness"]["latch_timeout"]),
        (&json!(3), &json!(2))
    );
}

#[test]
fn a_gap_is_reported_and_not_filled() {
    let machine = "monitored x: u8; controlled y: bool { true when x > 1; false when x < 1; }";
    play(machine, "start x = 0; step x = 1;", &[])
        .exits(1)
        .prints("step x = 1;  // y = ?");
    play(machine, "start x = 0; step x = 2;", &[]).exits(0);
}

#[test]
fn what_is_no_run_is_refused() {
    let door = example("tokeneer/door.machine");
    for (scenario, cause) in [
        (
            "step now = 5; step now = 4;",
            "step 2 breaks `time_goes_forward`",
        ),
        (
            "step unlock(2001, 0);",
            "step 1 breaks the range of `unlock.open`",
        ),
        ("step unlock(1);", "`unlock` takes 2 arguments"),
        ("step lock, unlock(1, 1);", "at most one input event"),
        ("step latch = Locked;", "neither monitored nor an input"),
        ("step positon = Open;", "did you mean `position`?"),
        ("start now = 3;", "`now` is initially 0"),
        ("step; start;", "found `start`"),
        ("expect @T(alarm);", "the start has no old state"),
        ("repeat 99999999999 lock;", "has at most"),
    ] {
        play(&door, scenario, &[]).refuses(cause);
    }
    play("monitored x: u8;", "step x = 1;", &[]).refuses("`x` has no first value");
}

#[test]
fn the_graph_has_the_dependencies_and_the_modes() {
    let machine = replaced(
        &example("injection/injection.machine"),
        "@T(water < LOW)",
        "@T(water /* \"\\ */ < LOW)",
    );
    let run = with(&machine).run(&["spec", "graph", "m.machine"]).exits(0);
    assert!(!run.stdout.contains("\"water\" -> \"injecting\""));
    run.prints("\"water\" -> \"pressure\";")
        .prints("\"overridden\" -> \"injecting\";")
        .prints("\"start of pressure\" -> \"pressure.TooLow\";")
        .prints(r#""pressure.High" -> "pressure.TooLow" [label="@T(water /* \"\\ */ < LOW)"];"#);
}
