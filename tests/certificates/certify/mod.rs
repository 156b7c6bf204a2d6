//! From a machine and a policy to a library that the verifier accepts, or to the reason why not.

mod examples;
mod policies;
mod random;
mod sources;

use std::fs;

use orhalt_loader::{Component, Policy};
use serde_json::Value;

use crate::project::{Project, Run, repository};

fn example(file: &str) -> String {
    fs::read_to_string(repository().join("examples").join(file)).unwrap()
}

#[track_caller]
fn changed(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?}");
    text.replace(old, new)
}

/// A directory with `m.machine` and `m.policy`.
struct Job(Project);

impl Job {
    fn new(machine: &str, policy: &str) -> Self {
        let project = Project::empty();
        project
            .write("m.machine", machine)
            .write("m.policy", policy);
        Self(project)
    }

    /// With the interface that the command drafts.
    fn drafted(machine: &str, claims: &str) -> Self {
        let job = Self::new(machine, "");
        let draft = job.0.run(&["spec", "interface", "m.machine"]).exits(0);
        job.0.write("m.policy", &(draft.stdout + claims));
        job
    }

    fn run(&self, flags: &[&str]) -> Run {
        let fixed = ["certify", "m.machine", "--policy=m.policy", "--out=out"];
        self.0.run(&[&fixed, flags].concat())
    }

    fn outcome(&self, flags: &[&str]) -> Value {
        let run = self.run(&[&["--format=json"], flags].concat());
        let document = run.document();
        let is_certified = document["outcome"] == "certified";
        run.exits(i32::from(!is_certified));
        assert_eq!(self.0.path("out/m.cert").exists(), is_certified);
        document
    }

    fn load(&self) -> Component {
        let read = |file| fs::read(self.0.path(file)).unwrap();
        let policy = Policy::parse(str::from_utf8(&read("m.policy")).unwrap()).unwrap();
        Component::load(&read("out/m.so"), &read("out/m.cert"), &policy).unwrap()
    }

    #[track_caller]
    fn certifies(&self, flags: &[&str]) -> Component {
        let document = self.outcome(flags);
        assert_eq!(document["outcome"], "certified", "{document:#}");
        self.load()
    }

    /// Gives the scenario, if there is one.
    #[track_caller]
    fn fails(&self, flags: &[&str], outcome: &str, message: &str) -> String {
        let document = self.outcome(flags);
        let says = document["message"].as_str().unwrap_or_default();
        assert!(
            document["outcome"] == outcome && says.contains(message),
            "{document:#}"
        );
        document["scenario"].as_str().unwrap_or_default().to_owned()
    }
}
