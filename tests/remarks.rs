//! What the prover says beside a status: counterexamples, lemmas, causes and warnings.

use serde_json::Value;

use crate::project::{Project, Run, lemmas};

fn inputs(run: &Run, function: &str) -> String {
    let row = run.row(function, "no_panic");
    let inputs = row["counterexample"]["inputs"].as_array().unwrap().iter();
    let pair = |it: &Value| format!("{} = {}", text(it, "name"), text(it, "value"));
    inputs.map(pair).collect::<Vec<_>>().join(", ")
}

fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap()
}

/// Each warning of a row or of a document, as its line and message.
fn warnings(owner: &Value) -> Vec<String> {
    let all = owner["warnings"].as_array().unwrap().iter();
    all.map(|it| format!("{}: {}", it["line"], text(it, "message")))
        .collect()
}

#[test]
fn counterexamples_are_small_and_in_rust_syntax() {
    let source = r#"
        use orhalt::satisfies;
        use std::{collections::{HashMap, HashSet}, net::Ipv4Addr, time::Duration};

        pub enum Command { Stop, Move { to: (i8, bool) } }
        pub struct Door(pub char, pub Box<f32>);

        #[satisfies("no_panic")]
        pub fn third(items: &[u64], name: String) { assert!(items.len() < 3 || name.is_empty()); }

        #[satisfies("no_panic")]
        pub fn obey(command: &mut Command) { assert!(!matches!(command, Command::Move { to: (-128, true) })); }

        #[satisfies("no_panic")]
        pub fn knock(door: Door) { assert!(door.0 != '\'' || !door.1.is_nan()); }

        #[satisfies("no_panic")]
        pub fn wait(host: Ipv4Addr, time: Duration) -> u64 { time.as_secs() + u64::from(host.is_broadcast()) }

        #[satisfies("no_panic")]
        pub fn look_up(fees: &HashMap<bool, u8>, seen: HashSet<bool>) { assert!(fees.get(&true) != Some(&0) || !seen.contains(&true)); }

        #[satisfies("no_panic")]
        pub fn add_up(prices: Vec<u8>) -> u8 {
            let mut total = 0;
            for price in prices { total += price.min(100); }
            total
        }
    "#;
    let run = Project::library("syntax", source).json(&[]).exits(1);
    assert_eq!(
        inputs(&run, "third"),
        r#"items = [0, 0, 0], name = String::from("a")"#
    );
    assert_eq!(
        inputs(&run, "obey"),
        "command = Command::Move { to: (-128, true) }"
    );
    assert_eq!(
        inputs(&run, "knock"),
        r"door = Door('\'', Box::new(f32::NAN))"
    );
    assert_eq!(
        inputs(&run, "wait"),
        "host = Ipv4Addr::new(255, 255, 255, 255), time = Duration::new(u64::MAX, 0)"
    );
    assert_eq!(
        inputs(&run, "look_up"),
        "fees = HashMap::from([(true, 0)]), seen = HashSet::from([true])"
    );
    let prices = inputs(&run, "add_up");
    assert!(
        prices.starts_with("prices = vec![") && prices.split(',').count() == 3,
        "{prices}"
    );
}

#[test]
fn a_proof_names_the_lemmas_that_it_needs_and_no_others() {
    let source = r#"
        use orhalt::{requires, satisfies};

        #[satisfies("small" = |result| *result < 10, "odd" = |result| result % 2 == 1)]
        pub fn roll() -> u32 { std::process::id() }

        #[requires("few" = |dice| *dice < 5, "some" = |dice| *dice > 0)]
        #[satisfies("bounded" = |result| *result < 50)]
        pub fn score(dice: u32) -> u32 { dice * roll() }

        #[satisfies("even" = |result| result % 2 == 0)]
        pub fn climb(steps: u8) -> u8 { if steps == 0 { 0 } else { climb(steps - 1).wrapping_add(2) } }
    "#;
    let run = Project::library("needs", source).json(&[]).exits(0);
    let mut used = lemmas(&run.row("score", "bounded"));
    used.sort();
    assert_eq!(used, ["roll small checked", "score few checked"]);
    assert_eq!(
        run.row("climb", "even")["relies_on"][0]["basis"],
        "induction"
    );
}

