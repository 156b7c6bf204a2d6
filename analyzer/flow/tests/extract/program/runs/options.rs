//! `Option`, `Result` and `bool`: what their methods print and drop.

use super::*;

cases! {
    //~ runs
    fn unwrap_debug() { Err::<(), _>(Loud).unwrap() }
    //~ runs
    fn expect_err_debug() { Ok::<_, ()>(Loud).expect_err("x") }
    //~ refused: a `dyn` value or function pointer
    fn unwrap_dyn() { let e: Box<dyn Debug> = Box::new(Loud); Err::<(), _>(e).unwrap() }
    //~ runs
    fn unwrap_drop() { let _b = B; Err::<(), _>(A).expect("x") }
    //~ runs
    fn opt_and() {
        Some(A).and(Some(B));
        set(1);
        None::<A>.and(Some(B));
        set(1);
        Some(Numbered(0)).or(Some(Numbered(1)));
        set(1)
    }
    //~ runs
    fn opt_xor() {
        Some(Numbered(0)).xor(Some(Numbered(1)));
        set(1);
        Some(A).zip(None::<B>);
        None::<A>.zip(Some(B));
    }
    //~ runs
    fn opt_map_or() {
        Some(A).map_or(Numbered(1), |_| {
            set(1);
            Numbered(2)
        });
        let k = B;
        None::<A>.map_or(Numbered(0), move |_| {
            let _k = &k;
            Numbered(2)
        });
    }
    //~ runs
    fn opt_map_or_else() {
        let (x, y) = (A, B);
        flip().then_some(()).map_or_else(
            move || {
                let _k = &x;
                risky()
            },
            move |_| {
                let _k = &y;
                risky()
            },
        );
    }
    //~ runs
    fn opt_filter() { let y = B; Some(A).filter(move |_| { let _k = &y; risky(); flip() }); set(1) }
    //~ runs
    fn opt_insert() {
        let mut o = Some(Numbered(0));
        o.get_or_insert(Numbered(1));
        set(1);
        o.insert(Numbered(1));
        o.replace(Numbered(2));
        o.take_if(|_| flip());
    }
    //~ runs
    fn res_ops() {
        Err::<A, B>(B).and(Ok::<Numbered, B>(Numbered(2)));
        Ok::<A, B>(A).or(Err::<A, Numbered>(Numbered(2)));
        Err::<Numbered, B>(B).unwrap_or(Numbered(0));
        Ok::<A, B>(A).and(Ok::<Numbered, B>(Numbered(1)));
    }
    //~ runs
    fn res_map_or() {
        Err::<u8, B>(B).map_or(Numbered(0), |_| Numbered(2));
        Ok::<A, B>(A).map_or(Numbered(1), |_| Numbered(2));
        Err::<A, B>(B).unwrap_or_default();
        set(1);
        Err::<A, B>(B).ok();
        Err::<A, B>(B).is_ok_and(|_| true);
    }
    //~ runs
    fn res_default() {
        struct D;
        impl Default for D {
            fn default() -> D {
                a();
                D
            }
        }
        Err::<D, B>(B).unwrap_or_default();
    }
    //~ runs
    fn bool_then() { false.then_some(A); let y = B; false.then(move || drop(y)); set(1) }
    //~ runs
    fn then_with() {
        let k = A;
        std::cmp::Ordering::Less.then_with(move || {
            drop(k);
            std::cmp::Ordering::Less
        });
        b()
    }
    //~ runs
    fn get_or_insert_with() {
        let mut o = Some(Numbered(1));
        let k = A;
        o.get_or_insert_with(move || {
            drop(k);
            Numbered(2)
        });
        b()
    }
    //~ runs
    fn res_unwrap_or_else() {
        let k = A;
        Err::<u8, B>(B).unwrap_or_else(move |_| {
            let _k = &k;
            risky();
            1
        });
        let k = A;
        Ok::<B, u8>(B).map_err(move |_| drop(k));
    }
    //~ runs
    fn res_map_or_else() {
        let (x, y) = (A, B);
        Ok::<Numbered, Numbered>(Numbered(2)).map_or_else(
            move |_| drop(x),
            move |_| {
                let _k = &y;
                risky()
            },
        );
    }
    //~ runs
    fn res_inspect() {
        let k = A;
        Ok::<B, u8>(B).inspect(move |_| {
            let _k = &k;
            risky()
        });
        let k = A;
        Err::<u8, B>(B).is_ok_and(move |_| {
            drop(k);
            true
        });
    }
    //~ runs
    fn res_and_then() {
        let k = A;
        Err::<u8, B>(B).and_then(move |_| {
            drop(k);
            Ok(1)
        });
        let k = A;
        Err::<u8, B>(B).map_or(1, move |_| {
            drop(k);
            1
        });
    }
    //~ runs
    fn opt_ok_or() {
        Some(A).ok_or(B);
        let k = A;
        None::<B>.map_or(Numbered(1), move |_| {
            drop(k);
            Numbered(2)
        });
        Some(A).xor(None);
        Some(A).and(None::<B>);
    }
    //~ runs
    fn opt_expect() { let _b = B; Ok::<A, ()>(A).unwrap_err(); }
}
