//! The model checker: finds the witness that a step function meets a policy, or a run that does not.

use orhalt_certificate::Policy;
use orhalt_certificate::automaton::Automaton;
use orhalt_certificate::circuit::{Bit, Circuit};
use orhalt_certificate::condition::is_lower;
use orhalt_certificate::policy::Sort;
use orhalt_certificate::step::Step;

use crate::binding::Binding;
use crate::invariants::{Context, Invariants, Tier};
use crate::product::{Product, Target, is_liveness};
use crate::runs::{self, End, Run};
use crate::sat::{Answer, Sat};
use crate::{Failure, FailureKind, ranks};

pub struct Search<'a> {
    binding: &'a Binding<'a>,
    /// Whose step it is, for messages.
    subject: &'static str,
    circuit: &'a Circuit,
    step: &'a Step,
    hints: Vec<String>,
}

/// What some invariants leave open.
enum Gap {
    /// A step to this target, with the variables before and after it if the solver found one.
    Step(Target, Option<[Vec<i128>; 2]>),
    /// The requirement at this position has no rank.
    Rank(usize),
}

impl<'a> Search<'a> {
    pub fn new(
        binding: &'a Binding<'a>,
        subject: &'static str,
        circuit: &'a Circuit,
        step: &'a Step,
    ) -> Self {
        let hints = binding.machine.guesses();
        Self {
            binding,
            subject,
            circuit,
            step,
            hints,
        }
    }

    /// Its text.
    pub fn witness(&self) -> Result<String, Failure> {
        let (policy, mut circuit) = (self.binding.policy, self.circuit.clone());
        let product = Product::new(&mut circuit, policy, self.step);
        let prove = |tier| self.prove(policy, &circuit, &product, tier);
        // The last tier is costly, and most policies that need it are just broken.
        if let Ok(witness) = prove(Tier::Policy).or_else(|_| prove(Tier::Modes)) {
            return Ok(witness);
        }
        match runs::find(&circuit, policy, self.step, &product) {
            Ok(run) => Err(self.refutation(&run)),
            Err(depth) => prove(Tier::Tables).map_err(|gap| self.undecided(&gap, depth)),
        }
    }

    /// Refuses a policy that no step keeps to, or whose liveness no endless and fair run could break.
    pub fn expect_runs(&self) -> Result<(), Failure> {
        let (policy, mut circuit) = (self.binding.policy, self.circuit.clone());
        let is_start = circuit.equal(&self.step.before.concat(), &policy.start().concat());
        if Sat::new(circuit.clone()).refutes(&[is_start, self.step.is_admitted]) {
            return Err(Failure::new(
                FailureKind::Vacuous,
                "the assumptions allow no first step",
            ));
        }
        let Some((claim, _)) = policy.requirements.iter().find(|it| is_liveness(&it.1)) else {
            return Ok(());
        };
        let mut ending = policy.clone();
        let never = policy.expression("F false").expect("it is a formula");
        let automaton = Automaton::against(&never, &policy.fairness).expect("it is small");
        ending.requirements = vec![(claim.clone(), automaton)];
        let product = Product::new(&mut circuit, &ending, self.step);
        if runs::find(&circuit, &ending, self.step, &product).is_ok()
            || self
                .prove(&ending, &circuit, &product, Tier::Modes)
                .is_err()
        {
            return Ok(());
        }
        let message = format!(
            "`{}` says nothing, because no endless run of {} keeps to the assumptions and is fair",
            claim.name, self.subject
        );
        let help = "each `fair` must be able to recur; for a clock, write `now > old(now) || now == u64::MAX`";
        Err(Failure::new(FailureKind::Vacuous, message)
            .at(claim.position)
            .help(help))
    }

