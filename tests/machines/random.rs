//! Random machines against their generated Rust, which rustc gives its meaning.
//!
//! The generated tests must pass on the generated step function, and a search of that function's
//! states must agree with each verdict on an assertion or a mode.

use std::fmt::Write;
use std::ops::Range;
use std::process::Command;

use fastrand::Rng;

use super::{list, text};
use crate::project::{Project, Run};

const TYPES: [&str; 6] = ["u8", "i8", "u16", "i16", "i32", "u64"];

pub struct Maker {
    dice: Rng,
    /// The integers and the conditions that can be read.
    numbers: Vec<&'static str>,
    conditions: Vec<&'static str>,
}

impl Maker {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.usize(..choices.len())]
    }

    fn number(&mut self, ty: &str, depth: u32) -> String {
        let (kind, small) = (
            self.dice.u8(..if depth == 0 { 3 } else { 12 }),
            self.dice.u8(1..7),
        );
        let mut part = |ty: &str| self.number(ty, depth - 1);
        match kind {
            0 => self.pick(&["0", "1", "2", "5", "100", "127"]).to_owned(),
            1 | 2 => format!("({} as {ty})", self.pick(&self.numbers.clone())),
            3..=5 => format!(
                "({} {2} {})",
                part(ty),
                part(ty),
                self.pick(&["+", "+", "-", "*", "&", "|", "^"])
            ),
            6 => format!(
                "({} {} {small})",
                part(ty),
                self.pick(&["/", "%", "<<", ">>"])
            ),
            7 | 8 => format!(
                "{2}({}, {})",
                part(ty),
                part(ty),
                self.pick(&["min", "max", "saturating_add", "saturating_sub"])
            ),
            9 => format!(
                "(if {2} {{ {} }} else {{ {} }})",
                part(ty),
                part(ty),
                self.condition(depth - 1)
            ),
            _ => {
                let other = self.pick(&TYPES);
                format!("({} as {ty})", self.number(other, depth - 1))
            }
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.dice.u8(..if depth == 0 { 3 } else { 6 }) {
            0 => self.pick(&self.conditions.clone()).to_owned(),
            1..=3 => {
                let (ty, relation) = (
                    self.pick(&TYPES),
                    self.pick(&["<", "<=", "==", "!=", ">", ">="]),
                );
                format!(
                    "({} {relation} {})",
                    self.number(ty, depth),
                    self.number(ty, depth.saturating_sub(1))
                )
            }
            _ => format!(
                "({} {2} {})",
                self.condition(depth - 1),
                self.condition(depth - 1),
                self.pick(&["&&", "||", "=>", "&& !"])
            ),
        }
    }

    /// Its tables are consistent by construction. Each assertion is a term too.
    pub fn machine(seed: u64) -> String {
        let mut it = Self {
            dice: Rng::with_seed(seed),
            numbers: vec!["x", "n"],
            conditions: vec!["b", "(s == A)", "(s != B)"],
        };
        let mut text = "machine m; enum S { A, B, C } output told(what: i16); var n: i8 initially 1;
            monitored x: i8 in -2..=1 initially 0; monitored b: bool; input go(by: u8 in 1..=2); input stop;
            chart s: S initially A { A -> A on false { n = 0; emit told(0); }\n".to_owned();
        for (from, event) in ["A", "B", "C"]
            .iter()
            .flat_map(|it| [(it, "go"), (it, "stop")])
        {
            let (to, guard, test) = (it.pick(&["A", "B", "C"]), it.condition(1), it.condition(0));
            it.numbers.extend(["go.by", "old(x)"]);
            let (n, what) = (it.number("i8", 1), it.number("i16", 2));
            it.numbers.truncate(2);
            writeln!(text, "{from} -> {to} on {event} when {guard} {{ if {test} {{ n = {n}; }} emit told({what}); }}").unwrap();
        }
        writeln!(
            text,
            "}} term seen: bool initially false {{ !seen on @T({}) when {}; }}",
            it.condition(1),
            it.condition(0)
        )
        .unwrap();
        it.conditions.push("seen");
        writeln!(
            text,
            "controlled y: i32 {{ {} when {}; {} otherwise; }}",
            it.number("i32", 2),
            it.condition(1),
            it.number("i32", 1)
        )
        .unwrap();
        it.numbers.push("y");
        for at in 0..6 {
            let condition = format!("{} || {}", it.condition(1), it.condition(at % 3));
            writeln!(
                text,
                "term a{at}: bool = {condition}; assert claim{at}: a{at};"
            )
            .unwrap();
        }
        text
    }
}

/// Sets `states` to all that the step function reaches.
const SEARCH: &str = "
    let mut states = vec![MMachine::new(false), MMachine::new(true)];
    let (mut seen, mut at) = (std::collections::HashSet::new(), 0);
    while let Some(&from) = states.get(at) {
        at += 1;
        for event in [None, Some(MEvent::stop), Some(MEvent::go(1)), Some(MEvent::go(2))] {
            for (x, b) in (-2..=1).flat_map(|x| [(x, false), (x, true)]) {
                let mut to = from;
                to.step(&MInputs { x, b, event });
                if seen.insert((to.x, to.b, to.n, to.s as u8, to.seen)) {
                    states.push(to);
                }
            }
        }
    }";

fn compare(seeds: Range<u64>, tested: u64) {
    let (project, mut program) = (Project::empty(), String::new());
    let mut counts = [0; 3];
    for seed in seeds {
        let machine = Maker::machine(seed);
        println!("seed {seed}:\n{machine}");
        project.write("m.machine", &machine);
        let checked = project.json(&["spec", "check", "m.machine", "--depth=6"]);
        let code = project
            .run(&["spec", "generate", "m.machine"])
            .exits(0)
            .stdout;
        let code = Vec::from_iter(code.lines().filter(|it| !it.contains("#[orhalt::"))).join("\n");
        let tests = (seed < tested).then(|| {
            project
                .run(&["tests", "m.machine", "--depth=2", "--no-mutants"])
                .stdout
        });
        let mut claims = String::new();
        for (at, assertion) in list(&checked, "assertions").iter().enumerate() {
            let status = ["refuted", "proved", "incomplete"]
                .iter()
                .position(|it| assertion["status"] == *it)
                .unwrap();
            counts[status] += 1;
            if status < 2 {
                writeln!(
                    claims,
                    "assert_eq!(states.iter().all(|it| it.a{at}), {}, \"a{at}\");",
                    status == 1
                )
                .unwrap();
            }
        }
        for mode in ["A", "B", "C"] {
            let about = |it: &&serde_json::Value| {
                text(&it["message"]).contains(&format!("the mode `{mode}`"))
            };
            let found = list(&checked, "findings")
                .iter()
                .find(about)
                .map(|it| it["code"].clone());
            if found.as_ref().is_none_or(|it| it == "unreachable-mode") {
                writeln!(
                    claims,
                    "assert_eq!(states.iter().any(|it| it.s == S::{mode}), {});",
                    found.is_none()
                )
                .unwrap();
            }
        }
        let tests = tests.unwrap_or_default();
        writeln!(
            program,
            "mod seed_{seed} {{\n{code}\n{tests}\n#[test] fn verdicts() {{ {SEARCH} {claims} }} }}"
        )
        .unwrap();
    }
    println!("refuted, proved, incomplete: {counts:?}");
    assert!(counts[0] > 0 && counts[1] > 0);
    project.write("all.rs", &program);
    let mut rustc = Command::new("rustc");
    Run::of(
        rustc
            .args(["--edition=2021", "--test", "-Dwarnings", "all.rs"])
            .current_dir(project.path("")),
    )
    .exits(0);
    let run = Run::of(Command::new(project.path("all")).arg("--quiet")).exits(0);
    println!("{}", run.stdout.trim_end().lines().last().unwrap());
}

#[test]
fn a_few_random_machines_agree_with_their_rust() {
    compare(0..3, 1);
}

#[test]
#[ignore = "takes several minutes"]
fn many_random_machines_agree_with_their_rust() {
    compare(0..100, 20);
}
