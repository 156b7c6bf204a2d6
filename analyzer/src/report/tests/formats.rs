//! Each format, as a real parser reads it: with plain text in it, and with hostile text.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use serde_json::{Value, json};

use super::door::{HOSTILE, ROWS, door, render, selected};
use crate::report::{self, is_invisible, printable};

fn violation(schema: &Value, document: &Value) -> Option<String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:schema", schema.clone()).unwrap();
    let schema = compiler.compile("urn:schema", &mut schemas).unwrap();
    (schemas.validate(document, schema).err()).map(|it| format!("{it:#}"))
}

fn read(path: impl AsRef<Path>) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Has a schema refuse the fields that it does not describe.
fn close(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(close),
        Value::Object(object) => {
            object.values_mut().for_each(close);
            if object.contains_key("properties") {
                object.insert("additionalProperties".to_owned(), false.into());
            }
        }
        _ => {}
    }
}

#[test]
fn the_schema_describes_every_field_of_the_json() {
    let mut schema = read("../schemas/report.schema.json");
    assert_eq!(
        violation(&schema, &read("../tests/samples/report.json")),
        None
    );
    close(&mut schema);
    let (_root, mut report) = door(1, HOSTILE);
    report.products = Some(Vec::new());
    report.tests = super::suites::suites(HOSTILE);
    let text = report::json(&report, &selected(&report));
    let mut document: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(violation(&schema, &document), None);

    let rows = &document["obligations"];
    assert_eq!(
        rows[2]["signoff"]["reason"],
        format!("{HOSTILE}The directory logs each query.")
    );
    assert_eq!(rows[6]["signoff"]["changes"].as_array().unwrap().len(), 1);
    assert_eq!(rows[8]["signed_lemmas"][0]["function"], rows[2]["function"]);
    assert_eq!([&rows[3]["fails"], &rows[4]["fails"]], [true, false]);
    document["obligations"][0]["status"] = json!("fine");
    assert!(violation(&schema, &document).is_some());
}

/// The official schema, from the sources of a crate that ships it.
fn sarif_schema() -> Value {
    let mut command = cargo_metadata::MetadataCommand::new();
    let metadata = command
        .other_options(["--locked".to_owned()])
        .exec()
        .unwrap();
    let package = metadata
        .packages
        .iter()
        .find(|it| it.name.as_str() == "serde-sarif");
    read(
        package
            .unwrap()
            .manifest_path
            .with_file_name("src/schema.json"),
    )
}

#[test]
fn sarif_is_valid_and_has_what_needs_attention() {
    let schema = sarif_schema();
    let [mut log, hostile] =
        ["", HOSTILE].map(|it| serde_json::from_str::<Value>(&render(report::sarif, it)).unwrap());
    assert_eq!(violation(&schema, &log), None);
    assert_eq!(violation(&schema, &hostile), None);

    let run = &log["runs"][0];
    let results = run["results"].as_array().unwrap().iter().map(|it| {
        let rule = &run["tool"]["driver"]["rules"][it["ruleIndex"].as_u64().unwrap() as usize];
        let line = &it["locations"][0]["physicalLocation"]["region"]["startLine"];
        format!("{} {} {line}", it["level"], rule["id"]).replace('"', "")
    });
    let expected = [
        "warning unused 19",
        "warning unknown-call 11",
        "warning halts 14",
        "error panic 5",
        "error stale-sign-off 16",
        "error unsatisfied-obligation 15",
    ];
    assert_eq!(Vec::from_iter(results), expected);
    let result = &hostile["runs"][0]["results"][0];
    let text = result["message"]["text"].as_str().unwrap();
    assert!(text.contains("{{0}}") && !text.contains("[a](b)"), "{text}");
    if cfg!(unix) {
        let artifact = &result["locations"][0]["physicalLocation"]["artifactLocation"];
        assert_eq!(artifact["uri"], "a%2Cb%3A%3Ac%20%250A%3Ci%3E%23.rs");
    }
    log["runs"][0]["results"][0]["level"] = json!("fatal");
    assert!(violation(&schema, &log).is_some());
}

#[test]
fn junit_has_a_test_for_each_row_and_fails_as_the_run_does() {
    for prefix in ["", HOSTILE] {
        let (_root, mut report) = door(1, prefix);
        let text = report::junit(&report, &selected(&report));
        let document = roxmltree::Document::parse(&text).unwrap();
        let suite = document.root_element().first_element_child().unwrap();
        let with = |tag| {
            let found = suite.descendants().filter(|it| it.has_tag_name(tag));
            Vec::from_iter(found.map(|it| it.parent().unwrap().attribute("name").unwrap()))
        };
        let name = |name| printable(&format!("{prefix}{name}"));
        assert_eq!(with("failure"), [name("no_panic"), name("audible")]);
        assert_eq!(with("skipped"), [name("prompt")]);
        let counts = ["tests", "failures", "skipped"].map(|it| suite.attribute(it).unwrap());
        assert_eq!(counts, ["10", "2", "1"]);
        assert!(!document.descendants().any(|it| it.has_tag_name("script")));

        report.gate.failing.clear();
        assert!(report::junit(&report, &selected(&report)).contains("<failure"));
        report.errors.clear();
        assert!(!report::junit(&report, &selected(&report)).contains("<failure"));
    }
}

