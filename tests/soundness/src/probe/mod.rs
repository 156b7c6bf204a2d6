//! What an instrumented program links: it calls one function on many inputs, and prints how the
//! calls ended.
//!
//! rustc compiles this module on its own, as the crate `probe`, so it uses std alone. It shares no
//! code with orhalt's runtime, whose checks would end the process.

mod input;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;
use std::{env, thread};

pub use input::{Input, Source};

/// Loop iterations and calls, after which a call is given up.
const FUEL: u64 = 3_000;
const REPLAY_FUEL: u64 = 50_000_000;
const DEEPEST: u32 = 100_000;
const STACK_BYTES: usize = 1 << 30;
/// Stops a loop inside std, which burns no fuel.
const DEADLINE: Duration = Duration::from_secs(120);

/// How one call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// The input does not meet the function's `requires`.
    Rejected,
    /// It ran out of fuel, which shows nothing.
    Unfinished,
    /// The body panicked, or a callee's check halted.
    Panicked,
    /// The body returned. Each bit is a row whose checker, or definition, did not return true.
    Returned { checkers: u64, definitions: u64 },
}

impl Ending {
    fn print(self) -> String {
        match self {
            Self::Returned {
                checkers,
                definitions,
            } => format!("{checkers},{definitions}"),
            _ => format!("{self:?}"),
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let Some((checkers, definitions)) = text.split_once(',') else {
            let plain = [Self::Rejected, Self::Unfinished, Self::Panicked];
            return plain.into_iter().find(|it| it.print() == text);
        };
        Some(Self::Returned {
            checkers: checkers.parse().ok()?,
            definitions: definitions.parse().ok()?,
        })
    }
}

thread_local! {
    static FUEL_LEFT: Cell<u64> = const { Cell::new(0) };
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    static FAILED: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
    static RANGES: RefCell<BTreeMap<usize, (i128, i128)>> = RefCell::default();
    static SAMPLES: RefCell<BTreeMap<usize, (u64, String)>> = RefCell::default();
}

fn stop(ending: Ending) -> ! {
    panic::resume_unwind(Box::new(ending))
}

/// Burns one unit of fuel.
pub fn tick() {
    FUEL_LEFT.set(FUEL_LEFT.get().saturating_sub(1));
    if FUEL_LEFT.get() == 0 && !thread::panicking() {
        stop(Ending::Unfinished);
    }
}

/// A running call. The outermost records its failed predicates; any other halts, as orhalt would.
pub struct Frame {
    is_outermost: bool,
}

impl Frame {
    pub fn enter() -> Self {
        if DEPTH.get() > DEEPEST {
            FUEL_LEFT.set(0);
        }
        tick();
        let is_outermost = DEPTH.replace(DEPTH.get() + 1) == 0;
        Self { is_outermost }
    }

    pub fn require(&self, checker: &dyn Fn() -> bool) {
        match holds(checker) {
            true => {}
            false if self.is_outermost => stop(Ending::Rejected),
            false => stop(Ending::Panicked),
        }
    }

    pub fn check(&self, row: usize, checker: &dyn Fn() -> bool) {
        match holds(checker) {
            true => {}
            false if self.is_outermost => FAILED.set((FAILED.get().0 | 1 << row, FAILED.get().1)),
            false => stop(Ending::Panicked),
        }
    }

    pub fn define(&self, row: usize, definition: &dyn Fn() -> bool) {
        if self.is_outermost && !holds(definition) {
            FAILED.set((FAILED.get().0, FAILED.get().1 | 1 << row));
        }
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}

fn holds(predicate: &dyn Fn() -> bool) -> bool {
    panic::catch_unwind(AssertUnwindSafe(predicate)).unwrap_or(false)
}

/// What a predicate returns.
pub trait Answer {
    fn is_yes(&self) -> bool;
}

impl Answer for bool {
    fn is_yes(&self) -> bool {
        *self
    }
}

impl<E> Answer for Result<(), E> {
    fn is_yes(&self) -> bool {
        self.is_ok()
    }
}

/// Runs a function's body, so that its `return` comes back to the checks.
pub fn body<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Widens the range of the values seen under `key`.
pub fn note(key: usize, value: i128) -> bool {
    RANGES.with_borrow_mut(|ranges| {
        let (low, high) = ranges.entry(key).or_insert((value, value));
        (*low, *high) = (value.min(*low), value.max(*high));
    });
    true
}

/// Keeps one of the texts offered under `key`, each as likely as any other.
pub fn sample(key: usize, text: &dyn Fn() -> String) -> bool {
    SAMPLES.with_borrow_mut(|samples| {
        let (offers, kept) = samples.entry(key).or_default();
        *offers += 1;
        if input::scramble(*offers ^ (key as u64) << 32).is_multiple_of(*offers) {
            *kept = text();
        }
    });
    true
}

fn attempt(fuel: u64, call: &mut dyn FnMut()) -> Ending {
    FUEL_LEFT.set(fuel);
    FAILED.set((0, 0));
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    let (checkers, definitions) = FAILED.get();
    match outcome {
        _ if FUEL_LEFT.get() == 0 => Ending::Unfinished,
        Ok(()) => Ending::Returned {
            checkers,
            definitions,
        },
        Err(payload) => payload.downcast().map_or(Ending::Panicked, |it| *it),
    }
}

fn argument(position: usize) -> usize {
    let text = env::args().nth(position);
    text.and_then(|it| it.parse().ok())
        .expect("the arguments are a probe's number and a number of inputs")
}

/// A row's number, and what builds its counterexample.
type Replay<I> = (usize, fn() -> I);

/// Calls a function on the counterexample of each row that has one, and then on inputs of its own.
pub fn explore<I: Input + Debug>(constants: &[i128], replays: &[Replay<I>], call: fn(I)) {
    for (row, input) in replays {
        let ending = attempt(REPLAY_FUEL, &mut || call(input()));
        println!("replay\t{row}\t{}", ending.print());
    }
    survey(
        constants,
        &|source| drop(I::draw(source)),
        &|source| call(I::draw(source)),
        &|source| format!("{:?}", I::draw(source)),
    );
}

/// Prints the first input that has each ending.
fn survey(
    constants: &[i128],
    draw: &dyn Fn(&mut Source),
    call: &dyn Fn(&mut Source),
    show: &dyn Fn(&mut Source) -> String,
) {
    let mut source = Source::new(constants, argument(2), draw);
    let (mut endings, mut calls) = (BTreeSet::new(), 0);
    loop {
        let ending = attempt(FUEL, &mut || call(&mut source));
        if endings.insert(ending) {
            source.rewind();
            println!("ending\t{}\t{}", ending.print(), show(&mut source));
        }
        calls += 1;
        if !source.advance() {
            break;
        }
    }
    for (key, (low, high)) in RANGES.take() {
        println!("range\t{key}\t{low}\t{high}");
    }
    for (key, (_, text)) in SAMPLES.take() {
        println!("sample\t{key}\t{text}");
    }
    println!("done\t{calls}\t{}", source.is_exhaustive());
}

/// Runs the probe that the command line names.
pub fn main(probes: &[fn()]) {
    let probe = probes[argument(1)];
    panic::set_hook(Box::new(|_| {}));
    thread::spawn(|| {
        thread::sleep(DEADLINE);
        std::process::exit(1);
    });
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(probe);
    let finished = worker.expect("a thread can be started").join();
    finished.expect("the probe catches every panic");
}
