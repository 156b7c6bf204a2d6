//! Runs a program on abstract values, and keeps only its events.
//!
//! Every real run must be a path of the result. Three rules see to that:
//!
//! - Code is skipped only if `reach` shows, from its types, that it cannot fire an event.
//! - Values that could fire one although their types do not say so are never lost sight of: watched
//!   mutexes, their guards, and some `dyn` values and function pointers. See `Machine::escape`.
//! - What is not known is a symbol, and a question about it takes every answer.

mod body;
mod builder;
mod builtin;
mod call;
mod callable;
mod contract;
mod drop;
mod inexact;
mod machine;
mod number;
mod place;
mod primitive;
mod probe;
mod reach;
mod rvalue;
mod shape;
mod state;
mod summary;
mod threads;
mod unknown;
mod value;
mod widen;

use orhalt_ir::{Body, Name, Operand, Program, Span, Type, Unsupported};
use orhalt_prover::index::{Index, Item};
use orhalt_prover::typing::Typing;

use self::machine::{Machine, Outcome, Run, Stop};
use self::reach::{Reach, Use};
use crate::{Flow, Step};

/// How many values a number or text may have at the head of a loop before it is forgotten. With
/// none, it is forgotten wherever paths meet. Each is tried when the one before runs out of work.
const PRECISIONS: [usize; 3] = [10, 3, 0];

/// About the number of blocks that one try may run.
const MOST_WORK: usize = 500_000;

/// Calls in the program are calls in the interpreter.
const STACK_BYTES: usize = 256 << 20;

