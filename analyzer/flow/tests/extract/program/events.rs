//! The functions with triggers, as `policy apply` would leave them, and the program's input.
#![allow(warnings)]

use std::sync::Mutex;

use orhalt::monitor::probe;
use orhalt::{checks, requires, satisfies};

pub static LOCK: Mutex<u32> = Mutex::new(0);

#[requires("policy.t.a")]
pub fn a() {}

#[requires("policy.t.b")]
pub fn b() {}

#[requires("policy.t.open")]
pub fn open(name: &str) {}

#[requires("policy.t.close")]
pub fn close(name: &str) {}

pub struct File {
    pub name: String,
}

#[satisfies("policy.t.made")]
pub fn made() -> File {
    File { name: text() }
}

#[requires("policy.t.set")]
pub fn set(level: u8) {}

#[requires("policy.t.divided")]
pub fn divided(level: u8) {}

#[derive(Clone)]
pub struct Odd(pub u8);

impl PartialEq for Odd {
    fn eq(&self, _: &Self) -> bool {
        flip()
    }
}

#[requires("policy.t.odd")]
pub fn odd(key: &Odd) {}

pub fn number() -> usize {
    std::env::args().count()
}

pub fn flip() -> bool {
    number() > 1
}

pub fn text() -> String {
    let mut line = String::new();
    _ = std::io::stdin().read_line(&mut line);
    line
}

pub fn risky() {
    println!();
}

#[checks("policy.t.a")]
fn on_a() -> bool {
    true
}

#[checks("policy.t.b")]
fn on_b() -> bool {
    true
}

#[checks("policy.t.open")]
fn on_open(name: &str) -> bool {
    true
}

#[checks("policy.t.close")]
fn on_close(name: &str) -> bool {
    true
}

#[checks("policy.t.made")]
fn on_made(result: &File) -> bool {
    true
}

#[checks("policy.t.set")]
fn on_set(level: u8) -> bool {
    true
}

#[checks("policy.t.odd")]
fn on_odd(key: &Odd) -> bool {
    true
}

#[checks("policy.t.divided")]
fn on_divided(level: u8) -> bool {
    true
}

fn probe_divided(level: u8) {
    probe::fact(1 / level == 1);
    probe::event();
}

fn probe_plain() {
    probe::event();
}

fn probe_name(name: &str) {
    probe::argument(name);
    probe::event();
}

fn probe_made(result: &File) {
    probe::argument(&result.name);
    probe::event();
}

fn probe_set(level: u8) {
    if level != 0 {
        probe::fact(level == 1);
        probe::event();
    }
}

fn probe_odd(key: &Odd) {
    probe::argument(key);
    probe::event();
}
