//! What holds of a machine's runs: its assertions, and which modes and rows can be reached.

use std::collections::BTreeMap;

use orhalt_policy::{Diagnostic, Span};

use super::{Assertion, Checked, Verdict};
use crate::circuit::Wire;
use crate::finding::{Finding, Witness};
use crate::model::{Claim, Role};
use crate::search::{Outcome, Proof, Search};
use crate::system::System;
use crate::value::Type;

const DEEPER: &str = "look further with `--depth`, or assert a fact from which it follows";

pub fn check(search: &mut Search<'_>, system: &mut System<'_>, checked: &mut Checked) {
    let doubt = doubt(search, system, &mut checked.findings);
    let claims = &system.machine.assertions;
    let mut goals = Vec::new();
    for claim in claims {
        let known = system.signal(&claim.condition).known;
        goals.extend([
            system.breaks(claim),
            system.circuit.but(system.scope(claim), known),
        ]);
    }
    let outcomes = search.reach(system, &goals);
    for (claim, pair) in claims.iter().zip(outcomes.chunks(2)) {
        let (verdict, finding) = judge(system, claim, pair, doubt.as_deref());
        checked.findings.extend(finding);
        checked.assertions.push(Assertion {
            name: claim.name.clone(),
            title: claim.title(),
            span: claim.span,
            verdict,
        });
    }
    // What cannot be reached would only follow from the cause of the doubt, which is reported.
    if doubt.is_none() {
        if search.all_runs_end(system) {
            let message = format!(
                "the assumptions end every run within {} steps",
                search.depth
            );
            let warning = Diagnostic::new(system.machine.span, message)
                .help("what is proved is about those short runs alone");
            checked
                .findings
                .push(Finding::warning("short-runs", warning));
        }
        modes(search, system, &mut checked.findings);
        lints(search, system, &mut checked.findings);
    }
}

/// Why nothing can be shown to be impossible, if that is so: the machine has no runs to speak of,
/// or one of them ends at a step that is not specified.
fn doubt(
    search: &mut Search<'_>,
    system: &mut System<'_>,
    findings: &mut Vec<Finding>,
) -> Option<String> {
    let is_unspecified = system.circuit.not(system.behaviour.is_specified);
    let outcomes = search.reach(system, &[Wire::TRUE, system.started, is_unspecified]);
    let span = system.machine.span;
    let (finding, why) = match &outcomes[..] {
        [.., Outcome::Reached(trace)] => {
            let why = "a run comes to a step that the tables leave open";
            let error = Diagnostic::new(span, why).help("mend the gap or the overlap");
            let witness = Witness::Trace(system.steps(trace));
            (
                Finding::error("unspecified", error).shown_by(witness),
                why.to_owned(),
            )
        }
        [start @ Outcome::Impossible(_), ..] | [start, Outcome::Impossible(_), _] => {
            let what = if let Outcome::Impossible(_) = start {
                "start"
            } else {
                "step"
            };
            let why = format!("the assumptions and the first values allow no {what}");
            let mut error = Diagnostic::new(span, why.clone());
            for assumption in system.machine.assumptions.iter().filter(|it| !it.is_range) {
                error = error.note(assumption.span, "this is assumed");
            }
            (Finding::error("contradictory-assumptions", error), why)
        }
        [Outcome::Unknown(limit), ..]
        | [_, Outcome::Unknown(limit), _]
        | [.., Outcome::Unknown(limit)] => {
            let why =
                "cannot tell whether the machine has runs, and each step of them is specified";
            (
                Finding::incomplete(Diagnostic::new(span, format!("{why}: {limit}"))),
                why.to_owned(),
            )
        }
        _ => return None,
    };
    findings.push(finding);
    Some(why)
}

