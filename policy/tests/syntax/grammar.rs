//! What texts are read as.

use orhalt_policy::syntax::{
    Binding, Condition, Config, ConfigKind, DefinitionKind, Language, Regex,
};

use crate::parse;

fn binding(body: &str) -> Binding {
    match parse(&format!("bind b {{ {body} }}"))
        .definitions
        .remove("b")
        .unwrap()
        .kind
    {
        DefinitionKind::Bind(binding) => binding,
        other => panic!("{other:?}"),
    }
}

fn joined<T>(parts: &[T], sign: &str, show: fn(&T) -> String) -> String {
    format!("[{}]", Vec::from_iter(parts.iter().map(show)).join(sign))
}

#[test]
fn repetition_binds_tighter_than_sequence_and_that_than_choice() {
    fn show(regex: &Regex) -> String {
        match regex {
            Regex::Event(it) => format!("{}/{}", it.event.text, it.arguments.len()),
            Regex::Except(all, _) => format!("!{}", all.len()),
            Regex::Sequence(all) => joined(all, " ", show),
            Regex::Choice(all) => joined(all, "|", show),
            Regex::Repeat(it, least, most) => format!("{}{least}..{most:?}", show(it)),
            Regex::Omega(it) => format!("{}^w", show(it)),
        }
    }
    for (text, expected) in [
        ("a b(x)* | a", "[[a/0 b/10..None]|a/0]"),
        ("a (a | a)^w", "[a/0 [a/0|a/0]^w]"),
        ("!(a | b(_))+ any nothing", "[!21..None !0 []]"),
        (
            "a{2} a{2,} a{0,3}",
            "[a/02..Some(2) a/02..None a/00..Some(3)]",
        ),
    ] {
        let library = parse(&format!("policy p {{ events a, b(x); regex {text}; }}"));
        let DefinitionKind::Policy(policy) = &library.definitions["p"].kind else {
            panic!("not a policy");
        };
        assert!(
            matches!(&policy.language, Language::Regex(it) if show(it) == expected),
            "{text}"
        );
    }
}

#[test]
fn shuffle_binds_tighter_than_then() {
    fn show(config: &Config) -> String {
        match &config.kind {
            ConfigKind::Then(all) => joined(all, ">", show),
            ConfigKind::Shuffle(all) => joined(all, "~", show),
            _ => "m".to_owned(),
        }
    }
    let library = parse("map m {} config c = m then m shuffle (m then m) shuffle m then m;");
    let DefinitionKind::Config(_, config) = &library.definitions["c"].kind else {
        panic!("not a configuration");
    };
    assert_eq!(show(config), "[m>[m~[m>m]~m]>m]");
}

#[test]
fn keywords_can_name_events_and_states() {
    let words = "call exit start lock unlock check read return on do use set key value accept \
                 events regex ltl for each policy map then shuffle by if absent monitor thread";
    for word in words.split(' ') {
        let library = parse(&format!(
            "policy p {{ events {word}; regex {word} {word}; }}
             policy q {{ events {word}; ltl G {word}; }}
             policy r {{
                 events {word};
                 automaton {{ start {word}; accept {word}; {word} -> {word} on {word}; }}
             }}
             map m {{ {word} {word} -> {word}; }}
             bind b {{ on call {word}::{word} => {word}; }}
             bind c {{ check {word} = true; }}
             bind d {{ do {word} {{}} }}
             enforce p by m then b {{ waive {word} \"why\"; }}"
        ));
        assert_eq!(library.enforces[0].waivers[0].event.text, word);
    }
}

#[test]
fn rust_ends_outside_its_literals_comments_and_brackets() {
    for text in [
        r#"x == ";" || x == "\";)""#,
        r##"x == r#"";"# || x == br"\""##,
        r"x == ';' || x == '\'' || x == '(' || x == 'é'",
        "x /* ; */ == // ;\n 1",
        "{ let y: &'static [u8; 2] = x; y[0] < 1 }",
        "match x { 1 => true, _ => false }",
    ] {
        let binding = binding(&format!(
            "check c(x) = {text}; on call f if {text} => a({text}, 1);"
        ));
        let trigger = &binding.triggers[0];
        assert_eq!(binding.checks[0].text, text);
        assert_eq!(trigger.guard.as_ref().unwrap().text, text);
        assert_eq!(
            Vec::from_iter(trigger.arguments.iter().map(|it| &it.text)),
            [text, "1"]
        );
    }
    let types = [
        "Map<u8, Vec<u8>>",
        "&dyn Fn(u8, u8) -> Map<u8, u8>",
        "[u8; 1 << 2]",
    ];
    let binding = binding(&format!(
        "on call f(a: {}, b: {}, c: {},) => a(g::<A, B>(), |x, y| x);",
        types[0], types[1], types[2]
    ));
    let trigger = &binding.triggers[0];
    assert_eq!(
        Vec::from_iter(trigger.variables.iter().map(|it| &it.ty.text)),
        types
    );
    assert_eq!(trigger.arguments.len(), 2);
}

#[test]
fn a_condition_is_split_only_at_its_counters_and_sets() {
    fn show(condition: &Condition) -> String {
        match condition {
            Condition::Count(name, sign, bound) => format!("{} {sign:?} {bound}", name.text),
            Condition::Contains(name, at) => format!("{}#{at}", name.text),
            Condition::Rust(it) => format!("<{}>", it.text),
            Condition::Not(it) => format!("!{}", show(it)),
            Condition::All(all) => joined(all, " & ", show),
            Condition::Any(all) => joined(all, " | ", show),
        }
    }
    for (text, expected) in [
        ("x.n > 0 && !y.s()", "<x.n > 0 && !y.s()>"),
        ("2 > n", "n Less 2"),
        (
            "!(n >= 1_000 || s.contains(&y))",
            "![n GreaterOrEqual 1000 | s#1]",
        ),
        (
            "x.ok() && n == 0 && (y || x)",
            "[<x.ok()> & n Equal 0 & <(y || x)>]",
        ),
        ("x || n != 0 && y", "[<x> | [n NotEqual 0 & <y>]]"),
    ] {
        let binding = binding(&format!("check c(x, y) = {text}; counter n; set s: u8;"));
        assert_eq!(show(&binding.checks[0].condition), expected);
    }
}

#[test]
fn only_doc_comments_are_the_text() {
    let library = parse("// no\n/// Größe\n//// no\n///  counts.\nmap m {} map n {}");
    assert_eq!(library.definitions["m"].text, "Größe counts.");
    assert_eq!(library.definitions["n"].text, "");
}
