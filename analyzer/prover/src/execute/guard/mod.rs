//! The obligations of structs: evaluates them, and assumes the invariants of values from elsewhere.
//!
//! Only a function that builds a struct or writes its fields can break an invariant, and `watch`
//! shows that each of those lets no broken value be seen. By induction over an execution, every
//! value that a function is given then meets it.

mod watch;

use orhalt_ir::{Guard, Moment, Name, Origin, Type};
use orhalt_obligations::Basis;

use super::place::Located;
use super::predicate::Capacity;
use super::variables::Variables;
use super::{Flow, Judgement, Machine, Subject};
use crate::memory::{State, Value};
use crate::term::Term;

pub use watch::{Breach, Watch};

/// The longest array of whose elements a proof assumes invariants.
const LONGEST_ASSUMED: usize = 16;

/// A value inside another, with the condition under which it is there.
type Part = (Term, Value, Type);

impl Subject<'_, '_> {
    /// Whether the function's own clause says of `*self` just what the struct's clause does.
    pub fn checks_self(&self, row: usize) -> bool {
        let clause = &self.item.clauses()[row];
        let (Some(contract), Some(writer)) = (&self.item.function.contract, &clause.writer) else {
            return false;
        };
        let (meaning, is_invariant) = (
            self.meaning(row),
            self.typing.index.guard(writer).is_invariant,
        );
        let predicates = meaning.definition.iter().chain(&meaning.checker);
        let mut inputs = predicates.flat_map(|it| &it.inputs);
        clause.origin != Origin::Struct
            && matches!(contract.variables_of(row).0, [Some(it), ..] if it.name == "self")
            && inputs
                .all(|it| it.variable == "self" && (!is_invariant || it.moment == Moment::Exit))
    }
}

impl<'p> Machine<'_, 'p> {
    /// Evaluates a struct's predicate on two values of it, which for an invariant are the same.
    fn judge_struct(
        &mut self,
        state: &State,
        guard: &Guard,
        ty: &Type,
        [old, new]: [&Value; 2],
    ) -> Option<Judgement> {
        let holder = self.typing.index.function(&guard.holder)?;
        let meaning = (self.typing.index).meaning(&holder.clauses()[guard.clause], holder.owner);
        let predicate = meaning.definition.or(meaning.checker)?;
        let variables =
            Variables::of_struct(holder, ty, state.freeze(old).ok()?, state.freeze(new).ok()?)?;
        Some(self.judge(state, &variables, predicate, Capacity::Meaning))
    }

    /// Assumes the invariant of each struct in a value, or behind it. Long sequences are left out: an
    /// element gets its lemma when a call returns it.
    pub(super) fn assume_invariants(
        &mut self,
        state: &mut State,
        value: &Value,
        ty: &Type,
    ) -> Flow<()> {
        let is_testing = || {
            self.stack
                .iter()
                .any(|it| self.typing.index.is_test(&it.item.function.name))
        };
        if !self.typing.index.has_invariants || self.predicates > 0 || is_testing() {
            return Ok(());
        }
        let mut pending = vec![(Term::TRUE, value.clone(), ty.clone())];
        while let Some((condition, value, ty)) = pending.pop() {
            if let (Some(adt), Value::Fields(_)) = (self.typing.adt(&ty), &value) {
                for (at, guard) in adt.guards.iter().enumerate().filter(|it| it.1.is_invariant) {
                    let lemma = self.invariant(state, (&adt.name, at), guard, &value, &ty);
                    state.path.assume(condition.implies(lemma))?;
                }
            }
            let parts = self.parts(state, &value, &ty).into_iter();
            pending.extend(parts.map(|(inner, value, ty)| (condition & inner, value, ty)));
        }
        Ok(())
    }

    /// The lemma is the row of the struct itself, which stands only if those of its writers do.
    fn invariant(
        &mut self,
        state: &State,
        (name, at): (&Name, usize),
        guard: &Guard,
        value: &Value,
        ty: &Type,
    ) -> Term {
        let judgement = self.judge_struct(state, guard, ty, [value; 2]);
        let switch = match self.is_proof() {
            true => self.switch_named(name, at, Basis::Induction),
            false => Term::TRUE,
        };
        switch.implies(judgement.map_or(Term::TRUE, |it| it.lemma()))
    }

    /// Those of a short sequence. A counterexample may have no element that cannot exist.
    fn element_parts(&self, value: &Value, ty: &Type) -> Option<Vec<Part>> {
        let element = self
            .typing
            .element(ty)
            .filter(|it| self.kind(it).is_none())?;
        let length = usize::try_from(value.length().ok()?.as_int()?).ok()?;
        if length > LONGEST_ASSUMED && (self.is_proof() || !matches!(value, Value::List(..))) {
            return None;
        }
        let items = (0..length as u64).map(|at| value.element(Term::int(at)).ok());
        items
            .map(|it| Some((Term::TRUE, it?, element.clone())))
            .collect()
    }

    fn parts(&self, state: &State, value: &Value, ty: &Type) -> Vec<Part> {
        let fields = |condition: Term, value: &Value, variant| match (
            value,
            self.typing.fields(ty, variant),
        ) {
            (Value::Fields(values), Some(types)) if values.len() == types.len() => {
                let pairs = values.iter().cloned().zip(types);
                pairs.map(|(value, ty)| (condition, value, ty)).collect()
            }
            _ => Vec::new(),
        };
        let target = match value {
            Value::Fields(_) if self.typing.is_opaque(ty) => None,
            Value::Fields(_) => return fields(Term::TRUE, value, 0),
            Value::Enum(tag, variants) => {
                let cases = Value::variants(*tag, variants).into_iter();
                return cases
                    .flat_map(|(at, condition)| fields(condition, &variants[at], at))
                    .collect();
            }
            Value::List(..) | Value::Sequence(_) => {
                return self.element_parts(value, ty).unwrap_or_default();
            }
            Value::Boxed(inner) => Some((**inner).clone()),
            Value::Shared(_) | Value::Pointer(_) => {
                Located::behind(value).and_then(|it| it.read(state)).ok()
            }
            _ => None,
        };
        let target = target.zip(ty.pointee());
        Vec::from_iter(target.map(|(value, ty)| (Term::TRUE, value, ty.clone())))
    }
}
