//! The operations on languages, against naive definitions of them.
//!
//! `ORHALT_LANGUAGE_ROUNDS=100` runs a hundred times as many random cases.

mod limits;
mod maps;
mod operations;
mod oracle;
mod random;
mod regexes;
mod tables;
