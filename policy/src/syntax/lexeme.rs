//! The smallest pieces of a policy file, and of the Rust in it.

use winnow::combinator::{alt, fail, opt, repeat};
use winnow::token::{any, none_of, one_of, take_till, take_until, take_while};
use winnow::{Parser, Result};

pub fn is_word(it: char) -> bool {
    it.is_alphanumeric() || it == '_'
}

/// A name, a keyword or a number.
pub fn word(input: &mut &str) -> Result<()> {
    take_while(1.., is_word).void().parse_next(input)
}

/// A segment of a function's path.
pub fn glob(input: &mut &str) -> Result<()> {
    let letters = take_while(1.., |it| is_word(it) || it == '*');
    (opt("r#"), letters).void().parse_next(input)
}

/// White space or one comment.
pub fn blank(input: &mut &str) -> Result<()> {
    let space = take_while(1.., char::is_whitespace).void();
    let line = ("//", take_till(0.., '\n')).void();
    alt((space, line, block_comment)).parse_next(input)
}

fn block_comment(input: &mut &str) -> Result<()> {
    "/*".parse_next(input)?;
    let mut depth = 1;
    while depth > 0 {
        depth += alt(("/*".value(1), "*/".value(-1), any.value(0))).parse_next(input)?;
    }
    Ok(())
}

pub fn string(input: &mut &str) -> Result<()> {
    let piece = alt((('\\', any).void(), none_of(['"', '\\']).void()));
    let pieces = repeat::<_, _, (), _, _>(0.., piece);
    ('"', pieces, '"').void().parse_next(input)
}

fn raw_string(input: &mut &str) -> Result<()> {
    let (_, _, hashes, _) =
        (opt(one_of(['b', 'c'])), 'r', take_while(0..256, '#'), '"').parse_next(input)?;
    let end = format!("\"{hashes}");
    (take_until(0.., end.as_str()), end.as_str())
        .void()
        .parse_next(input)
}

fn character(input: &mut &str) -> Result<()> {
    let escape = ('\\', any, take_till(0..16, '\'')).void();
    ('\'', alt((escape, any.void())), '\'')
        .void()
        .parse_next(input)
}

/// Enough of Rust's tokens to tell a bracket from one in a literal. It fails at the end, and at a
/// string or a comment that is not closed.
pub fn token(input: &mut &str) -> Result<()> {
    if input.starts_with("/*") {
        return fail.parse_next(input);
    }
    let pair = alt(("=>", "->", "::")).void();
    let other = none_of('"').void();
    alt((raw_string, string, character, word, pair, other)).parse_next(input)
}
