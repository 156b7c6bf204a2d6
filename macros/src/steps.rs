//! Writes the two steps of one clause: on entry, and where its checker runs.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Generics, Ident, Result};

use crate::contract::{Access, Clause, Variables};
use crate::declare::passing;
use crate::in_place::{InPlace, InPlaceInput};
use crate::lists::Scope;
use crate::name::{generated, variable_key};
use crate::predicate::{Moment, numbered, shown};
use crate::syntax::ClauseKind;

/// Statements. The first reads the list `before`, and the second the list `now`.
#[derive(Default)]
pub struct Steps {
    pub enter: TokenStream,
    pub check: TokenStream,
}

/// A `&'static Site`.
pub fn site(clause: &Clause, variables: &Variables) -> TokenStream {
    let (span, literal) = (clause.name.span(), &clause.name.literal);
    let place = literal.span().unwrap();
    let (file, line) = (place.file(), Literal::usize_unsuffixed(place.line()));
    let (redacted, ambiguous) = (variables.redacted.iter(), variables.ambiguous());
    // Unlike that of an item, the name of a closure has the type that implements the trait.
    let local_type = match variables.is_for_every_impl {
        true => quote_spanned!(span=> || __orhalt::type_name_of_val(&|| ())),
        false => quote_spanned!(span=> __orhalt::type_name::<__OrhaltHere>),
    };
    quote_spanned! {span=>
        &__orhalt::Site {
            obligation: #literal,
            local_type: #local_type,
            file: #file,
            line: #line,
            marks: &[
                #(__orhalt::Mark::Redacted(#redacted),)*
                #(__orhalt::Mark::Ambiguous(#ambiguous),)*
            ],
        }
    }
}

