//! `extra` checkers in other crates, which the linker may drop.

use std::process::Command;

use crate::project::{Project, Run};

const OWNER: &str = r#"
    #[orhalt::satisfies("digit")]
    pub fn digit(x: u8) -> u8 { x % 10 }

    #[orhalt::checks("digit")]
    pub fn is_digit(result: u8) -> bool { result < 10 }
"#;

#[test]
fn a_checker_crate_that_nothing_names_is_an_error() {
    let checker = r#"
        #[orhalt::checks("lost_base::digit", extra)]
        fn is_not_seven(result: u8) -> bool { result != 7 }

        pub const fn is_small(value: &u8) -> bool { *value < 10 }
    "#;
    let main = "fn main() { lost_base::digit(17); }";
    let (source, base) = (
        "crates/lost/src/main.rs",
        "lost-base = { path = \"../lost-base\" }",
    );
    let audit = "audit = { package = \"lost-audit\", path = \"../../outside/lost-audit\" }";
    let project = Project::workspace("exclude = [\"outside\"]");
    project
        .package("lost-base", "", OWNER)
        .manifest("outside/lost-audit", &base.replace("..", "../../crates"))
        .write("outside/lost-audit/src/lib.rs", checker)
        .binary("lost", &format!("{base}\n{audit}"), main);

    // The checker is lost indeed.
    Run::of(&mut Command::new(project.build_plainly("lost"))).exits(0);
    let errors = project.json(&[]).exits(1).document()["errors"].clone();
    assert_eq!(errors.as_array().unwrap().len(), 1);
    assert_eq!(errors[0]["code"], "unlinked-checker");
    assert_eq!(errors[0]["line"], 2);
    let help = "add `use audit as _;` to the program `lost`";
    assert_eq!(errors[0]["help"], help);
    let run = project.run(&["build"]).exits(1).prints(help);
    let run = run.prints("names the crate `lost_audit`").prints("1 error");
    assert!(!run.stdout.contains("\nbuilt "));

    // The proved check stays, for the sake of a checker in a crate that is not read.
    project.write(source, &format!("use audit as _;\n{main}"));
    let row = project.json(&[]).exits(0).row("digit", "digit");
    assert_eq!(row["status"], "proved");
    assert_eq!(row["check"]["kept"], "extra-checker");
    assert!(project.run(&["run"]).stderr.contains("was violated"));

    // A crate that only a removed check names is still linked.
    let one = r#"
        #[orhalt::satisfies("small" = |result| *result == 1 || audit::is_small(result))]
        fn one() -> u8 { 1 }
    "#;
    project.write(
        source,
        &format!("{one}\n{}", main.replace("17", "one() + 6")),
    );
    let run = project.run(&["run"]);
    assert!(run.stderr.contains("1 check removed"));
    assert!(run.stderr.contains("was violated"));
}

#[test]
fn checkers_that_would_never_run_are_found_among_members_too() {
    let checker = r#"
        #[orhalt::checks("apart_base::digit", extra)]
        fn is_not_seven(result: u8) -> bool { result != 7 }
    "#;
    let owner = r#"
        #[orhalt::checks("digit")]
        pub const fn is_digit(result: u8) -> bool { result < 10 }
    "#;
    let constant = r#"
        #[orhalt::satisfies("apart_base::digit")]
        pub const fn seven() -> u8 { 7 }
    "#;
    let path = |name: &str| format!("{name} = {{ path = \"../{name}\" }}\n");
    let project = Project::workspace("");
    project
        .package("apart-base", "", owner)
        .package("apart-audit", &path("apart-base"), checker)
        .package("apart-const", &path("apart-base"), constant)
        .package(
            "apart",
            &(path("apart-audit") + &path("apart-const")),
            "pub use apart_const::seven;",
        );
    let errors = project.json(&[]).exits(1).document()["errors"].clone();
    let errors = errors.as_array().unwrap();
    let codes = Vec::from_iter(errors.iter().map(|it| &it["code"]));
    assert_eq!(codes, ["const-extra-checker", "unlinked-checker"]);
    assert_eq!(errors[0]["file"], "crates/apart-audit/src/lib.rs");
    let help = "add `use apart_audit as _;` to the library `apart`";
    assert_eq!(errors[1]["help"], help);
    (project.run(&[]).exits(1)).prints("never runs for the `const fn` `seven` in `apart_const`");
}
