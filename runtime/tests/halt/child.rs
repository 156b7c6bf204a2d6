//! Runs a closure or a program in a child process, and tells how that ended.

use std::fmt::{self, Display};
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{self, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

const IS_CHILD: &str = "ORHALT_TEST_CHILD";

/// Only a defect makes a child take this long.
const BACKSTOP: Duration = Duration::from_secs(120);

#[derive(Debug)]
pub struct Ended {
    pub status: ExitStatus,
    pub output: String,
    pub errors: String,
}

pub fn is_child() -> bool {
    env::var_os(IS_CHILD).is_some()
}

/// Runs the calling test again in a child, where this call runs `body` and exits with 0.
pub fn in_child(body: impl FnOnce()) -> Ended {
    in_prepared_child(|_| {}, body)
}

pub fn in_prepared_child(prepare: impl FnOnce(&mut Command), body: impl FnOnce()) -> Ended {
    if is_child() {
        body();
        process::exit(0);
    }
    let mut command = Command::new(env::current_exe().unwrap());
    let test = thread::current();
    command.args([test.name().unwrap(), "--exact", "--nocapture"]);
    prepare(command.env(IS_CHILD, "1"));
    run(&mut command)
}

pub fn run(command: &mut Command) -> Ended {
    command.env("RUST_BACKTRACE", "0").stdin(Stdio::null());
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let output = read(child.stdout.take().unwrap());
    let errors = read(child.stderr.take().unwrap());
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if start.elapsed() > BACKSTOP {
            child.kill().unwrap();
        }
        thread::sleep(Duration::from_millis(2));
    }
    Ended {
        status: child.wait().unwrap(),
        output: output.join().unwrap(),
        errors: errors.join().unwrap(),
    }
}

fn read(mut stream: impl Read + Send + 'static) -> thread::JoinHandle<String> {
    thread::spawn(move || {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        text
    })
}

impl Ended {
    #[track_caller]
    pub fn aborted(self) -> Self {
        assert_eq!(self.status.signal(), Some(libc::SIGABRT), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn exited_with(self, code: i32) -> Self {
        assert_eq!(self.status.code(), Some(code), "{self:#?}");
        self
    }

    /// It aborted with exactly one report, which names `obligation`.
    #[track_caller]
    pub fn halted_by(self, obligation: &str) -> Self {
        let lines = self.errors.lines();
        let headlines: Vec<_> = lines
            .filter(|it| it.starts_with("orhalt: halting"))
            .collect();
        let expected = format!("orhalt: halting, obligation \"{obligation}\" was violated");
        assert_eq!(headlines, [expected], "{self:#?}");
        self.aborted()
    }

    #[track_caller]
    pub fn said(self, text: &str) -> Self {
        assert!(self.errors.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// It made these calls of [`mark`] and no others, in this order.
    #[track_caller]
    pub fn marked(self, expected: &[&str]) -> Self {
        let parts = self.output.split('«').skip(1);
        let marks: Vec<_> = parts.map(|it| it.split('»').next().unwrap()).collect();
        assert_eq!(marks, expected, "{self:#?}");
        self
    }
}

/// Tells the parent of an event, amid the test harness's output.
pub fn mark(event: impl Display) {
    println!("«{event}»");
}

/// Registers a hook that marks `event`.
pub fn mark_on_halt(event: &'static str) {
    orhalt::on_halt(move |_| mark(event));
}

pub fn hang() -> ! {
    loop {
        thread::park();
    }
}

/// Displays by calling the closure.
pub struct Printed<F: Fn(&mut fmt::Formatter<'_>) -> fmt::Result>(pub F);

impl<F: Fn(&mut fmt::Formatter<'_>) -> fmt::Result> Display for Printed<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(out)
    }
}

#[orhalt::requires("positive" = |x| *x > 0)]
pub fn positive(#[req_var("x", redact)] x: i32) -> i32 {
    x
}
