//! The workspace of the cases: a binary, the library that has the triggers, and a dependency.

use std::fs;
use std::path::Path;

use orhalt_flow::extract::{Place, Watch};
use orhalt_frontend::Request;
use orhalt_ir::{Name, Program};

pub const CASES: [(&str, &str); 14] = [
    ("natural", include_str!("program/natural.rs")),
    ("values", include_str!("program/values.rs")),
    ("chosen", include_str!("program/chosen.rs")),
    ("drops", include_str!("program/drops.rs")),
    ("indirect", include_str!("program/indirect.rs")),
    ("locks", include_str!("program/locks.rs")),
    ("outside", include_str!("program/outside.rs")),
    ("runs", include_str!("program/runs/mod.rs")),
    ("runs::dispatch", include_str!("program/runs/dispatch.rs")),
    ("runs::drops", include_str!("program/runs/drops.rs")),
    ("runs::iterators", include_str!("program/runs/iterators.rs")),
    ("runs::library", include_str!("program/runs/library.rs")),
    ("runs::memory", include_str!("program/runs/memory.rs")),
    ("runs::options", include_str!("program/runs/options.rs")),
];

const MANIFEST: &str = r#"
[workspace]
exclude = ["other"]

[package]
name = "cases"
edition = "2024"

[dependencies]
orhalt.path = RUNTIME
other.path = "other"
"#;

const MAIN: &str = "#![allow(warnings, let_underscore_lock)]
use cases as events;
macro_rules! cases { ($($item:item)*) => { $($item)* } }
fn main() {}
";

const OTHER: &str = "pub fn parse() -> u8 { 1 }
pub fn later(_: impl Fn() + 'static) {}
pub fn show(_: impl std::fmt::Display) {}
";

pub fn load(scratch: &Path) -> Program {
    let (root, own) = (scratch.join("cases"), Path::new(env!("CARGO_MANIFEST_DIR")));
    let repository = own.ancestors().nth(2).unwrap();
    let write = |file: &str, text: &str| {
        let path = root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if fs::read_to_string(&path).ok().as_deref() != Some(text) {
            fs::write(path, text).unwrap();
        }
    };
    let runtime = format!("'{}'", repository.join("runtime").display());
    write("Cargo.toml", &MANIFEST.replace("RUNTIME", &runtime));
    fs::copy(repository.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    write(
        "other/Cargo.toml",
        "[package]\nname = \"other\"\nedition = \"2024\"",
    );
    write("other/src/lib.rs", OTHER);
    write("src/lib.rs", include_str!("program/events.rs"));
    let outermost = CASES.iter().filter(|it| !it.0.contains("::"));
    let modules = String::from_iter(outermost.map(|(name, _)| format!("mod {name};\n")));
    write("src/main.rs", &format!("{MAIN}{modules}"));
    for (name, text) in CASES {
        write(&format!("src/{}.rs", name.replace("::", "/")), text);
    }
    let loaded = orhalt_frontend::load(&Request {
        manifest_path: Some(root.join("Cargo.toml")),
        quiet: true,
        models: orhalt_prover::MODELS,
        ..Request::default()
    });
    loaded.unwrap_or_else(|error| panic!("{error}")).program
}

pub fn function(program: &Program, path: &str) -> Name {
    let mut functions = program.crates.iter().flat_map(|it| &it.functions);
    let found = functions.find(|it| it.path == format!("cases::{path}"));
    found.unwrap_or_else(|| panic!("no `{path}`")).name.clone()
}

/// In the order of `words::letter`. The start and the exit are watched if the case mentions them.
pub fn watches(program: &Program, expected: &str) -> Vec<Watch> {
    let clause = |name: &str| {
        let mut declarations = program.crates.iter().flat_map(|it| &it.declarations);
        let found = declarations.find(|it| it.obligation.name == format!("policy.t.{name}"));
        Place::Clause(found.unwrap().obligation.clone())
    };
    let mutex = function(program, "LOCK");
    let places = [
        (clause("a"), "plain"),
        (clause("b"), "plain"),
        (clause("open"), "name"),
        (clause("close"), "name"),
        (clause("made"), "made"),
        (clause("set"), "set"),
        (clause("odd"), "odd"),
        (clause("divided"), "divided"),
        (Place::Lock(mutex.clone()), "plain"),
        (Place::Unlock(mutex), "plain"),
        (Place::Start, "plain"),
        (Place::Exit, "plain"),
    ];
    let count = places.len() - if expected.starts_with("s ") { 0 } else { 2 };
    let watches = places.into_iter().take(count).enumerate();
    let watch = |(trigger, (place, probe))| Watch {
        trigger,
        place,
        probe: function(program, &format!("probe_{probe}")),
        tracked: vec![0],
    };
    watches.map(watch).collect()
}
