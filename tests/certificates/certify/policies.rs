//! Policies that cannot be certified, and files that do not fit each other.

use std::fs;

use super::{Job, changed, example};

fn counter(ty: &str, next: &str) -> String {
    format!(
        "machine m; enum Mode {{ up }} input tick; var n: {ty} initially 0;
         chart mode: Mode initially up {{ up -> up on tick {{ n = {next}; }} }}"
    )
}

#[test]
fn a_policy_that_holds_only_without_overflow_is_not_certified() {
    let grows = "require grows: G(n >= old(n));";
    let scenario = Job::drafted(&counter("u8", "n + 1"), grows).fails(&[], "refuted", "`grows`");
    assert_eq!(scenario.matches("step tick").count(), 256);
    for ty in ["i32", "u64"] {
        Job::drafted(&counter(ty, "n + 1"), grows).fails(&[], "undecided", "`grows`");
        Job::drafted(&counter(ty, "saturating_add(n, 1)"), grows).certifies(&[]);
    }
}

#[test]
fn a_rank_is_found_for_a_timer_of_64_bits() {
    let claims = "fair ticks: tick; require ends: F(n == u64::MAX);";
    Job::drafted(&counter("u64", "n + 1"), claims).certifies(&[]);
    Job::drafted(&counter("u64", "n + 2"), claims).fails(&[], "undecided", "`ends`");
}

#[test]
fn assumptions_that_nothing_keeps_to_are_refused() {
    let claims = "assume never: tick && !tick; require small: G(n == 0);";
    Job::drafted(&counter("u8", "n + 1"), claims).fails(&[], "vacuous", "no first step");
}

#[test]
fn a_drafted_policy_has_the_machine_s_assertions() {
    let job = Job::drafted(&example("counter/counter.machine"), "");
    let names = "`counter_step` meets `in_range`, `tells_the_count`, `moves_when_asked`";
    job.run(&[]).exits(0).prints(names);
}

#[test]
fn a_fault_in_a_file_has_its_place_and_replaces_no_output() {
    let (machine, policy) = (
        example("counter/counter.machine"),
        example("counter/range.policy"),
    );
    let job = Job::new(&machine, &policy);
    job.certifies(&[]);
    let certificate = fs::read(job.0.path("out/m.cert")).unwrap();
    for (old, new, cause) in [
        ("i <= max", "j <= max", "m.policy:22:33"),
        ("i: i32", "i: u32", "the machine's type `i32`"),
        ("initially min", "initially 1", "this is 0 at the start"),
        ("incr = 1,", "", "no code for the event `incr`"),
        (
            "phase: Phase at 8 initially idle;",
            "",
            "the machine needs `phase`",
        ),
        (
            "idle, incrementing",
            "incrementing, idle",
            "variants in their order",
        ),
    ] {
        job.0.write("m.policy", &changed(&policy, old, new));
        job.run(&[]).refuses(cause);
    }
    job.0
        .write("m.policy", &changed(&policy, "i <= max", "i < max"));
    job.run(&[]).exits(1);
    assert_eq!(fs::read(job.0.path("out/m.cert")).unwrap(), certificate);
}
