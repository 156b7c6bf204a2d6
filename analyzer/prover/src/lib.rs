//! Decides what it can of a program's obligations.
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

mod execute;
mod index;
mod infer;
mod lints;
mod memory;
mod remark;
mod rows;
mod schedule;
mod smt;
pub mod solver;
mod term;
mod typing;
mod witness;

use orhalt_ir::Program;
use orhalt_obligations::{Finding, Location, Remark};

/// The source files of the models of std, which the front end must add to the program.
pub const MODELS: &[(&str, &str)] = orhalt_models::SOURCES;

/// How to run the prover. Nothing here changes a verdict.
#[derive(Debug)]
pub struct Options {
    /// How many functions are worked on at once.
    pub jobs: usize,
    pub solver: solver::Settings,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    pub done: usize,
    pub total: usize,
    /// The function that was just started or finished.
    pub function: &'a str,
}

/// All that the prover found.
#[derive(Debug, Default)]
pub struct Analysis {
    /// One for each clause of each annotated function, in source order.
    pub findings: Vec<Finding>,
    /// Remarks that belong to no row, such as a checker that nothing uses.
    pub warnings: Vec<Remark>,
}

/// Analyses every annotated function of the program.
pub fn prove(
    program: &Program,
    options: &Options,
    progress: &(dyn Fn(Progress<'_>) + Sync),
) -> Analysis {
    let index = index::Index::new(program);
    let mut analysis = schedule::run(program, &index, options, progress);
    analysis.warnings.extend(lints::of(program, &index));
    let position = |at: &Location| (at.file.clone(), at.line, at.column);
    (analysis.findings)
        .sort_by_cached_key(|it| (it.package.clone(), position(&it.location), it.id.clone()));
    analysis
        .warnings
        .sort_by_cached_key(|it| (position(&it.location), it.code.clone(), it.message.clone()));
    analysis
        .warnings
        .dedup_by(|a, b| a.location == b.location && a.code == b.code);
    analysis
}
