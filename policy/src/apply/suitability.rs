//! Refuses the functions on which a check could not run, or would miss some calls.

use std::collections::{BTreeSet, HashMap};

use super::function::Kind;
use super::pattern::{self, Part};
use super::tree::{Site, Tree};
use crate::syntax::{Functions, Segment};
use crate::{Diagnostic, Sources, Span};

pub fn require_checkable(
    tree: &Tree,
    site: &Site,
    is_return: bool,
    span: Span,
    sources: &mut Sources,
) -> Result<(), Diagnostic> {
    let function = tree.function(site);
    let (what, obstacle, help) = match (function.obstacle, function.obstacle_on_return) {
        (Some(obstacle), _) => (
            "a check",
            obstacle,
            "make it an ordinary function, or narrow the pattern",
        ),
        (_, Some(obstacle)) if is_return => (
            "a check on return",
            obstacle,
            "use `on call`, or narrow the pattern",
        ),
        _ => return Ok(()),
    };
    let message = format!(
        "`{}` cannot have {what}: it {obstacle}",
        pattern::shown(&site.path)
    );
    let error = Diagnostic::new(span, message);
    Err(error
        .note(tree.span_of(site, sources), "it is declared here")
        .help(help))
}

/// Whether a function that the pattern covers is only the declaration of methods that it covers.
///
/// An impl's method does not run the attributes of the trait's, so it needs its own. With
/// `inherit` it does run them, and its own would repeat the event.
pub fn is_left_to_impls(
    tree: &Tree,
    site: &Site,
    pattern: &Functions,
    sources: &mut Sources,
) -> Result<bool, Diagnostic> {
    let (
        Kind::InTrait {
            has_body,
            is_inherited,
        },
        [.., owner, name],
    ) = (tree.function(site).kind, &site.path[..])
    else {
        return Ok(false);
    };
    let overrides = Vec::from_iter(tree.functions.iter().filter(|other| {
        matches!(&other.path[..], [.., Part::Impl(_, implemented), own] if implemented == owner.name() && own == name)
    }));
    let (shown, of_impls) = (
        pattern::shown(&site.path),
        format!("**::<* as {owner}>::{name}"),
    );
    let is_missed = |other: &&&Site| !pattern.covers(&other.path);
    let (problem, other, help) = match (
        has_body,
        overrides.iter().find(is_missed),
        overrides.first(),
    ) {
        (true, _, None) => return Ok(false),
        (false, _, None) | (false, Some(_), _) => (
            "has no body to check".to_owned(),
            site,
            format!("bind its impls, as in `{of_impls}`"),
        ),
        (true, _, Some(other)) if is_inherited => (
            "has both a default body and an override, in a trait with `inherit`".to_owned(),
            *other,
            format!("move the default body into the impls, and bind `{of_impls}`"),
        ),
        (true, Some(other), _) => (
            format!(
                "is overridden by `{}`, which the pattern does not match",
                pattern::shown(&other.path)
            ),
            *other,
            format!("match the overrides too, as in `**::{name}`"),
        ),
        (_, None, Some(_)) => return Ok(!has_body),
    };
    let error = Diagnostic::new(pattern.span, format!("`{shown}` {problem}"));
    Err(error
        .note(tree.span_of(other, sources), "it is declared here")
        .help(help))
}

/// Refuses a pattern that covers a method as Rust names it, but not the module that its `impl` is in.
pub fn require_all_impls(
    tree: &Tree,
    pattern: &Functions,
    sources: &mut Sources,
) -> Result<(), Diagnostic> {
    // Of two types with one name, only rustc knows which an `impl` is for.
    let mut modules = HashMap::new();
    for (name, module) in tree.types.iter().filter_map(|it| it.split_last()) {
        modules
            .entry(name.name())
            .or_insert(Some(module))
            .take_if(|it| *it != module);
    }
    for site in tree
        .functions
        .iter()
        .filter(|it| tree.function(it).kind == Kind::Plain)
    {
        if let [.., owner, name] = &site.path[..]
            && let Some(Some(module)) = modules.get(owner.name())
            && !pattern.covers(&site.path)
            && pattern.covers(&[module, &[owner.clone(), name.clone()][..]].concat())
        {
            let shown = pattern::shown(&site.path);
            let message = format!(
                "the pattern misses `{shown}`, whose `impl` is in another module than its type"
            );
            let help = format!(
                "match it in any module, as in `**::{}::*`, or name each method",
                owner.name()
            );
            let error = Diagnostic::new(pattern.span, message);
            return Err(error
                .note(tree.span_of(site, sources), "it is declared here")
                .help(help));
        }
    }
    Ok(())
}

/// Refuses a pattern that covers a type's method, whose body is a default that it does not cover.
pub fn require_defaults(
    tree: &Tree,
    pattern: &Functions,
    sources: &mut Sources,
) -> Result<(), Diagnostic> {
    // Whoever binds all of a type's methods means those that are written.
    let is_any = match pattern.segments.last() {
        Some(Segment::Glob(name)) => name == "*",
        last => last == Some(&Segment::Deep),
    };
    let names_trait = (pattern.segments.iter()).any(|it| matches!(it, Segment::Impl(..)));
    if is_any && !names_trait {
        return Ok(());
    }
    // Each as its trait and its name. Of another package's trait, only overrides tell the methods.
    let (mut methods, mut heard) = (BTreeSet::new(), BTreeSet::new());
    for site in &tree.functions {
        match (tree.function(site).kind, &site.path[..]) {
            (Kind::InTrait { has_body: true, .. }, [.., owner, name]) => {
                let known = match pattern.covers(&site.path) {
                    true => &mut heard,
                    false => &mut methods,
                };
                known.insert((owner.name(), name.name()));
            }
            (Kind::Plain, [.., Part::Impl(_, owner), name]) if pattern.covers(&site.path) => {
                methods.insert((owner, name.name()));
            }
            _ => {}
        }
    }
    for site in &tree.impls {
        let (place, written) = &tree.files[site.file].outline.impls[site.index];
        let Some(Part::Impl(_, implemented)) = site.path.last() else {
            continue;
        };
        for (owner, name) in methods.difference(&heard).filter(|it| it.0 == implemented) {
            let path = [&site.path[..], &[Part::Name((*name).to_owned())]].concat();
            if !written.iter().any(|it| it == name) && pattern.covers(&path) {
                let message = format!(
                    "the pattern misses `{}`, which is the default body in `{owner}`",
                    pattern::shown(&path)
                );
                let help = format!(
                    "write the method in this `impl`, or match the default too, as in `**::{name}`"
                );
                let at = tree.span(site.file, &place.name, sources);
                let error = Diagnostic::new(pattern.span, message);
                return Err(error.note(at, "this `impl` does not write it").help(help));
            }
        }
    }
    Ok(())
}
