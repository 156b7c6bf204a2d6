//! Proves and reports the obligations of a Rust workspace.
