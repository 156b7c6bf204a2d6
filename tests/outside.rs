//! `--solver` and `--cross-check`.

use std::fs;

use crate::project::{Project, Run};

const SOURCE: &str = "
    #[orhalt::satisfies(\"no_panic\")]
    pub fn differing(a: u8, b: u8) -> u8 { (a | b) - (a & b) }

    #[orhalt::satisfies(\"no_panic\")]
    pub fn next(x: u8) -> u8 { x + 1 }";

/// A solver that passes the command's trial, and runs `otherwise` on any other script.
pub fn fake_solver(project: &Project, otherwise: &str) -> String {
    let text = format!(
        "[ \"$1\" = --version ] && exec echo Z3 version 0.1
        case $(cat) in
            *'(< x 2)'*) echo unsat ;;
            *'(< x 3)'*) echo sat ;;
            *) {otherwise} ;;
        esac"
    );
    project.script("solver", &text)
}

fn assert_open(run: &Run, code: &str, words: &str) {
    let row = run.row("differing", "no_panic");
    assert_eq!(row["status"], "open");
    assert_eq!(row["cause"]["code"], code, "{row}");
    assert!(row["reason"].as_str().unwrap().contains(words), "{row}");
}

#[test]
fn a_missing_or_broken_solver_stops_the_run() {
    let project = Project::empty();
    let refuses = |solver: &str, cause: &str| {
        let run = project.run(&["--solver", solver, "--solver-timeout=5"]);
        run.refuses(&format!("cannot use the solver `{solver}`: {cause}"));
    };
    refuses("no-such-solver", "no such program was found");
    refuses(".", "no such program was found");
    let scripts = [
        ("echo Yices 2", "its `--version` is that of neither"),
        (
            "echo broken >&2; exit 3",
            "the solver crashed (exit status: 3: broken)",
        ),
        ("exec sleep 600", "the solver gave no answer in 5s"),
        (
            "[ \"$1\" = --version ] && echo Z3 version 9 || echo unsat",
            "it answers `unsat` to a query that is `sat`",
        ),
    ];
    for (text, cause) in scripts {
        refuses(&project.script("solver", text), cause);
    }
    project.run(&["--cross-check"]).refuses("--solver");
}

#[test]
fn a_proof_needs_the_word_of_both_solvers() {
    let project = Project::library("doubted", SOURCE);
    let check = |otherwise: &str| {
        let solver = fake_solver(&project, otherwise);
        let run = project.json(&["--cross-check", "--solver", &solver]);
        assert_eq!(run.row("next", "no_panic")["status"], "refuted");
        run
    };
    // These share a cache, a path and a version, and still no solver gets another's answers.
    let agreed = check("echo unsat");
    assert_eq!(agreed.row("differing", "no_panic")["status"], "proved");
    let contradicted = check("echo sat");
    assert_open(&contradicted, "solver-disagreement", "z3 0.1 says `sat`");
    check("echo sat").equals(&contradicted);
    assert_open(&check("echo unknown"), "unconfirmed", "reached its limit");
    assert_open(&check("echo nonsense"), "unconfirmed", "`nonsense`");
    assert_open(&check("echo unsat; kill -9 $$"), "unconfirmed", "crashed");
}

#[test]
fn a_solver_that_fails_once_is_asked_again() {
    let project = Project::library("retried", SOURCE);
    let solver = fake_solver(&project, "sh ./behaviour");
    let run = |behaviour: &str| {
        project.write("behaviour", behaviour);
        project.json(&["--cache-dir=kept", "--solver", &solver])
    };
    assert_open(&run("echo unsat; exit 9"), "solver-failure", "crashed");
    assert_open(
        &run("echo '(error \"out of memory\")'"),
        "solver-failure",
        "memory",
    );
    assert_open(&run("echo nonsense"), "solver-failure", "nonsense");
    assert_eq!(fs::read_dir(project.path("kept")).unwrap().count(), 0);
    assert_open(&run("echo unknown"), "solver-limit", "limit");
}

/// `.ci/run` installs the solvers and runs these.
mod installed {
    use orhalt_prover::solver::{Choice, Outside, Settings, Solver};

    use crate::project::{Project, STOCK};

    fn gives_the_verdicts_of_the_linked_z3(solver: &str) {
        let project = Project::library(&format!("by_{solver}"), STOCK);
        let linked = project.json(&[]);
        let alone = project.json(&["--no-cache", "--solver", solver]);
        assert_eq!(alone.statuses(), linked.statuses());
        let both = project.json(&["--no-cache", "--cross-check", "--solver", solver]);
        both.equals(&linked);
    }

    fn gives_cores_values_and_limits(solver: &str) {
        let settings = crate::solver::settings();
        let mut solver = Solver::new(&Settings {
            choice: Choice::Outside(Outside::find(solver.as_ref(), &settings).unwrap()),
            ..settings
        });
        let script = "(set-option :produce-unsat-cores true)\n(set-option :produce-models true)\n\
            (set-option :rlimit 100000)\n(set-logic ALL)\n(push 1)\n\
            (declare-fun x () Int) (declare-fun a0 () Bool)\n\
            (assert (and (= x 4) (=> a0 (< x 2))))\n\
            (check-sat)\n(get-value (x))\n(check-sat-assuming (a0))\n(get-unsat-core)\n";
        let answer = solver.run("test", script).unwrap();
        let words = answer
            .split(['(', ')', ' ', '\n'])
            .filter(|it| !it.is_empty());
        assert_eq!(Vec::from_iter(words), ["sat", "x", "4", "unsat", "a0"]);

        let endless = crate::solver::ENDLESS;
        let script = format!("(set-option :rlimit 100000)\n(set-logic QF_BV)\n{endless}");
        assert_eq!(solver.run("test", &script).unwrap(), "unknown\n");
    }

    #[test]
    #[ignore = "needs z3 in PATH"]
    fn z3() {
        gives_cores_values_and_limits("z3");
        gives_the_verdicts_of_the_linked_z3("z3");
    }

    #[test]
    #[ignore = "needs cvc5 in PATH"]
    fn cvc5() {
        gives_cores_values_and_limits("cvc5");
        gives_the_verdicts_of_the_linked_z3("cvc5");
    }
}
