//! Stands between cargo and the compiler for each crate, and reads the workspace's own.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use orhalt_ir::Role;

use crate::compiler::{Compiler, options};
use crate::{Error, read, unit};

/// Marks a process as the wrapper. Its value is [`unit::READER`].
pub(crate) const VARIABLE: &str = "ORHALT_WRAPPER";

/// Names the wrapper that cargo puts, for the workspace's members only, after the general one.
pub(crate) const FOR_MEMBERS: &str = "RUSTC_WORKSPACE_WRAPPER";

/// Does the work of the compiler wrapper, if this process was started as that.
pub fn wrapper_main() -> Option<ExitCode> {
    if let Some(code) = crate::scratch::wrapper_main() {
        return Some(code);
    }
    let identity = env::var(VARIABLE).ok()?;
    let mut arguments = env::args_os().skip(1).peekable();
    let for_members = env::var_os(FOR_MEMBERS);
    let is_member = arguments
        .next_if(|it| Some(it) == for_members.as_ref())
        .is_some();
    let program = PathBuf::from(arguments.next()?);
    let arguments: Vec<_> = arguments.collect();
    let outcome = compile(&program, &arguments).and_then(|code| {
        if code == 0 && is_member {
            read_member(program, &arguments, &identity)?;
        }
        Ok(code)
    });
    Some(ExitCode::from(outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        1
    })))
}

/// A crate that cargo checks for the target.
struct Check {
    metadata: PathBuf,
    dependency_list: PathBuf,
}

impl Check {
    /// Build scripts and macros are linked, and their probes lack cargo's variables and options.
    fn recognise(arguments: &[String]) -> Option<Self> {
        let options = options(arguments);
        let values = |wanted| {
            let matching = options.iter().filter(move |(option, _)| *option == wanted);
            matching.filter_map(|(_, value)| *value)
        };
        let name = values("--crate-name").next()?;
        let outputs: Vec<_> = values("--emit").flat_map(|list| list.split(',')).collect();
        values("--json").next()?;
        if env::var("CARGO_CRATE_NAME").ok()? != name
            || outputs.contains(&"link")
            || !outputs.contains(&"metadata")
        {
            return None;
        }
        let (directory, stem) = self::outputs(&options)?;
        Some(Self {
            metadata: directory.join(format!("lib{stem}.rmeta")),
            dependency_list: directory.join(format!("{stem}.d")),
        })
    }
}

/// The directory of a compilation's outputs, and the stem of their names.
pub(crate) fn outputs(options: &[(&str, Option<&str>)]) -> Option<(PathBuf, String)> {
    let values = |wanted| {
        let matching = options.iter().filter(move |(option, _)| *option == wanted);
        matching.filter_map(|(_, value)| *value)
    };
    let suffix = values("-C").find_map(|value| value.strip_prefix("extra-filename="));
    let stem = format!(
        "{}{}",
        values("--crate-name").next()?,
        suffix.unwrap_or_default()
    );
    Some((values("--out-dir").next()?.into(), stem))
}

/// The arguments, with each `@file` replaced by its lines.
pub(crate) fn expand(arguments: &[OsString]) -> io::Result<Vec<String>> {
    let mut expanded = Vec::new();
    for argument in arguments {
        let argument = argument.to_string_lossy();
        match argument.strip_prefix('@') {
            Some(file) => expanded.extend(fs::read_to_string(file)?.lines().map(str::to_owned)),
            None => expanded.push(argument.into_owned()),
        }
    }
    Ok(expanded)
}

fn selects_output(option: &str, value: &str) -> bool {
    match option {
        "--emit" | "--out-dir" | "-o" | "--error-format" | "--json" | "--color" => true,
        "--cap-lints" | "--remap-path-prefix" | "--remap-path-scope" => true,
        "-C" | "--codegen" => value.starts_with("incremental"),
        _ => false,
    }
}

/// Runs the compiler as cargo asked, and gives its exit code.
fn compile(program: &Path, arguments: &[OsString]) -> Result<u8, Error> {
    let mut real = Command::new(program);
    let status = real.args(arguments).status();
    let status = status.map_err(|cause| Error::start(&real, cause))?;
    Ok(status.code().and_then(|it| it.try_into().ok()).unwrap_or(1))
}

/// Stores the unit of the crate that has just been compiled, unless that was no check.
fn read_member(program: PathBuf, arguments: &[OsString], identity: &str) -> Result<(), Error> {
    let arguments = expand(arguments)?;
    let Some(check) = Check::recognise(&arguments) else {
        return Ok(());
    };

    // Cargo checks the crate again when a variable that is listed here has another value.
    let mut list = fs::File::options()
        .append(true)
        .open(&check.dependency_list)?;
    writeln!(list, "\n# env-dep:{VARIABLE}={identity}")?;

    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    if package != crate::names::RUNTIME {
        let compiler = Compiler {
            program,
            arguments,
            environment: Vec::new(),
        };
        let compiler = compiler.keeping(|option, value| !selects_output(option, value));
        read::read_crate(&compiler, &package, Role::Dependency)?
            .store(&unit::beside(&check.metadata))?;
    }
    Ok(())
}
