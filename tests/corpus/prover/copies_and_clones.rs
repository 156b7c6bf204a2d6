//! A `Copy` type whose `clone` is no copy. Each way to clone it is beside one that runs no `clone`.

use orhalt::satisfies;

#[derive(Copy)]
pub struct Share(pub u8);

impl Clone for Share {
    fn clone(&self) -> Self {
        Self(100 / self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Pair<T>(pub T, pub T);

//= closure_cloned no_panic refuted
#[satisfies("no_panic")]
pub fn closure_cloned(share: Share) {
    let _ = (move || { let own = share; own.0 }).clone();
}

//= closure_copied no_panic proved
#[satisfies("no_panic")]
pub fn closure_copied(share: Share) {
    let _ = *&(move || { let own = share; own.0 });
}

//= borrowing_closure_cloned no_panic proved
#[satisfies("no_panic")]
pub fn borrowing_closure_cloned(share: Share) {
    let _ = (|| { let own = &share; own.0 }).clone();
}

//= adaptor_cloned no_panic refuted
#[satisfies("no_panic")]
pub fn adaptor_cloned(share: Share) {
    let _ = (0..1).map(move |_| { let own = share; own.0 }).clone();
}

//= tuple_cloned no_panic refuted
#[satisfies("no_panic")]
pub fn tuple_cloned(share: Share) {
    let _ = (1, share).clone();
}

//= option_cloned no_panic refuted
#[satisfies("no_panic")]
pub fn option_cloned(share: Share) {
    let _ = Some(share).clone();
}

//= none_cloned no_panic proved
#[satisfies("no_panic")]
pub fn none_cloned(share: Share) {
    let _ = Some(share).filter(|_| false).clone();
}

//= derived_cloned no_panic refuted
#[satisfies("no_panic")]
pub fn derived_cloned(share: Share) {
    let _ = Pair(share, share).clone();
}

//= array_cloned no_panic unproved
#[satisfies("no_panic")]
pub fn array_cloned(share: Share) {
    let _ = [share; 2].clone();
}

//= array_repeated no_panic proved
#[satisfies("no_panic")]
pub fn array_repeated(share: Share) {
    let _ = [share; 2];
}

//= box_cloned no_panic unproved
#[satisfies("no_panic")]
pub fn box_cloned(share: Share) {
    let _ = Box::new(share).clone();
}

//= items_cloned no_panic refuted
#[satisfies("no_panic")]
pub fn items_cloned(share: Share) {
    let _ = [share].iter().cloned().count();
}

//= items_copied no_panic proved
#[satisfies("no_panic")]
pub fn items_copied(share: Share) {
    let _ = [share].iter().copied().count();
}

//= cut_items_cloned no_panic unproved
#[satisfies("no_panic")]
pub fn cut_items_cloned(share: Share) {
    let _ = [Share(1), share].iter().cloned().take(1).rev().collect::<Vec<_>>();
}

//= slice_to_vec no_panic unproved
#[satisfies("no_panic")]
pub fn slice_to_vec(share: Share) {
    let _ = [share].to_vec();
}

//= vector_repeated no_panic unproved
#[satisfies("no_panic")]
pub fn vector_repeated(share: Share) {
    let _ = vec![share; 2];
}

//= vector_of_one no_panic proved
#[satisfies("no_panic")]
pub fn vector_of_one(share: Share) {
    let _ = vec![share; 1];
}

//= slice_filled no_panic unproved
#[satisfies("no_panic")]
pub fn slice_filled(share: Share) {
    let _ = [share; 2].fill(share);
}

//= clone_is_used no_panic proved
#[satisfies("no_panic")]
pub fn clone_is_used() {
    let share = Share(20);
    let read = move || { let own = share; own.0 };
    assert!(read.clone()() == 5 && read() == 20);
}
