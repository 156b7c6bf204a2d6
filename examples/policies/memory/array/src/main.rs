//! Says how many words of each length its input has.

mod counts;

use std::io;

use counts::Counts;

fn add_one(counts: &mut Counts, index: usize) {
    let count = counts.get(index);
    counts.set(index, count.saturating_add(1));
}

/// Longer words are not counted.
fn tally(counts: &mut Counts, length: usize) {
    if length < counts.len() {
        add_one(counts, length);
    }
}

fn print(counts: &Counts) {
    for length in 1..counts.len() {
        println!("{length:>2} {}", counts.get(length));
    }
}

fn main() -> io::Result<()> {
    let mut counts = Counts::new(8);
    for word in io::read_to_string(io::stdin())?.split_whitespace() {
        tally(&mut counts, word.chars().count());
    }
    print(&counts);
    Ok(())
}
