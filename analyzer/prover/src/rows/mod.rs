//! Settles the rows of a group of functions.
//!
//! `satisfies` rows come first, since `no_panic` may need them to show that no check halts, and
//! `noninterference` last, since it may need that. In a recursive group all rows of a stage are
//! supposed of the recursive calls; those that then fail are withdrawn, and the rest are tried again.

mod attempt;
mod blame;
pub mod duty;
mod finding;
mod idle;
mod no_panic;
mod noninterference;
mod proof;
mod review;
mod satisfies;
mod structs;
mod traits;
mod vacuity;

use std::collections::{BTreeMap, BTreeSet};

use orhalt_ir::{ClauseKind, Name, Role};
use orhalt_obligations::{Finding, Outcome, Release, Remark, RowId, Seal};
use rayon::prelude::*;

use crate::execute::{Machine, Mode, Purpose, Standing, Standings, Subject, clauses};
use crate::index::{Index, Item, is_no_panic, is_noninterference};
use crate::remark::remark;
use crate::smt::Oracle;
use crate::solver::Account;
use crate::term;
use crate::typing::Typing;
use finding::finding;
pub use structs::invariants;

/// One annotated function, or several that call each other.
pub struct Group<'p> {
    pub members: Vec<Item<'p>>,
    pub is_recursive: bool,
    pub has_hints: bool,
}

/// What a first look at a function shows.
#[derive(Default)]
pub struct Survey {
    /// The annotated functions that it or its predicates call.
    pub callees: BTreeSet<Name>,
    pub has_hints: bool,
}

/// All that was found of a group.
#[derive(Default)]
pub struct Settled {
    pub findings: Vec<Finding>,
    pub warnings: Vec<Remark>,
    pub standings: Standings,
}

/// What was found of one row.
struct Verdict {
    outcome: Outcome,
    standing: Option<Standing>,
    available: BTreeSet<RowId>,
    warnings: Vec<Remark>,
    /// Whether the function does more to a struct than its own check of the row covers.
    is_uncovered: bool,
    seal: Option<Seal>,
    releases: Vec<Release>,
}

/// By the position of the clause.
type Verdicts = BTreeMap<usize, Verdict>;

#[derive(Clone, Copy)]
enum Stage {
    Satisfies,
    NoPanic,
    Noninterference,
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        Self {
            outcome,
            standing: None,
            available: BTreeSet::new(),
            warnings: Vec::new(),
            is_uncovered: false,
            seal: None,
            releases: Vec::new(),
        }
    }
}

impl Stage {
    fn settle(self, subject: Subject<'_, '_>, oracle: &mut Oracle<'_>, rows: &[usize]) -> Verdicts {
        let mut verdicts = match self {
            _ if rows.is_empty() => Verdicts::new(),
            Self::Satisfies => satisfies::settle(subject, oracle, rows),
            Self::NoPanic => no_panic::settle(subject, oracle, rows),
            Self::Noninterference => noninterference::settle(subject, oracle, rows),
        };
        for (at, verdict) in &mut verdicts {
            if matches!(verdict.outcome, Outcome::Undecided(_)) && subject.rests_on_signoff(*at) {
                verdict.standing = Some(Standing::Signed);
            }
        }
        verdicts
    }

    fn rows(self, item: Item<'_>) -> Vec<usize> {
        let is_its = match self {
            Self::Satisfies => return clauses(item, ClauseKind::Satisfies).collect(),
            Self::NoPanic => is_no_panic,
            Self::Noninterference => is_noninterference,
        };
        let all = item.clauses().iter().enumerate();
        all.filter(|(_, it)| is_its(it)).map(|(at, _)| at).collect()
    }
}

/// Does some work on one function, from a fresh store of terms.
fn with_subject<'p, T>(
    index: &'p Index<'p>,
    standings: &Standings,
    item: Item<'p>,
    work: impl FnOnce(Subject<'_, 'p>) -> T,
) -> T {
    term::reset();
    let typing = &Typing::new(index, &item.function.generics.bounds);
    work(Subject {
        typing,
        standings,
        item,
        duty: None,
    })
}

