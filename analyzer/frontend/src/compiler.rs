//! Runs the compiler to print one crate.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Error;

/// A compiler and the arguments that select one crate, without any that select its outputs.
#[derive(Clone, Debug)]
pub(crate) struct Compiler {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub environment: Vec<(&'static str, OsString)>,
}

/// The options whose value is the next argument, unless it is attached.
const WITH_VALUE: &[&str] = &[
    "--cap-lints",
    "--cfg",
    "--check-cfg",
    "--codegen",
    "--color",
    "--crate-name",
    "--crate-type",
    "--diagnostic-width",
    "--edition",
    "--emit",
    "--error-format",
    "--extern",
    "--json",
    "--out-dir",
    "--remap-path-prefix",
    "--remap-path-scope",
    "--sysroot",
    "--target",
    "-C",
    "-L",
    "-Z",
    "-l",
    "-o",
];

/// Each option with its value; any other argument with none.
pub(crate) fn options(arguments: &[String]) -> Vec<(&str, Option<&str>)> {
    let mut rest = arguments.iter().map(String::as_str);
    let mut found = Vec::new();
    while let Some(argument) = rest.next() {
        let attached = if argument.starts_with("--") {
            argument.split_once('=')
        } else {
            argument.split_at_checked(2)
        };
        found.push(match attached {
            _ if WITH_VALUE.contains(&argument) => (argument, rest.next()),
            Some((option, value)) if WITH_VALUE.contains(&option) => (option, Some(value)),
            _ => (argument, None),
        });
    }
    found
}

impl Compiler {
    /// The same compiler with only the options that pass the test.
    pub fn keeping(&self, keep: impl Fn(&str, &str) -> bool) -> Self {
        let arguments = options(&self.arguments)
            .into_iter()
            .filter(|(option, value)| keep(option, value.unwrap_or_default()))
            .flat_map(|(option, value)| [Some(option), value])
            .flatten()
            .map(str::to_owned)
            .collect();
        Self {
            arguments,
            ..self.clone()
        }
    }

    /// The name and the file of each direct dependency.
    pub fn dependencies(&self) -> impl Iterator<Item = (&str, &Path)> {
        let values = options(&self.arguments).into_iter();
        values.filter_map(|(option, value)| {
            let (name, file) = value.filter(|_| option == "--extern")?.split_once('=')?;
            // Modifiers such as `priv:` precede the name.
            Some((name.rsplit(':').next()?, Path::new(file)))
        })
    }

    /// A run with the crate's own settings, in which unstable options are allowed.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .envs(self.environment.iter().cloned())
            .env("RUSTC_BOOTSTRAP", "1")
            .stdin(Stdio::null());
        command
    }

    /// A run in which the macros describe their annotations and every overflow is checked.
    fn printing(&self) -> Command {
        let mut command = self.command();
        command.env("ORHALT_ANALYSIS", "1").args([
            "--cfg=orhalt_analysis",
            "--cap-lints=allow",
            "-Coverflow-checks=on",
            "-Ztrim-diagnostic-paths=no",
            "-Zspan-free-formats",
        ]);
        command
    }

    /// Streams one of the formats of `-Zunpretty`, without what procedural macros print before it.
    pub fn print(&self, format: &str, mut visit: impl FnMut(&str)) -> Result<(), Error> {
        let mut command = self.printing();
        command.arg(format!("-Zunpretty={format}"));
        let mut has_begun = false;
        each_line(command, |line| {
            // A macro may have left its last line unfinished.
            let start = match has_begun {
                true => Some(0),
                false => line
                    .rfind("DefId(0:")
                    .or(line.strip_suffix("Crate {\n").map(str::len)),
            };
            if let Some(start) = start {
                has_begun = true;
                visit(&line[start..]);
            }
        })
    }

    /// Writes each body's MIR under `directory/mir`, and gives every file that the compiler read.
    pub fn dump_mir(&self, directory: &Path) -> Result<Vec<PathBuf>, Error> {
        let joined = |option: &str, name: &str| {
            let mut argument = OsString::from(option);
            argument.push(directory.join(name));
            argument
        };
        let mut command = self.printing();
        command
            .args(["--emit=metadata,dep-info", "-Zbinary-dep-depinfo"])
            .args(["-Zdump-mir=built", "-Zmir-include-spans=on"])
            .arg("-Zdump-mir-exclude-pass-number")
            .arg(joined("-Zdump-mir-dir=", "mir"))
            .arg(joined("--out-dir=", ""));
        run_for_inputs(command, directory)
    }

    /// Every file that a plain compilation reads, and so each crate that it loads.
    pub fn loaded(&self) -> Result<Vec<PathBuf>, Error> {
        let directory = tempfile::TempDir::with_prefix("orhalt-")?;
        let mut command = self.command();
        command
            .args(["--emit=dep-info", "-Zbinary-dep-depinfo"])
            .args(["--cap-lints=allow", "--out-dir"])
            .arg(directory.path());
        run_for_inputs(command, directory.path())
    }
}

/// Runs a compiler that writes its dependency list into `directory`, and reads that.
fn run_for_inputs(command: Command, directory: &Path) -> Result<Vec<PathBuf>, Error> {
    each_line(command, |_| {})?;
    for entry in std::fs::read_dir(directory)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "d") {
            return Ok(inputs(&std::fs::read_to_string(path)?));
        }
    }
    Err(Error::Compiler("it listed no inputs".to_owned()))
}

/// The files of a dependency list. Each has a rule of its own, with nothing after the colon.
pub(crate) fn inputs(rules: &str) -> Vec<PathBuf> {
    let targets = rules.lines().filter_map(|line| line.strip_suffix(':'));
    targets
        .filter(|target| !target.starts_with("# "))
        .map(|target| target.replace("\\ ", " ").into())
        .collect()
}

/// Runs the command and streams its output, which can be far larger than what is kept of it.
pub(crate) fn each_line(mut command: Command, mut visit: impl FnMut(&str)) -> Result<(), Error> {
    let mut messages = tempfile::tempfile()?;
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(messages.try_clone()?)
        .spawn()
        .map_err(|cause| Error::start(&command, cause))?;
    let output = child.stdout.take().ok_or(io::Error::other("no pipe"))?;
    let mut output = BufReader::with_capacity(1 << 16, output);
    let mut line = Vec::new();
    while output.read_until(b'\n', &mut line)? > 0 {
        match str::from_utf8(&line) {
            Ok(text) => visit(text),
            Err(_) => visit(&String::from_utf8_lossy(&line)),
        }
        line.clear();
    }
    if child.wait()?.success() {
        return Ok(());
    }
    messages.rewind()?;
    messages.read_to_end(&mut line)?;
    Err(Error::Compiler(
        String::from_utf8_lossy(&line).trim_end().to_owned(),
    ))
}
