//! Reads the declarations of a policy. A name is declared before it is used.

use std::collections::HashSet;

use super::grammar::{self, KEYWORDS};
use super::tokens::Tokens;
use super::{
    Block, Claim, Expression, Frame, LARGEST_BLOCK, Node, Operator, Policy, PolicyError, Sort,
    Variable,
};
use crate::automaton::Automaton;
use crate::circuit::Circuit;
use crate::word;

const FORMAT: &str = "1";
const MOST_CLAIMS: usize = 100;
const INTEGERS: [(&str, usize, bool); 8] = [
    ("u8", 1, false),
    ("u16", 2, false),
    ("u32", 4, false),
    ("u64", 8, false),
    ("i8", 1, true),
    ("i16", 2, true),
    ("i32", 4, true),
    ("i64", 8, true),
];

type Read<T = ()> = Result<T, PolicyError>;

struct Reader<'t> {
    tokens: Tokens<'t>,
    policy: Policy,
    /// The names of the claims so far.
    claims: HashSet<String>,
}

pub fn policy(text: &str) -> Read<Policy> {
    let (tokens, policy) = (Tokens::new(text)?, Policy::default());
    let claims = HashSet::new();
    let mut reader = Reader {
        tokens,
        policy,
        claims,
    };
    reader.file()?;
    Ok(reader.policy)
}

fn range_of(bytes: usize, is_signed: bool) -> (i128, i128) {
    let least = if is_signed { -1 << (8 * bytes - 1) } else { 0 };
    (least, least + (1 << (8 * bytes)) - 1)
}

