//! A sort that forgets the last item. It halts, though its caller tries to carry on.

use std::panic::catch_unwind;

use orhalt::satisfies;
use sort::{copy, swap};

#[satisfies("sort::sortedOrder")]
#[req_var("lst!")]
fn faulty_sort(input: &[i32]) -> Vec<i32> {
    let mut output = copy(input);
    let last = output.len().saturating_sub(1);
    for i in 0..last {
        // The fault: this should include `last`.
        for j in i..last {
            if output[i] > output[j] {
                swap(&mut output, i, j);
            }
        }
    }
    output
}

fn main() {
    match catch_unwind(|| faulty_sort(&[3, 4, 2, 1])) {
        Ok(output) => println!("{output:?}"),
        Err(_) => println!("carrying on"),
    }
}
