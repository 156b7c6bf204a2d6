//! Takes batches of cases through the prover and through execution, and keeps what is amiss.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::case::Case;
use crate::corpus::corpus_mutants;
use crate::execute::{Build, Evidence, Executor};
use crate::finding::Finding;
use crate::generate::Program;
use crate::judge::{Fault, judge};
use crate::tally::Tally;
use crate::tool::{Rows, Tool};

/// Programs in one crate.
const BATCH: usize = 20;

#[derive(clap::Args)]
pub struct Options {
    /// The `cargo-obligations` to judge; by default, the one that cargo built beside this program
    #[arg(long, env = "ORHALT_TOOL", value_name = "PATH")]
    pub tool: Option<PathBuf>,
    /// Where to build, and to leave findings
    #[arg(long, value_name = "DIR", default_value = "target/soundness")]
    pub directory: PathBuf,
    /// Cargo's target directory for the programs; by default, one inside `--directory`
    #[arg(long, value_name = "DIR")]
    pub target_dir: Option<PathBuf>,
    /// Decides the programs, claims and mutants
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Random inputs for each function
    #[arg(long, default_value_t = 5000)]
    pub inputs: usize,
    /// How rustc optimises the programs that are run
    #[arg(long, default_value_t = 3)]
    pub opt_level: u8,
    /// Make each wrong verdict's program small before writing it
    #[arg(long)]
    pub minimise: bool,
    /// Stop after the first batch that has a wrong proof
    #[arg(long)]
    pub fail_fast: bool,
    /// Make the prover give up on a query that takes longer
    #[arg(long, default_value_t = 1, value_name = "SECONDS")]
    pub solver_timeout: u64,
    /// Leave a program undecided when the prover spends longer on one function
    #[arg(long, default_value_t = 20, value_name = "SECONDS")]
    pub patience: u64,
    /// The prover's parallel jobs
    #[arg(long, short, default_value_t = 2)]
    pub jobs: usize,
}

pub struct Harness<'o> {
    options: &'o Options,
    tool: Tool,
    executor: Executor,
}

impl<'o> Harness<'o> {
    pub fn new(options: &'o Options) -> Result<Self> {
        let directory = std::path::absolute(&options.directory)?;
        let program = match &options.tool {
            Some(path) => std::path::absolute(path)?,
            None => built_tool()?,
        };
        let tool = Tool {
            program,
            directory: directory.join("batch"),
            target_directory: match &options.target_dir {
                Some(path) => std::path::absolute(path)?,
                None => directory.join("batch/target"),
            },
            jobs: options.jobs,
            patience: Duration::from_secs(options.patience),
            solver_timeout: options.solver_timeout,
        };
        let executor = Executor::new(directory.join("runner"))?;
        Ok(Self {
            options,
            tool,
            executor,
        })
    }

    fn build(&self, overflow_checks: bool) -> Build {
        Build {
            overflow_checks,
            opt_level: self.options.opt_level,
            inputs: self.options.inputs,
        }
    }

    pub fn should_stop(&self, tally: &Tally) -> bool {
        self.options.fail_fast && tally.faults.contains_key(&Fault::WrongProof)
    }

    /// Judges batches of generated programs until they have at least this many claims.
    pub fn generated(&self, claims: usize) -> Result<Tally> {
        let (mut tally, mut batch) = (Tally::default(), 0);
        while tally.claims < claims && !self.should_stop(&tally) {
            let overflow_checks = batch % 2 == 1;
            let mut rng = Rng::with_seed(self.options.seed << 32 | batch);
            let name = |at| format!("seed{}_batch{batch}_{at}", self.options.seed);
            let size = BATCH.min(claims.div_ceil(16));
            let programs = Vec::from_iter((0..size).map(|at| Program::random(name(at), &mut rng)));
            let observed: Result<Vec<_>> = programs.iter().map(Program::observed).collect();
            // A claim that rests on fewer runs than will judge it is at times false by a rare input.
            let build = Build {
                opt_level: 0,
                inputs: self.options.inputs / 2,
                ..self.build(overflow_checks)
            };
            let executions = self.executor.run(&observed?, &Rows::new(), build)?;
            let mut cases = Vec::new();
            for program in &programs {
                match &executions[&program.name] {
                    Ok(evidence) => cases.push(program.claimed(evidence, &mut rng)?),
                    Err(error) => {
                        eprintln!("discarded {}:{error}", program.name);
                        tally.discarded += 1;
                    }
                }
            }
            self.keep(self.judge(&cases, overflow_checks, &mut tally)?)?;
            self.report("generated", &tally)?;
            batch += 1;
        }
        Ok(tally)
    }

