//! Follows `docs/tutorial.md`.
//!
//! A `sh` block is run line by line, and a `text` block has parts of what the last line printed.
//! Any other block is an edit, which the sentence before it describes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::project::{COMMAND, Project, Run, repository};

struct Reader {
    project: Project,
    directory: PathBuf,
    printed: String,
}

impl Reader {
    fn shell(&self, script: &str) -> Run {
        let installed = Path::new(COMMAND).parent().unwrap().to_owned();
        let others = env::var_os("PATH").unwrap();
        let path = env::join_paths([installed].into_iter().chain(env::split_paths(&others)));
        let mut shell = Command::new("bash");
        shell.args(["-ec", script]).current_dir(&self.directory);
        for (variable, value) in self.project.command(&[]).get_envs() {
            match value {
                Some(value) => shell.env(variable, value),
                None => shell.env_remove(variable),
            };
        }
        // Cargo would prefer a command that is installed in its own directory, unless that is listed.
        let home = env::var_os("CARGO_HOME").map(|it| Path::new(&it).join("bin"));
        let path = env::join_paths(env::split_paths(&path.unwrap()).chain(home));
        shell.env("PATH", path.unwrap()).env("ORHALT", repository());
        Run::of(shell.env("GITHUB_STEP_SUMMARY", self.project.path("summary.md")))
    }

    fn run(&mut self, line: &str) {
        if let Some(directory) = line.strip_prefix("cd ") {
            self.directory.push(directory);
            // The versions that this repository is tested with, which are downloaded already.
            let lock = "Cargo.lock";
            fs::copy(repository().join(lock), self.directory.join(lock)).unwrap();
            return;
        }
        let code = line.split_once("# exits with ").map_or("0", |it| it.1);
        self.printed = self.shell(line).exits(code.parse().unwrap()).stdout;
    }

    fn edit(&self, sentence: &str, block: &str) {
        let words = Vec::from_iter(sentence.split('`'));
        let file = self.directory.join(words[words.len() - 2]);
        let old = fs::read_to_string(&file).unwrap();
        let new = match words[..] {
            ["Replace ", wrong, " in ", _, ":"] if old.contains(wrong) => {
                old.replace(wrong, block.trim())
            }
            [.., verb, _, ":"] if verb.ends_with("Write ") => block.to_owned(),
            [.., verb, _, ":"] if verb.ends_with("Add to ") => format!("{old}\n{block}"),
            _ => panic!("cannot follow {sentence:?}"),
        };
        fs::write(file, new).unwrap();
    }

    /// Runs the step of the copied workflow that decides its outcome.
    fn gate(&self) -> Run {
        let workflow = self.directory.join(".github/workflows/obligations.yml");
        let workflow = fs::read_to_string(workflow).unwrap();
        let (_, step) = workflow.split_once("name: Check the obligations").unwrap();
        let (_, script) = step.split_once("run: |\n").unwrap();
        self.shell(script.split("\n\n").next().unwrap())
    }
}

#[test]
fn the_tutorial_leads_to_a_gate_that_is_green_until_the_fault_returns() {
    let project = Project::empty();
    let mut reader = Reader {
        directory: project.path(""),
        project,
        printed: String::new(),
    };
    let page = fs::read_to_string(repository().join("docs/tutorial.md")).unwrap();
    for pair in Vec::from_iter(page.split("```")).chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        match language {
            "sh" => block.lines().for_each(|line| reader.run(line)),
            "text" => {
                for line in block.lines() {
                    assert!(
                        reader.printed.contains(line),
                        "no {line:?} in:\n{}",
                        reader.printed
                    );
                }
            }
            _ => reader.edit(pair[0].trim().lines().last().unwrap(), block),
        }
    }

    reader.gate().exits(0);
    let summary = fs::read_to_string(reader.project.path("summary.md")).unwrap();
    assert!(summary.contains("fair"), "{summary}");
    assert!(reader.directory.join("obligations-report.html").exists());
    let undo = "Replace `price.saturating_sub(voucher)` in `src/lib.rs`:";
    reader.edit(undo, "price - voucher");
    reader
        .gate()
        .exits(1)
        .prints("::error file=src/lib.rs,line=6");
}