/// Reads a line by the runner's rules, for which there is no library.
fn workflow_command(line: &str) -> (&str, BTreeMap<&str, String>, String) {
    let decode = |text| {
        String::from(
            percent_encoding::percent_decode_str(text)
                .decode_utf8()
                .unwrap(),
        )
    };
    let (head, message) = line.strip_prefix("::").unwrap().split_once("::").unwrap();
    let (name, properties) = head.split_once(' ').unwrap();
    let properties = properties.split(',').map(|it| it.split_once('=').unwrap());
    let properties = properties.map(|(key, value)| (key, decode(value)));
    (name, properties.collect(), decode(message))
}

#[test]
fn annotations_are_one_command_each_with_errors_first() {
    for prefix in ["", HOSTILE] {
        let (_root, report) = door(1, prefix);
        let text = report::github(&report, &selected(&report));
        assert!(!text.replace('\n', "").contains(is_invisible));
        let commands = Vec::from_iter(text.lines().map(workflow_command));
        let names = Vec::from_iter(commands.iter().map(|it| it.0)).join(" ");
        assert_eq!(names, "error error error warning warning warning notice");
        let (_, properties, message) = &commands[0];
        assert_eq!(
            properties["file"],
            selected(&report)[0].finding.location.file
        );
        assert_eq!(
            ["line", "col", "title"].map(|it| &properties[it]),
            ["5", "5", "panic"]
        );
        let input = printable(&format!("door = {prefix}Door {{ entries: 255 }}"));
        assert!(message.contains(&input), "{message}");
    }
}

#[test]
fn paths_for_github_start_at_the_repository() {
    let (root, mut report) = door(1, "");
    fs::create_dir(root.path().join(".git")).unwrap();
    report.sources = report::Sources::new(root.path().join("firmware"));
    for renderer in [report::github, report::sarif] {
        assert!(renderer(&report, &selected(&report)).contains("firmware/door.rs"));
    }
}

fn records(text: &str, delimiter: u8) -> Vec<csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .delimiter(delimiter)
        .flexible(delimiter != b',');
    builder
        .from_reader(text.as_bytes())
        .records()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn the_matrix_has_each_requirement_and_each_row() {
    let records = records(&render(report::csv, ""), b',');
    let column = |name| records[0].iter().position(|it| it == name).unwrap();
    let columns = ["requirement", "part_of", "obligation", "status", "evidence"].map(column);
    let lines = Vec::from_iter(
        records[1..]
            .iter()
            .map(|it| columns.map(|at| &it[at]).join("|")),
    );
    let expected = [
        "R1||secure|proved|",
        "R1.1|R1|authorised|checked|",
        "R1.1|R1|logged|signed|evidence/bench.pdf",
        "R1.2|R1|prompt|open|",
        "R1.2|R1|locked|proved|",
        "R2||audible|stale|evidence/bench.pdf",
        "R2||alarming|proved|",
        "R2||tamper_proof||",
        "||powered|checked|",
        "||no_panic|refuted|",
        "||bounded|checked|",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn no_cell_of_the_matrix_is_a_formula() {
    for prefix in [HOSTILE, "+", "-", "@", "\t=", " =", "＝", "a;\"="] {
        let text = render(report::csv, prefix);
        assert_eq!(records(&text, b',').len(), ROWS + 2);
        for record in [b',', b';'].iter().flat_map(|it| records(&text, *it)) {
            let is_formula = |cell: &str| cell.trim_start().starts_with(['=', '+', '-', '@', '＝']);
            assert!(!record.iter().any(is_formula), "{record:?}");
            assert!(!record.as_slice().replace("\r\n", "").contains(is_invisible));
        }
    }
    assert!(render(report::csv, "=").contains("'=door::close"));
}

fn diagnostics(text: &str) -> Vec<Diagnostic> {
    let mut messages = Vec::from_iter(Message::parse_stream(text.as_bytes()).map(Result::unwrap));
    assert!(matches!(messages.pop(), Some(Message::BuildFinished(end)) if !end.success));
    let each = messages.into_iter().map(|message| match message {
        Message::CompilerMessage(it) => it.message,
        other => panic!("{other:?}"),
    });
    each.collect()
}

#[test]
fn cargo_s_messages_point_at_the_bytes_of_the_file_as_saved() {
    for prefix in ["", HOSTILE] {
        let (root, report) = door(1, prefix);
        let file = root
            .path()
            .join(&selected(&report)[0].finding.location.file);
        let saved = format!(
            "\u{feff}{}",
            fs::read_to_string(&file).unwrap().replace('\n', "\r\n")
        );
        fs::write(file, &saved).unwrap();
        let all = diagnostics(&report::messages(&report, &selected(&report), &[]));
        let errors = Vec::from_iter(all.iter().filter(|it| it.level == DiagnosticLevel::Error));
        assert_eq!((all.len(), errors.len()), (6, 3));
        let span = &errors[0].spans[0];
        assert!(span.is_primary && !errors[0].spans[1].is_primary);
        assert_eq!(
            &saved[span.byte_start as usize..span.byte_end as usize],
            "door.entries += 1"
        );
        assert_eq!(
            span.label,
            Some(printable(&format!("{prefix}the addition overflows")))
        );
    }
}

#[test]
fn a_run_that_fails_still_gives_the_editor_a_place() {
    let place = |error: &str| {
        let diagnostic = diagnostics(&report::failure(error, ".".into(), &[])).remove(0);
        let span = &diagnostic.spans[0];
        format!(
            "{} {} {}",
            span.file_name, span.line_start, diagnostic.message
        )
    };
    assert_eq!(
        place("a.toml:3:4: unknown key: `x`\nhelp: y"),
        "a.toml 3 unknown key: `x`"
    );
    assert_eq!(
        place("cannot start cargo: gone"),
        "Cargo.toml 1 cannot start cargo: gone"
    );
}
