//! Values, and writes to them through borrows.

use super::*;

#[derive(Clone, Copy)]
struct Slot(u8);
impl Slot {
    fn flip(&mut self, _: ()) {
        self.0 ^= 1
    }
}

fn slots() -> [Slot; 9] {
    [Slot(0); 9]
}

struct Flag {
    on: bool,
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Gapped {
    X = 200,
    Y,
    Z = 3,
}

#[derive(Clone, Copy)]
enum Negative {
    X = -2,
    Y,
    Z,
}

#[repr(u64)]
#[derive(Clone, Copy)]
enum Big {
    X = u64::MAX,
    Y = 0,
}

#[repr(u128)]
#[derive(Clone, Copy)]
enum Huge {
    X = u128::MAX - 1,
    Y,
}

fn even(n: usize, f: &mut bool) {
    if n > 0 { odd(n - 1, f) } else { a() }
}

fn odd(n: usize, f: &mut bool) {
    *f = !*f;
    even(n, f)
}

struct Node(Option<Box<Node>>, u8);

cases! {
    //~ runs
    fn two_phase() {
        let mut s = slots();
        let i = number();
        s[i].flip(if s[0].0 == 0 { a() } else { return });
        show(s[0].0)
    }
    //~ runs
    fn widened_pointer() {
        let f = || Flag { on: false };
        let mut v = vec![f()];
        if flip() {
            v.push(f())
        }
        if flip() {
            v.push(f());
            v.push(f())
        }
        if flip() {
            v.push(f());
            v.push(f())
        }
        let n = v.len();
        let p = &mut v[0];
        while flip() {}
        p.on = true;
        if v[0].on {
            if n == 1 {
                a()
            } else if n == 2 {
                b()
            } else {
                set(1);
                for _ in 0..n {
                    a()
                }
            }
        }
    }
    //~ runs
    fn discr() {
        let e = [Gapped::X, Gapped::Y, Gapped::Z][number() % 3];
        show(e as u8 % 2);
        if let Gapped::Y = e {
            set(1)
        }
    }
    //~ runs
    fn discr_neg() {
        let e = [Negative::X, Negative::Y, Negative::Z][number() % 3];
        show((e as u8 == 255) as u8);
        match e {
            Negative::X => set(1),
            Negative::Y => set(2),
            _ => (),
        }
    }
    //~ runs
    fn discr_big() {
        let e = if flip() { Big::X } else { Big::Y };
        match e {
            Big::X => a(),
            Big::Y => b(),
        }
        show((e as i8 == -1) as u8)
    }
    //~ runs
    fn discr_huge() {
        let e = if flip() { Huge::X } else { Huge::Y };
        match e {
            Huge::X => a(),
            Huge::Y => b(),
        }
    }
    //~ runs
    fn mutual() { let mut f = false; even(number(), &mut f); show(f as u8) }
    //~ runs
    fn nan() {
        let x = if flip() { f32::NAN } else { 1.0 };
        show((x == x) as u8);
        show((Some(x) == Some(x)) as u8);
        show(([x] == [x]) as u8);
        show(x as u8)
    }
    //~ runs
    fn casts() {
        show((300i32 as u8 == 44) as u8);
        show((-1i8 as u128 > 5) as u8);
        show((-1i64 as u32 as i64 > 0) as u8);
        show((-7 / 2 == -3) as u8);
        show((-7i32 >> 1 == -4) as u8);
        show(255u8.wrapping_add(1));
        show((-7i32).rem_euclid(7) as u8)
    }
    //~ runs
    fn ints() {
        show(200u8.checked_add(100).is_none() as u8);
        show(1u8.rotate_right(1) >> 7);
        show((u128::MAX.wrapping_add(1)) as u8);
        show(0u8.leading_zeros() as u8 - 8);
        show(2u8.pow(3) - 8);
        show((i128::MIN.wrapping_neg() < 0) as u8);
        show(5u8.saturating_sub(9))
    }
    //~ runs
    fn fake_borrow() {
        let x = flip().then(|| flip().then(number));
        match x {
            Some(Some(1)) if flip() => a(),
            _ if flip() => b(),
            None => set(1),
            Some(None) => set(2),
            _ => (),
        }
    }
    //~ runs
    fn slices() {
        let v = vec![0u8, 1, 0];
        if let [_, rest @ ..] = &v[..] {
            show(rest[0])
        }
        let mut v = v;
        if let [.., x, _] = &mut v[..] {
            *x = 0
        }
        show(v[1]);
        if let [_, r @ ..] = &mut v[..] {
            r[1] = 1
        }
        show(v[2])
    }
    //~ runs
    fn split_mut() {
        let mut v = [0u8, 0];
        let (x, y) = v.split_at_mut(1);
        x[0] = 1;
        y[0] = 1;
        show(v[0]);
        show(v[1])
    }
    //~ runs
    fn split_first_mut() {
        let mut v = [0u8, 0];
        let (x, y) = v.split_first_mut().unwrap();
        y[0] = 1;
        *x = 1;
        show(*x);
        show(v[0]);
        show(v[1])
    }
    //~ runs
    fn split_last_mut() {
        let mut v = [Flag { on: false }, Flag { on: false }];
        let (x, y) = v.split_last_mut().unwrap();
        x.on = true;
        show(x.on as u8);
        show(v[1].on as u8)
    }
    //~ runs
    fn chunks_mut() {
        let mut v = [0u8; 4];
        let mut c = v.chunks_mut(2);
        let x = c.next().unwrap();
        c.next();
        x[0] = 1;
        show(v[0])
    }
    //~ runs
    fn iter_mut_two() {
        let mut v = vec![0u8, 0];
        let mut i = v.iter_mut();
        let x = i.next().unwrap();
        *x = 1;
        i.into_slice()[0] = 1;
        show(*x);
        *x = 0;
        show(v[0]);
        show(v[1])
    }
    //~ runs
    fn iter_mut_alias() {
        let mut v = vec![0u8; 3];
        let mut i = v.iter_mut();
        let x = i.next().unwrap();
        let mut r = i.peekable();
        *x = 1;
        *r.next().unwrap() = 1;
        show(v[0]);
        show(v[1])
    }
    //~ runs
    fn iter_mut_alias_array() {
        let mut v = [0u8; 3];
        let mut i = v.iter_mut();
        let x = i.next().unwrap();
        let rest = i.into_slice();
        let y = *x;
        rest[0] = 1;
        show(y);
        show(v[1])
    }
    //~ runs
    fn cell_from_mut() { let mut x = 0u8; let c = Cell::from_mut(&mut x); c.set(1); show(x) }
    //~ runs
    fn refcell_mut() {
        let mut x = 0u8;
        {
            let c = RefCell::new(&mut x);
            **c.borrow_mut() = 1;
        }
        show(x)
    }
    //~ runs
    fn list_walk() {
        let mut n = Node(Some(Box::new(Node(None, 0))), 0);
        let mut p = &mut n;
        while let Some(next) = p.0.as_mut() {
            p = next;
            p.1 = 1
        }
        show(n.0.unwrap().1)
    }
    //~ runs
    fn swap_text() {
        let (mut x, mut y) = (text(), text());
        open(&x);
        std::mem::swap(&mut x, &mut y);
        close(&x);
        x.clone_from(&y);
        close(&x);
        y.make_ascii_uppercase();
        close(&y)
    }
    //~ runs
    fn text_match() {
        let x = text();
        open(&x);
        match x.as_str() {
            "x" => close("x"),
            "y" => close("x"),
            _ => close(&x),
        }
    }
    //~ runs
    fn text_many() {
        let mut v = vec![];
        for _ in 0..number() + 5 {
            v.push(text())
        }
        open(&v[0]);
        close(&v[1]);
        v[1] = text();
        close(&v[1])
    }
    //~ runs
    fn text_loop() {
        let mut old = text();
        open(&old);
        for _ in 0..number() {
            let new = text();
            open(&new);
            close(&old);
            old = new
        }
    }
    //~ runs
    fn sizes() {
        show((size_of::<Option<Box<u8>>>() == 8) as u8);
        show(std::mem::needs_drop::<A>() as u8);
        show((std::mem::discriminant(&Some(1)) == std::mem::discriminant(&Some(2))) as u8)
    }
    //~ runs
    fn two_phase_op() {
        let mut s = [std::num::Wrapping(0u8); 9];
        let i = number();
        s[i] += std::num::Wrapping(if s[0].0 == 0 { 1 } else { return });
        show(s[0].0)
    }
    //~ runs
    fn two_phase_text() {
        let mut s: [String; 9] = std::array::from_fn(|_| "x".to_owned());
        let i = number();
        s[i].push({
            open(&s[0]);
            'a'
        });
        close(&s[0])
    }
}
