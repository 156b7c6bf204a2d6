//! Looks for a shortest run that breaks the policy, by unrolling the product.

use orhalt_certificate::Policy;
use orhalt_certificate::circuit::{Bit, Circuit};
use orhalt_certificate::step::Step;
use orhalt_certificate::word::Word;

use crate::product::{Product, Target};
use crate::sat::{Answer, Model, Sat};

/// The most steps of a run that ends in a breach, and of one that ends in a cycle.
const LONGEST: usize = 300;
pub const LONGEST_CYCLE: usize = 40;
const MOST_GATES: usize = 400_000;
const MOST_TICKS: i64 = 120_000_000;

/// A run from the start.
pub struct Run {
    /// Each variable, at the start and after each step.
    pub values: Vec<Vec<i128>>,
    pub end: End,
}

pub enum End {
    /// Its last step has this target.
    At(Target),
    /// The steps after this many repeat for ever, and break the requirement at this position.
    Cycle(usize, usize),
}

struct Unrolling<'a> {
    sat: Sat,
    template: &'a Circuit,
    /// The positions of the gates that a step needs, in order.
    cone: Vec<usize>,
    step: &'a Step,
    product: &'a Product,
    values: Vec<Vec<Word>>,
    is_admitted: Bit,
    /// Whether the run can be at each location.
    is_at: Vec<Bit>,
    /// For each state so far, whether the cycle starts there; and the values of the one that does.
    openings: Vec<Bit>,
    opening: Vec<Word>,
    /// For each location that an accepting arc leads to: where the run can be, if it was there then.
    returns: Vec<(usize, Vec<Bit>)>,
}

/// The run, or else the most steps for which there is none. `template` has the step and the product.
pub fn find(
    template: &Circuit,
    policy: &Policy,
    step: &Step,
    product: &Product,
) -> Result<Run, usize> {
    let mut unrolling = Unrolling::new(template, policy, step, product);
    if let Some(target) = product
        .starts
        .iter()
        .find(|it| !matches!(it, Target::Location(_)))
    {
        let values = vec![Vec::from_iter(policy.variables.iter().map(|it| it.initial))];
        return Ok(Run {
            values,
            end: End::At(*target),
        });
    }
    for depth in 0..LONGEST {
        let ends = unrolling.extend(depth < LONGEST_CYCLE);
        let (sat, any) = (
            &mut unrolling.sat,
            Vec::from_iter(ends.iter().map(|it| it.0)),
        );
        match sat.ask(&[unrolling.is_admitted], &any) {
            Answer::Possible(model) => return Ok(unrolling.run(&model, ends)),
            Answer::Impossible
                if sat.circuit.gates().len() < MOST_GATES && sat.ticks() < MOST_TICKS => {}
            Answer::Impossible => return Err(depth + 1),
            Answer::Unknown => return Err(depth),
        }
    }
    Err(LONGEST)
}

impl<'a> Unrolling<'a> {
    fn new(template: &'a Circuit, policy: &Policy, step: &'a Step, product: &'a Product) -> Self {
        let mut is_needed = vec![false; template.gates().len()];
        let guards = product.arcs.iter().map(|it| it.guard);
        for root in step
            .after
            .concat()
            .into_iter()
            .chain(guards)
            .chain([step.is_admitted])
        {
            is_needed[root.gate()] = true;
        }
        for (at, gate) in template.gates().iter().enumerate().rev() {
            if let (true, Some(operands)) = (is_needed[at], gate) {
                operands.iter().for_each(|it| is_needed[it.gate()] = true);
            }
        }
        let locations = 0..product.owners.len();
        let is_entered = |at: &usize| {
            product
                .arcs
                .iter()
                .any(|it| it.is_accepting && it.location() == Some(*at))
        };
        Self {
            sat: Sat::new(Circuit::default()),
            template,
            cone: (1..is_needed.len()).filter(|at| is_needed[*at]).collect(),
            step,
            product,
            values: vec![policy.start()],
            is_admitted: Bit::TRUE,
            is_at: Vec::from_iter(
                locations
                    .clone()
                    .map(|it| Bit::of(product.starts.contains(&Target::Location(it)))),
            ),
            openings: Vec::new(),
            opening: policy.start(),
            returns: Vec::from_iter(
                locations
                    .clone()
                    .filter(is_entered)
                    .map(|it| (it, vec![Bit::FALSE; locations.len()])),
            ),
        }
    }

