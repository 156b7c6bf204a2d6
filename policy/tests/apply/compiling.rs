//! What is written compiles, and runs the monitors.

use std::fs;
use std::path::Path;

use crate::project::Project;

const LIBRARY: &str = "#![deny(warnings)]
pub struct Store(pub u8);

#[orhalt::inherit]
pub trait Write {
    #[orhalt::requires(\"small\" = |at| at.0 < 100)]
    fn write(&mut self, at: (u8, u8));
}

#[orhalt::inherit]
impl Write for Store {
    fn write(&mut self, (a_long_name_for_the_row, a_long_name_for_the_column): (u8, u8)) {
        self.0 = a_long_name_for_the_row + a_long_name_for_the_column;
    }
}
";

const BINARY: &str = "#![deny(warnings)]
use app::Write;

fn open<T>(_: T, key: u8) -> u8 {
    key
}

fn main() {
    for argument in std::env::args().skip(1) {
        match argument.as_str() {
            \"open\" => println!(\"{}\", open((), 1)),
            _ => app::Store(0).write((1, 2)),
        }
    }
}
";

const POLICY: &str = "
policy p { events begin, open, write; regex begin (open write)*; }
bind b {
    use crate::Store;
    on start => begin;
    on return open(#2 as number: u8, result: u8) if number == result => open;
    on call Store::write(self: &Store, #2 as at: (u8, u8)) if at.0 > self.0 => write;
}
enforce p by b;
";

#[test]
#[ignore = "builds a package"]
fn a_binary_and_its_library_share_a_monitor() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest = format!(
        "[package]\nname = \"app\"\nedition = \"2024\"\n[dependencies]\norhalt.path = {:?}\n[workspace]\n",
        repository.join("runtime")
    );
    let project = Project::new(&[
        ("Cargo.toml", &manifest),
        ("src/lib.rs", LIBRARY),
        ("src/main.rs", BINARY),
    ]);
    fs::copy(repository.join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
    project.apply(POLICY);
    let target = format!("--target-dir={}/apply", env!("CARGO_TARGET_TMPDIR"));
    let run = |events: &[&str]| {
        project.run(
            env!("CARGO"),
            &[&["run", "--offline", &target, "--"], events].concat(),
        )
    };
    run(&["open", "write"]).unwrap_or_else(|it| panic!("{it}"));
    for events in [&["write"][..], &["open", "open"], &["open"]] {
        let report = run(events).unwrap_err();
        assert!(report.contains("halt"), "{report}");
    }
}
