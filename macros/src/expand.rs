//! Takes a function and its gathered annotations through validation to the code for this build.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitStr, Result, Token, parse_quote};

use crate::contract::Contract;
use crate::externs::runtime;
use crate::future::Boxed;
use crate::in_place::refuse_variable_options;
use crate::name::Name;
use crate::syntax::{Annotations, Function, Half, ReqVar, Role};
use crate::{bodiless, declare, describe, enforce, notes, predicate, removal, shape};

/// Whether `cargo obligations` is reading the crate. The code for that mode refuses to compile
/// without a `cfg` as well, so a stray variable cannot remove a check.
fn is_analysis() -> bool {
    std::env::var_os("ORHALT_ANALYSIS").is_some_and(|value| value == "1")
}

pub fn function(mut annotations: Annotations, mut function: Function) -> Result<TokenStream> {
    if let (Some(Half::Unchecked), Some(clause)) = (annotations.half, annotations.clauses.first()) {
        let message = "`inherit` cannot see this attribute; import it under its own name";
        return Err(Error::new(clause.name.literal.span(), message));
    }
    if !function.has_body() {
        return bodiless::expand(annotations, function);
    }
    let attributes = function.take_parameter_attributes();
    let req_vars = attributes.iter().map(|it| ReqVar::from_attributes(it));
    let req_vars = req_vars.collect::<Result<Vec<_>>>()?;
    validate_req_vars(&annotations, &req_vars)?;
    let declarations = std::mem::take(&mut annotations.declarations);

    let mentions_req_var =
        !annotations.result_names.is_empty() || req_vars.iter().any(Option::is_some);
    let (mut contract, mut boxed) = (None, None);
    if !annotations.clauses.is_empty() {
        boxed = Boxed::of(&function);
        let (signature, output) = (&function.signature, boxed.as_ref().map(|it| &it.output));
        let resolved = Contract::resolve(signature, output, &req_vars, &mut annotations)?;
        shape::validate_contract(signature, &resolved)?;
        contract = Some(resolved);
    }
    let mut inputs = Vec::new();
    for declaration in &declarations {
        let is_extra = declaration.role == Role::Extra;
        declaration.name.require_declarable(is_extra)?;
        shape::validate_predicate(&function.signature)?;
        if is_extra {
            shape::validate_extra(&function.signature)?;
        }
        inputs = predicate::inputs_of(&function.signature, &req_vars)?;
    }

    let mut beside = TokenStream::new();
    if is_analysis() {
        let descriptors = describe::function(&function, contract.as_ref(), &declarations, &inputs);
        let body = function.braced_body();
        function.body = quote!(#descriptors #body);
        beside.extend(declarations.iter().map(|_| describe::placeholder()));
        if !declarations.is_empty() {
            function.attributes.push(parse_quote!(#[allow(dead_code)]));
        }
    } else {
        notes::write(&function.signature, contract.as_ref(), &declarations)?;
        for declaration in &declarations {
            beside.extend(declare::predicate(
                declaration,
                &function.signature,
                &inputs,
            )?);
        }
        if let Some(contract) = &mut contract {
            let removed = removal::take(contract, &function.signature.ident);
            if let Some(boxed) = &boxed {
                function.body = boxed.body.clone();
            }
            beside.extend(enforce::contract(&mut function, contract)?);
            removal::mention(&removed, &mut function);
            if let Some(boxed) = boxed {
                function.body = boxed.around(function.body);
            }
        }
    }
    if mentions_req_var {
        let (import, body) = (use_req_var_import(), function.body);
        function.body = quote!(#import #body);
    }
    Ok(quote!(#function #beside))
}

/// `req_var` works without an import, and we remove it before rustc resolves it. This counts as a
/// use of the module's import if there is one, and finds our own if there is not.
fn use_req_var_import() -> TokenStream {
    let runtime = runtime(Span::call_site());
    quote! {
        const _: () = {
            use ::#runtime::req_var;
            {
                use self::*;
                use req_var as _;
            }
        };
    }
}

fn validate_req_vars(annotations: &Annotations, parameters: &[Option<ReqVar>]) -> Result<()> {
    let refuse = |span, message| Err(Error::new(span, message));
    match annotations.result_names.as_slice() {
        [] => {}
        [first, ..] if annotations.clauses.is_empty() => {
            let message = "this names a return value for `satisfies`; add one, or remove this";
            return refuse(first.name.span(), message);
        }
        [only] if only.options.output.is_present() || only.options.snapshot.is_some() => {
            let message = "the return value has one moment; remove `output` and `snapshot`";
            return refuse(only.name.span(), message);
        }
        [_] => {}
        [_, second, ..] => {
            let message = "the return value has one variable; remove this `req_var`";
            return refuse(second.name.span(), message);
        }
    }
    for req_var in parameters.iter().flatten() {
        if annotations.clauses.is_empty() {
            refuse_variable_options(req_var)?;
        }
        if let (Some(snapshot), []) = (&req_var.options.snapshot, &*annotations.declarations) {
            let message = "each checker takes its own snapshot; move this to its parameter";
            return Err(Error::new_spanned(snapshot, message));
        }
    }
    Ok(())
}

pub fn obligation(input: TokenStream) -> Result<TokenStream> {
    let (name, text) = parse_obligation.parse2(input)?;
    name.require_declarable(false)?;
    match is_analysis() {
        true => Ok(describe::prose(&name, &text)),
        false => declare::prose(&name),
    }
}

fn parse_obligation(input: ParseStream) -> Result<(Name, LitStr)> {
    let name: Name = input.parse()?;
    if !(input.peek(Token![,]) && input.peek2(LitStr)) {
        let message = "say what the obligation means, as in `obligation!(\"name\", \"text\")`";
        return Err(Error::new(name.literal.span(), message));
    }
    input.parse::<Token![,]>()?;
    let text = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((name, text))
}
