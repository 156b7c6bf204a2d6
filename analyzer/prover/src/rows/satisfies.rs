//! Settles the `satisfies` rows of one function.
//!
//! Each row is first tried without the function's own checks, the simplest row first. What is left
//! may then rest on the checks of the others. A check that a proof rests on stays a check, so no
//! two rows justify each other.

use std::collections::{BTreeMap, BTreeSet};

use orhalt_ir::{ClauseKind, Origin};
use orhalt_obligations::{Basis, Lemma, Outcome, Remark};

use super::attempt::{Attempt, Case};
use super::finding::row_id;
use super::proof::{Depth, Gap, Lemmas, Proof};
use super::{Verdict, Verdicts};
use crate::execute::{Standing, Subject};
use crate::remark::remark;
use crate::smt::Oracle;
use crate::term::Term;
use crate::witness::{Aim, Finder};

struct Settler<'a, 'p> {
    subject: Subject<'a, 'p>,
    modular: Attempt<'a, 'p>,
    /// With every callee followed, if that differs.
    inlined: Option<Attempt<'a, 'p>>,
    verdicts: Verdicts,
    /// For each proved row, the function's own checks that it rests on.
    proved: BTreeMap<usize, BTreeSet<usize>>,
    /// The lemmas that each row was last tried with.
    offered: BTreeMap<usize, Lemmas>,
}

pub(super) fn settle(
    subject: Subject<'_, '_>,
    oracle: &mut Oracle<'_>,
    rows: &[usize],
) -> Verdicts {
    let mut verdicts = Verdicts::new();
    let (mut rows, in_prose): (Vec<usize>, Vec<usize>) = rows.iter().partition(|row| {
        let meaning = subject.meaning(**row);
        meaning.definition.or(meaning.checker).is_some()
    });
    for &row in &in_prose {
        let clause = &subject.item.clauses()[row];
        let message = "it has no definition or checker to prove";
        let outcome = match clause.obligation.is_pure() {
            true => purity(subject, oracle, row),
            false => Outcome::Undecided(remark("prose", message, &clause.span)),
        };
        verdicts.insert(row, outcome.into());
    }
    // Any other row may be about a call of this very function, and so rest on its purity. Its
    // signer is offered the `requires` alone.
    let is_pure = |row: usize| subject.item.clauses()[row].obligation.is_pure();
    let modular = match Attempt::of_predicates(subject, true) {
        Ok(attempt) => attempt,
        Err(reason) => {
            verdicts.extend(
                rows.iter()
                    .map(|row| (*row, Outcome::Undecided(reason.clone()).into())),
            );
            // Whoever argues a row by hand may still use the function's checks.
            for (row, verdict) in verdicts.iter_mut().filter(|it| !is_pure(*it.0)) {
                let all = 0..subject.item.clauses().len();
                let checks = all.filter(|at| at != row && subject.meaning(*at).checker.is_some());
                verdict.available = checks.map(|at| row_id(subject.item, at)).collect();
            }
            return verdicts;
        }
    };
    rows.sort_by_cached_key(|row| modular.meanings.get(row).map(|it| it.fails.size()));
    let mut settler = Settler {
        subject,
        modular,
        inlined: None,
        verdicts,
        proved: BTreeMap::new(),
        offered: BTreeMap::new(),
    };
    rows.iter().for_each(|row| settler.try_alone(oracle, *row));
    rows.iter()
        .for_each(|row| settler.verify_checker(oracle, *row));
    rows.sort_by_key(|row| subject.meaning(*row).checker.is_some());
    rows.iter()
        .for_each(|row| settler.try_with_others(oracle, *row));
    for row in in_prose {
        let mut lemmas = settler.modular.lemmas(|it| settler.admits(row, it, true));
        if is_pure(row) {
            let is_own = |it: &Lemma| it.row.function == subject.item.function.name.as_str();
            lemmas.retain(|it| is_own(it) && settler.is_requires(it.row.clause));
        }
        settler.offered.insert(row, lemmas);
    }
    for (row, offered) in settler.offered {
        let available = offered.into_iter().map(|it| it.row).collect();
        settler
            .verdicts
            .entry(row)
            .and_modify(|it| it.available = available);
    }
    settler.verdicts
}

