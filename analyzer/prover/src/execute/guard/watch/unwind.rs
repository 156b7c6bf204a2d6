//! Judges the values that a panic would leave behind.

use orhalt_ir::Type;

use super::{Breach, flow, may_enclose, reachable};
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
        // These outlast the panic: destructors run as it unwinds, an assignment still stores its new
        // value, and the caller has what the parameters lead to.
        let dropped = state
            .cells
            .iter()
            .filter(|it| it.0.lifetime == Lifetime::Dropped);
        let lasting = dropped
            .map(|it| it.1)
            .chain(&self.overwritten)
            .chain(&self.stack[0].values);
        let mut borrows = reachable(&state, lasting);
        // A model need not be in the state that std would be.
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
        borrows.extend(reachable(&state, models.flat_map(|it| &it.values)));

        let pinned = watch.pinned.iter().filter(|it| !it.is_dying);
        let mut all = Vec::from_iter(pinned.map(|it| (it.pointer.clone(), Some(&it.entry))));
        for (base, _) in &watch.owned {
            let Some((pointer, _)) = self.find(&watch, &state, base) else {
                continue;
            };
            // What lies in a local is otherwise seen by nothing.
            if !base.projections.is_empty()
                || !matches!(self.typing.destructor(&pointer.ty), Ok(None))
                || borrows.iter().any(|it| may_enclose(it, &pointer, 0))
                || self
                    .overwritten
                    .iter()
                    .flat_map(Value::pointers)
                    .any(|it| flow::contains(self.typing.index, &it.ty, watch.structure))
            {
                all.push((pointer, None));
            }
        }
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

        for writer in borrows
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
