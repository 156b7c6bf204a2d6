//! Runs the `extra` checkers, which any crate in the program may add.
//!
//! rustc cannot see them from the annotated function, so the rules of `timing` and `pass` are
//! applied here at run time. A checker that does not fit halts the program.

use core::fmt::Display;
use core::marker::PhantomData;

use crate::erased::{Stored, Value};
use crate::site::Site;
use crate::timing::Moment;
use crate::variable::kind::KindType;
use crate::variable::{Cons, End, Keeper, Kind, Variable, View};

/// A `#[checks(.., extra)]`.
pub struct Extra {
    /// The identity of its obligation.
    pub obligation: fn() -> u128,
    pub function: &'static str,
    pub inputs: &'static [ExtraInput],
    pub run: fn(&Site, &Arguments<'_>),
}

inventory::collect!(Extra);

type SnapshotFunction = fn(Value<'_>) -> Result<Box<dyn Stored>, String>;

/// One parameter of an [`Extra`].
pub struct ExtraInput {
    pub variable: &'static str,
    pub key: u128,
    /// Of the parameter's own name, if that is `old_x` or `new_x` and chose the variable.
    pub prefixed_key: Option<u128>,
    pub moment: Moment,
    pub snapshot: Option<SnapshotFunction>,
}

/// The `extra` checkers of an obligation, in an order that does not depend on the linker.
pub(crate) fn extras_of(obligation: u128) -> Vec<&'static Extra> {
    let all = inventory::iter::<Extra>.into_iter();
    let mut extras: Vec<_> = all.filter(|it| (it.obligation)() == obligation).collect();
    extras.sort_by_key(|extra| extra.function);
    extras
}

/// A list of variables that can be searched at run time.
pub trait Lookup {
    fn lookup(&self, key: u128) -> Option<(Kind, Value<'_>)>;
}

/// A list of variables whose entry values can be kept.
pub trait Keep: Lookup {
    type Kept: Lookup;

    fn keep(&self, wanted: &[u128]) -> Self::Kept;
}

impl Lookup for End {
    fn lookup(&self, _: u128) -> Option<(Kind, Value<'_>)> {
        None
    }
}

impl Keep for End {
    type Kept = End;

    fn keep(&self, _: &[u128]) -> End {
        End
    }
}

impl<const KEY: u128, H: KindType, T: ?Sized, K, V: View<T>, Tail: Lookup> Lookup
    for Cons<Variable<'_, KEY, H, T, K, V>, Tail>
{
    fn lookup(&self, key: u128) -> Option<(Kind, Value<'_>)> {
        match key == KEY {
            true => Some((H::KIND, V::erase(self.0.value))),
            false => self.1.lookup(key),
        }
    }
}

/// The entry value of a variable, if it was wanted and can be kept.
pub struct EntryValue<const KEY: u128, T: ?Sized, K: Keeper<T>, V>(Option<K::Kept>, PhantomData<V>);

impl<const KEY: u128, H: KindType, T: ?Sized, K: Keeper<T>, V: View<T>, Tail: Keep> Keep
    for Cons<Variable<'_, KEY, H, T, K, V>, Tail>
{
    type Kept = Cons<EntryValue<KEY, T, K, V>, Tail::Kept>;

    fn keep(&self, wanted: &[u128]) -> Self::Kept {
        let kept = wanted.contains(&KEY).then(|| K::keep(self.0.value));
        Cons(EntryValue(kept.flatten(), PhantomData), self.1.keep(wanted))
    }
}

impl<const KEY: u128, T: ?Sized, K: Keeper<T>, V: View<T>, Tail: Lookup> Lookup
    for Cons<EntryValue<KEY, T, K, V>, Tail>
{
    fn lookup(&self, key: u128) -> Option<(Kind, Value<'_>)> {
        match key == KEY {
            true => Some((Kind::Owned, V::erase(K::restore(self.0.0.as_ref()?)))),
            false => self.1.lookup(key),
        }
    }
}

/// Where an argument will come from.
enum Source {
    Live,
    Kept,
    Snapshot(Box<dyn Stored>),
}

/// The `extra` checkers of one call, between its entry and their run.
pub struct Pending<Kept> {
    plan: Plan,
    kept: Kept,
}

struct Plan {
    extras: &'static [&'static Extra],
    /// For each input of each checker.
    sources: Vec<Source>,
    /// The variables whose entry values to keep.
    wanted: Vec<u128>,
}

impl<Kept: Lookup> Pending<Kept> {
    pub(crate) fn new<Variables: Keep<Kept = Kept>>(
        site: &Site,
        extras: &'static [&'static Extra],
        runs_on_entry: bool,
        variables: &Variables,
    ) -> Self {
        let plan = Plan::new(site, extras, runs_on_entry, variables);
        let kept = variables.keep(&plan.wanted);
        Self { plan, kept }
    }

