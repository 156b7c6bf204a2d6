//! Calls whose target is found by types, bounds or pointers.

use super::*;

struct Lazy<F>(F);
impl<F: Fn() -> T, T: Display> Display for Lazy<F> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (self.0)().fmt(f)
    }
}

trait Source {
    type Out: Display;
    fn make(&self) -> Self::Out;
}
impl Source for One {
    type Out = Loud;
    fn make(&self) -> Loud {
        Loud
    }
}

struct Failure;
impl<T: Source> From<T> for Failure {
    fn from(it: T) -> Self {
        it.make().to_string();
        Failure
    }
}

fn fails() -> Result<(), Failure> {
    Err(One)?
}

struct Wrapped<T>(T);
impl<L, R: Display> PartialEq<Wrapped<R>> for Wrapped<L> {
    fn eq(&self, o: &Wrapped<R>) -> bool {
        o.0.to_string().is_empty()
    }
}

fn compares() {
    _ = Some(Wrapped(Loud)).iter().eq(Some(Wrapped(Loud)).iter());
}

trait First {}

trait Second {}

impl First for u8 {}

impl Second for u8 {}

trait Go {
    fn go(&self);
}
impl Go for Box<dyn First> {
    fn go(&self) {
        a()
    }
}
impl Go for Box<dyn Second> {
    fn go(&self) {
        b()
    }
}
impl Go for fn(u8) {
    fn go(&self) {
        a()
    }
}
impl Go for fn(u16) {
    fn go(&self) {
        b()
    }
}
impl Go for [u8; 1] {
    fn go(&self) {
        a()
    }
}
impl Go for [u8; 1 + 1] {
    fn go(&self) {
        b()
    }
}
impl Go for &dyn First {
    fn go(&self) {
        a()
    }
}
impl Go for &(dyn First + Send) {
    fn go(&self) {
        b()
    }
}

impl dyn First {
    fn own(&self) {
        a()
    }
}

impl dyn Second {
    fn own(&self) {
        b()
    }
}

fn go<T: Go>(it: T) {
    it.go()
}

trait Constants {
    const F: fn();
    const N: u8 = 0;
}
impl Constants for One {
    const F: fn() = a;
}
impl Constants for Two {
    const F: fn() = b;
    const N: u8 = 1;
}

fn constants<T: Constants>() {
    T::F();
    show(T::N)
}

fn signed<const SIGN: i8>() {
    if SIGN < 0 { a() } else { b() }
}

trait Sup {
    fn up(&self);
}

trait Sub: Sup {}

impl Sup for One {
    fn up(&self) {
        a()
    }
}

impl Sub for One {}

trait Eat {
    fn eat(self: Box<Self>);
    fn rc(self: Rc<Self>) {
        b()
    }
}
impl Eat for A {
    fn eat(self: Box<Self>) {
        b()
    }
}

static ONCE: OnceLock<fn()> = OnceLock::new();

fn opaque() -> impl Display {
    Loud
}

fn opaque_drop() -> impl Sized {
    A
}

trait Describe {
    fn it(&self) -> impl Display;
}
impl Describe for One {
    fn it(&self) -> impl Display {
        Loud
    }
}

fn describe(it: impl Describe) {
    it.it().to_string();
}

trait Family {
    type T<X>: Default;
}
impl Family for One {
    type T<X> = A;
}

fn of_family<G: Family>() {
    let _x = G::T::<u8>::default();
}

fn quiet(f: impl FnOnce()) {
    f()
}

struct Louds;
impl Iterator for Louds {
    type Item = Loud;
    fn next(&mut self) -> Option<Loud> {
        flip().then_some(Loud)
    }
}

struct Joined<I>(RefCell<I>);
impl<I: Iterator<Item = T>, T: Display> Display for Joined<I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match I::next(&mut *self.0.borrow_mut()) {
            Some(x) => x.fmt(f),
            None => Ok(()),
        }
    }
}

trait Make {
    type Out;
    fn make() -> Self::Out;
}

struct Maker;
impl Make for Maker {
    type Out = Loud;
    fn make() -> Loud {
        Loud
    }
}

