//! Decides whether the theorem holds. Only statuses count, whatever a gate forgives or denies.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use orhalt_obligations::{Case, Kind, Owed, Remark, Requirement, Row, RowId, Rows, Split};

use super::outline::{Key, Node, Outline};
use super::{assumptions, list, quoted};
use crate::report::Report;

impl Outline {
    /// Fills in the report's case, and adds its errors and warnings.
    pub fn assess(&self, report: &mut Report) {
        report.errors.extend(self.errors.iter().cloned());
        report.certificates.clone_from(&self.certificates);
        let rows = &report.rows;
        let (requirements, lacking) = self.requirements(rows);
        let ungoverned = rows
            .selected()
            .filter(|it| !self.governed.contains(&it.finding.package));
        let ungoverned = Vec::from_iter(ungoverned);
        let named = requirements.iter().flat_map(rows_of);
        let claimed = (named.filter_map(|id| rows.get(id))).chain(ungoverned.iter().copied());
        let claimed = Vec::from_iter(claimed);
        let used = reach(&claimed, |row| rows.lemmas_of(row).map(|it| it.0));

        let tops = tops(&requirements);
        let mut gaps = Vec::new();
        let unmet = tops.iter().filter(|it| it.is_assessed && !it.is_met);
        gaps.extend(subject(unmet.map(|it| &it.id)).map(|it| format!("{it} not met")));
        let unassessed = subject(tops.iter().filter(|it| !it.is_assessed).map(|it| &it.id));
        gaps.extend(unassessed.map(|it| {
            let packages = quoted(&lacking);
            format!("{it} not assessed, as the run does not select all of {packages}")
        }));
        gaps.extend(
            match ungoverned.iter().filter(|it| !it.status.is_met()).count() {
                0 => None,
                1 => Some("1 obligation is not met".to_owned()),
                count => Some(format!("{count} obligations are not met")),
            },
        );
        let is_empty = tops.is_empty() && ungoverned.is_empty();
        let may_go_on = rows.all().iter().any(|it| !it.finding.meaning.fail_stop);
        let general = [
            (is_empty, "no obligation was found"),
            (may_go_on, "fail-stop is off, so a violation does not halt"),
            (
                report.errors.len() > self.errors.len(),
                "the run has errors",
            ),
        ];
        gaps.extend(general.iter().filter(|it| it.0).map(|it| it.1.to_owned()));

        report.warnings.extend(self.warnings.iter().cloned());
        report.warnings.extend(self.untraced(rows, &claimed));
        report.case = Case {
            theorem: sentence(rows, &tops, &ungoverned),
            holds: gaps.is_empty(),
            gaps,
            left_out: self.left_out.clone(),
            assumptions: assumptions::all(self, &requirements, rows, &claimed, &used),
            requirements,
        };
    }

    /// The requirements with their verdicts, and the packages for lack of which some have none.
    fn requirements(&self, rows: &Rows) -> (Vec<Requirement>, BTreeSet<&String>) {
        let by_key = rows.selected().map(|it| (Key::of(&it.finding), it));
        let by_key: HashMap<Key, &Row> = by_key.collect();
        let id = |key: &Key| by_key.get(key).map(|it| it.finding.id.clone());
        let is_met = |key: &Key| by_key.get(key).is_some_and(|it| it.status.is_met());
        let judge = |node: &Node| {
            let mut keys = node
                .obligations
                .iter()
                .flat_map(|it| &it.1)
                .chain(&node.split);
            let owed = node.obligations.iter().map(|(name, keys)| Owed {
                name: name.clone(),
                rows: keys.iter().filter_map(id).collect(),
            });
            Requirement {
                id: node.id.clone(),
                text: node.text.clone(),
                source: node.source.clone(),
                location: node.location.clone(),
                parts: node.parts.clone(),
                obligations: owed.collect(),
                split: (node.split.as_ref().and_then(id)).map_or(Split::ByArgument, Split::Row),
                is_met: !node.has_error && node.lacking.is_empty() && keys.all(is_met),
                is_assessed: node.lacking.is_empty(),
            }
        };
        let mut all: Vec<Requirement> = self.requirements.iter().map(judge).collect();
        for (at, node) in self.requirements.iter().enumerate().rev() {
            for &part in &node.parts {
                all[at].is_met &= all[part].is_met;
                all[at].is_assessed &= all[part].is_assessed;
            }
        }
        let lacking = self.requirements.iter().flat_map(|it| &it.lacking);
        (all, lacking.collect())
    }

