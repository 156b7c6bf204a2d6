//! What the templates are told.

use std::collections::{BTreeMap, BTreeSet};

use orhalt_obligations::{Kind, Location, Row, RowId, Status};
use serde_json::{Value, json};

use super::graph;
use crate::case::Certificate;
use crate::report::diagnostics::{self, Level};
use crate::report::implication::{Implication, sign_command};
use crate::report::{Report, certificates, fail_stop_is_off, matrix, policy, suites, words};
use crate::testing::evidence::{Outcome, Recorded};

/// An excerpt that is longer is cut short.
const MOST_LINES: u32 = 16;

/// The rows on the page, and what links them to the requirements.
pub struct Index<'a> {
    pub report: &'a Report,
    /// The number in each row's anchor.
    numbers: BTreeMap<&'a RowId, usize>,
    pub served: BTreeMap<&'a RowId, BTreeSet<usize>>,
    /// For each requirement, itself and all that it is a part of.
    above: Vec<BTreeSet<usize>>,
}

/// Sorts what needs attention first.
pub fn urgency(status: Status) -> u8 {
    match status {
        Status::Refuted => 0,
        Status::Open => 1,
        Status::Stale => 2,
        Status::Signed => 3,
        Status::Checked => 4,
        Status::Proved => 5,
    }
}

pub fn page(report: &Report, rows: &[&Row], revision: Option<&str>) -> Value {
    let mut rows = rows.to_vec();
    rows.sort_by_key(|it| (!report.fails(it), urgency(it.status)));
    let outside = outside(report, &rows);
    let all = || rows.iter().chain(&outside).copied();
    let index = Index::new(report, all());
    let count = |status| rows.iter().filter(|it| it.status == status).count();
    let remarks = diagnostics::remarks(report, &rows);
    let remarks = |level| {
        Vec::from_iter(remarks.iter().filter(|it| it.level == level).map(|it| {
            let labels = it.labels.iter().map(|(at, _)| index.excerpt("", at, 1));
            json!({"code": it.code, "title": it.title, "notes": it.notes, "help": it.help, "excerpts": Vec::from_iter(labels)})
        }))
    };
    let assumptions = (report.case.assumptions.iter()).map(|it| {
        json!({"code": it.code, "text": it.text, "place": it.location.as_ref().map(words::position)})
    });
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "revision": revision,
        "flags": report.selection.join(" "),
        "packages": BTreeSet::from_iter(rows.iter().map(|it| &it.finding.package)),
        "passes": report.passes(),
        "fail_stop": !fail_stop_is_off(&rows),
        "failing": report.gate.failing.len(),
        "theorem": report.case.theorem,
        "holds": report.case.holds,
        "gaps": report.case.gaps,
        "counts": Status::ALL.map(|it| (it, count(it))),
        "errors": remarks(Level::Error),
        "warnings": remarks(Level::Warning),
        "changes": index.changes(),
        "graphs": graph::draw(&index, &rows),
        "requirements": index.requirements(),
        "assumptions": Vec::from_iter(assumptions),
        "tests": Vec::from_iter(report.tests.iter().map(suite)),
        "certificates": Vec::from_iter(report.certificates.iter().map(certificate)),
        "rows": Vec::from_iter(rows.iter().map(|it| index.row(it))),
        "outside": Vec::from_iter(outside.iter().map(|it| index.row(it))),
    })
}

fn certificate(it: &Certificate) -> Value {
    json!({
        "outcome": certificates::outcome(it),
        "verified": it.verified,
        "library": it.library,
        "policy": it.policy,
        "digest": it.digest,
        "statements": certificates::statements(it),
    })
}

fn suite(Recorded { suite, outcome }: &Recorded) -> Value {
    json!({
        "outcome": outcome.as_str(),
        "has_passed": *outcome == Outcome::Passed,
        "name": suites::name(suite),
        "obligations": suite.obligations,
        "seed": suite.seed.to_string(),
        "results": suites::results(suite),
        "coverage": suites::coverage(suite),
        "notes": suites::notes(suite),
    })
}

