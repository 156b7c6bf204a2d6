//! Printed types.

use std::sync::Arc;

use orhalt_ir::{IntType, Mutability, Path, Span, Type};

use super::paths::Segment;
use super::{Dialect, Reader, only};
use crate::text::{Cursor, Definition};

/// What can follow a type that is skipped, beside a closing bracket.
pub(super) const ENDS: &[&str] = &[",", ";", " as ", " {", "/#"];

/// How deep a type may be nested. A deeper one is unknown.
const DEPTH_LIMIT: u32 = 48;

fn primitive(name: &str) -> Option<Type> {
    Some(match name {
        "bool" => Type::Bool,
        "char" => Type::Char,
        "str" => Type::Str,
        "f16" | "f32" | "f64" | "f128" => Type::Float(name[1..].parse().ok()?),
        _ => Type::Int(IntType::from_name(name)?),
    })
}

pub(super) fn unknown(text: &str) -> Type {
    Type::Unknown(text.into())
}

/// Reads a lifetime, if one comes next.
fn lifetime(cursor: &mut Cursor<'_>) -> bool {
    if !cursor.sees("'") || { *cursor }.character().is_some() {
        return false;
    }
    cursor.balanced(&[",", " "]);
    true
}

/// Reads up to and including the bracket that closes the one just read.
fn inside<'t>(cursor: &mut Cursor<'t>, close: &str) -> Option<&'t str> {
    let text = cursor.balanced(&[]);
    cursor.expect(close)?;
    Some(text)
}

