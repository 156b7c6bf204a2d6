//! Sorts a list, and prints it.

fn main() {
    println!("{:?}", sort::sort(&[3, 4, 2, 1]));
}
