//! The entry values that the `extra` checkers of one call keep, on the caller's stack.

use core::borrow::Borrow;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};

use super::erased::Erased;
use super::registry::Extra;

/// A checker, and the position of one of its parameters.
#[derive(Clone, Copy)]
pub struct Tag(pub(super) &'static Extra, pub(super) usize);

/// Space that costs nothing until it is opened.
pub struct Room(MaybeUninit<Contents>);

// SAFETY: a room in use is a local of the annotated function, which matters only if that is
// `async`. It holds snapshots, which are `Send`, and clones of parameters, which the future holds
// too. So the future is `Send` only if they are. A shared reference gives no access to either.
unsafe impl Send for Room {}
unsafe impl Sync for Room {}
unsafe impl Send for Store<'_> {}
unsafe impl Sync for Store<'_> {}

type Next = Option<NonNull<Record<dyn Value>>>;

/// Values go on the heap once this is full.
type Bytes = MaybeUninit<[u128; 10]>;

struct Contents {
    first: &'static Extra,
    latest: Next,
    used: usize,
    bytes: Bytes,
}

struct Record<V: ?Sized> {
    earlier: Next,
    tag: Tag,
    #[cfg(feature = "alloc")]
    is_boxed: bool,
    value: V,
}

trait Value {
    fn erased(&self) -> Erased<'_>;
}

/// An `S` that its checker reads as an `R`.
struct ReadAs<S, R: ?Sized>(S, PhantomData<R>);

impl<S: Borrow<R>, R: ?Sized> Value for ReadAs<S, R> {
    fn erased(&self) -> Erased<'_> {
        Erased::new::<R>(self.0.borrow())
    }
}

impl Room {
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline]
    pub(super) fn open(&mut self, first: &'static Extra) -> Store<'_> {
        let contents = NonNull::from(&mut self.0).cast::<Contents>();
        let fields = contents.as_ptr();
        // SAFETY: these are in the room. Writing the whole would make a copy of the bytes too.
        unsafe {
            (&raw mut (*fields).first).write(first);
            (&raw mut (*fields).latest).write(None);
            (&raw mut (*fields).used).write(0);
        }
        Store(contents, PhantomData)
    }
}

/// An open [`Room`]. The pointer is raw because the records point into the same memory.
pub struct Store<'a>(NonNull<Contents>, PhantomData<&'a mut Room>);

/// A value does not fit, and there is no heap.
pub struct Full;

impl Store<'_> {
    /// The clause's first `extra` checker.
    #[inline]
    pub(super) fn first(&self) -> &'static Extra {
        // SAFETY: `open` initialised the contents, and the room is borrowed while `self` lives.
        unsafe { (*self.0.as_ptr()).first }
    }

    #[inline]
    pub(super) fn push<R, S>(&mut self, tag: Tag, value: S) -> Result<(), Full>
    where
        R: 'static + ?Sized,
        S: 'static + Borrow<R>,
    {
        let contents = self.0.as_ptr();
        // SAFETY: as in `first`, and `&mut self` makes the access exclusive.
        let (latest, used) = unsafe { (&mut (*contents).latest, &mut (*contents).used) };
        let align = align_of::<Record<ReadAs<S, R>>>();
        let start = used.next_multiple_of(align);
        let end = start + size_of::<Record<ReadAs<S, R>>>();
        let fits = align <= align_of::<Bytes>() && end <= size_of::<Bytes>();
        let record = Record {
            earlier: *latest,
            tag,
            #[cfg(feature = "alloc")]
            is_boxed: !fits,
            value: ReadAs::<S, R>(value, PhantomData),
        };
        let place: *mut Record<dyn Value> = if fits {
            *used = end;
            // SAFETY: `start..end` is inside the bytes, aligned, and after all earlier records.
            unsafe {
                let bytes = (&raw mut (*contents).bytes).cast::<u8>();
                let place = bytes.add(start).cast::<Record<ReadAs<S, R>>>();
                place.write(record);
                place
            }
        } else {
            #[cfg(not(feature = "alloc"))]
            return Err(Full);
            #[cfg(feature = "alloc")]
            alloc::boxed::Box::into_raw(alloc::boxed::Box::new(record))
        };
        *latest = NonNull::new(place);
        Ok(())
    }

    #[inline]
    pub(super) fn get(&self, tag: Tag) -> Option<Erased<'_>> {
        // SAFETY: as in `first`.
        let mut next = unsafe { (*self.0.as_ptr()).latest };
        loop {
            // SAFETY: a record lives until the store is dropped, and is not written again.
            let record = unsafe { next?.as_ref() };
            if ptr::eq(record.tag.0, tag.0) && record.tag.1 == tag.1 {
                return Some(record.value.erased());
            }
            next = record.earlier;
        }
    }
}

impl Drop for Store<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        // SAFETY: as in `first`. The records are not used again.
        unsafe {
            if let Some(latest) = (*self.0.as_ptr()).latest {
                free(latest);
            }
        }
    }
}

/// Drops a record and the earlier ones.
///
/// # Safety
///
/// `push` must have made it, and it must not be used again.
#[inline(never)]
unsafe fn free(record: NonNull<Record<dyn Value>>) {
    let mut next = Some(record);
    while let Some(record) = next {
        // SAFETY: each record is reached once, and freed as it was made.
        unsafe {
            next = record.as_ref().earlier;
            #[cfg(feature = "alloc")]
            if record.as_ref().is_boxed {
                drop(alloc::boxed::Box::from_raw(record.as_ptr()));
                continue;
            }
            record.drop_in_place();
        }
    }
}
