//! A constructed report with one of everything, in any size and with any text in it.

use std::fs;

use orhalt_obligations::{
    Assumption, Basis, Case, Counterexample, Finding, Kind, Lemma, Location, Meaning, Outcome,
    Owed, Remark, Requirement, Row, RowId, Signoff, Split,
};
use orhalt_prover::Analysis;
use tempfile::TempDir;

use crate::gate::Change;
use crate::report::Report;

/// What would be markup, a command or a formula in some format.
pub const HOSTILE: &str = "=cmd|' /C calc'!A0;@SUM(1) \"q\" </code></pre></title><script>document.title=1</script> \
    <img src=x onerror=\"document.title=2\"> ]]> &amp; \\| [a](b) *c* {0} {{ 7*7 }} %0A a::b,c \
    \r\n::error::planted\n```\n# planted\n\u{1b}[2J\u{7}\u{85}\u{202e}\u{ffff} $(id) `é ";

/// The selected rows of one module.
pub const ROWS: usize = 10;

const SOURCE: &str = r#"#[requires("powered")]
#[satisfies("authorised", "logged", "no_panic")]
pub fn unlock(door: &mut Door, badge: u32) -> bool {
    let granted = directory::permits(badge);
    door.entries += 1;
    granted
}

#[satisfies("prompt", "locked")]
pub fn close(door: &mut Door) {
    door.latch.engage();
}

#[satisfies("audible", "bounded", "alarming")]
pub fn alarm(door: &Door, seconds: u8) -> u8 {
    siren::level(door, seconds)
}

#[defines("secure")]
fn secure(new_door: &Door) -> bool {
    new_door.is_locked() || new_door.badge.is_some()
}
"#;

struct Builder<'a> {
    /// Goes before each piece of users' text.
    prefix: &'a str,
    file: &'a str,
    module: usize,
}

pub fn selected(report: &Report) -> Vec<&Row> {
    report.rows.selected().collect()
}

/// The report of one module, with `prefix` before each piece of users' text.
pub fn render(renderer: fn(&Report, &[&Row]) -> String, prefix: &str) -> String {
    let (_root, report) = door(1, prefix);
    renderer(&report, &selected(&report))
}

/// Of each module's rows `no_panic` is refuted, `audible` stale and `prompt` open; a baseline
/// forgives the last. Requirement 2 has an obligation that nothing satisfies.
pub fn door(modules: usize, prefix: &str) -> (TempDir, Report) {
    let root = tempfile::tempdir().unwrap();
    let is_odd = cfg!(unix) && !prefix.is_empty();
    let file = if is_odd {
        "a,b::c %0A<i>#.rs"
    } else {
        "door.rs"
    };
    let comment = prefix.replace(['\r', '\n'], " ");
    let source = SOURCE.replace("badge);", &format!("badge); // {comment}asks the server"));
    fs::write(root.path().join(file), source).unwrap();
    let builder = |module| Builder {
        prefix,
        file,
        module,
    };
    let first = builder(0);
    let unsatisfied = "no function satisfies `tamper_proof`";
    let analysis = Analysis {
        findings: (0..modules).flat_map(|it| builder(it).findings()).collect(),
        warnings: vec![first.remark("unused", "nothing uses this checker", "#[defines")],
        errors: vec![first.remark("unsatisfied-obligation", unsatisfied, "fn alarm")],
        ..Analysis::default()
    };
    let mut report = Report::new(analysis, root.path().to_owned());
    let assumption = |code: &str, text, location| Assumption {
        code: code.to_owned(),
        text: first.text(text),
        location,
    };
    report.case = Case {
        theorem: first.text("The implementation of `door` meets R1 and R2, or halts."),
        gaps: vec![first.text("R2 is not met")],
        requirements: (0..modules)
            .flat_map(|it| builder(it).requirements())
            .collect(),
        assumptions: vec![
            assumption(
                "sign-off",
                "`logged` of `door::unlock` holds.",
                Some(first.at("\"logged\"")),
            ),
            assumption(
                "trusted-tools",
                "The compiler and the solver are correct.",
                None,
            ),
        ],
        ..Case::default()
    };
    let failing = (0..modules).flat_map(|it| [3, 6].map(|row| (builder(it).id(row), None)));
    report.gate.failing = failing.collect();
    let change = |obligation, before: &str, now: Option<usize>| Change {
        package: "door".to_owned(),
        function: first.text("door::unlock"),
        obligation: first.text(obligation),
        before: Some(before.to_owned()),
        now: now.map(|it| first.id(it)),
        is_worse: now.is_some(),
    };
    let changes = [
        change("no_panic", "proved", Some(3)),
        change("quiet", "open", None),
    ];
    report.gate.changes = Some(changes.into());
    (root, report)
}

