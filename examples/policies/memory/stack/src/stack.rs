//! A ring buffer used as a stack. It wraps around where it should overflow.

const CAPACITY: usize = 16;

#[derive(Default)]
pub struct Stack {
    items: [char; CAPACITY],
    depth: usize,
}

impl Stack {
    pub fn is_empty(&self) -> bool {
        self.depth == 0
    }

    pub fn is_full(&self) -> bool {
        self.depth >= CAPACITY
    }

    pub fn push(&mut self, item: char) {
        self.items[self.depth % CAPACITY] = item;
        self.depth = self.depth.wrapping_add(1);
    }

    pub fn pop(&mut self) -> char {
        self.depth = self.depth.wrapping_sub(1);
        self.items[self.depth % CAPACITY]
    }
}
