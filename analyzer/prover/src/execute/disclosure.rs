//! Notes the values that `noninterference` must know of: those that are released, and those that
//! go into the message of a panic.

use orhalt_ir::{Span, Type};

use super::{Flow, Machine};
use crate::memory::{Kind, State, Value};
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
    /// The path of the function, and the call in it followed by the calls that led there.
    pub function: String,
    pub calls: Vec<Span>,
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
    pub(super) fn disclose(
        &mut self,
        state: &State,
        outlet: Outlet,
        value: &Value,
        ty: &Type,
    ) -> Flow<()> {
        let outlet = match outlet {
            _ if !self.notes_disclosures => return Ok(()),
            Outlet::Message if self.predicates > 0 => return Ok(()),
            Outlet::Release if self.predicates > 0 => Outlet::UnsureRelease,
            outlet => outlet,
        };
        let callers = self.stack.iter().rev().filter(|it| !it.item.is_model());
        let innermost = callers.clone().next().map_or(self.root, |it| it.item);
        self.trace.disclosures.push(Disclosure {
            outlet,
            moment: Symbol::bool(),
            path: state.path.term(),
            value: state.freeze(value)?,
            ty: ty.clone(),
            function: innermost.function.path.clone(),
            calls: callers.map(|it| it.span.clone()).collect(),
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
        let mut given = values.iter().zip(types).filter(|(_, ty)| !is_gathered(ty));
        given.try_for_each(|(value, ty)| self.disclose(state, Outlet::Message, value, ty))
    }

    /// Makes the releases from this position on unsure.
    pub(super) fn doubt_releases(&mut self, first: usize) {
        let later = self.trace.disclosures.iter_mut().skip(first);
        for release in later.filter(|it| it.outlet == Outlet::Release) {
            release.outlet = Outlet::UnsureRelease;
        }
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
