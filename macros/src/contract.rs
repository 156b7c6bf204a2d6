//! Resolves the variables and clauses of a function with `requires` or `satisfies`.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Error, Expr, FnArg, Pat, Receiver, ReceiverKind, Result, ReturnType, Signature, Type,
    TypeReference, parse_quote,
};

use crate::in_place::InPlace;
use crate::name::{Name, variable_key};
use crate::predicate::{RESULT_PARAMETER, split_prefix};
use crate::secrecy::Secrecy;
use crate::syntax::{Annotations, ClauseKind, Half, ReqVar, WrittenClause};
use crate::types::{Mentions, as_pinned, as_reference, is_scalar, may_be_unsized, ungrouped};

pub struct Contract {
    pub variables: Variables,
    pub clauses: Vec<Clause>,
    /// Whether its work is done by a future.
    pub is_async: bool,
    /// The position of the clause that a cancellation violates.
    pub halts_on_cancel: Option<usize>,
    pub secrecy: Option<Secrecy>,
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
    /// Of the future's output, if the function is `async`.
    pub result_type: Type,
    pub redacted: Vec<String>,
    /// Whether the function checks every impl of a trait, so that a report must say which.
    pub is_for_every_impl: bool,
}

pub struct Parameter {
    /// `None` for a pattern.
    pub identifier: Option<String>,
    /// `None` for a pattern without `req_var`.
    pub variable: Option<String>,
    pub access: Access,
    pub written_type: Type,
    /// The target's, if it is a reference.
    pub variable_type: Type,
    pub is_pinned: bool,
    /// Worked out only for a `const fn`.
    pub may_be_unsized: bool,
    pub span: Span,
}

/// How a function holds a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Owned,
    /// A number, `bool` or `char` by value, which stays as it is while the body has a copy.
    Scalar,
    Shared,
    /// A shared reference with interior mutability.
    Output,
    Mutable,
    /// A `&mut` that may still be borrowed when the function returns.
    Lent,
}

impl Contract {
    /// `output` is that of the future, if an attribute has boxed an `async fn`.
    pub fn resolve(
        signature: &Signature,
        output: Option<&Type>,
        req_vars: &[Option<ReqVar>],
        annotations: &mut Annotations,
    ) -> Result<Self> {
        let secrecy = Secrecy::resolve(annotations, req_vars)?;
        let written = std::mem::take(&mut annotations.clauses);
        let reads_result = written
            .iter()
            .any(|clause| clause.kind == ClauseKind::Satisfies && !clause.name.is_built_in());
        let result_type = match (output, &signature.output) {
            (Some(output), _) => output.clone(),
            (None, ReturnType::Type(_, written)) => (**written).clone(),
            (None, ReturnType::Default) => parse_quote!(()),
        };
        let result = (result_type, annotations.result_names.first());
        let mut variables = Variables::resolve(signature, req_vars, result, reads_result)?;
        variables.is_for_every_impl = annotations.half == Some(Half::Checked);
        let is_async = output.is_some() || signature.asyncness.is_some();
        if let (Some((option, _)), false) = (&annotations.halt_on_cancel, is_async) {
            let message = "only an `async fn` can be cancelled; remove this";
            return Err(Error::new(option.span(), message));
        }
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
        Ok(Self {
            variables,
            clauses,
            is_async,
            halts_on_cancel: annotations.halt_on_cancel.as_ref().map(|it| it.1),
            secrecy,
        })
    }

    /// The clauses of one kind that the running program has to do with.
    pub fn enforced(&self, kind: ClauseKind) -> impl Iterator<Item = &Clause> {
        let clauses = self.clauses.iter();
        clauses.filter(move |clause| clause.kind == kind && !clause.name.is_built_in())
    }
}

