//! The primitives that models are written over. The prover gives them their meaning; their bodies
//! are never read or run.

use core::marker::PhantomData;

use crate::boxed::Box;
use crate::vec::Vec;

/// In a signature or an impl's header, matches any integer type and binds `T` to it.
pub struct Int<T>(PhantomData<T>);

/// Like [`Int`], but also matches `bool` and `char`.
pub struct Scalar<T>(PhantomData<T>);

/// Like [`Int`], but matches the floats. To [`wide`], [`exact`] and [`maximum`] a float is its rank
/// in the order of floats, where zero has rank zero and NaN comes just above infinity.
pub struct Float<T>(PhantomData<T>);

/// An integer from 0 to `MAX`, for a field whose range is an invariant of its type.
pub struct Bounded<const MAX: u128>(());

/// A mathematical integer. One that is kept in a field or across a loop's iterations must stay
/// within ±2^130.
pub struct Wide(());

/// Stands for the elements of a `Vec`, which the prover knows by name. It owns a `T`, or the
/// compiler would leave out the models' drops of a `Vec`.
pub struct Elements<T>(#[allow(dead_code)] T);

macro_rules! copy {
    ($([$($generics:tt)*] $ty:ty;)*) => {$(
        impl<$($generics)*> Copy for $ty {}
        impl<$($generics)*> Clone for $ty {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}

copy! {
    [T] Int<T>;
    [T] Scalar<T>;
    [T] Float<T>;
    [const MAX: u128] Bounded<MAX>;
    [] Wide;
}

macro_rules! primitives {
    ($($(#[$doc:meta])* fn $name:ident[$($generics:tt)*]($($input:tt)*) -> $output:ty;)*) => {$(
        $(#[$doc])*
        #[allow(unused_variables, clippy::extra_unused_type_parameters)]
        pub fn $name<$($generics)*>($($input)*) -> $output {
            unreachable!()
        }
    )*};
}

primitives! {
    /// The number that an integer, `bool`, `char` or [`Bounded`] stands for.
    fn wide[T](value: T) -> Wide;
    /// The value of `T` for a number that is known to be in its range.
    fn exact[T](number: Wide) -> T;
    /// The value of the integer type `T` with the number's low bits.
    fn wrap[T](number: Wide) -> T;
    /// The least value of an integer type or of `char`.
    fn minimum[T]() -> Wide;
    /// The greatest value of an integer type or of `char`.
    fn maximum[T]() -> Wide;
    /// The width of an integer type.
    fn bits[T]() -> u32;
    /// A lower bound on the size of `T` in bytes.
    fn size_at_least[T]() -> Wide;
    /// An upper bound on the size of `T` in bytes.
    fn size_at_most[T]() -> Wide;
    /// Whether the target stores the most significant byte first.
    fn big_endian[]() -> bool;
    /// Whether `T` is known to be an integer type, `bool` or `char`.
    fn is_scalar[T: ?Sized]() -> bool;
    /// Whether `T` is known to own no mutable reference and nothing with a `Drop` of a user's or an
    /// unknown one, so that to drop a value twice or never changes nothing.
    fn is_data[T]() -> bool;
    /// Whether `T` is known to own nothing with a `Drop` of a user's or an unknown one.
    fn is_inert[T]() -> bool;
    /// Whether `T` is known to be inert, and to have `PartialEq` and `Hash` as `derive` writes them.
    fn is_hashed_key[T]() -> bool;
    /// Whether `T` is known to be inert, and to have `PartialEq` and `Ord` as `derive` writes them.
    fn is_ordered_key[T]() -> bool;
    /// Whether `F` is known to be a function, or a closure that captures only shared references and
    /// never changes them, so that a call of a copy is as good as a call of the original.
    fn is_stateless[F]() -> bool;

    /// `a + b`.
    fn add[](a: Wide, b: Wide) -> Wide;
    /// `a - b`.
    fn subtract[](a: Wide, b: Wide) -> Wide;
    /// `a * b`.
    fn multiply[](a: Wide, b: Wide) -> Wide;
    /// `a / b`, rounded towards zero. `b` is known not to be zero.
    fn divide[](a: Wide, b: Wide) -> Wide;
    /// `a % b`, with the sign of `a`. `b` is known not to be zero.
    fn remainder[](a: Wide, b: Wide) -> Wide;
    /// `a & b` in two's complement.
    fn and[](a: Wide, b: Wide) -> Wide;
    /// `a | b` in two's complement.
    fn or[](a: Wide, b: Wide) -> Wide;
    /// `a ^ b` in two's complement.
    fn xor[](a: Wide, b: Wide) -> Wide;
    /// `a * 2^count`. `count` is known to be from 0 to 128.
    fn shift_left[](a: Wide, count: Wide) -> Wide;
    /// `a / 2^count`, rounded down. `count` is known to be from 0 to 128.
    fn shift_right[](a: Wide, count: Wide) -> Wide;
    /// `a < b`.
    fn less[](a: Wide, b: Wide) -> bool;
    /// `a <= b`.
    fn at_most[](a: Wide, b: Wide) -> bool;
    /// `a == b`.
    fn equal[](a: Wide, b: Wide) -> bool;

    /// Panics. The literal says why, for users: "`unwrap` on `None`".
    fn panic[](cause: &'static str) -> !;
    /// Overflows if the condition holds. That breaks `no_panic`, but in any profile it may return,
    /// so the model must go on as std does without overflow checks.
    fn overflow_if[](condition: bool) -> ();
    /// States what holds in every real execution. A false statement here makes proofs wrong.
    fn assume[](condition: bool) -> ();
    /// Any value of `T`, without effects or panics. No counterexample can pass through it.
    fn arbitrary[T]() -> T;
    /// Gives up, unless this point is plainly unreachable: the whole call then counts as unknown.
    fn unmodelled[]() -> !;

    /// The same value as another type. Arrays, slices, `Vec` and `str` (as bytes) are all one kind
    /// of value, and so are references to them. `Int<T>` and `T` are one type.
    fn reinterpret[A, B](value: A) -> B;
    /// A bitwise copy.
    fn read[T](source: &T) -> T;
    /// Overwrites the target without dropping what it held.
    fn write[T](target: &mut T, value: T) -> ();
    /// Takes the value without dropping it.
    fn forget[T](value: T) -> ();
    /// A box that holds the value. Reach into it with [`unbox`], [`in_box`] and [`in_box_mut`].
    fn boxed[T](value: T) -> Box<T>;
    /// What a box holds.
    fn unbox[T](value: Box<T>) -> T;
    /// A reference to what a box holds.
    fn in_box[T: ?Sized](value: &Box<T>) -> &T;
    /// A mutable reference to what a box holds.
    fn in_box_mut[T: ?Sized](value: &mut Box<T>) -> &mut T;
    /// The discriminant of an enum's value.
    fn discriminant[T](value: &T) -> Wide;

    /// The number of elements.
    fn length[T](items: &[T]) -> usize;
    /// The element at an index that is known to be in bounds.
    fn element[T](items: &[T], index: usize) -> &T;
    /// Like [`element`]. The model must not hand out one element twice.
    fn element_mut['a, T](items: &mut [T], index: usize) -> &'a mut T;
    /// The `length` elements from `start`, which are known to be in bounds.
    fn part[T](items: &[T], start: usize, length: usize) -> &[T];
    /// Like [`part`]. The model must not hand out one element twice.
    fn part_mut['a, T](items: &mut [T], start: usize, length: usize) -> &'a mut [T];
    /// Overwrites all elements with as many others, without dropping any.
    fn write_all[T](target: &mut [T], items: Vec<T>) -> ();
    /// The vector of `item(0)`, `item(1)` and so on. The prover needs no loop invariant for it.
    /// `item` may run users' code: a panic at any index is a panic, and an effect makes it give up.
    fn tabulate[T, F: Fn(usize) -> T](length: usize, item: F) -> Vec<T>;
    /// States that the second has the elements of the first, in some order.
    fn assume_permuted[T](old: &[T], new: &[T]) -> ();
    /// `term(0) + term(1) + ...`, with `length` terms, on the same terms as [`tabulate`].
    fn total[F: Fn(usize) -> Wide](length: usize, term: F) -> Wide;
}
