//! Functions with unusual qualifiers, parameters and results.

use std::fmt::Display;
use std::hint::black_box;
use std::panic::catch_unwind;
use std::slice::IterMut;

use orhalt::{checks, requires, satisfies};

#[satisfies("read" = |result| *result == 7)]
unsafe fn read(pointer: *const u8) -> u8 {
    if pointer.is_null() {
        return 0;
    }
    // SAFETY: the caller passes null or a valid pointer.
    unsafe { pointer.read() }
}

case!(unsafe_function, "read", |good| {
    // SAFETY: it is one of the two.
    unsafe { read(if good { &7 } else { std::ptr::null() }) }
});

#[satisfies("nonzero" = |result| *result != 0)]
#[unsafe(no_mangle)]
pub extern "C" fn orhalt_test_step(x: u8) -> u8 {
    if x == 0 {
        return 0;
    }
    x
}

case!(extern_c, "nonzero", |good| black_box(
    orhalt_test_step as extern "C" fn(u8) -> u8
)(good.into()));

#[checks("any_code")]
fn any_code(code: u8) -> bool {
    code == 0
}

#[requires("has_code" = |code| *code > 0)]
#[satisfies("any_code")]
fn stop(code: u8) -> ! {
    panic!("stopped with {code}")
}

case!(never_returns, "has_code", |good| {
    assert!(catch_unwind(|| stop(good.into())).is_err());
});

#[checks("accumulated")]
fn accumulated(old_result: u8, new_result: u8, result: bool) -> bool {
    result == (new_result > old_result)
}

#[requires("has_room" = |result| *result < 255)]
#[satisfies("accumulated")]
fn accumulate(result: &mut u8, good: bool) -> bool {
    *result += 1;
    good
}

#[satisfies("unwrapped" = |old_result, result| *old_result == Ok(*result))]
fn unwrap(result: Result<u8, ()>, good: bool) -> u8 {
    result.unwrap_or(0) + u8::from(!good)
}

case!(mutable_called_result, "accumulated", |good| accumulate(
    &mut 0, good
));
case!(required_of_result, "has_room", |good| accumulate(
    &mut (255 - u8::from(good)),
    true
));
case!(value_called_result, "unwrapped", |good| unwrap(Ok(1), good));

#[cfg_attr(test, satisfies("configured" = |#[req_var("in")] x, kept, result| x + kept == *result))]
#[cfg_attr(not(test), satisfies("undeclared"))]
fn configured(
    #[cfg(not(test))] kept: &str,
    #[cfg_attr(
        test,
        cfg_attr(unix, req_var("in")),
        cfg_attr(not(unix), req_var("in"))
    )]
    x: u8,
    #[cfg(test)] kept: u8,
    #[cfg_attr(not(test), req_var("in"))] good: bool,
) -> u8 {
    x + kept * u8::from(good)
}

case!(conditional_parameters, "configured", |good| configured(
    1, 2, good
));

#[satisfies("shows_one" = |value, result| format!("{value}!") == format!("{result}!"))]
fn shown(value: &impl Display, good: bool) -> impl Display + 'static {
    if good {
        value.to_string()
    } else {
        String::new()
    }
}

#[satisfies("doubles" = |result| result(&2) == 4)]
fn scaler(good: bool) -> impl Fn(&u8) -> u8 {
    if !good {
        black_box(None::<u8>).unwrap_or_default();
    }
    move |x| x.pow(1 + u32::from(good))
}

#[satisfies("doubles" = |result| result.as_ref().is_some_and(|scale| scale(2) == 4))]
fn maybe_scaler(good: bool) -> Option<impl Fn(u8) -> u8> {
    let factor = good.then_some(2)?;
    Some(move |x| x * factor)
}

case!(impl_trait_in_place, "shows_one", |good| shown(&1, good)
    .to_string());
case!(untyped_closure, "doubles", |good| scaler(good)(&0));
case!(closure_after_an_exit, "doubles", |good| maybe_scaler(good)
    .is_some());

#[allow(unknown_lints, mismatched_lifetime_syntaxes)]
#[satisfies("all_lent" = |old_items, result| result.len() == old_items.len())]
fn lend(items: &mut [u8], good: bool) -> IterMut<u8> {
    items[usize::from(!good)..].iter_mut()
}

case!(hidden_lifetime, "all_lent", |good| lend(&mut [1], good)
    .len());

#[satisfies("summed_up" = |result| *result == Ok(3))]
#[tracing::instrument(skip(b), ret, err)]
fn traced((a, b): (u8, u8), good: bool) -> Result<u8, u8> {
    Ok(a + b + good.then_some(0).ok_or(1)?)
}

case!(instrument_with_patterns, "summed_up", |good| traced(
    (1, 2),
    good
));

#[checks("agrees")]
fn agrees(x: u8, result: u8) -> bool {
    result == checked_twice(x)
}

#[satisfies("is_twice" = |x, result| *result == x * 2)]
fn checked_twice(x: u8) -> u8 {
    x.min(9) * 2
}

#[satisfies("agrees")]
fn twice(x: u8) -> u8 {
    x * 2
}

case!(checked_call_in_a_checker, "is_twice", |good| twice(
    10 - u8::from(good)
));
