//! Resolves the checker in `"name" = checker` against the function's variables.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{
    Error, Expr, ExprClosure, ExprPath, Ident, Pat, PatIdent, PatType, Result, Type, TypeReference,
};

use crate::contract::{Access, Parameter, Variables};
use crate::predicate::{Input, Moment, RESULT_PARAMETER, ungrouped};
use crate::syntax::{ClauseKind, ReqVar, take_req_vars};
use crate::types::{Mentions, inferred, referent};

pub struct InPlace {
    /// A path, or a closure whose parameters are all typed.
    pub callable: Expr,
    pub inputs: Vec<InPlaceInput>,
}

pub struct InPlaceInput {
    pub input: Input,
    /// The position of its variable's parameter. `None` for the result.
    pub parameter: Option<usize>,
    pub variable_type: Type,
    /// The type that the user gave the closure's parameter.
    pub written_type: Option<Type>,
}

impl InPlace {
    pub fn resolve(checker: &Expr, kind: ClauseKind, variables: &Variables) -> Result<Self> {
        match ungrouped(checker) {
            Expr::Closure(closure) => Self::of_closure(closure.clone(), kind, variables),
            path @ Expr::Path(_) => Self::of_path(path, kind, variables),
            other => Err(Error::new_spanned(
                other,
                "expected a closure over the variables, such as `|x, result| x <= result`, or a \
                 function's path",
            )),
        }
    }

    pub fn is_closure(&self) -> bool {
        matches!(self.callable, Expr::Closure(_))
    }

    /// The patterns of a closure's parameters.
    pub fn patterns(&self) -> Vec<Pat> {
        let Expr::Closure(closure) = &self.callable else {
            return Vec::new();
        };
        closure
            .inputs
            .iter()
            .map(|it| split(it.clone()).1)
            .collect()
    }

    /// Whether the type of each variable that it reads can be written.
    pub fn is_nameable(&self) -> bool {
        let mut inputs = self.inputs.iter();
        inputs.all(|input| !Mentions::of(&input.variable_type).impl_trait)
    }

    fn of_closure(
        mut closure: ExprClosure,
        kind: ClauseKind,
        variables: &Variables,
    ) -> Result<Self> {
        refuse_captures(&closure, variables)?;
        let mut inputs = Vec::new();
        for parameter in &mut closure.inputs {
            let (mut attributes, pattern, written_type) = split(parameter.clone());
            let req_var = ReqVar::from_attributes(&take_req_vars(&mut attributes))?;
            req_var.iter().try_for_each(refuse_variable_options)?;
            let mut input = Input::of_parameter(&pattern, req_var.as_ref())?;
            if kind == ClauseKind::Requires
                && input.variable == "result"
                && variables.find(RESULT_PARAMETER).is_some()
            {
                input.variable = RESULT_PARAMETER.to_owned();
            }
            let (position, variable_type) = find_variable(&input, kind, variables)?;
            if let Some(Expr::Closure(snapshot)) = &mut input.snapshot {
                let (attributes, pattern, written_type) = split(snapshot.inputs[0].clone());
                let written_type = written_type.unwrap_or_else(|| shared(&variable_type));
                snapshot.inputs[0] = join(attributes, pattern, written_type);
            }
            let parameter_type = match &written_type {
                Some(written) => written.clone(),
                None if input.snapshot.is_some() => {
                    let message = "add the type of this snapshot, as in `length: usize`";
                    return Err(Error::new_spanned(pattern, message));
                }
                None => shared(&variable_type),
            };
            *parameter = join(attributes, pattern, parameter_type);
            inputs.push(InPlaceInput {
                input,
                parameter: position,
                variable_type,
                written_type,
            });
        }
        let callable = Expr::Closure(closure);
        Ok(Self { callable, inputs })
    }

    /// A macro cannot see the parameter names behind a path, so they are taken by position.
    fn of_path(path: &Expr, kind: ClauseKind, variables: &Variables) -> Result<Self> {
        let names = match kind {
            ClauseKind::Satisfies => vec![Some(variables.result.clone())],
            ClauseKind::Requires => {
                let parameters = variables.parameters.iter();
                parameters.map(|it| it.variable.clone()).collect()
            }
        };
        let mut inputs = Vec::new();
        for name in names {
            let message = "this function receives every parameter, but one is a pattern; name it \
                           with `#[req_var(\"name\")]`";
            let variable = name.ok_or_else(|| Error::new_spanned(path, message))?;
            let input = Input {
                label: variable.clone(),
                variable,
                moment: Moment::Entry,
                snapshot: None,
                is_prefixed: false,
                span: path.span(),
            };
            let (parameter, variable_type) = find_variable(&input, kind, variables)?;
            inputs.push(InPlaceInput {
                input,
                parameter,
                variable_type,
                written_type: None,
            });
        }
        let callable = path.clone();
        Ok(Self { callable, inputs })
    }
}

/// Names the fix for the usual captures. rustc refuses the rest, such as one inside a macro.
fn refuse_captures(closure: &ExprClosure, variables: &Variables) -> Result<()> {
    #[derive(Default)]
    struct Names<'a> {
        bound: Vec<&'a Ident>,
        used: Vec<&'a Ident>,
    }
    impl<'a> Visit<'a> for Names<'a> {
        fn visit_pat_ident(&mut self, node: &'a PatIdent) {
            self.bound.push(&node.ident);
            visit::visit_pat_ident(self, node);
        }

        fn visit_expr_path(&mut self, node: &'a ExprPath) {
            self.used.extend(node.path.get_ident());
        }
    }
    let mut names = Names::default();
    names.visit_expr_closure(closure);
    for used in names.used.iter().filter(|it| !names.bound.contains(it)) {
        let mut parameters = variables.parameters.iter();
        let captures = |it: &Parameter| it.identifier.as_ref().is_some_and(|name| *used == name);
        if parameters.any(captures) {
            let fix = match *used == "self" {
                true => "take `old_self` or `new_self` as a parameter",
                false => "add its variable to the closure's parameters",
            };
            let message = format!("a checker cannot capture `{used}`; {fix}");
            return Err(Error::new(used.span(), message));
        }
    }
    Ok(())
}