/// A trigger that the flow must show.
#[derive(Clone, Debug)]
pub struct Watch {
    /// For [`Occurrence::trigger`](crate::Occurrence::trigger).
    pub trigger: usize,
    pub place: Place,
    /// The function that says if it fires, and with what. See `orhalt_policy::generate::probe`.
    pub probe: Name,
    /// The arguments that are to be compared with the chosen value.
    pub tracked: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Place {
    /// Wherever a contract has the obligation of this name. The probe takes its checker's inputs.
    Clause(orhalt_ir::Obligation),
    Start,
    Exit,
    /// The static `Mutex` of this name.
    Lock(Name),
    Unlock(Name),
}

/// The flow from `main`. The error says what could not be followed, and may hide an event.
pub fn extract(program: &Program, main: &Name, watches: &[Watch]) -> Result<Flow, Unsupported> {
    let interpreter = std::thread::Builder::new().stack_size(STACK_BYTES);
    let work = || interpret(program, main, watches);
    std::thread::scope(|scope| match interpreter.spawn_scoped(scope, work) {
        Ok(thread) => (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(nowhere(format!(
            "a program, for want of a thread ({error})"
        ))),
    })
}

fn nowhere(what: String) -> Unsupported {
    let span = Span {
        file: "".into(),
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 1,
    };
    Unsupported { what, span }
}

fn interpret(program: &Program, main: &Name, watches: &[Watch]) -> Result<Flow, Unsupported> {
    let index = Index::new(program);
    let typing = Typing::new(&index, &[]);
    let Some(main) = index.function(main) else {
        return Err(nowhere("a program without a `main`".to_owned()));
    };
    let mut machine = Machine::new(program, &typing, main, watches);
    for precision in PRECISIONS {
        (machine.precision, machine.work) = (precision, 0);
        machine.poisoned.clear();
        machine.pure.clear();
        match machine.flow(main) {
            Ok(flow) => return Ok(flow),
            Err(Stop::Stuck(unsupported)) => return Err(unsupported),
            Err(Stop::Exhausted) => {}
        }
    }
    Err(Unsupported {
        what: "a program with too many states".to_owned(),
        span: machine.span.clone(),
    })
}

impl<'p> Machine<'p> {
    fn new(
        program: &'p Program,
        typing: &'p Typing<'p>,
        main: Item<'p>,
        watches: &'p [Watch],
    ) -> Self {
        let (mut clauses, mut mutexes) = (std::collections::BTreeSet::new(), Vec::new());
        for watch in watches {
            match &watch.place {
                Place::Clause(obligation) => _ = clauses.insert(obligation),
                Place::Lock(name) | Place::Unlock(name) if !mutexes.contains(&name) => {
                    mutexes.push(name)
                }
                _ => {}
            }
        }
        let mut reach = Reach::new(program, typing, clauses, mutexes.clone());
        let effects = reach.effects(Use::Body(main.function.name.clone(), Vec::new()));
        Self {
            typing,
            reach,
            watches,
            mutexes,
            precision: PRECISIONS[0],
            unwinds: main.owner.unwinds,
            has_dependency: effects.runs_dependency,
            shapes: Default::default(),
            instances: Default::default(),
            pure: Default::default(),
            drops: Default::default(),
            classes: Vec::new(),
            poisoned: Default::default(),
            threads: Vec::new(),
            graph: Default::default(),
            context: Default::default(),
            span: &main.function.span,
            event_span: None,
            stack: Vec::new(),
            summaries: Vec::new(),
            dropping: Vec::new(),
            unwinding: Vec::new(),
            symbols: 0,
            work: 0,
            cycles: 0,
        }
    }

    /// No mutex is taken to be poisoned until a path shows that it can be.
    fn flow(&mut self, main: Item<'p>) -> Outcome<Flow> {
        self.mutexes
            .clone()
            .into_iter()
            .try_for_each(|it| self.admit_mutex(it))?;
        self.admit_allocator()?;
        let start = self.checkpoint();
        loop {
            let (poisoned, mut flow) = (self.poisoned.len(), Flow::default());
            while flow.threads.len() <= self.threads.len() {
                self.graph = Default::default();
                self.span = &main.function.span;
                let ran = match flow.threads.len() {
                    0 => self.run_main(main),
                    count => self.run_thread(count - 1),
                };
                for run in std::mem::take(&mut self.unwinding) {
                    self.end(run.node, Step::Fail);
                }
                if let Err(stop) = ran {
                    let span = self.span;
                    self.roll_back(start);
                    self.span = span;
                    return Err(stop);
                }
                flow.threads.push(std::mem::take(&mut self.graph).finish());
            }
            self.threads.clear();
            if self.poisoned.len() == poisoned {
                return Ok(flow);
            }
        }
    }

    /// Any code may call it, and its methods are `unsafe`, so they are not read.
    fn admit_allocator(&mut self) -> Outcome<()> {
        let impls = self.typing.index.impls("std::alloc::GlobalAlloc").iter();
        let mut methods = impls.flat_map(|it| it.functions.values());
        let Some(item) = methods.find_map(|it| self.reach.own(it)) else {
            return Ok(());
        };
        self.span = &item.function.span;
        self.stuck("an allocator of the workspace, which may run at any time")
    }

    fn admit_mutex(&mut self, name: &'p Name) -> Outcome<()> {
        let Some(item) = self.reach.own(name) else {
            return self.stuck("a watched mutex that is outside the workspace");
        };
        let ty = self.body_of(item)?.result_type();
        let lazy = ty
            .arguments_of("std::sync::LazyLock")
            .and_then(<[_]>::first);
        let what = match lazy.unwrap_or(ty).arguments_of("std::sync::Mutex") {
            None => "a watched static that is not a `std::sync::Mutex`",
            Some(_)
                if lazy.is_some() && self.reach.matters(Use::Body(name.clone(), Vec::new())) =>
            {
                "a watched mutex whose initialiser may fire an event"
            }
            Some(_) => {
                return self
                    .named(&orhalt_ir::Path::Item(name.clone(), Vec::new()), None)
                    .map(drop);
            }
        };
        self.span = &item.function.span;
        self.stuck(what)
    }

    fn run_main(&mut self, main: Item<'p>) -> Outcome<()> {
        let started = self.fire_all(Run::default(), |it| matches!(it, Place::Start))?;
        let returns = self.each(started, |this, run| this.enter(run, main, &[], Vec::new()))?;
        let ty = self.body_of(main)?.result_type();
        for (mut run, result) in returns {
            if *ty != Type::UNIT {
                let effects = self.reach.effects(Use::Hand(ty.clone()));
                if effects.matters {
                    return self.stuck("a result of `main` that may fire an event");
                }
                run = self
                    .skip(run, effects, &[result], &"the caller of `main`")?
                    .remove(0)
                    .0;
            }
            self.exit(run, Step::Return)?;
        }
        Ok(())
    }
}

/// Before the type arguments are put in.
fn operand_type(body: &Body, operand: &Operand) -> Type {
    match operand {
        Operand::Constant(_, ty) => ty.clone(),
        Operand::Copy(place) | Operand::Move(place) => body.type_of(place),
    }
}
