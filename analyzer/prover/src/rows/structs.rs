//! Settles the rows that a function has because it builds or writes a struct.

use orhalt_ir::{Origin, Program, Type, Writer};
use orhalt_obligations::{Basis, Finding, Lemma, Outcome, Remark, RowId, Seal};

use super::Verdict;
use super::attempt::{Attempt, Case};
use super::finding::{finding, row_id};
use super::proof::{Depth, Gap, Lemmas};
use crate::execute::{Breach, EventKind, Standing, Subject};
use crate::index::{Index, Item};
use crate::remark::remark;
use crate::smt::Oracle;
use crate::witness::{Aim, Finder};

/// One function, watched for one obligation of a struct.
struct Watched<'a, 'p> {
    subject: Subject<'a, 'p>,
    row: usize,
    /// The second follows every callee, and is made when the first is not enough.
    attempts: Vec<Attempt<'a, 'p>>,
}

/// `own` is the verdict on the function's own clause, if that repeats the struct's.
pub(super) fn settle(
    subject: Subject<'_, '_>,
    oracle: &mut Oracle<'_>,
    row: usize,
    writer: &Writer,
    own: Option<Verdict>,
) -> Verdict {
    let item = subject.item;
    oracle.label = format!("{} {}", item.function.path, item.clauses()[row].written);
    let mut verdict = own.unwrap_or_else(|| Outcome::Holds(Vec::new()).into());
    let seal = match Watched::new(subject, row, writer) {
        Ok(mut watched) => {
            watched.judge(oracle, &mut verdict);
            let is_invariant = subject.typing.index.guard(writer).is_invariant;
            is_invariant.then(|| watched.seal(oracle, &mut verdict))
        }
        // It keeps the invariant, if that held before.
        Err(_) if writer.is_harmless => {
            if let Outcome::Holds(lemmas) = &mut verdict.outcome {
                let (row, basis) = (invariant_id(writer), Basis::Induction);
                lemmas.push(Lemma { row, basis });
            }
            Some(Ok(Vec::new()))
        }
        Err(reason) => {
            verdict.is_uncovered = !(writer.is_of_self && subject.checks_self(row));
            match verdict.outcome {
                Outcome::Broken(_) => {}
                Outcome::Halts(_) | Outcome::Undecided(_) if !verdict.is_uncovered => {}
                _ => verdict.outcome = Outcome::Undecided(reason.clone()),
            }
            Some(Err(reason))
        }
    };
    if !matches!(verdict.outcome, Outcome::Holds(_)) {
        verdict
            .standing
            .take_if(|it| matches!(it, Standing::Proved { .. }));
    }
    let seal = seal.filter(|_| subject.typing.index.guard(writer).is_invariant);
    verdict.seal = seal.map(|proof| Seal {
        invariant: invariant_id(writer),
        proof,
    });
    verdict
}

fn invariant_id(writer: &Writer) -> RowId {
    RowId {
        function: writer.structure.to_string(),
        clause: writer.guard,
    }
}

impl<'a, 'p> Watched<'a, 'p> {
    fn new(subject: Subject<'a, 'p>, row: usize, writer: &Writer) -> Result<Self, Remark> {
        let meaning = subject.meaning(row);
        if meaning.definition.or(meaning.checker).is_none() {
            let message = "it has no definition or checker to prove";
            return Err(remark("prose", message, &subject.item.clauses()[row].span));
        }
        if let Some(it) = &writer.unfollowed {
            return Err(remark(
                "unfollowed-write",
                format!("cannot analyse {}", it.what),
                &it.span,
            ));
        }
        let attempts = vec![Attempt::of_writer(subject, true, row)?];
        Ok(Self {
            subject,
            row,
            attempts,
        })
    }

