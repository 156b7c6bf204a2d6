//! Simplification and intervals, against plain evaluation.

use num_bigint::BigInt;
use num_integer::Integer;
use proptest::prelude::{ProptestConfig, Strategy, any, prop_oneof, proptest};
use proptest::test_runner::RngSeed;

use super::{BitOperator, Fold, Interval, Substitution, Symbol, Term};

#[derive(Clone, Debug)]
enum Expression {
    Variable(usize),
    Constant(i32),
    Operation(u8, Box<[Expression; 3]>),
}

fn expression() -> impl Strategy<Value = Expression> {
    let leaf = prop_oneof![
        (0..4usize).prop_map(Expression::Variable),
        (-3..10).prop_map(Expression::Constant),
        (0..9, -1..2).prop_map(|(bits, step)| Expression::Constant((1 << bits) + step)),
    ];
    leaf.prop_recursive(4, 40, 3, |inner| {
        (0..20u8, [inner.clone(), inner.clone(), inner])
            .prop_map(|(code, operands)| Expression::Operation(code, Box::new(operands)))
    })
}

fn build(expression: &Expression, variables: &[Term]) -> Term {
    let (code, operands) = match expression {
        Expression::Variable(at) => return variables[*at],
        Expression::Constant(value) => return Term::int(*value),
        Expression::Operation(code, operands) => (code, operands),
    };
    let [a, b, c] = [0, 1, 2].map(|at| build(&operands[at], variables));
    let nonzero = b.equals(Term::int(0)).choose(Term::int(1), b);
    let small = b.modulo(Term::int(12));
    let inner = |at: Term| build(&operands[0], &[at, variables[0], c, variables[3]]);
    match code {
        0 => a + b,
        1 => a - b,
        2 => a * b,
        3 => a.quotient(b),
        4 => a.modulo(b),
        5 => a.truncated_quotient(nonzero),
        6 => a.truncated_remainder(nonzero),
        7 => a.bitwise(BitOperator::And, b),
        8 => a.bitwise(BitOperator::Or, b),
        9 => a.bitwise(BitOperator::Xor, b),
        10 => a.shifted_left(small),
        11 => a.shifted_right(small),
        12 => a.wrapped(&Interval::machine(true, 8)),
        13 => a.wrapped(&Interval::machine(false, 4)),
        14 => a.less(b).choose(c, a),
        15 => (a.equals(b) | (b.at_most(c) & !a.less(c))).number(),
        16 => a.less(b).equals(a.less(c) & b.less(c)).number(),
        17 => Term::fold_with(Fold::Sum, small, inner),
        18 => Term::fold_with(Fold::Prefix, small, |at| inner(at).less(c)),
        _ => Term::every(small, |at| inner(at).less(c)).number(),
    }
}

fn evaluate(expression: &Expression, values: &[BigInt]) -> BigInt {
    let (code, operands) = match expression {
        Expression::Variable(at) => return values[*at].clone(),
        Expression::Constant(value) => return (*value).into(),
        Expression::Operation(code, operands) => (code, operands),
    };
    let [a, b, c] = [0, 1, 2].map(|at| evaluate(&operands[at], values));
    let positive = b.clone().max(1.into());
    let nonzero = if b == 0.into() { 1.into() } else { b.clone() };
    let small = u32::try_from(b.mod_floor(&12.into())).unwrap();
    let inner = (0..small).map(|at| {
        let values = [at.into(), values[0].clone(), c.clone(), values[3].clone()];
        evaluate(&operands[0], &values)
    });
    match code {
        0 => a + b,
        1 => a - b,
        2 => a * b,
        3 => a.div_floor(&positive),
        4 => a.mod_floor(&positive),
        5 => a / nonzero,
        6 => a % nonzero,
        7 => a & b,
        8 => a | b,
        9 => a ^ b,
        10 => a << small,
        11 => a >> small,
        12 => (u8::try_from(a.mod_floor(&256.into())).unwrap() as i8).into(),
        13 => a.mod_floor(&16.into()),
        14 => if a < b { &c } else { &a }.clone(),
        15 => u8::from(a == b || (b <= c && a >= c)).into(),
        16 => u8::from((a < b) == (a < c && b < c)).into(),
        17 => inner.sum(),
        18 => inner.take_while(|value| *value < c).count().into(),
        _ => u8::from(inner.into_iter().all(|value| value < c)).into(),
    }
}

/// Writes out the binders that are too long to have been written out already.
fn finish(term: Term) -> Term {
    match *term.node() {
        super::Node::Binder(binder) => {
            let length = finish(binder.length);
            finish(super::Binder { length, ..binder }.written_out(12))
        }
        _ => term.map_children(&mut finish),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(10_000) })]

    #[test]
    fn a_simplified_term_has_the_plain_value_and_lies_in_its_interval(
        expression in expression(),
        values in (any::<i8>(), any::<u8>(), 0..3i32, -2..2i32),
    ) {
        super::reset();
        let symbols = [(-128, 127), (0, 255), (0, 2), (-2, 1)]
            .map(|(low, high)| Symbol::int(Interval::new(low, high)));
        let values = [values.0.into(), values.1.into(), values.2, values.3].map(BigInt::from);
        let term = build(&expression, &symbols.map(Symbol::term));
        let mut substitution = Substitution::default();
        for (symbol, value) in symbols.iter().zip(&values) {
            substitution.set(*symbol, Term::int(value.clone()));
        }
        let expected = evaluate(&expression, &values);
        assert_eq!(finish(substitution.apply(term)).as_int(), Some(expected.clone()));
        assert!(term.interval().includes(&Interval::new(expected.clone(), expected)));
    }
}
