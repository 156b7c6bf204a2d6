//! Turns the inputs that the prover found for a function into tests, and its goals into words.

use std::collections::BTreeMap;
use std::path::Path;

use orhalt_ir::{ClauseKind, Origin, Program};
use orhalt_obligations::{Finding, Location, Row};
use orhalt_prover::index::{Index, Item};
use orhalt_prover::{Cover, Criterion, Reach};

use crate::replay::call::Call;
use crate::replay::runner::End;
use crate::replay::test::{DENIAL, Names, Test};
use crate::report::Sources;

/// An expression that is longer is cut short, in characters.
const LONGEST_EXCERPT: usize = 60;

/// The tests of one function.
pub struct Plan<'r> {
    /// The first of its rows.
    pub first: &'r Finding,
    /// The obligations that its tests bear on.
    pub obligations: Vec<String>,
    pub trials: Vec<Trial>,
    pub goals: Vec<Goal>,
    /// Why it has no test, or why an obligation or a counterexample has none.
    pub omissions: Vec<String>,
}

/// One test.
pub struct Trial {
    pub test: Test,
    pub inputs: Vec<(String, String)>,
    /// The obligation whose counterexample it is.
    pub refutes: Option<String>,
    /// Absent unless the tests were to be run.
    pub end: Option<End>,
}

pub struct Goal {
    pub criterion: Criterion,
    pub obligation: Option<String>,
    pub location: Option<Location>,
    pub text: String,
    /// Its positions are those of the trials.
    pub reach: Reach,
}

