//! A program in the corpus's format, and what its annotations say.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Block, Expr, File, ImplItem, Item, LitStr, Signature, Token, Type};

pub const NO_PANIC: &str = "no_panic";

/// The text of a crate, which a batch compiles as a module.
#[derive(Clone)]
pub struct Case {
    /// An identifier, unique in a run.
    pub name: String,
    pub source: String,
}

impl Case {
    pub fn new(name: String, file: &File) -> Self {
        // prettyplease splits operators inside attributes, so these pass through it as comments.
        let mut file = file.clone();
        for function in functions(&mut file) {
            for attribute in function.attributes {
                if is_named(attribute, &["satisfies", "requires"]) {
                    let text = format!("@{}", attribute.to_token_stream());
                    let text = text.replace('\n', " ").replace(" :: ", "::");
                    *attribute = syn::parse_quote!(#[doc = #text]);
                }
            }
        }
        let source = prettyplease::unparse(&file).replace("///@# ", "#");
        Self { name, source }
    }

    pub fn parse(&self) -> Result<File> {
        let mut file = syn::parse_file(&self.source)?;
        let mut names = BTreeSet::new();
        for function in functions(&mut file) {
            let is_unique = !function.is_annotated() || names.insert(function.name());
            ensure!(is_unique, "two annotated functions share a name");
        }
        Ok(file)
    }
}

/// A free function or a method, outside any inner module.
pub struct Function<'f> {
    pub owner: Option<&'f Type>,
    pub attributes: &'f mut Vec<Attribute>,
    pub signature: &'f mut Signature,
    pub body: &'f mut Block,
}

impl Function<'_> {
    pub fn name(&self) -> String {
        self.signature.ident.to_string()
    }

    pub fn is_annotated(&self) -> bool {
        (self.attributes.iter()).any(|it| is_named(it, &["satisfies", "requires"]))
    }

    pub fn is_predicate(&self) -> bool {
        (self.attributes.iter()).any(|it| is_named(it, &["checks", "defines"]))
    }
}

pub fn functions(file: &mut File) -> Vec<Function<'_>> {
    let mut functions = Vec::new();
    for item in &mut file.items {
        match item {
            Item::Fn(function) => functions.push(Function {
                owner: None,
                attributes: &mut function.attrs,
                signature: &mut function.sig,
                body: &mut function.block,
            }),
            Item::Impl(block) => {
                for item in &mut block.items {
                    if let ImplItem::Fn(method) = item {
                        functions.push(Function {
                            owner: Some(&block.self_ty),
                            attributes: &mut method.attrs,
                            signature: &mut method.sig,
                            body: &mut method.block,
                        });
                    }
                }
            }
            _ => {}
        }
    }
    functions
}

/// `"name"`, or `"name" = checker`.
pub struct Clause {
    pub name: String,
    pub checker: Option<Expr>,
}

impl Parse for Clause {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let name = input.parse::<LitStr>()?.value();
        let equals: Option<Token![=]> = input.parse()?;
        let checker = equals.map(|_| input.parse()).transpose()?;
        Ok(Self { name, checker })
    }
}

impl ToTokens for Clause {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (name, checker) = (&self.name, self.checker.iter());
        tokens.extend(quote::quote!(#name #(= #checker)*));
    }
}

pub fn is_named(attribute: &Attribute, names: &[&str]) -> bool {
    let last = attribute.path().segments.last();
    last.is_some_and(|last| names.iter().any(|name| last.ident == name))
}

/// The arguments of every attribute called `name`. A `satisfies` clause's position is its row.
pub fn clauses(attributes: &[Attribute], name: &str) -> Result<Vec<Clause>> {
    let mut clauses = Vec::new();
    for attribute in attributes.iter().filter(|it| is_named(it, &[name])) {
        clauses.extend(attribute.parse_args_with(Punctuated::<_, Token![,]>::parse_terminated)?);
    }
    Ok(clauses)
}

/// Every identifier and literal, those in macros and attributes too.
pub fn words(syntax: &impl ToTokens) -> BTreeSet<String> {
    let words = |tree| match tree {
        TokenTree::Group(group) => words(&group.stream()),
        word => BTreeSet::from([word.to_string()]),
    };
    let trees = syntax.to_token_stream().into_iter();
    trees.flat_map(words).collect()
}