    /// Takes a step. Gives each way in which the run may end with it.
    fn extend(&mut self, with_cycles: bool) -> Vec<(Bit, End)> {
        let (circuit, before) = (&mut self.sat.circuit, &self.values[self.values.len() - 1]);
        let mut copies = vec![None; self.template.gates().len()];
        for (own, value) in self.step.before.concat().into_iter().zip(before.concat()) {
            copies[own.gate()] = Some(value);
        }
        copies[0] = Some(Bit::FALSE);
        let copy = |copies: &[Option<Bit>], bit: Bit| {
            copies[bit.gate()]
                .expect("it is in the cone")
                .negated_if(bit.is_negated())
        };
        for &at in &self.cone {
            copies[at] = copies[at].or_else(|| {
                Some(match self.template.gates()[at] {
                    Some([a, b, c]) => {
                        circuit.choose(copy(&copies, a), copy(&copies, b), copy(&copies, c))
                    }
                    None => circuit.input(),
                })
            });
        }
        let after = Vec::from_iter(
            self.step
                .after
                .iter()
                .map(|word| Vec::from_iter(word.iter().map(|it| copy(&copies, *it)))),
        );
        self.is_admitted = circuit.and(self.is_admitted, copy(&copies, self.step.is_admitted));
        let arcs = Vec::from_iter(
            self.product
                .arcs
                .iter()
                .map(|it| (it, copy(&copies, it.guard))),
        );
        let advance = |circuit: &mut Circuit, is_at: &[Bit]| {
            let mut next = vec![Bit::FALSE; is_at.len()];
            for (arc, guard) in &arcs {
                if let Some(target) = arc.location() {
                    let is_taken = circuit.and(is_at[arc.source], *guard);
                    next[target] = circuit.or(next[target], is_taken);
                }
            }
            next
        };

        let breaches = arcs.iter().filter(|(arc, _)| arc.location().is_none());
        let mut ends = Vec::from_iter(breaches.map(|(arc, guard)| {
            (
                circuit.and(self.is_at[arc.source], *guard),
                End::At(arc.target),
            )
        }));
        if with_cycles && !self.returns.is_empty() {
            let choice = [!circuit.any(self.openings.iter().copied()), circuit.input()];
            let opens = circuit.all(choice);
            self.openings.push(opens);
            self.opening = Vec::from_iter(
                before
                    .iter()
                    .zip(&self.opening)
                    .map(|(new, old)| circuit.select(opens, new, old)),
            );
            let is_back = circuit.equal(&after.concat(), &self.opening.concat());
            for (home, is_at) in &mut self.returns {
                is_at[*home] = circuit.choose(opens, self.is_at[*home], is_at[*home]);
                for (arc, guard) in arcs
                    .iter()
                    .filter(|(it, _)| it.is_accepting && it.location() == Some(*home))
                {
                    let owner = self.product.owners[*home].unwrap_or_default();
                    ends.push((
                        circuit.all([is_at[arc.source], *guard, is_back]),
                        End::Cycle(0, owner),
                    ));
                }
                *is_at = advance(circuit, is_at);
            }
        }
        self.is_at = advance(circuit, &self.is_at);
        self.values.push(after);
        ends
    }

    fn run(&self, model: &Model, ends: Vec<(Bit, End)>) -> Run {
        let end = ends
            .into_iter()
            .find(|it| model.holds(it.0))
            .expect("one of them was asked for")
            .1;
        let opening = self.openings.iter().position(|it| model.holds(*it));
        Run {
            values: Vec::from_iter(
                self.values
                    .iter()
                    .map(|row| row.iter().map(|it| model.value(it)).collect()),
            ),
            end: match end {
                End::Cycle(_, owner) => End::Cycle(opening.unwrap_or_default(), owner),
                end => end,
            },
        }
    }
}
