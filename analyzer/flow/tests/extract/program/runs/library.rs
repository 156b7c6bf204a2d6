//! Comparisons, clones and collections of std that run a user's code.

use super::*;

struct Pointee(u8);
impl std::ops::Deref for Pointee {
    type Target = u8;
    fn deref(&self) -> &u8 {
        a();
        &self.0
    }
}

struct Bounds;
impl std::ops::RangeBounds<usize> for Bounds {
    fn start_bound(&self) -> std::ops::Bound<&usize> {
        a();
        std::ops::Bound::Unbounded
    }
    fn end_bound(&self) -> std::ops::Bound<&usize> {
        b();
        std::ops::Bound::Unbounded
    }
}

struct Sink;
impl std::io::Write for Sink {
    fn write(&mut self, x: &[u8]) -> std::io::Result<usize> {
        a();
        Ok(x.len())
    }
    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
impl fmt::Write for Sink {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        a();
        Ok(())
    }
}

struct Spelled;
impl ToString for Spelled {
    fn to_string(&self) -> String {
        a();
        text()
    }
}

struct Compared(u8);
impl PartialEq for Compared {
    fn eq(&self, _: &Compared) -> bool {
        a();
        flip()
    }
    fn ne(&self, _: &Compared) -> bool {
        b();
        flip()
    }
}
impl PartialOrd for Compared {
    fn partial_cmp(&self, o: &Compared) -> Option<std::cmp::Ordering> {
        set(1);
        self.0.partial_cmp(&o.0)
    }
    fn lt(&self, _: &Compared) -> bool {
        set(2);
        flip()
    }
}
impl Eq for Compared {}
impl Ord for Compared {
    fn cmp(&self, o: &Compared) -> std::cmp::Ordering {
        open("x");
        self.0.cmp(&o.0)
    }
}

struct Refilled;
impl Clone for Refilled {
    fn clone(&self) -> Self {
        a();
        Refilled
    }
    fn clone_from(&mut self, _: &Self) {
        b()
    }
}

struct LoudHasher;
impl std::hash::Hasher for LoudHasher {
    fn finish(&self) -> u64 {
        0
    }
    fn write(&mut self, _: &[u8]) {
        a()
    }
}

#[derive(Default)]
struct Hashers;
impl std::hash::BuildHasher for Hashers {
    type Hasher = LoudHasher;
    fn build_hasher(&self) -> LoudHasher {
        LoudHasher
    }
}

struct Unparsed;
impl std::str::FromStr for Unparsed {
    type Err = A;
    fn from_str(_: &str) -> Result<Unparsed, A> {
        Err(A)
    }
}

