//! Literals, named constants, const arguments and discriminants.

use orhalt_ir::{Constant, IntType, Mutability, Name, Path, Type};

use super::frame::Frame;
use super::{EventKind, Flow, Machine, Mode, Purpose};
use crate::memory::{Kind, State, Value, float, select};
use crate::term::{Symbol, Term};
use crate::typing::{Callee, Signature};

fn scalar(number: Term, kind: Kind) -> Value {
    match kind {
        Kind::Bool => Value::bool(!number.equals(Term::int(0))),
        Kind::Float(width) => match number.as_int().and_then(|it| it.try_into().ok()) {
            Some(bits) => Value::Scalar(Term::int(float::from_bits(bits, width)), kind),
            None => Value::Unknown,
        },
        _ => Value::Scalar(number.wrapped(&kind.interval()), kind),
    }
}

impl<'p> Machine<'_, 'p> {
    pub(super) fn constant(
        &mut self,
        frame: &Frame<'p>,
        state: &mut State,
        constant: &Constant,
        ty: &Type,
    ) -> Flow<Value> {
        let instantiate = |ty: &Type| self.typing.instantiate(ty, &frame.instance.arguments);
        let (value, what) = match constant {
            Constant::Scalar(bits) => {
                let value = self.kind(ty).map(|kind| scalar(Term::int(*bits), kind));
                (value, "a constant".to_owned())
            }
            Constant::Bytes(bytes) => {
                let kind = Kind::Machine {
                    signed: false,
                    bits: 8,
                };
                let items = bytes.iter().map(|it| Value::Scalar(Term::int(*it), kind));
                return Ok(
                    Value::List(items.collect(), self.most(&Type::Int(IntType::U8))).shared(),
                );
            }
            Constant::Unit if matches!(ty, Type::Adt(..)) => {
                return self.aggregate(state, ty, None, Vec::new());
            }
            Constant::Unit => return Ok(Value::unit()),
            Constant::Named(path) => {
                let path = path.map(&mut |ty| instantiate(ty));
                let value = self.named(&path, Some(ty));
                if value.is_none() && !self.is_proof() && *ty == Type::UNIT {
                    // It is an assertion, which the const arguments of this execution may not pass.
                    let cause = self.cause(
                        "unknown-value",
                        "a compile-time assertion is not understood",
                    );
                    self.report(state, EventKind::Unknown, Term::TRUE, cause);
                }
                (value, format!("the constant `{path}`"))
            }
            Constant::Static(name) => (self.immutable(name, ty), "a static".to_owned()),
            Constant::Parameter(parameter) => {
                let argument = instantiate(parameter);
                let is_known = *ty == Type::USIZE || !matches!(argument, Type::Parameter(..));
                let number = self.const_argument(&argument).filter(|_| is_known);
                let value = number.zip(self.kind(ty)).map(|(it, kind)| scalar(it, kind));
                (value, "a const parameter".to_owned())
            }
            Constant::DebugAssertions if !self.is_proof() => return Ok(Value::bool(Term::TRUE)),
            Constant::DebugAssertions => {
                let setting = Symbol::bool();
                self.settings.push(setting);
                return Ok(Value::bool(setting.term()));
            }
            Constant::Unknown(what) => (None, what.to_string()),
        };
        Ok(value.unwrap_or_else(|| self.guess(state, ty, &what)))
    }

    /// The reference to a static, if that always holds its first value.
    fn immutable(&mut self, name: &Name, reference: &Type) -> Option<Value> {
        let Type::Reference(Mutability::Shared, ty) = reference else {
            return None;
        };
        if name.is_std() || !self.typing.is_immutable(ty) {
            return None;
        }
        let value = self.named(&Path::Item(name.clone(), Vec::new()), Some(ty))?;
        Some(value.shared())
    }

    /// The value of a named constant, if all of it that has a form can be computed.
    pub(super) fn named(&mut self, path: &Path, ty: Option<&Type>) -> Option<Value> {
        if let Some(known) = self.constants.get(path) {
            return (*known != Value::Unknown).then(|| known.clone());
        }
        self.constants.insert(path.clone(), Value::Unknown);
        let signature = Signature {
            inputs: &[],
            output: ty,
        };
        let Callee::Item(item, arguments) = self.typing.callee(path, signature) else {
            return None;
        };
        let (checkpoint, mark, mode) = (self.trace.checkpoint(), Symbol::mark(), self.mode);
        self.mode = Mode {
            purpose: Purpose::Search { turns: 0 },
            overflow_panics: true,
        };
        let mut state = State::default();
        let instance = self.instance(item, &arguments);
        let value = instance.and_then(|instance| self.run(&mut state, instance, Vec::new()));
        self.mode = mode;
        self.trace.roll_back(checkpoint);
        let value = state.freeze(&value.ok()?).ok()?;
        (state.path.conditions.is_empty() && value.symbols_since(mark).is_empty()).then(|| {
            self.constants.insert(path.clone(), value.clone());
            value
        })
    }

    /// The value of a const argument, as bits.
    pub(super) fn const_argument(&mut self, argument: &Type) -> Option<Term> {
        match argument {
            Type::Value(bits) => Some(Term::int(*bits)),
            Type::Computed(path) => Some(self.named(path, None)?.term().ok()?.number()),
            Type::Parameter(at, _) => self.parameters.get(*at as usize).copied(),
            _ => None,
        }
    }

    /// The number that `as` gives for a value of an enum.
    pub(super) fn discriminant(&mut self, value: &Value, ty: &Type) -> Option<Term> {
        let (Value::Enum(tag, variants), Type::Adt(_, arguments)) = (value, ty) else {
            return None;
        };
        let adt = self.typing.adt(ty)?;
        if adt.variants.iter().all(|it| it.discriminant.is_none()) {
            return Some(Value::plain_tag(*tag, variants));
        }
        let mut numbers: Vec<Term> = Vec::new();
        for variant in &adt.variants {
            numbers.push(match (&variant.discriminant, numbers.last()) {
                (Some(name), _) => {
                    let path = Path::Item(name.clone(), arguments.clone());
                    self.named(&path, None)?.term().ok()?
                }
                (None, Some(before)) => *before + Term::int(1),
                (None, None) => Term::int(0),
            });
        }
        Some(select(&Value::variants(*tag, variants), |at| numbers[at]))
    }
}
