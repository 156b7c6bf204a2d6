//! The rows that impls inherit, and what the report says of traits and futures.

use serde_json::Value;

use crate::project::{Project, Run};

const SHAPES: &str = r#"
    use orhalt::{checks, inherit, requires, satisfies};

    #[checks("least")]
    fn least(low: u8, result: u8) -> bool { result >= low }

    pub trait Plain {
        #[satisfies("least")]
        fn r#in(&self, low: u8, high: u8) -> u8;
    }

    pub trait Picky {
        #[requires("few" = |n| *n < 10)]
        #[satisfies("small" = |result| *result < 10)]
        fn take(&self, n: u8) -> u8;
    }

    #[inherit]
    pub trait Guarded {
        #[satisfies("least")]
        fn guard(&self, low: u8) -> u8 { low }
    }
"#;

/// The parts of a row that a test compares.
fn lines(run: &Run, of: impl Fn(&Value) -> String) -> Vec<String> {
    let line = |row: &Value| format!("{} {}", name(row), of(row)).trim_end().to_owned();
    let mut lines: Vec<String> = run.rows().iter().map(line).collect();
    lines.sort();
    lines
}

fn name(row: &Value) -> String {
    let [function, obligation, status] =
        ["function", "obligation", "status"].map(|field| row[field].as_str().unwrap());
    format!(
        "{} {obligation} {status}",
        function.split_once("::").unwrap().1
    )
}

fn each(list: &Value, show: impl Fn(&Value) -> String) -> String {
    Vec::from_iter(list.as_array().unwrap().iter().map(show)).join(", ")
}

fn warnings(row: &Value) -> String {
    each(&row["warnings"], |it| {
        it["code"].as_str().unwrap().to_owned()
    })
}

