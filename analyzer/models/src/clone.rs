//! `Clone`. The impls for numbers, `bool` and `char` are beside their patterns in `model.rs`.

pub trait Clone: Sized {
    fn clone(&self) -> Self;

    fn clone_from(&mut self, source: &Self) {
        *self = source.clone();
    }
}

impl<T: ?Sized> Clone for &T {
    fn clone(&self) -> Self {
        self
    }
}

macro_rules! tuples {
    ($(($($name:ident $index:tt)*))*) => {$(
        impl<$($name: Clone),*> Clone for ($($name,)*) {
            fn clone(&self) -> Self {
                ($(Clone::clone(&self.$index),)*)
            }
        }
    )*};
}

impl Clone for () {
    fn clone(&self) {}
}

tuples!((A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3));
