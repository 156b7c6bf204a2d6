//! Diagnostics in the style of rustc.

use std::collections::HashSet;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use orhalt_obligations::{Counterexample, Kind, Location, Remark, Row, Status};

use super::{Report, Sources, fail_stop_is_off, printable};

/// A message about places in the source.
pub struct Diagnostic {
    level: Level<'static>,
    code: String,
    title: String,
    /// Places with their labels. The first is the primary one.
    labels: Vec<(Location, String)>,
    notes: Vec<String>,
    help: Option<String>,
}

/// The rendered warnings, then the errors, so that those are nearest to the table.
pub fn all(report: &Report, rows: &[&Row]) -> Vec<String> {
    let remarks = rows.iter().flat_map(|row| &row.finding.warnings);
    let warnings = report.warnings.iter().chain(remarks).map(warning);
    let halts =
        (rows.iter()).filter(|row| row.status == Status::Checked && row.counterexample().is_some());
    let errors = rows.iter().filter(|row| !row.status.is_met());
    // A remark on a checker comes with each row that uses the checker.
    let mut seen = HashSet::new();
    (fail_stop_is_off(rows).then(fail_stop_warning).into_iter())
        .chain(warnings)
        .chain(halts.chain(errors).filter_map(|row| shortfall(row)))
        .chain(report.errors.iter().map(error))
        .map(|diagnostic| diagnostic.render(&report.sources))
        .filter(|text| seen.insert(text.clone()))
        .collect()
}

pub fn warning(remark: &Remark) -> Diagnostic {
    Diagnostic {
        level: Level::WARNING,
        code: remark.code.clone(),
        title: remark.message.clone(),
        labels: vec![(remark.location.clone(), String::new())],
        notes: Vec::new(),
        help: remark.help.clone(),
    }
}

fn error(remark: &Remark) -> Diagnostic {
    Diagnostic {
        level: Level::ERROR,
        ..warning(remark)
    }
}

fn fail_stop_warning() -> Diagnostic {
    Diagnostic {
        level: Level::WARNING,
        code: "fail-stop-off".to_owned(),
        title: "fail-stop is off: a violation panics, and the program may go on".to_owned(),
        labels: Vec::new(),
        notes: vec![
            "the build sets `--cfg orhalt_on_violation=\"panic\"`, so checks are no lemmas"
                .to_owned(),
        ],
        help: None,
    }
}

/// Why a row is not proved, if it has a reason.
pub fn shortfall(row: &Row) -> Option<Diagnostic> {
    let reason = row.reason.as_ref()?;
    let (function, obligation) = (&row.finding.function, &row.finding.obligation);
    let (level, title) = match (row.status, row.counterexample()) {
        (Status::Proved | Status::Signed, _) => return None,
        (Status::Refuted, _) => (Level::ERROR, format!("`{function}` breaks `{obligation}`")),
        (Status::Open | Status::Stale, _) => (
            Level::ERROR,
            format!("`{obligation}` of `{function}` is neither proved nor checked"),
        ),
        (Status::Checked, Some(_)) => (
            Level::WARNING,
            format!("an input makes `{function}` fail its check of `{obligation}`"),
        ),
        (Status::Checked, None) => (
            Level::NOTE,
            format!("`{obligation}` of `{function}` is checked, but not proved"),
        ),
    };
    let mut labels = vec![(reason.location.clone(), reason.message.clone())];
    if reason.location != row.finding.location {
        labels.push((row.finding.location.clone(), "the obligation".to_owned()));
    }
    Some(Diagnostic {
        level,
        code: reason.code.clone(),
        title,
        labels,
        notes: row.counterexample().map(execution).unwrap_or_default(),
        help: reason.help.clone().or_else(|| next_step(row)),
    })
}

fn execution(example: &Counterexample) -> Vec<String> {
    let list = |values: &[(String, String)]| {
        let each = values
            .iter()
            .map(|(name, value)| format!("{name} = {value}"));
        each.collect::<Vec<_>>().join(", ")
    };
    let mut notes = vec![match example.inputs.as_slice() {
        [] => "the function takes no input".to_owned(),
        inputs => format!("called with {}", list(inputs)),
    }];
    if !example.outputs.is_empty() {
        notes.push(format!("returns with {}", list(&example.outputs)));
    }
    notes
}

/// Advice for a row whose reason brings none.
fn next_step(row: &Row) -> Option<String> {
    if row.counterexample().is_some() {
        Some("fix the function, or rule the input out with `#[requires(..)]`".to_owned())
    } else if row.status.is_met() {
        None
    } else if row.finding.kind == Kind::NoPanic {
        Some("`no_panic` has no checker: simplify this code, or add a `#[requires(..)]`".to_owned())
    } else {
        let name = &row.finding.obligation;
        Some(format!(
            "enforce it at run time with a `#[checks({name:?})]` function"
        ))
    }
}

impl Diagnostic {
    pub fn render(&self, sources: &Sources) -> String {
        let title = self.level.clone().primary_title(&self.title).id(&self.code);
        let notes = self
            .notes
            .iter()
            .map(|note| Level::NOTE.message(printable(note)));
        let help = self
            .help
            .iter()
            .map(|help| Level::HELP.message(printable(help)));
        let group = title
            .elements(self.snippets(sources))
            .elements(notes.chain(help));
        Renderer::styled().render(&[group])
    }

    /// One snippet for each file, or just the positions where its text is not to be had.
    fn snippets(&self, sources: &Sources) -> Vec<Element<'_>> {
        let mut elements = Vec::new();
        let mut kind = AnnotationKind::Primary;
        for labels in self.labels.chunk_by(|a, b| a.0.file == b.0.file) {
            let locations: Vec<&Location> = labels.iter().map(|(at, _)| at).collect();
            let Some(excerpt) = sources.excerpt(&locations) else {
                for (at, label) in labels {
                    let origin = Origin::path(&at.file).line(at.line as usize);
                    elements.push(origin.char_column(at.column as usize).into());
                    if !label.is_empty() {
                        elements.push(Level::NOTE.message(printable(label)).into());
                    }
                }
                continue;
            };
            let mut snippet = Snippet::source(excerpt.text)
                .line_start(excerpt.first_line)
                .path(&locations[0].file);
            for ((_, label), range) in labels.iter().zip(excerpt.ranges) {
                let label = (!label.is_empty()).then(|| printable(label));
                snippet = snippet.annotation(kind.span(range).label(label));
                kind = AnnotationKind::Context;
            }
            elements.push(snippet.into());
        }
        elements
    }
}
