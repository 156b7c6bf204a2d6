//! Compares the monitors' steps with a naive model, on random tables and between threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use orhalt::monitor::{Global, Locked, Machine, NO, Outcome, Policy, Show, check, no_actions};

const LETTERS: [&str; 3] = ["a", "b", "c"];
const STATES: u16 = 4;
/// The model has one value more, which no event names.
const VALUES: usize = 5;

fn machine(next: &[[u16; 3]], may_end: &[bool]) -> Machine {
    let letters = LETTERS.into_iter().enumerate().map(|(letter, name)| {
        let next = Vec::from_iter(next.iter().map(|row| row[letter]));
        (name, name, &*next.leak())
    });
    let may_end = may_end.iter().map(|it| if *it { 'y' } else { 'n' });
    let (letters, may_end) = (
        Vec::from_iter(letters).leak(),
        String::from_iter(may_end).leak(),
    );
    Machine::new("policy.test", "test", letters, may_end)
}

fn leak<T>(monitor: T) -> &'static T {
    Box::leak(Box::new(monitor))
}

fn random_table(random: &mut fastrand::Rng) -> (Vec<[u16; 3]>, Vec<bool>) {
    let mut cell = || match random.u8(..6) {
        0 => NO,
        _ => random.u16(..STATES),
    };
    let next = (0..STATES).map(|_| [cell(), cell(), cell()]).collect();
    (next, (0..STATES).map(|_| random.u8(..4) > 0).collect())
}

#[test]
fn a_global_monitor_follows_its_table_and_remembers_the_last_events() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (next, may_end) = random_table(&mut random);
        let monitor = leak(Global::<3>::new(machine(&next, &may_end)));
        let (mut state, mut events) = (0, Vec::new());
        for _ in 0..60 {
            let letter = random.usize(..3);
            let outcome = monitor.step(letter, no_actions);
            assert_eq!(outcome.is_err(), next[state][letter] == NO, "seed {seed}");
            if let Err(breach) = outcome {
                let message = breach.to_string();
                let told = message.split_once("last events: ").unwrap_or_default().1;
                assert_eq!(told, events[events.len().saturating_sub(8)..].join(", "));
            } else {
                state = next[state][letter].into();
                events.push(LETTERS[letter]);
            }
            assert_eq!(monitor.finish().is_ok(), may_end[state], "seed {seed}");
        }
    }
}

#[test]
fn a_keyed_monitor_agrees_with_a_machine_for_each_value() {
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (next, may_end) = random_table(&mut random);
        let monitor = Locked::<usize, ()>::new(machine(&next, &may_end));
        let monitor = leak(monitor.for_each(|key, show| show("key", Show(key).debug())));
        let mut states = [0; VALUES + 1];
        for _ in 0..60 {
            let (letter, key) = (random.usize(..3), random.usize(..VALUES + 2));
            let (outcome, hearers) = match key < VALUES {
                true => (monitor.step_for(key, letter, no_actions), key..=key),
                false => (monitor.step(letter, no_actions), 0..=VALUES),
            };
            let hearers = &mut states[hearers];
            let is_allowed = hearers.iter().all(|it| next[*it][letter] != NO);
            assert_eq!(outcome.is_ok(), is_allowed, "seed {seed}");
            for state in hearers.iter_mut().filter(|_| is_allowed) {
                *state = next[*state][letter].into();
            }
            let may_end = states.iter().all(|it| may_end[*it]);
            assert_eq!(monitor.finish().is_ok(), may_end, "seed {seed}");
        }
    }
}

#[test]
fn a_value_that_is_like_the_rest_is_dropped() {
    // `a` opens a value, `b` closes it, and `c` closes them all.
    let table = machine(&[[1, NO, 0], [NO, 0, 0]], &[true, false]);
    let monitor = leak(Locked::<Arc<u8>, ()>::new(table));
    let key = Arc::new(7);
    for closes_all in [false, true] {
        assert!(monitor.step_for(key.clone(), 0, no_actions).is_ok());
        assert_eq!(Arc::strong_count(&key), 2);
        let closed = match closes_all {
            true => monitor.step(2, no_actions),
            false => monitor.step_for(key.clone(), 1, no_actions),
        };
        assert!(closed.is_ok());
        assert_eq!(Arc::strong_count(&key), 1);
    }
}

/// How many of all the threads' attempts pass.
fn race(attempt: impl Fn() -> bool + Sync) -> usize {
    let (start, passed) = (Barrier::new(4), AtomicUsize::new(0));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                start.wait();
                passed.fetch_add((0..10_000).filter(|_| attempt()).count(), Ordering::Relaxed);
            });
        }
    });
    passed.into_inner()
}

#[test]
fn no_step_is_lost_between_threads() {
    const MOST: u16 = 30_000;
    let mut next = Vec::from_iter((1..=MOST).map(|it| [it; 3]));
    next.push([NO; 3]);
    let global = leak(Global::<3>::new(machine(&next, &vec![true; next.len()])));
    assert_eq!(race(|| global.step(0, no_actions).is_ok()), MOST.into());

    let counting = leak(Locked::<(), u16>::new(machine(&[[0; 3]], &[true])));
    let count = |count: &mut u16| check(*count < MOST, "room").map(|()| *count += 1);
    assert_eq!(race(|| counting.step(0, count).is_ok()), MOST.into());
}

#[test]
fn every_thread_waits_for_the_start_which_happens_once() {
    // `a` and then `b` must come before any `c`, and only once.
    static MONITOR: Global<3> = Global::new(
        Machine::new(
            "policy.test",
            "test",
            &[
                ("a", "a", &[1, NO, NO]),
                ("b", "b", &[NO, 2, NO]),
                ("c", "c", &[NO, NO, 2]),
            ],
            "yyy",
        )
        .of(&POLICY),
    );
    static POLICY: Policy = Policy::new(start, || Ok(()), || MONITOR.finish());
    fn start() -> Outcome {
        MONITOR.step(0, no_actions)?;
        thread::sleep(Duration::from_millis(20));
        MONITOR.step(1, no_actions)
    }
    assert_eq!(race(|| MONITOR.step(2, no_actions).is_ok()), 40_000);
    assert!(MONITOR.step(0, no_actions).is_err());
}
