//! Exits, dependencies, other contracts, and code that is not read.

use orhalt::requires;

use crate::events::*;

struct A;
impl Drop for A { fn drop(&mut self) { a() } }

struct Loud;
impl std::fmt::Display for Loud { fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { a(); Ok(()) } }

#[requires("quiet" = |n| *n > 0)]
fn quietly_checked(n: usize) {}

#[requires("loud" = |n| { a(); *n > 0 })]
fn loudly_checked(n: usize) {}

thread_local!(static LOCAL: A = A);

trait Ask { fn ask(&self) -> bool; }
impl Ask for Loud { fn ask(&self) -> bool { a(); true } }

#[requires("asked" = |it| it.ask())]
fn asked(it: &dyn Ask) {}

#[orhalt::inherit]
trait Door {
    #[requires("cases::policy.t.a")]
    fn unlock(&self);
    #[orhalt::satisfies("cases::policy.t.b")]
    fn enter(&self) { self.unlock() }
}
struct Front;
#[orhalt::inherit]
impl Door for Front { fn unlock(&self) {} }
trait Gate { #[requires("cases::policy.t.a")] fn unlock(&self); }
struct Back;
impl Gate for Back { fn unlock(&self) {} }

struct Watched;
impl Drop for Watched { #[requires("cases::policy.t.b")] fn drop(&mut self) {} }

#[requires("cases::policy.t.close")]
fn generic<T>(name: &String, _: T) {}

cases! {
    //~ s (e X | a e R)
    fn exits() { let _a = A; if flip() { std::process::exit(1) } }
    //~ s (a? F | a e R)
    fn aborts() { let _a = A; if flip() { std::process::abort() } }
    //~ s a e R
    fn returns_an_error() -> std::io::Result<()> { a(); std::fs::read("x")?; Ok(()) }
    //~ a (X | b R)
    fn dependency() { a(); other::parse(); b() }
    //~ refused: may run code that fires an event
    fn closure_to_a_dependency() { other::later(|| a()) }
    //~ refused: may run code that fires an event
    fn impl_to_a_dependency() { other::show(Loud) }
    //~ refused: may run code that fires an event
    fn exit_as_a_value() { other::later(|| std::process::exit(1)) }
    //~ a b R
    fn other_contract() { a(); quietly_checked(number()); b() }
    //~ refused: a check of
    fn checker_with_an_event() { loudly_checked(1) }
    //~ u u R
    fn equality_by_hand() { let key = Odd(1); odd(&key); odd(&key) }
    //~ refused: `unsafe`
    fn unsafe_code() { unsafe { std::hint::assert_unchecked(true) } }
    //~ refused: a thread-local
    fn thread_local() { LOCAL.with(|_| ()) }
    //~ refused: `async`
    fn asynchronous() { let _future = async { a() }; }
    //~ refused: which goes to a check of
    fn checker_given_a_dyn() { asked(&Loud) }
    //~ (m | ) a R
    fn probe_panics() { divided(0); a() }
    //~ y a R
    fn probe_does_not_panic() { divided(1); a() }
    //~ a b R
    fn inherited() { (&Front as &dyn Door).enter() }
    //~ refused: does not run just once
    fn not_inherited() { Back.unlock() }
    //~ a b R
    fn watched_destructor() { let _it = Watched; a() }
    //~ (o c | O C) a R
    fn watched_generic() { generic(&made().name, A) }
}
