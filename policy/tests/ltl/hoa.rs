//! Reads back the part of HOA that we write.

use orhalt_policy::language::{Automaton, State};

/// Bit `n` of a letter tells whether `names[n]` holds.
pub fn read(text: &str, names: &[&str]) -> Automaton {
    let (head, body) = text.split_once("--BODY--\n").unwrap();
    let field = |name| head.lines().find_map(|it| it.strip_prefix(name)).unwrap();
    assert_eq!(field("Acceptance: "), "1 Inf(0)");
    let bit = |name: &str| {
        names
            .iter()
            .position(|it| *it == name.trim_matches('"'))
            .unwrap()
    };
    let bits: Vec<_> = field("AP: ").split(' ').skip(1).map(bit).collect();
    let letters = 1 << names.len();
    let mut states: Vec<State> = Vec::new();
    for line in body.strip_suffix("--END--\n").unwrap().lines() {
        if line.starts_with(&format!("State: {}", states.len())) {
            let is_recurring = line.ends_with("{0}");
            states.push(State {
                is_recurring,
                ..State::default()
            });
            continue;
        }
        let (label, to) = line[1..].split_once("] ").unwrap();
        for letter in 0..letters {
            let is_set = |atom: &str| letter >> bits[atom.parse::<usize>().unwrap()] & 1 == 1;
            let holds =
                |it: &str| it == "t" || it.starts_with('!') != is_set(it.trim_start_matches('!'));
            if label.split(" | ").any(|cube| cube.split('&').all(holds)) {
                states
                    .last_mut()
                    .unwrap()
                    .edges
                    .push((letter, to.parse().unwrap()));
            }
        }
    }
    states.iter_mut().for_each(|it| it.edges.sort_unstable());
    assert_eq!(field("States: "), states.len().to_string());
    let starts = vec![field("Start: ").parse().unwrap()];
    Automaton {
        letters,
        starts,
        states,
    }
}