pub struct Planner<'a, 'p> {
    pub program: (&'p Program, &'p Index<'p>),
    pub root: &'a Path,
    pub sources: &'a Sources,
    pub names: Names,
}

/// What the tests of a function make of its clauses.
#[derive(Default)]
struct Oracle {
    /// The clauses whose definitions are asserted, each with what a failure says.
    claims: Vec<(usize, String)>,
    /// The clauses that no test can judge in full, each with the reason.
    unjudged: BTreeMap<usize, String>,
}

impl<'p> Planner<'_, 'p> {
    pub fn plan<'r>(&mut self, item: Item<'p>, rows: &[&'r Row], cover: Cover) -> Plan<'r> {
        let written = |it: &&&Row| item.clauses()[it.finding.id.clause].origin != Origin::Struct;
        // Only a clause of the function's own stands in one of its attributes.
        let is_own = |it: &&&Row| item.clauses()[it.finding.id.clause].origin == Origin::Own;
        let first = &rows.iter().find(is_own).unwrap_or(&rows[0]).finding;
        let call = match &cover.obstacle {
            Some(obstacle) => Err(obstacle.clone()),
            None => Call::of(self.program, first, self.root).map_err(|it| it.to_string()),
        };
        let oracle = call.as_ref().map(|it| self.oracle(it)).unwrap_or_default();
        let trials = call.and_then(|call| self.trials(&call, cover.tests, &oracle));
        let obstacle = trials.as_ref().err().cloned();
        let judged = rows.iter().filter(written).map(|it| &it.finding);
        let judged = judged.filter(|it| !oracle.unjudged.contains_key(&it.id.clause));
        let mut plan = Plan {
            first,
            obligations: judged.map(|it| it.obligation.clone()).collect(),
            trials: trials.unwrap_or_default(),
            goals: Vec::new(),
            omissions: obstacle
                .iter()
                .chain(oracle.unjudged.values())
                .cloned()
                .collect(),
        };
        for goal in cover.goals {
            let unjudged = goal
                .place
                .as_ref()
                .and_then(|(at, _)| oracle.unjudged.get(at));
            let mut goal = self.goal(item, goal);
            if let (Reach::By(_), Some(why)) = (&goal.reach, obstacle.as_ref().or(unjudged)) {
                goal.reach = Reach::Incomplete(why.clone());
            }
            plan.goals.push(goal);
        }
        rows.iter()
            .for_each(|row| self.add_counterexample(&mut plan, row));
        plan
    }

    fn oracle(&self, call: &Call<'p>) -> Oracle {
        let mut oracle = Oracle::default();
        for (at, clause) in call.item.clauses().iter().enumerate() {
            if clause.kind == ClauseKind::Requires || clause.obligation.is_ownerless() {
                continue;
            }
            let meaning = self.program.1.meaning(clause, call.item.owner);
            let name = &clause.written;
            let why = match meaning.definition.map(|_| call.can_assert(at)) {
                _ if clause.origin == Origin::Struct => "it is a struct's".to_owned(),
                Some(Ok(())) => {
                    oracle.claims.push((at, format!("`{name}`: {DENIAL}")));
                    continue;
                }
                Some(Err(error)) => error.to_string(),
                None if meaning.checker.is_some() || !meaning.extras.is_empty() => continue,
                None => "it has no predicate".to_owned(),
            };
            (oracle.unjudged).insert(at, format!("no test asserts `{name}`: {why}"));
        }
        oracle
    }

    fn trials(
        &mut self,
        call: &Call<'p>,
        tests: Vec<Vec<(String, String)>>,
        oracle: &Oracle,
    ) -> Result<Vec<Trial>, String> {
        let path = &call.item.function.path;
        let stem = path.split_once("::").map_or(path.as_str(), |(_, it)| it);
        let each = tests.into_iter().zip(1..).map(|(inputs, number)| {
            let name = self.names.fresh(&format!("{stem} case {number}"));
            let test = call.test(name, &inputs, &oracle.claims);
            Ok(Trial {
                test: test.map_err(|it| it.to_string())?,
                inputs,
                refutes: None,
                end: None,
            })
        });
        each.collect()
    }

    fn add_counterexample(&mut self, plan: &mut Plan<'_>, row: &Row) {
        let (Some(example), name) = (row.counterexample(), &row.finding.obligation) else {
            return;
        };
        // A counterexample may overflow, and the proofs leave such calls out.
        let own = plan
            .goals
            .iter_mut()
            .filter(|it| it.obligation.as_ref() == Some(name));
        for goal in own.filter(|it| matches!(it.reach, Reach::Infeasible(_))) {
            goal.reach = Reach::Incomplete("its obligation has a counterexample".to_owned());
        }
        match Test::of_counterexample(self.program, row, self.root, &mut self.names) {
            Ok(test) => plan.trials.push(Trial {
                test,
                inputs: example.inputs.clone(),
                refutes: Some(name.clone()),
                end: None,
            }),
            Err(why) => {
                (plan.omissions).push(format!("the counterexample of `{name}` has no test: {why}"))
            }
        }
    }

    fn goal(&self, item: Item<'p>, goal: orhalt_prover::Goal) -> Goal {
        let (clause, location) = goal.place.unzip();
        Goal {
            criterion: goal.criterion,
            obligation: clause.map(|it| item.clauses()[it].written.clone()),
            text: match &location {
                Some(location) => format!("`{}` {}", self.expression(location), goal.text),
                None => goal.text,
            },
            location,
            reach: goal.reach,
        }
    }

    fn expression(&self, location: &Location) -> String {
        let excerpt = self.sources.excerpt(&[location]);
        let text = excerpt
            .as_ref()
            .and_then(|it| it.text.get(it.ranges[0].clone()));
        let text = Vec::from_iter(text.unwrap_or("..").split_whitespace()).join(" ");
        match text.char_indices().nth(LONGEST_EXCERPT) {
            Some((end, _)) => format!("{}..", &text[..end]),
            None => text,
        }
    }
}

impl Goal {
    /// With its obligation and its place.
    pub fn in_full(&self) -> String {
        match self.obligation.as_ref().zip(self.location.as_ref()) {
            Some((name, at)) => format!(
                "{} (`{name}`, {}:{}:{})",
                self.text, at.file, at.line, at.column
            ),
            None => self.text.clone(),
        }
    }
}
