//! `str`, as its bytes.

mod iterators;
mod pattern;
mod traits;

use core::str::Utf8Error;

use self::pattern::Pattern;
use crate::model::{arbitrary, assume, element, length, panic, part, reinterpret};
use crate::slice::{self, SliceIndex};
use crate::string::String;
use crate::support::every_index;
use crate::support::text::is_boundary;

pub trait FromStr: Sized {
    type Err;

    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

// Each of these iterators has the bytes from `front` up to `back` left.

#[derive(Clone)]
pub struct Bytes<'a> {
    text: &'a str,
    front: usize,
    back: usize,
}

#[derive(Clone)]
pub struct Chars<'a> {
    text: &'a str,
    front: usize,
    back: usize,
}

#[derive(Clone)]
pub struct CharIndices<'a> {
    chars: Chars<'a>,
}

pub struct Split<'a, P> {
    rest: Option<&'a str>,
    separator: P,
}

#[derive(Clone)]
pub struct Lines<'a> {
    rest: &'a str,
}

#[derive(Clone)]
pub struct SplitWhitespace<'a> {
    rest: &'a str,
}

impl<'a> Chars<'a> {
    pub fn as_str(&self) -> &'a str {
        assume((self.front <= self.back) & (self.back <= len(self.text)));
        piece(self.text, self.front, self.back)
    }
}

/// The text between two indices that are known to be boundaries, in order.
fn piece(text: &str, start: usize, end: usize) -> &str {
    reinterpret(part(as_bytes(text), start, end - start))
}

pub fn as_bytes(text: &str) -> &[u8] {
    reinterpret(text)
}

pub fn len(text: &str) -> usize {
    length(as_bytes(text))
}

pub fn is_empty(text: &str) -> bool {
    len(text) == 0
}

pub fn is_ascii(text: &str) -> bool {
    slice::is_ascii(as_bytes(text))
}

pub fn is_char_boundary(text: &str, at: usize) -> bool {
    is_boundary(as_bytes(text), at)
}

pub fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
    if slice::is_ascii(bytes) || arbitrary() {
        Ok(reinterpret(bytes))
    } else {
        Err(arbitrary())
    }
}

pub fn get<I: SliceIndex<str>>(text: &str, range: I) -> Option<&I::Output> {
    let (start, count) = range.locate(text)?;
    Some(I::select(text, start, count))
}

pub fn split_at_checked(text: &str, middle: usize) -> Option<(&str, &str)> {
    if is_char_boundary(text, middle) {
        Some((piece(text, 0, middle), piece(text, middle, len(text))))
    } else {
        None
    }
}

pub fn split_at(text: &str, middle: usize) -> (&str, &str) {
    match split_at_checked(text, middle) {
        Some(halves) => halves,
        None => panic("`split_at` beyond the end or inside a character"),
    }
}

pub fn bytes(text: &str) -> Bytes<'_> {
    Bytes {
        text,
        front: 0,
        back: len(text),
    }
}

pub fn chars(text: &str) -> Chars<'_> {
    Chars {
        text,
        front: 0,
        back: len(text),
    }
}

pub fn char_indices(text: &str) -> CharIndices<'_> {
    CharIndices { chars: chars(text) }
}

pub fn split(text: &str, separator: char) -> Split<'_, char> {
    Split {
        rest: Some(text),
        separator,
    }
}

pub fn lines(text: &str) -> Lines<'_> {
    Lines { rest: text }
}

pub fn split_whitespace(text: &str) -> SplitWhitespace<'_> {
    SplitWhitespace { rest: text }
}

pub fn to_ascii_lowercase(text: &str) -> String {
    String::bytewise(text, crate::u8::to_ascii_lowercase)
}

pub fn to_ascii_uppercase(text: &str) -> String {
    String::bytewise(text, crate::u8::to_ascii_uppercase)
}

pub fn parse<F: FromStr>(text: &str) -> Result<F, F::Err> {
    F::from_str(text)
}

pub fn eq_ignore_ascii_case(a: &str, b: &str) -> bool {
    len(a) == len(b)
        && every_index(len(a), |index| {
            crate::u8::eq_ignore_ascii_case(
                element(as_bytes(a), index),
                element(as_bytes(b), index),
            )
        })
}

pub fn starts_with<P: Pattern>(text: &str, mut pattern: P) -> bool {
    pattern.match_at(text, 0).is_some()
}

pub fn ends_with<P: Pattern>(text: &str, mut pattern: P) -> bool {
    pattern.match_before(text, len(text)).is_some()
}

pub fn strip_prefix<P: Pattern>(text: &str, mut pattern: P) -> Option<&str> {
    Some(piece(text, pattern.match_at(text, 0)?, len(text)))
}

pub fn strip_suffix<P: Pattern>(text: &str, mut pattern: P) -> Option<&str> {
    Some(piece(
        text,
        0,
        len(text) - pattern.match_before(text, len(text))?,
    ))
}

/// The start and end of the first match.
fn first_match<P: Pattern>(text: &str, mut pattern: P) -> Option<(usize, usize)> {
    let mut at = 0;
    while at <= len(text) {
        if let Some(count) = pattern.match_at(text, at) {
            return Some((at, at + count));
        }
        at += 1;
    }
    None
}

pub fn find<P: Pattern>(text: &str, pattern: P) -> Option<usize> {
    Some(first_match(text, pattern)?.0)
}

pub fn contains<P: Pattern>(text: &str, pattern: P) -> bool {
    first_match(text, pattern).is_some()
}

pub fn split_once<P: Pattern>(text: &str, pattern: P) -> Option<(&str, &str)> {
    let (start, end) = first_match(text, pattern)?;
    Some((piece(text, 0, start), piece(text, end, len(text))))
}

/// The start and end of the last match.
fn last_match<P: Pattern>(text: &str, mut pattern: P) -> Option<(usize, usize)> {
    let mut passed = 0;
    while passed <= len(text) {
        let end = len(text) - passed;
        if is_char_boundary(text, end)
            && let Some(count) = pattern.match_before(text, end)
        {
            assume(is_char_boundary(text, end - count));
            return Some((end - count, end));
        }
        passed += 1;
    }
    None
}

pub fn rfind<P: Pattern>(text: &str, pattern: P) -> Option<usize> {
    Some(last_match(text, pattern)?.0)
}

pub fn rsplit_once<P: Pattern>(text: &str, pattern: P) -> Option<(&str, &str)> {
    let (start, end) = last_match(text, pattern)?;
    Some((piece(text, 0, start), piece(text, end, len(text))))
}

pub fn trim_start_matches<P: Pattern>(text: &str, mut pattern: P) -> &str {
    let mut start = 0;
    while let Some(count @ 1..) = pattern.match_at(text, start) {
        start += count;
    }
    assume(is_char_boundary(text, start));
    piece(text, start, len(text))
}

pub fn trim_end_matches<P: Pattern>(text: &str, mut pattern: P) -> &str {
    let mut end = len(text);
    while let Some(count @ 1..) = pattern.match_before(text, end) {
        end -= count;
    }
    assume(is_char_boundary(text, end));
    piece(text, 0, end)
}

pub fn trim_start(text: &str) -> &str {
    trim_start_matches(text, crate::char::is_whitespace)
}

pub fn trim_end(text: &str) -> &str {
    trim_end_matches(text, crate::char::is_whitespace)
}

pub fn trim(text: &str) -> &str {
    trim_end(trim_start(text))
}
