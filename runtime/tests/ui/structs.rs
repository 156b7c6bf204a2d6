use orhalt::{defines, satisfies};

#[defines("small")]
fn small(new_self: &Restricted) -> bool {
    new_self.0 < 10
}

#[satisfies("small")]
pub struct Restricted(pub(crate) u8);

#[satisfies("positive" = |new_self| new_self.count > 0)]
pub struct Open {
    pub count: u8,
}

#[satisfies("no_panic")]
struct Panicking;

#[satisfies("small")]
struct Another(u8);

#[satisfies("named" = |count| *count > 0)]
struct ByField {
    count: u8,
}

fn main() {}
