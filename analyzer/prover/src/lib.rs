//! Decides what it can of a program's obligations.
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

pub mod solver;

use orhalt_ir::Program;
use orhalt_obligations::{Finding, Remark};

/// The source files of the models of std, which the front end must add to the program.
pub const MODELS: &[(&str, &str)] = &[];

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
pub fn prove(_: &Program, _: &Options, _: &(dyn Fn(Progress<'_>) + Sync)) -> Analysis {
    Analysis::default()
}
