//! Turns what `vec![a, b]` expands to back into one call.
//!
//! The macro allocates an empty box, writes the array into it, moves the box to a temporary and
//! converts that. Here both boxes become the array itself.

use orhalt_ir::{
    Body, Constant, Local, Name, Operand, Path, Rvalue, Span, Statement, Terminator, Type,
};

use super::terminators::callee;

const ALLOCATE: &str = "std::boxed::Box::new_uninit";
const CONVERT: &str = "std::boxed::box_assume_init_into_vec_unsafe";

/// Fails with the position of an expansion that has another shape.
pub(super) fn restore_literals(body: &mut Body) -> Result<(), Span> {
    for position in 0..body.blocks.len() {
        let block = &mut body.blocks[position];
        let span = block.span.clone();
        let Terminator::Call {
            function,
            arguments,
            ..
        } = &mut block.terminator
        else {
            continue;
        };
        let Some((CONVERT, types)) = callee(function) else {
            continue;
        };
        let ([item, length], [Operand::Move(filled)]) = (types, &arguments[..]) else {
            return Err(span);
        };
        let array = Type::Array(item.clone().into(), length.clone().into());
        let filled = filled.local;
        let path = Path::Item(Name::new("std::vec::from_array"), types.to_vec());
        *function = Operand::Constant(Constant::Unit, Type::Function(path.into()));
        unbox(body, filled, array).ok_or(span)?;
    }
    Ok(())
}

fn unbox(body: &mut Body, filled: Local, array: Type) -> Option<()> {
    let mut statements = body.blocks.iter().flat_map(|block| &block.statements);
    let empty = statements.find_map(|statement| match statement {
        Statement::Assign(to, Rvalue::Use(Operand::Move(from)), _) if to.local == filled => {
            Some(from.local)
        }
        _ => None,
    })?;
    let (mut allocations, mut writes) = (0, 0);
    for block in &mut body.blocks {
        for statement in &mut block.statements {
            if let Statement::Assign(place, ..) = statement
                && place.local == empty
            {
                place.projections.clear();
                writes += 1;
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
    body.locals[empty.0 as usize].ty = array.clone();
    body.locals[filled.0 as usize].ty = array;
    (allocations == 1 && writes == 1).then_some(())
}
