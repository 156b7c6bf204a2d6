//! Reads formulas and numbers, and checks their sorts.

use std::sync::Arc;

use super::expression::Operator::{self, *};
use super::tokens::Tokens;
use super::{Expression, Node, Policy, PolicyError, Sort};

const DEEPEST: usize = 64;
const WIDEST: usize = 256;
pub const KEYWORDS: [&str; 11] = [
    "G", "F", "X", "U", "W", "R", "old", "if", "else", "true", "false",
];

type Parsed = Result<Expression, PolicyError>;

struct Grammar<'a, 't> {
    tokens: &'a mut Tokens<'t>,
    policy: &'a Policy,
    depth: usize,
    is_old: bool,
}

/// A formula or a number.
pub fn any(tokens: &mut Tokens<'_>, policy: &Policy) -> Parsed {
    let (depth, is_old) = (0, false);
    Grammar {
        tokens,
        policy,
        depth,
        is_old,
    }
    .implication()
}

/// One that has a value in a step.
pub fn plain(tokens: &mut Tokens<'_>, policy: &Policy) -> Parsed {
    let (position, found) = (tokens.position(), any(tokens, policy)?);
    match found.sort {
        Sort::Temporal => Err(tokens.fault_at(position, "only a `require` has temporal operators")),
        _ => Ok(found),
    }
}

pub fn condition(tokens: &mut Tokens<'_>, policy: &Policy) -> Parsed {
    let (position, found) = (tokens.position(), plain(tokens, policy)?);
    match found.sort {
        Sort::Condition => Ok(found),
        _ => Err(tokens.fault_at(position, "expected a condition, found a value")),
    }
}

/// The operator on its operands, or why it cannot be.
pub fn apply(operator: Operator, operands: Vec<Expression>) -> Result<Expression, &'static str> {
    let sorts = Vec::from_iter(operands.iter().map(|it| it.sort));
    let are_formulas = (sorts.iter()).all(|it| matches!(it, Sort::Condition | Sort::Temporal));
    let are_numbers = sorts.iter().all(|it| *it == Sort::Number);
    let widths = operands.iter().map(|it| it.width);
    let (sort, width) = match operator {
        Not | All | Any | Next | Until | Release | WeakUntil if !are_formulas => {
            return Err("this takes conditions, not values");
        }
        Not | All | Any if !sorts.contains(&Sort::Temporal) => (Sort::Condition, 2),
        Not | All | Any | Next | Until | Release | WeakUntil => (Sort::Temporal, 2),
        Equal if sorts[0] == sorts[1] && sorts[0] != Sort::Temporal => (Sort::Condition, 2),
        Equal => return Err("this compares two numbers, two conditions, or two of one enum"),
        If if sorts[0] == Sort::Condition && sorts[1] == sorts[2] && sorts[1] != Sort::Temporal => {
            (sorts[1], widths.max().unwrap_or_default())
        }
        If => return Err("this takes a condition, and two values of one kind"),
        _ if !are_numbers => return Err("this takes numbers"),
        Less => (Sort::Condition, 2),
        Add | Subtract => (Sort::Number, widths.max().unwrap_or_default() + 1),
        Multiply => (Sort::Number, widths.sum()),
    };
    let depth = 1 + operands.iter().map(|it| it.depth).max().unwrap_or_default();
    if depth > 2 * DEEPEST || width > WIDEST {
        return Err("this is nested too deeply, or its value may have more than 256 bits");
    }
    let node = Arc::new(Node::Apply(operator, operands));
    Ok(Expression {
        node,
        sort,
        depth,
        width,
    })
}

fn truth(value: bool) -> Expression {
    Expression::constant(value.into(), Sort::Condition)
}

impl Grammar<'_, '_> {
    fn apply(&self, position: usize, operator: Operator, operands: Vec<Expression>) -> Parsed {
        apply(operator, operands).map_err(|why| self.tokens.fault_at(position, why))
    }

    /// Every recursion goes through this.
    fn deeper(&mut self, rule: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == DEEPEST {
            return Err(self.tokens.expected("64 levels of nesting at most"));
        }
        self.depth += 1;
        let found = rule(self);
        self.depth -= 1;
        found
    }

    fn implication(&mut self) -> Parsed {
        let left = self.joined("||", Any, |this| this.joined("&&", All, Self::until))?;
        let position = self.tokens.position();
        if !self.tokens.accept("->") && !self.tokens.accept("=>") {
            return Ok(left);
        }
        let operands = vec![
            self.apply(position, Not, vec![left])?,
            self.deeper(Self::implication)?,
        ];
        self.apply(position, Any, operands)
    }

    fn joined(&mut self, sign: &str, operator: Operator, part: fn(&mut Self) -> Parsed) -> Parsed {
        let (mut parts, position) = (vec![part(self)?], self.tokens.position());
        while self.tokens.accept(sign) {
            parts.push(part(self)?);
        }
        match parts.len() {
            1 => Ok(parts.remove(0)),
            _ => self.apply(position, operator, parts),
        }
    }

