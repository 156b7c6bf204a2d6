//! Runs beside the body of a function that builds or writes a struct, and records each way in which
//! a value could be seen that breaks the struct's obligation.
//!
//! A value is judged when the function lets go of it. When that is depends on where the value lies:
//!
//! | The value is | Judged |
//! |---|---|
//! | Behind a parameter | At the return |
//! | In a local | When it is copied or moved |
//! | Behind any other reference, or an index | As soon as its owner might look: at the next use of anything that could hold it, where paths join, or at the return |
//!
//! Before that, it may be lent to a call or be left behind by a panic. Those are exposures.

mod flow;
mod judge;
mod places;
mod unwind;

use std::collections::BTreeSet;
use std::rc::Rc;

use orhalt_ir::{
    AccessKind, Block, BlockId, Body, Guard, Local, Mutability, Name, Path, Place, Projection,
    Rvalue, Span, Statement, Terminator, TraitRef, Type, Usage,
};

use self::flow::Point;
use crate::execute::frame::Frame;
use crate::execute::place::Located;
use crate::execute::{Cause, Flow, Machine};
use crate::index::Index;
use crate::memory::{Cell, Fault, Pointer, State, Value};

/// How a broken value is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    /// It is `self` at the return, which the function's own clause of that name is about.
    Repeated,
    /// The function leaves it so.
    Certain,
    /// It is out of the function's hands, which may yet repair it.
    Possible,
    /// A call or a panic sees it. That breaks no row, but the invariant is then no lemma.
    Exposure,
}

/// The places at which a function builds or writes one struct.
pub struct Watch<'p> {
    frame: Frame<'p>,
    structure: &'p Name,
    guard: &'p Guard,
    /// For messages: the obligation, and the first write.
    name: &'p str,
    first_write: &'p Span,
    pinned: Vec<Pinned>,
    /// With a cell for the value that it was last given as a whole, unless it is only ever built.
    owned: Vec<(Place, Option<Cell>)>,
    /// With a cell for a pointer to it and its earlier value, which is filled while it is written.
    borrowed: Vec<(Place, Cell)>,
    /// For a rule, the first parameter that is the struct by value. What is built comes from that.
    consumed: Option<Value>,
    joins: BTreeSet<BlockId>,
    /// Whether at most one step writes, so that no value between two writes is ever judged.
    writes_once: bool,
    latest_write: std::cell::Cell<Option<&'p Span>>,
    /// What the call that is running was given.
    lent: std::cell::RefCell<Vec<Rc<Pointer>>>,
}

/// A value behind a parameter.
struct Pinned {
    pointer: Pointer,
    entry: Value,
    /// False if it is only known to be a `&mut` to the struct.
    is_written: bool,
    is_repeated: bool,
    /// The function is its destructor, after which nothing sees it.
    is_dying: bool,
}

