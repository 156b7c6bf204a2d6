//! Certificates as evidence in the report.

use std::fs;

use serde_json::json;

use crate::project::{Project, repository};
use crate::reports::assert_meets_schema;

const SOURCE: &str = "#[orhalt::satisfies(\"no_panic\")] pub fn f() {}";
const LIST: &str = "format = 1
[[certificate]]
library = 'lock.so'
certificate = 'lock.cert'
policy = 'lock.policy'
";

fn project() -> Project {
    let project = Project::library("certified", SOURCE);
    project.write("crates/certified/obligations.toml", LIST);
    for file in ["lock.so", "lock.cert", "lock.policy"] {
        let sample = repository().join("certificate/tests/samples").join(file);
        fs::copy(sample, project.path("crates/certified").join(file)).unwrap();
    }
    project
}

#[test]
fn each_format_shows_what_a_certificate_proves_and_assumes() {
    let project = project();
    let document = project.json(&[]).exits(0).document();
    assert_meets_schema(&document);
    let (found, library) = (&document["certificates"][0], "crates/certified/lock.so");
    let digest = blake3::hash(&fs::read(project.path(library)).unwrap()).to_string();
    assert_eq!(
        json!([
            found["verified"],
            found["library"],
            found["digest"],
            found["fair"]
        ]),
        json!([true, library, digest, [{"name": "clients_finish", "text": "done"}]])
    );
    for format in ["human", "markdown", "html"] {
        let run = project.run(&["--format", format]).exits(0);
        (run.prints("Certified libraries").prints(&digest)).prints("!release W take");
    }
    project.write(
        "shard.json",
        &project.json(&["--shard=1/1"]).exits(0).stdout,
    );
    let merged = project.json(&["merge", "shard.json"]).exits(0).document();
    assert_eq!(merged["certificates"], document["certificates"]);
}

#[test]
fn one_that_is_rejected_or_missing_fails_the_run() {
    let project = project();
    let policy = "crates/certified/lock.policy";
    let text = fs::read_to_string(project.path(policy)).unwrap();
    project.write(
        policy,
        &text.replace("!release W take;", "!take W release;"),
    );
    let run = project.run(&[]).exits(1).prints("obligations.toml:4:15");
    run.prints("rejected: crates/certified/lock.so against");

    fs::remove_file(project.path("crates/certified/lock.cert")).unwrap();
    let document = project.json(&[]).exits(1).document();
    assert_eq!(document["certificates"][0]["verified"], false);
    assert_eq!(document["errors"][0]["code"], "rejected-certificate");
    let cause = document["certificates"][0]["cause"].as_str().unwrap();
    assert!(cause.starts_with("cannot read `crates/certified/lock.cert`"));

    project.write(
        "crates/certified/obligations.toml",
        &LIST.replace("policy =", "polcy ="),
    );
    project.run(&[]).refuses("did you mean `policy`?");
}
