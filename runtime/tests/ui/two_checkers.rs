#[orhalt::checks("a")]
fn first() -> bool {
    true
}

#[orhalt::checks("a")]
fn second() -> bool {
    true
}

fn main() {}