    pub(crate) fn run(&self, site: &Site, current: &dyn Lookup) {
        self.plan.run(site, &self.kept, current);
    }
}

impl Plan {
    fn new(
        site: &Site,
        extras: &'static [&'static Extra],
        runs_on_entry: bool,
        variables: &dyn Lookup,
    ) -> Self {
        let (mut sources, mut wanted) = (Vec::new(), Vec::new());
        for extra in extras {
            for input in extra.inputs {
                let source = source_of(input, runs_on_entry, variables)
                    .unwrap_or_else(|problem| unsuitable(site, extra, input, &problem));
                if let Source::Kept = source {
                    wanted.push(input.key);
                }
                sources.push(source);
            }
        }
        Self {
            extras,
            sources,
            wanted,
        }
    }

    fn run(&self, site: &Site, kept: &dyn Lookup, current: &dyn Lookup) {
        let mut remaining = self.sources.as_slice();
        for extra in self.extras {
            let sources;
            (sources, remaining) = remaining.split_at(extra.inputs.len());
            let arguments = Arguments {
                site,
                extra,
                sources,
                kept,
                current,
            };
            (extra.run)(site, &arguments);
        }
    }
}

fn source_of(
    input: &ExtraInput,
    runs_on_entry: bool,
    variables: &dyn Lookup,
) -> Result<Source, String> {
    let found = variables.lookup(input.key);
    let (kind, value) = found.ok_or("the function has no such variable")?;
    if input
        .prefixed_key
        .and_then(|key| variables.lookup(key))
        .is_some()
    {
        let problem = "the function also has a variable with the parameter's whole name, so the \
                       parameter needs `req_var`";
        return Err(problem.into());
    }
    if let Some(snapshot) = input.snapshot {
        if kind == Kind::Returned {
            return Err("there is no return value to take a snapshot of on entry".into());
        }
        let stored = snapshot(value).map_err(|it| format!("its snapshot function {it}"))?;
        return Ok(Source::Snapshot(stored));
    }
    let problem = match (input.moment, kind) {
        (_, Kind::Shared | Kind::Returned) => return Ok(Source::Live),
        (Moment::OnExit, _) if runs_on_entry => "`requires` has no value on exit",
        _ if runs_on_entry => return Ok(Source::Live),
        (Moment::OnExit, Kind::Owned) => "it is passed by value, so it has no value on exit",
        (Moment::OnExit, Kind::Lent) => "it may still be borrowed on exit",
        (Moment::OnExit, _) => return Ok(Source::Live),
        (Moment::Unstated, Kind::Mutable | Kind::Lent | Kind::Output) => {
            "it can change, so the parameter needs `old_` or `new_`"
        }
        (_, Kind::Output) => "the entry value of an `output` variable needs `snapshot`",
        _ => return Ok(Source::Kept),
    };
    Err(problem.into())
}

fn unsuitable(site: &Site, extra: &Extra, input: &ExtraInput, problem: &dyn Display) -> ! {
    let (function, variable) = (extra.function, input.variable);
    site.fail(&format_args!(
        "the extra checker `{function}` cannot read `{variable}`: {problem}"
    ))
}

/// The arguments of one run of an [`Extra`].
pub struct Arguments<'a> {
    site: &'a Site,
    extra: &'a Extra,
    sources: &'a [Source],
    kept: &'a dyn Lookup,
    current: &'a dyn Lookup,
}

impl Arguments<'_> {
    pub fn borrowed<T: ?Sized>(&self, index: usize) -> &T {
        let input = &self.extra.inputs[index];
        let value = match &self.sources[index] {
            Source::Live => self.current.lookup(input.key).map(|(_, value)| value),
            Source::Kept => self.kept.lookup(input.key).map(|(_, value)| value),
            Source::Snapshot(stored) => Some(stored.value()),
        };
        let fail =
            |problem: &dyn Display| -> ! { unsuitable(self.site, self.extra, input, problem) };
        let value = value.unwrap_or_else(|| fail(&"it is not `Clone`, so it needs `snapshot`"));
        value
            .get()
            .unwrap_or_else(|mismatch| fail(&format_args!("it {mismatch}")))
    }

    pub fn copied<T: Copy>(&self, index: usize) -> T {
        *self.borrowed(index)
    }
}
