//! One clause of one function, at run time: runs its checkers, and halts when one says no.

use core::fmt::{Debug, Display};
use core::sync::atomic::{Ordering, compiler_fence};

use crate::halt::Violation;
use crate::shown::Argument;

/// What a report says of a clause. It is a constant, so a check needs no set-up.
pub struct Site {
    pub obligation: &'static str,
    /// The path of a type that is declared inside the function.
    pub local_type: fn() -> &'static str,
    pub file: &'static str,
    pub line: u32,
    /// Whether it is a `requires`.
    pub runs_on_entry: bool,
    pub marks: &'static [Mark],
}

/// Something unusual about a clause, or about one of its variables.
#[derive(PartialEq)]
pub enum Mark {
    /// Its value must not appear in a report.
    Redacted(&'static str),
    /// It is called `old_x` or `new_x`, and the function also has an `x`.
    Ambiguous(&'static str),
    /// What runs is the clause's definition.
    Audit,
}

impl Site {
    /// Runs a checker, and halts unless it says yes.
    ///
    /// The checker is a pointer so that it cannot capture a parameter, which may have changed, and
    /// so that checkers of one type share this function's code until it is inlined.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check<Arguments, A: Answer>(
        &self,
        arguments: Arguments,
        checker: fn(Arguments) -> A,
        shown: &[Argument<'_>],
    ) {
        self.settle(self.ask(arguments, checker, shown));
    }

    /// Like `check`, but may leave a plain "no" for the caller to [`settle`](Self::settle).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ask<Arguments, A: Answer>(
        &self,
        arguments: Arguments,
        checker: fn(Arguments) -> A,
        shown: &[Argument<'_>],
    ) -> Verdict {
        let verdict = self.answer(arguments, checker, shown).judge(self, shown);
        // Without this, a checker that re-enters itself for ever can be optimised into a loop that
        // hangs. It must overflow the stack. The fence is no instruction.
        compiler_fence(Ordering::Release);
        verdict
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn settle(&self, verdict: Verdict) {
        if !verdict.0 {
            self.refused(&[]);
        }
    }

    #[cfg(feature = "std")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn answer<Arguments, A>(
        &self,
        arguments: Arguments,
        checker: fn(Arguments) -> A,
        shown: &[Argument<'_>],
    ) -> A {
        let run = core::panic::AssertUnwindSafe(move || checker(arguments));
        match std::panic::catch_unwind(run) {
            Ok(answer) => answer,
            Err(payload) => self.panicked(payload, shown),
        }
    }

    #[cfg(not(feature = "std"))]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn answer<Arguments, A>(
        &self,
        arguments: Arguments,
        checker: fn(Arguments) -> A,
        _: &[Argument<'_>],
    ) -> A {
        let guard = Unwinding(self, "the checker panicked");
        let answer = checker(arguments);
        guard.passed();
        answer
    }

    #[cfg(feature = "std")]
    #[cold]
    fn panicked(
        &self,
        payload: std::boxed::Box<dyn core::any::Any + Send>,
        shown: &[Argument],
    ) -> ! {
        let literal = payload.downcast_ref::<&str>().copied();
        match literal.or_else(|| Some(payload.downcast_ref::<std::string::String>()?)) {
            Some(text) => self.fail(&format_args!("the checker panicked: {text}"), shown),
            None => self.fail(&"the checker panicked", shown),
        }
    }

    /// Guards the user's code that prepares an argument: a `clone`, a snapshot or a `borrow`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn preparing(&self) -> Unwinding<'_> {
        Unwinding(self, "preparing the checker's arguments panicked")
    }

    #[cold]
    #[inline(never)]
    fn unwound(&self, message: &str) -> ! {
        self.fail(&message, &[])
    }

    #[cold]
    #[inline(never)]
    fn refused(&self, shown: &[Argument<'_>]) -> ! {
        match self.marks.contains(&Mark::Audit) {
            true => self.fail(&"the definition returned false", shown),
            false => self.fail(&"the checker returned false", shown),
        }
    }

    /// It takes the error by value, so the usual path needs no place on the stack for one.
    #[cold]
    #[inline(never)]
    fn objected(&self, error: impl Display, shown: &[Argument<'_>]) -> ! {
        self.fail(&error, shown)
    }

    #[cold]
    pub(crate) fn fail(&self, message: &dyn Display, shown: &[Argument<'_>]) -> ! {
        let values = |visit: &mut dyn FnMut(&str, &dyn Debug)| {
            for Argument(variable, label, value) in shown {
                if let Some(value) = value
                    && !self.marks.contains(&Mark::Redacted(variable))
                {
                    visit(label, value);
                }
            }
        };
        let function = (self.local_type)().rsplit_once("::").map(|it| it.0);
        Violation {
            obligation: self.obligation,
            // The body of an `async fn` is a closure, and `inherit` renames an impl's methods.
            function: function
                .map(|path| path.trim_end_matches("::{{closure}}"))
                .map(|path| path.trim_end_matches("_unchecked_by_orhalt")),
            file: self.file,
            line: self.line,
            message,
            values: &values,
        }
        .halt()
    }
}

/// Whether a checker said yes. If one branch leads to both a halt and the `extra` checkers, a small
/// function needs no stack frame on its usual path.
#[must_use]
pub struct Verdict(pub(crate) bool);

/// Halts with its message if a panic unwinds through it, so that no caller can catch that panic.
pub struct Unwinding<'a>(pub &'a Site, pub &'static str);

impl Unwinding<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn passed(self) {
        core::mem::forget(self);
    }
}

impl Drop for Unwinding<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        // Where a violation is a panic, this one will do. A second would abort.
        if !cfg!(orhalt_on_violation = "panic") {
            self.0.unwound(self.1);
        }
    }
}

/// What a predicate returns.
#[diagnostic::on_unimplemented(
    message = "a predicate cannot return `{Self}`",
    label = "not an answer",
    note = "return `bool` or `Result<(), impl Display>`"
)]
pub trait Answer {
    fn judge(self, site: &Site, shown: &[Argument<'_>]) -> Verdict;
}

#[diagnostic::do_not_recommend]
impl Answer for bool {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn judge(self, site: &Site, shown: &[Argument<'_>]) -> Verdict {
        if !self && !shown.is_empty() {
            site.refused(shown);
        }
        Verdict(self)
    }
}

#[diagnostic::do_not_recommend]
impl<E: Display> Answer for Result<(), E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn judge(self, site: &Site, shown: &[Argument<'_>]) -> Verdict {
        if let Err(error) = self {
            site.objected(error, shown);
        }
        Verdict(true)
    }
}
