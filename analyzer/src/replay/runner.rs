//! Builds the tests, and runs each in a process of its own, since a halt aborts.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use orhalt_frontend::{Built, Request, Scratch};
use wait_timeout::ChildExt;

use super::test::Test;

/// The prover has run each test in moments, so one that takes this long is not doing what was predicted.
pub const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Whether the tests could be built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    /// One at least was built, or there was none to build.
    Succeeded,
    Failed,
}

/// How one test ended.
#[derive(Clone)]
pub enum End {
    Passed,
    /// With what it wrote to standard error.
    Failed(ExitStatus, String),
    TimedOut,
    /// With the reason.
    NotRun(String),
}

/// Gives the end of each test, in their order.
pub fn run(
    scratch: &Scratch,
    request: &Request,
    tests: &[&Test],
) -> anyhow::Result<(Build, Vec<End>)> {
    // The text of each test is a file of its own. So the lines of the sources stay as they are, and
    // a compile error names the test that has it.
    let file_of = |test: &Test| {
        scratch
            .root()
            .join(format!("orhalt-replay-{}.rs", test.name))
    };
    let mut sources: BTreeMap<&str, Vec<&Test>> = BTreeMap::new();
    for test in tests {
        fs::write(file_of(test), &test.text)?;
        sources.entry(&test.file).or_default().push(test);
    }
    for (file, mut tests) in sources {
        let mut source = fs::read_to_string(scratch.root().join(file))?;
        tests.sort_by_key(|it| Reverse(it.offset));
        for test in tests {
            source.insert_str(
                test.offset,
                &format!(" include!({:?});", file_of(test).display().to_string()),
            );
        }
        fs::write(scratch.root().join(file), source)?;
    }
    let (mut ends, mut rejected) = (vec![None; tests.len()], 0);
    for needs_overflow_checks in [false, true] {
        let is_due = |test: &Test, end: &Option<End>| {
            end.is_none() && test.needs_overflow_checks == needs_overflow_checks
        };
        while tests.iter().zip(&ends).any(|(test, end)| is_due(test, end)) {
            match scratch
                .build_tests(request, needs_overflow_checks)
                .map_err(|error| anyhow!("{error}"))?
            {
                Built::Programs(programs) => {
                    let built = list(&programs)?;
                    for (test, end) in tests.iter().zip(&mut ends) {
                        if is_due(test, end) {
                            *end = Some(run_one(&built, test)?);
                        }
                    }
                }
                Built::Errors(errors, log) => {
                    let earlier = rejected;
                    for (test, end) in tests.iter().zip(&mut ends).filter(|it| it.1.is_none()) {
                        let file = file_of(test);
                        if let Some((_, error)) = errors.iter().find(|(own, _)| *own == file) {
                            *end = Some(End::NotRun(format!("its test does not compile: {error}")));
                            fs::write(file, "")?;
                            rejected += 1;
                        }
                    }
                    if rejected == earlier {
                        let errors: String = errors
                            .iter()
                            .map(|(file, error)| format!("{}: {error}\n", file.display()))
                            .collect();
                        bail!(
                            "the workspace's unit tests do not build, and the new tests need them\n{errors}{}",
                            log.trim_end()
                        );
                    }
                }
            }
        }
    }
    let build = match rejected > 0 && rejected == tests.len() {
        true => Build::Failed,
        false => Build::Succeeded,
    };
    Ok((build, ends.into_iter().flatten().collect()))
}

/// What a test wrote as it failed, on one line.
pub fn message(log: &str) -> String {
    let lines = log.lines().map(str::trim);
    let lines = lines.filter(|it| !it.is_empty() && !it.starts_with("note: run with"));
    lines.collect::<Vec<_>>().join(" ")
}

/// Each test of each program.
fn list(programs: &[PathBuf]) -> anyhow::Result<Vec<(&Path, String)>> {
    let mut tests = Vec::new();
    for program in programs {
        let output = Command::new(program)
            .args(["--list", "--format=terse"])
            .stdin(Stdio::null())
            .output();
        let output = output.with_context(|| format!("cannot run `{}`", program.display()))?;
        let names = String::from_utf8_lossy(&output.stdout);
        tests.extend(
            names
                .lines()
                .filter_map(|it| Some((program.as_path(), it.strip_suffix(": test")?.to_owned()))),
        );
    }
    Ok(tests)
}

fn run_one(tests: &[(&Path, String)], test: &Test) -> anyhow::Result<End> {
    let found = tests
        .iter()
        .find(|(_, name)| name.rsplit("::").next() == Some(&test.name));
    let Some((program, name)) = found else {
        return Ok(End::NotRun(
            "its module is not part of the unit tests".to_owned(),
        ));
    };
    let log = tempfile::NamedTempFile::new()?;
    let mut child = Command::new(program)
        .args(["--exact", name, "--nocapture"])
        .env("RUST_BACKTRACE", "0")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(log.reopen()?)
        .spawn()?;
    let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
        child.kill().and_then(|()| child.wait())?;
        return Ok(End::TimedOut);
    };
    Ok(match status.success() {
        true => End::Passed,
        false => End::Failed(
            status,
            String::from_utf8_lossy(&fs::read(log.path())?).into_owned(),
        ),
    })
}