/// `index` keeps the locals of the clauses apart.
pub fn of(clause: &Clause, index: usize, scope: &Scope) -> Result<Steps> {
    let span = clause.name.span();
    let local = |stem: &str| Ident::new(&format!("{stem}_{index}"), span);
    let (site, pending) = (local("site"), local("pending"));
    let (constant, name) = (self::site(clause, scope.variables), clause.name.bind()?);
    let mut enter = quote_spanned!(span=> let #site = #constant; #name);
    enter.extend(require_unambiguous(span, scope.variables));

    let (phase, storage) = match clause.kind {
        ClauseKind::Requires => ("Requires", quote_spanned!(span=> ())),
        ClauseKind::Satisfies if scope.is_fixed() => ("Satisfies", quote_spanned!(span=> ())),
        ClauseKind::Satisfies => {
            let room = local("room");
            enter.extend(quote_spanned!(span=> let mut #room = __orhalt::Room::new();));
            ("Satisfies", quote_spanned!(span=> &mut #room))
        }
    };
    let phase = Ident::new(phase, span);
    let mut check = match &clause.in_place {
        Some(checker) => {
            let steps = in_place(checker, clause.kind, &site, scope);
            let meaning = bound(span, "AnyDeclaration", "find");
            enter.extend(steps.enter);
            enter.extend(quote_spanned! {span=>
                let #pending = __orhalt::beside(__orhalt::#phase, #site, #meaning, before, #storage);
            });
            steps.check
        }
        None => {
            let entered = local("entered");
            let checker = bound(span, "AnyDeclaration", "checker");
            let meaning = bound(span, "Meaning", "find");
            enter.extend(quote_spanned! {span=>
                let (#entered, #pending) =
                    __orhalt::enter(__orhalt::#phase, #site, #checker, #meaning, before, #storage);
            });
            quote_spanned!(span=> __orhalt::exit(&#entered, &now);)
        }
    };
    check.extend(quote_spanned!(span=> #pending.run(now);));
    Ok(Steps { enter, check })
}

/// The `Bound` of the declaration that a search for `name` finds.
fn bound(span: Span, search: &str, method: &str) -> TokenStream {
    let (search, method) = (Ident::new(search, span), Ident::new(method, span));
    quote_spanned! {span=>
        if false { __orhalt::#search::of(name).#method() } else { __orhalt::Declaration::FOUND }
            .bind()
    }
}

/// Refuses a declared predicate whose parameter `old_x` or `new_x` could mean two variables.
fn require_unambiguous(span: Span, variables: &Variables) -> TokenStream {
    let statements = variables.ambiguous().map(variable_key).map(|key| {
        quote_spanned! {span=>
            if false {
                let checker = __orhalt::AnyDeclaration::of(name).checker();
                __orhalt::require_unambiguous(__orhalt::Prefixed::<#key, _>::of(checker).find());
                let meaning = __orhalt::Meaning::of(name).find();
                __orhalt::require_unambiguous(__orhalt::Prefixed::<#key, _>::of(meaning).find());
            }
        }
    });
    statements.collect()
}

/// Where the input of a checker in place comes from. Each is a shared reference to its variable.
pub enum Source<'a> {
    Live(TokenStream),
    Kept(TokenStream),
    Snapshot(TokenStream, &'a Expr),
}

pub fn source<'a>(wanted: &'a InPlaceInput, kind: ClauseKind, scope: &Scope) -> Source<'a> {
    let Some(index) = wanted.parameter else {
        return Source::Live(scope.result());
    };
    let parameter = &scope.variables.parameters[index];
    let reference = Scope::reference(parameter, &scope.names[index]);
    let is_live = kind == ClauseKind::Requires
        || wanted.input.moment == Moment::Exit
        || matches!(parameter.access, Access::Shared | Access::Scalar);
    match &wanted.input.snapshot {
        Some(function) => Source::Snapshot(reference, function),
        None if is_live => Source::Live(reference),
        None => Source::Kept(reference),
    }
}

fn in_place(checker: &InPlace, kind: ClauseKind, site: &Ident, scope: &Scope) -> Steps {
    let (mut enter, mut check) = (TokenStream::new(), TokenStream::new());
    let at_callable = generated(checker.callable.span());
    let arguments = numbered("argument", checker.inputs.len(), at_callable);
    for (wanted, argument) in checker.inputs.iter().zip(&arguments) {
        let span = generated(wanted.input.span);
        let kept = || format_ident!("{site}_{argument}", span = span);
        let reference = match source(wanted, kind, scope) {
            Source::Live(reference) => reference,
            Source::Kept(reference) => {
                let kept = kept();
                enter.extend(
                    quote_spanned!(span=> let #kept = __orhalt::keep(#site, &*#reference);),
                );
                quote_spanned!(span=> #kept.get())
            }
            Source::Snapshot(reference, function) => {
                let kept = kept();
                enter.extend(quote_spanned! {span=>
                    let #kept = __orhalt::snapshot(#site, &*#reference, #function);
                });
                quote_spanned!(span=> &#kept)
            }
        };
        check.extend(match &wanted.written_type {
            Some(written) => {
                let passing = passing(span, written, &Generics::default());
                quote_spanned! {span=>
                    let #argument: #written = __orhalt::pass::<#passing, _, _>(#site, &*#reference);
                }
            }
            None if checker.is_closure() => quote_spanned!(span=> let #argument = #reference;),
            None => quote_spanned! {span=>
                let #argument = __orhalt::pass_to_path(#site, &*#reference);
            },
        });
    }
    let function = match &checker.callable {
        Expr::Closure(closure) => {
            let patterns = checker.patterns();
            let (output, body) = (&closure.output, &closure.body);
            quote_spanned!(at_callable=> |(#(#patterns,)*)| #output #body)
        }
        path => quote_spanned!(at_callable=> |(#(#arguments,)*)| #path(#(#arguments),*)),
    };
    let inputs = checker.inputs.iter().map(|it| &it.input);
    let shown = shown(at_callable, inputs, &arguments);
    let site = site.to_token_stream();
    check.extend(quote_spanned!(at_callable=> #site.check((#(#arguments,)*), #function, #shown);));
    Steps { enter, check }
}
