//! `build` and `run`. A check is in a binary just when its obligation's name is, since a halt
//! prints that. Without optimisation, nothing else takes a name out.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use serde_json::Value;

use crate::project::{Project, Run, lemmas};

const SAMPLE: &str = include_str!("samples/removal.rs");

/// The release profile shares its macros with the other tests. Only the members are unoptimised.
fn unoptimised(packages: &[&str]) -> String {
    let each = packages.iter();
    each.map(|name| format!("[profile.release.package.{name}]\nopt-level = 0\n"))
        .collect()
}

fn holds(binary: &Path, name: &str) -> bool {
    let bytes = fs::read(binary).unwrap();
    String::from_utf8_lossy(&bytes).contains(name)
}

/// Runs `build`, and gives its one binary.
fn build(project: &Project, arguments: &[&str]) -> (Run, PathBuf) {
    let run = project.json(&[&["build"], arguments].concat()).exits(0);
    let document = run.document();
    let files = document["build"]["files"].as_array().unwrap().iter();
    let mut files = files.map(|it| PathBuf::from(it.as_str().unwrap()));
    let binary = files.find(|it| it.extension().is_none_or(|it| it == "exe"));
    (run, binary.unwrap())
}

fn kept(run: &Run, function: &str, obligation: &str) -> Value {
    run.row(function, obligation)["check"]["kept"].clone()
}

#[test]
fn only_checks_that_do_nothing_are_removed_and_only_by_build() {
    let project = Project::workspace(&unoptimised(&["trimmed"]));
    project.binary("trimmed", "", SAMPLE);
    let (run, binary) = build(&project, &[]);
    assert!(!run.stderr.contains("warning"));
    assert!(binary.parent().unwrap().ends_with("obligations/release"));
    let rows = run.rows();
    let names = Vec::from_iter(rows.iter().map(|it| it["obligation"].as_str().unwrap()));
    for (name, row) in names.iter().zip(&rows) {
        let is_gone = name.starts_with("gone");
        assert_eq!(row["check"]["removable"], is_gone, "{row}");
        assert_eq!(holds(&binary, name), !is_gone, "{name}");
    }
    for (function, obligation, reason) in [
        ("digit", "stays-requires", "requires"),
        ("sensor", "stays-lemma", "unproved"),
        ("few", "stays-stricter", "observable"),
        ("few", "stays-loud", "observable"),
        ("few", "stays-extra", "extra-checker"),
        ("clear", "stays-snapshot", "observable"),
        ("halve", "stays-drop", "observable"),
    ] {
        assert_eq!(kept(&run, function, obligation), reason, "{obligation}");
    }
    assert_eq!(lemmas(&run.row("doubled", "gone-caller")).len(), 1);
    assert_eq!(run.document()["build"]["kept"]["shared-site"], 1);
    assert_eq!(run.document()["build"]["removed"], 7);

    // `run` gives the program its arguments, its standard output and the last word.
    let ran = project.run(&["run", "--", "6", "--format", "a b"]).exits(5);
    let printed = "dropped\ndropped\nchecked aloud\nsum 25, then [\"--format\", \"a b\"]\n";
    assert_eq!(ran.stdout, printed);
    assert!(ran.stderr.contains("7 checks removed, 9 kept"));
    assert!(ran.stderr.contains(binary.to_str().unwrap()));
    assert!(!ran.stderr.contains("Compiling"));
    let halted = project.run(&["run", "-q", "4"]);
    assert!(halted.stderr.contains("\"stays-stricter\" was violated"));
    assert!(cfg!(not(unix)) || halted.code.is_none(), "no signal");

    (project.run(&["explain", "gone-plain"])).prints("Its check is removed");
    (project.run(&["explain", "stays-loud"])).prints("Its check stays: the checker or");

    let plain = project.build_plainly("trimmed");
    assert!(names.iter().all(|name| holds(&plain, name)));
}

const CALLEE: &str = r#"
    pub const LIMIT: u8 = if cfg!(feature = "wide") { 200 } else { 10 };
    pub fn reduce(x: u8) -> u8 { x % LIMIT }
