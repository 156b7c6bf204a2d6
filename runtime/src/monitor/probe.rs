//! What a probe calls. A probe shows a trigger to static analysis, and never runs.

/// The next argument of the event.
pub fn argument<T: ?Sized>(_value: &T) {}

/// The next fact about the arguments.
pub fn fact(_holds: bool) {}

/// The event happens.
pub fn event() {}
