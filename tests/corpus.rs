//! The verdicts of the cases in `corpus/`, whose README gives their format.

use std::fs;

use crate::project::{Project, own_name, repository};

#[test]
fn basic() {
    score("basic");
}

#[test]
fn prover() {
    score("prover");
}

#[test]
fn traps() {
    score("traps");
}

#[test]
fn deep() {
    score("deep");
}

#[test]
fn secrets() {
    score("secrets");
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Right,
    Short,
    Wrong,
}

fn mark(expected: &str, status: &str) -> Mark {
    let (accepted, wrong): (&[&str], _) = match expected {
        "proved" => (&["proved"], "refuted"),
        "established" => (&["proved", "checked"], "refuted"),
        "checked" => (&["checked"], "proved"),
        "refuted" => (&["refuted"], "proved"),
        "unproved" => (&["refuted", "open", "checked"], "proved"),
        _ => panic!("`{expected}` is no verdict"),
    };
    if accepted.contains(&status) {
        Mark::Right
    } else if status == wrong || status == "missing" {
        Mark::Wrong
    } else {
        Mark::Short
    }
}

/// The name and text of each case.
fn cases(folder: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(repository().join("tests/corpus").join(folder)).unwrap();
    let mut cases: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .map(|path| {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            (name, fs::read_to_string(path).unwrap())
        })
        .collect();
    cases.sort();
    cases
}

/// The words of each `//=` line.
fn directives(source: &str) -> impl Iterator<Item = Vec<&str>> {
    (source.lines())
        .filter_map(|line| line.trim().strip_prefix("//="))
        .map(|line| line.split_whitespace().collect())
}

fn score(folder: &str) {
    let cases = cases(folder);
    let profiles: String = (cases.iter())
        .filter(|(_, source)| directives(source).any(|words| words == ["overflow-checks"]))
        .map(|(name, _)| format!("[profile.release.package.{name}]\noverflow-checks = true\n"))
        .collect();
    let project = Project::workspace(&profiles);
    for (name, source) in &cases {
        project.package(name, "", source);
    }
    let rows = project.json(&["--workspace", "--quiet"]).rows();

    let mut marks = Vec::new();
    for (name, source) in &cases {
        for words in directives(source).filter(|words| words != &["overflow-checks"]) {
            let [function, obligation, expected] = words[..] else {
                panic!("{name} has the malformed directive {words:?}");
            };
            let matching = rows.iter().filter(|row| {
                row["package"] == **name
                    && own_name(row) == function
                    && row["obligation"] == obligation
            });
            let (status, reason) = matching
                .map(|row| (row["status"].as_str().unwrap(), row["reason"].as_str()))
                .max_by_key(|(status, _)| mark(expected, status))
                .unwrap_or(("missing", None));
            let mark = mark(expected, status);
            if mark != Mark::Right {
                let reason = reason.unwrap_or("no reason");
                println!(
                    "{mark:?}: {name} {function} {obligation} is {status}, not {expected}: {reason}"
                );
            }
            marks.push(mark);
        }
    }
    let count = |mark| marks.iter().filter(|&&each| each == mark).count();
    let [right, short, wrong] = [Mark::Right, Mark::Short, Mark::Wrong].map(count);
    println!("{folder}: right {right}, short {short}, wrong {wrong}");
    assert!(right > 0 && wrong == 0 && short == 0);
}
