//! From a program to a report.

use std::fs;
use std::time::Duration;

use anyhow::Context;
use orhalt_frontend::Loaded;
use orhalt_prover::solver::Settings;

use crate::arguments::Options;
use crate::console::Console;
use crate::report::{Report, Sources};

/// Fails at once on a directory that cannot be written, which would otherwise fail every query.
pub fn prover_options(options: &Options) -> anyhow::Result<orhalt_prover::Options> {
    let mut solver = Settings::default();
    if let Some(directory) = &options.solver.emit_smt {
        fs::create_dir_all(directory)
            .and_then(|()| tempfile::tempfile_in(directory))
            .with_context(|| format!("cannot save queries in `{}`", directory.display()))?;
        solver.emit_smt = Some(directory.clone());
    }
    if let Some(megabytes) = options.solver.solver_memory {
        solver.memory_limit_megabytes = megabytes.get();
    }
    if let Some(seconds) = options.solver.solver_timeout {
        solver.time_limit = Duration::from_secs(seconds.get().into());
    }
    Ok(orhalt_prover::Options {
        jobs: options.jobs(),
        solver,
    })
}

pub fn analyse(loaded: &Loaded, options: &orhalt_prover::Options, console: &Console) -> Report {
    let bar = console.progress_bar();
    let analysis = orhalt_prover::prove(&loaded.program, options, &|progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
        bar.set_message(progress.function.to_owned());
    });
    bar.finish_and_clear();
    Report {
        rows: orhalt_obligations::decide(analysis.findings),
        warnings: analysis.warnings,
        sources: Sources::new(loaded.workspace_root.clone()),
    }
}
