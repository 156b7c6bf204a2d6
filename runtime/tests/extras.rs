//! `extra` checkers all run, and one that does not fit halts.

#![deny(warnings)]
#![forbid(unsafe_code)]

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier};

use orhalt::{checks, obligation, requires, satisfies};

obligation!("appended", "The item is added at the end.");

#[checks("appended", extra)]
fn keeps_the_front(old_items: &[u8], new_items: &[u8]) -> bool {
    new_items.starts_with(old_items)
}

#[checks("appended", extra)]
fn adds_one(#[req_var("items", snapshot = <[u8]>::len)] before: usize, result: usize) -> bool {
    result == before + 1
}

#[checks("appended", extra)]
fn ends_with_the_item(new_items: &[u8], item: u8) -> bool {
    new_items.last() == Some(&item)
}

#[satisfies("appended")]
fn append<T: Copy>(items: &mut Vec<T>, item: T, damage: fn(&mut Vec<T>)) -> usize {
    items.push(item);
    damage(items);
    items.len()
}

#[test]
fn correct_code_passes_them_all() {
    let mut items = vec![1_u8];
    assert_eq!(append(&mut items, 2, |_| ()), 2);
    assert_eq!(append(&mut items, 3, |_| ()), 3);
}

#[orhalt::test(halts = "appended")]
fn the_first_runs() {
    append(&mut vec![1_u8], 2, |items| items[0] = 9);
}

#[orhalt::test(halts = "appended")]
fn the_second_runs() {
    append(&mut vec![1_u8], 2, |items| items.push(2));
}

#[orhalt::test(halts = "appended")]
fn the_third_runs() {
    append(&mut vec![1_u8], 2, |items| items[1] = 9);
}

#[orhalt::test(halts = "appended")]
fn types_are_compared_for_each_instance() {
    append(&mut vec![1_u8], 2, |_| ());
    append(&mut vec![1_i8], 2, |_| ());
}

obligation!("grows", "The length grows.");

#[checks("grows", extra)]
fn grows(old_len: u8, len: u8) -> bool {
    old_len <= len
}

#[satisfies("grows")]
fn growth(old_len: u8, len: u8) -> u8 {
    len - old_len
}

#[orhalt::test(halts = "grows")]
fn a_parameter_that_could_mean_two_variables_halts() {
    growth(1, 2);
}

#[checks("word")]
fn is_short(text: &str) -> bool {
    text.len() < 9
}

#[checks("word", extra)]
fn has_no_space(text: &str) -> bool {
    !text.contains(' ')
}

#[requires("word")]
fn length(text: String) -> usize {
    text.len()
}

#[test]
fn a_requirement_with_an_extra_can_be_met() {
    assert_eq!(length("word".into()), 4);
}

#[orhalt::test(halts = "word")]
fn an_extra_runs_on_entry_too() {
    length("a b".into());
}

obligation!("found", "A word is found.");

#[checks("found", extra)]
fn is_found(result: Option<&str>) -> bool {
    result.is_some()
}

#[satisfies("found")]
fn first_word(text: &str) -> Option<&str> {
    text.split_whitespace().next()
}

#[test]
fn variables_need_not_be_static() {
    assert_eq!(first_word(&String::from("a b")), Some("a"));
}

obligation!("viewed", "Each variable is read as what it borrows as.");

#[checks("viewed", extra)]
fn viewed(old_array: &[u8], new_array: &[u8], boxed: &u8, shared: &str, path: &Path) -> bool {
    old_array[0] + boxed == new_array[0] && path.starts_with(shared)
}

#[satisfies("viewed")]
fn view(array: &mut [u8; 2], boxed: Box<u8>, shared: Arc<str>, path: PathBuf) {
    array[0] += *boxed.min(Box::new(5));
    drop((shared, path));
}

#[test]
fn a_variable_is_found_behind_its_owner() {
    let mut array = [1, 2];
    view(&mut array, Box::new(5), "a".into(), "a/b".into());
    assert_eq!(array, [6, 2]);
}

#[orhalt::test(halts = "viewed")]
fn what_is_behind_an_owner_is_checked() {
    view(&mut [1, 2], Box::new(6), "a".into(), "a/b".into());
}

obligation!(
    "kept",
    "Entry values of any size and alignment are kept, and dropped once."
);

#[derive(Clone)]
#[repr(align(64))]
struct Aligned(Arc<u8>);

#[checks("kept", extra)]
fn kept(small: &Arc<u8>, aligned: &Aligned, large: &[Arc<u8>; 40], last: &Arc<u8>) -> bool {
    let is_aligned = std::ptr::from_ref(aligned).is_aligned();
    is_aligned
        && [small, &aligned.0, &large[39], last]
            .iter()
            .all(|it| ***it == 7)
}

#[satisfies("kept")]
fn consume(small: Arc<u8>, aligned: Aligned, large: [Arc<u8>; 40], last: Arc<u8>, fails: bool) {
    drop((small, aligned, large, last));
    assert!(!fails);
}

#[test]
fn entry_values_are_dropped_on_return_and_on_a_panic() {
    let value = Arc::new(7);
    for fails in [false, true] {
        let copy = || value.clone();
        let call = || {
            consume(
                copy(),
                Aligned(copy()),
                [(); 40].map(|()| copy()),
                copy(),
                fails,
            )
        };
        assert_eq!(std::panic::catch_unwind(call).is_err(), fails);
        assert_eq!(Arc::strong_count(&value), 1);
    }
}

#[test]
fn threads_that_make_the_first_call_at_once_all_run_every_checker() {
    static RUNS: AtomicUsize = AtomicUsize::new(0);
    obligation!("counted", "Anything.");

    #[checks("counted", extra)]
    fn one() -> bool {
        RUNS.fetch_add(1, Ordering::Relaxed) < 1000
    }

    #[checks("counted", extra)]
    fn ten() -> bool {
        RUNS.fetch_add(10, Ordering::Relaxed) < 1000
    }

    #[satisfies("counted" = || true)]
    fn call() {}

    let start = Barrier::new(8);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| (start.wait(), call()));
        }
    });
    assert_eq!(RUNS.load(Ordering::Relaxed), 88);
}

/// Each checker would return true if it ran.
macro_rules! unsuitable {
    ($($test:ident, $name:literal: ($($input:tt)*) on ($($parameter:tt)*) with $value:expr;)*) => {$(
        #[orhalt::test(halts = $name)]
        fn $test() {
            obligation!($name, "Anything.");

            #[checks($name, extra)]
            fn checker($($input)*) -> bool {
                true
            }

            #[satisfies($name)]
            fn function($($parameter)*) {}

            function($value);
        }
    )*};
}

struct Unique;

unsuitable! {
    unknown_variable, "a": (_y: u8) on (_x: u8) with 1;
    wrong_type, "b": (_x: u16) on (_x: u8) with 1;
    unstated_moment, "c": (_x: u8) on (_x: &mut u8) with &mut 1;
    exit_of_a_value, "d": (#[req_var("_x'")] _x: u8) on (_x: u8) with 1;
    not_clone, "e": (_x: &Unique) on (_x: Unique) with Unique;
    output_without_snapshot, "f":
        (#[req_var("x")] _x: u8) on (#[req_var("x", output)] _x: &u8) with &1;
    wrong_snapshot, "g": (#[req_var("_x", snapshot = str::len)] _x: usize) on (_x: u8) with 1;
}