    /// A warning for each obligation with rows that neither a requirement nor its proofs ask for.
    fn untraced(&self, rows: &Rows, claimed: &[&Row]) -> Vec<Remark> {
        // A callee's obligation serves even if the prover did without it.
        let used = reach(claimed, |row| {
            let (own, offered) = (&row.finding.id, row.finding.available.iter());
            let of_callees = offered.filter(|it| it.function != own.function);
            let lemmas = rows.lemmas_of(row).map(|it| it.0);
            lemmas.chain(of_callees.filter_map(|id| rows.get(id)))
        });
        let mut strays = BTreeMap::<_, Vec<&Row>>::new();
        for row in rows.selected() {
            let it = &row.finding;
            let is_owed = it.kind != Kind::Requires && self.traced.contains(&it.package);
            if is_owed && !used.contains(&it.id) {
                let own = strays.entry((&it.package, &it.obligation));
                own.or_default().push(row);
            }
        }
        let warn = |((_, name), rows): ((_, &String), Vec<&Row>)| {
            let functions = quoted(rows.iter().map(|it| &it.finding.function));
            Remark {
                code: "untraced-obligation".to_owned(),
                message: format!("`{name}` of {functions} serves no requirement"),
                location: rows[0].finding.location.clone(),
                help: Some("list it under a requirement in `obligations.toml`".to_owned()),
            }
        };
        strays.into_iter().map(warn).collect()
    }
}

fn rows_of(requirement: &Requirement) -> impl Iterator<Item = &RowId> {
    let split = match &requirement.split {
        Split::Row(id) => Some(id),
        Split::ByArgument => None,
    };
    (requirement.obligations.iter().flat_map(|it| &it.rows)).chain(split)
}

/// The rows, and all that any number of steps lead to.
fn reach<'a, Next>(start: &[&'a Row], step: impl Fn(&'a Row) -> Next) -> BTreeSet<&'a RowId>
where
    Next: Iterator<Item = &'a Row>,
{
    let (mut found, mut pending) = (BTreeSet::new(), start.to_vec());
    while let Some(row) = pending.pop() {
        if found.insert(&row.finding.id) {
            pending.extend(step(row));
        }
    }
    found
}

/// The requirements that are no part of another.
fn tops(all: &[Requirement]) -> Vec<&Requirement> {
    let parts = BTreeSet::from_iter(all.iter().flat_map(|it| &it.parts));
    let tops = all.iter().enumerate().filter(|it| !parts.contains(&it.0));
    tops.map(|it| it.1).collect()
}

/// The start of a phrase about some requirements, if there are any.
fn subject<'a>(ids: impl Iterator<Item = &'a String>) -> Option<String> {
    match &Vec::from_iter(ids)[..] {
        [] => None,
        [id] => Some(format!("requirement {id} is")),
        ids => Some(format!("requirements {} are", list(ids))),
    }
}

fn sentence(rows: &Rows, tops: &[&Requirement], ungoverned: &[&Row]) -> String {
    let packages = |rows: &mut dyn Iterator<Item = &Row>| {
        quoted(BTreeSet::from_iter(rows.map(|it| &it.finding.package)))
    };
    let subject = match packages(&mut rows.selected()) {
        none if none.is_empty() => "The implementation".to_owned(),
        names => format!("The implementation of {names}"),
    };
    let ids = list(tops.iter().map(|it| &it.id));
    let object = match (tops, ungoverned) {
        ([], _) => "each of its obligations".to_owned(),
        (_, []) => ids,
        _ => {
            let others = packages(&mut ungoverned.iter().copied());
            format!("{ids}, and each obligation of {others}")
        }
    };
    format!("{subject} meets {object}, or halts.")
}
