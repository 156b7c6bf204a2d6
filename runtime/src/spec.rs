//! Helpers for predicates that the standard library lacks. The prover knows what they mean.

/// Whether `a` and `b` hold the same items, each as many times, in any order.
///
/// Takes quadratic time and does not allocate.
///
/// ```
/// use orhalt::spec::permutation;
///
/// assert!(permutation(&[1, 2, 2], &[2, 1, 2]));
/// assert!(!permutation(&[1, 2, 2], &[1, 1, 2]));
/// assert!(!permutation(&[1], &[1, 2]));
/// assert!(!permutation(&[f64::NAN], &[0.0]));
/// ```
pub fn permutation<T: PartialEq>(a: &[T], b: &[T]) -> bool {
    let count = |items: &[T], item: &T| items.iter().filter(|other| *other == item).count();
    a.len() == b.len()
        && a.iter().all(|item| {
            // An item that equals nothing, such as a NaN, has no partner in `b`.
            let partners = count(b, item);
            partners > 0 && partners == count(a, item)
        })
}

/// Whether `conclusion` holds or `premise` does not. Both are evaluated, as for any call.
///
/// ```
/// use orhalt::spec::implies;
///
/// assert!(implies(false, false));
/// assert!(!implies(true, false));
/// ```
#[inline]
pub const fn implies(premise: bool, conclusion: bool) -> bool {
    !premise || conclusion
}
