//! Extracts the flow of each function in `program`, as if it were `main`.
//!
//! A line `//~ a* b R` before a function gives its exact language, with a `;` before that of each
//! further thread. `words.rs` has the letters. `//~ refused: TEXT` gives part of a reason instead.
//! Most cases are also compiled into this test, and each of their real runs must be a path.
//! `//~ runs` asks for that alone.

mod project;
mod real;
mod words;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};
use orhalt_flow::Thread;
use orhalt_flow::extract::extract;
use orhalt_ir::Program;

use self::real::events;

fn main() -> ExitCode {
    if let Some(code) = orhalt_frontend::wrapper_main() {
        return code;
    }
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("extract");
    // The command's tests compile the same macros, and read the same models.
    let shared = scratch.with_file_name("shared target");
    // SAFETY: no other thread has started.
    unsafe { std::env::set_var("CARGO_TARGET_DIR", shared) };
    let program = Arc::new(project::load(&scratch));
    // Many cases panic in each run. The harness prints the message of a trial that does.
    std::panic::set_hook(Box::new(|_| ()));
    let mut trials = Vec::new();
    for (module, text) in project::CASES {
        let lines = Vec::from_iter(text.lines().map(str::trim));
        for pair in lines.windows(2) {
            if let Some(expected) = pair[0].strip_prefix("//~ ") {
                let name = pair[1].split([' ', '(']).nth(1).unwrap();
                let (name, program) = (format!("{module}::{name}"), program.clone());
                let is_slow = name.contains("::slow_");
                let trial = Trial::test(name.clone(), move || check(&program, &name, expected));
                trials.push(trial.with_ignored_flag(is_slow));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check(program: &Program, name: &str, expected: &str) -> Result<(), Failed> {
    let main = project::function(program, name);
    let found = extract(program, &main, &project::watches(program, expected));
    match (found, expected.strip_prefix("refused: ")) {
        (Err(found), Some(reason)) if found.what.contains(reason) => Ok(()),
        (Err(found), _) => {
            Err(format!("refused at line {}: {}", found.span.line, found.what).into())
        }
        (Ok(_), Some(_)) => Err("it was not refused".into()),
        (Ok(flow), None) if expected == "runs" => {
            let runs = real::runs(name);
            assert!(runs.iter().any(|it| it.len() > 1), "no run has an event");
            has_paths(&flow.threads[0], &runs)
        }
        (Ok(flow), None) => {
            let threads = Vec::from_iter(expected.split(';'));
            assert_eq!(flow.threads.len(), threads.len(), "threads");
            for (thread, expected) in flow.threads.iter().zip(threads) {
                words::compare(thread, expected)?;
            }
            has_paths(&flow.threads[0], &real::runs(name))
        }
    }
}

fn has_paths(thread: &Thread, runs: &[String]) -> Result<(), Failed> {
    match runs.iter().find(|it| !words::has_path(thread, it)) {
        Some(word) => Err(format!("the real run `{word}` is no path").into()),
        None => Ok(()),
    }
}
