//! What `"noninterference"` needs of the runtime. None of it does anything when it runs.

/// Says that a value may be made public, although it depends on a secret, and returns it.
///
/// `"noninterference"` then compares only the runs that release the same value here. The report
/// lists each release.
///
/// ```
/// #[orhalt::satisfies("noninterference")]
/// fn is_right(#[req_var("pin", secret)] pin: u16, guess: u16) -> bool {
///     orhalt::declassify(pin == guess)
/// }
/// ```
#[inline(always)]
pub const fn declassify<T>(value: T) -> T {
    value
}

/// `#[derive(Secrets)]` implements it for each secret field. A struct is its own variant 0.
pub trait SecretField<const VARIANT: usize, const FIELD: usize> {}
