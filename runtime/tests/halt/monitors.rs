//! Runs generated monitors in a real program, whose arguments say what it does.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use crate::builds::PANIC_ON_VIOLATION;
use crate::child::{Ended, run};
use crate::package::{Package, RUNTIME};

fn package(name: &'static str, file: &str, edition: u32) -> Package {
    let source = format!("{RUNTIME}/tests/halt/programs/monitored/{file}");
    let manifest = format!(
        "[workspace]\n[package]\nname = '{name}'\nedition = '{edition}'\n\
         [[bin]]\nname = '{name}'\npath = {source:?}\n\
         [dependencies.orhalt]\npath = {RUNTIME:?}"
    );
    Package::new(name, &manifest)
}

fn does(words: &str) -> Ended {
    static PROGRAM: LazyLock<PathBuf> =
        LazyLock::new(|| package("monitored", "main.rs", 2024).build(""));
    run(Command::new(&*PROGRAM).args(words.split_whitespace()))
}

#[track_caller]
fn passes(words: &str) {
    assert_eq!(does(words).exited_with(0).errors, "");
}

#[test]
fn a_forbidden_call_halts_before_its_body() {
    passes("login work work logout login logout");
    does("login work logout work")
        .halted_by("policy.sessions.work")
        .said("  function: monitored::program::work\n")
        .said("  message:  policy `sessions` forbids work; allowed next: ")
        .said("; last events: begin, login, work, logout\n")
        .marked(&["login", "work", "logout"]);
}

#[test]
fn the_exit_is_an_event_however_the_program_ends() {
    passes("");
    does("login logout exit").exited_with(3);
    for words in ["login", "login exit", "login thread:exit"] {
        does(words)
            .halted_by("policy.sessions")
            .said("forbids finish");
    }
}

#[test]
fn each_value_has_its_own_state() {
    passes("open:a open:b read:a close:a read:b close:b backup open:a close:a");
    does("open:a open:b close:a read:b read:a")
        .halted_by("policy.files.read")
        .said(" for file = \"a\"; ");
}

#[test]
fn an_event_without_the_key_goes_to_every_value() {
    does("open:c open:b open:a close:a backup")
        .halted_by("policy.files.backup")
        .said("forbids backup for file = \"b\" (and 1 more); ");
}

#[test]
fn a_guard_reads_the_result() {
    passes("open:missing");
    does("open:missing read:missing").halted_by("policy.files.read");
}

#[test]
fn what_is_pending_at_the_exit_halts_and_runs_the_hooks() {
    does("hook:lamp open:a")
        .halted_by("policy.files")
        .said("is unfinished at the exit for file = \"a\"; allowed next: ")
        .marked(&["open", "switch_off"]);
}

#[test]
fn two_keys_make_one_value() {
    passes("sit:a1 sit:a2 sit:b1");
    does("sit:a1 sit:b2 sit:a1")
        .halted_by("policy.seats.sit")
        .said(" for user = \"a\", one seat");
}

#[test]
fn an_event_inside_a_step_halts_and_does_not_hang() {
    does("sit:a0")
        .halted_by("policy.seats.sit")
        .said("had an event inside its own step");
}

#[test]
fn each_thread_has_its_own_state() {
    passes("take thread:take,give give");
    does("take thread:give").halted_by("policy.tools.give");
}

#[test]
fn a_thread_is_judged_when_it_ends() {
    for words in ["thread:take", "thread:take,panic"] {
        does(&format!("hook:lamp {words} login"))
            .halted_by("policy.tools")
            .said("is unfinished at the end of a thread")
            .marked(&["take", "switch_off"]);
    }
}

#[test]
fn the_exit_ends_every_thread() {
    passes("left:take,give");
    for words in ["take", "left:take"] {
        does(words)
            .halted_by("policy.tools")
            .said("is unfinished at the exit");
    }
}

#[test]
fn destructors_of_thread_locals_have_their_events_first() {
    passes("thread:later:give,take thread:take,later:give");
    does("thread:later:give,take,give").halted_by("policy.tools.give");
    does("thread:later:take").halted_by("policy.tools");
}

#[test]
fn counters_and_sets_follow_the_events() {
    passes("add:a add:b call:a remove:a add:c call:c");
    does("add:a add:b add:c")
        .halted_by("policy.friends.add")
        .said("; failed check: has_room = added < 2")
        .marked(&["add", "add"]);
    does("add:a remove:a call:a").halted_by("policy.friends.call");
}

#[test]
fn a_condition_stops_at_the_part_that_decides_it() {
    passes("call:");
    does("add:!a call:!a")
        .halted_by("policy.friends.call")
        .said("; failed check: is_known = ");
}

#[test]
fn a_constant_tells_events_apart() {
    passes("lamp lamp");
    does("lamp alarm")
        .halted_by("policy.alarm.off")
        .said("forbids off(Alarm)");
}

#[test]
fn a_check_runs_only_under_its_guard_and_if_it_is_monitored() {
    passes("set:2 grow:3");
    does("set:3")
        .halted_by("policy.writes.access.in_bounds")
        .marked(&[]);
    does("get:3").exited_with(0).marked(&["none"]);
}

#[test]
fn a_large_table_counts_exactly() {
    passes(&"print ".repeat(300));
    does(&"print ".repeat(301)).halted_by("policy.quota.print");
}

#[test]
fn either_halts_only_when_its_last_branch_breaks() {
    passes("secret secret");
    passes("send send");
    does("secret send").halted_by("policy.wall.send");
    does("send secret")
        .halted_by("policy.wall.secret")
        .said("no other branch of the EITHER holds");
}

#[test]
fn threads_share_monitors() {
    passes("login crowd:work,take,open:#,read:#,close:#,give logout");
    does("crowd:add:#")
        .halted_by("policy.friends.add")
        .said("has_room");
}

#[test]
fn a_panic_in_main_keeps_its_status() {
    let ended = does("login open:a panic").exited_with(101);
    ended.said("orhalt: after the panic, policy `files` is unfinished at the exit");
    does("open:a caught:panic").halted_by("policy.files");
}

#[test]
fn a_halt_is_not_masked_by_what_it_leaves_pending() {
    does("hook:exit open:a halt").halted_by("by hand");
}

#[test]
fn a_hook_may_call_what_the_halting_monitor_watches() {
    does("hook:close:a open:a read:b")
        .halted_by("policy.files.read")
        .marked(&["open", "close"]);
}

#[test]
fn without_a_marked_main_the_first_event_starts_the_monitors() {
    let program = package("unmarked", "unmarked.rs", 2018).build("");
    let does = |words: &str| run(Command::new(&program).args(words.split(' ')));
    does("thread:login logout").exited_with(0);
    does("crowd:take,give").exited_with(0);
    does("login").halted_by("policy.sessions");
    does("open:a").halted_by("policy.files");
}

#[test]
fn where_violations_panic_a_refused_event_changes_nothing() {
    let program = package("monitored-panicking", "main.rs", 2021).build(PANIC_ON_VIOLATION);
    let does = |words: &str| run(Command::new(&program).args(words.split(' ')));
    does("add:a add:b caught:add:c caught:call:c caught:sit:a0 sit:a1 call:b")
        .exited_with(0)
        .marked(&["add", "add", "sit", "call"]);
    does("hook:lamp open:a")
        .halted_by("policy.files")
        .marked(&["open", "switch_off"]);
}

#[test]
#[ignore = "compiles the dependencies once more"]
fn clippy_has_nothing_to_say() {
    let package = package("monitored-clippy", "main.rs", 2024);
    let output = package.cargo("clippy", "").output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
}
