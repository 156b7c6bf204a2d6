//! Builds small workspaces with cargo: names across crates, old editions, and analysis mode.

mod shared;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use shared::{host, target};

const RUNTIME: &str = env!("CARGO_MANIFEST_DIR");

struct Workspace(PathBuf);

impl Workspace {
    fn new(name: &str, members: &[&str]) -> Self {
        let root = scratch().join(name);
        let _ = fs::remove_dir_all(&root);
        let workspace = Self(root);
        let manifest = format!("[workspace]\nresolver = \"2\"\nmembers = {members:?}\n");
        workspace.write("Cargo.toml", &manifest);
        // The same versions as this build's, which are therefore there offline.
        let lock = fs::read_to_string(Path::new(RUNTIME).join("../Cargo.lock"));
        workspace.write("Cargo.lock", &lock.unwrap());
        workspace
    }

    /// A package `cases` whose test `shapes` is this crate's.
    fn with_shapes(name: &str, profiles: &str) -> Self {
        let workspace = Self::new(name, &[]);
        let root = format!("[workspace]\nresolver = '2'\nmembers = ['cases']\n{profiles}");
        workspace.write("Cargo.toml", &root);
        let shapes = format!("{RUNTIME}/tests/shapes/main.rs");
        let rest = format!(
            "async-recursion = '1'\nasync-trait = '0.1'\ntracing = '0.1'\n\
             [[test]]\nname = 'shapes'\npath = {shapes:?}"
        );
        workspace.package("cases", "name = 'cases'\nedition = '2024'", &rest);
        workspace.write("cases/src/lib.rs", "");
        workspace
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn package(&self, folder: &str, package: &str, dependencies: &str) {
        let manifest = format!(
            "[package]\n{package}\n[dependencies]\norhalt = {{ path = {RUNTIME:?} }}\n{dependencies}\n"
        );
        self.write(&format!("{folder}/Cargo.toml"), &manifest);
    }

    fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["--offline", "--quiet"])
            .args(arguments.split(' '));
        cargo.env("CARGO_TARGET_DIR", target());
        cargo.env_remove("RUSTFLAGS");
        cargo.current_dir(&self.0);
        cargo
    }
}

fn scratch() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("orhalt crates")
}

fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[track_caller]
fn assert_silent(command: &mut Command) {
    let output = command.output().unwrap();
    assert_eq!(errors(&output), "");
    assert!(output.status.success());
}

#[track_caller]
fn assert_fails(command: &mut Command, message: &str) {
    let output = command.output().unwrap();
    assert!(errors(&output).contains(message), "{}", errors(&output));
    assert!(!output.status.success());
}

#[test]
fn names_belong_to_one_crate_in_a_release_build() {
    let workspace = Workspace::new("names", &["app"]);
    workspace.package("rules", "name = 'rules'\nedition = '2021'", "");
    workspace.write(
        "rules/src/lib.rs",
        r#"#[orhalt::checks("small")]
        fn small(result: u8) -> Result<(), String> {
            if result < 10 { Ok(()) } else { Err(format!("{result} is large")) }
        }"#,
    );
    let dependency = "rules = { path = '../rules' }";
    workspace.package("app", "name = 'app'\nedition = '2024'", dependency);
    workspace.write(
        "app/src/lib.rs",
        r#"#[orhalt::checks("small")]
        fn small(result: u8) -> bool { result != 1 }

        #[orhalt::satisfies("small", "rules::small")]
        pub fn library(x: u8) -> u8 { x }"#,
    );
    workspace.write(
        "app/src/main.rs",
        r#"#[orhalt::checks("small")]
        fn small(result: u8) -> bool { result != 2 }

        #[orhalt::checks("rules::small", extra)]
        fn not_three(x: u8) -> bool { x != 3 }

        #[orhalt::satisfies("small")]
        fn program(x: u8) -> u8 { x }

        fn main() {
            let x = std::env::args().nth(1).unwrap().parse().unwrap();
            let _ = std::panic::catch_unwind(|| program(app::library(x)));
        }"#,
    );
    let run = |x: u8| workspace.cargo(&format!("run --release -- {x}"));
    assert_silent(&mut run(0));
    assert_fails(
        &mut run(1),
        "\"small\" was violated\n  function: app::library",
    );
    assert_fails(
        &mut run(2),
        "\"small\" was violated\n  function: app::program",
    );
    assert_fails(&mut run(3), "\"rules::small\" was violated");
    assert_fails(&mut run(10), "message:  10 is large");
}

