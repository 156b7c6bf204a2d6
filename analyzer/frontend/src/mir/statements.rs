//! Statements and the values that they compute.

use orhalt_ir::{
    BinaryOperator, Cast, Constant, Mutability, Operand, Projection, Rvalue, Statement, Type,
};

use super::operands::local;
use super::{AMBIGUOUS_TYPE, Line, Lowering, RAW_POINTER, Refusal, Required, UNKNOWN_SYNTAX};
use crate::printed::Dialect;
use crate::text::Cursor;

/// The statements that only guide the compiler's own analyses.
const WITHOUT_EFFECT: &[&str] = &[
    "AscribeUserType(",
    "BackwardIncompatibleDropHint(",
    "backward incompatible drop(",
    "ConstEvalCounter",
    "Coverage::",
    "FakeRead(",
    "PlaceMention(",
    "StorageLive(",
    "assume(",
    "nop",
];

fn binary_operator(name: &str) -> Option<BinaryOperator> {
    Some(match name {
        "Add" => BinaryOperator::Add,
        "Sub" => BinaryOperator::Subtract,
        "Mul" => BinaryOperator::Multiply,
        "Div" => BinaryOperator::Divide,
        "Rem" => BinaryOperator::Remainder,
        "BitAnd" => BinaryOperator::And,
        "BitOr" => BinaryOperator::Or,
        "BitXor" => BinaryOperator::Xor,
        "Shl" => BinaryOperator::ShiftLeft,
        "Shr" => BinaryOperator::ShiftRight,
        "Eq" => BinaryOperator::Equal,
        "Ne" => BinaryOperator::NotEqual,
        "Lt" => BinaryOperator::Less,
        "Le" => BinaryOperator::LessOrEqual,
        "Gt" => BinaryOperator::Greater,
        "Ge" => BinaryOperator::GreaterOrEqual,
        _ => return None,
    })
}

/// The conversion in `T (Kind)`.
fn cast(text: &str, operand: Operand) -> Result<Rvalue, Refusal> {
    let (_, kind) = text.rsplit_once(" (").required()?;
    let mut words = kind.split(['(', ')', ',']);
    let cast = match (words.next().required()?, words.next().required()?) {
        ("IntToInt" | "IntToFloat" | "FloatToInt" | "FloatToFloat", _) => Cast::Numeric,
        ("PointerCoercion", "Unsize") => Cast::Unsize,
        ("PointerCoercion", "ReifyFnPointer" | "ClosureFnPointer") => Cast::FunctionPointer,
        ("Subtype", _) => return Ok(Rvalue::Use(operand)),
        ("Transmute", _) => return Err("a `transmute`"),
        _ => return Err(RAW_POINTER),
    };
    Ok(Rvalue::Cast(cast, operand))
}

impl Lowering<'_, '_> {
    /// `earlier` has the statements before it in its block.
    pub(super) fn statement(
        &mut self,
        line: &Line<'_>,
        earlier: &[Statement],
    ) -> Result<Option<Statement>, Refusal> {
        let mut cursor = Cursor(line.code);
        if cursor.eat("StorageDead(") {
            return Ok(Some(Statement::Dead(local(&mut cursor).required()?)));
        }
        if WITHOUT_EFFECT.iter().any(|start| cursor.sees(start)) {
            return Ok(None);
        }
        self.advance(line);
        let mut aid = cursor;
        if let Some(pointer) = local(&mut aid) {
            if aid.eat("= &fake ") {
                return Ok(None);
            }
            if aid.eat("= &raw const (fake) ") {
                let (target, _) = self.place(&mut aid)?;
                self.measured.insert(pointer, target);
                return Ok(None);
            }
        }
        if self.allocates_literal(line) {
            return Ok(None);
        }
        let (place, ty) = self.place(&mut cursor)?;
        cursor.expect("=").required()?;
        let mut value = self.rvalue(&mut cursor, &ty, line)?;
        if !cursor.is_empty() {
            return Err(UNKNOWN_SYNTAX);
        }
        if let (Type::Closure(closure, _), Rvalue::Aggregate(captures)) = (&ty, &mut value) {
            self.complete_captures(closure, captures, earlier)?;
        }
        Ok(Some(Statement::Assign(place, value, self.span.clone())))
    }

