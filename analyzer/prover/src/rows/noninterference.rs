//! Settles `noninterference`.
//!
//! Every callee is followed, since its obligations are about one run. So the only standing that
//! matters is that of the function's own `no_panic`.

use orhalt_ir::{Clause, Secrecy};
use orhalt_obligations::{Basis, Outcome, Release, Remark};

use super::attempt::Attempt;
use super::proof::{Depth, Lemmas, Proof, pare};
use super::{Verdict, Verdicts};
use crate::execute::{Machine, Noting, Outlet, Standing, Standings, Subject};
use crate::index::is_no_panic;
use crate::infer::infer;
use crate::remark::{help, location, remark};
use crate::secrecy::{self, Difference, Marks, Relation, Sign, Twin, View, differences};
use crate::smt::{Answer, Effort, Oracle};
use crate::term::Term;
use crate::witness::PairFinder;

const UNREAD_HELP: &str = "do input and output in a caller, and put a library's computation in a \
                           function that is signed off as `orhalt::pure`";

/// One execution, to be compared with itself.
struct Comparison<'a, 'p> {
    attempt: Attempt<'a, 'p>,
    secrecy: &'p Secrecy,
    view: View,
    /// The condition without which the function's `no_panic` is in force.
    may_fail: Term,
}

/// The first difference that was not ruled out.
struct Gap {
    difference: Difference,
    answer: Answer,
    formula: Term,
    twin: Twin,
}

pub(super) fn settle(
    subject: Subject<'_, '_>,
    oracle: &mut Oracle<'_>,
    rows: &[usize],
) -> Verdicts {
    oracle.label = format!("{} noninterference", subject.item.function.path);
    let mut verdict = |row: usize| {
        let mut verdict = Verdict::from(Outcome::Assumed);
        verdict.outcome =
            decide(subject, oracle, row, &mut verdict).unwrap_or_else(Outcome::Undecided);
        verdict
    };
    rows.iter().map(|row| (*row, verdict(*row))).collect()
}

fn decide(
    subject: Subject<'_, '_>,
    oracle: &mut Oracle<'_>,
    row: usize,
    verdict: &mut Verdict,
) -> Result<Outcome, Remark> {
    let clause = &subject.item.clauses()[row];
    let unread = || remark("internal", "cannot read what is secret", &clause.span);
    let secrecy = clause.secrecy.as_ref().ok_or_else(unread)?;
    let marks = Marks::of(subject.typing.index).ok_or_else(unread)?;
    let standings = &Standings::new();
    let compare = |noting: Noting| Comparison::new(subject, standings, (secrecy, &marks), noting);
    let mut comparison = compare(Noting::WithStandIns)?;
    verdict.releases = releases(&comparison.view);
    if !comparison.view.has_secret {
        return Err(remark("no-secret", "no input is secret", &clause.span));
    }

    // In most code no secret comes near an output once it is released, whatever the lemmas on the
    // inputs say. That takes little or no work of the solver, however large the function is.
    let mut lean = comparison.attempt.lemmas(|_| true);
    lean.retain(|it| matches!(it.basis, Basis::Signoff | Basis::Proof));
    if (comparison.prove(oracle, &lean, Depth::Direct, Effort::Light)).is_ok() {
        return comparison.accept(oracle, lean, Depth::Direct);
    }
    if !verdict.releases.is_empty() {
        comparison = compare(Noting::Exactly)?;
    }
    let (attempt, mut depth) = (&comparison.attempt, Depth::Direct);
    let lemmas = attempt.lemmas(|_| true);
    verdict.available = lemmas.iter().map(|it| it.row.clone()).collect();
    let mut finder = PairFinder::new(attempt.subject, secrecy, &marks);
    while let Err(gap) = comparison.prove(oracle, &lemmas, depth, Effort::Full) {
        let is_last = depth == Depth::Inferred || !comparison.may_gain_by_invariants();
        let example = (finder.along(oracle, gap.formula, &attempt.inputs, &gap.twin))
            .or_else(|| finder.search(oracle, is_last));
        match example {
            Some(example) => return Ok(Outcome::Broken(finder.describe(example))),
            None if is_last => return Err(comparison.blame(oracle, &gap, clause)),
            None => depth = Depth::Inferred,
        }
    }
    comparison.accept(oracle, lemmas, depth)
}

/// The boolean under which the function's own `no_panic` is a lemma.
fn never_fails(subject: Subject<'_, '_>, machine: &mut Machine<'_, '_>) -> Term {
    let Some(row) = subject.item.clauses().iter().position(is_no_panic) else {
        return Term::FALSE;
    };
    match (subject.standings).get(&(subject.item.function.name.clone(), row)) {
        Some(Standing::Proved { .. }) => machine.own_switch(row, Basis::Proof),
        Some(Standing::Signed) => machine.own_switch(row, Basis::Signoff),
        _ => Term::FALSE,
    }
}

fn releases(view: &View) -> Vec<Release> {
    let disclosures = view.disclosures.iter().map(|it| &it.disclosure);
    let calls = disclosures.filter(|it| it.outlet != Outlet::Message);
    let mut releases = Vec::from_iter(calls.filter_map(|it| {
        Some(Release {
            function: it.function.split("::{closure").next()?.to_owned(),
            location: location(it.calls.first()?),
        })
    }));
    releases.sort_by_key(|it| {
        (
            it.location.file.clone(),
            it.location.line,
            it.location.column,
        )
    });
    releases.dedup();
    releases
}

