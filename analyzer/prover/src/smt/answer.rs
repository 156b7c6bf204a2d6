//! Reads what the solver prints.

use num_bigint::BigInt;

use super::Answer;
use super::script::Question;
use crate::term::Term;

/// The answer to a script of [`super::script::write`], or what is wrong with the output.
///
/// The verdict must come first: a solver goes on after an assertion that it rejects.
pub(super) fn read(output: &str, question: &Question) -> Result<Answer, String> {
    let mut words = output
        .split(|c: char| c.is_whitespace() || c == '(' || c == ')')
        .filter(|word| !word.is_empty());
    let gave_up = || Ok(Answer::Unknown("the solver reached its limit".to_owned()));
    let unexpected = || {
        let line = output.lines().next().unwrap_or_default();
        format!("the solver gave an unexpected answer: {line}")
    };
    match words.next() {
        Some("unsat") => {
            let premise = |word: &str| {
                question
                    .premises
                    .get(word.strip_prefix('a')?.parse::<usize>().ok()?)
                    .copied()
            };
            Ok(Answer::Impossible(words.filter_map(premise).collect()))
        }
        Some("unknown") => gave_up(),
        Some("sat") => {
            let values = question.probes.iter().map(|_| value(&mut words));
            match values.collect() {
                Some(values) => Ok(Answer::Possible(values)),
                None if is_limit(output) => gave_up(),
                None => Err(unexpected()),
            }
        }
        _ if is_limit(output) => gave_up(),
        _ => Err(unexpected()),
    }
}

fn is_limit(output: &str) -> bool {
    output.contains("resource limit") || output.contains("canceled")
}

/// The value in the next pair of a name and a value.
fn value<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Term> {
    let word = words.nth(1)?;
    let signed = |digits: &str, radix: u32| {
        let number = BigInt::parse_bytes(digits.as_bytes(), radix)?;
        let width = digits.len() as u64 * u64::from(radix.ilog2());
        let excess = BigInt::from(number.bit(width - 1)) << width;
        Some(Term::int(number - excess))
    };
    match (word, word.split_at_checked(2)) {
        ("true" | "false", _) => Some(Term::bool(word == "true")),
        ("-", _) => Some(-Term::int(words.next()?.parse::<BigInt>().ok()?)),
        (_, Some(("#b", digits))) => signed(digits, 2),
        (_, Some(("#x", digits))) => signed(digits, 16),
        _ => word.parse::<BigInt>().ok().map(Term::int),
    }
}
