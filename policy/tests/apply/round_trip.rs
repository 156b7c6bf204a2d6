//! Random policies on this repository's own files.
//!
//! `ORHALT_APPLY_FILES=1000` tries every file.

use std::path::Path;
use std::{env, fs};

use fastrand::Rng;

use crate::project::{Project, policy, walk};

/// The names of functions and their numbers of parameters, as far as one line shows them.
fn functions(text: &str) -> Vec<(&str, usize)> {
    let signatures = text.lines().filter_map(|line| {
        let (before, rest) = line.split_once("fn ")?;
        let (name, rest) = rest.split_at(rest.find(['(', '<'])?);
        let is_item = ["", "pub", "pub(crate)", "pub(super)"].contains(&before.trim());
        (is_item && !name.contains(['#', '$', ' ']) && !name.is_empty())
            .then(|| (name, rest.matches(": ").count()))
    });
    signatures.collect()
}

fn saved_otherwise(text: &str, random: &mut Rng) -> String {
    let mut text = text.to_owned();
    for (old, new) in [("    ", "\t"), ("\n", "\r\n"), ("//", "//é✓")] {
        if random.bool() {
            text = text.replace(old, new);
        }
    }
    let mark = if random.bool() { "\u{feff}" } else { "" };
    mark.to_owned()
        + if random.bool() {
            text.trim_end()
        } else {
            &text
        }
}

/// The text without what `apply` may add, and without blanks and commas.
fn essence(text: &str) -> String {
    let mut text = text.replace("mod orhalt_policies;", "");
    for start in ["#[orhalt::requires(", "#[orhalt::satisfies(", "#[policy::"] {
        while let Some(at) = text.find(start) {
            text.replace_range(at..at + text[at..].find(")]").unwrap_or(0) + 2, "");
        }
    }
    text.replace([' ', '\t', '\r', '\n', ','], "")
}

#[test]
fn applying_and_removing_gives_the_same_bytes() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folders = [
        "analyzer/prover/src",
        "analyzer/src",
        "macros/src",
        "runtime/src",
    ];
    let mut files = Vec::from_iter(folders.iter().flat_map(|it| walk(&repository.join(it))));
    let mut random = Rng::with_seed(7);
    random.shuffle(&mut files);
    let texts = files
        .iter()
        .filter(|it| it.extension().is_some_and(|it| it == "rs"));
    let texts = texts.map(|it| fs::read_to_string(it).unwrap());
    let declares_module = |line: &str| line.contains("mod ") && line.ends_with(';');
    let texts = texts.filter(|it| !it.lines().any(declares_module) && !functions(it).is_empty());
    let count = env::var("ORHALT_APPLY_FILES").map_or(5, |it| it.parse().unwrap());

    let (mut tried, mut accepted) = (0, 0);
    for text in texts.take(count) {
        let project = Project::library(&text);
        let mut triggers = String::new();
        for (name, parameters) in random.choose_multiple(functions(&text), 3) {
            let moment = ["call", "return"][random.usize(..2)];
            let position = random.usize(..=parameters);
            let variable = if position > 0 {
                format!("#{position} as old_v{position}: T")
            } else {
                String::new()
            };
            let trigger = format!("on {moment} **::{name}({variable}) => e;");
            // It may be `const`, or for tests.
            tried += 1;
            if !triggers.contains(&format!("::{name}(")) && project.plan(&policy(&trigger)).is_ok()
            {
                triggers += &trigger;
                accepted += 1;
            }
        }
        if triggers.is_empty() {
            continue;
        }
        project.apply(&policy(&triggers));
        project.assert_formatted();
        project.apply("");
        assert_eq!(project.read("src/lib.rs"), text);

        let saved = saved_otherwise(&text, &mut random);
        let applied = &Project::library(&saved).applied(&policy(&triggers))["src/lib.rs"];
        assert!(applied.matches("(\"policy.p.e").count() >= triggers.matches("=> e;").count());
        assert_eq!(essence(applied), essence(&saved));
        let is_crlf = |text: &str| text.matches("\r\n").count() == text.matches('\n').count();
        assert_eq!(is_crlf(applied), is_crlf(&saved));
    }
    println!("{accepted} of {tried} triggers were applied");
    assert!(accepted * 2 > tried);
}
