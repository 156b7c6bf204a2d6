//! Carries out its arguments under the monitors of `sample.policy`.

#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, clippy::nursery)]

mod orhalt_policies;
mod program;

#[orhalt::requires("policy.sessions.main", "policy.files.main", "policy.tools.main")]
fn main() {
    program::run();
}
