//! Guesses that follow from how a loop changes its variables.

use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::mine::Freedom;
use super::parts::{distinct, solve};
use super::shape::Shape;
use super::view::View;
use crate::memory::{Hole, Kind};
use crate::term::{Linear, Node, Term};

/// The most scalars that are compared pairwise, and the most other terms that they are compared to.
const MOST_SCALARS: usize = 8;
const MOST_PEERS: usize = 16;
const MOST_RATES: usize = 6;

/// Bounds on each scalar: by its start, by the number of turns, and by the terms in the atoms.
pub(super) fn bounds(view: &View<'_>, atoms: &[Term]) -> Vec<(Shape, Freedom)> {
    let (own, count) = (view.own, view.own.count.term());
    let scalars = own.holes.iter().filter(|it| it.lengths.is_empty());
    let mut shapes = Vec::new();
    let (flags, numbers): (Vec<&Hole>, Vec<&Hole>) = scalars.partition(|it| it.kind == Kind::Bool);
    for flag in flags.iter().map(|it| it.symbol.term()) {
        shapes.extend([flag, !flag].map(|it| (Shape::plain(it), Freedom::One)));
    }
    let sums = atoms
        .iter()
        .flat_map(|it| it.node().children())
        .filter(|it| !it.is_bool());
    let sums: Vec<Linear> = sums.map(Linear::of).collect();
    let fixed = sums
        .iter()
        .flat_map(|sum| &sum.terms)
        .map(|(part, _)| *part)
        .filter(|it| !view.varies(*it));
    let peers = [count]
        .into_iter()
        .chain(own.counters.iter().copied())
        .chain(own.limit)
        .chain(fixed);
    let peers = distinct(peers, MOST_PEERS);
    for (at, hole) in numbers.iter().enumerate() {
        let (value, freedom) = (
            hole.symbol.term(),
            if hole.is_certain {
                Freedom::None
            } else {
                Freedom::One
            },
        );
        let mut compare = |a: Term, b: Term, freedom| {
            shapes.extend(
                [a.at_most(b), b.at_most(a), a.less(b), b.less(a)]
                    .map(|it| (Shape::plain(it), freedom)),
            );
        };
        let start = own.start.apply(value);
        compare(value, start, Freedom::None);
        for rate in rates(view, hole, value, &sums) {
            compare(value, start + count.scaled(&rate), Freedom::None);
        }
        for peer in leaves(own.step.apply(value))
            .into_iter()
            .filter(|it| it.is_constant())
            .chain(peers.clone())
        {
            compare(value, peer, freedom);
        }
        for other in numbers[..at]
            .iter()
            .take(MOST_SCALARS)
            .map(|it| it.symbol.term())
        {
            compare(value, other, freedom);
            for pair in [value + other, value - other] {
                compare(pair, own.start.apply(pair), Freedom::None);
                compare(pair, own.start.apply(pair) + count, Freedom::None);
            }
        }
    }
    shapes
}

/// How much one turn may add: what the types allow, and the numbers in the sums.
fn rates(view: &View<'_>, hole: &Hole, value: Term, sums: &[Linear]) -> Vec<BigInt> {
    let size = hole.kind.interval().high - hole.kind.interval().low + 1;
    let (mut rates, mut is_open) = (Vec::new(), false);
    view.own.step.apply(value).walk(&mut |term, node| {
        if let Node::Linear(_) = node
            && let Some((_, rest)) = term.linear_in(value).filter(|(factor, _)| factor.is_one())
        {
            // Wrapping a signed sum moves it by half the type.
            let offset = Linear::of(rest).offset;
            let shift = Some(offset)
                .filter(|it| it.abs() * 4 > size)
                .map(|it| it.signum() * &size / 2);
            let interval = (rest - Term::int(shift.unwrap_or_default())).interval();
            is_open |= interval.low != interval.high;
            rates.extend([interval.low.clone(), interval.high.clone()]);
        }
        true
    });
    let mentioned = sums.iter().flat_map(|sum| {
        sum.terms
            .iter()
            .map(|(_, factor)| factor.abs())
            .chain([sum.offset.abs()])
    });
    rates.extend(
        [BigInt::one()]
            .into_iter()
            .chain(mentioned.filter(|_| is_open)),
    );
    distinct(rates, MOST_RATES)
}

