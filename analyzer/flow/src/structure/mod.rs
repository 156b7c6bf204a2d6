//! Judges a flow by searching its product with a machine.
#![allow(unused_variables)]

use orhalt_policy::bind::{Enforcement, Machine};

use crate::{Answer, Flow};

/// The arguments of a trigger that must be compared with the chosen value, for this machine.
pub fn tracked(machine: &Machine, trigger: usize) -> Vec<usize> {
    todo!()
}

pub fn check(flow: &Flow, enforcement: &Enforcement, machine: &Machine) -> Answer {
    todo!()
}
