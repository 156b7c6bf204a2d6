//! Generated Rust: proofs against it, and runs of generated tests.

use std::fs;

use serde_json::json;

use super::{example, list, replaced, text, with};
use crate::project::{Project, Run};

/// A row reads an argument also where its event does not occur.
const DEPOSIT: &str = "machine deposit; input pay(amount: u8); input tick;
    term total: u8 initially 0 { saturating_add(total, pay.amount) on pay || tick; }";

const DEPOSIT_MAPPING: &str = r#"format = 1
[[predicate]]
name = "total_as_tabled"
parameters = "total: u8, is_paid: bool, amount: u8, result: u8"
says = ["total"]
values = { "old(total)" = "total", pay = "is_paid", tick = "!is_paid", "pay.amount" = "amount", total = "result" }
"#;

const DEPOSITS: &str = r#"mod deposit;
#[satisfies("total_as_tabled")]
pub fn deposit(total: u8, is_paid: bool, amount: u8) -> u8 {
    if is_paid { total.saturating_add(amount) } else { total }
}"#;

#[test]
fn inconsistent_tables_give_no_code() {
    with(&example("grant/grant.machine"))
        .run(&["spec", "generate", "m.machine"])
        .refuses("missing-case");
}

#[test]
fn code_is_proved_against_tables_and_a_fault_or_a_changed_table_is_not() {
    let source = example("injection/src/lib.rs") + "pub mod counter; pub mod turnstile;" + DEPOSITS;
    let project = Project::library("injected", &source);
    for file in ["injection.machine", "injection.mapping.toml"] {
        project.write(file, &example(&format!("injection/{file}")));
    }
    project.write("counter.machine", &example("counter/counter.machine"));
    project.write("turnstile.machine", include_str!("formats/1.machine"));
    project
        .write("deposit.machine", DEPOSIT)
        .write("deposit.mapping.toml", DEPOSIT_MAPPING);
    for (machine, module) in [
        ("deposit", "deposit"),
        ("injection", "tables"),
        ("counter", "counter"),
        ("turnstile", "turnstile"),
    ] {
        let out = format!("--out=crates/injected/src/{module}.rs");
        project
            .run(&["spec", "generate", &format!("{machine}.machine"), &out])
            .exits(0);
    }
    let run = project.json(&[]).exits(0);
    let mut unproved = run.statuses();
    unproved.retain(|it| !it.ends_with(" proved"));
    assert_eq!(
        unproved,
        [
            "sense one_sensor_changes checked",
            "step turnstile_step_admitted checked"
        ]
    );
    for (function, obligation) in [
        ("sense", "steps_as_tabled"),
        ("step", "counter_step"),
        ("deposit", "total_as_tabled"),
        ("step", "turnstile_step"),
    ] {
        assert_eq!(run.row(function, obligation)["status"], "proved");
    }
    Run::of(
        std::process::Command::new("rustfmt")
            .args(["--check", "--edition=2024"])
            .arg(project.path("crates/injected/src/turnstile.rs")),
    )
    .exits(0);

    let faulty = replaced(&source, "if is_paid", "if true");
    let faulty = replaced(&faulty, "!was_high && !before.reset", "!before.reset");
    project.write(
        "crates/injected/src/lib.rs",
        &replaced(&faulty, "&& !self.is_blocked", "|| !self.is_blocked"),
    );
    let tables = fs::read_to_string(project.path("crates/injected/src/tables.rs")).unwrap();
    project.write(
        "crates/injected/src/tables.rs",
        &format!("// A licence.\n{tables}"),
    );
    let counter = fs::read_to_string(project.path("crates/injected/src/counter.rs")).unwrap();
    project.write(
        "crates/injected/src/counter.rs",
        &replaced(&counter, "let old_i = self.i;", "let old_i = self.value_v;"),
    );
    project.write(
        "injection.machine",
        &replaced(&example("injection/injection.machine"), "= 900", "= 800"),
    );
    let run = project.json(&[]).exits(1);
    assert_eq!(run.row("sense", "steps_as_tabled")["status"], "refuted");
    assert_eq!(
        run.row("is_injecting", "injects_as_tabled")["status"],
        "refuted"
    );
    assert_eq!(run.row("step", "counter_step")["status"], "checked");
    assert_eq!(run.row("deposit", "total_as_tabled")["status"], "refuted");
    let errors = Vec::from_iter(list(&run, "errors").iter().map(|it| it["message"].clone()));
    let expected = json!([
        "`crates/injected/src/counter.rs` is out of date: it has been edited",
        "`crates/injected/src/tables.rs` is out of date: `../../../injection.machine` has changed",
    ]);
    assert_eq!(json!(errors), expected);
    project
        .run(&[
            "spec",
            "generate",
            "injection.machine",
            "--out=crates/injected/src/tables.rs",
            "--check",
        ])
        .exits(1);
}

