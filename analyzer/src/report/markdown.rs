//! A summary in GitHub's Markdown, for a job's page or a comment on a pull request.

use orhalt_obligations::{Requirement, Row, Status};

use super::diagnostics::{self, Level};
use super::implication::{Implication, sign_command};
use super::{Report, certificates, plain, printable, suites, table, words};
use crate::case::Certificate;
use crate::testing::evidence::{Outcome, Recorded};

/// GitHub drops a job summary over 1 MiB, and refuses a comment over 65,536 characters.
const MOST_BYTES: usize = 65_000;

/// Kept back for each section, so that all have their headings and say what they leave out.
const SECTION_BYTES: usize = 400;

const LONGEST_TEXT: usize = 600;

struct Section {
    title: &'static str,
    /// The head of its table, if it is one.
    columns: &'static [&'static str],
    items: Vec<String>,
    is_folded: bool,
}

pub fn markdown(report: &Report, rows: &[&Row]) -> String {
    let mut text = format!(
        "## Obligations: the run {}\n\n{}\n\n**Theorem:** {}\n\n**{}.**\n",
        if report.passes() { "passes" } else { "fails" },
        plain(&(table::summary(rows) + &table::error_count(&report.errors))),
        inline(&report.case.theorem),
        inline(&words::verdict(report)),
    );
    let mut sections = sections(report, rows);
    sections.retain(|it| !it.items.is_empty());
    let mut room = MOST_BYTES.saturating_sub(text.len() + sections.len() * SECTION_BYTES);
    // The small ones choose first, so that a long section cannot crowd them out.
    let mut by_size = Vec::from_iter(0..sections.len());
    by_size.sort_by_key(|at| sections[*at].items.iter().map(String::len).sum::<usize>());
    let mut shown = vec![0; sections.len()];
    for (done, at) in by_size.into_iter().enumerate() {
        let floor = room - room / (sections.len() - done);
        for item in &sections[at].items {
            let Some(rest) = room.checked_sub(item.len() + 1).filter(|it| *it >= floor) else {
                break;
            };
            (room, shown[at]) = (rest, shown[at] + 1);
        }
    }
    for (section, shown) in sections.iter().zip(shown) {
        text += &section.render(shown);
    }
    text
}

fn sections(report: &Report, rows: &[&Row]) -> Vec<Section> {
    const ROW: &[&str] = &["Status", "Function", "Obligation", "Detail", "Where"];
    let section = |title, columns, items, is_folded| Section {
        title,
        columns,
        items,
        is_folded,
    };
    let lines = |keep: &dyn Fn(&Row) -> bool| {
        Vec::from_iter(rows.iter().filter(|it| keep(it)).map(|it| row(report, it)))
    };
    let is_doubtful = |it: &Row| !it.status.is_met() || it.counterexample().is_some();
    let remarks = diagnostics::remarks(report, rows);
    let remarks = |level| {
        let each = remarks.iter().filter(|it| it.level == level).map(|it| {
            let at = words::position(&it.place());
            format!("- {} ({})", inline(&it.title), code(&at))
        });
        each.collect()
    };
    let changes = report.gate.changes.iter().flatten();
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_key(|it| !it.is_worse);
    let changes = changes.into_iter().map(|change| {
        let [before, now] = words::transition(report, change).map(|it| inline(&it));
        let worse = if change.is_worse { " **(worse)**" } else { "" };
        let (function, obligation) = (code(&change.function), code(&change.obligation));
        cells(&[function, obligation, before, now + worse])
    });
    let outline = report.outline().into_iter();
    let requirements =
        outline.map(|(depth, at)| requirement(report, depth, &report.case.requirements[at]));
    let assumptions = report.case.assumptions.iter();
    let assumptions = assumptions.map(|it| format!("- {}", inline(&it.text)));
    let unmet = rows.iter().filter_map(|it| left_to_show(report, it));
    vec![
        section("Errors", &[], remarks(Level::Error), false),
        section(
            "Rows that fail the run",
            ROW,
            lines(&|it| report.fails(it)),
            false,
        ),
        section(
            "Since the baseline",
            &["Function", "Obligation", "Before", "Now"],
            changes.collect(),
            false,
        ),
        section(
            "Rows that need attention",
            ROW,
            lines(&|it| !report.fails(it) && is_doubtful(it)),
            false,
        ),
        section(
            "Requirements",
            &["Requirement", "Status", "Text", "Split"],
            requirements.collect(),
            false,
        ),
        section("Assumptions", &[], assumptions.collect(), false),
        section(
            "Test evidence, which changes no status",
            &["Outcome", "Subject", "Tests", "Coverage", "Notes"],
            report.tests.iter().map(suite).collect(),
            true,
        ),
        section(
            "Certified libraries",
            &["Outcome", "Library", "Policy", "Says", "BLAKE3"],
            report.certificates.iter().map(certificate).collect(),
            false,
        ),
        section("Left to show", &[], unmet.collect(), true),
        section("Warnings", &[], remarks(Level::Warning), true),
        section(
            "Rows that are met",
            ROW,
            lines(&|it| !report.fails(it) && !is_doubtful(it)),
            true,
        ),
    ]
}

