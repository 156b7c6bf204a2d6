//! Gives a batch of cases to `cargo obligations`, as the modules of one crate.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::case::{Case, NO_PANIC, clauses, functions};
use crate::repository;

/// The `satisfies` rows of each case.
pub type Rows = BTreeMap<String, Vec<Row>>;

/// A row of the JSON report, with the names that its case uses.
#[derive(Clone, Default, Deserialize)]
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
}

impl Row {
    fn stalled(function: &str) -> Self {
        let cause = Some(Cause {
            code: "slow".to_owned(),
            message: format!("the prover was stopped in `{function}`"),
        });
        Self {
            cause,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Proved,
    Checked,
    Refuted,
    #[default]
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

enum Run {
    Finished(Report),
    /// This function took too long.
    Stalled(String),
}

pub struct Tool {
    pub program: PathBuf,
    pub directory: PathBuf,
    pub target_directory: PathBuf,
    pub jobs: usize,
    pub solver_timeout: u64,
    pub patience: Duration,
}

impl Tool {
    /// A case on which the prover stalls is left out, and its rows are open with the cause `slow`.
    pub fn analyse(&self, cases: &[Case], overflow_checks: bool) -> Result<Rows> {
        let (mut cases, mut rows) = (cases.to_vec(), Rows::new());
        loop {
            self.write_crate(&cases, overflow_checks)?;
            let function = match self.run()? {
                Run::Stalled(function) => function,
                Run::Finished(report) => {
                    for case in &cases {
                        let find = |function: &str, obligation: &str| {
                            reported(case, function, obligation, &report)
                        };
                        rows.insert(case.name.clone(), rows_of(case, find)?);
                    }
                    return Ok(rows);
                }
            };
            let is_culprit = |it: &Case| function.contains(&format!("::{}::", it.name));
            let culprit = cases.iter().position(is_culprit);
            let case = cases.remove(culprit.context("the prover stalled before any query")?);
            let slow = rows_of(&case, |_, _| Ok(Row::stalled(&function)))?;
            rows.insert(case.name, slow);
        }
    }

    fn run(&self) -> Result<Run> {
        let report = self.directory.join("report.json");
        let mut child = Command::new(&self.program)
            .args(["obligations", "--format=json", "--offline", "--allow-empty"])
            .arg(format!("--jobs={}", self.jobs))
            .arg(format!("--solver-timeout={}", self.solver_timeout))
            .current_dir(&self.directory)
            .env("CARGO_TARGET_DIR", &self.target_directory)
            .env("ORHALT_LOG", "orhalt_prover=debug")
            .env_remove("RUSTFLAGS")
            .stdout(fs::File::create(&report)?)
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| format!("could not run {}", self.program.display()))?;
        let (sender, lines) = mpsc::channel();
        let stderr = BufReader::new(child.stderr.take().expect("it is piped"));
        thread::spawn(move || stderr.lines().try_for_each(|it| sender.send(it).ok()));

        // For each function that has asked a query and is not settled, when it first asked.
        let (mut busy, mut log) = (BTreeMap::<String, Instant>::new(), String::new());
        loop {
            let oldest = busy.iter().min_by_key(|it| it.1);
            if let Some((function, _)) = oldest.filter(|it| it.1.elapsed() > self.patience) {
                child.kill()?;
                child.wait()?;
                return Ok(Run::Stalled(function.clone()));
            }
            let line = match lines.recv_timeout(Duration::from_secs(1)) {
                Ok(line) => line?,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            let message = line.split_once("] ").map_or("", |it| it.1);
            if let Some((function, _)) = message.split_once(": settled in ") {
                // Functions that call each other are settled together, under one name.
                let case = function.rsplit_once("::").map_or(function, |it| it.0);
                busy.retain(|it, _| !it.starts_with(&format!("{case}::")));
            } else if let Some((function, _)) = message.split_once(' ')
                && message.contains(" µs for ")
            {
                busy.entry(function.to_owned()).or_insert_with(Instant::now);
                continue;
            }
            writeln!(log, "{line}")?;
        }
        let status = child.wait()?;
        ensure!(matches!(status.code(), Some(0 | 1)), "{status}:\n{log}");
        Ok(Run::Finished(serde_json::from_slice(&fs::read(report)?)?))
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

/// A row for each `satisfies` clause, from what `find` says of its function and obligation.
fn rows_of(case: &Case, find: impl Fn(&str, &str) -> Result<Row>) -> Result<Vec<Row>> {
    let mut file = case.parse()?;
    let (functions, mut defined, mut rows) = (functions(&mut file), Vec::new(), Vec::new());
    for function in &functions {
        defined.extend(clauses(function.attributes, "defines")?);
    }
    for function in functions {
        let clauses = clauses(function.attributes, "satisfies")?;
        for (position, clause) in clauses.into_iter().enumerate() {
            let found = find(&function.name(), &clause.name)?;
            rows.push(Row {
                function: function.name(),
                is_defined: defined.iter().any(|it| it.name == clause.name),
                obligation: clause.name,
                position,
                ..found
            });
        }
    }
    Ok(rows)
}

fn reported(case: &Case, function: &str, obligation: &str, report: &Report) -> Result<Row> {
    let file = format!("src/{}.rs", case.name);
    let row = report.obligations.iter().find(|row| {
        row.file == file
            && row.function.rsplit("::").next() == Some(function)
            && row.obligation == qualified(case, obligation)
    });
    let row = row.with_context(|| format!("{file} has no row {function} {obligation}"))?;
    Ok(row.clone())
}
