//! Builds the program that was proved, without the checks that `decide` lets go.

mod program;

use std::collections::BTreeMap;
use std::fs;
use std::time::SystemTime;

use anyhow::{Context, anyhow, ensure};
use clap::Args;
use orhalt_frontend::{Loaded, Product, Removals, Request};
use orhalt_obligations::Rows;

use crate::analyse;
use crate::fingerprint::Fingerprint;

pub use program::Program;

/// What to build. Tests and benchmarks are other configurations, which are not proved.
#[derive(Debug, Args)]
#[command(next_help_heading = "Target Selection")]
pub struct Targets {
    /// Build only the library
    #[arg(long)]
    lib: bool,
    /// Build only this binary
    #[arg(long, value_name = "NAME")]
    bin: Vec<String>,
    /// Build all binaries
    #[arg(long)]
    bins: bool,
    /// Build only this example
    #[arg(long, value_name = "NAME")]
    example: Vec<String>,
    /// Build all examples
    #[arg(long)]
    examples: bool,
}

impl Targets {
    pub fn flags(&self) -> Vec<String> {
        let all = [
            ("--lib", self.lib),
            ("--bins", self.bins),
            ("--examples", self.examples),
        ];
        (all.iter().filter(|(_, on)| *on).map(|it| it.0.to_owned()))
            .chain(self.bin.iter().map(|name| format!("--bin={name}")))
            .chain(self.example.iter().map(|name| format!("--example={name}")))
            .collect()
    }
}

/// The workspace as the prover saw it.
pub struct Proved<'a> {
    pub request: &'a Request,
    pub loaded: &'a Loaded,
    /// The program's fingerprint.
    pub hash: &'a str,
    /// When each source had last been written.
    pub written: Vec<Option<SystemTime>>,
}

pub fn build(proved: &Proved<'_>, rows: &Rows) -> anyhow::Result<Vec<Product>> {
    let removals = removals(&proved.loaded.program, rows);
    let build = orhalt_frontend::build(proved.request, proved.loaded, &removals);
    let build = build.map_err(|error| anyhow!("{error}"))?;
    if !build.products.is_empty()
        && let Err(error) = proved.confirm()
    {
        for Product { file, .. } in &build.products {
            (fs::remove_file(file).or_else(|_| fs::remove_dir_all(file))).with_context(|| {
                let file = file.display();
                format!("`{file}` may not be what was proved, and cannot be deleted")
            })?;
        }
        return Err(error.context("what was built has been deleted"));
    }
    ensure!(build.has_passed, "`cargo build` failed");
    Ok(build.products)
}

/// A site goes only if every clause that has it has a row, and that row lets it go.
fn removals(program: &orhalt_ir::Program, rows: &Rows) -> Removals {
    let mut free = BTreeMap::<_, usize>::new();
    for row in rows.all().iter().filter(|row| row.kept.is_none()) {
        let code = &row.finding.code;
        *free.entry((code.unit, &code.site)).or_default() += 1;
    }
    let each = program.crates.iter().enumerate().map(|(unit, owner)| {
        let mut sites = BTreeMap::<_, usize>::new();
        let contracts = owner.functions.iter().flat_map(|it| &it.contract);
        for clause in contracts.flat_map(|it| &it.clauses) {
            *sites.entry(&clause.site).or_default() += 1;
        }
        sites.retain(|site, count| free.get(&(unit, *site)) == Some(count));
        (owner.id.clone(), sites.into_keys().cloned().collect())
    });
    each.collect()
}

impl Proved<'_> {
    /// Fails unless the workspace is still the same. The times show an edit that was undone.
    fn confirm(&self) -> anyhow::Result<()> {
        let now = analyse::load(&Request {
            quiet: true,
            ..self.request.clone()
        })?;
        ensure!(
            now.graph == self.loaded.graph
                && now.modification_times() == self.written
                && Fingerprint::of(&now.program).hash == self.hash,
            "the source changed between the proof and the end of the build\n\
             help: run the command again; a build script must give the same output each time"
        );
        Ok(())
    }
}
