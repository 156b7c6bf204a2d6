//! Statics, wrapping numbers, more adaptors, keys and text. Each claim is beside a near one that fails.

use std::collections::{BTreeMap, HashMap};
use std::num::Wrapping;
use std::sync::atomic::{AtomicU8, Ordering};

use orhalt::satisfies;

static POWERS: [u8; 4] = [1, 2, 4, 8];
static STEPS: [u32; 4] = [1, 2, 0, 8];
static LIMITS: Limits = Limits { least: 1, names: &["a", "bc"] };
static LEVEL: AtomicU8 = AtomicU8::new(1);
static GAUGE: &AtomicU8 = &LEVEL;

pub struct Limits {
    least: u32,
    names: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

/// Its hash is its own, and may panic.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Odd(u8);

impl std::hash::Hash for Odd {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u8(100 / self.0)
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct HoldsOdd(Odd);

macro_rules! by_local_static {
    ($value:expr) => {{
        static OWN: u32 = $value;
        100 / OWN
    }};
}

//= static_table no_panic proved
#[satisfies("no_panic")]
pub fn static_table(i: u8) {
    let _ = 200 / POWERS[usize::from(i & 3)];
}

//= static_with_zero no_panic refuted
#[satisfies("no_panic")]
pub fn static_with_zero(i: u8) {
    let _ = 200 / STEPS[usize::from(i & 3)];
}

//= static_struct no_panic proved
#[satisfies("no_panic")]
pub fn static_struct() {
    assert!(LIMITS.least == 1 && LIMITS.names[1].len() == 2);
}

//= static_struct_overread no_panic refuted
#[satisfies("no_panic")]
pub fn static_struct_overread() {
    let _ = LIMITS.names[2];
}

//= static_atomic no_panic unproved
#[satisfies("no_panic")]
pub fn static_atomic() {
    let _ = 100 / LEVEL.load(Ordering::Relaxed);
}

//= static_atomic_behind_reference no_panic unproved
#[satisfies("no_panic")]
pub fn static_atomic_behind_reference() {
    let _ = 100 / GAUGE.load(Ordering::Relaxed);
}

//= statics_of_one_macro no_panic unproved
#[satisfies("no_panic")]
pub fn statics_of_one_macro() {
    let _ = (by_local_static!(1), by_local_static!(0));
}

//= wraps_around no_panic proved
#[satisfies("no_panic")]
pub fn wraps_around(mut a: Wrapping<u8>) {
    let old = a;
    a += 255;
    assert!(a + Wrapping(1) == old && (old << 8).0 == old.0);
}

//= wraps_upwards no_panic refuted
#[satisfies("no_panic")]
pub fn wraps_upwards(a: Wrapping<u8>) {
    assert!(a + Wrapping(1) > a);
}

//= wraps_a_division no_panic refuted
#[satisfies("no_panic")]
pub fn wraps_a_division(a: Wrapping<i8>) {
    let _ = Wrapping(i8::MIN) / a;
}

//= skips_zeros no_panic proved
#[satisfies("no_panic")]
pub fn skips_zeros(bytes: &[u8]) {
    assert!(bytes.iter().skip_while(|it| **it == 0).count() <= bytes.len());
    assert!(bytes.iter().skip_while(|it| **it == 0).next() != Some(&0));
}

//= skips_all_zeros no_panic refuted
#[satisfies("no_panic")]
pub fn skips_all_zeros(bytes: &[u8]) {
    assert!(bytes.iter().skip_while(|it| **it == 0).all(|it| *it != 0));
}

//= flattens_options no_panic proved
#[satisfies("no_panic")]
pub fn flattens_options(items: &[Option<u8>]) {
    assert!(items.iter().flatten().count() <= items.len());
}

//= flattens_to_as_many no_panic refuted
#[satisfies("no_panic")]
pub fn flattens_to_as_many(items: &[Option<u8>]) {
    assert!(items.iter().flatten().count() == items.len());
}

//= flattens_rows no_panic proved
#[satisfies("no_panic")]
pub fn flattens_rows(a: u8) {
    assert!([[1, 2], [a, 4]].iter().flatten().nth(2) == Some(&a));
}

//= flattens_rows_wrongly no_panic refuted
#[satisfies("no_panic")]
pub fn flattens_rows_wrongly(a: u8) {
    assert!([[1, 2], [a, 4]].iter().flatten().nth(1) == Some(&a));
}

//= sorts_by_first no_panic proved
#[satisfies("no_panic")]
pub fn sorts_by_first(pairs: &mut [(u32, u8)]) {
    pairs.sort_by_key(|it| it.0);
    assert!(pairs.windows(2).all(|it| it[0].0 <= it[1].0));
}

//= sorts_by_second no_panic unproved
#[satisfies("no_panic")]
pub fn sorts_by_second(pairs: &mut [(u32, u8)]) {
    pairs.sort_by_key(|it| it.1);
    assert!(pairs.windows(2).all(|it| it[0].0 <= it[1].0));
}

//= sorts_by_quotient no_panic refuted
#[satisfies("no_panic")]
pub fn sorts_by_quotient(bytes: &mut [u8]) {
    bytes.sort_by_key(|it| 100 / *it);
}

//= dedups_sorted no_panic proved
#[satisfies("no_panic")]
pub fn dedups_sorted(mut items: Vec<u32>) {
    items.sort();
    items.dedup();
    assert!(items.windows(2).all(|it| it[0] < it[1]));
}

//= dedups_unsorted no_panic refuted
#[satisfies("no_panic")]
pub fn dedups_unsorted(mut items: Vec<u32>) {
    items.dedup();
    assert!(items.windows(2).all(|it| it[0] < it[1]));
}

//= drains_some no_panic proved
#[satisfies("no_panic")]
pub fn drains_some(items: &mut Vec<u8>, count: usize) {
    let (old, count) = (items.len(), count.min(items.len()));
    items.drain(..count);
    assert!(items.len() == old - count);
}

//= drains_too_many no_panic refuted
#[satisfies("no_panic")]
pub fn drains_too_many(items: &mut Vec<u8>, count: usize) {
    items.drain(..count);
}

//= drains_into_vector no_panic proved
#[satisfies("no_panic")]
pub fn drains_into_vector(items: &mut Vec<u8>) {
    let old = items.len();
    let all: Vec<u8> = items.drain(..).collect();
    assert!(items.is_empty() && all.len() == old);
}

//= drains_in_loop no_panic proved
#[satisfies("no_panic")]
pub fn drains_in_loop(items: &mut Vec<u8>) {
    for _ in items.drain(..) {}
    assert!(items.is_empty());
}

//= drains_and_leaks no_panic refuted
#[satisfies("no_panic")]
pub fn drains_and_leaks(items: &mut Vec<u8>) {
    let old = items.len();
    std::mem::forget(items.drain(..0));
    assert!(items.len() == old);
}

//= drains_through_adaptor no_panic unproved
#[satisfies("no_panic")]
pub fn drains_through_adaptor(items: &mut Vec<u8>) {
    let _ = items.drain(..0).map(|it| it / 2).count();
    assert!(items.is_empty());
}

//= finds_by_name no_panic proved
#[satisfies("no_panic")]
pub fn finds_by_name(ages: &HashMap<String, u32>, name: &str) {
    let _ = ages.get(name).copied().unwrap_or(0);
}

//= finds_any_name no_panic refuted
#[satisfies("no_panic")]
pub fn finds_any_name(ages: &HashMap<String, u32>, name: &str) {
    let _ = ages[name];
}

//= counts_by_id no_panic proved
#[satisfies("no_panic")]
pub fn counts_by_id(counts: &mut HashMap<Id, u32>, id: Id) {
    let count = counts.entry(id).or_insert(0);
    *count = count.saturating_add(1);
    assert!(counts.contains_key(&id));
}

//= counts_by_other_id no_panic refuted
#[satisfies("no_panic")]
pub fn counts_by_other_id(counts: &mut HashMap<Id, u32>, id: Id) {
    counts.insert(id, 1);
    assert!(counts.contains_key(&Id(0)));
}

//= orders_odd_keys no_panic proved
#[satisfies("no_panic")]
pub fn orders_odd_keys(key: Odd) {
    BTreeMap::new().insert(key, 1);
}

//= hashes_odd_keys no_panic unproved
#[satisfies("no_panic")]
pub fn hashes_odd_keys(key: Odd) {
    HashMap::new().insert(key, 1);
}

//= hashes_odd_fields no_panic unproved
#[satisfies("no_panic")]
pub fn hashes_odd_fields(key: HoldsOdd) {
    HashMap::new().insert(key, 1);
}

//= counts_lines no_panic proved
#[satisfies("no_panic")]
pub fn counts_lines(text: &str) {
    assert!(text.lines().count() <= text.len());
}

//= has_a_line no_panic refuted
#[satisfies("no_panic")]
pub fn has_a_line(text: &str) {
    text.lines().next().unwrap();
}

//= has_no_empty_word no_panic proved
#[satisfies("no_panic")]
pub fn has_no_empty_word(text: &str) {
    assert!(text.split_whitespace().next().is_none_or(|it| !it.is_empty()));
    let _ = text.split_whitespace().count();
}

//= has_no_empty_line no_panic refuted
#[satisfies("no_panic")]
pub fn has_no_empty_line(text: &str) {
    assert!(text.lines().next().is_none_or(|it| !it.is_empty()));
}

//= splits_at_last no_panic proved
#[satisfies("no_panic")]
pub fn splits_at_last(text: &str) {
    assert!(text.rsplit_once(':').is_none_or(|(a, b)| a.len() + b.len() + 1 == text.len()));
}

//= splits_at_first no_panic refuted
#[satisfies("no_panic")]
pub fn splits_at_first(text: &str) {
    assert!(text.rfind(':') == text.find(':'));
}

//= lowers_in_place no_panic proved
#[satisfies("no_panic")]
pub fn lowers_in_place(text: &str) {
    assert!(text.to_ascii_lowercase().len() == text.len());
}

//= lowers_nothing no_panic refuted
#[satisfies("no_panic")]
pub fn lowers_nothing(text: &str) {
    assert!(text.to_ascii_lowercase() == text);
}
