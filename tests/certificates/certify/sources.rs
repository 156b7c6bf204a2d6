//! Step functions that are written by hand.

use super::{Job, changed, example};

const SOURCE: &str = "--source=step.rs";

fn buffer(old: &str, new: &str) -> Job {
    let job = Job::new(
        &example("buffer/buffer.machine"),
        &example("buffer/bounds.policy"),
    );
    job.0
        .write("step.rs", &changed(&example("buffer/buffer.rs"), old, new));
    job
}

#[test]
fn the_hand_written_buffer_is_certified() {
    for level in ["--opt-level=3", "--opt-level=s"] {
        let mut buffer = buffer("", "").certifies(&[SOURCE, level]);
        (0..12).for_each(|item| buffer.step(Some("push"), &[("push.item", item)]).unwrap());
        assert_eq!(
            ["count", "write", "accepted"].map(|it| buffer.get(it).unwrap()),
            [10, 0, 0]
        );
    }
}

#[test]
fn a_fault_in_the_source_is_refuted() {
    let store = "state.items[state.write as usize] = inputs.item;";
    let beyond = "unsafe { *(&raw mut *state).cast::<u8>().add(15 + state.write as usize) = 0 };";
    for (old, new, message) in [
        (
            "count != SLOTS",
            "count <= SLOTS",
            "the library breaks `in_",
        ),
        (
            "items[state.write as usize]",
            "items[state.write as usize + 1]",
            "traps, or calls",
        ),
        (store, beyond, "goes outside its memory"),
        (
            store,
            "state.mode = inputs.item;",
            "leaves `mode` with no value",
        ),
        // The bytes that no variable has may hold anything.
        (
            "count += 1",
            "count += 1 + u32::from(state.items[9] == 77)",
            "the library breaks `in_",
        ),
    ] {
        buffer(old, new).fails(&[SOURCE], "refuted", message);
    }
}

#[test]
fn code_that_the_verifier_cannot_judge_is_refused() {
    let divides = buffer("inputs.item;", "200 / (inputs.item | 1);");
    divides.fails(&[SOURCE], "refused", "`div` at");
    let initialiser = "extern \"C\" fn start() {}
        #[used] #[unsafe(link_section = \".init_array\")] static START: extern \"C\" fn() = start;
        fn next(";
    buffer("fn next(", initialiser).fails(&[SOURCE], "refused", "on load");
    buffer("fn buffer_step", "fn other").fails(&[SOURCE], "refused", "`buffer_step`");
    buffer("fn next(", "fn (")
        .run(&[SOURCE])
        .refuses("step.rs:25");
}

#[test]
fn code_that_escapes_from_liveness_by_having_no_fair_run_is_refused() {
    let claims = "fair drains: pop && old(count) > 0; require empties: G F(count < SLOTS); require in_bounds";
    let policy = changed(
        &example("buffer/bounds.policy"),
        "require in_bounds",
        claims,
    );
    let job = buffer("inputs.event == PUSH &&", "false &&");
    job.0.write("m.policy", &policy);
    job.fails(&[SOURCE], "vacuous", "no endless run of the library");
    job.0.write("step.rs", &example("buffer/buffer.rs"));
    job.certifies(&[SOURCE]);
}
