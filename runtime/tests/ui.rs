//! Each misuse is a compile error at the user's span that names the fix.
//!
//! After a change to a message, run with `TRYBUILD=overwrite` and read the difference.

#[rustversion::attr(not(stable(1.95)), ignore = "the expected output is that of Rust 1.95")]
#[test]
fn misuse_does_not_compile() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
