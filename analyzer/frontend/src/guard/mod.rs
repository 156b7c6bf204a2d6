//! Gives a struct's clauses to each function that builds it or can write its fields, once every
//! crate is read.

mod reach;
mod touches;

use std::collections::BTreeSet;

use orhalt_ir::{
    Access, AccessKind, Body, Clause, ClauseKind, Contract, Crate, DeclarationKind, Function,
    Guard, Moment, Name, Operand, Origin, Path, Predicate, Type, Unsupported, Variable, Writer,
};

use reach::{Items, Reach, name_of, names_cell};
pub(crate) use touches::{Touch, Touched, touches};

/// Starts the name of the hidden method that has a struct's clauses.
const HOLDER: &str = "__orhalt_struct_";

/// One clause of a struct.
struct Guarded {
    structure: Name,
    /// Its position in [`Adt::guards`](orhalt_ir::Adt::guards).
    position: usize,
    guard: Guard,
    clause: Clause,
    /// The functions and closures that say what it means.
    predicate: BTreeSet<Name>,
    /// The predicate itself.
    root: Option<Name>,
    /// The fields that the predicate reads, and that may change behind a shared reference.
    cells: Vec<u32>,
}

pub(crate) fn link(crates: &mut [Crate]) {
    let mut all = collect(crates);
    let mut with_rows = BTreeSet::new();
    for function in crates.iter_mut().flat_map(|it| &mut it.functions) {
        match is_holder(function) {
            true => retire(function, &all),
            false => all.iter().for_each(|guarded| guarded.impose(function)),
        }
        with_rows.extend(function.contract.as_ref().map(|_| function.name.clone()));
    }
    // The proof of any row may assume the invariant of what its function is given.
    for guarded in all
        .iter_mut()
        .filter(|it| !it.predicate.is_disjoint(&with_rows))
    {
        guarded.guard.test = None;
    }
    for adt in crates.iter_mut().flat_map(|it| &mut it.adts) {
        let own = all.iter().filter(|it| it.structure == adt.name);
        adt.guards = own.map(|it| it.guard.clone()).collect();
    }
}

fn is_holder(function: &Function) -> bool {
    function.name.last().starts_with(HOLDER)
}

fn collect(crates: &[Crate]) -> Vec<Guarded> {
    let functions = || crates.iter().flat_map(|it| &it.functions);
    let adts = crates.iter().flat_map(|it| &it.adts);
    let items = Items {
        functions: functions().map(|it| (&it.name, it)).collect(),
        adts: adts.map(|it| (&it.name, it)).collect(),
    };
    let mut all: Vec<Guarded> = Vec::new();
    for holder in functions().filter(|it| is_holder(it)) {
        let receiver = holder.body.iter().flat_map(Body::parameters).next();
        let adt = match receiver.and_then(|it| it.ty.pointee()) {
            Some(Type::Adt(name, _)) => items.adts.get(name),
            _ => None,
        };
        let (Some(adt), Some(contract)) = (adt, &holder.contract) else {
            continue;
        };
        for (at, clause) in contract.clauses.iter().enumerate() {
            let meaning = meaning(crates, clause);
            let reach = Reach::of(meaning, adt, &items);
            let lacks =
                |moment| meaning.is_some_and(|it| it.inputs.iter().all(|it| it.moment != moment));
            let test = meaning.and_then(|it| name_of(&it.callable));
            all.push(Guarded {
                structure: adt.name.clone(),
                position: all.iter().filter(|it| it.structure == adt.name).count(),
                clause: clause.clone(),
                cells: reach.cells(adt, &items),
                guard: Guard {
                    holder: holder.name.clone(),
                    clause: at,
                    is_invariant: lacks(Moment::Entry) || lacks(Moment::Exit),
                    reads: reach.fields.into_iter().collect(),
                    test: test.filter(|_| !reach.is_open).cloned(),
                },
                predicate: reach.functions,
                root: test.cloned(),
            });
        }
    }
    all
}

/// The definition of a clause, or else its checker.
fn meaning<'a>(crates: &'a [Crate], clause: &'a Clause) -> Option<&'a Predicate> {
    let mut checker = clause.in_place.as_ref();
    let declarations = crates.iter().flat_map(|it| &it.declarations);
    for declaration in declarations.filter(|it| it.obligation == clause.obligation) {
        match &declaration.kind {
            DeclarationKind::Definition(predicate) => return Some(predicate),
            DeclarationKind::Checker(predicate) => checker = checker.or(Some(predicate)),
            DeclarationKind::Extra(_) | DeclarationKind::Prose => {}
        }
    }
    checker
}

