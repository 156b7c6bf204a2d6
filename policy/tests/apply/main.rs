//! `apply`, from the text of a policy to the files of a package.

mod committing;
mod compiling;
mod crates;
mod matching;
mod project;
mod refusals;
mod round_trip;
mod writing;