/// The same, with a solver. The work must not wait for another thread: this one could then take
/// up other work, which would empty the store.
pub fn with_oracle<'p, T>(
    (index, solvers): (&'p Index<'p>, &Account<'_>),
    standings: &Standings,
    item: Item<'p>,
    work: impl FnOnce(Subject<'_, 'p>, &mut Oracle<'_>) -> T,
) -> T {
    solvers.lend(|solver| {
        with_subject(index, standings, item, |subject| {
            work(subject, &mut Oracle::new(solver))
        })
    })
}

pub fn survey<'p>(index: &'p Index<'p>, item: Item<'p>) -> Survey {
    with_subject(index, &Standings::new(), item, |subject| {
        let mode = Mode {
            purpose: Purpose::Survey,
            overflow_panics: false,
        };
        let mut machine = Machine::new(subject, mode);
        if let Ok(run) = machine
            .inputs(None)
            .and_then(|inputs| machine.start(&inputs))
        {
            for at in clauses(item, ClauseKind::Satisfies) {
                machine.own_meaning(&run, at);
            }
        }
        Survey {
            has_hints: !machine.trace.hints.is_empty(),
            callees: machine.callees,
        }
    })
}

pub fn settle<'p>(
    index: &'p Index<'p>,
    earlier: &Standings,
    group: &Group<'p>,
    solvers: &Account<'_>,
) -> Settled {
    let (tools, mut standings) = ((index, solvers), earlier.clone());
    let key = |item: Item<'p>, at: usize| (item.function.name.clone(), at);
    let mut all: Vec<Verdicts> = group.members.iter().map(|_| Verdicts::new()).collect();
    for stage in [Stage::Satisfies, Stage::NoPanic, Stage::Noninterference] {
        let rows = group
            .members
            .iter()
            .flat_map(|item| stage.rows(*item).into_iter().map(|at| key(*item, at)));
        standings.extend(
            rows.filter(|_| group.is_recursive)
                .map(|row| (row, Standing::Supposed)),
        );
        let mut is_stable = false;
        while !std::mem::replace(&mut is_stable, true) {
            for (&item, verdicts) in group.members.iter().zip(&mut all) {
                let rows = stage.rows(item);
                let found = with_oracle(tools, &standings, item, |subject, oracle| {
                    stage.settle(subject, oracle, &rows)
                });
                for (at, verdict) in found {
                    if !matches!(verdict.outcome, Outcome::Holds(_)) {
                        is_stable &= standings.remove(&key(item, at)).is_none();
                    }
                    verdicts.insert(at, verdict);
                }
            }
        }
        for (&item, verdicts) in group.members.iter().zip(&all) {
            standings.extend(
                verdicts
                    .iter()
                    .filter_map(|(at, it)| Some((key(item, *at), it.standing?))),
            );
        }
    }

    let mut settled = Settled::default();
    for (&item, mut verdicts) in group.members.iter().zip(all) {
        let clauses = item.clauses().iter().enumerate();
        let owed = clauses.filter_map(|(at, it)| Some((at, it.writer.as_ref()?)));
        let owed = Vec::from_iter(owed.map(|(at, writer)| (at, writer, verdicts.remove(&at))));
        // No such row rests on another, and a state machine's step may have many.
        verdicts.par_extend(owed.into_par_iter().map(|(at, writer, own)| {
            with_oracle(tools, &standings, item, |subject, oracle| {
                (at, structs::settle(subject, oracle, at, writer, own))
            })
        }));
        let has_checker = item
            .clauses()
            .iter()
            .any(|it| index.meaning(it, item.owner).checker.is_some());
        if item.owner.role == Role::Selected && (has_checker || group.has_hints) {
            let warnings = with_oracle(tools, &standings, item, |subject, oracle| {
                review::review(subject, oracle, &mut verdicts)
            });
            settled.warnings.extend(warnings);
        }
        let idle = with_oracle(tools, &standings, item, |subject, oracle| {
            idle::idle_clauses(subject, oracle, &verdicts)
        });
        for at in 0..item.clauses().len() {
            let verdict = verdicts
                .remove(&at)
                .unwrap_or_else(|| Outcome::Assumed.into());
            settled
                .standings
                .extend(verdict.standing.map(|it| (key(item, at), it)));
            let mut finding = finding(index, item, at, verdict);
            finding.code.is_idle = idle.contains(&at);
            settled.findings.push(finding);
        }
    }
    settled
}

/// The findings for a group on which the prover itself panicked.
pub fn abandon<'p>(index: &'p Index<'p>, group: &Group<'p>) -> Settled {
    let mut settled = Settled::default();
    for &item in &group.members {
        for (at, clause) in item.clauses().iter().enumerate() {
            let outcome = match clause.kind {
                ClauseKind::Requires => Outcome::Assumed,
                ClauseKind::Satisfies => {
                    Outcome::Undecided(remark("internal", "the prover failed", &item.function.span))
                }
            };
            settled
                .findings
                .push(finding(index, item, at, outcome.into()));
        }
    }
    settled
}