struct Shown<M>(std::marker::PhantomData<M>);
impl<M: Make<Out = T>, T: Display> Display for Shown<M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        M::make().fmt(f)
    }
}

trait Name {
    type Out;
}

struct Namer;
impl Name for Namer {
    type Out = Preset;
}

struct Preset;
impl Default for Preset {
    fn default() -> Preset {
        a();
        Preset
    }
}

struct Made<M>(M);
impl<M: Name<Out = T>, T: Default> Display for Made<M> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        T::default();
        Ok(())
    }
}

struct Fault;
impl<M: Name> From<M> for Fault
where
    M::Out: Default,
{
    fn from(_: M) -> Fault {
        M::Out::default();
        Fault
    }
}

fn faults() -> Result<(), Fault> {
    Err(Namer)?
}

fn compares_arrays() {
    _ = [X(1u8)] == [Y::<Preset>(std::marker::PhantomData)];
}

struct Bag;
impl<T: Default> Extend<Y<T>> for Bag {
    fn extend<I: IntoIterator<Item = Y<T>>>(&mut self, _: I) {
        T::default();
    }
}

struct Total;
impl<T: Display> FromIterator<X<T>> for Total {
    fn from_iter<I: IntoIterator<Item = X<T>>>(i: I) -> Total {
        for x in i {
            x.0.to_string();
        }
        Total
    }
}

struct Visitor;
impl<T: Visit> FromIterator<T> for Visitor {
    fn from_iter<I: IntoIterator<Item = T>>(i: I) -> Visitor {
        for x in i {
            x.see()
        }
        Visitor
    }
}

struct Lent(u8);

struct Kept(Lent);
impl std::borrow::Borrow<Lent> for Kept {
    fn borrow(&self) -> &Lent {
        &self.0
    }
}

impl ToOwned for Lent {
    type Owned = Kept;
    fn to_owned(&self) -> Kept {
        Kept(Lent(1))
    }
}
impl Display for Lent {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl Display for Kept {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        a();
        Ok(())
    }
}

fn cow_show(c: &std::borrow::Cow<Lent>) {
    _ = format!("{c}");
}

trait Put<T> {
    fn put(&self, t: &T);
}

struct Both;
impl<T: Display> Put<T> for Both {
    fn put(&self, t: &T) {
        t.to_string();
    }
}

trait Get {
    type T;
    fn get(&self) -> Self::T;
}
impl Get for Both {
    type T = Loud;
    fn get(&self) -> Loud {
        Loud
    }
}

