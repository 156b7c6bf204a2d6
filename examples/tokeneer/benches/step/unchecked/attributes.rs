//! Attributes that leave the code as it was written, and drop the predicates.

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn satisfies(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

#[proc_macro_attribute]
pub fn requires(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

#[proc_macro_attribute]
pub fn checks(_: TokenStream, _: TokenStream) -> TokenStream {
    TokenStream::new()
}

#[proc_macro_attribute]
pub fn defines(_: TokenStream, _: TokenStream) -> TokenStream {
    TokenStream::new()
}
