//! Calls of annotated functions, whose clauses may be triggers.

use orhalt_ir::{Clause, ClauseKind, Input, Moment, Mutability, Origin, Type};
use orhalt_policy::generate::PREFIX;
use orhalt_prover::index::Item;

use super::body::Instance;
use super::builtin::{is_path, is_text};
use super::machine::{Machine, Outcome, Returns, Run};
use super::reach::Use;
use super::state::State;
use super::value::Value;
use super::{Place, Watch};
use crate::Step;

/// A call's variables lie in a frame: the result, each argument, and each one's target on entry.
struct Call<'c, 'p> {
    instance: &'c Instance<'p>,
    frame: usize,
    count: usize,
}

impl Call<'_, '_> {
    /// The cell that an input of a clause reads, and whether it reads a copy from the entry.
    fn variable(&self, clause: usize, input: &Input) -> Option<(usize, bool)> {
        let contract = self.instance.item.function.contract.as_ref()?;
        let (parameters, result) = contract.variables_of(clause);
        let is_late = contract.clauses[clause].kind == ClauseKind::Satisfies;
        if is_late && result.name == input.variable {
            return Some((0, false));
        }
        let mut parameters = parameters.iter().map(Option::as_ref);
        let position = parameters.position(|it| it.is_some_and(|it| it.is_read_by(input)))?;
        Some((position + 1, is_late && input.moment == Moment::Entry))
    }
}

impl<'p> Machine<'p> {
    fn watches_of(&self, clause: &'p Clause) -> impl Iterator<Item = &'p Watch> + use<'p> {
        let all = self.watches.iter();
        all.filter(|it| matches!(&it.place, Place::Clause(own) if *own == clause.obligation))
    }

    pub fn call_annotated(
        &mut self,
        mut run: Run,
        item: Item<'p>,
        arguments: &[Type],
        values: Vec<Value>,
    ) -> Returns {
        let (instance, path) = (self.instance(item, arguments)?, &item.function.path);
        let checks = Use::Checks(item.function.name.clone(), arguments.to_vec());
        let effects = self.reach.effects(checks);
        if effects.matters {
            return self.stuck(format!(
                "a check of `{path}`, which may fire an event itself"
            ));
        }
        let count = values.len();
        let mut cells = [vec![Value::Moved], values].concat();
        for position in 1..=count {
            let ty = &instance.locals[position];
            let (kept, ty) = match ty {
                Type::Reference(Mutability::Mutable, target) => (
                    self.behind(&mut run.state, &cells[position], ty)?,
                    &**target,
                ),
                _ => (cells[position].clone(), ty),
            };
            let is_exact = self.typing.clones_exactly(ty) || is_path(ty);
            cells.push(if is_exact { kept } else { self.fresh() });
        }
        let call = Call {
            instance: &instance,
            frame: run.state.push(cells),
            count,
        };
        self.maybe_exit(&run, effects)?;
        let runs = self.clauses(run, &call, ClauseKind::Requires)?;
        let returns = self.each(runs, |this, run| {
            let values = run.state.frames[call.frame][1..=count].to_vec();
            this.call_body(run, item, arguments, values)
        })?;
        let runs = self.each(returns, |this, (mut run, result)| {
            run.state.set(call.frame, 0, result);
            this.maybe_exit(&run, effects)?;
            this.clauses(run, &call, ClauseKind::Satisfies)
        })?;
        let returns = runs.into_iter().map(|mut run| {
            let result = run.state.pop().swap_remove(0);
            (run, result)
        });
        Ok(returns.collect())
    }

