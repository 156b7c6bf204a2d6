//! Reading policies.

use orhalt_certificate::Policy;

use crate::Sample;

const HEAD: &str = "interface f; enum E { a, b }
state 8 bytes { x: u8 at 0 initially 0; e: E at 1 initially a; }
inputs 4 bytes { event: u8 at 0 { go = 1 } n: i8 at 1; }
";

#[test]
fn a_file_as_editors_save_it_reads_like_a_clean_one() {
    let sample = Sample::named("lock");
    for policy in [
        format!("\u{feff}{}", sample.policy),
        sample.policy.replace('\n', "\r\n"),
        sample.policy.replace('\n', "\r"),
        sample.policy.replace("    ", "\t"),
        format!("{} // café", sample.policy.trim_end()),
    ] {
        let saved = Sample {
            policy,
            ..sample.clone()
        };
        assert_eq!(saved.verdict(), Ok(()));
    }
}

#[test]
fn each_fault_has_its_position_and_cause() {
    let deep = format!("require r: {}go;", "!".repeat(10_000));
    let wide = format!("require r: {}x == 0;", "x * ".repeat(40));
    let large = format!("require r: !(G(go -> {}go));", "X ".repeat(20));
    let claims = [
        ("", "4:1: expected a `require`"),
        (
            "require r: G y;",
            "4:14: expected a number of 64 bits, or a declared name",
        ),
        ("require r: x;", "4:12: expected a formula"),
        ("require r: e < b;", "4:14: this takes numbers"),
        ("require r: e == 0;", "4:14: this compares two numbers"),
        (
            "require r: old(F go);",
            "4:12: `old` takes no temporal operator",
        ),
        (
            "assume a: x < 3; require r: go;",
            "4:8: an assumption is about the caller",
        ),
        (
            "fair f: F go; require r: go;",
            "4:9: only a `require` has temporal",
        ),
        ("const x = 1;", "4:7: the name `x` is taken"),
        (
            "fair r: go; require r: go;",
            "4:21: another claim has this name",
        ),
        (&deep, "64 levels"),
        (&wide, "256 bits"),
        (&large, "too large"),
    ];
    let changes = [
        ("e: E at 1", "e: E at 0", "2:41: this overlaps `x`"),
        ("x: u8 at 0", "x: u16 at 7", "2:17: this goes past the end"),
        (
            "initially 0",
            "initially 256",
            "expected a constant from 0 to 255",
        ),
        (
            "8 bytes",
            "1025 bytes",
            "expected a constant from 1 to 1024",
        ),
        ("go = 1", "go = 1, stop = 1", "another event has this code"),
        ("interface", "format 2; interface", "1:8: expected format 1"),
    ];
    let claims = claims.map(|(claim, cause)| (format!("{HEAD}{claim}"), cause));
    let changes =
        changes.map(|(old, new, cause)| (HEAD.replace(old, new) + "require r: go;", cause));
    assert!(Policy::parse(&format!("{HEAD}require r: go;")).is_ok());
    for (text, cause) in claims.into_iter().chain(changes) {
        let error = Policy::parse(&text).expect_err(cause).to_string();
        assert!(error.contains(cause), "{error}");
    }
}
