//! Decides what it can of a program's obligations.
//!
//! This crate is internal to `cargo obligations` and has no stable interface.

pub mod cache;
mod callers;
mod effects;
mod execute;
pub mod index;
mod infer;
mod lints;
mod memory;
mod plan;
mod remark;
mod rows;
mod schedule;
mod secrecy;
mod smt;
pub mod solver;
mod term;
pub mod typing;
mod witness;

use orhalt_ir::Program;
use orhalt_obligations::{Finding, Location, Remark};
use serde::{Deserialize, Serialize};

pub use plan::Shard;

pub use callers::{Calls, prove_calls};
pub use effects::Effects;
pub use remark::location;
pub use rows::duty::Lapse;
pub use witness::cover::{Cover, Criterion, Goal, Reach, Wanted, cover};

/// The source files of the models of std, which the front end must add to the program.
pub const MODELS: &[(&str, &str)] = orhalt_models::SOURCES;

/// How to run the prover.
#[derive(Debug)]
pub struct Options {
    /// How many functions are worked on at once.
    pub jobs: usize,
    /// Which functions get findings.
    pub shard: Shard,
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
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Analysis {
    /// One for each clause of each annotated function, in source order.
    pub findings: Vec<Finding>,
    /// Remarks that belong to no row, such as a checker that nothing uses.
    pub warnings: Vec<Remark>,
    /// Such remarks that fail the run. The command adds them, from what it knows of other crates.
    #[serde(default)]
    pub errors: Vec<Remark>,
    /// Whether a solver or the prover broke down, so that another run might find more.
    #[serde(skip)]
    pub has_failure: bool,
}

impl Analysis {
    /// The analysis of a program from those of its parts, in whatever order they come.
    pub fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.findings.extend(part.findings);
            whole.warnings.extend(part.warnings);
            whole.errors.extend(part.errors);
            whole.has_failure |= part.has_failure;
        }
        let position = |at: &Location| (at.file.clone(), at.line, at.column);
        let extent = |at: &Location| (position(at), at.end_line, at.end_column);
        (whole.findings)
            .sort_by_cached_key(|it| (it.package.clone(), position(&it.location), it.id.clone()));
        (whole.warnings).sort_by_cached_key(|it| {
            let words = [it.code.clone(), it.message.clone()];
            (extent(&it.location), words, it.help.clone())
        });
        (whole.warnings).dedup_by(|a, b| a.location == b.location && a.code == b.code);
        whole
    }
}

/// Analyses the annotated functions of the program that fall to the shard.
pub fn prove(
    program: &Program,
    options: &Options,
    progress: &(dyn Fn(Progress<'_>) + Sync),
) -> Analysis {
    let index = index::Index::new(program);
    let mut parts = schedule::run(program, &index, options, progress);
    parts.push(Analysis {
        findings: match options.shard.number() {
            1 => rows::invariants(program, &index),
            _ => Vec::new(),
        },
        warnings: Vec::from_iter(lints::of(program)),
        ..Analysis::default()
    });
    Analysis::join(parts)
}
