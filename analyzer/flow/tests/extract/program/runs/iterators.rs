//! Iterators, whose methods std overrides to skip, reorder or drop early.

use super::*;

fn two() -> u8 {
    b();
    2
}

struct Counted(u8);
impl Iterator for Counted {
    type Item = Numbered;
    fn next(&mut self) -> Option<Numbered> {
        self.0 += 1;
        set(1);
        (self.0 < 3).then(|| Numbered(self.0 - 1))
    }
}
impl Drop for Counted {
    fn drop(&mut self) {
        set(2)
    }
}

struct Iterable;
impl IntoIterator for Iterable {
    type Item = Numbered;
    type IntoIter = Counted;
    fn into_iter(self) -> Counted {
        Counted(0)
    }
}

struct Summand;
impl std::ops::Add for Summand {
    type Output = Summand;
    fn add(self, _: Summand) -> Summand {
        a();
        Summand
    }
}
impl std::iter::Sum for Summand {
    fn sum<I: Iterator<Item = Summand>>(i: I) -> Summand {
        i.fold(Summand, |x, y| x + y)
    }
}

struct Collector;
impl<T> FromIterator<T> for Collector {
    fn from_iter<I: IntoIterator<Item = T>>(i: I) -> Collector {
        for _ in i {}
        Collector
    }
}

struct Raise<'a>(&'a mut bool);
impl Drop for Raise<'_> {
    fn drop(&mut self) {
        *self.0 = true
    }
}

