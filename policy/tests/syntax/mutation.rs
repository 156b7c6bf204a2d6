//! Damaged files are read or refused, never a panic. `ORHALT_MUTATIONS` sets how many are tried.

use std::panic::catch_unwind;

use orhalt_policy::{Sources, syntax};

const PIECES: &str = "( ) { } [ ] < > ; , :: => -> \" ' \\ /* */ // /// r#\" # * ** ^w ! | && _ 0 \
                      99999999999999999999 é 🦀 \u{feff} \u{2028} \r \n \0 any nothing self if as \
                      policy ltl regex BOTH then format import";

/// Whole statements, so that damage is found in all parts of the grammar alike.
fn seeds() -> Vec<String> {
    let sample = include_str!("../formats/1.policy").replace("import \"shared.policy\";", "");
    let sample = sample + include_str!("../formats/shared.policy");
    let (_, binding) = sample.split_once("bind store {").unwrap();
    let lines = binding
        .lines()
        .take_while(|it| *it != "}")
        .filter(|it| !it.is_empty());
    let bindings = lines.map(|it| format!("bind b {{ counter written; set names: u8; {it} }}"));
    let mut seeds = Vec::from_iter(bindings);
    seeds.extend(sample.split("\n\n").map(str::to_owned));
    seeds.push(sample);
    seeds
}

fn mutated(seed: &str, random: &mut fastrand::Rng) -> String {
    let pieces = Vec::from_iter(PIECES.split(' '));
    let mut text = Vec::from_iter(seed.chars());
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=text.len());
        let end = text.len().min(start + random.usize(..8));
        let from = random.usize(..=text.len());
        let new = match random.u8(..8) {
            0 | 1 => Vec::new(),
            2 | 3 => text[from..text.len().min(from + random.usize(..24))].to_vec(),
            4 => text[start..end].repeat(random.usize(..80)),
            _ => pieces[random.usize(..pieces.len())].chars().collect(),
        };
        text.splice(start..if random.bool() { end } else { start }, new);
    }
    if random.u8(..16) == 0 {
        text.truncate(random.usize(..=text.len()));
    }
    text.into_iter().collect()
}

fn is_read(text: &str) -> bool {
    let mut sources = Sources::default();
    let Err(error) = syntax::parse("test.policy", text, &mut sources) else {
        return true;
    };
    for span in error
        .notes
        .iter()
        .map(|it| it.0)
        .chain([error.span.unwrap()])
    {
        let text = &sources.get(span.file).text;
        assert!(text.get(span.start..span.end).is_some(), "{error:?}");
    }
    assert!(!error.message.starts_with(char::is_uppercase), "{error:?}");
    false
}

#[test]
fn each_error_is_within_its_file() {
    let count = std::env::var("ORHALT_MUTATIONS").map_or(3_000, |it| it.parse().unwrap());
    let (seeds, mut random, mut read) = (seeds(), fastrand::Rng::with_seed(7), 0);
    for _ in 0..count {
        let text = mutated(&seeds[random.usize(..seeds.len())], &mut random);
        let outcome = catch_unwind(|| is_read(&text));
        read += usize::from(outcome.unwrap_or_else(|_| panic!("{text:?}")));
    }
    println!("{read} of {count} were read, and the rest refused");
    assert!(count / 50 < read && read < count / 2);
}
