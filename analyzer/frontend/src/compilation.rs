//! What the compiler's arguments say about one crate that cargo compiles.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::compiler::options;

/// The code generation options that can change what a program does, or that tell cargo's copy of a
/// crate for the host from that for the target. Checking and building agree on them.
const SETTINGS: [&str; 7] = [
    "codegen-units",
    "debug-assertions",
    "opt-level",
    "overflow-checks",
    "panic",
    "target-cpu",
    "target-feature",
];

/// One run of the compiler on a crate.
pub(crate) struct Compilation<'a> {
    options: Vec<(&'a str, Option<&'a str>)>,
    pub name: &'a str,
    directory: &'a Path,
    /// The stem of its outputs' names.
    stem: String,
}

impl<'a> Compilation<'a> {
    /// The probes of build scripts lack cargo's variables and options.
    pub fn recognise(arguments: &'a [String]) -> Option<Self> {
        let mut this = Self {
            options: options(arguments),
            name: "",
            directory: Path::new(""),
            stem: String::new(),
        };
        this.values("--json").last()?;
        this.name = this.values("--crate-name").last()?;
        this.directory = Path::new(this.values("--out-dir").last()?);
        let suffix = this.setting("extra-filename").unwrap_or_default();
        this.stem = format!("{}{suffix}", this.name);
        (env::var("CARGO_CRATE_NAME").ok()? == this.name).then_some(this)
    }

    fn values(&self, wanted: &str) -> impl Iterator<Item = &'a str> {
        let matching = self.options.iter().filter(move |(it, _)| *it == wanted);
        matching.filter_map(|(_, value)| *value)
    }

    /// The value of a `-C` option, which is empty if the option is given without one.
    fn setting(&self, wanted: &str) -> Option<&'a str> {
        let mut settings = self
            .options
            .iter()
            .filter_map(|(option, value)| match *option {
                "-C" | "--codegen" => value.map(|it| it.split_once('=').unwrap_or((it, ""))),
                "-O" => Some(("opt-level", "3")),
                _ => None,
            });
        let last = settings.rfind(|(name, _)| name.replace('_', "-") == wanted);
        last.map(|(_, value)| value)
    }

    /// Build scripts and macros are linked even under `cargo check`.
    pub fn is_check(&self) -> bool {
        let outputs: Vec<_> = self.values("--emit").flat_map(|it| it.split(',')).collect();
        outputs.contains(&"metadata") && !outputs.contains(&"link")
    }

    pub fn is_test(&self) -> bool {
        self.options.contains(&("--test", None))
    }

    /// Whether the linker makes a whole program of it, or a library for another language.
    pub fn is_program(&self) -> bool {
        let mut types = self.values("--crate-type");
        types.any(|it| matches!(it, "bin" | "cdylib" | "staticlib"))
    }

    pub fn has_overflow_checks(&self) -> bool {
        match (self.setting("overflow-checks")).or(self.setting("debug-assertions")) {
            Some(value) => !matches!(value, "n" | "no" | "off" | "false"),
            None => self.setting("opt-level").is_none_or(|it| it == "0"),
        }
    }

    /// A hash that is the same when cargo checks this crate and when it builds it alike.
    pub fn configuration(&self) -> String {
        let package = ["CARGO_MANIFEST_DIR", "CARGO_PKG_VERSION"].map(env::var_os);
        let options = ["--cfg", "--crate-type", "--edition", "--target"];
        let options = options.map(|it| Vec::from_iter(self.values(it)));
        let source = self.options.iter().find(|(it, _)| it.ends_with(".rs"));
        let settings = SETTINGS.map(|it| self.setting(it));
        let all = (
            package,
            self.name,
            source,
            options,
            settings,
            self.is_test(),
        );
        blake3::hash(format!("{all:?}").as_bytes()).to_hex()[..32].to_owned()
    }

    pub fn metadata(&self) -> PathBuf {
        self.directory.join(format!("lib{}.rmeta", self.stem))
    }

    pub fn dependency_list(&self) -> PathBuf {
        self.directory.join(format!("{}.d", self.stem))
    }

    /// Has cargo compile the crate again when the variable is no longer as it is now.
    pub fn depend_on(&self, variable: &str) -> io::Result<()> {
        let value = env::var(variable).map(|it| format!("={it}"));
        let mut list = (fs::File::options().append(true)).open(self.dependency_list())?;
        writeln!(list, "\n# env-dep:{variable}{}", value.unwrap_or_default())
    }
}
