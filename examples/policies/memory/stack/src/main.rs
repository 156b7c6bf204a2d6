//! Says of each line whether its brackets match.

mod stack;

use std::io;

use stack::Stack;

fn opening(closing: char) -> Option<char> {
    match closing {
        ')' => Some('('),
        ']' => Some('['),
        '}' => Some('{'),
        _ => None,
    }
}

fn judge(line: &str) -> &'static str {
    let mut open = Stack::default();
    for character in line.chars() {
        if matches!(character, '(' | '[' | '{') {
            if open.is_full() {
                return "too deep";
            }
            open.push(character);
        } else if let Some(expected) = opening(character)
            && (open.is_empty() || open.pop() != expected)
        {
            return "unmatched";
        }
    }
    if open.is_empty() {
        "matched"
    } else {
        "unmatched"
    }
}

fn main() -> io::Result<()> {
    for line in io::stdin().lines() {
        println!("{}", judge(&line?));
    }
    Ok(())
}
