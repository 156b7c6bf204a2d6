//! GitHub Actions' workflow commands, which put annotations on a pull request's diff.

use std::cmp::Reverse;

use orhalt_obligations::Row;

use super::{Report, diagnostics, plain, printable, table, words};

pub fn github(report: &Report, rows: &[&Row]) -> String {
    let mut all = diagnostics::all(report, rows);
    // GitHub shows only the first few of a step.
    all.sort_by_key(|it| Reverse(it.level));
    let mut text = String::new();
    for diagnostic in all {
        let at = diagnostic.place();
        let file = printable(&report.sources.in_repository(&at.file));
        let mut properties = format!(
            "file={},line={},endLine={}",
            property(&file),
            at.line,
            at.end_line
        );
        // The runner drops columns that span lines.
        if at.line == at.end_line {
            properties += &format!(",col={},endColumn={}", at.column, at.end_column);
        }
        let (level, title) = (diagnostic.level.as_str(), property(&diagnostic.code));
        let message = data(&diagnostic.message());
        text += &format!("::{level} {properties},title={title}::{message}\n");
    }
    let mut lines = vec![
        plain(&table::summary(rows)),
        words::one_line(&report.case.theorem),
        words::one_line(&words::verdict(report)) + ".",
    ];
    let assumptions = report.case.assumptions.iter();
    lines.extend(assumptions.map(|it| format!("Assumed: {}", words::one_line(&it.text))));
    text + &format!("::notice title=Obligations::{}\n", data(&lines.join("\n")))
}

fn data(text: &str) -> String {
    (text.replace('%', "%25").replace('\r', "%0D")).replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
