//! Makes the enums, constants and variables of a machine.

use orhalt_policy::Diagnostic;

use super::names::{self, Meaning, Names};
use super::{Resolved, Typing};
use crate::finding::Finding;
use crate::model::{Constant, Enum, Machine, Role, Variable};
use crate::syntax::{Declaration, File, Item, Name};
use crate::value::Type;

/// Events and their arguments count too.
const MOST_VARIABLES: usize = 1000;
const MOST_VARIANTS: usize = 1000;

pub fn declare(file: &File) -> Result<Machine, Vec<Finding>> {
    let mut faults = names::faults(file);
    faults.extend(excess(file));
    if !faults.is_empty() {
        return Err(faults);
    }
    let mut machine = Machine {
        name: file.name.text.clone(),
        span: file.name.span,
        text: file.text.clone(),
        enums: Vec::new(),
        constants: Vec::new(),
        variables: Vec::new(),
        definitions: Vec::new(),
        assumptions: Vec::new(),
        assertions: Vec::new(),
    };
    for (text, item) in &file.items {
        if let Item::Enum(name, variants) = item {
            machine.enums.push(Enum {
                name: name.text.clone(),
                span: name.span,
                text: text.clone(),
                variants: variants
                    .iter()
                    .map(|it| (it.text.clone(), it.span))
                    .collect(),
            });
        }
    }
    let mut names = Names::of(&machine);
    for (text, item) in &file.items {
        if let Item::Constant(name, ty, term) = item {
            let ty = names.ty(ty).map_err(|it| vec![*it])?;
            let value = Typing::new(&machine, &names).constant(term, ty);
            let meaning = Meaning::Constant(machine.constants.len());
            names.values.insert(name.text.clone(), meaning);
            machine.constants.push(Constant {
                name: name.text.clone(),
                text: text.clone(),
                ty,
                value: value.map_err(|it| vec![*it])?,
            });
        }
    }
    let mut typing = Typing::new(&machine, &names);
    let mut variables = Vec::new();
    for (text, item) in &file.items {
        let (role, declarations, event) = match item {
            Item::Variable(role, it, _) => (*role, std::slice::from_ref(&**it), None),
            Item::Event(role, name, arguments) => {
                variables.push(plain(*role, name, text, Type::Bool));
                (*role, &arguments[..], Some((variables.len() - 1, name)))
            }
            _ => continue,
        };
        for declaration in declarations {
            match (variable(&mut typing, role, declaration, text), event) {
                (Ok(variable), None) => variables.push(variable),
                (Ok(variable), Some((id, name))) => variables.push(Variable {
                    name: format!("{}.{}", name.text, variable.name),
                    text: String::new(),
                    event: Some(id),
                    ..variable
                }),
                (Err(fault), _) => faults.push(*fault),
            }
        }
    }
    machine.variables = variables;
    match faults.is_empty() {
        true => Ok(machine),
        false => Err(faults),
    }
}

fn excess(file: &File) -> Option<Finding> {
    let mut variables = 0;
    let (name, message) = file.items.iter().find_map(|(_, item)| {
        let (name, count) = match item {
            Item::Enum(name, variants) if variants.len() > MOST_VARIANTS => {
                return Some((name, format!("it has more than {MOST_VARIANTS} variants")));
            }
            Item::Variable(_, it, _) => (&it.name, 1),
            Item::Event(_, name, arguments) => (name, 1 + arguments.len()),
            _ => return None,
        };
        variables += count;
        let message = format!("the machine has more than {MOST_VARIABLES} variables");
        (variables > MOST_VARIABLES).then_some((name, message))
    })?;
    let error = Diagnostic::new(name.span, message).help("split the machine");
    Some(Finding::error("too-large", error))
}

fn plain(role: Role, name: &Name, text: &str, ty: Type) -> Variable {
    Variable {
        name: name.text.clone(),
        span: name.span,
        text: text.to_owned(),
        role,
        ty,
        range: ty.range(),
        initial: None,
        event: None,
    }
}

fn variable(
    typing: &mut Typing<'_>,
    role: Role,
    declaration: &Declaration,
    text: &str,
) -> Resolved<Variable> {
    let fault = |span, message: &str| {
        let error = Diagnostic::new(span, message);
        Err(Box::new(Finding::error("type-error", error)))
    };
    let ty = typing.names.ty(&declaration.ty)?;
    let mut variable = plain(role, &declaration.name, text, ty);
    if role == Role::Mode && !matches!(ty, Type::Enum { .. }) {
        return fault(declaration.ty.span, "modes are the variants of an enum");
    }
    if let Some([low, high]) = &declaration.range {
        if !ty.is_int() {
            return fault(low.span, "only an integer has a range");
        }
        variable.range = (typing.constant(low, ty)?, typing.constant(high, ty)?);
        if variable.range.0 > variable.range.1 {
            return fault(high.span, "the range is empty");
        }
    }
    if let Some(term) = &declaration.initial {
        let value = typing.constant(term, ty)?;
        if !(variable.range.0..=variable.range.1).contains(&value) {
            return fault(term.span, "the first value is outside the range");
        }
        variable.initial = Some(value);
    }
    Ok(variable)
}
