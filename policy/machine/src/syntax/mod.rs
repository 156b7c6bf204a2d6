//! Reads the text of a specification. Its tokens are those of a policy file.

mod expression;
mod items;
mod tree;

use orhalt_policy::syntax::Cursor;
use orhalt_policy::{Diagnostic, FileId};

pub use expression::{expression, path};
pub use tree::*;

/// Stops at the first error.
pub fn parse(file: FileId, text: &str) -> Result<File, Diagnostic> {
    items::file(&mut Cursor::new(file, text))
}
