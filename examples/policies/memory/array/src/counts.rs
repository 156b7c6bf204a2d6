//! An array in a buffer that may be larger, so Rust's own bounds checks do not protect its end.

const CAPACITY: usize = 64;

pub struct Counts {
    buffer: [u32; CAPACITY],
    length: usize,
}

impl Counts {
    pub fn new(length: usize) -> Self {
        Self {
            buffer: [0; CAPACITY],
            length: length.min(CAPACITY),
        }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn get(&self, index: usize) -> u32 {
        self.buffer[index]
    }

    pub fn set(&mut self, index: usize, count: u32) {
        self.buffer[index] = count;
    }
}
