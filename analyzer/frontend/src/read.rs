//! Reads one crate: has the compiler print it, and puts the parts together.

use std::collections::BTreeMap;
use std::path::PathBuf;

use orhalt_ir::{Crate, Name, Role};

use crate::Error;
use crate::compiler::Compiler;
use crate::functions::Context;
use crate::hir::{Item, Items, Lowering, Outline};
use crate::names::{Foreign, Names, library_name};
use crate::printouts::Printouts;
use crate::sources::Sources;
use crate::survey::Survey;
use crate::text::Node;
use crate::thir::Facts;
use crate::unit::{self, Unit};

/// How many `impl Trait` results are seen through, one inside the other.
const OPAQUE_DEPTH: usize = 4;

/// The shapes of std and of the workspace's crates among the inputs.
fn known_outline(inputs: &[PathBuf]) -> Outline {
    let mut outline = Outline::of_std();
    for library in inputs.iter().filter(|file| library_name(file).is_some()) {
        outline.extend(Unit::load_outline(&unit::beside(library)).unwrap_or_default());
    }
    outline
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
    let mut outline = lowering.outline_crate();

    let families = families(items, bodies)?;
    let sources = Sources::new(inputs, printouts.core()?);
    for _ in 0..OPAQUE_DEPTH {
        let context = Context::new(&lowering, &sources, printouts);
        let each = families
            .iter()
            .map(|(item, family)| context.hidden_types(item, family));
        let hidden: BTreeMap<_, _> = each.flatten().collect();
        if hidden == outline.hidden {
            break;
        }
        lowering.outline.hidden.extend(hidden.clone());
        outline.hidden = hidden;
    }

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
        unwinds: settings.unwinds,
        functions: Vec::new(),
        adts: lowering.adts(),
        traits: lowering.traits(),
        impls: lowering.impls(),
        declarations: Vec::new(),
    };
    let context = Context::new(&lowering, &sources, printouts);
    for (item, family) in &families {
        let (functions, declarations) = context.functions(item, family)?;
        content.functions.extend(functions);
        content.declarations.extend(declarations);
    }
    Ok(Unit {
        outline,
        target: settings.target,
        toolchain: settings.toolchain.clone(),
        libraries: settings.libraries.clone(),
        content,
        survey: Survey::new(printouts, items, &names, &sources),
    })
}

/// Each item that has a body, with that and the bodies inside it.
fn families<'a>(
    items: &'a Items<'a>,
    bodies: &'a [Facts],
) -> Result<Vec<(&'a Item<'a>, Vec<&'a Facts>)>, Error> {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for body in bodies {
        families.entry(body.owner).or_default().push(body);
    }
    // The annotations are in the body, so a function without one would lose its rows.
    let mut functions = items
        .all
        .iter()
        .filter(|it| it.kind.head == "Fn" && it.has_body());
    if let Some(item) = functions.find(|it| !families.contains_key(&it.definition.local)) {
        let path = &item.definition.path;
        return Err(Error::Compiler(format!("it printed no body for `{path}`")));
    }
    let with_item = |(owner, family): (_, Vec<&'a Facts>)| match items.get(owner) {
        Some(item) => Ok((item, family)),
        None => {
            let path = &family[0].definition.path;
            Err(Error::Compiler(format!("it printed no item for `{path}`")))
        }
    };
    families.into_iter().map(with_item).collect()
}
