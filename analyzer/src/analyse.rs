//! From a program to findings, by way of the cache.

use std::fs;
use std::time::Duration;

use anyhow::{Context, anyhow};
use orhalt_frontend::{Loaded, Request};
use orhalt_ir::Program;
use orhalt_prover::cache::{Cache, Key};
use orhalt_prover::solver::{Choice, Outside, Settings};
use orhalt_prover::{Analysis, Shard};

use crate::arguments::{Options, SolverOptions};
use crate::console::Console;
use crate::fingerprint::{self, BUILD, Fingerprint};

/// How large the cache may be after a run, unless that run alone used more.
const CACHE_BYTES: u64 = 512 << 20;

pub fn load(request: &Request) -> anyhow::Result<Loaded> {
    // The front end's messages include their causes, so the chain of sources would repeat them.
    let mut loaded = orhalt_frontend::load(request).map_err(|error| anyhow!("{error}"))?;
    fingerprint::order_crates(&mut loaded.program);
    Ok(loaded)
}

/// All but the cache, whose place may depend on the workspace. What would fail every query fails here.
pub fn prover_options(options: &Options) -> anyhow::Result<orhalt_prover::Options> {
    Ok(orhalt_prover::Options {
        jobs: options.jobs(),
        shard: options.shard.unwrap_or(Shard::WHOLE),
        solver: solver_settings(&options.solver)?,
    })
}

fn solver_settings(options: &SolverOptions) -> anyhow::Result<Settings> {
    let mut settings = Settings::default();
    if let Some(directory) = &options.emit_smt {
        fs::create_dir_all(directory)
            .and_then(|()| tempfile::tempfile_in(directory))
            .with_context(|| format!("cannot save queries in `{}`", directory.display()))?;
        settings.emit_smt = Some(directory.clone());
    }
    if let Some(megabytes) = options.solver_memory {
        settings.memory_limit_megabytes = megabytes.get();
    }
    if let Some(seconds) = options.solver_timeout {
        settings.time_limit = Duration::from_secs(seconds.get().into());
    }
    if let Some(program) = &options.solver {
        let outside = Outside::find(program, &settings).map_err(|why| {
            anyhow!(
                "cannot use the solver `{}`: {why}\n\
                 help: `--solver` takes the name or the path of a z3 or cvc5 program",
                program.display()
            )
        })?;
        settings.choice = match options.cross_check {
            true => Choice::CrossCheck(outside),
            false => Choice::Outside(outside),
        };
    }
    Ok(settings)
}

/// A directory that exists but cannot be written is still read.
pub fn cache(options: &Options, loaded: &Loaded) -> anyhow::Result<Option<Cache>> {
    if options.cache.no_cache {
        return Ok(None);
    }
    let default = loaded.target_directory.join("cache");
    let directory = options.cache.cache_dir.as_ref().unwrap_or(&default);
    fs::create_dir_all(directory)
        .with_context(|| format!("cannot keep a cache in `{}`", directory.display()))?;
    Ok(Some(Cache::new(directory)))
}

pub fn analyse(
    program: &Program,
    fingerprint: &Fingerprint,
    options: &orhalt_prover::Options,
    console: &Console,
) -> Analysis {
    let Some(cache) = &options.solver.cache else {
        return prove(program, options, console);
    };
    let shard = format!("{}/{}", options.shard.number(), options.shard.count());
    let parts = [BUILD, &fingerprint.hash, &options.solver.identity(), &shard];
    let key = Key::new("analysis", &parts);
    // Queries can be saved only if they are asked.
    if options.solver.emit_smt.is_none()
        && let Some(stored) = cache.get(&key)
        && let Ok(mut analysis) = serde_json::from_str(&stored)
    {
        fingerprint.import(&mut analysis);
        return analysis;
    }
    let mut analysis = prove(program, options, console);
    if !analysis.has_failure {
        fingerprint.export(&mut analysis);
        let text = serde_json::to_string(&analysis).expect("every key is a string");
        cache.put(&key, &text);
        fingerprint.import(&mut analysis);
    }
    cache.prune(CACHE_BYTES);
    analysis
}

pub fn prove(program: &Program, options: &orhalt_prover::Options, console: &Console) -> Analysis {
    let bar = console.progress_bar();
    let analysis = orhalt_prover::prove(program, options, &|progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
        bar.set_message(progress.function.to_owned());
    });
    bar.finish_and_clear();
    analysis
}
