//! Checks each source file of the fixture workspace against the comments in it.
//!
//! - `//~ TEXT`: the IR places something with this text on this line, or on the last line of code
//!   before it. Nothing on any other line may be unknown.
//! - `//= TEXT`: the whole program's printout has this text.

use std::sync::LazyLock;

use libtest_mimic::{Failed, Trial};
use orhalt_ir::Crate;

use crate::printing::{is_unknown, placed, plain};
use crate::project::{Project, fixture_files};

/// The default members of the fixture workspace, and what they depend on.
pub static FIXTURE: LazyLock<Vec<Crate>> = LazyLock::new(|| Project::of_fixture().load(|_| {}));

pub fn trials() -> Vec<Trial> {
    let files = fixture_files().into_iter();
    files
        .filter(|(_, source)| source.contains("//~ ") || source.contains("//= "))
        .map(|(file, source)| Trial::test(file.clone(), move || check(&file, &source)))
        .collect()
}

fn check(file: &str, source: &str) -> Result<(), Failed> {
    let whole = plain(&FIXTURE.iter().map(Crate::to_string).collect::<String>());
    let mut parts: Vec<_> = FIXTURE.iter().flat_map(placed).collect();
    parts.retain(|(span, _)| span.file.replace('\\', "/") == file);

    let (mut faults, mut excused, mut code_line) = (Vec::new(), Vec::new(), 0);
    for (number, line) in (1..).zip(source.lines()) {
        if !line.trim_start().starts_with("//") {
            code_line = number;
        }
        if let Some((_, expected)) = line.split_once("//~ ") {
            let here = parts.iter().filter(|(span, _)| span.line == code_line);
            let here: Vec<_> = here.map(|(_, text)| text).collect();
            if !here.iter().any(|text| text.contains(expected)) {
                faults.push(format!("{file}:{number}: no `{expected}` in {here:#?}"));
            }
            excused.extend(is_unknown(expected).then_some(code_line));
        } else if let Some((_, expected)) = line.split_once("//= ")
            && !whole.contains(expected)
        {
            faults.push(format!("{file}:{number}: no `{expected}` in the program"));
        }
    }
    for (span, text) in &parts {
        if is_unknown(text) && !excused.contains(&span.line) {
            faults.push(format!("{span}: unexpected `{text}`"));
        }
    }
    match faults.is_empty() {
        true => Ok(()),
        false => Err(faults.join("\n").into()),
    }
}
