//! Runs the real command on generated workspaces.

mod solver;
