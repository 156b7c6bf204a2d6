//! Identities of items, and positions in source files.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The identity of an item across the whole program: equal names mean the same item.
///
/// - An item outside std is named by its crate's [`Crate::id`](crate::Crate::id) and its definition
///   path, as in `demo[1a2b]::shapes::{impl#0}::area`. Nothing looks inside such a name.
/// - A type, trait, free function or constant of `core`, `alloc` or `std` is named by its public
///   path under `std`: `std::ops::Range`, `std::iter::Iterator`, `std::mem::swap`.
/// - An inherent method or constant of a std type follows the type: `std::option::Option::map`,
///   `std::time::Duration::ZERO`. For primitives that is `std::u32::pow`, `std::i8::MIN`,
///   `std::slice::len`, `std::array::map`, `std::str::len`, `std::char::is_ascii`, `std::bool::then`.
/// - A type, trait, free function or constant of the models is named as the std item at the same
///   path, which makes the two one item. Their methods have unique names of the first kind, and
///   std's name as their [`Function::path`](crate::Function::path).
/// - Public functions of the runtime are `orhalt::halt`, `orhalt::spec::permutation` and so on.
///   `invariant!(e)` is a call of `orhalt::invariant` on a shared reference to the closure `|| e`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name(Arc<str>);

impl Name {
    /// The name with this text.
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self(text.into())
    }

    /// The whole name.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The part after the last `::`.
    pub fn last(&self) -> &str {
        self.0.rsplit("::").next().unwrap_or_default()
    }

    /// Whether this names an item of std.
    pub fn is_std(&self) -> bool {
        self.0.starts_with("std::")
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A range of a source file. Lines and columns count from 1, columns in characters, and the end is
/// exclusive. Code from another crate's macro has the position of that macro's use.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    /// Relative to the workspace root, or absolute when outside it.
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// Why some code cannot be analysed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unsupported {
    /// A lowercase noun phrase for users, such as "an `unsafe` block".
    pub what: String,
    pub span: Span,
}
