//! Binds the parameters of an `extra` checker to a function's variables.

use core::any::type_name;
use core::borrow::Borrow;
use core::fmt::{self, Display};

use super::erased::{Erased, exactly};
use super::reader::Reader;
use super::registry::Extra;
use super::store::{Full, Store, Tag};
use crate::site::{Mark, Site};
use crate::timing::Moment;
use crate::variable::{Kind, Lookup};

/// One parameter of an [`Extra`].
pub struct Input {
    pub position: usize,
    pub variable: &'static str,
    pub key: u64,
    /// The parameter's own name, if that is `old_x` or `new_x` and chose the variable.
    pub prefixed: Option<&'static str>,
    pub moment: Moment,
    pub is_snapshot: bool,
}

/// One step of one [`Extra`] in one call.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub site: &'static Site,
    pub variables: &'a dyn Lookup,
    pub extra: &'static Extra,
}

/// Whether a variable is kept on entry, and not read when the checker runs.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_kept(moment: Moment, kind: Kind, runs_on_entry: bool) -> Result<bool, &'static str> {
    Err(match (moment, kind) {
        (_, Kind::Shared | Kind::Returned) => return Ok(false),
        (Moment::OnExit, _) if runs_on_entry => "`requires` has no value on exit",
        (Moment::OnExit, Kind::Owned | Kind::Scalar) => {
            "it is passed by value, so it has no value on exit"
        }
        (Moment::OnExit, Kind::Lent) => "it may still be borrowed on exit",
        (Moment::OnExit, _) | (_, Kind::Scalar) => return Ok(false),
        _ if runs_on_entry => return Ok(false),
        (Moment::Unstated, Kind::Mutable | Kind::Lent | Kind::Output) => {
            "it can change, so the parameter needs `old_` or `new_`"
        }
        (_, Kind::Output) => "the entry value of an `output` variable needs `snapshot`",
        _ => return Ok(true),
    })
}

