//! The product of a step function with the automata of a policy, as a graph with conditions.

use orhalt_certificate::Policy;
use orhalt_certificate::automaton::Automaton;
use orhalt_certificate::circuit::{Bit, Circuit};
use orhalt_certificate::policy::Frame;
use orhalt_certificate::step::Step;

/// The location of every run at every step. The others are the states of each automaton in turn.
pub const EVERYWHERE: usize = 0;

pub struct Product {
    /// The position of the requirement to which each location belongs.
    pub owners: Vec<Option<usize>>,
    pub arcs: Vec<Arc>,
    /// Where the start leads.
    pub starts: Vec<Target>,
}

pub struct Arc {
    pub source: usize,
    pub guard: Bit,
    pub target: Target,
    pub is_accepting: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Location(usize),
    /// The requirement at this position is broken.
    Breach(usize),
    /// The step has the fault at this position.
    Fault(usize),
}

impl Product {
    pub fn new(circuit: &mut Circuit, policy: &Policy, step: &Step) -> Self {
        let everywhere = |guard, target| Arc {
            source: EVERYWHERE,
            guard,
            target,
            is_accepting: false,
        };
        let faults = step.faults.iter().enumerate();
        let mut this = Self {
            owners: vec![None],
            arcs: Vec::from_iter(faults.map(|(at, it)| everywhere(it.1, Target::Fault(at)))),
            starts: vec![Target::Location(EVERYWHERE)],
        };
        this.arcs
            .push(everywhere(Bit::TRUE, Target::Location(EVERYWHERE)));
        for (owner, (_, automaton)) in policy.requirements.iter().enumerate() {
            let first = this.owners.len();
            this.owners
                .extend(automaton.edges.iter().map(|_| Some(owner)));
            let at_start = automaton.truths(circuit, Frame::still(&policy.start()));
            let atoms = automaton.truths(circuit, step.frame());
            for (state, edges) in automaton.edges.iter().enumerate() {
                for edge in edges {
                    let target = (edge.target)
                        .map_or(Target::Breach(owner), |it| Target::Location(first + it));
                    if state == 0 && edge.is_taken(circuit, &at_start) == Bit::TRUE {
                        this.starts.push(target);
                    }
                    this.arcs.push(Arc {
                        source: first + state,
                        guard: edge.is_taken(circuit, &atoms),
                        target,
                        is_accepting: edge.is_accepting,
                    });
                }
            }
        }
        this.arcs.retain(|it| it.guard != Bit::FALSE);
        this
    }
}

/// Whether a run can break the formula only by going on for ever: an accepting edge lies on a cycle.
pub fn is_liveness(automaton: &Automaton) -> bool {
    let leads_back = |source: usize, target: usize| {
        let (mut is_seen, mut open) = (vec![false; automaton.edges.len()], vec![target]);
        while let Some(at) = open.pop() {
            if !std::mem::replace(&mut is_seen[at], true) {
                open.extend(automaton.edges[at].iter().filter_map(|it| it.target));
            }
        }
        is_seen[source]
    };
    automaton.edges.iter().enumerate().any(|(source, edges)| {
        let accepting = edges.iter().filter(|it| it.is_accepting);
        (accepting.filter_map(|it| it.target)).any(|target| leads_back(source, target))
    })
}
impl Arc {
    pub fn location(&self) -> Option<usize> {
        match self.target {
            Target::Location(at) => Some(at),
            _ => None,
        }
    }
}
