//! Rules about how a struct changes.
#![allow(dead_code, clippy::all)]

use orhalt::{checks, satisfies};

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Locked,
    Checking,
    Open,
}

#[satisfies("legal")]
#[derive(Clone)]
pub struct Door {
    state: State,
    visits: u32,
}
//= clone legal proved

#[checks("legal")]
fn legal(old_self: &Door, new_self: &Door) -> bool {
    !(old_self.state == State::Locked && new_self.state == State::Open)
}

impl Door {
    //= new legal proved
    pub fn new() -> Self {
        Self {
            state: State::Locked,
            visits: 0,
        }
    }

    //= enter legal checked
    #[satisfies("legal")]
    pub fn enter(&mut self, next: State) {
        self.state = next;
    }

    //= enter_and_tell legal checked
    #[satisfies("legal")]
    pub fn enter_and_tell(&mut self, next: State) {
        self.state = next;
        println!("{}", self.visits);
        self.visit();
    }

    //= lock legal proved
    pub fn lock(&mut self) {
        self.state = State::Locked;
    }

    //= visit legal proved
    pub fn visit(&mut self) {
        self.visits += 1;
    }

    //= force legal refuted
    pub fn force(&mut self) {
        self.state = State::Open;
    }

    //= force_in_steps legal refuted
    pub fn force_in_steps(&mut self) {
        self.state = State::Checking;
        self.visit();
        self.state = State::Open;
    }

    //= force_by_value legal refuted
    pub fn force_by_value(mut self) -> Self {
        self.state = State::Open;
        self
    }

    //= force_by_rebuilding legal refuted
    pub fn force_by_rebuilding(self) -> Self {
        Self {
            state: State::Open,
            ..self
        }
    }

    //= force_by_replacing legal refuted
    pub fn force_by_replacing(&mut self, other: Self) {
        *self = other;
    }

    //= force_by_swapping legal refuted
    pub fn force_by_swapping(&mut self, other: &mut Self) {
        std::mem::swap(self, other);
    }

    //= reset legal proved
    pub fn reset(&mut self) {
        *self = Self::new();
    }

    //= state_mut legal unproved
    pub fn state_mut(&mut self) -> &mut State {
        &mut self.state
    }

    //= visits_mut legal proved
    pub fn visits_mut(&mut self) -> &mut u32 {
        &mut self.visits
    }
}

pub struct Building {
    door: Door,
    others: Vec<Door>,
}

impl Building {
    //= force_inner legal refuted
    pub fn force_inner(&mut self) {
        self.door.state = State::Open;
    }

    //= lock_inner legal proved
    pub fn lock_inner(&mut self) {
        self.door.state = State::Locked;
    }

    //= force_one legal refuted
    pub fn force_one(&mut self, at: usize) {
        self.others[at].state = State::Open;
    }

    //= lock_all legal proved
    pub fn lock_all(&mut self) {
        for door in &mut self.others {
            door.state = State::Locked;
        }
    }

    //= force_all legal unproved
    pub fn force_all(&mut self) {
        for door in &mut self.others {
            door.state = State::Open;
        }
    }
}

//= force_a_new_one legal refuted
pub fn force_a_new_one() -> Door {
    let mut door = Door::new();
    door.state = State::Open;
    door
}
