//! Gives a batch of cases to `cargo obligations`, as the modules of one crate.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::case::{Case, NO_PANIC, clauses, functions};
use crate::repository;

/// The `satisfies` rows of each case.
pub type Rows = BTreeMap<String, Vec<Row>>;

/// A row of the JSON report, with the names that its case uses.
#[derive(Clone, Deserialize)]
pub struct Row {
    pub function: String,
    pub obligation: String,
    file: String,
    pub status: Status,
    pub cause: Option<Cause>,
    pub counterexample: Option<Counterexample>,
    /// Among the function's `satisfies` clauses.
    #[serde(skip)]
    pub position: usize,
    /// The definition is then what the row claims, and a checker may demand more.
    #[serde(skip)]
    pub is_defined: bool,
    /// The time that all of the function's rows took, shared among them.
    #[serde(skip)]
    pub time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Proved,
    Checked,
    Refuted,
    Open,
}

#[derive(Clone, Deserialize)]
pub struct Cause {
    pub code: String,
    pub message: String,
}

#[derive(Clone, Deserialize)]
pub struct Counterexample {
    pub inputs: Vec<Argument>,
}

#[derive(Clone, Deserialize)]
pub struct Argument {
    pub name: String,
    pub value: String,
}

#[derive(Deserialize)]
struct Report {
    obligations: Vec<Row>,
}

pub struct Tool {
    pub program: PathBuf,
    pub directory: PathBuf,
    pub jobs: usize,
    pub solver_timeout: u64,
}

impl Tool {
    pub fn analyse(&self, cases: &[Case], overflow_checks: bool) -> Result<Rows> {
        self.write_crate(cases, overflow_checks)?;
        let output = Command::new(&self.program)
            .args(["obligations", "--format=json", "--offline", "--allow-empty"])
            .arg(format!("--jobs={}", self.jobs))
            .arg(format!("--solver-timeout={}", self.solver_timeout))
            .current_dir(&self.directory)
            .env("CARGO_TARGET_DIR", self.directory.join("target"))
            .env("ORHALT_LOG", "info")
            .env_remove("RUSTFLAGS")
            .output()
            .with_context(|| format!("could not run {}", self.program.display()))?;
        let log = String::from_utf8_lossy(&output.stderr);
        let status = output.status;
        ensure!(matches!(status.code(), Some(0 | 1)), "{status}:\n{log}");
        let report: Report = serde_json::from_slice(&output.stdout)?;
        let rows = |case: &Case| Ok((case.name.clone(), rows(case, &report, &log)?));
        cases.iter().map(rows).collect()
    }

    fn write_crate(&self, cases: &[Case], overflow_checks: bool) -> Result<()> {
        let sources = self.directory.join("src");
        if sources.exists() {
            fs::remove_dir_all(&sources)?;
        }
        fs::create_dir_all(&sources)?;
        let runtime = serde_json::to_string(&repository().join("runtime"))?;
        let manifest = format!(
            "[workspace]\n[package]\nname = \"batch\"\nedition = \"2024\"\n\
             [dependencies]\norhalt = {{ path = {runtime} }}\n\
             [profile.release.package.batch]\noverflow-checks = {overflow_checks}\n"
        );
        fs::write(self.directory.join("Cargo.toml"), manifest)?;
        // The versions that this repository is tested with, which are downloaded already.
        let lock = "Cargo.lock";
        fs::copy(repository().join(lock), self.directory.join(lock))?;
        let mut root = "#![allow(warnings, arithmetic_overflow, unconditional_panic)]\n\
                        #![allow(overflowing_literals)]\n"
            .to_owned();
        for case in cases {
            writeln!(root, "pub mod {};", case.name)?;
            fs::write(sources.join(format!("{}.rs", case.name)), module(case)?)?;
        }
        Ok(fs::write(sources.join("lib.rs"), root)?)
    }
}

/// An obligation's name belongs to the whole crate, so each case gets names of its own.
fn qualified(case: &Case, obligation: &str) -> String {
    match obligation {
        NO_PANIC => obligation.to_owned(),
        _ => format!("{}_{obligation}", case.name),
    }
}

fn module(case: &Case) -> Result<String> {
    let mut source = case.source.clone();
    for function in functions(&mut case.parse()?) {
        for role in ["satisfies", "requires", "checks", "defines"] {
            for name in clauses(function.attributes, role)?
                .iter()
                .map(|it| &it.name)
            {
                let qualified = qualified(case, name);
                source = source.replace(&format!("{name:?}"), &format!("{qualified:?}"));
            }
        }
    }
    Ok(source)
}

fn rows(case: &Case, report: &Report, log: &str) -> Result<Vec<Row>> {
    let (file, mut rows) = (format!("src/{}.rs", case.name), Vec::new());
    let mut syntax = case.parse()?;
    let (functions, mut defined) = (functions(&mut syntax), Vec::new());
    for function in &functions {
        defined.extend(clauses(function.attributes, "defines")?);
    }
    for function in functions {
        let clauses = clauses(function.attributes, "satisfies")?;
        let (name, count) = (function.name(), clauses.len() as u32);
        for (position, clause) in clauses.into_iter().enumerate() {
            let mut reported = report.obligations.iter().filter(|it| it.file == file);
            let row = reported.find(|row| {
                row.function.rsplit("::").next() == Some(&name)
                    && row.obligation == qualified(case, &clause.name)
            });
            let row = row.with_context(|| format!("{file} has no row {name} {}", clause.name))?;
            rows.push(Row {
                function: name.clone(),
                is_defined: defined.iter().any(|it| it.name == clause.name),
                obligation: clause.name,
                position,
                time: time(log, &row.function).unwrap_or_default() / count,
                ..row.clone()
            });
        }
    }
    Ok(rows)
}

fn time(log: &str, function: &str) -> Option<Duration> {
    let (_, rest) = log.split_once(&format!(" {function}: settled in "))?;
    Some(Duration::from_micros(rest.split(' ').next()?.parse().ok()?))
}
