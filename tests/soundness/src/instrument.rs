//! Replaces a case's annotations with calls of `probe`, which give them their run-time meaning.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Block, Expr, File, FnArg, Item, LitStr, Pat, Signature, Stmt, Type, UseTree,
    parse_quote,
};

use crate::case::{Clause, Function, clauses, functions, is_named};

pub fn instrument(file: &mut File) -> Result<()> {
    let mut predicates = Predicates::new();
    for function in functions(file).iter().filter(|it| it.owner.is_none()) {
        predicates.insert(("path", function.name()), function.signature.clone());
        for role in ["checks", "defines"] {
            for clause in clauses(function.attributes, role)? {
                predicates.insert((role, clause.name), function.signature.clone());
            }
        }
    }
    Fuel.visit_file_mut(file);
    for mut function in functions(file) {
        if function.is_annotated() {
            enforce(&mut function, &predicates)?;
        } else if function.signature.constness.is_none() {
            let enter = parse_quote!(let __frame = ::probe::Frame::enter(););
            function.body.stmts.insert(0, enter);
        }
        // An annotation that stays, such as one on a trait, keeps the case from compiling.
        let known = ["satisfies", "requires", "checks", "defines", "req_var"];
        function.attributes.retain(|it| !is_named(it, &known));
        for parameter in &mut function.signature.inputs {
            if let FnArg::Typed(parameter) = parameter {
                parameter.attrs.clear();
            }
        }
    }
    file.items.retain(|item| !is_import_of_orhalt(item));
    file.items
        .push(parse_quote! { use orhalt::spec::{self, *}; });
    Ok(())
}

/// Free functions by role and obligation, and under the role `path` by their own names.
type Predicates = BTreeMap<(&'static str, String), Signature>;

fn is_import_of_orhalt(item: &Item) -> bool {
    let Item::Use(import) = item else {
        return false;
    };
    matches!(&import.tree, UseTree::Path(path) if path.ident == "orhalt")
}

/// Makes every loop burn fuel, and removes the hints, which never run.
struct Fuel;

impl VisitMut for Fuel {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        visit_mut::visit_expr_mut(self, expression);
        let body = match expression {
            Expr::ForLoop(it) => &mut it.body,
            Expr::While(it) => &mut it.body,
            Expr::Loop(it) => &mut it.body,
            _ => return,
        };
        body.stmts.insert(0, parse_quote!(::probe::tick();));
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts.retain(|statement| {
            let Stmt::Macro(call) = statement else {
                return true;
            };
            (call.mac.path.segments.last()).is_none_or(|it| it.ident != "invariant")
        });
        visit_mut::visit_block_mut(self, block);
    }
}

