//! Facts about sums. Counting the occurrences of a value is a sum, so these also decide whether one
//! sequence is a permutation of another.

use num_traits::{One, Signed};

use crate::term::{Binder, Fold, Node, Symbol, Term};

/// The most sums that are compared pairwise.
const MOST_COMPARED: usize = 8;

/// A sum is written out for the case that it has this many terms at most.
const SHORT: usize = 4;

/// A fact that ties the sum to simpler ones, or else its bounds and `true`.
pub(super) fn explain(sum: Term, binder: Binder) -> (Term, bool) {
    let variable = Symbol::position();
    let (at, body) = (variable.term(), binder.at(variable.term()));
    let total = |body: Term| Term::fold(Fold::Sum, binder.length, variable, body);
    let (mut overwritten, mut branch) = (None, None);
    body.walk(&mut |term, node| {
        match *node {
            Node::IsZero(difference) if term.is_closed() => {
                let parts = difference.linear_in(at);
                if let Some((factor, rest)) = parts.filter(|(factor, _)| factor.abs().is_one()) {
                    overwritten.get_or_insert((term, -rest.scaled(&factor)));
                }
            }
            Node::Choice(condition, ..) if condition.is_closed() && !condition.contains(at) => {
                branch.get_or_insert(condition);
            }
            _ => {}
        }
        !term.predates(variable)
    });
    // The first position is tested as `at <= 0`.
    let is_first = at.equals(Term::int(0));
    let overwritten = overwritten.or(body.contains(is_first).then_some((is_first, Term::int(0))));
    if let Some(condition) = branch {
        let [a, b] = [true, false].map(|it| total(body.replace(condition, Term::bool(it))));
        return (sum.equals(condition.choose(a, b)), false);
    }
    if let Some((test, position)) = overwritten {
        let elsewhere = body.replace(test, Term::FALSE);
        let change = binder.at(position) - elsewhere.replace(at, position);
        let change = position.indexes(binder.length).choose(change, Term::int(0));
        return (sum.equals(total(elsewhere) + change), false);
    }
    let (count, each) = (binder.length.greatest(Term::int(0)), body.interval());
    let bounded = count.scaled(&each.low).at_most(sum) & sum.at_most(count.scaled(&each.high));
    // Occurrences are counted of every value, and seldom in a sequence of known length.
    let is_short = binder.length.at_most(Term::int(SHORT)) & Term::bool(each.high > 1.into());
    (
        bounded & is_short.implies(sum.equals(binder.written_out(SHORT))),
        true,
    )
}

/// Facts about each pair of the sums, of which the first `related` were compared before.
pub(super) fn relate(sums: &[(Term, Binder)], related: usize) -> Vec<Term> {
    let mut facts = Vec::new();
    let probe = Symbol::position().term();
    let one = Term::int(1);
    for (at, &(a, first)) in sums.iter().enumerate().take(MOST_COMPARED).skip(related) {
        for &(b, second) in &sums[..at] {
            let shared = first.length.least(second.length);
            let agree = match first.at(probe) == second.at(probe) {
                true => Term::TRUE,
                false => Term::every(shared, |at| first.at(at).equals(second.at(at))),
            };
            let extends = |long: Term, own: Binder, short: Term, length: Term| {
                let by_one = own.length.equals(length + one) & Term::int(0).at_most(length);
                let grows = !own.at(probe).interval().low.is_negative();
                let longer = Term::bool(grows) & length.at_most(own.length);
                by_one.implies(long.equals(short + own.at(length)))
                    & longer.implies(short.at_most(long))
            };
            facts.push(agree.implies(Term::all([
                first.length.equals(second.length).implies(a.equals(b)),
                extends(a, first, b, second.length),
                extends(b, second, a, first.length),
            ])));
        }
    }
    facts
}
