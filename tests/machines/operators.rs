//! What the solver is told of each operator agrees with Rust, in both of its theories.

use std::fmt::Write;

use super::{check, verdicts};

/// Each expression in `x` and `y`, with its value for each pair of some awkward values.
macro_rules! table {
    ($ty:ty) => {{
        let ends: [$ty; 5] = [<$ty>::MIN, <$ty>::MAX, 0, 100, (-7_i8) as $ty];
        let operations: [(&str, fn($ty, $ty) -> $ty); 18] = [
            ("x + y", <$ty>::wrapping_add),
            ("x - y", <$ty>::wrapping_sub),
            ("x * 3", |x, _| x.wrapping_mul(3)),
            ("x / 3", |x, _| x / 3),
            ("x % 3", |x, _| x % 3),
            ("x << 2", |x, _| x << 2),
            ("x >> 2", |x, _| x >> 2),
            ("min(x, y)", Ord::min),
            ("max(x, y)", Ord::max),
            ("saturating_add(x, y)", <$ty>::saturating_add),
            ("saturating_sub(x, y)", <$ty>::saturating_sub),
            (concat!("(x <= y) as ", stringify!($ty)), |x, y| {
                (x <= y) as $ty
            }),
            (concat!("x as i8 as ", stringify!($ty)), |x, _| {
                x as i8 as $ty
            }),
            (concat!("(x as u32 >> 9) as ", stringify!($ty)), |x, _| {
                (x as u32 >> 9) as $ty
            }),
            ("x * y", <$ty>::wrapping_mul),
            ("x & y", |x, y| x & y),
            ("x | y", |x, y| x | y),
            ("x ^ y", |x, y| x ^ y),
        ];
        let pairs = || ends.into_iter().flat_map(|x| ends.map(|y| (x, y)));
        let rows = |apply: fn($ty, $ty) -> $ty| {
            Vec::from_iter(pairs().map(|(x, y)| [x, y, apply(x, y)].map(i128::from)))
        };
        (
            stringify!($ty),
            operations.map(|(text, apply)| (text, rows(apply))),
        )
    }};
}

/// The operations before these are linear, and a wide machine of only those is given to Z3 as integers.
const LINEAR: usize = 14;

#[test]
fn each_operator_is_proved_to_give_what_rust_gives_and_nothing_else() {
    let (linear, all) = ([table!(i64), table!(u64)], [table!(i8), table!(u8)]);
    let linear = linear.iter().map(|it| (it.0, &it.1[..LINEAR]));
    for (ty, operations) in linear.chain(all.iter().map(|it| (it.0, &it.1[..]))) {
        let mut machine = format!("monitored x: {ty}; monitored y: {ty};\n");
        let mut expected = Vec::new();
        for (at, (operation, rows)) in operations.iter().enumerate() {
            let each = |relation: &str| {
                let one = |[x, y, result]: &[i128; 3]| {
                    format!("(x == {x} && y == {y} => ({operation}) {relation} {result})")
                };
                Vec::from_iter(rows.iter().map(one))
            };
            writeln!(machine, "assert a{at}: {};", each("==").join(" && ")).unwrap();
            writeln!(machine, "assert twin{at}: {};", each("!=")[at]).unwrap();
            expected.extend([format!("a{at} proved"), format!("twin{at} refuted")]);
        }
        assert_eq!(verdicts(&check(&machine)), expected, "{ty}");
    }
}
