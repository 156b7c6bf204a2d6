//! The registers, and after them the stack. An access past the end of either lands in the other.

pub const REGISTERS: usize = 4;
const CELLS: usize = 12;

#[derive(Default)]
pub struct Memory {
    cells: [i64; CELLS],
    depth: usize,
}

impl Memory {
    pub fn load(&self, register: usize) -> i64 {
        self.cells[register % CELLS]
    }

    pub fn store(&mut self, register: usize, value: i64) {
        self.cells[register % CELLS] = value;
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn room(&self) -> usize {
        (CELLS - REGISTERS).saturating_sub(self.depth)
    }

    pub fn push(&mut self, value: i64) {
        self.cells[self.top()] = value;
        self.depth = self.depth.wrapping_add(1);
    }

    pub fn pop(&mut self) -> i64 {
        self.depth = self.depth.wrapping_sub(1);
        self.cells[self.top()]
    }

    fn top(&self) -> usize {
        REGISTERS.wrapping_add(self.depth) % CELLS
    }
}
