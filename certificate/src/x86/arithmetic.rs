//! The instructions that compute, and the flags that they leave.

use iced_x86::Mnemonic::*;
use iced_x86::OpKind;

use super::instructions::PAIRS;
use super::machine::{Flags, Value};
use super::{Outcome, Run, UNKNOWN};
use crate::circuit::{Bit, Circuit};
use crate::word::{self, sign};

impl Run<'_, '_> {
    fn flags_of(&mut self, result: &[Bit], carry: Bit, overflow: Bit) -> Flags {
        let is_odd = (result[..8].iter()).fold(Bit::FALSE, |a, b| self.circuit.xor(a, *b));
        Flags {
            carry,
            zero: !self.circuit.any(result.iter().rev().copied()),
            sign: sign(result),
            overflow,
            parity: !is_odd,
        }
    }

    pub(super) fn sum(&mut self) -> Outcome {
        let (mnemonic, old, first) = (
            self.instruction.mnemonic(),
            self.machine.flags,
            self.read(0)?,
        );
        let number = |value: i128| Value::from(word::constant(value, first.bits.len()));
        let (a, b) = match mnemonic {
            Inc | Dec => (first.clone(), number(1)),
            Neg => (number(0), first.clone()),
            _ => (first.clone(), self.read(1)?),
        };
        let is_down = !matches!(mnemonic, Add | Adc | Inc);
        let carry = if matches!(mnemonic, Adc | Sbb) {
            old.carry
        } else {
            Bit::FALSE
        };
        let (bits, carry) = match is_down {
            true => self.circuit.subtract(&a.bits, &b.bits, carry),
            false => self.circuit.add(&a.bits, &b.bits, carry),
        };
        let is_like = !self
            .circuit
            .xor(sign(&a.bits), sign(&b.bits).negated_if(is_down));
        let has_flipped = self.circuit.xor(sign(&a.bits), sign(&bits));
        let overflow = self.circuit.and(is_like, has_flipped);
        let carry = if matches!(mnemonic, Inc | Dec) {
            old.carry
        } else {
            carry
        };
        self.machine.flags = self.flags_of(&bits, carry, overflow);
        match mnemonic {
            Cmp => {
                // This is the same flag, in the gates that a policy's `==` has.
                self.machine.flags.zero = self.circuit.equal(&a.bits, &b.bits);
                Ok(())
            }
            Adc | Sbb => self.write(0, bits),
            _ => {
                let value = self.moved(&a, &b, is_down);
                self.write(0, value)
            }
        }
    }

    pub(super) fn logic(&mut self) -> Outcome {
        let (mnemonic, a) = (self.instruction.mnemonic(), self.read(0)?.bits);
        let operation = match mnemonic {
            Not => return self.write(0, word::inverted(&a)),
            Or => Circuit::or,
            Xor => Circuit::xor,
            _ => Circuit::and,
        };
        let b = self.read(1)?.bits;
        let bits = self.circuit.bitwise(operation, &a, &b);
        self.machine.flags = self.flags_of(&bits, Bit::FALSE, Bit::FALSE);
        if mnemonic == Test {
            Ok(())
        } else {
            self.write(0, bits)
        }
    }

