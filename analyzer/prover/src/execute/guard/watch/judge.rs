//! Evaluates the obligation on a value that is seen, and records how it may fail.

use orhalt_ir::{Local, Type};

use super::flow::{self, Point};
use super::{Breach, Watch, may_enclose, reachable};
use crate::execute::{EventKind, Flow, Judgement, Machine};
use crate::memory::{Fault, Pointer, State, Value};
use crate::term::Term;

impl<'p> Machine<'_, 'p> {
    /// Judges a value for the last time. Whoever still has a `&mut` into it may write anything.
    pub(super) fn let_go(
        &mut self,
        watch: &Watch<'p>,
        state: &State,
        point: Point,
        pointer: &Pointer,
        old: Option<&Value>,
        breach: Breach,
    ) -> Flow<()> {
        let body = watch.body();
        let value = state.read(pointer)?;
        if let Value::Fields(fields) = &value
            && (watch.guard.reads.iter()).any(|it| {
                fields
                    .get(*it as usize)
                    .is_some_and(|it| !it.pointers().is_empty())
            })
        {
            return Err(Fault::Beyond("an obligation about what a `&mut` field points to").into());
        }
        self.require(watch, state, &pointer.ty, old, &value, breach);

        let locals = (0..body.locals.len() as u32).map(Local);
        let held = locals.filter_map(|it| Some((it, state.cells.get(&watch.frame.cell(it))?)));
        let live = held.filter(|(local, value)| {
            !value.pointers().is_empty() && flow::is_live(body, point, *local)
        });
        let mut borrows = reachable(state, live.map(|it| it.1));
        // A parameter may have been moved, but what it points to is still there.
        borrows.extend(reachable(state, &self.stack[0].values));
        let mut later = state.clone();
        for borrow in borrows.into_iter().filter(|it| may_enclose(pointer, it, 1)) {
            self.escape(&mut later, &Value::Pointer(borrow))?;
        }
        let leaked = later.read(pointer)?;
        if leaked != value {
            let message = format!(
                "this `&mut` outlives the function's hold on the value, and a write through it could break `{}`",
                watch.name
            );
            // Only what the write could add counts.
            let before = self.judge_change(watch, state, &pointer.ty, old, &value);
            let (first, kept) = (
                self.trace.events.len(),
                before.map_or(Term::TRUE, |it| it.holds),
            );
            self.require(watch, &later, &pointer.ty, old, &leaked, Breach::Possible);
            for event in &mut self.trace.events[first..] {
                (event.condition, event.cause) =
                    (event.condition & kept, watch.cause("leak", message.clone()));
            }
        }
        Ok(())
    }

    fn judge_change(
        &mut self,
        watch: &Watch<'p>,
        state: &State,
        ty: &Type,
        old: Option<&Value>,
        new: &Value,
    ) -> Option<Judgement> {
        let old = old.filter(|_| !watch.guard.is_invariant).unwrap_or(new);
        self.judge_struct(state, watch.guard, ty, [old, new])
    }

    /// Records each way in which the predicate may do other than return true.
    pub(super) fn require(
        &mut self,
        watch: &Watch<'p>,
        state: &State,
        ty: &Type,
        old: Option<&Value>,
        new: &Value,
        breach: Breach,
    ) {
        // A rule about changes says nothing of a new value, and is no lemma that could be lost.
        if !watch.guard.is_invariant && (old.is_none() || breach == Breach::Exposure) {
            return;
        }
        let name = watch.name;
        let cause = watch.cause(
            "breach",
            match breach {
                Breach::Exposure => format!(
                    "after this write, a call or a panic may see a value that breaks `{name}`"
                ),
                _ => format!("this write breaks `{name}`"),
            },
        );
        let kind = EventKind::Breach(breach);
        let is_known = *new != Value::Unknown && old != Some(&Value::Unknown);
        let Some(judgement) = self
            .judge_change(watch, state, ty, old, new)
            .filter(|_| is_known)
        else {
            let kind = if breach == Breach::Certain {
                EventKind::Breach(Breach::Possible)
            } else {
                kind
            };
            return self.report(state, kind, Term::TRUE, cause);
        };
        self.report(state, kind, judgement.fails, cause.clone());
        for mut event in judgement.events {
            match event.kind {
                EventKind::Failure => event.cause = cause.clone(),
                _ if !self.is_proof() => {
                    self.trace.events.push(event);
                    continue;
                }
                _ => {}
            }
            event.kind = kind;
            self.trace.events.push(event);
        }
    }
}
