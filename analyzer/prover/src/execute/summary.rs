//! Stands for any number of a loop's turns at once.
//!
//! What changes by a constant in each turn is a counter, and is known exactly from the number of
//! turns. A loop that changes nothing else is a search, whose summary is exact. Any other loop
//! leaves holes, of which only an invariant can say more.

use num_traits::{One, Signed};
use orhalt_ir::BlockId;

use super::frame::Frame;
use super::loops::Exits;
use super::{Cause, Duty, EventKind, Flow, Machine, Purpose};
use crate::memory::{Hole, Kind, State, Value, Widening};
use crate::term::{Fold, Interval, Node, Substitution, Symbol, Term};

/// The most passes that may be needed to find all that a loop changes.
const MOST_PASSES: usize = 12;

/// A loop that needs an invariant: a claim about its holes and its count.
#[derive(Clone, Debug)]
pub struct Loop {
    /// Stands for the invariant in each path through the head.
    pub invariant: Term,
    /// An invariant may mention the symbols before this one, which the loop does not change.
    pub mark: Symbol,
    /// The first symbol that was made after the loop.
    pub end: Symbol,
    /// The number of turns so far.
    pub count: Symbol,
    /// The most turns that there can be.
    pub limit: Option<Term>,
    pub holes: Vec<Hole>,
    /// The path to a visit of the head, and what is in memory there.
    pub visit: Term,
    pub head: Vec<Value>,
    /// The value of each counter.
    pub counters: Vec<Term>,
    /// The path to the loop, and the values of the holes and the count there.
    pub entry: Term,
    pub start: Substitution,
    /// The path through one turn, and their values after it.
    pub back: Term,
    pub step: Substitution,
    /// The conditions under which a turn leaves the loop.
    pub exits: Vec<Term>,
    /// Whether its own body has an `invariant!`.
    pub is_hinted: bool,
    pub cause: std::rc::Rc<Cause>,
}

/// A hole that each turn adds a constant to.
struct Counter {
    symbol: Symbol,
    start: Term,
    step: Term,
    interval: Interval,
    wraps: bool,
}

/// What each turn that goes on has met, as far as it depends on the counters alone.
struct Course {
    counters: Vec<Counter>,
    /// Stands for the number of turns before this one.
    turn: Symbol,
    /// Conditions that fail from some turn on, and the first turn at which one does.
    bounds: Vec<Term>,
    limit: Option<Term>,
    others: Term,
    /// Whether nothing else decides that a turn goes on.
    is_complete: bool,
}

impl Loop {
    /// Whether the symbol is the count or a hole.
    pub fn owns(&self, symbol: Symbol) -> bool {
        symbol == self.count || self.holes.iter().any(|hole| hole.symbol == symbol)
    }

    /// Whether the symbol was made for it or in it.
    pub fn contains(&self, symbol: Symbol) -> bool {
        (self.mark..self.end).contains(&symbol)
    }

    /// Every term that says how the loop runs.
    pub fn terms(&self) -> Vec<Term> {
        let values = |hole: &Hole| [self.start.get(hole.symbol), self.step.get(hole.symbol)];
        let values = self
            .holes
            .iter()
            .flat_map(values)
            .flatten()
            .map(|it| it.body);
        values.chain([self.entry, self.back]).collect()
    }
}

impl Counter {
    fn new(hole: &Hole, start: &Substitution, next: &Substitution) -> Option<Self> {
        if hole.kind == Kind::Bool || !hole.is_certain {
            return None;
        }
        let (own, next) = (hole.symbol.term(), next.get(hole.symbol)?.body);
        let (interval, plain) = (hole.kind.interval(), next - own);
        let step = if plain.is_constant() {
            plain
        } else {
            next.replace(own, Term::int(0))
        };
        let wraps = !plain.is_constant();
        let fits = step.is_constant() && (!wraps || (own + step).wrapped(&interval) == next);
        fits.then_some(Self {
            symbol: hole.symbol,
            start: start.get(hole.symbol)?.body,
            step,
            interval,
            wraps,
        })
    }

    fn after(&self, turns: Term, state: &State) -> Term {
        let value = self.start + self.step * turns;
        if self.wraps {
            state.path.wrap(value, &self.interval)
        } else {
            value
        }
    }
}

impl Course {
    fn at(&self, term: Term, turns: Term) -> Term {
        term.replace(self.turn.term(), turns)
    }

    /// The head after so many turns, on a path that knows what it can of their number.
    fn head_after(&self, head: &State, turns: Term) -> State {
        head.substitute(&self.counters_after(head, turns))
    }

