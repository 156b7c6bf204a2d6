//! Finds the `extra` checkers of an obligation, once, with no lock and no allocation.
//!
//! Only atomic loads and stores are used, which is all that some microcontrollers have.

use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering};

use super::store::Store;
use crate::site::Site;
use crate::variable::Lookup;

/// A `#[checks(.., extra)]`.
pub struct Extra {
    /// The identity of its obligation.
    pub obligation: u128,
    pub function: &'static str,
    pub takes_snapshots: bool,
    /// Keeps the entry values that the checker wants.
    pub enter: fn(&'static Site, &dyn Lookup, &mut Store<'_>),
    pub run: fn(&'static Site, &dyn Lookup, Option<&Store<'_>>),
    /// The next checker of the same obligation.
    pub next: Link,
}

impl Extra {
    /// Visits this checker and those after it.
    #[inline]
    pub(super) fn for_each(&'static self, mut visit: impl FnMut(&'static Self)) {
        let mut next = Some(self);
        while let Some(extra) = next {
            visit(extra);
            next = extra.next.get();
        }
    }

    /// Checkers run in this order, which does not depend on the linker unless two share a path.
    fn rank(&self) -> (&str, *const Self) {
        (self.function, self)
    }
}

/// An `Option<&'static Extra>` that threads may set at once.
pub struct Link(AtomicPtr<Extra>);

impl Link {
    pub const fn end() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    #[inline]
    fn get(&self) -> Option<&'static Extra> {
        // SAFETY: the pointer is null, or was made from a `&'static Extra`.
        unsafe { self.0.load(Ordering::Acquire).as_ref() }
    }

    fn set(&self, extra: Option<&'static Extra>) {
        let pointer = extra.map_or(ptr::null(), ptr::from_ref);
        self.0.store(pointer.cast_mut(), Ordering::Release);
    }
}

/// An item of the registry.
pub struct Registered(pub &'static Extra);

#[cfg(feature = "std")]
inventory::collect!(Registered);

/// inventory needs the C start-up code, which firmware does not have.
#[cfg(not(feature = "std"))]
#[linkme::distributed_slice]
pub static REGISTERED: [Registered];

fn registered() -> impl Iterator<Item = &'static Extra> {
    #[cfg(feature = "std")]
    let all = inventory::iter::<Registered>.into_iter();
    #[cfg(not(feature = "std"))]
    let all = REGISTERED.iter();
    all.map(|registered| registered.0)
}

/// Adds a `static` of the type [`Extra`] to the registry.
#[cfg(feature = "std")]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($extra:ident) => {
        $crate::__private::inventory::submit!($crate::__private::Registered(&$extra));
    };
}

#[cfg(not(feature = "std"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($extra:ident) => {
        #[$crate::__private::linkme::distributed_slice($crate::__private::REGISTERED)]
        #[linkme(crate = $crate::__private::linkme)]
        static __REGISTERED: $crate::__private::Registered = $crate::__private::Registered(&$extra);
    };
}

/// The `extra` checkers of one obligation. Each declaration has a `static` of this type.
pub struct Extras {
    obligation: u128,
    first: Link,
}

/// Stands first until the registry has been searched.
static UNKNOWN: Extra = Extra {
    obligation: 0,
    function: "",
    takes_snapshots: false,
    enter: |_, _, _| {},
    run: |_, _, _| {},
    // So `Extras::only` never returns it.
    next: Link(AtomicPtr::new((&raw const UNKNOWN).cast_mut())),
};

impl Extras {
    pub const fn new(obligation: u128) -> Self {
        let first = Link(AtomicPtr::new(ptr::from_ref(&UNKNOWN).cast_mut()));
        Self { obligation, first }
    }

    /// False once it is known that there are none, so that the usual call costs one load.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn may_exist(&self) -> bool {
        !self.first.0.load(Ordering::Relaxed).is_null()
    }

    #[inline]
    pub(super) fn first(&self) -> Option<&'static Extra> {
        match self.first.get() {
            Some(first) if ptr::eq(first, &UNKNOWN) => self.search(),
            known => known,
        }
    }

    /// The checker, if it is known that there is just one.
    #[inline]
    pub(super) fn only(&self) -> Option<&'static Extra> {
        self.first.get().filter(|first| first.next.get().is_none())
    }

    /// Threads that search at once all store the same links.
    #[cold]
    fn search(&self) -> Option<&'static Extra> {
        let own = || registered().filter(|extra| extra.obligation == self.obligation);
        for extra in own() {
            let later = own().filter(|other| other.rank() > extra.rank());
            extra.next.set(later.min_by_key(|other| other.rank()));
        }
        let first = own().min_by_key(|extra| extra.rank());
        self.first.set(first);
        first
    }
}
