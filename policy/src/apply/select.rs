//! Works out which clauses and variables each function must carry.

use std::collections::BTreeMap;

use super::pattern::{self, Part};
use super::tree::{Site, Tree};
use super::{exports, suitability, variables};
use crate::bind::Enforcement;
use crate::generate::{self, Purpose};
use crate::syntax::{Functions, Moment, Trigger};
use crate::{Diagnostic, Sources};

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Annotations {
    /// Each as its attribute's keyword and its name, in order.
    pub clauses: Vec<(&'static str, String)>,
    /// By the positions of their parameters, from 0.
    pub variables: BTreeMap<usize, String>,
}

/// What the policies ask of a function under one of its paths.
#[derive(Clone, Default)]
struct Demand<'a> {
    clauses: Vec<(&'static str, String)>,
    triggers: Vec<&'a Trigger>,
}

/// By the positions of a file and of a function in it.
pub fn annotations(
    tree: &Tree,
    enforcements: &[Enforcement],
    sources: &mut Sources,
) -> Result<BTreeMap<(usize, usize), Annotations>, Diagnostic> {
    let mut demands = vec![Demand::default(); tree.functions.len()];
    // Every policy starts before any hears the call of `main`.
    for enforcement in enforcements {
        let clauses = generate::clauses(enforcement).into_iter();
        let names = Vec::from_iter(
            clauses
                .filter(|it| it.purpose == Purpose::Main)
                .map(|it| it.name),
        );
        for main in mains(tree, enforcement, !names.is_empty(), sources)? {
            demands[main]
                .clauses
                .extend(names.iter().map(|it| ("requires", it.clone())));
        }
    }
    for enforcement in enforcements {
        let mut matched = Vec::new();
        for trigger in enforcement.triggers.iter().map(|it| &it.trigger) {
            let sites = sites_of(tree, enforcement, trigger, sources)?;
            sites
                .iter()
                .for_each(|it| demands[*it].triggers.push(trigger));
            matched.push(sites);
        }
        for clause in generate::clauses(enforcement) {
            if let Purpose::Fact { trigger, .. } | Purpose::Event { trigger } = clause.purpose {
                let keyword = match enforcement.triggers[trigger].trigger.moment {
                    Moment::Return(_) => "satisfies",
                    _ => "requires",
                };
                for site in &matched[trigger] {
                    demands[*site].clauses.push((keyword, clause.name.clone()));
                }
            }
        }
    }

    let mut all = BTreeMap::new();
    for (site, demand) in tree.functions.iter().zip(demands) {
        if !enforcements.is_empty() {
            refuse_reserved_name(tree, site, sources)?;
        }
        let variables = variables::assign(tree, site, &demand.triggers, sources)?;
        let mut clauses = demand.clauses;
        if let Some(library) = tree
            .library()
            .filter(|_| !tree.crates[site.in_crate].is_library)
        {
            clauses
                .iter_mut()
                .for_each(|it| it.1 = format!("{}::{}", library.name, it.1));
        }
        let wanted = Annotations { clauses, variables };
        let (first, earlier) = all
            .entry((site.file, site.index))
            .or_insert((site, wanted.clone()));
        if *earlier != wanted {
            return Err(compiled_twice(tree, [first, site], sources));
        }
    }
    Ok(all.into_iter().map(|(key, (_, it))| (key, it)).collect())
}

/// The `main` of each binary, if the enforcement has to do with them.
fn mains(
    tree: &Tree,
    enforcement: &Enforcement,
    has_clause: bool,
    sources: &mut Sources,
) -> Result<Vec<usize>, Diagnostic> {
    let mut triggers = enforcement.triggers.iter().map(|it| &it.trigger);
    let trigger = triggers.find(|it| matches!(it.moment, Moment::Start | Moment::Exit));
    if let Some(trigger) = trigger
        && tree.crates.iter().all(|it| it.is_library)
    {
        let message = "the package has no binary, so no `main` starts or ends it";
        let help = "bind this event to a function, or enforce the policy in the program's package";
        return Err(Diagnostic::new(trigger.span, message).help(help));
    }
    let mut found = Vec::new();
    if !has_clause && trigger.is_none() {
        return Ok(found);
    }
    let span = trigger.map_or(enforcement.refinement.policy.span, |it| it.span);
    for (position, binary) in tree.crates.iter().enumerate().filter(|it| !it.1.is_library) {
        let before = found.len();
        for (index, site) in tree.functions.iter().enumerate() {
            if site.in_crate == position
                && matches!(&site.path[..], [only] if only.name() == "main")
            {
                suitability::require_checkable(tree, site, false, span, sources)?;
                found.push(index);
            }
        }
        if found.len() == before {
            let message = format!(
                "the binary `{}` has no `fn main` in its root, where the policy starts",
                binary.name
            );
            let root = tree.span(binary.file, &(0..0), sources);
            let error = Diagnostic::new(span, message).note(root, "its root is this file");
            return Err(error.help("write `fn main` there, and call the present one from it"));
        }
    }
    Ok(found)
}

/// The functions at which a trigger fires.
fn sites_of(
    tree: &Tree,
    enforcement: &Enforcement,
    trigger: &Trigger,
    sources: &mut Sources,
) -> Result<Vec<usize>, Diagnostic> {
    let (pattern, is_return) = match &trigger.moment {
        Moment::Call(pattern) => (pattern, false),
        Moment::Return(pattern) => (pattern, true),
        Moment::Lock(pattern) | Moment::Unlock(pattern)
            if !tree.statics.iter().any(|it| pattern.covers(it)) =>
        {
            return Err(no_match(tree, pattern, "static", tree.statics.iter()));
        }
        _ => return Ok(Vec::new()),
    };
    let mut found = Vec::new();
    for (index, site) in tree.functions.iter().enumerate() {
        if pattern.covers(&site.path)
            && !suitability::is_left_to_impls(tree, site, pattern, sources)?
        {
            suitability::require_checkable(tree, site, is_return, pattern.span, sources)?;
            found.push(index);
        }
    }
    let of_event = (enforcement.triggers.iter().map(|it| &it.trigger))
        .filter(|it| it.event.text == trigger.event.text)
        .filter_map(|it| match &it.moment {
            Moment::Call(pattern) | Moment::Return(pattern) => Some(pattern),
            _ => None,
        });
    exports::require_originals(tree, pattern, &Vec::from_iter(of_event), sources)?;
    suitability::require_defaults(tree, pattern, sources)?;
    if found.is_empty() {
        return Err(no_match(
            tree,
            pattern,
            "function",
            tree.functions.iter().map(|it| &it.path),
        ));
    }
    suitability::require_all_impls(tree, pattern, sources)?;
    Ok(found)
}

fn no_match<'a>(
    tree: &Tree,
    pattern: &Functions,
    kind: &str,
    paths: impl Iterator<Item = &'a Vec<Part>>,
) -> Diagnostic {
    let written = pattern.shown();
    let last = |path: &str| path.rsplit("::").next().unwrap_or_default().to_owned();
    let likeness = strsim::normalized_damerau_levenshtein;
    let mut near = Vec::from_iter(paths.map(|path| {
        let shown = pattern::shown(path);
        let (whole, name) = (
            likeness(&written, &shown),
            likeness(&last(&written), &last(&shown)),
        );
        (whole + name, whole.max(name), format!("`{shown}`"))
    }));
    near.retain(|it| it.1 >= 0.65);
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.2.cmp(&b.2)));
    near.dedup();
    let near = Vec::from_iter(near.into_iter().take(3).map(|it| it.2));
    let first = written.split("::").next().unwrap_or_default();
    let help = if !near.is_empty() {
        format!("did you mean {}?", near.join(" or "))
    } else if tree.crates.iter().any(|it| it.name == first) {
        "a pattern starts inside a crate, so leave out the crate's name".to_owned()
    } else {
        format!(
            "a pattern starts at the root of a crate of this package, and sees no {kind} that is \
             for tests or that a macro writes"
        )
    };
    Diagnostic::new(pattern.span, format!("`{written}` matches no {kind}")).help(help)
}

/// Such a clause would fire an event that no trigger describes, or fire one twice.
fn refuse_reserved_name(tree: &Tree, site: &Site, sources: &mut Sources) -> Result<(), Diagnostic> {
    let Some(range) = &tree.function(site).reserved else {
        return Ok(());
    };
    let message = format!(
        "this attribute has a name that begins with `{}`, and `apply` did not write it",
        generate::PREFIX
    );
    let error = Diagnostic::new(tree.span(site.file, range, sources), message);
    Err(error.help("remove that name; a policy's clauses get attributes of their own"))
}

fn compiled_twice(tree: &Tree, sites: [&Site; 2], sources: &mut Sources) -> Diagnostic {
    let [first, second] = sites.map(|site| {
        let root = &tree.crates[site.in_crate];
        let kind = if root.is_library { "library" } else { "binary" };
        format!(
            "`{}` of the {kind} `{}`",
            pattern::shown(&site.path),
            root.name
        )
    });
    let message =
        format!("this function is both {first} and {second}, which need different attributes");
    Diagnostic::new(tree.span_of(sites[0], sources), message)
        .help("declare its file as a module once, and `use` it from the other place")
}
