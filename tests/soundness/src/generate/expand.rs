//! Expands the rules of `grammar.txt` into well-typed Rust. It tracks which places may be read and
//! written, so that nearly all programs pass the borrow checker.
//!
//! An alternative is Rust with directives. One that cannot be met makes way for another.
//!
//! | Directive | Meaning |
//! |---|---|
//! | `#rule`, `#rule(T)` | An expansion of the rule, at the current integer type or at `T`. |
//! | `#with(T)` | Makes `T` the current type: `main`, `other` or a type's name. |
//! | `#t`, `#literal`, `#small` | The current type, any literal of it, and one from 1 to 5. |
//! | `#x`, `#y`, `#z` | Fresh names. |
//! | `#let(kind place)`, `#var(kind place)` | Declares a place to be read, or written too. |
//! | `#get(kind)`, `#set(kind)` | A place to be read, or written. |
//! | `#view(kind)`, `#lend(kind)` | The same, which stays borrowed. |
//! | `#1` | The first such place again. |
//! | `#if(condition)` | Asks for something of the type or the surroundings. |
//! | `#label`, `#closure` | A loop starts, or code that nothing may jump out of. |
//! | `#block`, `#return`, `#jump`, `#call`, `#hint` | Statements, a result, a labelled `break` or `continue`, a call, and perhaps a hint. |
//! | `#write(reference)`, `#place` | A write through the reference, and its target. |
//! | `#end`, `#keep` | Ends the alternative's declarations and borrows now, or lets them outlive it. |

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;

use super::types::{Int, Kind, Passing, Place, Signature};

struct Alternative {
    weight: usize,
    is_leaf: bool,
    template: String,
}

static GRAMMAR: LazyLock<BTreeMap<String, Vec<Alternative>>> = LazyLock::new(|| {
    let alternative = |line: &str| {
        let (weight, template) = line.split_once(' ')?;
        Some(Alternative {
            weight: weight.trim_end_matches('.').parse().ok()?,
            is_leaf: weight.ends_with('.'),
            template: template.to_owned(),
        })
    };
    let rule = |text: &str| {
        let (name, lines) = text.split_once("]\n")?;
        let alternatives: Option<_> = lines.lines().map(alternative).collect();
        Some((name.to_owned(), alternatives?))
    };
    let text = include_str!("grammar.txt").replace("\n  ", " ");
    let rules: Option<_> = text.split("\n\n[").skip(1).map(rule).collect();
    rules.expect("the grammar is well-formed")
});

/// What the code at one point may do.
#[derive(Clone, Default)]
pub struct Scope {
    pub places: Vec<Place>,
    /// The labels of the loops around it.
    loops: Vec<String>,
    is_in_closure: bool,
    /// The target of the innermost `#write`.
    target: String,
}

pub struct Expander<'a> {
    pub rng: &'a mut Rng,
    pub main: Int,
    pub other: Int,
    pub scope: Scope,
    pub result: Option<Kind>,
    pub callees: &'a [Signature],
    /// The places that each hint can speak of. Hint `N` stands as `/*N*/`.
    pub hints: &'a mut Vec<Vec<Place>>,
    pub names: usize,
    /// How deep the expansion is in blocks.
    pub nesting: usize,
}

/// The state of one alternative.
struct Instance {
    int: Int,
    depth: usize,
    number: usize,
    start: Scope,
    first_place: Option<String>,
    keeps_scope: bool,
}