/// `outcomes` are of the searches for a step where it is false, and one where it has no value.
fn judge(
    system: &System<'_>,
    claim: &Claim,
    outcomes: &[Outcome],
    doubt: Option<&str>,
) -> (Verdict, Option<Finding>) {
    let title = claim.title();
    let undecided =
        |why: &str| Diagnostic::new(claim.span, format!("{title} is not decided: {why}"));
    let finding = match (outcomes, doubt) {
        ([Outcome::Reached(trace), _], _) => {
            let error = Diagnostic::new(claim.span, format!("{title} does not hold"));
            let finding = Finding::error("refuted", error);
            return (
                Verdict::Refuted,
                Some(finding.shown_by(Witness::Trace(system.steps(trace)))),
            );
        }
        ([_, Outcome::Reached(trace)], _) => {
            let finding = Finding::incomplete(undecided("it reads what a table leaves open"));
            finding.shown_by(Witness::Trace(system.steps(trace)))
        }
        (_, Some(why)) => Finding::incomplete(undecided(why)),
        ([Outcome::Impossible(proof), Outcome::Impossible(_)], None) => {
            let how = match proof {
                Proof::Induction => "by induction",
                Proof::Exhaustion => "in every reachable state",
            };
            return (Verdict::Proved(how), None);
        }
        ([Outcome::Unknown(limit), _] | [_, Outcome::Unknown(limit)], None) => {
            Finding::incomplete(undecided(limit).help(DEEPER))
        }
        _ => unreachable!("there are two outcomes"),
    };
    (Verdict::Incomplete, Some(finding))
}

fn modes(search: &mut Search<'_>, system: &mut System<'_>, findings: &mut Vec<Finding>) {
    let (machine, mut modes, mut goals) = (system.machine, Vec::new(), Vec::new());
    for (id, variable) in machine.variables.iter().enumerate() {
        if let (Role::Mode, Type::Enum { id: ty, .. }) = (variable.role, variable.ty) {
            for (value, mode) in (0..).zip(&machine.enums[ty].variants) {
                goals.push(system.circuit.is(system.behaviour.now[id].value, value));
                modes.push((variable, mode));
            }
        }
    }
    for ((class, (mode, span)), outcome) in modes.into_iter().zip(search.reach(system, &goals)) {
        let subject = format!("the mode `{mode}` of `{}`", class.name);
        findings.push(match outcome {
            Outcome::Reached(_) => continue,
            Outcome::Impossible(_) => {
                let error = Diagnostic::new(*span, format!("{subject} is unreachable"));
                let error = error.note(class.span, "no run takes a transition to it");
                Finding::error("unreachable-mode", error)
            }
            Outcome::Unknown(limit) => {
                let message = format!("cannot tell whether {subject} is reachable: {limit}");
                Finding::incomplete(Diagnostic::new(*span, message).help(DEEPER))
            }
        });
    }
}

/// Warns of the rows that are shown never to apply, and of the arithmetic that is shown to wrap.
fn lints(search: &mut Search<'_>, system: &mut System<'_>, findings: &mut Vec<Finding>) {
    let mut rows: BTreeMap<Span, Wire> = BTreeMap::new();
    let mut wraps = rows.clone();
    let mut add = |all: &mut BTreeMap<Span, Wire>, span, wire| {
        let any = all.entry(span).or_insert(Wire::FALSE);
        *any = system.circuit.or(*any, wire);
    };
    for (definition, cases) in system
        .machine
        .definitions
        .iter()
        .zip(&system.behaviour.cases)
    {
        for (span, case) in definition.spans().into_iter().zip(cases) {
            add(&mut rows, span, case.applies.value);
        }
    }
    (system.behaviour.wraps.iter()).for_each(|(span, wire)| add(&mut wraps, *span, *wire));
    let goals = Vec::from_iter(rows.values().chain(wraps.values()).copied());
    let mut outcomes = search.reach(system, &goals).into_iter();
    for (span, outcome) in rows.keys().zip(&mut outcomes) {
        if let Outcome::Impossible(_) = outcome {
            let warning = Diagnostic::new(*span, "no run comes to this row");
            findings.push(Finding::warning("dead-row", warning));
        }
    }
    for (span, outcome) in wraps.keys().zip(outcomes) {
        if let Outcome::Reached(trace) = outcome {
            let help = "guard it, widen it with `as`, or use `saturating_add` or `saturating_sub`";
            let warning = Diagnostic::new(*span, "this wraps around").help(help);
            let witness = Witness::Trace(system.steps(&trace));
            findings.push(Finding::warning("wraps", warning).shown_by(witness));
        }
    }
}
