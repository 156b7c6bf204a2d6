//! Obligations on structs. The corpus has their verdicts; these are about what the command says.

use crate::project::{Project, lemmas};

const DOOR: &str = r#"
#[orhalt::satisfies("legal")]
#[derive(Clone)]
pub struct Door { is_open: bool, is_cleared: bool, visits: u8 }

#[orhalt::checks("legal")]
fn legal(old_self: &Door, new_self: &Door) -> bool {
    old_self.is_open || !new_self.is_open || old_self.is_cleared
}

impl Door {
    #[orhalt::satisfies("legal")]
    pub fn set(&mut self, is_open: bool) { self.is_open = is_open; }
}
"#;

#[test]
fn a_write_behind_the_check_fails_the_run_at_its_line() {
    let project = Project::library("guarded_door", DOOR);
    let run = project.json(&[]).exits(0);
    assert_eq!(run.statuses(), ["clone legal proved", "set legal checked"]);

    let back_door = "pub fn service(door: &mut Door, code: u8) {
        door.visits = 0;
        if code == 0 {
            door.is_open = false;
        } else if code == 7 {
            door.is_open = true;
        }
    }";
    let source = format!("{DOOR}{back_door}");
    project.package("guarded_door", "", &source);
    let line_of = |text| source.lines().position(|it| it.contains(text)).unwrap() + 1;
    let row = project.json(&[]).exits(1).row("service", "legal");
    assert_eq!(row["status"], "refuted");
    assert_eq!(row["line"], line_of("is_open = false"));
    assert_eq!(row["cause"]["line"], line_of("is_open = true"));
    assert_eq!(row["counterexample"]["inputs"][1]["value"], "7");
    (project.run(&[]).exits(1)).prints("this write breaks `legal`");
}

const PAIR: &str = r#"
    #[orhalt::satisfies("equal")]
    pub struct Pair { left: u8, right: u8 }

    #[orhalt::checks("equal")]
    fn equal(new_self: &Pair) -> bool { new_self.left == new_self.right }

    impl Pair {
        #[orhalt::satisfies("equal")]
        pub fn set(&mut self, left: u8, others: &[u8]) {
            self.left = left;
            self.right = others[0];
        }

        pub fn difference(&self) -> u8 { self.left - self.right }
    }
"#;

#[test]
fn an_invariant_is_a_lemma_in_other_crates_if_no_panic_can_expose_it() {
    let user = r#"
        #[orhalt::defines("zero")]
        fn zero(result: u8) -> bool { result == 0 }

        #[orhalt::satisfies("zero")]
        pub fn gap(pair: &paired::Pair) -> u8 { pair.difference() }
    "#;
    let project = Project::workspace("[profile.dev]\npanic = \"abort\"\n");
    project.package("paired", "", PAIR);
    project.package("pair_user", "paired = { path = \"../paired\" }", user);

    let run = project.json(&["--workspace"]).exits(1);
    assert_eq!(run.statuses(), ["gap zero open", "set equal checked"]);
    assert_eq!(run.row("set", "equal")["warnings"][0]["code"], "exposed");
    let cause = &run.row("gap", "zero")["cause"];
    assert_eq!(cause["file"], "crates/paired/src/lib.rs");

    let run = project.json(&["-p", "pair_user", "--profile=dev"]);
    assert_eq!(run.statuses(), ["gap zero proved"]);
    assert_eq!(lemmas(&run.row("gap", "zero")), ["Pair equal proved"]);
}

#[test]
fn a_check_of_self_does_not_cover_what_else_unread_code_does() {
    let source = r#"
        #[orhalt::satisfies("even")]
        pub struct Even(u8);

        #[orhalt::checks("even")]
        fn even(new_self: &Even) -> bool { new_self.0 % 2 == 0 }

        impl Even {
            #[orhalt::satisfies("even")]
            pub async fn own(&mut self, value: u8) { self.0 = value }

            #[orhalt::satisfies("even")]
            pub async fn other(&mut self, other: &mut Self) { other.0 = 9 }

            #[orhalt::satisfies("even")]
            pub async fn swaps(&mut self, other: &mut Self) { self.0 = 9; std::mem::swap(self, other) }

            #[orhalt::satisfies("even")]
            pub async fn renames(&mut self, other: &mut Self) { let __self = other; __self.0 = 9 }

            #[orhalt::satisfies("even")]
            pub fn builds(&mut self, rest: Option<u8>) -> Option<Self> { rest.map(Self) }
        }

        #[orhalt::satisfies("ordered" = |new_self| new_self.0 <= new_self.1)]
        pub struct Span(u8, u8);

        pub fn discards(low: u8, high: u8) -> Option<Span> { (low <= high).then_some(Span(low, high)) }

        #[orhalt::satisfies("no_panic")]
        pub fn indexed(all: &[Span]) -> u8 { if all.is_empty() { 0 } else { all[0].1 - all[0].0 } }
    "#;
    assert_eq!(
        Project::library("uncovered", source).json(&[]).statuses(),
        [
            "builds even open",
            "discards ordered open",
            "indexed no_panic open",
            "other even open",
            "own even checked",
            "renames even open",
            "swaps even open"
        ]
    );
}