    /// Shows that no breach of these kinds can happen, with the lemmas that `admits` lets through.
    fn rule_out(
        &mut self,
        oracle: &mut Oracle<'_>,
        kinds: &[Breach],
        admits: &dyn Fn(&Lemma) -> bool,
    ) -> Result<Lemmas, Box<Gap>> {
        let row = self.row;
        let mut with = |attempt: &Attempt<'_, '_>, depth| {
            let events = attempt.machine.trace.events.iter();
            let cases = events.filter_map(|event| match event.kind {
                EventKind::Breach(Breach::Repeated) if kinds.contains(&Breach::Repeated) => {
                    Some(Case {
                        condition: event.condition & attempt.exit,
                        ..event.into()
                    })
                }
                EventKind::Breach(kind) => kinds.contains(&kind).then(|| event.into()),
                _ => None,
            });
            let mut lemmas =
                attempt.lemmas(|it| it.row.clause != row || kinds.contains(&Breach::Repeated));
            lemmas.retain(admits);
            attempt
                .prove(oracle, &Vec::from_iter(cases), &lemmas, depth)
                .map(|it| it.lemmas)
        };
        let modular = &self.attempts[0];
        let (has_loops, was_modular) = (modular.has_loops(), modular.machine.was_modular);
        let mut gap = match with(modular, Depth::Direct) {
            Ok(lemmas) => return Ok(lemmas),
            Err(gap) => gap,
        };
        // Following the callees costs one more execution, and inference many queries.
        let stages = [
            (1, Depth::Direct, was_modular),
            (0, Depth::Inferred, has_loops),
            (1, Depth::Inferred, was_modular),
        ];
        for (at, depth, _) in stages.into_iter().filter(|it| it.2) {
            if self.attempts.len() <= at {
                (self.attempts).extend(Attempt::of_writer(self.subject, false, row));
            }
            match self.attempts.get(at).map(|it| with(it, depth)) {
                Some(Ok(lemmas)) => return Ok(lemmas),
                Some(Err(later)) if at == 0 => gap = later,
                _ => {}
            }
        }
        Err(gap)
    }

    /// Adds all that the function's own clause, if it has one, does not cover.
    fn judge(&mut self, oracle: &mut Oracle<'_>, verdict: &mut Verdict) {
        const KINDS: [Breach; 2] = [Breach::Certain, Breach::Possible];
        let (subject, row) = (self.subject, self.row);
        let is_proved = matches!(verdict.outcome, Outcome::Holds(_));
        // A row that is only checked records no lemma, so it may use none that could fall.
        let is_premise = |it: &Lemma| {
            it.row.function == subject.item.function.name.as_str()
                && subject.item.clauses()[it.row.clause].kind == orhalt_ir::ClauseKind::Requires
        };
        let result = self.rule_out(oracle, &KINDS, &|it| is_proved || is_premise(it));
        let attempt = &self.attempts[0];
        (verdict.available).extend(
            attempt
                .lemmas(|it| it.row.clause != row)
                .into_iter()
                .map(|it| it.row),
        );
        match (result, &mut verdict.outcome) {
            (Ok(more), Outcome::Holds(lemmas)) => {
                // Should those lemmas fall, the check would not be enough.
                verdict.is_uncovered = !more.iter().all(is_premise);
                lemmas.extend(more);
                let is_new = subject.item.clauses()[row].origin == Origin::Struct;
                if let Some(vacuity) = is_new.then(|| attempt.vacuity_of(oracle, lemmas)).flatten()
                {
                    verdict.outcome = Outcome::Undecided(vacuity);
                }
            }
            (Ok(_), _) | (Err(_), Outcome::Broken(_)) => {}
            (Err(gap), _) => {
                let mut finder = Finder::new(subject, Aim::Breach(row));
                let example = (finder.along(oracle, gap.formula, &gap.inputs))
                    .or_else(|| finder.further(oracle));
                verdict.is_uncovered = true;
                verdict.outcome = match example {
                    Some(example) => Outcome::Broken(finder.describe(example)),
                    None => Outcome::Undecided(self.blame(oracle, &gap)),
                };
            }
        }
    }

