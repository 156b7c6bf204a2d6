//! Input past a limit is refused, and input within it fits the stack of a test's thread.

use orhalt_policy::Sources;
use orhalt_policy::syntax::{self, MOST_DEPTH, MOST_RUST_TOKENS};

fn error(text: &str) -> Option<String> {
    let library = syntax::parse("test.policy", text, &mut Sources::default());
    library.err().map(|it| it.message)
}

fn nest(frame: &str, [open, core, close]: [&str; 3], depth: usize) -> Option<String> {
    let nested = format!("{}{core}{}", open.repeat(depth), close.repeat(depth));
    error(&frame.replace('@', &nested))
}

#[test]
fn brackets_nest_up_to_the_limit() {
    for (frame, parts) in [
        ("policy p { events a; regex @; }", ["(a | a ", "a", ")*"]),
        ("map m { a -> @; }", ["(", "a", ")"]),
        ("config c = @;", ["(", "spin", ")"]),
        ("config c = @;", ["BOTH(spin, ", "spin", ")"]),
        ("config f(x) = x; config c = @;", ["f(", "spin", ")"]),
        (
            "policy p { events a; regex a; } policy q = @;",
            ["IMP(p, ", "p", ")"],
        ),
    ] {
        assert_eq!(nest(frame, parts, MOST_DEPTH), None);
        for depth in [MOST_DEPTH + 1, 50_000] {
            assert_eq!(
                nest(frame, parts, depth).unwrap(),
                "this is nested more than 64 deep"
            );
        }
    }
    assert!(nest("policy p { events a; ltl @; }", ["!(", "a", ")"], 5_000).is_some());
}

#[test]
fn rust_is_read_or_refused_at_any_depth() {
    let (expression, ty) = ("bind b { counter n; check c = @; }", "bind b { key k: @; }");
    for (frame, parts) in [
        (expression, ["(", "n < 1", ")"]),
        (expression, ["{", "x", "}"]),
        (expression, ["!", "x", ""]),
        (expression, ["&mut ", "x", ""]),
        (expression, ["!!!!(", "x", ")"]),
        (expression, ["return ", "x", ""]),
        (expression, ["break ", "x", ""]),
        (expression, ["|x| ", "x", ""]),
        (expression, ["x = ", "x", ""]),
        (expression, ["n < 1 && ", "x", ""]),
        (expression, ["", "x", "?"]),
        (expression, ["if ", "x", " {}"]),
        (expression, ["if x {} else ", "{}", ""]),
        ("bind b { check c = x as @; }", ["A<", "u8", ">"]),
        ("bind b { check c = |@| x; }", ["&mut ", "x", ""]),
        (ty, ["A<", "u8", ">"]),
        (ty, ["<", "A", ">::B"]),
        (ty, ["&&&&&&(A, ", "u8", ")"]),
        (ty, ["&&&&&&A<", "u8", ">"]),
        (ty, ["&mut &&&&", "u8", ""]),
        (expression, ["|| ", "x", ""]),
        (ty, ["&'a ", "u8", ""]),
        (ty, ["*const ", "u8", ""]),
        (ty, ["fn() -> ", "u8", ""]),
        ("bind b { use @; }", ["a::", "b", ""]),
    ] {
        assert_eq!(nest(frame, parts, 3), None, "{parts:?}");
        let mut depths = (4..=MOST_RUST_TOKENS).step_by(4);
        let refusal = depths.find_map(|it| nest(frame, parts, it)).unwrap();
        assert!(refusal.starts_with("this Rust"), "{parts:?}: {refusal}");
        assert!(nest(frame, parts, 50_000).unwrap().starts_with("this Rust"));
    }
}

#[test]
fn rust_that_never_closes_what_it_opens_is_refused() {
    for open in [
        "<",
        "x::<",
        "x as A<",
        "if ",
        "match ",
        "while ",
        "for x in ",
        "let x = ",
        ".. ",
        "|x @ ",
        "x as impl A<",
    ] {
        for depth in [20, 40, 80, 125, 250] {
            assert!(nest("bind b { check c = @; }", [open, "+", ""], depth).is_some());
        }
    }
}

#[test]
fn definitions_use_each_other_up_to_the_limit() {
    let chain = |length: usize, is_reversed: bool| {
        let mut lines =
            Vec::from_iter((0..length).map(|at| format!("config c{at} = c{};", at + 1)));
        lines.push(format!("map c{length} {{}}"));
        if is_reversed {
            lines.reverse();
        }
        error(&lines.concat())
    };
    for is_reversed in [false, true] {
        assert_eq!(chain(MOST_DEPTH, is_reversed), None);
        for length in [MOST_DEPTH + 1, 2_000] {
            let expected = "definitions use each other more than 64 deep";
            assert_eq!(chain(length, is_reversed).unwrap(), expected);
        }
    }
}
