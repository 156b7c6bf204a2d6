//! How the answers of the back ends are joined, what the prover covers, and what a build leaves out.

use std::fmt::Write;
use std::fs;

use super::{
    NO_SPIN, applied, assert_halts, build_quickly, has_spin, play, policy_row, text, verdicts,
};
use crate::project::{Project, Run, lemmas};

const STEPS: &str = "
fn first() {}
fn second() {}
fn never() {}
fn sometimes() {}
fn main() {
    first();
    second();
    if std::env::args().len() > 1 {
        sometimes();
    }
}";

/// `yes` holds, `no` is broken by every run, and `maybe` by some.
const TRUTHS: &str = "
policy yes { events first, never; regex first^w; }
policy no { events first, second; regex second^w; }
policy maybe { events first, sometimes; regex first^w; }
bind code {
    on call first() => first;
    on call second() => second;
    on call never() => never;
    on call sometimes() => sometimes;
}
";

#[test]
fn answers_join_in_three_valued_logic() {
    let cases = [
        ("BOTH(yes, yes)", "structure", "proved"),
        ("BOTH(yes, maybe)", "structure", "open"),
        ("BOTH(no, maybe)", "structure", "refuted"),
        ("EITHER(no, yes)", "structure", "proved"),
        ("EITHER(no, maybe)", "structure", "open"),
        ("IMP(no, maybe)", "structure", "proved"),
        ("IMP(maybe, no)", "structure", "open"),
        ("IMP(maybe, yes)", "structure", "proved"),
        ("IMP(yes, no)", "structure", "refuted"),
        // What is missing decides nothing, and on the left of `IMP` it is not false.
        ("IMP(no, maybe)", "spin", "open"),
        ("IMP(yes, no)", "spin", "open"),
        ("BOTH(yes, yes)", "BOTH(spin, structure)", "open"),
        ("BOTH(yes, yes)", "EITHER(spin, structure)", "proved"),
        ("BOTH(yes, maybe)", "EITHER(structure, monitor)", "checked"),
        ("BOTH(yes, maybe)", "BOTH(structure, monitor)", "open"),
    ];
    let mut policy = TRUTHS.to_owned();
    for (at, (joined, by, _)) in cases.iter().enumerate() {
        writeln!(
            policy,
            "policy c{at} = {joined};\nenforce c{at} by code then {by};"
        )
        .unwrap();
    }
    let project = applied("joins", STEPS, &policy);
    let run = project.json(&["policy", "verify", NO_SPIN]).exits(1);
    for (at, case) in cases.iter().enumerate() {
        let row = policy_row(&run, &format!("c{at}"));
        assert_eq!(row["status"], case.2, "{case:?}: {row:#}");
    }
    let with_spin = project.json(&["policy", "verify"]).exits(1);
    for name in ["c9", "c11"] {
        assert_eq!(
            policy_row(&with_spin, name)["status"] == "proved",
            has_spin()
        );
    }
    crate::reports::assert_meets_schema(&run.document());
}

