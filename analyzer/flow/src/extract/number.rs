//! Arithmetic on known numbers. One that an `i128` cannot hold is unknown, and so is every float.

use orhalt_ir::{BinaryOperator, Type};

use super::machine::Machine;

/// The mathematical result.
pub fn exactly(operator: BinaryOperator, one: i128, other: i128) -> Option<i128> {
    let count = || u32::try_from(other).ok();
    match operator {
        BinaryOperator::Add => one.checked_add(other),
        BinaryOperator::Subtract => one.checked_sub(other),
        BinaryOperator::Multiply => one.checked_mul(other),
        BinaryOperator::Divide => one.checked_div(other),
        BinaryOperator::Remainder => one.checked_rem(other),
        BinaryOperator::And => Some(one & other),
        BinaryOperator::Or => Some(one | other),
        BinaryOperator::Xor => Some(one ^ other),
        BinaryOperator::ShiftLeft => one.checked_mul(2_i128.checked_pow(count()?)?),
        BinaryOperator::ShiftRight => one.checked_shr(count()?),
        BinaryOperator::Equal => Some((one == other).into()),
        BinaryOperator::NotEqual => Some((one != other).into()),
        BinaryOperator::Less => Some((one < other).into()),
        BinaryOperator::LessOrEqual => Some((one <= other).into()),
        BinaryOperator::Greater => Some((one > other).into()),
        BinaryOperator::GreaterOrEqual => Some((one >= other).into()),
    }
}

impl Machine<'_> {
    /// Whether the type is signed, and its width.
    pub fn format(&self, ty: &Type) -> Option<(bool, u32)> {
        let pointer = self.typing.index.target.pointer_bits;
        match ty {
            Type::Int(int) => Some((int.signed, int.bits.unwrap_or(pointer).into())),
            Type::Bool => Some((false, 1)),
            Type::Char => Some((false, 32)),
            _ => None,
        }
    }

    /// The value of the type that has the number's low bits.
    pub fn wrap(&self, number: i128, ty: &Type) -> Option<i128> {
        let (is_signed, bits) = self.format(ty)?;
        let high = number << (128 - bits);
        match is_signed {
            true => Some(high >> (128 - bits)),
            false => (high.cast_unsigned() >> (128 - bits)).try_into().ok(),
        }
    }

    pub fn scalar(&self, bits: u128, ty: &Type) -> Option<i128> {
        self.wrap(bits.cast_signed(), ty)
    }

    /// The wrapped result for a left operand of this type, and whether it overflowed.
    pub fn operate(
        &self,
        operator: BinaryOperator,
        one: Option<i128>,
        other: Option<i128>,
        ty: &Type,
    ) -> (Option<i128>, Option<bool>) {
        let exact = match (operator, one, other, self.format(ty)) {
            (BinaryOperator::And, Some(0), ..) | (BinaryOperator::And, _, Some(0), _) => Some(0),
            (
                BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight,
                Some(one),
                Some(count),
                Some((_, bits)),
            ) => exactly(operator, one, count.rem_euclid(bits.into())),
            (_, Some(one), Some(other), _) => exactly(operator, one, other),
            _ => None,
        };
        let wrapped = exact.and_then(|it| self.wrap(it, ty));
        (wrapped, wrapped.map(|_| wrapped != exact))
    }
}
