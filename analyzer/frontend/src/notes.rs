//! Reads what the macros note of any crate, inside the workspace or not. Their `notes` module writes
//! it.

use orhalt_ir::Span;
use serde::{Deserialize, Serialize};

/// Names the file to which the macros append.
pub(crate) const VARIABLE: &str = "ORHALT_NOTES";

/// An annotation that matters to a program as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    /// The number by which the macros know the obligation.
    pub key: u128,
    /// The name of the obligation's crate.
    pub owner: String,
    pub obligation: String,
    /// The annotated function's own name.
    pub function: String,
    /// The string literal with the obligation's name.
    pub span: Span,
}

/// What the annotated function is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoteKind {
    /// An `extra` checker of the obligation.
    Extra,
    /// A `const fn` that owes or requires it.
    Constant,
}

impl Note {
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let mut fields = line.splitn(10, '\t');
        Some(Self {
            kind: match fields.next()? {
                "extra" => NoteKind::Extra,
                "const" => NoteKind::Constant,
                _ => return None,
            },
            key: fields.next()?.parse().ok()?,
            owner: fields.next()?.to_owned(),
            obligation: fields.next()?.to_owned(),
            function: fields.next()?.to_owned(),
            span: Span {
                line: fields.next()?.parse().ok()?,
                column: fields.next()?.parse().ok()?,
                end_line: fields.next()?.parse().ok()?,
                end_column: fields.next()?.parse().ok()?,
                file: fields.next()?.into(),
            },
        })
    }
}
