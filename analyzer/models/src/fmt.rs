//! Formatting is unknown, save for its error.

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error;
