//! The names of obligations, and the numbers that stand for names in types.

use std::env;

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Result};

use crate::externs::own_name;

const OWNERLESS: [&str; 2] = ["no_panic", "noninterference"];

/// `"a"` or `"other_crate::a"`.
#[derive(Clone)]
pub struct Name {
    pub literal: LitStr,
    /// `None` for this crate.
    pub owner: Option<Ident>,
    pub unqualified: String,
}

impl Parse for Name {
    fn parse(input: ParseStream) -> Result<Self> {
        if !input.peek(LitStr) {
            return Err(input.error("expected an obligation's name in quotes, such as \"sorted\""));
        }
        let literal: LitStr = input.parse()?;
        let refuse = |message| Error::new(literal.span(), message);
        let text = literal.value();
        let (owner, unqualified) = match text.split_once("::") {
            None => (None, text.as_str()),
            Some((owner, rest)) => {
                let parsed = syn::parse_str::<Ident>(owner).ok();
                let mut owner = parsed
                    .filter(|parsed| parsed == owner && !rest.contains("::"))
                    .ok_or_else(|| {
                        refuse(
                            "names belong to crates, not modules; write \"name\" for this \
                             crate's or \"other_crate::name\" for a dependency's",
                        )
                    })?;
                owner.set_span(generated(literal.span()));
                (Some(owner), rest)
            }
        };
        if unqualified.is_empty()
            || unqualified.trim() != unqualified
            || unqualified.contains(char::is_control)
        {
            return Err(refuse(
                "expected a name on one line, with no space around it, such as \"sorted\"",
            ));
        }
        if OWNERLESS.contains(&unqualified) && owner.is_some() {
            let message = format!("{unqualified:?} belongs to no crate; remove the prefix");
            return Err(Error::new(literal.span(), message));
        }
        let unqualified = unqualified.to_owned();
        Ok(Self {
            literal,
            owner,
            unqualified,
        })
    }
}

impl Name {
    pub fn is_noninterference(&self) -> bool {
        self.unqualified == "noninterference"
    }

    /// Whether it is one of those that only the analysis knows.
    pub fn is_built_in(&self) -> bool {
        let is_ours = |owner: &Ident| own_name(&owner.to_string()) == "orhalt";
        OWNERLESS.contains(&&*self.unqualified)
            || (self.unqualified == "pure" && self.owner.as_ref().is_some_and(is_ours))
    }

    /// Whether `cargo obligations policy apply` wrote it.
    pub fn is_of_policy(&self) -> bool {
        self.unqualified.starts_with("policy.")
    }

    /// The span for code that is generated for this name.
    pub fn span(&self) -> Span {
        generated(self.literal.span())
    }

    /// Refuses a name that this crate cannot declare.
    pub fn require_declarable(&self, may_be_foreign: bool) -> Result<()> {
        let message = if self.is_built_in() {
            let name = self.literal.value();
            format!("{name:?} is built in and has no checker or definition; choose another name")
        } else if self.owner.is_some() && !may_be_foreign {
            "only its own crate declares an obligation; drop the prefix, or add a further checker \
             with `#[checks(.., extra)]`"
                .to_owned()
        } else if self.is_of_policy() && may_be_foreign {
            "a policy's obligation has no `extra` checkers; add a `check` to the policy's binding"
                .to_owned()
        } else {
            return Ok(());
        };
        Err(Error::new(self.literal.span(), message))
    }

    /// The `KEY` of [`Self::marker`]. It has the crate's name, which is all that another crate knows.
    pub fn key(&self) -> Result<u128> {
        if let Some(owner) = &self.owner {
            let owner = owner.to_string();
            return Ok(hash(&[own_name(&owner), "library", &self.unqualified]));
        }
        let crate_name = env::var("CARGO_CRATE_NAME").map_err(|_| {
            let message = "names belong to their crate; build with cargo, or set \
                           CARGO_CRATE_NAME to this crate's name";
            Error::new(self.literal.span(), message)
        })?;
        Ok(hash(&[&crate_name, target_kind(), &self.unqualified]))
    }

    /// The type `Obligation<KEY, Owner>` that declarations and uses meet at.
    ///
    /// The owner tells two versions of a crate apart, and other crates leave it to inference.
    pub fn marker(&self) -> Result<TokenStream> {
        let (span, key) = (self.span(), self.key()?);
        if self.owner.is_some() {
            return Ok(quote_spanned!(span=> __orhalt::Obligation<#key, _>));
        }
        let package = ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"]
            .map(|variable| env::var(variable).unwrap_or_default());
        let identity = hash(&[&package[0], &package[1]]);
        Ok(quote_spanned!(span=> __orhalt::Obligation<#key, __orhalt::Package<#identity>>))
    }

    /// A name for the local that `bind` makes.
    pub fn local(&self) -> Ident {
        Ident::new("name", self.span())
    }

    /// Statements that bind `name` to this obligation.
    pub fn bind(&self, name: &Ident) -> Result<TokenStream> {
        let marker = self.marker()?;
        // rustc sees no declaration of a crate that nothing names.
        let owner = self.owner.iter();
        Ok(quote_spanned!(self.span()=> #(use ::#owner as _;)* let #name = <#marker>::NAME;))
    }
}

/// A package's binary, tests and doctests can have the crate name of its library.
fn target_kind() -> &'static str {
    let signs = [
        "CARGO_BIN_NAME",
        "CARGO_TARGET_TMPDIR",
        "UNSTABLE_RUSTDOC_TEST_PATH",
    ];
    match signs.iter().any(|sign| env::var_os(sign).is_some()) {
        true => "program",
        false => "library",
    }
}

/// Errors point at `span`, while lints and hygiene treat the code as the macro's own.
pub fn generated(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// Stands for a variable's name in types.
pub fn variable_key(variable: &str) -> u64 {
    let wide = hash(&[variable]);
    (wide ^ (wide >> 64)) as u64
}

/// 128-bit FNV-1a, which is the same under every compiler.
pub fn hash(parts: &[&str]) -> u128 {
    const OFFSET_BASIS: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    // UTF-8 never has the byte 0xff, so it separates the parts.
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0xff]));
    bytes.fold(OFFSET_BASIS, |state, byte| {
        (state ^ u128::from(byte)).wrapping_mul(PRIME)
    })
}
