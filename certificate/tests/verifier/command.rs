//! `orhalt-verify` as a consumer runs it.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use crate::sample;

fn run(library: &Path, certificate: &Path, policy: &Path) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orhalt-verify"));
    command.args([library, certificate, Path::new("--policy"), policy]);
    // It needs no other program.
    let output = command.env_clear().output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

#[test]
fn each_sample_is_verified_and_says_what_it_shows() {
    for (name, summary) in [
        ("counter", "verified: `counter_step` meets `in_range`\n"),
        ("lock", "`second_is_served`, given `clients_finish`\n"),
    ] {
        let [library, certificate, policy] =
            ["so", "cert", "policy"].map(|it| sample(&format!("{name}.{it}")));
        let (code, text) = run(&library, &certificate, &policy);
        assert!(code == 0 && text.ends_with(summary), "{text}");
    }
}

#[test]
fn a_rejection_exits_with_1_and_a_file_that_cannot_be_used_with_2() {
    let directory = tempfile::tempdir().unwrap();
    let own = |name: &str| directory.path().join(name);
    let [library, certificate, policy] =
        ["so", "cert", "policy"].map(|it| sample(&format!("counter.{it}")));
    File::create(own("huge")).unwrap().set_len(1 << 36).unwrap();
    fs::write(own("faulty"), "interface f;\nrequire a: G b;").unwrap();
    let (huge, absent, faulty) = (own("huge"), own("absent"), own("faulty"));
    let other = sample("lock.cert");
    for (files, code, cause) in [
        ([&library, &other, &policy], 1, "rejected: the certificate"),
        ([&certificate, &library, &policy], 1, "no ELF"),
        ([&huge, &certificate, &policy], 1, "limit of 16 MiB"),
        ([&library, &huge, &policy], 1, "limit of 16 MiB"),
        ([&library, &certificate, &huge], 2, "limit of 1 MiB"),
        ([&library, &absent, &policy], 2, "cannot read"),
        ([&library, &certificate, &library], 2, "is not UTF-8"),
        ([&library, &certificate, &faulty], 2, "faulty:2:14: "),
    ] {
        let found = run(files[0], files[1], files[2]);
        assert!(found.0 == code && found.1.contains(cause), "{found:?}");
    }
}
