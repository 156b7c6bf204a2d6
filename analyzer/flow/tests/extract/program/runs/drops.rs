//! When values are dropped, or leaked, as a panic unwinds.

use super::*;

fn recurse(n: usize) {
    let _a = A;
    if n > 0 {
        recurse(n - 1);
        risky();
        b()
    }
}

fn two_args(_: A, _: (), _: B) {}

fn tail() -> u8 {
    let _a = A;
    Numbered(1).0 + {
        risky();
        0
    }
}

struct Holder {
    x: A,
    y: B,
}

static SLOT: Mutex<Option<A>> = Mutex::new(None);

const CONSTANT: A = A;

struct Swallower;
impl Drop for Swallower {
    fn drop(&mut self) {
        if std::thread::panicking() {
            _ = std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(())));
            a()
        }
    }
}

cases! {
    //~ runs
    fn recursion() { recurse(number()) }
    //~ runs
    fn block_leak() { let _b = B; let _x = { let _f = Fragile; A }; set(1) }
    //~ runs
    fn block_leak_arg() { let _b = B; drop({ let _f = Fragile; A }); set(1) }
    //~ runs
    fn block_leak_break() { let _b = B; let _x = loop { let _f = Fragile; break A }; set(1) }
    //~ runs
    fn ret_leak() { let _b = B; let _x = make(); set(1) }
    //~ runs
    fn args_unwind() { two_args(A, risky(), B) }
    //~ runs
    fn tuple_unwind() { let _t = (A, B, risky(), Numbered(2)); }
    //~ runs
    fn struct_unwind() { let _h = Holder { y: B, x: { risky(); A } }; }
    //~ runs
    fn late_init() { let x; let _b = B; x = A; risky(); }
    //~ runs
    fn moved_order() { let x = A; let _b = B; let _y = x; risky() }
    //~ runs
    fn moved_into_args() { let x = A; let y = B; let _t = (y, x, risky()); }
    //~ runs
    fn moved_into_args_two() { let x = A; let y = B; let _n = Numbered(2); two_args(x, risky(), y) }
    //~ runs
    fn move_operand() { let x = A; let _n = Numbered(2); let _t = (x, risky()); }
    //~ runs
    fn tail_temps() { tail(); }
    //~ runs
    fn match_temp() { match Numbered(0).0 { _ => { let _b = B; risky() } } }
    //~ runs
    fn if_let_temp() { if let 1 = Numbered(0).0 { } else { let _b = B; risky() } }
    //~ runs
    fn let_else() {
        let Some(_x) = flip().then(|| A).filter(|_| Numbered(1).0 == 1) else {
            set(1);
            return;
        };
        risky()
    }
    //~ runs
    fn pattern_order() { let (_x, _y) = (A, B); risky() }
    //~ runs
    fn or_pattern() {
        match if flip() { Ok((A, B)) } else { Err((B, A)) } {
            Ok((_x, _y)) | Err((_y, _x)) => risky(),
        }
    }
    //~ runs
    fn partial() { let h = Holder { x: A, y: B }; let _n = Numbered(2); let _y = h.y; risky() }
    //~ runs
    fn update() { let h = Holder { x: A, y: B }; let _g = Holder { x: A, ..h }; set(1) }
    //~ runs
    fn assign_call() { let mut x = Numbered(0); x = { risky(); Numbered(1) }; set(1) }
    //~ runs
    fn assign_field() {
        let mut h = (Numbered(0), Numbered(2));
        h.0 = Numbered(1);
        let p = &mut h.1;
        *p = Numbered(3);
        risky()
    }
    //~ runs
    fn assign_in_loop() {
        let mut x = Numbered(0);
        let _b = B;
        while flip() {
            let _t = Numbered(2);
            x = Numbered(0);
            risky()
        }
    }
    //~ runs
    fn never_returns() { let _x = A; let _y = B; loop { risky() } }
    //~ runs
    fn closure_order() {
        let x = A;
        let y = B;
        let f = move || {
            let _ = (&y, &x);
            risky()
        };
        f();
        set(1)
    }
    //~ runs
    fn closure_once() {
        let x = A;
        let y = B;
        let f = move || {
            let _k = &x;
            drop(y);
            risky()
        };
        f();
        set(1)
    }
    //~ runs
    fn closure_disjoint() {
        let h = Holder { x: A, y: B };
        let f = move || {
            let _k = &h.y;
        };
        drop(f);
        set(1)
    }
    //~ runs
    fn boxed_once() {
        let x = A;
        let f: Box<dyn FnOnce(B)> = Box::new(move |_b| {
            let _k = &x;
            risky()
        });
        f(B);
        set(1)
    }
    //~ runs
    fn arr_default() { let _x: [A; 2] = Default::default(); let _z = [A; 0]; set(1) }
    //~ runs
    fn arr_pattern() { let [x, _, y] = [Numbered(0), Numbered(1), Numbered(2)]; set(2) }
    //~ runs
    fn static_drop() { *SLOT.lock().unwrap() = Some(A); SLOT.lock().unwrap().take(); b() }
    //~ runs
    fn const_drop() { CONSTANT; _ = &CONSTANT; let _x = [CONSTANT; 2]; b() }
    //~ runs
    fn rc_weak() {
        let r = Rc::new(A);
        let w = Rc::downgrade(&r);
        let s = w.upgrade();
        drop(r);
        b();
        drop(s);
        b()
    }
    //~ runs
    fn swallow() { let _s = Swallower; risky() }
    //~ runs
    fn leak_call() { let _b = B; let _x = { let _f = Fragile; make() }; set(1) }
    //~ runs
    fn leak_match() { let _b = B; let _x = match Fragile { _ if flip() => A, _ => A }; set(1) }
    //~ runs
    fn leak_nested() {
        let _b = B;
        let _x = (Numbered(2), {
            let _f = Fragile;
            if flip() {
                A
            } else {
                let _g = Fragile;
                A
            }
        });
        set(1)
    }
    //~ runs
    fn leak_const() { let _b = B; let _x = { let _f = Fragile; CONSTANT }; set(1) }
    //~ runs
    fn leak_moved() { let _b = B; let y = A; let _x = { let _f = Fragile; y }; set(1) }
    //~ runs
    fn leak_assign() {
        let _b = B;
        let mut x = Numbered(2);
        x = {
            let _f = Fragile;
            Numbered(0)
        };
        set(1)
    }
    //~ runs
    fn leak_closure() {
        let _b = B;
        let f = Fragile;
        let _x = Some(1).map(move |_| {
            let _k = &f;
            A
        });
        set(1)
    }
    //~ runs
    fn leak_unwrap_or() {
        let _b = B;
        let _x = Some((A, None)).unwrap_or((A, Some(Fragile)));
        set(1)
    }
    //~ runs
    fn leak_map_or() {
        let _b = B;
        let _x = Some(1).map_or((Numbered(2), Some(Fragile)), |_| (Numbered(0), None));
        set(1)
    }
    //~ runs
    fn vec_fragile() { let _v = vec![(Fragile, Numbered(0)), (Fragile, Numbered(1))]; }
    //~ runs
    fn truncate_fragile() {
        let mut v = vec![
            (Fragile, Numbered(0)),
            (Fragile, Numbered(1)),
            (Fragile, Numbered(2)),
        ];
        v.truncate(1);
        v.clear()
    }
    //~ runs
    fn box_fragile() {
        let mut x = Box::new((Fragile, Numbered(0)));
        *x = (Fragile, Numbered(1));
        set(1)
    }
    //~ runs
    fn take_default() {
        struct D;
        impl Default for D {
            fn default() -> D {
                risky();
                b();
                D
            }
        }
        impl Drop for D {
            fn drop(&mut self) {
                a()
            }
        }
        let mut d = D;
        std::mem::take(&mut d);
    }
}
