//! A monitor that has keys, threads, counters or sets. One lock makes each event one step.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::breach::{Breach, Cause};
use super::ending::{self, PerThread};
use super::machine::Place;
use super::slices::Slices;
use super::{Checked, Machine, Outcome};

/// Calls its argument with the name of each key, and with its value if that is `Debug`.
type ShowKey<K> = fn(&K, &mut dyn FnMut(&str, Option<&dyn Debug>));

/// No thread has this number.
const NOBODY: usize = 0;

pub struct Locked<K, Memory> {
    machine: Machine,
    show: Option<ShowKey<K>>,
    is_per_thread: bool,
    /// The thread that has the lock.
    holder: AtomicUsize,
    state: Mutex<Option<State<K, Memory>>>,
}

struct State<K, Memory> {
    memory: Memory,
    /// By thread, or all under [`NOBODY`].
    slices: BTreeMap<usize, Slices<K>>,
}

impl<K, Memory> Locked<K, Memory>
where
    K: Hash + Eq + Send + 'static,
    Memory: Default + Send + 'static,
{
    pub const fn new(machine: Machine) -> Self {
        Self {
            machine,
            show: None,
            is_per_thread: false,
            holder: AtomicUsize::new(NOBODY),
            state: Mutex::new(None),
        }
    }

    #[must_use]
    pub const fn for_each(mut self, show: ShowKey<K>) -> Self {
        self.show = Some(show);
        self
    }

    #[must_use]
    pub const fn for_each_thread(mut self) -> Self {
        self.is_per_thread = true;
        self
    }

    /// An event of one value. A forbidden one changes nothing.
    pub fn step_for(
        &'static self,
        key: K,
        letter: usize,
        actions: impl FnOnce(&mut Memory) -> Checked,
    ) -> Outcome {
        self.locked(|state| {
            let slices = self.own(&mut state.slices);
            let place = slices.place(Some(&key));
            let breach = |cause| self.breach([(Some(&key), place)], cause);
            let Some(next) = self.machine.after(place, letter) else {
                return breach(Cause::Forbidden(letter));
            };
            if let Err(check) = actions(&mut state.memory) {
                return breach(Cause::FailedCheck(letter, check));
            }
            slices.put(key, next);
            Ok(())
        })
    }

    /// An event of every value.
    pub fn step(
        &'static self,
        letter: usize,
        actions: impl FnOnce(&mut Memory) -> Checked,
    ) -> Outcome {
        self.locked(|state| {
            let slices = self.own(&mut state.slices);
            let is_stuck = |it: &(_, Place)| self.machine.after(it.1, letter).is_none();
            if slices.places().any(|it| is_stuck(&it)) {
                return self.breach(slices.places().filter(is_stuck), Cause::Forbidden(letter));
            }
            if let Err(check) = actions(&mut state.memory) {
                let cause = Cause::FailedCheck(letter, check);
                return self.machine.breach(slices.place(None), cause);
            }
            slices.advance(&self.machine, letter);
            Ok(())
        })
    }

    /// Judges the events so far as all that there will be, on every thread: the exit ends them all.
    pub fn finish(&'static self) -> Outcome {
        self.locked(|state| {
            // The thread that exits counts even if it has had no event.
            self.own(&mut state.slices);
            self.judge(state.slices.values(), Cause::Exit)
        })
    }

    pub fn holds(&self) -> bool {
        self.machine.holds()
    }

    fn locked(&'static self, work: impl FnOnce(&mut State<K, Memory>) -> Outcome) -> Outcome {
        self.machine.start()?;
        if self.machine.is_excused() {
            return Ok(());
        }
        let thread = ending::thread_number();
        if self.holder.load(Ordering::Relaxed) == thread {
            let cause = Cause::Reentered;
            return Err(Breach::new(&self.machine, Place::default(), cause));
        }
        // A panic in here is a checker's, and has halted or been caught as a violation.
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        self.holder.store(thread, Ordering::Relaxed);
        let _held = Held(&self.holder);
        work(state.get_or_insert_with(|| State {
            memory: Memory::default(),
            slices: BTreeMap::new(),
        }))
    }

    /// The slices that this thread's events go to.
    fn own<'a>(&'static self, slices: &'a mut BTreeMap<usize, Slices<K>>) -> &'a mut Slices<K> {
        if !self.is_per_thread {
            return slices.entry(NOBODY).or_default();
        }
        slices.entry(ending::thread_number()).or_insert_with(|| {
            ending::watch_thread(self);
            Slices::default()
        })
    }

    fn judge<'a>(
        &'static self,
        slices: impl Iterator<Item = &'a Slices<K>>,
        end: Cause,
    ) -> Outcome {
        let places = slices.flat_map(Slices::places);
        self.breach(places.filter(|it| !self.machine.may_end(it.1)), end)
    }

    /// Blames the value that prints first, so that a report does not depend on a hash.
    #[cold]
    fn breach<'a>(
        &'static self,
        culprits: impl IntoIterator<Item = (Option<&'a K>, Place)>,
        cause: Cause,
    ) -> Outcome {
        let mut count = 0;
        let culprits = culprits.into_iter().inspect(|_| count += 1);
        let named = culprits.map(|(key, place)| (key.is_none(), self.subject(key), place.0));
        let Some((_, mut subject, place)) = named.min() else {
            return Ok(());
        };
        if count > 1 {
            _ = write!(subject, " (and {} more)", count - 1);
        }
        let outcome = self.machine.breach(Place(place), cause);
        outcome.map_err(|it| it.about(subject))
    }

    fn subject(&self, key: Option<&K>) -> String {
        let mut text = String::new();
        match (self.show, key) {
            (None, _) => {}
            (Some(_), None) => text.push_str(" for the values that have had no event of their own"),
            (Some(show), Some(key)) => show(key, &mut |name, value| {
                let before = if text.is_empty() { " for" } else { "," };
                _ = match value.filter(|_| cfg!(any(debug_assertions, orhalt_values))) {
                    Some(value) => write!(text, "{before} {name} = {value:?}"),
                    None => write!(text, "{before} one {name}"),
                };
            }),
        }
        text
    }
}

impl<K, Memory> PerThread for Locked<K, Memory>
where
    K: Hash + Eq + Send + 'static,
    Memory: Default + Send + 'static,
{
    fn finish_thread(&'static self) -> Outcome {
        self.locked(|state| {
            let thread = ending::thread_number();
            // They stay if they fail, so an exit that comes before the halt fails too.
            self.judge(state.slices.get(&thread).into_iter(), Cause::ThreadEnd)?;
            state.slices.remove(&thread);
            Ok(())
        })
    }
}

struct Held<'a>(&'a AtomicUsize);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.0.store(NOBODY, Ordering::Relaxed);
    }
}
