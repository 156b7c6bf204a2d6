//! A seeded fault: a patch, whose header says what catches it.

use std::path::PathBuf;
use std::{env, fs};

use crate::project::repository;

const DIRECTORY: &str = "examples/tokeneer/faults";

pub struct Fault {
    pub name: String,
    pub patch: PathBuf,
    text: String,
}

impl Fault {
    /// In alphabetical order.
    pub fn all() -> Vec<Self> {
        let files = fs::read_dir(repository().join(DIRECTORY)).unwrap();
        let mut files = Vec::from_iter(files.map(|it| it.unwrap().file_name()));
        files.sort();
        let names = files
            .iter()
            .filter_map(|it| it.to_str()?.strip_suffix(".patch"));
        names.map(Self::named).collect()
    }

    /// Those that `FAULTS` names, or else all.
    pub fn chosen() -> Vec<Self> {
        match env::var("FAULTS") {
            Ok(names) => names.split_whitespace().map(Self::named).collect(),
            Err(_) => Self::all(),
        }
    }

    pub fn named(name: &str) -> Self {
        let patch = repository().join(format!("{DIRECTORY}/{name}.patch"));
        Self {
            name: name.to_owned(),
            text: fs::read_to_string(&patch).unwrap_or_else(|it| panic!("{name}.patch: {it}")),
            patch,
        }
    }

    /// The value of a line of the header.
    fn field(&self, key: &str) -> Option<&str> {
        let mut header = self.text.lines().take_while(|it| !it.is_empty());
        header.find_map(|it| it.strip_prefix(key)?.strip_prefix(": "))
    }

    /// The status, obligation and function of a row that fails the command.
    pub fn failing_row(&self) -> Option<[&str; 3]> {
        let words = Vec::from_iter(self.field("Fails")?.split(' '));
        let [status, obligation, "of", function] = words[..] else {
            panic!("{}: not `STATUS OBLIGATION of FUNCTION`", self.name);
        };
        Some([status, obligation, function])
    }

    /// The obligation at which [`Fault::scenario`] halts the daemon.
    pub fn halts_at(&self) -> Option<&str> {
        self.field("Halts")
    }

    pub fn scenario(&self) -> String {
        fs::read_to_string(self.patch.with_extension("scenario")).unwrap()
    }

    pub fn table_row(&self) -> String {
        let name = &self.name;
        let [fault, requirement] = ["Fault", "Requirement"].map(|it| self.field(it).unwrap());
        let command = match self.failing_row() {
            Some([status, obligation, function]) => {
                format!("{status}: `{obligation}` of `{function}`")
            }
            None => "passes".to_owned(),
        };
        let halt = self.halts_at().map(|it| format!(" `{it}`"));
        format!(
            "| [{name}](../{DIRECTORY}/{name}.patch) | {fault} | {requirement} | {command} |{} |",
            halt.unwrap_or_default()
        )
    }
}
