//! Each deterministic program has a twin that is not, and no limit passes for a proof.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use fastrand::Rng;
use orhalt_interference::{DEFAULT_STATES, Property, decide, parse};
use orhalt_policy::FileId;
use orhalt_threads::{Cell, Cells, Limits, Verdict, explore, spawn};

/// The other thread writes `value`, and this one `true`.
fn race(value: bool) -> Verdict {
    explore([()], move |(), cells| {
        let l = cells.low("l", false);
        let other = l.clone();
        spawn(move || other.set(value));
        l.set(true);
    })
}

#[test]
fn a_race_shows_unless_both_threads_write_one_value() {
    race(true).assert_deterministic();
    let expected = "`l` takes [false, true, false] in run 1 (secret ()), but takes [false, true] in run 4 (secret ())";
    assert_eq!(race(false), Verdict::Differs(expected.to_owned()));
}

#[test]
fn a_secret_that_is_public_only_for_a_moment_shows() {
    let with = |shown: fn(u8) -> u8| {
        explore([0, 2, 4], move |secret, cells| {
            let l = cells.low("l", 0);
            l.set(shown(*secret));
            l.set(0);
        })
    };
    assert_eq!(with(|it| it % 2), Verdict::Deterministic(3));
    assert!(
        with(|it| it / 4)
            .to_string()
            .contains("takes [0, 1, 0] in run 3 (secret 4)")
    );
}

#[test]
fn a_secret_that_decides_the_order_of_threads_shows() {
    let with = |turn: fn(bool) -> u8| {
        explore([false, true], move |secret, cells| {
            let (next, l) = (cells.high(turn(*secret)), cells.low("l", 9));
            for own in 0..2 {
                let (next, l) = (next.clone(), l.clone());
                spawn(move || {
                    next.wait_until(|it| *it == own);
                    l.set(own);
                    next.set(1 - own);
                });
            }
        })
    };
    with(|_| 1).assert_deterministic();
    assert!(matches!(with(u8::from), Verdict::Differs(_)));
}

#[test]
fn a_lost_update_shows_and_an_atomic_one_does_not() {
    let with = |add: fn(&Cell<u8>)| {
        explore([()], move |(), cells| {
            let (count, total) = (cells.high(0), cells.low("total", 0));
            let other = count.clone();
            let thread = spawn(move || add(&other));
            add(&count);
            thread.join();
            total.set(count.get());
        })
    };
    with(|it| it.update(|it| *it += 1)).assert_deterministic();
    assert!(matches!(
        with(|it| it.set(it.get() + 1)),
        Verdict::Differs(_)
    ));
}

#[test]
fn a_cell_that_only_some_secrets_make_shows() {
    let verdict = explore([false, true], |secret, cells| {
        drop(secret.then(|| cells.low("l", 0)))
    });
    assert!(verdict.to_string().contains("`l` is not made in run 1"));
}

#[test]
fn what_is_left_out_is_incomplete() {
    let counted = |runs| {
        let mut limits = Limits::default();
        limits.runs = runs;
        limits.explore(0..5, |_, cells| drop(cells.low("l", 0)))
    };
    assert_eq!(counted(5), Verdict::Deterministic(5));
    let spinning = explore([()], |(), cells| {
        let (flag, _) = (cells.high(false), cells.low("l", 0));
        let other = flag.clone();
        spawn(move || other.set(true));
        while !flag.get() {}
    });
    let stuck = explore([true, false], |secret, cells| {
        cells.low("l", 0);
        cells.high(*secret).wait_until(|it| *it);
    });
    for (verdict, cause) in [
        (counted(4), "there are more than 4 runs"),
        (spinning, "run 1 (secret ()) has more than 1000 accesses"),
        (stuck, "run 2 (secret false) is deadlocked"),
        (
            explore([0; 0], |_, cells| drop(cells.low("l", 0))),
            "no secret was given",
        ),
        (explore([0], |_, _| {}), "there is no low cell"),
    ] {
        assert_eq!(verdict, Verdict::Incomplete(cause.to_owned()));
        assert!(catch_unwind(|| verdict.assert_deterministic()).is_err());
    }
}

/// Why a program, with the secrets 1 and 2, is incomplete.
fn gap(program: fn(u8, &Cells)) -> String {
    match explore([1, 2], move |secret, cells| program(*secret, cells)) {
        Verdict::Incomplete(cause) => cause,
        verdict => panic!("{verdict}"),
    }
}

#[test]
fn a_program_that_catches_panics_hides_no_limit() {
    let long = gap(|secret, cells| {
        let l = cells.low("l", 0);
        let _ = catch_unwind(AssertUnwindSafe(|| {
            (0..1000).for_each(|_| l.set(0));
            l.set(secret);
        }));
    });
    assert_eq!(long, "run 1 (secret 1) has more than 1000 accesses");
    let torn = gap(|secret, cells| {
        let l = cells.low("l", 0);
        let _ = catch_unwind(AssertUnwindSafe(|| {
            l.update(|it| {
                *it = secret;
                panic!("after the write");
            })
        }));
    });
    assert_eq!(torn, "run 1 (secret 1) panics within an access");
}

