//! Looks through what `#[async_trait]` and `#[async_recursion]` make of an `async fn`.
//!
//! They return `Pin<Box<dyn Future<Output = T>>>` from the body `Box::pin(async move { .. })`.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{AssocType, Expr, ReturnType, Type};

use crate::syntax::Function;
use crate::types::Mentions;

/// The parts of such a function.
pub struct Boxed {
    pub output: Type,
    /// The `async` block's contents.
    pub body: TokenStream,
    /// The tokens before the call's parentheses, and those before the block inside them.
    frame: (Vec<TokenTree>, Vec<TokenTree>),
}

impl Boxed {
    pub fn of(function: &Function) -> Option<Self> {
        let output = boxed_output(function)?;
        let Expr::Call(call) = syn::parse2(function.body.clone()).ok()? else {
            return None;
        };
        let callee = call.func.to_token_stream();
        let is_box_pin = callee.to_string().replace(' ', "").ends_with("Box::pin");
        let block = match call.args.first()? {
            block @ Expr::Async(it) if is_box_pin && it.capture.is_some() => block,
            _ => return None,
        };
        let mut before = Vec::from_iter(block.to_token_stream());
        let TokenTree::Group(braces) = before.pop()? else {
            return None;
        };
        Some(Self {
            output,
            body: braces.stream(),
            frame: (Vec::from_iter(callee), before),
        })
    }

    /// The function's body, with other contents in the `async` block.
    pub fn around(self, contents: TokenStream) -> TokenStream {
        let (mut call, mut argument) = self.frame;
        argument.push(Group::new(Delimiter::Brace, contents).into());
        call.push(Group::new(Delimiter::Parenthesis, argument.into_iter().collect()).into());
        call.into_iter().collect()
    }
}

/// The future's output, if the signature is that of such a function.
pub fn boxed_output(function: &Function) -> Option<Type> {
    let ReturnType::Type(_, returned) = &function.signature.output else {
        return None;
    };
    // Macros write absolute paths. A future that is written by hand need not hold all the
    // parameters, and must not be made to.
    if !matches!(&**returned, Type::Path(it) if it.path.leading_colon.is_some()) {
        return None;
    }
    let mut output = FindOutput(None);
    output.visit_type(returned);
    let is_future = Mentions::of(returned).names.iter().any(|it| it == "Future");
    output.0.filter(|_| is_future).cloned()
}

struct FindOutput<'a>(Option<&'a Type>);

impl<'a> Visit<'a> for FindOutput<'a> {
    fn visit_assoc_type(&mut self, node: &'a AssocType) {
        match node.ident == "Output" {
            true => self.0 = self.0.or(Some(&node.ty)),
            false => visit::visit_assoc_type(self, node),
        }
    }
}
