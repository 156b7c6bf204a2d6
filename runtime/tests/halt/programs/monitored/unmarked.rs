//! As in a library's tests, nothing tells the monitors of the start.

#![forbid(unsafe_code)]
#![deny(warnings)]

mod orhalt_policies;
mod program;

fn main() {
    program::run();
}
