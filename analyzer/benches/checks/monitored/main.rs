//! Usage: `monitored steps KIND STEPS` prints the nanoseconds and the allocations of the steps.
//! `monitored memory live|brief VALUES` prints the bytes that are held as values come and go.

mod orhalt_policies;

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicUsize = AtomicUsize::new(0);

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Relaxed);
        BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

macro_rules! functions {
    ($($name:ident $($clause:literal)?;)*) => {$(
        $(#[orhalt::requires($clause)])?
        #[inline(never)]
        fn $name(file: u64) -> u64 {
            file
        }
    )*};
}

functions! {
    unchecked;
    begin "policy.global.begin";
    end "policy.global.end";
    ask "policy.wide.ask";
    answer "policy.wide.answer";
    enter "policy.counted.enter";
    leave "policy.counted.leave";
    take "policy.threads.take";
    give "policy.threads.give";
    open "policy.values.open";
    close "policy.values.close";
}

type Function = fn(u64) -> u64;

fn steps(kind: &str, steps: u64) {
    let (first, second): (Function, Function) = black_box(match kind {
        "unchecked" => (unchecked, unchecked),
        "global" => (begin, end),
        "wide" => (ask, answer),
        "counted" => (enter, leave),
        "threads" => (take, give),
        "values" => (open, close),
        other => panic!("there is no kind `{other}`"),
    });
    // The first step starts the policy.
    second(first(0));
    let (before, start) = (ALLOCATIONS.load(Relaxed), Instant::now());
    for value in 0..steps / 2 {
        second(first(value));
    }
    let (time, allocations) = (start.elapsed(), ALLOCATIONS.load(Relaxed) - before);
    println!("{} {allocations}", time.as_nanos());
}

fn memory(is_brief: bool, values: u64) {
    let before = BYTES.load(Relaxed);
    let held = || BYTES.load(Relaxed) - before;
    if is_brief {
        let after_each = (0..values).map(|value| close(open(value))).map(|_| held());
        return println!("{}", after_each.max().unwrap());
    }
    (0..values).for_each(|value| _ = open(value));
    let (mut live, mut figures) = (values, [0; 4]);
    for (figure, left) in figures.iter_mut().zip([values, values / 10, values / 1000, 0]) {
        (left..live).for_each(|value| _ = close(value));
        (live, *figure) = (left, held());
    }
    println!("{}", figures.map(|it| it.to_string()).join(" "));
}

#[orhalt::requires("policy.global.main", "policy.wide.main")]
#[orhalt::requires("policy.threads.main", "policy.values.main")]
fn main() {
    let arguments = Vec::from_iter(std::env::args());
    let count = arguments[3].parse().unwrap();
    match &*arguments[1] {
        "steps" => steps(&arguments[2], count),
        _ => memory(arguments[2] == "brief", count),
    }
}
