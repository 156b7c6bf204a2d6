//! Every way out of a function is checked, and every way for a checker to say no halts.

use std::num::ParseIntError;
use std::panic::catch_unwind;

use orhalt::{checks, requires, satisfies};

macro_rules! bail_if {
    ($condition:expr, $value:expr) => {
        if $condition {
            return $value;
        }
    };
}

/// Leaves by the way that `text` names, with a value that is wrong unless `good`.
#[satisfies("is_good" = |good| *good)]
fn leave(text: &str, good: bool) -> Result<u8, ParseIntError> {
    if text == "early" {
        return Ok(1);
    }
    bail_if!(text == "macro", Ok(2));
    let number: u8 = text.parse()?;
    Ok(number + u8::from(good))
}

#[test]
fn correct_exits_return_their_values() {
    assert_eq!(leave("early", true), Ok(1));
    assert_eq!(leave("macro", true), Ok(2));
    assert!(leave("not a number", true).is_err());
    assert_eq!(leave("6", true), Ok(7));
}

#[orhalt::test(halts = "is_good")]
fn an_early_return_is_checked() {
    let _ = leave("early", false);
}

#[orhalt::test(halts = "is_good")]
fn a_return_inside_a_macro_is_checked() {
    let _ = leave("macro", false);
}

#[orhalt::test(halts = "is_good")]
fn a_question_mark_is_checked() -> Result<(), ParseIntError> {
    leave("not a number", false)?;
    Ok(())
}

#[orhalt::test(halts = "is_good")]
fn the_last_expression_is_checked() {
    let _ = leave("6", false);
}

#[orhalt::test(halts = "is_good")]
fn catch_unwind_does_not_stop_a_halt() {
    let _ = catch_unwind(|| leave("6", false));
}

#[orhalt::test(halts = "is_good")]
fn a_thread_does_not_stop_a_halt() {
    let _ = std::thread::spawn(|| leave("6", false)).join();
}

#[satisfies("found" = |result| result.is_some())]
fn search(mut items: &[u8]) -> Option<u8> {
    loop {
        match items.split_first()? {
            (0, rest) => items = rest,
            (item, _) => return Some(*item),
        }
    }
}

#[requires("ordered" = |range| range.0 <= range.1)]
fn first_even(#[req_var("range")] (mut low, high): (u8, u8)) -> u8 {
    loop {
        if low == high || low.is_multiple_of(2) {
            return low;
        }
        low += 1;
    }
}

#[test]
fn a_body_need_not_reach_its_end() {
    assert_eq!(search(&[0, 4]), Some(4));
    assert_eq!(first_even((1, 5)), 2);
}

#[orhalt::test(halts = "found")]
fn leaving_an_endless_loop_is_checked() {
    search(&[0]);
}

#[satisfies("even" = |result| result.is_multiple_of(2))]
fn doubled(x: u32) -> u32 {
    let odd = || {
        if x > 0 {
            return 1;
        }
        3
    };
    assert!(x < 100, "too large");
    x * 2 * odd()
}

#[test]
fn a_closure_keeps_its_own_return() {
    assert_eq!(doubled(4), 8);
}

#[test]
fn a_panic_in_the_body_stays_a_panic() {
    assert!(catch_unwind(|| doubled(100)).is_err());
}

#[checks("small")]
fn small(x: u32) -> Result<(), String> {
    assert!(x != 13, "unlucky");
    match x < 10 {
        true => Ok(()),
        false => Err(format!("{x} is large")),
    }
}

#[requires("small")]
fn accept(x: u32) -> u32 {
    if x > 10 {
        std::process::exit(0);
    }
    x
}

#[test]
fn an_ok_answer_passes() {
    assert_eq!(accept(3), 3);
}

#[orhalt::test(halts = "small")]
fn an_error_halts_before_the_body() {
    accept(11);
}

#[orhalt::test(halts = "small")]
fn a_panicking_checker_halts() {
    let _ = catch_unwind(|| accept(13));
}

#[orhalt::test(halts = "by hand")]
fn a_program_can_halt_itself() {
    orhalt::halt("by hand", 7);
}

#[orhalt::test(halts = "by hand")]
fn a_panicking_message_still_halts() {
    struct Unprintable;
    impl std::fmt::Display for Unprintable {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            panic!("no message")
        }
    }
    let _ = catch_unwind(|| orhalt::halt("by hand", Unprintable));
}

mod the_test_attribute {
    #[orhalt::test(halts = "small")]
    #[should_panic(expected = "but it ran to its end")]
    fn fails_without_a_halt() {
        super::accept(1);
    }

    #[orhalt::test(halts = "is_good")]
    #[should_panic(expected = "but \"small\" did")]
    fn fails_on_another_obligation() {
        super::accept(11);
    }

    #[orhalt::test(halts = "small")]
    #[should_panic(expected = "but it ended with")]
    fn fails_on_a_bare_abort() {
        std::process::abort();
    }
}

/// A `path` reaches the attribute as an invisible group, and not as a name.
macro_rules! leaving_by {
    ($exit:path) => {
        #[satisfies("is_good" = |result| *result)]
        fn by_path(good: bool) -> bool {
            $exit!(true, good);
            true
        }

        #[satisfies("is_good" = |result| *result)]
        const fn constant_by_path(good: bool) -> bool {
            $exit!(true, good);
            true
        }
    };
}

leaving_by!(bail_if);

case!(a_macro_that_is_named_by_a_fragment, "is_good", |good| {
    by_path(good)
});
case!(the_same_in_a_const_fn, "is_good", |good| constant_by_path(
    good
));

/// These functions use the impl's generics, and never name `Self`.
struct Outer<T, const N: usize>(std::marker::PhantomData<T>);

macro_rules! same {
    ($value:expr) => {
        $value
    };
}

impl<T: Default, const N: usize> Outer<T, N> {
    #[satisfies("is_good" = |good| *good)]
    pub fn returning(good: bool) -> impl Fn(u8) -> u8 {
        let _ = T::default();
        move |x: u8| x + u8::from(good)
    }

    #[satisfies("is_good" = |result| *result)]
    #[track_caller]
    pub fn tracked(good: bool) -> bool {
        let _ = T::default();
        same!(good)
    }

    #[satisfies("is_good" = |result| *result)]
    pub const fn constant(good: bool) -> bool {
        same!(good && N > 0)
    }
}

case!(outer_generics_and_a_closure, "is_good", |good| {
    Outer::<u8, 1>::returning(good)
});
case!(outer_generics_and_a_caller, "is_good", |good| {
    Outer::<u8, 1>::tracked(good)
});
case!(outer_generics_in_a_const_fn, "is_good", |good| {
    Outer::<u8, 1>::constant(good)
});
