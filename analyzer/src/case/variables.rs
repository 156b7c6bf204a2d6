//! The variables of a claim, which its predicates share by name and moment, and their types.
//!
//! A type must fit every function that owes a premise. One that is too narrow, such as an array for
//! what is really a `Vec`, would be a premise that nobody owes.

use std::collections::BTreeMap;

use orhalt_ir::{Function, Generics, Input, Moment, Mutability, Path, Predicate, Program, Type};

use super::names::Site;
use super::premises::{Claim, Form, Premise};

/// The parameters of the function that states a claim.
pub struct Variables {
    all: Vec<Shared>,
    pub generics: Generics,
    /// Why the predicates cannot share them, if they cannot.
    pub conflict: Option<String>,
}

/// A variable of the predicates.
struct Shared {
    name: String,
    ty: Type,
    /// One for each parameter that it needs.
    moments: Vec<Moment>,
}

/// An input of a predicate, with the type that it asks of its variable if that says what it is.
struct Use<'p> {
    premise: Premise<'p>,
    input: &'p Input,
    wanted: Option<Type>,
}

/// A variable as a function of the program has it.
struct Actual<'p> {
    ty: Type,
    may_change: bool,
    generics: &'p Generics,
}

impl Variables {
    pub fn new(program: &Program, claim: &Claim<'_>) -> Self {
        let mut uses = BTreeMap::<&str, Vec<Use<'_>>>::new();
        let mut scopes: Vec<&Generics> = Vec::new();
        for &premise in claim.premises.iter().chain([&claim.goal]) {
            for (at, input) in premise.predicate.inputs.iter().enumerate() {
                let wanted = wanted(program, premise.predicate, at);
                uses.entry(&input.variable).or_default().push(Use {
                    premise,
                    input,
                    wanted: wanted.filter(|it| input.snapshot.is_none() && !is_generic(it)),
                });
            }
            let site = premise.site.filter(|_| premise.form == Form::InPlace);
            scopes.extend(site.map(|it| &origin(&it).0.generics));
        }
        let (mut all, mut conflict) = (Vec::new(), None);
        for (name, uses) in uses {
            let sites = claim.owed.iter().flatten();
            let actuals = Vec::from_iter(sites.filter_map(|it| actual(it, uses[0].input)));
            let ty = choose(&uses, &actuals).unwrap_or_else(|| {
                conflict.get_or_insert_with(|| mismatch(name, &uses, &actuals));
                Type::UNIT
            });
            scopes.extend(
                actuals
                    .iter()
                    .filter(|_| is_generic(&ty))
                    .map(|it| it.generics),
            );
            let mut moments = vec![Moment::Entry, Moment::Exit];
            moments.retain(|moment| uses.iter().any(|it| it.input.moment == *moment));
            if !actuals.is_empty() && !actuals.iter().any(|it| it.may_change) {
                moments = vec![Moment::Entry];
            }
            let name = name.to_owned();
            all.push(Shared { name, ty, moments });
        }
        scopes.retain(|it| !it.parameters.is_empty());
        if scopes.iter().any(|it| !are_alike(it, scopes[0])) {
            let why = "its obligations are about functions with different type parameters";
            conflict.get_or_insert_with(|| why.to_owned());
        }
        Self {
            all,
            generics: scopes.first().copied().cloned().unwrap_or_default(),
            conflict,
        }
    }

    /// The name for users and the type of each parameter.
    pub fn parameters(&self) -> impl Iterator<Item = (String, &Type)> {
        self.all.iter().flat_map(|it| {
            it.moments.iter().map(move |moment| {
                let prefix = match moment {
                    Moment::Entry if it.moments.len() == 1 => "",
                    Moment::Entry => "old_",
                    Moment::Exit => "new_",
                };
                (format!("{prefix}{}", it.name), &it.ty)
            })
        })
    }

    /// The position of the parameter that an input of one of the predicates reads.
    pub fn position(&self, input: &Input) -> usize {
        let own = self.all.iter().position(|it| it.name == input.variable);
        let own = own.expect("each input has a variable");
        let before: usize = self.all[..own].iter().map(|it| it.moments.len()).sum();
        let mut moments = self.all[own].moments.iter();
        before + moments.position(|it| *it == input.moment).unwrap_or(0)
    }
}

/// Whether the two predicates are about methods of different structs or enums.
pub fn has_other_receiver(program: &Program, one: &Predicate, other: &Predicate) -> bool {
    let receiver = |predicate: &Predicate| {
        let mut inputs = predicate.inputs.iter();
        let at = inputs.position(|it| it.variable == "self" && it.snapshot.is_none())?;
        match wanted(program, predicate, at)? {
            Type::Adt(name, _) if !name.is_std() => Some(name),
            _ => None,
        }
    };
    (receiver(one).zip(receiver(other))).is_some_and(|(one, other)| one != other)
}

fn is_generic(ty: &Type) -> bool {
    ty.contains(&|it| matches!(it, Type::Parameter(..)))
}

