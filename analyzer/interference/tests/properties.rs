//! The four properties on known programs, and their formulas against their definitions.

use fastrand::Rng;
use orhalt_interference::Observer::{Eager, Lazy};
use orhalt_interference::Property::{self, Bisimulation, Determinism, Invariance};
use orhalt_interference::{DEFAULT_STATES, Program, TooLarge, decide, formulas, parse};
use orhalt_policy::FileId;

const ALL: [Property; 4] = [
    Determinism,
    Invariance(Eager),
    Invariance(Lazy),
    Bisimulation,
];

fn program(text: &str) -> Program {
    parse(FileId(0), text).unwrap_or_else(|error| panic!("{error} in {text}"))
}

/// The first letter of each property that holds. Each formula must agree.
fn verdicts(text: &str) -> String {
    let program = program(text);
    let each = ALL
        .into_iter()
        .zip("DELB".chars())
        .map(|(property, letter)| {
            let holds = decide(&program, property, DEFAULT_STATES)
                .unwrap()
                .is_none();
            if let Some(answer) = formulas::check(&program, property, DEFAULT_STATES) {
                assert_eq!(answer.unwrap().holds, holds, "{property:?} of {text}");
            }
            if holds { letter } else { '-' }
        });
    each.collect()
}

#[test]
fn known_programs_have_their_verdicts() {
    for (text, expected) in [
        // The two of the slides.
        ("l := true || l := false", "-ELB"),
        (
            "l := true; if h then (if l then skip else skip) else skip",
            "D--B",
        ),
        ("l := true", "DELB"),
        ("l := h", "----"),
        ("l := h; l := false", "----"),
        ("h := l", "DELB"),
        ("h := true; l := true", "DE-B"),
        ("if h then l := true else l := true", "DE-B"),
        ("if h then l := true else l := false", "----"),
        // Only the time of the write tells, and only a count of steps sees that.
        ("if h then h := false; l := true", "DE--"),
        ("(if h then h := false else h := true); l := true", "DE-B"),
        ("while h do skip; l := true", "----"),
        ("wait h; l := true", "-E--"),
        ("l := true; while h do skip", "DELB"),
        // Each variable has its own trace, and the scheduler is not fair.
        ("l1 := true || l2 := true", "DELB"),
        ("l := true || while true do skip", "-ELB"),
        ("l := false; (wait l; l := false || l := true)", "DELB"),
        (
            "if h then (l := true ||[1/3] l := false) else (l := false ||[2/3] l := true)",
            "-E-B",
        ),
        (
            "if h then (l := true ||[1/3] l := false) else (l := false ||[1/3] l := true)",
            "-E--",
        ),
        ("low l: 0..=3; high h: 0..=3; l := h * 4", "DE-B"),
        ("low l: 0..=3; high h: 0..=3; l := h * 2", "----"),
        // A lazy observer's doubts about 40 values must not be tried in every combination.
        ("low l: bool; high h: 0..=39; l := true; h := h + 1", "DELB"),
        ("low l: -1..=1; while true do l := l + 1", "DELB"),
    ] {
        assert_eq!(verdicts(text), expected, "{text}");
    }
}

#[test]
fn the_threads_of_a_chain_that_can_go_are_equally_likely() {
    let holds = |a: &str, b: &str| verdicts(&format!("if h then ({a}) else ({b})")).contains('B');
    for idle in ["skip", "wait false"] {
        let chain = format!("{idle} || l := true || l := false");
        let with = |chance| format!("{idle} || (l := true ||[{chance}] l := false)");
        assert!(holds(&chain, &with("1/2")) && !holds(&chain, &with("2/3")));
    }
    assert!(holds(
        "l := true ||[1/3] l := false ||[0.9] l1 := true",
        "(l := true ||[1/3] l := false) ||[0.9] l1 := true"
    ));
    let chain = "l := true || l := false || l1 := true";
    assert!(holds(chain, "l1 := true || l := false || l := true"));
    assert!(!holds(chain, "(l := true || l := false) || l1 := true"));
    assert!(!holds(
        chain,
        "(l := true || l := false) ||[2/3] l1 := true"
    ));
}

