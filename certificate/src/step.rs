//! One call of a step function, from any state and with any inputs.

use crate::circuit::{Bit, Circuit};
use crate::image::Image;
use crate::policy::{Block, Frame, Policy, Variable};
use crate::word::{self, Word};
use crate::x86;

/// A step as a function of the circuit's inputs. A variable is a signed number.
pub struct Step {
    /// Each variable before it, with the inputs of the step before. Every bit is an input of the
    /// circuit, or else zero. So is each of the step's own inputs in `after`.
    pub before: Vec<Word>,
    pub after: Vec<Word>,
    /// That all before it has values of its types, and that the caller keeps to the policy.
    pub is_admitted: Bit,
    /// Each thing that a step must never do, and the condition under which it does.
    pub faults: Vec<(String, Bit)>,
}

impl Variable {
    /// The bits of its values as signed numbers.
    fn width(&self) -> usize {
        match self.range.0 {
            ..0 => 8 * self.bytes,
            _ => 129 - self.range.1.leading_zeros() as usize,
        }
    }

    fn arbitrary(&self, circuit: &mut Circuit) -> Word {
        let bits = circuit.inputs(self.width() - usize::from(self.range.0 >= 0));
        word::resized(&bits, self.width(), false)
    }

    /// Whether a signed number is one of its values.
    pub fn admits(&self, circuit: &mut Circuit, value: &[Bit]) -> Bit {
        let width = value.len().max(self.width());
        let value = word::resized(value, width, true);
        let [least, greatest] = [self.range.0, self.range.1].map(|it| word::constant(it, width));
        let outside = [
            circuit.less(&value, &least, true),
            circuit.less(&greatest, &value, true),
        ];
        let codes = self.events.iter().map(|it| it.1).chain([0]);
        let codes =
            Vec::from_iter(codes.map(|it| circuit.equal(&value, &word::constant(it, width))));
        match self.events.is_empty() {
            true => !circuit.any(outside),
            false => circuit.any(codes),
        }
    }
}

impl Policy {
    #[doc(hidden)]
    pub fn constants(&self, values: impl IntoIterator<Item = i128>) -> Vec<Word> {
        let pairs = self.variables.iter().zip(values);
        Vec::from_iter(pairs.map(|(variable, value)| word::constant(value, variable.width())))
    }

    #[doc(hidden)]
    pub fn start(&self) -> Vec<Word> {
        self.constants(self.variables.iter().map(|it| it.initial))
    }
}

impl Step {
    /// `run` gets each variable before the step, and a row with the step's inputs and the old state.
    /// It changes the state in that row, and gives the faults.
    pub fn new<E>(
        circuit: &mut Circuit,
        policy: &Policy,
        run: impl FnOnce(&mut Circuit, &[Word], &mut [Word]) -> Result<Vec<(String, Bit)>, E>,
    ) -> Result<Self, E> {
        let variables = &policy.variables;
        let before = Vec::from_iter(variables.iter().map(|it| it.arbitrary(circuit)));
        let (mut after, mut premises) = (before.clone(), Vec::new());
        for (at, variable) in variables.iter().enumerate() {
            premises.push(variable.admits(circuit, &before[at]));
            if variable.block == Block::Inputs {
                after[at] = variable.arbitrary(circuit);
                premises.push(variable.admits(circuit, &after[at]));
            }
        }
        for assumption in &policy.assumptions {
            let (before, after) = (&before[..], &after[..]);
            premises.push(assumption.condition.truth(circuit, Frame { before, after }));
        }
        let is_admitted = circuit.all(premises);
        let mut faults = run(circuit, &before, &mut after)?;
        for at in policy.within(Block::State) {
            let Variable {
                name, ty, range, ..
            } = &variables[at];
            let is_valid = variables[at].admits(circuit, &after[at]);
            faults.push((
                format!("leaves `{name}` with no value of `{ty}`"),
                !is_valid,
            ));
            // Without that fault, this changes no value.
            let kept = &after[at][..variables[at].width() - usize::from(range.0 >= 0)];
            after[at] = word::resized(kept, variables[at].width(), false);
        }
        Ok(Self {
            before,
            after,
            is_admitted,
            faults,
        })
    }

    /// The step that a library's code takes. The bytes that no variable has may hold anything.
    pub fn of_code(
        circuit: &mut Circuit,
        policy: &Policy,
        image: &Image<'_>,
    ) -> Result<Self, String> {
        Self::new(circuit, policy, |circuit, _, values| {
            let mut blocks = policy.sizes.map(|bytes| circuit.inputs(8 * bytes));
            let place = |it: &Variable| 8 * it.offset..8 * (it.offset + it.bytes);
            for (variable, value) in policy.variables.iter().zip(&*values) {
                let bits = word::resized(value, 8 * variable.bytes, true);
                blocks[variable.block as usize][place(variable)].copy_from_slice(&bits);
            }
            let [state, inputs] = blocks;
            let (state, faults) = x86::call(circuit, image, state, &inputs)?;
            for at in policy.within(Block::State) {
                let variable = &policy.variables[at];
                values[at] = word::resized(
                    &state[place(variable)],
                    8 * variable.bytes + 1,
                    variable.is_signed,
                );
            }
            Ok(faults)
        })
    }

    pub fn frame(&self) -> Frame<'_> {
        let (before, after) = (&self.before[..], &self.after[..]);
        Frame { before, after }
    }
}
