//! The two people whom the player may phone.

use crate::input::ask;
use crate::phone::Phone;

pub struct Friend {
    pub name: String,
}

impl Friend {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
        }
    }
}

/// Going back from the number asks for the name again. Going back from that gives up.
pub fn choose(phone: &mut Phone) -> Option<Friend> {
    loop {
        let friend = Friend::new(&ask("Name a friend:")?);
        if phone.search(&friend.name).is_some() {
            return Some(friend);
        }
        if let Some(number) = ask("Their number:") {
            phone.add(&friend.name, &number);
            return Some(friend);
        }
    }
}