#[test]
fn what_could_be_misread_is_rejected() {
    let product = "low l: bool; high h: -1..=0; l := h * 65536 * 65536 * 65536";
    assert_eq!(verdicts(&format!("{product} * 32767 < 0")), "----");
    for (text, cause) in [
        (&*format!("{product} * 65536 < 0"), "may not fit in 64 bits"),
        (
            &format!("{product} * 32767 - 65536 * 65536 * 65536 * 2 < 0"),
            "may not fit",
        ),
        (&["l := true"; 47].join(" || "), "more than 64 bits"),
        ("l := h ||[1/3] skip || skip", "only some"),
        ("l := h || skip ||[1/3] skip", "only some"),
    ] {
        let error = parse(FileId(0), text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn many_starts_do_not_multiply_the_work_without_limit() {
    let holds = |text| decide(&program(text), Determinism, 100_000).map(|it| it.is_none());
    assert_eq!(
        holds("low n: 0..=19999; while true do n := n + 1"),
        Ok(true)
    );
    assert_eq!(
        holds("low l: bool; low n: 0..=19999; while true do n := n + 1"),
        Err(TooLarge)
    );
}

#[test]
fn the_published_formula_for_eager_invariance_asks_too_much() {
    let published = |text| {
        formulas::check_as_published(&program(text), DEFAULT_STATES)
            .unwrap()
            .holds
    };
    assert!(published("l := true || l := false"));
    assert!(!published(
        "l := true; if h then (if l then skip else skip) else skip"
    ));
    // No secret is read, but the third copy must choose which thread it was that read `h`.
    let innocent = "h := true; (l := h || l := not h)";
    assert!(verdicts(innocent).contains('E') && !published(innocent));
}

fn random(dice: &mut Rng, depth: u32) -> String {
    let conditions = [
        "l", "h", "not l", "not h", "true", "false", "l and h", "n == 1", "l",
    ];
    let condition = conditions[dice.usize(..conditions.len())];
    let kind = dice.u8(..if depth == 0 { 4 } else { 12 });
    let mut part = || random(dice, depth - 1);
    match kind {
        0 | 1 => format!("l := {condition}"),
        2 => format!("h := {condition}"),
        3 => ["n := n + 1", "skip", "n := 0"][dice.usize(..3)].to_owned(),
        4..=6 => format!("({}; {})", part(), part()),
        7 | 8 => format!("(if {condition} then {} else {})", part(), part()),
        9 => format!("({} || {})", part(), part()),
        10 => format!("(while {condition} do {})", part()),
        _ => format!("(wait {condition}; {})", part()),
    }
}

/// Its products could take seconds, or pass the limit.
fn is_too_large(text: &str) -> bool {
    decide(&program(text), Determinism, 100).is_err()
}

fn compare(seeds: std::ops::Range<u64>, depth: u32) {
    let (mut holding, mut large) = ([0; 4], 0);
    for seed in seeds.clone() {
        let level = if seed % 2 == 0 { "low" } else { "high" };
        let body = random(&mut Rng::with_seed(seed), depth);
        let text = format!("low l: bool; high h: bool; {level} n: 0..=2; {body}");
        if is_too_large(&text) {
            large += 1;
            continue;
        }
        let found = verdicts(&text);
        (holding.iter_mut().zip(found.chars()))
            .for_each(|(count, it)| *count += u64::from(it != '-'));
        assert!(
            !found.contains('L') || found.contains('E'),
            "lazy is the stronger: {text}"
        );
    }
    let total = seeds.end - seeds.start;
    println!("of {total}, {large} are too large, and these hold: {holding:?}");
    assert!(large * 10 < total);
    assert!(
        holding
            .iter()
            .all(|it| (total / 10..total * 9 / 10).contains(it)),
        "{holding:?}"
    );
}

#[test]
fn formulas_and_definitions_agree_on_random_programs() {
    compare(0..300, 2);
}

#[test]
#[ignore = "takes a minute"]
fn formulas_and_definitions_agree_on_many_larger_programs() {
    compare(0..3000, 3);
}

#[test]
fn a_limit_gives_no_verdict() {
    let program = program("low l: 0..=9; high h: 0..=9; while h > 0 do h := h - 1; l := 0");
    for property in ALL {
        assert_eq!(decide(&program, property, 150).unwrap_err(), TooLarge);
        assert!(formulas::check(&program, property, 150).is_none_or(|it| it == Err(TooLarge)));
    }
}
