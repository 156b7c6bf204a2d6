//! Runs a machine's generated tests with cargo, and records what came of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, ensure};
use orhalt_frontend::Request;
use orhalt_machine::Machine;
use orhalt_machine::cases::{Status, Suite, Test};
use orhalt_machine::generate::{self, SKIPPED};
use orhalt_machine::mapping::Mapping;

use super::cases::by_criterion;
use super::files::Files;
use crate::console::Console;
use crate::testing::evidence::{self, Coverage, Failure, Reason, Subject, SubjectKind};
use crate::testing::store::Recorder;
use crate::{cargo, report};

pub struct Job<'a> {
    pub machine: &'a Machine,
    pub mapping: &'a Mapping,
    pub suite: &'a Suite,
    pub files: &'a Files,
    /// Where the tests have been written.
    pub out: &'a Path,
    pub module: &'a str,
    pub seed: u64,
}

/// Each test that was started, with its message if it failed.
type Results<'a> = BTreeMap<&'a str, Option<String>>;

impl Job<'_> {
    /// Says whether every test ran and passed.
    pub fn run(&self, request: &Request, console: &Console) -> anyhow::Result<bool> {
        let (workspace, out) = (cargo::workspace(request)?, fs::canonicalize(self.out)?);
        let home = |it: &cargo::Member| {
            fs::canonicalize(it.manifest_path.parent()?)
                .ok()
                .filter(|it| out.starts_with(it))
        };
        let member = (workspace.members.iter().filter(|it| home(it).is_some()))
            .max_by_key(|it| home(it))
            .with_context(|| {
                format!("`{}` is in no package of the workspace", self.out.display())
            })?;
        let inputs = Vec::from_iter(self.files.0.0.iter().map(|it| it.path.clone()));
        let recorder = Recorder::before_tests(request, &member.name, &inputs)?;

        let module = format!("{}::", self.module);
        let is_own = |it: &&serde_json::Value| {
            it["kind"][0] == "test"
                && it["src_path"]
                    .as_str()
                    .is_some_and(|it| fs::canonicalize(it).is_ok_and(|it| it == out))
        };
        let own = member
            .targets
            .iter()
            .find(is_own)
            .and_then(|it| it["name"].as_str());
        let mut command = cargo::test(request, &member.name);
        command.arg(own.map_or("--tests".to_owned(), |it| format!("--test={it}")));
        // With one thread, a test that aborts the process is the one that was started last.
        command.args([
            "--",
            &module,
            "--test-threads=1",
            "--format=pretty",
            "--color=never",
        ]);
        command
            .env("RUST_BACKTRACE", "0")
            .env_remove("RUST_TEST_NOCAPTURE");
        console.status(
            "Running",
            &format!("{} tests of `{}`", self.suite.tests.len(), member.name),
        );
        let output = command
            .stdin(Stdio::null())
            .output()
            .context("cannot start cargo")?;
        let [printed, log] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let results = results(&printed, &log, &module);
        ensure!(
            !results.is_empty() || output.status.success(),
            "the tests do not build\n{}",
            log.trim_end()
        );
        ensure!(
            !results.is_empty(),
            "cargo found none of the tests\nhelp: put `{}` in `tests/`, or declare it with `mod`",
            self.out.display()
        );
        ensure!(
            output.status.success() || results.values().any(Option::is_some),
            "`cargo test` failed, though no test of the machine did\n{}",
            log.trim_end()
        );
        let skip = format!("{SKIPPED} {}: ", self.machine.name);
        let skip = log.lines().find_map(|it| it.strip_prefix(&skip));
        let mut evidence = self.evidence(&results, skip);
        let file = fs::canonicalize(&inputs[0])?;
        let file = file
            .strip_prefix(fs::canonicalize(&workspace.root)?)
            .unwrap_or(&file);
        evidence.subject.file = file
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        evidence.package.clone_from(&member.name);
        recorder.record(std::slice::from_ref(&evidence))?;
        console.print(&report::suite_summary(&evidence))?;
        Ok(evidence.passed == self.suite.tests.len())
    }

    fn evidence(&self, results: &Results<'_>, skip: Option<&str>) -> evidence::Suite {
        let (machine, tests) = (self.machine, &self.suite.tests);
        let names = |is_wanted: &dyn Fn(&Test) -> bool| {
            Vec::from_iter(
                tests
                    .iter()
                    .filter(|it| is_wanted(it))
                    .map(|it| it.name.clone()),
            )
        };
        let has_ended_well = |it: &Test| matches!(results.get(&*it.name), Some(None));
        let has_passed = |it: &Test| skip.is_none() && has_ended_well(it);
        let failures = Vec::from_iter(tests.iter().filter_map(|it| {
            let message = results.get(&*it.name)?.clone()?;
            Some(Failure {
                test: it.name.clone(),
                message,
            })
        }));
        let (skipped, not_run) = (
            names(&|it| skip.is_some() && has_ended_well(it)),
            names(&|it| !results.contains_key(&*it.name)),
        );
        let reasons = |all: Vec<(String, Vec<String>)>| {
            Vec::from_iter(
                all.into_iter()
                    .filter(|it| !it.1.is_empty())
                    .map(|(reason, tests)| Reason { reason, tests }),
            )
        };
        let differences = self
            .mapping
            .differences()
            .iter()
            .enumerate()
            .map(|(at, it)| {
                (
                    it.reason.clone(),
                    names(&|test| {
                        has_passed(test) && test.deviations.iter().any(|it| it.difference == at)
                    }),
                )
            });
        let coverage = by_criterion(self.suite)
            .into_iter()
            .map(|(criterion, goals)| {
                let count = |is_counted: &dyn Fn(&Status) -> bool| {
                    goals.iter().filter(|it| is_counted(&it.status)).count()
                };
                let covered =
                    count(&|it| matches!(it, Status::Covered(test) if has_passed(&tests[*test])));
                let infeasible = count(&|it| *it == Status::Infeasible);
                let unspecified = count(&|it| *it == Status::Unspecified);
                Coverage {
                    criterion: criterion.plural().to_owned(),
                    total: goals.len(),
                    covered,
                    infeasible,
                    unspecified,
                    incomplete: goals.len() - covered - infeasible - unspecified,
                }
            });
        let observed = self.mapping.observed().unwrap_or_else(|| machine.results());
        let unread = machine
            .results()
            .into_iter()
            .filter(|it| !observed.contains(it));
        let incomplete = self
            .suite
            .findings()
            .into_iter()
            .filter(|it| it.severity == orhalt_machine::Severity::Incomplete);
        let own = (self.mapping.has_step()).then(|| generate::step_obligation(machine));
        evidence::Suite {
            package: String::new(),
            subject: Subject {
                kind: SubjectKind::Machine,
                name: machine.name.clone(),
                file: String::new(),
                line: self.files.locate(machine.span).line,
            },
            obligations: self.mapping.obligations().into_iter().chain(own).collect(),
            seed: self.seed,
            passed: names(&has_passed).len(),
            failed: failures.len(),
            skipped: skipped.len(),
            not_run: not_run.len(),
            skips: reasons(vec![
                (skip.unwrap_or_default().to_owned(), skipped),
                ("an earlier test ended the process".to_owned(), not_run),
            ]),
            failures,
            known_differences: reasons(differences.collect()),
            unread_variables: unread
                .map(|it| machine.variables[it].name.clone())
                .collect(),
            coverage: coverage.collect(),
            limits: incomplete.map(|it| it.diagnostic.message).collect(),
        }
    }
}

