//! What `policy explain` says, and that the regexes and examples in it are true.

use fastrand::Rng;
use orhalt_policy::bind::Enforcement;
use orhalt_policy::language::{Automaton, Word};
use orhalt_policy::{Sources, enforcements, explain, syntax};

const EVENTS: [&str; 3] = ["a", "b", "c"];

fn explained(policy: &str) -> (Enforcement, String) {
    let mut sources = Sources::default();
    let library = syntax::parse("shop.policy", policy, &mut sources);
    let all = library.and_then(|it| enforcements(&it));
    let enforcement = all.unwrap_or_else(|it| panic!("{it}: {policy}")).remove(0);
    let text = explain::text(&enforcement, &sources);
    (enforcement, text)
}

fn over_three_events(language: &str, waivers: &str) -> (Enforcement, String) {
    explained(&format!(
        "policy p {{ events a, b, c; {language} }}
         map m {{ c -> nothing; }}
         bind program {{ on call a() => a; on call b() => b; on call c() => c; }}
         enforce p by m then program then spin {waivers}"
    ))
}

/// The language of the first level, and its fields with their lines joined.
fn first_level(language: &str) -> (Automaton, Vec<(String, String)>) {
    let (mut enforcement, text) = over_three_events(language, ";");
    let section = text.split("\n\n").find(|it| it.starts_with("[1]")).unwrap();
    let section = section.replace(&format!("\n{:13}", ""), " ");
    let field = |line: &str| (line[..13].trim().to_owned(), line[13..].to_owned());
    let fields = section.lines().skip(1).map(field).collect();
    (enforcement.refinement.levels.remove(0).language, fields)
}

fn word(text: &str) -> Word {
    let letters = |text: &str| {
        let names = text.split(|it: char| !it.is_alphabetic());
        Vec::from_iter(
            names
                .filter_map(|name| EVENTS.iter().position(|it| *it == name))
                .map(|it| it as u32),
        )
    };
    let split = match text.strip_suffix("^w") {
        Some(rest) => rest.find('(').unwrap_or(rest.len() - 1),
        None => text.len(),
    };
    Word {
        prefix: letters(&text[..split]),
        cycle: letters(&text[split..]),
    }
}

fn formula(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return EVENTS[rng.usize(..3)].to_owned();
    }
    let operators = ["!", "X", "F", "G", "G", "&", "|", "->", "U", "W"];
    let (at, right) = (rng.usize(..operators.len()), formula(rng, depth - 1));
    let left = if at < 5 {
        String::new()
    } else {
        formula(rng, depth / 2)
    };
    format!("({left} {} {right})", operators[at])
}

#[test]
fn the_text_is_as_recorded() {
    assert_eq!(
        explained(include_str!("shop.policy")).1,
        include_str!("shop.txt")
    );
}

#[test]
fn the_graph_has_the_configuration_each_level_and_each_table() {
    let dot = explain::dot(&explained(include_str!("shop.policy")).0);
    assert_eq!(dot.matches("subgraph cluster_level").count(), 9);
    assert_eq!(dot.matches("subgraph cluster_machine").count(), 6);
    assert_eq!(dot.matches("color=red,").count(), 1);
    for line in [
        r#"level4 [label="[4] map lenient\nvacuous", shape=box, color=red, fontcolor=red];"#,
        "level1 -> level4;",
        "level4 -> machine0;",
        r#"level2_0 -> level2_0 [label="serve(Clerk) |\nserve(Guest)"];"#,
        r#"machine0_0 -> machine0_1 [label="order"];"#,
        r#"machine0_0 [label="s0", shape=doublecircle];"#,
        r#"machine0_1 [label="s1", shape=circle];"#,
    ] {
        assert!(dot.contains(line), "{line} is not in {dot}");
    }
}

#[test]
fn a_regex_reads_back_as_its_level_and_each_example_is_true() {
    let (mut regexes, mut examples) = (0, 0);
    for seed in 0..30 {
        let source = format!("ltl {};", formula(&mut Rng::with_seed(seed), 3));
        let (language, fields) = first_level(&source);
        for (label, text) in fields
            .iter()
            .filter(|it| !["empty", "no run at all"].contains(&&*it.1))
        {
            if label == "language" && !text.contains("state") {
                let (again, _) = first_level(&format!("regex {text};"));
                assert_eq!(
                    again.difference(&language).unwrap(),
                    None,
                    "{source} {text}"
                );
                assert_eq!(
                    language.difference(&again).unwrap(),
                    None,
                    "{source} {text}"
                );
                regexes += 1;
            } else if label == "allowed" || label == "forbidden" {
                assert_eq!(
                    language.accepts(&word(text)),
                    label == "allowed",
                    "{source} {text}"
                );
                examples += 1;
            }
        }
    }
    assert!(regexes >= 10 && examples >= 50, "{regexes} {examples}");
}

#[test]
fn a_language_with_no_regex_is_a_table() {
    let (_, text) = over_three_events(
        "automaton { start s; accept t; s -> t on a; t -> s on b; }",
        ";",
    );
    assert!(text.contains("language   (a b)* a\n"), "{text}");
    // Its finite words are those of `any*`, which has more infinite ones.
    let (_, text) = over_three_events("ltl G(a -> !X G !b) | F !X 1;", ";");
    assert!(
        text.contains("s0, start, may end") && text.contains("keep passing"),
        "{text}"
    );
}

#[test]
fn a_large_automaton_is_cut_short() {
    let (enforcement, text) = over_three_events("regex a{100} b;", ";");
    assert!(
        text.contains("102 states") && text.contains("and 82 more"),
        "{text}"
    );
    assert!(explain::dot(&enforcement).contains("too large to draw: 102 states"));
}

#[test]
fn a_waived_finding_shows_its_reason() {
    let (_, text) = over_three_events("regex a^w;", r#"{ waive c "it is harmless"; }"#);
    assert!(
        text.contains("  waived  ") && text.contains("harmless"),
        "{text}"
    );
    assert!(!text.contains("(vacuous)"), "{text}");
    let (_, text) = over_three_events("regex a^w;", ";");
    assert!(
        text.contains("  VACUOUS  ") && text.contains("(vacuous)"),
        "{text}"
    );
}

#[test]
fn a_variable_stands_only_for_every_value() {
    let language = |regex: &str| {
        let (_, text) = explained(&format!(
            "policy p {{ events ask(v), get(v); regex {regex}; }}
             map m {{ get(v) -> ask(v) get(v); ask(v) -> nothing; }}
             bind program {{ value A = 1; value B = 2; on call get(v: u8) => get(v); check ask(v) = *v > 0; }}
             enforce p by m then program then spin;"
        ));
        let level = text.split("\n\n").find(|it| it.starts_with("[2]")).unwrap();
        level
            .lines()
            .find_map(|it| it.strip_prefix("  language   "))
            .unwrap()
            .to_owned()
    };
    assert_eq!(language("get(_)^w"), "(ask(x) get(x))^w");
    assert_eq!(
        language("(get(A) | get(B))^w"),
        "(ask(A) get(A) | ask(B) get(B))^w"
    );
}
