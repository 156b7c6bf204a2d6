//! The daemon, its link and the simulator, together.

mod files;
mod library;
mod link;

const DAEMON: &str = env!("CARGO_BIN_EXE_tokeneer");
