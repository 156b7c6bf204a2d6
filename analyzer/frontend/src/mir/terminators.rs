//! The ends of blocks.

use orhalt_ir::{BlockId, Failure, Operand, Path, Terminator, Type};

use super::operands::local;
use super::{ASYNC, Line, Lowering, Refusal, Required, UNKNOWN_SYNTAX};
use crate::text::Cursor;

/// The function whose result guards the descriptors that the macros add.
const DESCRIBED: &str = "orhalt::__private::analysis::described";

fn failure(message: &str) -> Option<Failure> {
    Some(match message {
        _ if message.starts_with("index out of bounds") => Failure::OutOfBounds,
        _ if message.ends_with(" zero") => Failure::DivisionByZero,
        _ if message.contains("{} / {}") || message.contains("{} % {}") => {
            Failure::DivisionOverflow
        }
        _ if message.ends_with("which would overflow") => Failure::Overflow,
        _ => return None,
    })
}

fn block_number(cursor: &mut Cursor<'_>) -> Option<usize> {
    cursor.expect("bb")?;
    cursor.number()
}

/// The item that a call names.
pub(super) fn callee(function: &Operand) -> Option<(&str, &[Type])> {
    match function {
        Operand::Constant(_, Type::Function(path)) => match &**path {
            Path::Item(name, arguments) => Some((name.as_str(), arguments)),
            _ => None,
        },
        _ => None,
    }
}

impl Lowering<'_, '_> {
    /// The block after `label` in `[label: bb1, ..]`.
    fn successor(&mut self, targets: &str, label: &str) -> Result<BlockId, Refusal> {
        let mut cursor = Cursor(targets);
        cursor.expect(label).required()?;
        Ok(self.reach(block_number(&mut cursor).required()?))
    }

    pub(super) fn terminator(&mut self, line: &Line<'_>) -> Result<Terminator, Refusal> {
        let (code, targets) = match line.code {
            "return" => return Ok(Terminator::Return),
            "unreachable" => return Ok(Terminator::Unreachable),
            code if code.starts_with("asm!") => return Err("inline assembly"),
            code => code.rsplit_once(" -> ").required()?,
        };
        let mut cursor = Cursor(code);
        if code == "goto" {
            Ok(Terminator::Goto(self.successor(targets, "")?))
        } else if code == "falseEdge" || code == "falseUnwind" {
            Ok(Terminator::Goto(self.successor(targets, "[real:")?))
        } else if self.allocates_literal(line) {
            Ok(Terminator::Goto(self.successor(targets, "[return:")?))
        } else if cursor.eat("switchInt(") {
            self.switch(&mut cursor, targets, line)
        } else if cursor.eat("drop(") {
            Ok(Terminator::Drop {
                place: self.place(&mut cursor)?.0,
                next: self.successor(targets, "[return:")?,
            })
        } else if cursor.eat("assert(") {
            let expected = !cursor.eat("!");
            let condition = self.operand(&mut cursor, line)?;
            cursor.expect(",").required()?;
            Ok(Terminator::Assert {
                condition,
                expected,
                failure: failure(&cursor.string().required()?).required()?,
                next: self.successor(targets, "[success:")?,
            })
        } else if targets.starts_with("[resume:") {
            Err(ASYNC)
        } else {
            self.call(&mut cursor, targets, line)
        }
    }

    fn switch(
        &mut self,
        cursor: &mut Cursor<'_>,
        targets: &str,
        line: &Line<'_>,
    ) -> Result<Terminator, Refusal> {
        let mut ahead = *cursor;
        if ahead.eat("move ")
            && local(&mut ahead).is_some_and(|it| Some(it) == self.descriptor_guard)
        {
            return Ok(Terminator::Goto(self.successor(targets, "[0:")?));
        }
        let on = self.operand(cursor, line)?;
        let mut targets = Cursor(targets);
        let mut cases = Vec::new();
        // A lone target is printed without its label.
        let is_labelled = targets.eat("[");
        while is_labelled && !targets.eat("otherwise:") {
            let value = targets.number().required()?;
            targets.expect(":").required()?;
            cases.push((value, self.reach(block_number(&mut targets).required()?)));
            targets.expect(",").required()?;
        }
        Ok(Terminator::Switch {
            on,
            cases,
            otherwise: self.successor(targets.rest(), "")?,
        })
    }

    fn call(
        &mut self,
        cursor: &mut Cursor<'_>,
        targets: &str,
        line: &Line<'_>,
    ) -> Result<Terminator, Refusal> {
        let (destination, _) = self.place(cursor)?;
        cursor.expect("=").required()?;
        let function = self.operand(cursor, line)?;
        cursor.expect("(").required()?;
        let arguments = self.operands(cursor, ")", line)?;
        if !cursor.is_empty() {
            return Err(UNKNOWN_SYNTAX);
        }
        // The only target of a call that cannot return is the block that cleans up.
        let next = match targets.starts_with("[return:") {
            true => Some(self.successor(targets, "[return:")?),
            false => None,
        };
        match callee(&function) {
            Some((DESCRIBED, _)) => {
                self.descriptor_guard = Some(destination.local);
                self.is_used[destination.local.0 as usize] = false;
                Ok(Terminator::Goto(next.required()?))
            }
            Some(("std::intrinsics::transmute", _)) => Err("a `transmute`"),
            _ => Ok(Terminator::Call {
                function,
                arguments,
                destination,
                next,
            }),
        }
    }
}