/// The terms that a choice is between.
fn leaves(term: Term) -> Vec<Term> {
    let mut leaves = Vec::new();
    term.walk(&mut |part, node| {
        let is_choice = matches!(node, Node::Choice(..));
        leaves.extend((!is_choice && part.is_bool() == term.is_bool()).then_some(part));
        is_choice
    });
    leaves
}

/// What each element of a sequence is: what it was, or what some turn wrote there.
pub(super) fn contents(view: &View<'_>) -> Vec<(Shape, Freedom)> {
    let (own, index, count) = (view.own, view.variables[0].term(), view.own.count.term());
    let mut shapes = Vec::new();
    for hole in &own.holes {
        let [length] = hole.lengths[..] else {
            continue;
        };
        let variables = vec![(view.variables[0], length)];
        let mut add = |body, freedom| {
            shapes.push((
                Shape {
                    variables: variables.clone(),
                    body,
                },
                freedom,
            ))
        };
        let element = hole.symbol.apply(vec![index]);
        let (start, next) = (own.start.apply(element), own.step.apply(element));
        add(element.equals(start), Freedom::Two);
        let mut writes = Vec::new();
        next.walk(&mut |_, node| {
            match *node {
                Node::IsZero(sum) => writes.extend(solve(sum, index)),
                // A push writes just past what was there.
                Node::AtMostZero(sum) => writes.extend(
                    [sum, sum - Term::int(1)]
                        .into_iter()
                        .filter_map(|it| solve(it, index)),
                ),
                _ => {}
            }
            true
        });
        for position in writes {
            let written = next.replace(index, position);
            if let Some(turn) = solve(position - index, count) {
                let value = own.start.apply(written.replace(count, turn));
                add(element.equals(value), Freedom::Two);
            }
            if hole.kind != Kind::Bool && written.contains(hole.symbol.apply(vec![position])) {
                add(start.at_most(element), Freedom::None);
                add(element.at_most(start), Freedom::None);
                add(element.at_most(start + count), Freedom::None);
            }
        }
    }
    shapes.retain(|(it, _)| view.sees(it.body));
    shapes
}

/// A comparison of one or two elements, said of the elements at any positions.
pub(super) fn generalise(view: &View<'_>, atom: Term, wished: &[Shape]) -> Vec<Shape> {
    let mut reads = Vec::new();
    atom.walk(&mut |term, node| match node {
        Node::Apply(symbol, arguments) if arguments.len() == 1 && term.is_closed() => {
            reads.push((term, *symbol, arguments[0]));
            false
        }
        _ => true,
    });
    let length = reads.iter().find_map(|(_, symbol, _)| {
        let hole = view.own.holes.iter().find(|it| it.symbol == *symbol)?;
        hole.lengths.first().copied()
    });
    let [outer, inner] = view.variables;
    // Of a sequence that the loop leaves alone, only a quantifier over it tells the length.
    let length = length.or_else(|| {
        let is_read = |shape: &&Shape| {
            reads
                .iter()
                .any(|(_, symbol, _)| shape.body.contains(symbol.apply(vec![outer.term()])))
        };
        wished
            .iter()
            .filter(is_read)
            .find_map(|it| Some(it.variables.first()?.1))
    });
    let variables = [
        (outer, length.unwrap_or(Term::int(u64::MAX))),
        (inner, outer.term()),
    ];
    let indices = distinct(reads.iter().map(|(_, _, index)| *index), usize::MAX);
    let orders = match indices.len() {
        1 => vec![vec![outer]],
        2 => vec![vec![outer, inner], vec![inner, outer]],
        _ => Vec::new(),
    };
    let shapes = orders.into_iter().map(|order| {
        let mut change = |term: Term| {
            let (_, symbol, index) = reads.iter().find(|(read, ..)| *read == term)?;
            let at = indices.iter().position(|it| it == index)?;
            Some(symbol.apply(vec![order[at].term()]))
        };
        Shape {
            variables: variables[..order.len()].to_vec(),
            body: rewrite(atom, &mut change),
        }
    });
    shapes.collect()
}

/// The term with the outermost parts replaced for which `change` has something.
fn rewrite(term: Term, change: &mut dyn FnMut(Term) -> Option<Term>) -> Term {
    match change(term) {
        Some(new) => new,
        None if term.has_binder() => term,
        None => term.map_children(&mut |child| rewrite(child, change)),
    }
}
