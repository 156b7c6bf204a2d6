//! Runs the summaries of loops on random inputs, to see which guesses stand a chance.
//!
//! Values are computed on demand, with booleans as zero and one. They are `None` where they are too
//! large or too costly. No verdict rests on them.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::execute::Loop;
use crate::term::{Binder, BitOperator, Fold, Node, Substitution, Symbol, Term};

const RUNS: std::ops::Range<u64> = 48..600;
/// How many visits are wanted of each loop, and how many are taken from one pass through it.
const VISITS: usize = 240;
const VISITS_PER_PASS: i128 = 10;
/// The most turns of one loop, and the most values of a binder's variable.
const LONGEST: i128 = 300;
/// How many terms one run may compute, and how many all runs together.
const FUEL: usize = 60_000;
const ALL_FUEL: usize = 1_500_000;

/// One run outside all loops, or one visit to a loop's head.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Moment(usize);

struct Frame {
    run: u64,
    turn: Option<Turn>,
    values: FxHashMap<Term, Option<i128>>,
    holes: FxHashMap<(Symbol, Vec<i128>), Option<i128>>,
    /// How each loop directly inside ended.
    endings: FxHashMap<usize, Ending>,
}

#[derive(Clone, Copy)]
struct Turn {
    of: usize,
    count: i128,
    outside: Moment,
    before: Moment,
}

#[derive(Clone, Copy)]
enum Ending {
    Skipped,
    At(Moment),
    Lost,
}

/// Values for variables, and for the terms that mention them.
#[derive(Default)]
struct Scope {
    variables: Vec<(Symbol, i128)>,
    values: FxHashMap<Term, Option<i128>>,
}

/// Visits to the heads of loops.
pub struct Samples<'t> {
    loops: &'t [Loop],
    switches: &'t Substitution,
    /// The loop directly around each.
    parents: Vec<Option<usize>>,
    /// The numbers that the code mentions, and the symbols that had better be small.
    constants: Vec<i128>,
    sizes: BTreeSet<Symbol>,
    frames: Vec<Frame>,
    opened: FxHashMap<Term, (Symbol, Term)>,
    fuel: usize,
    pub visits: Vec<Vec<Moment>>,
    /// Whether some run met the failure.
    pub has_failed: bool,
}

impl<'t> Samples<'t> {
    pub fn take(
        loops: &'t [Loop],
        wanted: &[usize],
        switches: &'t Substitution,
        failure: Term,
    ) -> Self {
        let parent = |at: usize| (at + 1..loops.len()).find(|it| loops[*it].mark <= loops[at].mark);
        let mut samples = Self {
            loops,
            switches,
            parents: (0..loops.len()).map(parent).collect(),
            constants: Vec::new(),
            sizes: BTreeSet::new(),
            frames: Vec::new(),
            opened: FxHashMap::default(),
            fuel: 0,
            visits: vec![Vec::new(); loops.len()],
            has_failed: false,
        };
        samples.survey(wanted, failure);
        let mut spent = 0;
        for run in 0..RUNS.end {
            let is_enough = wanted.iter().all(|at| samples.visits[*at].len() >= VISITS);
            if (is_enough && run >= RUNS.start) || spent > ALL_FUEL {
                break;
            }
            samples.fuel = FUEL;
            let moment = samples.begin(run, None);
            samples.has_failed |= samples.value(moment, failure) == Some(1);
            for &at in wanted {
                if samples.parents[at].is_none() {
                    samples.ending(moment, at);
                }
            }
            spent += FUEL - samples.fuel;
        }
        samples
    }

    /// The term's value at a visit, under values for variables.
    pub fn evaluate(
        &mut self,
        moment: Moment,
        variables: &[(Symbol, i128)],
        term: Term,
    ) -> Option<i128> {
        self.fuel = FUEL;
        self.within(moment, &mut Scope::of(variables.to_vec()), term)
    }

    fn survey(&mut self, wanted: &[usize], failure: Term) {
        let loops = wanted.iter().map(|at| &self.loops[*at]);
        let mut lengths: Vec<Term> = loops.clone().flat_map(|it| it.limit).collect();
        lengths.extend(
            loops
                .clone()
                .flat_map(|it| &it.holes)
                .flat_map(|it| &it.lengths),
        );
        let mut constants = BTreeSet::new();
        for root in loops.flat_map(Loop::terms).chain([failure]) {
            root.walk(&mut |_, node| {
                match node {
                    Node::Linear(sum) => constants.extend(sum.offset.abs().to_i128()),
                    Node::Binder(binder) => lengths.push(binder.length),
                    _ => {}
                }
                true
            });
        }
        self.constants = constants.into_iter().chain([0]).collect();
        self.sizes = lengths.iter().flat_map(|it| it.symbols()).collect();
    }

    fn begin(&mut self, run: u64, turn: Option<Turn>) -> Moment {
        self.frames.push(Frame {
            run,
            turn,
            values: FxHashMap::default(),
            holes: FxHashMap::default(),
            endings: FxHashMap::default(),
        });
        Moment(self.frames.len() - 1)
    }

