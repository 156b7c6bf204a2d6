//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::path::Path;

use orhalt_obligations::{Location, Row};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::diagnostics::{self, Diagnostic};
use super::{Report, printable};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// What is encoded in the path of a URI.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub fn sarif(report: &Report, rows: &[&Row]) -> String {
    let all = diagnostics::all(report, rows);
    let codes = Vec::from_iter(BTreeSet::from_iter(all.iter().map(|it| it.code.as_str())));
    let results = all.iter().map(|it| result(report, it, &codes));
    let assumptions = report.case.assumptions.iter().map(|it| &it.text);
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(codes.iter().map(|it| rule(it))),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": true}],
            "results": Vec::from_iter(results),
            "properties": {
                "theorem": report.case.theorem,
                "holds": report.case.holds,
                "assumptions": Vec::from_iter(assumptions),
            },
        }],
    });
    format!("{log:#}\n")
}

fn rule(code: &str) -> Value {
    let name = code.replace('-', " ");
    json!({
        "id": code,
        "shortDescription": {"text": format!("Obligations: {name}")},
        "fullDescription": {"text": format!("A finding of `cargo obligations` with the cause `{code}`.")},
        "help": {"text": "`cargo obligations explain OBLIGATION` says what an obligation means, \
                          what it rests on, and what is missing."},
    })
}

fn result(report: &Report, diagnostic: &Diagnostic<'_>, codes: &[&str]) -> Value {
    let related = diagnostic.labels.iter().enumerate().skip(1);
    let related = related.map(|(id, (at, label))| {
        json!({"id": id, "physicalLocation": place(report, at), "message": message(&printable(label))})
    });
    let mut result = json!({
        "ruleId": diagnostic.code,
        "ruleIndex": codes.partition_point(|it| **it < *diagnostic.code),
        "level": diagnostic.level.as_str(),
        "message": message(&diagnostic.message()),
        "locations": [{"physicalLocation": place(report, &diagnostic.place())}],
        "relatedLocations": Vec::from_iter(related),
    });
    if let Some(Row {
        finding, status, ..
    }) = diagnostic.row
    {
        // It names no line, so a row keeps its alert when the code moves.
        let identity = json!([finding.package, finding.function, finding.obligation]);
        let hash = blake3::hash(identity.to_string().as_bytes()).to_hex();
        result["partialFingerprints"] = json!({"row/v1": hash[..32]});
        result["locations"][0]["logicalLocations"] =
            json!([{"fullyQualifiedName": finding.function, "kind": "function"}]);
        result["properties"] = json!({"obligation": finding.obligation, "status": status});
    }
    result
}

/// Even plain text has placeholders, as in `{0}`, and links, as in `[text](target)`.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({"text": text.replace("](", "]\\(")})
}

fn place(report: &Report, at: &Location) -> Value {
    let file = report.sources.in_repository(&at.file);
    let path = utf8_percent_encode(&file, RESERVED).to_string();
    let artifact = match Path::new(&file).is_absolute() {
        true => json!({"uri": format!("file:///{}", path.trim_start_matches('/'))}),
        false => json!({"uri": path, "uriBaseId": "%SRCROOT%"}),
    };
    json!({
        "artifactLocation": artifact,
        "region": {
            "startLine": at.line, "startColumn": at.column,
            "endLine": at.end_line, "endColumn": at.end_column,
        },
    })
}
