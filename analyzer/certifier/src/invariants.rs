//! Finds what holds at each location: all guesses are supposed, and those that a step breaks are dropped.

use std::collections::BTreeSet;
use std::slice;

use orhalt_certificate::Policy;
use orhalt_certificate::circuit::Bit;
use orhalt_certificate::policy::{Block, Frame, Sort};
use orhalt_certificate::step::Step;
use orhalt_certificate::word::{self, Word};

use crate::guesses;
use crate::product::{Arc, EVERYWHERE, Product, Target};
use crate::sat::{Answer, Model, Sat};

/// The most facts, the most that are paired with each other, and the most rows of a table.
const MOST_FACTS: usize = 300;
const MOST_PAIRED: usize = 50;
const MOST_ROWS: usize = 400;

/// Which guesses are tried. Each has those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// The policy's own conditions, and the values of the modes.
    Policy,
    /// The machine's conditions and comparisons of the numbers, and all of those in each mode.
    Modes,
    /// Any two of them, and tables of all the states that are reached.
    Tables,
}

/// A condition on one state.
#[derive(Clone)]
pub struct Claim {
    pub text: String,
    /// At the start, before the step, and after it.
    pub bits: [Bit; 3],
    /// The variables and the number of rows of a table, which grows where another claim is dropped.
    table: Option<(Vec<usize>, usize)>,
}

/// The claims that hold at each location.
pub struct Invariants(pub Vec<Vec<Claim>>);

pub struct Context<'a> {
    pub sat: Sat,
    pub policy: &'a Policy,
    pub step: &'a Step,
    pub product: &'a Product,
}

impl Context<'_> {
    /// The value of an expression at the start, before the step and after it.
    pub fn values(&mut self, text: &str, sort: Sort) -> Option<[Word; 3]> {
        let expression = self
            .policy
            .expression(text)
            .ok()
            .filter(|it| it.sort == sort)?;
        let frames = [&self.policy.start(), &self.step.before, &self.step.after];
        Some(frames.map(|it| expression.value(&mut self.sat.circuit, Frame::still(it))))
    }

    pub fn claim(&mut self, text: &str) -> Option<Claim> {
        let bits = self.values(text, Sort::Condition)?.map(|it| it[0]);
        let (text, table) = (text.to_owned(), None);
        Some(Claim { text, bits, table })
    }

    /// Those of the texts that are conditions and say something new, each with its negation.
    pub fn facts(
        &mut self,
        texts: impl IntoIterator<Item = String>,
        seen: &mut BTreeSet<usize>,
    ) -> Vec<Claim> {
        let claims = texts.into_iter().filter_map(|it| self.claim(&it));
        let new = claims.filter(|it| it.bits[1].gate() != 0 && seen.insert(it.bits[1].gate()));
        let both = new.take(MOST_FACTS).flat_map(|it| {
            let (text, bits, table) = (format!("!({})", it.text), it.bits.map(|it| !it), None);
            [it, Claim { text, bits, table }]
        });
        both.collect()
    }

    fn either(&mut self, a: &Claim, b: &Claim) -> Claim {
        Claim {
            text: format!("{} || {}", a.text, b.text),
            bits: [0, 1, 2].map(|at| self.sat.circuit.or(a.bits[at], b.bits[at])),
            table: None,
        }
    }

    /// The simplest come first. `hints` are the machine's guesses.
    fn guesses(&mut self, tier: Tier, hints: &[String]) -> Vec<Claim> {
        let (policy, seen) = (self.policy, &mut BTreeSet::new());
        let never = self.claim("false").expect("it is a condition");
        let modes = self.facts(guesses::modes(policy).concat(), seen);
        let mut facts = self.facts(guesses::of_policy(policy), seen);
        if tier >= Tier::Modes {
            facts.extend(self.facts([hints, &guesses::comparisons(policy)].concat(), seen));
        }
        let mut all = [slice::from_ref(&never), &modes, &facts].concat();
        let paired = match tier {
            Tier::Policy => 0,
            Tier::Modes => modes.len().min(2 * MOST_PAIRED),
            Tier::Tables => (modes.len() + facts.len()).min(2 * MOST_PAIRED),
        };
        let plain = all.len();
        for first in 1..=paired {
            for second in first + 1..plain {
                let (a, b) = (all[first].clone(), all[second].clone());
                all.push(self.either(&a, &b));
            }
        }
        all.retain(|it| it.bits[1] != Bit::TRUE);
        if tier == Tier::Tables {
            let state = Vec::from_iter(policy.within(Block::State));
            let modes = Vec::from_iter(
                state
                    .iter()
                    .copied()
                    .filter(|it| policy.variables[*it].sort != Sort::Number),
            );
            let tables = [modes, state].into_iter().filter(|it| !it.is_empty());
            all.extend(tables.map(|it| Claim {
                table: Some((it, 0)),
                ..never.clone()
            }));
        }
        all
    }

    /// The claim as it must be for a state that breaks it, if there is one to keep.
    fn widened(&mut self, claim: Claim, value: &dyn Fn(usize) -> i128) -> Option<Claim> {
        let (variables, rows) = claim.table.clone().filter(|it| it.1 < MOST_ROWS)?;
        let row = Vec::from_iter(variables.iter().map(|at| {
            let variable = &self.policy.variables[*at];
            format!(
                "{} == {}",
                variable.name,
                guesses::constant(self.policy, variable.sort, value(*at))
            )
        }));
        let (row, table) = (self.claim(&row.join(" && "))?, Some((variables, rows + 1)));
        Some(Claim {
            table,
            ..self.either(&claim, &row)
        })
    }

    fn admit(
        &mut self,
        claims: &mut Vec<Claim>,
        holds: impl Fn(&Claim) -> bool,
        value: &dyn Fn(usize) -> i128,
    ) {
        let kept = std::mem::take(claims).into_iter();
        claims.extend(kept.filter_map(|it| {
            if holds(&it) {
                Some(it)
            } else {
                self.widened(it, value)
            }
        }));
    }
}