#[test]
fn a_hint_is_used_once_proved_and_says_where_it_fails() {
    let source = r#"use orhalt::{invariant, satisfies};
        #[satisfies("apart" = |result| result.0 != result.1)]
        pub fn hinted(steps: &[bool]) -> (u8, u8) {
            let (mut a, mut b) = (0u8, 1u8);
            for step in steps {
                invariant!(a % 2 == 0 && b % 2 == 1);
                if *step { a = a.wrapping_mul(3).wrapping_add(6) } else { b = b.wrapping_add(a) }
            }
            (a, b)
        }
        #[satisfies("no_panic")]
        pub fn misled(turns: u8) {
            for turn in 0..turns {
                invariant!(turn > 0);
                invariant!(turn < 9);
                invariant!(turn < turns);
            }
        }
    "#;
    let project = Project::library("hints", source);
    let run = project.json(&[]).exits(0);
    assert_eq!(run.row("hinted", "apart")["status"], "proved");
    let expected = [
        "14: this hint is not shown to hold on entry to the loop",
        "15: this hint is not shown to hold after an iteration",
    ];
    assert_eq!(warnings(&run.document()), expected);
    project.package(
        "hints",
        "",
        &source.replace("wrapping_add(6)", "wrapping_add(7)"),
    );
    assert_eq!(
        project.json(&[]).row("hinted", "apart")["status"],
        "checked"
    );
}

#[test]
fn checkers_that_do_not_match_their_meaning_get_warnings() {
    let source = r#"use orhalt::{checks, defines, satisfies};
        #[defines("digit")]
        fn digit(result: u32) -> bool { result < 10 }
        #[satisfies("digit" = |result| *result < 9)]
        pub fn strict(n: u32) -> u32 { n % 10 }
        #[satisfies("digit" = |result| *result < 11)]
        pub fn loose() -> u32 { std::process::id() }
        #[satisfies("digit" = |result| *result <= 9)]
        pub fn exact(n: u32) -> u32 { n % 10 }
        #[satisfies("roomy")]
        pub fn wrapping() -> u32 { std::process::id() }
        #[checks("roomy")]
        fn roomy(result: u32) -> bool { result + 1 < 100 }
    "#;
    let run = Project::library("mismatched", source).json(&[]).exits(0);
    let of = |function, obligation| warnings(&run.row(function, obligation));
    assert_eq!(
        of("strict", "digit"),
        ["4: the obligation is proved, but its check halts for n = 9"]
    );
    assert_eq!(
        of("loose", "digit"),
        ["6: the checker is not shown to imply the definition"]
    );
    assert!(of("exact", "digit").is_empty());
    assert_eq!(
        of("wrapping", "roomy"),
        ["13: the checker may overflow here"]
    );
}

#[test]
fn an_open_row_gives_its_cause_and_line() {
    let source = r#"use orhalt::{obligation, satisfies};
        obligation!("polite", "It says please.");
        #[satisfies("polite")]
        pub fn ask() {}
        #[satisfies("no_panic")]
        pub fn raw(bytes: &[u8; 1]) -> u8 {
            unsafe { *bytes.as_ptr() }
        }
        #[satisfies("no_panic")]
        pub fn call(hook: &dyn Fn()) {
            hook()
        }
        #[satisfies("no_panic")]
        pub fn absurd(_never: std::convert::Infallible) { panic!() }
    "#;
    let run = Project::library("reasons", source).json(&[]).exits(1);
    let rows = run.rows();
    let cause = |row: &Value| format!("{} {}", text(&row["cause"], "code"), row["cause"]["line"]);
    let causes: Vec<String> = rows.iter().map(cause).collect();
    assert_eq!(
        causes,
        ["prose 3", "unsupported 7", "generic-call 11", "vacuous 14"]
    );
    assert!(
        rows.iter()
            .all(|row| row["status"] == "open" && row["cause"]["help"].is_string())
    );
}

#[test]
fn overflow_checks_of_another_package_are_no_lemma() {
    let counter = r#"
        #[orhalt::defines("grows")]
        pub fn grows(count: u8, result: u8) -> bool { result > count }

        #[orhalt::satisfies("grows")]
        pub fn next(count: u8) -> u8 { count + 1 }
    "#;
    let caller = r#"
        #[orhalt::satisfies("strict_counter::grows")]
        pub fn advance(count: u8) -> u8 { strict_counter::next(count) }
    "#;
    let statuses = |profile: &str| {
        let project = Project::workspace(profile);
        project.package("strict_counter", "", counter);
        project.package(
            "lax_caller",
            "strict_counter = { path = \"../strict_counter\" }",
            caller,
        );
        project.json(&["--workspace"]).statuses()
    };
    let checked =
        |package| format!("[profile.release.package.{package}]\noverflow-checks = true\n");
    let one = checked("strict_counter");
    assert_eq!(
        statuses(&one),
        ["advance strict_counter::grows open", "next grows proved"]
    );
    let both = one + &checked("lax_caller");
    assert_eq!(
        statuses(&both),
        ["advance strict_counter::grows proved", "next grows proved"]
    );
}