/// Nothing proves `orhalt::pure`, but a panic refutes it.
fn purity(subject: Subject<'_, '_>, oracle: &mut Oracle<'_>, row: usize) -> Outcome {
    let clause = &subject.item.clauses()[row];
    oracle.label = format!("{} {}", subject.item.function.path, clause.written);
    let mut finder = Finder::new(subject, Aim::Panic);
    let message = "only a sign-off can say that a function is pure";
    match finder.further(oracle) {
        Some(example) => Outcome::Broken(finder.describe(example)),
        None => Outcome::Undecided(remark("pure", message, &clause.span)),
    }
}

impl Settler<'_, '_> {
    fn label(&self, oracle: &mut Oracle<'_>, row: usize) {
        let item = self.subject.item;
        oracle.label = format!("{} {}", item.function.path, item.clauses()[row].written);
    }

    fn is_requires(&self, clause: usize) -> bool {
        self.subject.item.clauses()[clause].kind == ClauseKind::Requires
    }

    /// Whether a proof of `row` may use this lemma of the same function.
    fn admits(&self, row: usize, lemma: &Lemma, with_checks: bool) -> bool {
        let other = lemma.row.clause;
        match lemma.basis {
            Basis::Induction => true,
            Basis::Proof => self.proved.contains_key(&other),
            Basis::Check if self.is_requires(other) => true,
            Basis::Check | Basis::Signoff => {
                let is_checked = !matches!(
                    self.verdicts.get(&other).map(|it| &it.outcome),
                    Some(Outcome::Broken(_) | Outcome::Holds(_))
                );
                let stops = self.subject.item.owner.fail_stop || lemma.basis == Basis::Signoff;
                with_checks && other != row && is_checked && stops
            }
        }
    }

    fn prove(
        &mut self,
        oracle: &mut Oracle<'_>,
        row: usize,
        with_checks: bool,
        depth: Depth,
    ) -> Result<Outcome, Box<Gap>> {
        let lemmas = self.modular.lemmas(|it| self.admits(row, it, with_checks));
        let result = self
            .modular
            .prove(oracle, &self.modular.breaches(row), &lemmas, depth);
        self.offered.insert(row, lemmas);
        let gap = match result {
            Ok(proof) => return Ok(self.accept(oracle, row, proof)),
            Err(gap)
                if !self.modular.machine.was_modular
                    || (depth == Depth::Direct && !gap.wants_body()) =>
            {
                return Err(gap);
            }
            Err(gap) => gap,
        };
        if self.inlined.is_none() {
            self.inlined = Attempt::of_predicates(self.subject, false).ok();
        }
        let attempt = self.inlined.as_ref().ok_or(gap)?;
        let lemmas = attempt.lemmas(|it| self.admits(row, it, with_checks));
        let proof = attempt.prove(oracle, &attempt.breaches(row), &lemmas, depth)?;
        Ok(self.accept(oracle, row, proof))
    }

    fn accept(&mut self, oracle: &mut Oracle<'_>, row: usize, proof: Proof) -> Outcome {
        // One proof of the function that says something shows that it returns.
        if self.proved.is_empty()
            && let Some(vacuity) = self.modular.vacuity(oracle, &proof)
        {
            return Outcome::Undecided(vacuity);
        }
        let own = proof
            .lemmas
            .iter()
            .filter(|it| it.row.function == self.subject.item.function.name.as_str());
        let checks = own.flat_map(|lemma| match lemma.basis {
            Basis::Check | Basis::Signoff if !self.is_requires(lemma.row.clause) => {
                BTreeSet::from([lemma.row.clause])
            }
            Basis::Proof => self.proved[&lemma.row.clause].clone(),
            _ => BTreeSet::new(),
        });
        self.proved.insert(row, checks.collect());
        Outcome::Holds(proof.lemmas.into_iter().collect())
    }

    fn record(&mut self, row: usize, outcome: Outcome) {
        let standing = self.proved.get(&row).map(|checks| Standing::Proved {
            rests_on_own_checks: !checks.is_empty(),
        });
        self.verdicts.insert(
            row,
            Verdict {
                standing,
                ..outcome.into()
            },
        );
    }

    fn try_alone(&mut self, oracle: &mut Oracle<'_>, row: usize) {
        self.label(oracle, row);
        let outcome = self.prove_or_refute(oracle, row);
        self.record(row, outcome);
    }

