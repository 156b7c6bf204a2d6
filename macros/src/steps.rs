//! Writes the two steps of one clause: on entry, and where its checker runs.

use proc_macro2::{Literal, TokenStream};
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
    marked_site(clause, variables, TokenStream::new())
}

fn marked_site(clause: &Clause, variables: &Variables, mark: TokenStream) -> TokenStream {
    let (span, literal) = (clause.name.span(), &clause.name.literal);
    let place = literal.span().unwrap();
    let (file, line) = (place.file(), Literal::usize_unsuffixed(place.line()));
    let runs_on_entry = clause.kind == ClauseKind::Requires;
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
            runs_on_entry: #runs_on_entry,
            marks: &[
                #(__orhalt::Mark::Redacted(#redacted),)*
                #(__orhalt::Mark::Ambiguous(#ambiguous),)*
                #mark
            ],
        }
    }
}

/// Whether the clause's first step reads the list `before`.
pub fn reads_before(clause: &Clause, scope: &Scope) -> bool {
    clause.in_place.is_none() || needs_room(clause, scope) || cfg!(feature = "audit")
}

/// Whether the `extra` checkers may have entry values to keep.
fn needs_room(clause: &Clause, scope: &Scope) -> bool {
    clause.kind == ClauseKind::Satisfies && !scope.is_fixed()
}

/// `index` keeps the locals of the clauses apart.
pub fn of(clause: &Clause, index: usize, scope: &Scope) -> Result<Steps> {
    let mut steps = checkers(clause, index, scope)?;
    if cfg!(feature = "audit") {
        let span = clause.name.span();
        let local = |stem: &str| Ident::new(&format!("{stem}_{index}"), span);
        let (audited, meaning) = (local("audited"), bound(&local("name"), "Meaning", "find"));
        let site = marked_site(
            clause,
            scope.variables,
            quote_spanned!(span=> __orhalt::Mark::Audit),
        );
        let phase = phase(clause);
        steps.enter.extend(quote_spanned! {span=>
            let #audited = __orhalt::audit(#meaning, #phase, before).enter(#site, {
                static NOTICE: __orhalt::Once = __orhalt::Once::new();
                &NOTICE
            });
        });
        (steps.check).extend(quote_spanned!(span=> __orhalt::exit(&#audited, &now, ());));
    }
    Ok(steps)
}

fn phase(clause: &Clause) -> TokenStream {
    match clause.kind {
        ClauseKind::Requires => quote_spanned!(clause.name.span()=> __orhalt::Requires),
        ClauseKind::Satisfies => quote_spanned!(clause.name.span()=> __orhalt::Satisfies),
    }
}

fn checkers(clause: &Clause, index: usize, scope: &Scope) -> Result<Steps> {
    let span = clause.name.span();
    let local = |stem: &str| Ident::new(&format!("{stem}_{index}"), span);
    let (site, name, pending, room) = (
        local("site"),
        local("name"),
        local("pending"),
        local("room"),
    );
    let (constant, binding) = (
        self::site(clause, scope.variables),
        clause.name.bind(&name)?,
    );
    let mut enter = quote_spanned!(span=> let #site = #constant; #binding);
    enter.extend(require_unambiguous(&name, scope.variables));
    let needs_room = needs_room(clause, scope);
    if needs_room {
        enter.extend(quote_spanned!(span=> let mut #room = __orhalt::Room::new();));
    }
    let phase = phase(clause);
    let Some(checker) = &clause.in_place else {
        let entered = local("entered");
        let checker = bound(&name, "AnyDeclaration", "checker");
        let meaning = bound(&name, "Meaning", "find");
        let storage = match needs_room {
            true => quote_spanned!(span=> &mut #room),
            false => quote_spanned!(span=> ()),
        };
        enter.extend(quote_spanned! {span=>
            let (#entered, #pending) =
                __orhalt::enter(#site, #checker, #meaning, #phase, before, #storage);
        });
        let check = quote_spanned!(span=> __orhalt::exit(&#entered, &now, #pending););
        return Ok(Steps { enter, check });
    };
    let Steps {
        enter: keep,
        mut check,
    } = in_place(checker, clause.kind, &site, scope);
    let meaning = bound(&name, "AnyDeclaration", "beside");
    enter.extend(keep);
    if needs_room {
        enter.extend(
            quote_spanned!(span=> let #pending = #meaning.enter(#site, before, &mut #room);),
        );
        check.extend(quote_spanned!(span=> #pending.run(now);));
    } else {
        check.extend(quote_spanned!(span=> (#meaning).at_once(#phase, #site, now);));
    }
    Ok(Steps { enter, check })
}

/// The `Bound` of the declaration that a search for `name` finds.
fn bound(name: &Ident, search: &str, method: &str) -> TokenStream {
    let span = name.span();
    let (search, method) = (Ident::new(search, span), Ident::new(method, span));
    quote_spanned! {span=>
        if false { __orhalt::#search::of(#name).#method() } else { __orhalt::Declaration::FOUND }
            .bind()
    }
}

/// Refuses a declared predicate whose parameter `old_x` or `new_x` could mean two variables.
fn require_unambiguous(name: &Ident, variables: &Variables) -> TokenStream {
    let span = name.span();
    let statements = variables.ambiguous().map(variable_key).map(|key| {
        quote_spanned! {span=>
            if false {
                let checker = __orhalt::AnyDeclaration::of(#name).checker();
                __orhalt::require_unambiguous(__orhalt::Prefixed::<#key, _>::of(checker).find());
                let meaning = __orhalt::Meaning::of(#name).find();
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
    // Errors about the variable then point at the checker's parameter.
    let span = generated(wanted.input.span);
    let Some(index) = wanted.parameter else {
        return Source::Live(scope.result(span));
    };
    let parameter = &scope.variables.parameters[index];
    let reference = Scope::reference(span, parameter, &scope.names[index]);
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
                enter.extend(quote_spanned!(span=> let #kept = __orhalt::keep(#site, #reference);));
                quote_spanned!(span=> #kept.get())
            }
            Source::Snapshot(reference, function) => {
                let kept = kept();
                enter.extend(quote_spanned! {span=>
                    let #kept = __orhalt::snapshot(#site, #reference, #function);
                });
                quote_spanned!(span=> &#kept)
            }
        };
        check.extend(match &wanted.written_type {
            Some(written) => {
                let passing = passing(span, written, &Generics::default());
                quote_spanned! {span=>
                    let #argument: #written = __orhalt::pass::<#passing, _, _>(#site, #reference);
                }
            }
            None if checker.is_closure() => quote_spanned!(span=> let #argument = #reference;),
            None => quote_spanned! {span=>
                let #argument = __orhalt::pass_to_path(#site, #reference);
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
