//! What reports say of `"noninterference"`. The verdicts are in `corpus/secrets`.

mod random;

use serde_json::json;

use crate::project::{Project, Run, lemmas};

const LOCK: &str = r#"
use orhalt::{declassify, requires, satisfies};

#[derive(orhalt::Secrets)]
pub struct Lock { #[secret] pin: u16, tries: u8 }

fn matches(lock: &Lock, guess: u16) -> bool {
    declassify(lock.pin == guess)
}

#[satisfies("noninterference", ignore_termination)]
pub fn open(lock: &Lock, guess: u16) -> bool { matches(lock, guess) && lock.tries < 3 }

#[satisfies("noninterference")]
pub fn hint(lock: &mut Lock, guess: u16, shown: &mut u8) {
    lock.tries = 0;
    *shown = u8::from(guess < lock.pin);
}

#[satisfies("noninterference")]
pub fn share(#[req_var("h", secret)] h: &mut u8) { *h = 100 / *h; }

#[requires("positive" = |h| *h > 0)]
#[satisfies("noninterference")]
pub fn safe_share(#[req_var("h", secret)] h: &mut u8) { *h = 100 / *h; }

#[satisfies("noninterference")]
pub fn log(lock: &Lock) { eprintln!("{}", lock.tries); }

impl std::fmt::Debug for Lock {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result { out.write_str("Lock") }
}

#[satisfies("noninterference")]
pub fn insist(lock: &Lock) { assert!(lock.tries < 3, "{lock:?}"); }

#[satisfies("noninterference")]
pub fn late(#[req_var("h", secret)] h: bool, l: bool) -> bool {
    if l { println!() }
    let mut last = false;
    for i in 0..2 { if i == 1 || h { last = declassify(i == 1 && h); } }
    last
}
"#;

#[test]
fn the_report_lists_releases_and_shows_both_runs() {
    let project = Project::library("lock", LOCK);
    let run = project.json(&[]).exits(1);
    let open = run.row("open", "noninterference");
    assert_eq!(open["status"], "proved");
    assert!(
        open["text"]
            .as_str()
            .unwrap()
            .ends_with("Whether it ends may.")
    );
    assert_eq!(
        open["releases"],
        json!([{"function": "lock::matches", "file": "crates/lock/src/lib.rs", "line": 8, "column": 5}])
    );
    let values = |pin: u16, shown: u8| {
        let lock = format!("Lock {{ pin: {pin}, tries: 0 }}");
        let inputs = [("lock", &*lock), ("guess", "0"), ("shown", "0")];
        json!({
            "inputs": inputs.map(|(name, value)| json!({"name": name, "value": value})),
            "outputs": [{"name": "shown", "value": shown.to_string()}],
        })
    };
    let mut first = run.row("hint", "noninterference")["counterexample"].take();
    let second = first.as_object_mut().unwrap().remove("other").unwrap();
    let mut runs = [first, second];
    runs.sort_by_key(|it| it["outputs"].to_string());
    assert_eq!(runs, [values(0, 0), values(1, 1)]);
    for secure in ["insist", "late"] {
        assert_eq!(run.row(secure, "noninterference")["status"], "open");
    }
    let guarded = run.row("safe_share", "noninterference");
    assert_eq!(lemmas(&guarded), ["safe_share positive checked"]);

    (project.run(&[]).exits(1))
        .prints("`shown` depends on a secret")
        .prints("but called with lock = Lock { pin: ")
        .prints("a secret decides whether it fails here: the divisor is zero")
        .prints("note: it fails")
        .prints("this may show a secret: `std::io::_eprint` has no model")
        .prints("releases at crates/lock/src/lib.rs:8")
        .prints("- What `lock::matches` releases here may be public. (crates/lock/src/lib.rs:8)");
}

#[test]
fn a_sign_off_ends_when_a_field_becomes_secret() {
    let project = Project::library("signed_lock", LOCK);
    let mut sign = project.command(&["sign", "noninterference", "--function", "log"]);
    Run::of(sign.args(["--reason", "It prints the tries.", "--by", "reviewer"])).exits(0);
    let status = || project.json(&[]).row("log", "noninterference")["status"].take();
    assert_eq!(status(), "signed");
    project.write(
        "crates/signed_lock/src/lib.rs",
        &LOCK.replace(" tries: u8", " #[secret] tries: u8"),
    );
    assert_eq!(status(), "stale");
}
