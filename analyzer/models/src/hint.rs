//! Hints to the compiler, which mean nothing.

pub fn black_box<T>(value: T) -> T {
    value
}

pub fn must_use<T>(value: T) -> T {
    value
}

pub fn spin_loop() {}
