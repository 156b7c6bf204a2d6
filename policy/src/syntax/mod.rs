//! Reads policy files.
//!
//! A keyword is one only where the grammar can have it, so nearly any word can name an event.

mod binding;
mod condition;
mod cursor;
mod files;
pub mod lexeme;
mod names;
mod parse_binding;
mod parse_file;
mod parse_policy;
mod parse_regex;
mod resolve;
mod rust;
mod tree;

pub use binding::*;
pub use cursor::{Cursor, Parsed};
pub use files::{parse, read};
pub use names::{counted, did_you_mean};
pub use tree::*;

/// The latest `format` that can be read.
pub const FORMAT: u64 = 1;
/// Of one file.
pub const MOST_BYTES: usize = 1 << 20;
/// Of brackets and operators, of definitions that use each other, and of imports.
pub const MOST_DEPTH: usize = 64;
/// Of one Rust expression, type, `use` or list of arguments.
pub const MOST_RUST_TOKENS: usize = 256;
pub const MOST_RUST_DEPTH: usize = 24;
