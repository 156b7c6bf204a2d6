//! Reads one crate: has the compiler print it, and puts the parts together.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use orhalt_ir::{Crate, Name, Role, Target};

use crate::compiler::{Compiler, each_line};
use crate::functions::Context;
use crate::hir::{self, Items, Lowering, Outline};
use crate::names::{Names, Probe, library_name};
use crate::sources::Sources;
use crate::text::Node;
use crate::thir::{self, Facts};
use crate::unit::{self, Toolchain, Unit};
use crate::{Error, mir};

/// What the crate's real build is configured with.
struct Settings {
    target: Target,
    overflow_checks: bool,
    fail_stop: bool,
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
    Ok(Settings {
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
    let (inputs, bodies, item_text, settings) = thread::scope(|scope| {
        let inputs = scope.spawn(|| compiler.dump_mir(scratch.path()));
        let bodies = scope.spawn(|| thir::read(compiler));
        let (items, settings) = (hir::print(compiler), settings(compiler));
        Ok::<_, Error>((join(inputs)?, join(bodies)?, items?, settings?))
    })?;
    let dumps = dumps(&bodies, &scratch.path().join("mir"));
    let tree = Node::parse(&item_text);
    let items = Items::new(&tree);
    // Only the sysroot has the compiler's built-ins, whereas any package can be called `core`.
    let find = |name, beside: Option<&Path>| {
        let mut files = inputs.iter().filter(|it| library_name(it) == Some(name));
        files.find(|it| beside.is_none_or(|other| it.parent() == other.parent()))
    };
    let core = find("compiler_builtins", None).and_then(|it| find("core", Some(it)));
    let core = core.ok_or_else(|| Error::Compiler("it did not load `core`".to_owned()))?;

    let mut probe = Probe::new(compiler, &inputs, core, &items.extern_crates());
    let mentions = bodies.iter().flat_map(|body| &body.uses);
    let types = mentions.flat_map(|it| it.arguments.iter().chain([&it.ty]));
    types
        .chain(dumps.values())
        .for_each(|text| probe.scan(text));
    let foreign = probe.run(compiler, scratch.path())?;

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
    let mut lowering = Lowering::new(&items, &names, known_outline(&inputs), literals.collect());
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
        sources: &Sources::new(&inputs, core),
        pointer_bits: settings.target.pointer_bits,
        dumps: &dumps,
    };
    add_functions(&context, &bodies, &mut content)?;
    let locates = |option: &str, _: &str| matches!(option, "--target" | "--sysroot");
    Ok(Unit {
        outline,
        target: settings.target,
        toolchain: Toolchain {
            compiler: compiler.program.clone(),
            rustup_name: env::var("RUSTUP_TOOLCHAIN").ok(),
            arguments: compiler.keeping(locates).arguments,
            core: core.clone(),
        },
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
