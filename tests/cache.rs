//! The cache changes how long a run takes, and nothing else.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use crate::project::{Project, STOCK};

const CACHED: &[&str] = &["--format=json", "--cache-dir=kept"];

fn entries(project: &Project) -> Vec<PathBuf> {
    let entries = fs::read_dir(project.path("kept/v1")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn reports_are_the_same_from_run_to_run_and_at_any_number_of_jobs() {
    let project = Project::library("repeated", STOCK);
    let run = |jobs| project.logged(&["--format=json", "--no-cache", "--cache-dir=kept", jobs]);
    let first = run("-j1");
    for status in ["proved", "checked", "refuted", "open"] {
        assert_ne!(first.document()["summary"][status], 0, "no row is {status}");
    }
    for jobs in ["-j1", "-j2", "-j16"] {
        assert_eq!(run(jobs).equals(&first).solved(), first.solved());
    }
    assert!(!project.path("kept").exists());
}

#[test]
fn an_unchanged_program_is_not_examined_again() {
    let project = Project::library("unchanged", STOCK);
    let first = project.logged(CACHED);
    assert!(first.examined().contains("zeros"));
    assert!(project.logged(CACHED).equals(&first).examined().is_empty());

    project.run(&[]).exits(1);
    assert!(project.logged(&[]).exits(1).examined().is_empty());
}

#[test]
fn after_an_edit_only_what_depends_on_it_is_solved_again() {
    let project = Project::library("edited", STOCK);
    let first = project.logged(CACHED);
    assert!(first.solved().contains("middle") && first.solved().contains("zeros"));
    assert_eq!(first.row("scaled", "no_panic")["status"], "proved");

    // The edit moves every line, and breaks a caller whose own text is as before.
    let edited = format!("\n\n{}", STOCK.replace("b - a < 1000", "b - a < 1002"));
    project.package("edited", "", &edited);
    let second = project.logged(CACHED);
    assert_eq!(Vec::from_iter(second.solved()), ["limit", "scaled"]);
    assert_eq!(second.row("scaled", "no_panic")["status"], "refuted");
    second.equals(&project.json(&["--no-cache"]));
}

#[test]
fn another_profile_has_its_own_results() {
    let source = "#[orhalt::satisfies(\"larger\" = |x, result| result > x)]
        pub fn next(x: u8) -> u8 { x + 1 }";
    let project = Project::workspace("[profile.release.package.wrapping]\noverflow-checks = true");
    project.package("wrapping", "", source);
    assert_eq!(project.logged(CACHED).statuses(), ["next larger proved"]);
    let manifest = fs::read_to_string(project.path("Cargo.toml")).unwrap();
    project.write("Cargo.toml", &manifest.replace("true", "false"));
    assert_eq!(project.logged(CACHED).statuses(), ["next larger checked"]);
}

#[test]
fn a_cache_serves_another_machine() {
    let [here, there] = [(); 2].map(|()| Project::library("carried", STOCK));
    let first = here.logged(CACHED);
    fs::rename(here.path("kept"), there.path("kept")).unwrap();
    let second = there.logged_elsewhere(CACHED).equals(&first);
    assert!(second.stderr.contains("Checking carried"));
    assert!(second.examined().is_empty());
}

#[test]
fn damaged_entries_are_solved_again() {
    let project = Project::library("damaged", STOCK);
    let first = project.logged(CACHED);
    let paths = entries(&project);
    let sound = Vec::from_iter(paths.iter().map(|path| fs::read(path).unwrap()));
    let damages: [&dyn Fn(usize) -> Vec<u8>; 4] = [
        &|_| Vec::new(),
        &|at| sound[at][..sound[at].len() - 1].to_vec(),
        &|at| [&sound[at][..32], b"unsat\nunsat\nunsat\n"].concat(),
        &|at| sound[(at + 1) % sound.len()].clone(),
    ];
    for damage in damages {
        for (at, path) in paths.iter().enumerate() {
            fs::write(path, damage(at)).unwrap();
        }
        let again = project.logged(CACHED).equals(&first);
        assert!(again.solved().contains("zeros"));
    }
    assert!(project.logged(CACHED).equals(&first).examined().is_empty());
}

#[test]
fn runs_may_share_a_cache_and_be_killed() {
    let project = Project::library("crowded", STOCK);
    let alone = project.json(&["--no-cache"]);
    let mut killed = (project.command(CACHED).stdout(Stdio::null()))
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while entries(&project).is_empty() && killed.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(1));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert!(!entries(&project).is_empty());
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| project.run(CACHED).equals(&alone));
        }
    });
    assert!(project.logged(CACHED).equals(&alone).examined().is_empty());
}

#[test]
fn a_query_that_broke_the_solver_is_asked_again() {
    let project = Project::library("forgetful", STOCK);
    for _ in 0..2 {
        let starved = project.logged(&["--cache-dir=kept", "--solver-memory=1"]);
        assert!(starved.solved().contains("zeros"));
        starved.prints("ran out of memory");
    }
}

#[test]
fn every_query_is_saved_even_if_its_answer_is_known() {
    let project = Project::library("emitted", STOCK);
    let save = |directory: &str| {
        let run = project.logged(&["--cache-dir=kept", "--emit-smt", directory]);
        let files = fs::read_dir(project.path(directory)).unwrap();
        let mut names = Vec::from_iter(files.map(|file| file.unwrap().file_name()));
        names.sort();
        (run.solved().len(), names)
    };
    let (solved, names) = save("cold");
    assert!(solved > 0 && names.len() >= solved);
    assert_eq!(save("warm"), (0, names));
}

#[test]
fn a_cache_directory_that_cannot_be_made() {
    let run = Project::library("uncached", STOCK).run(&["--cache-dir", "Cargo.toml"]);
    run.refuses("cannot keep a cache in `Cargo.toml`");
}