impl Watch<'_> {
    fn body(&self) -> &Body {
        self.frame.instance.body
    }

    /// What a step does that could break the obligation.
    fn writes(&self, block: &Block, step: usize) -> Vec<(Place, AccessKind)> {
        let accesses = self.body().accesses(block, step).into_iter();
        let own = accesses.filter(|(_, it)| it.ty.arguments_of(self.structure.as_str()).is_some());
        let kinds = own.map(|(place, it)| (place, it.kind));
        let matters = |(_, kind): &(Place, AccessKind)| match kind {
            AccessKind::Build | AccessKind::Write(_) => true,
            AccessKind::Replace => !self.guard.is_invariant,
            AccessKind::Share(_) => false,
        };
        kinds.filter(matters).collect()
    }

    /// Whether the block's call may move a value out from behind a `&mut`, and so must be given one
    /// that is whole.
    fn may_take_away(&self, index: &Index<'_>, block: &Block) -> bool {
        match (block.callee(block.statements.len()), &block.terminator) {
            (
                Some(Path::Item(name, _) | Path::Trait(TraitRef { name, .. }, ..)),
                Terminator::Call { destination, .. },
            ) if !name.is_std() => {
                flow::contains(index, &self.body().type_of(destination), self.structure)
            }
            _ => true,
        }
    }

    /// Whether a shared reference that is made at this point may be returned, or be copied from.
    fn may_copy(&self, index: &Index<'_>, point: Point) -> bool {
        let body = self.body();
        let contains = |ty: &Type| flow::contains(index, ty, self.structure);
        let refers = |ty: &Type, wanted| {
            ty.contains(&|it| matches!(it, Type::Reference(kind, target) if *kind == wanted && contains(target)))
        };
        let copies = |(block, step): (&Block, usize)| {
            let usages = block.usages(step);
            let has = |wanted, test: &dyn Fn(&Place, &Type) -> bool| {
                usages
                    .iter()
                    .any(|(place, usage)| *usage == wanted && test(place, &body.type_of(place)))
            };
            let passes = |kind| has(Usage::Take, &|_, ty| refers(ty, kind));
            let is_call = step == block.statements.len();
            has(Usage::Take, &|place, ty| {
                !flow::is_owned(body, place) && contains(ty)
            }) || has(Usage::Assign, &|place, ty| {
                (is_call && contains(ty))
                    || (!place.projections.is_empty() && refers(ty, Mutability::Shared))
            }) || (is_call && passes(Mutability::Shared) && passes(Mutability::Mutable))
        };
        self.guard.is_invariant
            && (refers(body.result_type(), Mutability::Shared)
                || flow::onwards(body, point, |_, _| false)
                    .into_iter()
                    .any(copies))
    }

    /// Whether the borrow that a step makes goes nowhere but to the obligation's own predicate.
    fn only_tests(&self, (id, first): Point) -> bool {
        let block = &self.body().blocks[id.0 as usize];
        let last = block.statements.len();
        let mut held = None;
        for step in first..last {
            match block.usages(step)[..] {
                [(from, _), (to, Usage::Assign)]
                    if held.is_none_or(|it| it == from.local)
                        && to.projections.is_empty()
                        && self.body().locals[to.local.0 as usize].name.is_none()
                        && to.local != Local(0) =>
                {
                    held = Some(to.local)
                }
                _ => return false,
            }
        }
        matches!(block.callee(last), Some(Path::Item(name, _)) if Some(name) == self.guard.test.as_ref())
            && block.usages(last).iter().any(|it| Some(it.0.local) == held)
    }

    fn cause(&self, code: &'static str, message: String) -> Rc<Cause> {
        let span = self.latest_write.get().unwrap_or(self.first_write).clone();
        Rc::new(Cause {
            code,
            message,
            span,
        })
    }
}

/// Whether `inner` may lie in `outer`, at least `depth` steps down.
fn may_enclose(outer: &Pointer, inner: &Pointer, depth: usize) -> bool {
    let mut pairs =
        (outer.targets.iter()).flat_map(|it| inner.targets.iter().map(move |other| (it, other)));
    pairs.any(|(outer, inner)| {
        let mut start = inner.clone();
        start.steps.truncate(outer.steps.len());
        inner.steps.len() >= outer.steps.len() + depth && outer.is_like(&start)
    })
}

/// The mutable references in some values, and those behind them.
fn reachable<'v>(state: &State, values: impl IntoIterator<Item = &'v Value>) -> Vec<Rc<Pointer>> {
    let mut found = Vec::from_iter(values.into_iter().flat_map(Value::pointers));
    let mut next = 0;
    while let Some(pointer) = found.get(next).cloned() {
        let behind = state
            .read(&pointer)
            .map(|it| it.pointers())
            .unwrap_or_default();
        let new = Vec::from_iter(behind.into_iter().filter(|it| !found.contains(it)));
        found.extend(new);
        next += 1;
    }
    found
}

