//! Random machines: `certify` must agree with `spec check`, which shares no solver with it.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use super::Job;
use crate::machines::random::Maker;

fn compare(seeds: Range<u64>) {
    let mut counts = BTreeMap::<_, usize>::new();
    for seed in seeds {
        let machine = Maker::machine(seed);
        let drafted = Job::drafted(&machine, "");
        let draft = fs::read_to_string(drafted.0.path("m.policy")).unwrap();
        let (interface, _) = draft.split_once("require").unwrap();
        let checked = drafted.0.json(&["spec", "check", "m.machine", "--depth=6"]);
        for (at, assertion) in (0..).zip(checked.document()["assertions"].as_array().unwrap()) {
            let job = Job::new(&machine, &format!("{interface}require r: G a{at};"));
            let document = job.outcome(&[["--opt-level=3", "--opt-level=s"][at % 2]]);
            let pair = [&assertion["status"], &document["outcome"]].map(|it| it.as_str().unwrap());
            let is_wrong = matches!(pair, ["proved", "refuted"] | ["refuted", "certified"]);
            assert!(!is_wrong, "seed {seed}, a{at}: {document:#}\n{machine}");
            if ["undecided", "refused"].contains(&pair[1]) {
                println!("seed {seed}, a{at}: {}", document["message"]);
            }
            *counts.entry(pair.join(" and ")).or_default() += 1;
        }
    }
    println!("{counts:?}");
    assert!(counts["proved and certified"] > 0 && counts["refuted and refuted"] > 0);
}

#[test]
fn a_few_random_machines_get_the_same_verdicts() {
    compare(0..2);
}

#[test]
#[ignore = "takes several minutes"]
fn many_random_machines_get_the_same_verdicts() {
    compare(0..50);
}
