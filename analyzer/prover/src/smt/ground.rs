//! Gives binders their meaning, through finitely many facts that are true of them.
//!
//! Every fact added here holds under every assignment, or only names a witness by a new symbol. So
//! a formula that is impossible with the facts is impossible without them.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigInt;
use num_traits::{One, Signed};
use rustc_hash::FxHashSet;

use super::codes::{self, Codes};
use super::script::Question;
use super::sums;
use crate::term::{Binder, BitOperator, Fold, Interval, Node, Symbol, Term};

/// How often the terms that instances bring are themselves used for instances.
const ROUNDS: usize = 2;
const MOST_INSTANCES: usize = 1500;
/// A binder over this many numbers at most is written out.
const WRITTEN_OUT: usize = 32;

/// A claim about each number below a length, and the instances that were made of it.
struct Universal {
    holds: Term,
    length: Term,
    binder: Binder,
    /// Where the variable is an argument: the symbol, the position, and the argument as a factor
    /// and an offset.
    patterns: Vec<(Symbol, usize, BigInt, Term)>,
    points: BTreeSet<Term>,
}

#[derive(Default)]
struct Grounder {
    facts: Vec<Term>,
    seen: FxHashSet<(Term, bool)>,
    explained: FxHashSet<Term>,
    universals: Vec<Universal>,
    arguments: BTreeMap<(Symbol, usize), BTreeSet<Term>>,
    witnesses: BTreeSet<Term>,
    sums: Vec<(Term, Binder)>,
    /// Present if the formula has numbers of sequences.
    codes: Option<Codes>,
    instances: usize,
}

/// The formula, with facts about the binders in the whole question.
pub(super) fn ground(question: &Question) -> Term {
    let mut grounder = Grounder {
        codes: codes::are_in(question.formula).then(Codes::default),
        ..Grounder::default()
    };
    grounder.add(question.formula, question.formula);
    (question.premises.iter()).for_each(|premise| grounder.visit(*premise, true));
    question
        .probes
        .iter()
        .for_each(|probe| grounder.visit_both(*probe));
    let mut related = 0;
    for round in 0..ROUNDS {
        grounder.relate_codes();
        grounder.instantiate();
        // Sums are compared once their own instances are there, and in time to get witnesses.
        let known = grounder.sums.clone();
        if round + 1 < ROUNDS {
            for fact in sums::relate(&known, related) {
                grounder.add(fact, fact);
            }
            related = known.len();
        }
    }
    if grounder.relate_codes() {
        grounder.instantiate();
    }
    Term::all(grounder.facts)
}

impl Grounder {
    /// Adds a fact, in which `news` is the part that may need facts of its own.
    fn add(&mut self, fact: Term, news: Term) {
        self.facts.push(fact);
        self.visit(news, true);
    }

    /// Says whether that gave any new fact.
    fn relate_codes(&mut self) -> bool {
        let facts = self.codes.as_mut().map(|it| it.relate(&self.arguments));
        let facts = facts.unwrap_or_default();
        facts.iter().for_each(|fact| self.add(*fact, *fact));
        !facts.is_empty()
    }

    fn visit_both(&mut self, term: Term) {
        self.visit(term, true);
        self.visit(term, false);
    }

    /// `wanted` says whether the formula gains by this term being true or by its being false.
    fn visit(&mut self, term: Term, wanted: bool) {
        if !self.seen.insert((term, wanted || !term.is_bool())) {
            return;
        }
        let node = term.node();
        match &*node {
            Node::Not(inner) => return self.visit(*inner, !wanted),
            Node::All(parts) => return parts.iter().for_each(|part| self.visit(*part, wanted)),
            Node::Choice(condition, a, b) => {
                self.visit_both(*condition);
                self.visit(*a, wanted);
                return self.visit(*b, wanted);
            }
            Node::Binder(binder) if binder.fold == Fold::Code => {
                let fact = self.codes.as_mut().map(|it| it.define(term, binder));
                return fact.into_iter().for_each(|fact| self.add(fact, fact));
            }
            Node::Binder(binder) => return self.explain(term, *binder, wanted),
            Node::Apply(symbol, arguments) => {
                for (at, argument) in arguments.iter().enumerate() {
                    let known = self.arguments.entry((*symbol, at)).or_default();
                    known.insert(*argument);
                }
            }
            Node::Bits(operator, a, b) => self.facts.push(bit_facts(term, *operator, *a, *b)),
            Node::Modulo(a, b) => {
                let zero = Term::int(0);
                self.facts.push(zero.at_most(term) & term.less(*b));
                self.facts.push(a.indexes(*b).implies(term.equals(*a)));
            }
            _ => {}
        }
        for child in node.children() {
            self.visit_both(child);
        }
    }

