//! Cargo's workspaces and flags.

use crate::project::{Project, Run, lemmas};

#[test]
fn a_proof_rests_on_the_check_of_another_crate() {
    let sensor = r#"
        #[orhalt::satisfies("percent")]
        pub fn read() -> u32 { std::process::id() }

        #[orhalt::checks("percent")]
        pub fn percent(result: u32) -> bool { result <= 100 }
    "#;
    let display = r#"
        #[orhalt::satisfies("fits" = |result| *result <= 200)]
        pub fn scaled() -> u32 { sensor::read() * 2 }

        #[orhalt::satisfies("sensor::percent")]
        pub fn half() -> u32 { 50 }
    "#;
    let main = r#"
        #[orhalt::satisfies("no_panic")]
        fn share(parts: u32) -> u32 { 100 / parts }

        fn main() { share(gauge_display::scaled()); }
    "#;
    let project = Project::workspace("");
    project
        .package("sensor", "", sensor)
        .package(
            "gauge-display",
            "sensor = { path = \"../sensor\" }",
            display,
        )
        .write("crates/gauge-display/src/main.rs", main);
    let of_display = [
        "half sensor::percent proved",
        "scaled fits proved",
        "share no_panic refuted",
    ];

    let run = project.json(&["-p", "gauge-display"]).exits(1);
    assert_eq!(run.statuses(), of_display);
    assert_eq!(lemmas(&run.row("scaled", "fits")), ["read percent checked"]);
    assert_eq!(run.row("share", "no_panic")["package"], "gauge-display");

    assert_eq!(project.json(&["--workspace"]).exits(1).rows().len(), 4);
    let run = project.json(&["--workspace", "--exclude", "gauge-display"]);
    assert_eq!(run.exits(0).statuses(), ["read percent checked"]);

    let mut inside = project.command(&["--format", "json"]);
    inside.current_dir(project.path("crates/gauge-display/src"));
    assert_eq!(Run::of(&mut inside).statuses(), of_display);
}

#[test]
fn features_and_edits_change_the_verdict() {
    let source = r#"
        const STEP: u8 = if cfg!(feature = "safe") { 0 } else { 1 };

        #[orhalt::satisfies("no_panic")]
        pub fn step(x: u8) -> u8 { x + STEP }
    "#;
    let features = "[features]\ndefault = [\"safe\"]\nsafe = []\n";
    let project = Project::workspace("");
    project.package("featured", features, source);
    let status =
        |arguments: &[&str]| project.json(arguments).row("step", "no_panic")["status"].take();
    assert_eq!(status(&[]), "proved");
    assert_eq!(status(&["--no-default-features"]), "refuted");
    assert_eq!(status(&["--no-default-features", "-F", "safe"]), "proved");
    project.package("featured", features, &source.replace("{ 0 }", "{ 2 }"));
    assert_eq!(status(&["--all-features", "--offline"]), "refuted");
}

#[test]
fn the_profile_decides_whether_overflow_wraps() {
    let source = r#"
        #[orhalt::satisfies("grows")]
        pub fn next(x: u8) -> u8 { x + 1 }

        #[orhalt::defines("grows")]
        fn grows(x: u8, result: u8) -> bool { result > x }
    "#;
    let project = Project::library("profiled", source);
    assert_eq!(project.json(&[]).statuses(), ["next grows refuted"]);
    assert_eq!(
        project.json(&["--profile", "dev"]).statuses(),
        ["next grows proved"]
    );
}

#[test]
fn build_scripts_macros_and_registry_crates_are_used() {
    let script = r#"fn main() {
        let file = std::path::Path::new(&std::env::var("OUT_DIR").unwrap()).join("size.rs");
        std::fs::write(file, "const SIZE: u8 = 8;").unwrap();
        println!("this line must not reach the report");
    }"#;
    let macros = r#"
        #[proc_macro]
        pub fn seven(_: proc_macro::TokenStream) -> proc_macro::TokenStream { "7".parse().unwrap() }
    "#;
    let source = r#"
        include!(concat!(env!("OUT_DIR"), "/size.rs"));

        #[orhalt::satisfies("no_panic")]
        pub fn room(x: u8) -> u8 { SIZE - (x & numbers::seven!()) }

        #[orhalt::satisfies("short" = |result| *result < 4)]
        pub fn digits(x: u8) -> usize { itoa::Buffer::new().format(x).len() }
    "#;
    let project = Project::workspace("");
    let manifest = "[package]\nname = \"numbers\"\nedition = \"2024\"\n[lib]\nproc-macro = true\n";
    project
        .write("crates/numbers/Cargo.toml", manifest)
        .write("crates/numbers/src/lib.rs", macros)
        .package(
            "generated",
            "itoa = \"1\"\nnumbers = { path = \"../numbers\" }",
            source,
        )
        .write("crates/generated/build.rs", script);
    let run = project.json(&["--workspace"]).exits(0);
    assert_eq!(
        run.statuses(),
        ["digits short checked", "room no_panic proved"]
    );
}
