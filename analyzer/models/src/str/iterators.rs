//! Iteration over strings.

use super::{
    Bytes, CharIndices, Chars, Lines, Split, SplitWhitespace, as_bytes, find, is_empty, len, piece,
    split_once, strip_suffix, trim_start,
};
use crate::iter::{DoubleEndedIterator, Iterator};
use crate::model::{assume, element, exact, length, total, wide};
use crate::slice::counted;
use crate::support::text::{char_at, char_before, is_continuation};

counted!(shared ['a] Bytes<'a> => u8, when true, |this, index| {
    assume(index < len(this.text));
    *element(as_bytes(this.text), index)
});

impl Iterator for Chars<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        if self.front >= self.back {
            return None;
        }
        let (letter, count) = char_at(as_bytes(self.text), self.front);
        self.front += count;
        assume(self.front <= self.back);
        Some(letter)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = len(self.as_str());
        (count.div_ceil(4), Some(count))
    }

    fn count(self) -> usize {
        let bytes = as_bytes(self.as_str());
        let count = exact(total(length(bytes), |index| {
            wide(!is_continuation(*element(bytes, index)))
        }));
        assume(count <= length(bytes));
        count
    }

    fn last(mut self) -> Option<char> {
        self.next_back()
    }

    fn is_plain() -> bool {
        true
    }
}

impl DoubleEndedIterator for Chars<'_> {
    fn next_back(&mut self) -> Option<char> {
        if self.front >= self.back {
            return None;
        }
        let (letter, count) = char_before(as_bytes(self.text), self.back);
        self.back -= count;
        assume(self.front <= self.back);
        Some(letter)
    }
}

impl Iterator for CharIndices<'_> {
    type Item = (usize, char);

    fn next(&mut self) -> Option<(usize, char)> {
        Some((self.chars.front, self.chars.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.chars.size_hint()
    }

    fn is_plain() -> bool {
        true
    }
}

impl DoubleEndedIterator for CharIndices<'_> {
    fn next_back(&mut self) -> Option<(usize, char)> {
        let letter = self.chars.next_back()?;
        Some((self.chars.back, letter))
    }
}

impl<'a> Iterator for Split<'a, char> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest?;
        let (item, rest) = match split_once(rest, self.separator) {
            Some((item, rest)) => (item, Some(rest)),
            None => (rest, None),
        };
        self.rest = rest;
        Some(item)
    }

    fn is_plain() -> bool {
        true
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest;
        if is_empty(text) {
            return None;
        }
        let end = find(text, '\n');
        self.rest = piece(text, end.map_or(len(text), |end| end + 1), len(text));
        let Some(end) = end else {
            return Some(text);
        };
        let line = piece(text, 0, end);
        Some(strip_suffix(line, '\r').unwrap_or(line))
    }

    fn count(self) -> usize {
        let bytes = as_bytes(self.rest);
        let count = exact(total(length(bytes), |index| {
            wide((*element(bytes, index) == b'\n') | (index + 1 == length(bytes)))
        }));
        assume(count <= length(bytes));
        count
    }

    fn is_plain() -> bool {
        true
    }
}

impl<'a> Iterator for SplitWhitespace<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = trim_start(self.rest);
        let end = find(text, crate::char::is_whitespace).unwrap_or(len(text));
        self.rest = piece(text, end, len(text));
        if is_empty(text) {
            return None;
        }
        assume(end > 0);
        Some(piece(text, 0, end))
    }

    fn count(self) -> usize {
        let most = len(self.rest);
        self.fold(0, |count: usize, _| {
            assume(count < most);
            count + 1
        })
    }

    fn is_plain() -> bool {
        true
    }
}
