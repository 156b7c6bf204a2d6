//! A quiz for a phone. It keeps the player from asking anyone, except by a lifeline.

mod friends;
mod game;
mod input;
mod phone;
mod questions;

use game::Game;
use phone::{Feature, Phone};

fn play(phone: &mut Phone) -> Option<u32> {
    let friends = [friends::choose(phone)?, friends::choose(phone)?];
    Some(Game::new(phone, friends).play())
}

fn main() {
    let mut phone = Phone::default();
    phone.disable(Feature::Messages);
    phone.disable(Feature::Telephone);
    if let Some(prize) = play(&mut phone) {
        println!("You win {prize}.");
    }
    phone.enable(Feature::Telephone);
    phone.enable(Feature::Messages);
}
