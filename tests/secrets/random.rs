//! Verdicts on random functions, against what the compiled functions do.

use std::fmt::Write;

use fastrand::Rng;
use serde_json::Value;

use crate::project::{Project, Run, own_name};

/// The public variables come first. `p` and `s` are outputs, and the others are local.
const VARIABLES: [&str; 6] = ["a", "b", "*p", "x", "h", "*s"];

/// Prints the functions that leak on small inputs, or on those of their counterexamples.
const MAIN: &str = r#"
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

thread_local!(static RELEASES: RefCell<Vec<((u32, u8, u8), u8)>> = RefCell::default());
thread_local!(static FAILED: RefCell<String> = RefCell::default());

macro_rules! release {
    ($site:expr, $i:expr, $j:expr, $value:expr) => {{
        let value = $value;
        RELEASES.with_borrow_mut(|all| all.push((($site, $i, $j), value)));
        value
    }};
}

type Function = fn(u8, u8, u8, &mut [u8; 3], &mut u8) -> u8;
type Inputs = (u8, u8, u8, [u8; 3], u8);

/// Whether any two of the runs can be told apart.
fn leaks(number: usize, inputs: impl Iterator<Item = Inputs>) -> bool {
    let (function, sees_panics) = ALL[number];
    let runs = Vec::from_iter(inputs.map(|(a, b, h, mut p, mut s)| {
        let result = panic::catch_unwind(AssertUnwindSafe(|| function(a, b, h, &mut p, &mut s)));
        (result.map(|it| (it, p)).map_err(|_| FAILED.take()), RELEASES.take())
    }));
    runs.iter().any(|(one, own)| runs.iter().any(|(other, theirs)| {
        one != other
            && (sees_panics || (one.is_ok() && other.is_ok()))
            && own.iter().all(|a| theirs.iter().all(|b| a.0 != b.0 || a.1 == b.1))
    }))
}

fn main() {
    panic::set_hook(Box::new(|it| FAILED.set(it.location().unwrap().to_string())));
    for number in 0..ALL.len() {
        let small = |public: u8| (0..32u8).map(move |secret| {
            let h = [0, 1, 2, 3, 4, 5, 77, 255][usize::from(secret % 8)];
            (public % 6, public / 6 % 6, h, [public / 36, 1, 2], secret / 8)
        });
        let mut shown = SHOWN.iter().filter(|it| it.0 == number);
        if shown.any(|it| leaks(number, it.1.into_iter())) || (0..216).any(|it| leaks(number, small(it))) {
            println!("f{number}");
        }
    }
}
"#;

struct Writer {
    dice: Rng,
    sites: u32,
    depth: usize,
}

impl Writer {
    fn variable(&mut self, is_public: bool) -> String {
        match VARIABLES[self.dice.usize(..if is_public { 4 } else { 6 })] {
            "*p" => format!("p[{}]", self.dice.usize(..3)),
            "*s" => "(*s)".to_owned(),
            name => name.to_owned(),
        }
    }

    fn number(&mut self, size: u8, is_public: bool) -> String {
        if size == 0 {
            return match self.dice.u8(..6) {
                0 => format!("{}u8", self.dice.u8(..4)),
                1 => ["i", "j"][self.dice.usize(..2)].to_owned(),
                _ => self.variable(is_public),
            };
        }
        let [a, b] = [(); 2].map(|()| self.number(size - 1, is_public));
        match self.dice.u8(..14) {
            0 | 1 => format!("{a}.wrapping_add({b})"),
            2 => format!("{a}.wrapping_sub({b})"),
            3 => format!("{a}.min({b})"),
            4 => format!("({a} % 3)"),
            5 => format!("({a} / ({b} ^ 4))"),
            6 => format!("p[usize::from({a} % 3)]"),
            7 => format!("({a}.count_ones() as u8)"),
            8 | 9 => {
                self.sites += 1;
                format!(
                    "release!({}, i, j, {})",
                    self.sites.clone(),
                    self.number(size - 1, false)
                )
            }
            _ => a,
        }
    }

    /// Most parts are public, so that many functions are secure or nearly so.
    fn value(&mut self, size: u8) -> String {
        let is_public = self.dice.u8(..5) > 1;
        self.number(size, is_public)
    }

    fn test(&mut self) -> String {
        let operator = ["<", "==", "!="][self.dice.usize(..3)];
        format!("({}) {operator} ({})", self.value(1), self.value(0))
    }

    fn block(&mut self, size: u8) -> String {
        let count = self.dice.usize(1..4);
        (0..count).map(|_| self.statement(size) + "\n").collect()
    }

