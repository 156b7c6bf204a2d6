//! `obligations.toml`, the theorem and `init`.

use std::fs;

use serde_json::{Value, json};

use crate::project::{Project, Run};

const FILE: &str = "obligations.toml";
const SAMPLE: &str = include_str!("samples/obligations.toml");

const THROTTLE: &str = r#"
use orhalt::{checks, defines, requires, satisfies};

#[requires("ordered")]
#[satisfies("at_least", "at_most", "no_panic")]
pub fn limit(x: u8, low: u8, high: u8) -> u8 { x.max(low).min(high) }

pub fn bare() {}

#[checks("ordered")]
fn ordered(low: u8, high: u8) -> bool { low <= high }

/// It is "high" enough \ always.
#[checks("at_least")]
fn at_least(low: u8, result: u8) -> bool { low <= result }

#[defines("at_most")]
fn at_most(high: u8, result: u8) -> bool { result <= high }

#[defines("throttle")]
fn throttle(low: u8, high: u8, result: u8) -> bool { low <= result && result <= high }

#[defines("R1")]
fn never() -> bool { false }
"#;

/// A file with these ids, each of which has some more lines.
pub fn requirements(all: &[(&str, &str)]) -> String {
    let each = |(id, rest): &(&str, &str)| {
        format!("[[requirement]]\nid = '{id}'\ntext = 'Text.'\n{rest}\n")
    };
    format!("format = 1\n{}", String::from_iter(all.iter().map(each)))
}

/// The texts of the assumptions with a code.
pub fn assumptions<'a>(report: &'a Value, code: &str) -> Vec<&'a str> {
    let all = report["assumptions"].as_array().unwrap().iter();
    let texts = all.filter(|it| it["code"] == code).map(|it| &it["text"]);
    texts.filter_map(Value::as_str).collect()
}

fn holds(run: &Run) -> bool {
    run.document()["theorem"]["holds"].as_bool().unwrap()
}

/// The errors or the warnings, each as its line and message.
fn remarks(run: &Run, field: &str) -> Vec<String> {
    let words = |it: &Value| format!("{}: {}", it["line"], it["message"].as_str().unwrap());
    let mut all = Vec::from_iter(run.document()[field].as_array().unwrap().iter().map(words));
    all.sort();
    all
}

#[test]
fn the_run_ends_with_the_theorem_over_the_requirements() {
    let project = Project::library("throttled", THROTTLE);
    let without = project.json(&[]).exits(0).document();
    let text = "The implementation of `throttled` meets each of its obligations, or halts.";
    assert_eq!(without["theorem"]["text"], text);
    assert_eq!(without["theorem"]["holds"], true);

    let run = project.write(FILE, SAMPLE).json(&[]).exits(0);
    let report = run.document();
    let text = "The implementation of `throttled` meets throttle, or halts.";
    assert_eq!(report["theorem"]["text"], text);
    assert!(holds(&run));
    let top = &report["requirements"][0];
    assert_eq!(top["source"], "Engine specification, 4.2");
    assert_eq!(top["parts"], json!(["throttle.low", "throttle.safe"]));
    assert_eq!(top["split"]["status"], "proved");
    assert_eq!(assumptions(&report, "split-by-argument").len(), 2);
    assert!(assumptions(&report, "configuration")[0].contains("`--profile=release`"));
    assert_eq!(remarks(&run, "warnings"), [""; 0]);

    let as_on_windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    project.write(FILE, &as_on_windows).json(&[]).equals(&run);

    // The split's row has no code, and stands in the way of no removal.
    let built = project.json(&["build"]).exits(0).document();
    assert_eq!(built["build"]["removed"], 1);

    let renamed = SAMPLE.replace("id = \"throttle\"", "id = \"Throtle\"");
    let warning = "4: `Throtle` has no definition, and nothing uses that of `throttle`";
    let argued = project.write(FILE, &renamed).json(&[]).exits(0);
    assert_eq!(remarks(&argued, "warnings"), [warning]);
    project.write(FILE, SAMPLE);

    let rival =
        "#[satisfies(\"throttle\")] pub fn f(low: u8, high: u8) -> u8 { low / 2 + high / 2 }";
    project.package("throttled", "", &format!("{THROTTLE}{rival}"));
    assert!(!holds(&project.json(&[]).exits(1)));

    project.package("throttled", "", &THROTTLE.replace(".min(high)", ""));
    let broken = project.json(&[]).exits(1);
    let met = (0..3).map(|at| broken.document()["requirements"][at]["met"] == true);
    assert_eq!(Vec::from_iter(met), [false, true, true]);
    assert!(!holds(&broken));
    project.write("baseline.json", &broken.stdout);
    assert!(!holds(
        &project.json(&["--baseline=baseline.json"]).exits(0)
    ));
}

