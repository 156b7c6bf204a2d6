//! Shows a security owner what became of a policy at each level.
#![allow(unused_variables)]

use crate::Sources;
use crate::bind::Enforcement;

/// The configuration as a tree, each level's language, and what enforces the last ones.
pub fn text(enforcement: &Enforcement, sources: &Sources) -> String {
    todo!()
}

/// One Graphviz graph of the configuration, each level's automaton and each machine's table.
pub fn dot(enforcement: &Enforcement) -> String {
    todo!()
}
