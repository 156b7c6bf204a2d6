//! Calls of a trait's method whose impl is not known.
//!
//! A clause of the method is a lemma only under the switches of its row in every impl. So a proof
//! names each of those rows, is planned after them, and falls with any one.

use orhalt_ir::{ClauseKind, FunctionKind, Origin, Path, Trait, Type};
use orhalt_obligations::Basis;

use super::call::Site;
use super::contract::{Standing, clauses};
use super::predicate::Capacity;
use super::variables::Variables;
use super::{EventKind, Flow, Machine};
use crate::index::{Item, is_no_panic};
use crate::memory::{State, Value};
use crate::term::Term;

/// With a trait's name, the lemma that it has no impls but those of the program. That is no row: it
/// becomes a warning on the row whose proof needs it.
pub const ALL_IMPLS: usize = usize::MAX;

/// An annotated method of a trait.
struct Method<'p> {
    owner: &'p Trait,
    /// The function that has its contract.
    source: Item<'p>,
    /// The default and every override. Each has the source's clauses first, in their order.
    bodies: Vec<Item<'p>>,
    arguments: Vec<Type>,
}

impl<'p> Machine<'_, 'p> {
    fn method(&self, function: &Type) -> Option<Method<'p>> {
        let Type::Function(path) = function else {
            return None;
        };
        let Path::Trait(called, name, own) = &**path else {
            return None;
        };
        // Where the types are known and no impl was found, it is one of those that are not seen.
        let is_open =
            |ty: &Type| matches!(ty, Type::Parameter(..) | Type::Dyn(_) | Type::Associated(_));
        called.arguments.iter().find(|ty| ty.contains(&is_open))?;
        let index = self.typing.index;
        let owner = index.trait_named(&called.name)?;
        let source = index.function(owner.contracts.get(name)?)?;
        let impls = index.impls(called.name.as_str()).iter();
        let default = owner.defaults.get(name);
        let names = impls.map(|it| it.functions.get(name).or(default));
        let names = names.chain(default.map(Some));
        let bodies: Vec<_> = names.map(|it| index.function(it?)).collect::<Option<_>>()?;
        // The checks of a future have not run when the call returns.
        let is_plain = |it: &Item<'_>| it.function.kind == FunctionKind::Function && it.has_rows();
        (!bodies.is_empty() && bodies.iter().all(is_plain)).then(|| Method {
            owner,
            source,
            bodies,
            arguments: [&called.arguments[..], own].concat(),
        })
    }

    pub(super) fn call_any_impl(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        values: &[Value],
    ) -> Flow<Value> {
        // A predicate may have no unknown call at all, and a search must follow real code.
        let method = self.method(&site.function);
        let Some(method) = method.filter(|_| self.is_proof() && self.predicates == 0) else {
            return Err(self.unmodelled());
        };
        for body in &method.bodies {
            self.callees.insert(body.function.name.clone());
            self.opaque.insert(body.function.name.clone());
        }
        let source = method.source;
        let mut variables = Variables::new(source, &method.arguments, &site.inputs, values, state)?;
        let is_safe = self.no_impl_panics(&method);
        if is_safe != Term::FALSE {
            // Each way to fail a `requires` is now an event that the proof must rule out.
            for at in clauses(source, ClauseKind::Requires) {
                let passes = self.enforce(state, &variables, at, true);
                state.path.assume(passes)?;
            }
        }
        let first_event = self.trace.events.len();
        let cause = self.cause(
            "any-impl",
            format!(
                "of `{}`, only the obligations that every impl meets are known",
                source.function.path
            ),
        );
        self.report(state, EventKind::Unknown, Term::TRUE, cause.clone());
        // An impl that runs no check takes no snapshot, so a panic in one must end no path.
        let is_kept = self.keep(&mut state.clone(), &mut variables).is_ok();
        let result = self.stand_in(state, values, &site.output, cause.clone())?;
        variables.add_result(&site.output, &result, state)?;
        for at in clauses(source, ClauseKind::Satisfies) {
            let lemma = self.promise(state, &method, &variables, at, is_kept);
            state.path.assume(lemma)?;
        }
        self.release(state, site, values, cause)?;
        for event in &mut self.trace.events[first_event..] {
            event.condition = event.condition & !is_safe;
        }
        Ok(result)
    }

    /// The boolean under which the impls of the program are all that there are.
    fn all_impls_are_seen(&mut self, method: &Method<'p>) -> Term {
        match method.owner.public {
            true => self.switch_named(&method.owner.name, ALL_IMPLS, Basis::Check),
            false => Term::TRUE,
        }
    }

    fn no_impl_panics(&mut self, method: &Method<'p>) -> Term {
        if !method.source.clauses().iter().any(is_no_panic) {
            return Term::FALSE;
        }
        let each = method.bodies.iter().map(|body| self.never_panics(*body));
        Term::all(each.collect::<Vec<_>>()) & self.all_impls_are_seen(method)
    }

    /// What one `satisfies` clause says after the call. Its check says nothing unless `is_kept`.
    fn promise(
        &mut self,
        state: &State,
        method: &Method<'p>,
        variables: &Variables<'p>,
        at: usize,
        is_kept: bool,
    ) -> Term {
        let source = method.source;
        let meaning = (self.typing.index).meaning(&source.clauses()[at], source.owner);
        let check = meaning.checker.filter(|_| is_kept);
        // A check that the trait itself runs also covers the impls that are not seen.
        let is_shared = |body: &Item<'_>| body.clauses()[at].origin == Origin::Shared;
        let is_by_check_alone = method.owner.public
            && check.is_some()
            && meaning.definition.is_none()
            && method.bodies.iter().all(is_shared);

        let (mut switches, mut has_meaning, mut has_check) = (Vec::new(), false, false);
        for &body in &method.bodies {
            let halts = body.owner.fail_stop
                && body.clauses()[at].origin != Origin::Skipped
                && body.owner.overflow_checks == self.root.owner.overflow_checks;
            let basis = match self.standing(body, at).filter(|_| !is_by_check_alone) {
                Some(Standing::Proved { .. }) => Some(Basis::Proof),
                Some(Standing::Supposed) => Some(Basis::Induction),
                Some(Standing::Signed) => Some(Basis::Signoff),
                Some(Standing::Verified) if halts => Some(Basis::Check),
                _ if halts && check.is_some() => None,
                _ => return Term::TRUE,
            };
            has_meaning |= basis.is_some();
            has_check |= basis.is_none();
            switches.push(self.switch_for(body, at, basis.unwrap_or(Basis::Check)));
        }
        if !is_by_check_alone {
            switches.push(self.all_impls_are_seen(method));
        }
        let mut known = Vec::new();
        if has_meaning {
            let judgement = self.meaning(state, variables, at);
            known.push(judgement.map_or(Term::TRUE, |it| it.holds));
        }
        if let (Some(checker), true) = (check, has_check) {
            known.push(
                self.judge(state, variables, checker, Capacity::Check)
                    .lemma(),
            );
        }
        Term::all(switches).implies(Term::any(known))
    }
}
