//! The report for programs. Fields may be added; changing one needs a new `format` number.
//!
//! `schemas/report.schema.json` describes it, and a test holds the two together.

use std::collections::BTreeMap;

use orhalt_obligations::{
    Assumption, Basis, Counterexample, Kept, Kind, Owed, Policy, Release, Remark, Requirement, Row,
    Signoff, Split, Status,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::implication::Implication;
use super::{Report, built, fail_stop_is_off};
use crate::case::Certificate;
use crate::gate::Change;
use crate::testing::evidence::Recorded;

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    obligations: Vec<JsonRow<'a>>,
    warnings: Vec<JsonRemark<'a>>,
    errors: Vec<JsonRemark<'a>>,
    fail_stop: bool,
    summary: BTreeMap<Status, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<JsonBuild>,
    passes: bool,
    theorem: JsonTheorem<'a>,
    requirements: Vec<JsonRequirement<'a>>,
    assumptions: Vec<JsonAssumption<'a>>,
    changes: Option<Vec<JsonChange<'a>>>,
    tests: &'a [Recorded],
    certificates: &'a [Certificate],
}

#[derive(Serialize)]
struct JsonTheorem<'a> {
    text: &'a str,
    holds: bool,
    gaps: &'a [String],
    left_out: &'a [String],
}

#[derive(Serialize)]
struct JsonRequirement<'a> {
    id: &'a str,
    text: &'a str,
    source: Option<&'a str>,
    file: &'a str,
    line: u32,
    met: bool,
    assessed: bool,
    parts: Vec<&'a str>,
    obligations: Vec<JsonOwed<'a>>,
    split: Option<JsonReference<'a>>,
}

#[derive(Serialize)]
struct JsonOwed<'a> {
    name: &'a str,
    rows: Vec<JsonReference<'a>>,
}

#[derive(Serialize)]
struct JsonAssumption<'a> {
    code: &'a str,
    text: &'a str,
    file: Option<&'a str>,
    line: Option<u32>,
}

#[derive(Serialize)]
struct JsonChange<'a> {
    package: &'a str,
    function: &'a str,
    obligation: &'a str,
    before: Option<&'a str>,
    now: Option<Status>,
    worse: bool,
}

#[derive(Serialize)]
struct JsonSignoff<'a> {
    by: &'a str,
    date: &'a str,
    reason: &'a str,
    evidence: Option<&'a str>,
    file: &'a str,
    line: u32,
    changes: &'a [String],
}

#[derive(Serialize)]
struct JsonReference<'a> {
    function: &'a str,
    obligation: &'a str,
    status: Status,
}

#[derive(Serialize)]
struct JsonBuild {
    files: Vec<String>,
    removed: usize,
    kept: BTreeMap<Kept, usize>,
}

#[derive(Serialize)]
struct JsonCheck {
    removable: bool,
    kept: Option<Kept>,
}

#[derive(Serialize)]
struct JsonRow<'a> {
    package: &'a str,
    function: &'a str,
    obligation: &'a str,
    file: &'a str,
    line: u32,
    status: Status,
    reason: Option<&'a str>,
    counterexample: Option<JsonCounterexample<'a>>,
    relies_on: Vec<JsonLemma<'a>>,
    kind: &'static str,
    text: &'a str,
    cause: Option<JsonRemark<'a>>,
    check: Option<JsonCheck>,
    warnings: Vec<JsonRemark<'a>>,
    signoff: Option<JsonSignoff<'a>>,
    signed_lemmas: Vec<JsonReference<'a>>,
    may_assume: Vec<JsonReference<'a>>,
    fails: bool,
    fails_because: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    releases: Option<Vec<JsonRelease<'a>>>,
}

#[derive(Serialize)]
struct JsonLemma<'a> {
    function: &'a str,
    obligation: &'a str,
    status: Status,
    basis: &'static str,
}

