//! The primitives of `src/model.rs`, made to execute. They have no bounds to dispatch on, so they
//! go by the names of types. Vectors are never freed.

#![allow(dead_code, clippy::extra_unused_type_parameters)]

use std::any::type_name;
use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop, transmute_copy};
use std::ptr;

use num_bigint::BigInt;

use crate::boxed::Box;
use crate::outcome::{Stop, stop};
use crate::vec::Vec;

macro_rules! patterns {
    ($($name:ident)*) => {$(
        pub struct $name<T>(u128, PhantomData<T>);

        impl<T> Copy for $name<T> {}

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}", value(wide(*self)))
            }
        }
    )*};
}

patterns!(Int Scalar Float);

#[derive(Clone, Copy)]
pub struct Bounded<const MAX: u128>(u128);

/// An index into `NUMBERS`.
#[derive(Clone, Copy)]
pub struct Wide(usize);

/// Laid out as a reference to a slice is.
pub struct Elements<T>(*mut [T]);

thread_local! {
    static NUMBERS: RefCell<std::vec::Vec<BigInt>> = const { RefCell::new(std::vec::Vec::new()) };
}

pub fn forget_numbers() {
    NUMBERS.with_borrow_mut(|numbers| numbers.clear());
}

fn number(value: impl Into<BigInt>) -> Wide {
    NUMBERS.with_borrow_mut(|numbers| {
        numbers.push(value.into());
        Wide(numbers.len() - 1)
    })
}

fn value(number: Wide) -> BigInt {
    NUMBERS.with_borrow(|numbers| numbers[number.0].clone())
}

fn demand(condition: bool, what: &str) {
    if !condition {
        stop(Stop::Fault(what.to_owned()))
    }
}

/// The primitive's name, or the limit of a `Bounded`.
fn innermost<T: ?Sized>() -> &'static str {
    let name = type_name::<T>().trim_end_matches('>');
    name.rsplit('<').next().unwrap_or(name)
}

fn range<T>() -> (BigInt, BigInt) {
    let name = innermost::<T>();
    let one = BigInt::from(1);
    match name {
        "bool" => (0.into(), one),
        "char" => (0.into(), 0x10_ffff.into()),
        _ if name.starts_with('u') => (0.into(), (one << bits::<T>()) - 1),
        _ if name.starts_with('i') => {
            (-(&one << (bits::<T>() - 1)), (one << (bits::<T>() - 1)) - 1)
        }
        _ => (0.into(), name.parse().unwrap()),
    }
}

pub fn wide<T>(value: T) -> Wide {
    let raw = unsafe {
        match size_of::<T>() {
            1 => transmute_copy::<T, u8>(&value).into(),
            2 => transmute_copy::<T, u16>(&value).into(),
            4 => transmute_copy::<T, u32>(&value).into(),
            8 => transmute_copy::<T, u64>(&value).into(),
            _ => transmute_copy::<T, u128>(&value),
        }
    };
    if innermost::<T>().starts_with('i') {
        let spare = 128 - bits::<T>();
        number((raw << spare).cast_signed() >> spare)
    } else {
        number(raw)
    }
}

pub fn exact<T>(number: Wide) -> T {
    let ((least, most), value) = (range::<T>(), value(number));
    demand(least <= value && value <= most, "`exact` out of range");
    let raw = u128::try_from(value & BigInt::from(u128::MAX)).unwrap();
    unsafe {
        match size_of::<T>() {
            1 => transmute_copy(&(raw as u8)),
            2 => transmute_copy(&(raw as u16)),
            4 => transmute_copy(&(raw as u32)),
            8 => transmute_copy(&(raw as u64)),
            _ => transmute_copy(&raw),
        }
    }
}

pub fn wrap<T>(wide: Wide) -> T {
    let (least, most) = range::<T>();
    exact(number(((value(wide) - &least) & (most - &least)) + least))
}

pub fn minimum<T>() -> Wide {
    number(range::<T>().0)
}

pub fn maximum<T>() -> Wide {
    number(range::<T>().1)
}

pub fn bits<T>() -> u32 {
    innermost::<T>()[1..].parse().unwrap_or(usize::BITS)
}

pub fn size_at_least<T>() -> Wide {
    number(size_of::<T>())
}

pub fn size_at_most<T>() -> Wide {
    number(size_of::<T>())
}

pub fn big_endian() -> bool {
    cfg!(target_endian = "big")
}

pub fn is_scalar<T: ?Sized>() -> bool {
    let name = type_name::<T>();
    let is_wrapped = name.contains("model::Int<") || name.contains("model::Scalar<");
    name.starts_with(char::is_alphabetic)
        && name.matches('<').count() == usize::from(is_wrapped)
        && !innermost::<T>().contains(':')
}

pub fn is_data<T>() -> bool {
    !mem::needs_drop::<T>() && !type_name::<T>().contains("&mut")
}

pub fn is_inert<T>() -> bool {
    !mem::needs_drop::<T>()
}

pub fn is_hashed_key<T>() -> bool {
    is_inert::<T>()
}

pub fn is_ordered_key<T>() -> bool {
    is_inert::<T>()
}

pub fn is_stateless<F>() -> bool {
    size_of::<F>() == 0
}

