//! Places and operands.

use orhalt_ir::{Constant, IntType, Local, Name, Operand, Place, Projection, Span, Type};

use super::{
    AMBIGUOUS_TYPE, ASYNC, Line, Lowering, RAW_POINTER, Refusal, Required, UNKNOWN_SYNTAX,
};
use crate::printed::Dialect;
use crate::text::Cursor;

/// The most parentheses and stars that a place may begin with.
const NESTING_LIMIT: usize = 128;

fn unknown() -> Type {
    Type::Unknown("_".into())
}

fn bytes() -> Type {
    Type::Int(IntType::U8)
}

/// Reads a local's number.
pub(super) fn local(cursor: &mut Cursor<'_>) -> Option<Local> {
    cursor.attempt(|cursor| {
        cursor.expect("_")?;
        let number = cursor.number()?;
        (!cursor.is_inside_word()).then_some(Local(number))
    })
}

/// Reads what stands between the brackets after a place.
fn element(cursor: &mut Cursor<'_>) -> Option<Projection> {
    if let Some(index) = local(cursor) {
        return Some(Projection::Index(index));
    }
    let from_end = cursor.eat("-");
    let first = cursor.number();
    if cursor.eat("of ") {
        cursor.number::<u64>()?;
        return Some(Projection::Element {
            offset: first?,
            from_end,
        });
    }
    let from_end = !cursor.eat("..");
    if from_end {
        cursor.expect(":")?;
        cursor.eat("-");
    }
    Some(Projection::Subslice {
        from: first.unwrap_or(0),
        to: cursor.number().unwrap_or(0),
        from_end,
    })
}

impl Lowering<'_, '_> {
    /// Refuses the values whose use the borrow checker does not govern, or that run later.
    fn admit(&self, ty: &Type) -> Result<(), Refusal> {
        let is_union = |ty: &Type| match ty {
            // `vec![a, b]` goes through this union, which safe code cannot look into.
            Type::Adt(name, _) if name.is_std() => false,
            Type::Adt(name, _) => self
                .reader
                .outline
                .shapes
                .get(name)
                .is_some_and(|it| it.is_union),
            _ => false,
        };
        if ty.contains(&|it| matches!(it, Type::RawPointer(..))) {
            Err(RAW_POINTER)
        } else if is_union(ty) {
            Err("a union")
        } else if ty.contains(&|it| it.arguments_of("std::thread::LocalKey").is_some()) {
            Err("a thread-local")
        } else if matches!(ty, Type::Unknown(text) if &**text == "{async}") {
            Err(ASYNC)
        } else {
            Ok(())
        }
    }

    /// Reads a place, and gives its type too.
    pub(super) fn place(&mut self, cursor: &mut Cursor<'_>) -> Result<(Place, Type), Refusal> {
        let (mut place, mut ty) = if let Some(local) = local(cursor) {
            let ty = self.locals.get(local.0 as usize).required()?.ty.clone();
            self.is_used[local.0 as usize] = true;
            (Place::from(local), ty)
        } else {
            let opening = cursor.rest().bytes().take_while(|it| b"(* ".contains(it));
            if opening.count() > NESTING_LIMIT {
                return Err("a place that is nested too deeply");
            }
            cursor.expect("(").required()?;
            let is_deref = cursor.eat("*");
            let (mut place, outer) = self.place(cursor)?;
            let (projection, ty) = if is_deref {
                (
                    Projection::Deref,
                    outer.pointee().cloned().unwrap_or_else(unknown),
                )
            } else if cursor.sees("as ") && matches!(outer, Type::Unknown(_)) {
                return Err(AMBIGUOUS_TYPE);
            } else {
                self.part(cursor, outer).required()?
            };
            cursor.expect(")").required()?;
            place.projections.push(projection);
            (place, ty)
        };
        self.admit(&ty)?;
        while cursor.0.starts_with('[') && cursor.eat("[") {
            let projection = element(cursor).required()?;
            cursor.expect("]").required()?;
            if let Projection::Index(index) = projection {
                *self.is_used.get_mut(index.0 as usize).required()? = true;
            }
            ty = match (&projection, &ty) {
                (Projection::Subslice { .. }, _) => ty,
                (_, Type::Array(item, _) | Type::Slice(item)) => (**item).clone(),
                _ => unknown(),
            };
            place.projections.push(projection);
        }
        Ok((place, ty))
    }

