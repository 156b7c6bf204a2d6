//! Times `certify` and `orhalt-verify` on each example, and prints the table of `docs/performance.md`.
//! It needs x86-64 Linux.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

const TOOL: &str = env!("CARGO_BIN_EXE_cargo-obligations");

/// The median of three runs, in seconds.
fn time(command: &mut Command) -> f64 {
    let mut times = [(); 3].map(|()| {
        let (start, output) = (Instant::now(), command.output().unwrap());
        assert!(output.status.success(), "{output:?}");
        start.elapsed().as_secs_f64()
    });
    times.sort_by(f64::total_cmp);
    times[1]
}

fn main() {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--release", "--package=orhalt-certificate"]);
    assert!(build.status().unwrap().success());
    let verifier = Path::new(TOOL).with_file_name("orhalt-verify");
    env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples")).unwrap();
    let out = tempfile::tempdir().unwrap();
    println!(
        "| Example | Opt-level | Certifying | Certificate | Verifying |\n|---|---|---|---|---|"
    );
    for (directory, name, policy, source) in [
        ("counter", "counter", "range", None),
        ("lock", "lock", "turns", None),
        ("buffer", "buffer", "bounds", None),
        (
            "buffer",
            "buffer",
            "bounds",
            Some("--source=buffer/buffer.rs"),
        ),
        ("tokeneer", "door", "door", None),
    ] {
        let policy = format!("--policy={directory}/{policy}.policy");
        let files = ["so", "cert"].map(|it| out.path().join(name).with_extension(it));
        for level in ["3", "s"] {
            let mut certify = Command::new(TOOL);
            certify.args(["certify", &format!("{directory}/{name}.machine"), &policy]);
            certify
                .args(["--opt-level", level])
                .args(source)
                .arg("--out")
                .arg(out.path());
            let certifying = time(&mut certify);
            let verifying = time(Command::new(&verifier).args(&files).arg(&policy));
            println!(
                "| {name}{} | {level} | {certifying:.1} s | {:.1} kB | {:.0} ms |",
                source.map_or("", |_| ", by hand"),
                fs::metadata(&files[1]).unwrap().len() as f64 / 1000.0,
                1000.0 * verifying
            );
        }
    }
}
