//! What the control flow and the types of a writer's body say, before it runs.

use std::collections::BTreeSet;

use orhalt_ir::{Block, BlockId, Body, Local, Name, Place, Projection, Statement, Type, Usage};

use crate::index::Index;

/// A step of a block.
pub type Point = (BlockId, usize);

/// The steps that may run from a point on. A way ends after a step for which `ends` holds.
pub(super) fn onwards(
    body: &Body,
    start: Point,
    ends: impl Fn(&Block, usize) -> bool,
) -> Vec<(&Block, usize)> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![start], BTreeSet::new());
    while let Some((id, step)) = pending.pop() {
        let block = &body.blocks[id.0 as usize];
        if !seen.insert((id, step)) {
            continue;
        }
        found.push((block, step));
        match step < block.statements.len() {
            _ if ends(block, step) => {}
            true => pending.push((id, step + 1)),
            false => pending.extend(block.terminator.successors().into_iter().map(|it| (it, 0))),
        }
    }
    found
}

/// Whether the value of a local may be used from a point on. A caller uses the result, and sees
/// what the parameters point to.
pub(super) fn is_live(body: &Body, point: Point, local: Local) -> bool {
    let overwrites =
        |(place, usage): &(&Place, Usage)| *usage == Usage::Assign && place.projections.is_empty();
    let ends = |block: &Block, step: usize| {
        matches!(block.statements.get(step), Some(Statement::Dead(dead)) if *dead == local)
            || block
                .usages(step)
                .iter()
                .any(|it| it.0.local == local && overwrites(it))
    };
    let uses = |(block, step): (&Block, usize)| {
        block
            .usages(step)
            .iter()
            .any(|it| it.0.local == local && !overwrites(it))
    };
    local.0 <= body.parameter_count || onwards(body, point, ends).into_iter().any(uses)
}

/// The blocks that control can reach in more than one way.
pub(super) fn joins(body: &Body) -> BTreeSet<BlockId> {
    let mut seen = BTreeSet::from([BlockId(0)]);
    let targets = body.blocks.iter().flat_map(|it| it.terminator.successors());
    targets.filter(|it| !seen.insert(*it)).collect()
}

/// Whether a place is a fixed part of its local, with no reference on the way.
pub(super) fn is_owned(body: &Body, place: &Place) -> bool {
    let mut steps = place.projections.iter().zip(body.types_along(place));
    steps.all(|step| {
        matches!(
            step,
            (Projection::Field(..), _) | (Projection::Deref, Type::Adt(..))
        )
    })
}

/// Whether a value of the type may hold a value of the struct, or lead to one.
pub(super) fn may_hold(index: &Index<'_>, ty: &Type, structure: &Name) -> bool {
    search(index, ty, structure, true)
}

/// Whether the type is seen to have a value of the struct in it, and not only behind a reference.
pub(super) fn contains(index: &Index<'_>, ty: &Type, structure: &Name) -> bool {
    search(index, ty, structure, false)
}

fn search(index: &Index<'_>, ty: &Type, structure: &Name, is_wary: bool) -> bool {
    let (mut pending, mut seen) = (vec![ty.clone()], BTreeSet::new());
    while let Some(ty) = pending.pop() {
        match &ty {
            Type::Adt(name, _) if name == structure => return true,
            Type::Adt(name, _) if name.is_std() || !seen.insert(name.clone()) => {}
            Type::Adt(name, _) => {
                let adt = index.adt(name);
                if is_wary && adt.is_none() {
                    return true;
                }
                // The arguments stand for the parameters.
                let fields = adt
                    .into_iter()
                    .flat_map(|it| &it.variants)
                    .flat_map(|it| &it.fields);
                pending.extend(fields.map(|it| without_parameters(&it.ty)));
            }
            Type::Closure(..)
            | Type::Parameter(..)
            | Type::Associated(_)
            | Type::Dyn(_)
            | Type::Unknown(_)
                if is_wary =>
            {
                return true;
            }
            Type::Reference(..) if !is_wary => continue,
            Type::Array(element, _) => {
                pending.push((**element).clone());
                continue;
            }
            _ => {}
        }
        ty.map(&mut |inner| {
            pending.push(inner.clone());
            Type::Never
        });
    }
    false
}

fn without_parameters(ty: &Type) -> Type {
    match ty {
        Type::Parameter(..) => Type::Never,
        _ => ty.map(&mut without_parameters),
    }
}