    fn prove(
        &self,
        policy: &Policy,
        circuit: &Circuit,
        product: &Product,
        tier: Tier,
    ) -> Result<String, Gap> {
        if let Some(target) = product
            .starts
            .iter()
            .find(|it| !matches!(it, Target::Location(_)))
        {
            return Err(Gap::Step(*target, None));
        }
        let (sat, step) = (Sat::new(circuit.clone()), self.step);
        let context = &mut Context {
            sat,
            policy,
            step,
            product,
        };
        let mut invariants = Invariants::infer(context, tier, &self.hints);
        for arc in product.arcs.iter().filter(|it| it.location().is_none()) {
            let premises = invariants.premises(context, arc.source);
            let example = match context.sat.ask(&premises, &[arc.guard]) {
                Answer::Impossible => continue,
                Answer::Possible(model) => Some(
                    [&step.before, &step.after]
                        .map(|row| row.iter().map(|it| model.value(it)).collect()),
                ),
                Answer::Unknown => None,
            };
            return Err(Gap::Step(arc.target, example));
        }
        let mut ranks = vec![Vec::new()];
        for owner in 0..policy.requirements.len() {
            ranks.extend(
                ranks::find(context, &invariants, owner, &self.hints).ok_or(Gap::Rank(owner))?,
            );
        }

        let mut goals = Vec::new();
        for arc in &product.arcs {
            let is_wrong = arc.location().map_or(Bit::TRUE, |target| {
                let [before, after] = [(arc.source, 1), (target, 2)].map(|(location, at)| {
                    let each = ranks[location]
                        .iter()
                        .filter_map(|it| context.values(it, Sort::Number));
                    Vec::from_iter(each.map(|values| values[at].clone()))
                });
                !is_lower(&mut context.sat.circuit, &after, &before, !arc.is_accepting)
            });
            goals.push((arc.source, [arc.guard, is_wrong]));
        }
        invariants.trim(context, goals);
        let lines = ranks.iter().enumerate();
        Ok(String::from_iter(lines.map(|(at, rank)| {
            [&[invariants.text(at)], &rank[..]].concat().join(", ") + ";\n"
        })))
    }

    /// What goes wrong at a target, and the place in the policy for it.
    fn breach(&self, target: Target) -> (String, Option<usize>) {
        match target {
            Target::Fault(at) => (self.step.faults[at].0.clone(), None),
            Target::Breach(at) | Target::Location(at) => {
                let claim = &self.binding.policy.requirements[at].0;
                (format!("breaks `{}`", claim.name), Some(claim.position))
            }
        }
    }

    fn refutation(&self, run: &Run) -> Failure {
        let (what, position) = self.breach(match run.end {
            End::At(target) => target,
            End::Cycle(_, owner) => Target::Breach(owner),
        });
        let help = match run.end {
            End::At(Target::Fault(_)) => "no step may do that, whatever the policy requires",
            End::At(_) => "fix it, or rule this run out with an `assume` in the policy",
            End::Cycle(..) => "fix it, or rule this run out with a `fair` in the policy",
        };
        Failure {
            position,
            note: Some(format!(
                "this scenario shows it:\n{}",
                self.binding.scenario(run)
            )),
            ..Failure::new(FailureKind::Refuted, format!("{} {what}", self.subject)).help(help)
        }
    }

    fn undecided(&self, gap: &Gap, depth: usize) -> Failure {
        let ((what, position), note, help) = match gap {
            Gap::Step(target, example) => (
                self.breach(*target),
                example.as_ref().map(|[before, after]| {
                    let (state, line) =
                        (self.binding.state(before), self.binding.line(before, after));
                    format!(
                        "no invariant was found that rules out this step, from {state}:\n{line}"
                    )
                }),
                "if that state cannot be reached, say why with an `assert` in the machine",
            ),
            Gap::Rank(owner) => (
                self.breach(Target::Breach(*owner)),
                Some("no ranking function was found".to_owned()),
                "say with a `fair` what must happen again and again",
            ),
        };
        let depth = match gap {
            Gap::Step(..) => depth,
            Gap::Rank(_) => depth.min(runs::LONGEST_CYCLE),
        };
        let message = format!(
            "cannot rule out that {} {what}, although no run of up to {depth} steps was found",
            self.subject
        );
        Failure {
            position,
            note,
            ..Failure::new(FailureKind::Undecided, message).help(help)
        }
    }
}