/// Reads what the test harness prints. `module` ends in `::`.
fn results<'a>(printed: &'a str, log: &str, module: &str) -> Results<'a> {
    let mut results = Results::new();
    let mut pieces = printed.split("\ntest ").skip(1).peekable();
    while let Some(piece) = pieces.next() {
        let Some((path, rest)) = piece.split_once(" ... ") else {
            continue;
        };
        let Some((_, name)) = path.rsplit_once(module) else {
            continue;
        };
        // What a test's child process prints comes before the verdict.
        let lines = rest.lines().take_while(|it| *it != "failures:");
        let failure = match lines.filter(|it| !it.is_empty()).last() {
            // After a verdict the harness always has more to say.
            Some(verdict) if verdict.ends_with("ok") && pieces.peek().is_some() => None,
            _ => {
                let section = printed.split_once(&format!("---- {path} stdout ----\n"));
                let halt = log.find("orhalt: halting").map(|at| &log[at..]);
                let text = section
                    .map(|it| it.1)
                    .or(halt)
                    .unwrap_or("it failed, and the process ended");
                let is_own = |it: &&str| {
                    !["---- ", "failures:", "note: run with", "error: test failed"]
                        .iter()
                        .any(|end| it.starts_with(end))
                };
                let words = text
                    .lines()
                    .take_while(is_own)
                    .flat_map(str::split_whitespace);
                Some(Vec::from_iter(words).join(" "))
            }
        };
        // One module can be a part of several test programs, and must pass in each.
        let known = results.entry(name).or_default();
        *known = known.take().or(failure);
    }
    results
}

#[cfg(test)]
mod tests {
    use super::results;

    #[test]
    fn a_test_passes_only_if_the_harness_goes_on_after_it() {
        let printed = "running 2 tests\ntest m::a ... noise\nok\ntest m::b ... connect ok\n";
        let found = results(printed, "", "m::");
        assert_eq!((found["a"].is_some(), found["b"].is_some()), (false, true));
        let whole = format!("{printed}ok\n\ntest result: ok.");
        assert_eq!(results(&whole, "", "m::")["b"], None);
    }
}
