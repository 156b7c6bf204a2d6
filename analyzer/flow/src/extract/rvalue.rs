//! Operands and assignments.

use orhalt_ir::{BinaryOperator, Cast, Constant, Operand, Path, Place, Projection, Rvalue, Type};
use orhalt_prover::typing::Callee;

use super::body::Frame;
use super::machine::{Machine, Outcome, Run};
use super::place::{Access, LONGEST_LIST, Location, is_worth_splitting};
use super::reach::{Use, erasure};
use super::state::State;
use super::value::{Origin, Value};

/// The paths on which a symbol is each of these. Any other value has one path.
pub fn split(
    run: &Run,
    value: &Value,
    cases: impl IntoIterator<Item = Value>,
) -> Vec<(Run, Value)> {
    let Value::Symbol(symbol) = value else {
        return vec![(run.clone(), value.clone())];
    };
    let paths = cases.into_iter().filter_map(|case| {
        let mut run = run.clone();
        run.state.learn(*symbol, &case).then_some((run, case))
    });
    paths.collect()
}

/// Whether two numbers or texts are equal. If that is open, this path is the one on which they are
/// not, and the other is given too.
pub fn equate(run: &Run, one: &Value, other: &Value) -> (bool, Option<Run>) {
    let (symbol, value) = match (one, other) {
        _ if one == other => return (true, None),
        // The older one is kept, since callers may hold it.
        (Value::Symbol(old), Value::Symbol(new)) if old < new => (new, one),
        (Value::Symbol(symbol), value) | (value, Value::Symbol(symbol)) => (symbol, value),
        _ => return (false, (!one.differs(other)).then(|| run.clone())),
    };
    let mut equal = run.clone();
    (false, equal.state.learn(*symbol, value).then_some(equal))
}

impl<'p> Machine<'p> {
    pub fn operand_type(&self, frame: &Frame<'p>, operand: &Operand) -> Type {
        match operand {
            Operand::Constant(_, ty) => self.typing.instantiate(ty, &frame.instance.arguments),
            Operand::Copy(place) | Operand::Move(place) => self.place_type(frame, place),
        }
    }

    pub fn operands(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        operands: &[Operand],
    ) -> Outcome<Vec<Value>> {
        operands
            .iter()
            .map(|it| self.operand(frame, state, it))
            .collect()
    }

    pub fn operand(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        of: &Operand,
    ) -> Outcome<Value> {
        let (place, access) = match of {
            Operand::Constant(constant, ty) => return self.constant(frame, constant, ty),
            Operand::Copy(place) => (place, Access::Read),
            Operand::Move(place) => (place, Access::Move),
        };
        let location = self.locate(frame, state, place, access)?.location;
        let value = self.read(state, &location)?;
        if let (Location::Memory(pointer), Access::Move) = (location, access)
            && let Some(old) = state.get_mut(&pointer)
        {
            *old = Value::Moved;
        }
        Ok(value)
    }

    fn constant(&mut self, frame: &Frame<'p>, constant: &Constant, ty: &Type) -> Outcome<Value> {
        let typing = self.typing;
        let real = |ty: &Type| typing.instantiate(ty, &frame.instance.arguments);
        let number = match constant {
            Constant::Unit => return Ok(Value::unit()),
            Constant::Scalar(bits) => self.scalar(*bits, &real(ty)),
            Constant::Bytes(bytes) if ty.pointee() == Some(&Type::Str) => {
                return Ok(Value::Text(bytes.clone()).shared());
            }
            Constant::Parameter(parameter) => match real(parameter) {
                Type::Value(bits) => self.scalar(bits, &real(ty)),
                other => self.length(&other).map(|it| it as i128),
            },
            Constant::Static(name) => {
                return Ok(match self.mutexes.iter().position(|it| *it == name) {
                    Some(mutex) => Value::Mutex(mutex).shared(),
                    None if self.reach.own(name).is_none() => self.fresh(),
                    None => self
                        .named(&Path::Item(name.clone(), Vec::new()), None)?
                        .shared(),
                });
            }
            Constant::Unknown(_) | Constant::Named(Path::Unknown(_)) => {
                if self.reach.matters(Use::Constant(real(ty))) {
                    return self.stuck("a constant or static whose name could not be read");
                }
                None
            }
            Constant::Named(path) => {
                return self.named(&path.map(&mut |it| real(it)), Some(&real(ty)));
            }
            Constant::Bytes(_) | Constant::DebugAssertions => None,
        };
        Ok(self.known(number))
    }

    pub fn known(&mut self, number: Option<i128>) -> Value {
        number.map_or_else(|| self.fresh(), Value::Number)
    }

