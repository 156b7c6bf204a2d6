//! Gives each impl the clauses of its trait's methods, once every crate is read.
//!
//! It also undoes what the macros do to a trait, which `runtime/src/analysis.rs` describes. A method
//! then leads to the body that the user wrote, whose contract has every check that a call runs.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use orhalt_ir::{
    Clause, Contract, Crate, Declaration, DeclarationKind, Function, FunctionKind, Inherited,
    Input, Name, Obligation, Origin, Predicate, Trait, Type, Unsupported,
};

use crate::mir::ASYNC;

pub(crate) const MARKER: &str = "__put_orhalt_inherit_on_the_trait_and_on_each_impl";
pub(crate) const SIBLING: &str = "__orhalt_contract_";
pub(crate) const UNCHECKED: &str = "_unchecked_by_orhalt";

type Members = BTreeMap<Arc<str>, Name>;
type Functions<'a> = HashMap<Name, &'a mut Function>;

/// A method of a trait, if it is annotated or the trait has `inherit`.
struct Method {
    name: Arc<str>,
    /// The function that has its annotations.
    source: Function,
}

pub(crate) fn link(crates: &mut [Crate]) {
    let (mut functions, mut declarations) = (Functions::new(), Vec::new());
    let (mut traits, mut impls) = (Vec::new(), Vec::new());
    for each in crates {
        functions.extend(each.functions.iter_mut().map(|it| (it.name.clone(), it)));
        declarations.extend(&each.declarations);
        traits.extend(&mut each.traits);
        impls.extend(&mut each.impls);
    }
    let mut linker = Linker {
        functions,
        declarations,
    };
    let methods: HashMap<Name, Vec<Method>> = (traits.into_iter())
        .map(|it| (it.name.clone(), linker.link_trait(it)))
        .collect();
    for found in impls {
        for method in methods.get(&found.implements.name).into_iter().flatten() {
            // A method that is overridden under its own name is called without the trait's checks.
            let origin = match found.functions.contains_key(&method.name) {
                true => Origin::Skipped,
                false if restore_name(&mut found.functions, &method.name) => Origin::Shared,
                false => continue,
            };
            let outer = (
                &*found.implements.arguments,
                found.generics.parameters.len(),
            );
            linker.inherit(&found.functions[&method.name], method, origin, outer);
        }
    }
    for function in linker.functions.into_values() {
        function.path = function.path.replace(UNCHECKED, "").replace(SIBLING, "");
    }
}

/// Lists the hidden body of a method under the method's name, and says whether there is one.
fn restore_name(members: &mut Members, method: &Arc<str>) -> bool {
    let body = members.remove(&*format!("{method}{UNCHECKED}"));
    members.extend(body.clone().map(|it| (method.clone(), it)));
    body.is_some()
}

struct Linker<'a> {
    functions: Functions<'a>,
    declarations: Vec<&'a Declaration>,
}

