//! Reads workspaces with the real cargo and compiler. The tests hold on every tested compiler.

mod expectations;
mod failures;
mod positions;
mod printing;
mod project;
mod workspaces;

use std::env;
use std::path::Path;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

/// A trial for each of these functions, under its name.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(libtest_mimic::Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}
use trials;

fn main() -> ExitCode {
    if let Some(code) = orhalt_frontend::wrapper_main() {
        return code;
    }
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reading");
    // SAFETY: no other thread has started.
    unsafe {
        env::set_var("CARGO_TARGET_DIR", scratch.with_file_name("shared target"));
        env::set_var("XDG_CACHE_HOME", scratch.join("cache"));
    }
    let groups = [
        expectations::trials(),
        failures::trials(),
        positions::trials(),
        workspaces::trials(),
    ];
    let trials: Vec<Trial> = groups.into_iter().flatten().collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
