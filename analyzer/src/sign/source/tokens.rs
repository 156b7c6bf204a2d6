//! Tokens as text in which spacing, comments and lints leave no trace.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use syn::Lit;

/// The macros, derives and attributes of the language, of std and of orhalt.
const STD_MACROS: &str = "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd addr_of \
    addr_of_mut asm assert assert_eq assert_ne automatically_derived cfg cfg_attr cfg_select checks \
    cold column compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne default \
    defines deprecated derive env eprint eprintln export_name file format format_args global_asm \
    include include_bytes include_str inherit inline invariant line link link_name link_section \
    macro_export macro_rules macro_use matches module_path must_use no_mangle non_exhaustive \
    offset_of option_env panic path pin print println repr req_var requires satisfies stringify \
    target_feature thread_local todo track_caller unimplemented unreachable unsafe used vec write \
    writeln";

/// The attributes that cannot change what code does.
const INERT: &str = "allow clippy deny doc expect forbid rustfmt warn";

/// The keywords after which `!` negates.
const BEFORE_EXPRESSION: &str = "break else if in match mut return while yield";

/// The pairs of characters that mean something else apart.
const OPERATORS: &str = "!= %= && &= *= += -= -> .. .= /= :: <- << <= == => >= >> ^= |= ||";

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

pub fn is_std_macro(name: &str) -> bool {
    lists(STD_MACROS, name)
}

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == character)
}

/// Whether these tokens end in the `name!` of a macro.
pub fn ends_in_macro(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Ident(name), mark]
        if is_punct(mark, '!') && !lists(BEFORE_EXPRESSION, &name.to_string()))
}

/// If a group after these tokens is an attribute, how many of them are its `#` or `#!`.
pub fn attribute_marks(before: &[TokenTree], group: &Group) -> Option<usize> {
    match before {
        _ if group.delimiter() != Delimiter::Bracket => None,
        [.., hash] if is_punct(hash, '#') => Some(1),
        [.., hash, mark] if is_punct(hash, '#') && is_punct(mark, '!') => Some(2),
        _ => None,
    }
}

/// Leaves alone the arguments of macros.
pub fn without_trailing_commas(tokens: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for mut token in tokens {
        let defines = matches!(&kept[..], [.., TokenTree::Ident(it), _, _] if it == "macro_rules");
        if let TokenTree::Group(group) = &mut token
            && !ends_in_macro(&kept)
            && !defines
        {
            let mut inner = Vec::from_iter(without_trailing_commas(group.stream()));
            inner.pop_if(|it| is_punct(it, ','));
            *group = Group::new(group.delimiter(), inner.into_iter().collect());
        } else if is_punct(&token, '>') {
            kept.pop_if(|it| is_punct(it, ','));
        }
        kept.push(token);
    }
    kept.into_iter().collect()
}

/// Removes doc comments, and the attributes of lints and tools.
pub fn without_inert_attributes(tokens: TokenStream) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for mut token in tokens {
        if let TokenTree::Group(group) = &mut token {
            let first = group.stream().into_iter().next();
            if let Some(marks) = attribute_marks(&kept, group)
                && first.is_some_and(|it| lists(INERT, &it.to_string()))
            {
                kept.truncate(kept.len() - marks);
                continue;
            }
            *group = Group::new(group.delimiter(), without_inert_attributes(group.stream()));
        }
        kept.push(token);
    }
    kept.into_iter().collect()
}

/// The value of a string literal.
pub fn string(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else {
        return None;
    };
    match Lit::new(literal.clone()) {
        Lit::Str(it) if it.suffix().is_empty() => Some(it.value()),
        _ => None,
    }
}

pub fn text(tokens: TokenStream) -> String {
    let mut text = String::new();
    write(tokens, &mut text);
    text
}

fn write(tokens: TokenStream, text: &mut String) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace => ("{ ", '}'),
                    Delimiter::Bracket => ("[ ", ']'),
                    Delimiter::Parenthesis | Delimiter::None => ("( ", ')'),
                };
                text.push_str(open);
                write(group.stream(), text);
                text.push(close);
            }
            TokenTree::Punct(mark) => {
                text.push(mark.as_char());
                if let (Spacing::Joint, Some(TokenTree::Punct(next))) =
                    (mark.spacing(), tokens.peek())
                    && lists(OPERATORS, &format!("{mark}{next}"))
                {
                    continue;
                }
            }
            // By value, since a string that goes on after `\` may be indented anew. The escapes are
            // our own: std's depend on its version of Unicode.
            _ => match string(&token) {
                Some(value) => text.push_str(&format!("\"{}:{value}", value.len())),
                None => text.push_str(&token.to_string()),
            },
        }
        text.push(' ');
    }
}