impl Linker<'_> {
    fn link_trait(&mut self, found: &mut Trait) -> Vec<Method> {
        let mut methods = Vec::new();
        for (member, function) in found.defaults.clone() {
            let Some(source) = self.functions.get_mut(&function) else {
                continue;
            };
            let sibling_of = member.strip_prefix(SIBLING);
            let is_hidden = member.ends_with(UNCHECKED);
            if is_hidden || (source.contract.is_none() && !found.shares_checks) {
                continue;
            }
            let name = sibling_of.map_or(member.clone(), Arc::from);
            let is_abstract = sibling_of.is_some()
                || (found.shares_checks && source.kind != FunctionKind::Constant);
            if let Some(contract) = &mut source.contract {
                contract.is_abstract = is_abstract;
                found.contracts.insert(name.clone(), function);
            }
            let source = source.clone();
            let method = Method { name, source };
            if is_abstract {
                found.defaults.remove(&member);
                if restore_name(&mut found.defaults, &method.name) {
                    let body = &found.defaults[&method.name];
                    self.inherit(body, &method, Origin::Shared, (&[], 0));
                }
            }
            methods.push(method);
        }
        methods
    }

    /// `outer` is the trait's arguments in an impl, and how many parameters that impl has.
    fn inherit(&mut self, heir: &Name, method: &Method, origin: Origin, outer: (&[Type], usize)) {
        let (Some(function), Some(source)) =
            (self.functions.get_mut(heir), &method.source.contract)
        else {
            return;
        };
        // However the impl writes its future, the clauses are about what that gives.
        if method.source.kind == FunctionKind::Async {
            function.kind = FunctionKind::Async;
            function.body = Err(Unsupported {
                what: ASYNC.to_owned(),
                span: function.span.clone(),
            });
        }
        let own = function.generics.parameters.iter().zip(0..).skip(outer.1);
        let own = own.map(|(name, at)| Type::Parameter(at, name.clone()));
        let mut arguments: Vec<Type> = outer.0.iter().cloned().chain(own).collect();
        if arguments.len() != method.source.generics.parameters.len() {
            arguments.clear();
        }

        let contract = function.contract.get_or_insert_with(|| Contract {
            clauses: Vec::new(),
            halts_on_cancel: false,
            is_abstract: false,
            ..source.clone()
        });
        let mut written = std::mem::take(&mut contract.clauses);
        for clause in &source.clauses {
            let repeats = |own: &Clause| {
                own.kind == clause.kind
                    && is_same(&own.obligation, &clause.obligation)
                    && clause.in_place.is_none()
                    && own.secrecy == clause.secrecy
                    && reads_alike(&self.declarations, clause, source, contract)
            };
            let repeated = written
                .iter()
                .position(repeats)
                .map(|at| written.remove(at));
            let repeated = repeated.filter(|it| origin != Origin::Shared || it.in_place.is_some());
            contract.clauses.push(repeated.unwrap_or_else(|| Clause {
                in_place: (clause.in_place.clone()).map(|it| substitute(it, &arguments)),
                origin,
                site: match origin {
                    Origin::Shared => clause.site.clone(),
                    _ => String::new(),
                },
                ..clause.clone()
            }));
        }
        contract.clauses.extend(written);
        contract.halts_on_cancel |= source.halts_on_cancel && origin == Origin::Shared;
        contract.inherited = Some(Inherited {
            parameters: source.parameters.clone(),
            result: source.result.clone(),
            clauses: source.clauses.len(),
        });
    }
}

fn is_same(one: &Obligation, other: &Obligation) -> bool {
    one.name == other.name && (one.owner == other.owner || one.is_ownerless())
}

fn substitute(mut predicate: Predicate, arguments: &[Type]) -> Predicate {
    let snapshots = predicate.inputs.iter_mut().flat_map(|it| &mut it.snapshot);
    for callable in snapshots.chain([&mut predicate.callable]) {
        *callable = callable.substitute(arguments);
    }
    predicate
}

/// Whether the names that a clause's predicates read mean the same values in two contracts.
fn reads_alike(all: &[&Declaration], clause: &Clause, one: &Contract, other: &Contract) -> bool {
    let read = |contract: &Contract, input: &Input| {
        let parameters = contract.parameters.iter().map(Option::as_ref);
        let mut variables = parameters.chain([Some(&contract.result)]).enumerate();
        variables.find_map(|(at, variable)| {
            let variable = variable.filter(|it| it.is_read_by(input))?;
            Some((at, variable.is_reference, variable.output))
        })
    };
    let declarations = all.iter().filter(|it| it.obligation == clause.obligation);
    let mut inputs = declarations.flat_map(|it| match &it.kind {
        DeclarationKind::Checker(predicate)
        | DeclarationKind::Extra(predicate)
        | DeclarationKind::Definition(predicate) => &*predicate.inputs,
        DeclarationKind::Prose => &[],
    });
    inputs.all(|input| read(one, input) == read(other, input))
}