cases! {
    //~ refused: code that is not known
    fn lazy_display() { Lazy(|| Loud).to_string(); }
    //~ refused: may run code that fires an event
    fn lazy_format() { _ = format!("{}", Lazy(|| Loud)) }
    //~ runs
    fn from_source() { _ = fails() }
    //~ refused: code that is not known
    fn cross_header() { compares() }
    //~ refused: may run code that fires an event
    fn dyn_impls() {
        let q: Box<dyn Second> = Box::new(1u8);
        q.go();
        let p: Box<dyn First> = Box::new(1u8);
        p.go()
    }
    //~ refused: may run code that fires an event
    fn dyn_impls_generic() {
        let q: Box<dyn Second> = Box::new(1u8);
        go(q);
        let p: Box<dyn First> = Box::new(1u8);
        go(p)
    }
    //~ refused: may run code that fires an event
    fn ptr_impls() { let f: fn(u16) = |_| (); f.go(); let g: fn(u8) = |_| (); go(g) }
    //~ refused: may run code that fires an event
    fn array_impls() { [0u8; 2].go(); go([0u8; 1]) }
    //~ refused: may run code that fires an event
    fn send_impls() { let x: &(dyn First + Send) = &1u8; go(x); go(&1u8 as &dyn First) }
    //~ runs
    fn dyn_inherent() { (&1u8 as &dyn Second).own(); (&1u8 as &dyn First).own() }
    //~ runs
    fn consts() { constants::<One>(); constants::<Two>(); signed::<-1>(); signed::<1>() }
    //~ runs
    fn upcast() { let s: &dyn Sub = &One; let u: &dyn Sup = s; u.up(); s.up() }
    //~ refused: may run code that fires an event
    fn nested_box() {
        let x: Box<dyn Cost> = Box::new(One);
        let y: Box<dyn Cost> = Box::new(x);
        y.cost();
        (*y).cost();
        (&y as &dyn Cost).cost();
    }
    //~ runs
    fn box_self() { let x: Box<dyn Eat> = Box::new(A); x.eat(); set(1) }
    //~ refused: a `dyn` value or function pointer
    fn any_downcast() {
        let x: Box<dyn std::any::Any> = Box::new(A);
        let y = x.downcast::<A>();
        b()
    }
    //~ refused: a `dyn` value or function pointer
    fn once_ptr() { ONCE.get_or_init(|| a)(); b() }
    //~ runs
    fn rpit() { opaque().to_string(); b() }
    //~ runs
    fn rpit_quiet() { quiet(|| { opaque_drop(); }); b() }
    //~ refused: code that is not known
    fn rpitit() { describe(One); b() }
    //~ refused: code that is not known
    fn gats() { of_family::<One>(); b() }
    //~ refused: type is ambiguous
    fn same_names() {
        {
            struct S;
            impl Drop for S {
                fn drop(&mut self) {
                    a()
                }
            }
            S;
        }
        {
            struct S;
            impl Drop for S {
                fn drop(&mut self) {
                    b()
                }
            }
            S;
        }
        {
            struct S;
            S;
        }
    }
    //~ runs
    fn same_fns() {
        {
            fn f() {
                a()
            }
            f()
        }
        {
            fn f() {
                b()
            }
            f()
        }
        {
            const C: u8 = 0;
            show(C)
        }
        {
            const C: u8 = 1;
            show(C)
        }
    }
    //~ runs
    fn same_closures() {
        macro_rules! m {
            ($e:expr) => {
                (|| $e)()
            };
        }
        m!(a());
        m!(b());
        show(const { 0 });
        show(const { 1 })
    }
    //~ refused: type is ambiguous
    fn same_impls() {
        {
            struct S;
            impl Go for S {
                fn go(&self) {
                    a()
                }
            }
            go(S)
        }
        {
            struct S;
            impl Go for S {
                fn go(&self) {
                    b()
                }
            }
            go(S)
        }
    }
    //~ runs
    fn ptr_eq() { let f: fn() = if flip() { a } else { b }; if f == a as fn() { set(1) } f() }
    //~ refused: a `dyn` value or function pointer
    fn struct_unsize() { struct U<T: ?Sized>(u8, T); let u: &U<dyn Cost> = &U(0, One); u.1.cost(); }
    //~ runs
    fn ctor_ptr() { let f: fn(A) -> Option<A> = Some; let x = f(A); b(); [B].map(Some); }
    //~ refused: may run code that fires an event
    fn joined() { _ = format!("{}", Joined(RefCell::new(Louds))) }
    //~ refused: may run code that fires an event
    fn shown() { _ = format!("{}", Shown::<Maker>(std::marker::PhantomData)) }
    //~ refused: may run code that fires an event
    fn made_default() { _ = format!("{}", Made(Namer)) }
    //~ runs
    fn from_assoc() { _ = faults() }
    //~ runs
    fn cross_two() { compares_arrays() }
    //~ refused: code that is not known
    fn unzipped() {
        let mut p = (Bag, Bag);
        p.extend([(
            Y::<Preset>(std::marker::PhantomData),
            Y::<Preset>(std::marker::PhantomData),
        )]);
    }
    //~ runs
    fn tot() { let _: Total = [X(Loud)].into_iter().collect(); }
    //~ runs
    fn al() { let _: Visitor = [Visited].into_iter().collect(); }
    //~ refused: may run code that fires an event
    fn cow_owned() { cow_show(&std::borrow::Cow::Owned(Kept(Lent(1)))) }
    //~ refused: a `dyn` value or function pointer
    fn gen_dyn() { let g: Rc<dyn Put<Loud>> = Rc::new(Both); g.put(&Loud) }
    //~ refused: a `dyn` value or function pointer
    fn assoc_dyn() { let g: Rc<dyn Get<T = Loud>> = Rc::new(Both); g.get().to_string(); }
}