const LEVEL: &str = "monitored level: u8; controlled full: bool = level >= 200; controlled empty: bool = level == 0;";

const MAPPING: &str = r#"format = 1
[[predicate]]
name = "full_as_tabled"
parameters = "level: u8, result: bool"
says = ["full"]
values = { level = "level", full = "result" }

[tests]
skip = 'std::env::var("NO_TANK").ok()'
read = { full = "tank::is_full(level)" }
"#;

const DIFFERENCE: &str = r#"
[[tests.difference]]
variable = "full"
when = "level == 255"
value = "false"
reason = "255 is a broken sensor."
"#;

#[test]
fn a_run_is_evidence_in_the_report_and_proves_nothing() {
    let source = "mod tables;
        #[orhalt::satisfies(\"full_as_tabled\")]
        pub fn is_full(level: u8) -> bool { unsafe { *std::ptr::from_ref(&level) >= 200 && level != 255 } }";
    let project = Project::library("tank", source);
    project.write("tank.machine", &format!("machine tank; {LEVEL}"));
    let test = || {
        project.command(&[
            "tests",
            "tank.machine",
            "--out=crates/tank/tests/level.rs",
            "--run",
        ])
    };
    let map = |mapping: &str| {
        project.write("tank.mapping.toml", mapping);
        project
            .run(&[
                "spec",
                "generate",
                "tank.machine",
                "--out=crates/tank/src/tables.rs",
            ])
            .exits(0);
    };

    map(MAPPING);
    Run::of(&mut test())
        .exits(1)
        .prints("failed: `tank`")
        .prints("`full` in step 0")
        .prints("left: false right: true");

    map(&format!("{MAPPING}{DIFFERENCE}"));
    let skipped = Run::of(test().env("NO_TANK", "the tank is away")).exits(1);
    skipped
        .prints("0 tests passed")
        .prints("not tested: the tank is away");

    Run::of(&mut test())
        .exits(0)
        .prints("known difference: 255 is a broken sensor.");
    let run = project.json(&[]).exits(1);
    assert_eq!(run.statuses(), ["is_full full_as_tabled open"]);
    let suite = &list(&run, "tests")[0];
    assert_eq!(
        (text(&suite["outcome"]), &suite["unread_variables"]),
        ("passed", &json!(["empty"]))
    );
    assert_eq!(suite["obligations"], json!(["full_as_tabled"]));
    assert_eq!(
        (
            text(&suite["coverage"][0]["criterion"]),
            &suite["coverage"][0]["covered"]
        ),
        ("paths", &json!(4))
    );

    // Older tests of the same names do not stand in for ones that are not compiled.
    let stray = [
        "tests",
        "tank.machine",
        "--out=crates/tank/src/stray.rs",
        "--run",
        "--seed=1",
    ];
    project.run(&stray).refuses("cargo found none of the tests");

    let aborting = "if level == 199 { std::process::abort() } level >= 200";
    project.write(
        "crates/tank/src/lib.rs",
        &format!("pub fn is_full(level: u8) -> bool {{ {aborting} }}"),
    );
    Run::of(&mut test())
        .exits(1)
        .prints("the process ended")
        .prints("an earlier test ended the process");
}

#[test]
fn a_dependency_s_tables_must_be_current_too() {
    let project = Project::library("tabled", "pub mod tables;");
    let user = "#[orhalt::satisfies(\"tabled::full_as_tabled\")] pub fn is_full(level: u8) -> bool { level >= 200 }";
    project.package("tabled_user", "tabled = { path = \"../tabled\" }", user);
    project
        .write("tank.machine", &format!("machine tank; {LEVEL}"))
        .write("tank.mapping.toml", MAPPING);
    project
        .run(&[
            "spec",
            "generate",
            "tank.machine",
            "--out=crates/tabled/src/tables.rs",
        ])
        .exits(0);
    project.run(&["-p", "tabled_user"]).exits(0);
    project.write(
        "tank.machine",
        &format!("machine tank; {}", replaced(LEVEL, "200", "90")),
    );
    project
        .run(&["-p", "tabled_user"])
        .exits(1)
        .prints("spec-drift");
}
