//! Usage: `checks VARIANT CASE CALLS`. Makes the calls, and prints the nanoseconds that they took.

mod variants;

use std::hint::black_box;
use std::time::Instant;

use variants::Variant;

#[inline(never)]
fn call_scalar(variant: &Variant, calls: u32) {
    let scalar = black_box(variant.scalar);
    for at in 0..calls {
        black_box(scalar(at, 1000));
    }
}

fn main() {
    let arguments = Vec::from_iter(std::env::args());
    let mut variants = variants::ALL.iter();
    let variant = variants.find(|it| it.name == arguments[1]).unwrap();
    let (variant, calls) = (black_box(variant), arguments[3].parse().unwrap());
    let mut items = Vec::from_iter(0..1000);
    let start = Instant::now();
    match &*arguments[2] {
        "scalar" => call_scalar(variant, calls),
        "slice" => (0..calls).for_each(|_| (variant.slice)(&mut items)),
        "loop" => (0..calls / 1000).for_each(|_| _ = black_box((variant.hot_loop)(&items))),
        "threads" => std::thread::scope(|scope| {
            scope.spawn(|| call_scalar(variant, calls / 2));
            call_scalar(variant, calls / 2);
        }),
        other => panic!("there is no case `{other}`"),
    }
    println!("{}", start.elapsed().as_nanos());
}
