//! Judges the values that a panic would leave behind.

use orhalt_ir::{Place, Type};

use super::{Breach, may_enclose, reachable};
use crate::execute::Machine;
use crate::memory::{Lifetime, State, Value};
use crate::term::Term;

impl<'p> Machine<'_, 'p> {
    /// Runs where a panic may start. `is_unknown` if that is in code that was not followed.
    pub(in crate::execute) fn watch_panic(
        &mut self,
        state: &State,
        condition: Term,
        is_unknown: bool,
    ) {
        let is_exposing = self.predicates == 0 && self.root.owner.unwinds && self.is_proof();
        let watch = self
            .watch
            .clone()
            .filter(|it| is_exposing && it.guard.is_invariant && !self.stack.is_empty());
        let (Some(watch), Some(mut state)) = (watch, state.given(condition)) else {
            return;
        };
        // What lies in a local is seen only by a destructor.
        let is_seen = |(base, _): &&(Place, _)| {
            !base.projections.is_empty()
                || !matches!(
                    self.typing.destructor(&self.place_type(&watch.frame, base)),
                    Ok(None)
                )
        };
        let owned = Vec::from_iter(watch.owned.iter().filter(is_seen));
        let mut all = Vec::from_iter(
            watch
                .pinned
                .iter()
                .map(|it| (it.pointer.clone(), Some(&it.entry))),
        );
        all.extend(
            owned
                .iter()
                .filter_map(|it| Some((self.find(&watch, &state, &it.0)?.0, None))),
        );
        let noted = watch
            .borrowed
            .iter()
            .filter_map(|it| state.cells.get(&it.1));
        all.extend(
            noted
                .flat_map(Value::pointers)
                .map(|it| ((*it).clone(), None)),
        );
        // A callee that has the whole value answers for it.
        all.retain(|(pointer, _)| {
            !watch
                .lent
                .borrow()
                .iter()
                .any(|it| may_enclose(it, pointer, 0))
        });

        // Destructors run as it unwinds, and a model need not be in the state that std would be.
        let interrupted = match is_unknown {
            true => self.stack.len(),
            false => self
                .stack
                .iter()
                .rposition(|it| !it.item.is_model())
                .unwrap_or(0),
        };
        let models = self.stack[..interrupted]
            .iter()
            .filter(|it| it.item.is_model());
        let dropped = state
            .cells
            .iter()
            .filter(|it| it.0.lifetime == Lifetime::Dropped);
        let writers = reachable(
            &state,
            models
                .flat_map(|it| &it.values)
                .chain(dropped.map(|it| it.1)),
        );
        for writer in writers
            .into_iter()
            .filter(|it| all.iter().any(|(base, _)| may_enclose(base, it, 1)))
        {
            if self.escape(&mut state, &Value::Pointer(writer)).is_err() {
                return self.require(
                    &watch,
                    &state,
                    &Type::Never,
                    None,
                    &Value::Unknown,
                    Breach::Exposure,
                );
            }
        }
        for (pointer, entry) in all {
            let value = state.read(&pointer).unwrap_or(Value::Unknown);
            if entry != Some(&value) {
                self.require(&watch, &state, &pointer.ty, None, &value, Breach::Exposure);
            }
        }
    }
}
