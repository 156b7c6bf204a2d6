//! A copy of the door controller that can be patched, proved and run.

use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use walkdir::WalkDir;

use super::fault::Fault;
use super::read;
use crate::project::{COMMAND, Project, Run, repository};

const PACKAGE: &str = "examples/tokeneer";

/// Cargo gives all copies the same place in the shared target directory, and tells them apart only
/// by the age of their files. So each is made after the last is done with.
static TURN: Mutex<()> = Mutex::new(());

pub struct Scratch {
    project: Project,
    _turn: MutexGuard<'static, ()>,
}

impl Scratch {
    /// A workspace of the station and its simulator, with this repository's runtime and sign-offs.
    pub fn new() -> Self {
        let scratch = Self {
            _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner),
            project: Project::empty(),
        };
        for entry in WalkDir::new(repository().join(PACKAGE)) {
            let path = entry.unwrap().into_path();
            if path
                .extension()
                .is_some_and(|it| it == "rs" || it == "toml" || it == "machine")
            {
                let file = path.strip_prefix(repository()).unwrap().to_str().unwrap();
                scratch.write(file, &read(file));
            }
        }
        for file in ["Cargo.lock", "signoffs.toml"] {
            scratch.write(file, &read(file));
        }
        let mut manifest: toml::Table = read("Cargo.toml").parse().unwrap();
        let workspace = &mut manifest["workspace"];
        workspace["members"] = vec![PACKAGE.to_owned(), format!("{PACKAGE}/simulator")].into();
        let runtime = repository().join("runtime");
        workspace["dependencies"]["orhalt"]["path"] = runtime.to_str().unwrap().into();
        scratch.write("Cargo.toml", &manifest.to_string());
        scratch
    }

    pub fn write(&self, file: &str, text: &str) {
        self.project.write(file, text);
    }

    /// Has the fault in the copy while `work` runs.
    pub fn with(&self, fault: &Fault, work: impl FnOnce()) {
        self.patch(fault, "--forward");
        work();
        self.patch(fault, "--reverse");
    }

    fn patch(&self, fault: &Fault, direction: &str) {
        let mut patch = Command::new("patch");
        patch.args([direction, "--force", "--strip=1", "--fuzz=0", "--input"]);
        Run::of(patch.arg(&fault.patch).current_dir(self.project.path(""))).exits(0);
    }

    pub fn prove(&self) -> Run {
        let program = env::var_os("CARGO_OBLIGATIONS").unwrap_or(COMMAND.into());
        let arguments = ["--package=tokeneer", "--format=json"];
        Run::of(&mut self.project.command_at(Path::new(&program), &arguments))
    }

    /// Builds the daemon with plain cargo, which keeps every check, and plays a scenario against it.
    pub fn play(&self, scenario: &str) -> Run {
        // Optimising takes longer than any scenario.
        let build = [
            "build",
            "--workspace",
            "--config=profile.release.opt-level=0",
        ];
        Run::of(&mut self.project.cargo(&build)).exits(0);
        let file = self.project.path("fault.scenario");
        fs::write(&file, scenario).unwrap();
        let mut simulator = Command::new(Project::built("tokeneer-sim"));
        simulator.arg("--daemon").arg(Project::built("tokeneer"));
        Run::of(simulator.arg(file))
    }
}
