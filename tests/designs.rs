//! `cargo obligations flow`, on small concurrent programs.

use crate::project::{Project, Run, repository};

fn flow(text: &str, flags: &[&str]) -> Run {
    let project = Project::empty();
    project.write("it.flow", text);
    project.run(&[&["flow", "it.flow"], flags].concat())
}

fn statuses(text: &str, flags: &[&str]) -> Vec<String> {
    let document = flow(text, &[flags, &["--format=json"]].concat()).document();
    let each = document["properties"].as_array().unwrap().iter();
    each.map(|it| it["status"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_two_programs_of_the_slides_have_opposite_verdicts_and_witnesses() {
    let race = "l := true || l := false";
    flow(race, &["--property=eager-invariance"]).exits(0);
    flow(race, &["--property=observational-determinism"])
        .exits(1)
        .prints(
            "`l` takes the values [false, true, false] in one run, and [false, true] in another",
        )
        .prints("another: from l = false: l := false; l := true; and it ends");

    let read = "l := true; if h then (if l then skip else skip) else skip";
    flow(read, &["--property=observational-determinism"]).exits(0);
    flow(read, &["--property=eager-invariance"])
        .exits(1)
        .prints("it can see: [read(l, true)]\n")
        .prints(" after: [write(l, true)]\n")
        .prints("but not after: [write(l, true), read(h, false)]\n");
}

#[test]
fn a_lazy_observer_and_a_bisimulation_have_witnesses_too() {
    flow("h := true; l := true", &["--property=lazy-invariance"])
        .exits(1)
        .prints("but not after: []");
    let biased = "if h then (l := true ||[0.25] l := false) else (l := true || l := false)";
    flow(biased, &["--property=low-bisimulation"])
        .exits(1)
        .prints("from h = true, l = false: `l := true ||[1/4] l := false`");
    flow(
        &biased.replace("0.25", "0.50"),
        &["--property=low-bisimulation"],
    )
    .exits(0);
}

#[test]
fn the_manual_s_program_prints_what_the_manual_shows() {
    let page = std::fs::read_to_string(repository().join("docs/designs.md")).unwrap();
    let blocks = Vec::from_iter(
        page.split("```text\n")
            .map(|it| it.split("```").next().unwrap()),
    );
    assert_eq!(flow(blocks[1], &[]).exits(1).stdout, blocks[2]);
}

#[test]
fn a_limit_is_incomplete_and_no_pass() {
    let program = "low l: 0..=9; high h: 0..=9; l := l + 1";
    assert_eq!(statuses(program, &[]), ["holds"; 4]);
    assert_eq!(statuses(program, &["--max-states=150"]), ["incomplete"; 4]);
    flow(program, &["--max-states=150"])
        .exits(1)
        .prints("more than 150 states");
}

#[test]
fn the_first_format_is_read_however_it_was_saved() {
    let clean = include_str!("samples/design.flow");
    let expected = flow(clean, &[]);
    assert_eq!(statuses(clean, &[]), ["fails", "fails", "fails", "fails"]);
    flow(&format!("\u{feff}{}", clean.replace('\n', "\r\n")), &[]).equals(&expected);
}

#[test]
fn bad_input_has_its_place_and_its_cause() {
    for (program, cause) in [
        ("l := pin", "unknown variable `pin`"),
        ("low light: bool; light := h", "unknown variable `h`"),
        ("low light: bool; ligth := true", "did you mean `light`?"),
        ("low l: bool; high l: bool; skip", "declared twice"),
        ("l := 1", "expected a Boolean, found an integer"),
        (
            "low l: 0..=3; l := 7 / l",
            "a divisor must be a positive number",
        ),
        ("l := l || h", "`or` joins conditions"),
        ("l := true ||[1] l := false", "strictly between 0 and 1"),
        ("l = true", "expected `:=`"),
        ("l := true l := false", "expected `;` or `||`"),
        ("h := true", "no low variable"),
        ("low l: 3..=1; skip", "the range is empty"),
        ("low l: 0..=2000000; skip", "1048576 stores"),
        ("format 2; skip", "upgrade cargo-obligations"),
        (&"(".repeat(100_000), "nested more than 64"),
        (&"l := true;".repeat(1001), "more than 1000 statements"),
        (&["l := true"; 47].join(" || "), "more than 64 bits"),
    ] {
        let run = flow(program, &[]);
        assert!(run.stderr.contains("it.flow:1:"), "{}", run.stderr);
        run.refuses(cause);
    }
    flow("", &[]).refuses("expected a statement");
}