    fn rvalue(
        &mut self,
        cursor: &mut Cursor<'_>,
        ty: &Type,
        line: &Line<'_>,
    ) -> Result<Rvalue, Refusal> {
        if cursor.eat("&raw ") {
            return Err(RAW_POINTER);
        }
        if cursor.eat("&/*tls*/") {
            return Err("a thread-local");
        }
        if cursor.eat("&") {
            let kind = match cursor.eat("mut ") {
                true => Mutability::Mutable,
                false => Mutability::Shared,
            };
            return Ok(Rvalue::Borrow(kind, self.place(cursor)?.0));
        }
        let mut ahead = *cursor;
        let is_function = self.function(&mut ahead, line).is_some() && !ahead.sees("(");
        if is_function
            || ["copy _", "copy (", "move ", "const "]
                .iter()
                .any(|it| cursor.sees(it))
        {
            let operand = self.operand(cursor, line)?;
            return match cursor.eat("as ") {
                true => cast(std::mem::take(&mut cursor.0), operand),
                false => Ok(Rvalue::Use(operand)),
            };
        }
        // The destination's type, not the text, tells an operator from a struct of the same name.
        match ty {
            Type::Adt(name, _) => {
                let path = self.reader.path(cursor, Dialect::Mir).required()?;
                let variant = self.reader.variant(&path, name).required()?;
                let fields = self.fields(cursor, line)?;
                Ok(match variant {
                    Some(variant) => Rvalue::Variant(variant.into(), fields),
                    None => Rvalue::Aggregate(fields),
                })
            }
            Type::Closure(..) => {
                self.reader.ty(cursor, Dialect::Mir).required()?;
                Ok(Rvalue::Aggregate(self.fields(cursor, line)?))
            }
            Type::Array(..) => self.array(cursor, line),
            Type::Tuple(_) if cursor.eat("(") => {
                Ok(Rvalue::Aggregate(self.operands(cursor, ")", line)?))
            }
            Type::Unknown(_) if cursor.sees("{coroutine") => Err(super::ASYNC),
            Type::Unknown(text) if text.starts_with("impl ") => Err("an `impl Trait` result"),
            Type::Unknown(_) => Err(AMBIGUOUS_TYPE),
            _ => self.operation(cursor, line),
        }
    }

    fn fields(
        &mut self,
        cursor: &mut Cursor<'_>,
        line: &Line<'_>,
    ) -> Result<Vec<Operand>, Refusal> {
        if cursor.eat("(") {
            self.operands(cursor, ")", line)
        } else if cursor.eat("{") {
            self.operands(cursor, "}", line)
        } else {
            Ok(Vec::new())
        }
    }

    fn array(&mut self, cursor: &mut Cursor<'_>, line: &Line<'_>) -> Result<Rvalue, Refusal> {
        cursor.expect("[").required()?;
        let mut ahead = *cursor;
        if !ahead.sees("]") {
            let first = self.operand(&mut ahead, line)?;
            if ahead.eat(";") {
                cursor.0 = "";
                return Ok(Rvalue::Repeat(first));
            }
        }
        Ok(Rvalue::Aggregate(self.operands(cursor, "]", line)?))
    }

    fn operation(&mut self, cursor: &mut Cursor<'_>, line: &Line<'_>) -> Result<Rvalue, Refusal> {
        let name = cursor.word().required()?;
        cursor.expect("(").required()?;
        let value = match name {
            "discriminant" => Rvalue::Discriminant(self.place(cursor)?.0),
            "Len" => Rvalue::Length(self.place(cursor)?.0),
            "PtrMetadata" => self.length(cursor)?,
            "Not" => Rvalue::Not(self.operand(cursor, line)?),
            "Neg" => Rvalue::Negate(self.operand(cursor, line)?),
            _ => {
                let checked = name.strip_suffix("WithOverflow");
                let operator = binary_operator(checked.unwrap_or(name)).required()?;
                let left = self.operand(cursor, line)?;
                cursor.expect(",").required()?;
                let right = self.operand(cursor, line)?;
                match checked {
                    Some(_) => Rvalue::Overflowing(operator, left, right),
                    None => Rvalue::Binary(operator, left, right),
                }
            }
        };
        cursor.expect(")").required()?;
        Ok(value)
    }

    /// The length of what a pointer points to.
    fn length(&mut self, cursor: &mut Cursor<'_>) -> Result<Rvalue, Refusal> {
        cursor.word().required()?;
        if let Some(target) = cursor.attempt(|cursor| self.measured.get(&local(cursor)?)) {
            return Ok(Rvalue::Length(target.clone()));
        }
        let (mut place, _) = self.place(cursor)?;
        place.projections.push(Projection::Deref);
        Ok(Rvalue::Length(place))
    }

    /// Marks the `cfg!(debug_assertions)` of a `debug_assert!`: no other macro of std branches
    /// straight on a literal of its own.
    pub(super) fn mark_debug_assertions(
        &self,
        lines: &[Line<'_>],
        last: &Line<'_>,
        statements: &mut [Statement],
    ) {
        if let Some(line) = lines.last()
            && let Some(condition) = line.code.strip_suffix(" = const true")
            && last
                .code
                .starts_with(&format!("switchInt(move {condition})"))
            && line.span().is_some_and(|span| self.sources.is_std(&span))
            && let Some(Statement::Assign(_, value, _)) = statements.last_mut()
        {
            *value = Rvalue::Use(Operand::Constant(Constant::DebugAssertions, Type::Bool));
        }
    }
}
