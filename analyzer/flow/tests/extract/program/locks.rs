//! The watched mutex, and threads.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::events::*;

static OTHER: Mutex<u32> = Mutex::new(0);
static ALIAS: &Mutex<u32> = &LOCK;
static SIGNAL: Condvar = Condvar::new();

fn hold() -> MutexGuard<'static, u32> { LOCK.lock().unwrap_or_else(PoisonError::into_inner) }
fn under(mutex: &Mutex<u32>) { let _held = mutex.lock().expect("sound"); a() }
fn work() { under(&LOCK) }

cases! {
    //~ p a v R
    fn held() { let mut held = LOCK.lock().unwrap(); *held += 1; a() }
    //~ p v a R
    fn temporary() { *LOCK.lock().unwrap() += 1; a() }
    //~ p v a R
    fn ignored() { let _ = LOCK.lock().unwrap(); a() }
    //~ p v a R
    fn dropped() { let held = hold(); let moved = Some(held); drop(moved); a() }
    //~ p a R
    fn forgotten() { std::mem::forget(hold()); a() }
    //~ a R
    fn another_mutex() { under(&OTHER) }
    //~ (p a v | a) R
    fn either_mutex() { under(if flip() { &LOCK } else { &OTHER }) }
    //~ p a v R
    fn alias() { under(ALIAS) }
    //~ (p a v R | p v F)
    fn panic_while_held() { let _held = hold(); risky(); a() }
    //~ (p a v | b) R
    fn tried() { match LOCK.try_lock() { Ok(_held) => a(), Err(_) => b() } }
    //~ p v p a v R
    fn waited() { let _held = SIGNAL.wait(hold()).unwrap(); a() }
    //~ p (v p)* a v R
    fn waited_while() { let _held = SIGNAL.wait_while(hold(), |it| *it == 0).unwrap(); a() }
    //~ refused: a watched mutex, which goes to
    fn mutex_lost() { let mut all = std::collections::VecDeque::new(); all.push_back(&LOCK); under(all[0]) }
    //~ refused: a watched mutex, which goes to
    fn mutex_printed() { println!("{LOCK:?}") }
    //~ refused: the guard of a watched mutex
    fn guard_lost() { let _it = std::rc::Rc::new(hold()); a() }
    //~ 1 b R; p a v R
    fn spawned() { thread::spawn(work).join().unwrap(); b() }
    //~ 1 1 R; p a v R
    fn scoped() { let mutex = &LOCK; thread::scope(|scope| for _ in 0..2 { scope.spawn(move || under(mutex)); }) }
    //~ 1? R; a R
    fn built() { _ = thread::Builder::new().spawn(|| a()); }
    //~ a? R
    fn written_by_a_thread() { let mut flag = false; thread::scope(|scope| { scope.spawn(|| flag = true); }); if flag { a() } }
    //~ 1 (p a v | p v b) R; p v R
    fn poisoned() { thread::spawn(|| { let _held = hold(); risky() }); match LOCK.lock() { Ok(_held) => a(), Err(it) => { drop(it); b() } } }
    //~ 1 R; a 1? R
    fn spawns_itself() { fn again() { a(); if flip() { thread::spawn(again); } } thread::spawn(again); }
}