/// Each is a module, whose `put` must be called only with a number below 10.
const CALLERS: [(&str, &str, bool); 24] = [
    (
        "guarded",
        "pub fn run(n: usize) { if n < 10 { put(n) } }",
        true,
    ),
    (
        "unguarded",
        "pub fn run(n: usize) { if n <= 10 { put(n) } }",
        false,
    ),
    (
        "passed_on",
        "fn pass(n: usize) { put(n) } pub fn run(n: usize) { pass(n % 10) }",
        true,
    ),
    (
        "passed_twice",
        "fn pass(n: usize) { put(n) } pub fn run(n: usize) { pass(n % 10); pass(n) }",
        false,
    ),
    (
        "late_helper",
        "fn pass(n: usize, m: usize) { put(n); on(m) } pub fn run(n: usize) { pass(1, n) } fn on(m: usize) { put(m) }",
        false,
    ),
    (
        "late_and_small",
        "fn pass(n: usize, m: usize) { put(n); on(m) } pub fn run(n: usize) { pass(1, n % 10) } fn on(m: usize) { put(m) }",
        true,
    ),
    (
        "quiet_loop",
        "pub fn run(n: usize) { for i in 0..n { put(i / 1000) } }",
        false,
    ),
    (
        "quiet_and_small",
        "pub fn run(n: usize) { for i in 0..n { put(i % 10) } }",
        true,
    ),
    (
        "looped",
        "pub fn run(n: usize) { for i in 0..n.min(10) { put(i) } }",
        true,
    ),
    (
        "looped_far",
        "pub fn run(n: usize) { for i in 0..n.min(200) { put(i / 19) } }",
        false,
    ),
    (
        "closure",
        "pub fn run(n: usize) { (0..n).for_each(|it| put(it % 10)) }",
        true,
    ),
    (
        "wild_closure",
        "pub fn run(n: usize) { (0..n).for_each(|it| put(it)) }",
        false,
    ),
    (
        "as_value",
        "pub fn run(n: usize) { (0..n).for_each(put) }",
        false,
    ),
    (
        "in_a_constant",
        "const F: &fn(usize) = &(put as fn(usize)); pub fn run(n: usize) { F(n) }",
        false,
    ),
    (
        "helper_as_value",
        "fn pass(n: usize) { put(n) } pub fn run(n: usize) { pass(1); (0..n).for_each(pass) }",
        false,
    ),
    (
        "recursive",
        "fn up(n: usize, m: usize) { put(n); if n < m { up(n + 1, m) } } pub fn run(n: usize) { up(0, n) }",
        false,
    ),
    (
        "dropped",
        "struct D(usize); impl Drop for D { fn drop(&mut self) { put(self.0) } } pub fn run(n: usize) { let _d = D(n); }",
        false,
    ),
    (
        "generic",
        "trait T { fn go(&self, n: usize); } impl T for () { fn go(&self, n: usize) { put(n) } } fn any(it: &impl T) { it.go(3) } pub fn run(_: usize) { any(&()) }",
        true,
    ),
    (
        "dynamic",
        "trait T { fn go(&self, n: usize); } impl T for () { fn go(&self, n: usize) { put(n) } } pub fn run(n: usize) { ().go(3); (&() as &dyn T).go(n) }",
        false,
    ),
    (
        "required",
        "#[orhalt::requires(\"small\" = |n: usize| n < 10)] pub fn run(n: usize) { put(n) }",
        true,
    ),
    (
        "too_little",
        "#[orhalt::requires(\"smallish\" = |n: usize| n < 11)] pub fn run(n: usize) { put(n) }",
        false,
    ),
    (
        "in_a_checker",
        "fn ok(n: usize) -> bool { put(n); true } #[orhalt::requires(\"ok\" = ok)] pub fn run(n: usize) { ok(n % 10); }",
        false,
    ),
    (
        "second_call",
        "pub fn run(n: usize) { put(n % 10); put(n) }",
        false,
    ),
    (
        "wrapping",
        "pub fn run(n: usize) { if n < 10 { put(n.wrapping_sub(1)) } }",
        false,
    ),
];

fn below_ten(name: &str, by: &str) -> String {
    format!(
        "policy {name} {{ events small(n), put(n); for each n; regex (small(n) put(n))^w; }}
         bind {name}_code {{ on call {name}::put(n: usize) => put(n); check small(n) = *n < 10; }}
         enforce {name} by {name}_code then {by};\n"
    )
}