    /// Judges this many mutants, drawn at random, less those that do not compile.
    pub fn mutants(&self, count: usize) -> Result<Tally> {
        let (mut tally, mut mutants) = (Tally::default(), corpus_mutants()?);
        Rng::with_seed(self.options.seed).shuffle(&mut mutants);
        mutants.truncate(count);
        for overflow_checks in [false, true] {
            let chosen = mutants.iter().filter(|it| it.1 == overflow_checks);
            for batch in Vec::from_iter(chosen.map(|it| it.0.clone())).chunks(3 * BATCH) {
                if self.should_stop(&tally) {
                    break;
                }
                let cases = self.runnable(batch.to_vec())?;
                tally.discarded += batch.len() - cases.len();
                self.keep(self.judge(&cases, overflow_checks, &mut tally)?)?;
                self.report("mutants", &tally)?;
            }
        }
        Ok(tally)
    }

    /// Those of the cases that compile, and that the runner can call.
    pub fn runnable(&self, mut cases: Vec<Case>) -> Result<Vec<Case>> {
        let build = Build {
            inputs: 0,
            ..self.build(true)
        };
        let executions = self.executor.run(&cases, &Rows::new(), build)?;
        cases.retain(|it| executions[&it.name].is_ok());
        Ok(cases)
    }

    pub fn judge(
        &self,
        cases: &[Case],
        overflow_checks: bool,
        tally: &mut Tally,
    ) -> Result<Vec<Finding>> {
        let rows = self.tool.analyse(cases, overflow_checks)?;
        let mut builds = vec![self.executor.run(cases, &rows, self.build(true))?];
        if !overflow_checks {
            builds.push(self.executor.run(cases, &rows, self.build(false))?);
        }
        let (mut findings, nothing) = (Vec::new(), Evidence::default());
        for case in cases {
            let (mut file, rows) = (case.parse()?, &rows[&case.name]);
            let runs = builds.iter().filter_map(|it| it[&case.name].as_ref().ok());
            tally.cases += 1;
            tally.calls += runs
                .flat_map(|it| it.values())
                .map(|it| it.calls)
                .sum::<usize>();
            for row in rows {
                let siblings = Vec::from_iter(rows.iter().filter(|it| it.function == row.function));
                let evidence = Vec::from_iter(builds.iter().map(|build| {
                    (build[&case.name].as_ref()).map_or(&nothing, |it| &it[&row.function])
                }));
                let judgement = judge(row, &siblings, &evidence);
                tally.add(&mut file, row, &judgement, evidence[0]);
                findings.extend(judgement.fault.map(|fault| Finding {
                    case: case.clone(),
                    overflow_checks,
                    row: row.clone(),
                    fault,
                    broken_by: judgement.broken_by,
                }));
            }
        }
        Ok(findings)
    }

    /// Leaves the figures so far, for a run that is cut short.
    fn report(&self, name: &str, tally: &Tally) -> Result<()> {
        eprintln!(
            "{name}: {} claims, faults: {:?}",
            tally.claims, tally.faults
        );
        let path = self.options.directory.join(format!("{name}.txt"));
        Ok(fs::write(path, format!("{tally}\n"))?)
    }

    /// Writes the gravest finding on each case as a file of the corpus.
    fn keep(&self, mut findings: Vec<Finding>) -> Result<()> {
        findings.sort_by_key(|it| (it.case.name.clone(), it.fault));
        findings.dedup_by_key(|it| it.case.name.clone());
        let folder = self.options.directory.join("findings");
        fs::create_dir_all(&folder)?;
        for finding in findings {
            let path = folder.join(format!("{}.rs", finding.case.name));
            if finding.fault != Fault::Undecided {
                eprintln!("{:?}: {}", finding.fault, path.display());
            }
            fs::write(&path, finding.corpus_file())?;
            if self.options.minimise && finding.fault.fails_the_run() {
                fs::write(&path, finding.minimised(self)?.corpus_file())?;
            }
        }
        Ok(())
    }
}

/// `cargo test --workspace` builds the command into the folder of this program, or the one above.
fn built_tool() -> Result<PathBuf> {
    let name = format!("cargo-obligations{}", std::env::consts::EXE_SUFFIX);
    let own = std::env::current_exe()?;
    let mut candidates = own
        .ancestors()
        .skip(1)
        .take(2)
        .map(|it: &Path| it.join(&name));
    let found = candidates.find(|it| it.is_file());
    found.context(
        "cargo-obligations is not built: run `cargo build --workspace`, or set ORHALT_TOOL",
    )
}
