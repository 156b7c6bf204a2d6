//! Gives the body another name for `self`, which unlike other parameters cannot be bound again.

use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};

pub const NAME: &str = "__orhalt_self";

/// Whether the body may move a `&mut self`, and not only reborrow it.
pub fn may_move(body: &TokenStream) -> bool {
    let tokens = Vec::from_iter(body.clone());
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => may_move(&group.stream()),
        TokenTree::Ident(word) if word == "self" => {
            let is_place = at > 0 && matches!(punctuation(&tokens, at - 1), Some(('*' | '&', _)));
            !is_place && !matches!(punctuation(&tokens, at + 1), Some(('.' | ':', _)))
        }
        TokenTree::Ident(word) => word == "move",
        _ => false,
    })
}

fn punctuation(tokens: &[TokenTree], at: usize) -> Option<(char, Spacing)> {
    match tokens.get(at)? {
        TokenTree::Punct(mark) => Some((mark.as_char(), mark.spacing())),
        _ => None,
    }
}

/// The body with [`NAME`] wherever `self` is the receiver.
pub fn rename(body: &TokenStream) -> TokenStream {
    rename_within(body, false)
}

fn rename_within(body: &TokenStream, in_macro: bool) -> TokenStream {
    let mut tokens = Vec::from_iter(body.clone());
    let mut at = 0;
    while at < tokens.len() {
        let next = punctuation(&tokens, at + 1);
        match &tokens[at] {
            TokenTree::Ident(word) if word == "self" => {
                let is_path = next == Some((':', Spacing::Joint));
                // As in `span!(self = ?self)`.
                let is_label = in_macro && next == Some(('=', Spacing::Alone));
                if !is_path && !is_label {
                    tokens[at] = Ident::new(NAME, word.span()).into();
                }
            }
            TokenTree::Ident(word) if word == "use" || word == "fn" => {
                // A named `fn` and an import have a `self` of their own.
                let is_import = word == "use" && !matches!(next, Some(('<', _)));
                if is_import || matches!(tokens.get(at + 1), Some(TokenTree::Ident(_))) {
                    let ends = |token: &TokenTree| match token {
                        TokenTree::Punct(mark) => mark.as_char() == ';',
                        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
                        _ => false,
                    };
                    at += tokens[at..].iter().position(ends).unwrap_or(0);
                }
            }
            TokenTree::Group(group) => {
                let follows_bang = at > 1
                    && matches!(punctuation(&tokens, at - 1), Some(('!', _)))
                    && matches!(tokens[at - 2], TokenTree::Ident(_));
                let inside = rename_within(&group.stream(), in_macro || follows_bang);
                let mut renamed = Group::new(group.delimiter(), inside);
                renamed.set_span(group.span());
                tokens[at] = renamed.into();
            }
            _ => {}
        }
        at += 1;
    }
    tokens.into_iter().collect()
}