#[test]
fn a_requirement_that_nothing_meets_fails_the_run() {
    let project = Project::library("unmet", THROTTLE);
    let file = requirements(&[
        ("A", ""),
        ("B", "obligations = ['R1']"),
        ("C", "obligations = ['ordered']"),
        (
            "D",
            "obligations = [{ name = 'no_panic', functions = ['limit', 'unmet::bare'] }]",
        ),
        ("E", "obligations = ['unmet::at_least']"),
        ("F", "parts = ['A', 'E']"),
    ]);
    let run = project.write(FILE, &file).json(&[]).exits(1);
    let errors = [
        "13: no function satisfies `ordered`",
        "17: `unmet::bare` does not satisfy `no_panic`",
        "3: the requirement `A` has no obligation",
        "9: no function satisfies `R1`",
    ];
    assert_eq!(remarks(&run, "errors"), errors);
    let stray = "5: `at_most` of `unmet::limit` serves no requirement";
    assert_eq!(remarks(&run, "warnings"), [stray]);
    let mut met = run.document()["requirements"].as_array().unwrap().clone();
    met.retain(|it| it["met"] == true);
    assert!(matches!(&met[..], [only] if only["id"] == "E"));
    assert!(!holds(&run));
    project.write("baseline.json", &run.stdout);
    project.run(&["--baseline=baseline.json"]).exits(1);
}

#[test]
fn a_faulty_file_is_refused_and_left_alone() {
    let project = Project::library("misspelt", THROTTLE);
    let faults = [
        (
            "\"at_most\"",
            "\"at_mots\"",
            ":8:16: the program has no obligation `at_mots`",
        ),
        (
            "\"at_most\"",
            "\"mispelt::at_most\"",
            "did you mean `at_most`?",
        ),
        ("no_panic", "nopanic", "did you mean `no_panic`?"),
        (
            "\"limit\"",
            "\"limti\"",
            ":20:50: the program has no function `limti`",
        ),
        ("source", "sorce", ":6:1: unknown field `sorce`"),
        ("format = 1", "format = 2", "it has format 2"),
    ];
    for (right, wrong, cause) in faults {
        let file = SAMPLE.replace(right, wrong);
        project.write(FILE, &file).run(&[]).refuses(cause);
        assert_eq!(fs::read_to_string(project.path(FILE)).unwrap(), file);
    }
}

#[test]
fn the_theorem_lists_what_it_takes_on_trust() {
    let source = r#"
        use orhalt::{checks, defines, satisfies};
        #[satisfies("mine")]
        pub fn process() -> u32 { std::process::id() }
        #[checks("mine")]
        fn positive(result: u32) -> bool { result > 0 }
        #[defines("mine")]
        fn is_mine(result: u32) -> bool { result == std::process::id() }

        #[satisfies("even" = |result| *result % 2 == 0)]
        pub async fn later() -> u8 { 2 }

        pub trait Gauge {
            #[satisfies("low" = |result| *result < 9)]
            fn read(&self) -> u8;
        }
        impl Gauge for () { fn read(&self) -> u8 { 0 } }
        #[satisfies("lowish" = |result| *result < 10)]
        pub fn show(gauge: &dyn Gauge) -> u8 { gauge.read() }"#;
    let project = Project::library("trusting", source);
    let listed = |run: &Run| {
        let codes = [
            "unverified-checker",
            "cancellation",
            "unseen-impls",
            "unsafe-code",
        ];
        codes.map(|code| assumptions(&run.document(), code).len())
    };
    let all = project.json(&[]).exits(0);
    assert_eq!((listed(&all), holds(&all)), ([1, 1, 1, 1], true));
    project.write(FILE, &requirements(&[("A", "obligations = ['even']")]));
    assert_eq!(listed(&project.json(&[]).exits(0)), [0, 1, 0, 1]);
}

