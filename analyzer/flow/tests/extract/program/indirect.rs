//! Closures, `dyn`, function pointers, and impls that std calls.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use crate::events::*;

trait Command {
    fn run(&self);
    fn twice(&self) {
        self.run();
        self.run()
    }
}
struct First;
impl Command for First {
    fn run(&self) {
        a()
    }
}
struct Second;
impl Command for Second {
    fn run(&self) {
        b()
    }
}

#[derive(Debug)]
struct Loud;
impl fmt::Display for Loud {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        a();
        Ok(())
    }
}
impl std::error::Error for Loud {}

#[derive(PartialEq, Eq)]
struct Key;
impl std::hash::Hash for Key {
    fn hash<H>(&self, _: &mut H) {
        a()
    }
}

struct Ticks;
impl Iterator for Ticks {
    type Item = ();
    fn next(&mut self) -> Option<()> {
        a();
        flip().then_some(())
    }
}

struct Wrapped;
impl From<Wrapped> for String {
    fn from(_: Wrapped) -> Self {
        a();
        text()
    }
}

static TABLE: [fn(); 2] = [a, b];
static LAZY: LazyLock<()> = LazyLock::new(a);

fn each(mut work: impl FnMut()) {
    work();
    work()
}
fn boxed() -> Result<(), Box<dyn std::error::Error>> {
    Err(Loud)?
}

trait Sink<T> {
    fn put(&self, item: T);
}
struct Null;
impl<T> Sink<T> for Null {
    fn put(&self, _: T) {}
}
struct Noisy;
impl Drop for Noisy {
    fn drop(&mut self) {
        a()
    }
}

fn made_lazily() -> impl Fn() {
    || a()
}

cases! {
    //~ a R
    fn closure() { let mut is_new = true; each(|| if is_new { is_new = false; a() }) }
    //~ a* R
    fn given_to_std() { text().lines().for_each(|_| a()) }
    //~ b a* R
    fn lazy_adaptor() { let line = text(); let lazy = line.chars().map(|_| a()); b(); lazy.for_each(drop) }
    //~ a? R
    fn option() { text().parse::<u8>().ok().map(|_| a()); }
    //~ (a a | b b) R
    fn dynamic() { let it: &dyn Command = if flip() { &First } else { &Second }; it.twice() }
    //~ a b R
    fn dynamic_in_a_vector() { let all: Vec<Box<dyn Command>> = vec![Box::new(First), Box::new(Second)]; for it in &all { it.run() } }
    //~ refused: a `dyn` value or function pointer
    fn dynamic_in_a_map() { let mut all = HashMap::<u8, Box<dyn Command>>::new(); all.insert(1, Box::new(First)); all[&1].run() }
    //~ refused: a `dyn` value or function pointer
    fn dynamic_in_an_rc() { let it: std::rc::Rc<dyn Command> = std::rc::Rc::new(First); it.run() }
    //~ a b R
    fn boxed_closures() { let one: Box<dyn Fn()> = Box::new(|| a()); let other: Box<dyn FnOnce()> = Box::new(b); one(); other() }
    //~ (a|b) R
    fn table_of_functions() { TABLE[number() % 2]() }
    //~ refused: may fire an event
    fn lazy_static() { *LAZY }
    //~ refused: may run code that fires an event
    fn displayed() { _ = format!("{}", Loud) }
    //~ a* R
    fn to_string() { Loud.to_string(); }
    //~ refused: may run code that fires an event
    fn boxed_error() { _ = boxed() }
    //~ refused: not known
    fn hashed() { HashMap::from([(1, 1)]).len(); HashMap::new().insert(Key, 1); }
    //~ a+ R
    fn own_iterator() { Ticks.count(); }
    //~ a R
    fn conversion() { let _: String = Wrapped.into(); }
    //~ refused: may run code that fires an event
    fn caught() { _ = std::panic::catch_unwind(|| { risky(); a() }); }
    //~ a R
    fn caught_without_events() { _ = std::panic::catch_unwind(risky); a() }
    //~ refused: a `dyn` value or function pointer
    fn hook() { std::panic::set_hook(Box::new(|_| a())) }
    //~ a R
    fn generic_trait() { let sink: &dyn Sink<Noisy> = &Null; sink.put(Noisy) }
    //~ refused: may run code that fires an event
    fn generic_trait_lost() { let sink: std::rc::Rc<dyn Sink<Noisy>> = std::rc::Rc::new(Null); sink.put(Noisy) }
    //~ a R
    fn opaque_result() { made_lazily()() }
    //~ a* R
    fn sorted() { let mut all = [number(), number()]; all.sort_by_key(|it| { a(); *it }) }
    //~ a* R
    fn collected() { let _: Vec<_> = (0..number()).map(|_| a()).collect(); }
}