impl Section {
    fn render(&self, shown: usize) -> String {
        let mut body = String::new();
        if !self.columns.is_empty() {
            let head = self.columns.join(" | ");
            body = format!("| {head} |\n|{}\n", "---|".repeat(self.columns.len()));
        }
        body.extend(self.items[..shown].iter().flat_map(|it| [it, "\n"]));
        let (title, all) = (self.title, self.items.len());
        if shown < all {
            body += &format!(
                "\n{} more are left out; `--format html` has them all.\n",
                all - shown
            );
        }
        match self.is_folded {
            true => {
                format!("\n<details><summary>{title} ({all})</summary>\n\n{body}\n</details>\n")
            }
            false => format!("\n### {title} ({all})\n\n{body}"),
        }
    }
}

fn row(report: &Report, row: &Row) -> String {
    let mut detail = vec![words::detail(report, row)];
    detail.extend(row.counterexample().into_iter().flat_map(words::execution));
    detail.extend(report.gate.failing.get(&row.finding.id).cloned().flatten());
    detail.retain(|it| !it.is_empty());
    cells(&[
        match row.status.is_met() {
            true => row.status.to_string(),
            false => format!("**{}**", row.status),
        },
        code(&row.finding.function),
        code(&row.finding.obligation),
        inline(&detail.join("; ")),
        code(&words::position(&row.finding.location)),
    ])
}

fn requirement(report: &Report, depth: usize, requirement: &Requirement) -> String {
    let standing = words::standing(requirement);
    cells(&[
        "&emsp;".repeat(depth.min(8)) + &code(&requirement.id),
        match requirement.is_met {
            true => standing.to_owned(),
            false => format!("**{standing}**"),
        },
        inline(&requirement.text),
        words::split(report, requirement),
    ])
}

fn suite(Recorded { suite, outcome }: &Recorded) -> String {
    cells(&[
        match outcome {
            Outcome::Passed => outcome.as_str().to_owned(),
            _ => format!("**{}**", outcome.as_str()),
        },
        inline(&suites::name(suite)),
        suites::results(suite),
        inline(&suites::coverage(suite).join("; ")),
        inline(&suites::notes(suite).join("; ")),
    ])
}

fn certificate(it: &Certificate) -> String {
    cells(&[
        match it.verified {
            true => certificates::outcome(it).to_owned(),
            false => format!("**{}**", certificates::outcome(it)),
        },
        inline(&it.library),
        inline(&it.policy),
        inline(&certificates::statements(it).join("; ")),
        inline(it.digest.as_deref().unwrap_or_default()),
    ])
}

fn left_to_show(report: &Report, row: &Row) -> Option<String> {
    let implication = Implication::of(report, row).filter(|_| row.status != Status::Signed)?;
    let mut lines = implication.lines();
    lines.extend(
        sign_command(report, row)
            .into_iter()
            .flat_map(|it| [String::new(), it]),
    );
    // No line of an indented block can end it, as one could end a fence.
    let block = lines
        .iter()
        .map(|it| format!("    {}", printable(it)).trim_end().to_owned() + "\n");
    Some(format!(
        "Of {}:\n\n{}",
        code(&row.finding.function),
        String::from_iter(block)
    ))
}

fn cells(cells: &[String]) -> String {
    format!("| {} |", cells.join(" | "))
}

fn clipped(text: &str) -> String {
    let text = words::one_line(text);
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// Prose, in which only a pair of backticks has a meaning.
fn inline(text: &str) -> String {
    let text = clipped(text);
    let each = words::spans(&text)
        .into_iter()
        .map(|(is_code, span)| match is_code {
            true => code(span),
            false => escape(span),
        });
    each.collect()
}

fn code(text: &str) -> String {
    match clipped(text) {
        // A table ends its cell at a bar even inside backticks.
        text if text.is_empty() || text.contains(['`', '|']) => {
            format!("<code>{}</code>", escape(&text))
        }
        text => format!("`{text}`"),
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        let starts_block = escaped.trim_start().bytes().all(|it| it.is_ascii_digit());
        let starts_link = (character == '.' && escaped.to_lowercase().ends_with("www"))
            || (character == '/' && escaped.ends_with(':'));
        if "\\`*_[]<>|&~$^".contains(character)
            || (character.is_ascii_punctuation() && starts_block)
            || starts_link
        {
            escaped.push('\\');
        }
        escaped.push(character);
        // GitHub finds mentions after it has undone escapes. A word joiner breaks them, unseen.
        if character == '@' {
            escaped.push('\u{2060}');
        }
    }
    escaped
}
