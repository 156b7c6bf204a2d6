//! What the types of a function's parameters ask of its tests: their ends, and values that can be written.

use orhalt_ir::{Adt, Type};

use crate::execute::{Inputs, Machine};
use crate::index::Item;
use crate::memory::{Kind, Value, float};
use crate::term::Term;
use crate::typing::Typing;
use crate::witness::print::parameter_name;
use crate::witness::typed::{constructor, entries, is_string, parts};

/// How many fields and elements, one inside another, have ends of their own.
const DEEPEST: usize = 3;

/// What some inputs have, down to that depth. Of a sequence only the first element counts.
#[derive(Default)]
pub(super) struct Parts {
    /// Each end of a type, in words that no other has, and the condition under which it is met.
    pub ends: Vec<(String, Term)>,
    pub integers: Vec<Term>,
    pub lengths: Vec<Term>,
}

/// A part of a parameter.
struct Part<'a> {
    name: &'a str,
    /// The condition under which it exists.
    exists: Term,
    depth: usize,
}

impl Parts {
    pub fn of(typing: &Typing<'_>, item: Item<'_>, inputs: &Inputs) -> Self {
        let mut parts = Self::default();
        for (at, (value, ty)) in inputs.values.iter().zip(&inputs.types).enumerate() {
            let name = match parameter_name(item.function, at) {
                "_" => format!("argument_{at}"),
                name => name.to_owned(),
            };
            let whole = Part {
                name: &name,
                exists: Term::TRUE,
                depth: 0,
            };
            let value = inputs.state.freeze(value).unwrap_or(Value::Unknown);
            parts.add(typing, &whole, &value, ty);
        }
        parts
    }

    fn end(&mut self, part: &Part<'_>, text: &str, condition: Term) {
        (self.ends).push((format!("`{}` {text}", part.name), part.exists & condition));
    }

    fn add(&mut self, typing: &Typing<'_>, part: &Part<'_>, value: &Value, ty: &Type) {
        if part.depth > DEEPEST || part.exists == Term::FALSE {
            return;
        }
        let inner = |name, exists: Term| Part {
            name,
            exists: part.exists & exists,
            depth: part.depth + 1,
        };
        let own_parts = parts(typing, value, ty);
        match value {
            Value::Scalar(term, kind) => self.scalar(part, *term, *kind, ty),
            Value::List(..) | Value::Sequence(_) => {
                let length = value.length().unwrap_or(Term::int(0));
                if !matches!(ty, Type::Array(..)) {
                    self.length(part, length);
                }
                let (first, has_first) = (value.element(Term::int(0)), Term::int(0).less(length));
                match (first, typing.element(ty)) {
                    (Ok(Value::Scalar(byte, _)), _) if *ty == Type::Str => {
                        let is_wide = has_first & Term::int(127).less(byte);
                        self.end(part, "starts with a character outside ASCII", is_wide);
                    }
                    (Ok(first), Some(element)) => {
                        let name = format!("{}[0]", part.name);
                        self.add(typing, &inner(&name, has_first), &first, &element);
                    }
                    _ => {}
                }
            }
            Value::Enum(tag, variants) => {
                let Some(adt) = typing.adt(ty) else { return };
                for (at, is_it) in Value::variants(*tag, variants) {
                    let (variant, (fields, types)) = (&adt.variants[at], &own_parts[at]);
                    self.end(part, &format!("is `{}`", variant.name), is_it);
                    for (field, (value, ty)) in
                        variant.fields.iter().zip(parts(typing, fields, types))
                    {
                        let name = format!("({} as {}).{}", part.name, variant.name, field.name);
                        let exists = part.exists & is_it;
                        let field = Part {
                            name: &name,
                            exists,
                            depth: part.depth + 1,
                        };
                        self.add(typing, &field, value, &ty);
                    }
                }
            }
            Value::Fields(_) if typing.is_opaque(ty) && !is_string(ty) => {
                // The fields of a model are not those of std, but a map has as many entries.
                let mut tables = own_parts
                    .iter()
                    .filter_map(|(it, ty)| entries(it, ty)?.0.length().ok());
                if let Some(length) = tables.next() {
                    self.length(part, length);
                }
            }
            Value::Fields(_) if !is_string(ty) => {
                let fields = typing.adt(ty).map(|it| &it.variants[0].fields);
                for (at, (value, ty)) in own_parts.iter().enumerate() {
                    let name = match fields.and_then(|it| it.get(at)) {
                        Some(field) => format!("{}.{}", part.name, field.name),
                        None => format!("{}.{at}", part.name),
                    };
                    let field = Part {
                        name: &name,
                        exists: part.exists,
                        depth: part.depth + 1,
                    };
                    self.add(typing, &field, value, ty);
                }
            }
            _ => (own_parts.iter()).for_each(|(value, ty)| self.add(typing, part, value, ty)),
        }
    }