/// Refuses the options that describe a variable, on a parameter that only reads one.
pub fn refuse_variable_options(req_var: &ReqVar) -> Result<()> {
    let options = &req_var.options;
    let flags = [options.output, options.redact, options.secret];
    match flags.iter().find(|flag| flag.is_present()) {
        Some(flag) => Err(Error::new(
            flag.span(),
            "this option describes the variable; move it to the annotated function's parameter",
        )),
        None => Ok(()),
    }
}

fn split(parameter: Pat) -> (Vec<syn::Attribute>, Pat, Option<Type>) {
    match parameter {
        Pat::Type(typed) => (typed.attrs, *typed.pat, Some(*typed.ty)),
        Pat::Ident(mut binding) => {
            let attributes = std::mem::take(&mut binding.attrs);
            (attributes, Pat::Ident(binding), None)
        }
        other => (Vec::new(), other, None),
    }
}

fn join(attributes: Vec<syn::Attribute>, pattern: Pat, written_type: Type) -> Pat {
    Pat::Type(PatType {
        attrs: attributes,
        pat: Box::new(pattern),
        colon_token: Default::default(),
        ty: Box::new(written_type),
    })
}

fn shared(variable_type: &Type) -> Type {
    Type::Reference(TypeReference {
        attrs: Vec::new(),
        and_token: Default::default(),
        lifetime: None,
        mutability: None,
        elem: Box::new(inferred(variable_type)),
    })
}

/// The parameter and type of a variable, if the function has it at the moment asked for.
fn find_variable(
    input: &Input,
    kind: ClauseKind,
    variables: &Variables,
) -> Result<(Option<usize>, Type)> {
    let (name, label) = (&input.variable, &input.label);
    if input.is_prefixed && variables.ambiguous().any(|it| it == label) {
        let prime = if input.moment == Moment::Exit {
            "'"
        } else {
            ""
        };
        let message = format!(
            "this function has both `{name}` and `{label}`; choose with `#[req_var(\"{label}\")]` \
             or `#[req_var(\"{name}{prime}\")]`"
        );
        return Err(Error::new(input.span, message));
    }
    let found = match variables.find(name) {
        Some(at) => match wrong_moment(input, kind, variables.parameters[at].access) {
            Some(message) => Err(message),
            None => Ok((Some(at), variables.parameters[at].variable_type.clone())),
        },
        None if *name != variables.result => Err(unknown_variable(input, kind, variables)),
        None if kind == ClauseKind::Requires || input.snapshot.is_some() => Err(
            "there is no return value on entry; read it in `satisfies`, without a snapshot".into(),
        ),
        None => Ok((None, referent(&variables.result_type).clone())),
    };
    found.map_err(|message| Error::new(input.span, message))
}

fn wrong_moment(input: &Input, kind: ClauseKind, access: Access) -> Option<String> {
    let name = match &*input.variable {
        RESULT_PARAMETER => "result",
        other => other,
    };
    Some(match (kind, input.moment, access) {
        (_, _, Access::Shared) => return None,
        (ClauseKind::Requires, Moment::Exit, _) => {
            format!("`requires` runs on entry, before `{name}` has an exit value; use `old_{name}`")
        }
        (ClauseKind::Requires, _, _) => return None,
        (_, Moment::Exit, Access::Owned | Access::Scalar) => {
            format!("`{name}` is passed by value, so it has no exit value; use `old_{name}`")
        }
        (_, Moment::Unstated, Access::Mutable | Access::Lent | Access::Output) => format!(
            "`{name}` can change; write `old_{name}` for its value on entry or `new_{name}` for \
             its value on exit"
        ),
        (_, Moment::Exit, Access::Lent) => format!(
            "the result or another parameter may still borrow `{name}`; check the result or \
             `old_{name}` instead"
        ),
        (_, Moment::Entry, Access::Output) if input.snapshot.is_none() => format!(
            "a clone of `{name}` could share its state with the original; keep what the checker \
             needs with `#[req_var(\"{name}\", snapshot = function)]`"
        ),
        _ => return None,
    })
}

fn unknown_variable(input: &Input, kind: ClauseKind, variables: &Variables) -> String {
    let Input {
        variable, label, ..
    } = input;
    if variable == RESULT_PARAMETER && input.is_prefixed && variables.find(label).is_none() {
        return "the return value has one moment; write `result`".to_owned();
    }
    if variables.find(label).is_some() {
        return format!(
            "`{label}` means a value of `{variable}`, which this function does not have; write \
             `#[req_var(\"{label}\")] {label}` for the parameter of that name"
        );
    }
    let parameters = variables.parameters.iter();
    let known: Vec<String> = parameters
        .filter_map(|parameter| parameter.variable.as_ref())
        .chain((kind == ClauseKind::Satisfies).then_some(&variables.result))
        .map(|known| match known.as_str() {
            "self" => "`old_self`, `new_self`".to_owned(),
            _ => format!("`{known}`"),
        })
        .collect();
    match known.is_empty() {
        true => format!("this function has no variable `{variable}`; remove this parameter"),
        false => format!(
            "this function has no variable `{variable}`; use one of {}",
            known.join(", ")
        ),
    }
}
