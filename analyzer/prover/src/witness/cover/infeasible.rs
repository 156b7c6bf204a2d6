//! Shows that no test can reach a goal, from an execution that covers all real ones.

use std::collections::BTreeSet;

use orhalt_ir::ClauseKind;
use orhalt_obligations::{Basis, RowId};

use super::reach::{Aims, Body, Sight};
use crate::execute::{Inputs, Purpose, clauses};
use crate::smt::{Effort, Oracle};
use crate::term::{Substitution, Term};

/// All calls of a function that meet its `requires` and return without an overflow.
pub(super) struct Calls<'p> {
    pub inputs: Inputs,
    pub sight: Sight<'p>,
    /// The way to the return, with the lemmas.
    known: Term,
    switches: Substitution,
    effort: Effort,
}

impl<'p> Calls<'p> {
    /// With its body followed, the rows in `proved` are lemmas. With it skipped, the calls are those
    /// of any function that meets its obligations.
    pub fn of(aims: &Aims<'_, 'p>, body: Body, proved: &BTreeSet<RowId>) -> Option<Self> {
        let item = aims.subject.item;
        let mut machine = aims.machine(Purpose::Proof { modular: false }, body);
        let inputs = machine.inputs(None).ok()?;
        let sight = aims.watch(&mut machine, &inputs)?;
        let mut lemmas = vec![sight.exit];
        for clause in clauses(item, ClauseKind::Satisfies) {
            let function = item.function.name.to_string();
            if body == Body::Skipped || proved.contains(&RowId { function, clause }) {
                lemmas.extend(machine.own_meaning(&sight.run, clause).map(|it| it.lemma()));
            }
            if body == Body::Skipped {
                lemmas.extend(machine.own_check(&sight.run, clause).map(|it| it.lemma()));
            }
        }
        let mut switches = Substitution::default();
        for (lemma, symbol) in &machine.switches {
            // A call that fails a check does not return. The other lemmas are structs' invariants.
            let stands = lemma.basis == Basis::Check
                || (lemma.basis == Basis::Induction && proved.contains(&lemma.row));
            switches.set(*symbol, Term::bool(stands));
        }
        Some(Self {
            inputs,
            sight,
            known: Term::all(lemmas),
            switches,
            effort: match machine.trace.loops.is_empty() {
                true => Effort::Full,
                false => Effort::Light,
            },
        })
    }

    /// A formula that each call which reaches the goal meets.
    pub fn reaching(&self, aims: &Aims<'_, 'p>, goal: usize) -> Term {
        let clause = aims.goals[goal].place.as_ref().map(|(clause, _)| clause);
        let unseen = clause.map_or(Term::FALSE, |it| self.sight.unseen[it]);
        (self.switches).apply(self.known & (self.sight.reached[goal] | unseen))
    }

    pub fn miss(&self, oracle: &mut Oracle<'_>, aims: &Aims<'_, 'p>, goal: usize) -> bool {
        oracle.refutes(self.reaching(aims, goal), self.effort)
    }
}
