//! Cases whose language is not stated, because std may do more than one thing. These are the types
//! that they share.

pub mod dispatch;
pub mod drops;
pub mod iterators;
pub mod library;
pub mod memory;
pub mod options;

use std::cell::{Cell, RefCell};
use std::collections::*;
use std::fmt::{self, Debug, Display};
use std::rc::Rc;
use std::sync::*;

use crate::events::*;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Default, Clone)]
struct A;
impl Drop for A {
    fn drop(&mut self) {
        a()
    }
}

#[derive(Debug, Default, Clone)]
struct B;
impl Drop for B {
    fn drop(&mut self) {
        b()
    }
}

#[derive(Clone)]
struct Numbered(u8);
impl Drop for Numbered {
    fn drop(&mut self) {
        if self.0 == 0 {
            a()
        } else if self.0 == 1 {
            b()
        } else {
            set(self.0 - 1)
        }
    }
}
impl PartialEq for Numbered {
    fn eq(&self, o: &Numbered) -> bool {
        self.0 == o.0
    }
}
impl Eq for Numbered {}
impl PartialOrd for Numbered {
    fn partial_cmp(&self, o: &Numbered) -> Option<std::cmp::Ordering> {
        Some(self.cmp(o))
    }
}
impl Ord for Numbered {
    fn cmp(&self, o: &Numbered) -> std::cmp::Ordering {
        self.0.cmp(&o.0)
    }
}

struct Fragile;
impl Drop for Fragile {
    fn drop(&mut self) {
        risky()
    }
}

struct Loud;
impl Display for Loud {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        a();
        Ok(())
    }
}
impl Debug for Loud {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        a();
        Ok(())
    }
}

struct Copier(u8);
impl Clone for Copier {
    fn clone(&self) -> Self {
        b();
        Self(self.0)
    }
}

trait Cost {
    fn cost(&self) -> u8;
}

struct One;

struct Two;

impl Cost for One {
    fn cost(&self) -> u8 {
        a();
        1
    }
}

impl Cost for Two {
    fn cost(&self) -> u8 {
        b();
        2
    }
}

fn one() -> u8 {
    a();
    1
}

fn show(n: u8) {
    if n == 0 { a() } else { b() }
}

fn make() -> A {
    let _f = Fragile;
    A
}

impl<T: Cost + ?Sized> Cost for Box<T> {
    fn cost(&self) -> u8 {
        set(1);
        (**self).cost()
    }
}

struct X<T>(T);

struct Y<T>(std::marker::PhantomData<T>);
impl<L, R: Default> PartialEq<Y<R>> for X<L> {
    fn eq(&self, _: &Y<R>) -> bool {
        R::default();
        true
    }
}

trait Visit {
    fn see(&self) {
        a()
    }
}

struct Visited;
impl Visit for Visited {}
