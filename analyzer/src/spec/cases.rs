//! `cargo obligations tests FILE`: generates the tests, and says what they cover.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use orhalt_machine::cases::{self, Criterion, Goal, Status, Suite};
use orhalt_machine::{Finding, Machine, Severity, generate};
use orhalt_policy::syntax::counted;
use serde_json::json;

use super::files::Files;
use super::{Target, check, generated, run, solving, vectors};
use crate::arguments::Options;
use crate::console::Console;
use crate::output::Format;
use crate::{Exit, testing};

/// Of the lines that count a row's paths.
const MOST_ROWS: usize = 40;

pub fn run(
    file: &Path,
    arguments: &testing::Arguments,
    options: &Options,
    console: &Console,
) -> anyhow::Result<Exit> {
    let (
        Target {
            mapping,
            out,
            check,
        },
        format,
    ) = (&arguments.target, options.format());
    let is_rust = format == Format::Human;
    ensure!(
        is_rust || !(arguments.run || *check),
        "`--run` and `--check` are for tests in Rust, so they take no `--format`"
    );
    ensure!(
        !arguments.run || (out.is_some() && !check),
        "`--run` needs `--out`, to say where in your package the tests go, and no `--check`"
    );
    let mut files = Files::default();
    let machine = files.machine(file)?;
    let mapping = files.mapping(&machine, file, mapping.as_deref())?;
    if let Some(out) = out.as_ref().filter(|_| is_rust) {
        ensure!(
            mapping.tests.is_some(),
            "tests in a file of their own need a mapping with `[tests]`, to say what they test\n\
             help: write `{}`, or leave out `--out` and put the output after the generated step function",
            file.with_extension("mapping.toml").display()
        );
        if *check {
            return generated::check(out, &files, console);
        }
    }
    let observed = mapping
        .observed()
        .filter(|_| is_rust)
        .unwrap_or_else(|| machine.results());
    let settings = cases::Options {
        seed: arguments.seed,
        depth: arguments.depth.depth.into(),
        observed: &observed,
        has_mutants: !arguments.no_mutants,
        progress: &|it| console.status("Searching", it),
        differences: if is_rust { mapping.differences() } else { &[] },
    };
    let (mut findings, suite) = solving(options, |solver| {
        let findings = orhalt_machine::check::consistency(&machine, solver);
        (findings, cases::generate(&machine, solver, &settings))
    })?;
    // No test expects anything where the tables have a gap or an overlap.
    findings
        .iter_mut()
        .for_each(|it| it.severity = Severity::Warning);
    findings.extend(suite.findings());
    let is_complete =
        !suite.tests.is_empty() && findings.iter().all(|it| it.severity == Severity::Warning);
    let vectors = match format {
        Format::Json => {
            let document = json!({
                "format": 1,
                "machine": machine.name,
                "seed": arguments.seed,
                "complete": is_complete,
                "findings": Vec::from_iter(findings.iter().map(|it| check::finding(&files, Some(&machine), it))),
            });
            Some(vectors::json(&machine, &suite, &files, document))
        }
        Format::Csv => Some(vectors::csv(&machine, &suite)),
        _ => None,
    };
    console.print_aside(&(files.render(Some(&machine), &findings) + &summary(&machine, &suite)));
    let (module, code) = match is_rust {
        true => generate::tests(&machine, &mapping, &suite),
        false => Default::default(),
    };
    match (vectors, out) {
        (Some(text), Some(out)) => save(out, &text, &files)?,
        (Some(text), None) => console.print_verbatim(&text)?,
        (None, _) => generated::deliver(&code, out.as_deref(), &files, console)?,
    }
    if !is_complete {
        let why = incompleteness(&suite, &findings);
        match arguments.allow_incomplete {
            true => console.warn(&why.to_string()),
            false => console.error(&why),
        }
    }
    let has_passed = match out.as_ref().filter(|_| arguments.run) {
        Some(out) => {
            let job = run::Job {
                machine: &machine,
                mapping: &mapping,
                suite: &suite,
                files: &files,
                out,
                module: &module,
                seed: arguments.seed,
            };
            job.run(&options.request(None), console)?
        }
        None => true,
    };
    let is_enough = is_complete || (arguments.allow_incomplete && !suite.tests.is_empty());
    Ok(if is_enough && has_passed {
        Exit::Success
    } else {
        Exit::Unmet
    })
}

fn save(out: &Path, text: &str, files: &Files) -> anyhow::Result<()> {
    let is_input =
        |it: &orhalt_policy::Source| fs::canonicalize(&it.path).ok() == fs::canonicalize(out).ok();
    ensure!(
        !files.0.0.iter().any(is_input),
        "`{}` is an input, and is left as it is",
        out.display()
    );
    ensure!(
        out.extension().is_none_or(|it| it != "rs"),
        "`{}` is for Rust, and is left as it is",
        out.display()
    );
    fs::write(out, text).with_context(|| format!("cannot write `{}`", out.display()))
}

fn incompleteness(suite: &Suite, findings: &[Finding]) -> anyhow::Error {
    let goals = suite
        .goals
        .iter()
        .filter(|it| matches!(it.status, Status::Incomplete(_)));
    match findings
        .iter()
        .any(|it| it.severity == Severity::Incomplete)
    {
        true => anyhow!(
            "the tests are incomplete: {} reached a limit\nhelp: look further with `--depth`, or pass `--allow-incomplete`",
            counted(goals.count(), "goal")
        ),
        false => anyhow!(
            "there is no test, since the machine has no run or no result\nhelp: see what `spec check` says"
        ),
    }
}

/// How many goals are covered, infeasible, unspecified and incomplete.
fn tally<'a>(goals: impl Iterator<Item = &'a Goal>) -> [usize; 4] {
    goals.fold([0; 4], |mut counts, goal| {
        counts[match goal.status {
            Status::Covered(_) => 0,
            Status::Infeasible => 1,
            Status::Unspecified => 2,
            Status::Incomplete(_) => 3,
        }] += 1;
        counts
    })
}

pub fn by_criterion(suite: &Suite) -> BTreeMap<Criterion, Vec<&Goal>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    (suite.goals.iter()).for_each(|it| groups.entry(it.criterion).or_default().push(it));
    groups
}

fn summary(machine: &Machine, suite: &Suite) -> String {
    let mut text = format!(
        "{} for `{}`\n",
        counted(suite.tests.len(), "test"),
        machine.name
    );
    text += "covered  infeasible  unspecified  incomplete  goals\n";
    let mut line = |[covered, infeasible, unspecified, incomplete]: [usize; 4], label: &str| {
        let _ = writeln!(
            text,
            "{covered:>7}  {infeasible:>10}  {unspecified:>11}  {incomplete:>10}  {label}"
        );
    };
    for (criterion, goals) in by_criterion(suite) {
        line(tally(goals.iter().copied()), criterion.plural());
        let rows = Vec::from_iter(goals.chunk_by(|a, b| a.effect == b.effect));
        if matches!(criterion, Criterion::Path | Criterion::Transition) && rows.len() <= MOST_ROWS {
            for row in rows {
                line(tally(row.iter().copied()), &format!("  {}", row[0].effect));
            }
        }
    }
    text
}
