//! What makes a sign-off stale, and what does not. One workspace holds every case.

use std::collections::BTreeSet;
use std::process::Command;
use std::{env, fs};

use super::{changes, sign};
use crate::project::{Project, Run};

const SAMPLE: &str = include_str!("../samples/signed.rs.in");
const LIBRARY: &str = "crates/edited/src/lib.rs";
const MODULES: [&str; 6] = ["calls", "types", "traits", "names", "macros", "lemmas"];

const DEPENDENCIES: &str = r#"edited_base = { path = "../edited_base" }
edited_numbers = { path = "../edited_numbers" }
edited_vendor = { path = "../../edited_vendor" }
[features]
fast = []
"#;

const BUILD_SCRIPT: &str = r#"fn main() {
    let value = std::fs::read_to_string("value.txt").unwrap();
    let path = std::env::var("OUT_DIR").unwrap() + "/generated.rs";
    std::fs::write(path, format!("const GENERATED: u8 = {value};")).unwrap();
}"#;

const FILES: [(&str, &str); 10] = [
    (LIBRARY, SAMPLE),
    (
        "crates/edited/src/filed.rs",
        "pub fn stored() -> u8 { «1¦2» }\n‹¦pub fn more() {}›",
    ),
    ("crates/edited/src/table.txt", "«a¦b»"),
    ("crates/edited/value.txt", "«1¦2»"),
    ("crates/edited/c/driver.c", "int level = «1¦2»;\n"),
    (
        "crates/edited_base/src/lib.rs",
        "#[macro_export] macro_rules! shared { () => { «1¦2» } }\n‹¦pub fn more() {}›",
    ),
    (
        "crates/edited_numbers/src/lib.rs",
        "use proc_macro::TokenStream; ‹¦// A comment.\n›
         #[proc_macro] pub fn seven(_: TokenStream) -> TokenStream { \"«7¦8»\".parse().unwrap() }",
    ),
    (
        "edited_vendor/src/lib.rs",
        "pub fn value() -> u8 { ‹¦\n›«1¦2» }",
    ),
    ("review.md", "# Review\nIt is «right¦wrong».\n"),
    (
        "obligations.toml",
        "format = 1\n[[requirement]]\nid = \"R1\"\ntext = \"Levels‹ ¦  ›«stay¦are» low.\"\n\
         obligations = [\"small\"]\n",
    ),
];

/// The text with the form before or after of each edit between two marks.
fn choose(text: &str, [open, close]: [char; 2], is_after: bool) -> String {
    let mut parts = text.split(open);
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |all, part| {
        let (edit, rest) = part.split_once(close).unwrap();
        let (before, after) = edit.split_once('¦').unwrap_or((edit, edit));
        all + if is_after { after } else { before } + rest
    })
}

fn write(project: &Project, is_tidied: bool, is_changed: bool, line_end: &str) {
    for (file, text) in FILES {
        let text = choose(&choose(text, ['«', '»'], is_changed), ['‹', '›'], is_tidied);
        let lines = Vec::from_iter(
            text.split('\n')
                .map(|it| it.split("//~").next().unwrap().trim_end()),
        );
        let text = lines.join(line_end);
        if fs::read_to_string(project.path(file)).ok().as_ref() != Some(&text) {
            project.write(file, &text);
        }
    }
}

fn workspace() -> Project {
    let project = Project::workspace("exclude = [\"edited_vendor\"]");
    let manifest =
        "[package]\nname = \"edited_numbers\"\nedition = \"2024\"\n[lib]\nproc-macro = true\n";
    project
        .manifest("crates/edited", DEPENDENCIES)
        .manifest("crates/edited_base", "")
        .manifest("edited_vendor", "")
        .write("crates/edited_numbers/Cargo.toml", manifest)
        .write("crates/edited/build.rs", BUILD_SCRIPT);
    project
}

fn changes_of(run: &Run, module: &str) -> BTreeSet<String> {
    let function = format!("edited::{module}::root");
    let mut rows = run.rows().into_iter();
    let row = rows.find(|it| it["function"] == *function && it["kind"] == "satisfies");
    changes(&row.unwrap()).into_iter().collect()
}

