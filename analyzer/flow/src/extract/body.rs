//! Runs one call of a body, until it has no state left that it has not seen.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use orhalt_ir::{Block, Body, Failure, Operand, Statement, Terminator, Type};
use orhalt_prover::index::Item;
use rustc_hash::FxHashMap;

use super::call::Site;
use super::machine::{Machine, Outcome, Returns, Run};
use super::shape::Shape;
use super::state::{Key, State};
use super::value::{Symbol, Value};
use super::widen::History;
use crate::Step;

const DEEPEST_CALL: usize = 256;

/// A function with its type arguments.
pub struct Instance<'p> {
    pub item: Item<'p>,
    pub arguments: Vec<Type>,
    pub body: &'p Body,
    pub shape: Rc<Shape>,
    pub locals: Vec<Type>,
    /// The locals whose drop may do something, and whether their type alone makes that matter.
    pub owners: Vec<(usize, bool)>,
    pub sites: Vec<OnceCell<Rc<Site<'p>>>>,
    /// Whether following it has failed, so that it is best skipped.
    pub is_hopeless: Cell<bool>,
}

/// A call that is under way.
pub struct Frame<'p> {
    pub instance: Rc<Instance<'p>>,
    /// The position of its locals in each state.
    pub position: usize,
    start: State,
    first_symbol: Symbol,
    waiting: Vec<Task>,
    seen: FxHashMap<(usize, Key), usize>,
    histories: FxHashMap<usize, History>,
    has_forked: bool,
    returns: Vec<(Run, Value)>,
}

struct Task {
    run: Run,
    block: usize,
    step: usize,
    /// Whether it is one of several that a call gave.
    has_siblings: bool,
}

impl Frame<'_> {
    pub fn go(&mut self, runs: impl IntoIterator<Item = Run>, block: usize, step: usize) {
        for run in runs {
            self.has_forked |= !self.waiting.is_empty();
            self.waiting.push(Task {
                run,
                block,
                step,
                has_siblings: false,
            });
        }
    }

    /// Like [`Self::go`], for paths that may have the same state.
    pub fn resume(&mut self, runs: Vec<Run>, block: usize) {
        let (first, has_siblings) = (self.waiting.len(), runs.len() > 1);
        self.go(runs, block, 0);
        (self.waiting[first..].iter_mut()).for_each(|it| it.has_siblings = has_siblings);
    }

    /// Empties the locals that nothing will read or drop.
    fn forget_dead(&self, state: &mut State, block: usize) {
        let cells = state.frames[self.position].clone();
        let mut is_kept = vec![false; cells.len()];
        let owners = self.instance.owners.iter().map(|it| it.0);
        let mut waiting = Vec::from_iter(owners.chain(self.instance.shape.live[block].clone()));
        while let Some(local) = waiting.pop() {
            if !std::mem::replace(&mut is_kept[local], true) {
                cells[local].any(&mut |it| {
                    if let Value::Pointer(pointer) = it {
                        waiting.extend((pointer.frame == self.position).then_some(pointer.cell));
                    }
                    false
                });
            }
        }
        drop(cells);
        for local in (0..is_kept.len()).filter(|it| !is_kept[*it]) {
            state.set(self.position, local, Value::Moved);
        }
    }
}

