//! A name finds its checker from anywhere in the crate, and only code that must run does.

#![deny(warnings)]

use orhalt::satisfies;

mod private {
    mod deeper {
        #[orhalt::checks("positive")]
        fn positive(result: u8) -> bool {
            result > 0
        }

        #[orhalt::checks("positive")]
        #[cfg(not(test))]
        fn lenient() -> bool {
            true
        }
    }

    fn _holder() {
        #[orhalt::checks("small")]
        fn small(result: u8) -> bool {
            result < 10
        }
    }
}

#[satisfies("positive", "small")]
fn same(x: u8) -> u8 {
    x
}

#[test]
fn correct_code_passes() {
    assert_eq!(same(1), 1);
    assert_eq!(5.level(), 5);
}

#[orhalt::test(halts = "positive")]
fn a_checker_in_a_private_module_runs() {
    same(0);
}

#[orhalt::test(halts = "small")]
fn a_checker_inside_a_function_runs() {
    same(10);
}

trait Level: Copy + Into<u8> {
    #[satisfies("positive")]
    fn level(self) -> u8 {
        self.into()
    }
}

impl Level for u8 {}

#[orhalt::test(halts = "positive")]
fn a_default_method_is_checked() {
    0.level();
}

#[orhalt::test(halts = "positive")]
fn a_call_through_a_pointer_is_checked() {
    let pointer: fn(u8) -> u8 = std::hint::black_box(same);
    pointer(0);
}

#[orhalt::test(halts = "positive")]
fn a_check_runs_during_unwinding() {
    struct Guard;
    impl Drop for Guard {
        fn drop(&mut self) {
            same(0);
        }
    }
    let _guard = Guard;
    panic!("unwinding");
}

#[satisfies("positive")]
fn countdown(n: u8) -> u8 {
    match n {
        0 => 0,
        _ => countdown(n - 1) + 1,
    }
}

#[orhalt::test(halts = "positive")]
fn an_inner_recursive_call_is_checked() {
    countdown(2);
}

#[test]
fn an_invariant_is_never_run() {
    let runs = std::cell::Cell::new(0);
    for _ in 0..3 {
        orhalt::invariant!(runs.replace(1) > 5);
    }
    assert_eq!(runs.get(), 0);
}
