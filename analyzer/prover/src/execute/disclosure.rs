//! Notes the values that `noninterference` must know of: those that are released, those that go into
//! the message of a panic, and those that std computes in a way that its model leaves open.

use std::ops::Range;

use orhalt_ir::{Span, Type};

use super::call::Site;
use super::{Cause, EventKind, Flow, Machine};
use crate::index::Item;
use crate::memory::{Kind, Lifetime, State, Value};
use crate::term::{Symbol, Term};

/// A value that leaves an execution in another way than as a result.
#[derive(Clone, Debug)]
pub struct Disclosure {
    pub outlet: Outlet,
    /// A symbol that was made there, which tells the loops that it is in.
    pub moment: Symbol,
    pub path: Term,
    pub value: Value,
    pub ty: Type,
    /// The symbols that were made to stand for the value, if any were.
    pub stand_ins: Range<Symbol>,
    /// The path of the function, and the call in it followed by the calls that led there.
    pub function: String,
    pub calls: Vec<Span>,
    /// In a search, the turn of each loop around it.
    pub turns: Vec<usize>,
}

/// A call of std, of which a model says too little to show that equal arguments give equal results.
#[derive(Clone, Debug)]
pub struct Computation {
    /// The symbols that were made in it.
    pub made: Range<Symbol>,
    /// The path to it, and that on which it returns.
    pub entry: Term,
    pub path: Term,
    pub arguments: Vec<(Value, Type)>,
    /// The result, and the arguments afterwards.
    pub outcome: Value,
}

/// What an execution does about disclosures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noting {
    Nothing,
    Exactly,
    /// It goes on from a release with new symbols, in which no secret appears.
    WithStandIns,
}

/// How a value leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlet {
    Release,
    /// A release that real code may not make, or not just once, so that a proof cannot count on it.
    UnsureRelease,
    Message,
}

impl Machine<'_, '_> {
    /// A call of `declassify`.
    pub(super) fn declassify(
        &mut self,
        state: &mut State,
        value: &Value,
        ty: &Type,
    ) -> Flow<Value> {
        let is_sure = self.predicates == 0 && self.tabulations == 0;
        let is_replaced = is_sure
            && self.noting == Noting::WithStandIns
            && !self.typing.may_borrow(ty)
            && !value.terms().iter().all(|it| it.is_constant());
        let first = Symbol::mark();
        let value = match is_replaced {
            true => self.fresh(state, ty, None),
            false => value.clone(),
        };
        let outlet = if is_sure {
            Outlet::Release
        } else {
            Outlet::UnsureRelease
        };
        self.disclose(state, outlet, (&value, ty), first..Symbol::mark())?;
        Ok(value)
    }

    fn disclose(
        &mut self,
        state: &State,
        outlet: Outlet,
        (value, ty): (&Value, &Type),
        stand_ins: Range<Symbol>,
    ) -> Flow<()> {
        if self.noting == Noting::Nothing {
            return Ok(());
        }
        let callers = self.stack.iter().rev().filter(|it| !it.item.is_model());
        let innermost = callers.clone().next().map_or(self.root, |it| it.item);
        self.trace.disclosures.push(Disclosure {
            outlet,
            moment: Symbol::bool(),
            path: state.path.term(),
            value: state.freeze(value)?,
            ty: ty.clone(),
            stand_ins,
            function: innermost.function.path.clone(),
            calls: callers.map(|it| it.span.clone()).collect(),
            turns: self.turns.clone(),
        });
        Ok(())
    }

    /// Notes what a panic, or the gathering of its format string's arguments, is given.
    pub(super) fn disclose_message(
        &mut self,
        state: &State,
        values: &[Value],
        types: &[Type],
    ) -> Flow<()> {
        // What is in these was noted when they were gathered.
        let is_gathered = |ty: &Type| {
            let part = ty
                .arguments_of("std::option::Option")
                .and_then(<[_]>::first);
            let part = part.unwrap_or(ty);
            part.arguments_of("std::fmt::Arguments").is_some()
                || ty.contains(&|it| it.arguments_of("std::fmt::rt::Argument").is_some())
                || ty.arguments_of("std::panicking::AssertKind").is_some()
        };
        let none = Symbol::mark()..Symbol::mark();
        (values.iter().zip(types).filter(|(_, ty)| !is_gathered(ty)))
            .try_for_each(|given| self.disclose(state, Outlet::Message, given, none.clone()))
    }

