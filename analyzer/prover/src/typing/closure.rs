//! What a call of a closure does to its captures.

use orhalt_ir::{Block, Local, Mutability, Place, Rvalue, Statement, Terminator, Type};

use super::Typing;

impl Typing<'_> {
    /// Whether this is a function, or a closure that captures only shared references and keeps them
    /// as they are. A `move` closure owns its references, and so may assign others to them.
    pub fn is_stateless(&self, ty: &Type) -> bool {
        let Type::Closure(name, _) = ty else {
            return matches!(ty, Type::Function(_));
        };
        let is_shared = |it: &Type| matches!(it, Type::Reference(Mutability::Shared, _));
        let item = self.index.function(name);
        let body = item.and_then(|it| it.function.body.as_ref().ok());
        (self.fields(ty, 0)).is_some_and(|it| it.iter().all(is_shared))
            && body.is_some_and(|it| !it.blocks.iter().any(may_change_captures))
    }
}

fn may_change_captures(block: &Block) -> bool {
    let is_captured = |place: &Place| place.local == Local(1);
    let changes = |statement: &Statement| match statement {
        Statement::Assign(target, Rvalue::Borrow(Mutability::Mutable, source), _) => {
            is_captured(target) || is_captured(source)
        }
        Statement::Assign(target, ..) => is_captured(target),
        Statement::Dead(_) => false,
    };
    block.statements.iter().any(changes)
        || matches!(&block.terminator, Terminator::Call { destination, .. } if is_captured(destination))
}
