//! The generated modules that the runtime's tests and the benchmark compile are what we generate
//! now. `ORHALT_BLESS=1` writes them again.

use std::path::Path;
use std::{env, fs};

use orhalt_policy::{Sources, enforcements, generate, syntax};

fn module(policy: &str) -> String {
    let library = syntax::parse("test.policy", policy, &mut Sources::default()).unwrap();
    generate::module(&enforcements(&library).unwrap(), "orhalt")
}

#[test]
fn the_committed_modules_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for folder in [
        "runtime/tests/halt/programs/monitored",
        "analyzer/benches/checks/monitored",
    ] {
        let folder = root.join(folder);
        let generated = module(&fs::read_to_string(folder.join("sample.policy")).unwrap());
        let path = folder.join("orhalt_policies.rs");
        if env::var_os("ORHALT_BLESS").is_some() {
            fs::write(&path, &generated).unwrap();
        }
        let is_current = fs::read_to_string(&path).unwrap() == generated;
        assert!(
            is_current,
            "{} is stale; set ORHALT_BLESS=1",
            path.display()
        );
    }
}
