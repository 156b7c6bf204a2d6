//! `sign`, and what a sign-off is worth.

mod staleness;
#[cfg(unix)]
mod writing;

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::project::{Project, Run, lemmas};

const FILE: &str = "signoffs.toml";

fn signing(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.command(&["sign", "--reason", "I read it.", "--by", "reviewer"]);
    command.args(arguments);
    command
}

fn sign(project: &Project, arguments: &[&str]) -> Run {
    Run::of(&mut signing(project, arguments))
}

fn changes(row: &Value) -> Vec<String> {
    let changes: Vec<String> = serde_json::from_value(row["signoff"]["changes"].clone()).unwrap();
    assert_eq!(
        row["status"],
        if changes.is_empty() {
            "signed"
        } else {
            "stale"
        }
    );
    changes
}

fn unused(run: &Run) -> Vec<String> {
    let warnings = run.document()["warnings"].as_array().unwrap().clone();
    let unused = warnings.iter().filter(|it| it["code"] == "unused-sign-off");
    unused
        .map(|it| it["message"].as_str().unwrap().to_owned())
        .collect()
}

const WALKED: &str = r#"
#[orhalt::defines("small")]
fn small(result: u8) -> bool { result < 10 }
fn read(x: u8) -> u8 { unsafe { *&raw const x % 10 } }
#[orhalt::satisfies("small")]
pub fn digit(x: u8) -> u8 { read(x) }
"#;

