//! Runs functions on symbolic values.
//!
//! Paths are joined where they meet, so a function yields one state at its return. Every way of not
//! getting there is an [`Event`]. Each real execution is covered: what is not understood is replaced
//! by new symbols, and never left out.

mod any_impl;
mod builtin;
mod call;
mod constant;
mod contract;
mod derived;
mod disclosure;
mod drop;
mod duty;
mod frame;
mod fresh;
mod graph;
mod guard;
mod loops;
mod permutation;
mod place;
mod predicate;
mod primitive;
mod probe;
mod pure;
mod root;
mod rvalue;
mod summary;
mod tabulate;
mod trace;
mod unknown;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orhalt_ir::{Name, Path, Span, Type};
use orhalt_obligations::Lemma;
use rustc_hash::FxHashMap;

pub use any_impl::ALL_IMPLS;
pub use contract::{Standing, Standings, clauses};
pub use disclosure::{Computation, Disclosure, Noting, Outlet};
pub use duty::Duty;
pub use guard::Breach;
pub use predicate::Judgement;
pub use probe::{Point, Probes, Way};
pub use root::{Inputs, Run, Subject};
pub use summary::Loop;
use trace::Guess;
pub use trace::{Event, EventKind, Hint, Trace};

use crate::index::Item;
use crate::memory::{Cell, Fault, Kind, Lifetime, State, Value};
use crate::term::{Interval, Symbol, Term};
use crate::typing::Typing;

/// How an execution treats loops, calls and overflow.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub purpose: Purpose,
    /// Whether overflow panics whatever the profile says, as `no_panic` has it.
    pub overflow_panics: bool,
}

/// What an execution is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To find the annotated functions that are called, none of which is followed.
    Survey,
    /// To cover every execution. If `modular`, a callee with loops gives way to its obligations.
    Proof { modular: bool },
    /// To follow real executions, with this many undecided turns of each loop and recursion.
    Search { turns: usize },
}

/// Something to tell the user about a place in the source.
#[derive(Clone, Debug)]
pub struct Cause {
    /// A stable name for the kind of cause.
    pub code: &'static str,
    pub message: String,
    pub span: Span,
}

/// Why a piece of code has no state after it.
#[derive(Clone, Debug)]
pub enum Stop {
    Fault(Fault),
    /// It cannot be analysed.
    Stuck(Rc<Cause>),
}

pub type Flow<T> = Result<T, Stop>;

const INFEASIBLE: Stop = Stop::Fault(Fault::Infeasible);

/// A call that has not returned.
struct Activation<'p> {
    item: Item<'p>,
    arguments: Vec<Type>,
    values: Vec<Value>,
    span: &'p Span,
}

