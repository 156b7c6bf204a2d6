use orhalt::{checks, requires, satisfies};

#[satisfies("no_panic", "small" = |result| *result <= 1000)]
pub fn limit(a: u32, b: u32) -> u32 {
    if a < b && b - a < 1000 { b - a } else { 0 }
}

#[satisfies("no_panic")]
pub fn scaled(a: u32, b: u32, c: u16) -> u32 {
    (limit(a, b) + 1) * c as u32 / (limit(b, a) + 1)
}

#[requires("ordered" = |low, high| low <= high)]
#[satisfies("no_panic", "inside" = |low, high, result| low <= result && result <= high)]
pub fn middle(low: u64, high: u64) -> u64 {
    low + (high - low) / 2
}

#[satisfies("no_panic", "bounded" = |items, result| *result <= items.len())]
pub fn zeros(items: &[u8]) -> usize {
    let mut count = 0;
    for item in items {
        if *item == 0 {
            count += 1;
        }
    }
    count
}

#[satisfies("no_panic", "even" = |result| *result % 2 == 0)]
pub fn process() -> u32 {
    std::process::id()
}

#[satisfies("odd" = |result| *result % 2 == 1)]
pub fn after_process() -> u32 {
    process() + 1
}

#[satisfies("zero" = |result| *result == 0)]
pub fn ping(n: u8) -> u8 {
    if n == 0 { n } else { pong(n - 1) }
}

#[satisfies("zero" = |result| *result == 0)]
pub fn pong(n: u8) -> u8 {
    if n == 0 { n } else { ping(n - 1) }
}

#[satisfies("no_panic")]
pub fn next(count: Option<u8>) -> u8 {
    count.map_or(0, |count| count + 1)
}

#[checks("forgotten")]
fn forgotten(result: &u8) -> bool {
    *result > 0
}
