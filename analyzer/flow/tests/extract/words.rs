//! The paths of a thread, as words.

use std::collections::{BTreeMap, BTreeSet};

use orhalt_flow::{Step, Thread};
use regex::Regex;

/// Languages are compared on the words up to this length.
const LONGEST: usize = 7;

/// An event with an argument is a capital if that is the chosen value, and `u` if it may be.
/// `set` is `y` or `n` by its fact, and `m` if that is not known. A spawn is its thread's number.
fn letter(step: &Step) -> Option<char> {
    let event = match step {
        Step::Silent => return None,
        Step::Spawn(thread) => return char::from_digit(*thread as u32, 10),
        Step::Return => return Some('R'),
        Step::Exit => return Some('X'),
        Step::Fail => return Some('F'),
        Step::Event(event) => event,
    };
    let letter = char::from(b"abocoyoypvse"[event.trigger]);
    Some(match (&event.is_chosen[..], &event.facts[..]) {
        ([None], _) => 'u',
        ([Some(true)], _) => letter.to_ascii_uppercase(),
        (_, [None]) => 'm',
        (_, [Some(false)]) => 'n',
        _ => letter,
    })
}

/// The nodes after each letter that can come next, where `is_skipped` letters count as silent.
fn next(
    thread: &Thread,
    from: &BTreeSet<usize>,
    is_skipped: impl Fn(char) -> bool,
) -> BTreeMap<char, BTreeSet<usize>> {
    let (mut seen, mut waiting) = (from.clone(), Vec::from_iter(from.iter().copied()));
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    while let Some(node) = waiting.pop() {
        for edge in &thread.nodes[node] {
            match letter(&edge.step).filter(|it| !is_skipped(*it)) {
                Some(letter) => _ = found.entry(letter).or_default().insert(edge.to),
                None => waiting.extend(seen.insert(edge.to).then_some(edge.to)),
            }
        }
    }
    found
}

/// Whether the thread has this word, if its locks and spawns are left out.
pub fn has_path(thread: &Thread, word: &str) -> bool {
    let mut nodes = BTreeSet::from([0]);
    for real in word.chars() {
        let found = next(thread, &nodes, |it| "pvse123".contains(it));
        let fits = |it: &char| {
            *it == real
                || (*it == 'u' && "oOcC".contains(real))
                || (*it == 'm' && "yn".contains(real))
        };
        nodes = found
            .into_iter()
            .filter(|it| fits(&it.0))
            .flat_map(|it| it.1)
            .collect();
    }
    !nodes.is_empty()
}

/// Words that end in a panic count only if the expression has an `F`.
pub fn compare(thread: &Thread, expected: &str) -> Result<(), String> {
    let regex = Regex::new(&format!("(?x)^({expected})$")).unwrap();
    let letters = BTreeSet::from_iter(expected.chars().filter(char::is_ascii_alphanumeric));
    let mut known = BTreeMap::new();
    let mut waiting = vec![(String::new(), BTreeSet::from([0]))];
    while let Some((word, nodes)) = waiting.pop() {
        let found = known
            .entry(nodes)
            .or_insert_with_key(|it| next(thread, it, |_| false));
        // A word that has left the flow is followed only to an end.
        for letter in BTreeSet::from_iter(letters.iter().chain(found.keys())) {
            let word = format!("{word}{letter}");
            let is_path = found.contains_key(letter);
            if !"RXF".contains(*letter) {
                if word.len() < LONGEST && (is_path || word.len() < LONGEST - 2) {
                    waiting.push((word, found.get(letter).cloned().unwrap_or_default()));
                }
            } else if is_path != regex.is_match(&word) && (*letter != 'F' || letters.contains(&'F'))
            {
                let verdict = if is_path { "has" } else { "lacks" };
                return Err(format!("the flow {verdict} `{word}`"));
            }
        }
    }
    Ok(())
}
