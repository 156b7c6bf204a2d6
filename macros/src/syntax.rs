//! Parses a function and the arguments of its annotations.

use darling::FromMeta;
use darling::ast::NestedMeta;
use darling::util::Flag;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, TokenStreamExt};
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Error, Expr, FnArg, Ident, LitBool, LitInt, LitStr, Meta, Result, Signature, Token,
    Visibility, braced, parenthesized, token,
};

use crate::gather::ends_in;
use crate::name::Name;
use crate::secrecy::OPTIONS;

/// A function whose body stays unparsed, so that any edition and half-typed code pass through.
#[derive(Clone)]
pub struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    /// `None` for a trait's method that has no body.
    braces: Option<token::Brace>,
    inner_attributes: Vec<Attribute>,
    pub body: TokenStream,
}

impl Function {
    /// The body as a block to go after generated code, whose names its items must not shadow.
    ///
    /// The braces are the user's, since their edition decides when temporaries are dropped.
    pub fn braced_body(&self) -> TokenStream {
        let mut block = TokenStream::new();
        let braces = self.braces.unwrap_or_default();
        braces.surround(&mut block, |tokens| self.body.to_tokens(tokens));
        block
    }

    pub fn has_body(&self) -> bool {
        self.braces.is_some()
    }

    /// Replaces all that the user wrote after the signature.
    pub fn set_body(&mut self, body: TokenStream) {
        self.braces = Some(token::Brace::default());
        self.inner_attributes.clear();
        self.body = body;
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|it| it.path().is_ident(name))
    }

    /// Removes each parameter's `req_var` attributes, which rustc does not allow there.
    pub fn take_parameter_attributes(&mut self) -> Vec<Vec<Attribute>> {
        let inputs = self.signature.inputs.iter_mut();
        inputs
            .map(|input| match input {
                FnArg::Receiver(receiver) => take_req_vars(&mut receiver.attrs),
                FnArg::Typed(typed) => take_req_vars(&mut typed.attrs),
            })
            .collect()
    }
}

pub fn take_req_vars(attributes: &mut Vec<Attribute>) -> Vec<Attribute> {
    let is_req_var = |attribute: &mut Attribute| ends_in(attribute, "req_var");
    attributes.extract_if(.., is_req_var).collect()
}

impl Parse for Function {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        let ahead = input.cursor();
        let signature = input.parse().map_err(|error| {
            let message = "this attribute goes on a function or method, and `satisfies` on a struct too; move it there";
            match ahead
                .token_stream()
                .into_iter()
                .any(|it| it.to_string() == "fn")
            {
                true => error,
                false => Error::new(Span::call_site(), message),
            }
        })?;
        if input.parse::<Option<Token![;]>>()?.is_some() {
            return Ok(Self {
                attributes,
                visibility,
                signature,
                braces: None,
                inner_attributes: Vec::new(),
                body: TokenStream::new(),
            });
        }
        // A body that came through `$body:block` is in an invisible group, which `braced!` enters.
        let content;
        Ok(Self {
            attributes,
            visibility,
            signature,
            braces: Some(braced!(content in input)),
            inner_attributes: content.call(Attribute::parse_inner)?,
            body: content.parse()?,
        })
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append_all(&self.attributes);
        self.visibility.to_tokens(tokens);
        self.signature.to_tokens(tokens);
        let Some(braces) = self.braces else {
            return <Token![;]>::default().to_tokens(tokens);
        };
        braces.surround(tokens, |tokens| {
            tokens.append_all(&self.inner_attributes);
            self.body.to_tokens(tokens);
        });
    }
}

/// Everything that the attributes on a function say, in source order.
#[derive(Default)]
pub struct Annotations {
    pub clauses: Vec<WrittenClause>,
    pub declarations: Vec<Declaration>,
    pub result_names: Vec<ReqVar>,
    /// The option, and the position of the first clause of its attribute.
    pub halt_on_cancel: Option<(Ident, usize)>,
    /// The options of `"noninterference"`.
    pub ignored: Vec<Ident>,
    pub half: Option<Half>,
}

/// One of the two methods that `inherit` makes of a trait's method.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Half {
    /// Every impl is called through it.
    Checked,
    /// An impl overrides it.
    Unchecked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClauseKind {
    Requires,
    Satisfies,
}

/// `"name"` or `"name" = checker`.
pub struct WrittenClause {
    pub kind: ClauseKind,
    pub name: Name,
    pub attribute_line: u32,
    pub checker: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Checker,
    Extra,
    Definition,
}

/// A `checks` or a `defines`.
pub struct Declaration {
    pub role: Role,
    pub name: Name,
}

#[derive(FromMeta)]
struct CheckerOptions {
    extra: Flag,
}

