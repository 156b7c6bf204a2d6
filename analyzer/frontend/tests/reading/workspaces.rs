//! Which crates are read, with which settings, and when they are read again.

use std::fs;
use std::process::Command;

use libtest_mimic::Trial;
use orhalt_frontend::Request;
use orhalt_ir::{Crate, Role};

use crate::expectations::FIXTURE;
use crate::printing::{is_unknown, placed, plain};
use crate::project::{Project, function};

pub fn trials() -> Vec<Trial> {
    crate::trials![
        default_members_are_selected_and_their_dependencies_read,
        flags_choose_packages_and_features,
        the_profile_decides_overflow_checks_and_debug_assertions,
        a_crate_that_a_macro_uses_too_is_selected_once,
        what_a_macro_prints_is_no_part_of_the_crate,
        only_a_changed_crate_is_read_again,
        the_models_are_read_in_full,
    ]
}

fn roles(crates: &[Crate]) -> Vec<String> {
    let each = crates.iter().map(|it| format!("{} {:?}", it.name, it.role));
    each.collect()
}

fn printed(crates: &[Crate], path: &str) -> String {
    plain(&function(crates, path).unwrap().to_string())
}

fn default_members_are_selected_and_their_dependencies_read() {
    let expected = [
        "app Selected",
        "app Selected",
        "base Dependency",
        "lookalikes Selected",
        "shapes Selected",
    ];
    assert_eq!(roles(&FIXTURE), expected);
    assert!(FIXTURE.iter().all(|it| it.fail_stop));
}

fn flags_choose_packages_and_features() {
    let project = Project::new("");
    let features = "[features]\ndefault = [\"usual\"]\nusual = []\nextra = []";
    let source = "#[cfg(feature = \"usual\")] pub fn usual() {}
                  #[cfg(feature = \"extra\")] pub fn extra() {}
                  #[cfg(test)] pub fn tested() {}";
    project.package("lower", features, source);
    project.package("upper", "[dependencies]\nlower.path = \"../lower\"", "");

    let crates = project.load(|it| it.packages = vec!["up*".to_owned()]);
    assert_eq!(roles(&crates), ["lower Dependency", "upper Selected"]);
    let functions = |change: fn(&mut Request)| {
        let crates = project.load(|request| {
            request.workspace = true;
            request.exclude = vec!["upper".to_owned()];
            change(request);
        });
        assert_eq!(roles(&crates), ["lower Selected"]);
        let names = crates[0].functions.iter().map(|it| it.name.last());
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(functions(|it| it.all_features = true), "usual extra");
    assert_eq!(functions(|_| {}), "usual");
    let only_extra = |request: &mut Request| {
        request.no_default_features = true;
        request.features = vec!["extra".to_owned()];
    };
    assert_eq!(functions(only_extra), "extra");
}

fn the_profile_decides_overflow_checks_and_debug_assertions() {
    let project = Project::new("[profile.tight]\ninherits = \"dev\"\npanic = \"abort\"");
    let source = "pub fn next(a: u8) -> u8 { debug_assert!(a < 9); a + 1 }
                  pub fn asked() -> u8 { if cfg!(debug_assertions) { 1 } else { 2 } }";
    project.package("profiled", "", source);
    for (profile, is_debug) in [("release", false), ("dev", true), ("tight", true)] {
        let crates = project.load(|it| it.profile = profile.to_owned());
        assert_eq!(crates[0].overflow_checks, is_debug, "{profile}");
        let next = printed(&crates, "profiled::next");
        assert!(next.contains("or Overflow"), "{next}");
        assert_eq!(next.contains("= debug_assertions"), is_debug, "{next}");
        let asked = printed(&crates, "profiled::asked");
        assert!(asked.contains(&format!("= {is_debug}")), "{asked}");
    }
}

fn a_crate_that_a_macro_uses_too_is_selected_once() {
    let project = Project::new("");
    let uses_shared = "[dependencies]\nshared.path = \"../shared\"\n";
    let uses_deep = "[dependencies]\ndeep.path = \"../deep\"";
    project
        .package("deep", "", "")
        .package("shared", uses_deep, "");
    project.package(
        "maker",
        &format!("[lib]\nproc-macro = true\n{uses_shared}"),
        "",
    );
    project.package(
        "user",
        &format!("{uses_shared}maker.path = \"../maker\""),
        "",
    );

    let version = Command::new("rustc").arg("-vV").output().unwrap().stdout;
    let version = String::from_utf8(version).unwrap();
    let host = version.lines().find_map(|line| line.strip_prefix("host: "));
    for target in [None, Some(host.unwrap().to_owned())] {
        let mut crates = project.load(|it| it.target = target);
        crates.retain(|it| it.role == Role::Selected && it.name != "maker");
        assert_eq!(
            roles(&crates),
            ["deep Selected", "shared Selected", "user Selected"]
        );
    }
}

fn what_a_macro_prints_is_no_part_of_the_crate() {
    let project = Project::new("");
    let noisy = r#"use proc_macro::TokenStream;
        #[proc_macro]
        pub fn noisy(input: TokenStream) -> TokenStream {
            print!("Unclosed {{\n    by: [\nand unfinished");
            std::io::Write::flush(&mut std::io::stdout()).unwrap();
            input
        }"#;
    project.package("noisy", "[lib]\nproc-macro = true", noisy);
    let source = "noisy::noisy!(pub fn first() -> u8 { 7 });";
    project.package(
        "listener",
        "[dependencies]\nnoisy.path = \"../noisy\"",
        source,
    );
    let crates = project.load(|it| it.packages = vec!["listener".to_owned()]);
    assert!(printed(&crates, "listener::first").contains("_0 = 7_u8"));
}

fn only_a_changed_crate_is_read_again() {
    let project = Project::new("");
    project.package("steady", "", "pub fn value() -> u8 { 1 }");
    project.package("edited", "", "pub fn value() -> u8 { 2 }");
    let first = project.try_load(|_| {}).unwrap();
    assert!(printed(&first.program.crates, "edited::value").contains("2_u8"));
    let stored = || {
        let files = fs::read_dir(first.target_directory.join("release/deps")).unwrap();
        let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        paths.retain(|it| it.extension().is_some_and(|it| it == "orhalt"));
        paths.retain(|it| it.to_string_lossy().contains("libsteady-"));
        let times = paths.iter().map(|it| it.metadata().unwrap().modified());
        times.map(Result::unwrap).max().unwrap()
    };
    let before = stored();

    project.write("crates/edited/src/lib.rs", "pub fn value() -> u8 { 3 }");
    let crates = project.load(|_| {});
    assert!(printed(&crates, "edited::value").contains("3_u8"));
    assert!(printed(&crates, "steady::value").contains("1_u8"));
    assert_eq!(stored(), before);
}

fn the_models_are_read_in_full() {
    let project = Project::new("");
    project.package("modelled", "", "");
    let load = || project.load(|it| it.models = orhalt_models::SOURCES);
    let crates = load();
    assert_eq!(roles(&crates), ["modelled Selected", "models Models"]);
    assert!(function(&crates, "std::option::Option::map").is_some());

    let models = crates[1].to_string();
    let mut unread = models.lines().map(str::trim);
    let unread = unread.find(|it| is_unknown(it));
    assert_eq!(unread, None);
    assert_eq!(placed(&load()[1]), placed(&crates[1]));
}
