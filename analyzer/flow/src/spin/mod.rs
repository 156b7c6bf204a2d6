//! Has SPIN judge a flow.
#![allow(unused_variables)]

use std::path::Path;

use orhalt_policy::bind::{Enforcement, Machine};

use crate::{Answer, Flow};

/// The Promela of the flow and the machine, or why there is none.
pub fn model(flow: &Flow, enforcement: &Enforcement, machine: &Machine) -> Result<String, String> {
    todo!()
}

/// `spin` is the program to run.
pub fn check(spin: &Path, flow: &Flow, enforcement: &Enforcement, machine: &Machine) -> Answer {
    todo!()
}