    fn length(&mut self, part: &Part<'_>, length: Term) {
        self.lengths.push(length);
        self.end(part, "is empty", length.equals(Term::int(0)));
        self.end(part, "has length 1", length.equals(Term::int(1)));
        self.end(part, "has length 2", length.equals(Term::int(2)));
        self.end(part, "has a length above 2", Term::int(2).less(length));
    }

    fn scalar(&mut self, part: &Part<'_>, term: Term, kind: Kind, ty: &Type) {
        let (low, high) = (kind.interval().low, kind.interval().high);
        let values = match ty {
            Type::Bool => vec![("false".to_owned(), low), ("true".to_owned(), high)],
            Type::Char => vec![("'\\0'".to_owned(), low), ("char::MAX".to_owned(), high)],
            Type::Int(int) => {
                self.integers.push(term);
                let least = int.signed.then(|| (format!("{ty}::MIN"), low));
                let others = [("0".to_owned(), 0.into()), (format!("{ty}::MAX"), high)];
                least.into_iter().chain(others).collect()
            }
            Type::Float(width) => Vec::from(
                [f64::NEG_INFINITY, 0.0, f64::INFINITY, f64::NAN]
                    .map(|it| (it.to_string(), float::rank_of(it, *width))),
            ),
            _ => Vec::new(),
        };
        for (text, value) in values {
            let is_it = term.number().equals(Term::int(value));
            self.end(part, &format!("is {text}"), is_it);
        }
    }
}

/// For each parameter, the condition under which the function's module can write its value.
pub(super) fn writable(machine: &mut Machine<'_, '_>, inputs: &Inputs) -> Vec<Term> {
    let each = inputs.values.iter().zip(&inputs.types).map(|(value, ty)| {
        let value = inputs.state.freeze(value).unwrap_or(Value::Unknown);
        can_write(machine, &value, ty)
    });
    each.collect()
}

fn can_write(machine: &mut Machine<'_, '_>, value: &Value, ty: &Type) -> Term {
    let subject = machine.subject();
    let typing = subject.typing;
    let is_closed = match typing.is_opaque(ty) {
        true => !is_string(ty) && constructor(machine, ty).is_none(),
        false => typing.adt(ty).is_some_and(|it| is_hidden(it, subject.item)),
    };
    let parts = parts(typing, value, ty);
    match value {
        Value::Absent => Term::TRUE,
        Value::Unknown => Term::FALSE,
        _ if is_closed => Term::FALSE,
        Value::Enum(tag, variants) => {
            let cases = Value::variants(*tag, variants).into_iter();
            Term::all(
                cases.map(|(at, is_it)| {
                    is_it.implies(can_write(machine, parts[at].0, &parts[at].1))
                }),
            )
        }
        Value::Sequence(sequence) => Term::every(sequence.length, |at| {
            can_write(machine, &sequence.at(at), &parts[0].1)
        }),
        _ => Term::all(parts.iter().map(|(it, ty)| can_write(machine, it, ty))),
    }
}

/// Whether a struct has a field that the function's module is sure not to see.
fn is_hidden(adt: &Adt, user: Item<'_>) -> bool {
    let is_within = |module: &str| {
        let rest = user.function.name.as_str().strip_prefix(module);
        rest.is_some_and(|it| it.starts_with("::"))
    };
    let name = adt.name.as_str();
    let [home, module] = [name.split_once("::"), name.rsplit_once("::")]
        .map(|parts| parts.map_or(name, |(start, _)| start));
    let mut fields = adt.variants.iter().flat_map(|it| &it.fields);
    !adt.name.is_std()
        && fields.any(|it| (it.private && !is_within(module)) || (!it.public && !is_within(home)))
}
