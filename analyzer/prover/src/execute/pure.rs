//! Calls of a function that is signed off as `orhalt::pure`.
//!
//! Its result is an unknown function of its arguments, which are flattened to numbers. Two calls
//! then agree wherever their arguments do, and nothing else is known of either.
//!
//! That must rest on the sign-off. So the function has one more argument: zero where the lemma is
//! in force, and elsewhere a nonce, which can differ for each real call.

use std::rc::Rc;

use orhalt_ir::{Mutability, Name, Type};
use orhalt_obligations::Basis;
use rustc_hash::{FxHashMap, FxHashSet};

use super::call::Site;
use super::{Cause, EventKind, Flow, INFEASIBLE, Machine};
use crate::index::Item;
use crate::memory::{Kind, State, Value};
use crate::term::{Interval, Substitution, Symbol, Term};
use crate::typing::is_definite;

/// The cause of what a pure call might do if its sign-off were no lemma.
pub(super) const UNSIGNED: &str = "unsigned-call";
/// Each element of an array up to this length is an argument of its own.
const LONGEST_SPREAD: usize = 8;
const DEEPEST: usize = 12;
const MOST_ARGUMENTS: usize = 2000;

/// The unknown functions of one execution.
#[derive(Default)]
pub(super) struct Functions {
    /// For each instance, its parameters and its result in terms of them.
    results: FxHashMap<(Name, Vec<Type>), (Vec<Symbol>, Value)>,
    /// The symbols of those results. They mean the same at every moment.
    fixed: FxHashSet<Symbol>,
    nonces: FxHashSet<Symbol>,
    /// For each call, the switch of its sign-off.
    pub signoffs: Vec<Symbol>,
}

impl Functions {
    pub fn is_fixed(&self, symbol: Symbol) -> bool {
        self.fixed.contains(&symbol)
    }

    pub fn fixed(&self) -> impl Iterator<Item = Symbol> {
        self.fixed.iter().copied()
    }

    pub fn is_nonce(&self, symbol: Symbol) -> bool {
        self.nonces.contains(&symbol)
    }

    fn nonce(&mut self) -> Term {
        let symbol = Symbol::int(Interval::machine(false, 128));
        self.nonces.insert(symbol);
        symbol.term()
    }

    /// Lets each nonce among the symbols differ from one turn to the next.
    pub fn vary(
        &mut self,
        symbols: impl Iterator<Item = Symbol>,
        turn: Term,
        to: &mut Substitution,
    ) {
        for symbol in symbols {
            if self.is_nonce(symbol) && to.get(symbol).is_none() {
                let pair = Symbol::int(Interval::machine(false, 128));
                self.fixed.insert(pair);
                to.set(symbol, pair.apply(vec![self.nonce(), turn]));
            }
        }
    }
}