    fn counters_after(&self, head: &State, turns: Term) -> Substitution {
        let mut values = Substitution::default();
        for counter in &self.counters {
            values.set(counter.symbol, counter.after(turns, head));
        }
        values
    }
}

/// The first turn from which on the condition fails, or that fails it for good as it is never passed.
fn limit_of(condition: Term, turn: Term, entry: &State) -> Option<Term> {
    let zero = Term::int(0);
    if let Some(slack) = condition.as_inequality() {
        let (factor, rest) = slack
            .term()
            .linear_in(turn)
            .filter(|(it, _)| it.is_positive())?;
        return Some(((-rest).quotient(Term::int(factor)) + Term::int(1)).greatest(zero));
    }
    let Node::IsZero(difference) = *(!condition).node() else {
        return None;
    };
    let (factor, rest) = difference
        .linear_in(turn)
        .filter(|(it, _)| it.abs().is_one())?;
    let last = -rest.scaled(&factor);
    (entry.path.decide(zero.at_most(last)) == Some(true)).then_some(last)
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn summarise(
        &mut self,
        frame: &Frame<'p>,
        block: BlockId,
        entry: State,
        may_peel: bool,
    ) -> Flow<Exits> {
        let (checkpoint, mark) = (self.trace.checkpoint(), Symbol::mark());
        let (mut widening, mut head) = (Widening::new(mark), entry.clone());
        for _ in 0..MOST_PASSES {
            let pass = self.pass(frame, Some(block), head.clone())?;
            if pass.ends.is_empty() {
                return Ok(pass.exits);
            }
            let goes_on_after_event = (self.trace.events[checkpoint.events..].iter())
                .any(|event| event.kind != EventKind::Failure || Duty::is_about(event));
            let has_hints = self.trace.hints.len() > checkpoint.hints;
            // Each turn has its own, which the summary of a search would lose.
            let discloses = self.trace.disclosures.len() > checkpoint.disclosures;
            self.trace.roll_back(checkpoint);
            let back = State::join(pass.ends)?;
            if widening.cover(&mut head, &back)? {
                continue;
            }
            let (start, next) = (
                widening.values(&head, &entry)?,
                widening.values(&head, &back)?,
            );
            let counters = widening
                .holes
                .iter()
                .filter_map(|it| Counter::new(it, &start, &next));
            let course = self.course(counters.collect(), &entry, &back, mark);
            let is_search =
                course.is_complete && course.counters.len() == widening.holes.len() && !discloses;
            if may_peel
                && !is_search
                && let Some(turns) = course.limit.and_then(|it| self.few_turns(&entry, it))
            {
                if self.mode.purpose == (Purpose::Proof { modular: false }) {
                    return self.peel(frame, block, entry, turns);
                }
                self.was_modular = true;
            }
            let Some(limit) = course.limit.filter(|_| is_search) else {
                return self.with_invariant(frame, block, head, (&course, start), (widening, mark));
            };
            if goes_on_after_event || has_hints {
                let turns = Symbol::position().term();
                let earlier = Term::fold(Fold::Prefix, limit, course.turn, course.others);
                if let Some(head) = head.given(turns.less(earlier)) {
                    self.pass(frame, Some(block), course.head_after(&head, turns))?;
                }
            }
            return self.last_turn(frame, block, &head, &course, limit);
        }
        Err(crate::memory::Fault::Beyond("a loop whose data keeps changing its form").into())
    }

    fn course(
        &mut self,
        counters: Vec<Counter>,
        entry: &State,
        back: &State,
        mark: Symbol,
    ) -> Course {
        let turn = Symbol::position();
        let mut values = Substitution::default();
        for counter in &counters {
            values.set(counter.symbol, counter.after(turn.term(), entry));
        }
        let (mut bounds, mut others, mut limit, mut is_complete) =
            (Vec::new(), Vec::new(), None, true);
        for condition in &back.path.conditions[entry.path.conditions.len()..] {
            let symbols = condition.symbols_since(mark);
            (self.functions).vary(symbols.iter().copied(), turn.term(), &mut values);
            let is_known = |it: Symbol| self.is_fixed(it, mark) || values.get(it).is_some();
            if !symbols.into_iter().all(is_known) {
                is_complete = false;
                continue;
            }
            for condition in values.apply(*condition).conjuncts() {
                let Some(own) = limit_of(condition, turn.term(), entry) else {
                    others.push(condition);
                    continue;
                };
                let own = entry.path.resolve(own);
                limit = Some(limit.map_or(own, |known: Term| entry.path.resolve(known.least(own))));
                bounds.push(condition);
            }
        }
        Course {
            counters,
            turn,
            bounds,
            limit,
            others: Term::all(others),
            is_complete,
        }
    }

    /// Runs the one turn of a search that does not go on.
    fn last_turn(
        &mut self,
        frame: &Frame<'p>,
        block: BlockId,
        head: &State,
        course: &Course,
        limit: Term,
    ) -> Flow<Exits> {
        let runs_out = Term::fold(Fold::Every, limit, course.turn, course.others);
        let found = Term::fold(Fold::Prefix, limit, course.turn, course.others);
        let bounds = Term::all(course.bounds.iter().copied());
        let cases = [
            (runs_out, limit, !course.at(bounds, limit)),
            (
                !runs_out,
                found,
                course.at(bounds, found) & !course.at(course.others, found),
            ),
        ];
        let mut exits = Vec::new();
        for (case, turns, consequence) in cases {
            let Some(mut state) = head.given(case) else {
                continue;
            };
            // The consequence steers the turn, but the paths join more simply without it.
            let first = state.path.conditions.len();
            if state.path.assume(consequence).is_err() {
                continue;
            }
            let steering = first..state.path.conditions.len();
            let (events, mark) = (self.trace.events.len(), Symbol::mark());
            let pass = self.pass(frame, Some(block), course.head_after(&state, turns))?;
            // Nor need it be said that the turn leaves in the only way that it can.
            let is_forced = pass.exits.len() == 1 && self.trace.events.len() == events;
            for (block, mut state) in pass.exits {
                let own = state.path.conditions.split_off(steering.end);
                state.path.conditions.truncate(steering.start);
                let is_implied = |it: &Term| is_forced && it.predates(mark) && it.has_binder();
                state
                    .path
                    .conditions
                    .extend(own.into_iter().filter(|it| !is_implied(it)));
                exits.push((block, state));
            }
        }
        Ok(exits)
    }

    /// Runs one turn that stands for all, from a head of which an invariant holds.
    fn with_invariant(
        &mut self,
        frame: &Frame<'p>,
        block: BlockId,
        mut head: State,
        (course, mut start): (&Course, Substitution),
        (mut widening, mark): (Widening, Symbol),
    ) -> Flow<Exits> {
        self.move_to(&frame.instance.body.blocks[block.0 as usize].span);
        let cause = self.cause(
            "loop",
            "no invariant was found that is strong enough for this loop",
        );
        self.blame(mark, cause.clone());
        if course.limit.is_none() {
            let cause = self.cause("endless", "this loop is not known to end");
            self.report(&head, EventKind::Endless, Term::TRUE, cause);
        }
        let most = course
            .limit
            .map_or(Interval::positions().high, |it| it.interval().high.clone());
        let count = Symbol::int(Interval::new(0, most.max(1.into())));
        let (turns, invariant, entry) = (count.term(), Symbol::bool().term(), head.path.term());
        let exact = course.counters.iter().filter(|it| !it.wraps);
        let facts = exact.map(|it| it.interval.contains(it.after(turns, &head)));
        let facts: Vec<Term> = facts.collect();
        head.path.assume(
            course
                .limit
                .map_or(Term::TRUE, |limit| turns.at_most(limit)),
        )?;
        head.path.assume(Term::all(facts))?;
        head.path
            .assume(Term::fold(Fold::Every, turns, course.turn, course.others))?;
        head.path.assume(invariant)?;
        let counters = course
            .counters
            .iter()
            .map(|it| it.after(turns, &head))
            .collect();
        let (head, known) = (course.head_after(&head, turns), head.path.conditions.len());
        (widening.holes).retain(|hole| course.counters.iter().all(|it| it.symbol != hole.symbol));

        let first_hint = self.trace.hints.len();
        let pass = self.pass(frame, Some(block), head.clone())?;
        let is_hinted = (self.trace.hints[first_hint..].iter()).any(|it| it.is_on_entry.is_none());
        let (back, mut step) = match super::feasible(State::join(pass.ends).map_err(Into::into))? {
            Some(back) => (back.path.term(), widening.values(&head, &back)?),
            None => (Term::FALSE, Substitution::default()),
        };
        let counted = course.counters_after(&head, turns);
        for length in widening.holes.iter_mut().flat_map(|it| &mut it.lengths) {
            *length = counted.apply(*length);
        }
        start.set(count, Term::int(0));
        step.set(count, turns + Term::int(1));
        self.trace.loops.push(Loop {
            invariant,
            mark,
            end: Symbol::mark(),
            count,
            limit: course.limit,
            holes: widening.holes,
            visit: head.path.term(),
            head: head.cells.into_values().collect(),
            counters,
            entry,
            start,
            back,
            step,
            exits: pass
                .exits
                .iter()
                .map(|(_, it)| it.path.since(known))
                .collect(),
            is_hinted,
            cause,
        });
        Ok(pass.exits)
    }
}
