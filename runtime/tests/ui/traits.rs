use orhalt::{checks, inherit, satisfies, satisfies as ensures};

trait Plain {
    #[satisfies("small" = |count| *count < 10)]
    fn unknown_variable(&self, n: u8);

    #[checks("large")]
    fn predicate(n: u8) -> bool;
}

#[inherit]
trait Checked {
    fn read(&self) {}
}

impl Checked for u8 {}

trait Unchecked {}

#[inherit]
impl Unchecked for u8 {}

macro_rules! read {
    () => {
        fn read(&self) {}
    };
}

#[inherit]
impl Checked for u16 {
    read!();
}

#[inherit]
trait Renamed {
    #[ensures("never" = || false)]
    fn run(&self) {}
}

#[inherit]
struct NoTrait;

fn main() {}
