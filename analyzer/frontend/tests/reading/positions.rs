//! Lines and columns, in files as people save them.

use libtest_mimic::Trial;
use orhalt_ir::{Span, Terminator};

use crate::project::{Project, function};

const SOURCE: &str = r#"pub fn first(a: u8) -> u8 { assert!(a > 0); a }

/// Größe 𝄞 of
/// a thing.
#[orhalt::satisfies(
    /* é */ "no_panic"
)]
pub fn größe(items: &[u8], 𝑥: usize) -> u8 {
    let _text = "two
lines";
    let (_, byte) = ("日本語 𝄞",    items[𝑥]);
    /* ü */    assert!(byte > 1); unreachable!("{}",
        byte)
}
"#;

pub fn trials() -> Vec<Trial> {
    crate::trials![positions_count_characters_however_the_file_is_saved]
}

/// The text that the span covers, with `\n` for each line ending and four spaces for each tab.
fn covered(source: &str, span: &Span) -> String {
    let lines = (1..).zip(source.trim_start_matches('\u{feff}').lines());
    let placed = lines.flat_map(|(line, text)| {
        let characters = (1..).zip(text.chars().chain(['\n']));
        characters.map(move |(column, character)| ((line, column), character))
    });
    let range = (span.line, span.column)..(span.end_line, span.end_column);
    let inside = placed.filter(|(position, _)| range.contains(position));
    let text: String = inside.map(|(_, character)| character).collect();
    text.replace('\t', "    ")
}

fn positions_count_characters_however_the_file_is_saved() {
    let variants = [
        ("plain", SOURCE.to_owned()),
        ("crlf", SOURCE.replace('\n', "\r\n")),
        (
            "marked",
            format!("\u{feff}{}", SOURCE.replace('\n', "\r\n")),
        ),
        ("tabs", SOURCE.replace("    ", "\t")),
        ("unended", SOURCE.trim_end().to_owned()),
    ];
    let project = Project::new("");
    let root: String = variants
        .iter()
        .map(|(name, _)| format!("#[path = \"{name} (é).rs\"] pub mod {name};\n"))
        .collect();
    let manifest = "[dependencies]\norhalt.path = \"RUNTIME\"";
    project.package(
        "saved",
        manifest,
        &format!("#![allow(uncommon_codepoints)]\n{root}"),
    );
    for (name, source) in &variants {
        project.write(&format!("crates/saved/src/{name} (é).rs"), source);
    }
    let crates = project.load(|_| {});

    for (name, source) in &variants {
        let find = |own| function(&crates, &format!("saved::{name}::{own}")).unwrap();
        let failures = |own| {
            let blocks = find(own).body.as_ref().unwrap().blocks.iter();
            let failing = blocks.filter(|block| {
                use Terminator::{Assert, Call};
                matches!(block.terminator, Assert { .. } | Call { next: None, .. })
            });
            let mut texts: Vec<_> = failing.map(|it| covered(source, &it.span)).collect();
            texts.sort();
            texts
        };
        assert_eq!(failures("first"), ["assert!(a > 0)"], "{name}");
        let unreachable = "unreachable!(\"{}\",\n        byte)";
        let expected = ["assert!(byte > 1)", "items[𝑥]", unreachable];
        assert_eq!(failures("größe"), expected, "{name}");

        let annotated = find("größe");
        let signature = "pub fn größe(items: &[u8], 𝑥: usize) -> u8";
        assert_eq!(covered(source, &annotated.span), signature, "{name}");
        assert!(project.path(&annotated.span.file).is_file(), "{name}");
        let clause = &annotated.contract.as_ref().unwrap().clauses[0];
        assert_eq!(covered(source, &clause.span), "\"no_panic\"", "{name}");
        assert_eq!(clause.attribute_line, 5, "{name}");
        assert!(annotated.to_string().contains(r#""two\nlines""#), "{name}");
    }
}
