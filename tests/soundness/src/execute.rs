//! Compiles a batch of cases into one runner, and runs each of their annotated functions.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::case::Case;
use crate::driver::{Driver, driver};
use crate::probe::Ending;
use crate::repository;
use crate::tool::Rows;

/// What the calls of one function showed.
#[derive(Default)]
pub struct Evidence {
    /// Each ending, with an input that has it.
    pub endings: BTreeMap<Ending, String>,
    /// How the counterexample of each row ended.
    pub replays: BTreeMap<usize, Ending>,
    pub ranges: BTreeMap<usize, (i128, i128)>,
    pub samples: BTreeMap<usize, String>,
    /// Zero if the process died.
    pub calls: usize,
    pub is_exhaustive: bool,
}

/// For each case, the evidence on each function, or why the case cannot be run.
pub type Executions = BTreeMap<String, Result<BTreeMap<String, Evidence>, String>>;

/// How to build and run a batch.
#[derive(Clone, Copy)]
pub struct Build {
    pub overflow_checks: bool,
    pub opt_level: u8,
    /// Random inputs for each function. With none, the batch is only type-checked.
    pub inputs: usize,
}

pub struct Executor {
    directory: PathBuf,
}

impl Executor {
    pub fn new(directory: PathBuf) -> Result<Self> {
        fs::create_dir_all(&directory)?;
        let executor = Self { directory };
        let output = (executor.rustc())
            .args(["--crate-type=rlib", "--crate-name=probe", "-O"])
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/probe/mod.rs"))
            .output()
            .context("could not run rustc")?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{errors}");
        Ok(executor)
    }

    pub fn run(&self, cases: &[Case], rows: &Rows, build: Build) -> Result<Executions> {
        let (mut executions, mut drivers) = (Executions::new(), BTreeMap::new());
        for case in cases {
            match driver(case, rows.get(&case.name).map_or(&[], |it| it)) {
                Ok(driver) => drop(drivers.insert(case.name.clone(), driver)),
                Err(error) => drop(executions.insert(case.name.clone(), Err(error.to_string()))),
            }
        }
        while let Some(errors) = self.compile(&drivers, build)? {
            let before = drivers.len();
            for line in errors.lines() {
                if let Some((name, error)) = line.split_once(".rs:")
                    && drivers.remove(name).is_some()
                {
                    executions.insert(name.to_owned(), Err(error.to_owned()));
                }
            }
            ensure!(drivers.len() < before, "the runner is broken:\n{errors}");
        }
        let mut probes = 0..;
        for (name, driver) in drivers {
            let mut evidence = BTreeMap::new();
            for (function, probe) in driver.functions.into_iter().zip(&mut probes) {
                if build.inputs > 0 {
                    evidence.insert(function, self.probe(probe, build.inputs)?);
                }
            }
            executions.insert(name, Ok(evidence));
        }
        Ok(executions)
    }

    fn rustc(&self) -> Command {
        let mut rustc = Command::new("rustc");
        rustc.current_dir(&self.directory);
        rustc.args(["--edition=2024", "--cap-lints=allow", "-Ccodegen-units=1"]);
        rustc
    }

    /// Returns rustc's errors, if there are any.
    fn compile(&self, drivers: &BTreeMap<String, Driver>, build: Build) -> Result<Option<String>> {
        let spec = repository().join("runtime/src/spec.rs");
        let mut main = format!("extern crate self as orhalt;\n#[path = {spec:?}] pub mod spec;\n");
        let mut probes = String::new();
        for (name, driver) in drivers {
            fs::write(self.directory.join(format!("{name}.rs")), &driver.source)?;
            writeln!(main, "mod {name};")?;
            for at in 0..driver.functions.len() {
                write!(probes, "{name}::__probe_{at}, ")?;
            }
        }
        writeln!(main, "fn main() {{ probe::main(&[{probes}]) }}")?;
        fs::write(self.directory.join("runner.rs"), main)?;
        let output = (self.rustc())
            .args(["runner.rs", "--extern=probe=libprobe.rlib"])
            .args(["--error-format=short", "-Cdebug-assertions=off"])
            .args(["-Cstrip=debuginfo"])
            .args((build.inputs == 0).then_some("--emit=metadata"))
            .arg(format!("-Copt-level={}", build.opt_level))
            .arg(format!("-Coverflow-checks={}", build.overflow_checks))
            .output()?;
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        Ok((!output.status.success()).then_some(errors))
    }

    /// Each probe has its own process, so that an abort loses no other's evidence.
    fn probe(&self, probe: usize, inputs: usize) -> Result<Evidence> {
        let output = Command::new(self.directory.join("runner"))
            .args([probe.to_string(), inputs.to_string()])
            .output()?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let mut evidence = Evidence::default();
        let ending = |text| Ending::parse(text).context("the runner printed no ending");
        for line in printed.lines() {
            match line.split('\t').collect::<Vec<_>>()[..] {
                ["ending", text, input] => {
                    evidence.endings.insert(ending(text)?, input.to_owned());
                }
                ["replay", row, text] => {
                    evidence.replays.insert(row.parse()?, ending(text)?);
                }
                ["range", key, low, high] => {
                    let range = (low.parse()?, high.parse()?);
                    evidence.ranges.insert(key.parse()?, range);
                }
                ["sample", key, text] => {
                    evidence.samples.insert(key.parse()?, text.to_owned());
                }
                ["done", calls, is_exhaustive] => {
                    evidence.calls = calls.parse()?;
                    evidence.is_exhaustive = is_exhaustive.parse()?;
                }
                // The case itself may print.
                _ => {}
            }
        }
        Ok(evidence)
    }
}
