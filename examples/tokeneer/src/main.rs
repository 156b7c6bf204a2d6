//! The `tokeneer` command.

mod daemon;

use std::process::ExitCode;

fn main() -> ExitCode {
    daemon::main()
}
