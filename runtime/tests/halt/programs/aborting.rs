//! Built with `panic = "abort"`. The first argument chooses what goes wrong.

use std::sync::mpsc;
use std::time::Duration;
use std::{env, fmt, thread};

use orhalt::on_halt;

#[orhalt::requires("lucky" = |x| { assert!(*x != 13, "unlucky"); *x == 7 })]
fn draw(x: u8) -> u8 {
    x
}

#[orhalt::requires("small" = |x| *x < 10)]
const fn small(x: u8) -> u8 {
    x
}

struct Unprintable;

impl fmt::Display for Unprintable {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        panic!("no message")
    }
}

fn main() {
    match env::args().nth(1).unwrap().as_str() {
        "checker" => {
            on_halt(|_| println!("«hook»"));
            draw(13);
        }
        "const" => {
            on_halt(|_| println!("«hook»"));
            small(10);
        }
        "record" => {
            orhalt::record_halts(env::args().nth(2).unwrap()).unwrap();
            draw(13);
        }
        "hook" => {
            on_halt(|_| panic!("no valve"));
            on_halt(|_| println!("«hook»"));
            draw(0);
        }
        "message" => orhalt::halt("by hand", Unprintable),
        "main" => {
            let (send, halting) = mpsc::channel();
            on_halt(move |_| {
                send.send(()).unwrap();
                // Too short a sleep could only make the test pass.
                thread::sleep(Duration::from_millis(200));
                println!("«hook»");
            });
            thread::spawn(|| draw(0));
            halting.recv().unwrap();
        }
        other => unreachable!("{other}"),
    }
}