"#;

const CALLER: &str = r#"
    #[orhalt::satisfies("is-a-digit" = |result| *result < 10)]
    fn digit(x: u8) -> u8 { returns_base::reduce(x) }

    #[orhalt::satisfies("has-grown" = |x, result| result > x)]
    fn next(x: u8) -> u8 { x + 1 }

    fn main() {
        let x = std::env::args().nth(1).unwrap().parse().unwrap();
        println!("{} {}", digit(x), next(x));
    }
"#;

#[test]
fn a_change_that_breaks_a_proof_brings_the_check_back() {
    // Incremental compilation must not keep an expansion either.
    let profile = |overflow_checks: bool| {
        format!(
            "[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]\n\
             [profile.release.package.returns]\n\
             opt-level = 0\nincremental = true\noverflow-checks = {overflow_checks}"
        )
    };
    let project = Project::workspace("");
    let base = "returns-base = { path = \"../returns-base\" }";
    project
        .write("Cargo.toml", &profile(true))
        .package("returns-base", "[features]\nwide = []", CALLEE)
        .binary("returns", base, CALLER);
    let checks = |arguments: &[&str]| {
        let (_, binary) = build(&project, arguments);
        let run = Run::of(Command::new(&binary).arg("15"));
        let has_check = holds(&binary, "is-a-digit");
        assert_eq!(run.stderr.contains("was violated"), has_check);
        [has_check, holds(&binary, "has-grown")]
    };
    let callee = "crates/returns-base/src/lib.rs";
    assert_eq!(checks(&[]), [false, false]);

    project.write(callee, &CALLEE.replace("x % LIMIT", "x"));
    assert_eq!(checks(&[]), [true, false], "a callee");
    project.write(callee, CALLEE);
    assert_eq!(checks(&[]), [false, false]);

    // Cargo alone would miss an edit with an old time.
    project.write(callee, &CALLEE.replace("10", "20"));
    let file = fs::File::options().write(true).open(project.path(callee));
    file.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_eq!(checks(&[]), [true, false], "a constant");

    project.write(callee, CALLEE);
    let wide = checks(&["--features", "returns-base/wide"]);
    assert_eq!(wide, [true, false], "a feature");
    project.write("Cargo.toml", &profile(false));
    assert_eq!(checks(&[]), [false, true], "the profile");
}

#[test]
fn checks_stay_for_the_sake_of_other_crates() {
    let library = r#"
        #[orhalt::satisfies("has-grown" = |x, result| result > x)]
        #[inline]
        pub fn next(x: u8) -> u8 { x + 1 }

        #[orhalt::satisfies("is-a-digit" = |result| *result < 10)]
        pub fn digit() -> u8 { (std::process::id() % 10) as u8 }
    "#;
    let main = r#"
        #[orhalt::satisfies("fits-twice" = |result| *result < 20)]
        fn twice() -> u8 { mixed_base::digit() * 2 }

        #[orhalt::satisfies("is-later" = |x, result| result > x)]
        fn later(x: u8) -> u8 { mixed_base::next(x) }

        fn main() { later(twice()); }
    "#;
    let checked = "[profile.release.package.mixed-base]\nopt-level = 0\noverflow-checks = true\n";
    let project = Project::workspace(&(unoptimised(&["mixed"]) + checked));
    project.package("mixed-base", "", library).binary(
        "mixed",
        "mixed-base = { path = \"../mixed-base\" }",
        main,
    );
    let (run, binary) = build(&project, &[]);
    assert_eq!(run.row("next", "has-grown")["status"], "proved");
    assert_eq!(kept(&run, "next", "has-grown"), "lemma");
    assert_eq!(kept(&run, "digit", "is-a-digit"), "overflow-checks");
    assert!(holds(&binary, "has-grown") && holds(&binary, "is-a-digit"));
    assert!(!holds(&binary, "fits-twice") && !holds(&binary, "is-later"));
    (project.run(&["explain", "has-grown"])).prints("`is-later` of `mixed::later` rests on it");
}