impl<'a, 'p> Comparison<'a, 'p> {
    fn new(
        subject: Subject<'a, 'p>,
        standings: &'a Standings,
        (secrecy, marks): (&'p Secrecy, &Marks),
        noting: Noting,
    ) -> Result<Self, Remark> {
        let mut attempt = Attempt::of_disclosures(
            Subject {
                standings,
                ..subject
            },
            noting,
        )?;
        let may_fail = !never_fails(subject, &mut attempt.machine);
        let run = (&attempt.inputs, &attempt.run, attempt.exit);
        Ok(Self {
            view: View::of(&attempt.machine, run, secrecy, marks),
            attempt,
            secrecy,
            may_fail,
        })
    }

    fn accept(
        &self,
        oracle: &mut Oracle<'_>,
        lemmas: Lemmas,
        depth: Depth,
    ) -> Result<Outcome, Remark> {
        let exit = self.attempt.switches(&lemmas).apply(self.attempt.exit);
        let lemmas = pare(lemmas, |fewer| {
            self.prove(oracle, fewer, depth, Effort::Light).is_ok()
        });
        let proof = Proof { lemmas, exit };
        match self.attempt.vacuity(oracle, &proof) {
            Some(vacuity) => Err(vacuity),
            None => Ok(Outcome::Holds(proof.lemmas.into_iter().collect())),
        }
    }

    /// What invariants of one run might rule out.
    fn mishaps(&self) -> impl Iterator<Item = Term> {
        let events = (self.view.failures.iter()).chain(&self.view.wraps);
        events.chain(&self.view.unknowns).map(|it| it.condition)
    }

    fn may_gain_by_invariants(&self) -> bool {
        self.attempt.has_loops() && self.mishaps().next().is_some()
    }

    fn prove(
        &self,
        oracle: &mut Oracle<'_>,
        lemmas: &Lemmas,
        depth: Depth,
        effort: Effort,
    ) -> Result<(), Box<Gap>> {
        let (trace, switches) = (&self.attempt.machine.trace, self.attempt.switches(lemmas));
        let twin = secrecy::twin(&self.view, &trace.loops, &switches);
        let relation = Relation::new(&self.view, &twin, &trace.loops);
        let mut all = differences(&self.view, &twin, &relation, (self.secrecy, self.may_fail));
        let cases = switches.apply_each(all.iter().map(|it| it.condition));
        let mut is_left = cases.iter().map(|it| *it != Term::FALSE);
        all.retain(|_| is_left.next() == Some(true));
        let cases = Vec::from_iter(cases.into_iter().filter(|it| *it != Term::FALSE));
        if cases.is_empty() {
            return Ok(());
        }
        let mut invariants = Term::TRUE;
        if depth == Depth::Inferred {
            let mishaps = switches.apply_each(self.mishaps());
            invariants = Term::all(infer(oracle, trace, &switches, &mishaps).axioms());
        }
        let context = (&self.view, self.attempt.subject.typing);
        let relation = relation.infer(oracle, context, switches, invariants);
        let Some((at, answer)) = relation.first_possible(oracle, &cases, effort) else {
            return Ok(());
        };
        Err(Box::new(Gap {
            difference: all.swap_remove(at),
            answer,
            formula: relation.strengthen(cases[at]),
            twin,
        }))
    }

    fn blame(&self, oracle: &Oracle<'_>, gap: &Gap, clause: &Clause) -> Remark {
        let Difference { core, sign, .. } = &gap.difference;
        let advised = |remark: Remark, help: &str| Remark {
            help: Some(help.to_owned()),
            ..remark
        };
        let (what, span, help) = match sign {
            Sign::Unknown(cause) => {
                let message = format!("this may show a secret: {}", cause.message);
                let help = match cause.code {
                    "recursion" => "write it as a loop",
                    "unwinding" => {
                        "prove `no_panic`, or add `ignore_panics` after \"noninterference\""
                    }
                    "too-large" => "state it of smaller functions",
                    _ => UNREAD_HELP,
                };
                return advised(remark(cause.code, message, &cause.span), help);
            }
            Sign::Blind(name, ty) => {
                let message = format!("cannot compare `{name}`, a `{ty}`, between two runs");
                return remark("incomparable", message, &clause.span);
            }
            Sign::Output(name) => (
                format!("`{name}`"),
                &clause.span,
                help("interference").unwrap_or_default(),
            ),
            Sign::Failure(cause) => (
                format!("a failure here ({})", cause.message),
                &cause.span,
                "prove `no_panic`, or add `ignore_panics` after \"noninterference\"",
            ),
            Sign::Message(span) => (
                "the text of this panic".to_owned(),
                span,
                "leave secrets out of it, or add `ignore_panics` after \"noninterference\"",
            ),
            Sign::Endless(span) => (
                "whether this loop ends".to_owned(),
                span,
                "write it as a `for` over a range or a slice, or add `ignore_termination` after \
                 \"noninterference\"",
            ),
        };
        let message = format!("{what} may depend on a secret");
        let because = |why: &str| format!("{message}: {why}");
        let found = match (&gap.answer, self.attempt.latest_guess(*core)) {
            (Answer::Unknown(why), _) if oracle.breakdown.as_ref() == Some(why) => {
                return remark("solver-failure", why, &clause.span);
            }
            (Answer::Unknown(why), _) => remark("solver-limit", because(why), span),
            (_, Some(guess)) if guess.code != "pure-call" => {
                remark(guess.code, because(&guess.message), &guess.span)
            }
            _ => remark("may-interfere", &message, span),
        };
        advised(found, help)
    }
}
