//! Reading policy files.

mod errors;
mod files;
mod formats;
mod grammar;
mod limits;
mod mutation;

use orhalt_policy::syntax::{self, Library};
use orhalt_policy::{Diagnostic, Sources};

#[track_caller]
fn parse(text: &str) -> Library {
    let library = syntax::parse("test.policy", text, &mut Sources::default());
    library.unwrap_or_else(|error| panic!("{error:?}"))
}

/// The error must be at the part of the text between `«` and `»`, and its message or its help
/// must have these words.
#[track_caller]
fn refused(marked: &str, words: &str) -> Diagnostic {
    let text = marked.replace(['«', '»'], "");
    let Err(error) = syntax::parse("test.policy", &text, &mut Sources::default()) else {
        panic!("accepted: {marked}");
    };
    let said = format!(
        "{}; {}",
        error.message,
        error.help.as_deref().unwrap_or_default()
    );
    assert!(said.contains(words), "{marked}\n{said}");
    let span = error.span.unwrap();
    let (before, inside, after) = (
        &text[..span.start],
        &text[span.start..span.end],
        &text[span.end..],
    );
    assert_eq!(format!("{before}«{inside}»{after}"), marked, "{said}");
    error
}
