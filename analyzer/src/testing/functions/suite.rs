//! What a function's tests come to: the standing of each goal, and the suite that is recorded.

use orhalt_prover::{Criterion, Reach};

use super::plan::{Goal, Plan, Trial};
use crate::replay::runner::{self, End, TIME_LIMIT};
use crate::testing::evidence::{Coverage, Failure, Reason, Subject, SubjectKind, Suite};

/// Before a run, a goal is covered by a test that is written. After one, only by a test that passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Covered,
    Infeasible,
    Incomplete,
}

impl Standing {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Covered => "covered",
            Self::Infeasible => "infeasible",
            Self::Incomplete => "incomplete",
        }
    }
}

pub fn criterion(criterion: Criterion) -> &'static str {
    match criterion {
        Criterion::Case => "cases",
        Criterion::Boundary => "boundaries",
        Criterion::End => "ends of types",
    }
}

/// The tests that reach a goal.
pub fn trials<'a>(plan: &'a Plan<'_>, goal: &'a Goal) -> impl Iterator<Item = &'a Trial> + Clone {
    let positions = match &goal.reach {
        Reach::By(positions) => &positions[..],
        _ => &[],
    };
    positions.iter().map(|at| &plan.trials[*at])
}

/// With the cause, unless it is covered.
pub fn standing<'a>(plan: &'a Plan<'_>, goal: &'a Goal) -> (Standing, Option<&'a str>) {
    let ends = trials(plan, goal).map(|it| &it.end);
    let cause = match &goal.reach {
        Reach::Infeasible(proof) => return (Standing::Infeasible, Some(proof)),
        Reach::Incomplete(cause) => cause,
        Reach::By(_)
            if ends
                .clone()
                .any(|it| matches!(it, None | Some(End::Passed))) =>
        {
            return (Standing::Covered, None);
        }
        Reach::By(_) => match ends.flatten().next() {
            Some(End::NotRun(why)) => why,
            _ => "each test that reaches it fails",
        },
    };
    (Standing::Incomplete, Some(cause))
}

/// How a test ended in a word, and what there is to add.
pub fn ending(end: &End) -> (&'static str, Option<String>) {
    match end {
        End::Passed => ("passed", None),
        End::NotRun(why) => ("not-run", Some(why.clone())),
        End::TimedOut => ("failed", Some(format!("it did not end in {TIME_LIMIT:?}"))),
        End::Failed(status, log) => {
            // The start of a panic names the thread, by a number that differs from run to run.
            let start = ["orhalt: halting", "panicked at"]
                .iter()
                .find_map(|it| log.find(it));
            let message = runner::message(&log[start.unwrap_or_default()..]);
            // A failed assertion is placed in the test's own file, which is gone after the run.
            let own = message.split_once("orhalt-replay-");
            let message = match own.and_then(|(_, rest)| rest.split_once(": ")) {
                Some((_, said)) => said.to_owned(),
                None if message.is_empty() => format!("it ended with {status}"),
                None => message,
            };
            ("failed", Some(message))
        }
    }
}

pub fn coverage(plan: &Plan<'_>) -> Vec<Coverage> {
    let each = [Criterion::Case, Criterion::Boundary, Criterion::End].map(|own| {
        let goals = plan.goals.iter().filter(|it| it.criterion == own);
        let all = Vec::from_iter(goals.map(|it| standing(plan, it).0));
        let count = |standing| all.iter().filter(|it| **it == standing).count();
        Coverage {
            criterion: criterion(own).to_owned(),
            total: all.len(),
            covered: count(Standing::Covered),
            infeasible: count(Standing::Infeasible),
            unspecified: 0,
            incomplete: count(Standing::Incomplete),
        }
    });
    each.into_iter().filter(|it| it.total > 0).collect()
}

pub fn of(plan: &Plan<'_>, seed: u64) -> Suite {
    let mut suite = Suite {
        package: plan.first.package.clone(),
        subject: Subject {
            kind: SubjectKind::Function,
            name: plan.first.function.clone(),
            file: plan.first.location.file.clone(),
            line: plan.first.attribute_line,
        },
        obligations: plan.obligations.clone(),
        seed,
        coverage: coverage(plan),
        limits: plan.omissions.clone(),
        ..Suite::default()
    };
    for (trial, end) in plan
        .trials
        .iter()
        .filter_map(|it| Some((it, it.end.as_ref()?)))
    {
        let (test, said) = (trial.test.name.clone(), ending(end).1.unwrap_or_default());
        match end {
            End::Passed => suite.passed += 1,
            End::Failed(..) | End::TimedOut => {
                let inputs = trial
                    .inputs
                    .iter()
                    .map(|(name, it)| format!("{name} = {it}"));
                let message = match Vec::from_iter(inputs).join(", ") {
                    none if none.is_empty() => said,
                    inputs => format!("with {inputs}: {said}"),
                };
                suite.failed += 1;
                suite.failures.push(Failure { test, message });
            }
            End::NotRun(_) => {
                suite.not_run += 1;
                match suite.skips.iter_mut().find(|it| it.reason == said) {
                    Some(skip) => skip.tests.push(test),
                    None => suite.skips.push(Reason {
                        reason: said,
                        tests: vec![test],
                    }),
                }
            }
        }
    }
    // The failures, the skips and the omissions say why the other goals are incomplete.
    for goal in &plan.goals {
        if let Reach::Incomplete(cause) = &goal.reach
            && !plan.omissions.contains(cause)
        {
            suite.limits.push(format!("{}: {cause}", goal.in_full()));
        }
    }
    suite
}
