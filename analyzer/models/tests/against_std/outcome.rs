//! How a call ends, and the comparison of a model's ending with std's.

use std::cell::Cell;
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// An ending other than a return. A model unwinds with one of these.
#[derive(Debug, PartialEq)]
pub enum Stop {
    Panic,
    Unknown,
    Fault(String),
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

pub fn stop(why: Stop) -> ! {
    panic::resume_unwind(Box::new(why))
}

fn catch<T: Debug>(call: impl FnOnce() -> T) -> std::thread::Result<String> {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CATCHING.get() {
                report(panic);
            }
        }));
    });
    IS_CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(|| format!("{:?}", call())));
    IS_CATCHING.set(false);
    result
}

pub fn of_std<T: Debug>(call: impl FnOnce() -> T) -> Result<String, Stop> {
    catch(call).map_err(|_| Stop::Panic)
}

pub fn of_model<T: Debug>(call: impl FnOnce() -> T) -> Result<String, Stop> {
    crate::model::forget_numbers();
    catch(call).map_err(|payload| match payload.downcast::<Stop>() {
        Ok(why) => *why,
        Err(_) => Stop::Fault("a panic of the model's own".to_owned()),
    })
}

/// Asserts that the first expression, a model's, ends as the second does.
macro_rules! same {
    ($model:expr, $real:expr, $inputs:expr) => {
        assert_eq!(
            $crate::outcome::of_model(|| $model),
            $crate::outcome::of_std(|| $real),
            "{} on {:?}",
            stringify!($real),
            $inputs
        )
    };
}

/// Like [`same`], but the model may say that it does not know.
macro_rules! same_if_known {
    ($model:expr, $real:expr, $inputs:expr) => {
        if $crate::outcome::of_model(|| $model) != Err($crate::outcome::Stop::Unknown) {
            $crate::outcome::same!($model, $real, $inputs)
        }
    };
}

pub(crate) use {same, same_if_known};

#[test]
fn a_false_assumption_is_no_panic() {
    assert!(matches!(
        of_model(|| crate::model::assume(false)),
        Err(Stop::Fault(_))
    ));
}