    /// Runs a loop that lies directly inside the moment.
    fn ending(&mut self, outside: Moment, of: usize) -> Ending {
        if let Some(known) = self.frames[outside.0].endings.get(&of) {
            return *known;
        }
        self.frames[outside.0].endings.insert(of, Ending::Skipped);
        let ending = match self.value(outside, self.loops[of].entry) {
            Some(0) => Ending::Skipped,
            Some(_) => self.iterate(outside, of).map_or(Ending::Lost, Ending::At),
            None => Ending::Lost,
        };
        self.frames[outside.0].endings.insert(of, ending);
        ending
    }

    fn iterate(&mut self, outside: Moment, of: usize) -> Option<Moment> {
        let (run, mut before) = (self.frames[outside.0].run, outside);
        for count in 0..LONGEST {
            let moment = self.begin(
                run,
                Some(Turn {
                    of,
                    count,
                    outside,
                    before,
                }),
            );
            let goes_on = self.value(moment, self.loops[of].back);
            let is_wanted = count < VISITS_PER_PASS || goes_on == Some(0);
            if is_wanted && self.visits[of].len() < 2 * VISITS {
                self.visits[of].push(moment);
            }
            for inner in 0..of {
                if self.parents[inner] == Some(of) {
                    self.ending(moment, inner);
                }
            }
            if goes_on? == 0 {
                return Some(moment);
            }
            before = moment;
        }
        None
    }

    fn value(&mut self, moment: Moment, term: Term) -> Option<i128> {
        let frame = &self.frames[moment.0];
        if let Some(turn) = frame
            .turn
            .filter(|it| term.predates(self.loops[it.of].mark))
        {
            return self.value(turn.outside, term);
        }
        if let Some(known) = frame.values.get(&term) {
            return *known;
        }
        let value = self.compute(moment, &mut Scope::default(), term);
        self.frames[moment.0].values.insert(term, value);
        value
    }

    fn within(&mut self, moment: Moment, scope: &mut Scope, term: Term) -> Option<i128> {
        if scope
            .variables
            .iter()
            .all(|(variable, _)| term.predates(*variable))
        {
            return self.value(moment, term);
        }
        if let Some(known) = scope.values.get(&term) {
            return *known;
        }
        let value = self.compute(moment, scope, term);
        scope.values.insert(term, value);
        value
    }

    fn compute(&mut self, moment: Moment, scope: &mut Scope, term: Term) -> Option<i128> {
        self.fuel = self.fuel.checked_sub(1)?;
        let mut of = |term: &Term| self.within(moment, scope, *term);
        Some(match &*term.node() {
            Node::Bool(value) => i128::from(*value),
            Node::Bound(_) => return None,
            Node::Apply(symbol, arguments) => {
                let arguments = arguments.iter().map(of).collect::<Option<Vec<_>>>()?;
                match scope.variables.iter().rfind(|(own, _)| own == symbol) {
                    Some((_, value)) => *value,
                    None => self.symbol(moment, *symbol, arguments)?,
                }
            }
            Node::Linear(sum) => {
                (sum.terms.iter()).try_fold(sum.offset.to_i128()?, |total, (part, factor)| {
                    total.checked_add(of(part)?.checked_mul(factor.to_i128()?)?)
                })?
            }
            Node::Product(a, b) => of(a)?.checked_mul(of(b)?)?,
            Node::Quotient(a, b) => of(a)?.checked_div_euclid(of(b)?)?,
            Node::Modulo(a, b) => of(a)?.checked_rem_euclid(of(b)?)?,
            Node::Bits(BitOperator::And, a, b) => of(a)? & of(b)?,
            Node::Bits(BitOperator::Or, a, b) => of(a)? | of(b)?,
            Node::Bits(BitOperator::Xor, a, b) => of(a)? ^ of(b)?,
            Node::Choice(condition, a, b) => match of(condition)? {
                0 => of(b)?,
                _ => of(a)?,
            },
            Node::Not(inner) => 1 - of(inner)?,
            Node::All(parts) => {
                let mut truth = Some(1);
                for part in parts {
                    match of(part) {
                        Some(0) => return Some(0),
                        value => truth = truth.and(value),
                    }
                }
                truth?
            }
            Node::AtMostZero(sum) => i128::from(of(sum)? <= 0),
            Node::IsZero(sum) => i128::from(of(sum)? == 0),
            Node::Binder(binder) => self.fold(moment, scope, term, binder)?,
        })
    }

