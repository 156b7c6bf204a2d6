//! The formats of a real run, what an editor is told, and `--watch`.
//!
//! The unit tests of each format cover hostile text and large reports.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use cargo_metadata::{CompilerMessage, Message};
use serde_json::Value;

use crate::project::{Project, Run, repository};

const SOURCE: &str = r#"use orhalt::{checks, defines, satisfies};

#[satisfies("no_panic")]
pub fn next(count: u8) -> u8 {
    count + 1
}

#[satisfies("small", "even")]
pub fn process() -> u32 {
    std::process::id()
}

/// It is below 100.
#[checks("small")]
fn small(result: u32) -> bool {
    result < 100
}

/// It is <b>even</b>.
#[defines("even")]
fn even(result: u32) -> bool {
    result % 2 == 0
}
"#;

const REQUIREMENTS: &str = r#"format = 1

[[requirement]]
id = "R1"
text = "=1+1 <script>]]>\n::error::planted"
obligations = ["small", "even"]
"#;

#[track_caller]
pub fn assert_meets_schema(document: &Value) {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let schema = fs::read(repository().join("schemas/report.schema.json")).unwrap();
    (compiler.add_resource("urn:report", serde_json::from_slice(&schema).unwrap())).unwrap();
    let schema = compiler.compile("urn:report", &mut schemas).unwrap();
    schemas.validate(document, schema).unwrap();
}

#[test]
fn one_run_writes_every_format_as_it_would_print_it() {
    let project = Project::library("formats", SOURCE);
    project.write("obligations.toml", REQUIREMENTS);
    let formats = "human json sarif junit github markdown csv html cargo".split(' ');
    let outputs = formats.map(|it| format!("--output={it}=new folder/{it}"));
    let run = Run::of(
        project
            .command(&["--format=html", "--color=always"])
            .args(outputs),
    )
    .exits(1);
    let saved = |format| fs::read_to_string(project.path(&format!("new folder/{format}"))).unwrap();

    assert_eq!(run.stdout, saved("html"));
    let page = run
        .prints("count = 255")
        .prints("std::process::id()")
        .stdout;
    assert!(page.matches("<script>").count() == 1 && !page.contains("<b>even"));

    let human = saved("human");
    let (_, rest) = human.split_once("left to show:\n").unwrap();
    let implication = Vec::from_iter(rest.lines().take(3).map(str::trim));
    let expected = [
        "the code of `formats::process`",
        "and (`small` or halt) [checked]: It is below 100.",
        "==> `even` or halt: It is <b>even</b>.",
    ];
    assert_eq!(implication, expected);
    assert!(rest.contains("\nTheorem: ") && !human.contains('\u{1b}'));

    let document: Value = serde_json::from_str(&saved("json")).unwrap();
    assert_meets_schema(&document);

    let log: Value = serde_json::from_str(&saved("sarif")).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(
        results.iter().filter(|it| it["level"] == "error").count(),
        2
    );

    let junit = saved("junit");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    // Two rows, the requirement and the theorem.
    assert_eq!(junit.root_element().attribute("failures"), Some("4"));

    let annotation = "::error file=crates/formats/src/lib.rs,line=5,endLine=5,col=5,";
    assert!(
        saved("github").starts_with(annotation),
        "{}",
        saved("github")
    );
    assert!(saved("markdown").contains("| **open** | `formats::process` | `even` |"));

    let matrix = saved("csv");
    let mut matrix = csv::Reader::from_reader(matrix.as_bytes());
    let records = Vec::from_iter(matrix.records().map(Result::unwrap));
    assert_eq!(records.len(), 3);
    assert_eq!(&records[0][2], "'=1+1 <script>]]> ::error::planted");
    assert_eq!(errors(&messages(&saved("cargo"))).len(), 2);
}

#[test]
fn merged_shards_give_the_same_page_with_a_struct_s_invariant_as_a_lemma() {
    let source = r#"#[orhalt::satisfies("low" = |new_self| new_self.level < 10)]
        pub struct Tank { level: u8 }
        impl Tank {
            pub fn new() -> Self { Self { level: 0 } }
            #[orhalt::satisfies("no_panic")]
            pub fn room(&self) -> u8 { 10 - self.level }
        }"#;
    let project = Project::library("tank", source);
    let whole = project.run(&["--format=html"]).exits(0);
    project.write("shard", &project.run(&["--shard=1/1"]).exits(0).stdout);
    let merged = project.run(&["merge", "shard", "--format=html"]);
    merged.equals(&whole).prints("Lemmas outside the matrix");
}

#[test]
fn flags_that_could_not_be_obeyed_are_refused() {
    let project = Project::empty();
    project.write("signoffs.toml", "kept").write("file", "");
    let cases = [
        ("--output report.html", "expected FORMAT=FILE"),
        ("--output pdf=a", "the formats are human, json, "),
        ("--output csv=a --output html=a", "names it twice"),
        ("--output csv=.", "it is a directory"),
        ("--output csv=file/a", "cannot write the report to `file/a`"),
        ("--output csv=signoffs.toml", "it is an input"),
        ("--output csv=a --shard 1/2", "cannot be used with"),
        ("--format csv --shard 1/2", "give the format to `merge`"),
        ("explain a --output csv=a", "makes no report"),
        ("replay --format sarif", "makes no report"),
        ("--watch build", "`--watch` cannot be used"),
        ("--watch", "could not find `Cargo.toml`"),
    ];
    for (line, cause) in cases {
        project.run(&Vec::from_iter(line.split(' '))).refuses(cause);
    }
    assert_eq!(
        fs::read_to_string(project.path("signoffs.toml")).unwrap(),
        "kept"
    );
}

