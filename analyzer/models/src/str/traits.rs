//! Indexing, comparison and parsing of strings.

use super::{FromStr, as_bytes, is_char_boundary, len, piece};
use crate::cmp::{Eq, Ord, Ordering, PartialEq, PartialOrd};
use crate::convert::AsRef;
use crate::model::{Float, Int, Scalar, arbitrary, panic, part_mut, reinterpret};
use crate::num::{ParseFloatError, ParseIntError};
use crate::ops::Index;
use crate::slice::{SliceIndex, Span};

impl<R: Span> SliceIndex<str> for R {
    type Output = str;

    fn locate(self, text: &str) -> Option<(usize, usize)> {
        let (start, count) = self.within(len(text))?;
        if is_char_boundary(text, start) & is_char_boundary(text, start + count) {
            Some((start, count))
        } else {
            None
        }
    }

    fn select(text: &str, start: usize, count: usize) -> &str {
        piece(text, start, start + count)
    }

    fn select_mut(text: &mut str, start: usize, count: usize) -> &mut str {
        reinterpret(part_mut::<u8>(reinterpret(text), start, count))
    }
}

impl<I: SliceIndex<str>> Index<I> for str {
    type Output = I::Output;

    fn index(&self, range: I) -> &I::Output {
        match range.locate(self) {
            Some((start, count)) => I::select(self, start, count),
            None => panic("a range out of bounds or inside a character"),
        }
    }
}

impl PartialEq for str {
    fn eq(&self, other: &str) -> bool {
        as_bytes(self) == as_bytes(other)
    }
}

impl Eq for str {}

impl PartialOrd for str {
    fn partial_cmp(&self, other: &str) -> Option<Ordering> {
        Some(Ord::cmp(self, other))
    }
}

impl Ord for str {
    fn cmp(&self, other: &str) -> Ordering {
        <[Scalar<u8>] as Ord>::cmp(reinterpret(self), reinterpret(other))
    }
}

impl AsRef<str> for str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl AsRef<[u8]> for str {
    fn as_ref(&self) -> &[u8] {
        as_bytes(self)
    }
}

impl<T> FromStr for Int<T> {
    type Err = ParseIntError;

    fn from_str(_text: &str) -> Result<Self, ParseIntError> {
        arbitrary()
    }
}

impl<T> FromStr for Float<T> {
    type Err = ParseFloatError;

    fn from_str(_text: &str) -> Result<Self, ParseFloatError> {
        arbitrary()
    }
}
