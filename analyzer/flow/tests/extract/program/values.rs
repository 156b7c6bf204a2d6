//! Flags, counters, screens and collections.

use std::cell::Cell;
use std::collections::HashMap;

use crate::events::*;

#[derive(Default)]
struct Game {
    has_phoned: bool,
    score: u64,
    names: HashMap<String, u8>,
}

impl Game {
    fn phone(&mut self) {
        if !self.has_phoned {
            self.has_phoned = true;
            a()
        }
    }
    fn score(&mut self) {
        self.score += 7;
        self.names.insert(text(), 1);
    }
    fn reset(&mut self) {
        self.has_phoned = false
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Start,
    Play = 5,
    End,
}

const LEVELS: [u8; 3] = [1, 0, 2];
static IS_ON: bool = true;

fn countdown(left: usize) {
    if left > 0 {
        a();
        countdown(left - 1);
        b()
    }
}
fn depth(left: usize) -> usize {
    if left == 0 { 0 } else { depth(left - 1) + 1 }
}
fn clear(left: usize, flag: &mut bool) {
    if left == 0 {
        *flag = false
    } else {
        clear(left - 1, flag)
    }
}
fn parsed() -> Result<u8, Box<dyn std::error::Error>> {
    a();
    let n = text().trim().parse()?;
    b();
    Ok(n)
}

cases! {
    //~ a? R
    fn flag() { let mut game = Game::default(); while flip() { game.score(); if flip() { game.phone() } } }
    //~ a* R
    fn flag_that_is_reset() { let mut game = Game::default(); while flip() { game.phone(); if flip() { game.reset() } } }
    //~ a{0,2} R
    fn counter() { let mut calls = 0; while flip() { if calls < 2 { calls += 1; a() } } }
    //~ a* R
    fn counter_that_wraps() { let mut n = 0_u8; while flip() { if n == 0 { a() } n = n.wrapping_add(128) } }
    //~ a a R
    fn range() { for _slot in 0..2 { a() } }
    //~ a a a R
    fn inclusive_range() { for _ in (1..=3).rev() { a() } }
    //~ a* R
    fn open_range() { for _ in 0..number() { a() } }
    //~ y n R
    fn constants() { for level in LEVELS { set(level) } }
    //~ n y R
    fn adaptors() { LEVELS.iter().rev().copied().filter(|it| *it > 0).for_each(set) }
    //~ (y|n)? R
    fn unknown_index() { set(LEVELS[number() % 3]) }
    //~ a R
    fn immutable_static() { if IS_ON { a() } else { b() } }
    //~ (a b)? R
    fn same_answer_twice() { let is_loud = flip(); if is_loud { a() } risky(); if is_loud { b() } }
    //~ a? b? R
    fn two_answers() { if flip() { a() } if flip() { b() } }
    //~ a b* R
    fn screens() {
        let mut screen = Screen::Start;
        while screen != Screen::End {
            screen = match (screen, text().as_str()) {
                (Screen::Start, "back") => Screen::Start,
                (Screen::Start, _) => { a(); Screen::Play }
                (_, "back") => Screen::End,
                _ => { b(); screen }
            }
        }
    }
    //~ n R
    fn discriminant() { set(Screen::End as u8 - 4) }
    //~ a? R
    fn cell() { let flag = Cell::new(false); let alias = &flag; alias.set(flip()); if flag.get() { a() } }
    //~ a? R
    fn lent_to_std() { let mut flag = false; HashMap::from([(1, &mut flag)]).into_values().for_each(|it| *it = flip()); if flag { a() } }
    //~ a? R
    fn captured_by_std() { let mut flag = false; text().chars().for_each(|it| flag = it == 'x'); if flag { a() } }
    //~ b R
    fn through_pointers() { let mut pair = Box::new((1, [false; 2])); let part = &mut pair.1; for it in part.iter_mut() { *it = true } if pair.1[1] { b() } else { a() } }
    //~ a R
    fn taken() { let mut once = Some(1); for _ in 0..3 { if once.take().is_some() { a() } } }
    //~ a b? R
    fn question_mark() { _ = parsed() }
    //~ (a+ b+)? R
    fn recursion() { countdown(number()) }
    //~ a R
    fn recursion_without_events() { depth(number()); a() }
    //~ a? R
    fn recursion_that_writes() { let mut flag = true; clear(number(), &mut flag); if flag { a() } }
    //~ y n R
    fn vector() { let mut all = vec![2]; all.push(1); while let Some(it) = all.pop() { set(it) } }
    //~ (a|b) R
    fn floats() { let x = number() as f64 / 0.0; if x == x { a() } else { b() } }
}
