//! What the back ends say of a policy, in words that are safe for a terminal.

use std::collections::BTreeSet;

use orhalt_obligations::{Answer, Row, Status, Verdict};

use super::table::BOLD;
use super::{printable, words};

fn all(row: &Row) -> impl Iterator<Item = &Answer> + Clone {
    row.finding.meaning.policy.iter().flat_map(|it| &it.answers)
}

fn why(answer: &Answer) -> &str {
    answer.reason.as_ref().map_or("", |it| &it.message)
}

/// Which back ends a row that is met rests on, and which gave no answer.
pub fn support(row: &Row) -> Option<String> {
    row.finding.meaning.policy.as_ref()?;
    let is_used = |it: &&Answer| match row.status {
        Status::Proved => it.verdict == Verdict::Holds && it.back_end != "monitor",
        _ => matches!(it.verdict, Verdict::Holds | Verdict::Checked),
    };
    let used = BTreeSet::from_iter(all(row).filter(is_used).map(|it| it.back_end.as_str()));
    let mut parts = vec![match Vec::from_iter(used).join(" and ") {
        none if none.is_empty() => "the left side of `IMP` is false".to_owned(),
        names => format!("by {names}"),
    }];
    let mut silent = BTreeSet::new();
    for answer in all(row).filter(|it| it.verdict == Verdict::Unknown) {
        if silent.insert(&answer.back_end) {
            parts.push(format!(
                "{} gave no answer: {}",
                answer.back_end,
                why(answer)
            ));
        }
    }
    Some(parts.join("; "))
}

/// Each abstract policy with its way to the program, and under it a line for each back end.
pub fn answers(row: &Row) -> Vec<String> {
    let Some(policy) = &row.finding.meaning.policy else {
        return Vec::new();
    };
    let (mut lines, mut last) = (Vec::new(), None);
    let mut numbered = Vec::from_iter(policy.answers.iter().zip(1..));
    numbered.sort_by_key(|(answer, _)| {
        all(row).position(|it| (&it.policy, &it.steps) == (&answer.policy, &answer.steps))
    });
    for (answer, number) in numbered {
        if last.replace((&answer.policy, &answer.steps)) != Some((&answer.policy, &answer.steps)) {
            let (place, text) = (
                words::position(&answer.location),
                words::one_line(&answer.text),
            );
            lines.push(format!("{} ({place}) {text}", answer.policy));
            lines.push(format!("  through {}", answer.steps.join(", ")));
        }
        let verdict = match answer.verdict {
            Verdict::Holds if answer.back_end == "monitor" => "never halts".to_owned(),
            Verdict::Holds => "holds".to_owned(),
            Verdict::Checked => "checks it at run time".to_owned(),
            Verdict::Unknown => format!("no answer: {}", why(answer)),
            Verdict::MayBreak => format!("a path breaks it: {}", why(answer)),
            Verdict::Breaks => format!("every run breaks it: {}", why(answer)),
        };
        lines.push(format!(
            "  {:<3} {:<9}  {verdict}",
            format!("#{number}"),
            answer.back_end
        ));
    }
    lines.extend((policy.answers.len() > 1).then(|| format!("joined as {}", policy.formula)));
    lines.iter().map(|it| printable(it.trim_end())).collect()
}

/// [`answers`] under the row's name.
pub fn section(row: &Row) -> Option<String> {
    let lines = Some(answers(row)).filter(|it| !it.is_empty())?;
    let title = printable(&words::name(row));
    Some(format!("{BOLD}{title}{BOLD:#}\n  {}", lines.join("\n  ")))
}

/// One trace for each abstract policy that has any, and each reason for which there is no answer.
pub fn notes(row: &Row) -> Vec<String> {
    let (mut notes, mut shown) = (Vec::new(), BTreeSet::new());
    let traced = all(row).filter(|it| !it.trace.is_empty() && !row.status.is_met());
    for answer in traced.filter(|it| shown.insert((&it.policy, &it.steps))) {
        let (name, text) = (&answer.policy, words::one_line(&answer.text));
        let back_end = &answer.back_end;
        let mut lines = vec![format!(
            "{back_end} found this path against `{name}`. {text}"
        )];
        let places = Vec::from_iter(answer.trace.iter().map(|it| words::position(&it.location)));
        let width = places.iter().map(|it| it.chars().count()).max();
        let width = width.unwrap_or_default();
        for (at, (step, place)) in answer.trace.iter().zip(places).enumerate() {
            lines.extend((answer.cycle == Some(at)).then(|| "and then for ever:".to_owned()));
            let meaning = step
                .abstractly
                .as_ref()
                .map(|it| format!(", which is {it}"));
            let meaning = meaning.unwrap_or_default();
            lines.push(format!("  {place:width$}  {}{meaning}", step.event));
        }
        lines.push(why(answer).to_owned());
        notes.push(Vec::from_iter(lines.iter().map(|it| printable(it.trim_end()))).join("\n"));
    }
    let mut said = BTreeSet::new();
    let silent = all(row).filter(|it| it.verdict == Verdict::Unknown && !row.status.is_met());
    for answer in silent.filter(|it| said.insert((&it.back_end, why(it)))) {
        let (back_end, name) = (&answer.back_end, &answer.policy);
        notes.push(printable(&format!(
            "{back_end} gave no answer on `{name}`: {}",
            why(answer)
        )));
    }
    notes
}
