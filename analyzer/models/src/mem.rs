//! Moving values in and out of places.

use crate::model::{
    self, arbitrary, assume, at_most, equal, exact, read, size_at_least, size_at_most, wide, write,
};

pub fn replace<T>(target: &mut T, value: T) -> T {
    let old = read(target);
    write(target, value);
    old
}

pub fn swap<T>(a: &mut T, b: &mut T) {
    let old = replace(a, read(b));
    write(b, old);
}

pub fn take<T: Default>(target: &mut T) -> T {
    replace(target, T::default())
}

pub fn drop<T>(_value: T) {}

pub fn forget<T>(value: T) {
    model::forget(value)
}

pub fn size_of<T>() -> usize {
    if equal(size_at_least::<T>(), size_at_most::<T>()) {
        return exact(size_at_least::<T>());
    }
    let size = arbitrary();
    assume(at_most(size_at_least::<T>(), wide(size)) & at_most(wide(size), size_at_most::<T>()));
    size
}