macro_rules! operators {
    ($($name:ident $operator:tt)*) => {$(
        pub fn $name(a: Wide, b: Wide) -> Wide {
            number(value(a) $operator value(b))
        }
    )*};
}

operators!(add + subtract - multiply * divide / remainder % and & or | xor ^);

fn shift_count(count: Wide) -> u8 {
    let count = exact(count);
    demand(count <= 128, "a shift by more than 128");
    count
}

pub fn shift_left(a: Wide, count: Wide) -> Wide {
    number(value(a) << shift_count(count))
}

pub fn shift_right(a: Wide, count: Wide) -> Wide {
    number(value(a) >> shift_count(count))
}

pub fn less(a: Wide, b: Wide) -> bool {
    value(a) < value(b)
}

pub fn at_most(a: Wide, b: Wide) -> bool {
    value(a) <= value(b)
}

pub fn equal(a: Wide, b: Wide) -> bool {
    value(a) == value(b)
}

pub fn panic(_cause: &'static str) -> ! {
    stop(Stop::Panic)
}

pub fn overflow_if(condition: bool) {
    if condition && cfg!(debug_assertions) {
        stop(Stop::Panic)
    }
}

pub fn assume(condition: bool) {
    demand(condition, "a false assumption")
}

pub fn arbitrary<T>() -> T {
    stop(Stop::Unknown)
}

pub fn unmodelled() -> ! {
    stop(Stop::Unknown)
}

/// The length of an array, or of the one that a reference points to.
fn array_length<T>() -> Option<usize> {
    type_name::<T>()
        .strip_suffix(']')?
        .rsplit_once("; ")?
        .1
        .parse()
        .ok()
}

pub fn reinterpret<A, B>(value: A) -> B {
    let is_reference = type_name::<A>().starts_with('&');
    let is_vector = |name: &str| {
        name.trim_start_matches("&mut ")
            .trim_start_matches('&')
            .starts_with(type_name::<Vec<()>>().trim_end_matches("()>"))
    };
    let value = ManuallyDrop::new(value);
    unsafe {
        let parts: *const [u8] = match (is_reference, array_length::<A>()) {
            (true, Some(count)) => ptr::slice_from_raw_parts(transmute_copy(&value), count),
            (false, Some(count)) => ptr::slice_from_raw_parts(
                std::boxed::Box::into_raw(std::boxed::Box::new(value)).cast(),
                count,
            ),
            (true, None) if is_vector(type_name::<A>()) => {
                *transmute_copy::<_, *const *const [u8]>(&value)
            }
            _ if size_of::<A>() == size_of::<&[u8]>() => transmute_copy(&value),
            _ => return transmute_copy(&value),
        };
        match array_length::<B>() {
            None => transmute_copy(&parts),
            Some(count) => {
                demand(count == parts.len(), "an array of another length");
                if is_reference {
                    transmute_copy(&parts.cast::<u8>())
                } else {
                    parts.cast::<B>().read()
                }
            }
        }
    }
}

pub fn read<T>(source: &T) -> T {
    unsafe { ptr::read(source) }
}

pub fn write<T>(target: &mut T, value: T) {
    unsafe { ptr::write(target, value) }
}

pub fn forget<T>(value: T) {
    mem::forget(value)
}

pub fn boxed<T>(_value: T) -> Box<T> {
    unmodelled()
}

pub fn in_box<T: ?Sized>(_value: &Box<T>) -> &T {
    unmodelled()
}

pub fn in_box_mut<T: ?Sized>(_value: &mut Box<T>) -> &mut T {
    unmodelled()
}

pub fn discriminant<T>(_value: &T) -> Wide {
    unmodelled()
}

pub fn length<T>(items: &[T]) -> usize {
    items.len()
}

pub fn element<T>(items: &[T], index: usize) -> &T {
    &items[index]
}

pub fn element_mut<'a, T>(items: &mut [T], index: usize) -> &'a mut T {
    unsafe { &mut *ptr::from_mut(&mut items[index]) }
}

pub fn part<T>(items: &[T], start: usize, length: usize) -> &[T] {
    &items[start..][..length]
}

pub fn part_mut<'a, T>(items: &mut [T], start: usize, length: usize) -> &'a mut [T] {
    unsafe { &mut *ptr::from_mut(&mut items[start..][..length]) }
}

pub fn write_all<T>(target: &mut [T], items: Vec<T>) {
    demand(target.len() == items.len(), "`write_all` of another length");
    for (place, item) in target.iter_mut().zip(items.as_slice()) {
        write(place, read(item));
    }
}

pub fn tabulate<T, F: Fn(usize) -> T>(length: usize, item: F) -> Vec<T> {
    let items: &mut [T] = (0..length).map(item).collect::<std::vec::Vec<T>>().leak();
    unsafe { transmute_copy(&items) }
}

pub fn assume_permuted<T>(old: &[T], new: &[T]) {
    assume(old.len() == new.len())
}

pub fn total<F: Fn(usize) -> Wide>(length: usize, term: F) -> Wide {
    (0..length).map(term).fold(number(0), add)
}

pub fn int<T>(value: T) -> Int<T> {
    exact(wide(value))
}

pub fn scalar<T>(value: T) -> Scalar<T> {
    exact(wide(value))
}