    /// Reads `.0: T` or `as Variant`.
    fn part(&self, cursor: &mut Cursor<'_>, outer: Type) -> Option<(Projection, Type)> {
        if cursor.eat("as ") {
            // An opaque type that is revealed prints the same way.
            matches!(outer, Type::Adt(..)).then_some(())?;
            return Some((Projection::Variant(cursor.word()?.into()), outer));
        }
        cursor.expect(".")?;
        let position = cursor.number()?;
        cursor.expect(":")?;
        let ty = self.reader.ty(cursor, Dialect::Mir)?;
        Some((Projection::Field(position, ty.clone()), ty))
    }

    /// Reads a function, if one comes next. It has no keyword, so only its note tells it apart.
    pub(super) fn function(&self, cursor: &mut Cursor<'_>, line: &Line<'_>) -> Option<Operand> {
        let rest = cursor.rest();
        let ends = ["(", ",", ")", "]", ";", " }", " as "];
        let note = line.notes.iter().find(|note| {
            let after = rest.strip_prefix(note.value);
            after.is_some_and(|it| it.is_empty() || ends.iter().any(|end| it.starts_with(end)))
                && note
                    .ty
                    .strip_suffix('}')
                    .is_some_and(|it| it.ends_with(note.value))
        })?;
        let namesakes = line.notes.iter().filter(|other| other.value == note.value);
        let spans: Option<Vec<_>> = namesakes.map(|other| other.span.clone()).collect();
        let spans = spans.unwrap_or_default();
        let ty = self.reader.function_type(&mut Cursor(note.ty), &spans);
        let unread = || Type::Function(orhalt_ir::Path::Unknown(note.value.into()).into());
        cursor.expect(note.value)?;
        let ty = ty.filter(|ty| matches!(ty, Type::Function(_)));
        Some(Operand::Constant(Constant::Unit, ty.unwrap_or_else(unread)))
    }

    /// Reads an operand.
    pub(super) fn operand(
        &mut self,
        cursor: &mut Cursor<'_>,
        line: &Line<'_>,
    ) -> Result<Operand, Refusal> {
        if let Some(function) = self.function(cursor, line) {
            Ok(function)
        } else if cursor.eat("copy ") {
            Ok(Operand::Copy(self.place(cursor)?.0))
        } else if cursor.eat("move ") {
            Ok(Operand::Move(self.place(cursor)?.0))
        } else if cursor.eat("const ") {
            self.constant(cursor, line)
        } else {
            Err(UNKNOWN_SYNTAX)
        }
    }

    /// Reads operands up to and including `close`. Within braces each follows its field's name.
    pub(super) fn operands(
        &mut self,
        cursor: &mut Cursor<'_>,
        close: &str,
        line: &Line<'_>,
    ) -> Result<Vec<Operand>, Refusal> {
        let mut operands = Vec::new();
        while !cursor.eat(close) {
            if close == "}" {
                cursor.0 = cursor.0.split_once(": ").required()?.1;
            }
            operands.push(self.operand(cursor, line)?);
            if !cursor.eat(",") && !cursor.sees(close) {
                return Err(UNKNOWN_SYNTAX);
            }
        }
        Ok(operands)
    }

