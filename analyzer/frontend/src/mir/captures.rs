//! Restores the captures that the compiler leaves out when it prints a closure.
//!
//! It prints one operand for each variable that the closure mentions, although `|| p.a + p.b`
//! captures two places. The printed operands are the first ones, and THIR tells how many there are.

use orhalt_ir::{Name, Operand, Rvalue, Statement};

use super::{Lowering, Refusal, Required, UNKNOWN_SYNTAX};

impl Lowering<'_, '_> {
    /// The captures by reference are borrowed, in order, just before the closure is made. A capture
    /// by value leaves no trace in the text.
    pub(super) fn complete_captures(
        &self,
        closure: &Name,
        captures: &mut Vec<Operand>,
        earlier: &[Statement],
    ) -> Result<(), Refusal> {
        let mut made = self.facts.closures.iter();
        let made = made.find(|it| self.reader.names.of(&it.definition) == *closure);
        let missing = made.and_then(|it| it.borrows.get(captures.len()..));
        let missing = missing.required()?;
        if missing.contains(&false) {
            return Err(
                "a closure that captures several fields of a variable, and something by value",
            );
        }
        let start = earlier.len().checked_sub(missing.len()).required()?;
        for statement in &earlier[start..] {
            let Statement::Assign(reference, Rvalue::Borrow(..), _) = statement else {
                return Err(UNKNOWN_SYNTAX);
            };
            captures.push(Operand::Move(reference.clone()));
        }
        Ok(())
    }
}
