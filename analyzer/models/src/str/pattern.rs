//! What strings are searched for. No stable program can implement std's trait or name its methods.

use super::{as_bytes, is_char_boundary, len};
use crate::model::{assume, element, part};
use crate::string::String;
use crate::support::text::{char_at, char_before};

pub trait Pattern {
    /// The length of the match that starts at this index, if there is one.
    #[doc(hidden)]
    fn match_at(&mut self, text: &str, at: usize) -> Option<usize>;

    /// The length of the match that ends at this boundary, if there is one.
    #[doc(hidden)]
    fn match_before(&mut self, text: &str, end: usize) -> Option<usize>;
}

impl<F: FnMut(char) -> bool> Pattern for F {
    fn match_at(&mut self, text: &str, at: usize) -> Option<usize> {
        if at >= len(text) || !is_char_boundary(text, at) {
            return None;
        }
        let (letter, count) = char_at(as_bytes(text), at);
        if self(letter) { Some(count) } else { None }
    }

    fn match_before(&mut self, text: &str, end: usize) -> Option<usize> {
        if end == 0 {
            return None;
        }
        let (letter, count) = char_before(as_bytes(text), end);
        if self(letter) { Some(count) } else { None }
    }
}

/// Matches an ASCII character, whose byte is never a part of another.
fn match_byte(text: &str, at: usize, letter: char) -> Option<usize> {
    if at < len(text) && *element(as_bytes(text), at) as char == letter {
        Some(1)
    } else {
        None
    }
}

impl Pattern for char {
    fn match_at(&mut self, text: &str, at: usize) -> Option<usize> {
        let wanted = *self;
        if wanted <= '\x7f' {
            match_byte(text, at, wanted)
        } else {
            (|letter| letter == wanted).match_at(text, at)
        }
    }

    fn match_before(&mut self, text: &str, end: usize) -> Option<usize> {
        let wanted = *self;
        if end > 0 && wanted <= '\x7f' {
            match_byte(text, end - 1, wanted)
        } else {
            (|letter| letter == wanted).match_before(text, end)
        }
    }
}

impl Pattern for &str {
    fn match_at(&mut self, text: &str, at: usize) -> Option<usize> {
        let count = len(self);
        if at > len(text)
            || count > len(text) - at
            || as_bytes(self) != part(as_bytes(text), at, count)
        {
            return None;
        }
        assume(count == 0 || is_char_boundary(text, at) & is_char_boundary(text, at + count));
        Some(count)
    }

    fn match_before(&mut self, text: &str, end: usize) -> Option<usize> {
        if len(self) <= end {
            self.match_at(text, end - len(self))
        } else {
            None
        }
    }
}

impl Pattern for &String {
    fn match_at(&mut self, text: &str, at: usize) -> Option<usize> {
        self.as_str().match_at(text, at)
    }

    fn match_before(&mut self, text: &str, end: usize) -> Option<usize> {
        self.as_str().match_before(text, end)
    }
}
