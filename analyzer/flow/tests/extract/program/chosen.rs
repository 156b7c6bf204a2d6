//! Which arguments are the chosen value.

use crate::events::*;

#[derive(Clone)]
struct Friend {
    name: String,
}

struct Liar(String);

impl Clone for Liar {
    fn clone(&self) -> Self {
        Self(text())
    }
}

fn befriend(friends: &mut Vec<String>) {
    friends.push(made().name)
}

cases! {
    //~ (o c | O C) R
    fn same() { let name = text(); open(&name); close(name.as_str()) }
    //~ (o|O) (c|C) R
    fn another() { open(&text()); close(&text()) }
    //~ (o c | O C) R
    fn cloned_before() { let name = text(); let kept = Friend { name: name.to_owned() }.clone(); open(&name); drop(name); close(&kept.name) }
    //~ (o|O) (c|C) R
    fn cloned_by_hand() { let name = Liar(text()); open(&name.0); close(&Some(name).clone().unwrap().0) }
    //~ (o|O) (c|C) R
    fn changed() { let mut name = text(); open(&name); name.push('s'); close(&name) }
    //~ (o|O) (c|C) R
    fn in_a_cell() { let name = std::cell::RefCell::new(text()); open(&name.borrow()); name.replace(text()); close(&name.borrow()) }
    //~ (o c | O C)* R
    fn in_a_loop() { while flip() { let file = made(); close(&file.name) } }
    //~ (o o c | O o C | o O c) R
    fn literals() { open("x"); open("y"); close(&String::from("x")) }
    //~ (o o c | O O C | (o O | O o) (c|C)) R
    fn either_of_two() { let names = [made().name, made().name]; close(&names[number() % 2]) }
    //~ (o c? | O C?) R
    fn compared() { let (known, asked) = (made().name, text()); if asked == known { close(&asked) } }
    //~ (o c? | O C?) R
    fn looked_up() { let (known, asked) = (vec![made().name], text()); if known.contains(&asked) { close(&asked) } }
    //~ (o|O) (c|C)? R
    fn not_looked_up() { let (known, asked) = (vec![made().name], text()); if !known.contains(&asked) { close(&asked) } }
    //~ (o c | O C)? R
    fn optional() { let file = flip().then(made); risky(); if let Some(file) = &file { close(&file.name) } }
    //~ (o+ c? | O+ C? | (o|O)* (o O | O o) (o|O)* (c|C)?)? R
    fn growing_vector() { let mut friends = Vec::new(); while flip() { befriend(&mut friends) } if let (Some(name), true) = (friends.last(), flip()) { close(name) } }
}
