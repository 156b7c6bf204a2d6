//! Machine code in executable memory, and the blocks that it is called with.

use std::io;

use memmap2::{Mmap, MmapMut};
use orhalt_certificate::Policy;
use orhalt_certificate::image::Image;
use orhalt_certificate::policy::{Block, LARGEST_BLOCK, Variable};

pub struct Code {
    memory: Mmap,
    entry: usize,
}

/// A block of any size that a policy can ask for, aligned as the verifier takes it to be.
#[derive(Clone)]
#[repr(C, align(16))]
pub struct Memory(pub [u8; LARGEST_BLOCK]);

impl Code {
    /// The writable segments are left out, as verified code never touches them.
    pub fn new(image: &Image<'_>) -> io::Result<Self> {
        let segments = image.segments.iter().filter(|it| !it.is_writable);
        let mut memory =
            MmapMut::map_anon(segments.clone().map(|it| it.end()).max().unwrap_or(1) as usize)?;
        for segment in segments {
            memory[segment.address as usize..segment.end() as usize].copy_from_slice(segment.bytes);
        }
        let (memory, entry) = (memory.make_exec()?, image.entry as usize);
        Ok(Self { memory, entry })
    }

    /// # Safety
    ///
    /// On these blocks the code must keep to the System V convention, touch no other memory than
    /// they, its stack and its constants, and return.
    pub unsafe fn call(&self, state: &mut Memory, inputs: &Memory) {
        type Step = unsafe extern "sysv64" fn(*mut Memory, *const Memory);
        // SAFETY: the entry lies in the mapping, which is executable, and the caller vouches for it.
        unsafe {
            std::mem::transmute::<*const u8, Step>(self.memory[self.entry..].as_ptr())(
                state, inputs,
            )
        }
    }
}

impl Memory {
    /// `values` has each of the policy's variables.
    pub fn holding(policy: &Policy, block: Block, values: &[i128]) -> Self {
        let mut memory = Self([0; LARGEST_BLOCK]);
        for at in policy.within(block) {
            let Variable { offset, bytes, .. } = policy.variables[at];
            memory.0[offset..][..bytes].copy_from_slice(&values[at].to_le_bytes()[..bytes]);
        }
        memory
    }

    pub fn read(&self, variable: &Variable) -> i128 {
        let bytes = &self.0[variable.offset..][..variable.bytes];
        let is_negative = variable.is_signed && bytes[bytes.len() - 1] >= 0x80;
        (bytes.iter()).rfold(-i128::from(is_negative), |value, byte| {
            value << 8 | i128::from(*byte)
        })
    }
}