#[test]
fn the_prover_covers_every_way_to_a_call() {
    let (mut source, mut main, mut policy) = (String::new(), String::new(), String::new());
    for (name, code, _) in CALLERS {
        // A loop whose calls do nothing is summarised in another way.
        let body = match name.starts_with("quiet") {
            true => "_ = n",
            false => "println!(\"{n}\")",
        };
        writeln!(
            source,
            "mod {name} {{\nfn put(n: usize) {{ {body} }}\n{code}\n}}"
        )
        .unwrap();
        writeln!(main, "{name}::run(std::env::args().len());").unwrap();
        policy += &below_ten(name, "prover");
    }
    for (name, result) in [("returned", "n % 10"), ("returned_any", "n")] {
        writeln!(
            source,
            "mod {name} {{ pub fn put(n: usize) -> usize {{ {result} }} }}"
        )
        .unwrap();
        writeln!(main, "{name}::put(3);").unwrap();
        policy += &(below_ten(name, "prover").replace("on call", "on return"))
            .replace("(n: usize) => put(n)", "(result: usize) => put(result)");
    }
    writeln!(source, "fn main() {{\n{main}}}").unwrap();
    let project = applied("callers", &source, &policy);
    let run = project.json(&[]).exits(1);
    for (name, _, holds) in CALLERS {
        let row = policy_row(&run, name);
        assert_eq!(
            row["status"],
            if holds { "proved" } else { "open" },
            "{row:#}"
        );
    }
    assert_eq!(lemmas(&policy_row(&run, "required")), ["run small checked"]);
    assert_eq!(policy_row(&run, "returned")["status"], "proved");
    for (name, function) in [("unguarded", "run"), ("returned_any", "put")] {
        let reason = text(&policy_row(&run, name)["reason"]);
        let expected = format!("`callers::{name}::{function}` is called with n = 10");
        assert!(reason.contains(&expected), "{reason}");
    }
}

#[test]
fn a_check_that_never_runs_is_no_lemma_and_unseen_callers_leave_it_open() {
    let project = Project::workspace("");
    let library = "pub mod cells {\n#[orhalt::satisfies(\"no_panic\")]\npub fn put(n: usize) -> u8 { [0; 10][n] }\n}";
    project.package("lent", "", library);
    project.write(
        "crates/lent/policies/main.policy",
        &below_ten("cells", "prover"),
    );
    project.run(&["policy", "apply"]).exits(0);
    let run = project.json(&[]).exits(1);
    assert_eq!(run.row("put", "no_panic")["status"], "refuted");
    assert!(text(&policy_row(&run, "cells")["reason"]).contains("without a binary"));

    project.write(
        "crates/lent/src/main.rs",
        "fn main() {\n    lent::cells::put(3);\n}\n",
    );
    project.run(&["policy", "apply"]).exits(0);
    project.run(&["policy", "verify"]).exits(0);
    project.binary(
        "borrower",
        "lent = { path = \"../lent\" }",
        "fn main() { lent::cells::put(30); }",
    );
    let run = project.json(&["policy", "verify"]).exits(1);
    assert!(text(&policy_row(&run, "cells")["reason"]).contains("`borrower` uses its library"));
}

#[test]
fn each_binary_is_judged_by_its_own_guards() {
    let policy = |name: &str| {
        format!(
            "policy {name} {{ events a, b; regex a^w; }}
            bind {name}_code {{ on call a() => a; on call b() if crate::{name}() => b; }}
            enforce {name} by {name}_code then structure;"
        )
    };
    let program = |[early, late]: [bool; 2]| {
        format!(
            "fn early() -> bool {{ {early} }} fn late() -> bool {{ {late} }}
            fn neither() -> bool {{ false }}
            fn a() {{}} fn b() {{}} fn main() {{ a(); b() }}"
        )
    };
    let project = Project::workspace("");
    project.binary("twins", "", &program([true, false]));
    project.write("crates/twins/src/bin/other.rs", &program([false, true]));
    let names = ["early", "late", "neither"];
    project.write(
        "crates/twins/policies/main.policy",
        &names.map(policy).concat(),
    );
    project.run(&["policy", "apply"]).exits(0);
    let run = project.json(&["policy", "verify"]).exits(1);
    let statuses = names.map(|it| text(&policy_row(&run, it)["status"]));
    assert_eq!(statuses, ["open", "open", "proved"]);
}

