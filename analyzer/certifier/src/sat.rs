//! Asks CaDiCaL about the bits of a circuit that keeps growing.

use cadical_sys::{CaDiCal, Status};
use orhalt_certificate::circuit::{Bit, Circuit, Literal, definition};
use orhalt_certificate::word;

/// The most work for one question, and for all about one circuit. CaDiCaL's ticks count accesses to
/// memory, so answers repeat.
const TICKS: i32 = 30_000_000;
const ALL_TICKS: i64 = 400_000_000;

pub struct Sat {
    pub circuit: Circuit,
    solver: CaDiCal,
    /// The variable of each gate that the solver has. That of the first, which is false, is 0.
    variables: Vec<Option<Literal>>,
    count: Literal,
}

/// The value of each gate that there was.
pub struct Model(Vec<bool>);

pub enum Answer {
    Possible(Model),
    Impossible,
    Unknown,
}

/// As CaDiCaL numbers it.
pub fn dimacs(literal: Literal) -> i32 {
    (literal as i32 / 2 + 1) * if literal.is_multiple_of(2) { 1 } else { -1 }
}

pub fn solver() -> CaDiCal {
    let mut solver = CaDiCal::new();
    // It must add no variables, and should prefer small numbers.
    solver.set("factor", 0);
    solver.set("phase", 0);
    solver
}

fn add(solver: &mut CaDiCal, clause: &[Literal]) {
    (clause.iter().map(|it| dimacs(*it)).chain([0])).for_each(|it| solver.add(it));
}

impl Model {
    pub fn holds(&self, bit: Bit) -> bool {
        self.0[bit.gate()] != bit.is_negated()
    }

    pub fn value(&self, word: &[Bit]) -> i128 {
        let bits = Vec::from_iter(word.iter().map(|it| Bit::of(self.holds(*it))));
        word::value(&bits).expect("they are constant")
    }
}

impl Sat {
    pub fn new(circuit: Circuit) -> Self {
        let mut solver = solver();
        add(&mut solver, &[1]);
        Self {
            circuit,
            solver,
            variables: vec![Some(0)],
            count: 0,
        }
    }

    fn known(&self, bit: Bit) -> Option<Literal> {
        Some(2 * self.variables[bit.gate()]? + Literal::from(bit.is_negated()))
    }

    /// Gives the solver all that the bit depends on.
    fn literal(&mut self, bit: Bit) -> i32 {
        self.variables.resize(self.circuit.gates().len(), None);
        let mut open = vec![bit];
        while let Some(&next) = open.last() {
            let operands = self.circuit.gates()[next.gate()];
            if self.known(next).is_some() {
                open.pop();
            } else if let Some(missing) = operands
                .iter()
                .flatten()
                .find(|it| self.known(**it).is_none())
            {
                open.push(*missing);
            } else {
                self.count += 1;
                self.variables[next.gate()] = Some(self.count);
                let operands = operands.map(|all| all.map(|it| self.known(it).unwrap_or_default()));
                for clause in operands
                    .into_iter()
                    .flat_map(|it| definition(2 * self.count, it))
                {
                    add(&mut self.solver, &clause);
                }
            }
        }
        dimacs(self.known(bit).unwrap_or_default())
    }

    pub fn ticks(&self) -> i64 {
        self.solver.get_statistic_value("ticks")
    }

    fn is_spent(&self) -> bool {
        self.circuit.is_full() || self.ticks() > ALL_TICKS
    }

    fn solve(&mut self, all: &[Bit], any: &[Bit]) -> Status {
        if self.is_spent() {
            return Status::UNKNOWN;
        }
        let [all, any] =
            [all, any].map(|bits| Vec::from_iter(bits.iter().map(|it| self.literal(*it))));
        all.into_iter().for_each(|it| self.solver.assume(it));
        any.into_iter()
            .chain([0])
            .for_each(|it| self.solver.constrain(it));
        self.solver.limit("ticks", TICKS);
        self.solver.solve()
    }

    /// Whether all of the first bits can hold, with one of the others.
    pub fn ask(&mut self, all: &[Bit], any: &[Bit]) -> Answer {
        match self.solve(all, any) {
            Status::UNSATISFIABLE => Answer::Impossible,
            Status::UNKNOWN => Answer::Unknown,
            Status::SATISFIABLE => {
                let mut model = Model(Vec::new());
                for (at, gate) in self.circuit.gates().iter().enumerate() {
                    let value = match (gate, self.variables[at]) {
                        (Some([a, b, c]), _) => model.holds(*if model.holds(*a) { b } else { c }),
                        (None, Some(variable)) => self.solver.val(dimacs(2 * variable)) > 0,
                        (None, None) => false,
                    };
                    model.0.push(value);
                }
                Answer::Possible(model)
            }
        }
    }

    pub fn refutes(&mut self, all: &[Bit]) -> bool {
        self.solve(all, &[Bit::TRUE]) == Status::UNSATISFIABLE
    }

    /// The positions of a few of the premises with which the goal is impossible, as it is with all.
    pub fn core(&mut self, goal: &[Bit], premises: &[Bit]) -> Vec<usize> {
        let mut without = |kept: &[usize]| {
            let all = Vec::from_iter(
                goal.iter()
                    .copied()
                    .chain(kept.iter().map(|at| premises[*at])),
            );
            self.refutes(&all).then(|| {
                let mut is_used = |at: &usize| {
                    let literal = self.known(premises[*at]).unwrap_or_default();
                    self.solver.failed(dimacs(literal))
                };
                Vec::from_iter(kept.iter().copied().filter(|it| is_used(it)))
            })
        };
        let all = Vec::from_iter(0..premises.len());
        let mut kept = without(&[]).or_else(|| without(&all)).unwrap_or(all);
        // The later premises are the more intricate.
        for doubted in kept.clone().into_iter().rev().take(40) {
            let others = Vec::from_iter(kept.iter().copied().filter(|it| *it != doubted));
            if others.len() < kept.len() {
                kept = without(&others).unwrap_or(kept);
            }
        }
        kept
    }
}