#[track_caller]
fn assert_current(run: &Run) {
    let all = MODULES.into_iter().flat_map(|it| changes_of(run, it));
    assert_eq!(Vec::from_iter(all), [""; 0]);
}

#[test]
fn each_change_that_matters_is_named_and_no_other_counts() {
    let project = workspace();
    write(&project, false, false, "\n");
    for module in MODULES {
        let function = format!("{module}::root");
        match module {
            "lemmas" => sign(&project, &["small", "--evidence", "review.md"]),
            _ => sign(&project, &["fine", "--function", &function]),
        }
        .exits(0);
    }

    let before = fs::read_to_string(project.path(LIBRARY)).unwrap();
    for settings in [
        "max_width=48",
        "max_width=160,use_small_heuristics=Max,hard_tabs=true",
    ] {
        let mut rustfmt = Command::new(env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
        rustfmt.args(["--edition=2024", "--config", settings]);
        Run::of(rustfmt.arg(project.path(LIBRARY))).exits(0);
        assert_ne!(fs::read_to_string(project.path(LIBRARY)).unwrap(), before);
        assert_current(&project.json(&[]));
    }

    let run = project.json(&["--features", "edited/fast"]);
    for module in MODULES {
        let expected = (module == "macros").then_some("the setting `edited: feature=fast` changed");
        assert_eq!(
            Vec::from_iter(changes_of(&run, module)),
            Vec::from_iter(expected)
        );
    }

    // Another checkout, as on Windows, with every harmless edit.
    let signoffs = fs::read_to_string(project.path("signoffs.toml")).unwrap();
    let project = workspace();
    project.write(
        "signoffs.toml",
        &format!("\u{feff}{}", signoffs.replace('\n', "\r\n")),
    );
    write(&project, true, false, "\r\n");
    assert_current(&project.json(&["--package", "edited"]));

    write(&project, true, true, "\n");
    let run = project.json(&[]).exits(1);
    for (module, text) in MODULES.iter().zip(SAMPLE.split("\npub mod ").skip(1)) {
        let expected = text.lines().filter_map(|it| it.split_once("//~ "));
        let expected = BTreeSet::from_iter(expected.map(|it| it.1.to_owned()));
        assert_eq!(changes_of(&run, module), expected, "{module}");
    }
}

#[test]
fn an_impl_in_a_dependent_crate_counts_in_the_runs_that_have_it() {
    let project = Project::workspace("exclude = [\"itoa\"]");
    let base = r#"
        orhalt::obligation!("fine", "It is fine.");
        pub trait Port { fn send(&self); }
        #[orhalt::satisfies("fine")]
        pub fn send(port: &dyn Port) { port.send(); }
        #[orhalt::satisfies("fine")]
        pub fn digits(x: u8) -> usize { itoa::Buffer::new().format(x).len() }
    "#;
    let user = "pub struct Serial; fn other() {}
        impl ports::Port for Serial { fn send(&self) { /* body */ } }";
    project.package("ports", "itoa = \"1\"", base);
    project.package("ports_user", "ports = { path = \"../ports\" }", user);
    sign(&project, &["fine", "--function", "send"]).exits(0);
    sign(&project, &["fine", "--function", "digits"]).exits(0);
    project.json(&["--package", "ports"]).exits(0);
    let source = "crates/ports_user/src/lib.rs";
    project.write(source, &user.replace("other() {}", "other() -> u8 { 1 }"));
    project.json(&[]).exits(0);

    project.write(source, &user.replace("/* body */", "other()"));
    let run = project.json(&[]).exits(1);
    assert_eq!(
        changes(&run.row("send", "fine")),
        [format!(
            "the code that it may call in the crate `{source}` changed"
        )]
    );
    assert_eq!(run.row("digits", "fine")["status"], "signed");

    // The same name, from another source.
    let twin = "pub struct Buffer; impl Buffer {
        pub fn new() -> Self { Self }
        pub fn format(&mut self, _: u8) -> &str { \"\" }
    }";
    project.manifest("itoa", "").write("itoa/src/lib.rs", twin);
    project.package("ports", "itoa = { path = \"../../itoa\" }", base);
    let row = project.json(&["--package", "ports"]).row("digits", "fine");
    assert_eq!(changes(&row)[0], "the dependency `itoa` changed");
}
