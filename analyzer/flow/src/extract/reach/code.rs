//! What bodies, checks and calls lead to.

use orhalt_ir::{
    Adt, Cast, ClauseKind, Constant, FunctionKind, Moment, Mutability, Name, Operand, Path,
    Predicate, Rvalue, Statement, Terminator, TraitRef, Type,
};
use orhalt_prover::index::Item;
use orhalt_prover::typing::{Callee, Signature};

use super::types::may_match;
use super::{Reach, Step, Use, inside, is_open};
use crate::extract::operand_type;

/// Whether this is our run-time crate or one of its items. It is trusted as std is.
pub fn is_runtime(name: &Name) -> bool {
    name.as_str().starts_with("orhalt::") || name.as_str().starts_with("orhalt[")
}

/// What a cast hides, if it makes a `dyn` value or a function pointer.
pub fn erasure(cast: Cast, from: &Type, to: &Type) -> Option<Use> {
    let is_hidden = |it: &Type| matches!(it, Type::Dyn(_) | Type::Unknown(_));
    let source = from.pointee().unwrap_or(from).clone();
    match (cast, to, to.pointee()) {
        (Cast::FunctionPointer, ..) => Some(Use::Call(from.clone())),
        (Cast::Numeric, ..) => None,
        (_, _, Some(Type::Slice(_))) => None,
        _ if matches!(source, Type::Dyn(_)) || !to.contains(&is_hidden) => None,
        (_, Type::Reference(Mutability::Shared, _), Some(Type::Dyn(text)))
            if ["dyn std::fmt::Debug", "dyn std::fmt::Display"].contains(&&**text) =>
        {
            Some(Use::Format(source))
        }
        _ => Some(Use::Erase(source)),
    }
}

impl<'p> Reach<'p> {
    pub(super) fn body(&self, step: &mut Step, name: &Name, arguments: &[Type]) {
        step.own.runs_body = true;
        let Some((item, Ok(body))) = self.own(name).map(|it| (it, &it.function.body)) else {
            step.own.matters = true;
            return;
        };
        let mut clauses = item.clauses().iter();
        step.own.matters = clauses.any(|it| self.clauses.contains(&it.obligation));
        if item.is_annotated() {
            (step.next).push(Use::Checks(name.clone(), arguments.to_vec()));
        }
        if arguments.iter().any(is_open) {
            self.guess_arguments(step, item, arguments);
        }
        let real = |ty: &Type| self.typing.instantiate(ty, arguments);
        let owned = body.locals.iter().map(|it| &it.ty);
        let owned = owned.filter(|it| !matches!(it, Type::Reference(..)));
        step.next.extend(owned.map(|ty| Use::Drop(real(ty))));
        for (block, at) in body.steps() {
            for operand in block.operands(at) {
                if let Operand::Constant(constant, ty) = operand {
                    self.mention(step, constant, ty, &real);
                }
            }
            step.next
                .extend(match (block.statements.get(at), &block.terminator) {
                    (Some(Statement::Assign(place, Rvalue::Cast(cast, operand), _)), _) => {
                        let from = real(&operand_type(body, operand));
                        erasure(*cast, &from, &real(&body.type_of(place)))
                    }
                    (None, Terminator::Call { function, .. }) => {
                        Some(Use::Call(real(&operand_type(body, function))))
                    }
                    (None, Terminator::Drop { place, .. }) => {
                        Some(Use::Drop(real(&body.type_of(place))))
                    }
                    _ => None,
                });
        }
    }

    /// An argument that may be any type is one that outside code was given, or one that is
    /// associated with another argument, as in `impl<S: Source<Item = T>, T>`.
    fn guess_arguments(&self, step: &mut Step, item: Item<'p>, arguments: &[Type]) {
        step.next.extend(arguments.iter().cloned().map(Use::Hand));
        let mut bounds = item.function.generics.bounds.iter();
        if bounds.any(|it| self.is_own_trait(&it.required.name)) {
            let impls = self.impls.iter();
            let impls = impls.filter(|it| self.is_own_trait(&it.implements.name));
            let types = impls.flat_map(|it| it.types.values());
            step.next.extend(types.cloned().map(Use::Hand));
        }
    }

    fn mention(
        &self,
        step: &mut Step,
        constant: &Constant,
        ty: &Type,
        real: &dyn Fn(&Type) -> Type,
    ) {
        match constant {
            Constant::Static(name) if self.mutexes.contains(&name) => step.own.matters = true,
            Constant::Static(name) if self.own(name).is_some() => {
                step.next.push(Use::Body(name.clone(), Vec::new()));
            }
            Constant::Unknown(_) | Constant::Named(Path::Unknown(_)) => {
                step.next.push(Use::Constant(real(ty)));
            }
            Constant::Named(path) => {
                let function = Type::Function(path.clone().into());
                step.next.push(Use::Call(real(&function)));
            }
            _ => {}
        }
    }

    pub(super) fn constant(&self, step: &mut Step, ty: &Type) {
        let is_empty = |it: &Adt| it.variants.iter().all(|it| it.fields.is_empty());
        if matches!(ty, Type::Float(_) | Type::Int(_)) || self.typing.adt(ty).is_some_and(is_empty)
        {
            return;
        }
        let functions = self.program.crates.iter().flat_map(|it| &it.functions);
        for function in functions.filter(|it| it.kind == FunctionKind::Constant) {
            let fits = |own: &Type| {
                let mut forms = [ty].into_iter().chain(ty.pointee());
                forms.any(|ty| may_match(own, ty, &mut []))
            };

            let body = function.body.as_ref().ok();
            if let Some(item) = self.own(&function.name)
                && body.is_none_or(|it| fits(it.result_type()))
            {
                step.own.matters |= self.mutexes.contains(&&function.name);
                step.next.push(padded(item, Vec::new()));
            }
        }
    }

