//! Warnings about annotations that do less than they seem to.

use orhalt_ir::{DeclarationKind, Program, Role};
use orhalt_obligations::Remark;
use rustc_hash::FxHashSet;

use crate::remark::remark;

pub fn of(program: &Program) -> Vec<Remark> {
    let functions = program.crates.iter().flat_map(|it| &it.functions);
    let clauses = functions
        .flat_map(|it| &it.contract)
        .flat_map(|it| &it.clauses);
    let used: FxHashSet<_> = clauses.map(|it| &it.obligation).collect();
    let mut warnings = Vec::new();
    for owner in program.crates.iter().filter(|it| it.role == Role::Selected) {
        for declaration in &owner.declarations {
            let is_checker = matches!(
                declaration.kind,
                DeclarationKind::Checker(_) | DeclarationKind::Extra(_)
            );
            if is_checker && !used.contains(&declaration.obligation) {
                let message = format!(
                    "nothing uses this checker of `{}`",
                    declaration.obligation.name
                );
                warnings.push(remark("unused-checker", message, &declaration.span));
            }
        }
    }
    warnings
}
