//! Judges the prover's verdicts by running the programs. See `docs/soundness.md`.

mod case;
mod corpus;
mod driver;
mod execute;
mod finding;
mod generate;
mod harness;
mod instrument;
mod judge;
mod mutate;
pub mod probe;
mod prune;
mod tally;
mod tool;

use std::path::Path;

pub use harness::{Harness, Options};
pub use tally::Tally;

fn repository() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package
        .ancestors()
        .nth(2)
        .expect("the package is in `tests`")
}
