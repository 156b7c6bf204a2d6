//! A short seeded run on the workspace's own `cargo obligations`, or on `ORHALT_TOOL`.

use std::path::Path;

use orhalt_soundness::{Harness, Options, Tally};

#[test]
fn no_verdict_is_wrong() {
    let options = Options {
        tool: std::env::var_os("ORHALT_TOOL").map(Into::into),
        directory: Path::new(env!("CARGO_TARGET_TMPDIR")).join("soundness"),
        target_dir: Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("shared target")),
        seed: 1,
        inputs: 2000,
        opt_level: 0,
        minimise: false,
        fail_fast: false,
        solver_timeout: 1,
        patience: 10,
        jobs: 2,
    };
    let harness = Harness::new(&options).unwrap();
    check(&harness.generated(150).unwrap(), 30.0);
    check(&harness.mutants(20).unwrap(), 10.0);
}

/// A run shows little unless the prover proves claims and executions break others.
fn check(tally: &Tally, least_percent: f64) {
    assert!(tally.is_sound(), "{tally}");
    for property in ["proved", "broken by an execution"] {
        assert!(tally.share(property) >= least_percent, "{tally}");
    }
    println!("{tally}");
}
