//! Has no halt handler.

fn main() {
    orhalt::halt("by hand", 7);
}
