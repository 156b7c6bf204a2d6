//! The variables that predicates see, and the copies that the runtime keeps of them.

use orhalt_ir::{
    Clause, ClauseKind, Input, Moment, Mutability, Name, Origin, Path, Predicate, TraitRef, Type,
};

use super::place::Located;
use super::{Flow, Machine};
use crate::index::Item;
use crate::memory::{Fault, State, Value};

/// A value that no write changes, with its type.
pub(super) type Typed = (Value, Type);

/// The variables of one call.
pub struct Variables<'p> {
    pub(super) item: Item<'p>,
    pub(super) arguments: Vec<Type>,
    all: Vec<Variable<'p>>,
    /// What the runtime kept on entry for an input of a check, by the input's address.
    kept: Vec<(&'p Input, Typed)>,
    result: Option<&'p orhalt_ir::Variable>,
    /// The same values under the names that the trait's method gives them.
    inherited: Option<Box<Self>>,
    pub(super) is_of_struct: bool,
}

struct Variable<'p> {
    written: &'p orhalt_ir::Variable,
    /// How it is passed, if by reference. The types are then those of the target.
    reference: Option<Mutability>,
    ty: Type,
    entry: Value,
    passed: Value,
}

impl<'p> Variable<'p> {
    fn new(
        variable: &'p orhalt_ir::Variable,
        declared: &Type,
        ty: &Type,
        passed: &Value,
        state: &State,
    ) -> Flow<Self> {
        let (reference, ty, entry) = match (declared, ty) {
            (Type::Reference(..), Type::Reference(kind, target)) if variable.is_reference => (
                Some(*kind),
                &**target,
                Located::behind(passed)?.read(state)?,
            ),
            _ => (None, ty, passed.clone()),
        };
        Ok(Self {
            written: variable,
            reference,
            ty: ty.clone(),
            entry: state.freeze(&entry)?,
            passed: passed.clone(),
        })
    }
}

impl<'p> Variables<'p> {
    pub(super) fn new(
        item: Item<'p>,
        arguments: &[Type],
        types: &[Type],
        values: &[Value],
        state: &State,
    ) -> Flow<Self> {
        let named = |parameters: &'p [Option<orhalt_ir::Variable>], result| -> Flow<Self> {
            let mut all = Vec::new();
            let passed = parameters.iter().zip(types.iter().zip(values));
            for (at, (parameter, (ty, value))) in passed.enumerate() {
                if let Some(parameter) = parameter {
                    let declared = declared(item, at + 1, ty);
                    all.push(Variable::new(parameter, &declared, ty, value, state)?);
                }
            }
            Ok(Self {
                item,
                arguments: arguments.to_vec(),
                all,
                kept: Vec::new(),
                result,
                inherited: None,
                is_of_struct: false,
            })
        };
        let Some(contract) = &item.function.contract else {
            return named(&[], None);
        };
        let mut variables = named(&contract.parameters, Some(&contract.result))?;
        if let Some(it) = &contract.inherited {
            variables.inherited = Some(named(&it.parameters, Some(&it.result))?.into());
        }
        Ok(variables)
    }

    /// The one variable of a struct's clauses, with its two values.
    pub(super) fn of_struct(
        holder: Item<'p>,
        ty: &Type,
        entry: Value,
        exit: Value,
    ) -> Option<Self> {
        let (Type::Adt(_, arguments), Some(contract)) = (ty, &holder.function.contract) else {
            return None;
        };
        let variable = Variable {
            written: contract.parameters.first()?.as_ref()?,
            reference: Some(Mutability::Mutable),
            ty: ty.clone(),
            entry,
            passed: exit.shared(),
        };
        Some(Self {
            item: holder,
            arguments: arguments.clone(),
            all: vec![variable],
            kept: Vec::new(),
            result: None,
            inherited: None,
            is_of_struct: true,
        })
    }

    /// The variables under the names that a clause knows.
    pub(super) fn of(&self, clause: usize) -> &Self {
        let is_inherited = self.item.clauses()[clause].origin != Origin::Own;
        (self.inherited.as_deref().filter(|_| is_inherited)).unwrap_or(self)
    }

    pub(super) fn add_result(&mut self, ty: &Type, value: &Value, state: &State) -> Flow<()> {
        if let Some(written) = self.result {
            let mut result = Variable::new(written, &declared(self.item, 0, ty), ty, value, state)?;
            result.reference = Some(Mutability::Shared);
            self.all.push(result);
        }
        (self.inherited.as_mut()).map_or(Ok(()), |it| it.add_result(ty, value, state))
    }

    fn find(&self, input: &Input) -> Result<&Variable<'p>, Fault> {
        let found = self.all.iter().find(|it| it.written.is_read_by(input));
        match found {
            None => Err(Fault::Beyond(
                "a predicate over a variable that the function lacks",
            )),
            Some(it) if it.written.is_reference && it.reference.is_none() => {
                Err(Fault::Beyond("a predicate over a pinned variable"))
            }
            Some(variable) => Ok(variable),
        }
    }

    /// The variable itself, at the input's moment.
    pub(super) fn value(&self, input: &Input, state: &State) -> Flow<Typed> {
        let variable = self.find(input)?;
        let value = match (input.moment, variable.reference) {
            (Moment::Exit, Some(Mutability::Mutable)) => {
                state.freeze(&Located::behind(&variable.passed)?.read(state)?)?
            }
            _ => variable.entry.clone(),
        };
        Ok((value, variable.ty.clone()))
    }

    pub(super) fn kept(&self, input: &Input) -> Option<&Typed> {
        let found = self.kept.iter().find(|(own, _)| std::ptr::eq(*own, input));
        found.map(|(_, kept)| kept)
    }

    pub(super) fn is_kept_exactly(&self) -> bool {
        let mut clones = self
            .kept
            .iter()
            .filter(|(input, _)| input.snapshot.is_none());
        clones.all(|(input, (value, _))| self.find(input).is_ok_and(|it| it.entry == *value))
            && self
                .inherited
                .as_ref()
                .is_none_or(|it| it.is_kept_exactly())
    }

    /// The clones and snapshots, which are dropped after the checks.
    pub(super) fn all_kept(&self) -> impl Iterator<Item = &Typed> {
        let inherited = self.inherited.iter().flat_map(|it| &it.kept);
        self.kept.iter().chain(inherited).map(|(_, kept)| kept)
    }

    /// The type arguments under which the predicate is written, if it is written in the attribute.
    pub(super) fn scope_of(&self, predicate: &Predicate) -> Option<&[Type]> {
        let mut in_place = self.item.clauses().iter().flat_map(|it| &it.in_place);
        in_place
            .any(|it| std::ptr::eq(it, predicate))
            .then_some(&self.arguments)
    }
}

