//! The keypad.

use std::io;

/// What the player types, or `None` for `back` and at the end of the input.
pub fn ask(prompt: &str) -> Option<String> {
    println!("{prompt}");
    let mut line = String::new();
    let length = io::stdin().read_line(&mut line).ok()?;
    (length > 0 && line.trim() != "back").then(|| line.trim().to_owned())
}
