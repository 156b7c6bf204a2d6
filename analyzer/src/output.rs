//! Which formats a run writes, and where.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use orhalt_frontend::Request;

use crate::cargo;
use crate::console::Console;
use crate::report::{self, Report};
use crate::watch::is_input;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Sarif,
    Junit,
    Github,
    Markdown,
    Csv,
    Html,
    Cargo,
}

/// A report that goes to a file.
#[derive(Clone, Debug)]
pub struct Output {
    format: Format,
    pub file: PathBuf,
}

impl Output {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, file) = (text.split_once('='))
            .filter(|(_, file)| !file.is_empty())
            .ok_or("expected FORMAT=FILE, such as html=report.html")?;
        let format = Format::from_str(name, false).map_err(|_| {
            let known = Format::value_variants().iter();
            let known = known.filter_map(|it| Some(it.to_possible_value()?.get_name().to_owned()));
            let known = Vec::from_iter(known).join(", ");
            format!("`{name}` is no format; the formats are {known}")
        })?;
        let file = file.into();
        Ok(Self { format, file })
    }

    fn context(&self) -> String {
        format!("cannot write the report to `{}`", self.file.display())
    }
}

/// Fails before a long analysis where it can, and changes no file that exists.
pub fn prepare(outputs: &[Output], baseline: Option<&Path>) -> anyhow::Result<()> {
    for (at, output) in outputs.iter().enumerate() {
        let check = || {
            let file = &output.file;
            let is_repeated = outputs[..at].iter().any(|it| it.file == *file);
            ensure!(!is_repeated, "`--output` names it twice");
            ensure!(!file.is_dir(), "it is a directory");
            ensure!(
                !is_input(file) && !fs::canonicalize(file).is_ok_and(|it| is_input(&it)),
                "it is an input of the analysis"
            );
            ensure!(
                !baseline.is_some_and(|it| is_same(it, file)),
                "it is the baseline, which would then forgive whatever this run finds"
            );
            Ok(fs::create_dir_all(file.parent().unwrap_or(Path::new("")))?)
        };
        check().with_context(|| output.context())?;
    }
    Ok(())
}

/// Whether two paths lead to one file that exists.
fn is_same(one: &Path, other: &Path) -> bool {
    matches!([one, other].map(fs::canonicalize), [Ok(one), Ok(other)] if one == other)
}

pub fn save(outputs: &[Output], report: &Report, request: &Request) -> anyhow::Result<()> {
    for output in outputs {
        let is_evidence = report.evidence().any(|it| is_same(&it, &output.file));
        ensure!(
            !is_evidence,
            "{}: it is the evidence of a sign-off",
            output.context()
        );
    }
    for output in outputs {
        let mut text = render(output.format, report, request);
        if output.format == Format::Human {
            text = report::plain(&text);
        }
        // Not by renaming, which would replace a link, a pipe or a file that CI has mounted.
        fs::write(&output.file, text).with_context(|| output.context())?;
    }
    Ok(())
}

pub fn print(
    format: Format,
    report: &Report,
    request: &Request,
    console: &Console,
) -> anyhow::Result<()> {
    let text = render(format, report, request);
    match format {
        Format::Human => console.print(&text),
        _ => console.print_verbatim(&text),
    }
}

pub fn render(format: Format, report: &Report, request: &Request) -> String {
    let rows: Vec<_> = report.rows.selected().collect();
    match format {
        Format::Human => report::human(report, &rows),
        Format::Json => report::json(report, &rows),
        Format::Sarif => report::sarif(report, &rows),
        Format::Junit => report::junit(report, &rows),
        Format::Github => report::github(report, &rows),
        Format::Markdown => report::markdown(report, &rows),
        Format::Csv => report::csv(report, &rows),
        Format::Html => report::html(report, &rows, revision(report).as_deref()),
        Format::Cargo => report::messages(report, &rows, &cargo::members(request)),
    }
}

/// The workspace's commit, which ends in `-dirty` if a tracked file differs from it.
fn revision(report: &Report) -> Option<String> {
    let mut git = Command::new("git");
    git.args([
        "describe",
        "--always",
        "--dirty",
        "--abbrev=12",
        "--exclude=*",
    ]);
    let git = git
        .current_dir(report.sources.path(""))
        .stdin(Stdio::null());
    let output = git.output().ok().filter(|it| it.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Tells an editor that the analysis could not run. Silence would read as success there.
pub fn print_failure(error: &anyhow::Error, request: &Request, console: &Console) {
    let root = cargo::workspace_root(request).unwrap_or_default();
    let text = report::failure(&format!("{error:#}"), root, &cargo::members(request));
    // The error is on standard error as well.
    let _ = console.print_verbatim(&text);
}
