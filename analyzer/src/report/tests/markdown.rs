//! The summary in Markdown, as a real parser reads it.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::door::{HOSTILE, door, render, selected};
use crate::report::{self, words};

/// The blocks of a document, its HTML but for `code`, and its text.
fn parse_markdown(text: &str) -> (Vec<String>, String) {
    let (mut structure, mut words) = (Vec::new(), String::new());
    for event in Parser::new_ext(text, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::InlineHtml(tag) if ["<code>", "</code>"].contains(&&*tag) => {}
            Event::Start(Tag::Table(columns)) => structure.push(format!("{}", columns.len())),
            other => structure.push(format!("{other:?}")),
        }
    }
    (structure, words.replace('\u{2060}', ""))
}

#[test]
fn the_summary_in_markdown() {
    insta::assert_snapshot!(render(report::markdown, ""));
}

#[test]
fn hostile_text_adds_no_markup_to_markdown() {
    let (expected, _) = parse_markdown(&render(report::markdown, ""));
    for prefix in [HOSTILE, "`a|b` `<i>` ", "1. ", "- ", "    ", "\\", "`` "] {
        let (structure, text) = parse_markdown(&render(report::markdown, prefix));
        assert_eq!(structure, expected, "{prefix}");
        let name = words::one_line(&format!("{prefix}door::close"));
        assert!(text.contains(&name), "{name} in {text}");
    }
}

#[test]
fn a_long_summary_fits_github_and_says_what_it_leaves_out() {
    let (_root, report) = door(200, HOSTILE);
    let text = report::markdown(&report, &selected(&report));
    assert!((50_000..65_536).contains(&text.len()), "{}", text.len());
    assert!(text.contains("Rows that fail the run (400)") && text.contains("more are left out"));
    assert!(text.contains("The compiler and the solver are correct"));
    assert_eq!(
        text.matches("<details>").count(),
        text.matches("</details>").count()
    );
}
