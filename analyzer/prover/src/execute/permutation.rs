//! The meaning of `orhalt::spec::permutation`: each value occurs equally often in both.

use num_bigint::BigInt;
use orhalt_ir::Type;

use super::call::Site;
use super::place::Located;
use super::{Flow, Machine};
use crate::memory::{State, Step, Value, select};
use crate::term::{Fold, Interval, Term};

/// Up to this length, only the values that occur are counted, which needs no quantifier.
const SHORT: usize = 32;

impl<'p> Machine<'_, 'p> {
    pub(super) fn permutation(
        &mut self,
        state: &State,
        site: &Site<'p>,
        a: &Value,
        b: &Value,
    ) -> Flow<Value> {
        let [a, b] = [a, b].map(|it| Located::behind(it).and_then(|it| it.read(state)));
        let element = site.inputs[0]
            .pointee()
            .and_then(|it| self.typing.element(it));
        let element = element.ok_or_else(|| self.unmodelled())?;
        let (a, b, probe) = (a?, b?, crate::term::Symbol::position().term());
        let key = |items: &Value, at: Term| self.key(&items.element(at).ok()?, &element, 0);
        let size = key(&a, probe).zip(key(&b, probe)).map(|(own, _)| own.1);
        let size = size.filter(|size| *size <= Interval::positions().high);
        let size = size.ok_or_else(|| self.unmodelled())?;
        let key = |items: &Value, at: Term| key(items, at).map_or(Term::int(0), |(key, _)| key);

        let (length, other) = (a.length()?, b.length()?);
        let short = usize::try_from(&length.interval().high)
            .ok()
            .filter(|it| *it <= SHORT);
        let count = |items: &Value, own: Term, value: Term| {
            let is_it = |at: Term| key(items, at).equals(value);
            match short {
                Some(most) => (0..most).map(Term::int).fold(Term::int(0), |total, at| {
                    total + (at.less(length) & is_it(at)).number()
                }),
                None => Term::fold_with(Fold::Sum, own, |at| is_it(at).number()),
            }
        };
        let agree = |value: Term| count(&a, length, value).equals(count(&b, other, value));
        let same_counts = match short {
            Some(most) => Term::all(
                (0..most)
                    .map(Term::int)
                    .map(|at| at.less(length).implies(agree(key(&a, at)))),
            ),
            None => Term::every(Term::int(size), agree),
        };
        Ok(Value::bool(length.equals(other) & same_counts))
    }

    /// A number that two values share exactly when `==` holds of them, and how many there are.
    fn key(&self, value: &Value, ty: &Type, depth: usize) -> Option<(Term, BigInt)> {
        const DEEPEST: usize = 8;
        if matches!(ty, Type::Float(_)) {
            return None;
        }
        if let Some(interval) = self.kind(ty).map(|kind| kind.interval()) {
            let number = match value {
                Value::Absent => Term::int(0),
                _ => value.term().ok()?.number() - Term::int(interval.low.clone()),
            };
            return Some((number, interval.high - interval.low + 1));
        }
        let part = |value: &Value, step: Step| value.part(step).ok().filter(|_| depth < DEEPEST);
        let fields = |value: &Value, variant: usize| {
            let (mut number, mut size) = (Term::int(0), BigInt::from(1));
            for (at, ty) in self.typing.fields(ty, variant)?.iter().enumerate() {
                let (own, own_size) = self.key(&part(value, Step::Field(at))?, ty, depth + 1)?;
                number = number.scaled(&own_size) + own;
                size *= own_size;
            }
            Some((number, size))
        };
        let is_plain = matches!(ty, Type::Tuple(_))
            || ty.arguments_of("std::option::Option").is_some()
            || self
                .typing
                .derives("std::cmp::PartialEq", &[ty.clone(), ty.clone()]);
        match (ty, self.typing.adt(ty)) {
            (Type::Reference(_, target), _) => match value {
                Value::Shared(inner) => self.key(inner, target, depth),
                _ => self
                    .key(value, target, depth)
                    .filter(|_| *value == Value::Absent),
            },
            _ if !is_plain => None,
            (_, Some(adt)) if adt.is_enum => {
                let (mut numbers, mut size) = (Vec::new(), BigInt::from(0));
                for at in 0..adt.variants.len() {
                    let (own, own_size) = fields(&part(value, Step::Variant(at))?, at)?;
                    numbers.push(own + Term::int(size.clone()));
                    size += own_size;
                }
                let cases = match value {
                    Value::Enum(tag, variants) => Value::variants(*tag, variants),
                    _ => (*value == Value::Absent).then(Vec::new)?,
                };
                Some((select(&cases, |at| numbers[at]), size))
            }
            _ => fields(value, 0),
        }
    }
}