#[test]
fn an_impl_runs_the_checks_of_another_crates_trait() {
    let workspace = Workspace::new("inherit", &["plant"]);
    workspace.package("valves", "name = 'valves'\nedition = '2018'", "");
    workspace.write(
        "valves/src/lib.rs",
        r#"const LIMIT: u8 = 10;

        #[orhalt::checks("safe")]
        fn safe(result: u8) -> bool { result < LIMIT }

        #[orhalt::inherit]
        pub trait Valve {
            #[orhalt::requires("sane" = |turns| *turns < 2 * LIMIT)]
            #[orhalt::satisfies("safe")]
            fn open(&self, turns: u8) -> u8;
        }"#,
    );
    let dependency = "valves = { path = '../valves' }";
    workspace.package("plant", "name = 'plant'\nedition = '2024'", dependency);
    workspace.write(
        "plant/src/main.rs",
        r#"const LIMIT: u8 = 100;
        struct Gate;

        #[orhalt::checks("valves::safe", extra)]
        fn not_three(turns: u8) -> bool { turns != 3 }

        #[orhalt::inherit]
        impl valves::Valve for Gate {
            #[orhalt::satisfies("own" = |result| *result != 4)]
            fn open(&self, n: u8) -> u8 { n.min(LIMIT) }
        }

        fn main() {
            let valve: &dyn valves::Valve = &Gate;
            valve.open(std::env::args().nth(1).unwrap().parse().unwrap());
        }"#,
    );
    let run = |turns: u8| workspace.cargo(&format!("run --release -- {turns}"));
    assert_silent(&mut run(9));
    for (turns, name) in [(3, "safe"), (4, "own"), (10, "safe"), (20, "sane")] {
        let function = "<plant::Gate as valves::Valve>::open";
        let report = format!("{name:?} was violated\n  function: {function}\n");
        assert_fails(&mut run(turns), &report);
    }
}

#[test]
fn the_faulty_sort_aborts_in_a_release_build() {
    let workspace = Workspace::new("sort", &["sort"]);
    workspace.package("sort", "name = 'sort'\nedition = '2024'", "");
    for file in ["src/lib.rs", "src/bin/faulty.rs"] {
        let source = fs::read_to_string(format!("{RUNTIME}/../examples/sort/{file}")).unwrap();
        workspace.write(&format!("sort/{file}"), &source);
    }
    assert_silent(&mut workspace.cargo("build --release"));
    let mut faulty = Command::new(target().join("release/faulty"));
    let output = faulty.output().unwrap();
    assert!(errors(&output).contains("\"sort::sortedOrder\" was violated"));
    assert_eq!(output.stdout, b"");
    assert!(!output.status.success());
    #[cfg(unix)]
    {
        use std::os::unix::process::ExitStatusExt;
        const SIGABRT: i32 = 6;
        assert_eq!(output.status.signal(), Some(SIGABRT));
    }
}

#[test]
fn two_versions_of_a_crate_keep_their_own_checkers() {
    let workspace = Workspace::new("versions", &["both"]);
    workspace.write(
        "Cargo.toml",
        "[workspace]\nresolver = '2'\nmembers = ['both']\nexclude = ['v1', 'v2']",
    );
    for version in [1, 2] {
        let package = format!("name = 'twin'\nversion = '{version}.0.0'\nedition = '2021'");
        workspace.package(&format!("v{version}"), &package, "");
        let source = r#"#[orhalt::checks("own")]
            #[orhalt::checks("own", extra)]
            fn own(result: u8) -> bool { result == VERSION }

            #[orhalt::satisfies("own")]
            pub fn version() -> u8 { VERSION }"#;
        let source = source.replace("VERSION", &version.to_string());
        workspace.write(&format!("v{version}/src/lib.rs"), &source);
    }
    workspace.package(
        "both",
        "name = 'both'\nedition = '2021'",
        "v1 = { path = '../v1', package = 'twin' }\nv2 = { path = '../v2', package = 'twin' }",
    );
    let main = "fn main() { assert_eq!(v1::version() + v2::version(), 3); }";
    workspace.write("both/src/main.rs", main);
    assert_silent(&mut workspace.cargo("run --release"));
}

const STRICT_LIBRARY: &str = r#"//! Docs.
#![no_std]
#![forbid(unsafe_code, unused, missing_docs)]
#![deny(warnings)]

use core::cell::RefCell;

orhalt::obligation!("prose", "Text.");

#[orhalt::checks("prose", extra)]
fn anything() -> bool { true }

