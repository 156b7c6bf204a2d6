//! Reads and writes operands, and keeps every access inside the memory that the function is given.

use iced_x86::{OpKind, Register};

use super::machine::{Pointer, RED_ZONE, Region, Value};
use super::{Outcome, Run, UNKNOWN};
use crate::circuit::Bit;
use crate::word::{self, Word};

/// The position of a register in the machine, and its first bit there.
fn place(register: Register) -> Outcome<(usize, usize)> {
    use Register::{AH, BH, CH, DH};
    match register {
        AH | BH | CH | DH => Ok((register.full_register().number(), 8)),
        _ if register.is_gpr() => Ok((register.full_register().number(), 0)),
        _ if register.is_xmm() && register.number() < 16 => Ok((16 + register.number(), 0)),
        _ => Err(UNKNOWN),
    }
}

impl Run<'_, '_> {
    pub(super) fn register(&self, register: Register) -> Outcome<Value> {
        let (at, first) = place(register)?;
        let whole = &self.machine.registers[at];
        Ok(match 8 * register.size() {
            64 => whole.clone(),
            width => whole.bits[first..first + width].to_vec().into(),
        })
    }

    /// The value is as wide as the register.
    pub(super) fn set_register(&mut self, register: Register, value: Value) -> Outcome {
        let (at, first) = place(register)?;
        let whole = &mut self.machine.registers[at];
        match value.bits.len() {
            width if width != 8 * register.size() => return Err(UNKNOWN),
            32 => *whole = word::resized(&value.bits, 64, false).into(),
            64.. => *whole = value,
            width => {
                whole.bits[first..first + width].copy_from_slice(&value.bits);
                whole.pointer = None;
            }
        }
        Ok(())
    }

    /// Of an operand that is no immediate.
    pub(super) fn width(&self, operand: u32) -> Outcome<usize> {
        let bytes = match self.instruction.op_kind(operand) {
            OpKind::Register => self.instruction.op_register(operand).size(),
            OpKind::Memory => self.instruction.memory_size().size(),
            _ => 0,
        };
        [1, 2, 4, 8, 16]
            .contains(&bytes)
            .then_some(8 * bytes)
            .ok_or(UNKNOWN)
    }

    /// An immediate gets the width of the first operand, or else 64 bits.
    pub(super) fn read(&mut self, operand: u32) -> Outcome<Value> {
        match self.instruction.op_kind(operand) {
            OpKind::Register => self.register(self.instruction.op_register(operand)),
            OpKind::Memory => {
                let address = self.address()?;
                self.load(&address, self.width(operand)?)
            }
            _ => {
                let value = self
                    .instruction
                    .try_immediate(operand)
                    .map_err(|_| UNKNOWN)?;
                Ok(word::constant(value.into(), self.width(0).unwrap_or(64)).into())
            }
        }
    }

    pub(super) fn write(&mut self, operand: u32, value: impl Into<Value>) -> Outcome {
        let value: Value = value.into();
        match self.instruction.op_kind(operand) {
            _ if value.bits.len() != self.width(operand)? => Err(UNKNOWN),
            OpKind::Register => self.set_register(self.instruction.op_register(operand), value),
            _ => {
                let address = self.address()?;
                self.store(&address, value)
            }
        }
    }

    /// A sum or a difference that keeps track of a pointer in it.
    pub(super) fn moved(&mut self, a: &Value, b: &Value, is_down: bool) -> Value {
        let mut apply = |a: &[Bit], b: &[Bit]| match is_down {
            true => self.circuit.subtract(a, b, Bit::FALSE).0,
            false => self.circuit.add(a, b, Bit::FALSE).0,
        };
        let pointer = match (&a.pointer, &b.pointer) {
            (Some((region, offset)), _) => Some((*region, apply(offset, &b.bits))),
            (None, Some((region, offset))) if !is_down => Some((*region, apply(offset, &a.bits))),
            _ => None,
        };
        let bits = apply(&a.bits, &b.bits);
        Value { bits, pointer }
    }

    /// The address of the memory operand.
    pub(super) fn address(&mut self) -> Outcome<Value> {
        let instruction = self.instruction;
        let displacement = instruction.memory_displacement64();
        if instruction.memory_base() == Register::RIP {
            let (at, _) = self
                .image
                .at(displacement)
                .ok_or("names an address outside the library")?;
            let offset = displacement - self.image.segments[at].address;
            return Ok(Value::address(
                self.circuit,
                Region::Segment(at),
                offset.into(),
            ));
        }
        let mut address = Value::from(word::constant(displacement.into(), 64));
        let scale = instruction.memory_index_scale().ilog2() as usize;
        for (register, scale) in [
            (instruction.memory_base(), 0),
            (instruction.memory_index(), scale),
        ] {
            let mut part = match register {
                Register::None => continue,
                _ if register.is_gpr64() => self.register(register)?,
                _ => return Err(UNKNOWN),
            };
            if scale > 0 {
                part = [&word::constant(0, scale), &part.bits[..64 - scale]]
                    .concat()
                    .into();
            }
            address = self.moved(&address, &part, false);
        }
        Ok(address)
    }

