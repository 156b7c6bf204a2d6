//! Counterexamples, run against the compiled code.

use std::fs;
use std::process::Command;

use crate::project::{Project, Run, own_name};

const SOURCE: &str = r#"#![allow(dead_code)]
use orhalt::{defines, satisfies};

mod stock {
    #[derive(Clone)]
    pub struct Shelf { free: u32, pub(crate) wait: std::time::Duration }

    impl Shelf {
        #[orhalt::satisfies("never_grows", "no_panic")]
        fn take(&mut self, count: u32) { self.free -= count; }
    }

    #[orhalt::defines("never_grows")]
    fn never_grows(old_self: &Shelf, new_self: &Shelf) -> bool { new_self.free <= old_self.free }
}

#[satisfies("no_panic")]
fn peek(shelf: &stock::Shelf) -> u64 { 1 / shelf.wait.as_secs() }

#[satisfies("first_largest")]
fn first(items: &[u8], _name: &str) -> Option<u8> { items.first().copied() }

#[defines("first_largest")]
fn first_largest(items: &[u8], result: Option<u8>) -> bool { items.iter().all(|it| Some(*it) <= result) }

pub struct Dial(u8);

impl From<u8> for Dial {
    #[satisfies("in_range" = |result| result.0 < 10)]
    fn from(position: u8) -> Self { Dial(position) }
}

#[satisfies("no_panic")]
pub fn log(level: u8) { std::fs::write("log", [level + 1]).ok(); }

#[satisfies("no_panic")]
pub fn head<T>(items: &[u8], _tag: &T) -> u8 { items[0] }
"#;

/// Each replay as its function, obligation and outcome, and its message.
fn replays(run: &Run) -> Vec<(String, String)> {
    let document = run.document();
    let text = |it: &serde_json::Value, field: &str| it[field].as_str().unwrap().to_owned();
    let all = document["replays"].as_array().unwrap().iter();
    let summary = |it| {
        format!(
            "{} {} {}",
            own_name(it),
            text(it, "obligation"),
            text(it, "outcome")
        )
    };
    all.map(|it| (summary(it), text(it, "message"))).collect()
}

#[test]
fn counterexamples_are_run_unless_that_is_unsafe_or_impossible() {
    let project = Project::library(
        "replayed",
        &format!("\u{feff}{}", SOURCE.replace('\n', "\r\n")),
    );
    let source = || fs::read(project.path("crates/replayed/src/lib.rs")).unwrap();
    let before = source();
    let found = replays(&project.json(&["replay"]).exits(0));
    let expected = [
        ("take never_grows confirmed", "the definition returns false"),
        (
            "take no_panic confirmed",
            "lib.rs:10:42: attempt to subtract with overflow",
        ),
        ("peek no_panic not-run", "private"),
        (
            "first first_largest confirmed",
            "the definition returns false",
        ),
        (
            "from in_range confirmed",
            "obligation \"in_range\" was violated",
        ),
        ("log no_panic not-run", "outside effects: `std::fs::write`"),
        (
            "head no_panic not-run",
            "a value of `_tag` cannot be written",
        ),
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for ((summary, message), (wanted, words)) in found.iter().zip(expected) {
        assert!(
            summary == wanted && message.contains(words),
            "{summary}: {message}"
        );
    }
    assert_eq!(source(), before);
    (project.run(&["replay", "no_panic", "take"]).exits(0))
        .prints("confirmed: `no_panic` of `replayed::stock::Shelf::take`")
        .prints("1 counterexample: 1 confirmed, 0 not reproduced, 0 not run\n");
    (project.run(&["replay", "no_panic", "peek"]).exits(2)).prints("its test does not compile");
    project.run(&["replay", "no_panik"]).refuses("`no_panic`");
}

#[test]
fn a_printed_test_fails_until_the_fault_is_fixed() {
    let project = Project::library("printed_test", SOURCE);
    let run = project
        .run(&["replay", "--print", "first_largest"])
        .exits(0);
    assert!(
        run.stdout
            .starts_with("// Put this after line 21 of crates/printed_test/src/lib.rs.\n#[::core::prelude::v1::test]\n")
    );
    let passes = |source: &str| {
        project.package("printed_test", "", &format!("{source}{}", run.stdout));
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["test", "--lib"]).current_dir(project.path(""));
        let run = Run::of(cargo.env("CARGO_TARGET_DIR", Project::own_directory()));
        run.prints("running 1 test").code == Some(0)
    };
    assert!(!passes(SOURCE));
    assert!(passes(
        &SOURCE.replace("items.first()", "items.iter().max()")
    ));
}

#[test]
fn a_counterexample_that_the_compiled_code_does_not_show_fails_the_run() {
    let source = r#"
        #[orhalt::satisfies("no_panic")]
        pub fn share(parts: u8) -> u8 { 100 / if cfg!(test) { 1 } else { parts } }
    "#;
    let project = Project::library("differing", source);
    project
        .run(&["replay"])
        .exits(1)
        .prints("not reproduced: `no_panic`");
    project.package(
        "differing",
        "",
        &format!("{source} #[cfg(test)] const _: u8 = missing;"),
    );
    project
        .run(&["replay"])
        .refuses("cannot find value `missing`");
    project.package("differing", "", &source.replace("{ parts }", "{ 2 }"));
    project
        .run(&["replay"])
        .exits(0)
        .prints("0 counterexamples");
}

#[test]
fn a_test_does_not_depend_on_the_macros_that_its_module_has() {
    let source = r#"
        #![allow(unused_macros)]
        use orhalt::*;

        macro_rules! assert { ($($anything:tt)*) => {}; }

        #[defines("small")]
        fn small(result: u8) -> bool { result < 100 }

        #[satisfies("no_panic", "small")]
        pub fn share(parts: u8) -> u8 { 100 / parts }
    "#;
    (Project::library("shadowing", source)
        .run(&["replay"])
        .exits(0))
    .prints("2 counterexamples: 2 confirmed");
}
