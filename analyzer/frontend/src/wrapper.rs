//! Stands between cargo and the compiler for each crate, and reads the workspace's own.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs, io};

use orhalt_ir::Role;
use tempfile::NamedTempFile;

use crate::compilation::Compilation;
use crate::compiler::Compiler;
use crate::notes::{self, Note};
use crate::record::Record;
use crate::{Error, names, read, removal, unit};

/// Marks a process as the wrapper. Its value is [`unit::READER`].
pub(crate) const VARIABLE: &str = "ORHALT_WRAPPER";

/// Names the wrapper that cargo puts, for the workspace's members only, after the general one.
pub(crate) const FOR_MEMBERS: &str = "RUSTC_WORKSPACE_WRAPPER";

/// Does the work of the compiler wrapper, if this process was started as that.
pub fn wrapper_main() -> Option<ExitCode> {
    if let Some(code) = crate::scratch::wrapper_main() {
        return Some(code);
    }
    env::var_os(VARIABLE)?;
    let mut arguments = env::args_os().skip(1).peekable();
    let for_members = env::var_os(FOR_MEMBERS);
    let is_member = arguments
        .next_if(|it| Some(it) == for_members.as_ref())
        .is_some();
    let program = PathBuf::from(arguments.next()?);
    let arguments: Vec<_> = arguments.collect();
    let outcome = compile(program, &arguments, is_member);
    Some(ExitCode::from(outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        1
    })))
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

/// Runs the compiler as cargo asked, keeps what it shows of the crate, and gives its exit code.
fn compile(program: PathBuf, given: &[OsString], is_member: bool) -> Result<u8, Error> {
    let mut real = Command::new(&program);
    real.env_remove(notes::VARIABLE);
    real.env_remove(removal::FOR_MACROS);
    let arguments = expand(given)?;
    let compilation = Compilation::recognise(&arguments);
    let Some(compilation) = compilation.filter(|it| is_member || it.is_check()) else {
        return run(real.args(given));
    };
    let (is_check, notes) = (compilation.is_check(), NamedTempFile::new()?);
    if is_check {
        real.env(notes::VARIABLE, notes.path());
    } else {
        removal::apply(&mut real, &compilation);
    }
    if let code @ 1.. = run(real.args(given))? {
        return Ok(code);
    }
    compilation.depend_on(VARIABLE)?;
    if !is_check {
        compilation.depend_on(&removal::variable(&compilation.configuration()))?;
    }

    let compiler = Compiler {
        program,
        arguments: arguments.clone(),
        environment: Vec::new(),
    };
    let compiler = compiler.keeping(|option, value| !selects_output(option, value));
    let package = env::var("CARGO_PKG_NAME").unwrap_or_default();
    let notes: Option<_> = fs::read_to_string(notes)?
        .lines()
        .map(Note::parse)
        .collect();
    let notes = notes.ok_or_else(|| Error::Annotation(compilation.name.to_owned()))?;
    let is_read = is_member && is_check && package != names::RUNTIME;
    Record::new(&compilation, &compiler, notes, is_read)?.store(&compilation.metadata())?;
    if is_read {
        let mut read = read::read_crate(&compiler, &package, Role::Dependency)?;
        read.survey.store(&compiler, &compilation.metadata())?;
        read.store(&unit::beside(&compilation.metadata()))?;
    }
    Ok(0)
}

fn run(compiler: &mut Command) -> Result<u8, Error> {
    let status = compiler.status();
    let status = status.map_err(|cause| Error::start(compiler, cause))?;
    Ok(status.code().and_then(|it| it.try_into().ok()).unwrap_or(1))
}