impl<'p> Machine<'_, 'p> {
    /// The result of the call, if the callee's sign-off says what that can be.
    pub(super) fn call_pure(
        &mut self,
        state: &mut State,
        site: &Site<'p>,
        (item, arguments): (Item<'p>, &[Type]),
        values: &[Value],
    ) -> Flow<Option<Value>> {
        let mut clauses = item.clauses().iter();
        let Some(at) = clauses.position(|it| it.obligation.is_pure() && it.is_signed) else {
            return Ok(None);
        };
        let is_lent = |ty: &Type| matches!(ty, Type::Reference(Mutability::Mutable, _));
        // The signer may count on invariants, and a struct's predicate may be given a broken value.
        let may_be_broken = self.is_guarding
            && (site.inputs.iter().chain(arguments)).any(|it| self.typing.may_reach_invariant(it));
        if !self.is_proof()
            || may_be_broken
            || values.iter().any(|it| !it.pointers().is_empty())
            || site.output.contains(&is_lent)
        {
            return Ok(None);
        }
        let signed = self.switch_for(item, at, Basis::Signoff);
        self.functions.signoffs.extend(signed.symbols());
        self.opaque.insert(item.function.name.clone());
        let path = &item.function.path;
        let cause = self.cause(
            UNSIGNED,
            format!("this proof cannot rest on the sign-off that `{path}` is pure"),
        );
        self.report(state, EventKind::Unknown, !signed, cause);
        self.watch_panic(state, !signed, true);

        let mut flat = vec![signed.choose(Term::int(0), self.functions.nonce())];
        let mut pairs = values.iter().zip(&site.inputs);
        let is_plain = arguments.iter().all(is_definite)
            && pairs.all(|(value, ty)| self.flatten(value, ty, DEEPEST, &mut flat).is_some());
        let result = if is_plain {
            let key = (item.function.name.clone(), arguments.to_vec());
            let message = format!("all that is known of `{path}` is that it is pure");
            self.apply_unknown(
                state,
                key,
                &site.output,
                flat,
                self.cause("pure-call", message),
            )
        } else {
            let message = format!("the arguments of `{path}` cannot be compared with others");
            let first = Symbol::mark();
            let result = self.fresh(state, &site.output, None);
            self.blame(first, self.cause("pure-call", message));
            result
        };
        match result {
            Value::Absent => Err(INFEASIBLE),
            result => Ok(Some(result)),
        }
    }

    fn apply_unknown(
        &mut self,
        state: &mut State,
        key: (Name, Vec<Type>),
        output: &Type,
        arguments: Vec<Term>,
        cause: Rc<Cause>,
    ) -> Value {
        if !self.functions.results.contains_key(&key) {
            let parameters = Vec::from_iter(arguments.iter().map(|_| Kind::Wide.symbol()));
            let first = Symbol::mark();
            let terms = parameters.iter().map(|it| it.term()).collect();
            let result = self.fresh_function(state, output, terms);
            self.functions.fixed.extend(result.symbols_since(first));
            self.blame(first, cause);
            (self.functions.results).insert(key.clone(), (parameters, result));
        }
        let (parameters, result) = &self.functions.results[&key];
        assert_eq!(parameters.len(), arguments.len(), "the types are the same");
        let mut values = Substitution::default();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            values.set(*parameter, argument);
        }
        result.substitute(&values)
    }

    /// Adds numbers that two values of the type share only if they are equal. How many depends on the
    /// type alone. It fails for a value that is not known in full.
    fn flatten(&self, value: &Value, ty: &Type, depth: usize, flat: &mut Vec<Term>) -> Option<()> {
        let depth = depth
            .checked_sub(1)
            .filter(|_| flat.len() < MOST_ARGUMENTS)?;
        let is_absent = *value == Value::Absent;
        if let Some(kind) = self.kind(ty) {
            // Zeros and NaNs that differ have one rank.
            (!matches!(kind, Kind::Float(_))).then_some(())?;
            let term = if is_absent {
                Term::int(0)
            } else {
                value.term().ok()?
            };
            flat.push(if term.is_bool() { term.number() } else { term });
            return Some(());
        }
        if let Some(element) = self.typing.element(ty) {
            return self.flatten_sequence(value, ty, &element, depth, flat);
        }
        // The value of a raw pointer is its address.
        if let Some(target) = ty.pointee().filter(|_| !matches!(ty, Type::RawPointer(..))) {
            return match value {
                Value::Shared(inner) | Value::Boxed(inner) => {
                    self.flatten(inner, target, depth, flat)
                }
                Value::Absent => self.flatten(value, target, depth, flat),
                _ => None,
            };
        }
        self.typing.is_modelled_in_full(ty).then_some(())?;
        let Some(adt) = self.typing.adt(ty).filter(|it| it.is_enum) else {
            return self.flatten_fields(value, ty, 0, depth, flat);
        };
        let (tag, variants) = match value {
            Value::Enum(tag, variants) => (Value::plain_tag(*tag, variants), &variants[..]),
            Value::Absent => (Term::int(0), &[][..]),
            _ => return None,
        };
        flat.push(tag);
        for at in 0..adt.variants.len() {
            let first = flat.len();
            self.flatten_fields(
                variants.get(at).unwrap_or(&Value::Absent),
                ty,
                at,
                depth,
                flat,
            )?;
            for term in &mut flat[first..] {
                *term = tag.equals(Term::int(at)).choose(*term, Term::int(0));
            }
        }
        Some(())
    }

    fn flatten_fields(
        &self,
        value: &Value,
        ty: &Type,
        variant: usize,
        depth: usize,
        flat: &mut Vec<Term>,
    ) -> Option<()> {
        let types = self.typing.fields(ty, variant)?;
        types
            .iter()
            .enumerate()
            .try_for_each(|(at, ty)| match value {
                Value::Fields(fields) if fields.len() == types.len() => {
                    self.flatten(&fields[at], ty, depth, flat)
                }
                Value::Absent => self.flatten(value, ty, depth, flat),
                _ => None,
            })
    }

    fn flatten_sequence(
        &self,
        value: &Value,
        ty: &Type,
        element: &Type,
        depth: usize,
        flat: &mut Vec<Term>,
    ) -> Option<()> {
        if let Type::Array(_, length) = ty
            && let Type::Value(length) = **length
            && length <= LONGEST_SPREAD.try_into().ok()?
        {
            return (0..length).try_for_each(|at| {
                self.flatten(&value.element(Term::int(at)).ok()?, element, depth, flat)
            });
        }
        let length = match value {
            Value::Absent => Term::int(0),
            _ => value.length().ok()?,
        };
        let (index, mut parts) = (Symbol::position(), Vec::new());
        self.flatten(
            &value.element(index.term()).ok()?,
            element,
            depth,
            &mut parts,
        )?;
        flat.push(length);
        flat.extend(parts.into_iter().map(|it| Term::code(length, index, it)));
        Some(())
    }
}