    fn constant(&self, cursor: &mut Cursor<'_>, line: &Line<'_>) -> Result<Operand, Refusal> {
        let constant = |value, ty| Ok(Operand::Constant(value, ty));
        if cursor.eat("()") {
            return constant(Constant::Unit, Type::UNIT);
        }
        if let Some(text) = cursor.string() {
            return constant(Constant::Bytes(text.as_bytes().into()), Type::Str.shared());
        }
        if let Some(content) = cursor.byte_string() {
            let is_noted = |ty: &str| line.notes.iter().any(|note| note.ty == ty);
            let ty = if is_noted("&[u8]") && !is_noted(&format!("&[u8; {}]", content.len())) {
                Type::Slice(bytes().into())
            } else {
                Type::Array(bytes().into(), Type::Value(content.len() as u128).into())
            };
            return constant(Constant::Bytes(content.into()), ty.shared());
        }
        let mut after_path = *cursor;
        let path = self.reader.path(&mut after_path, Dialect::Mir);
        let mut after_scalar = *cursor;
        if let Some((bits, Some(ty))) = after_scalar.scalar(self.reader.pointer_bits) {
            // `u8::MAX` is how 255 is printed, but a module of the crate may be called `u8`.
            let is_local = |path| {
                let found = self.reader.constants(path);
                let is_std = |it: &Option<_>| matches!(it, Some(orhalt_ir::Path::Item(name, _)) if name.is_std());
                found.iter().any(|(it, _)| !is_std(it))
            };
            if path.as_ref().is_some_and(is_local) {
                return Err("a constant whose name is ambiguous");
            }
            *cursor = after_scalar;
            return constant(Constant::Scalar(bits), ty);
        }
        if let Some(operand) = path.and_then(|path| self.reader.constant(&path)) {
            *cursor = after_path;
            return Ok(operand);
        }
        self.opaque_constant(cursor, line)
    }

    /// The static that is mentioned at this position, unless a macro mentions several there.
    fn static_at(&self, span: &Span) -> Option<Name> {
        let statics = self.facts.statics.iter();
        let mut here = statics.filter(|(_, it)| it.as_ref().is_none_or(|it| it == span));
        let (first, _) = here.next()?;
        let definition = first.as_ref().filter(|_| here.all(|(it, _)| it == first))?;
        Some(self.reader.names.of(definition))
    }

    /// A float, or a constant whose value is of no use to the prover.
    fn opaque_constant(
        &self,
        cursor: &mut Cursor<'_>,
        line: &Line<'_>,
    ) -> Result<Operand, Refusal> {
        let text = cursor.balanced(&[",", ";", " as "]);
        let mut widths = [16, 32, 64, 128].into_iter();
        let is_number = text.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
        let width = widths.find(|width| text.ends_with(&format!("f{width}")));
        let (what, ty) =
            if let Some(width) = width.filter(|_| is_number || text.starts_with("NaN_")) {
                let digits = text
                    .trim_end_matches(&format!("f{width}"))
                    .trim_end_matches('_');
                let bits = match width {
                    32 => digits.parse().ok().map(|it: f32| it.to_bits().into()),
                    64 => digits.parse().ok().map(|it: f64| it.to_bits().into()),
                    _ => None,
                };
                if let Some(bits) = bits {
                    return Ok(Operand::Constant(
                        Constant::Scalar(bits),
                        Type::Float(width),
                    ));
                }
                ("a floating-point number", Type::Float(width))
            } else {
                let note = line.notes.iter().find(|note| note.value.contains(text));
                let note = note.required()?;
                let ty = self
                    .reader
                    .ty(&mut Cursor(note.ty), Dialect::Mir)
                    .required()?;
                self.admit(&ty)?;
                let is_static = text.starts_with("{alloc") || text.starts_with("<static(");
                if is_static
                    && line.notes.len() == 1
                    && let Some(name) = note.span.as_ref().and_then(|it| self.static_at(it))
                {
                    return Ok(Operand::Constant(Constant::Static(name), ty));
                }
                (
                    if is_static {
                        "a static"
                    } else {
                        "a constant that could not be read"
                    },
                    ty,
                )
            };
        Ok(Operand::Constant(Constant::Unknown(what.into()), ty))
    }
}
