//! Decodes the instructions that the entry leads to, and orders them.

use std::collections::BTreeSet;

use iced_x86::{Decoder, DecoderOptions, FlowControl, Instruction, Register};

use super::describe;
use crate::image::Image;

const MOST_INSTRUCTIONS: usize = 10_000;

/// The entry comes first. Each other comes after all that lead to it, but for a jump that closes a
/// cycle.
pub fn ordered(image: &Image<'_>) -> Result<Vec<Instruction>, String> {
    let entry = decode(image, image.entry)?;
    let (mut seen, mut order) = (BTreeSet::from([image.entry]), Vec::new());
    let mut open = vec![(entry, successors(&entry))];
    while let Some((instruction, rest)) = open.last_mut() {
        match rest.pop() {
            None => {
                order.push(*instruction);
                open.pop();
            }
            Some(address) if seen.insert(address) => {
                let next = decode(image, address)?;
                open.push((next, successors(&next)));
            }
            Some(_) => {}
        }
        if seen.len() > MOST_INSTRUCTIONS {
            return Err("has more than the limit of 10,000 instructions".to_owned());
        }
    }
    order.reverse();
    Ok(order)
}

fn successors(instruction: &Instruction) -> Vec<u64> {
    let (next, target) = (instruction.next_ip(), instruction.near_branch_target());
    match instruction.flow_control() {
        FlowControl::Next => vec![next],
        _ if instruction.is_jmp_short_or_near() => vec![target],
        _ if instruction.is_jcc_short_or_near() => vec![next, target],
        _ => Vec::new(),
    }
}

fn decode(image: &Image<'_>, address: u64) -> Result<Instruction, String> {
    let code = image
        .at(address)
        .filter(|(at, _)| image.segments[*at].is_code);
    let (_, bytes) = code.ok_or(format!("goes to {address:#x}, which is outside its code"))?;
    let [intel, amd] = [DecoderOptions::NONE, DecoderOptions::AMD]
        .map(|options| Decoder::with_ip(64, bytes, address, options).decode());
    if intel.is_invalid() || intel != amd {
        return Err(format!(
            "has bytes at {address:#x} that are no instruction that the verifier knows"
        ));
    }
    let is_local = matches!(intel.segment_prefix(), Register::FS | Register::GS);
    if is_local || intel.has_lock_prefix() || intel.has_rep_prefix() || intel.has_repne_prefix() {
        return Err(format!(
            "has {} with a prefix that is not allowed",
            describe(&intel)
        ));
    }
    Ok(intel)
}
