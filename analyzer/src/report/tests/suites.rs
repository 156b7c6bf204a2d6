//! Test evidence in each format that shows it.

use super::door::{HOSTILE, door, selected};
use crate::report::{self, is_invisible, plain};
use crate::testing::evidence::{
    Coverage, Failure, Outcome, Reason, Recorded, Subject, SubjectKind, Suite,
};

/// A machine's suite with a failure, and those of three functions, of which one is out of date.
pub fn suites(prefix: &str) -> Vec<Recorded> {
    let text = |it: &str| format!("{prefix}{it}");
    let suite = |kind, name: &str, criterion: &str, incomplete| Suite {
        package: "door".to_owned(),
        subject: Subject {
            kind,
            name: text(name),
            file: "door.rs".to_owned(),
            line: 1,
        },
        obligations: vec![text("logged")],
        passed: 3,
        coverage: vec![Coverage {
            criterion: text(criterion),
            total: 5 + incomplete,
            covered: 4,
            infeasible: 1,
            unspecified: 0,
            incomplete,
        }],
        ..Suite::default()
    };
    let reason = |reason: &str, test: &str| Reason {
        reason: text(reason),
        tests: vec![text(test)],
    };
    let machine = Suite {
        failed: 1,
        skipped: 1,
        failures: vec![Failure {
            test: text("opens"),
            message: text("the latch stays locked"),
        }],
        skips: vec![reason("no such badge", "expires")],
        known_differences: vec![reason("the alarm is late", "rings")],
        unread_variables: vec![text("clock")],
        limits: vec![text("the search ended at depth 9")],
        ..suite(SubjectKind::Machine, "Door", "transitions", 2)
    };
    let function = |name| suite(SubjectKind::Function, name, "cases", 0);
    let all = [machine, function("a"), function("b"), function("c")];
    let mut all = Vec::from(all.map(|suite| Recorded {
        outcome: suite.outcome(),
        suite,
    }));
    all[2].outcome = Outcome::OutOfDate;
    all
}

#[test]
fn a_terminal_is_shown_each_machine_and_the_totals_of_the_functions() {
    let (_root, mut report) = door(1, "");
    let without = plain(&report::human(&report, &selected(&report)));
    report.tests = suites("");
    let section = "\
Test evidence
  failed: `Door` (door.rs): 3 tests passed, 1 failed, 1 skipped, 1 known difference
    transitions: 4 of 7 covered, 1 infeasible, 2 incomplete
  passed: 2 functions of `door`: 6 tests passed
    cases: 8 of 10 covered, 2 infeasible
  out of date: `b`: 3 tests passed
  Tests change no status.

";
    let with = plain(&report::human(&report, &selected(&report)));
    assert!(with.contains(section), "{with}");
    assert_eq!(with.replace(section, ""), without);
}

#[test]
fn the_longer_formats_give_every_note_and_escape_it() {
    for prefix in ["", HOSTILE] {
        let (_root, mut report) = door(1, prefix);
        report.tests = suites(prefix);
        let rows = selected(&report);
        let mut machine = suites(prefix).remove(0);
        machine.suite.package.clone_from(&rows[0].finding.package);
        machine.suite.obligations = vec![rows[0].finding.obligation.clone()];
        let summary = report::suite_summary(&machine.suite);
        report.tests[0] = machine;
        let rows = selected(&report);
        let page = report::html(&report, &rows, None);
        assert_eq!(page.matches("<script").count(), 1);
        let texts = [
            summary,
            plain(&report::explain(&report, &rows[..1])),
            report::markdown(&report, &rows),
            page,
        ];
        for text in texts {
            assert!(!text.contains(|it| it != '\n' && is_invisible(it)));
            let notes = [
                "stays locked",
                "no such badge",
                "is late",
                "clock",
                "depth 9",
            ];
            assert!(
                !prefix.is_empty() || notes.iter().all(|it| text.contains(it)),
                "{text}"
            );
        }
    }
}
