//! `spec check` and `spec simulate`, and their two formats.

use std::fmt::Write;
use std::path::Path;

use orhalt_machine::check::{self, Checked, Verdict};
use orhalt_machine::{Finding, Machine, Severity, Witness, scenario};
use orhalt_policy::syntax::counted;
use serde_json::{Value, json};

use super::files::Files;
use super::{solving, vectors};
use crate::Exit;
use crate::arguments::Options;
use crate::console::Console;
use crate::output::Format;

pub fn check(
    file: &Path,
    depth: usize,
    options: &Options,
    console: &Console,
) -> anyhow::Result<Exit> {
    let mut files = Files::default();
    let (machine, checked) = match files.resolve(file)? {
        Ok(machine) => {
            let checked = solving(options, |it| check::check(&machine, it, depth))?;
            (Some(machine), checked)
        }
        Err(findings) => (
            None,
            Checked {
                findings,
                assertions: Vec::new(),
            },
        ),
    };
    let (machine, findings) = (machine.as_ref(), &checked.findings);
    let assumed = machine
        .iter()
        .flat_map(|it| &it.assumptions)
        .filter(|it| !it.is_range);
    let assumed = Vec::from_iter(assumed.map(|it| it.name.as_str()));
    let verdicts = checked.assertions.iter().map(|it| match it.verdict {
        Verdict::Proved(how) => (it, "proved", Some(how)),
        Verdict::Refuted => (it, "refuted", None),
        Verdict::Incomplete => (it, "incomplete", None),
    });
    if options.format() == Format::Json {
        let assertions = verdicts.map(|(it, status, how)| {
            let at = files.locate(it.span);
            json!({ "name": it.name, "status": status, "how": how, "file": at.file, "line": at.line })
        });
        let document = json!({
            "format": 1,
            "machine": machine.map(|it| &it.name),
            "outcome": outcome(findings),
            "findings": Vec::from_iter(findings.iter().map(|it| finding(&files, machine, it))),
            "assertions": Vec::from_iter(assertions),
            "assumptions": assumed,
        });
        console.print_verbatim(&format!("{document:#}\n"))?;
        return Ok(exit(findings));
    }
    let mut text = files.render(machine, findings);
    for (assertion, status, how) in verdicts {
        let line = format!(
            "{status:>10}  {} {}",
            assertion.title,
            how.unwrap_or_default()
        );
        let _ = writeln!(text, "{}", line.trim_end());
    }
    if !assumed.is_empty() {
        let _ = writeln!(text, "{:>10}  `{}`", "assumed", assumed.join("`, `"));
    }
    console.print(&format!("{text}{}\n", summary(findings)))?;
    Ok(exit(findings))
}

pub fn simulate(
    file: &Path,
    scenario: &Path,
    is_json: bool,
    console: &Console,
) -> anyhow::Result<Exit> {
    let mut files = Files::default();
    let (machine, source) = (files.machine(file)?, files.read(scenario)?);
    let played = scenario::play(&machine, source, &files.0.get(source).text);
    let played = played.map_err(|it| files.fault(it.diagnostic))?;
    let (numbers, findings): (Vec<usize>, Vec<Finding>) = played.findings.into_iter().unzip();
    if is_json {
        let each = findings.iter().zip(numbers).map(|(it, step)| {
            let mut value = finding(&files, Some(&machine), it);
            value["step"] = step.into();
            value
        });
        let document = json!({
            "format": 1,
            "machine": machine.name,
            "outcome": outcome(&findings),
            "steps": vectors::steps(&machine, &played.steps),
            "findings": Vec::from_iter(each),
        });
        console.print_verbatim(&format!("{document:#}\n"))?;
    } else {
        let (steps, faults) = (
            scenario::written(&machine, &played.steps),
            files.render(Some(&machine), &findings),
        );
        console.print(&format!("{steps}\n{faults}{}\n", summary(&findings)))?;
    }
    Ok(exit(&findings))
}

fn count(findings: &[Finding], severity: Severity) -> usize {
    findings.iter().filter(|it| it.severity == severity).count()
}

fn outcome(findings: &[Finding]) -> &'static str {
    match [Severity::Error, Severity::Incomplete].map(|it| count(findings, it)) {
        [0, 0] => "passed",
        [0, _] => "incomplete",
        _ => "failed",
    }
}

fn exit(findings: &[Finding]) -> Exit {
    match findings.iter().all(|it| it.severity == Severity::Warning) {
        true => Exit::Success,
        false => Exit::Unmet,
    }
}

fn summary(findings: &[Finding]) -> String {
    let mut parts = vec![counted(count(findings, Severity::Error), "error")];
    parts.push(counted(count(findings, Severity::Warning), "warning"));
    let undecided = count(findings, Severity::Incomplete);
    parts.extend((undecided > 0).then(|| format!("{undecided} undecided")));
    format!("{}: {}", outcome(findings), parts.join(", "))
}

pub fn finding(files: &Files, machine: Option<&Machine>, finding: &Finding) -> Value {
    let at = finding.diagnostic.span.map(|it| files.locate(it));
    let (mut witness, mut trace, mut written) = (Value::Null, Value::Null, None);
    match finding.witness.as_ref().zip(machine) {
        Some((Witness::Values(values), machine)) => {
            let each = values.iter().map(|(read, value)| {
                (
                    machine.show_read(*read),
                    vectors::value(machine, read.0, Some(*value)),
                )
            });
            witness = Value::Object(each.collect());
        }
        Some((Witness::Trace(steps), machine)) => {
            (trace, written) = (
                vectors::steps(machine, steps),
                Some(scenario::abridged(machine, steps)),
            );
        }
        None => {}
    }
    json!({
        "code": finding.code,
        "severity": match finding.severity {
            Severity::Warning => "warning",
            Severity::Incomplete => "incomplete",
            Severity::Error => "error",
        },
        "message": finding.diagnostic.message,
        "file": at.as_ref().map(|it| &it.file),
        "line": at.as_ref().map(|it| it.line),
        "column": at.as_ref().map(|it| it.column),
        "help": finding.diagnostic.help,
        "witness": witness,
        "trace": trace,
        "scenario": written,
    })
}
