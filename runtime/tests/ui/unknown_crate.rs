#[orhalt::satisfies("nowhere::a")]
fn function() {}

fn main() {}