impl<'a> Call<'a> {
    /// The entry step of a parameter that reads a variable.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn keep<R: 'static + ?Sized>(&self, input: &Input, reader: Reader<R>, store: &mut Store) {
        if input.moment == Moment::OnExit {
            return;
        }
        let (kind, value) = self.variable(input);
        if self.is_kept(input, kind) {
            let value = self.read(input, &value, &reader);
            match reader.keep {
                Some(keep) => {
                    let guard = self.site.preparing();
                    let outcome = keep(value, store, self.tag(input));
                    guard.passed();
                    self.stored(input, outcome);
                }
                None => self.unsuitable(input, &"it is not `Clone`, so it needs `snapshot`"),
            }
        }
    }

    /// The entry step of a parameter that reads a snapshot as an `R`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn snapshot<R, U, S>(
        &self,
        input: &Input,
        function: fn(&U) -> S,
        reader: Reader<U>,
        store: &mut Store,
    ) where
        R: 'static + ?Sized,
        U: 'static + ?Sized,
        S: 'static + Borrow<R> + Send,
    {
        let (kind, value) = self.variable(input);
        if kind == Kind::Returned {
            self.unsuitable(input, &"there is no return value for a snapshot on entry");
        }
        let (value, guard) = (self.read(input, &value, &reader), self.site.preparing());
        let snapshot = function(value);
        guard.passed();
        self.stored(input, store.push::<R, S>(self.tag(input), snapshot));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn argument<R: 'static + ?Sized>(
        &self,
        input: &Input,
        reader: Reader<R>,
        store: Option<&'a Store>,
    ) -> &'a R {
        if let Some(name) = input.prefixed
            && self.site.marks.contains(&Mark::Ambiguous(name))
        {
            let problem = "the function also has a variable with the parameter's whole name, so \
                           the parameter needs `req_var`";
            self.unsuitable(input, &problem);
        }
        let variables = self.variables;
        let live = exactly(input.key, |token| match input.moment {
            _ if input.is_snapshot => None,
            Moment::OnExit if self.site.runs_on_entry => None,
            Moment::OnExit => variables.changing(token),
            _ => variables.fixed(token),
        });
        // The copy is made only here, so the usual path keeps the call in registers.
        live.unwrap_or_else(|| { *self }.search(input, reader, store))
    }

    #[cold]
    #[inline(never)]
    fn search<R: 'static + ?Sized>(
        &self,
        input: &Input,
        reader: Reader<R>,
        store: Option<&'a Store>,
    ) -> &'a R {
        let guard = self.site.preparing();
        let kept = store.and_then(|store| store.get(self.tag(input)));
        guard.passed();
        if let Some(kept) = kept {
            return self.read(input, &kept, &reader);
        }
        if self.site.runs_on_entry
            && input.moment != Moment::OnExit
            && !input.is_snapshot
            && let Some(value) = exactly(input.key, |token| self.variables.changing(token))
        {
            return value;
        }
        let (kind, value) = self.variable(input);
        if input.is_snapshot || self.is_kept(input, kind) {
            self.unsuitable(input, &"its entry value was not kept");
        }
        self.read(input, &value, &reader)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tag(&self, input: &Input) -> Tag {
        Tag(self.extra, input.position)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variable(&self, input: &Input) -> (Kind, Erased<'a>) {
        self.variables.lookup(input.key).unwrap_or_else(|| {
            let problem = match input.moment {
                Moment::OnExit => "the function has no such variable on exit",
                _ => "the function has no such variable",
            };
            self.unsuitable(input, &problem)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_kept(&self, input: &Input, kind: Kind) -> bool {
        is_kept(input.moment, kind, self.site.runs_on_entry)
            .unwrap_or_else(|problem| self.unsuitable(input, &{ problem }))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<R: 'static + ?Sized>(
        &self,
        input: &Input,
        value: &Erased<'a>,
        reader: &Reader<R>,
    ) -> &'a R {
        let found = value.get();
        let guard = self.site.preparing();
        let found = found.or_else(|| borrow(value, self.variables, input.key, reader));
        guard.passed();
        found.unwrap_or_else(|| self.unsuitable(input, &Mismatch::of::<R>(value)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored(&self, input: &Input, outcome: Result<(), Full>) {
        if outcome.is_err() {
            let problem = "its entry value is too large to keep without a heap; use `snapshot`";
            self.unsuitable(input, &problem);
        }
    }

    #[cold]
    fn unsuitable(&self, input: &Input, problem: &dyn Display) -> ! {
        let (function, variable) = (self.extra.function, input.variable);
        self.site.fail(
            &format_args!("the extra checker `{function}` cannot read `{variable}`: {problem}"),
            &[],
        )
    }
}

/// The `R` that a variable of another type borrows as.
#[inline]
fn borrow<'a, R: 'static + ?Sized>(
    value: &Erased<'a>,
    variables: &'a dyn Lookup,
    key: u64,
    reader: &Reader<R>,
) -> Option<&'a R> {
    (reader.owned)(value).or_else(|| variables.lookup(!key)?.1.get())
}

struct Mismatch {
    wanted: &'static str,
    actual: &'static str,
}

impl Mismatch {
    #[cold]
    fn of<R: ?Sized>(value: &Erased<'_>) -> Self {
        let (wanted, actual) = (type_name::<R>(), (value.type_name)());
        Self { wanted, actual }
    }
}

impl Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { wanted, actual } = self;
        write!(
            out,
            "it takes a `{wanted}`, but the variable is a `{actual}`"
        )
    }
}

/// A variable of a `'static` type, for a snapshot function whose type is compared at run time.
pub struct Source<'a> {
    site: &'a Site,
    variables: &'a dyn Lookup,
    key: u64,
}

impl<'a> Source<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(site: &'a Site, variables: &'a dyn Lookup, key: u64) -> Self {
        Self {
            site,
            variables,
            key,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply<U: 'static + ?Sized, S>(self, function: fn(&U) -> S, reader: Reader<U>) -> S {
        let (_, value) = (self.variables.lookup(self.key)).expect("`Has` found the variable");
        let found = value.get();
        match found.or_else(|| borrow(&value, self.variables, self.key, &reader)) {
            Some(value) => function(value),
            None => {
                let mismatch = Mismatch::of::<U>(&value);
                let site = self.site;
                site.fail(
                    &format_args!("a snapshot function does not fit: {mismatch}"),
                    &[],
                )
            }
        }
    }
}
