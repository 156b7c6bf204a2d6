//! Runs SPIN, the C compiler and the verifier in a temporary folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::output::excerpt;

const MODEL: &str = "model.pml";
/// The most bytes that are read of what one program prints.
const MOST_OUTPUT: u64 = 64 << 20;

/// The programs that judge a model, and their limits.
#[derive(Clone, Debug)]
pub struct Tools {
    pub spin: PathBuf,
    pub compiler: PathBuf,
    /// For all that is run for one machine.
    pub time_limit: Duration,
    /// In statements of the model.
    pub depth_limit: u32,
    /// In megabytes.
    pub memory_limit: u32,
}

impl Tools {
    pub fn new(spin: &Path) -> Self {
        Self {
            spin: spin.to_owned(),
            compiler: "cc".into(),
            time_limit: Duration::from_secs(60),
            depth_limit: 500_000,
            memory_limit: 1024,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Search {
    Assertions,
    AssertionsAndCycles,
    /// Breadth first, for a short trail.
    NearestAssertion,
}

/// A folder with the source of one model's verifier. It is removed with this.
pub struct Folder<'a> {
    tools: &'a Tools,
    folder: TempDir,
    started: Instant,
}

impl<'a> Folder<'a> {
    pub fn new(tools: &'a Tools, promela: &str) -> Result<Self, String> {
        let write = || {
            let folder = tempfile::Builder::new().prefix("orhalt-spin").tempdir()?;
            fs::write(folder.path().join(MODEL), promela).map(|()| folder)
        };
        let folder = Self {
            tools,
            folder: write().map_err(|it| format!("the model could not be written: {it}"))?,
            started: Instant::now(),
        };
        let output = folder.run_spin(&["-a", MODEL])?;
        // SPIN can report an error in a model, and still succeed.
        if output.to_lowercase().contains("error") {
            return Err(format!("SPIN said `{}`", excerpt(&output)));
        }
        if !folder.folder.path().join("pan.c").is_file() {
            return Err("SPIN wrote no verifier".to_owned());
        }
        Ok(folder)
    }

    /// Compiles and runs the verifier, and gives what it prints.
    pub fn search(&self, search: Search) -> Result<String, String> {
        let tools = self.tools;
        let (defines, options): (&[_], &[_]) = match search {
            Search::Assertions => (&["-DSAFETY"], &[]),
            Search::AssertionsAndCycles => (&["-DNOFAIR"], &["-a"]),
            Search::NearestAssertion => (&["-DSAFETY", "-DBFS"], &[]),
        };
        let memory = format!("-DMEMLIM={}", tools.memory_limit);
        let fixed = ["-O0", "-w", "-DNOREDUCE", "-DVECTORSZ=4096", &memory];
        let arguments = [&fixed, defines, &["-o", "pan", "pan.c"]].concat();
        let name = format!("the C compiler `{}`", tools.compiler.display());
        self.run(&name, &tools.compiler, &arguments)?;

        // `-E`: a program may wait for ever. `-n`: a state need not be reached.
        let depth = format!("-m{}", tools.depth_limit);
        let arguments = [&["-E", "-n", "-w18", &depth], options].concat();
        let verifier = self.folder.path().join("pan");
        self.run("SPIN's verifier", &verifier, &arguments)
    }

    /// What the model prints along the trail of the last search.
    pub fn replay(&self) -> Result<String, String> {
        self.run_spin(&["-t", "-T", "-B", MODEL])
    }

    fn run_spin(&self, arguments: &[&str]) -> Result<String, String> {
        let spin = &self.tools.spin;
        self.run(&format!("`{}`", spin.display()), spin, arguments)
    }

    fn run(&self, name: &str, program: &Path, arguments: &[&str]) -> Result<String, String> {
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => format!("{name} was not found"),
            _ => format!("{name} could not be run: {error}"),
        };
        // A relative path is meant from our folder, and a bare name is looked up.
        let program = match program.components().count() {
            0 | 1 => program.to_owned(),
            _ => path::absolute(program).map_err(failed)?,
        };
        let path = self.folder.path().join("output");
        let log = File::create(&path).map_err(failed)?;
        let mut child = Command::new(program)
            .args(arguments)
            .current_dir(self.folder.path())
            .stdin(Stdio::null())
            .stdout(log.try_clone().map_err(failed)?)
            .stderr(log)
            .spawn()
            .map_err(failed)?;
        let limit = self.tools.time_limit;
        let waited = child.wait_timeout(limit.saturating_sub(self.started.elapsed()));
        let Ok(Some(status)) = waited else {
            child.kill().and_then(|()| child.wait()).map_err(failed)?;
            waited.map_err(failed)?;
            return Err(format!("{name} did not end within the limit of {limit:?}"));
        };

        let mut bytes = Vec::new();
        let read = File::open(&path).and_then(|it| it.take(MOST_OUTPUT).read_to_end(&mut bytes));
        if read.map_err(failed)? as u64 == MOST_OUTPUT {
            return Err(format!("{name} printed too much"));
        }
        let output = String::from_utf8_lossy(&bytes).into_owned();
        match excerpt(&output) {
            _ if status.success() => Ok(output),
            said if said.is_empty() => Err(format!("{name} failed ({status})")),
            said => Err(format!("{name} failed ({status}): {said}")),
        }
    }
}