#[test]
fn a_thread_without_events_and_an_allocator_are_not_overlooked() {
    let source = "fn a() {} fn main() { a(); _ = std::thread::spawn(|| ()).join(); }";
    let policy = "
        policy once { events a; for each thread; regex a; }
        policy at_most_once { events a; for each thread; regex a?; }
        bind code { on call a() => a; }
        enforce once by code then structure;
        enforce at_most_once by code then structure;";
    let project = applied("idle", source, policy);
    let run = project.json(&["policy", "verify"]).exits(1);
    assert_eq!(policy_row(&run, "at_most_once")["status"], "proved");
    assert!(text(&policy_row(&run, "once")["reason"]).contains("a thread without events"));

    let allocator = "
        use std::alloc::{GlobalAlloc, Layout, System};
        #[global_allocator] static HEAP: Heap = Heap;
        struct Heap;
        unsafe impl GlobalAlloc for Heap {
            unsafe fn alloc(&self, it: Layout) -> *mut u8 { a(); unsafe { System.alloc(it) } }
            unsafe fn dealloc(&self, at: *mut u8, it: Layout) { unsafe { System.dealloc(at, it) } }
        }";
    let file = "crates/idle/src/main.rs";
    project.write(file, &(super::read(&project, file) + allocator));
    let run = project.json(&["policy", "verify"]).exits(1);
    assert!(text(&policy_row(&run, "at_most_once")["reason"]).contains("an allocator"));
}

#[test]
fn foreign_code_may_call_what_is_extern() {
    let source = "
        mod handler { #[unsafe(no_mangle)] pub extern \"C\" fn put(n: usize) { _ = n } }
        mod plain { pub fn put(n: usize) { _ = n } }
        fn main() { handler::put(1); plain::put(1); }";
    let policy = below_ten("handler", "EITHER(prover, structure)") + &below_ten("plain", "prover");
    let run = applied("entered", source, &policy).json(&[]).exits(1);
    assert_eq!(policy_row(&run, "plain")["status"], "proved");
    assert_eq!(
        verdicts(&policy_row(&run, "handler")),
        ["handler prover unknown", "handler structure unknown"]
    );
}

#[test]
fn a_build_leaves_out_the_monitor_of_a_proved_policy_and_no_other() {
    let policy = TRUTHS
        .replace("policy yes", "policy quite_certain")
        .replace("policy maybe", "policy rather_doubtful")
        + "enforce quite_certain by code then EITHER(structure, monitor);
           enforce rather_doubtful by code then EITHER(structure, monitor);";
    let project = Project::workspace("");
    // One monitor hears both the library and the binary.
    project.package("thinned", "", "pub fn never() {}");
    let source = STEPS.replace("fn never() {}", "");
    project.write("crates/thinned/src/main.rs", &source);
    project.write("crates/thinned/policies/main.policy", &policy);
    project.run(&["policy", "apply"]).exits(0);
    let mentions = |name: &str| {
        let binary = fs::read(Project::built("thinned")).unwrap();
        binary.windows(name.len()).any(|it| it == name.as_bytes())
    };
    build_quickly(&project, "thinned");
    assert!(mentions("quite_certain") && mentions("rather_doubtful"));

    let run = project.json(&["build"]).exits(0);
    assert_eq!(run.document()["build"]["removed"], 1);
    assert_eq!(
        policy_row(&run, "rather_doubtful")["check"]["kept"],
        "unproved"
    );
    let proved = policy_row(&run, "quite_certain");
    assert_eq!(
        verdicts(&proved),
        [
            "quite_certain structure holds",
            "quite_certain monitor holds"
        ]
    );
    assert!(!mentions("quite_certain") && mentions("rather_doubtful"));
    let binary = Project::built("thinned");
    play(&project, &binary, "").exits(0);
    assert_halts(
        &Run::of(std::process::Command::new(binary).arg("more")),
        "rather_doubtful",
    );
}
