//! Runs a certified library in your process, once its certificate is checked.
//!
//! The bytes that were verified are copied into memory of their own. No file is opened again and the
//! system's loader has no part, so nothing can be swapped in between. It exists on x86-64 Unix.
//!
//! ```no_run
//! use orhalt_loader::{Component, Policy};
//!
//! let policy = Policy::parse(&std::fs::read_to_string("range.policy")?)?;
//! let (library, certificate) = (std::fs::read("counter.so")?, std::fs::read("counter.cert")?);
//! let mut counter = Component::load(&library, &certificate, &policy)?;
//! counter.step(Some("incr"), &[])?;
//! assert_eq!(counter.get("i"), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg(all(target_arch = "x86_64", unix))]

#[doc(hidden)]
pub mod code;

use orhalt_certificate::circuit::{Bit, Circuit};
use orhalt_certificate::policy::{Block, Frame, Node};
pub use orhalt_certificate::{Policy, PolicyError, Rejection};

use code::{Code, Memory};

/// A library that is known to meet its policy, and one run of it.
pub struct Component {
    code: Code,
    policy: Policy,
    state: Box<Memory>,
    /// Of each of the policy's variables, after the last step.
    values: Vec<i128>,
}

/// Why a library was not loaded, or a step was not taken.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Rejected(#[from] Rejection),
    #[error("cannot map the library into memory: {0}")]
    Memory(#[from] std::io::Error),
    #[error("the policy has no such event or input: `{0}`")]
    UnknownName(String),
    #[error("the policy allows no such value of `{0}`")]
    OutOfRange(String),
    #[error("the step would break the assumption `{0}`")]
    Assumption(String),
}

impl Component {
    /// Verifies the library, loads it, and puts it in the policy's initial state.
    pub fn load(library: &[u8], certificate: &[u8], policy: &Policy) -> Result<Self, Error> {
        let image = orhalt_certificate::verified_image(library, certificate, policy)?;
        let values = Vec::from_iter(policy.variables.iter().map(|it| it.initial));
        Ok(Self {
            code: Code::new(&image)?,
            state: Box::new(Memory::holding(policy, Block::State, &values)),
            policy: policy.clone(),
            values,
        })
    }

    /// Takes one step, with at most one event. An input that is not named keeps its value.
    ///
    /// The certificate says nothing of a step that breaks a range or an `assume` of the policy. So
    /// such a one is an error, and changes nothing. Keeping to each `fair` is up to you.
    pub fn step(&mut self, event: Option<&str>, inputs: &[(&str, i128)]) -> Result<(), Error> {
        let after = self.admit(event, inputs)?;
        let inputs = Memory::holding(&self.policy, Block::Inputs, &after);
        // SAFETY: the code was verified for this policy. Its state is the initial one, or what its
        // own steps made of that, and each step so far has kept to the ranges and the assumptions.
        unsafe { self.code.call(&mut self.state, &inputs) };
        self.values = after;
        for at in self.policy.within(Block::State) {
            self.values[at] = self.state.read(&self.policy.variables[at]);
        }
        Ok(())
    }

    /// The value of a variable, a constant or a variant of the policy. `true` is 1, and a variant is
    /// its position in its enum.
    pub fn get(&self, name: &str) -> Option<i128> {
        match *self.policy.expression(name).ok()?.node {
            Node::Constant(value) => Some(value),
            Node::Read(at, false) => Some(self.values[at]),
            _ => None,
        }
    }

    /// Each variable with the new inputs, if the policy allows those.
    fn admit(&self, event: Option<&str>, inputs: &[(&str, i128)]) -> Result<Vec<i128>, Error> {
        let (variables, mut after) = (&self.policy.variables, self.values.clone());
        let unknown = |name: &str| Error::UnknownName(name.to_owned());
        let holder = variables.iter().position(|it| !it.events.is_empty());
        holder.iter().for_each(|at| after[*at] = 0);
        if let Some(name) = event {
            let at = holder.ok_or_else(|| unknown(name))?;
            after[at] = (variables[at].events.iter().find(|it| it.0 == name))
                .ok_or_else(|| unknown(name))?
                .1;
        }
        for (name, value) in inputs {
            let mut given = self
                .policy
                .within(Block::Inputs)
                .filter(|at| Some(*at) != holder);
            let at = given
                .find(|at| variables[*at].name == *name)
                .ok_or_else(|| unknown(name))?;
            if !(variables[at].range.0..=variables[at].range.1).contains(value) {
                return Err(Error::OutOfRange((*name).to_owned()));
            }
            after[at] = *value;
        }
        if !self.policy.assumptions.is_empty() {
            let [before, after] =
                [&self.values, &after].map(|it| self.policy.constants(it.iter().copied()));
            let (frame, mut circuit) = (
                Frame {
                    before: &before,
                    after: &after,
                },
                Circuit::default(),
            );
            for assumption in &self.policy.assumptions {
                if assumption.condition.truth(&mut circuit, frame) != Bit::TRUE || circuit.is_full()
                {
                    return Err(Error::Assumption(assumption.name.clone()));
                }
            }
        }
        Ok(after)
    }
}