impl Parse for Annotations {
    /// Reads the `keyword line (arguments)` triples that `gather` writes.
    fn parse(input: ParseStream) -> Result<Self> {
        let mut all = Self::default();
        while !input.is_empty() {
            let keyword: Ident = input.parse()?;
            let line = input.parse::<LitInt>()?.base10_parse()?;
            let arguments;
            parenthesized!(arguments in input);
            if arguments.is_empty() {
                let message = format!("expected a name, as in `#[{keyword}(\"name\")]`");
                return Err(Error::new(keyword.span(), message));
            }
            match keyword.to_string().as_str() {
                "requires" => all.parse_clauses(&arguments, ClauseKind::Requires, line)?,
                "satisfies" => all.parse_clauses(&arguments, ClauseKind::Satisfies, line)?,
                "checks" => all.declarations.push(parse_checker(&arguments)?),
                "defines" => all.declarations.push(parse_definition(&arguments)?),
                "inherit" if arguments.parse::<LitBool>()?.value => all.half = Some(Half::Checked),
                "inherit" => all.half = Some(Half::Unchecked),
                _ => all.result_names.push(arguments.parse()?),
            }
        }
        Ok(all)
    }
}

impl Annotations {
    fn parse_clauses(&mut self, input: ParseStream, kind: ClauseKind, line: u32) -> Result<()> {
        let first = self.clauses.len();
        while !input.is_empty() {
            if input
                .cursor()
                .ident()
                .is_some_and(|it| it.0 == "halt_on_cancel")
            {
                let option: Ident = input.parse()?;
                if kind == ClauseKind::Requires || self.clauses.len() == first {
                    let message = "this follows the names in a `satisfies`; move it there";
                    return Err(Error::new(option.span(), message));
                }
                self.halt_on_cancel.get_or_insert((option, first));
                input.parse::<Option<Token![,]>>()?;
                continue;
            }
            if (input.cursor().ident()).is_some_and(|(word, _)| OPTIONS.iter().any(|it| word == it))
            {
                let option: Ident = input.parse()?;
                if !(self.clauses[first..].iter()).any(|it| it.name.is_noninterference()) {
                    let message =
                        "this follows \"noninterference\" in a `satisfies`; move it there";
                    return Err(Error::new(option.span(), message));
                }
                self.ignored.push(option);
                input.parse::<Option<Token![,]>>()?;
                continue;
            }
            let name = input.parse()?;
            let equals: Option<Token![=]> = input.parse()?;
            self.clauses.push(WrittenClause {
                kind,
                name,
                attribute_line: line,
                checker: equals.map(|_| input.parse()).transpose()?,
            });
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }
}

fn parse_checker(input: ParseStream) -> Result<Declaration> {
    let name = input.parse()?;
    let options: CheckerOptions = parse_options(input)?;
    let role = match options.extra.is_present() {
        true => Role::Extra,
        false => Role::Checker,
    };
    Ok(Declaration { role, name })
}

fn parse_definition(input: ParseStream) -> Result<Declaration> {
    let name = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    if !input.is_empty() {
        return Err(input.error("`defines` takes one name and no options; remove this"));
    }
    let role = Role::Definition;
    Ok(Declaration { role, name })
}

fn parse_options<T: FromMeta>(input: ParseStream) -> Result<T> {
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    if input.peek(LitStr) {
        return Err(input.error("this attribute takes one name; write another attribute for this"));
    }
    let options = NestedMeta::parse_meta_list(input.parse()?)?;
    Ok(T::from_list(&options)?)
}

/// `req_var("name", options)`.
#[derive(Clone)]
pub struct ReqVar {
    pub name: LitStr,
    pub options: VariableOptions,
}

#[derive(Clone, FromMeta)]
pub struct VariableOptions {
    pub output: Flag,
    pub redact: Flag,
    pub secret: Flag,
    #[darling(default, with = unquoted_expression)]
    pub snapshot: Option<Expr>,
}

/// darling would read the contents of a string as code.
fn unquoted_expression(meta: &Meta) -> darling::Result<Option<Expr>> {
    Ok(Some(meta.require_name_value()?.value.clone()))
}

impl ReqVar {
    /// Reads the `req_var` attributes of one parameter.
    pub fn from_attributes(attributes: &[Attribute]) -> Result<Option<Self>> {
        match attributes {
            [] => Ok(None),
            [only] => only.parse_args().map(Some),
            [_, second, ..] => Err(Error::new_spanned(
                second,
                "a parameter has one variable; remove this `req_var`",
            )),
        }
    }
}

impl Parse for ReqVar {
    fn parse(input: ParseStream) -> Result<Self> {
        if !input.peek(LitStr) {
            return Err(input.error("expected a variable in quotes, as in `req_var(\"name\")`"));
        }
        let name: LitStr = input.parse()?;
        let text = name.value();
        let stem = text.strip_suffix('\'').unwrap_or(&text);
        if stem.is_empty() || stem.ends_with('\'') {
            let message = "expected a variable such as \"v\", or \"v'\" for its value on exit";
            return Err(Error::new(name.span(), message));
        }
        let options = parse_options(input)?;
        Ok(Self { name, options })
    }
}
