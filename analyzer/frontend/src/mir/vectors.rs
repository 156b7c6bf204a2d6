//! Turns what `vec![a, b]` expands to back into one call.
//!
//! The macro allocates an empty box, writes the array into it, moves the box from one temporary to
//! the next and converts the last. Here each of those boxes becomes the array itself.

use orhalt_ir::{
    Body, Cast, Constant, Local, Name, Operand, Path, Rvalue, Span, Statement, Terminator, Type,
};

use super::operands::local;
use super::terminators::callee;
use super::{Line, Lowering};
use crate::text::Cursor;

const ALLOCATE: &str = "std::boxed::Box::new_uninit";
const CONVERT: &str = "std::boxed::box_assume_init_into_vec_unsafe";
/// What older compilers convert with. Unlike the other, users can call it too.
const CONVERT_SLICE: &str = "std::slice::into_vec";

impl Lowering<'_, '_> {
    /// Whether the line is one of those by which an older compiler allocates the box.
    pub(super) fn allocates_literal(&mut self, line: &Line<'_>) -> bool {
        let mut cursor = Cursor(line.code);
        let Some(result) = local(&mut cursor).filter(|_| cursor.eat("=")) else {
            return false;
        };
        let is_box = cursor.sees("ShallowInitBox(");
        let is_step = ["SizeOf(", "AlignOf("].iter().any(|it| cursor.sees(it))
            || ["alloc", "std"].iter().any(|it| cursor.eat(it))
                && cursor.sees("::alloc::exchange_malloc(");
        let found = (is_box || is_step) && line.span().is_some_and(|it| self.sources.is_std(&it));
        self.empty_boxes.extend((found && is_box).then_some(result));
        found
    }
}

/// Fails with the position of an expansion that has another shape.
pub(super) fn restore_literals(body: &mut Body, empty_boxes: &[Local]) -> Result<(), Span> {
    for position in 0..body.blocks.len() {
        let block = &body.blocks[position];
        let span = block.span.clone();
        let Terminator::Call {
            function,
            arguments,
            ..
        } = &block.terminator
        else {
            continue;
        };
        let Some((name @ (CONVERT | CONVERT_SLICE), _)) = callee(function) else {
            continue;
        };
        let boxes = match &arguments[..] {
            [Operand::Move(last)] => holders(body, last.local),
            _ => Vec::new(),
        };
        let is_allocated = boxes.last().is_some_and(|it| empty_boxes.contains(it));
        if name == CONVERT_SLICE && !is_allocated {
            continue;
        }
        let types = unbox(body, &boxes, is_allocated).ok_or(span)?;
        if let Terminator::Call { function, .. } = &mut body.blocks[position].terminator {
            let path = Path::Item(Name::new("std::vec::from_array"), types);
            *function = Operand::Constant(Constant::Unit, Type::Function(path.into()));
        }
    }
    let mut statements = body.blocks.iter().flat_map(|block| &block.statements);
    let unconverted = statements.find_map(|statement| match statement {
        Statement::Assign(place, _, span) if empty_boxes.contains(&place.local) => {
            (!place.projections.is_empty()).then(|| span.clone())
        }
        _ => None,
    });
    unconverted.map_or(Ok(()), Err)
}

/// The temporaries that a box has moved through, from the last to the first.
fn holders(body: &Body, last: Local) -> Vec<Local> {
    let source = |holder: &Local| {
        let mut statements = body.blocks.iter().flat_map(|block| &block.statements);
        statements.find_map(|statement| match statement {
            Statement::Assign(
                to,
                Rvalue::Use(Operand::Move(from)) | Rvalue::Cast(Cast::Unsize, Operand::Move(from)),
                _,
            ) if *to == (*holder).into() && from.projections.is_empty() => Some(from.local),
            _ => None,
        })
    };
    std::iter::successors(Some(last), source).take(3).collect()
}

/// Gives the type and the number of the elements.
fn unbox(body: &mut Body, boxes: &[Local], is_allocated: bool) -> Option<Vec<Type>> {
    let empty = *boxes.last()?;
    let (mut allocations, mut writes) = (u32::from(is_allocated), 0);
    for block in &mut body.blocks {
        for statement in &mut block.statements {
            match statement {
                Statement::Assign(place, ..) if place.local == empty => {
                    place.projections.clear();
                    writes += 1;
                }
                Statement::Assign(place, value, _) if boxes.contains(&place.local) => {
                    if let Rvalue::Cast(_, moved) = value {
                        *value = Rvalue::Use(moved.clone());
                    }
                }
                _ => {}
            }
        }
        if let Terminator::Call {
            function,
            destination,
            next: Some(next),
            ..
        } = &block.terminator
            && destination.local == empty
            && callee(function)?.0 == ALLOCATE
        {
            block.terminator = Terminator::Goto(*next);
            allocations += 1;
        }
    }
    let content = body.locals[empty.0 as usize].ty.pointee()?;
    let uninitialised = content.arguments_of("std::mem::MaybeUninit");
    let array = uninitialised.map_or(Some(content), <[_]>::first)?.clone();
    let Type::Array(item, length) = &array else {
        return None;
    };
    for holder in boxes {
        body.locals[holder.0 as usize].ty = array.clone();
    }
    (allocations == 1 && writes == 1).then(|| vec![(**item).clone(), (**length).clone()])
}
