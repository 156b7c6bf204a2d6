//! The small grammars that all of the compiler's printouts share.

mod cursor;
mod definition;
mod literal;
mod tree;

pub(crate) use cursor::Cursor;
pub(crate) use definition::{Definition, plain, span};
pub(crate) use tree::Node;
