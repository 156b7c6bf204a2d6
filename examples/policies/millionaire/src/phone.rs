//! What a phone lets its applications do. This one prints what a real one would do.
#![allow(dead_code, reason = "a phone offers more than the quiz uses")]

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    Messages,
    Telephone,
    Alarm,
}

#[derive(Default)]
pub struct Phone {
    numbers: BTreeMap<String, String>,
}

impl Phone {
    /// A name that is there already keeps its number.
    pub fn add(&mut self, name: &str, number: &str) {
        let entry = self.numbers.entry(name.to_owned());
        entry.or_insert(number.to_owned());
    }

    pub fn change(&mut self, name: &str, number: &str) {
        self.numbers.insert(name.to_owned(), number.to_owned());
    }

    pub fn delete(&mut self, name: &str) {
        self.numbers.remove(name);
    }

    pub fn search(&self, name: &str) -> Option<&String> {
        self.numbers.get(name)
    }

    pub fn call(&mut self, name: &str) {
        match self.numbers.get(name) {
            Some(number) => println!("[calling {name} on {number}]"),
            None => println!("[{name} has no number]"),
        }
    }

    pub fn disable(&mut self, feature: Feature) {
        println!("[{feature:?} off]");
    }

    pub fn enable(&mut self, feature: Feature) {
        println!("[{feature:?} on]");
    }
}
