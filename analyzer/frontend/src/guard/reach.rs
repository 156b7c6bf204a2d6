//! What the predicate of a struct may read, through the functions that it calls too.

use std::collections::{BTreeSet, HashMap};

use orhalt_ir::{
    Adt, Body, Function, Name, Operand, Path, Predicate, Projection, Rvalue, Statement, Type,
};

/// A type from outside the workspace with one of these in its name may change behind a `&`.
const CELLS: [&str; 4] = ["Cell", "Mutex", "Lock", "Atomic"];

pub(super) struct Items<'a> {
    pub functions: HashMap<&'a Name, &'a Function>,
    pub adts: HashMap<&'a Name, &'a Adt>,
}

#[derive(Default)]
pub(super) struct Reach {
    pub fields: BTreeSet<u32>,
    /// The predicate, and what it calls by name.
    pub functions: BTreeSet<Name>,
    /// Whether the whole struct may get to code that is not among those.
    pub is_open: bool,
    /// Whether it calls a method that a type parameter has from a trait outside std.
    calls_parameter: bool,
}

pub(super) fn name_of(callable: &Type) -> Option<&Name> {
    match callable {
        Type::Closure(name, _) => Some(name),
        Type::Function(path) => match &**path {
            Path::Item(name, _) => Some(name),
            _ => None,
        },
        _ => None,
    }
}

impl Reach {
    pub fn of(predicate: Option<&Predicate>, adt: &Adt, items: &Items<'_>) -> Self {
        let mut reach = Self {
            is_open: predicate.is_none(),
            ..Self::default()
        };
        let inputs = predicate.iter().flat_map(|it| &it.inputs);
        let starts = (predicate.map(|it| &it.callable).into_iter())
            .chain(inputs.flat_map(|it| &it.snapshot));
        let starts = Vec::from_iter(starts.map(|it| name_of(it).cloned()));
        let mut pending = starts.clone();
        while let Some(name) = pending.pop() {
            let function = name.and_then(|it| items.functions.get(&it));
            let Some((function, Ok(body))) = function.map(|it| (it, &it.body)) else {
                reach.is_open = true;
                continue;
            };
            if reach.functions.insert(function.name.clone()) {
                // A predicate that is generic over the struct does not name it.
                let is_bare = |ty: &Type| matches!(ty.pointee().unwrap_or(ty), Type::Parameter(..));
                let is_start = starts.contains(&Some(function.name.clone()));
                reach.is_open |= is_start && body.parameters().iter().any(|it| is_bare(&it.ty));
                pending.extend(reach.add(body, adt, items).into_iter().map(Some));
            }
        }
        if reach.is_open {
            reach.fields = (0..adt.variants[0].fields.len() as u32).collect();
        }
        reach
    }

    /// Gives the functions and closures that the body names.
    fn add(&mut self, body: &Body, adt: &Adt, items: &Items<'_>) -> Vec<Name> {
        let is_own = |ty: &Type| ty.arguments_of(adt.name.as_str()).is_some();
        let is_read = |name: &&Name| !name.is_std() && items.functions.contains_key(name);
        let closures = body.locals.iter().filter_map(|it| name_of(&it.ty));
        let mut named = Vec::from_iter(closures.filter(is_read).cloned());
        for (block, step) in body.steps() {
            let is_whole =
                |ty: &Type| ty.contains(&|it| is_own(it) || matches!(it, Type::Unknown(_)));
            let (callee, mut passes_whole) = (block.callee(step), false);
            for (place, _) in block.usages(step) {
                let types = body.types_along(place);
                passes_whole |= is_whole(&types[place.projections.len()]);
                for (projection, outer) in place.projections.iter().zip(&types) {
                    if let (Projection::Field(field, _), true) = (projection, is_own(outer)) {
                        self.fields.insert(*field);
                    }
                }
            }
            for operand in block.operands(step) {
                if let Operand::Constant(_, ty) = operand {
                    // Generic code could do anything with it, under another name.
                    self.is_open |= ty.contains(&is_own);
                    named.extend(name_of(ty).filter(is_read).cloned());
                }
            }
            let stays = match callee {
                Some(Path::Item(name, _)) => is_read(&name),
                Some(_) => false,
                None => block
                    .statements
                    .get(step)
                    .is_some_and(|it| !hides(body, it)),
            };
            self.is_open |= passes_whole && !stays;
            if let Some(Path::Trait(owner, ..)) = callee {
                let is_generic = |ty: &Type| ty.contains(&|it| matches!(it, Type::Parameter(..)));
                self.calls_parameter |=
                    !owner.name.is_std() && owner.arguments.iter().any(is_generic);
            }
        }
        named
    }

    /// The fields that are read, and that may change behind a shared reference.
    pub fn cells(&self, adt: &Adt, items: &Items<'_>) -> Vec<u32> {
        let is_cell = |field: &u32| {
            self.has_cell(
                &adt.variants[0].fields[*field as usize].ty,
                items,
                &mut Vec::new(),
            )
        };
        self.fields.iter().copied().filter(is_cell).collect()
    }

    fn has_cell(&self, ty: &Type, items: &Items<'_>, around: &mut Vec<Name>) -> bool {
        let mut found = match ty {
            Type::Dyn(_) => true,
            Type::Parameter(..) => self.calls_parameter,
            Type::Adt(name, _) if !around.contains(name) => {
                around.push(name.clone());
                match items.adts.get(name).filter(|_| !name.is_std()) {
                    Some(adt) => {
                        let mut fields = adt.variants.iter().flat_map(|it| &it.fields);
                        fields.any(|it| self.has_cell(&it.ty, items, around))
                    }
                    None => CELLS.iter().any(|word| name.last().contains(word)),
                }
            }
            _ => false,
        };
        ty.map(&mut |inner| {
            found = found || self.has_cell(inner, items, around);
            Type::Never
        });
        found
    }
}

/// Whether the statement puts a value where its type no longer shows.
fn hides(body: &Body, statement: &Statement) -> bool {
    match statement {
        Statement::Assign(_, Rvalue::Cast(..), _) => true,
        Statement::Assign(place, Rvalue::Aggregate(_) | Rvalue::Variant(..), _) => {
            matches!(body.type_of(place), Type::Adt(..))
        }
        _ => false,
    }
}

/// Whether a type says by its name, or by that of an argument, that it is a cell.
pub(super) fn names_cell(ty: &Type) -> bool {
    ty.contains(&|it| matches!(it, Type::Adt(name, _) if CELLS.iter().any(|word| name.last().contains(word))))
}
