//! A `const fn` runs its `const` checkers, at run time and while compiling.

use std::hint::black_box;
use std::panic::catch_unwind;

use orhalt::{checks, defines, requires, satisfies};

#[checks("halved")]
const fn halved(x: u32, result: &u32) -> bool {
    *result == x / 2
}

#[defines("no_larger")]
fn no_larger(x: u32, result: u32) -> bool {
    result <= x
}

#[requires("is_even" = |x| *x % 2 == 0)]
#[satisfies("halved", "no_larger")]
const fn half(mut x: u32, good: bool) -> u32 {
    assert!(x < 100, "too large");
    if !good {
        x += 2;
        return x / 2;
    }
    x / 2
}

const _: () = assert!(half(6, true) == 3);

case!(declared, "halved", |good| catch_unwind(|| half(6, good)));
case!(on_entry, "is_even", |good| half(u32::from(!good), true));

#[test]
fn a_panic_in_the_body_stays_a_panic() {
    assert!(catch_unwind(|| half(100, true)).is_err());
}

#[satisfies("halved")]
fn half_at_run_time(x: u32, good: bool) -> u32 {
    x / 2 + u32::from(!good)
}

case!(const_checker_on_another_function, "halved", |good| {
    half_at_run_time(4, good)
});

#[derive(Clone, Copy)]
struct Level<'a>(u8, &'a str);

#[checks("went_up")]
const fn went_up(old_self: &Level, new_self: &Level) -> Result<(), &'static str> {
    match new_self.0 > old_self.0 && !new_self.1.is_empty() {
        true => Ok(()),
        false => Err("it did not"),
    }
}

macro_rules! leave_if {
    ($condition:expr, $value:expr) => {
        if $condition {
            return $value;
        }
    };
}

impl Level<'_> {
    #[satisfies("went_up")]
    const fn raise(&mut self, good: bool) {
        leave_if!(!good, self.1 = "");
        self.0 += 1;
    }

    #[satisfies("went_down" = |old_self, result| result.0 < old_self.0)]
    const fn lowered(mut self, good: bool) -> Self {
        self.0 -= good as u8;
        self
    }
}

case!(method_with_a_hidden_return, "went_up", |good| Level(0, "a")
    .raise(good));
case!(entry_value_in_place, "went_down", |good| Level(1, "a")
    .lowered(good));

#[checks("has_items")]
const fn has_items<T>(result: &[T]) -> bool {
    !result.is_empty()
}

#[satisfies("has_items")]
const fn tail<T>(items: &[T], good: bool) -> &[T] {
    leave_if!(!good, &[]);
    items.split_at(1).1
}

#[satisfies("has_items")]
const fn repeated<const N: usize>() -> [u8; N] {
    [0; N]
}

case!(generic_with_a_hidden_return, "has_items", |good| tail(
    &[1, 2],
    good
));
case!(array_as_a_slice, "has_items", |good| match good {
    true => repeated::<1>().len(),
    false => repeated::<0>().len(),
});

const fn is_odd(x: u8) -> bool {
    x % 2 == 1
}

#[satisfies("odd" = is_odd, "bigger" = |#[req_var("items", snapshot = <[u8]>::len)] n: usize, result: u8| {
    if n == 0 {
        return true;
    }
    result as usize >= n / (n - 1)
})]
const fn first(items: &mut [u8]) -> u8 {
    items[0]
}

case!(path_in_place, "odd", |good| first(&mut [
    2 + u8::from(good),
    0
]));
case!(panicking_checker, "bigger", |good| {
    catch_unwind(|| first(&mut black_box(vec![3; 1 + usize::from(good)])))
});

#[checks("takes_room")]
const fn takes_room<T>(result: &T) -> bool {
    size_of_val(result) > 0
}

#[satisfies("takes_room")]
const fn hidden<T: Copy>(value: T) -> impl Copy {
    value
}

case!(impl_trait_result, "takes_room", |good| match good {
    true => _ = hidden(1),
    false => _ = hidden(()),
});

#[satisfies("wrapped" = |result| result.is_some())]
const fn wrap<T>(value: T) -> Option<T> {
    Some(value)
}

#[test]
fn a_value_with_a_destructor_passes_through() {
    const WRAPPED: Option<Vec<u8>> = wrap(Vec::new());
    assert_eq!(WRAPPED, Some(vec![]));
}
