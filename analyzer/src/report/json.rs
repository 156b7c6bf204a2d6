//! The report for programs. Fields may be added; changing one needs a new `format` number.

use std::collections::BTreeMap;

use orhalt_obligations::{Basis, Counterexample, Kept, Kind, Remark, Row, Rows, Status};
use serde::Serialize;

use super::{Report, built, fail_stop_is_off};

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
    let document = Document {
        format: FORMAT,
        obligations: rows.iter().map(|each| row(&report.rows, each)).collect(),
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
    };
    serde_json::to_string_pretty(&document).expect("every key is a string") + "\n"
}

fn row<'a>(all: &'a Rows, row: &'a Row) -> JsonRow<'a> {
    let finding = &row.finding;
    JsonRow {
        package: &finding.package,
        function: &finding.function,
        obligation: &finding.obligation,
        file: &finding.location.file,
        line: finding.attribute_line,
        status: row.status,
        reason: row.reason.as_ref().map(|reason| reason.message.as_str()),
        counterexample: row.counterexample().map(counterexample),
        relies_on: all.lemmas_of(row).map(lemma).collect(),
        kind: match finding.kind {
            Kind::Requires => "requires",
            Kind::Satisfies | Kind::NoPanic => "satisfies",
        },
        text: &finding.meaning.text,
        cause: row.reason.as_ref().map(remark),
        check: finding.has_check().then_some(JsonCheck {
            removable: row.kept.is_none(),
            kept: row.kept,
        }),
        warnings: finding.warnings.iter().map(remark).collect(),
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
    fn value((name, value): &(String, String)) -> JsonValue<'_> {
        JsonValue { name, value }
    }
    JsonCounterexample {
        inputs: example.inputs.iter().map(value).collect(),
        outputs: example.outputs.iter().map(value).collect(),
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
