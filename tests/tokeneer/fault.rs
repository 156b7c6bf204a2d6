//! A seeded fault: a patch, whose header says what catches it.

use std::fs;
use std::path::PathBuf;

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

    pub fn named(name: &str) -> Self {
        let patch = repository().join(format!("{DIRECTORY}/{name}.patch"));
        Self {
            name: name.to_owned(),
            text: fs::read_to_string(&patch).unwrap(),
            patch,
        }
    }

    /// The value of a line of the header.
    pub fn field(&self, key: &str) -> &str {
        let mut header = self.text.lines().take_while(|it| !it.is_empty());
        let value = header.find_map(|it| it.strip_prefix(key)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("{} has no `{key}`", self.name))
    }

    /// Otherwise `Caught` is the status of the row that fails the command.
    pub fn halts(&self) -> bool {
        self.field("Caught") == "halt"
    }

    /// The steps that lead to the halt.
    pub fn scenario(&self) -> String {
        fs::read_to_string(self.patch.with_extension("scenario")).unwrap()
    }

    pub fn table_row(&self) -> String {
        let name = &self.name;
        let [fault, requirement, obligation, function, caught] =
            ["Fault", "Requirement", "Obligation", "Function", "Caught"].map(|it| self.field(it));
        format!(
            "| [{name}](../{DIRECTORY}/{name}.patch) | {fault} | {requirement} \
             | `{obligation}` of `{function}` | {caught} |"
        )
    }
}