impl<'p> Machine<'p> {
    pub fn instance(&mut self, item: Item<'p>, arguments: &[Type]) -> Outcome<Rc<Instance<'p>>> {
        let key = (&item.function.name, arguments.to_vec());
        if let Some(known) = self.instances.get(&key) {
            return Ok(known.clone());
        }
        let body = self.body_of(item)?;
        let locals = body.locals.iter();
        let locals = Vec::from_iter(locals.map(|it| self.typing.instantiate(&it.ty, arguments)));
        let mut owners = Vec::new();
        for (local, ty) in locals.iter().enumerate() {
            if self.has_drop(ty) {
                owners.push((
                    local,
                    self.reach.matters(super::reach::Use::Drop(ty.clone())),
                ));
            }
        }
        let shape = self.shapes.entry(body);
        let instance = Rc::new(Instance {
            item,
            arguments: arguments.to_vec(),
            body,
            shape: shape.or_insert_with(|| Shape::of(body).into()).clone(),
            locals,
            owners,
            sites: vec![OnceCell::new(); body.blocks.len()],
            is_hopeless: Cell::new(false),
        });
        self.instances.insert(key, instance.clone());
        Ok(instance)
    }

    pub fn run(
        &mut self,
        mut run: Run,
        instance: &Rc<Instance<'p>>,
        values: Vec<Value>,
    ) -> Returns {
        if self.stack.len() > DEEPEST_CALL {
            return self.stuck(format!("calls that are more than {DEEPEST_CALL} deep"));
        }
        if values.len() != instance.body.parameter_count as usize {
            return self.stuck("a call whose arguments could not be read");
        }
        let (start, span, first_unwound) = (run.state.clone(), self.span, self.unwinding.len());
        let mut cells = [vec![Value::Moved], values].concat();
        cells.resize(instance.locals.len(), Value::Moved);
        let mut frame = Frame {
            instance: instance.clone(),
            position: run.state.push(cells),
            start,
            first_symbol: self.symbols,
            waiting: Vec::new(),
            seen: FxHashMap::default(),
            histories: FxHashMap::default(),
            has_forked: false,
            returns: Vec::new(),
        };
        self.stack.push((instance.clone(), frame.position));
        frame.go([run], 0, 0);
        while let Some(mut task) = frame.waiting.pop() {
            self.spend(1)?;
            let block = &instance.body.blocks[task.block];
            if !instance.item.is_model() {
                self.span = &block.span;
            }
            if task.step > 0 || self.is_new(&mut frame, &mut task)? {
                self.block(&mut frame, task, block)?;
            }
        }
        self.stack.pop();
        self.span = span;
        let unwound = self.unwinding.split_off(first_unwound);
        let mut seen = FxHashMap::default();
        for mut run in self.each(unwound, |this, run| this.unwind(run, &frame))? {
            let key = run.state.key(&frame.start, frame.first_symbol);
            if self.is_first(&mut seen, key, &mut run) {
                self.panic(&run);
            }
        }
        Ok(frame.returns)
    }

    /// Joins the path to the one that came with this key before, if any did.
    fn is_first<K: Eq + std::hash::Hash>(
        &mut self,
        seen: &mut FxHashMap<K, usize>,
        key: K,
        run: &mut Run,
    ) -> bool {
        let count = seen.len();
        let node = *seen.entry(key).or_insert_with(|| self.graph.node());
        self.graph.link(run.node, Step::Silent, node, self.span);
        run.node = node;
        seen.len() > count
    }

    fn is_new(&mut self, frame: &mut Frame<'p>, task: &mut Task) -> Outcome<bool> {
        let (shape, is_model) = (&frame.instance.shape, frame.instance.item.is_model());
        let is_loop_head = shape.is_loop_head[task.block];
        let is_join = shape.is_join[task.block] && frame.has_forked && !is_model;
        if !is_loop_head && !is_join && !task.has_siblings {
            return Ok(true);
        }
        let state = &mut task.run.state;
        frame.forget_dead(state, task.block);
        if is_loop_head || (is_join && self.precision == 0) {
            let history = frame.histories.entry(task.block).or_default();
            self.widen(state, &frame.start, history)?;
        }
        let key = state.key(&frame.start, frame.first_symbol);
        self.spend(key.cells.len() / 8)?;
        let is_new = self.is_first(&mut frame.seen, (task.block, key), &mut task.run);
        self.cycles += usize::from(is_loop_head && !is_new);
        if let Some(history) = frame.histories.get_mut(&task.block) {
            history.states += usize::from(is_new);
        }
        Ok(is_new)
    }

    fn block(&mut self, frame: &mut Frame<'p>, task: Task, block: &'p Block) -> Outcome<()> {
        let mut run = task.run;
        for step in task.step..block.statements.len() {
            match &block.statements[step] {
                Statement::Dead(local) => {
                    (run.state).set(frame.position, local.0 as usize, Value::Moved);
                }
                Statement::Assign(place, rvalue, _) => {
                    if let Some(cases) = self.cases(frame, &mut run, place, rvalue)? {
                        for mut run in cases {
                            let others = self.assign(frame, &mut run, place, rvalue)?;
                            frame.go(others.into_iter().chain([run]), task.block, step + 1);
                        }
                        return Ok(());
                    }
                    let other = self.assign(frame, &mut run, place, rvalue)?;
                    frame.go(other, task.block, step + 1);
                }
            }
        }
        self.terminator(frame, run, task.block)
    }

    fn terminator(&mut self, frame: &mut Frame<'p>, mut run: Run, block: usize) -> Outcome<()> {
        match &frame.instance.body.blocks[block].terminator {
            Terminator::Goto(next) => frame.go([run], next.0 as usize, 0),
            Terminator::Unreachable => {}
            Terminator::Return => {
                let result = match run.state.pop().swap_remove(0) {
                    Value::Moved => Value::unit(),
                    result => result,
                };
                frame.returns.push((run, result));
            }
            Terminator::Switch {
                on,
                cases,
                otherwise,
            } => {
                let cases = Vec::from_iter(cases.iter().map(|it| (it.0, it.1.0 as usize)));
                self.switch(frame, run, on, &cases, otherwise.0 as usize)?;
            }
            Terminator::Assert {
                condition,
                expected,
                failure,
                next,
            } => {
                let found = self.operand(frame, &mut run.state, condition)?.number();
                let holds = found.map(|it| (it != 0) == *expected);
                let item = frame.instance.item;
                let wraps = *failure == Failure::Overflow && !item.owner.overflow_checks;
                if holds != Some(true) && !wraps {
                    self.panic(&run);
                }
                if holds != Some(false) || wraps {
                    frame.go([run], next.0 as usize, 0);
                }
            }
            Terminator::Drop { place, next } => {
                let first = self.unwinding.len();
                let runs = self.drop_place(frame, run, place, next.0 as usize)?;
                self.leak(frame, block, first);
                frame.resume(runs, next.0 as usize);
            }
            Terminator::Call {
                function,
                arguments,
                destination,
                next,
            } => {
                let site = self.site_at(frame, block, function, arguments, destination);
                let callable = self.operand(frame, &mut run.state, function)?;
                let values = self.operands(frame, &mut run.state, arguments)?;
                let returns = match &site.function {
                    Type::Function(_) => self.call(run, &site, values)?,
                    _ => self.call_value(run, callable, &site, values)?,
                };
                let Some(next) = next else {
                    if self.context.probed.is_some() {
                        returns.iter().for_each(|it| self.panic(&it.0));
                    }
                    return Ok(());
                };
                let runs = self.each(returns, |this, (mut run, result)| {
                    this.store(frame, &mut run.state, destination, result)?;
                    Ok(vec![run])
                })?;
                frame.resume(runs, next.0 as usize);
            }
        }
        Ok(())
    }

    fn switch(
        &mut self,
        frame: &mut Frame<'p>,
        mut run: Run,
        on: &Operand,
        cases: &[(u128, usize)],
        otherwise: usize,
    ) -> Outcome<()> {
        let ty = self.operand_type(frame, on);
        let value = self.operand(frame, &mut run.state, on)?;
        let mut cases = Vec::from_iter(cases.iter().map(|it| (self.scalar(it.0, &ty), it.1)));
        if value.number().is_some() && cases.iter().all(|it| it.0.is_some()) {
            let found = cases.iter().find(|it| it.0 == value.number());
            frame.go([run], found.map_or(otherwise, |it| it.1), 0);
            return Ok(());
        }
        let rest = match cases[..] {
            [(Some(only), _)] if ty == Type::Bool => Some(1 - only),
            _ => None,
        };
        cases.push((rest, otherwise));
        for (number, next) in cases {
            let mut run = run.clone();
            let is_possible = match (&value, number) {
                (Value::Symbol(it), Some(number)) => run.state.learn(*it, &Value::Number(number)),
                _ => true,
            };
            frame.go(is_possible.then_some(run), next, 0);
        }
        Ok(())
    }
}
