//! The primitives that the models of std are written over.

use orhalt_ir::{BinaryOperator, Mutability, Path, Type};

use super::call::Site;
use super::machine::{Machine, Returns, Run};
use super::number::exactly;
use super::place::{LONGEST_LIST, Location, is_worth_splitting};
use super::reach::Use;
use super::rvalue::{equate, split};
use super::value::{Pointer, Value};

/// The most paths through the making of one list.
const MOST_TABLES: usize = 64;

fn operator(name: &str) -> Option<BinaryOperator> {
    Some(match name {
        "add" => BinaryOperator::Add,
        "subtract" => BinaryOperator::Subtract,
        "multiply" => BinaryOperator::Multiply,
        "divide" => BinaryOperator::Divide,
        "remainder" => BinaryOperator::Remainder,
        "and" => BinaryOperator::And,
        "or" => BinaryOperator::Or,
        "xor" => BinaryOperator::Xor,
        "shift_left" => BinaryOperator::ShiftLeft,
        "shift_right" => BinaryOperator::ShiftRight,
        "less" => BinaryOperator::Less,
        "at_most" => BinaryOperator::LessOrEqual,
        _ => return None,
    })
}

/// The paths on which two numbers or texts are equal or not, with `answer` for equal.
pub fn compare(run: Run, one: &Value, other: &Value, answer: bool) -> Vec<(Run, Value)> {
    let (is_equal, equal) = equate(&run, one, other);
    let equal = equal.map(|run| (run, Value::bool(answer)));
    equal
        .into_iter()
        .chain([(run, Value::bool(is_equal == answer))])
        .collect()
}

impl<'p> Machine<'p> {
    pub fn primitive(&mut self, mut run: Run, site: &Site<'p>, values: &[Value]) -> Returns {
        let name = site.name.rsplit("::").next().unwrap_or_default();
        if let Some(answer) = self.of_type(name, site) {
            return Ok(vec![(run, self.known(answer))]);
        }
        if let (Some(operator), [one, other]) = (operator(name), values) {
            let both = one.number().zip(other.number());
            let result = both.and_then(|(one, other)| exactly(operator, one, other));
            return Ok(vec![(run, self.known(result))]);
        }
        let is_float = |ty: &Type| matches!(ty, Type::Float(_));
        let state = &mut run.state;
        let result = match (name, values) {
            ("wide" | "exact", _) if site.inputs.iter().chain([&site.output]).any(is_float) => {
                self.fresh()
            }
            ("wide" | "exact" | "reinterpret", [value]) => value.clone(),
            ("wrap", [value]) => {
                let wrapped = value.number().and_then(|it| self.wrap(it, &site.output));
                self.known(wrapped)
            }
            ("equal", [one, other]) => return Ok(compare(run, one, other, true)),
            ("arbitrary", _) => self.fresh(),
            ("assume", [Value::Number(0)]) => return Ok(Vec::new()),
            ("assume" | "forget", _) | ("overflow_if", [Value::Number(0)]) => Value::unit(),
            ("overflow_if", _) => {
                if self.stack.iter().any(|it| it.0.item.owner.overflow_checks) {
                    self.panic(&run);
                }
                Value::unit()
            }
            ("panic", _) => {
                self.panic(&run);
                return Ok(Vec::new());
            }
            ("read", [source]) => {
                let found = self.target(state, source, &site.inputs[0]);
                self.read(state, &found.location)?
            }
            ("write" | "write_all", [target, value]) => {
                let found = self.target(state, target, &site.inputs[0]);
                self.write(state, found.location, value.clone())?;
                Value::unit()
            }
            ("boxed", [value]) => Value::Boxed(value.clone().into()),
            ("unbox", [value]) => {
                let found = self.target(state, value, &site.inputs[0]);
                self.read(state, &found.location)?
            }
            ("in_box" | "in_box_mut", [reference]) => {
                let (Type::Reference(kind, boxed), at) = (
                    &site.inputs[0],
                    self.target(state, reference, &site.inputs[0]),
                ) else {
                    return self.stuck("a model that is not understood");
                };
                let found = self.follow(state, at.location, &|_| (**boxed).clone());
                self.borrow(state, found, *kind)?
            }
            ("discriminant", [reference]) => {
                let found = self.target(state, reference, &site.inputs[0]);
                let value = self.read(state, &found.location)?;
                let ty = site.inputs[0].pointee().unwrap_or(&site.inputs[0]);
                let paths = match self.forms(ty) {
                    Some(forms) => split(&run, &value, forms),
                    None => vec![(run, value)],
                };
                return self.each(paths, |this, (run, value)| {
                    let number = this.discriminant(&value, ty);
                    Ok(vec![(run, this.known(number))])
                });
            }
            ("tabulate", [length, item]) => return self.tabulate(run, site, length, item),
            ("length" | "element" | "element_mut" | "part" | "part_mut", _) => {
                return self.of_sequence(run, name, site, values);
            }
            _ => return self.stuck("a call that its model does not cover"),
        };
        Ok(vec![(run, result)])
    }