    fn clauses(&mut self, run: Run, call: &Call<'_, 'p>, kind: ClauseKind) -> Outcome<Vec<Run>> {
        let (item, mut runs) = (call.instance.item, vec![run]);
        let clauses = item.clauses().iter().enumerate();
        for (position, clause) in clauses.filter(|it| it.1.kind == kind) {
            let watches = Vec::from_iter(self.watches_of(clause));
            let meaning = self.typing.index.meaning(clause, item.owner);
            let checker = meaning.checker;
            let unfollowed = checker.filter(|_| watches.is_empty()).into_iter();
            let unfollowed = Vec::from_iter(unfollowed.chain(meaning.extras.iter().map(|it| it.0)));
            for run in &mut runs {
                for input in unfollowed.iter().flat_map(|it| &it.inputs) {
                    let read = call.variable(position, input).map(|it| it.0);
                    let read = read.map(|at| run.state.frames[call.frame][at].clone().shared());
                    let name = format!("a check of `{}`", item.function.path);
                    self.escape(&mut run.state, read.as_slice(), &name)?;
                }
                if checker.is_some() || !unfollowed.is_empty() {
                    self.violate(run, call, clause)?;
                }
            }
            let twins = item
                .clauses()
                .iter()
                .filter(|it| it.obligation == clause.obligation);
            let is_run =
                matches!(clause.origin, Origin::Own | Origin::Shared) && twins.count() == 1;
            for watch in watches {
                let Some(checker) = checker.filter(|_| is_run) else {
                    let path = &item.function.path;
                    return self
                        .stuck(format!("a trigger of `{path}` that does not run just once"));
                };
                let wanted = self.probe(watch)?.locals[1..].to_vec();
                runs = self.each(runs, |this, mut run| {
                    let inputs = checker.inputs.iter().zip(&wanted);
                    let values = inputs.map(|(input, wanted)| {
                        this.input(&mut run.state, call, position, input, wanted)
                    });
                    let values = values.collect::<Outcome<_>>()?;
                    this.fire(run, watch, values)
                })?;
            }
        }
        Ok(runs)
    }

    /// The path on which a check fails. A policy's own halt is no way out of that policy.
    fn violate(&mut self, run: &Run, call: &Call<'_, 'p>, clause: &Clause) -> Outcome<()> {
        if call.instance.item.owner.fail_stop {
            if !clause.obligation.name.starts_with(PREFIX) {
                self.end(run.node, Step::Fail);
            }
            return Ok(());
        }
        let held = match clause.kind {
            ClauseKind::Requires => 1..call.count + 1,
            ClauseKind::Satisfies => 0..1,
        };
        let cells = &run.state.frames[call.frame];
        let held = held
            .rev()
            .map(|at| (cells[at].clone(), call.instance.locals[at].clone()));
        self.abandon(run.clone(), &Vec::from_iter(held))
    }

    /// What a parameter of a checker receives.
    fn input(
        &mut self,
        state: &mut State,
        call: &Call<'_, 'p>,
        clause: usize,
        input: &Input,
        wanted: &Type,
    ) -> Outcome<Value> {
        let found = call
            .variable(clause, input)
            .filter(|_| input.snapshot.is_none());
        let Some((position, is_kept)) = found else {
            return Ok(self.fresh());
        };
        let (ty, cells) = (&call.instance.locals[position], &state.frames[call.frame]);
        let (mut value, mut ty) = match (is_kept, ty) {
            (true, Type::Reference(Mutability::Mutable, target)) => {
                (cells[position + call.count].clone(), &**target)
            }
            (true, _) => (cells[position + call.count].clone(), ty),
            (false, _) => (cells[position].clone(), ty),
        };
        while orhalt_prover::typing::is_definite(ty) {
            let target = wanted
                .pointee()
                .filter(|_| matches!(wanted, Type::Reference(..)));
            let elements = self.typing.element(ty).map(|it| Type::Slice(it.into()));
            let is_alike = |it: &Type| {
                it == ty
                    || (is_text(it) && is_text(ty))
                    || (is_path(it) && is_path(ty))
                    || (*ty != Type::Str && elements.as_ref() == Some(it))
            };
            if target.is_some_and(is_alike) {
                return Ok(value.shared());
            } else if wanted == ty && !self.has_drop(ty) {
                return Ok(value);
            }
            let Some(inner) = ty.pointee() else { break };
            (value, ty) = (self.behind(state, &value, ty)?, inner);
        }
        self.escape(state, &[value.shared()], &"a trigger")?;
        Ok(self.fresh())
    }
}
