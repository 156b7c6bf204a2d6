//! Calls of annotated functions: their checks run, and their obligations are lemmas.

use std::collections::BTreeMap;
use std::rc::Rc;

use orhalt_ir::{ClauseKind, Name, Origin, Type};
use orhalt_obligations::{Basis, Lemma, RowId};

use super::call::Site;
use super::predicate::Capacity;
use super::variables::Variables;
use super::{Cause, EventKind, Flow, Machine, Purpose, Stop};
use crate::index::{Item, is_no_panic};
use crate::memory::{Fault, State, Value};
use crate::term::{Symbol, Term};

/// How many annotated functions, one inside another, a modular proof follows.
const DEEPEST_MODULAR: usize = 2;

/// What is known of a row, beyond that its checker runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// If it rests on its own function's checks, it only holds once they have passed.
    Proved { rests_on_own_checks: bool },
    /// It is being proved, and may be assumed of a recursive call.
    Supposed,
    /// Its checker implies its definition.
    Verified,
    /// It has a current sign-off.
    Signed,
}

/// By function and position of the clause.
pub type Standings = BTreeMap<(Name, usize), Standing>;

impl<'p> Machine<'_, 'p> {
    pub(super) fn standing(&self, item: Item<'p>, clause: usize) -> Option<Standing> {
        let standing = self
            .standings
            .get(&(item.function.name.clone(), clause))
            .copied();
        // Inlined into a crate without overflow checks, a function may lose its own. A generic one
        // may also be compiled by any crate, and that copy shared.
        let is_shared = item.owner.id != self.root.owner.id
            && item.owner.overflow_checks
            && !item.function.generics.parameters.is_empty();
        let is_same_code = item.owner.overflow_checks == self.root.owner.overflow_checks
            && !is_shared
            || is_no_panic(&item.clauses()[clause]);
        // A predicate may be given a value that breaks an invariant, which such a proof may assume.
        let standing = standing.filter(|_| is_same_code && !self.is_guarding);
        // Induction is over the calls that a body makes, not those of a predicate about it.
        standing.filter(|it| self.is_proof() && (*it != Standing::Supposed || self.predicates == 0))
    }

    /// The boolean that puts a lemma in force. A search follows what really runs, and has none.
    pub(super) fn switch_for(&mut self, item: Item<'p>, clause: usize, basis: Basis) -> Term {
        if !self.is_proof() {
            return Term::TRUE;
        }
        self.switch_named(&item.function.name, clause, basis)
    }

    pub(super) fn switch_named(&mut self, function: &Name, clause: usize, basis: Basis) -> Term {
        let function = function.to_string();
        let lemma = Lemma {
            row: RowId { function, clause },
            basis,
        };
        self.switches
            .entry(lemma)
            .or_insert_with(Symbol::bool)
            .term()
    }

    /// The boolean under which a call cannot panic once its `requires` have passed.
    pub(super) fn never_panics(&mut self, item: Item<'p>) -> Term {
        // A predicate must also end and have no effects, of which `no_panic` says nothing.
        if !self.mode.overflow_panics || self.predicates > 0 {
            return Term::FALSE;
        }
        let clause = item.clauses().iter().position(is_no_panic);
        match clause.and_then(|at| Some((at, self.standing(item, at)?))) {
            Some((at, Standing::Supposed)) => self.switch_for(item, at, Basis::Induction),
            Some((at, Standing::Signed)) => self.switch_for(item, at, Basis::Signoff),
            Some((at, _)) => self.switch_for(item, at, Basis::Proof),
            None => Term::FALSE,
        }
    }

    pub(super) fn call_annotated(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        item: Item<'p>,
        arguments: &[Type],
        values: Vec<Value>,
    ) -> Flow<Value> {
        self.callees.insert(item.function.name.clone());
        let mut variables = Variables::new(item, arguments, &site.inputs, &values, state)?;
        for at in clauses(item, ClauseKind::Requires) {
            let passes = self.enforce(state, &variables, at, true);
            state.path.assume(passes)?;
        }
        let (first_event, is_safe) = (self.trace.events.len(), self.never_panics(item));
        let result = self.call_checked(state, site, &mut variables, values, is_safe);
        for event in &mut self.trace.events[first_event..] {
            event.condition = event.condition & !is_safe;
        }
        result
    }

    fn call_checked(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        variables: &mut Variables<'p>,
        values: Vec<Value>,
        is_safe: Term,
    ) -> Flow<Value> {
        let item = variables.item;
        self.keep(state, variables)?;
        if let Some(result) = self.call_pure(state, site, (item, &variables.arguments), &values)? {
            variables.add_result(&site.output, &result, state)?;
            self.leave(state, variables, true)?;
            return Ok(result);
        }
        let (before, checkpoint) = (state.clone(), self.trace.checkpoint());
        let says_enough = match self.mode.overflow_panics {
            true => is_safe != Term::FALSE,
            false => clauses(item, ClauseKind::Satisfies).next().is_some(),
        };
        let may_give_way = self.mode.purpose == Purpose::Proof { modular: true }
            && says_enough
            && self.predicates == 0;
        let depth = self
            .stack
            .iter()
            .filter(|it| it.item.is_annotated())
            .count();
        let is_skipped =
            self.mode.purpose == Purpose::Survey || (may_give_way && depth > DEEPEST_MODULAR);
        let result = match is_skipped {
            true => Ok(Value::Unknown),
            false => self.follow(state, item, &variables.arguments, values.clone()),
        };
        let cause = match result {
            Ok(_) if is_skipped || (may_give_way && self.trace.loops.len() > checkpoint.loops) => {
                self.was_modular = true;
                let path = &item.function.path;
                self.cause(
                    "weak-callee",
                    format!("only the obligations of `{path}` are known here"),
                )
            }
            Ok(result) => {
                variables.add_result(&site.output, &result, state)?;
                self.leave(state, variables, true)?;
                return Ok(result);
            }
            Err(Stop::Fault(Fault::Infeasible)) => return result,
            Err(stop) => self.why_unknown(site, stop),
        };
        *state = before;
        self.opaque.insert(item.function.name.clone());
        self.trace.roll_back(checkpoint);
        self.report(state, EventKind::Unknown, Term::TRUE, cause.clone());
        let result = self.stand_in(state, &values, &site.output, cause.clone())?;
        variables.add_result(&site.output, &result, state)?;
        self.leave(state, variables, false)?;
        self.release(state, site, &values, cause)?;
        Ok(result)
    }

    /// A borrow that outlives the call may still be written through, which the lemmas know nothing of.
    pub(super) fn release(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        values: &[Value],
        cause: Rc<Cause>,
    ) -> Flow<()> {
        let mut holders = site
            .inputs
            .iter()
            .filter_map(Type::pointee)
            .chain([&site.output]);
        if holders.any(|ty| self.typing.may_borrow(ty)) {
            self.stand_in(state, values, &Type::UNIT, cause)?;
        }
        Ok(())
    }

    /// Runs the checks of a return, and assumes what is known after it. The ways in which the
    /// checks fail are recorded if `is_followed`; otherwise an event already covers the whole call.
    pub(super) fn leave(
        &mut self,
        state: &mut State,
        variables: &Variables<'p>,
        is_followed: bool,
    ) -> Flow<()> {
        let item = variables.item;
        let mut afterwards = Vec::new();
        for at in clauses(item, ClauseKind::Satisfies) {
            let (basis, is_early) = match self.standing(item, at) {
                Some(Standing::Proved {
                    rests_on_own_checks,
                }) => (Basis::Proof, !rests_on_own_checks),
                Some(Standing::Supposed) => (Basis::Induction, false),
                Some(Standing::Signed) => (Basis::Signoff, false),
                Some(Standing::Verified) if item.owner.fail_stop => (Basis::Check, false),
                _ => continue,
            };
            let holds = self
                .meaning(state, variables, at)
                .map_or(Term::TRUE, |it| it.holds);
            let lemma = self.switch_for(item, at, basis).implies(holds);
            match is_early {
                true => state.path.assume(lemma)?,
                false => afterwards.push(lemma),
            }
        }
        for at in clauses(item, ClauseKind::Satisfies) {
            let is_proved = matches!(
                self.standing(item, at),
                Some(Standing::Proved { .. } | Standing::Supposed)
            );
            let failures_count = is_followed && (self.mode.overflow_panics || self.predicates > 0);
            if !is_proved || failures_count {
                afterwards.push(self.enforce(state, variables, at, is_followed));
            }
        }
        state.path.assume(Term::all(afterwards))?;
        if is_followed {
            for (value, ty) in variables.all_kept() {
                self.drop_value(state, value, ty)?;
            }
        }
        Ok(())
    }

    /// Runs one clause's checkers, and gives what may be assumed afterwards.
    pub(super) fn enforce(
        &mut self,
        state: &State,
        variables: &Variables<'p>,
        at: usize,
        is_followed: bool,
    ) -> Term {
        let item = variables.item;
        let clause = &item.clauses()[at];
        if clause.origin == Origin::Skipped || self.duty.is_some_and(|it| (it.is_ignored)(clause)) {
            return Term::TRUE;
        }
        let meaning = self.typing.index.meaning(clause, item.owner);
        if is_followed && meaning.is_unread {
            let cause = Cause {
                code: "unread-checker",
                message: "this may have a checker outside the analysed crates".to_owned(),
                span: clause.span.clone(),
            };
            self.report(state, EventKind::Unknown, Term::TRUE, cause.into());
        }
        let extras = meaning
            .extras
            .iter()
            .map(|(predicate, _)| (*predicate, false));
        let mut known = Vec::new();
        for (predicate, is_own) in meaning
            .checker
            .map(|it| (it, true))
            .into_iter()
            .chain(extras)
        {
            let judgement = self.judge(state, variables.of(at), predicate, Capacity::Check);
            if is_followed {
                self.trace.events.extend(judgement.events.iter().cloned());
                if !is_own {
                    let message =
                        "an `extra` checker gets its variables at run time, which may halt"
                            .to_owned();
                    let cause = Cause {
                        code: "extra-checker",
                        message,
                        span: predicate.span.clone(),
                    };
                    self.report(state, EventKind::Unknown, Term::TRUE, cause.into());
                }
                let message = format!(
                    "the check of `{}` in `{}` fails",
                    clause.written, item.function.path
                );
                let mut cause = (*self.cause("halt", message)).clone();
                if self.stack.is_empty() {
                    cause.span = clause.span.clone();
                }
                self.report(state, EventKind::Failure, judgement.fails, cause.into());
            }
            // Where every failure must be shown impossible anyway, passing needs no lemma.
            if !self.is_proof() || (is_followed && self.mode.overflow_panics) {
                known.push(judgement.holds);
            } else if is_own && item.owner.fail_stop {
                known.push(
                    self.switch_for(item, at, Basis::Check)
                        .implies(judgement.lemma()),
                );
            }
        }
        Term::all(known)
    }

    /// Evaluates what a clause means: its definition, or else its checker.
    pub(super) fn meaning(
        &mut self,
        state: &State,
        variables: &Variables<'p>,
        at: usize,
    ) -> Option<super::Judgement> {
        let item = variables.item;
        let meaning = self.typing.index.meaning(&item.clauses()[at], item.owner);
        let predicate = meaning.definition.or(meaning.checker)?;
        Some(self.judge(state, variables.of(at), predicate, Capacity::Meaning))
    }
}

/// The positions of a function's clauses of one kind, without built-in ones and those of structs.
pub fn clauses(item: Item<'_>, kind: ClauseKind) -> impl Iterator<Item = usize> {
    let all = item.clauses().iter().enumerate();
    all.filter(move |(_, it)| {
        it.kind == kind && !it.obligation.is_ownerless() && it.origin != Origin::Struct
    })
    .map(|(at, _)| at)
}