    fn fold(
        &mut self,
        moment: Moment,
        scope: &mut Scope,
        term: Term,
        binder: &Binder,
    ) -> Option<i128> {
        let length = self.within(moment, scope, binder.length)?.max(0);
        let (variable, body) = *self.opened.entry(term).or_insert_with(|| {
            let variable = Symbol::position();
            (variable, binder.at(variable.term()))
        });
        let mut total = 0i128;
        for at in 0..if length > LONGEST {
            VISITS_PER_PASS
        } else {
            length
        } {
            let mut inner = Scope::of([&scope.variables[..], &[(variable, at)]].concat());
            match (binder.fold, self.within(moment, &mut inner, body)?) {
                (Fold::Every, 0) => return Some(0),
                (Fold::Prefix, 0) => return Some(at),
                (_, value) => total = total.checked_add(value)?,
            }
        }
        match binder.fold {
            // A long claim gets the benefit of the doubt, so that a run can go past it.
            Fold::Every => Some(1),
            Fold::Prefix | Fold::Sum => (length <= LONGEST).then_some(total),
            Fold::Code => None,
        }
    }

    fn symbol(&mut self, moment: Moment, symbol: Symbol, arguments: Vec<i128>) -> Option<i128> {
        if let Some(switch) = self.switches.get(symbol) {
            return switch.body.as_bool().map(i128::from);
        }
        let (loops, turn) = (self.loops, self.frames[moment.0].turn);
        let is_inside = |own: &Loop| own.mark <= symbol && symbol < own.end;
        if let Some(turn) = turn {
            let own = &loops[turn.of];
            let values = if turn.count == 0 {
                &own.start
            } else {
                &own.step
            };
            if !is_inside(own) {
                return self.symbol(turn.outside, symbol, arguments);
            } else if symbol == own.count {
                return Some(turn.count);
            } else if symbol.term() == own.invariant {
                return Some(1);
            } else if let Some(definition) = values.get(symbol) {
                let key = (symbol, arguments);
                if let Some(known) = self.frames[moment.0].holes.get(&key) {
                    return *known;
                }
                let variables = definition
                    .parameters
                    .iter()
                    .copied()
                    .zip(key.1.iter().copied());
                let value = self.within(
                    turn.before,
                    &mut Scope::of(variables.collect()),
                    definition.body,
                );
                self.frames[moment.0].holes.insert(key, value);
                return value;
            }
        }
        let is_next =
            |at: &usize| self.parents[*at] == turn.map(|it| it.of) && is_inside(&loops[*at]);
        match (0..loops.len())
            .find(is_next)
            .map(|at| (at, self.ending(moment, at)))
        {
            Some((_, Ending::At(last))) => self.symbol(last, symbol, arguments),
            Some((_, Ending::Lost)) => None,
            Some((at, Ending::Skipped)) if symbol.term() == loops[at].invariant => Some(0),
            _ => Some(self.random(moment, symbol, &arguments)),
        }
    }

    /// Mostly a small value, so that comparisons go both ways. Some runs also take the code's own
    /// numbers, and the ends of the type.
    fn random(&self, moment: Moment, symbol: Symbol, arguments: &[i128]) -> i128 {
        let mut dice =
            fastrand::Rng::with_seed(FxBuildHasher.hash_one((moment.0, symbol, arguments)));
        // Equal lengths and equal elements are seldom rolled, so in some runs most symbols agree.
        if self.frames[moment.0].run % 8 == 4 && dice.u8(..8) != 0 {
            dice.seed(FxBuildHasher.hash_one((moment.0, arguments)));
        }
        let Some(interval) = symbol.interval() else {
            return dice.i128(0..2);
        };
        let end = |it: &BigInt, otherwise| it.to_i128().unwrap_or(otherwise);
        let (low, high) = (
            end(&interval.low, i128::MIN),
            end(&interval.high, i128::MAX),
        );
        let (run, is_size) = (self.frames[moment.0].run, self.sizes.contains(&symbol));
        let constant =
            self.constants[dice.usize(..self.constants.len())].saturating_add(dice.i128(-1..2));
        let value = match (run % 4, dice.u8(..4)) {
            (2 | 3, 0) if is_size && constant <= LONGEST => constant,
            _ if is_size => dice.i128(0..7),
            // A sequence that is mostly one of the code's numbers.
            (_, 0..3) if run % 8 == 6 && !arguments.is_empty() => {
                self.constants[(run / 8) as usize % self.constants.len().min(3)]
            }
            // Sorted sequences are often required, and seldom rolled.
            _ if run % 8 < 2 && run % 16 >= 8 && arguments.len() == 1 => {
                arguments[0].saturating_add(dice.i128(0..2))
            }
            (2, 0 | 1) | (3, 0) if low < 0 && dice.bool() => -constant,
            (2, 0 | 1) | (3, 0) => constant,
            (3, 1) => [low, high][dice.usize(..2)],
            (0, _) => dice.i128(0..3),
            _ => dice.i128(low.max(-4)..low.max(0).saturating_add(9)),
        };
        if (low..=high).contains(&value) {
            value
        } else {
            dice.i128(low..=high.min(low.saturating_add(255)))
        }
    }
}

impl Scope {
    fn of(variables: Vec<(Symbol, i128)>) -> Self {
        let values = FxHashMap::default();
        Self { variables, values }
    }
}
