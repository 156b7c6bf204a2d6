//! The running command, seen from outside: its terminal, its workers and its signals.

use std::fs::{self, File};
use std::io::Read;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{ptr, thread};

use serde_json::Value;

use crate::outside::fake_solver;
use crate::project::Project;

/// A library that keeps the solver busy, because to refute a row is to factor a large number.
fn hard_library(name: &str, functions: u64) -> Project {
    let function = |number| {
        format!(
            "#[orhalt::satisfies(\"no_panic\")]
            pub fn factor{number}(a: u64, b: u64) {{
                assert!((a ^ {number}) as u128 * b as u128 != 13835058055282163729 * 11400714819323198549);
            }}\n"
        )
    };
    Project::library(name, &(1..=functions).map(function).collect::<String>())
}

fn children(process: i32) -> Vec<i32> {
    let threads = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("children")).ok());
    let ids = |list: String| {
        list.split_whitespace()
            .flat_map(str::parse)
            .collect::<Vec<i32>>()
    };
    lists.flat_map(ids).collect()
}

/// A process that has ended has no command line, even before it is reaped.
fn is_solver(process: i32) -> bool {
    fs::read_to_string(format!("/proc/{process}/cmdline"))
        .is_ok_and(|line| line.ends_with("--orhalt-solver-worker\0"))
}

/// Waits until the command is solving, and gives its worker and the process that has the script.
fn solvers(command: &mut Child) -> [i32; 2] {
    loop {
        assert_eq!(
            command.try_wait().unwrap(),
            None,
            "it ended without solving"
        );
        for worker in children(id(command))
            .into_iter()
            .filter(|&child| is_solver(child))
        {
            if let [solving] = children(worker)[..] {
                return [worker, solving];
            }
        }
        thread::sleep(Duration::from_millis(2));
    }
}

fn id(command: &Child) -> i32 {
    command.id().try_into().unwrap()
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..6000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        holds()
    }));
}

fn signal(process: i32, signal: i32) {
    // SAFETY: `kill` has no preconditions, and the process is this test's own.
    assert_eq!(unsafe { libc::kill(process, signal) }, 0);
}

#[test]
fn no_solver_outlives_a_command_that_is_ended() {
    let project = hard_library("ended", 20);
    // A shell starts background jobs with SIGINT ignored, and children would inherit that.
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
    for ending in [libc::SIGINT, libc::SIGKILL] {
        let mut command = project
            .command(&["--quiet", "--no-cache"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let solvers = solvers(&mut command);
        signal(id(&command), ending);
        assert_eq!(command.wait().unwrap().code(), None);
        eventually(|| !solvers.into_iter().any(is_solver));
    }
}

#[test]
fn no_child_of_an_outside_solver_outlives_its_query() {
    let project = hard_library("abandoned", 1);
    let solver = fake_solver(&project, "sleep 600 & echo $! > id.new; mv id.new id; wait");
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
    for ending in [Some(libc::SIGINT), Some(libc::SIGKILL), None] {
        let mut command = project.command(&["--quiet", "--no-cache", "--solver", &solver]);
        command.args(ending.is_none().then_some("--solver-timeout=2"));
        let mut command = (command.process_group(0).stdout(Stdio::null()))
            .spawn()
            .unwrap();
        while !project.path("id").exists() {
            assert_eq!(command.try_wait().unwrap(), None, "it solved nothing");
            thread::sleep(Duration::from_millis(10));
        }
        let sleeper = fs::read_to_string(project.path("id")).unwrap();
        // A terminal signals the whole group.
        ending.inspect(|ending| signal(-id(&command), *ending));
        assert_eq!(
            command.wait().unwrap().code(),
            ending.is_none().then_some(1)
        );
        let line = format!("/proc/{}/cmdline", sleeper.trim());
        eventually(|| fs::read(&line).unwrap_or_default().is_empty());
        fs::remove_file(project.path("id")).unwrap();
    }
}

#[test]
fn a_solver_that_crashes_still_gives_a_report() {
    let project = hard_library("crashed", 2);
    let mut command = project.command(&["--quiet", "--format=json", "-j1", "--solver-timeout=1"]);
    let mut command = command
        .arg("--no-cache")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let [worker, _] = solvers(&mut command);
    signal(worker, libc::SIGKILL);
    let output = command.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["summary"]["open"], 2, "{report}");
}

#[test]
fn a_terminal_shows_a_progress_bar() {
    let (mut screen, mut terminal) = (0, 0);
    // SAFETY: both descriptors are valid for writing, the rest may be null, and nothing else owns
    // the descriptors that a successful call opens.
    let (mut screen, terminal) = unsafe {
        let opened = libc::openpty(
            &mut screen,
            &mut terminal,
            ptr::null_mut(),
            ptr::null(),
            ptr::null(),
        );
        assert_eq!(opened, 0);
        for descriptor in [screen, terminal] {
            libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
        }
        (File::from_raw_fd(screen), OwnedFd::from_raw_fd(terminal))
    };
    let source = "#[orhalt::satisfies(\"no_panic\")] pub fn half(x: u8) -> u8 { x / 2 }";
    let project = Project::library("watched", source);
    let mut command = (project.command(&["--no-cache"]).env("TERM", "xterm"))
        .stdout(Stdio::null())
        .stderr(terminal)
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // Reading ends with an error once the terminal is closed.
    let _ = screen.read_to_end(&mut shown);
    let shown = String::from_utf8_lossy(&shown);
    assert!(command.wait().unwrap().success(), "{shown}");
    assert!(shown.contains("Proving"), "{shown}");
}
