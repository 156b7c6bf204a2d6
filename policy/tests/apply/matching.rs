//! Which functions a pattern matches, in the source and in the IR.

use orhalt_policy::syntax::{self, Functions, Moment};
use orhalt_policy::{Sources, enforcements};

use crate::project::{Project, REQUIRES, on};

/// Each function is followed by its path in the IR.
const SOURCE: &str = "
fn add() {} // add
mod shop {
    fn add_all() {} // shop::add_all
    fn r#match() { // shop::match
        fn add() {} // shop::match::add
        let _ = || { fn inner() {} }; // shop::match::{closure}::inner
    }
    impl<T> Stock<T> { fn add() {} } // shop::Stock::add
    impl<T> a::Pool<u8> for crate::Stock<T> { fn add() {} } // shop::<Stock<T> as Pool<u8>>::add
    impl<'a> Drain for &'a mut Stock<fn() -> u8> { fn take() {} } // shop::<&mut Stock<fn() -> u8> as Drain>::take
    impl Drain for (u8, Stock<u8>) { fn take() {} } // shop::<(u8, Stock<u8>) as Drain>::take
    impl<T: Pool> Drain for Vec<<T as Pool>::Item> { fn take() {} } // shop::<Vec<<T as Pool>::Item> as Drain>::take
    impl dyn Pool + Send { fn size() {} } // shop::<dyn Pool>::size
    trait Named { fn name() {} } // shop::Named::name
    #[cfg(any(test, windows))] fn größe() {} // shop::größe
    #[cfg(not(test))] fn live() {} // shop::live
    use crate::{Drain as Empty, Stock as Goods};
    type Bytes = Goods<u8>;
    impl Empty for Bytes { fn take() {} } // shop::<Stock<u8> as Drain>::take
    impl other::Bytes { fn new() {} } // shop::Bytes::new
    #[cfg(all(unix, test))] fn add() {}
    #[cfg(test)] mod tests { fn add() {} }
    #[cfg(test)] impl Stock { fn add() {} }
    #[test] fn add() {}
}
";

fn pattern(text: &str) -> Functions {
    let library = syntax::parse(
        "test.policy",
        &on(&format!("call {text}()")),
        &mut Sources::default(),
    );
    match enforcements(&library.unwrap())
        .unwrap()
        .remove(0)
        .triggers
        .remove(0)
        .trigger
        .moment
    {
        Moment::Call(pattern) => pattern,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_source_and_the_ir_agree() {
    let project = Project::library(SOURCE);
    let paths = Vec::from_iter(
        SOURCE
            .lines()
            .filter_map(|it| Some(it.split_once(" // ")?.1)),
    );
    let all = Vec::from_iter(0..paths.len());
    for (text, expected) in [
        ("add", &[0][..]),
        ("*::add*", &[1]),
        ("**::add", &[0, 3, 5, 6]),
        ("shop::*", &[1, 2, 12, 13]),
        ("shop::match::*", &[3, 4]),
        ("shop::Stock::*", &[5, 6, 7, 14]),
        ("shop::<Stock as P*>::add", &[6]),
        ("**::<* as Drain>::take", &[7, 8, 9, 14]),
        ("shop::Vec::take", &[9]),
        ("shop::Pool::*", &[10]),
        ("shop::N*m*d::name", &[11]),
        ("**::*", &all),
    ] {
        let expected = Vec::from_iter(expected.iter().map(|it| paths[*it]));
        let pattern = pattern(text);
        assert_eq!(
            Vec::from_iter(paths.iter().copied().filter(|it| pattern.matches(it))),
            expected,
            "{text}"
        );
        let applied = &project.applied(&on(&format!("call {text}()")))["src/lib.rs"];
        let after_clauses = applied.split(REQUIRES).skip(1);
        let lines = after_clauses.map(|it| it.trim_start().lines().next().unwrap());
        let annotated = Vec::from_iter(lines.map(|it| it.split_once(" // ").map_or(it, |it| it.1)));
        assert_eq!(annotated, expected, "{text}");
    }
}

#[test]
fn nothing_matches_a_closure_or_generated_code() {
    let all = pattern("**::*");
    assert!(all.matches("shop::{impl}::add::inner"));
    assert!(!pattern("shop::Stock::**::*").matches("shop::{impl}::add::inner"));
    for path in [
        "add::{closure}",
        "orhalt_policies::policy_p::probe_e",
        "__orhalt_obligation_1f",
    ] {
        assert!(!all.matches(path), "{path}");
    }
}

#[test]
fn files_are_found_as_rustc_finds_them() {
    let root = "mod a; mod b; #[path = \"../far/c.rs\"] mod c; mod inline { mod d; }\n\
                #[path = \"moved\"] mod e { mod r#type; }\n\
                #[cfg_attr(unix, path = \"unix.rs\")] #[cfg_attr(windows, path = \"windows.rs\")] mod os;\n\
                #[cfg(feature = \"x\")] mod missing; #[cfg(test)] mod tests; include!(\"part.rs\");";
    let modules = [
        (
            "src/a.rs",
            "a",
            "mod x; #[path = \"y.rs\"] mod y; mod i { #[path = \"z.rs\"] mod z; }",
        ),
        ("src/a/x.rs", "a::x", ""),
        ("src/y.rs", "a::y", ""),
        ("src/a/i/z.rs", "a::i::z", ""),
        ("src/b/mod.rs", "b", "mod x;"),
        ("src/b/x.rs", "b::x", ""),
        ("far/c.rs", "c", "mod x;"),
        ("far/x.rs", "c::x", ""),
        ("src/inline/d.rs", "inline::d", ""),
        ("src/moved/type.rs", "e::type", ""),
        ("src/unix.rs", "os", ""),
        ("src/windows.rs", "os", ""),
        ("src/part.rs", "part", "mod part { fn f() {} }"),
    ];
    let project = Project::new(&[
        ("src/lib.rs", root),
        ("src/tests.rs", "fn ("),
        ("src/stray.rs", "fn ("),
    ]);
    for (file, _, text) in modules {
        project.write(file, format!("{text} fn f() {{}}"));
    }
    for (_, module, _) in modules {
        let applied = project.applied(&on(&format!("call {module}::f()")));
        for (file, other, _) in modules {
            assert_eq!(
                applied[file].contains(REQUIRES),
                module == other,
                "{module} in {file}"
            );
        }
    }
}

#[test]
fn a_trait_s_method_is_checked_in_each_body() {
    let count = |method: &str| {
        let text = format!("trait T {{ fn f(){method} }} impl T for A {{ fn f() {{}} }}");
        Project::library(&text).applied(&on("call *::f()"))["src/lib.rs"]
            .matches(REQUIRES)
            .count()
    };
    assert_eq!((count(";"), count(" {}")), (1, 2));
}
