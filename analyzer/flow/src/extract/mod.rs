//! Runs a program on abstract values, and keeps only its events.
#![allow(unused_variables)]

use orhalt_ir::{Name, Program, Unsupported};

use crate::Flow;

/// A trigger that the flow must show.
#[derive(Clone, Debug)]
pub struct Watch {
    /// For [`Occurrence::trigger`](crate::Occurrence::trigger).
    pub trigger: usize,
    pub place: Place,
    /// The function that says whether it fires, and with what. See `orhalt_policy::generate::probe`.
    pub probe: Name,
    /// The arguments that are to be compared with the chosen value.
    pub tracked: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Place {
    /// Wherever a contract has the obligation of this name. The probe takes its checker's inputs.
    Clause(orhalt_ir::Obligation),
    Start,
    Exit,
    /// The static `Mutex` of this name.
    Lock(Name),
    Unlock(Name),
}

/// The flow from `main`. The error says what could not be followed, and may hide an event.
pub fn extract(program: &Program, main: &Name, watches: &[Watch]) -> Result<Flow, Unsupported> {
    todo!()
}
