//! The case studies in `examples/policies`, and each of their unsafe variants.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use walkdir::WalkDir;

use super::{
    NO_SPIN, answers, assert_halts, build_quickly, has_spin, play, policy_row, text, verdicts,
};
use crate::project::{Project, Run, repository};

struct Study {
    project: Project,
    directory: String,
    name: &'static str,
}

impl Study {
    /// A workspace of one example, with its policies applied.
    fn new(directory: &str, name: &'static str) -> Self {
        let (project, all) = (Project::empty(), repository().join("examples/policies"));
        for entry in WalkDir::new(&all) {
            let path = entry.unwrap().into_path();
            if let Ok(content) = fs::read_to_string(&path) {
                assert!(!content.contains("#[orhalt"), "{path:?} has annotations");
                project.write(path.strip_prefix(&all).unwrap().to_str().unwrap(), &content);
            }
        }
        project.manifest(name, "");
        fs::rename(
            project.path(&format!("{name}/Cargo.toml")),
            project.path(&format!("{directory}/Cargo.toml")),
        )
        .unwrap();
        let manifest = format!("[workspace]\nresolver = \"3\"\nmembers = [\"{directory}\"]");
        project.write("Cargo.toml", &manifest);
        fs::copy(repository().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
        project.run(&["policy", "apply"]).exits(0);
        let directory = directory.to_owned();
        Self {
            project,
            directory,
            name,
        }
    }

    fn variants(&self) -> BTreeSet<String> {
        let files = fs::read_dir(self.project.path(&self.directory).join("unsafe")).unwrap();
        let stem = |path: PathBuf| path.file_stem().unwrap().to_str().unwrap().to_owned();
        files.map(|it| stem(it.unwrap().path())).collect()
    }

    /// Has each variant in the copy in turn. None may be left out.
    fn for_each_variant<T>(&self, cases: &[(&str, T)], work: impl Fn(&str, &T)) {
        assert_eq!(
            self.variants(),
            cases.iter().map(|it| it.0.to_owned()).collect()
        );
        let patch = |variant: &str, direction| {
            let mut patch = Command::new("patch");
            patch.args([direction, "--force", "--strip=1", "--no-backup-if-mismatch"]);
            patch.arg(format!("--input=unsafe/{variant}.patch"));
            Run::of(patch.current_dir(self.project.path(&self.directory))).exits(0);
        };
        for (variant, case) in cases {
            patch(variant, "--forward");
            work(variant, case);
            patch(variant, "--reverse");
        }
    }

    fn verify(&self, flags: &[&str]) -> Run {
        self.project.json(&[&["policy", "verify"], flags].concat())
    }

    fn play(&self, input: &str) -> Run {
        play(
            &self.project,
            &build_quickly(&self.project, self.name),
            input,
        )
    }
}

/// The last step of an answer's trace, as its event and what the policy calls that.
fn last_step(answer: &Value) -> (String, String) {
    let step = answer["trace"].as_array().unwrap().last().unwrap();
    (text(&step["event"]), text(&step["abstract"]))
}

/// A variant has an input on which it goes wrong, the event at fault, and the check that fails.
fn memory(study: &Study, safe: [&str; 2], variants: &[(&str, [&str; 3])]) {
    let row = policy_row(&study.verify(&[]).exits(0), "memory");
    assert_eq!(row["status"], "proved");
    assert_eq!(row["text"], "To be safe, a program must be memory safe.");
    study.play(safe[0]).exits(0).prints(safe[1]);
    study.for_each_variant(variants, |_, [input, event, check]| {
        let row = policy_row(&study.verify(&[]).exits(1), "memory");
        let broken = answers(&row).iter().find(|it| it["verdict"] == "may-break");
        let (last, meaning) = last_step(broken.unwrap());
        assert!(last.starts_with(event) && meaning == "not_safe", "{row:#}");
        assert!(text(&row["reason"]).contains(check), "{row:#}");
        assert_halts(&study.play(input), check);
    });
}

#[test]
fn an_array_is_accessed_only_within_its_bounds() {
    let study = Study::new("memory/array", "histogram");
    let variant = ("off-by-one", ["absolute", "read", "in_bounds"]);
    memory(&study, ["to be absolute", " 2 2"], &[variant]);
}

#[test]
fn a_stack_neither_overflows_nor_underflows() {
    let study = Study::new("memory/stack", "brackets");
    let variant = ("underflow", [")", "pop", "not_empty"]);
    memory(&study, ["([])\n)", "matched\nunmatched"], &[variant]);
    let assumptions = study.verify(&[]).document()["assumptions"].to_string();
    assert!(assumptions.contains("the stack has no operation that only reads"));
}

#[test]
fn a_program_with_both_meets_both() {
    let study = Study::new("memory/both", "calculator");
    let variants = [
        ("one-operand", ["1 +", "pop", "not_empty"]),
        ("fifth-register", ["<4", "read", "in_bounds"]),
    ];
    memory(&study, ["2 3 + >0 <0 <0 * .", "25"], &variants);
}

#[test]
fn the_bank_changes_an_account_only_with_the_lock_held() {
    let study = Study::new("bank", "bank");
    let run = study.verify(&[]).exits(0).prints("outside-crates");
    let row = policy_row(&run, "atomicity");
    assert_eq!(verdicts(&row), ["atomicity structure holds"]);
    assert_eq!(
        (&row["status"], &row["check"]),
        (&"proved".into(), &Value::Null)
    );
    study.play("").exits(0).prints("the balance is 110");
    let variants = [("no-lock", "debit"), ("early-release", "release")];
    study.for_each_variant(&variants, |_, event| {
        let row = policy_row(&study.verify(&[]).exits(1), "atomicity");
        let (last, meaning) = last_step(&answers(&row)[0]);
        assert_eq!(last, *event);
        assert!(meaning.contains("atomic_action"), "{row:#}");
    });
}

/// Names two new friends, with a step back, and phones the second after another.
const GAME: &str = "Al\nback\nAnn\n1\nBob\n2\nhelp\nphone\nback\nphone\n2\n2\n";

#[test]
fn millionaire_meets_its_seven_concerns_and_each_variant_breaks_one() {
    let study = Study::new("millionaire", "millionaire");
    let row = policy_row(&study.verify(&[]).exits(0), "concerns");
    let all = (1..=7).flat_map(|it| {
        ["monitor", "spin", "structure"].map(|by| {
            format!(
                "p{it} {by} {}",
                if by == "spin" && !has_spin() {
                    "unknown"
                } else {
                    "holds"
                }
            )
        })
    });
    assert_eq!(BTreeSet::from_iter(verdicts(&row)), all.collect());
    let won = study
        .play(&format!("{GAME}help\nphone\nhalf\n3\n1\n"))
        .exits(0);
    won.prints("[calling Bob on 2]").prints("You win 1000000.");

    let without = study.project.run(&[NO_SPIN]).exits(0);
    without.prints("by structure; spin gave no answer");

    let again = format!("{GAME}help\nphone\n1\n");
    let variants = [
        ("p1", (GAME, "change", "[calling")),
        ("p2", (GAME, "add", "bits")),
        ("p3", (GAME, "search", "bits")),
        ("p4", (&again, "call", "[calling Ann")),
        ("p5", (GAME, "call", "Premium")),
        ("p6", (GAME, "disable", "Alarm off")),
        ("p7", ("back\n", "exit", "You win")),
    ];
    study.for_each_variant(&variants, |variant, (input, event, prevented)| {
        let row = policy_row(&study.verify(&[]).exits(1), "concerns");
        let is_static =
            |it: &&Value| it["back_end"] == "structure" || (it["back_end"] == "spin" && has_spin());
        for answer in answers(&row).iter().filter(is_static) {
            assert_eq!(
                answer["verdict"] == "holds",
                answer["policy"] != variant,
                "{answer:#}"
            );
            if answer["policy"] == variant {
                assert!(last_step(answer).0.starts_with(event), "{answer:#}");
            }
        }
        let run = study.play(input);
        assert_halts(&run, variant);
        // A key may be a secret, which a release build does not print.
        assert!(!run.stderr.contains("feature = "), "{}", run.stderr);
        assert!(!run.stdout.contains(prevented), "{}", run.stdout);
    });
}
