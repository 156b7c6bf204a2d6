//! Halts that meet other threads, unwinding, and the end of a thread or process.

use std::sync::{Barrier, mpsc};
use std::thread;

use orhalt::{halt, on_halt};

use crate::child::{in_child, mark, mark_on_halt, positive};

struct ViolatesOnDrop;

impl Drop for ViolatesOnDrop {
    fn drop(&mut self) {
        positive(0);
    }
}

#[test]
fn threads_that_halt_at_once_give_one_whole_report() {
    let ended = in_child(|| {
        mark_on_halt("hook");
        let start = Barrier::new(8);
        thread::scope(|scope| {
            for digit in 0..8 {
                let start = &start;
                scope.spawn(move || {
                    start.wait();
                    halt(&digit.to_string(), digit.to_string().repeat(10_000));
                });
            }
        });
    });
    let winner = ended.errors.split('"').nth(1).unwrap().to_owned();
    assert_eq!(ended.errors.lines().count(), 3);
    ended
        .halted_by(&winner)
        .said(&format!("  message:  {}\n", winner.repeat(10_000)))
        .marked(&["hook"]);
}

#[test]
fn other_threads_run_during_the_hooks() {
    in_child(|| {
        let (ask, asked) = mpsc::channel();
        let worker = thread::spawn(move || mark(asked.recv().unwrap()));
        on_halt(move |_| {
            ask.send("worker").unwrap();
            worker.join().unwrap();
        });
        positive(0);
    })
    .halted_by("positive")
    .marked(&["worker"]);
}

#[test]
fn a_halt_works_during_unwinding() {
    in_child(|| {
        on_halt(|_| panic!("another panic"));
        mark_on_halt("hook");
        let _ = std::panic::catch_unwind(|| {
            let _guard = ViolatesOnDrop;
            panic!("unwinding");
        });
    })
    .halted_by("positive")
    .marked(&["hook"]);
}

thread_local!(static LOCAL: ViolatesOnDrop = const { ViolatesOnDrop });

#[test]
fn a_halt_works_in_the_destructor_of_a_thread_local() {
    in_child(|| {
        mark_on_halt("hook");
        let thread = thread::spawn(|| {
            LOCAL.with(|_| {});
            // This makes locals of std's, which are destroyed first.
            thread::spawn(|| {}).join().unwrap();
        });
        thread.join().unwrap();
    })
    .halted_by("positive")
    .marked(&["hook"]);
}

#[test]
fn a_halt_works_while_the_process_exits() {
    extern "C" fn violate() {
        positive(0);
    }
    in_child(|| {
        mark_on_halt("hook");
        // SAFETY: the handler is a safe function.
        unsafe { libc::atexit(violate) };
    })
    .halted_by("positive")
    .marked(&["hook"]);
}

#[test]
fn another_thread_cannot_exit_during_a_halt() {
    in_child(|| {
        let (send, halting) = mpsc::channel();
        on_halt(move |_| {
            send.send(()).unwrap();
            // Too short a sleep could only make the test pass.
            thread::sleep(std::time::Duration::from_millis(200));
            mark("hook");
        });
        thread::spawn(|| positive(0));
        halting.recv().unwrap();
    })
    .halted_by("positive")
    .marked(&["hook"]);
}