cases! {
    //~ refused: a `dyn` value or function pointer
    fn max_dyn() { let all: [&dyn Cost; 2] = [&One, &Two]; all.iter().map(|it| it.cost()).max(); }
    //~ refused: a `dyn` value or function pointer
    fn min_ptr() { let all: [fn() -> u8; 2] = [one, two]; all.iter().map(|it| it()).min(); }
    //~ refused: a `dyn` value or function pointer
    fn sum_ptr() { let all: [fn() -> u8; 2] = [one, two]; all.iter().map(|it| it()).sum::<u8>(); }
    //~ runs
    fn max_cloned() { [Copier(1), Copier(2)].iter().cloned().map(|it| it.0).max(); }
    //~ runs
    fn max_closure() { [0u8, 1].iter().map(|it| { show(*it); *it }).max(); }
    //~ runs
    fn it_count() { Counted(0).count(); }
    //~ runs
    fn it_last() { Counted(0).last(); }
    //~ runs
    fn it_nth() { Counted(0).nth(1); }
    //~ runs
    fn it_fold() { Counted(0).fold(Numbered(3), |_, x| { risky(); x }); }
    //~ runs
    fn it_fold_captures() { let k = B; Counted(0).fold((), move |_, _| { let _k = &k; }); }
    //~ runs
    fn it_for_each() { let k = B; Counted(0).for_each(move |_| { let _k = &k; risky() }); }
    //~ runs
    fn it_find() { Counted(0).find(|it| it.0 == 1); }
    //~ runs
    fn it_any() { Counted(0).any(|it| it.0 == 1); Counted(0).position(|it| it.0 == 1); }
    //~ runs
    fn it_max() { Counted(0).max(); }
    //~ runs
    fn it_max_by_key() { Counted(0).max_by_key(|it| Numbered(3 - it.0)); }
    //~ runs
    fn it_min_by() { Counted(0).min_by(|x, y| x.cmp(y)); }
    //~ runs
    fn it_reduce() { let k = B; Counted(2).reduce(move |x, _| { let _k = &k; x }); }
    //~ runs
    fn it_try() { Counted(0).try_for_each(|it| if it.0 == 1 { Err(it) } else { Ok(()) }); }
    //~ runs
    fn map_last() { (0..2).map(|it| Numbered(it)).last(); }
    //~ runs
    fn map_count() {
        let k = Numbered(2);
        (0..2)
            .map(move |it| {
                let _k = &k;
                Numbered(it)
            })
            .count();
    }
    //~ runs
    fn map_nth() { (0..3).map(|it| { set(1); Numbered(it) }).nth(1); }
    //~ runs
    fn map_rev_nth() { (0..3).map(|it| { show(it); it }).rev().nth(1); }
    //~ runs
    fn map_take_last() { (0..3).map(|it| { show(it); it }).take(2).last(); }
    //~ runs
    fn map_take_nth() { (0..3).map(|it| { show(it); it }).take(2).nth(2); }
    //~ runs
    fn map_enum_count() { (0..2).map(|it| show(it)).enumerate().count(); }
    //~ runs
    fn map_zip() {
        (0..1).zip((0..2).map(|it| show(it))).count();
        (0..2).zip((0..1).map(|it| show(it))).last();
    }
    //~ runs
    fn zip_nth() { [0u8, 1, 0].iter().zip([0u8, 1].iter().map(|it| show(*it))).nth(2); }
    //~ runs
    fn zip_nth_one() { [0u8].iter().zip([0u8, 1].iter().map(|it| show(*it))).nth(1); }
    //~ runs
    fn map_chain() { (0..1).map(|it| show(it)).chain((1..2).map(|it| show(it))).last(); }
    //~ runs
    fn chain_last() {
        (0..1)
            .map(|it| Numbered(it))
            .chain((1..3).map(|it| {
                set(2);
                Numbered(it)
            }))
            .last();
    }
    //~ runs
    fn filter_count() { (0..2).map(|it| Numbered(it)).filter(|it| { set(1); it.0 == 0 }).count(); }
    //~ runs
    fn filter_last() { (0..3).map(|it| Numbered(it)).filter(|it| { set(2); it.0 != 1 }).last(); }
    //~ runs
    fn filter_collect() {
        let _v: Vec<_> = (0..2)
            .map(|it| Numbered(it))
            .filter(|it| {
                risky();
                true
            })
            .collect();
        set(1)
    }
    //~ runs
    fn collect_captures() {
        let k = Numbered(2);
        let _v: Vec<_> = (0..2)
            .map(move |it| {
                let _k = &k;
                risky();
                Numbered(it)
            })
            .collect();
        set(2)
    }
    //~ runs
    fn collect_result() {
        let _v: Result<Vec<_>, Numbered> = (0..3)
            .map(|it| {
                if it < 2 {
                    Ok(Numbered(it))
                } else {
                    Err(Numbered(it))
                }
            })
            .collect();
        set(2)
    }
    //~ runs
    fn collect_result_captures() {
        let k = Numbered(2);
        let _v: Option<Vec<_>> = (0..2)
            .map(move |it| {
                let _k = &k;
                (it < 1).then(|| Numbered(it))
            })
            .collect();
        set(2)
    }
    //~ runs
    fn take_while() {
        (0..3)
            .map(|it| Numbered(it))
            .take_while(|it| it.0 < 1)
            .count();
        (0..2)
            .map(|it| Numbered(it))
            .skip_while(|it| it.0 < 1)
            .last();
    }
    //~ runs
    fn flatten() {
        (0..2)
            .map(|it| {
                show(it);
                Some(it)
            })
            .flatten()
            .last();
        (0..2)
            .map(|it| {
                show(it);
                [it]
            })
            .flatten()
            .nth(1);
    }
    //~ runs
    fn cloned_nth() {
        [Copier(0), Copier(1)].iter().cloned().nth(1);
        set(1);
        [Copier(0), Copier(1)].iter().cloned().last();
        set(1);
        [Copier(0)].iter().cloned().count();
    }
    //~ runs
    fn once_nth() {
        std::iter::once(A).nth(1);
        set(1);
        Some(B).into_iter().count();
        set(1);
        std::iter::once(A).last();
    }
    //~ runs
    fn into_iter_own() { [Iterable].into_iter().flatten().count(); for _ in Iterable {} }
    //~ runs
    fn own_sum() {
        let _: Summand = [Summand, Summand].into_iter().sum();
        let _: Collector = (0..2).map(|_| B).collect();
    }
    //~ runs
    fn scan() {
        (0..2)
            .scan(0, |s, it| {
                *s += 1;
                show(it);
                Some(it)
            })
            .inspect(|_| set(1))
            .count();
    }
    //~ runs
    fn range_incl() {
        let mut r = 0..=0u8;
        r.next();
        show(r.is_empty() as u8);
        show(r.contains(&0) as u8);
        for i in (254..=255u8).rev().step_by(2) {
            show(i - 255)
        }
    }
    //~ refused: a `dyn` value or function pointer
    fn filter_count_dyn() {
        let v: [&dyn Cost; 2] = [&One, &Two];
        v.iter().filter(|it| it.cost() == 1).count();
    }
    //~ runs
    fn rev_max_dyn() {
        let v: [&dyn Cost; 2] = [&One, &Two];
        v.iter().rev().max_by_key(|it| it.cost());
    }
    //~ runs
    fn find_dyn() {
        let v: [&dyn Cost; 2] = [&One, &Two];
        v.iter().rposition(|it| it.cost() == 1);
        v.iter().map(|it| it.cost()).last();
        v.iter().map(|it| it.cost()).nth(1);
    }
    //~ runs
    fn chain_nth() {
        (0..2)
            .map(|it| show(it))
            .chain((0..2).map(|_| set(1)))
            .nth(2);
        (0..1)
            .map(|it| show(it))
            .chain((0..1).map(|_| set(1)))
            .rev()
            .last();
    }
    //~ runs
    fn chain_count() { [Copier(0)].iter().cloned().chain([Copier(0)].iter().cloned()).count(); }
    //~ runs
    fn enum_last() {
        (0..2).map(|it| show(it)).enumerate().last();
        (0..2).map(|it| show(it)).take(1).count();
    }
    //~ runs
    fn zip_fold() {
        [0u8]
            .iter()
            .zip([0u8, 1].iter().map(|it| show(*it)))
            .for_each(|_| set(1));
        let _: Vec<_> = [0u8]
            .iter()
            .zip([0u8, 1].iter().map(|it| show(*it)))
            .collect();
    }
    //~ runs
    fn take_zip_last() {
        [0u8, 1, 0]
            .iter()
            .zip([0u8, 1, 1].iter().map(|it| show(*it)))
            .take(2)
            .last();
    }
    //~ runs
    fn rev_take() {
        (0..3).map(|it| show(it)).rev().take(1).count();
        (0..2)
            .filter(|it| {
                show(*it);
                true
            })
            .rev()
            .count();
    }
    //~ runs
    fn in_place() {
        let _: Vec<u8> = vec![0u8, 1, 0]
            .into_iter()
            .map(|it| {
                show(it);
                it
            })
            .take(2)
            .collect();
        let _: Vec<u8> = vec![0u8, 1]
            .into_iter()
            .filter(|it| {
                show(*it);
                true
            })
            .collect();
    }
    //~ runs
    fn skip_while_nth() {
        (0..3)
            .skip_while(|it| {
                show(*it);
                *it == 0
            })
            .nth(1);
        (0..3)
            .take_while(|it| {
                show(*it);
                *it == 0
            })
            .last();
    }
    //~ runs
    fn raise_iter() {
        let mut f = false;
        {
            let r = Raise(&mut f);
            (0..1)
                .map(move |_| {
                    let _k = &r;
                })
                .count();
        }
        show(f as u8)
    }
}