#[test]
fn a_thread_of_the_system_hides_no_write() {
    let joined = gap(|secret, cells| {
        let l = cells.low("l", 0);
        let _ = std::thread::spawn(move || l.set(secret)).join();
    });
    assert!(joined.contains("did not start"), "{joined}");
    let late = gap(|secret, cells| {
        let l = cells.low("l", 0);
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_secs(3600));
            l.set(secret);
        });
    });
    assert!(late.contains("outlives its run"), "{late}");
}

struct Busy(Cell<bool>);

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.set(false);
    }
}

#[test]
fn a_destructor_may_use_a_cell_when_a_run_is_cut_short() {
    let spinning = gap(|_, cells| {
        let [own, other] = ["a", "b"].map(|it| Busy(cells.low(it, true)));
        spawn(move || drop(other));
        while own.0.get() {}
    });
    assert_eq!(spinning, "run 1 (secret 1) has more than 1000 accesses");
    let stuck = gap(|_, cells| Busy(cells.low("l", true)).0.wait_until(|it| !it));
    assert_eq!(stuck, "run 1 (secret 1) is deadlocked");
}

#[test]
fn loom_s_own_limits_are_incomplete() {
    let threads = |count| {
        explore([()], move |(), cells| {
            cells.low("l", 0);
            (0..count).for_each(|_| drop(spawn(|| ())));
        })
    };
    threads(4).assert_deterministic();
    assert!(
        threads(5)
            .to_string()
            .ends_with("spawns more than 4 threads")
    );
    let mut limits = Limits::default();
    limits.accesses = usize::MAX;
    let writes = |count| {
        limits.explore([()], move |(), cells| {
            let l = cells.low("l", 0);
            (0..count).for_each(|_| l.set(0));
        })
    };
    writes(10_000).assert_deterministic();
    assert!(
        writes(70_000)
            .to_string()
            .ends_with("more than 10000 accesses")
    );
}

#[test]
#[should_panic = "the program's own"]
fn a_panic_of_the_program_is_passed_on() {
    let _ = explore([()], |(), _| spawn(|| panic!("the program's own")).join());
}

#[test]
fn loom_s_bounds_in_the_environment_hide_no_run() {
    let mut child = Command::new(std::env::current_exe().unwrap());
    let bounds = [
        ("LOOM_MAX_PREEMPTIONS", "0"),
        ("LOOM_MAX_PERMUTATIONS", "1"),
        ("LOOM_MAX_DURATION", "0"),
        ("LOOM_CHECKPOINT_INTERVAL", "1"),
    ];
    let output = child.arg("a_lost_update").envs(bounds).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"));
}

/// A step of a thread that has one local Boolean. The cells are `l`, `h` and `k`, the first low.
#[derive(Clone, Copy, Debug)]
enum Step {
    Load(usize),
    Store(usize),
    Write(usize, bool),
}

#[test]
fn random_threads_get_the_verdict_of_their_design() {
    let mut counts = [0; 2];
    for seed in 0..200 {
        let mut dice = Rng::with_seed(seed);
        let mut step = || match (dice.u8(..3), dice.usize(..3)) {
            (0, cell) => Step::Load(cell),
            (1, cell) => Step::Store(cell),
            (_, cell) => Step::Write(cell, dice.bool()),
        };
        let sizes: &[usize] = if seed % 2 == 0 { &[3, 3] } else { &[2, 2, 1] };
        let threads = Vec::from_iter(
            sizes
                .iter()
                .map(|size| Vec::from_iter((0..*size).map(|_| step()))),
        );
        let texts = threads.iter().enumerate().map(|(at, steps)| {
            let name = |cell: usize| ["l", "h", "k"][cell];
            let each = steps.iter().map(|step| match *step {
                Step::Load(cell) => format!("r{at} := {}", name(cell)),
                Step::Store(cell) => format!("{} := r{at}", name(cell)),
                Step::Write(cell, value) => format!("{} := {value}", name(cell)),
            });
            Vec::from_iter(each).join("; ")
        });
        let design = format!(
            "low l: bool; high h, k, r0, r1, r2: bool; l := false; k := false; r0 := false; r1 := false; r2 := false; ({})",
            Vec::from_iter(texts).join(" || ")
        );
        let expected = decide(
            &parse(FileId(0), &design).unwrap(),
            Property::Determinism,
            DEFAULT_STATES,
        )
        .unwrap()
        .is_none();
        let verdict = explore([false, true], move |secret, cells| {
            let all = [
                cells.low("l", false),
                cells.high(*secret),
                cells.high(false),
            ];
            for steps in threads.clone() {
                let (all, mut local) = (all.clone(), false);
                spawn(move || {
                    for step in steps {
                        match step {
                            Step::Load(cell) => local = all[cell].get(),
                            Step::Store(cell) => all[cell].set(local),
                            Step::Write(cell, value) => all[cell].set(value),
                        }
                    }
                });
            }
        });
        assert!(
            !matches!(verdict, Verdict::Incomplete(_)),
            "{design}: {verdict}"
        );
        assert_eq!(
            matches!(verdict, Verdict::Deterministic(_)),
            expected,
            "{design}: {verdict}"
        );
        counts[usize::from(expected)] += 1;
    }
    assert!(counts.iter().all(|it| *it > 25), "{counts:?}");
}