cases! {
    //~ runs
    fn drain() {
        let mut v = vec![0u8, 1, 0];
        v.drain(..1);
        show(v[0]);
        std::mem::forget(v.drain(1..));
        show(v.len() as u8 - 1)
    }
    //~ runs
    fn retain_panics() {
        let mut v = vec![0u8, 1, 0];
        struct S<'a>(&'a mut Vec<u8>);
        impl Drop for S<'_> {
            fn drop(&mut self) {
                show(self.0.is_empty() as u8)
            }
        }
        let s = S(&mut v);
        s.0.retain(|_| std::panic::resume_unwind(Box::new(())));
    }
    //~ runs
    fn extend_panics() {
        let mut v = vec![];
        struct S<'a>(&'a mut Vec<u8>);
        impl Drop for S<'_> {
            fn drop(&mut self) {
                show(self.0.is_empty() as u8)
            }
        }
        let s = S(&mut v);
        s.0.extend([1u8, 0].iter().map(|it| 1 / *it));
    }
    //~ runs
    fn dedup_panics() {
        let mut v = vec![Compared(1), Compared(2)];
        v.dedup();
        show(v.len() as u8 - 1)
    }
    //~ runs
    fn ord_max() {
        Numbered(0).max(Numbered(1));
        set(1);
        Numbered(1).min(Numbered(0));
        set(1);
        Numbered(1).clamp(Numbered(0), Numbered(2));
        set(1);
        Numbered(0).clamp(Numbered(1), Numbered(2));
        set(1);
        Numbered(2).clamp(Numbered(0), Numbered(1));
    }
    //~ runs
    fn ord_max_by() {
        std::cmp::max_by(Numbered(0), Numbered(1), |x, y| {
            risky();
            x.cmp(y)
        });
        set(1)
    }
    //~ runs
    fn cmp_calls() {
        _ = Some(Compared(1)) != Some(Compared(1));
        _ = (Compared(1), Compared(2)) != (Compared(1), Compared(2));
        _ = [Compared(1)] == [Compared(1)];
        _ = vec![Compared(1)] != vec![Compared(1)];
    }
    //~ runs
    fn cmp_lt() {
        _ = Some(Compared(1)) < Some(Compared(2));
        _ = (Compared(1), Compared(2)) < (Compared(1), Compared(2));
        _ = &Compared(1) < &Compared(2);
    }
    //~ runs
    fn cmp_lt_slices() {
        _ = [Compared(1)] < [Compared(2)];
        _ = vec![Compared(1), Compared(1)] < vec![Compared(1), Compared(2)];
    }
    //~ runs
    fn cmp_res() {
        _ = Ok::<Compared, ()>(Compared(1)) < Ok(Compared(2));
        _ = Ok::<Compared, ()>(Compared(1)) != Ok(Compared(2));
        _ = std::cmp::Reverse(Compared(1)) != std::cmp::Reverse(Compared(1));
    }
    //~ runs
    fn cmp_max() {
        Compared(1).max(Compared(2));
        [Compared(1), Compared(2)].iter().max();
        (&Compared(1)).min(&Compared(2));
        Some(Compared(1)).max(Some(Compared(2)));
    }
    //~ runs
    fn cmp_contains() {
        [Compared(1), Compared(2)].contains(&Compared(1));
        [Compared(1), Compared(2)].starts_with(&[Compared(1)]);
        (Compared(1)..Compared(3)).contains(&Compared(2));
    }
    //~ runs
    fn cmp_iter_eq() { [Compared(1)].iter().eq([Compared(2)].iter()); }
    //~ runs
    fn clone_from() {
        Some(Refilled).clone_from(&Some(Refilled));
        (Refilled,).clone_from(&(Refilled,));
        Box::new(Refilled).clone_from(&Box::new(Refilled));
        Ok::<Refilled, ()>(Refilled).clone_from(&Ok(Refilled));
        Refilled.clone_into(&mut Refilled);
        Refilled.to_owned();
    }
    //~ runs
    fn clone_vec() {
        _ = vec![Refilled, Refilled].clone();
        _ = vec![Refilled; 2];
        _ = [Refilled].to_vec();
        vec![Refilled].clone_from(&vec![Refilled]);
    }
    //~ runs
    fn vec_ops() {
        let mut v = vec![Numbered(0), Numbered(1), Numbered(2)];
        v.swap_remove(0);
        v.insert(0, Numbered(3));
        v.truncate(1);
        v.pop();
        set(1)
    }
    //~ runs
    fn vec_resize() { let mut v = vec![Numbered(0), Numbered(1)]; v.resize(1, Numbered(2)); set(2) }
    //~ runs
    fn vec_into() {
        let v = vec![Numbered(0), Numbered(1), Numbered(2)];
        for x in v {
            if x.0 == 1 {
                break;
            }
        }
        set(2)
    }
    //~ runs
    fn vec_len_into() {
        let v = vec![Numbered(0), Numbered(1)];
        let i = v.into_iter();
        set(1);
        drop(i);
        set(2)
    }
    //~ runs
    fn arr_map() { [Numbered(0), Numbered(1)].map(|it| { risky(); it.0 }); set(1) }
    //~ refused: may run code that fires an event
    fn deref_opt() {
        Some(Pointee(1)).as_deref();
        Box::pin(Pointee(1)).count_ones();
        std::pin::Pin::new(Pointee(1)).count_ones();
    }
    //~ runs
    fn range_bounds() {
        vec![1u8].drain(Bounds);
        [1u8].copy_within(Bounds, 0);
        String::new().drain(Bounds);
    }
    //~ refused: may run code that fires an event
    fn bufwriter() {
        use std::io::Write;
        let mut w = std::io::BufWriter::new(Sink);
        _ = w.write(b"x");
        b()
    }
    //~ runs
    fn fmt_write() { use std::fmt::Write; _ = write!(Sink, "x"); b() }
    //~ runs
    fn own_to_string() { Spelled.to_string(); [Spelled].iter().map(ToString::to_string).count(); }
    //~ runs
    fn hasher() { let mut m = HashMap::<u8, u8, Hashers>::default(); m.insert(1, 1); b() }
    //~ runs
    fn parse() { _ = "x".parse::<Unparsed>(); b() }
    //~ refused: may run code that fires an event
    fn channel() { let (t, r) = mpsc::channel(); _ = t.send(A); drop(t); b(); drop(r) }
    //~ runs
    fn heap() {
        let mut h = BinaryHeap::new();
        h.push(Compared(1));
        h.push(Compared(2));
        b();
        h.peek_mut().unwrap().0 = 0;
    }
    //~ runs
    fn entry() {
        let mut m = BTreeMap::new();
        m.entry(1).or_insert_with(|| A);
        m.entry(1).and_modify(|_| b());
    }
    //~ runs
    fn cow() { let mut c = std::borrow::Cow::Borrowed(&Refilled); c.to_mut(); b() }
    //~ runs
    fn debug_asserts() { assert!(flip(), "{}", { b(); 1 }) }
    //~ refused: may run code that fires an event
    fn panic_display() { if flip() { panic!("{}", Loud) } }
    //~ runs
    fn unreachable_fmt() { assert_eq!(number(), 1, "{}", one()) }
    //~ runs
    fn lazy_cell() { let c = std::cell::LazyCell::new(one); b(); show(*c) }
    //~ runs
    fn sort_plain() {
        let mut v = [1u8, 0];
        v.sort();
        show(v[0]);
        show(v.binary_search(&1).unwrap() as u8)
    }
    //~ refused: a `dyn` value or function pointer
    fn sort_dyn() { let mut v: [&dyn Cost; 2] = [&Two, &One]; v.sort_by_key(|it| it.cost()); }
    //~ refused: a `dyn` value or function pointer
    fn from_fn_ptr() { let f: fn() -> u8 = one; let _x: [u8; 2] = std::array::from_fn(|_| f()); }
    //~ runs
    fn ord_min_panics() {
        struct O(Numbered);
        impl PartialEq for O {
            fn eq(&self, _: &O) -> bool {
                true
            }
        }
        impl Eq for O {}
        impl PartialOrd for O {
            fn partial_cmp(&self, o: &O) -> Option<std::cmp::Ordering> {
                Some(self.cmp(o))
            }
        }
        impl Ord for O {
            fn cmp(&self, _: &O) -> std::cmp::Ordering {
                risky();
                std::cmp::Ordering::Less
            }
        }
        O(Numbered(0)).min(O(Numbered(1)));
        O(Numbered(0)).clamp(O(Numbered(1)), O(Numbered(2)));
    }
    //~ runs
    fn insert_panics() { let mut v = vec![Numbered(0)]; v.insert(3, Numbered(1)); }
    //~ runs
    fn resize_clone() {
        let mut v = vec![];
        v.resize(2, Copier(1));
        v.extend_from_slice(&[Copier(1)]);
    }
    //~ runs
    fn elem_drop() { let _v = vec![Numbered(0); 0]; set(1); let _w = vec![Numbered(1); 2]; }
    //~ runs
    fn retain_dyn() {
        let mut v: Vec<&dyn Cost> = vec![&One, &Two];
        v.retain(|it| it.cost() == 1);
        v[0].cost();
    }
    //~ runs
    fn slice_eq_ne() {
        _ = [Compared(1), Compared(1)][..] == [Compared(1), Compared(1)][..];
        _ = (Compared(1),) == (Compared(1),);
        _ = (Compared(1)..Compared(1)) != (Compared(1)..Compared(1));
    }
    //~ runs
    fn range_empty() {
        (Compared(1)..Compared(2)).is_empty();
        (Compared(1)..=Compared(2)).is_empty();
        (Compared(1)..=Compared(2)).contains(&Compared(1));
    }
}