impl Expander<'_> {
    /// Expands a template at the main type. Its declarations last if it says `#keep`.
    pub fn expand(&mut self, template: &str) -> Option<String> {
        self.alternative(template, self.main, 0)
    }

    fn rule(&mut self, name: &str, int: Int, depth: usize) -> Option<String> {
        let all = &GRAMMAR[name];
        let size = if name == "statement" {
            self.nesting
        } else {
            depth + self.nesting / 2
        };
        let odds_of_leaf = [15, 55, 80].get(size).copied().unwrap_or(100);
        let has_leaves = all.iter().any(|it| it.is_leaf);
        let wants_leaf = has_leaves && self.rng.u8(..100) < odds_of_leaf;
        let weighted = all.iter().filter(|it| it.is_leaf || !wants_leaf);
        let mut lots: Vec<_> = weighted.flat_map(|it| vec![it; it.weight]).collect();
        let depth = depth + usize::from(has_leaves && name != "statement");
        while !lots.is_empty() && depth < 8 {
            let drawn = lots[self.rng.usize(..lots.len())];
            if let Some(text) = self.alternative(&drawn.template, int, depth) {
                return Some(text);
            }
            lots.retain(|it| !std::ptr::eq(*it, drawn));
        }
        None
    }

    fn alternative(&mut self, template: &str, int: Int, depth: usize) -> Option<String> {
        self.names += 1;
        let mut instance = Instance {
            int,
            depth,
            number: self.names,
            start: self.scope.clone(),
            first_place: None,
            keeps_scope: false,
        };
        let text = self.fill(template, &mut instance);
        if text.is_none() || !instance.keeps_scope {
            self.scope = instance.start;
        }
        text
    }

    fn fill(&mut self, template: &str, instance: &mut Instance) -> Option<String> {
        let (mut text, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('#') {
            let end = after.find(|it: char| !it.is_alphanumeric() && it != '_');
            let (word, after) = after.split_at(end.unwrap_or(after.len()));
            let (argument, after) = split_argument(word, after);
            let argument = self.fill(argument, instance)?;
            text += before;
            text += &self.directive(word, &argument, instance)?;
            rest = after;
        }
        Some(text + rest)
    }

    fn directive(&mut self, word: &str, argument: &str, at: &mut Instance) -> Option<String> {
        let int = match argument {
            "main" => self.main,
            "other" => self.other,
            _ => Int::named(argument).unwrap_or(at.int),
        };
        match word {
            "t" => return Some(int.to_string()),
            "literal" => return Some(int.literal(self.rng)),
            "small" => return Some(format!("{}{int}", self.rng.u8(1..=5))),
            "x" | "y" | "z" => return Some(format!("{word}{}_", at.number)),
            "1" => return at.first_place.clone(),
            "place" => return Some(self.scope.target.clone()),
            "get" | "set" | "view" | "lend" => {
                let place = self.pick(word, Kind::named(argument), int)?;
                at.first_place.get_or_insert(place.clone());
                return Some(place);
            }
            "block" => return self.block(int),
            "return" => return self.result(),
            "call" => return self.call(),
            "hint" if self.rng.u8(..4) == 0 && !self.scope.is_in_closure => {
                self.hints.push(self.scope.places.clone());
                return Some(format!("/*{}*/", self.hints.len() - 1));
            }
            "label" => {
                let label = format!("'l{}_{}", at.number, self.scope.loops.len());
                self.scope.loops.push(label.clone());
                return Some(label + ":");
            }
            "jump" => {
                let label = self.rng.choice(&self.scope.loops)?;
                return Some(format!(
                    "{} {label}",
                    self.rng.choice(["break", "continue"])?
                ));
            }
            "write" => {
                self.scope.target = format!("(*{argument})");
                return self.rule("written", int, at.depth);
            }
            "let" | "var" => {
                let (kind, place) = argument.split_once(' ')?;
                let is_compound = place.contains(['*', ' ']) && !place.starts_with('(');
                let place = Place {
                    text: if is_compound {
                        format!("({place})")
                    } else {
                        place.to_owned()
                    },
                    kind: Kind::named(kind),
                    int,
                    is_mutable: word == "var",
                };
                self.scope.places.extend(place.and_fields());
            }
            "if" => self.is_met(argument, at.int).then_some(())?,
            "with" => at.int = int,
            "closure" => (self.scope.loops, self.scope.is_in_closure) = (Vec::new(), true),
            "end" => (self.scope, at.first_place) = (at.start.clone(), None),
            "keep" => at.keeps_scope = true,
            "hint" => {}
            _ => return self.rule(word, int, at.depth),
        }
        Some(String::new())
    }

    fn is_met(&self, condition: &str, int: Int) -> bool {
        match condition {
            "signed" => int.is_signed(),
            "main" => int == self.main,
            "loop" => !self.scope.loops.is_empty(),
            "nested" => self.scope.loops.len() > 1,
            "body" => !self.scope.is_in_closure,
            kind => !self.scope.is_in_closure && self.result == Some(Kind::named(kind)),
        }
    }

    fn pick(&mut self, access: &str, kind: Kind, int: Int) -> Option<String> {
        let fits = |it: &&Place| {
            (it.kind == kind || (it.kind, kind) == (Kind::Vec, Kind::Slice))
                && (it.int == int || kind == Kind::Bool)
                && (it.is_mutable || matches!(access, "get" | "view"))
        };
        let fitting: Vec<_> = self.scope.places.iter().filter(fits).collect();
        let place = self.rng.choice(fitting)?.clone();
        match access {
            "lend" => self.scope.places.retain(|it| !it.overlaps(&place)),
            "view" => {
                (self.scope.places.iter_mut()).for_each(|it| it.is_mutable &= !it.overlaps(&place))
            }
            _ => {}
        }
        Some(place.text)
    }

    fn block(&mut self, int: Int) -> Option<String> {
        let template = ["#statement #assignment", "#statement", "#assignment"][self.rng.usize(..3)];
        self.nesting += 1;
        let block = self.alternative(template, int, 0);
        self.nesting -= 1;
        block
    }

    pub fn result(&mut self) -> Option<String> {
        match self.result {
            Some(kind) => self.rule(&kind.name(), self.main, 1),
            None => Some(String::new()),
        }
    }

    fn call(&mut self) -> Option<String> {
        let callee = self.rng.choice(self.callees)?;
        self.call_of(callee, None)
    }

    /// A statement that calls `callee`, and binds its result.
    pub fn call_of(&mut self, callee: &Signature, first: Option<&str>) -> Option<String> {
        let mut arguments = Vec::from_iter(first.map(str::to_owned));
        let start = self.scope.clone();
        for parameter in &callee.parameters[arguments.len()..] {
            let kind = parameter.kind.name();
            let built = if parameter.kind == Kind::Slice {
                "vec"
            } else {
                &kind
            };
            let [best, otherwise] = match parameter.passing {
                Passing::Value => [format!("#{built}"), format!("#{built}")],
                Passing::Shared => [format!("&#view({kind})#keep"), format!("&{{ #{built} }}")],
                Passing::Unique => [
                    format!("&mut #lend({kind})#keep"),
                    format!("&mut {{ #{built} }}"),
                ],
            };
            let best = self.alternative(&best, parameter.int, 1);
            arguments.push(best.or_else(|| self.alternative(&otherwise, parameter.int, 1))?);
        }
        self.scope = start;
        let call = format!("{}({})", callee.name, arguments.join(", "));
        let Some(kind) = callee.result else {
            return Some(call + ";");
        };
        let kept = self.expand(&format!("#set({}) = {call};", kind.name()));
        kept.or_else(|| self.expand(&format!("let #x = {call}; #let({} #x)#keep", kind.name())))
    }
}

/// Splits off the parenthesised argument of a directive. After a rule, only a type is one, so that
/// `#unary()` stays a call.
fn split_argument<'t>(word: &str, text: &'t str) -> (&'t str, &'t str) {
    let mut open = 0;
    let end = text.find(|it| {
        open += i32::from(it == '(') - i32::from(it == ')');
        open == 0
    });
    let Some(end @ 1..) = end.filter(|_| text.starts_with('(')) else {
        return ("", text);
    };
    let argument = &text[1..end];
    let takes_any = [
        "let", "var", "get", "set", "view", "lend", "if", "with", "write",
    ];
    match takes_any.contains(&word) || argument == "other" || Int::named(argument).is_some() {
        true => (argument, &text[end + 1..]),
        false => ("", text),
    }
}