impl Invariants {
    pub fn infer(context: &mut Context<'_>, tier: Tier, hints: &[String]) -> Self {
        let (product, guesses) = (context.product, context.guesses(tier, hints));
        let mut this = Self(vec![guesses; product.owners.len()]);
        let start = context.policy.start();
        for target in &product.starts {
            if let Target::Location(at) = target {
                let value = |at: usize| word::value(&start[at]).unwrap_or_default();
                context.admit(&mut this.0[*at], |it| it.bits[0] == Bit::TRUE, &value);
            }
        }
        this.settle(context, |it| it.source == EVERYWHERE);
        let known = BTreeSet::from_iter(this.0[EVERYWHERE].iter().map(|it| it.bits[1]));
        for claims in &mut this.0[1..] {
            claims.retain(|it| !known.contains(&it.bits[1]) || it.table.is_some());
        }
        this.settle(context, |it| it.source != EVERYWHERE);
        this
    }

    /// What is known of a step from a location.
    pub fn premises(&self, context: &Context<'_>, source: usize) -> Vec<Bit> {
        let own = self.0[source].iter().filter(|_| source != EVERYWHERE);
        let claims = self.0[EVERYWHERE].iter().chain(own).map(|it| it.bits[1]);
        claims.chain([context.step.is_admitted]).collect()
    }

    fn settle(&mut self, context: &mut Context<'_>, is_wanted: fn(&Arc) -> bool) {
        let arcs = Vec::from_iter(context.product.arcs.iter().filter(|it| is_wanted(it)));
        let mut pending = BTreeSet::from_iter(0..arcs.len());
        while let Some(at) = pending.pop_first() {
            if let Some(target) = arcs[at].location()
                && self.weaken(context, arcs[at], target)
            {
                pending
                    .extend((0..arcs.len()).filter(|it| *it == at || arcs[*it].source == target));
            }
        }
    }

    /// Says whether a step along the arc broke some claim about its target.
    fn weaken(&mut self, context: &mut Context<'_>, arc: &Arc, target: usize) -> bool {
        let mut premises = self.premises(context, arc.source);
        premises.push(arc.guard);
        let claims = &mut self.0[target];
        let breaks = Vec::from_iter(claims.iter().map(|it| !it.bits[2]));
        let mut admit = |context: &mut Context<'_>, model: Model| {
            let after = &context.step.after;
            context.admit(claims, |it| model.holds(it.bits[2]), &|at| {
                model.value(&after[at])
            });
        };
        match context.sat.ask(&premises, &breaks) {
            Answer::Impossible => return false,
            Answer::Possible(model) => admit(context, model),
            // One that is too hard to judge on its own is dropped.
            Answer::Unknown => {
                let mut hard = BTreeSet::new();
                for own in &breaks {
                    match context.sat.ask(&premises, &[*own]) {
                        Answer::Impossible => {}
                        Answer::Possible(model) => {
                            admit(context, model);
                            return true;
                        }
                        Answer::Unknown => drop(hard.insert(*own)),
                    }
                }
                claims.retain(|it| !hard.contains(&!it.bits[2]));
                return !hard.is_empty();
            }
        }
        true
    }

    /// Keeps only the claims that rule out these goals, each from its location, and those that
    /// they need in turn.
    pub fn trim(&mut self, context: &mut Context<'_>, mut goals: Vec<(usize, [Bit; 2])>) {
        let mut needed = BTreeSet::new();
        while let Some((source, [guard, breach])) = goals.pop() {
            let own = (0..self.0[source].len())
                .filter(|_| source != EVERYWHERE)
                .map(|at| (source, at));
            let mut all = Vec::from_iter(
                (0..self.0[EVERYWHERE].len())
                    .map(|at| (EVERYWHERE, at))
                    .chain(own),
            );
            all.sort_by_key(|it| (!needed.contains(it), self.0[it.0][it.1].text.len()));
            let premises = Vec::from_iter(
                all.iter()
                    .map(|(location, at)| self.0[*location][*at].bits[1]),
            );
            for used in context
                .sat
                .core(&[context.step.is_admitted, guard, breach], &premises)
            {
                let (location, at) = all[used];
                if needed.insert((location, at)) {
                    let entries = context
                        .product
                        .arcs
                        .iter()
                        .filter(|it| it.location() == Some(location));
                    goals.extend(
                        entries.map(|it| (it.source, [it.guard, !self.0[location][at].bits[2]])),
                    );
                }
            }
        }
        for (location, claims) in self.0.iter_mut().enumerate() {
            let mut positions = 0..;
            claims.retain(|_| {
                positions
                    .next()
                    .is_some_and(|at| needed.contains(&(location, at)))
            });
        }
    }

    pub fn text(&self, location: usize) -> String {
        let claims = Vec::from_iter(self.0[location].iter().map(|it| format!("({})", it.text)));
        if claims.is_empty() {
            "true".to_owned()
        } else {
            claims.join(" && ")
        }
    }
}
