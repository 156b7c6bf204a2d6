//! The `prover` back end: shows that each inserted check is true wherever its event happens.

use orhalt_flow::{Answer, Trace, TraceStep};
use orhalt_ir::{Clause, ClauseKind, Function};
use orhalt_obligations::{Basis, Counterexample, Lemma, Outcome, Remark};
use orhalt_policy::bind::{Action, Case, Input, Machine};
use orhalt_policy::generate::Purpose;
use orhalt_policy::syntax::{Condition, Moment};
use orhalt_prover::{Calls, Lapse, Options, prove_calls};

use super::back_ends::{Saying, unknown};
use super::subject::{Site, Subject, span};

/// A check that one trigger always makes.
struct Claim<'a> {
    input: &'a Input,
    obligation: String,
    event: &'a str,
    text: &'a str,
}

pub fn check(subject: &Subject<'_>, machine: &Machine, options: &Options) -> Saying {
    let claims = match subject.mains().and_then(|_| claims(subject, machine)) {
        Ok(claims) => claims,
        Err(reason) => return (unknown(&reason), Vec::new()),
    };
    let (mut lemmas, mut doubt) = (Vec::new(), None);
    for claim in &claims {
        let mut sites = subject.sites(&claim.obligation);
        // What holds at a return has an ordinary row.
        let returns = sites
            .iter()
            .filter(|it| it.clause.kind == ClauseKind::Satisfies);
        for row in returns.map(Site::row) {
            if let Some(reason) = subject.lapses.get(&row) {
                doubt.get_or_insert_with(|| not_shown(claim, reason));
            }
            let basis = Basis::Proof;
            lemmas.push(Lemma { row, basis });
        }
        sites.retain(|it| it.clause.kind == ClauseKind::Requires);
        sites.dedup_by_key(|it| &it.clause.obligation);
        for site in sites {
            let calls = Calls {
                package: &subject.files.member.name,
                obligation: &site.clause.obligation,
                span: &site.clause.span,
                is_ignored: &|it: &Clause| super::is_part(&it.obligation),
            };
            match prove_calls(&subject.loaded.program, options, calls) {
                Ok(used) => lemmas.extend(used),
                // A later check may have an input that fails it, which says more.
                Err(lapse) if lapse.example.is_none() => {
                    doubt.get_or_insert_with(|| explain(machine, claim, &lapse));
                }
                Err(lapse) => return (explain(machine, claim, &lapse), Vec::new()),
            }
        }
    }
    doubt.map_or((Answer::Holds, lemmas), |it| (it, Vec::new()))
}

/// All that the machine asks, unless that depends on what happened before.
fn claims<'a>(subject: &Subject<'_>, machine: &'a Machine) -> Result<Vec<Claim<'a>>, Remark> {
    let beyond = |what: &str| {
        let message = format!("it judges one call at a time, and the policy {what}");
        subject.remark("policy-unknown", message, None)
    };
    let table = &machine.table;
    let cases = || machine.inputs.iter().flat_map(|it| &it.cases);
    let is_allowed = |it: &Case| {
        table
            .next
            .iter()
            .all(|row| row[it.letter as usize].is_some())
    };
    if !cases().all(is_allowed) {
        return Err(beyond("forbids an event, at least in some order"));
    }
    if table.may_end.contains(&false) || machine.may_stall() {
        return Err(beyond("demands that something happens later"));
    }
    let mut claims: Vec<Claim<'_>> = Vec::new();
    for input in &machine.inputs {
        for action in input.cases.iter().flat_map(|it| &it.actions) {
            let Action::Check {
                event,
                text,
                condition,
                facts,
            } = action
            else {
                continue;
            };
            if !is_plain(condition) {
                return Err(beyond(&format!(
                    "has `{event}`, which reads a counter or a set"
                )));
            }
            let moment = &subject.enforcement.triggers[input.trigger].trigger.moment;
            if !matches!(moment, Moment::Call(_) | Moment::Return(_)) {
                return Err(beyond(&format!(
                    "has `{event}` where no function is called"
                )));
            }
            for &wanted in facts {
                let obligation = subject.clause(|it| {
                    matches!(it, Purpose::Fact { trigger, fact, .. } if (trigger, fact) == (input.trigger, wanted))
                });
                let obligation = obligation.ok_or_else(|| {
                    beyond(&format!("makes the check `{event}` only in some cases"))
                })?;
                if claims.iter().all(|it| it.obligation != obligation) {
                    claims.push(Claim {
                        input,
                        obligation,
                        event,
                        text,
                    });
                }
            }
        }
    }
    Ok(claims)
}

/// Whether it is true just when all its facts are.
fn is_plain(condition: &Condition) -> bool {
    match condition {
        Condition::Rust(_) => true,
        Condition::All(parts) => parts.iter().all(is_plain),
        Condition::Count(..) | Condition::Contains(..) | Condition::Not(_) | Condition::Any(_) => {
            false
        }
    }
}

/// Why the row of a check on a return has no proof.
pub fn lapse(function: &Function, outcome: &Outcome) -> Option<Remark> {
    match outcome {
        Outcome::Assumed | Outcome::Holds(_) => None,
        Outcome::Undecided(reason) => Some(reason.clone()),
        Outcome::Broken(example) | Outcome::Halts(example) => Some(Remark {
            message: format!("it {}", failure(&function.path, example)),
            ..example.failure.clone()
        }),
    }
}

fn failure(function: &str, example: &Counterexample) -> String {
    let inputs = example.inputs.iter();
    let inputs = Vec::from_iter(inputs.map(|(name, it)| format!("{name} = {it}")));
    match inputs.is_empty() {
        true => format!("fails in `{function}`"),
        false => format!("fails if `{function}` is called with {}", inputs.join(", ")),
    }
}

fn not_shown(Claim { event, text, .. }: &Claim<'_>, reason: &Remark) -> Answer {
    Answer::Unknown {
        reason: format!("`{event}` (`{text}`) is not shown: {}", reason.message),
        span: Some(span(&reason.location)),
    }
}

fn explain(machine: &Machine, claim: &Claim<'_>, lapse: &Lapse) -> Answer {
    let Some((function, example)) = &lapse.example else {
        return not_shown(claim, &lapse.reason);
    };
    let letter = claim.input.cases.last().map_or(0, |it| it.letter);
    let meaning = &machine.letters[letter as usize];
    Answer::MayBreak(Trace {
        steps: vec![TraceStep {
            event: meaning.text.clone(),
            abstractly: Some(meaning.forbidden_as.clone()).filter(|it| *it != meaning.text),
            span: span(&lapse.reason.location),
        }],
        cycle: None,
        failure: format!(
            "`{}` (`{}`) {}",
            claim.event,
            claim.text,
            failure(function, example)
        ),
    })
}