    /// The lemmas under which this function lets no value be seen that breaks an invariant.
    fn seal(
        &mut self,
        oracle: &mut Oracle<'_>,
        verdict: &mut Verdict,
    ) -> Result<Vec<Lemma>, Remark> {
        let (item, row) = (self.subject.item, self.row);
        let own = |basis| Lemma {
            row: row_id(item, row),
            basis,
        };
        let is_checked = self.subject.meaning(row).checker.is_some() && !verdict.is_uncovered;
        let (kinds, lemma) = match verdict.outcome {
            Outcome::Holds(_) => (&[Breach::Exposure][..], own(Basis::Proof)),
            _ if is_checked => (&[Breach::Exposure, Breach::Repeated][..], own(Basis::Check)),
            // Nobody can vouch for what the callers do with a borrow that it gives out.
            _ if item.clauses()[row].is_signed && !self.may_lend() => {
                (&[Breach::Exposure][..], own(Basis::Signoff))
            }
            // This lemma does not stand, and so says which row to settle.
            _ => return Ok(vec![own(Basis::Proof)]),
        };
        match self.rule_out(oracle, kinds, &|_| true) {
            Ok(lemmas) => Ok(lemmas.into_iter().chain([lemma]).collect()),
            Err(gap) => {
                let is_exposed = matches!(
                    gap.case.event,
                    Some((EventKind::Breach(Breach::Exposure), _))
                );
                let reason = match &gap.case.event {
                    Some((_, cause)) if is_exposed && cause.code == "breach" => {
                        remark("exposed", &cause.message, &cause.span)
                    }
                    _ => self.blame(oracle, &gap),
                };
                verdict.warnings.extend(is_exposed.then(|| reason.clone()));
                Err(reason)
            }
        }
    }

    fn may_lend(&self) -> bool {
        let attempt = &self.attempts[0];
        let targets = attempt.inputs.types.iter().filter_map(Type::pointee);
        (targets.chain([&attempt.run.result_type])).any(|ty| self.subject.typing.may_borrow(ty))
    }

    /// Points at the write, whatever it is that could not be followed.
    fn blame(&self, oracle: &Oracle<'_>, gap: &Gap) -> Remark {
        let clause = &self.subject.item.clauses()[self.row];
        let why = gap.blame(oracle, &clause.span);
        match &gap.case.event {
            Some((_, cause)) if cause.code == "breach" => {
                let because = match why.code.as_str() {
                    "not-found" => String::new(),
                    _ => format!(": {}", why.message),
                };
                let message = format!(
                    "cannot show that this write keeps `{}`{because}",
                    clause.written
                );
                remark("unproved-write", message, &cause.span)
            }
            Some((_, cause)) => Remark::from(&**cause),
            None => why,
        }
    }
}

/// A row for each invariant itself, which is only a lemma. `decide` gives it its writers' seals.
pub fn invariants<'p>(program: &'p Program, index: &Index<'p>) -> Vec<Finding> {
    let items = program.crates.iter().flat_map(|owner| {
        owner
            .functions
            .iter()
            .map(move |function| Item { function, owner })
    });
    let clauses = items.flat_map(|item| {
        item.clauses()
            .iter()
            .enumerate()
            .map(move |(at, it)| (item, at, it))
    });
    let writers =
        Vec::from_iter(clauses.filter_map(|(item, at, it)| {
            Some((invariant_id(it.writer.as_ref()?), row_id(item, at)))
        }));
    let adts = program.crates.iter().flat_map(|it| &it.adts);
    let guards = adts.flat_map(|adt| {
        adt.guards
            .iter()
            .enumerate()
            .map(move |(at, it)| (adt, at, it))
    });
    let findings = guards
        .filter(|it| it.2.is_invariant)
        .filter_map(|(adt, at, guard)| {
            let id = RowId {
                function: adt.name.to_string(),
                clause: at,
            };
            let own = writers.iter().filter(|it| it.0 == id);
            let lemmas = own.map(|(_, row)| Lemma {
                row: row.clone(),
                basis: Basis::Proof,
            });
            let outcome = Outcome::Holds(lemmas.collect());
            let mut finding = finding(
                index,
                index.function(&guard.holder)?,
                guard.clause,
                outcome.into(),
            );
            (finding.id, finding.selected) = (id, false);
            (finding.meaning.is_skipped, finding.meaning.is_invariant) = (true, true);
            finding.code.site.clear();
            Some(finding)
        });
    findings.collect()
}
