//! The IR as text that is the same on every compiler: without hashes, temporaries or moves.

use orhalt_ir::{Body, Crate, Function, Local, Span, Statement};

/// The text on one line, without the hash after each crate's name.
pub fn plain(text: &str) -> String {
    let is_hash = |it: &str| it.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut pieces = text.split('[');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(']') {
            Some((hash, rest)) if hash.len() == 4 && is_hash(hash) => kept.push_str(rest),
            _ => kept.extend(["[", piece]),
        }
    }
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A variable's name; the value of a temporary that is assigned once; or `_`.
fn spell(local: Local, body: &Body) -> String {
    if let Some(name) = &body.locals[local.0 as usize].name {
        return name.to_string();
    }
    let statements = body.blocks.iter().flat_map(|block| &block.statements);
    let mut values = statements.filter_map(|statement| match statement {
        Statement::Assign(place, value, _) if *place == local.into() => Some(value),
        _ => None,
    });
    match (values.next(), values.next()) {
        (Some(value), None) => inline(&value.to_string(), body),
        _ => "_".to_owned(),
    }
}

fn inline(code: &str, body: &Body) -> String {
    if code.starts_with('"') {
        return code.to_owned();
    }
    let is_separator = |it: char| !it.is_alphanumeric() && it != '_';
    let words = code.split_inclusive(is_separator).map(|piece| {
        let word = piece.trim_end_matches(is_separator);
        match word.strip_prefix('_').and_then(|it| it.parse().ok()) {
            Some(number) => spell(Local(number), body) + &piece[word.len()..],
            None => piece.replace("move ", ""),
        }
    });
    words.collect()
}

fn parts(function: &Function) -> Vec<(&Span, String)> {
    let mut parts = vec![(&function.span, function.name.to_string())];
    let body = match &function.body {
        Ok(body) => body,
        Err(cause) => return vec![(&cause.span, format!("unsupported: {}", cause.what))],
    };
    let types = body.locals.iter().map(|it| format!("{:#}", it.ty));
    let types: Vec<_> = types.collect();
    let (parameters, others) = types[1..].split_at(body.parameter_count as usize);
    let (parameters, others) = (parameters.join(", "), others.join(", "));
    parts[0].1 += &format!("({parameters}) -> {} with {others}", types[0]);
    for block in &body.blocks {
        for statement in &block.statements {
            if let Statement::Assign(place, value, span) = statement {
                let [place, value] = [place.to_string(), value.to_string()];
                let text = format!("{} = {}", inline(&place, body), inline(&value, body));
                parts.push((span, text));
            }
        }
        parts.push((&block.span, inline(&block.terminator.to_string(), body)));
    }
    parts
}

/// Each signature, statement, terminator and refusal in the crate, with its position.
pub fn placed(content: &Crate) -> Vec<(&Span, String)> {
    let parts = content.functions.iter().flat_map(parts);
    parts.map(|(span, text)| (span, plain(&text))).collect()
}

/// Whether the text tells of something that the front end could not read.
pub fn is_unknown(text: &str) -> bool {
    text.contains("?(") || text.starts_with("unsupported: ")
}
