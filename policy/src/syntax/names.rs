//! What is said about names that are unknown or repeated.

use std::collections::BTreeMap;

use super::Name;
use crate::Diagnostic;

/// Offers the known name that is nearest, if a slip of the hand explains the difference.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    // The distance takes quadratic time.
    if name.len() > 64 {
        return None;
    }
    let (name, most) = (name.to_lowercase(), (name.len() / 3).max(1));
    let (_, nearest) = known
        .into_iter()
        .filter(|it| it.len().abs_diff(name.len()) <= most)
        .map(|it| (strsim::osa_distance(&name, &it.to_lowercase()), it))
        .filter(|(distance, _)| *distance <= most && *distance < name.len())
        .min()?;
    Some(format!("did you mean `{nearest}`?"))
}

/// `1 argument`, or `2 arguments`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn unknown<'a>(
    what: &str,
    name: &Name,
    known: impl IntoIterator<Item = &'a str>,
    advice: &str,
) -> Diagnostic {
    let help = did_you_mean(&name.text, known).unwrap_or_else(|| advice.to_owned());
    Diagnostic::new(name.span, format!("unknown {what} `{}`", name.text)).help(help)
}

/// Refuses the second of two equal names. `fault` is such as `is declared twice`.
pub fn distinct<'a>(
    names: impl IntoIterator<Item = &'a Name>,
    fault: &str,
) -> Result<(), Diagnostic> {
    let mut seen = BTreeMap::new();
    for name in names.into_iter().filter(|it| it.text != "_") {
        if let Some(first) = seen.insert(&name.text, name.span) {
            let error = Diagnostic::new(name.span, format!("`{}` {fault}", name.text));
            let error = error.note(first, "the first is here");
            return Err(error.help("rename or remove one of them"));
        }
    }
    Ok(())
}

pub fn is_constant(name: &Name) -> bool {
    name.text.starts_with(char::is_uppercase)
}

pub fn variable(name: Name) -> Result<Name, Diagnostic> {
    if !is_constant(&name) {
        return Ok(name);
    }
    let message = format!("the parameter `{}` begins with a capital", name.text);
    Err(Diagnostic::new(name.span, message).help("only constants do; write it in lowercase"))
}