/// One execution of one function, and of the predicates about it.
pub struct Machine<'a, 'p> {
    typing: &'a Typing<'p>,
    standings: &'a Standings,
    /// The function that is being analysed.
    root: Item<'p>,
    duty: Option<&'a Duty<'p>>,
    mode: Mode,
    pub trace: Trace,
    /// A boolean for each lemma. The lemma is in force where it is true.
    pub switches: BTreeMap<Lemma, Symbol>,
    /// The annotated functions that were called.
    pub callees: BTreeSet<Name>,
    /// Whether a callee or a loop that could be followed gave way to obligations or an invariant.
    pub was_modular: bool,
    /// The annotated functions of which a call was not followed.
    pub opaque: BTreeSet<Name>,
    /// Whether a search left out executions with more turns.
    pub was_cut: bool,
    /// Whether a recursive call was not followed.
    pub was_recursive: bool,
    /// The first overflow that was let wrap although every crate in sight has overflow checks.
    pub lost_check: Option<Rc<Cause>>,
    /// The root's clause for whose struct its body is watched.
    pub watched: Option<usize>,
    watch: Option<Rc<guard::Watch<'p>>>,
    /// Whether a predicate of a struct, or of a function that writes one, is being evaluated.
    is_guarding: bool,
    /// The places whose values are being dropped before they are assigned.
    overwritten: Vec<Value>,
    stack: Vec<Activation<'p>>,
    /// How many predicates are being evaluated, one inside another.
    predicates: usize,
    /// How many closures are being run for a model that need not run them as std does.
    tabulations: usize,
    /// How many callables with destructors are being called from outside any local.
    callables: usize,
    /// In a search, the turn of each loop that is running.
    turns: Vec<usize>,
    /// The value of each parameter of the root, should it be a `const` one of type `usize`.
    parameters: Vec<Term>,
    cells: u32,
    /// How many more statements may be run.
    pub fuel: usize,
    /// The work on terms that the fuel has paid for.
    spent: usize,
    /// Whether a path ends at a call that cannot be followed.
    pub stops_at_unknown: bool,
    /// Whether the root's body is taken to do anything.
    pub skips_body: bool,
    /// The greatest known length of a sequence that was made, or summed, without a loop.
    pub longest: usize,
    pub noting: Noting,
    /// Whether some float was an operand, and not just a part of one.
    pub has_used_float: bool,
    /// The booleans that stand for settings of the build.
    settings: Vec<Symbol>,
    probes: Option<Rc<Probes>>,
    instances: FxHashMap<(Name, Vec<Type>), Rc<frame::Instance<'p>>>,
    constants: FxHashMap<Path, Value>,
    drops: FxHashMap<Type, bool>,
    functions: pure::Functions,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// Turns a path that no execution takes into `None`.
pub fn feasible<T>(flow: Flow<T>) -> Flow<Option<T>> {
    match flow {
        Err(Stop::Fault(Fault::Infeasible)) => Ok(None),
        other => other.map(Some),
    }
}

impl<'a, 'p> Machine<'a, 'p> {
    pub fn new(subject: Subject<'a, 'p>, mode: Mode) -> Self {
        let Subject {
            typing,
            standings,
            item: root,
            duty,
        } = subject;
        let length = Interval::machine(false, typing.index.target.pointer_bits.into());
        let parameters = root.function.generics.parameters.iter();
        Self {
            parameters: parameters
                .map(|_| Symbol::int(length.clone()).term())
                .collect(),
            typing,
            standings,
            root,
            duty,
            mode,
            trace: Trace::default(),
            switches: BTreeMap::new(),
            callees: BTreeSet::new(),
            was_modular: false,
            opaque: BTreeSet::new(),
            was_cut: false,
            was_recursive: false,
            lost_check: None,
            watched: None,
            watch: None,
            is_guarding: false,
            overwritten: Vec::new(),
            stack: Vec::new(),
            predicates: 0,
            tabulations: 0,
            callables: 0,
            turns: Vec::new(),
            cells: 0,
            fuel: frame::FUEL,
            spent: crate::term::spent(),
            stops_at_unknown: false,
            skips_body: false,
            longest: 0,
            noting: Noting::Nothing,
            has_used_float: false,
            settings: Vec::new(),
            probes: None,
            instances: FxHashMap::default(),
            constants: FxHashMap::default(),
            drops: FxHashMap::default(),
            functions: pure::Functions::default(),
        }
    }

    fn is_proof(&self) -> bool {
        !matches!(self.mode.purpose, Purpose::Search { .. })
    }

    fn kind(&self, ty: &Type) -> Option<Kind> {
        Kind::of(ty, self.typing.index.target.pointer_bits)
    }

    fn usize(&self, term: Term) -> Value {
        let bits = self.typing.index.target.pointer_bits;
        let signed = false;
        Value::Scalar(term, Kind::Machine { signed, bits })
    }

    /// The most elements of a sequence of this type.
    fn most(&self, element: &Type) -> u64 {
        u64::try_from(self.typing.most_elements(element)).unwrap_or(u64::MAX)
    }

    fn allocate(&mut self, state: &mut State, value: Value) -> Cell {
        let cell = Cell {
            number: self.cells,
            lifetime: Lifetime::Outside,
        };
        self.cells += 1;
        state.cells.insert(cell, value);
        cell
    }

    /// A cause at the line of the user's code that is running.
    fn cause(&self, code: &'static str, message: impl Into<String>) -> Rc<Cause> {
        let caller = self.stack.iter().rev().find(|it| !it.item.is_model());
        Rc::new(Cause {
            code,
            message: message.into(),
            span: caller
                .map_or(&self.root.function.span, |it| it.span)
                .clone(),
        })
    }