#[test]
fn each_impl_in_another_crate_has_its_own_rows() {
    let impls = r#"
        use orhalt::{inherit, satisfies};
        use rules::{Guarded, Picky, Plain};

        impl Plain for Right { fn r#in(&self, high: u8, _low: u8) -> u8 { high } }
        impl Plain for Wrong { fn r#in(&self, _: u8, low: u8) -> u8 { low } }
        impl Plain for Unknown { fn r#in(&self, _: u8, _: u8) -> u8 { unknown() } }
        impl Plain for Repeats {
            #[satisfies("rules::least")]
            fn r#in(&self, low: u8, _: u8) -> u8 { unknown() }
        }
        impl Plain for Swaps {
            #[satisfies("rules::least")]
            fn r#in(&self, _: u8, low: u8) -> u8 { low }
        }

        impl Picky for Right { fn take(&self, n: u8) -> u8 { n } }

        #[inherit]
        impl Guarded for Right {}
        #[inherit]
        impl Guarded for Unknown { fn guard(&self, _: u8) -> u8 { unknown() } }
        #[inherit]
        impl Guarded for Repeats {
            #[satisfies("rules::least", "own" = |result| *result > 0)]
            fn guard(&self, low: u8) -> u8 { low.max(1) }
        }

        fn unknown() -> u8 { std::process::id() as u8 }
        pub struct Right; pub struct Wrong; pub struct Unknown; pub struct Repeats; pub struct Swaps;
    "#;
    let project = Project::workspace("");
    project.package("owed", "", SHAPES);
    let renamed = "rules = { path = \"../owed\", package = \"owed\" }";
    project.package("owing", renamed, impls);
    let run = project.json(&["--workspace"]).exits(1);
    let help = |row: &Value| match row["cause"]["help"].as_str() {
        Some(help) if help.contains("`#[orhalt::inherit]`") => "with help".to_owned(),
        _ => String::new(),
    };
    let expected = [
        "<Repeats as Guarded>::guard least proved",
        "<Repeats as Guarded>::guard own proved",
        "<Repeats as Plain>::in rules::least checked",
        "<Right as Picky>::take few open with help",
        "<Right as Picky>::take small open",
        "<Right as Plain>::in least proved",
        "<Swaps as Plain>::in least refuted with help",
        "<Swaps as Plain>::in rules::least proved",
        "<Unknown as Guarded>::guard least checked",
        "<Unknown as Plain>::in least open with help",
        "<Wrong as Plain>::in least refuted with help",
        "Guarded::guard least proved",
    ];
    assert_eq!(lines(&run, help), expected);
}

#[test]
fn a_caller_names_the_impls_and_what_it_assumes_of_others() {
    let source = r#"
        use orhalt::{checks, inherit, satisfies};
        #[checks("small")]
        fn small(result: u8) -> bool { result < 10 }

        pub trait Open { #[satisfies("small")] fn get(&self) -> u8; }
        impl Open for u8 { fn get(&self) -> u8 { *self % 10 } }
        pub(crate) trait Closed { #[satisfies("small")] fn get(&self) -> u8; }
        impl Closed for u8 { fn get(&self) -> u8 { 1 } }
        #[inherit]
        pub trait Guarded { #[satisfies("small")] fn get(&self) -> u8; }
        #[inherit]
        impl Guarded for u8 { fn get(&self) -> u8 { *self } }

        #[satisfies("small")]
        pub fn open(it: &dyn Open) -> u8 { it.get() }
        #[satisfies("small")]
        fn closed(it: &dyn Closed) -> u8 { it.get() }
        #[satisfies("small")]
        pub fn guarded(it: &dyn Guarded) -> u8 { it.get() }
    "#;
    let project = Project::workspace("");
    project.package("relies", "", source);
    let callers = |run: &Run| {
        let support =
            |row: &Value| format!("[{}] {}", each(&row["relies_on"], name), warnings(row));
        let mut lines = lines(run, support);
        lines.retain(|line| !line.starts_with('<'));
        lines
    };
    let mut expected = [
        "closed small proved [<u8 as Closed>::get small proved]",
        "guarded small proved [<u8 as Guarded>::get small checked]",
        "open small proved [<u8 as Open>::get small proved] unseen-impls",
    ];
    assert_eq!(callers(&project.json(&["--workspace"]).exits(0)), expected);

    // The first crate is as it was, and its verdicts are in the cache.
    let late = "pub struct Late; impl relies::Open for Late { fn get(&self) -> u8 { 10 } }";
    project.package("latecomer", "relies = { path = \"../relies\" }", late);
    expected[2] = "open small checked []";
    let whole = project.json(&["--workspace"]).exits(1);
    assert_eq!(callers(&whole), expected);
}

#[test]
fn an_async_row_says_whether_cancellation_is_covered() {
    let source = r#"
        use assure::{checks, inherit, satisfies};
        #[checks("small")]
        fn small(result: u8) -> bool { result < 10 }

        #[satisfies("small")]
        pub async fn exposed() -> u8 { 1 }
        #[satisfies("small", halt_on_cancel)]
        pub async fn covered() -> u8 { 1 }

        #[inherit]
        #[async_trait::async_trait]
        pub trait Boxed: Sync { #[satisfies("small", halt_on_cancel)] async fn get(&self) -> u8; }
        #[inherit]
        #[async_trait::async_trait]
        impl Boxed for u8 { async fn get(&self) -> u8 { 1 } }

        #[async_trait::async_trait]
        pub trait Plain {
            #[satisfies("set" = |new_flag| *new_flag, halt_on_cancel)]
            async fn set(&self, flag: &mut bool);
        }
        #[async_trait::async_trait]
        impl Plain for u8 { async fn set(&self, flag: &mut bool) { *flag = true } }

        trait Native { #[satisfies("set" = |new_flag| *new_flag)] async fn set(&self, flag: &mut bool); }
        impl Native for u8 {
            fn set(&self, flag: &mut bool) -> impl Future<Output = ()> { *flag = true; std::future::ready(()) }
        }

        #[satisfies("set" = |result| *result)]
        pub fn drops(it: &dyn Plain) -> bool { let mut flag = false; drop(it.set(&mut flag)); flag }
    "#;
    let project = Project::workspace("");
    project.package("cancelled", "async-trait = \"0.1\"", source);
    let manifest = "crates/cancelled/Cargo.toml";
    let text = std::fs::read_to_string(project.path(manifest)).unwrap();
    let renamed = text.replace("orhalt = {", "assure = { package = \"orhalt\",");
    project.write(manifest, &renamed);
    let expected = [
        "<u8 as Boxed>::get small checked",
        "<u8 as Native>::set set open cancellation",
        "<u8 as Plain>::set set open cancellation",
        "covered small checked",
        "drops set checked",
        "exposed small checked cancellation",
    ];
    assert_eq!(lines(&project.json(&[]).exits(1), warnings), expected);
    project.run(&[]).prints("cancellation is not covered");
}

#[test]
fn nothing_is_assumed_of_code_that_is_known_to_be_outside() {
    let rules = r#"
        pub trait Level { #[orhalt::satisfies("low" = |result| *result < 10)] fn get(&self) -> u8; }
        impl Level for u8 { fn get(&self) -> u8 { 1 } }
    "#;
    let outside = r#"
        pub struct High;
        impl levels::Level for High { fn get(&self) -> u8 { 10 } }

        #[orhalt::checks("never")]
        fn never() -> bool { false }

        #[orhalt::inherit]
        pub trait Halting { #[orhalt::requires("never")] fn halt(&self); }
    "#;
    let user = r#"
        use orhalt::{inherit, requires, satisfies};
        use {levels::Level, stranger::Halting};

        #[satisfies("low" = |result| *result < 10)]
        pub fn high() -> u8 { stranger::High.get() }

        pub struct Own;
        #[inherit]
        impl Halting for Own { fn halt(&self) {} }
        #[satisfies("no_panic")]
        pub fn through_trait() { Own.halt() }

        #[requires("stranger::never")]
        fn refuse() {}
        #[satisfies("no_panic")]
        pub fn through_name() { refuse() }
    "#;
    let project = Project::workspace("exclude = [\"crates/stranger\"]");
    let levels = "levels = { path = \"../levels\" }\n";
    let both = format!("{levels}stranger = {{ path = \"../stranger\" }}");
    project.package("levels", "", rules);
    project.package("stranger", levels, outside);
    project.package("trusting", &both, user);
    let expected = [
        "high low checked",
        "refuse stranger::never checked",
        "through_name no_panic open",
        "through_trait no_panic open",
    ];
    let run = project.json(&["-p", "trusting"]).exits(1);
    assert_eq!(run.statuses(), expected);
}
