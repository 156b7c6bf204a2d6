//! Resolves the variables and clauses of a function with `requires` or `satisfies`.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, FnArg, Pat, Receiver, ReceiverKind, Result, ReturnType, Signature,
    Type, parse_quote,
};

use crate::in_place::InPlace;
use crate::name::Name;
use crate::predicate::split_prefix;
use crate::syntax::{ClauseKind, ReqVar, WrittenClause};
use crate::types::{Mentions, as_reference};

pub struct Contract {
    pub variables: Variables,
    pub clauses: Vec<Clause>,
}

pub struct Clause {
    pub kind: ClauseKind,
    pub name: Name,
    pub attribute_line: u32,
    pub in_place: Option<InPlace>,
}

pub struct Variables {
    pub parameters: Vec<Parameter>,
    pub result: String,
    pub result_type: Type,
}

pub struct Parameter {
    /// `None` for a pattern.
    pub identifier: Option<String>,
    /// `None` for a pattern without `req_var`.
    pub variable: Option<String>,
    pub access: Access,
    pub written_type: Type,
    /// Its `cfg` attributes.
    pub conditions: Vec<Attribute>,
    pub span: Span,
}

/// How a function holds a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Owned,
    Shared,
    /// A shared reference with interior mutability.
    Output,
    Mutable,
    /// A `&mut` that may still be borrowed when the function returns.
    Lent,
}

impl Contract {
    pub fn resolve(
        signature: &Signature,
        req_vars: &[Option<ReqVar>],
        result_name: Option<&ReqVar>,
        written: Vec<WrittenClause>,
    ) -> Result<Self> {
        let reads_result = written
            .iter()
            .any(|clause| clause.kind == ClauseKind::Satisfies && !clause.name.is_no_panic());
        let variables = Variables::resolve(signature, req_vars, result_name, reads_result)?;
        let mut clauses: Vec<Clause> = Vec::new();
        for clause in written {
            let repeats = |earlier: &Clause| {
                earlier.kind == clause.kind
                    && earlier.name.literal.value() == clause.name.literal.value()
            };
            if clauses.iter().any(repeats) {
                let message = "this function already lists this name; remove or rename one";
                return Err(Error::new(clause.name.literal.span(), message));
            }
            clauses.push(Clause::resolve(clause, &variables)?);
        }
        Ok(Self { variables, clauses })
    }

    /// The clauses of one kind that the running program has to do with.
    pub fn enforced(&self, kind: ClauseKind) -> impl Iterator<Item = &Clause> {
        let clauses = self.clauses.iter();
        clauses.filter(move |clause| clause.kind == kind && !clause.name.is_no_panic())
    }
}

impl Clause {
    fn resolve(written: WrittenClause, variables: &Variables) -> Result<Self> {
        let WrittenClause { kind, name, .. } = written;
        if name.is_no_panic() && kind == ClauseKind::Requires {
            let message = "\"no_panic\" is a promise of the function; move it to `satisfies`";
            return Err(Error::new(name.literal.span(), message));
        }
        let resolve = |checker: Expr| {
            name.require_declarable(false)?;
            InPlace::resolve(&checker, kind, variables)
        };
        Ok(Self {
            kind,
            in_place: written.checker.map(resolve).transpose()?,
            name,
            attribute_line: written.attribute_line,
        })
    }
}

