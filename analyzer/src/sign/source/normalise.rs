//! Gives one form to all the ways in which rustfmt may write the same code.
//!
//! A macro can tell any two inputs apart, so its arguments stay as they are unless they parse as
//! what rustfmt would format.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Item, MacroDelimiter, Meta, Pat, Stmt, Token, Type, parse_quote};

use super::imports;
use super::tokens::{is_std_macro, without_trailing_commas};

/// Stands for `$` while the body of a macro is parsed as code.
pub const DOLLAR: &str = "__orhalt_dollar_";

pub struct Normaliser;

/// Takes off the braces around a lone expression.
fn unwrap(body: &mut Expr) {
    while let Expr::Block(it) = body
        && it.attrs.is_empty()
        && it.label.is_none()
    {
        *body = match &mut it.block.stmts[..] {
            [Stmt::Expr(only, None)] => std::mem::replace(only, Expr::PLACEHOLDER),
            [Stmt::Macro(only)] if only.semi_token.is_none() => Expr::Macro(syn::ExprMacro {
                attrs: only.attrs.clone(),
                mac: only.mac.clone(),
            }),
            _ => return,
        };
    }
}

fn expression(mut expression: Expr) -> TokenStream {
    Normaliser.visit_expr_mut(&mut expression);
    without_trailing_commas(expression.into_token_stream())
}

/// An expression, a type or a pattern, up to the next separator.
fn argument(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    fn fits<T>(input: ParseStream<'_>, parse: fn(ParseStream<'_>) -> syn::Result<T>) -> bool {
        let rest = input.fork();
        parse(&rest).is_ok() && (rest.is_empty() || rest.peek(Token![,]) || rest.peek(Token![;]))
    }
    if fits(input, |it| it.parse::<Expr>()) {
        return input.parse().map(expression);
    }
    let tokens = if fits(input, |it| it.parse::<Type>()) {
        let mut ty = input.parse()?;
        Normaliser.visit_type_mut(&mut ty);
        ty.into_token_stream()
    } else {
        let mut pattern = Pat::parse_multi(input)?;
        Normaliser.visit_pat_mut(&mut pattern);
        pattern.into_token_stream()
    };
    Ok(without_trailing_commas(tokens))
}

