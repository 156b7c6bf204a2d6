//! What `sample.policy` binds. The body of each function marks that it ran.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::sync::{Barrier, mpsc};
use std::{env, process, thread};

use orhalt::{requires, satisfies};

#[derive(PartialEq, Eq)]
pub enum Device {
    Alarm,
    Lamp,
}

/// It is not `Debug`, and hashing seat 0 is an event.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seat(usize);

impl Hash for Seat {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.0 == 0 {
            sit("hasher", Self(1));
        }
        self.0.hash(state);
    }
}

pub struct Cells {
    pub items: Vec<u8>,
    pub is_growing: bool,
}

impl Cells {
    #[requires("policy.writes.access.in_bounds", "policy.writes.access")]
    fn set(&mut self, #[req_var("arguments")] at: usize) {
        self.items.resize(self.items.len().max(at + 1), 0);
        mark("set");
    }

    #[requires("policy.reads.peek.in_bounds", "policy.reads.peek")]
    fn get(&self, at: usize) {
        mark(self.items.get(at).map_or("none", |_| "some"));
    }
}

thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });

fn mark(event: &str) {
    if !IS_QUIET.get() {
        println!("«{event}»");
    }
}

macro_rules! events {
    ($($clause:literal $name:ident($($parameter:ident: $kind:ty),*);)*) => {$(
        #[requires($clause)]
        fn $name($($parameter: $kind),*) {
            let _ = ($($parameter,)*);
            mark(stringify!($name));
        }
    )*};
}

events! {
    "policy.sessions.login" login();
    "policy.sessions.work" work();
    "policy.sessions.logout" logout();
    "policy.files.read" read(name: &str);
    "policy.files.close" close(name: &str);
    "policy.files.backup" backup();
    "policy.tools.take" take();
    "policy.tools.give" give();
    "policy.seats.sit" sit(user: &str, seat: Seat);
    "policy.friends.add" add(name: &str);
    "policy.friends.remove" remove(name: &str);
    "policy.friends.call" call(name: &str);
    "policy.alarm.off" switch_off(device: &Device);
    "policy.quota.print" print();
    "policy.wall.secret" secret();
    "policy.wall.send" send();
}

#[satisfies("policy.files.open")]
fn open(name: &str) -> bool {
    mark("open");
    name != "missing"
}

/// Does its words when it is dropped.
struct Later(String);

impl Drop for Later {
    fn drop(&mut self) {
        perform(&self.0);
    }
}

pub fn run() {
    env::args().skip(1).for_each(|word| perform(&word));
}

/// `read:a` is `read("a")`, and `thread:take,give` does both on a new thread.
fn perform(word: &str) {
    thread_local!(static LATER: Cell<Option<Later>> = const { Cell::new(None) });
    let (verb, rest) = word.split_once(':').unwrap_or((word, ""));
    let script = rest.to_owned();
    let script = move || script.split(',').for_each(perform);
    let mut cells = Cells {
        items: vec![0; 3],
        is_growing: verb == "grow",
    };
    match verb {
        "login" => login(),
        "work" => work(),
        "logout" => logout(),
        "open" => _ = open(rest),
        "read" => read(rest),
        "close" => close(rest),
        "backup" => backup(),
        "take" => take(),
        "give" => give(),
        "sit" => sit(&rest[..1], Seat(rest[1..].parse().unwrap())),
        "add" => add(rest),
        "remove" => remove(rest),
        "call" => call(rest),
        "alarm" => switch_off(&Device::Alarm),
        "lamp" => switch_off(&Device::Lamp),
        "set" | "grow" => cells.set(rest.parse().unwrap()),
        "get" => cells.get(rest.parse().unwrap()),
        "print" => print(),
        "secret" => secret(),
        "send" => send(),
        "exit" => process::exit(3),
        "panic" => panic!("as asked"),
        "halt" => orhalt::halt("by hand", "as asked"),
        "hook" => orhalt::on_halt(move |_| script()),
        "later" => LATER.set(Some(Later(rest.to_owned()))),
        "thread" => _ = thread::spawn(script).join(),
        "caught" => _ = std::panic::catch_unwind(script),
        "left" => leave_running(script),
        "crowd" => crowd(rest),
        _ => unreachable!("{}", word),
    }
}

fn leave_running(script: impl FnOnce() + Send + 'static) {
    let (done, wait) = mpsc::channel();
    thread::spawn(move || {
        script();
        done.send(()).unwrap();
        loop {
            thread::park();
        }
    });
    wait.recv().unwrap();
}

/// Four threads do the words many times at once, each with its number for `#`.
fn crowd(script: &str) {
    let start = &Barrier::new(4);
    thread::scope(|scope| {
        for number in 0..4 {
            scope.spawn(move || {
                IS_QUIET.set(true);
                let script = script.replace('#', &number.to_string());
                start.wait();
                for _ in 0..500 {
                    script.split(',').for_each(perform);
                }
            });
        }
    });
}
