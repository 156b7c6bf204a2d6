//! `policy apply`, `explain` and `automaton`, and what a report says when the source has drifted.

use std::fs;

use super::{applied, assert_halts, build_quickly, play, policy_row, read, text};
use crate::project::Project;

const DOOR: &str = "\
// A door.
fn unlock() {}

/// Swings it.
fn open( ) { println!(\"open\"); } // Odd spacing.

fn main() {
    for line in std::io::stdin().lines() {
        match line.unwrap().as_str() {
            \"unlock\" => unlock(),
            _ => open(),
        }
    }
}
";

const POLICY: &str = "\
/// The door opens only after it is unlocked.
policy door {
    events unlock, open;
    regex (unlock+ open)^w | (unlock+ open)* unlock^w;
}
bind code {
    on call unlock() => unlock;
    on call open() => open;
}
enforce door by code;
";

#[test]
fn apply_previews_checks_writes_once_and_takes_back() {
    let project = Project::workspace("");
    let (main, module) = (
        "crates/swing/src/main.rs",
        "crates/swing/src/orhalt_policies.rs",
    );
    project.binary("swing", "", DOOR);
    project.write("crates/swing/policies/door.policy", POLICY);
    let row = policy_row(&project.json(&[]).exits(1), "door");
    assert_eq!(row["cause"]["code"], "policy-drift");

    let preview = project.run(&["policy", "apply", "--diff"]).exits(0);
    preview.prints("+#[orhalt::requires(\"policy.door.open\")]");
    let check = project.run(&["policy", "apply", "--check"]).exits(1);
    assert!(check.stderr.contains(main));
    assert_eq!(read(&project, main), DOOR);

    project.run(&["policy", "apply"]).exits(0);
    let written = [main, module].map(|it| read(&project, it));
    assert!(
        DOOR.lines()
            .all(|line| written[0].lines().any(|it| it == line))
    );
    project.run(&["policy", "apply", "--check"]).exits(0);
    project.run(&["policy", "apply"]).exits(0);
    assert_eq!([main, module].map(|it| read(&project, it)), written);

    let run = project.json(&[]).exits(0);
    assert_eq!(run.statuses(), ["{program} policy.door checked"]);
    assert_eq!(
        run.rows()[0]["text"],
        "The door opens only after it is unlocked."
    );
    let binary = build_quickly(&project, "swing");
    play(&project, &binary, "unlock\nopen\n")
        .exits(0)
        .prints("open");
    let forced = play(&project, &binary, "open\n");
    assert_halts(&forced, "door");
    assert_eq!(forced.stdout, "");

    fs::remove_dir_all(project.path("crates/swing/policies")).unwrap();
    let errors = project.json(&[]).exits(1).document()["errors"].clone();
    assert_eq!(errors[0]["code"], "policy-drift");
    project.run(&["policy", "apply"]).exits(0);
    assert_eq!(read(&project, main), DOOR);
    assert!(!project.path(module).exists());
}

#[test]
fn a_function_that_a_macro_writes_is_not_passed_over() {
    let policy = POLICY.replace("call open()", "call open*()");
    let made = "macro_rules! make { ($name:ident) => { pub fn $name() {} } }\nmake!(open_wide);\n";
    let project = applied("hidden", &format!("{DOOR}{made}"), &policy);
    let row = policy_row(&project.json(&[]).exits(1), "door");
    assert_eq!(row["cause"]["code"], "unbound-function");
    assert!(text(&row["reason"]).contains("hidden::open_wide"));
    let sign = ["sign", "policy.door", "--reason=it is fine", "--by=test"];
    project.run(&sign).refuses("is about the whole program");
}

#[test]
fn faulty_files_are_named_with_their_places_and_change_nothing() {
    let project = Project::workspace("");
    project.binary("faulty", "", DOOR);
    project.write(
        "crates/faulty/loop.policy",
        "import \"policies/door.policy\";",
    );
    let deep = format!("regex {}open{};", "(".repeat(100_000), ")".repeat(100_000));
    let regex = "regex (unlock+ open)^w | (unlock+ open)* unlock^w;";
    let large = "regex any* open any{40};";
    for (old, new, causes) in [
        (
            "(unlock+ open)^w",
            "(unlock+ opne)^w",
            ["`opne`", "door.policy:4:20"],
        ),
        (
            "(unlock+ open)^w",
            "(unlock+ open(x))^w",
            ["`open`", "door.policy:4:20"],
        ),
        (
            "call open()",
            "call opens()",
            ["no function", "door.policy:8:13"],
        ),
        (
            "/// The door",
            "import \"../loop.policy\";\n/// The door",
            ["import", "loop.policy"],
        ),
        (
            "/// The door",
            "format 2;\n/// The door",
            ["format", "door.policy:1:"],
        ),
        (regex, &deep, ["deep", "door.policy:4:"]),
        (regex, large, ["more than", "door.policy:"]),
    ] {
        project.write(
            "crates/faulty/policies/door.policy",
            &POLICY.replacen(old, new, 1),
        );
        for cause in causes {
            project.run(&["policy", "apply"]).refuses(cause);
        }
        assert_eq!(read(&project, "crates/faulty/src/main.rs"), DOOR);
    }
    project.run(&[]).refuses("door.policy:");
}

#[test]
fn a_configuration_that_maps_the_policy_to_true_fails_with_a_witness() {
    let policy = POLICY.replace(
        "door by code;",
        "door by lax then code;\nmap lax { unlock -> unlock | nothing; }",
    );
    let project = applied("lax", DOOR, &policy);
    let row = policy_row(&project.json(&["policy", "verify"]).exits(1), "door");
    assert_eq!(row["cause"]["code"], "vacuous-policy");
    assert!(text(&row["reason"]).contains("`open`"), "{row:#}");

    let levels = project.run(&["policy", "explain"]).exits(0);
    levels
        .prints("The door opens only")
        .prints("lax")
        .prints("monitor");
    project
        .run(&["policy", "explain", "door", "--dot"])
        .exits(0)
        .prints("digraph");
    project
        .run(&["policy", "explain", "dor"])
        .refuses("did you mean `door`?");
}

#[test]
fn a_formula_becomes_an_automaton_outside_any_workspace() {
    let project = Project::empty();
    let translate = |formula| project.run(&["policy", "automaton", "--ltl", formula]);
    let run = translate("G(a -> F b)").exits(0);
    run.prints("HOA: v1")
        .prints("AP: 2 \"a\" \"b\"")
        .prints("Acceptance: 1 Inf(0)");
    translate("G(a -> )").refuses("at character 8");
}

#[test]
fn a_requirement_cites_a_policy_in_a_whole_run_and_in_shards() {
    let project = applied("cited", DOOR, POLICY);
    let requirement = "format = 1\n[[requirement]]\nid = \"R1\"\ntext = \"No forced entry.\"\nobligations = [\"policy.door\"]\n";
    project.write("obligations.toml", requirement);
    let whole = project.json(&[]).exits(0);
    assert_eq!(whole.document()["requirements"][0]["met"], true);
    assert_eq!(whole.document()["warnings"], serde_json::json!([]));
    for number in ["1", "2"] {
        let shard = project.run(&["--shard", &format!("{number}/2")]).exits(0);
        project.write(number, &shard.stdout);
    }
    project.json(&["merge", "1", "2"]).equals(&whole);
    project.run(&["--deny", "checked"]).exits(1);
}

#[test]
fn what_no_monitor_would_halt_is_not_checked_in_silence() {
    let project = Project::workspace("");
    project.package("unheard", "", "pub fn ask() {}\npub fn answer() {}\n");
    let policies = "
        policy must { events ask; ltl F ask; }
        policy answers { events ask, answer; ltl G(ask -> F answer); }
        policy settles { events ask, answer; regex (ask | answer)* answer^w; }
        policy forgotten { events ask; regex ask; }
        bind one { on call ask() => ask; }
        bind two { on call ask() => ask; on call answer() => answer; }
        enforce must by one;
        enforce answers by two;
        enforce settles by two;";
    project.write("crates/unheard/policies/main.policy", policies);
    project.write("policies/stray.policy", POLICY);
    project.run(&["policy", "apply"]).exits(0);
    let run = project.json(&[]).exits(1);
    assert_eq!(policy_row(&run, "answers")["status"], "checked");
    for (name, words) in [
        ("must", "without any bound call"),
        ("settles", "never halts"),
    ] {
        let row = policy_row(&run, name);
        assert_eq!(row["status"], "open");
        assert!(text(&row["reason"]).contains(words), "{row:#}");
    }
    let run = run.prints("for ever without what `answers` still owes");
    let warnings = run.document()["warnings"].as_array().unwrap().clone();
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|it| text(&it["message"]))),
        [
            "nothing enforces the policy `forgotten`",
            "no package reads `policies/stray.policy`"
        ]
    );

    project.write("crates/unheard/src/main.rs", "fn main() {}\n");
    project.run(&["policy", "apply"]).exits(0);
    let run = project.json(&[]).exits(1);
    assert_eq!(policy_row(&run, "must")["status"], "checked");
    let binary = build_quickly(&project, "unheard");
    assert_halts(&play(&project, &binary, ""), "must");
}
