//! Runs one body, block by block.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use orhalt_ir::{BlockId, Body, Failure, Local, Operand, Statement, Terminator, Type};
use rustc_hash::FxHashMap;

use super::call::Site;
use super::graph::Graph;
use super::{Activation, Cause, Flow, INFEASIBLE, Machine, Stop, feasible};
use crate::index::Item;
use crate::memory::{Cell, Fault, Kind, Lifetime, State, Value};
use crate::term::{self, Term};

/// How many statements one execution may run.
pub(super) const FUEL: usize = 600_000;

/// How much work on terms counts as one statement.
const STEPS_PER_STATEMENT: usize = 8;

/// A body under type arguments.
pub(super) struct Instance<'p> {
    pub item: Item<'p>,
    pub body: &'p Body,
    pub arguments: Vec<Type>,
    pub locals: Vec<(Type, Lifetime)>,
    pub graph: Graph,
    pub sites: RefCell<FxHashMap<BlockId, Rc<Site<'p>>>>,
}

/// One call of an instance.
#[derive(Clone)]
pub(super) struct Frame<'p> {
    pub instance: Rc<Instance<'p>>,
    first_cell: u32,
}

/// Where one pass over a loop's blocks, or over a whole body, ends.
#[derive(Default)]
pub(super) struct Pass {
    /// The states that come back to the loop's head, or that return.
    pub ends: Vec<State>,
    pub exits: Vec<(BlockId, State)>,
    /// Whether some test of whether to leave the loop had a known result.
    pub is_decided: bool,
}

