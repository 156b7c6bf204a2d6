//! Certified libraries, in words that every format shares.

use super::table::BOLD;
use super::{Report, words};
use crate::case::Certificate;

pub fn outcome(certificate: &Certificate) -> &'static str {
    match certificate.verified {
        true => "verified",
        false => "rejected",
    }
}

/// What it shows and takes for granted, or why it shows nothing.
pub fn statements(certificate: &Certificate) -> Vec<String> {
    if let Some(cause) = &certificate.cause {
        return vec![cause.clone()];
    }
    let kinds = [
        ("meets", &certificate.requires),
        ("assumes", &certificate.assumes),
        ("assumes again and again", &certificate.fair),
    ];
    let each = kinds.into_iter().flat_map(|(verb, statements)| {
        (statements.iter()).map(move |it| format!("{verb} {}: `{}`", it.name, it.text))
    });
    each.collect()
}

pub fn section(report: &Report) -> Option<String> {
    let entry = |it: &Certificate| {
        let heading = format!("{}: {} against {}", outcome(it), it.library, it.policy);
        let digest = it.digest.iter().map(|it| format!("BLAKE3 {it}"));
        let details = statements(it).into_iter().chain(digest);
        let details = details.map(|it| format!("\n    {}", words::one_line(&it)));
        format!("\n  {}", words::one_line(&heading)) + &String::from_iter(details)
    };
    let entries = String::from_iter(report.certificates.iter().map(entry));
    (!entries.is_empty()).then(|| format!("{BOLD}Certified libraries{BOLD:#}{entries}"))
}