    fn until(&mut self) -> Parsed {
        let (left, position) = (self.prefixed()?, self.tokens.position());
        let operator = match self.tokens.peek() {
            "U" => Until,
            "R" => Release,
            "W" => WeakUntil,
            _ => return Ok(left),
        };
        self.tokens.take();
        let operands = vec![left, self.deeper(Self::until)?];
        self.apply(position, operator, operands)
    }

    fn prefixed(&mut self) -> Parsed {
        let position = self.tokens.position();
        let (operator, mut operands) = match self.tokens.peek() {
            "!" => (Not, Vec::new()),
            "X" => (Next, Vec::new()),
            "F" => (Until, vec![truth(true)]),
            "G" => (Release, vec![truth(false)]),
            _ => return self.comparison(),
        };
        self.tokens.take();
        operands.push(self.deeper(Self::prefixed)?);
        self.apply(position, operator, operands)
    }

    fn comparison(&mut self) -> Parsed {
        let (left, position) = (self.sum()?, self.tokens.position());
        let (operator, is_swapped, is_denied) = match self.tokens.peek() {
            "==" => (Equal, false, false),
            "!=" => (Equal, false, true),
            "<" => (Less, false, false),
            ">" => (Less, true, false),
            "<=" => (Less, true, true),
            ">=" => (Less, false, true),
            _ => return Ok(left),
        };
        self.tokens.take();
        let mut operands = vec![left, self.sum()?];
        operands.rotate_left(is_swapped.into());
        let found = self.apply(position, operator, operands)?;
        if is_denied {
            self.apply(position, Not, vec![found])
        } else {
            Ok(found)
        }
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&[("+", Add), ("-", Subtract)], |this| {
            this.chain(&[("*", Multiply)], Self::atom)
        })
    }

    fn chain(&mut self, signs: &[(&str, Operator)], part: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = part(self)?;
        while let Some((_, operator)) = signs.iter().find(|(sign, _)| *sign == self.tokens.peek()) {
            let position = self.tokens.position();
            self.tokens.take();
            let operands = vec![left, part(self)?];
            left = self.apply(position, *operator, operands)?;
        }
        Ok(left)
    }

    fn braced(&mut self) -> Parsed {
        self.tokens.expect("{")?;
        let inner = self.deeper(Self::implication)?;
        self.tokens.expect("}").map(|()| inner)
    }

    fn atom(&mut self) -> Parsed {
        let (position, word) = (self.tokens.position(), self.tokens.peek());
        if self.tokens.accept("-") {
            let operands = vec![
                Expression::constant(0, Sort::Number),
                self.deeper(Self::atom)?,
            ];
            return self.apply(position, Subtract, operands);
        }
        if self.tokens.accept("if") {
            let (test, then) = (self.deeper(Self::implication)?, self.braced()?);
            self.tokens.expect("else")?;
            let other = self.deeper(if self.tokens.peek() == "if" {
                Self::atom
            } else {
                Self::braced
            })?;
            return self.apply(position, If, vec![test, then, other]);
        }
        if word == "(" || (word == "old" && !self.is_old) {
            let outer = self.is_old;
            self.is_old |= self.tokens.accept("old");
            self.tokens.expect("(")?;
            let inner = self.deeper(Self::implication)?;
            if std::mem::replace(&mut self.is_old, outer) && inner.sort == Sort::Temporal {
                return Err(self
                    .tokens
                    .fault_at(position, "`old` takes no temporal operator"));
            }
            return self.tokens.expect(")").map(|()| inner);
        }
        let digits = word.replace('_', "");
        let number = match digits.strip_prefix("0x") {
            _ if !word.starts_with(|it: char| it.is_ascii_digit()) => None,
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => digits.parse().ok(),
        };
        let found = match (word, number, self.policy.names.get(word)) {
            ("true" | "false", ..) => truth(word == "true"),
            (_, Some(number), _) => Expression::constant(number.into(), Sort::Number),
            (.., Some(Some(named))) if self.is_old => earlier(named),
            (.., Some(Some(named))) => named.clone(),
            (.., Some(None)) => {
                return Err(self.tokens.expected("the name of its enum and `::` too"));
            }
            _ => {
                return Err(self
                    .tokens
                    .expected("a number of 64 bits, or a declared name"));
            }
        };
        self.tokens.take();
        Ok(found)
    }
}

/// A variable or an event, before the step.
fn earlier(named: &Expression) -> Expression {
    let node = match &*named.node {
        Node::Read(variable, _) => Node::Read(*variable, true),
        Node::Apply(operator, parts) => Node::Apply(*operator, parts.iter().map(earlier).collect()),
        constant => constant.clone(),
    };
    let node = Arc::new(node);
    Expression { node, ..*named }
}
