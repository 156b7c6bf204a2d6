//! The instructions that are known, and the meaning of those that only move bits.

use iced_x86::Mnemonic::*;
use iced_x86::{Code, ConditionCode, OpKind, Register};

use super::machine::Value;
use super::{Outcome, Run, UNKNOWN};
use crate::circuit::{Bit, Circuit};
use crate::word;

/// The accumulator, and the register that extends it, in 8, 16, 32 and 64 bits.
pub const PAIRS: [[Register; 2]; 4] = [
    [Register::AL, Register::AH],
    [Register::AX, Register::DX],
    [Register::EAX, Register::EDX],
    [Register::RAX, Register::RDX],
];

impl Run<'_, '_> {
    /// Runs an instruction that goes on to the next.
    pub(super) fn execute(&mut self) -> Outcome {
        let (mnemonic, count) = (self.instruction.mnemonic(), self.instruction.op_count());
        if matches!(mnemonic, Movaps | Movapd | Movdqa | Xorps | Pxor) {
            self.require_alignment()?;
        }
        match mnemonic {
            // AMD's processors read four bytes for it, and Intel's two.
            _ if self.instruction.code() == Code::Movsxd_r16_rm16 => Err(UNKNOWN),
            Nop | Endbr64 => Ok(()),
            Mov | Movups | Movupd | Movdqu | Movaps | Movapd | Movdqa => {
                let value = self.read(1)?;
                self.write(0, value)
            }
            Movzx | Movsx | Movsxd | Movd | Movq => {
                let mut bits = self.read(1)?.bits;
                bits.truncate(if mnemonic == Movd { 32 } else { 64 });
                self.write(
                    0,
                    word::resized(&bits, self.width(0)?, matches!(mnemonic, Movsx | Movsxd)),
                )
            }
            Lea => {
                let address = self.address()?;
                match self.width(0)? {
                    64 => self.write(0, address),
                    width => self.write(0, address.bits[..width].to_vec()),
                }
            }
            Xorps | Pxor => {
                let [a, b] = [self.read(0)?, self.read(1)?];
                let bits = self.circuit.bitwise(Circuit::xor, &a.bits, &b.bits);
                self.write(0, bits)
            }
            Xchg if self.instruction.op0_kind() == OpKind::Register => {
                let [a, b] = [self.read(0)?, self.read(1)?];
                self.write(0, b)?;
                self.write(1, a)
            }
            Bswap if self.width(0)? >= 32 => {
                let bits = self.read(0)?.bits;
                self.write(0, Vec::from_iter(bits.chunks(8).rev().flatten().copied()))
            }
            Cbw => self.extend(PAIRS[0][0], PAIRS[1][0]),
            Cwde => self.extend(PAIRS[1][0], PAIRS[2][0]),
            Cdqe => self.extend(PAIRS[2][0], PAIRS[3][0]),
            Cwd => self.spread_sign(PAIRS[1]),
            Cdq => self.spread_sign(PAIRS[2]),
            Cqo => self.spread_sign(PAIRS[3]),
            Push | Pop => self.push_or_pop(),
            Seta | Setae | Setb | Setbe | Sete | Setne | Setg | Setge | Setl | Setle | Seto
            | Setno | Setp | Setnp | Sets | Setns => {
                let holds = self.condition();
                self.write(0, word::resized(&[holds], 8, false))
            }
            Cmova | Cmovae | Cmovb | Cmovbe | Cmove | Cmovne | Cmovg | Cmovge | Cmovl | Cmovle
            | Cmovo | Cmovno | Cmovp | Cmovnp | Cmovs | Cmovns => {
                let (holds, old, new) = (self.condition(), self.read(0)?, self.read(1)?);
                let value = Value::select(self.circuit, holds, &new, &old);
                self.write(0, value)
            }
            Add | Adc | Sub | Sbb | Cmp | Inc | Dec | Neg => self.sum(),
            And | Or | Xor | Test | Not => self.logic(),
            Shl | Sal | Shr | Sar | Rol | Ror => self.shift(),
            Mul | Imul => self.product(count),
            Shld | Shrd if self.width(0)? >= 32 => self.shift(),
            Bt | Bts | Btr | Btc => self.test_bit(),
            _ => Err(UNKNOWN),
        }
    }

    fn extend(&mut self, from: Register, to: Register) -> Outcome {
        let bits = word::resized(&self.register(from)?.bits, 8 * to.size(), true);
        self.set_register(to, bits.into())
    }

    fn spread_sign(&mut self, [from, to]: [Register; 2]) -> Outcome {
        let sign = word::sign(&self.register(from)?.bits);
        self.set_register(to, vec![sign; 8 * to.size()].into())
    }

    /// Of a constant, or a general register other than the stack pointer.
    fn push_or_pop(&mut self) -> Outcome {
        let (register, code) = (self.instruction.op0_register(), self.instruction.code());
        let is_constant = matches!(code, Code::Pushq_imm8 | Code::Pushq_imm32);
        if !is_constant && (!register.is_gpr64() || register == Register::RSP) {
            return Err(UNKNOWN);
        }
        let (top, is_push) = (
            self.register(Register::RSP)?,
            self.instruction.mnemonic() == Push,
        );
        let moved = self.moved(&top, &word::constant(8, 64).into(), is_push);
        if is_push {
            let value = self.read(0)?;
            self.store(&moved, value)?;
        } else {
            let value = self.load(&top, 64)?;
            self.set_register(register, value)?;
        }
        self.set_register(Register::RSP, moved)
    }

    /// Whether the flags meet the instruction's condition.
    pub(super) fn condition(&mut self) -> Bit {
        use ConditionCode::{a, ae, b, be, e, g, ge, l, le, ne, no, np, ns, o, p, s};
        let (flags, code) = (self.machine.flags, self.instruction.condition_code());
        let is_less = self.circuit.xor(flags.sign, flags.overflow);
        let holds = match code {
            o | no => flags.overflow,
            b | ae => flags.carry,
            e | ne => flags.zero,
            be | a => self.circuit.or(flags.carry, flags.zero),
            s | ns => flags.sign,
            p | np => flags.parity,
            l | ge => is_less,
            le | g => self.circuit.or(is_less, flags.zero),
            ConditionCode::None => Bit::TRUE,
        };
        holds.negated_if([no, ae, ne, a, ns, np, ge, g].contains(&code))
    }
}