/// The rows that are not selected, but that something on the page names.
fn outside<'a>(report: &'a Report, rows: &[&'a Row]) -> Vec<&'a Row> {
    let named = |row: &'a Row| {
        let premises = Implication::of(report, row).map_or(Vec::new(), |it| it.lemmas);
        let lemmas = report.rows.lemmas_of(row).map(|(lemma, _)| lemma);
        lemmas.chain(premises.into_iter().map(|it| it.row))
    };
    let owed = report.case.requirements.iter().flat_map(matrix::rows_of);
    let mut pending = Vec::from_iter(owed.filter_map(|id| report.rows.get(id)));
    pending.extend(rows.iter().flat_map(|it| named(it)));
    let mut reached = BTreeSet::new();
    while let Some(row) = pending.pop() {
        if !row.finding.selected && reached.insert(&row.finding.id) {
            pending.extend(named(row));
        }
    }
    let all = report.rows.all().iter();
    all.filter(|it| reached.contains(&it.finding.id)).collect()
}

impl<'a> Index<'a> {
    fn new(report: &'a Report, rows: impl Iterator<Item = &'a Row>) -> Self {
        let requirements = &report.case.requirements;
        let mut above = Vec::from_iter((0..requirements.len()).map(|at| BTreeSet::from([at])));
        // Each comes before its parts, so it is complete when they take it over.
        for (at, requirement) in requirements.iter().enumerate() {
            for part in &requirement.parts {
                let inherited = above[at].clone();
                above[*part].extend(inherited);
            }
        }
        Self {
            report,
            numbers: rows.map(|it| &it.finding.id).zip(1..).collect(),
            served: matrix::served(report),
            above,
        }
    }

    pub fn is_part(&self, requirement: usize) -> bool {
        self.above[requirement].len() > 1
    }

    pub fn anchor(&self, row: &Row) -> String {
        let number = self.numbers.get(&row.finding.id);
        number.map_or_else(|| "matrix".to_owned(), |it| format!("row-{it}"))
    }

    /// Unlike a terminal's table, the page also says so when a proof needs no lemma.
    pub fn detail(&self, row: &Row) -> String {
        match words::detail(self.report, row) {
            detail if !detail.is_empty() => detail,
            _ if self.report.split_by(row).is_some() => {
                format!("rests on {}", words::ground(self.report, row))
            }
            _ if row.finding.meaning.is_invariant => {
                "rests on each function that builds or writes the struct".to_owned()
            }
            _ => "rests on the code alone".to_owned(),
        }
    }

    fn link(&self, row: &Row) -> Value {
        json!({"anchor": self.anchor(row), "name": words::name(row), "status": row.status})
    }

    fn requirements(&self) -> Vec<Value> {
        let each = self.report.outline().into_iter().map(|(depth, at)| {
            let requirement = &self.report.case.requirements[at];
            json!({
                "number": at,
                "depth": depth.min(6),
                "id": requirement.id,
                "text": requirement.text,
                "source": requirement.source,
                "place": words::position(&requirement.location),
                "status": words::standing(requirement),
                "split": words::split(self.report, requirement),
                "parts": Vec::from_iter(requirement.parts.iter().map(|it| self.label(*it))),
                "obligations": Vec::from_iter(requirement.obligations.iter().map(|it| &it.name)),
            })
        });
        each.collect()
    }

    fn label(&self, requirement: usize) -> (usize, &str) {
        (requirement, &self.report.case.requirements[requirement].id)
    }

    fn changes(&self) -> Option<Vec<Value>> {
        let each = self.report.gate.changes.as_ref()?.iter().map(|change| {
            let row = change.now.as_ref().and_then(|id| self.report.rows.get(id));
            json!({
                "name": format!("`{}` of `{}`", change.obligation, change.function),
                "anchor": row.map(|it| self.anchor(it)),
                "statuses": words::transition(self.report, change),
                "is_worse": change.is_worse,
            })
        });
        Some(each.collect())
    }

