//! `==` and `clone` that look derived, with something else inside.

use std::cell::Cell;
use std::marker::PhantomData;

use orhalt::{defines, satisfies};

#[defines("yes")]
fn yes(result: bool) -> bool {
    result
}

#[derive(Clone, PartialEq)]
pub enum Shape {
    Dot,
    Line(u8),
    Path { points: Vec<u8>, name: String },
}

#[derive(Clone, PartialEq)]
pub struct Pair<T>(T, Option<Box<T>>);

//= copy_of_derived yes proved
#[satisfies("yes")]
pub fn copy_of_derived(pair: &Pair<Shape>) -> bool {
    pair.clone() == *pair
}

//= copy_that_changed yes refuted
#[satisfies("yes")]
pub fn copy_that_changed(pair: &Pair<Shape>) -> bool {
    let mut copy = pair.clone();
    if let Some(shape) = &mut copy.1 {
        **shape = Shape::Dot;
    }
    copy == *pair
}

/// No value is equal to any.
#[derive(Clone)]
pub struct Unequal;

impl PartialEq for Unequal {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

//= written_eq_inside yes refuted
#[satisfies("yes")]
pub fn written_eq_inside(pair: &Pair<Pair<Unequal>>) -> bool {
    pair.clone() == *pair
}

//= written_eq_in_an_array yes unproved
#[satisfies("yes")]
pub fn written_eq_in_an_array(items: [(u8, Unequal); 2]) -> bool {
    items == items
}

#[derive(PartialEq)]
pub struct Forgetful(u8);

impl Clone for Forgetful {
    fn clone(&self) -> Self {
        Self(0)
    }
}

//= written_clone_inside yes refuted
#[satisfies("yes")]
pub fn written_clone_inside(pair: &Pair<Forgetful>) -> bool {
    pair.clone() == *pair
}

//= float_inside yes refuted
#[satisfies("yes")]
pub fn float_inside(pair: &Pair<f32>) -> bool {
    *pair == *pair
}

//= any_type_inside yes unproved
#[satisfies("yes")]
pub fn any_type_inside<T: Clone + PartialEq>(pair: &Pair<T>) -> bool {
    pair.clone() == *pair
}

//= cell_inside yes unproved
#[satisfies("yes")]
pub fn cell_inside(pair: &Pair<Cell<u8>>) -> bool {
    let copy = pair.clone();
    pair.0.set(7);
    copy == *pair
}

//= other_variants_do_not_count yes proved
#[satisfies("yes")]
pub fn other_variants_do_not_count(a: Shape, b: Shape) -> bool {
    !matches!((&a, &b), (Shape::Dot, Shape::Dot)) || a == b
}

//= the_variant_counts yes refuted
#[satisfies("yes")]
pub fn the_variant_counts(a: Shape, b: Shape) -> bool {
    !matches!((&a, &b), (Shape::Line(_), Shape::Line(_))) || a == b
}

//= popped_items_do_not_count yes proved
#[satisfies("yes")]
pub fn popped_items_do_not_count(mut items: Vec<Shape>, last: u8) -> bool {
    let before = items.clone();
    items.push(Shape::Line(last));
    items.pop();
    items == before
}

//= the_length_counts yes refuted
#[satisfies("yes")]
pub fn the_length_counts(mut items: Vec<Shape>) -> bool {
    let before = items.clone();
    items.pop();
    items == before
}

//= unequal_is_the_opposite yes proved
#[satisfies("yes")]
pub fn unequal_is_the_opposite(a: u8, b: u8) -> bool {
    (Shape::Line(a) != Shape::Line(b)) == (a != b)
}

//= unequal_is_not_equal yes refuted
#[satisfies("yes")]
pub fn unequal_is_not_equal(a: u8) -> bool {
    Shape::Line(a) != Shape::Line(a)
}

// A derive asks its trait of each type parameter, so another impl may serve a type that lacks it.

pub trait Unit {
    type Number;
}

pub struct Vague;

impl Unit for Vague {
    type Number = u8;
}

impl Unit for () {
    type Number = u8;
}

#[derive(Clone, PartialEq)]
pub struct Amount<U: Unit>(U::Number);

impl PartialEq for Amount<Vague> {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

impl Clone for Amount<Vague> {
    fn clone(&self) -> Self {
        Self(0)
    }
}

//= eq_of_the_derive yes proved
#[satisfies("yes")]
pub fn eq_of_the_derive(amount: &Amount<()>) -> bool {
    amount.clone() == *amount
}

//= eq_beside_the_derive yes refuted
#[satisfies("yes")]
pub fn eq_beside_the_derive(amount: &Amount<Vague>) -> bool {
    *amount == *amount
}

//= clone_beside_the_derive yes refuted
#[satisfies("yes")]
pub fn clone_beside_the_derive(amount: &Amount<Vague>) -> bool {
    amount.clone().0 == amount.0
}

#[derive(PartialEq)]
pub struct Id<T>(u8, PhantomData<T>);

impl PartialEq for Id<Vague> {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

//= marker_with_the_derive yes proved
#[satisfies("yes")]
pub fn marker_with_the_derive<T: PartialEq>(id: &Id<T>) -> bool {
    *id == *id
}

//= marker_beside_the_derive yes refuted
#[satisfies("yes")]
pub fn marker_beside_the_derive(id: &Id<Vague>) -> bool {
    *id == *id
}

//= marker_with_either_impl yes unproved
#[satisfies("yes")]
pub fn marker_with_either_impl<T>(id: &Id<T>) -> bool
where
    Id<T>: PartialEq,
{
    *id == *id
}

// Nor does a derive give its trait to a type that misses those bounds.

pub trait Kind {
    fn is_cloneable(&self) -> bool;
}

impl<T: Clone> Kind for T {
    fn is_cloneable(&self) -> bool {
        true
    }
}

impl Kind for Pair<Vague> {
    fn is_cloneable(&self) -> bool {
        false
    }
}

//= bounds_of_the_derive_hold yes proved
#[satisfies("yes")]
pub fn bounds_of_the_derive_hold(pair: &Pair<u8>) -> bool {
    <Pair<u8> as Kind>::is_cloneable(pair)
}

//= bounds_of_the_derive_fail yes refuted
#[satisfies("yes")]
pub fn bounds_of_the_derive_fail(pair: &Pair<Vague>) -> bool {
    <Pair<Vague> as Kind>::is_cloneable(pair)
}
