//! Runs the body of an `#[orhalt::test]` in a child process, and judges how that ended.

use std::env;
use std::process::{self, Command, ExitStatus};

use crate::halt::{FUNCTION, HEADLINE, PANICS, obligation_named_in};

/// Holds the name of the test that this process is the child of.
const CHILD: &str = "ORHALT_HALTING_TEST";

/// Panics unless `obligation` halts `body`.
#[track_caller]
pub fn expect_halt<T>(module: &str, function: &str, obligation: &str, body: fn() -> T) {
    // The test harness leaves the crate out of a test's name.
    let test = match module.split_once("::") {
        Some((_, module)) => format!("{module}::{function}"),
        None => function.to_owned(),
    };
    if env::var_os(CHILD).is_some_and(|child| child == test.as_str()) {
        body();
        process::exit(0);
    }
    let child = env::current_exe().and_then(|program| {
        Command::new(program)
            .args([&test, "--exact", "--include-ignored", "--nocapture"])
            .env(CHILD, &test)
            .output()
    });
    let child = child.unwrap_or_else(|error| panic!("cannot run the test's process: {error}"));
    let report = String::from_utf8_lossy(&child.stderr);
    let instead = match halted_by(&report).filter(|_| halted(child.status)) {
        Some(halt) if halt.is_named(obligation) => return,
        Some(halt) => format!("\"{}\" did", halt.obligation),
        None if child.status.success() => "it ran to its end".to_owned(),
        None => format!("it ended with {}", child.status),
    };
    let output = String::from_utf8_lossy(&child.stdout);
    panic!("expected \"{obligation}\" to halt the test, but {instead}\n{output}{report}");
}

struct Halt<'a> {
    obligation: &'a str,
    function: &'a str,
}

impl Halt<'_> {
    /// A crate reports its own names bare, and other crates know them with its name in front.
    fn is_named(&self, expected: &str) -> bool {
        // The clause of `<Type as Trait>::method` is written beside either.
        let paths = self.function.trim_start_matches('<').split(" as ");
        let mut homes = paths.map(|path| path.split("::").next().zip(Some(self.obligation)));
        self.obligation == expected || homes.any(|home| expected.split_once("::") == home)
    }
}

fn halted_by(errors: &str) -> Option<Halt<'_>> {
    let report = match errors.find(HEADLINE.0) {
        Some(start) => &errors[start..],
        // A check in a `const fn` then leaves only the message of its panic.
        None if PANICS => errors
            .lines()
            .find(|it| obligation_named_in(it).is_some())?,
        None => return None,
    };
    let function = report
        .lines()
        .nth(1)
        .and_then(|it| it.strip_prefix(FUNCTION));
    Some(Halt {
        obligation: obligation_named_in(report)?,
        function: function.unwrap_or_default(),
    })
}

/// An abort is a signal on Unix, which has no exit code, and a negative code on Windows.
fn halted(status: ExitStatus) -> bool {
    status.code().is_none_or(|code| code < 0) || (PANICS && !status.success())
}
