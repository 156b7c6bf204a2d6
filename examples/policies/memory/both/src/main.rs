//! A calculator in postfix notation. `2 3 + >0 <0 <0 * .` prints 25, by way of register 0.

mod memory;

use std::io;

use memory::{Memory, REGISTERS};

enum Word {
    Number(i64),
    Add,
    Multiply,
    Print,
    Store(usize),
    Load(usize),
}

fn parse(text: &str) -> Option<Word> {
    Some(match text.split_at_checked(1)? {
        ("+", "") => Word::Add,
        ("*", "") => Word::Multiply,
        (".", "") => Word::Print,
        (">", register) => Word::Store(register.parse().ok()?),
        ("<", register) => Word::Load(register.parse().ok()?),
        _ => Word::Number(text.parse().ok()?),
    })
}

fn combine(memory: &mut Memory, operation: fn(i64, i64) -> i64) {
    let (right, left) = (memory.pop(), memory.pop());
    memory.push(operation(left, right));
}

fn step(memory: &mut Memory, word: Word) -> Result<(), &'static str> {
    let (takes, gives) = match word {
        Word::Store(register) | Word::Load(register) if register >= REGISTERS => {
            return Err("no such register");
        }
        Word::Number(_) | Word::Load(_) => (0, 1),
        Word::Add | Word::Multiply => (2, 1),
        Word::Print | Word::Store(_) => (1, 0),
    };
    if memory.depth() < takes {
        return Err("too few operands");
    }
    if memory.room() < gives {
        return Err("too many operands");
    }
    match word {
        Word::Number(number) => memory.push(number),
        Word::Add => combine(memory, i64::wrapping_add),
        Word::Multiply => combine(memory, i64::wrapping_mul),
        Word::Print => println!("{}", memory.pop()),
        Word::Store(register) => {
            let value = memory.pop();
            memory.store(register, value);
        }
        Word::Load(register) => memory.push(memory.load(register)),
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut memory = Memory::default();
    for text in io::read_to_string(io::stdin())?.split_whitespace() {
        let word = parse(text).ok_or("unknown word");
        if let Err(why) = word.and_then(|word| step(&mut memory, word)) {
            println!("{text}: {why}");
        }
    }
    Ok(())
}
