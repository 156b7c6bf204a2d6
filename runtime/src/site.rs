//! One clause of one function, at run time.

use core::any::{Any, type_name};
use core::fmt::Display;
use core::marker::PhantomData;
use core::panic::AssertUnwindSafe;
use core::sync::atomic::{AtomicBool, Ordering};
use std::panic::catch_unwind;
use std::sync::OnceLock;

use crate::halt::Violation;
use crate::registry::{Extra, Keep, Lookup, Pending, extras_of};
use crate::timing::PhaseType;
use crate::want::Prepare;

/// All instances of a generic function share this, so it holds nothing that depends on types.
pub struct Site {
    obligation: &'static str,
    /// The path of a type that is declared inside the function.
    local_type: fn() -> &'static str,
    file: &'static str,
    line: u32,
    /// Set once `extras` is known to be empty, so that the usual call costs one load.
    has_no_extras: AtomicBool,
    extras: OnceLock<Vec<&'static Extra>>,
}

impl Site {
    pub const fn new<Local>(obligation: &'static str, file: &'static str, line: u32) -> Self {
        Self {
            obligation,
            local_type: type_name::<Local>,
            file,
            line,
            has_no_extras: AtomicBool::new(false),
            extras: OnceLock::new(),
        }
    }

    /// Keeps the entry values that a predicate wants.
    #[inline(always)]
    pub fn prepare<Phase, Wants, Variables, Index>(
        &self,
        wants: Wants,
        variables: &Variables,
    ) -> Wants::Prepared
    where
        Wants: Prepare<Phase, Variables, Index>,
    {
        self.guard(|| wants.prepare(self, variables))
    }

    /// Keeps the entry values that the `extra` checkers want, if there are any.
    #[inline(always)]
    pub fn prepare_extras<Phase: PhaseType, Variables: Keep + Copy>(
        &'static self,
        obligation: u128,
        variables: &Variables,
    ) -> Option<Box<Pending<Variables::Kept>>> {
        if self.has_no_extras.load(Ordering::Relaxed) {
            return None;
        }
        self.find_extras(obligation, Phase::RUNS_ON_ENTRY, *variables)
    }

    #[cold]
    #[inline(never)]
    fn find_extras<Variables: Keep>(
        &'static self,
        obligation: u128,
        runs_on_entry: bool,
        variables: Variables,
    ) -> Option<Box<Pending<Variables::Kept>>> {
        let extras = self.extras(obligation)?;
        Some(self.guard(|| Box::new(Pending::new(self, extras, runs_on_entry, &variables))))
    }

    fn extras(&self, obligation: u128) -> Option<&[&'static Extra]> {
        let extras = self.extras.get_or_init(|| extras_of(obligation));
        if extras.is_empty() {
            self.has_no_extras.store(true, Ordering::Relaxed);
            return None;
        }
        Some(extras)
    }

    #[inline(always)]
    pub fn run_extras<Variables: Lookup + Copy>(
        &self,
        pending: &Option<Box<Pending<impl Lookup>>>,
        current: &Variables,
    ) {
        if let Some(pending) = pending {
            let current = *current;
            self.guard(|| pending.run(self, &current));
        }
    }

    /// Runs a part of a check. A panic in it is a violation, which no caller may catch.
    #[inline(always)]
    pub fn guard<T>(&self, part: impl FnOnce() -> T) -> T {
        match catch_unwind(AssertUnwindSafe(part)) {
            Ok(value) => value,
            Err(payload) => self.panicked(&*payload),
        }
    }

    #[cold]
    fn panicked(&self, payload: &(dyn Any + Send)) -> ! {
        let literal = payload.downcast_ref::<&str>().copied();
        match literal.or_else(|| Some(payload.downcast_ref::<String>()?)) {
            Some(text) => self.fail(&format_args!("the checker panicked: {text}")),
            None => self.fail(&"the checker panicked"),
        }
    }

    /// Halts unless a checker's answer is yes.
    #[inline(always)]
    pub fn enforce(&self, answer: impl Answer) {
        answer.enforce(self);
    }

    #[cold]
    pub(crate) fn fail(&self, message: &dyn Display) -> ! {
        let local_type = (self.local_type)();
        Violation {
            obligation: self.obligation,
            function: local_type.rsplit_once("::").map(|(function, _)| function),
            file: self.file,
            line: self.line,
            message,
        }
        .halt()
    }
}

/// What a predicate returns.
#[diagnostic::on_unimplemented(
    message = "a predicate cannot return `{Self}`",
    label = "not an answer",
    note = "return `bool` or `Result<(), impl Display>`"
)]
pub trait Answer {
    fn enforce(self, site: &Site);
}

#[diagnostic::do_not_recommend]
impl Answer for bool {
    #[inline(always)]
    fn enforce(self, site: &Site) {
        if !self {
            site.fail(&"the checker returned false");
        }
    }
}

#[diagnostic::do_not_recommend]
impl<E: Display> Answer for Result<(), E> {
    #[inline(always)]
    fn enforce(self, site: &Site) {
        if let Err(error) = self {
            site.fail(&error);
        }
    }
}

/// The type of a function's result, which the body may be the first to reveal.
pub struct Returns<T>(PhantomData<fn(T) -> T>);

impl<T> Returns<T> {
    pub const TYPE: Self = Self(PhantomData);

    /// The `FnOnce` bound lets the body return a borrow of what it captured.
    #[inline(always)]
    pub fn run(&self, body: impl FnOnce() -> T) -> T {
        body()
    }

    /// A result for a definition to be checked against, in code that never runs.
    pub fn value<'a>(&self) -> &'a T {
        unreachable!("definitions are never run")
    }
}

/// Moves a value, in code that never runs.
pub fn consume<T>(_: T) -> ! {
    unreachable!("this call only decides how a closure captures")
}