/// Docs.
#[orhalt::satisfies("no_panic")]
pub const fn constant((a, _): (u8, u8), #[cfg(any())] gone: u8, result: u8) -> u8 {
    #![allow(clippy::all)]
    orhalt::invariant!(a == a);
    a ^ result
}

/// Before edition 2024 this temporary outlives the body's locals.
#[orhalt::requires("free" = |cell| cell.try_borrow().is_ok())]
#[orhalt::satisfies("prose")]
#[req_var("out")]
pub fn read(cell: RefCell<u8>) -> u8 { *cell.borrow() }
"#;

#[test]
fn strict_crates_of_every_edition_compile_in_both_modes() {
    let editions = ["2015", "2018", "2021", "2024"];
    let workspace = Workspace::new("editions", &editions);
    for edition in editions {
        let package = format!("name = 'edition{edition}'\nedition = '{edition}'");
        workspace.package(edition, &package, "");
        workspace.write(&format!("{edition}/src/lib.rs"), STRICT_LIBRARY);
    }
    assert_silent(&mut workspace.cargo("build --release"));
    for edition in editions {
        assert_silent(&mut analyse(&workspace, &format!("-p edition{edition}")));
    }
}

fn analyse(workspace: &Workspace, target: &str) -> Command {
    let flags = "--cfg orhalt_analysis --cap-lints allow";
    let mut cargo = workspace.cargo(&format!("rustc --release {target} -- {flags}"));
    cargo.env("ORHALT_ANALYSIS", "1");
    cargo
}

#[test]
fn what_the_other_tests_check_compiles_for_analysis() {
    let workspace = Workspace::with_shapes("analysis", "");
    for name in ["binding", "extras", "traits"] {
        let source = fs::read_to_string(format!("{RUNTIME}/tests/{name}.rs")).unwrap();
        workspace.write(&format!("cases/tests/{name}.rs"), &source);
    }
    for name in ["binding", "extras", "shapes", "traits"] {
        let mut cargo = analyse(&workspace, &format!("-p cases --test {name}"));
        assert_silent(cargo.args(["-Copt-level=0"]));
    }
}

#[test]
fn every_shape_is_checked_in_a_release_build_with_fat_lto() {
    let workspace = Workspace::with_shapes("lto", "[profile.release]\nlto = 'fat'\n");
    let output = workspace
        .cargo("test --release --test shapes")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{report}{}", errors(&output));
    assert!(report.contains(" passed; 0 failed") && !report.contains("ok. 0 passed"));
}

#[test]
fn a_checker_that_re_enters_itself_stops_the_program() {
    let workspace = Workspace::new("endless", &["endless"]);
    workspace.package("endless", "name = 'endless'\nedition = '2024'", "");
    let main = r#"#[orhalt::satisfies("stable" = |result| same(*result) == *result)]
        fn same(x: usize) -> usize { x }

        fn main() { println!("{}", same(std::env::args().len())); }"#;
    workspace.write("endless/src/main.rs", main);
    assert_fails(
        &mut workspace.cargo("run --release"),
        "overflowed its stack",
    );
}

