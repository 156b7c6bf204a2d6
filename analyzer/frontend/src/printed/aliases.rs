//! Associated types, and the types behind `impl Trait`.
//!
//! MIR prints an `impl Trait` by its bounds alone, whether it is a parameter or another function's
//! result. THIR identifies it, and shows what the function really returns.

use orhalt_ir::{Name, Path, TraitRef, Type};

use super::types::{ENDS, unknown};
use super::{Dialect, Reader, distinct, only};
use crate::text::{Cursor, Definition};
use crate::thir::Facts;

/// Pairs each placeholder in the declared type with the part of the actual type in its place.
fn match_up(declared: &Type, actual: &Type, found: &mut Vec<(Name, Type)>) {
    let parts = |ty: &Type| {
        let mut parts = Vec::new();
        let shell = ty.map(&mut |part| {
            parts.push(part.clone());
            Type::Never
        });
        (shell, parts)
    };
    match declared {
        Type::Adt(name, _) if name.last().starts_with("{opaque#") => {
            found.push((name.clone(), actual.clone()));
        }
        // Its arguments say nothing of the type that it stands for.
        Type::Associated(_) => {}
        _ => {
            let (declared, actual) = (parts(declared), parts(actual));
            if declared.0 == actual.0 {
                for (declared, actual) in declared.1.iter().zip(&actual.1) {
                    match_up(declared, actual, found);
                }
            }
        }
    }
}

/// Whether two spellings of `impl Trait` name their first bound alike.
fn start_alike(a: &str, b: &str) -> bool {
    let is_path = |it: char| it.is_alphanumeric() || "_:".contains(it);
    let first = |text| Some(Cursor(str::strip_prefix(text, "impl ")?).take_while(is_path));
    first(a) == first(b)
}

impl Reader<'_> {
    /// Reads `impl Trait`.
    pub(super) fn impl_trait(&self, cursor: &mut Cursor<'_>, dialect: Dialect) -> Type {
        let text = cursor.balanced(ENDS);
        let parameter = self.parameter(text);
        let meaning = match dialect {
            Dialect::Thir => {
                parameter.filter(|_| cursor.eat("/#") && cursor.number::<u32>().is_some())
            }
            Dialect::Mir => {
                let mut results = self.bodies.iter().flat_map(|body| &body.opaque_types);
                match (parameter, results.next()) {
                    (parameter, None) => parameter,
                    _ if self.parameters.iter().any(|it| start_alike(it, text)) => None,
                    _ => self.sole_opaque_type(),
                }
            }
        };
        let is_known = |ty: &Type| !matches!(ty, Type::Unknown(_));
        meaning.filter(is_known).unwrap_or_else(|| unknown(text))
    }

    /// The type behind every `impl Trait` result that the bodies use, if that is one type.
    fn sole_opaque_type(&self) -> Option<Type> {
        // Reading these can come back here, through a path that is printed in Rust syntax.
        if self.sole_opaque_type.borrow().is_none() {
            self.sole_opaque_type.replace(Some(unknown("_")));
            let texts = self.bodies.iter().flat_map(|body| &body.opaque_types);
            let types = texts.map(|text| self.alias(text).unwrap_or_else(|| unknown("_")));
            let sole = only(distinct(types)).unwrap_or_else(|| unknown("_"));
            self.sole_opaque_type.replace(Some(sole));
        }
        self.sole_opaque_type.borrow().clone()
    }

    /// The content of `Alias(Projection, AliasTy { args: [..], def_id: .., .. })`, or of
    /// `Alias(AliasTy { args: [..], kind: Projection { def_id: .. }, .. })`.
    pub(super) fn alias(&self, text: &str) -> Option<Type> {
        let mut cursor = Cursor(text);
        let kind = cursor.attempt(|cursor| cursor.word().filter(|_| cursor.eat(",")));
        cursor.expect("AliasTy {")?;
        cursor.expect("args: [")?;
        let arguments = self.arguments(&mut cursor, "]", Dialect::Thir)?;
        cursor.expect(",")?;
        let kind = kind.or_else(|| cursor.expect("kind:").and_then(|()| cursor.word()))?;
        let item = Definition::find(cursor.rest())?;
        match kind {
            "Opaque" if self.is_declaring.get() => Some(Type::Adt(Name::new(item.path), arguments)),
            "Opaque" => Some(self.outline.hidden.get(&item.path)?.substitute(&arguments)),
            "Projection" if !item.name().starts_with('{') => {
                Some(self.associated(&item, arguments))
            }
            _ => None,
        }
    }

    fn associated(&self, item: &Definition, mut arguments: Vec<Type>) -> Type {
        let name = self.names.of_parent(item);
        // Only the traits of the workspace are known to have types with parameters of their own.
        let shape = self.outline.shapes.get(&name);
        let shape = shape.filter(|_| !self.names.is_std(item));
        let count = shape.map_or(arguments.len(), |shape| shape.defaults.len());
        let own = arguments.split_off(count.min(arguments.len()));
        let owner = TraitRef { name, arguments };
        Type::Associated(Path::Trait(owner, item.name().into(), own).into())
    }

    /// The type behind each `impl Trait` in this function's result, by that one's definition.
    pub fn hidden_types(&self, function: &Facts) -> Vec<(String, Type)> {
        let Some(result) = &function.opaque_result else {
            return Vec::new();
        };
        self.is_declaring.set(true);
        let declared = self.thir_type(&result.declared);
        self.is_declaring.set(false);
        let mut found = Vec::new();
        match_up(&declared, &self.thir_type(&result.actual), &mut found);
        let is_own = |name: &Name| {
            let inside = name.as_str().strip_prefix(&function.definition.path);
            inside.and_then(|it| it.strip_prefix("::")) == Some(name.last())
        };
        let own = found.into_iter().filter(|(name, _)| is_own(name));
        own.map(|(name, ty)| (name.to_string(), ty)).collect()
    }
}
