//! What is refused, each beside a near twin that is not.

use crate::project::{Project, on, policy};

/// `text` has `«refused¦accepted»` in one place.
#[track_caller]
fn check(text: &str, policy: &str, expected: &str) {
    let both = format!("{text}\0{policy}");
    let [before, refused, accepted, after] = both.split(['«', '¦', '»']).collect::<Vec<_>>()[..]
    else {
        panic!("no choice in {both}");
    };
    let plan = |choice| {
        let both = format!("{before}{choice}{after}");
        let (text, policy) = both.split_once('\0').unwrap();
        Project::library(text).plan(policy)
    };
    let error = plan(refused).unwrap_err();
    assert!(error.contains(expected), "{error}");
    assert!(!plan(accepted).unwrap().is_empty());
}

#[test]
fn a_pattern_must_match() {
    let text = "mod phone { impl Book { fn add() {} fn remove() {} } }";
    let expected =
        "`phone::Book::ad` matches no function [phone::Book::ad]; did you mean `phone::Book::add`";
    check(text, &on("call phone::Book::«ad¦add»()"), expected);
    check(
        text,
        &on("call «¦phone::Book::»remove()"),
        "did you mean `phone::Book::remove`?",
    );
    check(
        text,
        &on("call «app::¦»**::*()"),
        "leave out the crate's name",
    );
    check(
        "«#[cfg(test)]¦» fn f() {}",
        &on("call f()"),
        "for tests or that a macro writes",
    );
    let lock = on("lock «LEGDER¦LEDGER»").replace("by b", "by structure(b)");
    let lock = lock.replace(
        "enforce p by structure(b)",
        "config c = b then structure; enforce p by c",
    );
    check(
        "static LEDGER: M = M;",
        &lock,
        "matches no static [LEGDER]; did you mean `LEDGER`?",
    );
}

#[test]
fn a_function_must_be_able_to_run_the_check() {
    let call = on("call *()");
    check(
        "fn g() {} «const¦» fn f() {}",
        &call,
        "`f` cannot have a check: it is `const` [*] [f]",
    );
    check(
        "«extern \"C\" { fn f(); }¦extern \"C\" fn f() {}»",
        &call,
        "an `extern` block",
    );
    check(
        "«#[orhalt::checks(\"a\")]¦» fn f() {}",
        &call,
        "the predicate of an obligation",
    );
    check("#[unsafe(«naked¦no_mangle»)] fn f() {}", &call, "is naked");
    check(
        "fn f() -> ! {}",
        &on("«return¦call» f()"),
        "it never returns",
    );
    check(
        "«fn f() -> impl Future¦async fn f()» {}",
        &on("return f()"),
        "returns a future",
    );
}

#[test]
fn no_body_of_a_trait_s_method_is_missed_or_checked_twice() {
    let text =
        |method| format!("trait T {{ fn f(){method} }} mod m {{ impl T for A {{ fn f() {{}} }} }}");
    check(
        &text(";"),
        &on("call «T¦**::<* as T>»::f()"),
        "`T::f` has no body to check",
    );
    check(
        &text("{}"),
        &on("call «T¦**»::f()"),
        "is overridden by `m::<A as T>::f`",
    );
    check(
        &format!("«#[orhalt::inherit]¦» {}", text("{}")),
        &on("call **::f()"),
        "a default body and an override",
    );
}

#[test]
fn no_impl_that_takes_the_default_body_is_missed() {
    let expected = "misses `<B as T>::f`, which is the default body in `T`";
    let text = "trait T { fn f() {} } impl T for A { fn f() {} } impl T for B {}";
    for choice in ["«<* as T>¦**»::f", "«<* as T>::*¦*::f»", "«B¦A»::f"] {
        check(text, &on(&format!("call {choice}()")), expected);
    }
    let foreign = "impl T for A { fn f() {} } impl T for B { «¦fn f() {}» }";
    check(foreign, &on("call **::f()"), expected);
}

#[test]
fn no_function_that_a_module_passes_on_is_missed() {
    let (call, expected) = (on("call m::f*()"), "which a `use` also names `m::f2`");
    for inner in [
        "«pub¦» use n::f2; mod n { pub fn f2() {} }",
        "pub use self::n::{g as «f2¦h»}; mod n { pub fn g() {} }",
        "pub use crate::m::n::*; mod n { «pub¦» fn f2() {} }",
        "pub use n::*; mod n { pub use super::*; «pub use o::*;¦» mod o { pub fn f2() {} } }",
    ] {
        check(
            &format!("mod m {{ fn f1() {{}} {inner} }}"),
            &call,
            expected,
        );
    }
    let text = "mod m { fn f1() {} pub use n::f2; mod n { pub fn f2() {} } }";
    check(text, &on("call m::«¦**::»f*()"), "misses `m::n::f2`");
}

