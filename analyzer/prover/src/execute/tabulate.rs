//! Builds sequences and sums from a closure over the index, without a loop.

use orhalt_ir::{Name, Type};

use super::call::{Invocation, Site};
use super::place::Located;
use super::{EventKind, Flow, Machine, feasible};
use crate::memory::{Sequence, State, Value};
use crate::term::{Fold, Symbol, Term};

/// Up to this known length, each element is computed on its own.
const LONGEST_LIST: usize = 256;

impl<'p> Machine<'_, 'p> {
    pub(super) fn tabulate(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        length: Term,
        item: &Value,
    ) -> Flow<Value> {
        let element = self
            .typing
            .element(&site.output)
            .ok_or_else(|| self.unmodelled())?;
        self.elements(state, &site.inputs[1], item, &element, length)
    }

    pub(super) fn total(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        length: Term,
        term: &Value,
    ) -> Flow<Term> {
        let wide = Type::Adt(Name::new("std::model::Wide"), Vec::new());
        Ok(
            match self.elements(state, &site.inputs[1], term, &wide, length)? {
                Value::Sequence(terms) => match &terms.element {
                    Value::Absent => Term::int(0),
                    term => Term::fold(Fold::Sum, length, terms.index, term.term()?),
                },
                list => (list.children().iter())
                    .try_fold(Term::int(0), |sum, it| it.term().map(|it| sum + it))?,
            },
        )
    }

    fn elements(
        &mut self,
        state: &mut State,
        ty: &Type,
        closure: &Value,
        output: &Type,
        length: Term,
    ) -> Flow<Value> {
        let (most, first_event) = (self.most(output), self.trace.events.len());
        self.longest = self.longest.max(length.as_usize().unwrap_or_default());
        let item = |this: &mut Self, state: &mut State, index: Term| {
            let call = Invocation {
                inputs: &[Type::USIZE],
                values: vec![this.usize(index)],
                output,
            };
            this.tabulations += 1;
            let value = this.invoke(state, ty, Located::Frozen(closure.clone()), call);
            this.tabulations -= 1;
            let value = value?;
            // Std may call a user's code in another order, or not at all, where it has effects.
            let events = &this.trace.events[first_event..];
            if events.iter().any(|event| event.kind == EventKind::Unknown)
                || !value.pointers().is_empty()
            {
                return Err(this.unmodelled());
            }
            Ok(value)
        };
        if let Some(length) = length.as_usize().filter(|it| *it <= LONGEST_LIST) {
            let items = (0..length).map(|at| item(self, state, Term::int(at)));
            return Ok(Value::List(items.collect::<Flow<_>>()?, most));
        }
        let index = Symbol::position();
        let (mut element, mut completes) = (Value::Absent, Term::FALSE);
        if let Some(mut inside) = state.given(index.term().less(length)) {
            let known = inside.path.conditions.len();
            if let Some(value) = feasible(item(self, &mut inside, index.term()))? {
                (element, completes) = (value, inside.path.since(known));
            }
        }
        // A symbol that was made in the closure would stand for one value at every index.
        let is_sound = |symbol: Symbol| symbol == index || self.is_fixed(symbol, index);
        let symbols = element.symbols_since(index).into_iter();
        if !symbols.chain(completes.symbols_since(index)).all(is_sound) {
            return Err(self.unmodelled());
        }
        state
            .path
            .assume(Term::fold(Fold::Every, length, index, completes))?;
        let sequence = Sequence {
            length,
            index,
            element,
            most,
        };
        Ok(Value::Sequence(sequence.into()))
    }
}
