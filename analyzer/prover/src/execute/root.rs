//! Runs the function under analysis, and evaluates its own predicates.

use std::rc::Rc;

use orhalt_ir::{ClauseKind, FunctionKind, Predicate, Type};
use orhalt_obligations::Basis;

use super::contract::{Standings, clauses};
use super::predicate::Capacity;
use super::variables::Variables;
use super::{Cause, Duty, Event, EventKind, Flow, Judgement, Machine, Stop, feasible};
use crate::index::{Item, Meaning};
use crate::memory::{Fault, State, Value};
use crate::term::Term;
use crate::typing::Typing;

/// What is left for the predicates when the body has used up all fuel.
const FUEL_FOR_CHECKS: usize = 50_000;

/// The function under analysis, and what is known of the rest of the program.
#[derive(Clone, Copy)]
pub struct Subject<'a, 'p> {
    pub typing: &'a Typing<'p>,
    pub standings: &'a Standings,
    pub item: Item<'p>,
    /// Present in a proof about the calls that it makes.
    pub duty: Option<&'a Duty<'p>>,
}

/// The arguments of a call, and the memory that they point to.
#[derive(Clone)]
pub struct Inputs {
    pub state: State,
    pub values: Vec<Value>,
    pub types: Vec<Type>,
    /// The value of each generic parameter, should it be a `const` one of type `usize`.
    pub constants: Vec<Term>,
}

/// The root's body, from the `requires` to the return.
pub struct Run<'p> {
    /// The path on which the `requires` pass.
    pub admitted: Term,
    /// What each `requires` does beside returning.
    pub admission: Vec<(usize, Vec<Event>)>,
    pub result_type: Type,
    /// The state and the result before the checks of `satisfies`, unless it never gets there.
    pub exit: Option<(State, Value)>,
    /// Why the body was not followed, and may have done anything.
    pub stuck: Option<Rc<Cause>>,
    pub(super) variables: Variables<'p>,
}

impl Run<'_> {
    /// Whether each entry value that the checks get is plainly the variable itself.
    pub fn keeps_exactly(&self) -> bool {
        self.variables.is_kept_exactly()
    }
}

impl<'p> Subject<'_, 'p> {
    pub fn meaning(&self, clause: usize) -> Meaning<'p> {
        self.typing
            .index
            .meaning(&self.item.clauses()[clause], self.item.owner)
    }

    /// The predicates of a clause that a test runs. The definition of a `requires` is not among them.
    pub fn tested(&self, clause: usize) -> Vec<&'p Predicate> {
        let meaning = self.meaning(clause);
        let is_owed = self.item.clauses()[clause].kind == ClauseKind::Satisfies;
        let extras = meaning.extras.iter().filter(|(_, is_linked)| *is_linked);
        let own = meaning.definition.filter(|_| is_owed).into_iter();
        (own.chain(meaning.checker).chain(extras.map(|(it, _)| *it))).collect()
    }

    /// Whether the clause's sign-off is a lemma, should it be neither proved nor refuted.
    pub fn rests_on_signoff(&self, clause: usize) -> bool {
        self.item.clauses()[clause].is_signed && self.meaning(clause).checker.is_none()
    }
}

impl<'a, 'p> Machine<'a, 'p> {
    pub fn subject(&self) -> Subject<'a, 'p> {
        Subject {
            typing: self.typing,
            standings: self.standings,
            item: self.root,
            duty: self.duty,
        }
    }

    /// The root's own type parameters, as its arguments.
    fn own_arguments(&self) -> Vec<Type> {
        let parameters = self.root.function.generics.parameters.iter().zip(0..);
        parameters
            .map(|(name, at)| Type::Parameter(at, name.clone()))
            .collect()
    }

    /// Arbitrary arguments. If `longest` is given, their sequences have that length at most.
    pub fn inputs(&mut self, longest: Option<u64>) -> Flow<Inputs> {
        let instance = self.instance(self.root, &self.own_arguments())?;
        let parameters = &instance.locals[1..=instance.body.parameter_count as usize];
        let types: Vec<Type> = parameters.iter().map(|(ty, _)| ty.clone()).collect();
        let mut state = State::default();
        let values = types
            .iter()
            .map(|ty| self.fresh(&mut state, ty, longest))
            .collect();
        Ok(Inputs {
            state,
            values,
            types,
            constants: self.parameters.clone(),
        })
    }

