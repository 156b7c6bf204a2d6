//! Runs SMT-LIB scripts.

/// How solvers are run.
#[derive(Debug, Default)]
pub struct Settings {}
