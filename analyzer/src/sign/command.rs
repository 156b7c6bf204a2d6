//! `cargo obligations sign`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, bail, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use orhalt_frontend::Loaded;
use orhalt_obligations::{Row, Status};

use super::atlas::Atlas;
use super::describe::Describer;
use super::file::{Entry, NAME, Subject, printable};
use super::{lemmas, outside, subject_of, write};
use crate::case::Requirements;
use crate::console::Console;
use crate::report::{self, Report};

#[derive(Debug, Args)]
#[group(skip)]
pub struct Arguments {
    /// Its name, as in the attribute
    obligation: String,
    /// The function whose path ends so, where several owe the obligation
    #[arg(long, value_name = "PATH")]
    function: Option<String>,
    /// Why the obligation holds
    #[arg(long, value_name = "TEXT", value_parser = not_empty)]
    reason: String,
    /// A file in the workspace that supports the reason; a change to it ends the sign-off
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(existing))]
    evidence: Option<PathBuf>,
    /// Who vouches for it [default: git's user, or else the login name]
    #[arg(long, value_name = "NAME", value_parser = not_empty)]
    by: Option<String>,
}

fn not_empty(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("it must not be empty"),
        text => Ok(text.replace("\r\n", "\n")),
    }
}

fn existing(path: PathBuf) -> Result<PathBuf, String> {
    match fs::metadata(&path) {
        Ok(metadata) if metadata.is_file() => Ok(path),
        Ok(_) => Err("it is not a file".to_owned()),
        Err(error) => Err(format!("cannot read it: {error}")),
    }
}

pub fn run(
    arguments: &Arguments,
    loaded: &Loaded,
    requirements: &Requirements,
    report: &Report,
    console: &Console,
) -> anyhow::Result<()> {
    let root = &loaded.workspace_root;
    let subject = choose(arguments, report)?;
    let evidence = arguments.evidence.as_ref().map(|it| within(root, it));
    let evidence = evidence.transpose()?;
    let by = arguments
        .by
        .clone()
        .or_else(|| git_user(root))
        .or_else(login);
    let by =
        by.context("cannot tell who is signing\nhelp: pass `--by NAME`, or set git's `user.name`")?;

    let describer = Describer::new(Atlas::new(loaded)?);
    let clauses = &super::clauses(&loaded.program)[&subject];
    let mut cover = super::cover(&describer, requirements, clauses)?;
    if let Some(name) = &evidence {
        super::add_evidence(&mut cover, root, name)
            .with_context(|| format!("cannot read the evidence `{name}`"))?;
    }
    let now = humantime::format_rfc3339_seconds(SystemTime::now());
    let entry = Entry {
        package: subject.package.clone(),
        function: subject.function.clone(),
        obligation: subject.obligation.clone(),
        by,
        date: now.to_string().parse()?,
        reason: arguments.reason.clone(),
        evidence,
        lemmas: lemmas::offered(report, &subject),
        covers: cover.stored().into_iter().collect(),
    };
    let place = match write::record(root, &entry, console)? {
        true => "replacing its entry in",
        false => "in",
    };
    let by = printable(&entry.by);
    console.status("Signed", &format!("{subject} as {by}, {place} {NAME}"));
    Ok(())
}

/// The one row that the arguments mean, if it can be signed.
fn choose(arguments: &Arguments, report: &Report) -> anyhow::Result<Subject> {
    let function = arguments.function.as_deref();
    let mut rows = report::select(report, &arguments.obligation, function)?;
    // A whole name can also be the end of a longer one.
    prefer(&mut rows, |it| Some(&*it.finding.function) == function);
    prefer(&mut rows, |it| {
        it.finding.obligation == arguments.obligation
    });
    prefer(&mut rows, |it| {
        !matches!(it.status, Status::Proved | Status::Checked)
    });

    let subjects = BTreeSet::from_iter(rows.iter().map(|it| subject_of(&it.finding)));
    let needs_none = |it: &&Row| matches!(it.status, Status::Proved | Status::Checked);
    if subjects.len() > 1 {
        let line = |Row {
                        finding, status, ..
                    }: &Row| {
            let (obligation, function) = (printable(&finding.obligation), &finding.function);
            format!("\n  `{obligation}` of `{function}` is {status}")
        };
        let list = String::from_iter(rows.iter().copied().map(line));
        ensure!(
            !rows.iter().all(needs_none),
            "no matching row needs a sign-off:{list}"
        );
        bail!(
            "several rows match, and each needs its own reason:{list}\n\
             help: choose one with `--function`, or its package with `-p`"
        );
    }
    let subject = subjects.into_iter().next().context("no row matches")?;
    for row in rows {
        match (row.status, row.counterexample()) {
            (Status::Proved, _) => bail!("{subject} is proved, and needs no sign-off"),
            (Status::Checked, _) => {
                bail!("{subject} is checked at run time, and needs no sign-off")
            }
            _ if row.finding.meaning.policy.is_some() => bail!(
                "{subject} is about the whole program, and cannot be signed\n\
                 help: enforce it with `monitor`, alone or under `EITHER`"
            ),
            (Status::Refuted, example) => {
                let failure = example.map(|it| format!(": {}", printable(&it.failure.message)));
                bail!(
                    "{subject} is refuted, and cannot be signed{}\n\
                     help: `cargo obligations explain` shows the input; correct the code or the \
                     obligation",
                    failure.unwrap_or_default()
                )
            }
            _ if !row.can_be_signed() => bail!(
                "{subject} gives out a `&mut` to a field, and cannot be signed: whether it holds \
                 depends on every caller\n\
                 help: give out a shared reference, and offer a method that makes the change"
            ),
            (Status::Open | Status::Stale | Status::Signed, _) => {}
        }
    }
    Ok(subject)
}

/// Keeps the rows that pass the test, unless none does.
fn prefer(rows: &mut Vec<&Row>, test: impl Fn(&Row) -> bool) {
    if rows.iter().any(|it| test(it)) {
        rows.retain(|it| test(it));
    }
}

/// The name of the evidence in every checkout of the workspace.
fn within(root: &Path, file: &Path) -> anyhow::Result<String> {
    let (root, absolute) = (fs::canonicalize(root)?, fs::canonicalize(file)?);
    let Ok(relative) = absolute.strip_prefix(&root) else {
        bail!(
            "the evidence `{}` is outside the workspace, where other checkouts cannot find it\n\
             help: copy it into `{}`",
            file.display(),
            root.display()
        );
    };
    let name = outside::portable(relative);
    ensure!(name != NAME, "`{NAME}` cannot be its own evidence");
    Ok(name)
}

fn git_user(root: &Path) -> Option<String> {
    let setting = |key| {
        let mut git = Command::new("git");
        git.args(["config", "--get", key]).current_dir(root);
        let output = git.stdin(Stdio::null()).output().ok()?;
        not_empty(&String::from_utf8_lossy(&output.stdout)).ok()
    };
    match (setting("user.name"), setting("user.email")) {
        (Some(name), Some(email)) => Some(format!("{name} <{email}>")),
        (name, email) => name.or(email),
    }
}

fn login() -> Option<String> {
    let mut variables = ["USER", "LOGNAME", "USERNAME"].into_iter();
    variables.find_map(|it| not_empty(&env::var(it).ok()?).ok())
}