    pub fn start(&mut self, inputs: &Inputs) -> Flow<Run<'p>> {
        let (item, arguments, mut state) = (self.root, self.own_arguments(), inputs.state.clone());
        if item.function.kind == FunctionKind::Async {
            return Err(Fault::Beyond("an `async fn`").into());
        }
        self.cells = state
            .cells
            .keys()
            .map(|cell| cell.number + 1)
            .max()
            .unwrap_or(0);
        self.parameters.clone_from(&inputs.constants);
        let instance = self.instance(item, &arguments)?;
        let variables = Variables::new(item, &arguments, &inputs.types, &inputs.values, &state)?;
        let mut run = Run {
            admitted: Term::FALSE,
            admission: Vec::new(),
            result_type: instance.locals[0].0.clone(),
            exit: None,
            stuck: None,
            variables,
        };
        if inputs.values.contains(&Value::Absent) {
            return Ok(run);
        }
        for (value, ty) in inputs.values.iter().zip(&inputs.types) {
            if feasible(self.assume_invariants(&mut state, value, ty))?.is_none() {
                return Ok(run);
            }
        }
        for at in clauses(item, ClauseKind::Requires) {
            // What is required is what the checker accepts, with the profile's own arithmetic.
            let overflow_panics = std::mem::take(&mut self.mode.overflow_panics);
            let judgement = match self.subject().rests_on_signoff(at) {
                // Only a premise of a requirement's split is required by its definition.
                true => self.meaning(&state, &run.variables, at),
                false => self.check_in(&state, &run, at),
            };
            self.mode.overflow_panics = overflow_panics;
            let Some(judgement) = judgement else {
                continue;
            };
            let lemma = self
                .switch_for(item, at, Basis::Check)
                .implies(judgement.lemma());
            run.admission.push((at, judgement.events));
            if state.path.assume(lemma).is_err() {
                return Ok(run);
            }
        }
        run.admitted = state.path.term();
        let body = |this: &mut Self| {
            this.keep(&mut state, &mut run.variables)?;
            let (before, checkpoint, output) = (
                state.clone(),
                this.trace.checkpoint(),
                &instance.locals[0].0,
            );
            let result = match this.skips_body {
                true => Err(Stop::Stuck(this.cause("skipped", "the body is left out"))),
                false => this.run(&mut state, instance.clone(), inputs.values.clone()),
            };
            let result = match result {
                // Its checks may still settle its other rows.
                Err(Stop::Stuck(cause)) => {
                    state = before;
                    run.stuck = Some(cause.clone());
                    this.fuel = this
                        .fuel
                        .max(if this.is_proof() { FUEL_FOR_CHECKS } else { 0 });
                    this.trace.roll_back(checkpoint);
                    this.report(&state, EventKind::Unknown, Term::TRUE, cause.clone());
                    this.stand_in(&mut state, &inputs.values, output, cause)?
                }
                result => result?,
            };
            run.variables.add_result(output, &result, &state)?;
            Ok(result)
        };
        run.exit = feasible({ body }(self))?.map(|result| (state, result));
        Ok(run)
    }

    /// Evaluates what one of the root's clauses means at its return.
    pub fn own_meaning(&mut self, run: &Run<'p>, clause: usize) -> Option<Judgement> {
        self.meaning(&run.exit.as_ref()?.0, &run.variables, clause)
    }

    /// Runs the checker of one of the root's clauses at its return.
    pub fn own_check(&mut self, run: &Run<'p>, clause: usize) -> Option<Judgement> {
        self.check_in(&run.exit.as_ref()?.0, run, clause)
    }

    fn check_in(&mut self, state: &State, run: &Run<'p>, clause: usize) -> Option<Judgement> {
        let meaning = self
            .typing
            .index
            .meaning(&self.root.clauses()[clause], self.root.owner);
        Some(self.judge(
            state,
            run.variables.of(clause),
            meaning.checker?,
            Capacity::Check,
        ))
    }

    /// Runs all the checks of the root's return, and gives the path on which they pass.
    pub fn finish(&mut self, run: &Run<'p>) -> Flow<Term> {
        let Some((mut state, _)) = run.exit.clone() else {
            return Ok(Term::FALSE);
        };
        let left = feasible(self.leave(&mut state, &run.variables, true))?;
        Ok(left.map_or(Term::FALSE, |()| state.path.term()))
    }

    /// All that taking and dropping the snapshots of one of the root's clauses may do.
    pub fn keeping(&mut self, inputs: &Inputs, run: &Run<'p>, clause: usize) -> Flow<Vec<Event>> {
        let (item, arguments, mut state) = (self.root, self.own_arguments(), inputs.state.clone());
        let mut variables =
            Variables::new(item, &arguments, &inputs.types, &inputs.values, &state)?;
        state.path.assume(run.admitted)?;
        let first_event = self.trace.events.len();
        // As in a predicate, each callee is followed and each of its checks counts.
        self.predicates += 1;
        let kept = self.keep_for(&mut state, &mut variables, &item.clauses()[clause..=clause]);
        let dropped = kept.and_then(|()| {
            let mut values = variables.all_kept();
            values.try_for_each(|(value, ty)| self.drop_value(&mut state, value, ty))
        });
        self.predicates -= 1;
        let events = self.trace.events.split_off(first_event);
        dropped.map(|()| events)
    }

    /// Drops any values of the types that a caller has to make or is given back.
    pub fn discard(&mut self, inputs: &Inputs, run: &Run<'p>) -> Flow<()> {
        for ty in inputs.types.iter().chain([&run.result_type]) {
            let (ty, mut state) = (ty.pointee().unwrap_or(ty), State::default());
            let value = self.fresh(&mut state, ty, None);
            feasible(self.drop_value(&mut state, &value, ty))?;
        }
        Ok(())
    }

    /// The boolean that puts one of the root's own rows in force as a lemma.
    pub fn own_switch(&mut self, clause: usize, basis: Basis) -> Term {
        self.switch_for(self.root, clause, basis)
    }

    /// The text of a string constant of a model, such as how to write one of its values.
    pub fn text_constant(&mut self, path: &orhalt_ir::Path) -> Option<String> {
        super::builtin::text(&self.named(path, None)?)
    }
}