#[derive(Serialize)]
struct JsonCounterexample<'a> {
    inputs: Vec<JsonValue<'a>>,
    outputs: Vec<JsonValue<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<Box<Self>>,
}

#[derive(Serialize)]
struct JsonRelease<'a> {
    function: &'a str,
    file: &'a str,
    line: u32,
    column: u32,
}

#[derive(Serialize)]
struct JsonValue<'a> {
    name: &'a str,
    value: &'a str,
}

#[derive(Serialize)]
struct JsonRemark<'a> {
    code: &'a str,
    message: &'a str,
    file: &'a str,
    line: u32,
    column: u32,
    help: Option<&'a str>,
}

pub fn json(report: &Report, rows: &[&Row]) -> String {
    let count = |status| {
        (
            status,
            rows.iter().filter(|row| row.status == status).count(),
        )
    };
    let case = &report.case;
    let document = Document {
        format: FORMAT,
        obligations: rows.iter().map(|each| row(report, each)).collect(),
        warnings: report.warnings.iter().map(remark).collect(),
        errors: report.errors.iter().map(remark).collect(),
        fail_stop: !fail_stop_is_off(rows),
        summary: Status::ALL.map(count).into(),
        build: report.products.as_ref().map(|products| {
            let (removed, kept) = built::count(&report.rows);
            let files = products.iter().map(|it| it.file.display().to_string());
            JsonBuild {
                files: files.collect(),
                removed,
                kept,
            }
        }),
        passes: report.passes(),
        theorem: JsonTheorem {
            text: &case.theorem,
            holds: case.holds,
            gaps: &case.gaps,
            left_out: &case.left_out,
        },
        requirements: Vec::from_iter(case.requirements.iter().map(|it| requirement(report, it))),
        assumptions: case.assumptions.iter().map(assumption).collect(),
        changes: (report.gate.changes.as_ref())
            .map(|all| all.iter().map(|it| change(report, it)).collect()),
        tests: &report.tests,
        certificates: &report.certificates,
    };
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

fn row<'a>(report: &'a Report, row: &'a Row) -> JsonRow<'a> {
    let finding = &row.finding;
    let premises = Implication::of(report, row).map_or(Vec::new(), |it| it.lemmas);
    JsonRow {
        package: &finding.package,
        function: &finding.function,
        obligation: &finding.obligation,
        file: &finding.location.file,
        line: finding.attribute_line,
        status: row.status,
        reason: row.reason.as_ref().map(|reason| reason.message.as_str()),
        counterexample: row.counterexample().map(counterexample),
        relies_on: report.rows.lemmas_of(row).map(lemma).collect(),
        kind: match finding.kind {
            Kind::Requires => "requires",
            Kind::Satisfies | Kind::NoPanic | Kind::Noninterference => "satisfies",
        },
        text: &finding.meaning.text,
        cause: row.reason.as_ref().map(remark),
        check: finding.has_check().then_some(JsonCheck {
            removable: row.kept.is_none(),
            kept: row.kept,
        }),
        warnings: finding.warnings.iter().map(remark).collect(),
        signoff: finding.signoff.as_ref().map(signoff),
        signed_lemmas: report.signed_lemmas(row).map(reference).collect(),
        may_assume: premises.iter().map(|it| reference(it.row)).collect(),
        fails: report.fails(row),
        fails_because: (report.gate.failing.get(&finding.id)).and_then(Option::as_deref),
        policy: finding.meaning.policy.as_ref().map(policy),
        releases: (finding.kind == Kind::Noninterference)
            .then(|| finding.meaning.releases.iter().map(release).collect()),
    }
}

fn release(release: &Release) -> JsonRelease<'_> {
    JsonRelease {
        function: &release.function,
        file: &release.location.file,
        line: release.location.line,
        column: release.location.column,
    }
}