    fn pointer(address: &Value) -> Outcome<&Pointer> {
        (address.pointer.as_ref())
            .ok_or("uses an address that is not in its state, inputs, stack or constants")
    }

    /// The blocks lie on multiples of 16, and so does the word above the return address.
    pub(super) fn require_alignment(&mut self) -> Outcome {
        if (0..self.instruction.op_count()).any(|it| self.instruction.op_kind(it) == OpKind::Memory)
        {
            let address = self.address()?;
            let (region, offset) = Self::pointer(&address)?;
            let start = match region {
                Region::State | Region::Inputs => 0,
                Region::Stack => 8,
                Region::Segment(at) => self.image.segments[*at].address.into(),
            };
            let is_aligned = self.circuit.equal(&offset[..4], &word::constant(-start, 4));
            self.fault("has a misaligned access", !is_aligned);
        }
        Ok(())
    }

    /// Each first byte that an access may have in a region, with its condition. Any other is a fault.
    fn starts(&mut self, offset: &[Bit], width: usize, size: usize) -> Outcome<Vec<(usize, Bit)>> {
        let count = (size + 1).saturating_sub(width / 8);
        let starts = match word::value(offset) {
            Some(only) => Vec::from_iter(usize::try_from(only).ok().filter(|it| *it < count)),
            None if size > 4096 => return Err("indexes a segment of more than 4,096 bytes"),
            None => Vec::from_iter(0..count),
        };
        let is_inside = self
            .circuit
            .less(offset, &word::constant(count as i128, 64), false);
        self.fault("goes outside its memory", !is_inside);
        // Inside the region, the low bits are all that there are.
        let low = (count.next_power_of_two().ilog2() as usize).max(1);
        let is_at = |it: usize| {
            (
                it,
                self.circuit
                    .equal(&offset[..low], &word::constant(it as i128, low)),
            )
        };
        Ok(Vec::from_iter(
            starts
                .into_iter()
                .map(is_at)
                .filter(|it| it.1 != Bit::FALSE),
        ))
    }

    fn stack_offset(&self, offset: &[Bit], width: usize) -> Outcome<i128> {
        let own = self.machine.stack_top()? - RED_ZONE..=-(width as i128 / 8);
        (word::value(offset).filter(|it| own.contains(it)))
            .ok_or("uses the stack elsewhere than at a fixed place in its own frame")
    }

    pub(super) fn load(&mut self, address: &Value, width: usize) -> Outcome<Value> {
        let (region, offset) = Self::pointer(address)?;
        let size = match *region {
            Region::State => self.machine.state.len() / 8,
            Region::Inputs => self.inputs.len() / 8,
            Region::Segment(at) if self.image.segments[at].is_writable => {
                return Err("reads memory that may change");
            }
            Region::Segment(at) => self.image.segments[at].bytes.len(),
            Region::Stack => {
                let first = self.stack_offset(offset, width)?;
                let bytes = (first..)
                    .take(width / 8)
                    .map(|at| self.machine.stack.get(&at).cloned());
                let bits = bytes
                    .flat_map(|it| it.unwrap_or_else(|| self.circuit.inputs(8)))
                    .collect();
                let pointer = self
                    .machine
                    .spills
                    .get(&first)
                    .filter(|_| width == 64)
                    .cloned();
                return Ok(Value { bits, pointer });
            }
        };
        let mut value = word::constant(0, width);
        for (start, is_there) in self.starts(offset, width, size)? {
            let bits: Word = match *region {
                Region::Segment(at) => (self.image.segments[at].bytes[start..start + width / 8]
                    .iter())
                .flat_map(|it| word::constant((*it).into(), 8))
                .collect(),
                Region::State => self.machine.state[8 * start..][..width].to_vec(),
                _ => self.inputs[8 * start..][..width].to_vec(),
            };
            value = self.circuit.select(is_there, &bits, &value);
        }
        Ok(value.into())
    }

    pub(super) fn store(&mut self, address: &Value, value: Value) -> Outcome {
        let ((region, offset), width) = (Self::pointer(address)?, value.bits.len());
        match region {
            Region::State => {
                for (start, is_there) in self.starts(offset, width, self.machine.state.len() / 8)? {
                    let old = &mut self.machine.state[8 * start..][..width];
                    let new = self.circuit.select(is_there, &value.bits, old);
                    old.copy_from_slice(&new);
                }
            }
            Region::Stack => {
                let first = self.stack_offset(offset, width)?;
                let touched = first - 7..first + width as i128 / 8;
                self.machine.spills.retain(|at, _| !touched.contains(at));
                self.machine
                    .spills
                    .extend(value.pointer.map(|it| (first, it)));
                (self.machine.stack)
                    .extend((first..).zip(value.bits.chunks(8).map(<[Bit]>::to_vec)));
            }
            Region::Inputs | Region::Segment(_) => {
                return Err("writes outside its state and its stack");
            }
        }
        Ok(())
    }
}