fn enforce(function: &mut Function<'_>, predicates: &Predicates) -> Result<()> {
    let mut variables = Variables::of(function)?;
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for clause in clauses(function.attributes, "requires")? {
        let checker = variables.checker(&clause, predicates)?;
        let checker = checker.context("a `requires` has no checker")?;
        before.push(quote!(__frame.require(#checker);));
    }
    for (row, clause) in clauses(function.attributes, "satisfies")?
        .iter()
        .enumerate()
    {
        if let Some(checker) = variables.checker(clause, predicates)? {
            after.push(quote!(__frame.check(#row, #checker);));
        }
        if let Some(definition) = predicates.get(&("defines", clause.name.clone())) {
            let definition = variables.call(definition)?;
            after.push(quote!(__frame.define(#row, #definition);));
        }
    }
    let snapshots = (variables.parameters.values()).filter_map(Parameter::snapshot);
    let reborrows = (variables.parameters.values()).filter_map(Parameter::reborrow);
    let (output, body) = (&function.signature.output, &function.body);
    *function.body = parse_quote!({
        let __frame = ::probe::Frame::enter();
        #(#snapshots)*
        #(#before)*
        let __result = ::probe::body(|| #output { #(#reborrows)* #body });
        #(#after)*
        __result
    });
    Ok(())
}

struct Parameter {
    name: Ident,
    ty: Type,
    is_read_on_entry: bool,
}

impl Parameter {
    fn entry_value(&self) -> Ident {
        format_ident!("__old_{}", self.name)
    }

    fn snapshot(&self) -> Option<TokenStream> {
        let (name, old) = (&self.name, self.entry_value());
        self.is_read_on_entry.then(|| match &self.ty {
            Type::Reference(it) if it.mutability.is_none() => quote!(let #old = #name;),
            Type::Reference(it) => {
                let target = &it.elem;
                quote!(let #old: &#target = &ToOwned::to_owned(&*#name);)
            }
            _ => quote!(let #old = &Clone::clone(&#name);),
        })
    }

    /// Lets the body move a `&mut` that the checks read afterwards.
    fn reborrow(&self) -> Option<TokenStream> {
        let name = &self.name;
        let is_unique = matches!(&self.ty, Type::Reference(it) if it.mutability.is_some());
        (is_unique && name != "self").then(|| quote!(let mut #name = &mut *#name;))
    }
}

/// What an annotated function's predicates can name.
struct Variables {
    parameters: BTreeMap<String, Parameter>,
    result: String,
}

impl Variables {
    fn of(function: &Function<'_>) -> Result<Self> {
        let mut parameters = BTreeMap::new();
        for input in &function.signature.inputs {
            let (attributes, name, ty) = match input {
                FnArg::Receiver(it) => (&it.attrs, format_ident!("self"), &it.ty),
                FnArg::Typed(it) => (&it.attrs, identifier(&it.pat)?, &it.ty),
            };
            let variable = renamed(attributes)?.unwrap_or(name.to_string());
            let parameter = Parameter {
                name,
                ty: (**ty).clone(),
                is_read_on_entry: false,
            };
            parameters.insert(variable, parameter);
        }
        let result = renamed(function.attributes)?.unwrap_or("result".to_owned());
        Ok(Self { parameters, result })
    }

    fn checker(&mut self, clause: &Clause, predicates: &Predicates) -> Result<Option<TokenStream>> {
        let key = match &clause.checker {
            None => ("checks", clause.name.clone()),
            Some(Expr::Closure(closure)) => {
                let mut bindings = Vec::new();
                for input in &closure.inputs {
                    let value = match input {
                        Pat::Type(it) => self.argument(&it.attrs, &it.pat, Some(&it.ty))?,
                        _ => self.argument(&[], input, None)?,
                    };
                    bindings.push(quote!(let #input = #value;));
                }
                let body = &closure.body;
                return Ok(Some(predicate(quote!({ #(#bindings)* (|| #body)() }))));
            }
            Some(path) => ("path", quote!(#path).to_string()),
        };
        ensure!(key.0 != "path" || predicates.contains_key(&key));
        predicates.get(&key).map(|it| self.call(it)).transpose()
    }

    fn call(&mut self, signature: &Signature) -> Result<TokenStream> {
        let mut arguments = Vec::new();
        for input in &signature.inputs {
            if let FnArg::Typed(it) = input {
                arguments.push(self.argument(&it.attrs, &it.pat, Some(&it.ty))?);
            }
        }
        let name = &signature.ident;
        Ok(predicate(quote!(self::#name(#(#arguments),*))))
    }

    fn argument(&mut self, on: &[Attribute], name: &Pat, ty: Option<&Type>) -> Result<TokenStream> {
        let name = renamed(on)?.unwrap_or(identifier(name)?.to_string());
        let on_exit = name.strip_prefix("new_").or(name.strip_suffix('\''));
        let variable = match self.parameters.contains_key(&name) {
            true => &name,
            false => on_exit.or(name.strip_prefix("old_")).unwrap_or(&name),
        };
        let reference = match self.parameters.get_mut(variable) {
            None if name == self.result => quote!(&__result),
            None => bail!("`{name}` is no variable"),
            Some(Parameter { name, .. }) if on_exit == Some(variable) => quote!(&*#name),
            Some(parameter) => {
                parameter.is_read_on_entry = true;
                let old = parameter.entry_value();
                quote!(#old)
            }
        };
        Ok(match ty {
            None | Some(Type::Reference(_)) => reference,
            Some(_) => quote!(*#reference),
        })
    }
}

fn predicate(answer: TokenStream) -> TokenStream {
    quote!(&|| ::probe::Answer::is_yes(&#answer))
}

fn identifier(pattern: &Pat) -> Result<Ident> {
    match pattern {
        Pat::Ident(it) => Ok(it.ident.clone()),
        _ => bail!("a parameter is a pattern"),
    }
}

fn renamed(attributes: &[Attribute]) -> Result<Option<String>> {
    let attribute = attributes.iter().find(|it| is_named(it, &["req_var"]));
    let name = attribute.map(Attribute::parse_args::<LitStr>).transpose()?;
    Ok(name.map(|it| it.value()))
}