    /// The value of a constant, or what stays of the first value of a static.
    pub fn named(&mut self, path: &Path, ty: Option<&Type>) -> Outcome<Value> {
        let signature = orhalt_prover::typing::Signature {
            inputs: &[],
            output: ty,
        };
        if let Callee::Item(item, arguments) = self.typing.callee(path, signature)
            && self.may_follow(item)
            && let Some(pure) = self.pure(item, &arguments, &[])?
            && let ([only], false) = (&pure.results[..], pure.has_events)
        {
            return Ok(self.renewed(only));
        }
        match self
            .reach
            .matters(Use::Call(Type::Function(path.clone().into())))
        {
            true => self.stuck(format!("the value of `{path}`, which may fire an event")),
            false => Ok(self.fresh()),
        }
    }

    /// The value of a const argument.
    pub fn length(&mut self, argument: &Type) -> Option<usize> {
        match argument {
            Type::Value(bits) => (*bits).try_into().ok(),
            Type::Computed(path) => self.named(path, None).ok()?.index(),
            _ => None,
        }
    }

    pub fn discriminant(&mut self, value: &Value, ty: &Type) -> Option<i128> {
        let (Value::Variant(name, _), Type::Adt(_, arguments)) = (value, ty) else {
            return None;
        };
        let Some(adt) = self.typing.adt(ty) else {
            let position = self.variants(ty)?.iter().position(|it| it.0 == *name)?;
            return Some(position as i128);
        };
        let position = adt.variants.iter().position(|it| it.name == *name)?;
        for (steps, variant) in adt.variants[..=position].iter().rev().enumerate() {
            if let Some(constant) = &variant.discriminant {
                let path = Path::Item(constant.clone(), arguments.clone());
                return (self.named(&path, None).ok()?.number()?).checked_add(steps as i128);
            }
        }
        Some(position as i128)
    }

    /// The paths to take if the assignment asks about an unknown that has few values.
    pub fn cases(
        &mut self,
        frame: &Frame<'p>,
        run: &mut Run,
        destination: &Place,
        rvalue: &Rvalue,
    ) -> Outcome<Option<Vec<Run>>> {
        let source = match rvalue {
            Rvalue::Use(operand) | Rvalue::Not(operand) => operand.place(),
            Rvalue::Borrow(_, place) | Rvalue::Discriminant(place) => Some(place),
            _ => None,
        };
        let mut look = |this: &mut Self, place: &Place| -> Outcome<Option<Value>> {
            let found = this.locate(frame, &mut run.state, place, Access::Read)?;
            Ok(found.location.get(&run.state).cloned())
        };
        let mut question = None;
        for place in source.into_iter().chain([destination]) {
            for (count, projection) in place.projections.iter().enumerate() {
                if let (Projection::Index(index), None) = (projection, &question)
                    && let Some(index @ Value::Symbol(_)) = look(self, &(*index).into())?
                    && let Some(Value::List(items)) = look(self, &place.prefix(count))?
                    && is_worth_splitting(&items)
                {
                    let all = (0..items.len() as i128).map(Value::Number);
                    question = Some((index, all.collect()));
                }
            }
        }
        if let (Rvalue::Discriminant(_) | Rvalue::Not(_), Some(place), None) =
            (rvalue, source, &question)
            && let Some(symbol @ Value::Symbol(_)) = look(self, place)?
        {
            let forms = match self.place_type(frame, place) {
                Type::Bool => Some(vec![Value::bool(false), Value::bool(true)]),
                ty => self.forms(&ty),
            };
            question = forms.map(|forms| (symbol, forms));
        }
        let paths = question.map(|(symbol, cases)| split(run, &symbol, cases));
        Ok(paths.map(|paths| paths.into_iter().map(|it| it.0).collect()))
    }

    /// A comparison of unknowns gives a second path.
    pub fn assign(
        &mut self,
        frame: &Frame<'p>,
        run: &mut Run,
        destination: &Place,
        rvalue: &Rvalue,
    ) -> Outcome<Option<Run>> {
        use BinaryOperator::{Equal, NotEqual};
        let mut second = None;
        let value = match rvalue {
            Rvalue::Binary(operator @ (Equal | NotEqual), one, other)
                if matches!(
                    self.operand_type(frame, one),
                    Type::Int(_) | Type::Bool | Type::Char
                ) =>
            {
                let one = self.operand(frame, &mut run.state, one)?;
                let other = self.operand(frame, &mut run.state, other)?;
                let is_equal;
                (is_equal, second) = equate(run, &one, &other);
                if let Some(equal) = &mut second {
                    let answer = Value::bool(*operator == Equal);
                    self.store(frame, &mut equal.state, destination, answer)?;
                }
                Value::bool(is_equal == (*operator == Equal))
            }
            _ => self.rvalue(frame, &mut run.state, destination, rvalue)?,
        };
        self.store(frame, &mut run.state, destination, value)?;
        Ok(second)
    }