fn are_alike(a: &Generics, b: &Generics) -> bool {
    let bounds = |it: &Generics| {
        let each = (it.bounds.iter()).map(|it| (it.required.clone(), it.fixed.clone()));
        Vec::from_iter(each)
    };
    a.parameters == b.parameters && bounds(a) == bounds(b)
}

/// The type that a predicate's parameter asks for, without its reference.
fn wanted(program: &Program, predicate: &Predicate, at: usize) -> Option<Type> {
    let (name, skipped) = match &predicate.callable {
        Type::Closure(name, _) => (name, 1),
        Type::Function(path) => match &**path {
            Path::Item(name, _) => (name, 0),
            _ => return None,
        },
        _ => return None,
    };
    let mut functions = program.crates.iter().flat_map(|it| &it.functions);
    let body = functions.find(|it| it.name == *name)?.body.as_ref().ok()?;
    Some(match &body.parameters().get(skipped + at)?.ty {
        Type::Reference(Mutability::Shared, target) => (**target).clone(),
        ty => ty.clone(),
    })
}

/// The function whose variables a clause reads, and the clause's position there. A struct's clause
/// reads the struct, whatever the variables of its writer are.
fn origin<'p>(site: &Site<'p>) -> (&'p Function, usize) {
    let of_struct = || {
        let writer = site.clause.writer.as_ref()?;
        let mut structs = site.owner.adts.iter();
        let guard = &structs.find(|it| it.name == writer.structure)?.guards[writer.guard];
        let mut functions = site.owner.functions.iter();
        Some((functions.find(|it| it.name == guard.holder)?, guard.clause))
    };
    of_struct().unwrap_or((site.function, site.at))
}

fn actual<'p>(site: &Site<'p>, input: &Input) -> Option<Actual<'p>> {
    let (function, clause) = origin(site);
    let (parameters, result) = function.contract.as_ref()?.variables_of(clause);
    let parameters = (parameters.iter().zip(1..)).filter_map(|(it, at)| Some((it.as_ref()?, at)));
    let mut variables = parameters.chain([(result, 0)]);
    let (variable, local) = variables.find(|(it, _)| it.is_read_by(input))?;
    let body = function.body.as_ref().ok();
    let declared = body.and_then(|it| it.locals.get(local)).map(|it| &it.ty);
    let (ty, is_mutable) = match (declared, variable.is_reference) {
        (Some(Type::Reference(kind, ty)), true) => ((**ty).clone(), *kind == Mutability::Mutable),
        (Some(ty), false) => (ty.clone(), false),
        (_, is_reference) => (Type::Unknown("_".into()), is_reference),
    };
    Some(Actual {
        ty,
        may_change: local != 0 && (is_mutable || variable.output || site.clause.writer.is_some()),
        generics: &function.generics,
    })
}

/// Whether a predicate that asks for `wanted` can be given a variable of type `ty`.
fn serves(ty: &Type, wanted: &Type) -> bool {
    let element = match ty {
        Type::Array(element, _) => Some(&**element),
        _ => ty.arguments_of("std::vec::Vec").and_then(<[_]>::first),
    };
    ty == wanted
        || ty.pointee() == Some(wanted)
        || matches!(wanted, Type::Slice(it) if Some(&**it) == element)
        || (*wanted == Type::Str && ty.arguments_of("std::string::String").is_some())
}

fn choose(uses: &[Use<'_>], actuals: &[Actual<'_>]) -> Option<Type> {
    let wanted = || uses.iter().filter_map(|it| it.wanted.as_ref());
    // What a generic predicate or a snapshot says depends on the very type that it is given.
    let must_be_exact = wanted().count() < uses.len();
    let is_right = |ty: &&Type| {
        // The compiler has seen to it that a function's variable serves its obligations.
        let is_owed = |it: &Use<'_>| it.premise.site.is_some() && it.wanted.as_ref() == Some(ty);
        let fits = match must_be_exact {
            true => actuals.iter().all(|it| it.ty == **ty),
            false => uses.iter().any(is_owed) || actuals.iter().all(|it| serves(&it.ty, ty)),
        };
        fits && wanted().all(|it| serves(ty, it))
    };
    let mut candidates = wanted().chain(actuals.iter().map(|it| &it.ty));
    candidates.find(is_right).cloned()
}

fn mismatch(name: &str, uses: &[Use<'_>], actuals: &[Actual<'_>]) -> String {
    let typed = uses.iter().filter_map(|it| {
        let (ty, name) = (it.wanted.as_ref()?, it.premise.name);
        Some((ty, format!("`{ty}` in `{name}`")))
    });
    let real = (actuals.iter()).map(|it| (&it.ty, format!("`{}` in a function", it.ty)));
    let mut distinct: Vec<(&Type, String)> = Vec::new();
    for found in typed.chain(real) {
        if distinct.iter().all(|it| it.0 != found.0) {
            distinct.push(found);
        }
    }
    match distinct.len() {
        0 | 1 => format!("the type of the variable `{name}` is not known"),
        _ => {
            let types = super::list(distinct.into_iter().map(|it| it.1));
            format!("the variable `{name}` is {types}")
        }
    }
}