    /// The answer to a question about a type, if this is one.
    fn of_type(&mut self, name: &str, site: &Site<'p>) -> Option<Option<i128>> {
        let Type::Function(path) = &site.function else {
            return None;
        };
        let (Path::Item(_, arguments), []) = (&**path, &site.inputs[..]) else {
            return None;
        };
        let (typing, ty) = (self.typing, arguments.first()?);
        let integer = self.format(ty).filter(|_| matches!(ty, Type::Int(_)));
        let top = integer.and_then(|(signed, bits)| 2_i128.checked_pow(bits - u32::from(signed)));
        let holds = match name {
            "bits" => return Some(integer.map(|it| it.1.into())),
            "minimum" if integer.is_some_and(|it| !it.0) => return Some(Some(0)),
            "minimum" => return Some(top.map(|it| -it)),
            "maximum" => return Some(top.map(|it| it - 1)),
            "size_at_least" => return Some(typing.size(ty).0.try_into().ok()),
            "size_at_most" => return Some(typing.size(ty).1.try_into().ok()),
            "is_scalar" => self.format(ty).is_some(),
            "is_inert" => !typing.has_drop(ty),
            "is_data" => !typing.has_drop(ty) && !typing.may_borrow(ty),
            "is_stateless" => typing.is_stateless(ty) && !self.reach.matters(Use::Call(ty.clone())),
            _ => return None,
        };
        Some(Some(holds.into()))
    }

    fn of_sequence(
        &mut self,
        mut run: Run,
        name: &str,
        site: &Site<'p>,
        values: &[Value],
    ) -> Returns {
        let at = self
            .target(&mut run.state, &values[0], &site.inputs[0])
            .location;
        let sequence = self.read(&run.state, &at)?;
        let numbers = Vec::from_iter(values[1..].iter().map(Value::index));
        let result = match (name, &sequence, &numbers[..]) {
            ("length", Value::List(items), _) => Value::Number(items.len() as i128),
            ("length", ..) => self.fresh(),
            ("element" | "element_mut", Value::List(items), [index])
                if index.is_some() || is_worth_splitting(items) =>
            {
                let Type::Reference(kind, _) = site.output else {
                    return self.stuck("a model that is not understood");
                };
                let paths = split(
                    &run,
                    &values[1],
                    (0..items.len() as i128).map(Value::Number),
                );
                return self.each(paths, |this, (run, index)| {
                    let Some(index) = index.index().filter(|it| *it < items.len()) else {
                        return Ok(Vec::new());
                    };
                    let element = match (kind, at.clone().part(index)) {
                        (Mutability::Mutable, Location::Memory(it)) => Value::Pointer(it),
                        (_, location) => this.read(&run.state, &location)?.shared(),
                    };
                    Ok(vec![(run, element)])
                });
            }
            ("element", Value::Many(kinds), _) => {
                return self.each(kinds.iter(), |this, like| {
                    let mut run = run.clone();
                    let element = this.element_like(&mut run.state, like);
                    Ok(vec![(run, element.shared())])
                });
            }
            ("part" | "part_mut", Value::List(items), [Some(0), Some(length)])
                if *length == items.len() =>
            {
                values[0].clone()
            }
            ("part", Value::List(items), [Some(start), Some(length)]) => {
                match items.get(*start..).and_then(|it| it.get(..*length)) {
                    Some(part) => Value::List(part.into()).shared(),
                    None => return Ok(Vec::new()),
                }
            }
            ("part", Value::Many(_), _) => sequence.shared(),
            _ => {
                self.escape(&mut run.state, values, &"a slice that is not known")?;
                self.fresh()
            }
        };
        Ok(vec![(run, result)])
    }

    fn tabulate(&mut self, mut run: Run, site: &Site<'p>, length: &Value, item: &Value) -> Returns {
        let length = length.index().filter(|it| *it <= LONGEST_LIST);
        let (Some(length), Some(element)) = (length, self.typing.element(&site.output)) else {
            return self.stuck("a list whose length is not known");
        };
        let (callable, first) = (&site.inputs[1], self.graph.edges.len());
        let inner = self.site(callable.clone(), vec![Type::USIZE], element.clone());
        let frame = run.state.push(vec![item.clone()]);
        let mut tables = vec![(run, Vec::new())];
        let ((), unwound) = self.catch(frame, |this| {
            for index in 0..length as i128 {
                tables = this.each(std::mem::take(&mut tables), |this, (run, table)| {
                    let (at, index) = (
                        Location::Memory(Pointer::to(frame, 0)),
                        Value::Number(index),
                    );
                    let returns = this
                        .invoke(run, at, callable, &inner, vec![index])?
                        .into_iter();
                    Ok(returns
                        .map(|(run, it)| (run, [&table[..], &[it]].concat()))
                        .collect())
                })?;
                if tables.len() > MOST_TABLES {
                    return this.stuck("a list with too many values");
                }
            }
            Ok(())
        })?;
        // A model makes no promise about when, or how often, std would do what the closure does.
        if self.has_events_from(first)
            || self.has_drop(callable)
            || (!unwound.is_empty() && self.has_drop(&element))
        {
            return self.stuck("a call that its model does not cover");
        }
        unwound.iter().for_each(|run| self.panic(run));
        let lists = tables.into_iter().map(|(mut run, table)| {
            run.state.frames.pop();
            (run, Value::List(table.into()))
        });
        Ok(lists.collect())
    }
}