fn policy(policy: &Policy) -> Value {
    let answers = policy.answers.iter().map(|it| {
        let trace = it.trace.iter().map(|it| {
            let at = &it.location;
            json!({"event": it.event, "abstract": it.abstractly, "file": at.file, "line": at.line})
        });
        json!({
            "policy": it.policy,
            "text": it.text,
            "file": it.location.file,
            "line": it.location.line,
            "steps": it.steps,
            "back_end": it.back_end,
            "verdict": it.verdict,
            "cause": it.reason.as_ref().map(remark),
            "trace": Vec::from_iter(trace),
            "cycle": it.cycle,
        })
    });
    json!({"formula": policy.formula, "answers": Vec::from_iter(answers)})
}

fn reference(row: &Row) -> JsonReference<'_> {
    JsonReference {
        function: &row.finding.function,
        obligation: &row.finding.obligation,
        status: row.status,
    }
}

fn signoff(signoff: &Signoff) -> JsonSignoff<'_> {
    JsonSignoff {
        by: &signoff.by,
        date: &signoff.date,
        reason: &signoff.reason,
        evidence: signoff.evidence.as_deref(),
        file: &signoff.location.file,
        line: signoff.location.line,
        changes: &signoff.changes,
    }
}

fn requirement<'a>(report: &'a Report, requirement: &'a Requirement) -> JsonRequirement<'a> {
    let owed = |owed: &'a Owed| JsonOwed {
        name: &owed.name,
        rows: report.find(&owed.rows).map(reference).collect(),
    };
    let id = |part: &usize| report.case.requirements[*part].id.as_str();
    JsonRequirement {
        id: &requirement.id,
        text: &requirement.text,
        source: requirement.source.as_deref(),
        file: &requirement.location.file,
        line: requirement.location.line,
        met: requirement.is_met,
        assessed: requirement.is_assessed,
        parts: requirement.parts.iter().map(id).collect(),
        obligations: requirement.obligations.iter().map(owed).collect(),
        split: match &requirement.split {
            Split::ByArgument => None,
            Split::Row(id) => report.rows.get(id).map(reference),
        },
    }
}

fn assumption(assumption: &Assumption) -> JsonAssumption<'_> {
    JsonAssumption {
        code: &assumption.code,
        text: &assumption.text,
        file: assumption.location.as_ref().map(|at| at.file.as_str()),
        line: assumption.location.as_ref().map(|at| at.line),
    }
}

fn change<'a>(report: &Report, change: &'a Change) -> JsonChange<'a> {
    let now = change.now.as_ref().and_then(|id| report.rows.get(id));
    JsonChange {
        package: &change.package,
        function: &change.function,
        obligation: &change.obligation,
        before: change.before.as_deref(),
        now: now.map(|row| row.status),
        worse: change.is_worse,
    }
}

fn lemma((row, basis): (&Row, Basis)) -> JsonLemma<'_> {
    JsonLemma {
        function: &row.finding.function,
        obligation: &row.finding.obligation,
        status: row.status,
        basis: match basis {
            Basis::Check => "check",
            Basis::Signoff => "sign-off",
            Basis::Proof => "proof",
            Basis::Induction => "induction",
        },
    }
}

fn counterexample(example: &Counterexample) -> JsonCounterexample<'_> {
    fn values(all: &[(String, String)]) -> Vec<JsonValue<'_>> {
        (all.iter().map(|(name, value)| JsonValue { name, value })).collect()
    }
    JsonCounterexample {
        inputs: values(&example.inputs),
        outputs: values(&example.outputs),
        other: example.other.as_ref().map(|other| {
            Box::new(JsonCounterexample {
                inputs: values(&other.inputs),
                outputs: values(&other.outputs),
                other: None,
            })
        }),
    }
}

fn remark(remark: &Remark) -> JsonRemark<'_> {
    JsonRemark {
        code: &remark.code,
        message: &remark.message,
        file: &remark.location.file,
        line: remark.location.line,
        column: remark.location.column,
        help: remark.help.as_deref(),
    }
}