impl<'p> Machine<'_, 'p> {
    /// A pointer to a place and its value, if it has one.
    fn find(
        &mut self,
        watch: &Watch<'p>,
        state: &State,
        place: &Place,
    ) -> Option<(Pointer, Value)> {
        let Ok(Located::Memory(pointer)) = self.locate(&watch.frame, state, place) else {
            return None;
        };
        let value = state.read(&pointer).ok().filter(|it| *it != Value::Moved)?;
        let ty = self.place_type(&watch.frame, place);
        Some((Pointer { ty, ..pointer }, value.held().1.clone()))
    }

    /// The watch, while the root's own frame is the one that runs.
    fn watch_of(&self, frame: &Frame<'p>) -> Option<Rc<Watch<'p>>> {
        self.watch
            .clone()
            .filter(|it| it.frame.cell(Local(0)) == frame.cell(Local(0)))
    }

    /// Runs before each step.
    pub(in crate::execute) fn watch_step(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        point: Point,
    ) -> Flow<()> {
        let Some(watch) = self.watch_of(frame) else {
            return Ok(());
        };
        let (body, step) = (frame.instance.body, point.1);
        let block = &body.blocks[point.0.0 as usize];
        let (usages, writes) = (block.usages(step), watch.writes(block, step));
        let is_last = step == block.statements.len();
        let returns = is_last && matches!(block.terminator, Terminator::Return);
        for (base, cell) in &watch.borrowed {
            let is_index =
                |place: &Place| base.projections.contains(&Projection::Index(place.local));
            let may_see = |(place, usage): &(&Place, Usage)| {
                let is_field = base.encloses(place) && base != *place;
                let is_moved =
                    *usage == Usage::Assign && (place.local == base.local || is_index(place));
                // Whatever the step selects from the local, it may lie in the same value.
                let root = &body.locals[place.local.0 as usize].ty;
                !is_field && (is_moved || flow::may_hold(self.typing.index, root, watch.structure))
            };
            if returns || usages.iter().any(may_see) {
                self.close(&watch, state, *cell, point)?;
            }
        }
        watch.lent.borrow_mut().clear();
        for (place, usage) in &usages {
            self.observe(&watch, state, point, place, *usage)?;
        }
        for (base, kind) in &writes {
            let is_read =
                !matches!(kind, AccessKind::Write(field) if !watch.guard.reads.contains(field));
            if is_read {
                watch.latest_write.set(Some(block.span_of(step)));
            }
            self.open(&watch, state, base)?;
        }
        if returns {
            self.watch_return(&watch, state, point)?;
        }
        Ok(())
    }

    /// Runs after an assignment.
    pub(in crate::execute) fn watch_assignment(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        place: &Place,
    ) {
        if let Some(watch) = self
            .watch_of(frame)
            .filter(|_| place.projections.is_empty())
        {
            self.remember(&watch, state, place);
        }
    }

    /// Runs on the way to a block.
    pub(in crate::execute) fn watch_jump(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        to: BlockId,
    ) -> Flow<()> {
        let Some(watch) = self.watch_of(frame).filter(|it| it.joins.contains(&to)) else {
            return Ok(());
        };
        (watch.borrowed.iter()).try_for_each(|(_, cell)| self.close(&watch, state, *cell, (to, 0)))
    }

    fn remember(&mut self, watch: &Watch<'p>, state: &mut State, local: &Place) {
        for (base, cell) in watch.owned.iter().filter(|it| local.encloses(&it.0)) {
            if let Some(cell) = cell {
                let value = self.find(watch, state, base).map(|it| it.1);
                let value = value.and_then(|it| state.freeze(&it).ok());
                state.cells.insert(*cell, value.unwrap_or(Value::Unknown));
            }
        }
    }

    /// Notes a value behind a reference that is about to be written.
    fn open(&mut self, watch: &Watch<'p>, state: &mut State, base: &Place) -> Flow<()> {
        let Some((_, cell)) = watch.borrowed.iter().find(|it| it.0 == *base) else {
            return Ok(());
        };
        if state.cells.contains_key(cell) {
            return Ok(());
        }
        let (pointer, value) = self
            .find(watch, state, base)
            .ok_or(Fault::Beyond("a write through this reference"))?;
        if watch.pinned.iter().any(|it| it.pointer == pointer) {
            return Ok(());
        }
        // One that the function has in hand may be broken already.
        let in_hand = self.in_hand(watch, state).into_iter();
        if !{ in_hand }.any(|(other, _)| may_enclose(&other, &pointer, 0)) {
            self.assume_invariants(state, &value, &pointer.ty)?;
        }
        let parts = [Value::Pointer(pointer.into()), state.freeze(&value)?];
        state.cells.insert(*cell, Value::Fields(parts.into()));
        Ok(())
    }

    fn close(
        &mut self,
        watch: &Watch<'p>,
        state: &mut State,
        cell: Cell,
        point: Point,
    ) -> Flow<()> {
        let Some(noted) = state.cells.remove(&cell) else {
            return Ok(());
        };
        let Value::Fields(parts) = &noted else {
            return Err(noted.fault().into());
        };
        let [Value::Pointer(pointer), old] = &parts[..] else {
            return Err(noted.fault().into());
        };
        let breach = self.finality(watch, point, false);
        self.let_go(watch, state, point, pointer, Some(old), breach)
    }

    /// Whether a value that is broken at this point stays so. A callee may repair or discard it.
    fn finality(&self, watch: &Watch<'p>, point: Point, is_from_entry: bool) -> Breach {
        let body = watch.body();
        let may_repair = |(block, step): (&Block, usize)| {
            let writes = watch.writes(block, step);
            let mut taken = block
                .usages(step)
                .into_iter()
                .filter(|it| it.1 == Usage::Take);
            writes.iter().any(|it| it.1 != AccessKind::Build)
                || (block.callee(step).is_some()
                    && taken.any(|it| {
                        flow::may_hold(self.typing.index, &body.type_of(it.0), watch.structure)
                    }))
        };
        let is_whole = watch.guard.is_invariant || watch.writes_once || is_from_entry;
        match is_whole
            && !flow::onwards(body, point, |_, _| false)
                .into_iter()
                .any(may_repair)
        {
            true => Breach::Certain,
            false => Breach::Possible,
        }
    }

    /// Each value that the function may have broken and still holds, with its earlier value.
    fn in_hand(&mut self, watch: &Watch<'p>, state: &State) -> Vec<(Pointer, Option<Value>)> {
        let mut all = Vec::from_iter(
            watch
                .pinned
                .iter()
                .map(|it| (it.pointer.clone(), Some(it.entry.clone()))),
        );
        for (base, cell) in &watch.owned {
            let old = cell.map(|it| state.cells.get(&it).cloned().unwrap_or(Value::Unknown));
            let old = old.or_else(|| watch.consumed.clone());
            all.extend(
                self.find(watch, state, base)
                    .map(|(pointer, _)| (pointer, old)),
            );
        }
        all
    }

    /// Judges the values that a step copies, moves, lends or drops as a whole.
    fn observe(
        &mut self,
        watch: &Watch<'p>,
        state: &State,
        point: Point,
        place: &Place,
        usage: Usage,
    ) -> Flow<()> {
        let (body, index) = (watch.body(), self.typing.index);
        let (block, ty) = (&body.blocks[point.0.0 as usize], body.type_of(place));
        let is_whole = matches!(
            usage,
            Usage::Take | Usage::Drop | Usage::Borrow(Mutability::Shared)
        );
        if !is_whole
            || (usage != Usage::Take && watch.only_tests(point))
            || !flow::may_hold(index, &ty, watch.structure)
        {
            return Ok(());
        }
        let Some((whole, value)) = self.find(watch, state, place) else {
            return Ok(());
        };
        let statement = block.statements.get(point.1);
        let behind = match statement.is_none() && matches!(block.terminator, Terminator::Return) {
            true => Vec::new(),
            false => reachable(state, [&value]),
        };
        let keeps = usage == Usage::Take
            && match statement {
                // The execution loses sight of a `&mut` that is cast, or is stored in a sequence.
                Some(Statement::Assign(destination, rvalue, _)) => {
                    matches!(rvalue, Rvalue::Cast(..))
                        || !destination.projections.is_empty()
                        || matches!(body.type_of(destination), Type::Array(..))
                }
                _ => watch.may_take_away(index, block),
            };
        for (pointer, old) in self.in_hand(watch, state) {
            let is_lent = behind.iter().any(|it| may_enclose(it, &pointer, 0));
            let is_inside = may_enclose(&whole, &pointer, 0);
            let is_unseen = usage == Usage::Drop
                && whole.targets == pointer.targets
                && matches!(self.typing.destructor(&pointer.ty), Ok(None));
            let breach = match usage {
                Usage::Take if is_inside => {
                    self.finality(watch, point, is_parameter(body, place.local))
                }
                _ if is_lent && keeps => Breach::Possible,
                Usage::Borrow(_) if (is_lent || is_inside) && watch.may_copy(index, point) => {
                    Breach::Possible
                }
                _ if (is_lent || is_inside) && !is_unseen => Breach::Exposure,
                _ => continue,
            };
            let new = state.read(&pointer)?;
            if old.as_ref() != Some(&new)
                || (is_inside && usage == Usage::Take && watch.guard.is_invariant)
            {
                self.require(watch, state, &pointer.ty, old.as_ref(), &new, breach);
            }
        }
        watch.lent.borrow_mut().extend(behind);
        Ok(())
    }

    fn watch_return(&mut self, watch: &Watch<'p>, state: &State, point: Point) -> Flow<()> {
        for pinned in watch.pinned.iter().filter(|it| !it.is_dying) {
            let breach = if pinned.is_repeated {
                Breach::Repeated
            } else {
                Breach::Certain
            };
            if pinned.is_written || state.read(&pinned.pointer)? != pinned.entry {
                self.let_go(
                    watch,
                    state,
                    point,
                    &pinned.pointer,
                    Some(&pinned.entry),
                    breach,
                )?;
            }
        }
        let result = Place::from(Local(0));
        self.observe(watch, state, point, &result, Usage::Take)?;
        if let (Some(old), Some((pointer, new))) =
            (&watch.consumed, self.find(watch, state, &result))
            && pointer.ty.arguments_of(watch.structure.as_str()).is_some()
        {
            self.require(watch, state, &pointer.ty, Some(old), &new, Breach::Certain);
        }
        Ok(())
    }
}

fn is_parameter(body: &Body, local: Local) -> bool {
    (1..=body.parameter_count).contains(&local.0)
}
