//! Forgets what keeps changing, so that a loop has few states.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::machine::{Machine, Outcome};
use super::state::State;
use super::value::Value;

/// The most lengths that a growing `Vec` is followed through.
const MOST_LENGTHS: usize = 4;
const MOST_KINDS_OF_ELEMENT: usize = 8;
const DEEPEST_VALUE: usize = 16;

/// A point with more states than this keeps only its flags and its smallest counters.
const CROWD: usize = 48;
const MOST_VALUES_IN_A_CROWD: usize = 4;

pub fn digest(value: &impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The values that each position has had at one point of one call. A clash of digests only makes
/// something forgotten sooner or later.
#[derive(Default)]
pub struct History {
    values: FxHashMap<u64, Vec<u64>>,
    /// How many states the point has had.
    pub states: usize,
}

impl History {
    /// Whether the position has had more than `most` values, with this one.
    fn overflows(&mut self, position: u64, value: u64, most: usize) -> bool {
        let seen = self.values.entry(position).or_default();
        if seen.len() <= most && !seen.contains(&value) {
            seen.push(value);
        }
        seen.len() > most
    }
}

struct Widening<'w> {
    history: &'w mut History,
    state: &'w State,
    forgotten: Vec<Value>,
}

impl Machine<'_> {
    pub fn widen(
        &mut self,
        state: &mut State,
        start: &State,
        history: &mut History,
    ) -> Outcome<()> {
        let mut widening = Widening {
            history,
            state,
            forgotten: Vec::new(),
        };
        let mut changed = Vec::new();
        for (frame, cell, value) in state.changes(start) {
            let new = self.widened(&mut widening, value, digest(&(frame, cell)), 0);
            changed.extend(new.map(|new| (frame, cell, new)));
        }
        let forgotten = widening.forgotten;
        for (frame, cell, value) in changed {
            state.set(frame, cell, value);
        }
        self.escape(state, &forgotten, &"a value that grows in a loop")
    }

    fn widened(
        &mut self,
        widening: &mut Widening<'_>,
        value: &Value,
        position: u64,
        depth: usize,
    ) -> Option<Value> {
        let most = match widening.history.states > CROWD {
            true => self.precision.min(MOST_VALUES_IN_A_CROWD),
            false => self.precision,
        };
        let is_whole = || !value.any(&mut |it| *it == Value::Moved);
        let history = &mut *widening.history;
        let new = match value {
            Value::Number(_) | Value::Text(_) => {
                let overflows = history.overflows(position, digest(value), most);
                return overflows.then(|| self.fresh());
            }
            Value::Variant(_, fields) if fields.is_empty() && most == 0 => {
                return Some(self.fresh());
            }
            _ if depth > DEEPEST_VALUE && !value.parts().is_empty() && is_whole() => None,
            Value::List(items)
                if history.overflows(position, items.len() as u64, MOST_LENGTHS) && is_whole() =>
            {
                summary(widening.state, items)
            }
            Value::Many(items) if items.len() > MOST_KINDS_OF_ELEMENT => None,
            Value::Many(_) => {
                let mut part = |_, it: &Value| self.widened(widening, it, position, depth + 1);
                let new = value.with_parts(&mut part)?;
                summary(widening.state, new.parts())
            }
            _ => {
                return value.with_parts(|at, part| {
                    self.widened(widening, part, digest(&(position, at)), depth + 1)
                });
            }
        };
        Some(new.unwrap_or_else(|| {
            widening.forgotten.push(value.clone());
            self.fresh()
        }))
    }

    /// One element of a [`Value::Many`].
    pub fn element_like(&mut self, state: &mut State, like: &Value) -> Value {
        like.map(&mut |it| match it {
            Value::Many(_) => Some(it.clone()),
            Value::Blank(known) => {
                let symbol = self.fresh();
                if let Some((class, is_chosen)) = known {
                    state.note(*class, symbol.clone(), *is_chosen);
                }
                Some(symbol)
            }
            _ => None,
        })
    }
}

/// Any number of elements like these, unless one is something that there is only one of.
pub fn summary(state: &State, items: &[Value]) -> Option<Value> {
    let is_unique =
        |it: &Value| it.any(&mut |it| matches!(it, Value::Pointer(_) | Value::Guard(_)));
    let mut blank = |it: &Value| {
        matches!(it, Value::Symbol(_)).then(|| {
            let known = state.comparisons.iter().find(|known| known.value == *it);
            Value::Blank(known.map(|known| (known.class, known.is_chosen)))
        })
    };
    let mut blanked = Vec::from_iter(items.iter().map(|it| it.map(&mut blank)));
    blanked.sort_by_cached_key(digest);
    (!items.iter().any(is_unique)).then(|| Value::many(blanked))
}
