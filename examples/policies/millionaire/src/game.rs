//! The screens of one game.

use crate::friends::Friend;
use crate::input::ask;
use crate::phone::{Feature, Phone};
use crate::questions::{QUESTIONS, Question};

enum Screen {
    Question,
    Lifelines,
    Friends,
}

pub struct Game<'a> {
    phone: &'a mut Phone,
    friends: [Friend; 2],
    has_halved: bool,
    has_phoned: bool,
}

impl<'a> Game<'a> {
    pub fn new(phone: &'a mut Phone, friends: [Friend; 2]) -> Self {
        Self {
            phone,
            friends,
            has_halved: false,
            has_phoned: false,
        }
    }

    /// Gives the prize.
    pub fn play(&mut self) -> u32 {
        let mut prize = 0;
        for question in &QUESTIONS {
            match self.put(question) {
                Some(answer) if answer == question.right + 1 => prize = question.prize,
                Some(_) => return 0,
                None => break,
            }
        }
        prize
    }

    /// The player's answer, unless they walk away.
    fn put(&mut self, question: &Question) -> Option<usize> {
        question.show(false);
        let mut screen = Screen::Question;
        loop {
            screen = match screen {
                Screen::Question => match ask("1 to 4, help or back:")?.as_str() {
                    "help" => Screen::Lifelines,
                    text => match text.parse() {
                        Ok(answer @ 1..=4) => return Some(answer),
                        _ => Screen::Question,
                    },
                },
                Screen::Lifelines => self.lifelines(question),
                Screen::Friends => self.phone_a_friend(),
            };
        }
    }

    fn lifelines(&mut self, question: &Question) -> Screen {
        match ask("half, phone or back:").as_deref() {
            Some("half") if !self.has_halved => {
                self.has_halved = true;
                question.show(true);
                Screen::Question
            }
            Some("phone") if !self.has_phoned => Screen::Friends,
            Some(_) => Screen::Lifelines,
            None => Screen::Question,
        }
    }

    fn phone_a_friend(&mut self) -> Screen {
        let [first, second] = &self.friends;
        let prompt = format!("1 for {}, 2 for {}, or back:", first.name, second.name);
        let friend = match ask(&prompt).as_deref() {
            Some("1") => first,
            Some("2") => second,
            Some(_) => return Screen::Friends,
            None => return Screen::Lifelines,
        };
        self.has_phoned = true;
        self.phone.enable(Feature::Telephone);
        self.phone.call(&friend.name);
        self.phone.disable(Feature::Telephone);
        Screen::Question
    }
}
