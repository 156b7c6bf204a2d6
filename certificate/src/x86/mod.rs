//! Runs a function of x86-64 code on symbolic bits, along all its paths at once.
//!
//! It is called as `void step(void *state, const void *inputs)` under the System V convention. All
//! that the caller does not fix is an input of the circuit: the other registers, the flags, the
//! stack, the addresses, and what the manuals leave undefined. An error continues "the library".

mod arithmetic;
mod flow;
mod instructions;
mod machine;
mod memory;

use std::collections::BTreeMap;

use iced_x86::{Code, FlowControl, Instruction};

use crate::circuit::{Bit, Circuit};
use crate::image::Image;
use crate::word::Word;
use machine::Machine;

/// One instruction at work.
struct Run<'a, 'l> {
    circuit: &'a mut Circuit,
    image: &'a Image<'l>,
    inputs: &'a [Bit],
    instruction: &'a Instruction,
    machine: Machine,
    faults: &'a mut Vec<(String, Bit)>,
}

/// Continues a sentence about an instruction.
type Outcome<T = ()> = Result<T, &'static str>;

/// The state on return, and each thing that must never happen with the condition under which it does.
pub fn call(
    circuit: &mut Circuit,
    image: &Image<'_>,
    state: Word,
    inputs: &[Bit],
) -> Result<(Word, Vec<(String, Bit)>), String> {
    let instructions = flow::ordered(image)?;
    let positions = BTreeMap::from_iter(instructions.iter().map(Instruction::ip).zip(0..));
    let entry = Machine::on_entry(circuit, state);
    // The return is the position after the last instruction.
    let (mut waiting, mut faults) = (BTreeMap::from([(0, entry.clone())]), Vec::new());
    for (at, instruction) in instructions.iter().enumerate() {
        let Some(machine) = waiting.remove(&at) else {
            continue;
        };
        let faults = &mut faults;
        let mut run = Run {
            circuit,
            image,
            inputs,
            instruction,
            machine,
            faults,
        };
        let mut ways = run
            .ways(&entry)
            .map_err(|why| format!("has {}, which {why}", describe(instruction)))?;
        ways.retain(|(_, is_taken)| *is_taken != Bit::FALSE);
        let mut machine = Some(run.machine);
        while let Some((target, is_taken)) = ways.pop() {
            let own = if ways.is_empty() {
                machine.take()
            } else {
                machine.clone()
            };
            let Some(mut own) = own else { break };
            circuit.spend(if ways.is_empty() { 0 } else { own.size() });
            own.path = circuit.and(own.path, is_taken);
            let next = target.map_or(instructions.len(), |it| positions[&it]);
            if next <= at {
                faults.push((format!("loops at {}", describe(instruction)), own.path));
            } else if let Some(other) = waiting.remove(&next) {
                waiting.insert(next, own.merge(circuit, &other));
            } else {
                waiting.insert(next, own);
            }
        }
        if circuit.is_full() {
            return Err("has more code than can be checked".to_owned());
        }
    }
    let last = waiting
        .remove(&instructions.len())
        .ok_or("has code that never returns")?;
    faults.retain(|(_, condition)| *condition != Bit::FALSE);
    Ok((last.state, faults))
}

fn describe(instruction: &Instruction) -> String {
    let name = format!("{:?}", instruction.mnemonic()).to_lowercase();
    format!("`{name}` at {:#x}", instruction.ip())
}

impl Run<'_, '_> {
    /// Runs the instruction. Gives each address that may be next, or `None` for the return, with its
    /// condition.
    fn ways(&mut self, entry: &Machine) -> Outcome<Vec<(Option<u64>, Bit)>> {
        let (instruction, next) = (self.instruction, self.instruction.next_ip());
        let target = Some(instruction.near_branch_target());
        Ok(match instruction.flow_control() {
            FlowControl::Next => {
                self.execute()?;
                self.machine.settle_stack()?;
                vec![(Some(next), Bit::TRUE)]
            }
            _ if instruction.is_jmp_short_or_near() => vec![(target, Bit::TRUE)],
            _ if instruction.is_jcc_short_or_near() => {
                let is_taken = self.condition();
                vec![(target, is_taken), (Some(next), !is_taken)]
            }
            _ if instruction.code() == Code::Retnq => {
                let is_restored = self.machine.restores(self.circuit, entry);
                self.fault("returns with a callee-saved register changed", !is_restored);
                vec![(None, Bit::TRUE)]
            }
            // That is what a compiler leaves of a panic.
            _ if matches!(
                instruction.code(),
                Code::Ud2 | Code::Int3 | Code::Call_rel32_64
            ) =>
            {
                self.fault("traps, or calls a function", Bit::TRUE);
                Vec::new()
            }
            _ => return Err(UNKNOWN),
        })
    }

    fn fault(&mut self, what: &str, condition: Bit) {
        let condition = self.circuit.and(self.machine.path, condition);
        (self.faults).push((format!("{what}: {}", describe(self.instruction)), condition));
    }
}

const UNKNOWN: &str = "is not an instruction that the verifier knows";
