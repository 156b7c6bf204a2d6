//! Writes the lists of variables that the runtime's `variable` module describes.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::{Ident, Type};

use crate::contract::{Access, Parameter, Variables};
use crate::name::variable_key;
use crate::predicate::list;
use crate::types::{as_reference, is_array, is_scalar, referent};

/// The variables of a function, with the name that each parameter has in the generated code.
pub struct Scope<'a> {
    pub variables: &'a Variables,
    pub names: &'a [TokenStream],
}

impl Scope<'_> {
    pub fn parameters(&self) -> impl Iterator<Item = (&Parameter, &TokenStream)> {
        self.variables.parameters.iter().zip(self.names)
    }

    /// A shared reference to a parameter's variable.
    pub fn reference(parameter: &Parameter, name: &TokenStream) -> TokenStream {
        match parameter.access {
            Access::Owned | Access::Scalar => quote_spanned!(Span::mixed_site()=> &#name),
            _ => quote_spanned!(Span::mixed_site()=> &*#name),
        }
    }

    /// A shared reference to the result's variable.
    pub fn result(&self) -> TokenStream {
        match as_reference(&self.variables.result_type) {
            Some(_) => quote_spanned!(Span::mixed_site()=> &*result),
            None => quote_spanned!(Span::mixed_site()=> &result),
        }
    }

    /// Whether no variable can change, so that the `extra` checkers need no entry step.
    pub fn is_fixed(&self) -> bool {
        let mut parameters = self.variables.parameters.iter();
        parameters.all(|it| it.access == Access::Scalar || it.variable.is_none())
    }

    pub fn on_entry(&self) -> TokenStream {
        list(Span::mixed_site(), self.items(false).into_iter())
    }

    pub fn on_exit(&self) -> TokenStream {
        let span = Span::mixed_site();
        let (result_type, result) = (&self.variables.result_type, self.result());
        let mut items = vec![match is_scalar(result_type) {
            true => quote_spanned!(span=> __orhalt::ReturnedScalar(awaited, result)),
            false => quote_spanned!(span=> __orhalt::Returned(awaited, #result)),
        }];
        let key = variable_key(&self.variables.result);
        items.extend(as_slice("Shared", !key, referent(result_type), &result));
        items.extend(self.items(true));
        list(span, items.into_iter())
    }

    /// The parameters that have a variable and, on exit, can still be read.
    fn items(&self, on_exit: bool) -> Vec<TokenStream> {
        let mut items = Vec::new();
        for (parameter, name) in self.parameters() {
            let kind = match parameter.access {
                Access::Owned | Access::Lent if on_exit => continue,
                Access::Owned => "Owned",
                Access::Scalar => "Scalar",
                Access::Lent => "Lent",
                Access::Shared => "Shared",
                Access::Output => "Output",
                Access::Mutable => "Mutable",
            };
            let value = match parameter.access {
                Access::Scalar => name.clone(),
                _ => Self::reference(parameter, name),
            };
            for key in parameter.keys() {
                items.push(variable(kind, key, &value));
                items.extend(as_slice(kind, !key, &parameter.variable_type, &value));
            }
        }
        items
    }
}

pub fn variable(kind: &str, key: u64, value: &TokenStream) -> TokenStream {
    let span = Span::mixed_site();
    let kind = Ident::new(kind, span);
    quote_spanned!(span=> __orhalt::#kind::<#key, _>(#value))
}

/// The variable again as a slice, if it is written as an array.
pub fn as_slice(kind: &str, key: u64, written: &Type, value: &TokenStream) -> Option<TokenStream> {
    let slice = || quote_spanned!(Span::mixed_site()=> (#value).as_slice());
    is_array(written).then(|| variable(kind, key, &slice()))
}