    fn row(&self, row: &Row) -> Value {
        let (report, finding) = (self.report, &row.finding);
        let served = self.served.get(&finding.id).into_iter().flatten();
        let lemmas = (report.rows.lemmas_of(row))
            .map(|(lemma, basis)| (self.link(lemma), words::role(lemma, basis)));
        let implication = Implication::of(report, row).map(|implication| {
            let lemmas = implication.lemmas.iter().map(|it| {
                json!({"anchor": self.anchor(it.row), "statement": it.statement, "standing": it.standing, "text": words::text(it.row)})
            });
            json!({"ground": implication.ground, "lemmas": Vec::from_iter(lemmas), "conclusion": implication.conclusion()})
        });
        let counterexample = row.counterexample().map(|it| {
            json!({"inputs": it.inputs, "outputs": it.outputs, "failure": it.failure.message, "place": words::position(&it.failure.location)})
        });
        let answers = [policy::answers(row), policy::notes(row)].concat();
        let signoff = finding.signoff.as_ref().map(|it| {
            json!({"by": it.by, "date": it.date, "reason": it.reason, "evidence": it.evidence, "place": words::position(&it.location), "changes": it.changes})
        });
        json!({
            "link": self.link(row),
            "package": finding.package,
            "function": finding.function,
            "obligation": finding.obligation,
            "is_required": finding.kind == Kind::Requires,
            "status": row.status,
            "is_met": row.status.is_met(),
            "text": words::text(row),
            "detail": self.detail(row),
            "help": row.reason.as_ref().and_then(|it| it.help.as_ref()),
            "fails": report.fails(row),
            "fails_because": report.gate.failing.get(&finding.id),
            "requirements": Vec::from_iter(served.clone().map(|it| self.label(*it))),
            "serves": BTreeSet::from_iter(served.flat_map(|it| &self.above[*it])),
            "lemmas": Vec::from_iter(lemmas),
            "signed_lemmas": Vec::from_iter(report.signed_lemmas(row).map(|it| self.link(it))),
            "answers": answers.join("\n"),
            "implication": implication,
            "command": sign_command(report, row).filter(|_| finding.selected),
            "counterexample": counterexample,
            "signoff": signoff,
            "warnings": Vec::from_iter(finding.warnings.iter().map(|it| &it.message)),
            "excerpts": self.excerpts(row),
        })
    }

    fn excerpts(&self, row: &Row) -> Vec<Value> {
        let (finding, meaning) = (&row.finding, &row.finding.meaning);
        let (file, first) = (&finding.location.file, finding.attribute_line);
        let last = self.end_of_item(file, first).max(finding.location.end_line);
        let is_shown = |at: &Location| at.file == *file && at.line >= first && at.end_line <= last;
        let cause = row.reason.as_ref().map(|it| &it.location);
        let marked = cause.filter(|it| is_shown(it)).unwrap_or(&finding.location);
        let mut excerpts = vec![self.listing("Code", marked, first, last)];
        let others = (cause.iter().map(|at| ("Cause", *at, 2)))
            .chain(meaning.definition.iter().map(|at| ("Definition", at, 0)))
            .chain(meaning.checker.iter().map(|at| ("Checker", at, 0)))
            .chain(meaning.extras.iter().map(|at| ("Extra checker", at, 0)));
        let others = others.filter(|(_, at, _)| !is_shown(at));
        excerpts.extend(others.map(|(title, at, margin)| self.excerpt(title, at, margin)));
        excerpts
    }

    /// Where the item that starts on a line seems to end: at a brace that is indented no further.
    fn end_of_item(&self, file: &str, first: u32) -> u32 {
        let lines = (self.report.sources).lines(file, first, first + MOST_LINES - 1);
        let indent = |text: &str| text.len() - text.trim_start().len();
        let outer = lines.first().map_or(0, |(_, text)| indent(text));
        let is_end = |text: &str| indent(text) <= outer && text.trim_end().ends_with(['}', ';']);
        let end = lines.iter().find(|(_, text)| is_end(text));
        end.or(lines.last()).map_or(first, |(number, _)| *number)
    }

    /// The lines of a place. With a margin of other lines, they are marked.
    fn excerpt(&self, title: &str, at: &Location, margin: u32) -> Value {
        let first = at.line.saturating_sub(margin).max(1);
        let mut listing = self.listing(title, at, first, at.end_line + margin);
        if margin == 0 {
            listing["marked"] = json!([]);
        }
        listing
    }

    fn listing(&self, title: &str, marked: &Location, first: u32, last: u32) -> Value {
        let end = last.min(first + 2 * MOST_LINES);
        let lines = self.report.sources.lines(&marked.file, first, end);
        let lines = (lines.into_iter()).map(|(number, text)| (number, text.replace('\t', "    ")));
        json!({
            "title": title,
            "place": words::position(marked),
            "lines": Vec::from_iter(lines),
            "marked": Vec::from_iter(marked.line..=marked.end_line.min(end)),
            "is_cut": end < last,
        })
    }
}
