//! Reads a program, and checks its types.

use indexmap::IndexSet;
use num_integer::Integer;
use orhalt_policy::syntax::{Cursor, MOST_DEPTH, Name, Parsed, did_you_mean, lexeme};
use orhalt_policy::{Diagnostic, FileId, Span};

use crate::program::{Expression, Program, SKIP, Statement, StatementId, Value, Variable};

const MOST_STORES: usize = 1 << 20;
const MOST_STATEMENTS: usize = 1000;

const KEYWORDS: [&str; 15] = [
    "low", "high", "skip", "if", "then", "else", "while", "do", "wait", "true", "false", "and",
    "or", "not", "format",
];

/// An operator's symbol and meaning.
type Operator = (&'static str, fn(i64, i64) -> i64);

/// From the loosest to the tightest. The first two take Booleans, and the third compares.
const LEVELS: [&[Operator]; 5] = [
    &[("or", |a, b| a | b)],
    &[("and", |a, b| a & b), ("&&", |a, b| a & b)],
    &[
        ("==", |a, b| (a == b).into()),
        ("!=", |a, b| (a != b).into()),
        ("<=", |a, b| (a <= b).into()),
        (">=", |a, b| (a >= b).into()),
        ("<", |a, b| (a < b).into()),
        (">", |a, b| (a > b).into()),
    ],
    &[("+", i64::wrapping_add), ("-", i64::wrapping_sub)],
    &[
        ("*", i64::wrapping_mul),
        ("/", i64::div_euclid),
        ("%", i64::rem_euclid),
    ],
];

struct Parser {
    program: Program,
    /// Whether the file declares nothing, so that a name's first letter gives its level.
    is_implicit: bool,
    statements: usize,
    reads: Vec<usize>,
}

/// A value, whether it is a Boolean, where it is, and a bound on its distance from 0.
struct Typed(Value, bool, Span, i64);

pub fn parse(file: FileId, text: &str) -> Parsed<Program> {
    let cursor = &mut Cursor::new(file, text);
    if cursor.eat("format") {
        let (span, format) = (cursor.here(), cursor.number::<u64>()?);
        if format != 1 {
            let message = format!("it has format {format}, and this version reads format 1");
            return Err(Diagnostic::new(span, message).help("upgrade cargo-obligations"));
        }
        cursor.expect(";")?;
    }
    let mut parser = Parser {
        program: Program {
            variables: Vec::new(),
            expressions: Vec::new(),
            statements: IndexSet::from_iter([Statement::Skip]),
            chains: IndexSet::default(),
            main: SKIP,
            certainty: 1,
        },
        is_implicit: !cursor.sees("low") && !cursor.sees("high"),
        statements: 0,
        reads: Vec::new(),
    };
    while cursor.sees("low") || cursor.sees("high") {
        parser.declaration(cursor)?;
    }
    parser.program.main = parser.parallel(cursor)?;
    if !cursor.is_at_end() {
        return Err(cursor.expected("`;` or `||`"));
    }
    // Every property would hold for want of anything to see.
    if parser.program.lows().next().is_none() {
        let error = Diagnostic::new(cursor.span(0, 0), "the program has no low variable");
        return Err(error.help("declare what can be observed with `low NAME: bool;`"));
    }
    Ok(parser.program)
}

fn integer(cursor: &mut Cursor<'_>) -> Parsed<i64> {
    let sign = if cursor.eat("-") { -1 } else { 1 };
    Ok(sign * i64::from(cursor.number::<u32>()?))
}

impl Parser {
    /// `low a, b: bool;` or `high n: 0..=3;`
    fn declaration(&mut self, cursor: &mut Cursor<'_>) -> Parsed<()> {
        let is_low = cursor.keyword(&["low", "high"])? == "low";
        let names = cursor.separated(",", |it| it.name("a variable"))?;
        cursor.expect(":")?;
        let (start, mut range) = (cursor.at(), None);
        if !cursor.eat("bool") {
            let least =
                integer(cursor).map_err(|it| it.help("a type is `bool`, or such as `0..=3`"))?;
            cursor.expect("..=")?;
            range = Some((least, integer(cursor)?));
        }
        if range.is_some_and(|it| it.0 > it.1) {
            return Err(Diagnostic::new(cursor.since(start), "the range is empty"));
        }
        for name in names {
            if self.program.variables.iter().any(|it| it.name == name.text) {
                return Err(Diagnostic::new(
                    name.span,
                    format!("`{}` is declared twice", name.text),
                ));
            }
            self.declare(&name, is_low, range)?;
        }
        cursor.expect(";")
    }

    fn declare(&mut self, name: &Name, is_low: bool, range: Option<(i64, i64)>) -> Parsed<usize> {
        let (least, greatest) = range.unwrap_or((0, 1));
        let (size, place) = (
            usize::try_from(greatest - least + 1).unwrap_or(usize::MAX),
            self.program.stores(),
        );
        if KEYWORDS.contains(&name.text.as_str()) {
            return Err(Diagnostic::new(
                name.span,
                format!("`{}` is a keyword", name.text),
            ));
        }
        if size.saturating_mul(place) > MOST_STORES || self.program.variables.len() == 64 {
            let message = format!("there are more than 64 variables, or {MOST_STORES} stores");
            return Err(Diagnostic::new(name.span, message).help("use fewer or smaller ones"));
        }
        self.program.variables.push(Variable {
            name: name.text.clone(),
            is_low,
            is_bool: range.is_none(),
            least,
            size,
            place,
        });
        Ok(self.program.variables.len() - 1)
    }

    fn variable(&mut self, cursor: &mut Cursor<'_>, what: &str) -> Parsed<usize> {
        if KEYWORDS.iter().any(|it| cursor.sees(it)) {
            return Err(cursor.expected(what));
        }
        let name = cursor.name(what)?;
        let known = self.program.variables.iter().map(|it| it.name.as_str());
        if let Some(id) = known.clone().position(|it| it == name.text) {
            return Ok(id);
        }
        let level = name.text.trim_end_matches(char::is_numeric);
        if self.is_implicit && matches!(level, "l" | "h") {
            return self.declare(&name, level == "l", None);
        }
        let help = did_you_mean(&name.text, known)
            .unwrap_or_else(|| "declare each variable first, with `low` or `high`".to_owned());
        Err(Diagnostic::new(name.span, format!("unknown variable `{}`", name.text)).help(help))
    }

    /// Without a stated chance, the threads of one chain that can go are equally likely.
    /// Stated chances group to the left.
    fn parallel(&mut self, cursor: &mut Cursor<'_>) -> Parsed<StatementId> {
        let (mut threads, mut was_stated, mut shares) = (vec![self.sequence(cursor)?], None, 1_u64);
        loop {
            let start = cursor.at();
            if !cursor.eat("||") {
                break;
            }
            let stated = cursor.eat("[").then(|| chance(cursor)).transpose()?;
            if was_stated.replace(stated.is_some()) == Some(stated.is_none()) {
                let message = "only some of this chain's `||` have a chance";
                let error = Diagnostic::new(cursor.since(start), message);
                return Err(error.help("group them, such as `a ||[1/3] (b || c)`"));
            }
            // Any number of the threads may be able to go, so each must divide `shares`.
            let count = threads.len() as u64 + 1;
            let factor = stated.map_or(count / count.gcd(&shares), |it| it.1);
            self.program.certainty =
                (self.program.certainty.checked_mul(factor)).ok_or_else(|| {
                    let message = "the product of the chances' denominators has more than 64 bits";
                    Diagnostic::new(cursor.since(start), message).help("use fewer threads")
                })?;
            shares *= factor;
            let right = self.sequence(cursor)?;
            match stated {
                Some(chance) => {
                    threads[0] = self
                        .program
                        .add(Statement::Parallel(threads[0], right, chance))
                }
                None => threads.push(right),
            }
        }
        Ok(self.program.add_chain(threads))
    }

    fn sequence(&mut self, cursor: &mut Cursor<'_>) -> Parsed<StatementId> {
        let mut all = vec![cursor.nested(|it| self.statement(it))?];
        while cursor.eat(";")
            && !cursor.is_at_end()
            && ![")", "}", "||"].iter().any(|it| cursor.sees(it))
        {
            all.push(cursor.nested(|it| self.statement(it))?);
        }
        Ok(all.into_iter().rfold(SKIP, |rest, first| {
            self.program.add(Statement::Sequence(first, rest))
        }))
    }

    fn statement(&mut self, cursor: &mut Cursor<'_>) -> Parsed<StatementId> {
        self.statements += 1;
        if self.statements > MOST_STATEMENTS {
            let message = format!("the program has more than {MOST_STATEMENTS} statements");
            return Err(Diagnostic::new(cursor.here(), message));
        }
        if let Some((_, close)) = [("(", ")"), ("{", "}")]
            .into_iter()
            .find(|it| cursor.eat(it.0))
        {
            let inner = self.parallel(cursor)?;
            return cursor.expect(close).map(|()| inner);
        }
        let statement = if cursor.eat("skip") || cursor.eat("ε") {
            Statement::Skip
        } else if cursor.eat("wait") {
            Statement::Wait(self.expression(cursor, true)?)
        } else if cursor.eat("if") {
            let test = self.expression(cursor, true)?;
            let then = self.body(cursor, "then")?;
            let otherwise = cursor
                .eat("else")
                .then(|| cursor.nested(|it| self.statement(it)));
            Statement::If(test, then, otherwise.unwrap_or(Ok(SKIP))?)
        } else if cursor.eat("while") {
            Statement::While(self.expression(cursor, true)?, self.body(cursor, "do")?)
        } else {
            let id = self.variable(cursor, "a statement")?;
            let help = "`||` runs statements in parallel, and `or` joins conditions";
            let is_after_bars =
                cursor.is_at_end() || [";", ")", "}"].iter().any(|it| cursor.sees(it));
            cursor
                .expect(":=")
                .map_err(|it| if is_after_bars { it.help(help) } else { it })?;
            Statement::Assign(
                id,
                self.expression(cursor, self.program.variables[id].is_bool)?,
            )
        };
        Ok(self.program.add(statement))
    }

    /// Braces need no word before them.
    fn body(&mut self, cursor: &mut Cursor<'_>, word: &str) -> Parsed<StatementId> {
        if !cursor.sees("{") {
            cursor.expect(word)?;
        }
        cursor.nested(|it| self.statement(it))
    }

    fn expression(&mut self, cursor: &mut Cursor<'_>, is_bool: bool) -> Parsed<usize> {
        let typed = self.level(cursor, 0)?;
        let text = Vec::from_iter(cursor.text(typed.2).split_whitespace()).join(" ");
        let mut reads = std::mem::take(&mut self.reads);
        reads.sort_unstable();
        reads.dedup();
        let value = having(typed, is_bool)?;
        self.program
            .expressions
            .push(Expression { text, value, reads });
        Ok(self.program.expressions.len() - 1)
    }

    fn level(&mut self, cursor: &mut Cursor<'_>, at: usize) -> Parsed<Typed> {
        let (start, Some(operators)) = (cursor.at(), LEVELS.get(at)) else {
            return cursor.nested(|it| self.atom(it));
        };
        let mut left = self.level(cursor, at + 1)?;
        for _ in 0..MOST_DEPTH {
            let Some(&(symbol, apply)) = operators.iter().find(|it| cursor.eat(it.0)) else {
                return Ok(left);
            };
            let right = self.level(cursor, at + 1)?;
            if matches!(symbol, "/" | "%") && !matches!(right.0, Value::Constant(1..)) {
                return Err(Diagnostic::new(
                    right.2,
                    "a divisor must be a positive number",
                ));
            }
            let takes_bool = at < 2 || (left.1 && matches!(symbol, "==" | "!="));
            let bound = match symbol {
                "+" | "-" => left.3.checked_add(right.3),
                "*" => left.3.checked_mul(right.3),
                "/" => Some(left.3),
                "%" => Some(right.3),
                _ => Some(1),
            };
            let bound = bound.ok_or_else(|| {
                let error = Diagnostic::new(cursor.since(start), "this may not fit in 64 bits");
                error.help("use smaller numbers, or take `%` of a part")
            })?;
            let parts = Box::new([having(left, takes_bool)?, having(right, takes_bool)?]);
            left = Typed(
                Value::Binary(apply, parts),
                at < 3,
                cursor.since(start),
                bound,
            );
        }
        Err(Diagnostic::new(
            left.2,
            format!("this has {MOST_DEPTH} operators in a row, which is too many"),
        ))
    }

    fn atom(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Typed> {
        let start = cursor.at();
        let (value, is_bool, bound) = if cursor.eat("(") {
            let inner = self.level(cursor, 0)?;
            cursor.expect(")").map_err(|it| {
                if cursor.sees("||") {
                    it.help("join conditions with `or`")
                } else {
                    it
                }
            })?;
            (inner.0, inner.1, inner.3)
        } else if let Some(sign) = ["not", "!", "-"].into_iter().find(|it| cursor.eat(it)) {
            let (is_bool, inner) = (sign != "-", self.level(cursor, LEVELS.len())?);
            let bound = inner.3;
            let parts = Box::new([Value::Constant(is_bool.into()), having(inner, is_bool)?]);
            (Value::Binary(i64::wrapping_sub, parts), is_bool, bound)
        } else if let Some(word) = ["true", "false"].into_iter().find(|it| cursor.eat(it)) {
            (Value::Constant((word == "true").into()), true, 1)
        } else if cursor
            .peek(lexeme::word)
            .is_some_and(|it| it.starts_with(char::is_numeric))
        {
            let number = integer(cursor)?;
            (Value::Constant(number), false, number)
        } else {
            let id = self.variable(cursor, "an expression")?;
            self.reads.push(id);
            let Variable {
                is_bool,
                least,
                size,
                ..
            } = self.program.variables[id];
            let greatest = least + size as i64 - 1;
            (Value::Variable(id), is_bool, greatest.max(-least))
        };
        Ok(Typed(value, is_bool, cursor.since(start), bound))
    }
}

fn having(Typed(value, is_bool, span, _): Typed, wants_bool: bool) -> Parsed<Value> {
    let name = |is_bool| if is_bool { "a Boolean" } else { "an integer" };
    match is_bool == wants_bool {
        true => Ok(value),
        false => Err(Diagnostic::new(
            span,
            format!("expected {}, found {}", name(wants_bool), name(is_bool)),
        )),
    }
}

/// `1/3]` or `0.25]`, in lowest terms.
fn chance(cursor: &mut Cursor<'_>) -> Parsed<(u64, u64)> {
    let (start, whole) = (cursor.at(), cursor.number::<u64>()?);
    let (parts, of) = if cursor.eat("/") {
        (whole, cursor.number()?)
    } else if whole == 0 && cursor.eat(".") {
        let digits = cursor
            .peek(lexeme::word)
            .unwrap_or_default()
            .replace('_', "")
            .len();
        (
            cursor.number()?,
            10_u64.checked_pow(digits as u32).unwrap_or(0),
        )
    } else {
        (whole, 1)
    };
    if parts == 0 || parts >= of {
        let error = Diagnostic::new(
            cursor.since(start),
            "a chance lies strictly between 0 and 1",
        );
        return Err(error.help("write such as `||[1/3]` or `||[0.25]`"));
    }
    cursor.expect("]")?;
    Ok((parts / parts.gcd(&of), of / parts.gcd(&of)))
}
