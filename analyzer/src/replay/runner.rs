//! Builds the tests, and runs each in a process of its own, since a halt aborts.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use orhalt_frontend::{Built, Request, Scratch};
use wait_timeout::ChildExt;

use super::test::Test;
use super::{Outcome, Replay};

/// A counterexample runs for moments, so one that takes this long is not doing what was predicted.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Whether the tests could be built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    /// One at least was built, or there was none to build.
    Succeeded,
    Failed,
}

pub fn run(
    scratch: &Scratch,
    request: &Request,
    mut replays: Vec<&mut Replay<'_>>,
) -> anyhow::Result<Build> {
    // The text of each test is a file of its own. So the lines of the sources stay as they are, and
    // a compile error names the test that has it.
    let file_of = |test: &Test| {
        scratch
            .root()
            .join(format!("orhalt-replay-{}.rs", test.name))
    };
    let mut sources: BTreeMap<&str, Vec<&Test>> = BTreeMap::new();
    for test in replays.iter().flat_map(|it| &it.test) {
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
    let mut rejected = 0;
    for needs_overflow_checks in [false, true] {
        let is_due = |it: &Replay<'_>| {
            it.message.is_empty()
                && it
                    .test
                    .iter()
                    .any(|it| it.needs_overflow_checks == needs_overflow_checks)
        };
        while replays.iter().any(|it| is_due(it)) {
            match scratch
                .build_tests(request, needs_overflow_checks)
                .map_err(|error| anyhow!("{error}"))?
            {
                Built::Programs(programs) => {
                    let tests = list(&programs)?;
                    for replay in replays.iter_mut().filter(|it| is_due(it)) {
                        (replay.outcome, replay.message) =
                            replay_one(&tests, replay.test.as_ref().expect("it is due"))?;
                    }
                }
                Built::Errors(errors, log) => {
                    let mut is_ours = false;
                    for replay in replays.iter_mut().filter(|it| it.message.is_empty()) {
                        let file = replay.test.as_ref().map(file_of);
                        if let Some((file, error)) =
                            errors.iter().find(|(own, _)| Some(own) == file.as_ref())
                        {
                            (replay.message, is_ours) =
                                (format!("its test does not compile: {error}"), true);
                            fs::write(file, "")?;
                            rejected += 1;
                        }
                    }
                    if !is_ours {
                        let errors: String = errors
                            .iter()
                            .map(|(file, error)| format!("{}: {error}\n", file.display()))
                            .collect();
                        bail!(
                            "the workspace's unit tests do not build, and replay needs them\n{errors}{}",
                            log.trim_end()
                        );
                    }
                }
            }
        }
    }
    Ok(match rejected > 0 && rejected == replays.len() {
        true => Build::Failed,
        false => Build::Succeeded,
    })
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

fn replay_one(tests: &[(&Path, String)], test: &Test) -> anyhow::Result<(Outcome, String)> {
    let found = tests
        .iter()
        .find(|(_, name)| name.rsplit("::").next() == Some(&test.name));
    let Some((program, name)) = found else {
        return Ok((
            Outcome::NotRun,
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
        return Ok((
            Outcome::NotReproduced,
            format!("its test did not end in {TIME_LIMIT:?}"),
        ));
    };
    let log = String::from_utf8_lossy(&fs::read(log.path())?).into_owned();
    let said = log.find(test.expected).map(|start| &log[start..]);
    let lines = said
        .unwrap_or(&log)
        .lines()
        .map(str::trim)
        .filter(|it| !it.is_empty() && !it.starts_with("note: run with"));
    let message = lines.collect::<Vec<_>>().join(" ");
    Ok(match (status.success(), said) {
        (true, _) => (Outcome::NotReproduced, "its test passed".to_owned()),
        (false, Some(_)) => (Outcome::Confirmed, message),
        (false, None) => (
            Outcome::NotReproduced,
            format!("its test failed in another way ({status}): {message}"),
        ),
    })
}