    /// Why a stop that is not for infeasibility leaves the code unanalysed.
    pub fn cause_of(&self, stop: Stop) -> Rc<Cause> {
        match stop {
            Stop::Stuck(cause) => cause,
            Stop::Fault(Fault::Beyond(what)) => {
                self.cause("unsupported", format!("cannot analyse {what}"))
            }
            Stop::Fault(Fault::Infeasible) => self.cause("vacuous", "this never returns"),
        }
    }

    /// Records that something happens on this path where the condition holds.
    fn report(&mut self, state: &State, kind: EventKind, condition: Term, cause: Rc<Cause>) {
        if kind == EventKind::Failure && (cause.code != "halt" || !self.root.owner.fail_stop) {
            self.watch_panic(state, condition, false);
        }
        self.note_cleanup(state, kind, condition, &cause);
        let condition = state.path.term() & condition;
        if condition != Term::FALSE {
            self.trace.events.push(Event {
                kind,
                condition,
                cause,
            });
        }
    }

    /// Goes on where `holds` does, and fails elsewhere.
    fn demand(
        &mut self,
        state: &mut State,
        holds: Term,
        code: &'static str,
        what: &str,
    ) -> Flow<()> {
        if state.path.decide(holds) != Some(true) {
            self.report(state, EventKind::Failure, !holds, self.cause(code, what));
            state.path.assume(holds)?;
        }
        Ok(())
    }

    /// Whether overflow is sure to panic here. The crate that generates the machine code decides, and
    /// with inlining that may be the crate of any caller.
    fn overflow_panics(&self) -> bool {
        self.mode.overflow_panics || (self.overflow_checks().all(|it| it) && !self.may_be_shared())
    }

    /// Whether the running code may be part of an instance of a generic function that some
    /// dependency has compiled, with a setting of its own, and that rustc uses again.
    fn may_be_shared(&self) -> bool {
        let is_foreign = |it: &&Activation<'_>| it.item.owner.id != self.root.owner.id;
        let mut foreign = self.stack.iter().rev().take_while(is_foreign);
        foreign.any(|it| it.item.is_model() || !it.arguments.is_empty())
    }

    /// The setting of each crate that may generate the code that is running.
    fn overflow_checks(&self) -> impl Iterator<Item = bool> {
        let items = self.stack.iter().map(|it| it.item).chain([self.root]);
        items
            .filter(|it| !it.is_model())
            .map(|it| it.owner.overflow_checks)
    }

    fn overflow_if(&mut self, state: &mut State, overflows: Term) -> Flow<()> {
        const WHAT: &str = "the arithmetic overflows";
        if self.overflow_panics() {
            return self.demand(state, !overflows, "overflow", WHAT);
        }
        if state.path.decide(overflows) != Some(false) {
            // Wrapping covers more returns than a panic does, but it may not be what really happens.
            if !self.is_proof() && self.overflow_checks().any(|it| it) {
                let cause = self.cause(
                    "unknown-value",
                    "the crates differ in their overflow checks",
                );
                self.report(state, EventKind::Unknown, overflows, cause);
            }
            if self.lost_check.is_none() && self.overflow_checks().all(|it| it) {
                self.lost_check = Some(self.cause(
                    "unknown-value",
                    "an overflow in this call may wrap, even with overflow checks on",
                ));
            }
            self.report(
                state,
                EventKind::Wrap,
                overflows,
                self.cause("overflow", WHAT),
            );
        }
        Ok(())
    }

    /// Does some work on the paths where the condition holds.
    fn when(
        &mut self,
        state: &mut State,
        condition: Term,
        work: impl FnOnce(&mut Self, &mut State) -> Flow<()>,
    ) -> Flow<()> {
        let Some(mut inside) = state.given(condition) else {
            return Ok(());
        };
        let inside = feasible(work(self, &mut inside))?.map(|()| inside);
        *state = State::join(inside.into_iter().chain(state.given(!condition)).collect())?;
        Ok(())
    }

    /// Whether a symbol has one value for the whole of whatever began at `mark`.
    fn is_fixed(&self, symbol: Symbol, mark: Symbol) -> bool {
        symbol < mark
            || self.functions.is_fixed(symbol)
            || self.switches.values().any(|switch| *switch == symbol)
    }
}