    /// Notes what a call of `expect`, `unwrap` or the like prints at each of its failures.
    pub(super) fn note_unwrapping(
        &mut self,
        before: &State,
        (site, model): (&Site<'_>, Item<'_>),
        values: &[Value],
        first_event: usize,
    ) -> Flow<()> {
        let name = model.function.path.rsplit("::").next().unwrap_or_default();
        if !["expect", "expect_err", "unwrap", "unwrap_err"].contains(&name) {
            return Ok(());
        }
        let events = self.trace.events[first_event..].iter();
        let failures = events.filter(|it| it.kind == EventKind::Failure);
        match before.given(Term::any(failures.map(|it| it.condition))) {
            Some(state) => self.disclose_message(&state, values, &site.inputs),
            None => Ok(()),
        }
    }

    /// Notes the destructors that an event may run, if it is a panic.
    pub(super) fn note_cleanup(
        &mut self,
        state: &State,
        kind: EventKind,
        condition: Term,
        cause: &Cause,
    ) {
        let owner = self.root.owner;
        let may_unwind = match kind {
            EventKind::Failure => {
                !owner.fail_stop || (cause.code != "halt" && self.predicates == 0)
            }
            EventKind::Wrap => self.typing.index.has_overflow_checks,
            _ => false,
        };
        if self.noting != Noting::Nothing && may_unwind && owner.unwinds {
            let live = state
                .cells
                .iter()
                .filter(|(cell, _)| cell.lifetime == Lifetime::Dropped);
            let is_held =
                Term::any(live.map(|(_, it)| it.held().0)) | Term::bool(self.callables > 0);
            let cause = self.cause(
                "unwinding",
                "a panic here runs destructors, which are not read",
            );
            self.report(state, EventKind::Cleanup, condition & is_held, cause);
        }
    }

    /// `first` is the first symbol that the call of the model could have made.
    pub(super) fn note_computation(
        &mut self,
        [before, after]: [&State; 2],
        (site, model): (&Site<'_>, Item<'_>),
        (values, result): (&[Value], &Value),
        first: Symbol,
    ) -> Flow<()> {
        // Equal values can differ in their capacity, and in the order of a hash table.
        let is_hashed =
            |ty: &Type| matches!(ty, Type::Adt(name, _) if name.last().starts_with("Hash"));
        if model.function.path.contains("capacity")
            || site.inputs.iter().any(|it| it.contains(&is_hashed))
        {
            return Ok(());
        }
        let lent = values.iter().filter(|it| !it.pointers().is_empty());
        let outcome = after.freeze(&Value::Fields(lent.chain([result]).cloned().collect()))?;
        if !outcome.symbols_since(first).is_empty() {
            let arguments = values.iter().zip(&site.inputs);
            let arguments = arguments.map(|(it, ty)| Ok((before.freeze(it)?, ty.clone())));
            self.trace.computations.push(Computation {
                made: first..Symbol::mark(),
                entry: before.path.term(),
                path: after.path.term(),
                arguments: arguments.collect::<Flow<_>>()?,
                outcome,
            });
        }
        Ok(())
    }

    pub(super) fn note_operand(&mut self, value: &Value) {
        self.has_used_float |= matches!(value, Value::Scalar(_, Kind::Float(_)));
    }

    /// The symbols beside the inputs that mean the same in every run of one build.
    pub fn common_symbols(&self) -> Vec<Symbol> {
        let parameters = self.parameters.iter().flat_map(|it| it.symbols());
        let settings = self.switches.values().chain(&self.settings).copied();
        (parameters.chain(settings).chain(self.functions.fixed())).collect()
    }
}