#[test]
fn a_run_of_some_packages_claims_no_more_than_it_sees() {
    let project = Project::workspace("");
    let owes = |name: &str, function: &str| {
        format!(
            "#[orhalt::satisfies(\"{name}\" = |result| *result == 1)] pub fn {function}() -> u8 {{ 1 }}\n"
        )
    };
    project.package("latch", "", &(owes("shut", "f") + &owes("quick", "g")));
    let door = owes("safe", "f") + &owes("quick", "g");
    project.package("door", "latch = { path = \"../latch\" }", &door);
    let verdict = |arguments: &[&str]| holds(&project.json(arguments).exits(0));

    project.write(FILE, &requirements(&[("A", "obligations = ['quick']")]));
    (project.run(&[])).refuses("choose among `door::quick` and `latch::quick`");
    project.write(
        FILE,
        &requirements(&[("A", "obligations = ['safe', 'shut']")]),
    );
    assert!(verdict(&[]));
    assert!(!verdict(&["-p", "latch"]) && !verdict(&["-p", "door"]));
    // Here the run reads all of `latch`, and so knows that it has no part in the requirement.
    project.write(FILE, &requirements(&[("A", "obligations = ['safe']")]));
    assert!(verdict(&["-p", "door"]));
    fs::remove_file(project.path(FILE)).unwrap();

    project.run(&["init", "-p", "latch"]).exits(0);
    assert!(!project.path(FILE).exists());
    let own = requirements(&[("R1", "obligations = ['quick', 'latch::shut']")]);
    project.write("crates/door/obligations.toml", &own);
    let theorem =
        |arguments: &[&str]| project.json(arguments).exits(0).document()["theorem"].take();
    let alone = theorem(&["-p", "latch"]);
    assert_eq!(
        alone["text"],
        "The implementation of `latch` meets R1 and R2, or halts."
    );
    assert_eq!(alone["holds"], true);
    assert!(!verdict(&["-p", "door"]));
    let both = theorem(&[]);
    assert!(
        both["text"]
            .as_str()
            .unwrap()
            .contains("meets door::R1, latch::R1 and R2,")
    );
    assert_eq!(both["holds"], true);

    // A build of the library does not read the binary.
    let main = owes("started", "f") + "fn main() { f(); }";
    project.write("crates/latch/src/main.rs", &main);
    let own = requirements(&[("A", "obligations = ['started', 'shut']")]);
    project.write("crates/latch/obligations.toml", &own);
    assert!(verdict(&["-p", "latch"]));
    assert!(!verdict(&["build", "-p", "latch", "--lib"]));
}

#[test]
fn init_writes_a_file_that_passes_and_overwrites_none() {
    let project = Project::library("started", THROTTLE);
    project.run(&["init"]).exits(0);
    let run = project.json(&["--deny=warnings"]).exits(0);
    assert!(holds(&run));
    let report = run.document();
    let written = (report["requirements"].as_array().unwrap().iter())
        .map(|it| [&it["id"], &it["text"]].map(|it| it.as_str().unwrap()));
    let expected = [
        ["R2", r#"It is "high" enough \ always."#],
        ["R3", "Each function that owes `at_most` meets it."],
        ["R4", "Each function that owes `no_panic` meets it."],
    ];
    assert_eq!(Vec::from_iter(written), expected);

    project.write(FILE, SAMPLE);
    (project.run(&["init"])).refuses("`obligations.toml` already exists");
    assert_eq!(fs::read_to_string(project.path(FILE)).unwrap(), SAMPLE);
}

#[test]
fn without_fail_stop_the_theorem_does_not_hold() {
    let project = Project::library("going_on", THROTTLE);
    let run = |arguments: &[&str]| project.without_fail_stop(arguments);
    assert!(!holds(&run(&[]).exits(0)));
    run(&["--deny=warnings"]).exits(1);
}

#[test]
fn a_sign_off_survives_init_and_follows_the_requirements_above_it() {
    let source = r#"
        orhalt::obligation!("logged", "It is in the log.");
        #[orhalt::satisfies("logged")]
        pub fn log(x: u8) {}
        #[orhalt::defines("audit")]
        fn audit(x: u8) -> bool { x < 9 }"#;
    let project = Project::library("vouched", source);
    let sign = |name| {
        project
            .run(&["sign", name, "--by=Tester", "--reason=Read it."])
            .exits(0)
    };
    sign("logged");
    project.run(&["init"]).exits(0);
    assert!(holds(&project.json(&[]).exits(0)));

    let file = requirements(&[
        ("audit", "parts = ['A']"),
        ("A", "obligations = ['logged']"),
    ]);
    let run = project.write(FILE, &file).json(&[]).exits(1);
    assert_eq!(run.statuses(), ["log logged stale", "{split} audit open"]);
    sign("logged");
    sign("audit");
    // Another requirement, which also moves these, is none of their concern.
    let other = "format = 1\n[[requirement]]\nid = 'B'\ntext = 'Other.'\nparts = ['C']\n\
                 [[requirement]]\nid = 'C'\ntext = 'Other.'\nobligations = ['no_panic']";
    let more = format!("{source} #[orhalt::satisfies(\"no_panic\")] pub fn g() {{}}");
    project.package("vouched", "", &more);
    let run = project
        .write(FILE, &file.replace("format = 1", other))
        .json(&[])
        .exits(0);
    assert!(holds(&run));
    assert_eq!(assumptions(&run.document(), "sign-off").len(), 2);

    let run = project
        .write(FILE, &file.replacen("Text.", "More.", 1))
        .json(&[])
        .exits(1);
    let stale = [
        "g no_panic proved",
        "log logged stale",
        "{split} audit stale",
    ];
    assert_eq!(run.statuses(), stale);
}
