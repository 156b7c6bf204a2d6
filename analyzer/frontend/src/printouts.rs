//! Has the compiler print one crate in each of the forms that are read.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, panic, thread};

use orhalt_ir::Target;

use crate::compiler::{Compiler, each_line};
use crate::hir::{self, Items};
use crate::names::{Probe, library_name};
use crate::survey::paths::{self, Resolved};
use crate::thir::{self, Facts};
use crate::unit::Toolchain;
use crate::{Error, mir};

/// What the crate's real build is configured with.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub target: Target,
    pub overflow_checks: bool,
    pub fail_stop: bool,
    pub unwinds: bool,
    pub toolchain: Toolchain,
    /// The file stem of each direct dependency.
    pub libraries: Vec<String>,
    /// What `--print=cfg` lists.
    pub cfg: Vec<String>,
}

/// What the compiler printed about one crate.
#[derive(Clone)]
pub(crate) struct Printouts {
    pub bodies: Vec<Facts>,
    pub items: String,
    pub paths: Vec<Resolved>,
    /// The text of each MIR file that belongs to one body alone, by the file's name.
    pub dumps: HashMap<String, String>,
    /// Every file that the compiler read.
    pub inputs: Vec<PathBuf>,
    pub settings: Settings,
}

fn settings(compiler: &Compiler) -> Result<Settings, Error> {
    let mut command = compiler.command();
    command.arg("--print=cfg");
    let mut lines = Vec::new();
    each_line(command, |line| lines.push(line.trim_end().to_owned()))?;
    let has = |wanted: &str| lines.iter().any(|line| line == wanted);
    let mut widths = [16, 32, 64].into_iter();
    let pointer_bits = widths
        .find(|bits| has(&format!("target_pointer_width=\"{bits}\"")))
        .ok_or_else(|| Error::Compiler("it gave no pointer width".to_owned()))?;
    let mut command = Command::new(&compiler.program);
    command.arg("--version").envs(compiler.environment.clone());
    let mut version = String::new();
    each_line(command, |line| version.push_str(line.trim()))?;
    let locates = |option: &str, _: &str| matches!(option, "--target" | "--sysroot");
    let stems = compiler
        .dependencies()
        .filter_map(|(_, file)| file.file_stem());
    Ok(Settings {
        libraries: stems.map(|it| it.to_string_lossy().into_owned()).collect(),
        toolchain: Toolchain {
            compiler: compiler.program.clone(),
            rustup_name: env::var("RUSTUP_TOOLCHAIN").ok(),
            arguments: compiler.keeping(locates).arguments,
            version,
        },
        target: Target {
            pointer_bits,
            big_endian: has("target_endian=\"big\""),
        },
        overflow_checks: has("overflow_checks"),
        unwinds: !has("panic=\"abort\""),
        fail_stop: !has("orhalt_on_violation=\"panic\""),
        cfg: lines,
    })
}

/// The MIR files of the bodies. Two bodies can be given one file, which then serves neither.
fn dumps(bodies: &[Facts], directory: &Path) -> HashMap<String, String> {
    let mut counts = HashMap::<_, usize>::new();
    for body in bodies {
        *counts.entry(mir::file_name(&body.definition)).or_default() += 1;
    }
    let unique = counts.into_iter().filter(|(_, count)| *count == 1);
    unique
        .filter_map(|(name, _)| {
            Some((name.clone(), fs::read_to_string(directory.join(name)).ok()?))
        })
        .collect()
}

impl Printouts {
    /// Has the compiler print the crate, working in `directory`.
    pub fn new(compiler: &Compiler, directory: &Path) -> Result<Self, Error> {
        let (mut facts, mut items) = (thir::Collector::default(), hir::Collector::default());
        let mut paths = paths::Collector::default();
        let of_hir = |line: &str| {
            items.push(line);
            paths.push(line);
        };
        // The compiler holds each printout whole, so all at once would take far more memory. HIR
        // takes as long as the others together, and is still small when THIR is at its largest.
        let (inputs, settings) = thread::scope(|scope| {
            let hir = scope.spawn(|| compiler.print("hir-tree", of_hir));
            compiler.print("thir-flat", |line| facts.push(line))?;
            let rest = (compiler.dump_mir(directory)?, settings(compiler)?);
            let hir = hir.join().unwrap_or_else(|it| panic::resume_unwind(it));
            hir.map(|()| rest)
        })?;
        Ok(Self {
            dumps: dumps(&facts.bodies, &directory.join("mir")),
            bodies: facts.bodies,
            items: items.text,
            paths: paths.paths,
            inputs,
            settings,
        })
    }

    /// The file of `core`. Any package can have that name, but only the sysroot has the compiler's
    /// built-ins.
    pub fn core(&self) -> Result<&Path, Error> {
        let named = |name| {
            self.inputs
                .iter()
                .filter(move |it| library_name(it) == Some(name))
        };
        let sysroot = named("compiler_builtins").next().map(|it| it.parent());
        let core = named("core").find(|it| Some(it.parent()) == sysroot);
        Ok(core.ok_or_else(|| Error::Compiler("it did not load `core`".to_owned()))?)
    }

    /// The question of what the printed paths into other crates mean.
    pub fn probe(&self, compiler: &Compiler, items: &Items<'_>) -> Result<Probe, Error> {
        let mut probe = Probe::new(compiler, &self.inputs, self.core()?, &items.extern_crates());
        let mentions = self.bodies.iter().flat_map(|body| &body.uses);
        let types = mentions.flat_map(|it| it.arguments.iter().chain([&it.ty]));
        types
            .chain(self.dumps.values())
            .for_each(|text| probe.scan(text));
        Ok(probe)
    }
}