    fn statement(&mut self, size: u8) -> String {
        match (self.dice.u8(..if size == 0 { 8 } else { 14 }), self.depth) {
            (0..3, _) => format!(
                "{{ let v = {}; {} = v; }}",
                self.value(2),
                self.variable(true)
            ),
            (3..6, _) => format!("*s = {};", self.number(1, false)),
            (6, 1..) => {
                let jump = ["break", "continue"][self.dice.usize(..2)];
                format!("if {} {{ {jump}; }}", self.test())
            }
            (6 | 7, _) => format!("if {} {{ return {}; }}", self.test(), self.value(0)),
            (8..10, _) | (_, 2) => {
                let (test, then) = (self.test(), self.block(size - 1));
                let other = if self.dice.bool() {
                    then.clone()
                } else {
                    self.block(size - 1)
                };
                format!(
                    "if {test} {{\n{then}}} else {{\n{}}}",
                    other.replace("release!(", "release!(1000 + ")
                )
            }
            (_, depth) => {
                let (counter, end) = (["i", "j"][depth], self.value(0));
                self.depth += 1;
                let body = self.block(size - 1);
                self.depth -= 1;
                format!("for {counter} in 0..{end} % 20 {{\n{body}}}")
            }
        }
    }
}

fn agree(seeds: std::ops::Range<u64>) {
    let mut annotated = "#![allow(warnings, unconditional_panic)]\nmacro_rules! release {
        ($site:expr, $i:expr, $j:expr, $value:expr) => { orhalt::declassify($value) };
    }\n"
    .to_owned();
    let (mut plain, mut all) = (
        format!("#![allow(warnings, unconditional_panic)]\n{MAIN}"),
        String::new(),
    );
    for (number, seed) in seeds.clone().enumerate() {
        let dice = Rng::with_seed(seed);
        let mut writer = Writer {
            dice,
            sites: 0,
            depth: 0,
        };
        let body = format!(
            "{{\nlet (mut x, i, j) = (0u8, 0u8, 0u8);\n{}{}x\n}}",
            writer.block(3),
            writer.block(1)
        );
        let function = |h: &str, s: &str| {
            format!(
                "pub fn f{number}(mut a: u8, mut b: u8, {h} h: u8, p: &mut [u8; 3], {s} s: &mut u8) -> u8 {body}"
            )
        };
        let option = ["", ", ignore_panics"][number % 2];
        let marked = function("#[req_var(\"h\", secret)]", "#[req_var(\"s\", secret)]");
        writeln!(
            annotated,
            "#[orhalt::satisfies(\"noninterference\"{option})]\n{marked}"
        )
        .unwrap();
        writeln!(plain, "{}", function("", "")).unwrap();
        write!(all, "(f{number}, {}),", option.is_empty()).unwrap();
    }
    let project = Project::library("random_secrets", &annotated);
    let rows = project.json(&[]).rows();
    let inputs = |run: &Value| {
        let all = run["inputs"].as_array().unwrap().iter();
        Vec::from_iter(all.map(|it| it["value"].as_str().unwrap())).join(", ")
    };
    let refuted = rows.iter().filter(|it| it["status"] == "refuted");
    let shown = String::from_iter(refuted.map(|row| {
        let (number, example) = (&own_name(row)[1..], &row["counterexample"]);
        format!(
            "({number}, [({}), ({})]),",
            inputs(example),
            inputs(&example["other"])
        )
    }));
    writeln!(plain, "const ALL: &[(Function, bool)] = &[{all}];").unwrap();
    writeln!(plain, "const SHOWN: &[(usize, [Inputs; 2])] = &[{shown}];").unwrap();
    project.write("truth.rs", &plain);
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(["--edition=2024", "-Copt-level=1", "truth.rs"]);
    Run::of(rustc.current_dir(project.path(""))).exits(0);
    let truth = Run::of(&mut std::process::Command::new(project.path("truth"))).exits(0);
    let leaks = Vec::from_iter(truth.stdout.lines());

    let count = |status: &str, is_leak: bool| {
        let rows = rows.iter().filter(|it| it["status"] == status);
        Vec::from_iter(
            rows.map(own_name)
                .filter(|it| leaks.contains(it) == is_leak),
        )
    };
    for status in ["proved", "refuted", "open"] {
        let [secure, leaking] = [false, true].map(|it| count(status, it).len());
        println!("{status}: {leaking} that leak, and {secure} that are not seen to");
    }
    for row in rows.iter().filter(|it| it["status"] == "open") {
        eprintln!("{}: {}", own_name(row), row["reason"]);
    }
    assert_eq!(
        count("proved", true),
        [""; 0],
        "seeds {seeds:?}\n{annotated}"
    );
    assert_eq!(
        count("refuted", false),
        [""; 0],
        "seeds {seeds:?}\n{annotated}"
    );
    assert!(count("proved", false).len() * 8 > rows.len());
    assert!(count("refuted", true).len() * 8 > rows.len());
}

#[test]
#[ignore = "proves 1,000 functions"]
fn no_function_that_leaks_is_proved() {
    (0..5).for_each(|batch| agree(200 * batch..200 * (batch + 1)));
}