    /// Spends a little on a counterexample before it spends much on a proof.
    fn prove_or_refute(&mut self, oracle: &mut Oracle<'_>, row: usize) -> Outcome {
        let gap = match self.prove(oracle, row, false, Depth::Direct) {
            Ok(outcome) => return outcome,
            Err(gap) => gap,
        };
        if let Some(reason) = self.effect(row) {
            return Outcome::Undecided(reason);
        }
        let meaning = self.subject.meaning(row);
        let (aim, refuted): (_, fn(_) -> Outcome) = match meaning.definition {
            Some(_) => (Aim::Broken(row), Outcome::Broken),
            None => (Aim::Halts(row), Outcome::Halts),
        };
        let mut finder = Finder::new(self.subject, aim);
        if let Some(example) = finder
            .along(oracle, gap.formula, &gap.inputs)
            .or_else(|| finder.nearby(oracle))
        {
            return refuted(finder.describe(example));
        }
        let gap = match self.prove(oracle, row, false, Depth::Inferred) {
            Ok(outcome) => return outcome,
            Err(gap) => gap,
        };
        if let Some(example) = finder
            .along(oracle, gap.formula, &gap.inputs)
            .or_else(|| finder.further(oracle))
        {
            return refuted(finder.describe(example));
        }
        let mut finder = Finder::new(self.subject, Aim::Halts(row));
        if meaning.definition.and(meaning.checker).is_some()
            && let Some(example) = finder
                .along(oracle, gap.formula, &gap.inputs)
                .or_else(|| finder.nearby(oracle))
        {
            return Outcome::Halts(finder.describe(example));
        }
        Outcome::Undecided(gap.blame(oracle, &self.subject.item.clauses()[row].span))
    }

    /// The unknown code through which the row's checker may pass, such as a deadline's. It is there to
    /// be run, so no more is spent on proving it.
    fn effect(&self, row: usize) -> Option<Remark> {
        let check = self.modular.checks.get(&row);
        let event = check
            .filter(|_| self.subject.meaning(row).definition.is_none())?
            .effect()?;
        Some(Remark::from(&*event.cause))
    }

    /// Where a checker beside a definition implies it, passing the check gives the definition too.
    fn verify_checker(&mut self, oracle: &mut Oracle<'_>, row: usize) {
        let meaning = self.subject.meaning(row);
        let (Some(_), Some(checker)) = (meaning.definition, meaning.checker) else {
            return;
        };
        let Some(check) = self.modular.checks.get(&row) else {
            return;
        };
        if matches!(
            self.verdicts[&row].outcome,
            Outcome::Holds(_) | Outcome::Broken(_)
        ) {
            return;
        }
        self.label(oracle, row);
        let passes = check.lemma();
        let cases = self.modular.breaches(row).into_iter();
        let cases: Vec<Case> = cases
            .map(|it| Case {
                condition: it.condition & passes,
                ..it
            })
            .collect();
        // Callers that use the check will record no other lemma.
        let mut lemmas = self.modular.lemmas(|_| true);
        lemmas.retain(|it| {
            it.row.function == self.subject.item.function.name.as_str()
                && self.is_requires(it.row.clause)
                && self.subject.item.clauses()[it.row.clause].origin != Origin::Skipped
        });
        let mut holds = |depth| self.modular.prove(oracle, &cases, &lemmas, depth).is_ok();
        let is_verified = holds(Depth::Direct) || holds(Depth::Inferred);
        if is_verified {
            let switch = self.modular.machine.own_switch(row, Basis::Check);
            self.modular.exit = Term::all([
                self.modular.exit,
                switch.implies(self.modular.meanings[&row].holds),
            ]);
        }
        self.verdicts
            .entry(row)
            .and_modify(|verdict| match is_verified {
                true => verdict.standing = Some(Standing::Verified),
                false => verdict.warnings.push(unverified(&checker.span)),
            });
    }

    fn try_with_others(&mut self, oracle: &mut Oracle<'_>, row: usize) {
        let is_pinned = self.proved.values().any(|checks| checks.contains(&row));
        let is_open = matches!(
            self.verdicts[&row].outcome,
            Outcome::Halts(_) | Outcome::Undecided(_)
        );
        if is_pinned
            || !is_open
            || self.effect(row).is_some()
            || self.modular.lemmas(|it| self.admits(row, it, true)) == self.offered[&row]
        {
            return;
        }
        self.label(oracle, row);
        let direct = self.prove(oracle, row, true, Depth::Direct);
        if let Ok(outcome) = direct.or_else(|_| self.prove(oracle, row, true, Depth::Inferred)) {
            self.record(row, outcome);
        }
    }
}

fn unverified(checker: &orhalt_ir::Span) -> Remark {
    remark(
        "unverified-checker",
        "the checker is not shown to imply the definition",
        checker,
    )
}