impl Builder<'_> {
    fn text(&self, text: &str) -> String {
        format!("{}{text}", self.prefix)
    }

    fn at(&self, text: &str) -> Location {
        super::locate(SOURCE, self.file, text)
    }

    fn remark(&self, code: &str, message: &str, place: &str) -> Remark {
        Remark {
            code: code.to_owned(),
            message: self.text(message),
            location: self.at(place),
            help: None,
        }
    }

    fn id(&self, row: usize) -> RowId {
        let function = [0, 0, 0, 0, 1, 1, 2, 2, 2, 3, 4][row];
        RowId {
            function: format!("{}.{function}", self.module),
            clause: row,
        }
    }

    fn signoff(&self, reason: &str, changes: &[&str]) -> Option<Signoff> {
        Some(Signoff {
            lemmas: Vec::new(),
            by: self.text("Tester <tester@example.org>"),
            date: "2026-03-04T05:06:07Z".to_owned(),
            reason: self.text(reason),
            evidence: Some(self.text("evidence/bench.pdf")),
            location: Location {
                file: "signoffs.toml".to_owned(),
                ..self.at("pub fn unlock")
            },
            changes: changes.iter().map(|it| self.text(it)).collect(),
        })
    }

    fn findings(&self) -> Vec<Finding> {
        let holds = |lemmas: &[(usize, Basis)]| {
            let each = lemmas.iter().map(|&(row, basis)| (self.id(row), basis));
            Outcome::Holds(each.map(|(row, basis)| Lemma { row, basis }).collect())
        };
        let unknown = |call: &str| {
            let message = format!("nothing is known of `{call}`");
            Outcome::Undecided(self.remark("unknown-call", &message, call))
        };
        let example = |input: [&str; 2], output: Option<&str>, failure| Counterexample {
            other: None,
            inputs: vec![(input[0].to_owned(), self.text(input[1]))],
            outputs: Vec::from_iter(output.map(|it| ("result".to_owned(), self.text(it)))),
            failure,
        };
        let overflow = self.remark("panic", "the addition overflows", "door.entries += 1");
        let overflow = example(["door", "Door { entries: 255 }"], None, overflow);
        let halt = self.remark("halts", "the checker returns false", "\"bounded\"");
        let halt = example(["seconds", "200"], Some("121"), halt);
        let rows = [
            ("unlock", "powered", "The supply is on.", Outcome::Assumed),
            (
                "unlock",
                "authorised",
                "Only a listed badge opens the door.",
                unknown("directory::permits"),
            ),
            (
                "unlock",
                "logged",
                "Each entry is\nin the log.",
                unknown("directory::permits"),
            ),
            ("unlock", "no_panic", "", Outcome::Broken(overflow)),
            (
                "close",
                "prompt",
                "The latch engages within 2 s.",
                unknown("door.latch.engage"),
            ),
            (
                "close",
                "locked",
                "The latch is engaged.",
                holds(&[(10, Basis::Proof)]),
            ),
            (
                "alarm",
                "audible",
                "The siren reaches 90 dB.",
                unknown("siren::level"),
            ),
            (
                "alarm",
                "bounded",
                "The siren stays below 120 dB.",
                Outcome::Halts(halt),
            ),
            (
                "alarm",
                "alarming",
                "A forced door is reported.",
                holds(&[(2, Basis::Signoff)]),
            ),
            ("{split}", "secure", "", holds(&[])),
            (
                "Door",
                "secure",
                "An unlocked door has a badge.",
                holds(&[]),
            ),
        ];
        let (package, path) = match self.module {
            0 => ("door".to_owned(), "door".to_owned()),
            module => (
                format!("wing{}", module % 4),
                format!("wing{}::gate{module}", module % 4),
            ),
        };
        let each = rows.into_iter().enumerate();
        let mut all = Vec::from_iter(each.map(|(row, (function, name, text, outcome))| {
            let location = self.at(&format!("{name:?}"));
            Finding {
                id: self.id(row),
                package: package.clone(),
                function: self.text(&format!("{path}::{function}")),
                obligation: self.text(name),
                selected: row < ROWS,
                attribute_line: location.line,
                location,
                meaning: Meaning {
                    text: self.text(text),
                    fail_stop: true,
                    ..Meaning::default()
                },
                outcome,
                ..super::findings().swap_remove(0)
            }
        }));
        (all[0].kind, all[3].kind) = (Kind::Requires, Kind::NoPanic);
        let predicate = self.at(SOURCE[SOURCE.find("fn secure").unwrap()..].trim_end());
        all[1].meaning.checker = Some(predicate.clone());
        all[7].meaning.checker = Some(predicate.clone());
        all[4].meaning.definition = Some(predicate);
        all[2].signoff = self.signoff("The directory logs each query.", &[]);
        let change = "the function `siren::level` changed";
        all[6].signoff = self.signoff("Measured on the bench, at 1 m.", &[change]);
        all[4].available = [1, 2, 3, 5, 6, 10].map(|it| self.id(it)).into();
        all
    }

    fn requirements(&self) -> [Requirement; 4] {
        let (first, number) = (4 * self.module, 2 * self.module + 1);
        let requirement = |id: String, text, owed: &[(&str, &[usize])], is_met| Requirement {
            id: self.text(&id),
            text: self.text(text),
            source: Some(self.text("Access control specification, 4.2")),
            location: Location {
                file: "obligations.toml".to_owned(),
                ..self.at("pub fn close")
            },
            parts: Vec::new(),
            obligations: Vec::from_iter(owed.iter().map(|(name, rows)| Owed {
                name: self.text(name),
                rows: rows.iter().map(|it| self.id(*it)).collect(),
            })),
            split: Split::ByArgument,
            is_met,
            is_assessed: true,
        };
        let alarm: &[(&str, &[usize])] =
            &[("audible", &[6]), ("alarming", &[8]), ("tamper_proof", &[])];
        let mut all = [
            requirement(
                format!("R{number}"),
                "The door is locked unless an authorised person is passing through it.",
                &[],
                false,
            ),
            requirement(
                format!("R{number}.1"),
                "Only authorised people enter.",
                &[("authorised", &[1]), ("logged", &[2])],
                true,
            ),
            requirement(
                format!("R{number}.2"),
                "The door locks behind them.",
                &[("prompt", &[4]), ("locked", &[5])],
                false,
            ),
            requirement(
                format!("R{}", number + 1),
                "An alarm is raised whenever the door is insecure.",
                alarm,
                false,
            ),
        ];
        (all[0].parts, all[0].split) = (vec![first + 1, first + 2], Split::Row(self.id(9)));
        all
    }
}
