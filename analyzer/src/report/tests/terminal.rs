//! The case in a terminal, and what is left to show.

use std::process::Command;

use super::door::{HOSTILE, door, render, selected};
use crate::report::implication::{Implication, sign_command};
use crate::report::{self, Report, plain};

#[test]
fn the_case_for_people() {
    insta::assert_snapshot!(plain(&render(report::human, "")));
}

#[test]
fn hostile_text_starts_no_line_and_moves_no_cursor_in_a_terminal() {
    for renderer in [report::human, report::explain] {
        let styled = render(renderer, HOSTILE);
        assert!(!styled.contains("\u{1b}[2J") && !styled.contains(['\u{7}', '\r', '\u{202e}']));
        let text = plain(&styled);
        assert!(text.lines().all(|it| !it.trim_start().starts_with("::")));
    }
}

#[test]
fn only_rows_that_stand_are_offered_as_lemmas() {
    let (_root, mut report) = door(1, "");
    let statements = |report: &Report| {
        let implication = Implication::of(report, selected(report)[4]).unwrap();
        Vec::from_iter(implication.lemmas.into_iter().map(|it| it.statement))
    };
    let expected = [
        "(`authorised` of `door::unlock` or halt)",
        "`logged` of `door::unlock`",
        "`locked`",
        "`secure` of `door::Door`",
    ];
    assert_eq!(statements(&report), expected);
    let mut findings = Vec::from_iter(report.rows.all().iter().map(|it| it.finding.clone()));
    findings[1].meaning.fail_stop = false;
    report.rows = orhalt_obligations::decide(findings);
    assert_eq!(statements(&report), expected[1..]);
    assert!(Implication::of(&report, selected(&report)[3]).is_none());
}

#[test]
fn an_open_split_is_to_be_shown_from_its_parts() {
    let (_root, mut report) = door(1, "");
    let mut findings = Vec::from_iter(report.rows.all().iter().map(|it| it.finding.clone()));
    findings[9].outcome = findings[4].outcome.clone();
    report.rows = orhalt_obligations::decide(findings);
    let implication = Implication::of(&report, selected(&report)[9]).unwrap();
    assert_eq!(implication.ground, "`R1.1` and `R1.2`, of the same values");
}

#[test]
#[cfg(unix)]
fn a_shell_reads_the_sign_command_word_for_word() {
    for prefix in ["<T as Tr<'a>>::$HOME `pwd` \"*\" ", "-"] {
        let (_root, mut report) = door(1, prefix);
        report.selection = vec!["--features".to_owned(), "a b".to_owned()];
        let row = selected(&report)[4];
        let command = sign_command(&report, row).unwrap();
        let script = format!("printf '%s\\n' {command}");
        let output = Command::new("sh").args(["-c", &script]).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let (function, name) = (&*row.finding.function, &*row.finding.obligation);
        let mut expected = vec!["--function", function, "--features", "a b", "--reason", ""];
        match prefix {
            "-" => expected.extend(["--", name]),
            _ => expected.insert(0, name),
        }
        assert_eq!(Vec::from_iter(text.lines().skip(3)), expected);
    }
}

#[test]
fn the_report_says_when_the_run_and_the_theorem_differ() {
    let (_root, mut report) = door(1, "");
    let text = |report: &Report| plain(&report::human(report, &selected(report)));
    assert!(!text(&report).contains("although"));
    report.case.holds = true;
    assert!(text(&report).contains("The run fails, although the theorem holds."));
    (report.errors, report.gate) = Default::default();
    assert!(!text(&report).contains("although"));
    report.case.holds = false;
    assert!(text(&report).contains("The run passes, although the theorem is not shown."));
}

#[test]
fn a_row_that_the_prover_never_tried_may_assume_its_requires() {
    let (_root, report) = door(1, "");
    let lines = Implication::of(&report, selected(&report)[2])
        .unwrap()
        .lines();
    assert_eq!(
        lines[1],
        "and (`powered` or halt) [checked on entry]: The supply is on."
    );
    assert_eq!(lines.len(), 3);
}
