//! `cargo obligations policy`, as far as it needs no compiler.

use anyhow::{Context, anyhow, bail, ensure};
use clap::Subcommand;
use orhalt_frontend::Request;
use orhalt_obligations::Remark;
use orhalt_policy::apply;
use orhalt_policy::explain;
use orhalt_policy::ltl::{Dialect, Formula};

use super::files::Files;
use crate::console::Console;
use crate::{Exit, report, stored};

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Offline(Offline),
    /// Run each policy's back ends, and report only on the policies
    Verify,
}

#[derive(Debug, Subcommand)]
pub enum Offline {
    /// Write the annotations and the monitors that the policies ask for, and remove any others
    Apply {
        /// Print the changes, and make none
        #[arg(long)]
        diff: bool,
        /// Make no change, and exit with 1 if one is needed
        #[arg(long)]
        check: bool,
    },
    /// Print each level of a policy, and how it follows from the one before
    Explain {
        /// Only the policy that is enforced under this name
        policy: Option<String>,
        /// Print the configuration and the automata for Graphviz
        #[arg(long)]
        dot: bool,
    },
    /// Print a Büchi automaton in the HOA format
    Automaton {
        /// In Spot's syntax
        #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
        ltl: String,
    },
}

impl Offline {
    pub fn run(&self, request: &Request, console: &Console) -> anyhow::Result<Exit> {
        match self {
            Self::Apply { diff, check } => return apply(read(request)?, *diff, *check, console),
            Self::Explain { policy, dot } => {
                console.print_verbatim(&explained(&read(request)?, policy.as_deref(), *dot)?)?;
            }
            Self::Automaton { ltl } => console.print_verbatim(&automaton(ltl)?)?,
        }
        Ok(Exit::Success)
    }
}

fn read(request: &Request) -> anyhow::Result<Vec<Files>> {
    let (root, members) = orhalt_frontend::list_members(request).map_err(|it| anyhow!("{it}"))?;
    let selected = members.iter().filter(|it| it.is_selected);
    (selected.map(|it| Files::read(&root, it, &mut Vec::new()))).collect()
}

fn apply(mut all: Vec<Files>, diff: bool, check: bool, console: &Console) -> anyhow::Result<Exit> {
    let (mut edits, mut names) = (Vec::new(), Vec::new());
    for files in &mut all {
        if files.enforcements.is_empty() && files.member.runtime.is_none() {
            continue;
        }
        for edit in files.plan().map_err(|it| files.fault(&it))? {
            if diff {
                console.print_verbatim(&edit.diff(&files.root))?;
            }
            names.push(files.name_of(&edit.path));
            edits.push(edit);
        }
        for Remark {
            location, message, ..
        } in &files.unenforced
        {
            console.warn(&format!("{}:{}: {message}", location.file, location.line));
        }
        // The row fails too, but this is the time to hear of it.
        let vacuities = files
            .enforcements
            .iter()
            .flat_map(|it| &it.refinement.vacuities);
        for vacuity in vacuities.filter(|it| it.waiver.is_none()) {
            let at = files.locate(vacuity.span);
            console.warn(&format!("{}:{}: {}", at.file, at.line, vacuity.message));
        }
    }
    if edits.is_empty() {
        match all.iter().any(|it| !it.enforcements.is_empty()) {
            true => console.status("Unchanged", "the source is as the policies ask"),
            false => console.warn(&format!("{:#}", super::none_enforced())),
        }
    } else if check {
        console.error(&anyhow!(
            "the source is not as the policies ask:\n  {}\nhelp: run `cargo obligations policy apply`",
            names.join("\n  ")
        ));
        return Ok(Exit::Unmet);
    } else if !diff {
        apply::commit(&edits).context("no file was changed")?;
        for (edit, name) in edits.iter().zip(names) {
            let verb = match (&edit.before, &edit.after) {
                (None, _) => "Created",
                (_, None) => "Removed",
                _ => "Changed",
            };
            console.status(verb, &name);
        }
    }
    Ok(Exit::Success)
}

fn explained(all: &[Files], wanted: Option<&str>, dot: bool) -> anyhow::Result<String> {
    let each = all
        .iter()
        .flat_map(|files| files.enforcements.iter().map(move |it| (files, it)));
    let names = Vec::from_iter(each.clone().map(|it| &*it.1.refinement.policy.text));
    ensure!(!names.is_empty(), super::none_enforced());
    let wanted = wanted.map(|it| it.trim_start_matches(orhalt_policy::generate::PREFIX));
    if let Some(wanted) = wanted.filter(|it| !names.contains(it)) {
        let help = stored::suggest(wanted, names.iter().copied());
        let help = help.unwrap_or_else(|| format!("those enforced are `{}`", names.join("`, `")));
        bail!("no policy `{wanted}` is enforced\nhelp: {help}");
    }
    let chosen = each.filter(|it| wanted.is_none_or(|name| name == it.1.refinement.policy.text));
    let texts = chosen.map(|(files, it)| {
        let mut sources = files.sources.clone();
        (sources.0.iter_mut()).for_each(|it| it.path = files.name_of(&it.path).into());
        match dot {
            true => explain::dot(it),
            false => report::plain(&explain::text(it, &sources)),
        }
    });
    Ok(Vec::from_iter(texts).join("\n"))
}

fn automaton(text: &str) -> anyhow::Result<String> {
    let formula = Formula::parse(text, Dialect::Spot).map_err(|error| {
        let column = text[..error.range.start].chars().count() + 1;
        anyhow!("cannot read the formula at character {column}: {error}")
    })?;
    Ok(formula.hoa()?)
}
