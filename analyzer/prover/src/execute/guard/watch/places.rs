//! Finds the places that a body builds or writes, and sorts them by where their values lie.

use orhalt_ir::{AccessKind, Block, Local, Mutability, Place, Projection, Type, Usage};

use super::{Pinned, Watch, flow, is_parameter};
use crate::execute::frame::Frame;
use crate::execute::{Flow, Machine};
use crate::memory::{Cell, Lifetime, State};

impl<'p> Machine<'_, 'p> {
    /// Starts to watch, if the frame is the root's and one of its clauses is to be watched.
    pub(in crate::execute) fn start_watch(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
    ) -> Flow<()> {
        let Some(row) = self
            .watched
            .filter(|_| self.stack.len() == 1 && self.predicates == 0 && self.watch.is_none())
        else {
            return Ok(());
        };
        if frame.instance.item.function.name != self.root.function.name {
            return Ok(());
        }
        let (body, clause) = (frame.instance.body, &self.root.clauses()[row]);
        let writer = clause.writer.as_ref().expect("only a writer is watched");
        let mut watch = Watch {
            frame: frame.clone(),
            structure: &writer.structure,
            guard: self.typing.index.guard(writer),
            name: &clause.written,
            first_write: &clause.span,
            pinned: Vec::new(),
            owned: Vec::new(),
            borrowed: Vec::new(),
            consumed: None,
            joins: flow::joins(body),
            writes_once: false,
            latest_write: None.into(),
            lent: Vec::new().into(),
        };
        let writes = Vec::from_iter(
            body.steps()
                .flat_map(|(block, step)| watch.writes(block, step)),
        );
        watch.writes_once = writes.iter().filter(|it| it.1 != AccessKind::Build).count() <= 1;
        for (place, _) in &writes {
            let is_known = watch.owned.iter().any(|it| it.0 == *place)
                || watch.borrowed.iter().any(|it| it.0 == *place);
            if is_known {
                continue;
            }
            let cell = Cell {
                number: self.cells,
                lifetime: Lifetime::Plain,
            };
            self.cells += 1;
            if !flow::is_owned(body, place) {
                watch.borrowed.push((place.clone(), cell));
                continue;
            }
            let assigns = |(block, step): &(&Block, usize)| {
                block
                    .usages(*step)
                    .iter()
                    .any(|(it, usage)| *usage == Usage::Assign && it.encloses(place))
            };
            let builds = |(block, step)| {
                watch
                    .writes(block, step)
                    .contains(&(place.clone(), AccessKind::Build))
            };
            let is_new = place.projections.is_empty()
                && !is_parameter(body, place.local)
                && body.steps().filter(assigns).all(builds);
            watch.owned.push((
                place.clone(),
                (!is_new && !watch.guard.is_invariant).then_some(cell),
            ));
        }
        self.pin(&mut watch, state, row);
        let is_own = |ty: &Type| ty.arguments_of(writer.structure.as_str()).is_some();
        let by_value = (1..)
            .map(Local)
            .zip(body.parameters())
            .find(|it| is_own(&it.1.ty));
        if let (Some((local, _)), false) = (by_value, watch.guard.is_invariant) {
            watch.consumed = state.cells.get(&frame.cell(local)).cloned();
        }
        for number in 1..=body.parameter_count {
            self.remember(&watch, state, &Local(number).into());
        }
        self.watch = Some(watch.into());
        Ok(())
    }

    fn pin(&mut self, watch: &mut Watch<'p>, state: &State, row: usize) {
        let body = watch.frame.instance.body;
        let is_fixed = |it: &Projection| matches!(it, Projection::Deref | Projection::Field(..));
        let written = watch.borrowed.iter().map(|it| (it.0.clone(), true));
        let written = written
            .filter(|(it, _)| is_parameter(body, it.local) && it.projections.iter().all(is_fixed));
        let others = (1..).zip(body.parameters()).filter_map(|(number, it)| {
            let Type::Reference(Mutability::Mutable, target) = &it.ty else {
                return None;
            };
            target.arguments_of(watch.structure.as_str())?;
            Some((
                Place {
                    local: Local(number),
                    projections: vec![Projection::Deref],
                },
                false,
            ))
        });
        for (place, is_written) in Vec::from_iter(written.chain(others)) {
            let Some((pointer, entry)) = self.find(watch, state, &place) else {
                continue;
            };
            if !watch.pinned.iter().any(|it| it.pointer == pointer) {
                let is_receiver =
                    place.local == Local(1) && place.projections == [Projection::Deref];
                let is_repeated = is_receiver && self.subject().checks_self(row);
                let destructor = self.typing.destructor(&pointer.ty).ok().flatten();
                let is_dying = is_receiver
                    && destructor.is_some_and(|it| it.0.function.name == self.root.function.name);
                watch.pinned.push(Pinned {
                    pointer,
                    entry,
                    is_written,
                    is_repeated,
                    is_dying,
                });
            }
        }
    }
}