#[test]
fn a_function_must_have_the_trigger_s_variables() {
    let expected = "`g` has no variable `a` [a] [g]; it has `b`;";
    check(
        "fn f(a: u8) {} fn g(«b¦a»: u8) {}",
        &on("call *(a: u8)"),
        expected,
    );
    check(
        "impl T { fn f(«¦&self») {} }",
        &on("call T::f(self: &T)"),
        "no variable `self`",
    );
    check(
        "fn f(«#[req_var(\"b\")]¦» a: u8) {}",
        &on("call f(a: u8)"),
        "it has `b`",
    );
    check(
        "fn f(a: u8) {}",
        &on("call f(#«2¦1» as b: u8)"),
        "has no parameter #2",
    );
    check(
        "#[req_var(\"v\")] fn f() {}",
        &on("return f(«result¦v»: u8)"),
        "the return value `v`",
    );
    check(
        "fn f(new_len: u8) {}",
        &on("call f(«new_len¦#1 as len»: u8)"),
        "write `#1 as value`",
    );
    check(
        "fn f(a: &u8, «new_a¦b»: u8) {}",
        &on("call f(new_a: u8)"),
        "could be either",
    );
}

#[test]
fn a_variable_must_exist_at_the_moment() {
    check(
        "fn f(a: &mut u8) {}",
        &on("return f(«a¦new_a»: &u8)"),
        "write `old_a` or `new_a`",
    );
    check(
        "fn f(a: &mut u8) {}",
        &on("«call¦return» f(new_a: &u8)"),
        "has not yet changed `a`",
    );
    check(
        "impl T { fn f(«¦&»self) {} }",
        &on("return T::f(self: &T)"),
        "consumes `self`",
    );
    let both = policy("on call f(«result¦old_result»: u8) => e; on return f() => e;");
    check("fn f(result: u8) {}", &both, "write `old_result`");
}

#[test]
fn a_position_never_changes_what_another_checker_reads() {
    let by_position = on("call f(#1 as b: u8)");
    check(
        "#[satisfies(\"«own¦no_panic»\")] fn f(a: u8) {}",
        &by_position,
        "as the variable `a` already",
    );
    check(
        "«#[cfg_attr(unix, requires(\"own\" = |a| true))]¦» fn f(a: u8) {}",
        &by_position,
        "`a` already",
    );
    check(
        "fn f(a: u8, «b¦c»: u8) {}",
        &by_position,
        "two variables called `b`",
    );
    check(
        "fn f(«#[cfg(unix)]¦» a: u8, c: u8) {}",
        &by_position,
        "depends on `cfg`",
    );
    let two = |second| {
        policy(&format!(
            "on call f(#1 as b: u8) => e; on return f({second}: u8) => e;"
        ))
    };
    check(
        "fn f(a: u8) {}",
        &two("#1 as «c¦b»"),
        "as the variable `b` already",
    );
    check(
        "fn f(a: u8) {}",
        &two("«a¦b»"),
        "a trigger calls that parameter `b`",
    );
}

#[test]
fn the_user_may_not_write_a_policy_s_clause() {
    let text = "#[orhalt::requires(\"own\"«, \"policy.p.e\"¦»)] fn f() {}";
    check(
        text,
        &on("call f()"),
        "`apply` did not write it [#[orhalt::requires(",
    );
}

#[test]
fn the_source_must_be_rust() {
    let call = on("call f()");
    check(
        "\u{feff}/* é */ fn f() { let «=¦a =» 1; }",
        &call,
        "does not parse as Rust: expected",
    );
    check("\u{feff}/* é */ fn f(«7¦») {}", &call, "[)]");
    check("fn f() {«¦}»", &call, "is not matched");
    check("«mod gone;¦» fn f() {}", &call, "gone.rs` [gone]");
    check(
        "«#[path = \"lib.rs\"] mod again;¦» fn f() {}",
        &call,
        "contains itself [again]",
    );
    let (open, close) = ("{".repeat(999), "}".repeat(999));
    check(
        &format!("fn f() {{ {open}«{{}}¦»{close} }}"),
        &call,
        "nested more than 1000 deep",
    );

    let project = Project::library("");
    project.write("src/lib.rs", b"// caf\xe9\nfn f() {}");
    assert!(project.plan(&call).unwrap_err().contains("it is not UTF-8"));
}

#[test]
fn only_a_policy_needs_the_runtime() {
    let mut project = Project::library("fn f() {}");
    project.apply(&on("call f()"));
    project.runtime = None;
    assert!(
        project
            .plan(&on("call f()"))
            .unwrap_err()
            .contains("does not depend on `orhalt`")
    );
    project.apply("");
    assert_eq!(project.read("src/lib.rs"), "fn f() {}");
}

#[test]
fn a_type_s_methods_in_another_module_are_not_missed() {
    let text =
        "mod a { struct T; impl T { fn f() {} } } mod b { «¦struct T;» impl T { fn g() {} } }";
    check(text, &on("call a::T::*()"), "the pattern misses `b::T::g`");
    check(
        &text.replace("«¦struct T;»", ""),
        &on("call «a¦**»::T::*()"),
        "`**::T::*`",
    );
}
