//! A sort whose correctness is part proved and part checked.
//!
//! Order is cheap to check and awkward to prove; being a permutation is the reverse. So
//! `sortedOrder` has a checker, `permutation` is proved from what `copy` and `swap` promise, and
//! `sort` follows from the two.

use orhalt::spec::permutation;
use orhalt::{checks, defines, requires, satisfies};

/// Returns the items in ascending order.
#[satisfies("sort", "sortedOrder", "permutation")]
#[req_var("lst!")]
pub fn sort(#[req_var("lst?")] input: &[i32]) -> Vec<i32> {
    let mut output = copy(input);
    for i in 0..output.len().saturating_sub(1) {
        for j in i..output.len() {
            if output[i] > output[j] {
                swap(&mut output, i, j);
            }
        }
    }
    output
}

/// The output is the input in ascending order.
#[defines("sort")]
fn sorts(#[req_var("lst?")] input: &[i32], #[req_var("lst!")] output: &[i32]) -> bool {
    ascending(output) && same_items(input, output)
}

/// The output is in ascending order.
#[checks("sortedOrder")]
fn ascending(#[req_var("lst!")] output: &[i32]) -> bool {
    output.windows(2).all(|pair| pair[0] <= pair[1])
}

/// The output has the items of the input, each as many times.
#[defines("permutation")]
fn same_items(#[req_var("lst?")] input: &[i32], #[req_var("lst!")] output: &[i32]) -> bool {
    permutation(input, output)
}

/// Returns the items in a new list.
#[satisfies("copied")]
pub fn copy(source: &[i32]) -> Vec<i32> {
    source.to_vec()
}

/// The copy equals its source.
#[defines("copied")]
fn copied(source: &[i32], result: &[i32]) -> bool {
    source == result
}

/// Exchanges the items at `i` and `j`.
#[requires("inBounds" = |items, i, j| *i < items.len() && *j < items.len())]
#[satisfies("exchanged", "itemsKept", "no_panic")]
#[expect(clippy::manual_swap, reason = "these writes are what is proved")]
pub fn swap(items: &mut [i32], i: usize, j: usize) {
    let held = items[i];
    items[i] = items[j];
    items[j] = held;
}

/// The two items have changed places, and no other has moved.
#[defines("exchanged")]
fn exchanged(old_items: &[i32], new_items: &[i32], i: usize, j: usize) -> bool {
    new_items.len() == old_items.len()
        && new_items[i] == old_items[j]
        && new_items[j] == old_items[i]
        && (0..old_items.len()).all(|k| k == i || k == j || new_items[k] == old_items[k])
}

/// No item is lost or added.
#[defines("itemsKept")]
fn items_kept(old_items: &[i32], new_items: &[i32]) -> bool {
    permutation(old_items, new_items)
}
