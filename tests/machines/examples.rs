//! The examples' specifications, and their generated files.

use std::process::Command;

use super::{codes, verdicts};
use crate::project::{COMMAND, Project, Run, repository};

#[test]
fn their_assertions_are_proved() {
    for name in ["counter/counter", "injection/injection", "tokeneer/door"] {
        let file = repository().join(format!("examples/{name}.machine"));
        let run = Project::empty()
            .json(&["spec", "check", file.to_str().unwrap()])
            .exits(0);
        assert_eq!(codes(&run), [""; 0]);
        assert!(
            verdicts(&run).len() >= 3 && verdicts(&run).iter().all(|it| it.ends_with(" proved"))
        );
    }
}

#[test]
#[cfg(unix)]
fn their_generated_files_are_current() {
    let mut script = Command::new(repository().join("scripts/generate-examples"));
    Run::of(script.arg("--check").env("CARGO_OBLIGATIONS", COMMAND)).exits(0);
}

#[test]
fn the_manual_s_machine_passes_and_its_scenario_and_mapping_fit_it() {
    let page = std::fs::read_to_string(repository().join("docs/machines.md")).unwrap();
    let blocks = |language: &str| {
        let starts = page
            .split(&format!("```{language}\n"))
            .skip(1)
            .map(str::to_owned)
            .collect::<Vec<_>>();
        Vec::from_iter(
            starts
                .iter()
                .map(|it| it.split("```").next().unwrap().to_owned()),
        )
    };
    let (texts, tomls, project) = (blocks("text"), blocks("toml"), Project::empty());
    project
        .write("door.machine", &texts[0])
        .write("late.scenario", &texts[1]);
    project.write("door.mapping.toml", &tomls[..2].concat());
    project.run(&["spec", "check", "door.machine"]).exits(0);
    project
        .run(&["spec", "simulate", "door.machine", "late.scenario"])
        .exits(0);
    project
        .run(&["spec", "generate", "door.machine"])
        .exits(0)
        .prints("defines(\"latch_as_tabled\")");
    project
        .run(&["tests", "door.machine"])
        .exits(0)
        .prints("door.unlock(now, unlock_open)");
}