#[test]
fn a_crate_that_a_build_script_shares_keeps_its_checks() {
    let library = r#"
        #[orhalt::satisfies("is-a-digit" = |result| *result < 10)]
        pub fn digit(x: u8) -> u8 { x % 10 }
    "#;
    let script = r#"
        fn main() {
            hosted_base::digit(3);
            let own = std::fs::read(std::env::current_exe().unwrap()).unwrap();
            let name = "is a digit".replace(' ', "-");
            assert!(String::from_utf8_lossy(&own).contains(&name));
        }
    "#;
    let base = "hosted-base = { path = \"../hosted-base\" }";
    let project = Project::workspace(&unoptimised(&["hosted", "hosted-base"]));
    project
        .package("hosted-base", "", library)
        .binary(
            "hosted",
            &format!("{base}\n[build-dependencies]\n{base}"),
            "fn main() { hosted_base::digit(3); }",
        )
        .write("crates/hosted/build.rs", script);
    let (run, binary) = build(&project, &[]);
    assert_eq!(kept(&run, "digit", "is-a-digit"), "host");
    assert!(holds(&binary, "is-a-digit"));
}

#[cfg(unix)]
#[test]
fn an_edit_during_the_build_leaves_no_binary() {
    let main = r#"
        #[orhalt::satisfies("is-a-digit" = |result| *result < 10)]
        fn digit(x: u8) -> u8 { x % 10 }

        fn main() { println!("{}", digit(15)); }
    "#;
    let project = Project::workspace(&unoptimised(&["edited"]));
    let source = "crates/edited/src/main.rs";
    project.binary("edited", "", main);
    let (_, binary) = build(&project, &[]);

    // A script in cargo's place edits the source before the build, and may undo that after it.
    let edit = format!(
        "if [ \"$1\" = build ]; then cp next.rs {source}; fi\n\
         '{}' \"$@\" || exit\n\
         if [ \"$1\" = build ]; then cp last.rs {source}; fi",
        env!("CARGO")
    );
    let cargo = project.script("editing-cargo", &edit);
    let broken = main.replace("x % 10", "x");
    for last in [main, &broken] {
        project.write("next.rs", &broken).write("last.rs", last);
        Run::of(project.command(&["run"]).env("CARGO", &cargo)).refuses("the source changed");
        assert!(!binary.exists());
    }
    let halted = project.run(&["run"]);
    assert!(halted.stderr.contains("\"is-a-digit\" was violated"));
}

#[cfg(unix)]
#[test]
fn a_removed_check_costs_nothing_and_its_list_alone_removes_none() {
    // The optimiser gives two functions one address just when their instructions are the same.
    let main = r#"
        #[orhalt::satisfies("is-a-digit")]
        #[inline(never)]
        fn digit(x: u32) -> u32 { x % 10 }

        #[orhalt::checks("is-a-digit")]
        fn is_digit(result: u32) -> bool { result < 10 }

        #[inline(never)]
        fn bare(x: u32) -> u32 { x % 10 }

        fn main() {
            let both = std::hint::black_box([digit as fn(u32) -> u32, bare]);
            print!("{}", both[0] as usize == both[1] as usize);
        }
    "#;
    let project = Project::workspace("");
    project.binary("costless", "", main);
    let copy = format!(
        "if [ \"$1\" = build ]; then cp \"$ORHALT_LISTS\"/* list; fi\nexec '{}' \"$@\"",
        env!("CARGO")
    );
    let cargo = project.script("copying-cargo", &copy);
    let run = Run::of(project.command(&["run"]).env("CARGO", cargo));
    assert_eq!(run.exits(0).stdout, "true");

    let mut with_list = project.cargo(&["build"]);
    let run = Run::of(with_list.env("ORHALT_REMOVE", project.path("list"))).exits(101);
    assert!(run.stderr.contains("only for `cargo obligations`"));
    let mut with_cfg = project.cargo(&["rustc", "-p", "costless"]);
    Run::of(with_cfg.args(["--", "--cfg", "orhalt_remove"])).exits(0);
    let run = Run::of(&mut Command::new(Project::built("costless")));
    assert_eq!(run.stdout, "false");
}

