//! Runs the real command on generated workspaces.
//!
//! This is one test binary, and the workspaces share one target directory, so that the macros and
//! their dependencies are compiled once.

mod bad_input;
mod build;
mod cache;
#[cfg(unix)]
mod canary;
mod case;
mod certificates;
mod command;
mod corpus;
mod designs;
mod function_tests;
mod gate;
mod linkage;
mod machines;
#[cfg(unix)]
mod outside;
#[cfg(unix)]
mod policies;
#[cfg(target_os = "linux")]
mod processes;
mod project;
mod pure;
mod remarks;
mod replay;
mod reports;
mod secrets;
mod shards;
mod signoffs;
mod solver;
mod splits;
mod structs;
#[cfg(target_os = "linux")]
mod tokeneer;
mod traits;
#[cfg(unix)]
mod tutorial;
mod workspaces;
