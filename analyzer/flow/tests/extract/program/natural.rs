//! Programs as people write them.

use std::collections::{BTreeMap, HashSet};
use std::error::Error;
use std::fmt;
use std::io::{self, BufRead, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use crate::events::*;

const QUESTIONS: [(&str, usize, u32); 15] = [
    ("Question 0?", 0, 100),
    ("Question 1?", 1, 200),
    ("Question 2?", 2, 400),
    ("Question 3?", 3, 800),
    ("Question 4?", 0, 1600),
    ("Question 5?", 1, 3200),
    ("Question 6?", 2, 6400),
    ("Question 7?", 3, 12800),
    ("Question 8?", 0, 25600),
    ("Question 9?", 1, 51200),
    ("Question 10?", 2, 102400),
    ("Question 11?", 3, 204800),
    ("Question 12?", 0, 409600),
    ("Question 13?", 1, 819200),
    ("Question 14?", 2, 1638400),
];

#[derive(Debug)]
enum Fault { Input(io::Error), Number(std::num::ParseIntError), Quit }
impl fmt::Display for Fault { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { write!(f, "{self:?}") } }
impl Error for Fault {}
impl From<io::Error> for Fault { fn from(it: io::Error) -> Self { Self::Input(it) } }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Lifeline { Half, Audience, Phone }

#[derive(Default)]
struct Game { level: usize, prize: u32, used: [bool; 3], friends: Vec<String>, log: BTreeMap<usize, String>, seen: HashSet<Lifeline> }

fn line(input: &mut impl BufRead, prompt: &str) -> Result<String, Fault> {
    print!("{prompt} ");
    io::stdout().flush()?;
    let mut line = String::new();
    match input.read_line(&mut line)? { 0 => Err(Fault::Quit), _ => Ok(line.trim().to_lowercase()) }
}

fn menu<T: Copy + fmt::Debug>(input: &mut impl BufRead, options: &[T]) -> Result<Option<T>, Fault> {
    for (at, option) in options.iter().enumerate() { println!("{}: {option:?}", at + 1) }
    let choice: usize = line(input, ">")?.parse().map_err(Fault::Number)?;
    Ok(choice.checked_sub(1).and_then(|at| options.get(at)).copied())
}

impl Game {
    fn help(&mut self, input: &mut impl BufRead) -> Result<(), Fault> {
        let Some(lifeline) = menu(input, &[Lifeline::Half, Lifeline::Audience, Lifeline::Phone])? else { return Ok(()) };
        if std::mem::replace(&mut self.used[lifeline as usize], true) { return Ok(()) }
        self.seen.insert(lifeline);
        if lifeline == Lifeline::Phone {
            let name = line(input, &self.friends.join(" or "))?;
            if let Some(friend) = self.friends.iter().find(|it| **it == name) { close(friend) }
        }
        Ok(())
    }

    fn play(&mut self, input: &mut impl BufRead) -> Result<u32, Fault> {
        while self.friends.len() < 2 {
            let name = line(input, "Friend:")?;
            if !name.is_empty() { open(&name); self.friends.push(name) }
        }
        while let Some(&(question, right, prize)) = QUESTIONS.get(self.level) {
            match line(input, question)?.as_str() {
                "help" => self.help(input)?,
                "back" => continue,
                answer if answer.parse() == Ok(right) => {
                    self.log.insert(self.level, answer.into());
                    (self.level, self.prize) = (self.level + 1, prize);
                }
                _ => break,
            }
        }
        Ok(self.prize)
    }
}

enum Command { Add(String), Count, Stop }

impl std::str::FromStr for Command {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["add", name] => Ok(Self::Add(name.to_string())),
            ["count"] => Ok(Self::Count),
            ["stop", ..] => Ok(Self::Stop),
            _ => Err(format!("unknown command: {text}")),
        }
    }
}

cases! {
    //~ (|o|O| o o c? | O O C? | (o O | O o) (c|C)?) R
    fn quiz() -> Result<(), Box<dyn Error>> {
        let prize = Game::default().play(&mut io::stdin().lock())?;
        println!("You win {prize:>8}.");
        Ok(())
    }
    //~ (o c | O C | b)* R
    fn commands() -> io::Result<()> {
        let mut names = Vec::new();
        for line in io::stdin().lines() {
            match line?.parse() {
                Ok(Command::Add(name)) => { open(&name); names.push(name.clone()); close(&name) }
                Ok(Command::Count) => { names.sort(); names.dedup(); println!("{}", names.iter().map(String::len).sum::<usize>()); b() }
                Ok(Command::Stop) => break,
                Err(message) => eprintln!("{message}"),
            }
        }
        Ok(())
    }
    //~ (X | (o c | O C)* R)
    fn files() {
        let paths: Vec<String> = std::env::args().skip(1).collect();
        if paths.is_empty() { eprintln!("usage"); std::process::exit(2) }
        for path in &paths {
            open(path);
            let size = std::fs::read_to_string(path).map(|it| it.lines().count()).unwrap_or_default();
            println!("{path}: {size}");
            close(path);
        }
    }
    //~ 1* b R; (p a v)* R
    fn workers() {
        let (sender, receiver) = mpsc::channel::<u32>();
        let receiver = Arc::new(Mutex::new(receiver));
        let handles: Vec<_> = (0..number()).map(|_| {
            let receiver = Arc::clone(&receiver);
            thread::spawn(move || while let Ok(job) = receiver.lock().unwrap().recv() {
                let mut total = LOCK.lock().unwrap();
                *total = total.wrapping_add(job);
                a();
            })
        }).collect();
        (0..100).for_each(|job| sender.send(job).unwrap());
        drop(sender);
        for handle in handles { handle.join().unwrap() }
        b()
    }
    //~ a R
    fn slow_many_states() {
        let mut flags = [false; 8]; let mut more = [false; 8];
        while flip() { flags[number()] = true; more[number()] = true }
        a(); std::hint::black_box((flags, more));
    }
    //~ refused: too many states
    fn slow_too_many_states() {
        let mut all = [[Ok(()); 8]; 8];
        while flip() { let row = &mut all[number()]; row[number()] = Err(()) }
        a(); std::hint::black_box(all);
    }
}
