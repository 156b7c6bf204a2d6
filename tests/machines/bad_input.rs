//! Files as users save them, and files that cannot be used.

use std::fs;

use super::{check, example, finding, text, verdicts, with};

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = example("counter/counter.machine");
    let expected = check(&clean).exits(0);
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace("    ", "\t").trim_end().to_owned(),
    ] {
        let project = with("");
        project.write("m.machine", &saved);
        project
            .json(&["spec", "check", "m.machine"])
            .equals(&expected);
    }
}

#[test]
fn the_first_format_is_read() {
    let project = with(include_str!("formats/1.machine"));
    project.write("m.mapping.toml", include_str!("formats/1.mapping.toml"));
    project.write("it.scenario", include_str!("formats/1.scenario"));
    project.write("generated.rs", include_str!("formats/1.generated"));
    let run = project
        .json(&["spec", "check", "m.machine", "--depth=4"])
        .exits(0);
    assert_eq!(
        verdicts(&run),
        ["credit proved", "paid_for proved", "opens_once proved"]
    );
    project
        .run(&["spec", "simulate", "m.machine", "it.scenario"])
        .exits(0);
    project
        .run(&["spec", "generate", "m.machine"])
        .exits(0)
        .prints("fn paid_in_step(");
    project
        .run(&[
            "spec",
            "generate",
            "m.machine",
            "--out=generated.rs",
            "--check",
        ])
        .exits(0);
}

#[test]
fn a_syntax_error_has_its_line_and_its_cause() {
    for (machine, cause) in [
        ("monitored x: u8\ninput go;", "end the statement with `;`"),
        ("monitored x: u8 = 3;", "`initially VALUE`"),
        ("monitored x: u8; assert a: x = 1;", "compare with `==`"),
        ("monitored x: u8; assert a: 1 < x < 3;", "cannot be chained"),
        (
            "input go; term t: u8 { 1 on go; }",
            "needs `initially VALUE`",
        ),
        (
            "term t: u8 { 1 otherwise; 2 when true; }",
            "`otherwise` in the last row",
        ),
        (
            "enum E { A } modes m: E initially A { A -> A on true { } }",
            "`chart` instead",
        ),
        ("monitered x: u8;", "did you mean `monitored`?"),
        ("const C: u64 = 99999999999999999999;", "at most 64 bits"),
        ("monitored größe: u8;", "not ASCII"),
        ("/* open", "a comment that is not closed"),
        (
            &format!("assert a: {}true;", "(".repeat(100_000)),
            "nested more than 64",
        ),
        (
            &format!("assert a: {}1 > 0;", "1 + ".repeat(100_000)),
            "64 operators in a row",
        ),
    ] {
        let run = with(machine).run(&["spec", "check", "m.machine"]);
        assert!(run.stderr.contains("m.machine:2:"), "{}", run.stderr);
        run.refuses(cause);
    }
}

#[test]
fn a_file_that_cannot_be_used_is_refused() {
    let project = with("");
    let run = |bytes: &[u8]| {
        fs::write(project.path("m.machine"), bytes).unwrap();
        project.run(&["spec", "check", "m.machine"])
    };
    run(b"").refuses("begin the file with `machine NAME;`");
    run(b"format 2; machine m;").refuses("upgrade cargo-obligations");
    run(b"\xff\xfem\0").refuses("is not UTF-8");
    run(&vec![b' '; (1 << 20) + 1]).refuses("limit of 1 MiB");
    project
        .run(&["tests", "absent.machine"])
        .refuses("cannot read `absent.machine`");
}

#[test]
fn a_machine_past_a_limit_is_refused() {
    let variables: String = (0..1001).map(|it| format!("input e{it};")).collect();
    let parts = format!(
        "monitored x: u8; assert a: x in [{}0];",
        "1, ".repeat(60_000)
    );
    for (machine, cause) in [(variables, "1000 variables"), (parts, "100000 parts")] {
        assert!(text(&finding(&check(&machine).exits(1), "too-large")["message"]).contains(cause));
    }
}

#[test]
fn a_faulty_mapping_has_its_line_and_its_cause() {
    let predicate =
        |rest: &str| format!("[[predicate]]\nname = \"p\"\nparameters = \"result: bool\"\n{rest}");
    for (mapping, cause) in [
        (predicate("says = [\"alrm\"]"), "did you mean `alarm`?"),
        (predicate("says = []"), "says nothing"),
        (predicate("says = [\"alarm\"]"), "needs the value of `alarm`"),
        (predicate("says = [\"alarm\"]\nvalues = { alarm = \"result\" }"), "needs the value of `now`"),
        (predicate("says = [\"time_goes_forward\"]\nstart = true"), "says nothing of the start"),
        (predicate("says = [\"unlock.open\"]\nevent = \"unlock\""), "needs the value of `unlock.open`"),
        (
            predicate("says = [\"latch\"]\nvalues = { latch = \"a\", now = \"b\", latch_timeout = \"c\", alarm = \"d\" }"),
            "nothing that `p` says reads `alarm`",
        ),
        (predicate("says = [\"alarm\"]\nvalues = { alarm = \"true) || (true\" }"), "not valid Rust"),
        (predicate("sais = []"), "did you mean `says`?"),
        ("[types]\nLatsh = \"crate::Latch\"".to_owned(), "unknown enum `Latsh`"),
        ("[tests]\nstart = \"let a = 1;\"".to_owned(), "would compare nothing"),
        ("[tests]\nread = { now = \"1\" }".to_owned(), "`now` is an input"),
        (
            "[[tests.difference]]\nvariable = \"alarm\"\nwhen = \"now\"\nvalue = \"true\"\nreason = \"r\"".to_owned(),
            "expected `bool`, found `u64`",
        ),
    ] {
        let project = with(&example("tokeneer/door.machine"));
        project.write("m.mapping.toml", &format!("format = 1\n{mapping}"));
        let run = project.run(&["spec", "generate", "m.machine"]);
        assert!(run.stderr.contains("m.mapping.toml:"), "{}", run.stderr);
        run.refuses(cause);
    }
}

#[test]
fn a_file_that_was_not_generated_is_never_overwritten() {
    let project = with("monitored x: u8; controlled y: u8 = x;");
    project.write("mine.rs", "fn mine() {}");
    project
        .run(&["spec", "generate", "m.machine", "--out=mine.rs"])
        .refuses("left as it is");
    assert_eq!(
        fs::read_to_string(project.path("mine.rs")).unwrap(),
        "fn mine() {}"
    );
    project
        .run(&["tests", "m.machine", "--format=csv", "--out=./m.machine"])
        .refuses("is an input");
}