    fn explain(&mut self, term: Term, binder: Binder, wanted: bool) {
        let is_new = self.explained.insert(term);
        let length = binder.length;
        if self.codes.is_some() && binder.fold == Fold::Every && wanted {
            let equal = codes::of_equal(&binder);
            self.add(term.implies(equal), equal);
        }
        let most = &length.interval().high;
        if let Some(most) = usize::try_from(most).ok().filter(|it| *it <= WRITTEN_OUT) {
            let plain = binder.written_out(most);
            self.facts.push(term.equals(plain));
            return self.visit(plain, wanted);
        }
        self.visit(length, true);
        match binder.fold {
            Fold::Every if wanted => self.assume_each(term, length, binder),
            Fold::Every => {
                let witness = Symbol::int(Interval::new(0, most.clone())).term();
                self.witnesses.insert(witness);
                let fails = witness.less(length) & !binder.at(witness);
                self.add(term | fails, fails);
            }
            Fold::Prefix if is_new => {
                self.witnesses.insert(term);
                self.facts.push(term.at_most(length.greatest(Term::int(0))));
                let fails = term.less(length).implies(!binder.at(term));
                self.add(fails, fails);
                self.assume_each(Term::TRUE, term, binder);
            }
            Fold::Sum if is_new => {
                let (fact, is_basic) = sums::explain(term, binder);
                self.sums.extend(is_basic.then_some((term, binder)));
                self.add(fact, fact);
            }
            Fold::Prefix | Fold::Sum | Fold::Code => {}
        }
    }

    fn assume_each(&mut self, holds: Term, length: Term, binder: Binder) {
        let variable = Symbol::position().term();
        let mut patterns = Vec::new();
        binder.at(variable).walk(&mut |_, node| {
            if let Node::Apply(symbol, arguments) = node {
                for (at, argument) in arguments.iter().enumerate() {
                    let parts = argument.is_closed().then(|| argument.linear_in(variable));
                    if let Some((factor, offset)) = parts.flatten() {
                        patterns.push((*symbol, at, factor, offset));
                    }
                }
            }
            true
        });
        self.universals.push(Universal {
            holds,
            length,
            binder,
            patterns,
            points: BTreeSet::new(),
        });
    }

    /// Instantiates each universal, those in new instances too, at the terms that are known now.
    fn instantiate(&mut self) {
        let (arguments, witnesses) = (self.arguments.clone(), self.witnesses.clone());
        let mut next = 0;
        while let Some(universal) = self.universals.get_mut(next) {
            next += 1;
            let mut points = BTreeSet::new();
            for (symbol, at, factor, offset) in &universal.patterns {
                for argument in arguments.get(&(*symbol, *at)).into_iter().flatten() {
                    let distance = (*argument - *offset).scaled(&factor.signum());
                    points.insert(distance.quotient(Term::int(factor.abs())));
                }
            }
            if universal.patterns.is_empty() {
                points.extend(&witnesses);
            }
            if points.is_empty() && universal.points.is_empty() {
                points.extend([Term::int(0), universal.length - Term::int(1)]);
            }
            let fresh: Vec<Term> = points.difference(&universal.points).copied().collect();
            universal.points.extend(&fresh);
            let (holds, length, binder) = (universal.holds, universal.length, universal.binder);
            if self.instances < MOST_INSTANCES {
                self.facts.extend(chain_facts(universal, &points));
            }
            for point in fresh {
                let inside = point.indexes(length);
                if inside != Term::FALSE && self.instances < MOST_INSTANCES {
                    self.instances += 1;
                    let instance = inside.implies(binder.at(point));
                    self.add(holds.implies(instance), instance);
                }
            }
        }
    }
}

/// What follows by induction when the universal compares each element with the next.
fn chain_facts(universal: &Universal, points: &BTreeSet<Term>) -> Vec<Term> {
    /// The facts are quadratic in number.
    const MOST_POINTS: usize = 12;
    let variable = Symbol::position().term();
    let one = Term::int(1);
    let Some(slack) = universal.binder.at(variable).as_inequality() else {
        return Vec::new();
    };
    let [first, second] = &slack.terms[..] else {
        return Vec::new();
    };
    let link = [(first, second), (second, first)]
        .into_iter()
        .find(|(this, next)| {
            this.1.abs().is_one()
                && next.1 == -&this.1
                && this.0.replace(variable, variable + one) == next.0
        });
    let Some(((element, sign), _)) = link.filter(|_| points.len() <= MOST_POINTS) else {
        return Vec::new();
    };
    let value = |at: Term| element.replace(variable, at).scaled(sign);
    let pairs = points
        .iter()
        .flat_map(|a| points.iter().map(move |b| (*a, *b)));
    let facts = pairs.map(|(a, b)| {
        let inside = a.indexes(b) & b.at_most(universal.length);
        let ordered = (value(a) + (b - a).scaled(&slack.offset)).at_most(value(b));
        (universal.holds & inside).implies(ordered)
    });
    facts.collect()
}

/// What the integer encoding can know of a bitwise operation.
fn bit_facts(term: Term, operator: BitOperator, a: Term, b: Term) -> Term {
    let masked = |value: Term, mask: Term| value.masked(&mask.as_int()?);
    let common = match operator {
        BitOperator::And => term.scaled(&2.into()),
        BitOperator::Or => (a + b - term).scaled(&2.into()),
        BitOperator::Xor => a + b - term,
    };
    if let Some(exact) = masked(a, b).or_else(|| masked(b, a)) {
        return common.equals(exact + exact);
    }
    let zero = Term::int(0);
    let within = |x: Term| {
        zero.at_most(x)
            .implies(zero.at_most(common) & common.at_most(x + x))
    };
    within(a) & within(b) & a.equals(b).implies(common.equals(a + a))
}
