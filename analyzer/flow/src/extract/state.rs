//! What is known of a thread's memory, and of the chosen value.

use std::rc::Rc;

use super::value::{Class, Numbering, Pointer, Symbol, Value};

/// The most comparisons with the chosen value that are remembered.
const MOST_COMPARISONS: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct State {
    /// The locals of each call, and between them values that a model of ours holds.
    pub frames: Vec<Rc<Vec<Value>>>,
    pub comparisons: Vec<Comparison>,
    /// What the probe that is running has said.
    pub notes: Notes,
}

/// Whether a value is the chosen one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub class: Class,
    pub value: Value,
    pub is_chosen: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notes {
    pub is_chosen: Vec<Option<bool>>,
    pub facts: Vec<Option<bool>>,
}

/// Two states of one call that have the same key go on alike.
#[derive(PartialEq, Eq, Hash)]
pub struct Key {
    pub cells: Vec<(usize, usize, Value)>,
    comparisons: Vec<Comparison>,
    notes: Notes,
}

impl State {
    /// Adds a frame, and gives its position.
    pub fn push(&mut self, cells: Vec<Value>) -> usize {
        self.frames.push(cells.into());
        self.frames.len() - 1
    }

    pub fn pop(&mut self) -> Vec<Value> {
        self.frames.pop().map_or(Vec::new(), Rc::unwrap_or_clone)
    }

    pub fn set(&mut self, frame: usize, cell: usize, value: Value) {
        if value != Value::Moved || self.frames[frame][cell] != Value::Moved {
            Rc::make_mut(&mut self.frames[frame])[cell] = value;
        }
    }

    /// Nothing, if something on the way has been forgotten.
    pub fn get(&self, pointer: &Pointer) -> Option<&Value> {
        let cell = self.frames.get(pointer.frame)?.get(pointer.cell)?;
        pointer.path.iter().try_fold(cell, |value, at| match value {
            Value::Many(_) | Value::Shared(_) => None,
            _ => value.parts().get(*at),
        })
    }

    /// The innermost value on the pointer's way that has not been forgotten.
    pub fn nearest(&self, mut pointer: Pointer) -> Pointer {
        while self.get(&pointer).is_none() && pointer.path.pop().is_some() {}
        pointer
    }

    pub fn get_mut(&mut self, pointer: &Pointer) -> Option<&mut Value> {
        let cell = Rc::make_mut(self.frames.get_mut(pointer.frame)?).get_mut(pointer.cell)?;
        (pointer.path.iter()).try_fold(cell, |value, at| value.parts_mut().get_mut(*at))
    }

    /// Learns what a symbol stands for. The answer is false if it cannot be that.
    pub fn learn(&mut self, symbol: Symbol, value: &Value) -> bool {
        let mut change =
            |it: &Value| matches!(it, Value::Symbol(it) if *it == symbol).then(|| value.clone());
        for frame in &mut self.frames {
            for cell in 0..frame.len() {
                if !matches!(frame[cell], Value::Moved)
                    && let Some(new) = frame[cell].changed(&mut change)
                {
                    Rc::make_mut(frame)[cell] = new;
                }
            }
        }
        let mut is_possible = true;
        for mut comparison in std::mem::take(&mut self.comparisons) {
            comparison.value = comparison.value.map(&mut change);
            match self.recall(comparison.class, &comparison.value) {
                Some(is_chosen) => is_possible &= is_chosen == comparison.is_chosen,
                None => self.comparisons.push(comparison),
            }
        }
        is_possible
    }

    /// Whether this very value was found to be the chosen one.
    pub fn recall(&self, class: Class, value: &Value) -> Option<bool> {
        let mut all = self.comparisons.iter();
        let found = all.find(|it| it.class == class && it.value == *value)?;
        Some(found.is_chosen)
    }

    pub fn note(&mut self, class: Class, value: Value, is_chosen: bool) {
        if self.comparisons.len() == MOST_COMPARISONS {
            self.comparisons.remove(0);
        }
        self.comparisons.push(Comparison {
            class,
            value,
            is_chosen,
        });
    }

    /// The cells that differ from those at the start of the call.
    pub fn changes<'s>(
        &'s self,
        start: &'s Self,
    ) -> impl Iterator<Item = (usize, usize, &'s Value)> {
        let frames = self.frames.iter().enumerate();
        let frames = frames.map(|(at, frame)| (at, frame, start.frames.get(at)));
        frames
            .filter(|(_, frame, old)| !old.is_some_and(|old| Rc::ptr_eq(old, frame)))
            .flat_map(|(at, frame, old)| {
                let cells = frame.iter().enumerate();
                cells.filter_map(move |(cell, value)| {
                    let old = old.map_or(&Value::Moved, |old| &old[cell]);
                    (value != old).then_some((at, cell, value))
                })
            })
    }

    /// Symbols before `first` keep their numbers, since callers may hold them outside the state.
    /// What is known of later ones that are gone is forgotten.
    pub fn key(&mut self, start: &Self, first: Symbol) -> Key {
        let mut numbering = Numbering::from(first);
        let cells = self.changes(start);
        let cells = cells.map(|(frame, cell, value)| (frame, cell, numbering.apply(value)));
        let cells = cells.collect();
        self.comparisons.retain(|it| !numbering.misses(&it.value));
        let mut comparisons = self.comparisons.clone();
        for comparison in &mut comparisons {
            comparison.value = numbering.apply(&comparison.value);
        }
        comparisons.sort_by_cached_key(super::widen::digest);
        Key {
            cells,
            comparisons,
            notes: self.notes.clone(),
        }
    }
}
