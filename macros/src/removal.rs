//! Leaves out the checks that `cargo obligations build` has proved needless.
//!
//! The command's compiler wrapper lists them for one compilation, in a temporary file that
//! `ORHALT_REMOVE` names. The code for that refuses to compile without a `cfg` as well, so a stray
//! variable cannot remove a check.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

use crate::contract::{Clause, Contract};
use crate::describe::describe_in_place;
use crate::externs::import_runtime;
use crate::name::hash;
use crate::syntax::{ClauseKind, Function};

static REMOVED: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let list = env::var_os("ORHALT_REMOVE").and_then(|file| fs::read_to_string(file).ok());
    let sites = list.iter().flat_map(|it| it.lines());
    sites.map(str::to_owned).collect()
});

/// Names a clause alike under analysis and in a build, which may see its file in other directories.
///
/// Clauses can share a site, as when one macro writes several functions. The command lists a site
/// only if each of its clauses may go.
fn site(clause: &Clause, function: &Ident) -> String {
    let literal = &clause.name.literal;
    let place = literal.span().unwrap();
    let path = place.file();
    let file = Path::new(&path).file_name().unwrap_or_default();
    let position = format!("{}:{}:{}", file.display(), place.line(), place.column());
    let site = hash(&[&position, &function.to_string(), &literal.value()]);
    format!("{site:032x}")
}

/// The descriptors that tell the command each clause's site.
pub fn describe(contract: &Contract, function: &Ident) -> TokenStream {
    let calls = (0_u32..).zip(&contract.clauses).map(|(position, clause)| {
        let site = site(clause, function);
        quote!(__orhalt::analysis::site(#position, #site);)
    });
    calls.collect()
}

/// Takes the listed clauses out of the contract.
pub fn take(contract: &mut Contract, function: &Ident) -> Vec<Clause> {
    if REMOVED.is_empty() || contract.is_async {
        return Vec::new();
    }
    let is_listed = |clause: &mut Clause| {
        (clause.kind == ClauseKind::Satisfies || clause.name.is_of_policy())
            && REMOVED.contains(&site(clause, function))
    };
    contract.clauses.extract_if(.., is_listed).collect()
}

/// Names, in code that never runs, all that the removed clauses named. Otherwise a crate that only
/// they refer to would not be linked, and its `extra` checkers of other obligations would be lost.
pub fn mention(removed: &[Clause], function: &mut Function) {
    if removed.is_empty() {
        return;
    }
    let owners = removed.iter().filter_map(|it| it.name.owner.as_ref());
    let checkers = removed.iter().filter_map(|it| it.in_place.as_ref());
    let checkers = checkers.map(describe_in_place);
    let (import, body) = (import_runtime(), function.braced_body());
    function.body = quote! {
        if false {
            #import
            #[cfg(not(orhalt_remove))]
            __orhalt::compile_error!("ORHALT_REMOVE is only for `cargo obligations`; unset it");
            #(use ::#owners as _;)*
            #(#checkers)*
        }
        #body
    };
}