    pub(super) fn checks(&self, step: &mut Step, name: &Name, arguments: &[Type]) {
        let Some(item) = self.own(name) else { return };
        for (position, clause) in item.clauses().iter().enumerate() {
            let meaning = self.typing.index.meaning(clause, item.owner);
            let extras = meaning.extras.iter().map(|it| it.0);
            for predicate in meaning.checker.into_iter().chain(extras) {
                let is_in_place = (clause.in_place.iter()).any(|it| std::ptr::eq(it, predicate));
                let snapshots = predicate.inputs.iter().flat_map(|it| &it.snapshot);
                for callable in snapshots.chain([&predicate.callable]) {
                    let callable = match is_in_place {
                        true => self.typing.instantiate(callable, arguments),
                        false => callable.clone(),
                    };
                    let is_generic = is_open(&callable);
                    self.variables(step, item, arguments, position, predicate, is_generic);
                    step.next.push(Use::Call(callable));
                }
            }
        }
        let borrows = self.impls.iter();
        for found in borrows.filter(|it| it.implements.name.as_str() == "std::borrow::Borrow") {
            let methods = found.functions.values().filter_map(|it| self.own(it));
            step.next.extend(methods.map(|it| padded(it, Vec::new())));
        }
    }

    /// A check may use the traits of its variables: if it is generic, or to keep a clone of one.
    fn variables(
        &self,
        step: &mut Step,
        item: Item<'p>,
        arguments: &[Type],
        clause: usize,
        predicate: &Predicate,
        is_generic: bool,
    ) {
        let (Some(contract), Ok(body)) = (&item.function.contract, &item.function.body) else {
            return;
        };
        let (parameters, result) = contract.variables_of(clause);
        let variables = [Some(result)].into_iter();
        let variables = variables.chain(parameters.iter().map(Option::as_ref));
        let is_late = contract.clauses[clause].kind == ClauseKind::Satisfies;
        for (position, (variable, local)) in variables.zip(&body.locals).enumerate() {
            let is_shared = matches!(local.ty, Type::Reference(Mutability::Shared, _));
            let inputs = predicate.inputs.iter();
            for input in inputs.filter(|it| variable.is_some_and(|own| own.is_read_by(it))) {
                let is_kept = is_late && position > 0 && input.moment == Moment::Entry;
                if is_generic || (is_kept && !is_shared && input.snapshot.is_none()) {
                    let ty = self.typing.instantiate(&local.ty, arguments);
                    step.next.push(Use::Hand(ty));
                }
            }
        }
    }

    pub(super) fn call(&self, step: &mut Step, callable: &Type) {
        let path = match callable {
            Type::Function(path) => &**path,
            Type::Closure(name, arguments) => {
                return step.next.push(Use::Body(name.clone(), arguments.clone()));
            }
            Type::FunctionPointer(_) | Type::Dyn(_) => return step.own.is_indirect = true,
            _ => {
                let target = callable.pointee().cloned().map(Use::Call);
                return (step.next).push(target.unwrap_or_else(|| Use::Hand(callable.clone())));
            }
        };
        if let Some((item, arguments)) = self.resolve(path) {
            return (step.next).push(Use::Body(item.function.name.clone(), arguments));
        }
        let owner = match path {
            Path::Constructor(..) => return,
            Path::Unknown(_) => return step.own.matters = true,
            Path::Item(name, _) => name,
            Path::Trait(owner, method, own) => {
                if self.is_own_trait(&owner.name) {
                    step.own.is_indirect = true;
                    // Where the `dyn` value was made, its trait's arguments were not looked at.
                    step.next
                        .extend(owner.arguments.iter().skip(1).cloned().map(Use::Erase));
                    for function in self.candidates(owner, method, own) {
                        match is_open(callable) {
                            // The caller does not know the type of the result.
                            true => self.callback(step, function),
                            false => step.next.push(function),
                        }
                    }
                    return;
                }
                &owner.name
            }
        };
        let name = owner.as_str();
        step.own.matters = name == "std::process::exit";
        step.own.runs_dependency = !owner.is_std() && !is_runtime(owner);
        let given = inside(callable).into_iter();
        match name {
            "orhalt::invariant" | "orhalt::argument" => {}

            _ if name.starts_with("std::fmt::rt::") => step.next.extend(given.map(Use::Format)),
            "std::string::ToString" | "std::panicking::assert_failed" => {
                step.next.extend(given.clone().map(Use::Format));
                step.next
                    .extend(given.flat_map(|it| self.own_to_string(&it)));
            }
            _ => step.next.extend(given.map(Use::Hand)),
        }
    }

    fn own_to_string(&self, ty: &Type) -> Vec<Use> {
        let goal = TraitRef {
            name: Name::new("std::string::ToString"),
            arguments: vec![ty.clone()],
        };
        self.candidates(&goal, "to_string", &[])
    }

    /// The function of the workspace that a path is certain to mean.
    pub fn resolve(&self, path: &Path) -> Option<(Item<'p>, Vec<Type>)> {
        let signature = Signature {
            inputs: &[],
            output: None,
        };
        match path {
            Path::Item(name, arguments) => Some((self.own(name)?, arguments.clone())),
            _ => match self.typing.callee(path, signature) {
                Callee::Item(item, arguments) => Some((self.own(&item.function.name)?, arguments)),
                _ => None,
            },
        }
    }
}

/// The use of a function whose further arguments may be any.
pub(super) fn padded(item: Item<'_>, mut arguments: Vec<Type>) -> Use {
    arguments.resize_with(item.function.generics.parameters.len(), super::any_type);
    Use::Body(item.function.name.clone(), arguments)
}