fn arguments(tokens: &TokenStream, ignores_last_comma: bool) -> Option<TokenStream> {
    let list = |input: ParseStream<'_>| {
        let mut all = TokenStream::new();
        while !input.is_empty() {
            all.extend(argument(input)?);
            if let Some(semicolon) = input.parse::<Option<Token![;]>>()? {
                semicolon.to_tokens(&mut all);
            } else if !input.is_empty() {
                let comma: Token![,] = input.parse()?;
                all.extend((!input.is_empty() || !ignores_last_comma).then(|| quote!(#comma)));
            }
        }
        Ok(all)
    };
    list.parse2(tokens.clone()).ok()
}

fn statements(tokens: &TokenStream) -> Option<TokenStream> {
    let mut block = Block {
        brace_token: Default::default(),
        stmts: Block::parse_within.parse2(tokens.clone()).ok()?,
    };
    Normaliser.visit_block_mut(&mut block);
    let statements = block.stmts;
    Some(without_trailing_commas(quote!(#(#statements)*)))
}

fn hide_dollars(tokens: TokenStream) -> TokenStream {
    let mut hidden: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let token = match (hidden.last(), token) {
            (Some(TokenTree::Punct(last)), TokenTree::Ident(name)) if last.as_char() == '$' => {
                hidden.pop();
                let name = name.to_string().replace("r#", "");
                Ident::new(&format!("{DOLLAR}{name}"), Span::call_site()).into()
            }
            (_, TokenTree::Group(it)) => {
                Group::new(it.delimiter(), hide_dollars(it.stream())).into()
            }
            (_, other) => other,
        };
        hidden.push(token);
    }
    hidden.into_iter().collect()
}

/// The rules of a `macro_rules!`, each as `(..) => {..};`.
fn rules(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let mut all = TokenStream::new();
    while !input.is_empty() {
        let (matcher, _, body): (Group, Token![=>], Group) =
            (input.parse()?, input.parse()?, input.parse()?);
        input.parse::<Option<Token![;]>>()?;
        let body = hide_dollars(body.stream());
        let body = Group::new(Delimiter::Brace, statements(&body).unwrap_or(body));
        let matcher = matcher.stream();
        all.extend(quote!((#matcher) => #body;));
    }
    Ok(all)
}

/// rustfmt joins the `derive`s that follow each other.
fn split_derives(attributes: &mut Vec<syn::Attribute>) {
    for attribute in std::mem::take(attributes) {
        let derived = (attribute.path().is_ident("derive")).then(|| {
            attribute.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated)
        });
        match derived {
            Some(Ok(all)) => attributes.extend(all.iter().map(|it| parse_quote!(#[derive(#it)]))),
            _ => attributes.push(attribute),
        }
    }
}

impl VisitMut for Normaliser {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        split_derives(attributes);
        for attribute in attributes {
            if let Meta::List(list) = &mut attribute.meta
                && let Some(tokens) = arguments(&list.tokens, true)
            {
                list.tokens = tokens;
            }
        }
    }

    fn visit_abi_mut(&mut self, abi: &mut syn::Abi) {
        abi.name.get_or_insert_with(|| parse_quote!("C"));
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        visit_mut::visit_arm_mut(self, arm);
        unwrap(&mut arm.body);
        arm.comma = Some(Default::default());
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        let mut imported = Vec::new();
        block.stmts.retain(|statement| match statement {
            Stmt::Item(Item::Use(it)) => {
                let (attributes, leaves) = (&it.attrs, imports::of(it).into_iter());
                let attributes = quote!(#(#attributes)*);
                imported.extend(leaves.map(|leaf| (leaf, attributes.clone())));
                false
            }
            Stmt::Expr(Expr::Verbatim(it), Some(_)) => !it.is_empty(),
            _ => true,
        });
        visit_mut::visit_block_mut(self, block);
        let count = block.stmts.len();
        for (at, statement) in block.stmts.iter_mut().enumerate() {
            match statement {
                Stmt::Expr(Expr::ForLoop(_) | Expr::While(_), semicolon) => *semicolon = None,
                Stmt::Expr(Expr::Loop(_), semicolon) if at + 1 < count => *semicolon = None,
                Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), semicolon)
                    if at + 1 == count =>
                {
                    *semicolon = None;
                }
                _ => {}
            }
        }
        imported.sort_by(|a, b| a.0.cmp(&b.0));
        let imported = imported.into_iter().map(|(leaf, attributes)| {
            let (path, name) = (leaf.path.join("::"), leaf.name);
            Stmt::Item(Item::Verbatim(quote!(#attributes use #path as #name;)))
        });
        block.stmts.splice(..0, imported);
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        visit_mut::visit_expr_closure_mut(self, closure);
        closure.inputs.pop_punct();
        if matches!(closure.output, syn::ReturnType::Default) {
            unwrap(&mut closure.body);
        }
    }

    fn visit_expr_paren_mut(&mut self, outer: &mut syn::ExprParen) {
        visit_mut::visit_expr_paren_mut(self, outer);
        if let Expr::Paren(inner) = &mut *outer.expr
            && inner.attrs.is_empty()
        {
            *outer.expr = std::mem::replace(&mut inner.expr, Expr::PLACEHOLDER);
        }
    }

    // The comma of `(a,)` has a meaning, so it must not be the last token of its group.
    fn visit_expr_tuple_mut(&mut self, tuple: &mut syn::ExprTuple) {
        visit_mut::visit_expr_tuple_mut(self, tuple);
        tuple.elems.push(Expr::Verbatim(quote!(@)));
    }

    fn visit_pat_tuple_mut(&mut self, tuple: &mut syn::PatTuple) {
        visit_mut::visit_pat_tuple_mut(self, tuple);
        tuple.elems.push(Pat::Verbatim(quote!(@)));
    }

    fn visit_type_tuple_mut(&mut self, tuple: &mut syn::TypeTuple) {
        visit_mut::visit_type_tuple_mut(self, tuple);
        tuple.elems.push(Type::Verbatim(quote!(@)));
    }

    fn visit_pat_or_mut(&mut self, pattern: &mut syn::PatOr) {
        visit_mut::visit_pat_or_mut(self, pattern);
        pattern.leading_vert = None;
    }

    fn visit_vis_restricted_mut(&mut self, visibility: &mut syn::VisRestricted) {
        visibility.in_token = None;
    }

    fn visit_where_clause_mut(&mut self, clause: &mut syn::WhereClause) {
        visit_mut::visit_where_clause_mut(self, clause);
        clause.predicates.pop_punct();
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let name = call.path.segments.last().map(|it| it.ident.to_string());
        let name = name.unwrap_or_default();
        let tokens = match name.as_str() {
            "macro_rules" => rules.parse2(call.tokens.clone()).ok(),
            "stringify" => None,
            _ => arguments(&call.tokens, is_std_macro(&name)).or_else(|| statements(&call.tokens)),
        };
        if let Some(tokens) = tokens {
            call.tokens = tokens;
        }
        if !matches!(call.delimiter, MacroDelimiter::Brace(_)) {
            call.delimiter = MacroDelimiter::Paren(Default::default());
        }
    }
}