#[test]
fn nothing_is_built_when_an_obligation_is_unmet_and_targets_are_chosen_as_in_cargo() {
    let library = r#"
        #[orhalt::satisfies("no_panic")]
        pub fn share(parts: u32) -> u32 { 100 / parts }
    "#;
    let example = r#"
        #[orhalt::satisfies("is-a-digit" = |result| *result < 10)]
        fn digit(x: u32) -> u32 { x % 10 }

        fn main() { println!("{}", digit(chosen::share(8))); }
    "#;
    let project = Project::workspace(&unoptimised(&["chosen"]));
    project.package("chosen", "", library);
    project.run(&["run"]).refuses("no binary to run");
    let print = |text: &str| format!("fn main() {{ print!({text:?}); }}");
    project
        .write("crates/chosen/src/bin/chosen-a.rs", &print("first ran"))
        .write("crates/chosen/src/bin/chosen-b.rs", &print("second ran"))
        .write("crates/chosen/examples/chosen-c.rs", example);
    project.run(&["run"]).refuses("chosen-a, chosen-b");

    let run = project.run(&["run", "--bin", "chosen-b"]).exits(1);
    assert!(run.stdout.contains("refuted") && !run.stdout.contains("second ran"));
    let run = project.json(&["build"]).exits(1);
    assert!(run.document().get("build").is_none() && !run.stderr.contains("Compiling chosen"));

    let mended = library.replace("parts }", "parts.max(1) }");
    project.write("crates/chosen/src/lib.rs", &mended);
    let run = project.run(&["run", "--bin", "chosen-b"]).exits(0);
    assert_eq!(run.stdout, "second ran");
    let run = project.run(&["run", "--example", "chosen-c"]).exits(0);
    assert_eq!(run.stdout, "2\n");
    let (_, binary) = build(&project, &["--example", "chosen-c"]);
    assert!(!holds(&binary, "is-a-digit"));
}

#[test]
fn a_check_stays_if_its_proof_trusts_an_impl_or_its_site_is_a_traits() {
    let source = r#"
        use orhalt::{defines, inherit, satisfies};

        #[defines("some")]
        fn some(result: u32) -> bool { result > 0 }

        pub trait Open { #[satisfies("some")] fn count(&self) -> u32; }
        impl Open for u8 { fn count(&self) -> u32 { 1 } }
        trait Closed { #[satisfies("some")] fn size(&self) -> u32; }
        impl Closed for u8 { fn size(&self) -> u32 { 1 } }

        #[satisfies("some")]
        pub fn trusting(it: &dyn Open) -> u32 { it.count() }

        #[satisfies("busy" = |result| *result > 0)]
        pub fn outer(it: &dyn Open) -> u32 { trusting(it) }

        #[satisfies("busy" = |result| *result > 0)]
        fn certain(it: &dyn Closed) -> u32 { it.size() }

        macro_rules! both { (#[$clause:meta]) => {
            #[inherit] pub trait Sized { #[$clause] fn get(&self) -> u32; }
            #[$clause] pub fn get() -> u32 { 1 }
        }}
        both!(#[satisfies("small" = |result| *result < 10)]);
        #[inherit] impl Sized for u8 { fn get(&self) -> u32 { 2 } }
    "#;
    let run = Project::library("trusting", source).json(&[]).exits(0);
    assert_eq!(kept(&run, "outer", "busy"), "assumption");
    assert_eq!(kept(&run, "certain", "busy"), Value::Null);
    let small = run
        .rows()
        .into_iter()
        .filter(|it| it["obligation"] == "small");
    let reasons = Vec::from_iter(small.map(|it| it["check"]["kept"].to_string()));
    assert_eq!(reasons.len(), 2);
    assert!(
        reasons.contains(&r#""inherited""#.to_owned()),
        "{reasons:?}"
    );
    assert!(
        reasons.contains(&r#""shared-site""#.to_owned()),
        "{reasons:?}"
    );
}
