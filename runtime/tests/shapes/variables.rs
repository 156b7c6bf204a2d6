//! Predicates receive the right values, for each kind of variable and shape of function.

#![forbid(unsafe_code)]

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;
use std::pin::Pin;

use orhalt::{checks, defines, req_var, requires, satisfies};

#[checks("grew")]
fn grew<T: PartialEq>(old_items: &[T], new_items: &[T]) -> bool {
    new_items.len() == old_items.len() + 1 && new_items.starts_with(old_items)
}

#[satisfies("grew")]
fn push<T: Clone + PartialEq>(items: &mut Vec<T>, item: T, good: bool) {
    items.insert(if good { items.len() } else { 0 }, item);
}

case!(generic_and_borrowed, "grew", |good| {
    let text = String::from("ab");
    push(&mut vec![&text[..1]], &text[1..], good)
});

#[checks("shorter")]
fn shorter(old_text: &str, result: Option<&str>) -> bool {
    result.is_some_and(|rest| rest.len() < old_text.len())
}

#[satisfies("shorter")]
fn rest(mut text: &str, good: bool) -> Option<&str> {
    text = text.get(usize::from(good)..)?;
    Some(text)
}

case!(reassigned_shared_reference, "shorter", |good| rest(
    "ab", good
));

#[satisfies("upper" = |old_text, new_text| new_text == old_text.to_uppercase())]
fn shout(text: &mut str, good: bool) {
    if good {
        text.make_ascii_uppercase();
    }
}

case!(mutable_str, "upper", |good| shout(
    &mut String::from("a"),
    good
));

#[satisfies("zeroed" = |new_items| new_items.iter().all(|item| *item == 0))]
fn zero(mut items: &mut [u8], good: bool) {
    while let [first, rest @ ..] = items {
        *first = u8::from(!good);
        items = rest;
    }
}

case!(reassigned_mutable_reference, "zeroed", |good| zero(
    &mut [1, 2],
    good
));

#[satisfies("counted" = |n, result| n == result)]
fn count_down(mut n: u32, good: bool) -> u32 {
    let mut steps = 0;
    while n > 0 {
        n -= 1;
        steps += u32::from(good);
    }
    steps
}

case!(by_value_means_on_entry, "counted", |good| count_down(
    3, good
));

#[req_var("sum!")]
#[satisfies("summed" = |#[req_var("pair?")] (a, b): (u8, u8), #[req_var("sum!")] sum| a + b == *sum)]
fn add(#[req_var("pair?", redact)] (a, b): (u8, u8), result: bool) -> u8 {
    a + b * u8::from(result)
}

case!(renamed_and_patterns, "summed", |good| add((1, 2), good));

#[checks("ticked")]
fn ticked(
    #[req_var("clock", snapshot = Cell::get)] before: u32,
    #[req_var("clock'")] after: &Cell<u32>,
) -> bool {
    after.get() == before + 1
}

#[satisfies("ticked")]
fn tick(#[req_var("clock", output)] clock: &Cell<u32>, good: bool) {
    clock.set(clock.get() + u32::from(good));
}

case!(output_with_a_path_snapshot, "ticked", |good| tick(
    &Cell::new(4),
    good
));

#[checks("ticked_wide")]
fn ticked_wide(#[req_var("clock", snapshot = Cell::get)] before: u64) -> bool {
    before < 100
}

#[satisfies("ticked_wide")]
fn tick_narrow(clock: &Cell<u32>) {
    clock.set(0);
}

#[orhalt::test(halts = "ticked_wide")]
fn a_path_snapshot_of_the_wrong_type_halts() {
    tick_narrow(&Cell::new(0));
}

pub struct Token(u8);

#[checks("one_fewer")]
fn one_fewer<T>(
    #[req_var("tokens", snapshot = |tokens: &[T]| tokens.len())] before: usize,
    new_tokens: &[T],
) -> bool {
    new_tokens.len() + 1 == before
}

#[checks("top_taken")]
fn top_taken(
    #[req_var("tokens", snapshot = numbers)] before: &[u8],
    result: &Option<Token>,
) -> bool {
    before.last() == result.as_ref().map(|token| &token.0)
}

fn numbers(tokens: &[Token]) -> Vec<u8> {
    tokens.iter().map(|token| token.0).collect()
}

#[defines("needs_no_clone")]
fn needs_no_clone(old_tokens: &[Token], new_tokens: &[Token]) -> bool {
    old_tokens.len() >= new_tokens.len()
}

#[satisfies("one_fewer", "top_taken", "needs_no_clone")]
#[satisfies("shrank" = |#[req_var("tokens", snapshot = Vec::len)] n: usize, new_tokens| new_tokens.len() < n)]
#[requires("some" = |#[req_var("tokens", snapshot = |all| all.len())] n: usize| n > 0)]
fn take(tokens: &mut Vec<Token>, good: bool) -> Option<Token> {
    Some(tokens.remove(usize::from(good)))
}

case!(
    snapshots_of_what_cannot_be_cloned,
    "top_taken",
    |good| take(&mut vec![Token(1), Token(2)], good)
);

fn is_ascending<T: Ord>(items: &[T]) -> bool {
    items.is_sorted()
}

fn is_short(items: &[u8], _: bool) -> bool {
    items.len() < 4
}

