//! Runs the cases, on seeded input and with `"x"` as the chosen value.

use std::panic;

/// Lists the items that are cases: the functions without parameters.
macro_rules! cases {
    ($($(#[$attribute:meta])* fn $name:ident() $(-> $output:ty)? $body:block)*) => {
        $($(#[$attribute])* fn $name() $(-> $output)? $body)*
        pub const ALL: &[(&str, fn())] = &[$((stringify!($name), || _ = $name())),*];
    };
}

#[allow(warnings, clippy::all, reason = "the cases are odd on purpose")]
#[path = "program"]
mod program {
    pub mod chosen;
    pub mod drops;
    pub mod indirect;
    pub mod runs;
    pub mod values;
}

pub mod events {
    use std::cell::RefCell;

    thread_local!(pub static WORD: RefCell<String> = RefCell::default());

    fn log(letter: char, is_chosen: bool) {
        let letter = if is_chosen {
            letter.to_ascii_uppercase()
        } else {
            letter
        };
        WORD.with_borrow_mut(|it| it.push(letter));
    }

    pub fn a() {
        log('a', false);
    }

    pub fn b() {
        log('b', false);
    }

    pub fn open(name: &str) {
        log('o', name == "x");
    }

    pub fn close(name: &str) {
        log('c', name == "x");
    }

    pub struct File {
        pub name: String,
    }

    pub fn made() -> File {
        let name = text();
        open(&name);
        File { name }
    }

    pub fn set(level: u8) {
        if level != 0 {
            log(if level == 1 { 'y' } else { 'n' }, false);
        }
    }

    pub fn flip() -> bool {
        fastrand::bool()
    }

    pub fn number() -> usize {
        fastrand::usize(..4)
    }

    pub fn text() -> String {
        ["x", "y", "back"][fastrand::usize(..3)].to_owned()
    }

    pub fn risky() {
        // A second panic would end the test.
        if !std::thread::panicking() && fastrand::usize(..3) == 0 {
            std::panic::resume_unwind(Box::new(()));
        }
    }
}

/// The word of each of many runs, if the case can be run.
pub fn runs(name: &str) -> Vec<String> {
    let (module, name) = name.rsplit_once("::").unwrap();
    let all = match module {
        "chosen" => program::chosen::ALL,
        "drops" => program::drops::ALL,
        "indirect" => program::indirect::ALL,
        "runs::dispatch" => program::runs::dispatch::ALL,
        "runs::drops" => program::runs::drops::ALL,
        "runs::iterators" => program::runs::iterators::ALL,
        "runs::library" => program::runs::library::ALL,
        "runs::memory" => program::runs::memory::ALL,
        "runs::options" => program::runs::options::ALL,
        "values" => program::values::ALL,
        _ => return Vec::new(),
    };
    let (_, case) = all.iter().find(|it| it.0 == name).unwrap();
    let run = |seed| {
        fastrand::seed(seed);
        let end = if panic::catch_unwind(case).is_ok() {
            "R"
        } else {
            "F"
        };
        events::WORD.take() + end
    };
    let mut words = Vec::from_iter((0..200).map(run));
    words.sort();
    words.dedup();
    words
}