impl Reader<'_> {
    fn file(&mut self) -> Read {
        for (name, bytes, is_signed) in INTEGERS {
            let (least, greatest) = range_of(bytes, is_signed);
            for (end, value) in [("MIN", least), ("MAX", greatest)] {
                self.declare(
                    0,
                    &format!("{name}::{end}"),
                    Expression::constant(value, Sort::Number),
                )?;
            }
        }
        if self.tokens.accept("format") {
            if !self.tokens.accept(FORMAT) {
                return Err(self
                    .tokens
                    .expected("format 1, which is all that this version reads"));
            }
            self.tokens.expect(";")?;
        }
        self.tokens.expect("interface")?;
        self.tokens.name()?.clone_into(&mut self.policy.function);
        self.tokens.expect(";")?;
        let mut required = Vec::new();
        loop {
            let is_full = self.claims.len() == MOST_CLAIMS;
            match self.tokens.peek() {
                "" if !required.is_empty() => break,
                "" => return Err(self.tokens.expected("a `require`")),
                _ if is_full => return Err(self.tokens.expected("the end, after 100 claims")),
                "enum" => self.enumeration()?,
                "const" => self.constant()?,
                "state" if self.policy.sizes[Block::State as usize] == 0 => {
                    self.block(Block::State)?
                }
                "inputs" if self.policy.sizes[Block::Inputs as usize] == 0 => {
                    self.block(Block::Inputs)?
                }
                "assume" => self.assumption()?,
                "fair" => {
                    let claim = self.claim(grammar::condition)?;
                    self.policy.fairness.push(claim);
                }
                "require" => required.push(self.claim(grammar::any)?),
                _ => {
                    let all =
                        "`enum`, `const`, `assume`, `fair`, `require`, or one `state` or `inputs`";
                    return Err(self.tokens.expected(all));
                }
            }
        }
        for claim in required {
            let automaton = Automaton::against(&claim.condition, &self.policy.fairness);
            let automaton = automaton.map_err(|why| self.tokens.fault_at(claim.position, why))?;
            self.policy.requirements.push((claim, automaton));
        }
        Ok(())
    }

    fn declare(&mut self, position: usize, name: &str, meaning: Expression) -> Read {
        let earlier = self.policy.names.insert(name.to_owned(), Some(meaning));
        match earlier.is_some() || KEYWORDS.contains(&name) {
            true => Err(self
                .tokens
                .fault_at(position, format!("the name `{name}` is taken"))),
            false => Ok(()),
        }
    }

    /// A constant of one sort, within a range.
    fn value(&mut self, sort: Sort, (least, greatest): (i128, i128)) -> Read<i128> {
        let (position, found) = (
            self.tokens.position(),
            grammar::plain(&mut self.tokens, &self.policy)?,
        );
        let is_constant = found.sort == sort && found.width <= 128 && !found.reads(&|_, _| true);
        let mut circuit = Circuit::default();
        let value = is_constant.then(|| found.value(&mut circuit, Frame::still(&[])));
        let value = value
            .and_then(|it| word::value(&it))
            .filter(|_| !circuit.is_full());
        value
            .filter(|it| (least..=greatest).contains(it))
            .ok_or_else(|| {
                self.tokens.fault_at(
                    position,
                    match sort {
                        Sort::Number => format!("expected a constant from {least} to {greatest}"),
                        _ => "expected a constant of the variable's type".to_owned(),
                    },
                )
            })
    }

    fn size(&mut self, least: usize, greatest: usize) -> Read<usize> {
        Ok(self.value(Sort::Number, (least as i128, greatest as i128))? as usize)
    }

    fn constant(&mut self) -> Read {
        self.tokens.take();
        let (position, name) = (self.tokens.position(), self.tokens.name()?);
        self.tokens.expect("=")?;
        let value = self.value(Sort::Number, (i64::MIN.into(), u64::MAX.into()))?;
        self.declare(position, name, Expression::constant(value, Sort::Number))?;
        self.tokens.expect(";")
    }

    fn enumeration(&mut self) -> Read {
        self.tokens.take();
        let (name, sort) = (self.tokens.name()?, Sort::Enum(self.policy.enums.len()));
        if self.ty(name).is_some() || self.policy.enums.len() == 256 {
            return Err(self.tokens.fault_at(
                self.tokens.position(),
                format!("the type `{name}` is taken, or there are more than 256"),
            ));
        }
        let mut variants = Vec::new();
        self.list(|this, position, variant| {
            if variants.len() == 256 {
                return Err(this
                    .tokens
                    .fault_at(position, "an enum has 256 variants at most"));
            }
            let value = Expression::constant(variants.len() as i128, sort);
            variants.push(variant.to_owned());
            this.declare(position, &format!("{name}::{variant}"), value.clone())?;
            let is_variant = |it: &Expression| {
                matches!((it.sort, &*it.node), (Sort::Enum(_), Node::Constant(_)))
            };
            match this.policy.names.get_mut(variant) {
                Some(other) if other.as_ref().is_none_or(is_variant) => *other = None,
                _ => this.declare(position, variant, value)?,
            }
            Ok(())
        })?;
        self.policy.enums.push((name.to_owned(), variants));
        Ok(())
    }

    /// `{ name .., name .. }`
    fn list(&mut self, mut item: impl FnMut(&mut Self, usize, &str) -> Read) -> Read {
        self.tokens.expect("{")?;
        loop {
            let (position, name) = (self.tokens.position(), self.tokens.name()?);
            item(self, position, name)?;
            if !self.tokens.accept(",") || self.tokens.peek() == "}" {
                return self.tokens.expect("}");
            }
        }
    }

    /// The sort, the bytes and the range of a type.
    fn ty(&self, name: &str) -> Option<(Sort, usize, (i128, i128))> {
        let mut enums = self.policy.enums.iter().enumerate();
        if let Some((at, (_, variants))) = enums.find(|(_, it)| it.0 == name) {
            return Some((Sort::Enum(at), 1, (0, variants.len() as i128 - 1)));
        }
        let integer = INTEGERS.into_iter().find(|it| it.0 == name);
        let integer =
            integer.map(|(_, bytes, is_signed)| (Sort::Number, bytes, range_of(bytes, is_signed)));
        integer.or((name == "bool").then_some((Sort::Condition, 1, (0, 1))))
    }

    fn block(&mut self, block: Block) -> Read {
        self.tokens.take();
        self.policy.sizes[block as usize] = self.size(1, LARGEST_BLOCK)?;
        self.tokens.expect("bytes")?;
        self.tokens.expect("{")?;
        while !self.tokens.accept("}") {
            let variable = self.variable(block)?;
            let overlaps = |it: &&Variable| {
                it.block == block
                    && it.offset < variable.offset + variable.bytes
                    && variable.offset < it.offset + it.bytes
            };
            let fault = match self.policy.variables.iter().find(overlaps) {
                Some(other) => Some(format!("this overlaps `{}`", other.name)),
                None if variable.offset + variable.bytes > self.policy.sizes[block as usize] => {
                    Some("this goes past the end of its block".to_owned())
                }
                None => None,
            };
            if let Some(fault) = fault {
                return Err(self.tokens.fault_at(variable.position, fault));
            }
            self.policy.variables.push(variable);
        }
        Ok(())
    }

    fn variable(&mut self, block: Block) -> Read<Variable> {
        let (position, name) = (self.tokens.position(), self.tokens.name()?);
        self.tokens.expect(":")?;
        let (sort, bytes, mut range) = self
            .ty(self.tokens.peek())
            .ok_or_else(|| self.tokens.expected("a type"))?;
        let (ty, is_signed) = (self.tokens.take().to_owned(), range.0 < 0);
        let is_given_number = block == Block::Inputs && sort == Sort::Number;
        if is_given_number && self.tokens.accept("in") {
            range.0 = self.value(sort, range)?;
            self.tokens.expect("..=")?;
            range.1 = self.value(sort, range)?;
        }
        self.tokens.expect("at")?;
        let offset = self.size(0, LARGEST_BLOCK)?;
        let read = Expression::leaf(
            Node::Read(self.policy.variables.len(), false),
            sort,
            8 * bytes + 1,
        );
        let (mut events, mut initial) = (Vec::new(), 0.clamp(range.0, range.1));
        let is_first = self.policy.variables.iter().all(|it| it.events.is_empty());
        if is_given_number && is_first && initial == 0 && self.tokens.peek() == "{" {
            events = self.events(&read, range.1)?;
            range = (0, events.iter().map(|it| it.1).max().unwrap_or_default());
        } else {
            if block == Block::State || self.tokens.peek() != ";" {
                self.tokens.expect("initially")?;
                initial = self.value(sort, range)?;
            }
            self.tokens.expect(";")?;
        }
        self.declare(position, name, read)?;
        let name = name.to_owned();
        Ok(Variable {
            name,
            ty,
            sort,
            block,
            offset,
            bytes,
            is_signed,
            range,
            initial,
            events,
            position,
        })
    }

    /// Declares each event as the condition that this variable holds its code.
    fn events(&mut self, read: &Expression, greatest: i128) -> Read<Vec<(String, i128)>> {
        let mut events: Vec<(String, i128)> = Vec::new();
        self.list(|this, position, name| {
            this.tokens.expect("=")?;
            let code = this.value(Sort::Number, (1, greatest))?;
            if events.len() == 256 || events.iter().any(|it| it.1 == code) {
                let message = "another event has this code, or there are more than 256";
                return Err(this.tokens.fault_at(position, message));
            }
            events.push((name.to_owned(), code));
            let sides = vec![read.clone(), Expression::constant(code, Sort::Number)];
            let occurs = grammar::apply(Operator::Equal, sides);
            this.declare(
                position,
                name,
                occurs.map_err(|why| this.tokens.fault_at(position, why))?,
            )
        })?;
        Ok(events)
    }

    fn claim(&mut self, rule: fn(&mut Tokens<'_>, &Policy) -> Read<Expression>) -> Read<Claim> {
        self.tokens.take();
        let (position, name) = (self.tokens.position(), self.tokens.name()?.to_owned());
        if !self.claims.insert(name.clone()) {
            return Err(self
                .tokens
                .fault_at(position, "another claim has this name"));
        }
        self.tokens.expect(":")?;
        let (start, condition) = (
            self.tokens.position(),
            rule(&mut self.tokens, &self.policy)?,
        );
        if !matches!(condition.sort, Sort::Condition | Sort::Temporal) {
            return Err(self
                .tokens
                .fault_at(start, "expected a formula, found a value"));
        }
        let text = self.tokens.since(start);
        self.tokens.expect(";")?;
        Ok(Claim {
            name,
            text,
            condition,
            position,
        })
    }

    /// A library could escape from its policy by breaking an assumption about its own results.
    fn assumption(&mut self) -> Read {
        let claim = self.claim(grammar::condition)?;
        let is_result =
            |at: usize, is_old: bool| !is_old && self.policy.variables[at].block == Block::State;
        if claim.condition.reads(&is_result) {
            let message =
                "an assumption is about the caller, so it reads the state only in `old(..)`";
            return Err(self.tokens.fault_at(claim.position, message));
        }
        self.policy.assumptions.push(claim);
        Ok(())
    }
}
