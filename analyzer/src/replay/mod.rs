//! Runs counterexamples against the compiled code.
//!
//! Each becomes a `#[test]` that fails while the fault is there. The tests are put into a copy of the
//! sources, each in the module of its function, which is how they reach what is private.

pub mod call;
mod place;
pub mod runner;
pub mod test;

use std::fmt::Write;

use clap::Args;
use orhalt_ir::{Name, Program};
use orhalt_obligations::{Finding, Row};
use orhalt_prover::Effects;
use orhalt_prover::index::Index;
use serde::Serialize;

use crate::arguments::Options;
use crate::console::Console;
use crate::output::Format;
use crate::report::{self, Report};
use runner::{Build, End, TIME_LIMIT};
use test::{Names, Test};

#[derive(Debug, Args)]
pub struct Arguments {
    /// Only for this obligation
    obligation: Option<String>,
    /// Only for the function whose path ends so
    function: Option<String>,
    /// Print each as a `#[test]`, and run none
    #[arg(long)]
    print: bool,
}

/// What came of one counterexample.
#[derive(Serialize)]
struct Replay<'a> {
    function: &'a str,
    obligation: &'a str,
    outcome: Outcome,
    /// What the test said as it failed, or why it was not run.
    message: String,
    test: Option<Test>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Outcome {
    Confirmed,
    NotReproduced,
    NotRun,
}

/// Says whether every counterexample that was run is real.
pub fn run(
    arguments: &Arguments,
    options: &Options,
    program: &Program,
    report: &Report,
    console: &Console,
) -> anyhow::Result<bool> {
    let mut rows: Vec<&Row> = match &arguments.obligation {
        Some(obligation) => report::select(report, obligation, arguments.function.as_deref())?,
        None => report.rows.selected().collect(),
    };
    rows.retain(|row| row.counterexample().is_some());
    let request = options.request(None);
    let scratch = (!rows.is_empty()).then(|| orhalt_frontend::Scratch::new(&request));
    let scratch = scratch
        .transpose()
        .map_err(|error| anyhow::anyhow!("{error}"))?;

    let (index, mut names) = (Index::new(program), Names::default());
    let mut replays: Vec<Replay<'_>> = Vec::new();
    for (row, scratch) in rows.iter().filter_map(|row| Some((row, scratch.as_ref()?))) {
        let test = Test::of_counterexample((program, &index), row, scratch.root(), &mut names);
        replays.push(Replay {
            function: &row.finding.function,
            obligation: &row.finding.obligation,
            outcome: Outcome::NotRun,
            message: test
                .as_ref()
                .err()
                .map(ToString::to_string)
                .unwrap_or_default(),
            test: test.ok(),
        });
    }
    let mut build = Build::Succeeded;
    if let Some(scratch) = scratch.filter(|_| !arguments.print) {
        let effects = Effects::new(program);
        let mut due = Vec::from_iter(rows.iter().zip(&mut replays));
        due.retain_mut(|(row, replay)| {
            if replay.test.is_some() {
                replay.message = outside_effect(&effects, &row.finding).unwrap_or_default();
            }
            replay.message.is_empty()
        });
        let tests = Vec::from_iter(due.iter().flat_map(|(_, it)| &it.test));
        let ends;
        (build, ends) = runner::run(&scratch, &request, &tests)?;
        for ((row, replay), end) in due.into_iter().zip(ends) {
            (replay.outcome, replay.message) = judge(end, test::expected(row));
        }
    }
    console.print(&match options.format() {
        Format::Json => {
            serde_json::to_string_pretty(&serde_json::json!({ "format": 1, "replays": replays }))?
                + "\n"
        }
        _ if arguments.print => tests(&replays),
        _ => table(&replays),
    })?;
    anyhow::ensure!(build == Build::Succeeded, "none of the tests compiles");
    Ok(replays
        .iter()
        .all(|it| it.outcome != Outcome::NotReproduced))
}

/// Why the function of a row must not be run, if it must not.
pub fn outside_effect(effects: &Effects<'_>, row: &Finding) -> Option<String> {
    let effect = effects.of(&Name::new(row.id.function.as_str()))?;
    let (file, line) = (effect.location.file, effect.location.line);
    Some(format!(
        "it may have outside effects: {}, at {file}:{line}",
        effect.message
    ))
}

/// `expected` is what the test must say as it fails.
fn judge(end: End, expected: &str) -> (Outcome, String) {
    let unlike = |how: String| (Outcome::NotReproduced, format!("its test {how}"));
    match end {
        End::NotRun(why) => (Outcome::NotRun, why),
        End::Passed => unlike("passed".to_owned()),
        End::TimedOut => unlike(format!("did not end in {TIME_LIMIT:?}")),
        End::Failed(status, log) => match log.find(expected) {
            Some(start) => (Outcome::Confirmed, runner::message(&log[start..])),
            None => unlike(format!(
                "failed in another way ({status}): {}",
                runner::message(&log)
            )),
        },
    }
}

fn tests(replays: &[Replay<'_>]) -> String {
    let texts = replays.iter().map(|replay| match &replay.test {
        Some(test) => format!(
            "// Put this after line {} of {}.\n{}",
            test.line,
            one_line(&test.file),
            test.text
        ),
        None => format!(
            "// {}\n",
            one_line(&format!(
                "{} {}: {}",
                replay.function, replay.obligation, replay.message
            ))
        ),
    });
    texts.collect::<Vec<_>>().join("\n")
}

fn table(replays: &[Replay<'_>]) -> String {
    let outcomes = [
        (Outcome::Confirmed, "confirmed"),
        (Outcome::NotReproduced, "not reproduced"),
        (Outcome::NotRun, "not run"),
    ];
    let mut text = String::new();
    let counts = outcomes.map(|(outcome, word)| {
        let own = || replays.iter().filter(|it| it.outcome == outcome);
        for it in own() {
            let _ = writeln!(
                text,
                "{word}: `{}` of `{}`\n    {}",
                one_line(it.obligation),
                it.function,
                one_line(&it.message)
            );
        }
        format!("{} {word}", own().count())
    });
    let noun = if replays.len() == 1 {
        "counterexample"
    } else {
        "counterexamples"
    };
    format!("{text}{} {noun}: {}\n", replays.len(), counts.join(", "))
}

/// Users' text, with nothing in it that ends a comment or that a terminal would act on.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
