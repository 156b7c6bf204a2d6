//! The methods of `bool`.

pub fn then<T, F: FnOnce() -> T>(condition: bool, make: F) -> Option<T> {
    if condition { Some(make()) } else { None }
}

pub fn then_some<T>(condition: bool, value: T) -> Option<T> {
    if condition { Some(value) } else { None }
}
