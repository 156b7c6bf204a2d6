//! Tries a compiler that the front end was not tested on, with a crate whose verdicts are known.
//!
//! The front end reads text that any release of the compiler may change. Most changes make it fail or
//! record an unknown, but one could make it read another program than the one that runs.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use orhalt_frontend::{Loaded, Request};
use orhalt_obligations::{Row, decide};
use orhalt_prover::cache::{Cache, Key};
use orhalt_prover::solver::Settings;
use orhalt_prover::{Options, Shard};
use serde_json::Value;

use crate::console::Console;
use crate::fingerprint::BUILD;
use crate::{analyse, cargo};

const CLAIMS: &str = include_str!("claims.rs");

/// How many wrong verdicts an error lists.
const MOST_LISTED: usize = 5;

/// Fails unless the compiler that printed `loaded` is tested, or gives the canary's verdicts.
pub fn vet(
    loaded: &Loaded,
    request: &Request,
    cache: Option<&Cache>,
    console: &Console,
) -> anyhow::Result<()> {
    let compiler = &loaded.compiler;
    let key = Key::new("canary", &[BUILD, &compiler.to_string()]);
    if compiler.is_tested() || cache.is_some_and(|cache| cache.get(&key).is_some()) {
        return Ok(());
    }
    let context = || format!("{compiler} is not a tested compiler, and the canary could not run");
    let Some(runtime) = cargo::runtime(request).with_context(context)? else {
        // Without the runtime there are no obligations, and so no verdict that could be wrong.
        let mut functions = loaded.program.crates.iter().flat_map(|it| &it.functions);
        ensure!(functions.all(|it| it.contract.is_none()), context());
        return Ok(());
    };
    console.status("Testing", &format!("{compiler} on the canary crate"));
    let rows = run(loaded, request, &runtime, console).with_context(context)?;
    let wrong = differences(&rows);
    ensure!(
        wrong.is_empty(),
        "{compiler} is not a tested compiler, and the canary shows that it is misread:\n  {}\n\
         help: use an older compiler, or a newer cargo-obligations",
        wrong[..wrong.len().min(MOST_LISTED)].join("\n  ")
    );
    if let Some(cache) = cache {
        cache.put(&key, "");
    }
    Ok(())
}

/// The canary's rows. It is built as the workspace is, from the same directory and with the same
/// runtime and lock file, so it gets the same compiler and downloads nothing.
fn run(
    loaded: &Loaded,
    request: &Request,
    runtime: &Path,
    console: &Console,
) -> anyhow::Result<Vec<Row>> {
    let directory = tempfile::TempDir::with_prefix_in("canary-", &loaded.target_directory)?;
    let path = |file: &str| directory.path().join(file);
    // A JSON string is a TOML string too.
    let runtime = Value::from(runtime.to_str().context("a path is not UTF-8")?);
    let manifest = format!(
        "[workspace]\n\
         [package]\nname = \"orhalt-canary\"\nedition = \"2024\"\n\
         [lib]\npath = \"claims.rs\"\n\
         [dependencies]\norhalt = {{ path = {runtime} }}\n"
    );
    fs::write(path("Cargo.toml"), manifest)?;
    fs::write(path("claims.rs"), CLAIMS)?;
    if let Ok(lock) = fs::read(loaded.workspace_root.join("Cargo.lock")) {
        fs::write(path("Cargo.lock"), lock)?;
    }
    let canary = analyse::load(&Request {
        manifest_path: Some(path("Cargo.toml")),
        target: request.target.clone(),
        offline: request.offline || request.frozen,
        jobs: request.jobs,
        color: request.color,
        quiet: true,
        models: request.models,
        ..Request::default()
    })?;
    ensure!(
        canary.compiler == loaded.compiler,
        "cargo built it with {}",
        canary.compiler
    );
    // The user's solver and limits are not on trial.
    let options = Options {
        jobs: request.jobs.unwrap_or_default(),
        shard: Shard::WHOLE,
        solver: Settings::default(),
    };
    let analysis = analyse::prove(&canary.program, &options, console);
    Ok(decide(analysis.findings).selected().cloned().collect())
}

/// Each claim of the source whose row is missing, or has a status that the comment before it lacks.
fn differences(rows: &[Row]) -> Vec<String> {
    let difference = |(line, attribute): (&str, u32)| {
        let (function, expected) = line.trim_start().strip_prefix("//= ")?.split_once(": ")?;
        let mut own = rows
            .iter()
            .filter(|row| row.finding.attribute_line == attribute);
        let found = match (own.next(), own.next()) {
            (Some(row), None) if row.finding.function.ends_with(function) => row.status.to_string(),
            _ => "missing".to_owned(),
        };
        (!expected.split(" or ").any(|status| status == found))
            .then(|| format!("`{function}` is {found}, but must be {expected}"))
    };
    CLAIMS.lines().zip(2..).filter_map(difference).collect()
}
