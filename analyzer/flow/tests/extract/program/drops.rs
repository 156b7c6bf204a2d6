//! Destructors and panics.

use std::rc::Rc;

use crate::events::*;

#[derive(Debug)]
struct A;
impl Drop for A {
    fn drop(&mut self) {
        a()
    }
}

struct B;
impl Drop for B {
    fn drop(&mut self) {
        b()
    }
}

struct Fragile(A);
impl Drop for Fragile {
    fn drop(&mut self) {
        risky();
        b()
    }
}

struct Raise<'a>(&'a mut bool);
impl Drop for Raise<'_> {
    fn drop(&mut self) {
        *self.0 = true
    }
}

struct Chain(Option<Box<Chain>>, A);

fn consume<T>(_: T) {
    risky()
}

fn patterns((_a, _): (A, u8), _b: B) {
    risky()
}
fn early() -> Option<A> {
    let kept = A;
    flip().then_some(())?;
    b();
    Some(kept)
}

struct Copier;
impl Clone for Copier {
    fn clone(&self) -> Self {
        b();
        Self
    }
}

cases! {
    //~ b a R
    fn scopes() { let _a = A; let _b = B; }
    //~ a b R
    fn at_once() { let _b = B; let _ = A; }
    //~ a b R
    fn fields() { let _pair = (A, Some(Box::new(B))); }
    //~ (b a | a b) R
    fn moved_sometimes() { let pair = (A, B); if flip() { drop(pair.1) } }
    //~ b R
    fn forgotten() { std::mem::forget(A); let _b = B; }
    //~ b a (R|F)
    fn unwinding() { let _a = A; let _b = B; risky() }
    //~ (y a R | a F)
    fn unwinding_early() { let _a = A; risky(); set(1) }
    //~ a b (R|F)
    fn unwinding_a_callee() { let _b = B; consume(A) }
    //~ (b a R | a F)
    fn destructor_panics() { let _it = Fragile(A); }
    //~ a b a R
    fn replaced() { let mut slot = Some(A); slot = Some(A); b(); }
    //~ a R
    fn destructor_writes() { let mut flag = false; { let _raise = Raise(&mut flag); } if flag { a() } else { b() } }
    //~ a a b R
    fn in_a_vector() { let _b = B; let mut all = Vec::new(); all.push(A); all.push(A); }
    //~ b a* R
    fn shared() { let one = Rc::new(A); let _other = one.clone(); b() }
    //~ b a R
    fn printed() { let it = A; _ = format!("{it:?}"); b() }
    //~ a a R
    fn recursive_type() { let _it = Chain(Some(Box::new(Chain(None, A))), A); }
    //~ (a R | a F)
    fn captured() { let it = A; let run = move || { let _ = &it; risky() }; consume(run) }
    //~ b a (R|F)
    fn parameters() { patterns((A, 0), B) }
    //~ a* b a* R
    fn put_in_a_map() { let mut all = std::collections::HashMap::new(); all.insert(number(), A); b() }
    //~ (a | b a) R
    fn returned() { early(); }
    //~ a* b a* R
    fn iterated() { let mut all = vec![A, A].into_iter(); all.next(); b() }
    //~ a b a R
    fn swapped() { let mut slot = A; drop(std::mem::replace(&mut slot, A)); b() }
    //~ a a b R
    fn cleared() { let mut all = vec![A, A]; all.clear(); b() }
    //~ b a R
    fn boxed_as_any() { let _it: Box<dyn std::fmt::Debug> = Box::new(A); b() }
    //~ a* y a* R
    fn peeked() { let line = text(); let mut all = line.chars().map(|_| A).peekable(); all.peek(); set(1) }
    //~ b* R
    fn closure_cloned() { let it = Copier; let run = move || { let _it = &it; }; _ = run.clone() }
}