#[requires("short" = is_short)]
#[satisfies("ascending" = is_ascending)]
fn sorted(mut items: Vec<u8>, good: bool) -> Vec<u8> {
    if good {
        items.sort_unstable();
    }
    items
}

case!(path_on_exit, "ascending", |good| sorted(vec![2, 1], good));
case!(path_on_entry, "short", |good| sorted(
    vec![0; if good { 3 } else { 4 }],
    true
));

#[checks("printed")]
fn printed(value: &impl Display, result: &str) -> bool {
    value.to_string() == result
}

#[satisfies("printed")]
fn print(value: impl Display + Copy, good: bool) -> Cow<'static, str> {
    if good {
        value.to_string().into()
    } else {
        "".into()
    }
}

case!(impl_trait_argument, "printed", |good| print(5, good));

#[checks("three_left")]
fn three_left<I: ExactSizeIterator>(result: &I) -> bool {
    result.len() == 3
}

#[satisfies("three_left")]
fn items(items: &[u8], good: bool) -> impl ExactSizeIterator<Item = &u8> {
    items.iter().skip(usize::from(good))
}

case!(impl_trait_result, "three_left", |good| items(&[0; 4], good));

#[checks("raises")]
fn raises(result: &impl Fn(&u8) -> u8) -> bool {
    result(&1) > 1
}

#[satisfies("raises")]
fn adder(good: bool) -> impl Fn(&u8) -> u8 {
    move |x: &u8| x.saturating_add(u8::from(good))
}

case!(returned_closure, "raises", |good| adder(good)(&0));

#[satisfies("shown" = |result| result.to_string() == "1")]
fn boxed(good: bool) -> Box<dyn Display> {
    if good {
        return Box::new(1);
    }
    Box::new("two")
}

case!(returns_coerce, "shown", |good| boxed(good));

const LIMIT: u8 = 5;

#[requires("under" = |x| *x < LIMIT)]
fn shadowing(x: u8) -> u8 {
    const LIMIT: u8 = 200;
    x.min(LIMIT)
}

case!(the_body_cannot_shadow_a_checker, "under", |good| shadowing(
    if good { 4 } else { 5 }
));

#[derive(Clone)]
pub struct Counter<'a> {
    name: &'a str,
    count: u32,
}

fn counter(good: bool) -> Counter<'static> {
    let count = u32::from(good);
    Counter { name: "c", count }
}

#[checks("doubled")]
fn doubled(old_self: &Counter, new_self: &Counter) -> bool {
    new_self.count > old_self.count && new_self.name == old_self.name
}

impl Counter<'_> {
    #[satisfies("doubled")]
    fn double(&mut self) -> &'static str {
        self.count *= 2;
        "done"
    }

    #[satisfies("positive" = |old_self, result| *result > 0 && *result == old_self.count)]
    fn count_mut(&mut self) -> &mut u32 {
        &mut self.count
    }

    #[satisfies("positive" = |new_self| new_self.count > 0)]
    fn name(&self) -> &str {
        self.name
    }

    #[satisfies("bigger" = |old_self, result| result.count > old_self.count)]
    fn into_doubled(mut self) -> Self {
        self.count *= 2;
        self
    }

    #[satisfies("positive" = |old_self: &Self| old_self.count > 0)]
    fn unbox(self: Box<Self>) -> u32 {
        self.count
    }

    #[satisfies("positive" = |result: u32| result > 0)]
    fn pinned(mut self: Pin<&mut Self>) -> u32 {
        self.count *= 2;
        self.count
    }
}

impl Iterator for Counter<'_> {
    type Item = u32;

    #[satisfies("yields" = |result| result.is_some())]
    fn next(&mut self) -> Option<Self::Item> {
        self.count = self.count.checked_sub(1)?;
        Some(self.count)
    }
}

case!(mutable_receiver, "doubled", |good| counter(good).double());
case!(returned_mutable_borrow, "positive", |good| *counter(good)
    .count_mut());
case!(shared_receiver, "positive", |good| counter(good)
    .name()
    .len());
case!(owned_receiver, "bigger", |good| counter(good)
    .into_doubled());
case!(boxed_receiver, "positive", |good| Box::new(counter(good))
    .unbox());
case!(pinned_receiver, "positive", |good| Pin::new(&mut counter(
    good
))
.pinned());
case!(trait_impl, "yields", |good| counter(good).next());

macro_rules! identity {
    ($name:ident($parameter:ident: $kind:ty) $body:block) => {
        #[cfg_attr(all(), satisfies("set" = |#[req_var("flag'")] flag| *flag))]
        extern "C" fn $name(#[req_var("flag")] $parameter: $kind) $body
    };
}

identity!(toggle(flag: &mut bool) { *flag = !*flag; });

case!(made_by_a_macro, "set", |good| toggle(&mut !good));

#[checks("stored")]
fn stored(#[req_var("new_value")] wanted: u8, #[req_var("value'")] new_value: u8) -> bool {
    wanted == new_value
}

#[satisfies("stored", "raised" = |old_value, #[req_var("new_value")] wanted| old_value < wanted)]
fn store(value: &mut u8, new_value: u8, good: bool) {
    *value = new_value - u8::from(!good);
}

case!(a_parameter_with_a_prefix, "stored", |good| store(
    &mut 0, 2, good
));
