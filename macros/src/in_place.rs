//! Resolves the checker in `"name" = checker` against the function's variables.

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{
    Error, Expr, ExprClosure, ExprPath, Ident, Pat, PatIdent, PatType, Result, Type, parse_quote,
};

use crate::contract::{Access, Parameter, Variables};
use crate::predicate::{Input, Moment, ungrouped};
use crate::syntax::{ClauseKind, ReqVar, take_req_vars};
use crate::types::{Mentions, referent};

pub struct InPlace {
    /// A path, or a closure whose parameters are all typed.
    pub callable: Expr,
    pub inputs: Vec<InPlaceInput>,
}

pub struct InPlaceInput {
    pub input: Input,
    pub variable_type: Type,
    /// `None` for a parameter of a path, which only rustc can see.
    pub parameter_type: Option<Type>,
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
            let variable_type = type_of_variable(&input, kind, variables)?;
            if let Some(Expr::Closure(snapshot)) = &mut input.snapshot {
                let (attributes, pattern, written_type) = split(snapshot.inputs[0].clone());
                let written_type = written_type.unwrap_or(parse_quote!(&#variable_type));
                snapshot.inputs[0] = join(attributes, pattern, written_type);
            }
            let parameter_type = match written_type {
                Some(written) => written,
                None if input.snapshot.is_some() => {
                    let message = "add the type of this snapshot, as in `length: usize`";
                    return Err(Error::new_spanned(pattern, message));
                }
                None => parse_quote!(&#variable_type),
            };
            *parameter = join(attributes, pattern, parameter_type.clone());
            inputs.push(InPlaceInput {
                input,
                variable_type,
                parameter_type: Some(parameter_type),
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
                variable,
                moment: Moment::Entry,
                snapshot: None,
                label: "argument".to_owned(),
                is_prefixed: false,
                span: path.span(),
            };
            inputs.push(InPlaceInput {
                variable_type: type_of_variable(&input, kind, variables)?,
                input,
                parameter_type: None,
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
    let flags = [req_var.options.output, req_var.options.redact];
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

/// Checks that the function has the variable at the moment asked for.
fn type_of_variable(input: &Input, kind: ClauseKind, variables: &Variables) -> Result<Type> {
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
    let written = match variables.find(name) {
        Some(parameter) => match wrong_moment(input, kind, parameter.access) {
            Some(message) => Err(message),
            None => Ok(&parameter.written_type),
        },
        None if *name != variables.result => Err(unknown_variable(input, kind, variables)),
        None if kind == ClauseKind::Requires || input.snapshot.is_some() => Err(
            "there is no return value on entry; read it in `satisfies`, without a snapshot".into(),
        ),
        None => Ok(&variables.result_type),
    };
    let written = written.map_err(|message| Error::new(input.span, message))?;
    if Mentions::of(written).impl_trait {
        let message = format!(
            "the type of `{name}` has `impl Trait`, which an in-place checker cannot name; use a \
             type parameter, or a generic `#[checks]` function"
        );
        return Err(Error::new(input.span, message));
    }
    Ok(referent(written).clone())
}

fn wrong_moment(input: &Input, kind: ClauseKind, access: Access) -> Option<String> {
    let name = &input.variable;
    Some(match (kind, input.moment, access) {
        (_, _, Access::Shared) => return None,
        (ClauseKind::Requires, Moment::Exit, _) => {
            format!("`requires` runs on entry, before `{name}` has an exit value; use `old_{name}`")
        }
        (ClauseKind::Requires, _, _) => return None,
        (_, Moment::Exit, Access::Owned) => {
            format!("`{name}` is passed by value, so it has no exit value; use `old_{name}`")
        }
        (_, Moment::Unstated, Access::Mutable | Access::Lent | Access::Output) => format!(
            "`{name}` can change; write `old_{name}` for its value on entry or `new_{name}` for \
             its value on exit"
        ),
        _ => return None,
    })
}

fn unknown_variable(input: &Input, kind: ClauseKind, variables: &Variables) -> String {
    let Input {
        variable, label, ..
    } = input;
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