#[test]
fn dependencies_may_be_renamed() {
    let workspace = Workspace::new("renamed", &["renamer"]);
    workspace.package("rules", "name = 'door-rules'\nedition = '2021'", "");
    let rules = r#"#[orhalt::checks("small")] fn small(result: u8) -> bool { result < 10 }"#;
    workspace.write("rules/src/lib.rs", rules);
    workspace.write(
        "renamer/Cargo.toml",
        &format!(
            "[package]\nname = 'renamer'\nedition = '2024'\n[dependencies]\n\
             assure = {{ package = 'orhalt', path = {RUNTIME:?} }}\n\
             limits = {{ package = 'door-rules', path = '../rules' }}"
        ),
    );
    workspace.write(
        "renamer/src/main.rs",
        r#"#[assure::checks("limits::small", extra)]
        fn not_three(result: u8) -> bool { result != 3 }

        #[assure::requires("not_one" = |x| *x != 1)]
        #[assure::satisfies("limits::small")]
        fn same(#[req_var("x")] y: u8) -> u8 { y }

        fn main() { same(std::env::args().nth(1).unwrap().parse().unwrap()); }"#,
    );
    let run = |x: u8| workspace.cargo(&format!("run --release -- {x}"));
    assert_silent(&mut run(0));
    assert_fails(&mut run(1), "\"not_one\" was violated");
    assert_fails(&mut run(3), "\"limits::small\" was violated");
    assert_fails(&mut run(10), "\"limits::small\" was violated");
}

#[test]
fn values_are_shown_in_debug_builds_or_on_request() {
    let workspace = Workspace::new("values", &["values"]);
    workspace.package("values", "name = 'values'\nedition = '2024'", "");
    let main = r#"struct Opaque;

        #[orhalt::checks("paid")]
        fn paid(old_balance: u8, new_balance: u8, pin: &str, _key: &Opaque) -> bool {
            new_balance < old_balance && !pin.is_empty()
        }

        #[orhalt::satisfies("paid")]
        fn pay(balance: &mut u8, #[req_var("pin", redact)] _pin: &str, _key: &Opaque) {
            *balance += 1;
        }

        fn main() { pay(&mut 3, "4711", &Opaque); }"#;
    workspace.write("values/src/main.rs", main);
    let report = |mut cargo: Command| errors(&cargo.output().unwrap());
    let message = "  message:  the checker returned false\n";
    let values = format!("{message}  value:    old_balance = 3\n  value:    new_balance = 4\n");
    assert!(report(workspace.cargo("run")).ends_with(&values));
    assert!(report(workspace.cargo("run --release")).ends_with(message));
    // With `--target` flags do not reach the macros.
    let mut on_request = workspace.cargo(&format!("run --release --target {}", host()));
    on_request.env("RUSTFLAGS", "--cfg orhalt_values");
    assert!(report(on_request).ends_with(&values));
}

#[test]
fn an_audit_runs_definitions_in_tests_only() {
    let workspace = Workspace::new("audit", &["audited"]);
    let development =
        format!("[dev-dependencies]\norhalt = {{ path = {RUNTIME:?}, features = ['audit'] }}");
    workspace.package(
        "audited",
        "name = 'audited'\nedition = '2024'",
        &development,
    );
    let main = r#"#![deny(warnings)]
        use orhalt::{defines, requires, satisfies};

        #[defines("same_items")]
        fn same_items<T: PartialEq>(old_items: &[T], new_items: &[T]) -> bool {
            orhalt::spec::permutation(old_items, new_items)
        }

        #[satisfies("same_items")]
        fn arrange(items: &mut [u8], good: bool) { if good { items.sort() } else { items.fill(0) } }

        #[derive(PartialEq)]
        struct Unique;

        #[satisfies("same_items")]
        fn unique(items: &mut Vec<Unique>) { items.pop(); }

        #[defines("small")]
        fn small(x: u8) -> bool { x < 5 }

        #[requires("small" = |x| *x < 9)]
        #[satisfies("small" = || true)]
        async fn both(x: u8) -> u8 { x }

        fn call(x: u8) {
            let context = &mut std::task::Context::from_waker(std::task::Waker::noop());
            fn send<T: Send>(it: T) -> T { it }
            let _ = std::pin::pin!(send(both(x))).poll(context);
        }

        fn main() { arrange(&mut [2, 1], false); unique(&mut vec![Unique]); call(7); }

        #[test]
        fn correct_code_passes() { arrange(&mut [2, 1], true); call(4); }

        #[orhalt::test(halts = "same_items")]
        fn a_definition_runs() { arrange(&mut [2, 1], false); }

        #[orhalt::test(halts = "small")]
        fn one_beside_a_checker_runs() { call(7); }

        #[test]
        fn one_that_cannot_run_says_so() { unique(&mut vec![Unique]); unique(&mut vec![]); }"#;
    workspace.write("audited/src/main.rs", main);
    assert_silent(&mut workspace.cargo("run"));
    let output = workspace.cargo("test").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let notices = errors(&output);
    assert!(notices.starts_with(
        "orhalt: the audit skips the definition of \"same_items\" at audited/src/main.rs:15"
    ));
    assert_eq!(notices.lines().count(), 1);
}

#[test]
fn neither_switch_alone_removes_a_check() {
    let workspace = Workspace::new("switches", &["switches"]);
    workspace.package("switches", "name = 'switches'\nedition = '2024'", "");
    let main = r#"#[orhalt::satisfies("never" = || false)] fn main() {}"#;
    workspace.write("switches/src/main.rs", main);
    let mut with_variable = workspace.cargo("build --release");
    with_variable.env("ORHALT_ANALYSIS", "1");
    assert_fails(&mut with_variable, "only for `cargo obligations`; unset it");

    assert_silent(&mut workspace.cargo("rustc --release -p switches -- --cfg orhalt_analysis"));
    let mut program = Command::new(target().join("release/switches"));
    assert_fails(&mut program, "\"never\" was violated");
}
