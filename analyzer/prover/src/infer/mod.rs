//! Finds loop invariants.
//!
//! Guesses are mined from the goal and the code, tried on sample runs, and then proved by induction.
//! Only that last step, in [`induction`], has to be right: a bad guess costs time and nothing else.

mod gather;
mod guards;
mod induction;
mod mine;
mod parts;
mod sample;
mod shape;
mod templates;
mod view;

pub use induction::Invariants;

use crate::execute::Trace;
use crate::smt::{Effort, Oracle};
use crate::term::{Substitution, Symbol, Term};
use guards::Learner;
use mine::Miner;
use sample::Samples;
use shape::Tier;

/// Invariants under which no case is possible, or else all that were found.
///
/// `switches` gives each lemma's switch its value.
pub fn infer<'t>(
    oracle: &mut Oracle<'_>,
    trace: &'t Trace,
    switches: &Substitution,
    cases: &[Term],
) -> Invariants<'t> {
    let mut known = Invariants::none(&trace.loops, switches.clone());
    let failure = Term::any(cases.iter().copied());
    let loops = known.loops_behind(failure);
    if loops.is_empty() {
        return known;
    }
    log::trace!("to rule out: {cases:#?}");
    let mut samples = Samples::take(&trace.loops, &loops, switches, failure);
    // No invariant rules out what a run has done, but a plain one may narrow down the cause.
    let last = if samples.has_failed {
        Tier::Plain
    } else {
        Tier::Code
    };
    let (mut learner, mut size) = (Learner::default(), 0);
    let mut earlier = vec![Vec::new(); trace.loops.len()];
    let variables = [Symbol::position(), Symbol::position()];
    for tier in [Tier::Plain, Tier::Goal, Tier::Code] {
        let mut hoped = known.clone();
        let mut miner = Miner::new(trace, switches, cases, variables, tier);
        // A loop's guesses are what is wished of the loops inside it and before it.
        for &at in loops.iter().rev() {
            let mined = miner.mine(at, &earlier[at]);
            let mut claims = learner.learn(&mut samples, at, &mined);
            claims.retain(|it| {
                it.shape
                    .close(it.guard)
                    .symbols()
                    .into_iter()
                    .any(|it| trace.loops[at].owns(it))
            });
            log::trace!("{tier:?} guesses for loop {at}: {claims:#?}");
            miner.pass_on(at, &claims);
            if tier == Tier::Goal {
                earlier[at].clone_from(&claims);
            }
            hoped.add(at, claims);
        }
        let is_new = std::mem::replace(&mut size, hoped.len()) != size;
        let hoped = match tier {
            _ if !is_new => None,
            Tier::Plain => Some(hoped),
            _ => hoped.narrow(oracle, cases),
        };
        if let Some(hoped) = hoped {
            known = hoped.prove(oracle);
            let effort = if tier == Tier::Plain {
                Effort::Light
            } else {
                Effort::Full
            };
            if !samples.has_failed && known.first_possible(oracle, cases, effort).is_none() {
                return known;
            }
        }
        if tier == last {
            break;
        }
    }
    known
}
