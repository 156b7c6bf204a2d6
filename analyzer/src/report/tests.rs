//! The renderings of constructed findings, which do not change when the prover does.

mod door;
mod formats;
mod markdown;
mod page;
mod suites;
mod terminal;

use std::fs;

use orhalt_obligations::{
    Basis, Counterexample, Finding, Kind, Lemma, Location, Meaning, Outcome, Remark, Row, RowId,
};
use orhalt_prover::Analysis;
use tempfile::TempDir;

use super::{Report, explain, human, json, select};

const SOURCE: &str = r#"/* größe */ #[satisfies("sort", "ordered", "same", "no_panic", "small", "fast")]
fn sort(items: &mut [u8], n: usize) -> u8 {
    elsewhere(items);
    items[n]
}
#[checks("ordered")]
fn ordered(new_items: &[u8]) -> bool {
    new_items.is_sorted()
}
"#;

fn at(text: &str) -> Location {
    locate(SOURCE, "lib.rs", text)
}

/// Where `text` first occurs in the source.
fn locate(source: &str, file: &str, text: &str) -> Location {
    let position = |offset: usize| {
        let before: Vec<&str> = source[..offset].split('\n').collect();
        let column = before[before.len() - 1].chars().count() + 1;
        (before.len() as u32, column as u32)
    };
    let start = source.find(text).unwrap();
    let ((line, column), (end_line, end_column)) = (position(start), position(start + text.len()));
    Location {
        file: file.to_owned(),
        line,
        column,
        end_line,
        end_column,
    }
}

fn remark(code: &str, message: &str, text: &str) -> Remark {
    Remark {
        code: code.to_owned(),
        message: message.to_owned(),
        location: at(text),
        help: None,
    }
}

fn id(clause: usize) -> RowId {
    let function = "sort".to_owned();
    RowId { function, clause }
}

fn findings() -> Vec<Finding> {
    let pair = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    let holds = |clause, basis| {
        Outcome::Holds(vec![Lemma {
            row: id(clause),
            basis,
        }])
    };
    let unknown = Outcome::Undecided(remark("unknown-call", "unknown call", "elsewhere(items)"));
    let panics = Outcome::Broken(Counterexample {
        other: None,
        inputs: vec![pair("items", "[]"), pair("n", "0")],
        outputs: Vec::new(),
        failure: remark("panic", "the index is out of bounds", "items[n]"),
    });
    let halts = Outcome::Halts(Counterexample {
        other: None,
        inputs: vec![pair("items", "[9]"), pair("n", "0")],
        outputs: vec![pair("result", "9")],
        failure: remark("halts", "the checker returns false", "\"small\""),
    });
    let rows = [
        ("sort", holds(2, Basis::Proof)),
        ("ordered", unknown.clone()),
        ("same", holds(1, Basis::Check)),
        ("no_panic", panics),
        ("small", halts),
        ("fast", unknown),
    ];
    let finding = |(clause, (name, outcome)): (usize, (&str, Outcome))| Finding {
        id: id(clause),
        package: "my-demo".to_owned(),
        function: "my_demo::sort".to_owned(),
        obligation: name.to_owned(),
        kind: Kind::Satisfies,
        selected: true,
        location: at(&format!("{name:?}")),
        attribute_line: 1,
        meaning: Meaning {
            fail_stop: true,
            ..Meaning::default()
        },
        outcome,
        available: Vec::new(),
        warnings: Vec::new(),
        code: orhalt_obligations::Code::default(),
        signoff: None,
        seal: None,
    };
    let mut findings: Vec<Finding> = rows.into_iter().enumerate().map(finding).collect();
    let checker = at(SOURCE[SOURCE.find("fn ordered").unwrap()..].trim_end());
    for clause in [1, 4] {
        findings[clause].meaning.checker = Some(checker.clone());
        findings[clause].warnings = vec![remark("overflow", "this can overflow", "is_sorted")];
    }
    findings[1].meaning.text = "The items ascend.".to_owned();
    findings[1].available = vec![id(4)];
    findings[5].available = vec![id(1), id(2), id(3)];
    findings[3].kind = Kind::NoPanic;
    findings
}

fn report(source: &str, findings: Vec<Finding>) -> (TempDir, Report) {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("lib.rs"), source).unwrap();
    let analysis = Analysis {
        findings,
        warnings: vec![remark(
            "unused",
            "nothing uses this",
            "#[checks(\"ordered\")]",
        )],
        ..Analysis::default()
    };
    let mut report = Report::new(analysis, root.path().to_owned());
    let unmet = report.rows.selected().filter(|row| !row.status.is_met());
    report.gate.failing = unmet.map(|row| (row.finding.id.clone(), None)).collect();
    report.case.theorem = "The implementation meets its obligations, or halts.".to_owned();
    (root, report)
}

fn render(
    renderer: fn(&Report, &[&Row]) -> String,
    source: &str,
    findings: Vec<Finding>,
) -> String {
    let (_root, report) = report(source, findings);
    let text = renderer(&report, &report.rows.selected().collect::<Vec<_>>());
    anstream::adapter::strip_str(&text).to_string()
}

#[test]
fn the_report_for_people() {
    insta::assert_snapshot!(render(human, SOURCE, findings()));
}

#[test]
fn the_report_for_programs() {
    insta::assert_snapshot!(render(json, SOURCE, findings()[1..4].to_vec()));
}

#[test]
fn explanations() {
    insta::assert_snapshot!(render(explain, SOURCE, findings()[..4].to_vec()));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let saved = format!("\u{feff}{}", SOURCE.replace('\n', "\r\n"));
    for renderer in [human, explain] {
        assert_eq!(
            render(renderer, &saved, findings()),
            render(renderer, SOURCE, findings())
        );
    }
}

#[test]
fn a_file_that_has_changed_still_gives_causes_and_positions() {
    for source in ["", "é", &"\n".repeat(20), &"é\n".repeat(20)] {
        let text = render(human, source, findings());
        assert!(text.contains("lib.rs:4:"), "{text}");
        assert!(text.contains("the index is out of bounds"), "{text}");
    }
}

#[test]
fn the_report_says_when_fail_stop_is_off() {
    let mut findings = findings();
    assert!(!render(human, SOURCE, findings.clone()).contains("fail-stop"));
    findings[1].meaning.fail_stop = false;
    assert!(render(human, SOURCE, findings.clone()).contains("fail-stop is off"));
    assert!(render(json, SOURCE, findings).contains("\"fail_stop\": false"));
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let mut findings = findings();
    findings[5].obligation = "a\u{1b}[2Jb".to_owned();
    let (_root, report) = report(SOURCE, findings);
    let rows: Vec<&Row> = report.rows.selected().collect();
    for renderer in [human, explain, json] {
        assert!(!renderer(&report, &rows).contains("\u{1b}[2J"));
    }
}

#[test]
fn rows_are_selected_by_whole_segments() {
    let (_root, report) = report(SOURCE, findings());
    let count = |obligation, function| select(&report, obligation, function).map(|rows| rows.len());
    assert_eq!(count("same", None).unwrap(), 1);
    assert_eq!(count("my_demo::same", Some("sort")).unwrap(), 1);
    assert!(count("same", Some("ort")).is_err());
    let error = count("dered", None).unwrap_err().to_string();
    assert!(
        error.contains("the nearest names are `ordered`, "),
        "{error}"
    );
}
