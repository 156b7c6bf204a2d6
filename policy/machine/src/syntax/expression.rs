//! Parses expressions. Operators bind as in Rust, and `=>` more loosely than all of them.

use orhalt_policy::Diagnostic;
use orhalt_policy::syntax::{Cursor, MOST_DEPTH, Parsed, did_you_mean, lexeme};

use super::{Form, Name, Term};
use crate::value::Operator;

/// From the loosest to the tightest. In one level a symbol comes before any that it begins with.
const LEVELS: [&[Operator]; 6] = {
    use Operator::*;
    [
        &[Or],
        &[Xor],
        &[And],
        &[ShiftLeft, ShiftRight],
        &[Add, Subtract],
        &[Multiply, Divide, Remainder],
    ]
};
const COMPARISONS: [Operator; 6] = {
    use Operator::*;
    [Equal, Unequal, AtMost, AtLeast, Less, Greater]
};

/// Words that go on with a statement, so that none can begin an expression.
const CONTINUATIONS: [&str; 5] = ["when", "on", "otherwise", "initially", "else"];

pub fn expression(cursor: &mut Cursor<'_>) -> Parsed<Term> {
    cursor.nested(|cursor| {
        let start = cursor.at();
        let left = list(cursor, "||", Form::Any, |cursor| {
            list(cursor, "&&", Form::All, comparison)
        })?;
        if !cursor.eat("=>") {
            return Ok(left);
        }
        let form = Form::Implies(Box::new([left, expression(cursor)?]));
        Ok(term(cursor, start, form))
    })
}

fn term(cursor: &Cursor<'_>, start: usize, form: Form) -> Term {
    let span = cursor.since(start);
    Term { form, span }
}

fn list(
    cursor: &mut Cursor<'_>,
    separator: &str,
    form: fn(Vec<Term>) -> Form,
    item: impl FnMut(&mut Cursor<'_>) -> Parsed<Term>,
) -> Parsed<Term> {
    let start = cursor.at();
    let mut items = cursor.separated(separator, item)?;
    Ok(match items.len() {
        1 => items.remove(0),
        _ => term(cursor, start, form(items)),
    })
}

fn operator(cursor: &mut Cursor<'_>, choices: &[Operator]) -> Option<Operator> {
    if ["&&", "||", "->"].iter().any(|it| cursor.sees(it)) {
        return None;
    }
    choices.iter().copied().find(|it| cursor.eat(it.symbol()))
}

fn comparison(cursor: &mut Cursor<'_>) -> Parsed<Term> {
    let start = cursor.at();
    let left = arithmetic(cursor)?;
    let form = if let Some(operator) = operator(cursor, &COMPARISONS) {
        Form::Binary(operator, Box::new([left, arithmetic(cursor)?]))
    } else if cursor.eat("in") {
        cursor.expect("[")?;
        let values = cursor.separated(",", arithmetic)?;
        cursor.expect("]")?;
        Form::Among(Box::new(left), values)
    } else if cursor.sees("=") && !cursor.sees("=>") {
        return Err(cursor.expected("an operator").help("compare with `==`"));
    } else {
        return Ok(left);
    };
    if COMPARISONS.iter().any(|it| cursor.sees(it.symbol())) {
        let error = Diagnostic::new(cursor.here(), "comparisons cannot be chained");
        return Err(error.help("write `a < b && b < c`"));
    }
    Ok(term(cursor, start, form))
}

/// An expression without comparisons or logic outside brackets.
pub fn arithmetic(cursor: &mut Cursor<'_>) -> Parsed<Term> {
    level(cursor, 0)
}

fn level(cursor: &mut Cursor<'_>, at: usize) -> Parsed<Term> {
    let start = cursor.at();
    let operand = |cursor: &mut Cursor<'_>| match LEVELS.get(at) {
        Some(_) => level(cursor, at + 1),
        None => prefixed(cursor),
    };
    let mut left = operand(cursor)?;
    for _ in 0..MOST_DEPTH {
        let form = match LEVELS.get(at).map(|it| operator(cursor, it)) {
            Some(Some(operator)) => Form::Binary(operator, Box::new([left, operand(cursor)?])),
            None if cursor.eat("as") => Form::Cast(Box::new(left), cursor.name("a type")?),
            _ => return Ok(left),
        };
        left = term(cursor, start, form);
    }
    let message = format!("this has {MOST_DEPTH} operators in a row, which is too many");
    Err(Diagnostic::new(left.span, message).help("split it into terms"))
}

