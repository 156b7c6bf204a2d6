//! All that the theorem takes on trust, from the particular to the general.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;

use orhalt_obligations::{
    Answer, Assumption, Kind, Location, Requirement, Row, RowId, Rows, Split, Status, Verdict,
};

use super::outline::{Node, Outline};
use super::quoted;

const WRITERS: &str = "Only code that names its fields builds or changes a struct with obligations, \
                       and a value that generic code replaces whole starts a new life.";

const OBSERVATIONS: &str = "Nobody learns a secret from how long a call takes, from addresses or \
                            capacities, or from what a call that fails leaves in memory.";

/// What every theorem rests on.
const GENERAL: [(&str, &str); 4] = [
    (
        "normal-returns",
        "Obligations are about normal returns: a call that panics or never ends breaks none but \
         `no_panic` and `noninterference`.",
    ),
    (
        "trusted-tools",
        concat!(
            "The compiler, the solver, the orhalt runtime and cargo-obligations ",
            env!("CARGO_PKG_VERSION"),
            " are correct."
        ),
    ),
    (
        "models",
        "The standard library behaves as the prover's models of it do.",
    ),
    (
        "unsafe-code",
        "Unsafe and foreign code, in dependencies too, has no undefined behaviour.",
    ),
];

/// `host` is the target, if the flags name none.
pub fn configuration(flags: &str, host: Option<&str>, compiler: &dyn Display) -> String {
    let has_features = flags.contains("features");
    let features = if has_features {
        ""
    } else {
        " and default features"
    };
    let target = host.map(|it| format!(", for {it}")).unwrap_or_default();
    format!("with `{flags}`{features}{target}, by {compiler}")
}

/// `claimed` are the rows that the theorem is about. `used` has those, and their lemmas.
pub fn all(
    outline: &Outline,
    requirements: &[Requirement],
    rows: &Rows,
    claimed: &[&Row],
    used: &BTreeSet<&RowId>,
) -> Vec<Assumption> {
    let claimed = BTreeSet::from_iter(claimed.iter().map(|it| &it.finding.id));
    let mut all = Vec::new();
    for row in rows.all().iter().filter(|it| used.contains(&it.finding.id)) {
        all.extend(of_row(row, claimed.contains(&row.finding.id)));
    }
    all.sort_by_key(|it| (it.code != "sign-off", it.code.clone()));
    let mut listed = HashSet::new();
    all.retain(|it| listed.insert(format!("{it:?}")));
    let splits = outline.requirements.iter().zip(requirements);
    all.extend(splits.filter_map(|(node, it)| of_split(node, it)));
    all.extend((outline.has_guards).then(|| assumption("struct-writers", WRITERS.into(), None)));
    let built = format!("The program is built {}.", outline.configuration);
    all.push(assumption("configuration", built, None));
    all.extend(GENERAL.map(|(code, text)| assumption(code, text.to_owned(), None)));
    all
}

fn assumption(code: &str, text: String, location: Option<&Location>) -> Assumption {
    Assumption {
        code: code.to_owned(),
        text,
        location: location.cloned(),
    }
}

fn of_row(row: &Row, is_claimed: bool) -> Vec<Assumption> {
    let finding = &row.finding;
    let name = format!("`{}` of `{}`", finding.obligation, finding.function);
    let mut found = Vec::new();
    if let (Status::Signed, Some(signoff)) = (row.status, &finding.signoff) {
        let claim = match super::is_split(finding) {
            true => format!("`{}` follows from its obligations", finding.obligation),
            false => format!("{name} holds"),
        };
        let text = format!("{claim}, as {} signed: {}", signoff.by, signoff.reason);
        found.push(assumption("sign-off", text, Some(&signoff.location)));
    }
    for release in &finding.meaning.releases {
        let text = format!("What `{}` releases here may be public.", release.function);
        found.push(assumption("release", text, Some(&release.location)));
    }
    if finding.kind == Kind::Noninterference {
        found.push(assumption("observations", OBSERVATIONS.into(), None));
    }
    // A proof that uses a check takes no more from it than what ran.
    let rests_on_check = is_claimed && row.status == Status::Checked;
    let meaning = &finding.meaning;
    if let (true, None, [extra, ..]) = (rests_on_check, &meaning.checker, &meaning.extras[..]) {
        let text = format!("The `extra` checkers of {name} test all that it means.");
        found.push(assumption("unverified-checker", text, Some(extra)));
    }
    if let Some(policy) = &meaning.policy {
        let text = format!(
            "The configuration of {name} says what its events mean, and the program has them only \
             where its bindings say."
        );
        found.push(assumption("policy-bindings", text, Some(&finding.location)));
        let is_of_flow = |it: &Answer| {
            it.verdict == Verdict::Holds && ["structure", "spin"].contains(&&*it.back_end)
        };
        if policy.answers.iter().any(is_of_flow) {
            let text = format!(
                "For {name}, a crate outside the workspace ends the process only in a call into \
                 it, and calls only the code that it is given."
            );
            found.push(assumption("outside-crates", text, Some(&finding.location)));
        }
        let stated = policy.assumptions.iter();
        found.extend(stated.map(|it| assumption(&it.code, it.message.clone(), Some(&it.location))));
    }
    for warning in &finding.warnings {
        let text = match warning.code.as_str() {
            "unverified-checker" if rests_on_check => {
                format!("The checker of {name} implies its definition.")
            }
            "checker-overflow" if rests_on_check => {
                format!("No overflow makes the checker of {name} pass.")
            }
            "unseen-impls" => format!("For {name}, {}.", warning.message),
            "cancellation" => format!("No future that owes {name} is dropped before it ends."),
            _ => continue,
        };
        found.push(assumption(&warning.code, text, Some(&warning.location)));
    }
    found
}

fn of_split(node: &Node, requirement: &Requirement) -> Option<Assumption> {
    let id = &requirement.id;
    let (code, text) = match (&requirement.split, &node.partial_debtors[..]) {
        (Split::ByArgument, _) if !node.has_error && requirement.is_assessed => (
            "split-by-argument",
            format!("{id} follows from its obligations and parts, by argument only."),
        ),
        (Split::Row(_), debtors @ [_, ..]) => (
            "split-across-functions",
            format!(
                "The obligations of {id} hold of the same values, by argument only: its split is \
                 about one call that meets them all, and only some are owed by {}.",
                quoted(debtors)
            ),
        ),
        _ => return None,
    };
    Some(assumption(code, text, Some(&requirement.location)))
}
