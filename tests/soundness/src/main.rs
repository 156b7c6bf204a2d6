//! The long soundness run.

use std::process::ExitCode;

use clap::Parser;
use orhalt_soundness::{Harness, Options};

/// Judge the prover's verdicts by running the programs. Exits 1 if one is wrong
#[derive(Parser)]
struct Arguments {
    /// Generated claims to judge, at least
    #[arg(long, default_value_t = 10_000)]
    claims: usize,
    /// Mutants of the corpus to judge; by default, all
    #[arg(long)]
    mutants: Option<usize>,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let harness = Harness::new(&arguments.options)?;
    let generated = harness.generated(arguments.claims)?;
    println!("Generated: {generated}\n");
    if harness.should_stop(&generated) {
        return Ok(false);
    }
    let mutants = harness.mutants(arguments.mutants.unwrap_or(usize::MAX))?;
    println!("Mutants: {mutants}");
    Ok(generated.is_sound() && mutants.is_sound())
}
