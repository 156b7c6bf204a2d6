//! Ways in which a broken value, or a borrow of its field, can get out of a function.
#![allow(dead_code, clippy::all)]
use orhalt::{defines, requires, satisfies};
#[satisfies("eq")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct P {
    a: u8,
    b: u8,
}
#[defines("eq")]
fn eq(new_self: &P) -> bool {
    new_self.a == new_self.b
}

//= in_box eq unproved
pub fn in_box(p: &mut Box<P>) {
    p.a = 1;
}

//= in_box_ok eq proved
pub fn in_box_ok(p: &mut Box<P>) {
    p.a = 1;
    p.b = 1;
}

//= owned_box eq unproved
pub fn owned_box(mut p: Box<P>) -> Box<P> {
    p.a = 1;
    p
}

//= owned_box_leak eq unproved
pub fn owned_box_leak(mut p: Box<P>) -> &'static mut u8 {
    p.b = p.a;
    &mut Box::leak(p).a
}

//= tuple eq unproved
pub fn tuple(mut t: (P, u8)) -> (P, u8) {
    t.0.a = 1;
    t
}

//= arr eq unproved
pub fn arr(mut t: [P; 2]) -> [P; 2] {
    t[0].a = 1;
    t
}

//= rep eq unproved
pub fn rep() -> [P; 2] {
    [P { a: 1, b: 2 }; 2]
}

//= vecm eq unproved
pub fn vecm() -> Vec<P> {
    vec![P { a: 1, b: 2 }]
}

//= promoted eq unproved
pub fn promoted() -> &'static P {
    &P { a: 1, b: 2 }
}

//= ST eq unproved
pub static ST: P = P { a: 1, b: 2 };

//= STS eq unproved
pub static STS: &[P] = &[P { a: 1, b: 2 }];

//= CR eq unproved
pub const CR: &P = &P { a: 1, b: 2 };

//= cursor eq unproved
pub fn cursor<'a>(mut p: &'a mut P, q: &'a mut P) {
    p.a = p.b;
    p = q;
    p.a = 3;
}

//= choose eq unproved
pub fn choose(p: &mut P, q: &mut P, c: bool) {
    let r = if c { p } else { q };
    r.a = 3;
}

//= choose_leak eq unproved
pub fn choose_leak<'a>(p: &'a mut P, q: &'a mut P, c: bool) -> &'a mut u8 {
    if c { &mut p.a } else { &mut q.a }
}

//= iter_leak eq unproved
pub fn iter_leak(v: &mut Vec<P>) -> Vec<&mut u8> {
    let mut o = Vec::new();
    for p in v {
        o.push(&mut p.a);
    }
    o
}

//= {closure#0} eq unproved
pub fn in_closure(v: &mut Vec<P>) {
    v.iter_mut().for_each(|p| p.a = 1);
}

//= opt_leak eq unproved
pub fn opt_leak(o: &mut Option<P>) -> Option<&mut u8> {
    match o {
        Some(p) => Some(&mut p.a),
        None => None,
    }
}

//= dynleak eq unproved
pub fn dynleak(p: &mut P) -> &mut dyn std::any::Any {
    &mut p.a
}

//= boxleak eq unproved
pub fn boxleak(p: &mut P) -> Box<&mut u8> {
    Box::new(&mut p.a)
}

//= copy_out eq unproved
pub fn copy_out(p: &mut P) -> P {
    let k = p.a;
    p.a = 7;
    let r = *p;
    p.a = k;
    r
}

//= clone_out eq unproved
pub fn clone_out(p: &mut P) -> P {
    let k = p.a;
    p.a = 7;
    let r = p.clone();
    p.a = k;
    r
}

//= clone_local eq unproved
pub fn clone_local() -> P {
    let p = P { a: 1, b: 2 };
    p.clone()
}

//= deref_local eq unproved
pub fn deref_local() -> P {
    let p = P { a: 1, b: 2 };
    let r = &p;
    *r
}

//= deref_mut_local eq unproved
pub fn deref_mut_local() -> P {
    let mut p = P { a: 1, b: 2 };
    let r = &mut p;
    *r
}

//= forever eq unproved
pub fn forever(p: &mut P) {
    p.a = 1;
    loop {}
}

//= guarded eq unproved
pub fn guarded(p: &mut P) {
    struct G<'a>(&'a mut u8);
    impl Drop for G<'_> {
        fn drop(&mut self) {
            *self.0 = 3
        }
    }
    let _g = G(&mut p.a);
}

//= update eq unproved
pub fn update(p: P) -> P {
    P { a: 1, ..p }
}

//= assoc eq unproved
pub fn assoc(it: &mut dyn Iterator<Item = &mut P>) {
    it.next().unwrap().a = 1;
}

//= derefs eq unproved
pub fn derefs<D: std::ops::DerefMut<Target = P>>(mut d: D) {
    d.a = 1;
}

//= shadow eq unproved
pub fn shadow<P>(p: &mut crate::P, _: P) {
    p.a = 1;
}

//= with_req eq proved
//= with_req same checked
#[requires("same" = |p, x| p.b == *x)]
pub fn with_req(p: &mut P, x: u8) {
    p.a = x;
}

//= pin eq unproved
pub fn pin(mut p: std::pin::Pin<&mut P>) {
    p.a = 1;
}

//= call_dest eq unproved
pub fn call_dest(p: &mut P, f: fn() -> u8) {
    p.a = f();
}

//= slice_pat eq unproved
pub fn slice_pat(v: &mut [P]) {
    if let [P { a, .. }, ..] = v {
        *a = 1
    }
}

//= late eq unproved
pub fn late(v: &mut [P], c: bool) {
    let mut z = 0;
    let r = if c { &mut v[0].a } else { &mut z };
    *r = 1;
}

//= tls eq unproved
pub fn tls() {
    thread_local!(static T: std::cell::Cell<P> = panic!());
    T.set(P { a: 1, b: 2 })
}
pub enum E {
    A(P),
    B,
}

//= variant eq unproved
pub fn variant(mut e: E) -> E {
    if let E::A(ref mut p) = e {
        p.a = 1
    }
    e
}

//= {constant#0} eq unproved
pub fn inline_const() -> P {
    const { P { a: 1, b: 2 } }
}

//= shadow_builds eq unproved
pub fn shadow_builds<P>(_: P) -> crate::P {
    crate::P { a: 1, b: 2 }
}
pub struct Holder(P);

//= held eq unproved
pub fn held(h: &mut Holder, all: &mut Vec<P>) {
    h.0.b = 0;
    h.0.a = 1;
    all.extend([&h.0]);
    h.0.a = 0;
}

//= finishes eq proved
pub fn finishes(a: u8) -> P {
    let mut p = P { a, b: 0 };
    p.b = first(&p);
    p
}
fn first(p: &P) -> u8 {
    p.a
}
