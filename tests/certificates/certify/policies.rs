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
    let scenario =
        Job::drafted(&counter("i32", "n + 100_000_000"), grows).fails(&[], "refuted", "`grows`");
    assert_eq!(scenario.matches("step tick").count(), 22);
    // No search for a run gets as far as this overflow.
    Job::drafted(&counter("u64", "n + 1"), grows).fails(&[], "undecided", "`grows`");
    Job::drafted(&counter("u64", "saturating_add(n, 1)"), grows).certifies(&[]);
}

#[test]
fn a_rank_is_found_for_a_timer_of_64_bits() {
    let claims = "fair ticks: tick; require ends: F(n == u64::MAX);";
    Job::drafted(&counter("u64", "n + 1"), claims).certifies(&[]);
    let stops = counter("u64", "if n == 9 { n } else { n + 1 }");
    Job::drafted(&stops, claims).fails(&[], "refuted", "`ends`");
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
fn a_draft_carries_arithmetic_over_only_if_it_cannot_wrap() {
    let machine = "machine m; monitored event: u8 in 0..=100 initially 0; input go;
        assume one input; assume slow: event <= old(event) + 1;
        controlled twice: u8 = event * 2;
        assert alone: go => event == old(event);
        assert gentle: twice as u16 <= old(twice) as u16 + 2;
        assert wraps: event - 101 > 100;";
    let job = Job::drafted(machine, "");
    job.run(&[])
        .exits(0)
        .prints("meets `alone`, `gentle`, given `one_input`, `slow`");
    let draft = fs::read_to_string(job.0.path("m.policy")).unwrap();
    assert!(draft.contains("which never wrap: `wraps`"), "{draft}");
    Job::drafted(&changed(machine, "assume one input;", ""), "").fails(&[], "refuted", "`alone`");
}

#[test]
fn operations_on_bits_are_certified() {
    let machine = "machine m; monitored a: u64 initially 0; monitored b: u64 initially 0;
        controlled funnel: u64 = a << 8 | b >> 56; controlled flagged: u64 = a | 0x100_0000_0000;
        controlled swapped: u32 = (a as u32) << 24 | (a as u32 & 0xff00) << 8
            | (a as u32) >> 8 & 0xff00 | (a as u32) >> 24;";
    for level in ["--opt-level=3", "--opt-level=z"] {
        let mut bits = Job::drafted(machine, "require set: G(flagged >= a);").certifies(&[level]);
        bits.step(None, &[("a", 0x0102_0304), ("b", 5 << 56)])
            .unwrap();
        let found = ["funnel", "swapped"].map(|it| bits.get(it).unwrap());
        assert_eq!(found, [0x01_0203_0405, 0x0403_0201]);
    }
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