impl Variables {
    fn resolve(
        signature: &Signature,
        req_vars: &[Option<ReqVar>],
        result_name: Option<&ReqVar>,
        reads_result: bool,
    ) -> Result<Self> {
        let result_type = match &signature.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, written) => (**written).clone(),
        };
        let mut parameters = Vec::new();
        for (input, req_var) in signature.inputs.iter().zip(req_vars) {
            parameters.push(Parameter::resolve(input, req_var.as_ref())?);
        }
        for index in 0..parameters.len() {
            if is_lent(index, &parameters, signature, &result_type) {
                parameters[index].access = Access::Lent;
            }
        }
        let mut variables = Self {
            parameters,
            result: result_name.map_or(Ok("result".to_owned()), variable_of)?,
            result_type,
        };
        if result_name.is_none() && !reads_result && variables.find("result").is_some() {
            // Nothing reads the return value, so the parameter may keep the name.
            variables.result = "return".to_owned();
        }
        variables.require_distinct()?;
        Ok(variables)
    }

    pub fn find(&self, variable: &str) -> Option<&Parameter> {
        let mut parameters = self.parameters.iter();
        parameters.find(|parameter| parameter.variable.as_deref() == Some(variable))
    }

    /// The variables `old_x` and `new_x` of a function that also has an `x`.
    pub fn ambiguous(&self) -> impl Iterator<Item = &str> {
        self.names().filter(|name| {
            split_prefix(name).is_some_and(|(_, stem)| self.names().any(|other| other == stem))
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let parameters = self.parameters.iter();
        parameters
            .filter_map(|parameter| parameter.variable.as_deref())
            .chain([self.result.as_str()])
    }

    fn require_distinct(&self) -> Result<()> {
        let mut seen = vec![&self.result];
        for parameter in &self.parameters {
            let Some(variable) = &parameter.variable else {
                continue;
            };
            // Two parameters under different `cfg`s may have one name.
            if seen.contains(&variable) && parameter.conditions.is_empty() {
                let other = match *variable == self.result {
                    true => "the return value",
                    false => "another parameter",
                };
                let message = format!(
                    "`{variable}` is also the variable of {other}; rename one of them with \
                     `#[req_var(\"name\")]`"
                );
                return Err(Error::new(parameter.span, message));
            }
            seen.push(variable);
        }
        Ok(())
    }
}

impl Parameter {
    fn resolve(input: &FnArg, req_var: Option<&ReqVar>) -> Result<Self> {
        let (identifier, written_type, attributes, span) = match input {
            FnArg::Receiver(receiver) => (
                Some("self".to_owned()),
                type_of_receiver(receiver),
                &receiver.attrs,
                receiver.self_token.span,
            ),
            FnArg::Typed(typed) => {
                let identifier = match &*typed.pat {
                    Pat::Ident(binding) => Some(binding.ident.unraw().to_string()),
                    _ => None,
                };
                let written_type = (*typed.ty).clone();
                (identifier, written_type, &typed.attrs, typed.pat.span())
            }
        };
        let output = req_var.map(|req_var| req_var.options.output);
        let output = output.filter(|flag| flag.is_present());
        let mutable = as_reference(&written_type).map(|reference| reference.mutability.is_some());
        let access = match (mutable, output) {
            (Some(false), Some(_)) => Access::Output,
            (_, Some(flag)) => {
                let message = "`output` is for a shared reference with interior mutability; \
                               remove it";
                return Err(Error::new(flag.span(), message));
            }
            (Some(false), None) => Access::Shared,
            (Some(true), None) => Access::Mutable,
            (None, None) => Access::Owned,
        };
        let conditions = attributes.iter().filter(|it| it.path().is_ident("cfg"));
        Ok(Self {
            variable: req_var.map(variable_of).transpose()?.or(identifier.clone()),
            identifier,
            access,
            written_type,
            conditions: conditions.cloned().collect(),
            span: req_var.map_or(span, |req_var| req_var.name.span()),
        })
    }
}

fn variable_of(req_var: &ReqVar) -> Result<String> {
    let variable = req_var.name.value();
    if variable.ends_with('\'') {
        let message = "`'` is how a predicate asks for the value on exit; remove it here";
        return Err(Error::new(req_var.name.span(), message));
    }
    Ok(variable)
}

fn type_of_receiver(receiver: &Receiver) -> Type {
    match &receiver.kind {
        ReceiverKind::Reference(_, lifetime, mutable) => parse_quote!(&#lifetime #mutable Self),
        ReceiverKind::Typed(_, written) => (**written).clone(),
        _ => parse_quote!(Self),
    }
}

/// Whether the result or another parameter may hold on to a `&mut` parameter.
///
/// A wrong "no" is a borrow error from rustc, never a wrong check.
fn is_lent(index: usize, parameters: &[Parameter], signature: &Signature, result: &Type) -> bool {
    let parameter = &parameters[index];
    let Some(reference) = as_reference(&parameter.written_type) else {
        return false;
    };
    if parameter.access != Access::Mutable {
        return false;
    }
    let returned = Mentions::of(result);
    let elision_picks_receiver =
        signature.receiver().is_some() && as_reference(&parameters[0].written_type).is_some();
    if returned.impl_trait || returned.elided_lifetime && (index == 0 || !elision_picks_receiver) {
        return true;
    }
    let Some(lifetime) = reference.lifetime.as_ref().filter(|it| it.ident != "_") else {
        return false;
    };
    // Behind another parameter's own reference, the lifetime is one that can be stored.
    let stores = |other: &Parameter| {
        let inner = crate::types::referent(&other.written_type);
        Mentions::of(inner).lifetimes.contains(lifetime)
    };
    let mut declared = signature.generics.lifetimes();
    !declared.any(|it| it.lifetime == *lifetime)
        || returned.lifetimes.contains(lifetime)
        || parameters.iter().any(stores)
}