#[test]
fn a_cause_names_what_can_be_changed() {
    let source = r#"use orhalt::{invariant, satisfies};
        #[derive(PartialEq, Eq)]
        pub struct Name(u8);
        impl std::hash::Hash for Name {
            fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
        }
        #[satisfies("no_panic")]
        pub fn look_up(ages: &std::collections::HashMap<Name, u8>) -> bool { ages.get(&Name(0)).is_some() }

        pub struct Offset<const N: i32>;
        pub trait Shift { fn shift(&self) {} }
        const BACK: i32 = -2;
        impl Shift for Offset<{ -1 }> {}
        impl Shift for Offset<BACK> {}
        #[satisfies("no_panic")]
        pub fn braced(offset: Offset<-1>) { offset.shift() }
        #[satisfies("no_panic")]
        pub fn named(offset: Offset<-2>) { offset.shift() }

        #[satisfies("no_panic")]
        pub fn hinted(steps: &[bool]) {
            let (mut a, mut b) = (0u8, 1u8);
            for step in steps {
                invariant!(a == 1);
                if *step { a = a.wrapping_mul(3).wrapping_add(6 * (b % 4)) } else { b = b.wrapping_add(a) }
            }
            assert!(a.wrapping_mul(b) != 77);
        }
    "#;
    let run = Project::library("causes", source).json(&[]).exits(1);
    let cause = |function, field| text(&run.row(function, "no_panic")["cause"], field).to_owned();
    let message = cause("look_up", "message");
    assert!(message.contains("keys of type `Name`"), "{message}");
    assert_eq!(run.row("braced", "no_panic")["status"], "proved");
    assert_eq!(
        cause("named", "message"),
        "cannot tell which impl `<Offset<-2> as Shift>::shift` calls"
    );
    let help = cause("hinted", "help");
    assert!(help.contains("correct any that has a warning"), "{help}");
}

#[test]
fn a_generic_function_of_another_package_may_have_lost_its_overflow_checks() {
    let counter = r#"
        pub fn next(count: u8) -> u8 { count + 1 }
        pub fn next_of(count: impl Into<u8>) -> u8 { count.into() + 1 }

        #[orhalt::defines("larger")]
        fn larger(count: u8, result: u8) -> bool { result > count }

        #[orhalt::satisfies("larger")]
        pub fn next_for<T>(count: u8) -> u8 { count + 1 }
    "#;
    let caller = r#"
        #[orhalt::defines("grows")]
        pub fn grows(count: u8, result: u8) -> bool { result > count }

        #[orhalt::satisfies("grows")]
        pub fn generic(count: u8) -> u8 { shared_counter::next_of(count) }

        #[orhalt::satisfies("grows")]
        pub fn by_lemma(count: u8) -> u8 { shared_counter::next_for::<()>(count) }

        #[orhalt::satisfies("grows")]
        pub fn plain(count: u8) -> u8 { shared_counter::next(count) }
    "#;
    let project = Project::workspace("[profile.release]\noverflow-checks = true\n");
    project.package("shared_counter", "", counter);
    project.package(
        "sharing_caller",
        "shared_counter = { path = \"../shared_counter\" }",
        caller,
    );
    assert_eq!(
        project.json(&["--workspace"]).statuses(),
        [
            "by_lemma grows open",
            "generic grows open",
            "next_for larger proved",
            "plain grows proved"
        ]
    );
}

#[test]
fn a_row_in_prose_or_in_unread_code_is_offered_its_lemmas() {
    let source = r#"
        orhalt::obligation!("fair", "No caller is favoured.");

        #[orhalt::satisfies("drawn" = |result| *result < 6)]
        fn draw() -> u32 { std::process::id() }

        #[orhalt::satisfies("fair", "odd" = |result| *result % 2 == 1)]
        pub fn pick() -> u32 { draw() }

        #[orhalt::satisfies("fair", "even" = |result| *result % 2 == 0)]
        pub async fn pick_later() -> u32 { 2 }
    "#;
    let project = Project::library("in_prose", source);
    let left = |function| project.run(&["explain", "fair", function]);
    let run = left("pick").prints("`drawn` of `in_prose::draw`");
    run.prints("`odd` of `in_prose::pick`");
    left("pick_later").prints("`even` of `in_prose::pick_later`");
}
