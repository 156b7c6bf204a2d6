//! Cargo's JSON messages, which rust-analyzer and other editors read from a check command.

use std::path::PathBuf;

use orhalt_obligations::{Location, Row};
use serde_json::{Value, json};

use super::diagnostics::{self, Diagnostic, Level};
use super::{Report, Sources, plain, printable};
use crate::cargo::Member;

pub fn messages(report: &Report, rows: &[&Row], members: &[Member]) -> String {
    let all = diagnostics::all(report, rows);
    let lines = all.iter().map(|it| message(it, &report.sources, members));
    String::from_iter(lines) + &finished(report.passes())
}

/// The messages of a run that could not analyse anything.
pub fn failure(error: &str, root: PathBuf, members: &[Member]) -> String {
    let (first, rest) = error.split_once('\n').unwrap_or((error, ""));
    let (place, title) = located(first).unwrap_or((diagnostics::manifest(), first));
    let (help, notes): (Vec<_>, _) = rest.lines().partition(|it| it.starts_with("help: "));
    let diagnostic = Diagnostic {
        labels: vec![(place, String::new())],
        notes: Vec::from_iter(notes.into_iter().map(printable)),
        help: Vec::from_iter(help.iter().map(|it| printable(&it["help: ".len()..]))),
        ..Diagnostic::new(Level::Error, "could-not-run", title)
    };
    message(&diagnostic, &Sources::new(root), members) + &finished(false)
}

/// Takes `FILE:LINE:COLUMN: CAUSE` apart, as a fault in a stored file is worded.
fn located(error: &str) -> Option<(Location, &str)> {
    let (place, cause) = error.split_once(": ")?;
    let mut parts = place.rsplitn(3, ':');
    let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    let location = Location {
        file: parts.next()?.to_owned(),
        line,
        column,
        end_line: line,
        end_column: column,
    };
    Some((location, cause))
}

fn finished(success: bool) -> String {
    format!(
        "{}\n",
        json!({"reason": "build-finished", "success": success})
    )
}

fn message(diagnostic: &Diagnostic<'_>, sources: &Sources, members: &[Member]) -> String {
    let mut labels = diagnostic.labels.clone();
    // An editor shows no message that has no place.
    if labels.is_empty() {
        labels.push((diagnostic.place(), String::new()));
    }
    let spans = labels.iter().enumerate();
    let spans = spans.map(|(at, (location, label))| span(sources, location, label, at == 0));
    let child = |level: &str, text: &String| json!({"message": text, "code": null, "level": level, "spans": [], "children": [], "rendered": null});
    let children = (diagnostic.notes.iter().map(|it| child("note", it)))
        .chain(diagnostic.help.iter().map(|it| child("help", it)));
    let member = owner(diagnostic, sources, members);
    let message = json!({
        "reason": "compiler-message",
        "package_id": member.map_or("", |it| &it.id),
        "manifest_path": member.map(|it| &it.manifest_path),
        // Shards can be merged away from any workspace.
        "target": member.and_then(|it| it.targets.first().cloned()).unwrap_or_else(|| {
            json!({"name": "", "kind": ["lib"], "crate_types": ["lib"], "src_path": ""})
        }),
        "message": {
            "$message_type": "diagnostic",
            "message": printable(&diagnostic.title),
            "code": {"code": diagnostic.code, "explanation": null},
            "level": diagnostic.level.as_str(),
            "spans": Vec::from_iter(spans),
            "children": Vec::from_iter(children),
            "rendered": plain(&diagnostic.render(sources)) + "\n\n",
        },
    });
    format!("{message}\n")
}

/// The row's package, or else the innermost that holds the file, or else any.
fn owner<'a>(
    diagnostic: &Diagnostic<'_>,
    sources: &Sources,
    members: &'a [Member],
) -> Option<&'a Member> {
    let file = sources.path(&diagnostic.place().file);
    let package = diagnostic.row.map(|row| &row.finding.package);
    members.iter().max_by_key(|member| {
        let directory = member.manifest_path.parent();
        let holding = directory.filter(|it| file.starts_with(it));
        (
            package == Some(&member.name),
            holding.map(|it| it.as_os_str().len()),
        )
    })
}

fn span(sources: &Sources, at: &Location, label: &str, is_primary: bool) -> Value {
    let excerpt = sources.excerpt(&[at]).map(|it| it.text).unwrap_or_default();
    let lines = (at.line..).zip(excerpt.lines()).map(|(number, text)| {
        let start = if number == at.line { at.column } else { 1 };
        let end = match number == at.end_line {
            true => at.end_column as usize,
            false => text.chars().count() + 1,
        };
        json!({"text": text, "highlight_start": start, "highlight_end": end})
    });
    json!({
        "file_name": at.file,
        "byte_start": sources.offset(&at.file, at.line, at.column),
        "byte_end": sources.offset(&at.file, at.end_line, at.end_column),
        "line_start": at.line,
        "line_end": at.end_line,
        "column_start": at.column,
        "column_end": at.end_column,
        "is_primary": is_primary,
        "text": Vec::from_iter(lines),
        "label": (!label.is_empty()).then(|| printable(label)),
        "suggested_replacement": null,
        "suggestion_applicability": null,
        "expansion": null,
    })
}
