//! Any order of attributes, imported or not, checks everything and leaves no warning.

#![deny(warnings)]

macro_rules! orders {
    ($($module:ident: [$($import:ident),*] $(#[$attribute:meta])*;)*) => {$(
        mod $module {
            use orhalt::{$($import),*};

            $(#[$attribute])*
            fn halve(x: u8) -> u8 {
                x / 2
            }

            #[test]
            fn returns() {
                assert_eq!(halve(4), 2);
            }

            #[orhalt::test(halts = "pre")]
            fn checks_on_entry() {
                let _ = halve(0);
            }

            #[orhalt::test(halts = "post")]
            fn checks_on_exit() {
                let _ = halve(3);
            }
        }
    )*};
}

orders! {
    name_first: [req_var, requires, satisfies]
        #[req_var("half")]
        #[requires("pre" = |x| *x > 0)]
        #[satisfies("post" = |x, half| half * 2 == *x)];
    name_between: [req_var, requires, satisfies]
        #[satisfies("post" = |x, half| half * 2 == *x)]
        #[req_var("half")]
        #[inline]
        #[requires("pre" = |x| *x > 0)];
    name_not_imported: [requires, satisfies]
        #[must_use]
        #[requires("pre" = |x| *x > 0)]
        #[satisfies("post" = |x, half| half * 2 == *x)]
        #[req_var("half")];
    full_paths: [requires]
        #[orhalt::satisfies("post" = |x, half| half * 2 == *x)]
        #[orhalt::req_var("half")]
        #[requires("pre" = |x| *x > 0)];
}

mod renamed {
    use orhalt::{requires, satisfies as ensures};

    #[ensures("post" = |result| *result > 0)]
    #[requires("pre" = |x| *x > 0)]
    fn halve(x: u8) -> u8 {
        x / 2
    }

    #[orhalt::test(halts = "pre")]
    fn checks_on_entry() {
        halve(0);
    }

    #[orhalt::test(halts = "post")]
    fn checks_on_exit() {
        halve(1);
    }
}

/// Outside any macro, where rustc reports every unused import.
mod imported_for_a_parameter {
    use orhalt::{checks, defines, req_var, requires, satisfies};

    #[checks("positive")]
    #[satisfies("no_panic")]
    #[defines("positive")]
    fn positive(#[req_var("n")] number: i8) -> bool {
        number > 0
    }

    #[defines("used_by_nothing")]
    fn used_by_nothing(result: u8) -> bool {
        result > 0
    }

    #[satisfies("no_panic")]
    #[requires("positive")]
    fn negate(n: i8) -> i8 {
        -n
    }

    #[orhalt::test(halts = "positive")]
    fn a_predicate_can_have_several_attributes() {
        negate(0);
    }
}
