//! Finds all that can call a function of a package.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use orhalt_ir::{
    Body, Crate, DeclarationKind, Name, Operand, Path, Program, Role, Rvalue, Span, Statement,
    Terminator, Type,
};
use orhalt_obligations::Remark;

use crate::index::Item;
use crate::remark::remark;

/// A function, or with its trait a method of any impl.
type Named = (Name, Option<Arc<str>>);

pub struct Uses<'p> {
    /// Every function of the package.
    pub items: Vec<Item<'p>>,
    /// The positions of the functions that call each by its name.
    calls: BTreeMap<Named, BTreeSet<usize>>,
    /// Where each is named without being called.
    values: BTreeMap<Named, &'p Span>,
    /// The trait and name of each method that has one.
    methods: BTreeMap<&'p Name, (&'p Name, &'p Arc<str>)>,
    traits: BTreeSet<&'p Name>,
}

fn unseen(message: String, span: &Span) -> Remark {
    remark("unseen-call", message, span)
}

fn named(path: &Path) -> Option<Named> {
    match path {
        Path::Item(name, _) => Some((name.clone(), None)),
        Path::Trait(owner, method, _) => Some((owner.name.clone(), Some(method.clone()))),
        Path::Constructor(..) | Path::Unknown(_) => None,
    }
}

impl<'p> Uses<'p> {
    /// Fails at code that was not read, since that may call anything.
    pub fn of(program: &'p Program, package: &str) -> Result<Self, Remark> {
        let mut uses = Self {
            items: Vec::new(),
            calls: BTreeMap::new(),
            values: BTreeMap::new(),
            methods: BTreeMap::new(),
            traits: BTreeSet::new(),
        };
        let is_own = |it: &&Crate| it.package == package && it.role != Role::Models;
        for owner in program.crates.iter().filter(is_own) {
            uses.add_items(owner);
            // What the compiler derives calls only the methods of std's traits.
            let derived = owner.impls.iter().filter(|it| it.derived);
            let derived = BTreeSet::from_iter(derived.flat_map(|it| it.functions.values()));
            for function in (owner.functions.iter()).filter(|it| !derived.contains(&it.name)) {
                let body = function
                    .body
                    .as_ref()
                    .map_err(|it| unseen(format!("{} may hide a call", it.what), &it.span))?;
                uses.add_body(body)?;
                uses.items.push(Item { function, owner });
            }
        }
        Ok(uses)
    }

    fn add_items(&mut self, owner: &'p Crate) {
        self.traits.extend(owner.traits.iter().map(|it| &it.name));
        let impls = (owner.impls.iter()).map(|it| (&it.implements.name, &it.functions));
        let defaults = owner.traits.iter().map(|it| (&it.name, &it.defaults));
        for (of, functions) in impls.chain(defaults) {
            (self.methods).extend(functions.iter().map(|(method, it)| (it, (of, method))));
        }
        let declared = owner.declarations.iter().filter_map(|it| match &it.kind {
            DeclarationKind::Checker(predicate)
            | DeclarationKind::Extra(predicate)
            | DeclarationKind::Definition(predicate) => Some(predicate),
            DeclarationKind::Prose => None,
        });
        let contracts = owner.functions.iter().flat_map(|it| &it.contract);
        let in_place = contracts
            .flat_map(|it| &it.clauses)
            .flat_map(|it| &it.in_place);
        for predicate in declared.chain(in_place) {
            let snapshots = predicate.inputs.iter().flat_map(|it| &it.snapshot);
            for callable in snapshots.chain([&predicate.callable]) {
                if let Type::Function(path) = callable {
                    (self.values).extend(named(path).map(|it| (it, &predicate.span)));
                }
            }
        }
    }

    fn add_body(&mut self, body: &'p Body) -> Result<(), Remark> {
        for block in &body.blocks {
            for statement in &block.statements {
                if let Statement::Assign(_, rvalue, span) = statement {
                    operands(rvalue).try_for_each(|it| self.add_operand(it, span, false))?;
                }
            }
            if let Terminator::Call {
                function,
                arguments,
                ..
            } = &block.terminator
            {
                self.add_operand(function, &block.span, true)?;
                (arguments.iter()).try_for_each(|it| self.add_operand(it, &block.span, false))?;
            }
        }
        Ok(())
    }

    fn add_operand(
        &mut self,
        operand: &Operand,
        span: &'p Span,
        is_called: bool,
    ) -> Result<(), Remark> {
        let path = match operand {
            Operand::Constant(_, Type::Function(path)) => &**path,
            Operand::Constant(_, Type::Unknown(text)) if is_called => &Path::Unknown(text.clone()),
            _ => return Ok(()),
        };
        match (named(path), path) {
            (Some(name), _) if is_called => {
                self.calls.entry(name).or_default().insert(self.items.len());
            }
            (Some(name), _) => _ = self.values.entry(name).or_insert(span),
            (None, Path::Unknown(text)) => {
                return Err(unseen(format!("cannot tell what `{text}` is"), span));
            }
            (None, _) => {}
        }
        Ok(())
    }

    pub fn method(&self, item: Item<'p>) -> Option<(&'p Name, &'p Arc<str>)> {
        self.methods.get(&item.function.name).copied()
    }

    /// The positions of the functions that call it. Fails if anything else can.
    pub fn callers(&self, item: Item<'p>) -> Result<BTreeSet<usize>, Remark> {
        let (path, span) = (&item.function.path, &item.function.span);
        if path.split("::").skip(1).eq(["main"]) {
            return Err(unseen(format!("`{path}` has no caller in sight"), span));
        }
        if item.function.is_extern {
            let message = format!("`{path}` is `extern`, so foreign code may call it");
            return Err(unseen(message, span));
        }
        let mut names = vec![(item.function.name.clone(), None)];
        if let Some((of, method)) = self.method(item) {
            if !self.traits.contains(of) {
                let message = format!("any code that knows its trait may call `{path}`");
                return Err(unseen(message, span));
            }
            names.push((of.clone(), Some(method.clone())));
        }
        if let Some(at) = names.iter().find_map(|it| self.values.get(it)) {
            let message = format!("`{path}` is used as a value, so its calls cannot be listed");
            return Err(unseen(message, at));
        }
        let callers = names.iter().filter_map(|it| self.calls.get(it));
        Ok(callers.flatten().copied().collect())
    }
}

fn operands(rvalue: &Rvalue) -> impl Iterator<Item = &Operand> {
    let (first, rest): (_, &[Operand]) = match rvalue {
        Rvalue::Use(it)
        | Rvalue::Repeat(it)
        | Rvalue::Not(it)
        | Rvalue::Negate(it)
        | Rvalue::Cast(_, it) => (Some(it), &[]),
        Rvalue::Binary(_, left, right) | Rvalue::Overflowing(_, left, right) => {
            (Some(left), std::slice::from_ref(right))
        }
        Rvalue::Aggregate(parts) | Rvalue::Variant(_, parts) => (None, parts),
        Rvalue::Borrow(..) | Rvalue::Length(_) | Rvalue::Discriminant(_) => (None, &[]),
    };
    first.into_iter().chain(rest)
}