/// The type of a local as the signature has it. Where the body is unread, that of the call, made
/// to look generic if the function is.
fn declared(item: Item<'_>, local: usize, actual: &Type) -> Type {
    let unknown = || Type::Unknown("_".into());
    match (&item.function.body, actual) {
        (Ok(body), _) => body
            .locals
            .get(local)
            .map_or_else(unknown, |it| it.ty.clone()),
        _ if item.function.generics.parameters.is_empty() => actual.clone(),
        (_, Type::Reference(kind, _)) => Type::Reference(*kind, unknown().into()),
        _ => unknown(),
    }
}

impl<'p> Machine<'_, 'p> {
    /// Takes the snapshots and clones that the checks of `satisfies` need, as the runtime does.
    pub(super) fn keep(&mut self, state: &mut State, variables: &mut Variables<'p>) -> Flow<()> {
        self.keep_for(state, variables, variables.item.clauses())
    }

    pub(super) fn keep_for(
        &mut self,
        state: &mut State,
        variables: &mut Variables<'p>,
        clauses: &'p [Clause],
    ) -> Flow<()> {
        let item = variables.item;
        for clause in clauses.iter().filter(|it| it.kind == ClauseKind::Satisfies) {
            let meaning = self.typing.index.meaning(clause, item.owner);
            let variables = match &mut variables.inherited {
                Some(inherited) if clause.origin != Origin::Own => inherited,
                _ => &mut *variables,
            };
            for predicate in meaning
                .checker
                .into_iter()
                .chain(meaning.extras.iter().map(|it| it.0))
            {
                for input in predicate
                    .inputs
                    .iter()
                    .filter(|it| it.moment == Moment::Entry)
                {
                    let Ok(variable) = variables.find(input) else {
                        continue;
                    };
                    let entry = (variable.entry.clone(), variable.ty.clone());
                    let kept = match &input.snapshot {
                        Some(snapshot) => {
                            self.snapshot(state, snapshot, variables.scope_of(predicate), entry)?
                        }
                        None if variable.reference == Some(Mutability::Shared) => continue,
                        None => (self.clone_of(state, variable)?, entry.1),
                    };
                    variables.kept.push((input, kept));
                }
            }
        }
        Ok(())
    }

    fn clone_of(&mut self, state: &mut State, variable: &Variable<'p>) -> Flow<Value> {
        let ty = &variable.ty;
        if self.typing.clones_exactly(ty) {
            return Ok(variable.entry.clone());
        }
        let (path, output) = match ty {
            Type::Slice(element) => {
                let arguments = vec![(**element).clone()];
                let vector = Type::Adt(Name::new("std::vec::Vec"), arguments.clone());
                (
                    Path::Item(Name::new("std::slice::to_vec"), arguments),
                    vector,
                )
            }
            _ => {
                let owner = TraitRef {
                    name: Name::new("std::clone::Clone"),
                    arguments: vec![ty.clone()],
                };
                (Path::Trait(owner, "clone".into(), Vec::new()), ty.clone())
            }
        };
        let site = self.site_of(
            Type::Function(path.into()),
            vec![ty.clone().shared()],
            output,
        );
        if self.typing.implements(ty, "std::marker::Copy") {
            // A `const fn` copies it, and any other calls its `clone`.
            let cause = self.cause("unknown-call", format!("a `{ty}` may be copied or cloned"));
            self.report(
                state,
                super::EventKind::Unknown,
                crate::term::Term::TRUE,
                cause.clone(),
            );
            return self.stand_in(state, &[], ty, cause);
        }
        let clone = self.call(state, &site, vec![variable.entry.clone().shared()])?;
        Ok(state.freeze(&clone)?)
    }
}