    fn rvalue(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        destination: &Place,
        rvalue: &Rvalue,
    ) -> Outcome<Value> {
        let ty = |this: &Self| this.place_type(frame, destination);
        let number = match rvalue {
            Rvalue::Use(operand) => return self.operand(frame, state, operand),
            Rvalue::Borrow(kind, place) => {
                let access = match kind {
                    orhalt_ir::Mutability::Shared => Access::Read,
                    orhalt_ir::Mutability::Mutable => Access::Write,
                };
                let found = self.locate(frame, state, place, access)?;
                return self.borrow(state, found, *kind);
            }
            Rvalue::Variant(name, operands) => {
                let fields = self.operands(frame, state, operands)?;
                return Ok(Value::Variant(name.clone(), fields.into()));
            }
            Rvalue::Aggregate(operands) => {
                let parts = self.operands(frame, state, operands)?;
                return match ty(self) {
                    Type::Array(..) if parts.len() > LONGEST_LIST => self.long_array(state, &parts),
                    Type::Array(..) => Ok(Value::List(parts.into())),
                    _ => Ok(Value::Fields(parts.into())),
                };
            }
            Rvalue::Repeat(operand) => {
                let item = self.operand(frame, state, operand)?;
                let length = match ty(self) {
                    Type::Array(_, length) => self.length(&length),
                    _ => None,
                };
                return match length {
                    Some(length @ 1..=LONGEST_LIST) => Ok(Value::List(vec![item; length].into())),
                    _ => self.long_array(state, &[item]),
                };
            }
            Rvalue::Length(place) => {
                let found = self.locate(frame, state, place, Access::Read)?;
                match found.location.get(state) {
                    Some(Value::List(items)) => Some(items.len() as i128),
                    _ => None,
                }
            }
            Rvalue::Discriminant(place) => {
                let found = self.locate(frame, state, place, Access::Read)?;
                let value = self.read(state, &found.location)?;
                self.discriminant(&value, &self.place_type(frame, place))
            }
            Rvalue::Cast(cast, operand) => {
                let value = self.operand(frame, state, operand)?;
                let (from, to) = (self.operand_type(frame, operand), ty(self));
                return self.cast(state, *cast, value, &from, &to);
            }
            Rvalue::Not(operand) | Rvalue::Negate(operand) => {
                let (value, ty) = (self.operand(frame, state, operand)?, ty(self));
                value.number().and_then(|it| match (rvalue, &ty) {
                    (_, Type::Bool) => Some(1 - it),
                    (Rvalue::Not(_), _) => self.wrap(!it, &ty),
                    _ => self.wrap(it.wrapping_neg(), &ty),
                })
            }
            Rvalue::Binary(operator, one, other) | Rvalue::Overflowing(operator, one, other) => {
                let ty = self.operand_type(frame, one);
                let one = self.operand(frame, state, one)?.number();
                let other = self.operand(frame, state, other)?.number();
                let (wrapped, overflows) = self.operate(*operator, one, other, &ty);
                if matches!(rvalue, Rvalue::Overflowing(..)) {
                    let pair = [self.known(wrapped), self.known(overflows.map(i128::from))];
                    return Ok(Value::Fields(pair.into()));
                }
                wrapped
            }
        };
        Ok(self.known(number))
    }

    fn long_array(&mut self, state: &mut State, items: &[Value]) -> Outcome<Value> {
        self.escape(state, items, &"a long array")?;
        Ok(self.fresh())
    }

    fn cast(
        &mut self,
        state: &mut State,
        cast: Cast,
        value: Value,
        from: &Type,
        to: &Type,
    ) -> Outcome<Value> {
        if cast == Cast::Numeric {
            let number = value.number().and_then(|it| self.wrap(it, to));
            return Ok(self.known(number));
        }
        let Some(hidden) = erasure(cast, from, to) else {
            return Ok(value);
        };
        let origin = Origin {
            ty: from.pointee().unwrap_or(from).clone(),
            matters: self.reach.matters(hidden),
        };
        let erased = Value::Erased(origin.into(), value.into());
        if cast == Cast::FunctionPointer || matches!(to.pointee(), Some(Type::Dyn(_))) {
            return Ok(erased);
        }
        self.escape(state, &[erased], &format!("a `{to}`"))?;
        Ok(self.fresh())
    }
}
