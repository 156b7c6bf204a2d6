//! A package in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use orhalt_policy::apply::{self, Crate, Edit, Package};
use orhalt_policy::{Diagnostic, Sources, Span, syntax};
use tempfile::TempDir;

pub const REQUIRES: &str = "#[orhalt::requires(\"policy.p.e\")]";

/// A policy that forbids a second `e`, with these lines in its binding.
pub fn policy(binding: &str) -> String {
    format!("policy p {{ events e; regex e?; }}\nbind b {{ {binding} }}\nenforce p by b;\n")
}

/// The same, where `e` is this trigger.
pub fn on(trigger: &str) -> String {
    policy(&format!("on {trigger} => e;"))
}

pub struct Project {
    folder: TempDir,
    pub runtime: Option<&'static str>,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self {
            folder: tempfile::tempdir().unwrap(),
            runtime: Some("orhalt"),
        };
        files
            .iter()
            .for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn library(text: &str) -> Self {
        Self::new(&[("src/lib.rs", text)])
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Each file with its text, and each folder.
    pub fn contents(&self) -> BTreeMap<String, String> {
        let entries = walk(self.root()).into_iter().map(|path| {
            let name = path.strip_prefix(self.root()).unwrap().to_str().unwrap();
            (
                name.replace('\\', "/"),
                fs::read_to_string(&path).unwrap_or_default(),
            )
        });
        entries.collect()
    }

    fn package(&self) -> Package {
        let target = |name: &str, file: &str| {
            let (name, root) = (name.to_owned(), self.path(file));
            root.exists().then_some(Crate { name, root })
        };
        let binaries = [
            target("app", "src/main.rs"),
            target("tool", "src/bin/tool.rs"),
        ];
        Package {
            library: target("app", "src/lib.rs"),
            binaries: binaries.into_iter().flatten().collect(),
            runtime: self.runtime.map(String::from),
        }
    }

    /// An error is its message, the text at each of its spans, and its help.
    pub fn plan(&self, policy: &str) -> Result<Vec<Edit>, String> {
        let mut sources = Sources::default();
        let library = syntax::parse("test.policy", policy, &mut sources).unwrap();
        let enforcements = orhalt_policy::enforcements(&library).unwrap();
        let planned = apply::plan(&self.package(), &enforcements, &mut sources);
        planned.map_err(|it| shown(&it, &sources))
    }

    /// Also checks that nothing is left to do.
    #[track_caller]
    pub fn apply(&self, policy: &str) {
        apply::commit(&self.plan(policy).unwrap()).unwrap();
        assert_eq!(self.plan(policy).unwrap(), []);
    }

    /// The contents with the policy applied. Also checks that its removal gives the old ones back.
    #[track_caller]
    pub fn applied(&self, policy: &str) -> BTreeMap<String, String> {
        let before = self.contents();
        self.apply(policy);
        let after = self.contents();
        self.apply("");
        assert_eq!(self.contents(), before);
        after
    }

    /// Runs a program in the folder, and gives its output if it fails.
    pub fn run(&self, program: &str, arguments: &[&str]) -> Result<(), String> {
        let output = Command::new(program)
            .args(arguments)
            .current_dir(self.root())
            .output();
        let output = output.unwrap_or_else(|it| panic!("cannot run {program}: {it}"));
        match output.status.success() {
            true => Ok(()),
            false => Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into()),
        }
    }

    #[track_caller]
    pub fn assert_formatted(&self) {
        let checked = self.run("rustfmt", &["--edition=2024", "--check", "src/lib.rs"]);
        checked.unwrap_or_else(|it| panic!("{it}"));
    }
}

fn shown(error: &Diagnostic, sources: &Sources) -> String {
    let spans = error.span.iter().chain(error.notes.iter().map(|it| &it.0));
    let places = String::from_iter(spans.map(|it: &Span| format!(" [{}]", sources.text(*it))));
    format!(
        "{}{places}; {}",
        error.message,
        error.help.as_deref().unwrap_or_default()
    )
}

pub fn walk(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() {
            found.extend(walk(&path));
        }
        found.push(path);
    }
    found.sort();
    found
}
