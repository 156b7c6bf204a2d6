//! `String`, as its bytes.

use crate::borrow::{Borrow, ToOwned};
use crate::cmp::{Eq, Ord, Ordering, PartialEq, PartialOrd};
use crate::convert::{AsRef, From};
use crate::model::{Int, arbitrary, assume, element, length, panic, reinterpret, tabulate};
use crate::ops::{Add, AddAssign, Deref, Index};
use crate::slice::SliceIndex;
use crate::support::moved;
use crate::support::text::{char_before, encoded, is_boundary};
use crate::vec::Vec;

#[derive(Clone, Default)]
pub struct String {
    bytes: Vec<u8>,
}

pub trait ToString {
    fn to_string(&self) -> String;
}

impl String {
    pub fn new() -> Self {
        Self { bytes: Vec::new() }
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(capacity),
        }
    }

    /// The text with each byte changed, which must leave it valid.
    pub(crate) fn bytewise<F: Fn(&u8) -> u8>(text: &str, change: F) -> Self {
        let old = crate::str::as_bytes(text);
        Self {
            bytes: tabulate(length(old), |index| change(element(old, index))),
        }
    }

    pub fn as_str(&self) -> &str {
        reinterpret(self.as_bytes())
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.as_slice()
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn push(&mut self, letter: char) {
        self.bytes.append(&mut encoded(letter))
    }

    pub fn push_str(&mut self, text: &str) {
        self.bytes.extend_from_slice(crate::str::as_bytes(text))
    }

    pub fn pop(&mut self) -> Option<char> {
        if self.is_empty() {
            return None;
        }
        let (letter, count) = char_before(self.as_bytes(), self.len());
        self.bytes.truncate(self.len() - count);
        Some(letter)
    }

    pub fn truncate(&mut self, count: usize) {
        if count < self.len() && !is_boundary(self.as_bytes(), count) {
            panic("`truncate` inside a character")
        }
        self.bytes.truncate(count);
    }

    pub fn clear(&mut self) {
        self.bytes.clear()
    }
}

impl Deref for String {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for String {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<[u8]> for String {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl Borrow<str> for String {
    fn borrow(&self) -> &str {
        self.as_str()
    }
}

impl<I: SliceIndex<str>> Index<I> for String {
    type Output = I::Output;

    fn index(&self, range: I) -> &I::Output {
        Index::index(self.as_str(), range)
    }
}

impl ToOwned for str {
    type Owned = String;

    fn to_owned(&self) -> String {
        String {
            bytes: moved(crate::str::as_bytes(self)),
        }
    }
}

impl From<&str> for String {
    fn from(text: &str) -> Self {
        ToOwned::to_owned(text)
    }
}

impl From<char> for String {
    fn from(letter: char) -> Self {
        Self {
            bytes: encoded(letter),
        }
    }
}

impl From<String> for Vec<u8> {
    fn from(text: String) -> Self {
        text.bytes
    }
}

impl ToString for str {
    fn to_string(&self) -> String {
        ToOwned::to_owned(self)
    }
}

impl ToString for String {
    fn to_string(&self) -> String {
        self.clone()
    }
}

impl ToString for char {
    fn to_string(&self) -> String {
        String {
            bytes: encoded(*self),
        }
    }
}

impl<T> ToString for Int<T> {
    fn to_string(&self) -> String {
        let text: String = arbitrary();
        assume(matches!(text.len(), 1..=40));
        text
    }
}

impl Add<&str> for String {
    type Output = Self;

    fn add(mut self, text: &str) -> Self {
        self.push_str(text);
        self
    }
}

impl AddAssign<&str> for String {
    fn add_assign(&mut self, text: &str) {
        self.push_str(text)
    }
}

macro_rules! equalities {
    ($($left:ty, $right:ty;)*) => {$(
        impl PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool {
                self.as_bytes() == other.as_bytes()
            }
        }
    )*};
}

equalities! {
    String, String;
    String, str;
    String, &str;
    str, String;
    &str, String;
}

impl Eq for String {}

impl PartialOrd for String {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(Ord::cmp(self, other))
    }
}

impl Ord for String {
    fn cmp(&self, other: &Self) -> Ordering {
        Ord::cmp(self.as_str(), other.as_str())
    }
}
