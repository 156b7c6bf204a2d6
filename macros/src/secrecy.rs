//! What `"noninterference"` is about: the secret variables of a function, and the secret fields of a
//! type.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Ident, Result};

use crate::externs::runtime;
use crate::gather::ends_in;
use crate::syntax::{Annotations, ReqVar};

/// The options that follow `"noninterference"` in a `satisfies`.
pub const OPTIONS: [&str; 2] = ["ignore_panics", "ignore_termination"];

/// The secrets of a function that owes `"noninterference"`, and what its observer cannot see.
pub struct Secrecy {
    /// The positions of the secret parameters.
    parameters: Vec<u32>,
    is_result_secret: bool,
    ignored: Vec<Ident>,
}

impl Secrecy {
    /// Refuses a mark or an option that nothing would read.
    pub fn resolve(
        annotations: &Annotations,
        parameters: &[Option<ReqVar>],
    ) -> Result<Option<Self>> {
        let is_secret = |it: &ReqVar| it.options.secret.is_present();
        if (annotations.clauses.iter()).any(|it| it.name.is_noninterference()) {
            let marked = parameters.iter().zip(0..);
            let marked = marked.filter(|(it, _)| it.as_ref().is_some_and(is_secret));
            return Ok(Some(Self {
                parameters: marked.map(|(_, at)| at).collect(),
                is_result_secret: annotations.result_names.iter().any(is_secret),
                ignored: annotations.ignored.clone(),
            }));
        }
        let mut variables = parameters.iter().flatten().chain(&annotations.result_names);
        match variables.find(|it| is_secret(it)) {
            Some(marked) => Err(Error::new(
                marked.options.secret.span(),
                "nothing would check this; add `#[satisfies(\"noninterference\")]` to the \
                 function, or write `redact` to hide the value in a halt's report",
            )),
            None => Ok(None),
        }
    }

    /// The descriptors that follow the clause.
    pub fn describe(&self) -> TokenStream {
        let (parameters, result) = (&self.parameters, self.is_result_secret);
        let [panics, termination] = OPTIONS.map(|name| self.ignored.iter().any(|it| it == name));
        quote! {
            __orhalt::analysis::secrecy(#result, #panics, #termination);
            #(__orhalt::analysis::secret(#parameters);)*
        }
    }
}

/// `#[derive(Secrets)]`: one impl of a marker trait for each field with `#[secret]`.
pub fn derive(item: &DeriveInput) -> Result<TokenStream> {
    refuse_marks(&item.attrs)?;
    let variants: Vec<&Fields> = match &item.data {
        Data::Struct(data) => vec![&data.fields],
        Data::Enum(data) => (data.variants.iter())
            .map(|it| refuse_marks(&it.attrs).map(|()| &it.fields))
            .collect::<Result<_>>()?,
        Data::Union(data) => {
            let message = "the fields of a union overlap; mark the field that holds the union";
            return Err(Error::new_spanned(data.union_token, message));
        }
    };
    let (runtime, name) = (runtime(Span::call_site()), &item.ident);
    let (parameters, arguments, bounds) = item.generics.split_for_impl();
    let mut impls = TokenStream::new();
    for (variant, fields) in variants.into_iter().enumerate() {
        for (position, field) in fields.iter().enumerate() {
            let Some(mark) = field.attrs.iter().find(|it| ends_in(it, "secret")) else {
                continue;
            };
            mark.meta.require_path_only()?;
            impls.extend(quote! {
                #[allow(deprecated)]
                impl #parameters ::#runtime::__private::SecretField<#variant, #position>
                    for #name #arguments #bounds {}
            });
        }
    }
    if impls.is_empty() {
        let message = "no field is secret; put `#[secret]` on one, or remove this";
        return Err(Error::new(Span::call_site(), message));
    }
    Ok(impls)
}

fn refuse_marks(attributes: &[Attribute]) -> Result<()> {
    match attributes.iter().find(|it| ends_in(it, "secret")) {
        Some(mark) => Err(Error::new_spanned(
            mark,
            "only a field can be secret; move this to each one",
        )),
        None => Ok(()),
    }
}