/// A holder has no rows. If its struct is unknown it keeps them, unproved, so that none is lost.
fn retire(holder: &mut Function, all: &[Guarded]) {
    let Some(contract) = &mut holder.contract else {
        return;
    };
    contract.is_abstract = all.iter().any(|it| it.guard.holder == holder.name);
    if let Some((structure, _)) = holder.path.rsplit_once("::") {
        holder.path = structure.to_owned();
    }
    if !contract.is_abstract {
        contract
            .clauses
            .iter_mut()
            .for_each(|it| it.origin = Origin::Skipped);
        holder.body = Err(Unsupported {
            what: "a struct whose name is ambiguous".to_owned(),
            span: holder.span.clone(),
        });
    }
}

impl Guarded {
    fn is_own(&self, ty: &Type) -> bool {
        match ty {
            Type::Adt(name, _) => *name == self.structure,
            Type::Unknown(text) => text.rsplit("::").next() == Some(self.structure.last()),
            _ => false,
        }
    }

    fn matters(&self, access: &Access, function: &Function) -> bool {
        self.is_own(&access.ty)
            && match access.kind {
                AccessKind::Build | AccessKind::Write(_) => true,
                AccessKind::Replace => !self.guard.is_invariant,
                AccessKind::Share(field) => {
                    let has_cell = matches!(&access.ty, Type::Adt(_, arguments) if arguments.iter().any(names_cell));
                    let is_cell = self.cells.contains(&field)
                        || (has_cell && self.guard.reads.contains(&field));
                    is_cell && self.root.as_ref() != Some(&function.name)
                }
            }
    }

    /// Each access that makes the function owe the clause, with any reason not to follow it.
    fn accesses(&self, function: &Function) -> Vec<(Access, Option<&'static str>)> {
        let unread = function.unread_accesses.iter();
        let mut found =
            Vec::from_iter(unread.map(|it| (it.clone(), Some("this use of the struct"))));
        for (body, (block, step)) in
            (function.body.iter()).flat_map(|body| body.steps().map(move |it| (body, it)))
        {
            for (_, access) in body.accesses(block, step) {
                let is_shared = matches!(access.kind, AccessKind::Share(_));
                found.push((
                    access,
                    is_shared.then_some("a field that can change behind a shared reference"),
                ));
            }
            for operand in block.operands(step) {
                if let Operand::Constant(_, Type::Function(path)) = operand
                    && let Path::Constructor(ty, _) = &**path
                {
                    let (ty, kind, span) =
                        (ty.clone(), AccessKind::Build, block.span_of(step).clone());
                    found.push((
                        Access {
                            ty,
                            kind,
                            is_of_self: false,
                            span,
                        },
                        Some("a constructor that is used as a function"),
                    ));
                }
            }
        }
        found.retain(|(access, _)| self.matters(access, function));
        found
    }

    fn impose(&self, function: &mut Function) {
        let accesses = self.accesses(function);
        let rank = |(access, _): &&(Access, _)| {
            let is_unread = matches!(access.kind, AccessKind::Write(field) if !self.guard.reads.contains(&field));
            (is_unread, access.span.line, access.span.column)
        };
        let Some((first, _)) = accesses.iter().min_by_key(rank) else {
            return;
        };
        let unfollowed = accesses.iter().find_map(|(access, what)| {
            let what = function.body.as_ref().err().map(|it| &*it.what).or(*what)?;
            Some(Unsupported {
                what: what.to_owned(),
                span: access.span.clone(),
            })
        });
        // A borrow of a cell may outlast the check, and a value that is swapped out escapes it.
        let is_covered = |it: &Access| it.is_of_self && !matches!(it.kind, AccessKind::Share(_));
        let unread = function.unread_accesses.iter();
        let replaced = unread.filter(|it| it.kind == AccessKind::Replace && self.is_own(&it.ty));
        let writer = Some(Writer {
            structure: self.structure.clone(),
            guard: self.position,
            unfollowed,
            is_of_self: accesses
                .iter()
                .map(|it| &it.0)
                .chain(replaced)
                .all(is_covered),
            is_harmless: self.guard.is_invariant && accesses.iter().all(|it| rank(&it).0),
        });
        let contract = function.contract.get_or_insert_with(|| Contract {
            parameters: Vec::new(),
            result: Variable {
                name: "result".to_owned(),
                output: false,
                is_reference: false,
            },
            clauses: Vec::new(),
            halts_on_cancel: false,
            is_abstract: false,
            inherited: None,
        });
        let repeats = |own: &&mut Clause| {
            own.kind == ClauseKind::Satisfies
                && own.obligation == self.clause.obligation
                && own.writer.is_none()
                && own.in_place.is_none()
                && self.clause.in_place.is_none()
        };
        match contract.clauses.iter_mut().find(repeats) {
            Some(own) => own.writer = writer,
            None => contract.clauses.push(Clause {
                span: first.span.clone(),
                attribute_line: first.span.line,
                site: String::new(),
                origin: Origin::Struct,
                writer,
                secrecy: None,
                ..self.clause.clone()
            }),
        }
    }
}
