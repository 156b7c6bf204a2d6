//! The "capacity overflow" panic. A failed allocation aborts, and so is neither panic nor return.

use crate::model::{
    Wide, add, arbitrary, assume, at_most, bits, exact, less, maximum, multiply, panic,
    size_at_least, size_at_most, wide,
};
use crate::support::bits::two_to;

fn is_too_large(count: Wide, size: Wide) -> bool {
    less(maximum::<isize>(), multiply(count, size))
}

/// Allocates exactly `count` elements.
pub fn allocate<T>(count: Wide) -> usize {
    if less(maximum::<usize>(), count)
        || is_too_large(count, size_at_least::<T>())
        || (is_too_large(count, size_at_most::<T>()) && arbitrary())
    {
        panic("capacity overflow")
    }
    exact(count)
}

/// Makes room for any number of further elements, and returns the number of all of them.
pub fn reserve<T>(length: usize, further: Wide) -> usize {
    let count = allocate::<T>(add(wide(length), further));
    // A vector that is too small doubles its capacity, which is unknown but below `count`.
    if bits::<usize>() < 64
        && is_too_large(multiply(wide(count), wide(2)), size_at_most::<T>())
        && arbitrary()
    {
        panic("capacity overflow")
    }
    count
}

/// Like [`reserve`], for further elements that are in memory already.
pub fn grow<T>(length: usize, further: usize) -> usize {
    if bits::<usize>() == 64 && less(wide(0), size_at_least::<T>()) {
        let count = add(wide(length), wide(further));
        // No machine can address 2^60 bytes.
        assume(at_most(multiply(count, size_at_least::<T>()), two_to(60)));
        exact(count)
    } else {
        reserve::<T>(length, wide(further))
    }
}
