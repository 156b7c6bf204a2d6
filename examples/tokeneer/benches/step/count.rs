//! Counts instructions with callgrind.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{run, scratch};

/// In instructions.
pub struct Cost {
    pub total: f64,
    /// Without the calls of the signature library, which would hide all else.
    pub own: f64,
}

/// The difference of two runs leaves the start-up out.
pub fn one_round(workload: &Path, case: [&str; 2], rounds: u32) -> Result<Cost> {
    let short = whole_run(workload, case, rounds)?;
    let long = whole_run(workload, case, 2 * rounds)?;
    Ok(Cost {
        total: (long.total - short.total) / f64::from(rounds),
        own: (long.own - short.own) / f64::from(rounds),
    })
}

fn whole_run(workload: &Path, case: [&str; 2], rounds: u32) -> Result<Cost> {
    let mut valgrind = Command::new("valgrind");
    valgrind.args([
        "--tool=callgrind",
        "--compress-strings=no",
        "--callgrind-out-file=profile",
    ]);
    run(valgrind
        .current_dir(scratch())
        .arg(workload)
        .args(case)
        .arg(rounds.to_string()))?;
    read(&fs::read_to_string(scratch().join("profile"))?).context("cannot read callgrind's profile")
}

/// In a profile, `fn=` names a function and `cfn=` one that it calls. The line after `calls=` ends
/// in the cost of those calls, with all that they call in turn.
fn read(profile: &str) -> Option<Cost> {
    let is_library = |name: &str| ["25519", "sha2::"].iter().any(|it| name.contains(it));
    let (mut caller, mut callee) = ("", "");
    let (mut total, mut signatures) = (None, 0.0);
    let mut lines = profile.lines();
    while let Some(line) = lines.next() {
        match line.split_once(['=', ':']) {
            Some(("fn", name)) => caller = name,
            Some(("cfn", name)) => callee = name,
            Some(("calls", _)) if is_library(callee) && !is_library(caller) => {
                signatures += lines.next()?.rsplit(' ').next()?.parse::<f64>().ok()?;
            }
            Some(("totals", count)) => total = count.trim().parse().ok(),
            _ => {}
        }
    }
    total.map(|total| Cost {
        total,
        own: total - signatures,
    })
}