#[test]
fn a_row_goes_from_open_through_signed_and_stale_to_proved() {
    let (project, source) = (
        Project::library("walked", WALKED),
        "crates/walked/src/lib.rs",
    );
    let row = |code| project.json(&[]).exits(code).row("digit", "small");
    assert_eq!(row(1)["status"], "open");

    project.write(
        "git.conf",
        "[user]\nname = Reviewer\nemail = reviewer@example.com\n",
    );
    let mut command = project.command(&["sign", "small", "--reason", "A remainder.\n\"Of\" ten."]);
    Run::of(command.env("GIT_CONFIG_GLOBAL", project.path("git.conf"))).exits(0);
    let signoff = row(0)["signoff"].clone();
    assert_eq!(signoff["by"], "Reviewer <reviewer@example.com>");
    assert_eq!(signoff["reason"], "A remainder.\n\"Of\" ten.");
    assert!(humantime::parse_rfc3339(signoff["date"].as_str().unwrap()).is_ok());

    project.write(
        source,
        &WALKED.replace(" { ", " {\n    // Reformatted.\n    "),
    );
    assert_eq!(row(0)["status"], "signed");

    project.write(source, &WALKED.replace("% 10", "% 9"));
    assert_eq!(changes(&row(1)), ["the function `walked::read` changed"]);
    project
        .run(&[])
        .prints("the function `walked::read` changed");

    let mut command = project.command(&["sign", "small", "--reason", "Of nine."]);
    command
        .env("GIT_CONFIG_GLOBAL", project.path("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    Run::of(command.env("USER", "login")).exits(0);
    assert_eq!(row(0)["signoff"]["by"], "login");
    let text = fs::read_to_string(project.path(FILE)).unwrap();
    assert_eq!(text.matches("[[signoff]]").count(), 1);

    project.write(
        source,
        &WALKED.replace("unsafe { *&raw const x % 10 }", "x % 10"),
    );
    let run = project.json(&[]).exits(0);
    assert_eq!(run.statuses(), ["digit small proved"]);
    assert_eq!(
        unused(&run),
        ["the sign-off of `small` of `walked::digit` is unused: the row is proved"]
    );
}

/// A change to how digests are made would make every user's sign-offs stale.
#[test]
fn the_sample_of_format_1_is_still_current() {
    let project = Project::library("sampled", WALKED);
    project.write(
        "review.md",
        "The remainder of a division by ten is below ten.\n",
    );
    project.write(FILE, include_str!("samples/signoffs.toml"));
    let row = || project.json(&[]).row("digit", "small");
    // The sample was made for a machine of this kind.
    if cfg!(all(target_pointer_width = "64", target_endian = "little")) {
        assert_eq!(changes(&row()), [""; 0]);
    }
    fs::remove_file(project.path("review.md")).unwrap();
    assert_eq!(changes(&row())[0], "the evidence `review.md` is missing");
}

#[test]
fn what_cannot_be_signed_is_refused_and_nothing_is_written() {
    let source = r#"
        orhalt::obligation!("prose", "In words.");
        #[orhalt::defines("small")]
        fn small(result: u8) -> bool { result < 10 }
        #[orhalt::satisfies("small", "prose")]
        pub fn wrong(x: u8) -> u8 { x }
        #[orhalt::satisfies("small", "prose", "odd" = |result| *result % 2 == 1)]
        pub fn right(x: u8) -> u8 { x % 10 }
    "#;
    let (project, elsewhere) = (Project::library("refused", source), Project::empty());
    elsewhere.write("notes.md", "");
    let outside = elsewhere.path("notes.md");
    let prose = ["prose", "--function", "right", "--evidence"];
    for (arguments, cause) in [
        (
            &["small", "--function", "wrong"][..],
            "`small` of `refused::wrong` is refuted",
        ),
        (
            &["small", "--function", "right"],
            "is proved, and needs no sign-off",
        ),
        (&["odd"], "is checked at run time, and needs no sign-off"),
        (
            &["prose"],
            "\n  `prose` of `refused::wrong` is open\n  `prose` of `refused::right` is open",
        ),
        (&["proze"], "the nearest names are `prose`"),
        (
            &[&prose[..], &["absent.md"]].concat(),
            "'absent.md' for '--evidence <FILE>': cannot read it",
        ),
        (&[&prose[..], &["crates"]].concat(), "it is not a file"),
        (
            &[&prose[..], &[outside.to_str().unwrap()]].concat(),
            "is outside the workspace",
        ),
    ] {
        sign(&project, arguments).refuses(cause);
    }
    (project.run(&["sign", "prose", "--reason", " \n"])).refuses("it must not be empty");
    assert!(!project.path(FILE).exists());

    for (text, cause) in [
        ("format = 2\n", "signoffs.toml:1:10: it has format 2"),
        (
            "format = 1\n[[signoff]]\nreasn = \"\"\n",
            "did you mean `reason`?",
        ),
        ("format = 1\n<<<<<<< HEAD\n", "signoffs.toml:2:"),
    ] {
        project.write(FILE, text);
        sign(&project, &prose[..3]).refuses(cause);
        assert_eq!(fs::read_to_string(project.path(FILE)).unwrap(), text);
    }
}

const TRUSTED: &str = r#"
#[orhalt::defines("small")]
fn small(result: u8) -> bool { result < 10 }
#[orhalt::satisfies("small", "no_panic")]
pub fn read(x: u8) -> u8 { unsafe { *&raw const x % 10 } }
#[orhalt::satisfies("below_twenty" = |result| *result < 20, "no_panic")]
pub fn double(x: u8) -> u8 { read(x) * 2 }
#[orhalt::satisfies("below_fifty" = |result| *result < 50)]
pub fn alone(x: u8) -> u8 { x % 50 }

fn hidden(x: u8) -> u8 { unsafe { *&raw const x } }
#[orhalt::defines("under")]
fn under(result: u8) -> bool { result < 10 }
#[orhalt::satisfies("small", "under")]
pub fn twins(x: u8) -> u8 { hidden(x) % 100 }

fn main() {
    let x = std::env::args().count() as u8;
    println!("{}", double(x) + alone(x) + twins(x));
}
"#;

#[test]
fn a_current_signoff_is_a_lemma_and_a_stale_one_is_not() {
    let project = Project::workspace("[profile.release.package.trusted]\nopt-level = 0\n");
    project.binary("trusted", "", TRUSTED);
    sign(&project, &["small", "--function", "read"]).exits(0);
    let run = project.json(&[]);
    assert_eq!(
        lemmas(&run.row("double", "below_twenty")),
        ["read small signed"]
    );
    assert_eq!(run.row("double", "no_panic")["status"], "open");
    assert_eq!(run.row("twins", "under")["status"], "open");

    sign(&project, &["no_panic", "--function", "read"]).exits(0);
    sign(&project, &["small", "--function", "twins"]).exits(0);
    let run = project.json(&["build"]).exits(0);
    let row = run.row("double", "no_panic");
    assert_eq!(row["status"], "proved");
    assert!(lemmas(&row).contains(&"read no_panic signed".to_owned()));
    assert_eq!(lemmas(&run.row("twins", "under")), ["twins small signed"]);
    assert_eq!(run.row("twins", "small")["status"], "signed");
    let row = run.row("double", "below_twenty");
    assert_eq!(row["relies_on"][0]["basis"], "sign-off");
    assert_eq!(row["check"]["kept"], "assumption");
    let binary = fs::read(run.document()["build"]["files"][0].as_str().unwrap()).unwrap();
    let binary = String::from_utf8_lossy(&binary);
    assert!(binary.contains("below_twenty") && !binary.contains("below_fifty"));

    let edited = TRUSTED
        .replace("x % 10 }", "x % 200 }")
        .replace("% 100", "% 99");
    project.write("crates/trusted/src/main.rs", &edited);
    let run = project.json(&["build"]).exits(1);
    assert_eq!(
        run.statuses(),
        [
            "alone below_fifty proved",
            "double below_twenty checked",
            "double no_panic open",
            "read no_panic stale",
            "read small stale",
            "twins small stale",
            "twins under open",
        ]
    );

    // Each twin implies the other, and still one of them needs its sign-off.
    sign(&project, &["under"]).exits(0);
    let text = fs::read_to_string(project.path(FILE)).unwrap();
    let (_, entry) = text.rsplit_once("[[signoff]]").unwrap();
    project.write(FILE, "format = 1\n");
    sign(&project, &["small", "--function", "twins"]).exits(0);
    let text = fs::read_to_string(project.path(FILE)).unwrap();
    project.write(FILE, &format!("{text}[[signoff]]{entry}"));
    let run = project.json(&[]);
    let mut twins = ["small", "under"].map(|it| run.row("twins", it)["status"].to_string());
    twins.sort();
    assert_eq!(twins, ["\"proved\"", "\"signed\""]);
}

#[test]
fn unused_signoffs_are_those_of_the_selected_packages_in_shards_too() {
    let source = r#"
        orhalt::obligation!("fine", "It is fine.");
        #[orhalt::satisfies("fine")] pub fn kept() {}
        #[orhalt::satisfies("fine")] pub fn renamed() {}
        #[orhalt::satisfies("fine")] pub fn guarded() {}
    "#;
    let project = Project::workspace("");
    project
        .package("tidy", "", source)
        .package("tidy_other", "", "");
    for function in ["renamed", "kept", "guarded"] {
        sign(&project, &["fine", "--function", function]).exits(0);
    }
    let edited = (source.replace("renamed", "renamed2")).replace(
        "\")] pub fn guarded()",
        "\" = |x| *x > 0)] pub fn guarded(x: u8)",
    );
    project.package("tidy", "", &edited);
    let text = fs::read_to_string(project.path(FILE)).unwrap();
    let (_, entry) = text.rsplit_once("[[signoff]]").unwrap();
    project.write(
        FILE,
        &format!("{text}[[signoff]]{}", entry.replace("tidy", "gone")),
    );

    let whole = project.json(&[]);
    let expected = [
        "the sign-off of `fine` of `tidy::guarded` is unused: the row is checked",
        "the sign-off of `fine` of `tidy::renamed` is unused: there is no such row",
        "the sign-off of `fine` of `gone::renamed` is unused: the workspace has no package `gone`",
    ];
    assert_eq!(unused(&whole), expected);
    assert!(whole.stdout.contains("did you mean `tidy::renamed2`?"));
    assert_eq!(whole.row("kept", "fine")["status"], "signed");
    assert_eq!(
        unused(&project.json(&["--package", "tidy_other"])),
        expected[2..]
    );

    for number in ["1", "2"] {
        let shard = project.run(&["--shard", &format!("{number}/2")]).exits(0);
        project.write(number, &shard.stdout);
    }
    project.json(&["merge", "2", "1"]).equals(&whole);
}

#[test]
fn a_split_and_an_inherited_clause_can_be_signed() {
    let source = r#"
        fn hidden(x: u8) -> u8 { unsafe { *&raw const x } }
        #[orhalt::defines("small")]
        fn small(result: u8) -> bool { result < 10 }
        #[orhalt::defines("R1")]
        fn whole(result: u8) -> bool { hidden(result) < 20 }
        #[orhalt::inherit]
        pub trait Gauge {
            #[orhalt::satisfies("small")]
            fn read(&self) -> u8;
            fn other(&self) -> u8;
        }
        pub struct Dial(u8);
        #[orhalt::inherit]
        impl Gauge for Dial {
            fn read(&self) -> u8 { unsafe { *&raw const self.0 % 10 } }
            fn other(&self) -> u8 { 1 }
        }
    "#;
    let project = Project::library("derived", source);
    let requirements =
        "format = 1\n[[requirement]]\nid = \"R1\"\ntext = \"Low.\"\nobligations = [\"small\"]\n";
    project.write("obligations.toml", requirements);
    sign(&project, &["R1"]).exits(0);
    sign(&project, &["small"]).exits(0);
    project.package(
        "derived",
        "",
        &format!("impl Dial {{}}\n{}", source.replace("{ 1 }", "{ 2 }")),
    );
    assert_eq!(
        project.json(&[]).exits(0).statuses(),
        ["read small signed", "{split} R1 signed"]
    );

    project.package(
        "derived",
        "",
        &source
            .replace("< 10", "< 11")
            .replace("const x", "const x + 1"),
    );
    let run = project.json(&[]).exits(1);
    let predicate = "the predicate `derived::small` changed";
    assert_eq!(changes(&run.row("read", "small")), [predicate]);
    assert_eq!(
        changes(&run.row("{split}", "R1")),
        [predicate, "the function `derived::hidden` changed"]
    );
}

#[test]
fn the_row_of_a_function_that_writes_a_struct_can_be_signed() {
    let source = r#"
        const fn limit() -> u8 { 10 }
        #[orhalt::satisfies("no_panic")]
        fn digit(x: u8) -> u8 { unsafe { *&raw const x % 10 } }
        #[orhalt::satisfies("low" = |new_self| new_self.0 < limit())]
        pub struct Level(u8);
        impl Level {
            pub fn set(&mut self, x: u8) { self.0 = digit(x); }
            #[orhalt::satisfies("no_panic")]
            pub fn scaled(&self) -> u8 { self.0 * 20 }
        }
        orhalt::obligation!("fine", "It is fine.");
        #[orhalt::satisfies("fine")]
        pub fn show(_: &Level) {}
    "#;
    let project = Project::library("levelled", source);
    sign(&project, &["no_panic", "--function", "digit"]).exits(0);
    sign(&project, &["low"]).exits(0);
    sign(&project, &["fine"]).exits(0);
    let row = project.json(&[]).exits(0).row("scaled", "no_panic");
    assert!(
        row["signed_lemmas"]
            .to_string()
            .contains("levelled::Level::set")
    );

    project.package("levelled", "", &source.replace("{ 10 }", "{ 11 }"));
    let run = project.json(&[]).exits(1);
    assert_eq!(run.row("scaled", "no_panic")["status"], "open");
    for (function, obligation) in [("set", "low"), ("show", "fine")] {
        let changes = changes(&run.row(function, obligation));
        assert_eq!(changes, ["the function `levelled::limit` changed"]);
    }
}

#[test]
fn a_sign_off_falls_with_a_lemma_that_its_signer_was_offered() {
    let source = r#"
        use orhalt::{defines, satisfies};

        #[satisfies("digit" = |new_self| new_self.0 < 10)]
        pub struct Digit(u8);

        #[defines("narrow")]
        fn narrow(result: usize) -> bool { result < 2 }

        #[satisfies("narrow")]
        pub fn width(digit: &Digit) -> usize { format!("{}", digit.0).len() }

        #[satisfies("narrow")]
        pub fn padded(digit: &Digit) -> usize { format!("{:1$}", "", width(digit)).len() }

        pub fn shown(digit: &mut Digit) { digit.0 = 2; width(digit); digit.0 = 1; }

        #[satisfies("even" = |new_self| new_self.0 % 2 == 0)]
        pub struct Even(u8);
    "#;
    let (project, file) = (
        Project::library("offered", source),
        "crates/offered/src/lib.rs",
    );
    project.write("review.md", "Read twice.");
    sign(&project, &["narrow", "--function=width"]).exits(0);
    sign(
        &project,
        &["narrow", "--function=padded", "--evidence=review.md"],
    )
    .exits(0);
    project.json(&[]).exits(0);

    // A report replaces nothing that a run depends on.
    (project.run(&["--output=markdown=review.md"])).refuses("the evidence of a sign-off");
    project.json(&["--output=json=base.json"]).exits(0);
    (project.run(&["--baseline=base.json", "--output=json=./base.json"])).refuses("the baseline");
    assert_eq!(fs::read(project.path("review.md")).unwrap(), b"Read twice.");

    // Neither signed function reaches the one that changes.
    let leak = "pub fn slot(even: &mut Even) -> &mut u8 { &mut even.0 }";
    project.write(file, &(source.replace("= 2;", "= 200;") + leak));
    let run = project.json(&[]).exits(1);
    let lost = "the lemma `digit of offered::Digit` is no longer met";
    assert_eq!(changes(&run.row("width", "narrow")), [lost]);
    assert_eq!(run.row("padded", "narrow")["status"], "stale");
    sign(&project, &["even"]).refuses("depends on every caller");
}