impl Clause {
    fn resolve(written: WrittenClause, variables: &Variables) -> Result<Self> {
        let WrittenClause { kind, name, .. } = written;
        if name.is_built_in() && kind == ClauseKind::Requires {
            let written = name.literal.value();
            let message =
                format!("{written:?} is a promise of the function; move it to `satisfies`");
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
        (result_type, result_name): (Type, Option<&ReqVar>),
        reads_result: bool,
    ) -> Result<Self> {
        let mut parameters = Vec::new();
        for (input, req_var) in signature.inputs.iter().zip(req_vars) {
            parameters.push(Parameter::resolve(input, req_var.as_ref(), signature)?);
        }
        for index in 0..parameters.len() {
            if is_lent(index, &parameters, signature, &result_type) {
                parameters[index].access = Access::Lent;
            }
        }
        let secrets = req_vars.iter().flatten().chain(result_name);
        let secrets =
            secrets.filter(|it| it.options.redact.is_present() || it.options.secret.is_present());
        let mut redacted = Vec::from_iter(secrets.map(|it| it.name.value()));
        if redacted.iter().any(|it| it == "result") {
            redacted.push(RESULT_PARAMETER.to_owned());
        }
        let mut result = result_name.map_or(Ok("result".to_owned()), variable_of)?;
        let mut named = parameters.iter_mut().flat_map(|it| &mut it.variable);
        if let (Some(variable), "result") = (named.find(|it| *it == "result"), &*result) {
            match reads_result {
                true => *variable = RESULT_PARAMETER.to_owned(),
                // Nothing reads the return value, so the parameter may keep the name.
                false => result = "return".to_owned(),
            }
        }
        let variables = Self {
            parameters,
            result,
            result_type,
            redacted,
            is_for_every_impl: false,
        };
        variables.require_distinct()?;
        Ok(variables)
    }

    pub fn diverges(&self) -> bool {
        matches!(ungrouped(&self.result_type), Type::Never(_))
    }

    /// The result's type, but `()` for `!`, which only a signature may have.
    pub fn value_type(&self) -> Type {
        match self.diverges() {
            true => parse_quote!(()),
            false => self.result_type.clone(),
        }
    }

    /// The position of a variable's parameter.
    pub fn find(&self, variable: &str) -> Option<usize> {
        let mut parameters = self.parameters.iter();
        parameters.position(|parameter| parameter.names().any(|name| name == variable))
    }

    /// The variables `old_x` and `new_x` of a function that also has an `x`.
    pub fn ambiguous(&self) -> impl Iterator<Item = &str> {
        self.names().filter(|name| match split_prefix(name) {
            Some((_, "result")) => {
                *name != RESULT_PARAMETER && self.find(RESULT_PARAMETER).is_some()
            }
            Some((_, stem)) => self.names().any(|other| other == stem),
            None => false,
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let parameters = self.parameters.iter();
        parameters
            .filter_map(|parameter| parameter.variable.as_deref())
            .chain([self.result.as_str()])
    }

    fn require_distinct(&self) -> Result<()> {
        let mut seen = vec![&*self.result];
        for parameter in &self.parameters {
            for variable in parameter.names() {
                if seen.contains(&variable) {
                    let other = match variable == self.result {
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
        }
        Ok(())
    }
}

impl Parameter {
    /// Its variable, and the other name of one that is called `result`.
    fn names(&self) -> impl Iterator<Item = &str> {
        let variable = self.variable.as_deref();
        let other = (variable == Some("result")).then_some(RESULT_PARAMETER);
        variable.into_iter().chain(other)
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.names().map(variable_key)
    }

    fn reference(&self) -> Option<&TypeReference> {
        as_reference(&self.written_type).or(as_pinned(&self.written_type))
    }

    fn resolve(input: &FnArg, req_var: Option<&ReqVar>, signature: &Signature) -> Result<Self> {
        let (identifier, written_type, span) = match input {
            FnArg::Receiver(receiver) => (
                Some("self".to_owned()),
                type_of_receiver(receiver),
                receiver.self_token.span,
            ),
            FnArg::Typed(typed) => {
                let identifier = match &*typed.pat {
                    Pat::Ident(binding) => Some(binding.ident.unraw().to_string()),
                    _ => None,
                };
                let written_type = (*typed.ty).clone();
                (identifier, written_type, typed.pat.span())
            }
        };
        let output = req_var.map(|req_var| req_var.options.output);
        let output = output.filter(|flag| flag.is_present());
        let pinned = as_pinned(&written_type);
        let reference = as_reference(&written_type).or(pinned);
        let mutable = reference.map(|reference| reference.mutability.is_some());
        let access = match (mutable, output) {
            (Some(false), Some(_)) => Access::Output,
            (_, Some(flag)) => {
                let message = "`output` is for a shared reference with interior mutability; \
                               remove it";
                return Err(Error::new(flag.span(), message));
            }
            (Some(false), None) => Access::Shared,
            (Some(true), None) => Access::Mutable,
            (None, None) if is_scalar(&written_type) => Access::Scalar,
            (None, None) => Access::Owned,
        };
        let variable_type = reference.map_or(&written_type, |it| &it.elem).clone();
        Ok(Self {
            variable: req_var.map(variable_of).transpose()?.or(identifier.clone()),
            identifier,
            access,
            is_pinned: pinned.is_some(),
            may_be_unsized: signature.constness.is_some()
                && may_be_unsized(&variable_type, &signature.generics),
            variable_type,
            written_type,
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

pub fn type_of_receiver(receiver: &Receiver) -> Type {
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
    let Some(reference) = parameter.reference() else {
        return false;
    };
    if parameter.access != Access::Mutable {
        return false;
    }
    let returned = Mentions::of(result);
    let elision_picks_receiver =
        signature.receiver().is_some() && parameters[0].reference().is_some();
    if returned.borrows_any || returned.elided_lifetime && (index == 0 || !elision_picks_receiver) {
        return true;
    }
    let Some(lifetime) = reference.lifetime.as_ref().filter(|it| it.ident != "_") else {
        return false;
    };
    // Behind another parameter's own reference, the lifetime is one that can be stored.
    let stores = |other: &Parameter| {
        let mentions = Mentions::of(&other.variable_type);
        mentions.lifetimes.contains(lifetime)
    };
    let mut declared = signature.generics.lifetimes();
    !declared.any(|it| it.lifetime == *lifetime)
        || returned.lifetimes.contains(lifetime)
        || parameters.iter().any(stores)
}
