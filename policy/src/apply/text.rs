//! Changes to a text that leave the rest of it as it is.

use std::ops::Range;

pub const BOM: char = '\u{feff}';

/// Bytes, and what takes their place.
pub type Splice = (Range<usize>, String);

/// No two splices overlap. Those that start at one byte stay in their order.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in splices {
        result += &text[done..range.start];
        result += &new;
        done = range.end;
    }
    result + &text[done..]
}

/// What stands on the line before this byte.
pub fn line_before(text: &str, at: usize) -> &str {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    line.trim_start_matches(BOM)
}

/// The rest of the line, without its ending.
pub fn line_after(text: &str, at: usize) -> &str {
    text[at..].lines().next().unwrap_or_default()
}

/// The blanks with which this byte's line starts.
pub fn indentation(text: &str, at: usize) -> &str {
    let line = line_before(text, at);
    &line[..line.len() - line.trim_start().len()]
}

/// The ending of this byte's line, or else of the line before.
pub fn newline(text: &str, at: usize) -> &'static str {
    let next = text[at..].find('\n').map(|it| at + it);
    match next.or_else(|| text.rfind('\n')) {
        Some(end) if text[..end].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// The range, with the blanks and line endings that follow it.
pub fn with_space_after(text: &str, range: &Range<usize>) -> Range<usize> {
    range.start..text.len() - text[range.end..].trim_start().len()
}
