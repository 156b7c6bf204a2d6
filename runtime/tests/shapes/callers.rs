//! A `#[track_caller]` function is checked, and its body still sees its caller.

use std::ops::Index;
use std::panic::Location;

use orhalt::satisfies;

macro_rules! leave_if {
    ($condition:expr, $value:expr) => {
        if $condition {
            return $value;
        }
    };
}

/// The line at which `?` converted an error.
struct Line(u32);

impl From<()> for Line {
    #[track_caller]
    fn from((): ()) -> Self {
        Self(Location::caller().line())
    }
}

#[track_caller]
#[satisfies("located" = |good| *good)]
fn straight(good: bool) -> u32 {
    Location::caller().line() * u32::from(good)
}

#[satisfies("located" = |good| *good)]
#[track_caller]
fn with_exits(input: Result<u8, ()>, good: bool) -> Result<u32, Line> {
    let nested = || Some(good.then_some(1)? + 1);
    assert_eq!(nested().is_some(), good);
    if input? > 0 {
        return Ok(Location::caller().line());
    }
    Ok(0)
}

#[track_caller]
#[satisfies("located" = |good| *good)]
fn with_a_macro<T: Default>(good: bool) -> (u32, T) {
    leave_if!(true, (Location::caller().line(), T::default()));
    (u32::from(good), T::default())
}

pub struct Lines(Vec<u32>);

impl Lines {
    #[track_caller]
    #[satisfies("noted" = |new_self| !new_self.0.is_empty())]
    pub fn note(&mut self, good: bool) -> u32 {
        leave_if!(!good, 0);
        self.0.push(Location::caller().line());
        self.0[0]
    }

    #[track_caller]
    #[satisfies("noted" = |new_self| !new_self.0.is_empty())]
    fn note_privately(&mut self, good: bool) {
        leave_if!(!good, self.0.clear());
        self.0.push(0);
    }
}

impl Index<bool> for Lines {
    type Output = Location<'static>;

    #[track_caller]
    #[satisfies("located" = |good| *good)]
    fn index(&self, good: bool) -> &Location<'static> {
        assert!(self.0.is_empty() || good);
        return Location::caller();
    }
}

case!(no_exit, "located", |good| {
    assert_eq!(straight(good), line!());
});
case!(early_return, "located", |good| {
    assert_eq!(with_exits(Ok(1), good).ok(), Some(line!()));
});
case!(question_mark, "located", |good| {
    assert!(with_exits(Err(()), good).is_err_and(|line| line.0 > 0));
});
case!(return_inside_a_macro, "located", |good| {
    assert_eq!(with_a_macro::<u8>(good).0, line!());
});
case!(public_method, "noted", |good| {
    assert_eq!(Lines(vec![]).note(good), line!());
});
case!(private_method, "noted", |good| Lines(vec![])
    .note_privately(good));
case!(trait_method, "located", |good| {
    assert_eq!(Lines(vec![])[good].line(), line!());
});

mod a_macro_with_a_name_of_std {
    macro_rules! assert {
        ($condition:expr) => {
            if !$condition {
                return;
            }
        };
    }

    #[track_caller]
    #[orhalt::satisfies("reached" = || true)]
    fn escape(good: bool) {
        assert!(good);
    }

    case!(cannot_skip_the_check, "reached", |good| escape(good));
}
