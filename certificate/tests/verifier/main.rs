//! The verifier, on certificates of format 1. Every later release must accept those in `samples`.

mod automaton;
mod code;
mod command;
mod library;
mod policy;
mod proof;

use std::fs;
use std::path::{Path, PathBuf};

use orhalt_certificate::{Policy, verify};

fn sample(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/samples/{file}"))
}

#[derive(Clone)]
struct Sample {
    library: Vec<u8>,
    certificate: Vec<u8>,
    policy: String,
}

impl Sample {
    fn named(name: &str) -> Self {
        let read = |extension| fs::read(sample(&format!("{name}.{extension}"))).unwrap();
        Self {
            library: read("so"),
            certificate: read("cert"),
            policy: String::from_utf8(read("policy")).unwrap(),
        }
    }

    fn with_policy(mut self, old: &str, new: &str) -> Self {
        assert!(self.policy.contains(old), "no {old:?}");
        self.policy = self.policy.replace(old, new);
        self
    }

    fn verdict(&self) -> Result<(), String> {
        let policy = Policy::parse(&self.policy).unwrap();
        verify(&self.library, &self.certificate, &policy).map_err(|it| it.to_string())
    }

    #[track_caller]
    fn is_rejected(&self, cause: &str) {
        let error = self.verdict().expect_err("it is verified");
        assert!(error.contains(cause), "{error}");
    }
}
