//! Reads one crate: has the compiler print it, and puts the parts together.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use orhalt_ir::{Crate, Name, Role, Target};

use crate::compiler::{Compiler, each_line};
use crate::functions::Context;
use crate::hir::{self, Items, Lowering, Outline};
use crate::names::{Foreign, Names, Probe, library_name};
use crate::sources::Sources;
use crate::text::Node;
use crate::thir::{self, Facts};
use crate::unit::{self, Toolchain, Unit};
use crate::{Error, mir};

/// What the crate's real build is configured with.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    target: Target,
    overflow_checks: bool,
    fail_stop: bool,
    toolchain: Toolchain,
}

/// What the compiler printed about one crate.
pub(crate) struct Printouts {
    pub bodies: Vec<Facts>,
    pub items: String,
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
    Ok(Settings {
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
        fail_stop: !has("orhalt_on_violation=\"panic\""),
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

/// The shapes of std and of the workspace's crates among the inputs.
fn known_outline(inputs: &[PathBuf]) -> Outline {
    let mut outline = Outline::of_std();
    for library in inputs.iter().filter(|file| library_name(file).is_some()) {
        outline.extend(Unit::load_outline(&unit::beside(library)).unwrap_or_default());
    }
    outline
}

fn join<T>(handle: thread::ScopedJoinHandle<'_, T>) -> T {
    handle
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Reads the crate that the compiler's arguments select.
pub(crate) fn read_crate(compiler: &Compiler, package: &str, role: Role) -> Result<Unit, Error> {
    let scratch = tempfile::Builder::new().prefix("orhalt-").tempdir()?;
    let printouts = Printouts::new(compiler, scratch.path())?;
    let tree = Node::parse(&printouts.items);
    let items = Items::new(&tree);
    let foreign = printouts
        .probe(compiler, &items)?
        .run(compiler, scratch.path())?;
    assemble(&printouts, &items, foreign, package, role)
}

impl Printouts {
    /// Has the compiler print the crate, working in `directory`.
    pub fn new(compiler: &Compiler, directory: &Path) -> Result<Self, Error> {
        let (mut facts, mut items) = (thir::Collector::default(), hir::Collector::default());
        let (inputs, settings) = thread::scope(|scope| {
            let inputs = scope.spawn(|| compiler.dump_mir(directory));
            let thir = scope.spawn(|| compiler.print("thir-flat", |line| facts.push(line)));
            let hir = compiler.print("hir-tree", |line| items.push(line));
            let settings = settings(compiler);
            let inputs = join(inputs)?;
            join(thir).and(hir)?;
            Ok::<_, Error>((inputs, settings?))
        })?;
        Ok(Self {
            dumps: dumps(&facts.bodies, &directory.join("mir")),
            bodies: facts.bodies,
            items: items.text,
            inputs,
            settings,
        })
    }

    /// The file of `core`. Any package can have that name, but only the sysroot has the compiler's
    /// built-ins.
    fn core(&self) -> Result<&Path, Error> {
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

/// Puts the printouts together, without running the compiler again.
pub(crate) fn assemble(
    printouts: &Printouts,
    items: &Items<'_>,
    foreign: Foreign,
    package: &str,
    role: Role,
) -> Result<Unit, Error> {
    let Printouts {
        bodies,
        dumps,
        inputs,
        settings,
        ..
    } = printouts;
    let named = items
        .all
        .iter()
        .filter(|it| it.is_type() || it.kind.head == "TyAlias");
    let defined = named
        .map(|item| (&item.definition, item.is_type()))
        .chain(bodies.iter().map(|body| (&body.definition, false)));
    let names = Names::new(
        items.crate_id.clone(),
        role == Role::Models,
        foreign,
        defined,
    );
    let literals = bodies
        .iter()
        .filter_map(|body| body.definition.local.zip(body.literal));
    let mut lowering = Lowering::new(items, &names, known_outline(inputs), literals.collect());
    let outline = lowering.outline_crate();

    let mut content = Crate {
        id: Name::new(items.crate_id.as_str()),
        name: items
            .crate_id
            .split('[')
            .next()
            .unwrap_or_default()
            .to_owned(),
        package: package.to_owned(),
        role,
        overflow_checks: settings.overflow_checks,
        fail_stop: settings.fail_stop,
        functions: Vec::new(),
        adts: lowering.adts(),
        traits: lowering.traits(),
        impls: lowering.impls(),
        declarations: Vec::new(),
    };
    let context = Context {
        lowering: &lowering,
        sources: &Sources::new(inputs, printouts.core()?),
        pointer_bits: settings.target.pointer_bits,
        dumps,
    };
    add_functions(&context, bodies, &mut content)?;
    let libraries = inputs.iter().filter(|it| library_name(it).is_some());
    Ok(Unit {
        outline,
        target: settings.target,
        toolchain: settings.toolchain.clone(),
        libraries: libraries
            .filter_map(|it| Some(it.file_stem()?.to_str()?.to_owned()))
            .collect(),
        content,
    })
}

fn add_functions<'a>(
    context: &'a Context<'a>,
    bodies: &[Facts],
    content: &mut Crate,
) -> Result<(), Error> {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for body in bodies {
        families.entry(body.owner).or_default().push(body);
    }
    for (owner, family) in families {
        let item = context.lowering.items.get(owner).ok_or_else(|| {
            Error::Compiler(format!(
                "it printed no item for `{}`",
                family[0].definition.path
            ))
        })?;
        let (functions, declarations) = context.functions(item, &family)?;
        content.functions.extend(functions);
        content.declarations.extend(declarations);
    }
    Ok(())
}
