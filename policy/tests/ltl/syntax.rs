//! The spellings and precedences, each as Spot 2.16 reads it.

use orhalt_policy::ltl::{Dialect, Formula};

use crate::{formula, hoa};

fn is_same(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|it| hoa::read(&formula(it).hoa().unwrap(), &["a", "b", "c"]));
    one.difference(&other).unwrap().is_none() && other.difference(&one).unwrap().is_none()
}

#[test]
fn each_operator_has_all_its_spellings() {
    let groups: &[&[&str]] = &[
        &[
            "!a", "~a", "¬a", "a=0", "a\u{305}", "a\u{304}", "\"a\"=0", "!a=1",
        ],
        &[
            "a & b",
            "a&&b",
            "a*b",
            "a/\\b",
            "a∧b",
            "a∩b",
            "\u{feff}a /* c */\r\n\t& b",
        ],
        &["a | b", "a||b", "a+b", "a\\/b", "a∨b", "a∪b"],
        &["a -> b", "a=>b", "a-->b", "a→b", "a⟶b", "a⇒b", "a⟹b"],
        &["a <-> b", "a<=>b", "a<-->b", "a↔b", "a⇔b"],
        &["a xor b", "a^b", "a⊕b"],
        &["G a", "Ga", "[]a", "□a", "⬜a", "◻a", "G[0:]a"],
        &["F a", "<>a", "◇a", "⋄a", "♢a", "F[0:$]a", "F[0..inf]a"],
        &["X a", "()a", "○a", "◯a", "Ⓧa", "X[!]a", "X[1]a"],
        &["XXa", "X[2]a", "X [2!] a", "G[2:2]a"],
        &[
            "Xa | XXa",
            "F[1:2]a",
            "F[1..2]a",
            "F[1,2]a",
            "F[1 to 2]a",
            "F[2:1]a",
            "F[1:2!]a",
        ],
        &["G(F(a))", "GFa", "[]<>a"],
        &["X(G(a))", "X[]a", "G[1:]a"],
        &["a R b", "a V b", "(a)Rb"],
        &["1", "true", "TRUE", "Ftrue"],
        &["0", "false", "FALSE", "GFalse"],
    ];
    for (at, group) in groups.iter().enumerate() {
        for spelling in *group {
            assert!(is_same(group[0], spelling), "{spelling}");
        }
        assert!(!is_same(group[0], groups[(at + 1) % groups.len()][0]));
    }
}

#[test]
fn operators_bind_as_in_spot() {
    for (text, right, wrong) in [
        ("a -> b -> c", "a -> (b -> c)", "(a -> b) -> c"),
        ("a -> b <-> c", "a -> (b <-> c)", "(a -> b) <-> c"),
        ("a <-> b -> c", "a <-> (b -> c)", "(a <-> b) -> c"),
        ("a | b -> c", "(a | b) -> c", "a | (b -> c)"),
        ("a | b xor c", "a | (b xor c)", "(a | b) xor c"),
        ("a xor b & c", "a xor (b & c)", "(a xor b) & c"),
        ("a & b U c", "a & (b U c)", "(a & b) U c"),
        ("a U b R c", "a U (b R c)", "(a U b) R c"),
        ("G a U b", "(G a) U b", "G(a U b)"),
        ("!a U b", "(!a) U b", "!(a U b)"),
        ("Ga=0", "G(!a)", "!G(a)"),
    ] {
        assert!(is_same(text, right) && !is_same(text, wrong), "{text}");
    }
}

#[test]
fn names_end_where_spot_ends_them() {
    let atoms = formula(r#"aUb & Foo & F1 & Ua & x.y_2 & "a \"b\" \\" & oo"#).atoms;
    let names: Vec<_> = atoms.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["aUb", "oo", "F1", "Ua", "x.y_2", r#"a "b" \"#]);
}

#[test]
fn hoa_lists_each_atom_and_escapes_it() {
    let hoa = formula(r#""a \"b\" \\" | (c & !c)"#).hoa().unwrap();
    assert!(hoa.contains(r#"AP: 2 "a \"b\" \\" "c""#), "{hoa}");
}

#[test]
fn only_a_policy_has_arguments_and_line_comments() {
    let text = "G(öffne(f, _) -> // later\n Fclose (f /* ) */)) & !öffne( f,_ ) U close(g)";
    let atoms = Formula::parse(text, Dialect::Policy).unwrap().atoms;
    let found = atoms
        .iter()
        .map(|it| (it.name.as_str(), &text[it.arguments.clone().unwrap()]));
    let expected = [("öffne", "f, _"), ("close", "f /* ) */"), ("close", "g")];
    assert_eq!(Vec::from_iter(found), expected);
    assert_eq!(&text[atoms[0].range.clone()], "öffne(f, _)");
    assert!(Formula::parse("close(f)", Dialect::Spot).is_err());
    assert!(Formula::parse("a // b", Dialect::Spot).is_err());
    assert!(Formula::parse("close(f", Dialect::Policy).is_err());
}

#[test]
fn an_error_names_its_cause_and_place() {
    let sere = "regular expressions in a formula (SEREs) are not supported, only LTL";
    for (text, place, message) in [
        ("", "", "expected a formula, but the formula ends"),
        ("a & U", "U", "expected a formula, found `U`"),
        (
            "a b",
            "b",
            "expected an operator or the end of the formula, found `b`",
        ),
        ("(a é)", "é", "expected an operator or `)`, found `é`"),
        ("G(a", "(", "this `(` is never closed"),
        ("\"a", "\"", "this quote is never closed"),
        ("a /*", "/*", "this comment is never closed"),
        ("F[2]a", "]", "expected `:` and a second bound, found `]`"),
        (
            "X[1001]a",
            "1001",
            "an operator can look at most 1000 steps ahead",
        ),
        ("{a;b}[]->c", "{", sere),
        ("a[*]", "[", sere),
    ] {
        let error = Formula::parse(text, Dialect::Spot).unwrap_err();
        assert_eq!(
            (&text[error.range], error.message.as_str()),
            (place, message)
        );
    }
}

#[test]
fn any_text_is_read_or_refused_at_a_place_in_it() {
    let pieces = "a|F|G|X|U|(|)|[|]|1|0|:|!|&|\"|\\| |é|□|/*|*/|//|\n|=|->|,|{|false|xor";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..5_000 {
        let text: String = (0..rng.u8(..8))
            .map(|_| pieces[rng.usize(..pieces.len())])
            .collect();
        match Formula::parse(&text, [Dialect::Spot, Dialect::Policy][round % 2]) {
            Ok(formula) => assert!(formula.hoa().is_ok(), "{text}"),
            Err(error) => assert!(text.get(error.range).is_some(), "{text}"),
        }
    }
}
