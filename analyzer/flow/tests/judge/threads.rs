//! Programs of several threads.

use orhalt_policy::bind::{Action, Machine};
use orhalt_policy::syntax::{Change, Comparison};

use crate::build::{acting, answered, check, count, machine, name, pairs};
use crate::{expect, told};

fn per_thread(machine: Machine) -> Machine {
    Machine {
        is_per_thread: true,
        ..machine
    }
}

#[test]
fn a_machine_for_each_thread_is_judged_thread_by_thread() {
    let machine = per_thread(pairs());
    let main = "0 spawn1 0 a b return";
    expect("holds", &format!("{main} | 0 a b 0 return"), &machine);
    expect("holds", &format!("{main} | 0 a fail | 0 b"), &machine);
    expect("may break", &format!("{main} | 0 spawn2 | 0 b"), &machine);
    expect("may break", &format!("{main} | 0 a exit"), &machine);
    let answer = expect("may break", &format!("{main} | 0 a return"), &machine);
    let steps = "the thread starts @1; a @5; the thread ends @6";
    let failure = "the thread ends while the policy still waits for `b`";
    assert_eq!(told(&answer), format!("{steps}; {failure}"));

    let machine = per_thread(answered());
    expect("holds", "0 spawn1 a | 0 c 0", &machine);
    expect("may break", "0 spawn1 1 b 1 | 0 a 0", &machine);
}

#[test]
fn a_proof_that_replaces_a_monitor_judges_a_thread_that_is_cut_off() {
    let mut machine = per_thread(pairs());
    let flows = [
        "0 spawn1 return | 0 a b return",
        "0 spawn1 a b return | 0 exit",
        "0 spawn1 | 0 a fail",
    ];
    for flow in flows {
        expect("holds", flow, &machine);
    }
    machine.is_monitored = true;
    for flow in flows {
        expect("may break", flow, &machine);
    }
    expect("holds", "0 spawn1 0 | 0 a b return", &machine);
    expect("holds", "0 spawn1 a b return | 0 return", &machine);
    expect("holds", "0 a fail", &machine);
}

#[test]
fn a_thread_that_starts_once_counts_once() {
    let once = machine("0a1", &[0, 1]);
    expect("holds", "0 spawn1 return | 0 a return", &once);
    expect("holds", "0 spawn1, 0 spawn1 | 0 spawn2 | 0 a", &once);
    for flow in [
        "0 spawn1 spawn1 | 0 a",
        "0 spawn1 0 | 0 a",
        "0 spawn1 0 | 0 spawn2 | 0 a",
        "0 spawn1 spawn2 | 0 spawn2 | 0 a",
        "0 spawn1 | 0 a spawn1",
        "0 spawn1 a | 0 a",
    ] {
        expect("may break", flow, &once);
    }
}

#[test]
fn a_thread_has_no_event_before_it_is_started() {
    let ready = machine("0a1 1b1", &[0, 1]);
    expect("holds", "0 a 1 spawn1 1 return | 0 b return", &ready);
    let answer = expect("may break", "0 spawn1 0 a return | 0 b return", &ready);
    let steps = "a thread is started @1; b in another thread @4";
    let failure =
        "the policy forbids `b` here, if the events of other threads can come in any order";
    assert_eq!(told(&answer), format!("{steps}; {failure}"));
}

#[test]
fn the_end_of_another_thread_matters_only_if_it_ends_the_process() {
    expect("holds", "0 spawn1 a b return | 0 return, 0 fail", &pairs());
    expect("may break", "0 spawn1 a b return | 0 exit", &pairs());
    expect("may break", "0 spawn1 return | 0 a fail", &pairs());
}

#[test]
fn all_threads_share_the_counters() {
    let add = Action::Change(Change::Add(name("n"), 1));
    let limit = vec![check(count(Comparison::Less, 3)), add];
    let shared = || acting([limit.clone(), vec![], vec![]]);
    for machine in [shared(), per_thread(shared())] {
        expect("holds", "0 spawn1 return | 0 a a a return", &machine);
        expect("holds", "0 a a a spawn1 return | 0 b return", &machine);
        expect("may break", "0 spawn1 0 | 0 a return", &machine);
        expect("may break", "0 a a spawn1 return | 0 a a return", &machine);
    }
}