    pub(super) fn shift(&mut self) -> Outcome {
        let (mnemonic, old, value) = (
            self.instruction.mnemonic(),
            self.machine.flags,
            self.read(0)?.bits,
        );
        let (width, undefined) = (value.len(), Flags::undefined(self.circuit));
        let mut count = self.read(self.instruction.op_count() - 1)?.bits;
        count.truncate(if width == 64 { 6 } else { 5 });
        let fill = if mnemonic == Sar {
            sign(&value)
        } else {
            Bit::FALSE
        };
        let incoming = match mnemonic {
            Shld | Shrd => self.read(1)?.bits,
            _ => Vec::new(),
        };
        // A shift moves one more bit, which ends as the carry.
        let (bits, carry) = match mnemonic {
            Shl | Sal | Shld => {
                let source =
                    |it: &[Bit], at: usize, by: usize| at.checked_sub(by).map_or(fill, |at| it[at]);
                let all = [&incoming[..], &value, &[fill]].concat();
                let bits = self
                    .circuit
                    .shift(&all, &count, source)
                    .split_off(incoming.len());
                (bits[..width].to_vec(), bits[width])
            }
            Shr | Sar | Shrd => {
                let source = |it: &[Bit], at: usize, by: usize| *it.get(at + by).unwrap_or(&fill);
                let all = [&[fill], &value[..], &incoming].concat();
                let bits = self.circuit.shift(&all, &count, source);
                (bits[1..=width].to_vec(), bits[0])
            }
            Rol => {
                let bits = self
                    .circuit
                    .shift(&value, &count, |it, at, by| it[(at + 64 - by) % width]);
                (bits.clone(), bits[0])
            }
            _ => {
                let bits = self
                    .circuit
                    .shift(&value, &count, |it, at, by| it[(at + by) % width]);
                (bits.clone(), sign(&bits))
            }
        };
        let is_one = self.circuit.equal(&count, &word::constant(1, count.len()));
        let has_flipped = self.circuit.xor(sign(&value), sign(&bits));
        let overflow = self.circuit.choose(is_one, has_flipped, undefined.overflow);
        let flags = match mnemonic {
            Rol | Ror => Flags {
                carry,
                overflow,
                ..old
            },
            _ => {
                let limit = word::constant(width as i128, 7);
                let is_short = self
                    .circuit
                    .less(&word::resized(&count, 7, false), &limit, false);
                let carry = self.circuit.choose(is_short, carry, undefined.carry);
                self.flags_of(&bits, carry, overflow)
            }
        };
        let has_moved = self.circuit.any(count);
        self.machine.flags = Flags::select(self.circuit, has_moved, flags, old);
        self.write(0, bits)
    }

    /// With one operand, the other is the accumulator, and both halves of the product are kept.
    pub(super) fn product(&mut self, operands: u32) -> Outcome {
        let (width, is_signed) = (self.width(0)?, self.instruction.mnemonic() == Imul);
        let pair = *PAIRS.get(width.ilog2() as usize - 3).ok_or(UNKNOWN)?;
        let factors = match operands {
            1 => [self.register(pair[0])?, self.read(0)?],
            _ => [self.read(operands - 2)?, self.read(operands - 1)?],
        };
        let mut factors = factors.map(|it| word::resized(&it.bits, 2 * width, is_signed));
        // A constant's zeros need no rows.
        factors.sort_by_key(|it| word::value(&it[..width]).is_some());
        let whole = self.circuit.multiply(&factors[0], &factors[1]);
        let (low, high) = whole.split_at(width);
        let carry = !self
            .circuit
            .equal(&whole, &word::resized(low, 2 * width, is_signed));
        let overflow = carry;
        self.machine.flags = Flags {
            carry,
            overflow,
            ..Flags::undefined(self.circuit)
        };
        if operands > 1 {
            return self.write(0, low.to_vec());
        }
        self.set_register(pair[0], low.to_vec().into())?;
        self.set_register(pair[1], high.to_vec().into())
    }

    /// With its number in a register, a bit in memory may lie outside the operand.
    pub(super) fn test_bit(&mut self) -> Outcome {
        if (self.instruction.op0_kind(), self.instruction.op1_kind())
            == (OpKind::Memory, OpKind::Register)
        {
            return Err(UNKNOWN);
        }
        let (value, mut number) = (self.read(0)?.bits, self.read(1)?.bits);
        number.truncate(value.len().ilog2() as usize);
        let carry = self
            .circuit
            .shift(&value, &number, |it, at, by| it[(at + by) % it.len()])[0];
        let zero = self.machine.flags.zero;
        self.machine.flags = Flags {
            carry,
            zero,
            ..Flags::undefined(self.circuit)
        };
        let new = match self.instruction.mnemonic() {
            Bts => Bit::TRUE,
            Btr => Bit::FALSE,
            Btc => !carry,
            _ => return Ok(()),
        };
        let bits = Vec::from_iter((0..).zip(value).map(|(at, old)| {
            let is_chosen = self
                .circuit
                .equal(&number, &word::constant(at, number.len()));
            self.circuit.choose(is_chosen, new, old)
        }));
        self.write(0, bits)
    }
}