/// The diagnostics of a run that fails. Its output may have nothing else but cargo's last message.
fn messages(output: &str) -> Vec<CompilerMessage> {
    let mut all = Vec::from_iter(Message::parse_stream(output.as_bytes()).map(Result::unwrap));
    assert!(matches!(all.pop(), Some(Message::BuildFinished(end)) if !end.success));
    let each = all.into_iter().map(|message| match message {
        Message::CompilerMessage(message) => message,
        other => panic!("{other:?}"),
    });
    each.collect()
}

/// The code and place of each error that has them.
fn errors(messages: &[CompilerMessage]) -> Vec<String> {
    let all = messages.iter().map(|it| &it.message);
    let errors = all.filter(|it| it.level == cargo_metadata::diagnostic::DiagnosticLevel::Error);
    let each = errors.filter_map(|it| {
        let (code, span) = (&it.code.as_ref()?.code, it.spans.first()?);
        Some(format!("{code} {}:{}", span.file_name, span.line_start))
    });
    each.collect()
}

#[test]
fn an_editor_gets_open_rows_the_compiler_s_messages_and_faulty_files() {
    let project = Project::library("edited", &format!("{SOURCE}fn idle() {{}}\n"));
    let check = |code| messages(&project.run(&["--message-format=json"]).exits(code).stdout);
    let all = check(1);
    let expected = [
        "overflow crates/edited/src/lib.rs:5",
        "unknown-call crates/edited/src/lib.rs:10",
    ];
    assert_eq!(errors(&all), expected);
    // The first is the compiler's own, so ours name the package and the target as cargo does.
    assert_eq!(all[0].message.message, "function `idle` is never used");
    assert!(
        all.iter()
            .all(|it| (&it.package_id, &it.target) == (&all[0].package_id, &all[0].target))
    );

    project.write("obligations.toml", &REQUIREMENTS.replace("text", "txet"));
    assert_eq!(errors(&check(2)), ["could-not-run obligations.toml:5"]);
    project.package("edited", "", "\npub fn wrong() -> u8 { true }");
    let expected = [
        "E0308 crates/edited/src/lib.rs:2",
        "could-not-run Cargo.toml:1",
    ];
    assert_eq!(errors(&check(2)), expected);
}

/// The command under `--watch`, with both its streams in one pipe.
struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(project: &Project, arguments: &[&str]) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = project.command(arguments);
        command.arg("--watch").stdin(Stdio::null());
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = mpsc::channel();
        let mut output = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| sender.send(line)));
        let child = command.spawn().unwrap();
        Self { child, lines }
    }

    /// The very next round is for a change to `file`, and prints `text`.
    #[track_caller]
    fn reports(&self, file: &str, text: &str) -> String {
        let mut round = String::new();
        while !round.contains("Watching for changes") {
            // Only so that a fault fails the test instead of hanging it.
            let line = self.lines.recv_timeout(Duration::from_secs(900));
            round += &(line.unwrap_or_else(|_| panic!("no end of:\n{round}")) + "\n");
        }
        let cause = round
            .lines()
            .find_map(|it| it.trim().strip_prefix("Changed "));
        assert_eq!(cause.unwrap_or_default(), file, "{round}");
        assert!(round.contains(text), "no {text:?} in:\n{round}");
        round
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
#[cfg(unix)]
fn watching_follows_each_input_survives_faults_and_ignores_its_own_writes() {
    const LIBRARY: &str = "crates/watched/src/lib.rs";
    const MANIFEST: &str = "crates/watched/Cargo.toml";
    const ADDITION: &str = "crates/watched/src/addition.txt";
    let source = SOURCE.replace("count + 1", "include!(\"addition.txt\")");
    let project = Project::library("watched", &source);
    project.write(ADDITION, "255_u8.checked_add(1).unwrap()");
    let manifest = fs::read_to_string(project.path(MANIFEST)).unwrap();
    project.write(MANIFEST, "[package");

    let watcher = Watcher::start(&project, &["--output", "json=report.json"]);
    watcher.reports("", "error: ");
    let edit = |file, content: &str, text| {
        project.write(file, content);
        watcher.reports(file, text)
    };
    edit(MANIFEST, &manifest, "1 refuted, 1 open");
    edit(ADDITION, "0", "0 refuted, 1 open");
    edit(LIBRARY, "pub fn wrong() -> u8 { true }", "mismatched types");
    edit(LIBRARY, &source, "0 refuted, 1 open");
    edit("obligations.toml", "format = 2", "it has format 2");
    let round = edit("obligations.toml", REQUIREMENTS, "unmet    R1");

    // The command that a report offers works once it has a reason, and not before.
    let sign = |round: &str, rest: &str| {
        let mut lines = round.lines().map(str::trim);
        let line = lines.find_map(|it| it.strip_prefix("cargo obligations sign"));
        let words = shlex::split(&format!("{}{rest} --by=Tester", line.unwrap())).unwrap();
        Run::of(project.command(&["sign"]).args(words))
    };
    sign(&round, "").refuses("must not be empty");
    project.write("notes.txt", "An argument.");
    sign(&round, "because --evidence notes.txt").exits(0);
    watcher.reports("signoffs.toml", "The theorem holds");
    let round = edit(
        "notes.txt",
        "Another.",
        "since then, the evidence `notes.txt`",
    );
    sign(&round, "still").exits(0);
    watcher.reports("signoffs.toml", "1 signed, 0 stale");
    edit("notes.txt", "A third.", "0 signed, 1 stale");
    assert!(
        fs::read_to_string(project.path("report.json"))
            .unwrap()
            .contains("\"R1\"")
    );
}
