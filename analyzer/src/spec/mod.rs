//! The subcommands that work on a state-machine specification. None needs the compiler.

mod cases;
mod check;
mod files;
mod generated;
mod run;
mod vectors;

use std::path::PathBuf;
use std::thread;

use anyhow::{Context, bail, ensure};
use clap::{Args, Subcommand};
use orhalt_machine::{DEFAULT_DEPTH, Machine, Severity, generate, graph, interface};
use orhalt_prover::solver::Pool;

use crate::arguments::Options;
use crate::console::Console;
use crate::output::Format;
use crate::{Exit, analyse, testing};
pub use files::Files;
pub use generated::drift;

/// Tables may be long and terms may use each other, and both become deep trees.
const STACK_BYTES: usize = 512 << 20;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Find faults in the tables, and prove or refute the assertions
    Check {
        /// A *.machine file
        file: PathBuf,
        #[command(flatten)]
        depth: Depth,
    },
    /// Play a scenario, and report the assertions that it breaks
    Simulate {
        /// A *.machine file
        file: PathBuf,
        /// The inputs of each step
        scenario: PathBuf,
    },
    /// Print the dependencies and the modes for Graphviz
    Graph {
        /// A *.machine file
        file: PathBuf,
    },
    /// Print a first policy for `certify`: an interface, and the machine's own claims
    Interface {
        /// A *.machine file
        file: PathBuf,
    },
    /// Write predicates and a step function in Rust
    Generate {
        /// A *.machine file
        file: PathBuf,
        #[command(flatten)]
        target: Target,
    },
}

#[derive(Debug, Args)]
#[group(skip)]
pub struct Depth {
    /// How many steps the model checker looks ahead
    #[arg(long, value_name = "STEPS", requires = "file", default_value_t = DEFAULT_DEPTH as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    depth: u16,
}

/// What generated code is for, and where it goes.
#[derive(Debug, Args)]
#[group(skip)]
pub struct Target {
    /// Ties the machine to your code; by default NAME.mapping.toml beside NAME.machine, if it exists
    #[arg(long, value_name = "FILE", requires = "file")]
    mapping: Option<PathBuf>,
    /// Write this file instead of standard output
    #[arg(long, value_name = "FILE", requires = "file")]
    out: Option<PathBuf>,
    /// Write nothing, and exit with 1 if the Rust in --out is out of date
    #[arg(long, requires = "out")]
    check: bool,
}

impl Command {
    pub fn run(&self, options: &Options, console: &Console) -> anyhow::Result<Exit> {
        let is_json = options.format() == Format::Json;
        ensure!(
            !is_json || matches!(self, Self::Check { .. } | Self::Simulate { .. }),
            "this subcommand has no format but `human`"
        );
        on_deep_stack(|| match self {
            Self::Check { file, depth } => check::check(file, depth.depth.into(), options, console),
            Self::Simulate { file, scenario } => check::simulate(file, scenario, is_json, console),
            Self::Graph { file } => {
                console.print_verbatim(&graph::dot(&Files::default().machine(file)?))?;
                Ok(Exit::Success)
            }
            Self::Interface { file } => {
                console.print_verbatim(&interface::draft(&Files::default().machine(file)?))?;
                Ok(Exit::Success)
            }
            Self::Generate { file, target } => {
                let mut files = Files::default();
                let machine = files.machine(file)?;
                let mapping = files.mapping(&machine, file, target.mapping.as_deref())?;
                if let Some(out) = target.out.as_ref().filter(|_| target.check) {
                    return generated::check(out, &files, console);
                }
                let code = generate::code(&machine, &mapping).map_err(|it| files.fault(it))?;
                expect_consistent(&machine, &files, options)?;
                generated::deliver(&code, target.out.as_deref(), &files, console)?;
                Ok(Exit::Success)
            }
        })
    }
}

/// Refuses tables with a gap or an overlap.
pub fn expect_consistent(
    machine: &Machine,
    files: &Files,
    options: &Options,
) -> anyhow::Result<()> {
    let mut findings = solving(options, |it| {
        orhalt_machine::check::consistency(machine, it)
    })?;
    findings.retain(|it| it.severity != Severity::Warning);
    ensure!(
        findings.is_empty(),
        "the tables are not consistent, so no code was generated\n\n{}",
        crate::report::plain(&files.render(Some(machine), &findings)).trim_end()
    );
    Ok(())
}

/// `cargo obligations tests FILE`
pub fn tests(
    file: &std::path::Path,
    arguments: &testing::Arguments,
    options: &Options,
    console: &Console,
) -> anyhow::Result<Exit> {
    on_deep_stack(|| cases::run(file, arguments, options, console))
}

pub fn on_deep_stack(work: impl FnOnce() -> anyhow::Result<Exit> + Send) -> anyhow::Result<Exit> {
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work);
        let outcome = thread.context("cannot start a thread")?.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Lends the solver that the options ask for.
fn solving<T>(
    options: &Options,
    work: impl FnOnce(orhalt_machine::Solver<'_>) -> T,
) -> anyhow::Result<T> {
    let settings = analyse::prover_options(options)?.solver;
    let pool = Pool::new(&settings);
    let account = pool.account();
    let result = account.lend(|solver| {
        work(&mut |script| solver.run("machine", script).map_err(|it| it.to_string()))
    });
    match account.close().doubt {
        Some(doubt) => bail!("{doubt}"),
        None => Ok(result),
    }
}