impl Reader<'_> {
    /// The type that is all of this text from THIR.
    pub fn thir_type(&self, text: &str) -> Type {
        let mut cursor = Cursor(text);
        let ty = self.ty(&mut cursor, Dialect::Thir);
        ty.filter(|_| cursor.is_empty())
            .unwrap_or_else(|| unknown("_"))
    }

    /// The types among these generic arguments from THIR.
    pub fn thir_arguments(&self, texts: &[String]) -> Vec<Type> {
        let types = texts.iter().filter(|text| !lifetime(&mut Cursor(text)));
        types.map(|text| self.thir_type(text)).collect()
    }

    /// Reads generic arguments, up to and including `close`.
    pub(super) fn arguments(
        &self,
        cursor: &mut Cursor<'_>,
        close: &str,
        dialect: Dialect,
    ) -> Option<Vec<Type>> {
        let read = cursor.list(close, |cursor| match lifetime(cursor) {
            true => Some(None),
            false => self.ty(cursor, dialect).map(Some),
        });
        Some(read?.into_iter().flatten().collect())
    }

    /// Reads a type or a const argument.
    pub fn ty(&self, cursor: &mut Cursor<'_>, dialect: Dialect) -> Option<Type> {
        let depth = self.depth.get();
        if depth >= DEPTH_LIMIT {
            return None;
        }
        self.depth.set(depth + 1);
        let ty = self.any_type(cursor, dialect);
        self.depth.set(depth);
        ty
    }

    fn any_type(&self, cursor: &mut Cursor<'_>, dialect: Dialect) -> Option<Type> {
        if cursor.eat("&") {
            lifetime(cursor);
            let kind = match cursor.eat("mut ") {
                true => Mutability::Mutable,
                false => Mutability::Shared,
            };
            return Some(Type::Reference(kind, self.ty(cursor, dialect)?.into()));
        }
        for (sign, kind) in [
            ("*const ", Mutability::Shared),
            ("*mut ", Mutability::Mutable),
        ] {
            if cursor.eat(sign) {
                return Some(Type::RawPointer(kind, self.ty(cursor, dialect)?.into()));
            }
        }
        if cursor.eat("!") {
            return Some(Type::Never);
        }
        if cursor.eat("(") {
            return self.parenthesised(cursor, dialect);
        }
        if cursor.eat("[") {
            let item = Arc::new(self.ty(cursor, dialect)?);
            let ty = match cursor.eat(";") {
                true => Type::Array(item, self.ty(cursor, dialect)?.into()),
                false => Type::Slice(item),
            };
            return cursor.expect("]").map(|()| ty);
        }
        if let Some((bits, _)) = cursor.scalar(self.pointer_bits) {
            return Some(Type::Value(bits));
        }
        if cursor.sees("dyn ") {
            let text = cursor.balanced(ENDS);
            return Some(Type::Dyn(match dialect {
                Dialect::Mir => text.into(),
                Dialect::Thir => "dyn _".into(),
            }));
        }
        if cursor.sees("impl ") {
            return Some(self.impl_trait(cursor, dialect));
        }
        match dialect {
            Dialect::Mir => self.mir_type(cursor),
            Dialect::Thir => self.internal_type(cursor),
        }
    }

    /// A tuple, or a type in parentheses; the opening one has been read.
    fn parenthesised(&self, cursor: &mut Cursor<'_>, dialect: Dialect) -> Option<Type> {
        if cursor.eat(")") {
            return Some(Type::UNIT);
        }
        let first = self.ty(cursor, dialect)?;
        if cursor.eat(")") {
            return Some(first);
        }
        cursor.expect(",")?;
        let others = self.arguments(cursor, ")", dialect)?;
        Some(Type::Tuple([vec![first], others].concat()))
    }

    fn mir_type(&self, cursor: &mut Cursor<'_>) -> Option<Type> {
        if cursor.eat("{closure@") {
            let path = self.path(cursor, Dialect::Mir)?;
            cursor.expect("}")?;
            let closures = self.bodies.iter().map(|body| &body.definition);
            let matching = closures.filter(|it| self.could_print(it, &path.segments));
            return Some(
                only(matching).map_or_else(|| unknown("{closure}"), |it| self.closure(it)),
            );
        }
        if cursor.eat("{") {
            let text = inside(cursor, "}")?;
            return Some(unknown(if text.contains("async") {
                "{async}"
            } else {
                "_"
            }));
        }
        if ["fn(", "for<", "unsafe ", "extern \""]
            .iter()
            .any(|it| cursor.sees(it))
        {
            return self.function_type(cursor, &[]);
        }
        self.named_type(cursor, Dialect::Mir)
    }

    fn closure(&self, closure: &Definition) -> Type {
        Type::Closure(self.names.of(closure), self.identity())
    }

    /// Reads `fn(A) -> B`, and the function in braces that may follow it. `spans` has the positions
    /// at which the function may be mentioned, if they are known.
    pub fn function_type(&self, cursor: &mut Cursor<'_>, spans: &[Span]) -> Option<Type> {
        let start = cursor.rest();
        if cursor.eat("for<") {
            inside(cursor, ">")?;
        }
        cursor.eat("unsafe ");
        if cursor.eat("extern ") {
            cursor.string()?;
        }
        cursor.expect("fn(")?;
        inside(cursor, ")")?;
        // A result that is itself a function pointer must not take this function's braces.
        let result = match cursor.eat("->") {
            true => cursor.balanced(ENDS),
            false => "()",
        };
        let signature = &start[..start.len() - cursor.0.len()];
        if !cursor.eat("{") {
            return Some(Type::FunctionPointer(signature.into()));
        }
        let path = self.path(cursor, Dialect::Mir)?;
        cursor.expect("}")?;
        Some(Type::Function(self.function(&path, result, spans).into()))
    }

    fn internal_type(&self, cursor: &mut Cursor<'_>) -> Option<Type> {
        if cursor.eat("Binder {") {
            inside(cursor, "}")?;
            return Some(Type::FunctionPointer("fn(..)".into()));
        }
        if cursor.eat("Closure(") {
            let closure = Definition::find(inside(cursor, ")")?)?;
            let is_own = self.bodies.iter().any(|body| body.definition == closure);
            return Some(if is_own {
                self.closure(&closure)
            } else {
                unknown("{closure}")
            });
        }
        if cursor.eat("FnDef(") {
            let function = Definition::find(cursor.balanced(&[","]))?;
            cursor.expect(",")?;
            cursor.expect("[")?;
            let arguments = self.arguments(cursor, "]", Dialect::Thir)?;
            inside(cursor, ")")?;
            return Some(Type::Function(
                self.known_function(&function, arguments).into(),
            ));
        }
        if cursor.eat("Alias(") {
            return Some(
                self.alias(inside(cursor, ")")?)
                    .unwrap_or_else(|| unknown("impl Trait")),
            );
        }
        for (opening, close) in [
            ("Coroutine(", ")"),
            ("CoroutineClosure(", ")"),
            ("UnevaluatedConst {", "}"),
        ] {
            if cursor.eat(opening) {
                return inside(cursor, close).map(|_| unknown("_"));
            }
        }
        let parameter = cursor.attempt(|cursor| {
            let name = cursor.word()?;
            cursor.expect("/#")?;
            cursor.number::<u32>()?;
            Some(self.parameter(name).unwrap_or_else(|| unknown(name)))
        });
        parameter.or_else(|| self.named_type(cursor, Dialect::Thir))
    }

    fn named_type(&self, cursor: &mut Cursor<'_>, dialect: Dialect) -> Option<Type> {
        let path = self.path(cursor, dialect)?;
        let arguments = path.segments.last()?.arguments().to_vec();
        let read = match &path.segments[..] {
            [
                Segment::Qualified(own, Some(owner)),
                Segment::Named(name, _),
            ] => self
                .trait_ref(own, owner)
                .map(|it| Type::Associated(Path::Trait(it, (*name).into(), arguments).into())),
            [Segment::Named(name, _)] if arguments.is_empty() => {
                let parameter = self.parameter(name).filter(|_| dialect == Dialect::Mir);
                let items = self.meanings(&path.segments).into_iter();
                let items = items.map(|it| self.outline.adt(self.names.of(it), Vec::new()));
                only(items.chain(parameter).chain(primitive(name)))
            }
            segments => self
                .type_name(segments)
                .map(|it| self.outline.adt(it, arguments)),
        };
        Some(read.unwrap_or_else(|| unknown(path.text)))
    }
}