fn prefixed(cursor: &mut Cursor<'_>) -> Parsed<Term> {
    let start = cursor.at();
    let form = if cursor.eat("!") {
        Form::Not(Box::new(cursor.nested(prefixed)?))
    } else if cursor.eat("-") {
        let inner = cursor.nested(prefixed)?;
        match inner.form {
            Form::Number(number) => Form::Number(-number),
            _ => Form::Minus(Box::new(inner)),
        }
    } else {
        atom(cursor)?
    };
    Ok(term(cursor, start, form))
}

fn enclosed(cursor: &mut Cursor<'_>, open: &str, close: &str) -> Parsed<Term> {
    cursor.expect(open)?;
    let inner = expression(cursor)?;
    cursor.expect(close)?;
    Ok(inner)
}

fn atom(cursor: &mut Cursor<'_>) -> Parsed<Form> {
    if cursor.sees("(") {
        return Ok(enclosed(cursor, "(", ")")?.form);
    }
    if cursor.eat("@") {
        let letter = cursor.keyword(&["T", "F", "C"])?;
        let inner = Box::new(enclosed(cursor, "(", ")")?);
        return Ok(match letter {
            "C" => Form::Changes(inner),
            _ => Form::Becomes(letter == "T", inner),
        });
    }
    if cursor.eat("if") {
        let (condition, then) = (expression(cursor)?, enclosed(cursor, "{", "}")?);
        cursor.expect("else")?;
        let otherwise = match cursor.sees("if") {
            true => cursor.nested(prefixed)?,
            false => enclosed(cursor, "{", "}")?,
        };
        return Ok(Form::If(Box::new([condition, then, otherwise])));
    }
    let word = cursor.peek(lexeme::word).unwrap_or_default();
    if word.starts_with(|it: char| it.is_ascii_digit()) {
        return number(cursor, word);
    }
    if CONTINUATIONS.contains(&word) {
        return Err(cursor.expected("an expression"));
    }
    let name = path(cursor, "an expression")?;
    if cursor.eat("::") {
        Ok(Form::Qualified(name, cursor.name("a variant")?))
    } else if cursor.sees("(") {
        call(cursor, &name)
    } else {
        Ok(Form::Name(name))
    }
}

/// A name, or `event.argument`.
pub fn path(cursor: &mut Cursor<'_>, what: &str) -> Parsed<Name> {
    let mut name = cursor.name(what)?;
    if !cursor.sees("..") && cursor.eat(".") {
        let argument = cursor.name("an argument of the event")?;
        name.text = format!("{}.{}", name.text, argument.text);
        name.span.end = argument.span.end;
    }
    Ok(name)
}

fn number(cursor: &mut Cursor<'_>, word: &str) -> Parsed<Form> {
    let digits = word.replace('_', "");
    let value = match digits.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2),
        _ => digits.parse(),
    };
    let value = value.map_err(|_| cursor.expected("a whole number of at most 64 bits"))?;
    cursor.take(lexeme::word);
    Ok(Form::Number(value.into()))
}

fn call(cursor: &mut Cursor<'_>, name: &Name) -> Parsed<Form> {
    if name.text == "old" {
        return Ok(Form::Old(Box::new(enclosed(cursor, "(", ")")?)));
    }
    let known = Operator::FUNCTIONS;
    let Some(operator) = known.into_iter().find(|it| it.symbol() == name.text) else {
        let names = known.map(Operator::symbol);
        let help = did_you_mean(&name.text, names).unwrap_or_else(|| {
            let names = names.join("`, `");
            format!("there are `old`, `{names}`; an event's argument is `event.argument`")
        });
        let message = format!("unknown function `{}`", name.text);
        return Err(Diagnostic::new(name.span, message).help(help));
    };
    let operands = cursor
        .list(expression)?
        .try_into()
        .map_err(|_| Diagnostic::new(name.span, format!("`{}` takes two arguments", name.text)))?;
    Ok(Form::Binary(operator, operands))
}
