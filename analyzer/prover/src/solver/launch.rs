//! Runs an outside solver on one script. This happens in a worker.

use std::io::{self, Seek, Write};
use std::process::{Command, Output};

use super::protocol::{Invocation, Reply, Request};

pub fn launch(invocation: &Invocation, request: &Request) -> Reply {
    let output = match run(invocation, request) {
        Ok(output) => output,
        Err(error) => return Reply::Crashed(error.to_string()),
    };
    let [answer, messages] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let says = |words: &&str| answer.contains(words) || messages.contains(words);
    if ["out of memory", "memout", "bad_alloc"].iter().any(says) {
        return Reply::OutOfMemory;
    }
    // Both solvers exit with 1 after any error, such as a request for the model of an `unsat`.
    match (output.status.code(), messages.lines().next()) {
        (Some(0), _) => Reply::Answer(answer.into_owned()),
        (Some(1), _) if answer.contains("(error") => Reply::Answer(answer.into_owned()),
        (_, Some(message)) => Reply::Crashed(format!("{}: {message}", output.status)),
        (_, None) => Reply::Crashed(output.status.to_string()),
    }
}

fn run(invocation: &Invocation, request: &Request) -> io::Result<Output> {
    // Unlike a pipe, a file cannot fill up while the solver waits for its output to be read.
    let mut script = tempfile::tempfile()?;
    script.write_all(request.script.as_bytes())?;
    script.rewind()?;
    let mut command = Command::new(&invocation.program);
    command.args(&invocation.arguments).stdin(script);
    #[cfg(unix)]
    limit_memory(&mut command, request.memory_limit_megabytes);
    command.output()
}

#[cfg(unix)]
fn limit_memory(command: &mut Command, megabytes: u32) {
    use std::os::unix::process::CommandExt;

    let bytes = libc::rlim_t::from(megabytes).saturating_mul(1 << 20);
    let limit = libc::rlimit {
        rlim_cur: bytes,
        rlim_max: bytes,
    };
    // SAFETY: `setrlimit` takes no lock and allocates nothing. It fails if a lower limit is in force.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_DATA, &limit);
            Ok(())
        })
    };
}
