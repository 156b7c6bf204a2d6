//! Runs the real command on generated workspaces.
//!
//! This is one test binary, and the workspaces share one target directory, so that the macros and
//! their dependencies are compiled once.

mod bad_input;
mod build;
mod cache;
#[cfg(unix)]
mod canary;
mod command;
mod corpus;
mod linkage;
#[cfg(unix)]
mod outside;
#[cfg(target_os = "linux")]
mod processes;
mod project;
mod remarks;
mod replay;
mod shards;
mod solver;
mod traits;
mod workspaces;
