//! Shows that every call in a package meets a `requires`.
//!
//! Each function that makes such a call is proved on any input. One that only passes its
//! parameters on cannot be, so it becomes a helper: its own callers are proved, with its body.

mod uses;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use orhalt_ir::{Clause, FunctionKind, Obligation, Program, Span};
use orhalt_obligations::{Lemma, Remark};

use crate::Options;
use crate::execute::Duty;
use crate::index::{Index, Item};
use crate::remark::remark;
use crate::rows::duty::{Lapse, meets};
use crate::schedule::STACK_BYTES;
use crate::solver::{Account, Pool};
use uses::Uses;

/// The most functions that leave the duty to their callers.
const MOST_HELPERS: usize = 32;

/// A `requires`, and where it may be called.
#[derive(Clone, Copy)]
pub struct Calls<'a> {
    /// No other package may use it.
    pub package: &'a str,
    pub obligation: &'a Obligation,
    /// Where the obligation is stated.
    pub span: &'a Span,
    /// The clauses whose checks are neither run nor lemmas.
    pub is_ignored: &'a (dyn Fn(&Clause) -> bool + Sync),
}

/// Gives the lemmas of a proof that the definition holds at each call, or else the checker.
pub fn prove_calls(
    program: &Program,
    options: &Options,
    calls: Calls<'_>,
) -> Result<Vec<Lemma>, Box<Lapse>> {
    let work = || {
        let (index, pool) = (Index::new(program), Pool::new(&options.solver));
        let solvers = pool.account();
        let lemmas = settle(program, (&index, &solvers), calls)?;
        match solvers.close().doubt {
            Some(doubt) => Err(remark("unconfirmed", doubt.to_string(), calls.span).into()),
            None => Ok(lemmas),
        }
    };
    let thread = rayon::ThreadPoolBuilder::new().num_threads(1);
    let thread = thread.stack_size(STACK_BYTES).build();
    let thread = thread.expect("threads can be started");
    catch_unwind(AssertUnwindSafe(|| thread.install(work)))
        .unwrap_or_else(|_| Err(remark("internal", "the prover failed", calls.span).into()))
}

fn settle<'p>(
    program: &'p Program,
    tools: (&'p Index<'p>, &Account<'_>),
    calls: Calls<'p>,
) -> Result<Vec<Lemma>, Box<Lapse>> {
    let uses = Uses::of(program, calls.package)?;
    let mut duty = Duty {
        obligation: calls.obligation,
        is_ignored: calls.is_ignored,
        helpers: BTreeSet::new(),
        methods: BTreeSet::new(),
    };
    // Positions in `uses.items`.
    let mut pending = BTreeSet::new();
    for &item in &uses.items {
        if duty.clauses(item).next().is_some() {
            pending.extend(uses.callers(item)?);
            duty.methods.extend(uses.method(item));
        }
    }
    let (mut lemmas, mut earlier) = (BTreeSet::new(), None::<Box<Lapse>>);
    while let Some(at) = pending.pop_first() {
        let item = uses.items[at];
        let mut lapse = match meets(tools, item, &duty) {
            Ok(used) => {
                lemmas.extend(used);
                continue;
            }
            Err(lapse) => lapse,
        };
        // An input of a helper says more than that nothing was found for its caller.
        if let Some(earlier) = earlier.take_if(|it| {
            let is_same_call = it.reason.location == lapse.reason.location;
            is_same_call && it.example.is_some() && lapse.example.is_none()
        }) {
            lapse = earlier;
        }
        if !can_help(item, &duty) || !uses.callers(item).is_ok_and(|it| !it.is_empty()) {
            return Err(lapse);
        }
        duty.helpers.insert(&item.function.name);
        pending.extend(roots(&uses, &duty, at)?);
        duty.methods.extend(uses.method(item));
        earlier = Some(lapse);
    }
    Ok(lemmas.into_iter().collect())
}

/// The functions whose proofs run a helper's body: its callers, and those of any helper among them.
fn roots(uses: &Uses<'_>, duty: &Duty<'_>, helper: usize) -> Result<BTreeSet<usize>, Remark> {
    let is_helper = |at: &usize| duty.helpers.contains(&uses.items[*at].function.name);
    let (mut found, mut pending) = (BTreeSet::new(), vec![helper]);
    while let Some(at) = pending.pop() {
        if found.insert(at) && is_helper(&at) {
            pending.extend(uses.callers(uses.items[at])?);
        }
    }
    found.retain(|at| !is_helper(at));
    Ok(found)
}

/// The body of an annotated function may give way to its obligations, unseen.
fn can_help(item: Item<'_>, duty: &Duty<'_>) -> bool {
    item.function.kind == FunctionKind::Function
        && !item.is_annotated()
        && duty.helpers.len() < MOST_HELPERS
}
