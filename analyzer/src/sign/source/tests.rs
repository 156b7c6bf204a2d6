use super::{Piece, Source};

fn hashes(text: &str) -> Vec<(String, String, Option<String>)> {
    assert!(syn::parse_file(text).is_ok(), "{text}");
    let pieces = Source::parse(text, "demo").pieces.into_iter();
    pieces.map(|it| (it.path(), it.hash, it.contract)).collect()
}

fn in_function(body: &str) -> String {
    format!("fn f() {{ {body} }}")
}

#[test]
fn what_rustfmt_may_change_leaves_the_hash() {
    let items = [
        (
            "fn f<A, B>(a: A) where A: X {}",
            "fn f<A, B,>(a: A,) where A: X, {}",
        ),
        (
            "struct S { a: u8 }",
            "/// Text.\n#[allow(unused)] struct S { /** More. */ a: u8, }",
        ),
        (
            "#[derive(A)] #[derive(B)] enum E { X }",
            "#[derive(A, B,)] enum E { X, }",
        ),
        ("extern fn f() {}", "extern \"C\" fn f() {}"),
        ("pub(in crate) fn f<>() where {}", "pub(crate) fn f() {}"),
        ("impl T<A> for (A, B) {}", "impl T<A,> for (A, B,) {}"),
        (
            "macro_rules! m { ($a:expr) => (f(|x| $a)) }",
            "macro_rules! m { ($a:expr) => { f(|x| { $a },) }; }",
        ),
        (
            "const A: &str = \"a\\\n  b\nc\";",
            "const A: &str = \"a\\\r\n     b\r\nc\";",
        ),
    ];
    let bodies = [
        (
            "match x { A => 1, B => { 2 } }",
            "match x { | A => { 1 } B => 2, }",
        ),
        (
            "match x { A => return 1, B => m!(), }",
            "match x { A => { return 1; } B => { m!() } }",
        ),
        ("g(|a, b| a + b)", "g(|a, b,| { a + b },)"),
        (
            "assert!(all(|x| x), \"a\")",
            "assert!(all(|x| { x },), \"a\",)",
        ),
        ("vec!(1, 2)", "vec![1, 2,]"),
        ("if !(g(a)) {}", "if !(g(a,)) {}"),
        ("((a)); while b {};; c", "(a); while b {} c"),
        ("use a::{c, b}; use d::{e};", "use d::e; use a::{b, c,};"),
        ("m!(x=-1 => y)", "m!(x = - 1 => y)"),
    ];
    let bodies = bodies.map(|(a, b)| (in_function(a), in_function(b)));
    for (one, other) in items
        .into_iter()
        .chain(bodies.iter().map(|it| (&*it.0, &*it.1)))
    {
        assert_eq!(hashes(one), hashes(other), "{one}");
    }
}

#[test]
fn near_twins_with_another_meaning_change_the_hash() {
    for (one, other) in [
        ("(a,)", "(a)"),
        ("let (a,) = b;", "let (a) = b;"),
        ("g::<(A,)>()", "g::<(A)>()"),
        ("m!((a,))", "m!((a))"),
        ("m!(a,)", "m!(a)"),
        ("m!(=> (a,))", "m!(=> (a))"),
        ("a && b", "a & &b"),
        ("m!(=> a && b)", "m!(=> a & &b)"),
        ("(a + b) * c", "a + b * c"),
        ("g(|| { a; })", "g(|| a)"),
        ("g(|| unsafe { a })", "g(|| a)"),
        ("g((|| a) + b)", "g(|| a + b)"),
        ("match x { A => { a; } }", "match x { A => a }"),
        ("loop { break 1 }", "loop { break 1 };"),
        ("g(\"a b\")", "g(\"a  b\")"),
        ("g(\"a\", \"b\")", "g(\"a\\\" , \\\"b\")"),
        ("use a::b as c;", "use a::c;"),
        ("#[cfg(x)] use a::b;", "use a::b;"),
        ("#[cfg(x)] g();", "g();"),
        ("stringify!(|| { a })", "stringify!(|| a)"),
        (
            "macro_rules! m { ($a:expr) => { ($a,) } }",
            "macro_rules! m { ($a:expr) => { ($a) } }",
        ),
        (
            "macro_rules! m { ($($a:expr,)*) => {} }",
            "macro_rules! m { ($($a:expr)*) => {} }",
        ),
        (
            "macro_rules! m { ($($a:tt)*) => { ($($a,)*) } }",
            "macro_rules! m { ($($a:tt)*) => { ($($a)*) } }",
        ),
    ] {
        assert_ne!(
            hashes(&in_function(one)),
            hashes(&in_function(other)),
            "{one}"
        );
    }
}

#[test]
fn a_member_has_its_header_and_its_contract_is_apart() {
    let method = |header: &str, clause: &str| {
        hashes(&format!(
            "impl{header} S {{ #[satisfies({clause})] fn f() {{}} }}"
        ))
        .remove(1)
    };
    let (plain, bounded) = (method("<T>", "\"a\""), method("<T: X>", "\"b\""));
    assert_eq!(plain.0, "demo::S::f");
    assert!(plain.1 != bounded.1 && plain.2 != bounded.2);
    assert_eq!(plain.1, method("<T>", "\"b\"").1);
}

#[test]
fn settings_and_inputs_are_found_within_macros_too() {
    let text = r#"#[cfg_attr(all(unix, not(feature = "a")), derive(b::C))]
        fn f() { m! { => cfg!(d) debug_assert!(env!("E")) include_str!(concat!(x, "/g")) } }"#;
    let reading = Piece::of_file(text, "", "").reading;
    assert_eq!(
        Vec::from_iter(reading.settings),
        ["d", "debug_assertions", "feature=\"a\"", "unix"]
    );
    assert_eq!(Vec::from_iter(reading.variables), [Some("E".to_owned())]);
    assert_eq!(reading.included[0].end.as_deref(), Some("/g"));
    assert!(reading.invoked.contains(&["b", "C"].map(String::from)[..]));
}

#[test]
fn a_file_that_does_not_parse_is_one_piece_in_which_every_token_counts() {
    let hash = |text| Source::parse(text, "demo").pieces.remove(0).hash;
    assert_eq!(
        hash("novel fn f() { (a,) }"),
        hash("novel  fn f() {\n(a,) }")
    );
    assert_ne!(hash("novel fn f() { (a,) }"), hash("novel fn f() { (a) }"));
    assert_ne!(hash("fn f( { a"), hash("fn f( { b"));
}
