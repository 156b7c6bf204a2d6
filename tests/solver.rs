//! The solver's workers, which are processes of the command's own binary.

use std::fs;
use std::time::Duration;

use orhalt_prover::solver::{Failure, Settings, Solver};

use crate::project::COMMAND;

const FACTORS: &str = "(declare-const x (_ BitVec 16)) (declare-const y (_ BitVec 16))
    (assert (= (bvmul x y) #x1235)) (assert (bvugt x y)) (check-sat) (get-value (x y))";

/// Factors a 128-bit product of two primes, which Z3 cannot do.
pub const ENDLESS: &str = "(declare-const x (_ BitVec 64)) (declare-const y (_ BitVec 64))
    (assert (= (bvmul ((_ zero_extend 64) x) ((_ zero_extend 64) y))
               (bvmul (_ bv13835058055282163729 128) (_ bv11400714819323198549 128))))
    (check-sat)";

pub fn settings() -> Settings {
    Settings {
        program: Some(COMMAND.into()),
        ..Settings::default()
    }
}

#[test]
fn values_cores_and_errors_come_in_order() {
    let script = "(set-option :produce-unsat-cores true) (set-option :produce-models true)
        (set-logic ALL) (declare-const x Int) (declare-const p Bool) (declare-const q Bool)
        (assert (= x 4)) (assert (=> p (< x 2)))
        (push) (check-sat) (get-value (y)) (get-value (x)) (pop)
        (check-sat-assuming (p q)) (get-unsat-core)
        (assert (! (> x 9) :named large)) (check-sat) (get-unsat-core)";
    let answer = Solver::new(&settings()).run("test", script).unwrap();
    let mut lines: Vec<&str> = answer.lines().collect();
    assert!(lines.remove(1).starts_with("(error "), "{answer}");
    assert_eq!(
        lines,
        ["sat", "((x 4))", "unsat", "(p)", "unsat", "(large)"]
    );
}

#[test]
fn an_answer_does_not_depend_on_earlier_scripts() {
    let first = Solver::new(&settings()).run("test", FACTORS).unwrap();
    assert!(first.starts_with("sat\n"), "{first}");
    let mut solver = Solver::new(&settings());
    let others = [
        "(set-option :rlimit 1) (set-option :pp.bv_literals false) (set-option :sat.random_seed 7)",
        "(declare-const x Int) (assert false) (push) (check-sat)",
        "(assert (",
        "(exit)",
        "",
    ];
    for other in others.iter().cycle().take(50) {
        solver.run("test", other).unwrap();
    }
    assert_eq!(solver.run("test", FACTORS).unwrap(), first);
}

#[test]
fn a_resource_limit_ends_one_check_and_not_the_next() {
    let script = format!("(set-option :rlimit 200000) (push) {ENDLESS} (pop) (check-sat)");
    let answer = Solver::new(&settings()).run("test", &script).unwrap();
    assert_eq!(answer, "unknown\nsat\n");
}

#[test]
fn running_out_of_time_is_a_failure() {
    let mut solver = Solver::new(&Settings {
        time_limit: Duration::from_millis(100),
        ..settings()
    });
    let failure = solver.run("test", ENDLESS).unwrap_err();
    assert!(matches!(failure, Failure::OutOfTime(_)), "{failure}");
}

#[test]
fn running_out_of_memory_fails_one_script() {
    let mut solver = Solver::new(&Settings {
        memory_limit_megabytes: 64,
        ..settings()
    });
    for start in ["", "(push)"] {
        let script = format!("{start} {}", FACTORS.replace("16", "4096"))
            .replace("#x1235", "(bvadd (bvmul y y y) (_ bv4661 4096))");
        let failure = solver.run("test", &script).unwrap_err();
        assert!(matches!(failure, Failure::OutOfMemory), "{failure}");
        assert_eq!(solver.run("test", "(check-sat)").unwrap(), "sat\n");
    }
}

#[test]
fn a_memory_limit_that_is_exceeded_from_the_start_is_named() {
    let mut solver = Solver::new(&Settings {
        memory_limit_megabytes: 1,
        ..settings()
    });
    for start in ["", "(set-option :rlimit 1000000)", "(push)"] {
        let failure = solver
            .run("test", &format!("{start} {FACTORS}"))
            .unwrap_err();
        assert!(matches!(failure, Failure::OutOfMemory), "{failure}");
    }
}

#[test]
fn a_script_is_never_cut_at_a_nul() {
    let answer = Solver::new(&settings()).run("test", "(check-sat)\0(check-sat)");
    assert!(matches!(answer, Err(Failure::Nul)));
}

#[test]
fn a_missing_worker_is_a_failure() {
    let mut solver = Solver::new(&Settings {
        program: Some(format!("{COMMAND}-missing").into()),
        ..settings()
    });
    assert!(matches!(solver.run("test", ""), Err(Failure::Start(_))));
}

#[test]
fn each_script_is_saved_inside_the_directory() {
    let directory = tempfile::tempdir().unwrap();
    let mut solver = Solver::new(&Settings {
        emit_smt: Some(directory.path().to_owned()),
        ..settings()
    });
    let long = "é_".repeat(300);
    for label in ["a::b", "a::b", "a/b", "../<T as U>", &long] {
        solver.run(label, "(check-sat)").unwrap();
    }
    let saved: Vec<String> = fs::read_dir(directory.path())
        .unwrap()
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect();
    assert_eq!(saved, ["(check-sat)"; 5]);
}

#[cfg(target_os = "linux")]
mod processes {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};
    use std::time::Duration;
    use std::{fs, thread};

    use orhalt_prover::solver::{Failure, Solver};

    use super::{COMMAND, ENDLESS, settings};

    /// Waits until the given thread has started a process, and gives the id of that.
    fn child_of(thread: i32) -> i32 {
        for _ in 0..6000 {
            let children = fs::read_to_string(format!("/proc/{thread}/task/{thread}/children"));
            if let Some(child) = children.unwrap().split_whitespace().next() {
                return child.parse().unwrap();
            }
            thread::sleep(Duration::from_millis(10));
        }
        panic!("thread {thread} started no process");
    }

    #[test]
    fn a_crash_fails_one_script() {
        let mut solver = Solver::new(&settings());
        // SAFETY: `gettid` has no preconditions.
        let this_thread = unsafe { libc::gettid() };
        let killer = thread::spawn(move || {
            let solving = child_of(child_of(this_thread));
            // SAFETY: `kill` has no preconditions, and the process is this test's own.
            unsafe { libc::kill(solving, libc::SIGKILL) }
        });
        let failure = solver.run("test", ENDLESS).unwrap_err();
        assert_eq!(killer.join().unwrap(), 0);
        assert!(matches!(failure, Failure::Crashed(_)), "{failure}");
        assert!(failure.to_string().contains("SIGKILL"), "{failure}");
        assert_eq!(solver.run("test", "(check-sat)").unwrap(), "sat\n");
    }

    /// However a parent dies, its end of the pipe closes.
    #[test]
    fn a_busy_worker_ends_when_its_input_closes() {
        let mut worker = Command::new(COMMAND)
            .arg("--orhalt-solver-worker")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let request = serde_json::json!({
            "script": ENDLESS,
            "time_limit": Duration::from_secs(86_400),
            "memory_limit_megabytes": 4096,
        });
        writeln!(worker.stdin.as_mut().unwrap(), "{request}").unwrap();
        let solving = child_of(worker.id().try_into().unwrap());
        drop(worker.stdin.take());
        let mut output = worker.stdout.take().unwrap();
        output.read_to_end(&mut Vec::new()).unwrap();
        assert!(worker.wait().unwrap().success());
        assert!(!fs::exists(format!("/proc/{solving}")).unwrap());
    }
}