impl Frame<'_> {
    pub fn cell(&self, local: Local) -> Cell {
        Cell {
            number: self.first_cell + local.0,
            lifetime: self.instance.locals[local.0 as usize].1,
        }
    }
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn instance(
        &mut self,
        item: Item<'p>,
        arguments: &[Type],
    ) -> Flow<Rc<Instance<'p>>> {
        let key = (item.function.name.clone(), arguments.to_vec());
        if let Some(instance) = self.instances.get(&key) {
            return Ok(instance.clone());
        }
        let body = item.function.body.as_ref().map_err(|unsupported| {
            let cause = match item.is_model() {
                true => return self.unmodelled(),
                false => Cause {
                    code: "unsupported",
                    message: format!("cannot analyse {}", unsupported.what),
                    span: unsupported.span.clone(),
                },
            };
            Stop::Stuck(cause.into())
        })?;
        let locals = body.locals.iter().map(|local| {
            let ty = self.typing.instantiate(&local.ty, arguments);
            match self.has_drop(&ty) {
                true => (ty, Lifetime::Dropped),
                false => (ty, Lifetime::Plain),
            }
        });
        let instance = Rc::new(Instance {
            item,
            body,
            arguments: arguments.to_vec(),
            locals: locals.collect(),
            graph: Graph::new(body).ok_or(Fault::Beyond("a loop with two entries"))?,
            sites: RefCell::default(),
        });
        self.instances.insert(key, instance.clone());
        Ok(instance)
    }

    /// Runs a body on its parameters' values. After an error the state is of no use.
    pub(super) fn run(
        &mut self,
        state: &mut State,
        instance: Rc<Instance<'p>>,
        values: Vec<Value>,
    ) -> Flow<Value> {
        if values.len() != instance.body.parameter_count as usize {
            return Err(Fault::Beyond("a call with unexpected arguments").into());
        }
        let frame = Frame {
            first_cell: self.cells,
            instance,
        };
        let (instance, end) = (
            &frame.instance,
            self.cells + frame.instance.locals.len() as u32,
        );
        self.cells = end;
        for (value, number) in values.iter().cloned().zip(1..) {
            state.cells.insert(frame.cell(Local(number)), value);
        }
        self.stack.push(Activation {
            item: instance.item,
            arguments: instance.arguments.clone(),
            values,
            span: &instance.item.function.span,
        });
        let pass = (self.start_watch(&frame, state))
            .and_then(|()| self.pass(&frame, None, std::mem::take(state)));
        let joined = pass.and_then(|pass| Ok(State::join(pass.ends)?));
        let joined = joined.map_err(|stop| match stop {
            Stop::Fault(Fault::Beyond(_)) => Stop::Stuck(self.cause_of(stop)),
            _ => stop,
        });
        self.stack.pop();
        *state = joined?;
        let result = state.cells.remove(&frame.cell(Local(0)));
        (state.cells).retain(|cell, _| !(frame.first_cell..end).contains(&cell.number));
        match result {
            Some(result) => Ok(result.held().1.clone()),
            None if instance.locals[0].0 == Type::UNIT => Ok(Value::unit()),
            None => Err(Fault::Beyond("a return without a value").into()),
        }
    }

    /// Goes once through the loop with this head, or else through the whole body.
    pub(super) fn pass(
        &mut self,
        frame: &Frame<'p>,
        head: Option<BlockId>,
        state: State,
    ) -> Flow<Pass> {
        let graph = &frame.instance.graph;
        let is_outside = |block| head.is_some_and(|head| !graph.loops[&head].contains(&block));
        let mut pass = Pass::default();
        let first = graph.ranks[&head.unwrap_or(BlockId(0))];
        let mut waiting = BTreeMap::from([(first, vec![state])]);
        while let Some((rank, states)) = waiting.pop_first() {
            let (block, mut state) = (graph.order[rank], State::join(states)?);
            let terminator = &frame.instance.body.blocks[block.0 as usize].terminator;
            let next = if graph.loops.contains_key(&block) && head != Some(block) {
                self.run_loop(frame, block, state)?
            } else if feasible(self.statements(frame, block, &mut state))?.is_none() {
                continue;
            } else if matches!(terminator, Terminator::Return) {
                pass.ends.push(state);
                continue;
            } else {
                let next = feasible(self.jump(frame, block, state))?.unwrap_or_default();
                let leaves = |to: &BlockId| is_outside(*to) && graph.returning.contains(to);
                let end = frame.instance.body.blocks[block.0 as usize]
                    .statements
                    .len();
                for (to, state) in &next {
                    self.probe_result(frame, state, (block, end), Some(*to));
                }
                pass.is_decided |= next.len() == 1 && terminator.successors().iter().any(leaves);
                next
            };
            for (block, mut state) in next {
                if feasible(self.watch_jump(frame, &mut state, block))?.is_none() {
                    continue;
                }
                if head == Some(block) {
                    pass.ends.push(state);
                } else if is_outside(block) {
                    pass.exits.push((block, state));
                } else {
                    waiting.entry(graph.ranks[&block]).or_default().push(state);
                }
            }
        }
        Ok(pass)
    }

    pub(super) fn move_to(&mut self, span: &'p orhalt_ir::Span) {
        if let Some(top) = self.stack.last_mut() {
            top.span = span;
        }
    }

    fn statements(&mut self, frame: &Frame<'p>, id: BlockId, state: &mut State) -> Flow<()> {
        let block = &frame.instance.body.blocks[id.0 as usize];
        let steps = term::spent() - std::mem::replace(&mut self.spent, term::spent());
        let left = self
            .fuel
            .checked_sub(block.statements.len() + 1 + steps / STEPS_PER_STATEMENT);
        self.fuel = left.unwrap_or_default();
        if left.is_none() {
            let cause = self.cause("too-large", "there is too much code to follow");
            return Err(Stop::Stuck(cause));
        }
        for (step, statement) in block.statements.iter().enumerate() {
            self.watch_step(frame, state, (id, step))?;
            match statement {
                Statement::Assign(place, rvalue, span) => {
                    self.move_to(span);
                    self.probe_operands(frame, state, (id, step));
                    let value = self.rvalue(frame, state, rvalue, place)?;
                    self.assign(frame, state, place, value)?;
                    self.probe_result(frame, state, (id, step), None);
                }
                Statement::Dead(local) => drop(state.cells.remove(&frame.cell(*local))),
            }
        }
        self.move_to(&block.span);
        self.probe_operands(frame, state, (id, block.statements.len()));
        self.watch_step(frame, state, (id, block.statements.len()))
    }

    fn jump(
        &mut self,
        frame: &Frame<'p>,
        block: BlockId,
        mut state: State,
    ) -> Flow<Vec<(BlockId, State)>> {
        let next = match &frame.instance.body.blocks[block.0 as usize].terminator {
            Terminator::Goto(next) => *next,
            Terminator::Switch {
                on,
                cases,
                otherwise,
            } => return self.switch(frame, state, on, cases, *otherwise),
            Terminator::Call {
                function,
                arguments,
                destination,
                next,
            } => {
                let site = self.site(frame, block, function, arguments, destination);
                let values = arguments
                    .iter()
                    .map(|it| self.operand(frame, &mut state, it));
                let values = values.collect::<Flow<_>>()?;
                let value = self.call(&mut state, &site, values)?;
                let next = next.ok_or(INFEASIBLE)?;
                self.assign(frame, &mut state, destination, value)?;
                next
            }
            Terminator::Assert {
                condition,
                expected,
                failure,
                next,
            } => {
                let condition = self.operand(frame, &mut state, condition)?.term()?;
                self.assert(
                    &mut state,
                    condition.equals(Term::bool(*expected)),
                    *failure,
                )?;
                *next
            }
            Terminator::Drop { place, next } => {
                self.drop_place(frame, &mut state, place)?;
                *next
            }
            Terminator::Return | Terminator::Unreachable => return Err(INFEASIBLE),
        };
        Ok(vec![(next, state)])
    }

    fn assert(&mut self, state: &mut State, holds: Term, failure: Failure) -> Flow<()> {
        let (code, what) = match failure {
            Failure::Overflow => return self.overflow_if(state, !holds),
            Failure::DivisionOverflow => ("overflow", "the division overflows"),
            Failure::DivisionByZero => ("panic", "the divisor is zero"),
            Failure::OutOfBounds => ("panic", "the index is out of bounds"),
        };
        self.demand(state, holds, code, what)
    }

    fn switch(
        &mut self,
        frame: &Frame<'p>,
        mut state: State,
        on: &Operand,
        cases: &[(u128, BlockId)],
        otherwise: BlockId,
    ) -> Flow<Vec<(BlockId, State)>> {
        let (term, kind) = match self.operand(frame, &mut state, on)? {
            Value::Scalar(term, kind) => (term, kind),
            other => return Err(other.fault().into()),
        };
        // Where the cases are all there are, the last needs no test, and the paths join to nothing.
        let (cases, last) = match cases.split_last() {
            Some(((_, last), others)) if is_unreachable(frame.instance.body, otherwise) => {
                (others, *last)
            }
            _ => (cases, otherwise),
        };
        let mut next = Vec::new();
        for (bits, block) in cases {
            let is_case = match kind {
                Kind::Bool => term.equals(Term::bool(*bits != 0)),
                _ => term.equals(Term::int(*bits).wrapped(&kind.interval())),
            };
            next.extend(state.given(is_case).map(|state| (*block, state)));
            if state.path.assume(!is_case).is_err() {
                return Ok(next);
            }
        }
        next.push((last, state));
        Ok(next)
    }
}

fn is_unreachable(body: &Body, block: BlockId) -> bool {
    matches!(
        body.blocks[block.0 as usize].terminator,
        Terminator::Unreachable
    )
}
