//! Each example, and a twin of it that must fail.

use orhalt_loader::{Component, Error};

use super::{Job, changed, example};

fn at_both_levels(machine: &str, policy: &str) -> [Component; 2] {
    ["--opt-level=3", "--opt-level=s"].map(|it| Job::new(machine, policy).certifies(&[it]))
}

#[test]
fn the_counter_stays_in_range_and_its_twin_gets_a_scenario_that_can_be_played() {
    let (machine, policy) = (
        example("counter/counter.machine"),
        example("counter/range.policy"),
    );
    for mut counter in at_both_levels(&machine, &policy) {
        counter.step(Some("incr"), &[]).unwrap();
        assert_eq!(
            (counter.get("i"), counter.get("value.v")),
            (Some(1), Some(1))
        );
    }
    let twin = Job::new(&changed(&machine, "if i < max", "if i <= max"), &policy);
    let scenario = twin.fails(&[], "refuted", "the machine breaks `in_range`");
    assert_eq!(scenario.matches("step incr").count(), 7);
    twin.0.write("s.scenario", &scenario);
    twin.0
        .run(&["spec", "simulate", "m.machine", "s.scenario"])
        .prints("i = 7");
    twin.run(&[]).exits(1).prints("m.policy:22:9");
}

#[test]
fn the_lock_is_taken_and_released_in_turn_and_serves_all_if_clients_finish() {
    let (machine, policy) = (example("lock/lock.machine"), example("lock/turns.policy"));
    at_both_levels(&machine, &policy);
    let twice = changed(
        &machine,
        "{ is_queued = false; }",
        "{ is_queued = false; emit take; }",
    );
    Job::new(&twice, &policy).fails(&[], "refuted", "`taken_once`");
    let unfair = Job::new(
        &machine,
        &changed(&policy, "fair clients_finish: done;", ""),
    );
    assert!(
        unfair
            .fails(&[], "refuted", "_is_served`")
            .contains("repeat for ever")
    );
    let never = Job::new(&machine, &changed(&policy, "finish: done", "finish: false"));
    never.fails(&[], "vacuous", "`first_is_served` says nothing");
}

#[test]
fn the_buffer_s_indices_stay_in_bounds() {
    let (machine, policy) = (
        example("buffer/buffer.machine"),
        example("buffer/bounds.policy"),
    );
    at_both_levels(&machine, &policy);
    let twin = changed(&machine, "write == SLOTS - 1", "write == SLOTS");
    Job::new(&twin, &policy).fails(&[], "refuted", "the machine breaks `in_");
}

#[test]
fn tokeneer_s_door_locks_again_if_time_passes() {
    let (machine, policy) = (
        example("tokeneer/door.machine"),
        example("tokeneer/door.policy"),
    );
    for mut door in at_both_levels(&machine, &policy) {
        let unlock = |open| [("now", 1 << 40), ("unlock.open", open)];
        let refused = door.step(Some("unlock"), &unlock(2001));
        assert!(matches!(refused, Err(Error::OutOfRange(_))));
        door.step(Some("unlock"), &unlock(150)).unwrap();
        let refused = door.step(Some("lock"), &[("now", 0)]);
        assert!(matches!(refused, Err(Error::Assumption(_))));
        for (later, latch) in [(149, "Unlocked"), (150, "Locked")] {
            door.step(None, &[("now", (1 << 40) + later)]).unwrap();
            assert_eq!(door.get("latch"), door.get(latch));
        }
    }
    let frozen = changed(&policy, "now > old(now) ||", "now >= old(now) ||");
    assert!(
        Job::new(&machine, &frozen)
            .fails(&[], "refuted", "")
            .contains("repeat for ever")
    );
}
