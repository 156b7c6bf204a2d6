//! Notes which ways a function's own predicates take, for the tests that are to cover them.
//!
//! A way that is taken is an event, so a proof's execution covers these as it does a panic: it
//! reports each that a real execution takes, or else unknown code.

use std::rc::Rc;

use orhalt_ir::{BlockId, ClauseKind, Name, Operand, Path, Rvalue, Statement, Terminator, Type};
use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::predicate::Capacity;
use super::{EventKind, Flow, Inputs, Judgement, Machine, Run, feasible};
use crate::memory::{Fault, State, Value};
use crate::term::Term;

/// A block, and the position of a statement in it. The terminator comes after the last.
pub type Point = (BlockId, usize);

/// The ways to note at each point of each function, with the number that their events get.
pub type Probes = FxHashMap<(Name, Point), Vec<(Way, usize)>>;

/// One thing that a statement or a terminator can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// A switch goes to this block.
    To(BlockId),
    /// A comparison or a call gives this answer.
    Gives(bool),
    /// The left side of a comparison exceeds the right by this much.
    Differs(i8),
    /// The premise of `implies` is false, or it is true and this is the conclusion.
    Concludes(Option<bool>),
    /// `all` or `any` is given this many items, where 2 stands for any more.
    Items(usize),
}

