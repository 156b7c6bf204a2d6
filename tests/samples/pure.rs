//! Callers of pure functions. Those in `same` are proved once the functions are signed. Each in
//! `different` is false for some pure `digest` or `name`.

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;

use orhalt::{defines, requires, satisfies};

#[defines("yes")]
fn yes(result: bool) -> bool {
    result
}

#[satisfies("orhalt::pure")]
pub fn digest<T>(value: T) -> u64 {
    black_box(size_of_val(&value) as u64)
}

#[satisfies("orhalt::pure")]
pub fn name<T: ?Sized>() -> Vec<u8> {
    std::any::type_name::<T>().into()
}

#[derive(Clone, PartialEq)]
pub enum Message {
    Empty,
    Number(u8),
    Lines(Vec<String>),
}

pub mod same {
    use super::*;

    #[satisfies("yes", "no_panic")]
    pub fn number(a: u8, b: u8) -> bool {
        a != b || digest(a) == digest(b)
    }

    #[satisfies("yes")]
    pub fn variant(a: &Message, b: &Message) -> bool {
        !matches!((a, b), (Message::Empty, Message::Empty)) || digest(a) == digest(b)
    }

    #[satisfies("yes")]
    pub fn copy(message: &Message) -> bool {
        digest(&message.clone()) == digest(message)
    }

    #[satisfies("yes")]
    pub fn bytes(a: &[u8], b: &[u8]) -> bool {
        a != b || digest(a) == digest(b)
    }

    #[satisfies("yes")]
    pub fn popped(mut bytes: Vec<u8>, last: u8) -> bool {
        let before = digest(&bytes);
        bytes.push(last);
        bytes.pop();
        digest(&bytes) == before
    }

    #[satisfies("yes")]
    pub fn type_argument() -> bool {
        name::<u8>() == name::<u8>()
    }

    #[requires("valid" = |x: u8| digest(x) == 7)]
    #[satisfies("yes")]
    pub fn required(x: u8) -> bool {
        digest(x) == 7
    }

    #[satisfies("yes")]
    pub fn searched(items: &[u8], at: usize) -> bool {
        at >= items.len() || !items.iter().all(|it| digest(*it) == 7) || digest(items[at]) == 7
    }
}

pub mod different {
    use super::*;

    #[satisfies("yes")]
    pub fn number(a: u8, b: u8) -> bool {
        digest(a) == digest(b)
    }

    #[satisfies("yes")]
    pub fn variant(a: &Message, b: &Message) -> bool {
        !matches!((a, b), (Message::Number(_), Message::Number(_))) || digest(a) == digest(b)
    }

    #[satisfies("yes")]
    pub fn copy(message: &Message) -> bool {
        let mut copy = message.clone();
        if let Message::Lines(lines) = &mut copy {
            lines.pop();
        }
        digest(&copy) == digest(message)
    }

    #[satisfies("yes")]
    pub fn bytes(a: &[u8], b: &[u8]) -> bool {
        a.len() != b.len() || digest(a) == digest(b)
    }

    #[satisfies("yes")]
    pub fn popped(mut bytes: Vec<u8>, last: u8) -> bool {
        let before = digest(&bytes);
        if bytes.pop().is_some() {
            bytes.push(last);
        }
        digest(&bytes) == before
    }

    #[satisfies("yes")]
    pub fn type_argument() -> bool {
        name::<u8>() == name::<i8>()
    }

    #[requires("valid" = |x: u8| digest(x) == 7)]
    #[satisfies("yes")]
    pub fn required(x: u8) -> bool {
        digest(x / 2) == 7
    }

    #[satisfies("yes")]
    pub fn searched(items: &[u8], at: usize) -> bool {
        at >= items.len() || !items.iter().any(|it| digest(*it) == 7) || digest(items[at]) == 7
    }

    #[satisfies("yes")]
    pub fn argument_type() -> bool {
        digest(1_u8) == digest(1_u16)
    }

    fn name_of_object<T>() -> Vec<u8> {
        name::<dyn AsRef<T>>()
    }

    #[satisfies("yes")]
    pub fn type_in_an_object() -> bool {
        name_of_object::<u8>() == name_of_object::<i8>()
    }

    fn name_of_pointer<T>() -> Vec<u8> {
        name::<fn(T)>()
    }

    #[satisfies("yes")]
    pub fn type_in_a_pointer() -> bool {
        name_of_pointer::<u8>() == name_of_pointer::<i8>()
    }

    #[satisfies("yes")]
    pub fn zeros(a: f32, b: f32) -> bool {
        a != b || digest(a) == digest(b)
    }

    #[satisfies("yes")]
    pub fn cell(cell: &Rc<Cell<u8>>) -> bool {
        let before = digest(cell);
        cell.set(7);
        digest(cell) == before
    }

    #[satisfies("yes")]
    pub fn address(a: &u8, b: &u8) -> bool {
        a != b || digest(a as *const u8) == digest(b as *const u8)
    }

    #[satisfies("yes")]
    pub fn captured(a: u8, b: u8) -> bool {
        let constant = |x: u8| move || x;
        digest(constant(a)) == digest(constant(b))
    }

    #[satisfies("yes")]
    pub fn borrowed(x: &mut u8) -> bool {
        let before = digest(&mut *x);
        *x = 7;
        digest(x) == before
    }

    #[satisfies("yes")]
    pub fn nested(a: u8, b: u8) -> bool {
        digest(vec![vec![a], vec![b]]) == digest(vec![vec![a, b], vec![]])
    }
}
