#[orhalt::checks("policy.files.open")]
fn own() -> bool {
    true
}

#[orhalt::checks("policy.files.open", extra)]
fn further() -> bool {
    false
}

fn main() {}