impl<'p> Machine<'_, 'p> {
    /// Evaluates each predicate of one of the root's clauses anew, with the probes in it.
    pub fn probe(
        &mut self,
        (inputs, run): (&Inputs, &Run<'p>),
        clause: usize,
        probes: &Rc<Probes>,
    ) -> Vec<Judgement> {
        let state = match self.root.clauses()[clause].kind {
            ClauseKind::Requires => inputs.state.given(run.admitted),
            ClauseKind::Satisfies => run.exit.as_ref().map(|(state, _)| state.clone()),
        };
        let Some(state) = state else {
            return Vec::new();
        };
        self.probes = Some(probes.clone());
        let (predicates, variables) = (self.subject().tested(clause), run.variables.of(clause));
        let each = predicates.into_iter();
        let judgements = each.map(|it| self.judge(&state, variables, it, Capacity::Meaning));
        let judgements = judgements.collect();
        self.probes = None;
        judgements
    }

    fn ways(&self, frame: &Frame<'p>, point: Point) -> Option<Vec<(Way, usize)>> {
        let probes = self.probes.as_ref()?;
        let name = frame.instance.item.function.name.clone();
        probes.get(&(name, point)).cloned()
    }

    /// Where the condition is not known, a proof must allow for the way, and a search cannot count on it.
    fn reach(&mut self, state: &State, number: usize, condition: Flow<Term>) {
        let condition = condition.unwrap_or(Term::bool(self.is_proof()));
        let cause = self.cause("probe", "");
        self.report(state, EventKind::Reached(number), condition, cause);
    }

    /// Notes the ways that depend on the operands of what is about to run.
    pub(super) fn probe_operands(&mut self, frame: &Frame<'p>, state: &State, point: Point) {
        let Some(ways) = self.ways(frame, point) else {
            return;
        };
        let block = &frame.instance.body.blocks[point.0.0 as usize];
        let (function, operands) = match (block.statements.get(point.1), &block.terminator) {
            (Some(Statement::Assign(_, Rvalue::Binary(_, a, b), _)), _) => (None, vec![a, b]),
            (
                None,
                Terminator::Call {
                    function,
                    arguments,
                    ..
                },
            ) => (Some(function), arguments.iter().collect()),
            _ => return,
        };
        let mut copy = state.clone();
        let values = (operands.iter().map(|it| self.operand(frame, &mut copy, it)))
            .collect::<Flow<Vec<Value>>>();
        let term = |at: usize| scalar(&copy, values.clone()?.get(at).ok_or(UNEXPECTED)?);
        let is_quantifier = ways.iter().any(|(way, _)| matches!(way, Way::Items(_)));
        let counts = function.filter(|_| is_quantifier).map(|function| {
            let iterator = values.clone()?.first().cloned().ok_or(UNEXPECTED)?;
            self.count_items(frame, copy.clone(), function, iterator)
        });
        for (way, number) in ways {
            let condition = || match way {
                Way::Differs(by) => {
                    Ok((term(0)?.number() - term(1)?.number()).equals(Term::int(by)))
                }
                Way::Concludes(None) => Ok(!term(0)?),
                Way::Concludes(Some(it)) => Ok(term(0)? & term(1)?.equals(Term::bool(it))),
                Way::Items(count) => Ok(counts.clone().ok_or(UNEXPECTED)??[count]),
                Way::To(_) | Way::Gives(_) => Ok(Term::FALSE),
            };
            self.reach(state, number, condition());
        }
    }

    /// Notes the ways that depend on what has just run. `next` is where a terminator has gone.
    pub(super) fn probe_result(
        &mut self,
        frame: &Frame<'p>,
        state: &State,
        point: Point,
        next: Option<BlockId>,
    ) {
        for (way, number) in self.ways(frame, point).unwrap_or_default() {
            let block = &frame.instance.body.blocks[point.0.0 as usize];
            let place = match (block.statements.get(point.1), &block.terminator) {
                (Some(Statement::Assign(place, ..)), _) => Some(place),
                (None, Terminator::Call { destination, .. }) => Some(destination),
                _ => None,
            };
            let condition = match (way, place) {
                (Way::To(block), _) => Ok(Term::bool(next == Some(block))),
                (Way::Gives(answer), Some(place)) => (self.read(frame, &mut state.clone(), place))
                    .and_then(|it| Ok(it.term()?.equals(Term::bool(answer)))),
                _ => continue,
            };
            self.reach(state, number, condition);
        }
    }

    /// The conditions under which an iterator has no item, one, and more. It leaves no trace.
    fn count_items(
        &mut self,
        frame: &Frame<'p>,
        mut state: State,
        quantifier: &Operand,
        iterator: Value,
    ) -> Flow<[Term; 3]> {
        let Type::Function(path) = self.operand_type(frame, quantifier) else {
            return Err(UNEXPECTED.into());
        };
        let Path::Trait(owner, ..) = &*path else {
            return Err(UNEXPECTED.into());
        };
        let member = |name: &str| Path::Trait(owner.clone(), name.into(), Vec::new()).into();
        let item = Type::Associated(member("Item"));
        let item = self.typing.instantiate(&item, &frame.instance.arguments);
        let site = self.site_of(
            Type::Function(member("next")),
            vec![owner.arguments[0].clone().mutable()],
            Type::Adt(Name::new("std::option::Option"), vec![item]),
        );
        let checkpoint = self.trace.checkpoint();
        let mut count = |this: &mut Self| {
            let mut counts = [Term::FALSE; 3];
            for taken in 0..2 {
                let next = feasible(this.call(&mut state, &site, vec![iterator.clone()]))?;
                let is_over = match &next {
                    Some(Value::Enum(tag, all)) => Value::plain_tag(*tag, all).equals(Term::int(0)),
                    _ => return Err(UNEXPECTED.into()),
                };
                counts[taken] = state.path.term() & is_over;
                if state.path.assume(!is_over).is_err() {
                    return Ok(counts);
                }
            }
            counts[2] = state.path.term();
            Ok(counts)
        };
        let counts = count(self);
        // The quantifier may stop before an item that panics, and so take a way that these leave out.
        let events = &self.trace.events[checkpoint.events..];
        let may_panic = events.iter().any(|it| it.kind == EventKind::Failure);
        self.trace.roll_back(checkpoint);
        match counts {
            Ok([none, one, more]) if may_panic && self.is_proof() => {
                Ok([none, one, more | !(none | one)])
            }
            counts => counts,
        }
    }
}

const UNEXPECTED: Fault = Fault::Beyond("an unexpected operand");

/// The number behind any references.
fn scalar(state: &State, value: &Value) -> Flow<Term> {
    let frozen = state.freeze(value)?;
    let mut value = &frozen;
    while let Value::Shared(target) = value {
        value = target;
    }
    Ok(value.term()?)
}
