//! Writes SMT-LIB scripts. A binder is only a name here: its meaning is in its instances.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::term::{Node, Symbol, Term};

/// One way to represent integers.
pub(super) trait Encoding {
    /// The commands between the options and the declarations.
    fn preamble(&self) -> &'static str;
    /// The sort of an integer term.
    fn sort(&self, term: Term) -> String;
    /// The sort of a symbol's parameter, and the argument as a value of that sort.
    fn argument(&self, symbol: Symbol, position: usize, term: Term) -> (String, String);
    /// A comparison, or an operation whose result is an integer.
    fn operation(&self, term: Term, node: &Node) -> String;
    /// That the integer term lies in its interval.
    fn bounds(&self, term: Term) -> String;
}

pub(super) fn name(term: Term) -> String {
    format!("t{}", term.id())
}

/// Every term that the script must name, each after its operands.
pub(super) fn parts(question: &Question) -> BTreeSet<Term> {
    let mut parts = BTreeSet::new();
    for root in (question.probes.iter().chain(&question.premises)).chain([&question.formula]) {
        root.walk(&mut |term, node| parts.insert(term) && !matches!(node, Node::Binder(_)));
    }
    parts
}

/// What a script asks.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub formula: Term,
    /// The terms whose values are wanted if the formula can hold.
    pub probes: Vec<Term>,
    /// Further conjuncts. If there are any, it is wanted which of them make the formula impossible.
    pub premises: Vec<Term>,
}

/// A script that checks the formula within a resource limit.
pub(super) fn write(encoding: &dyn Encoding, question: &Question, limit: u64) -> String {
    let Question {
        formula,
        probes,
        premises,
    } = question;
    let sort = |term: Term| match term.is_bool() {
        true => "Bool".to_owned(),
        false => encoding.sort(term),
    };
    let mut declarations = BTreeMap::new();
    let mut bindings = String::new();
    let mut claims = vec![name(*formula)];
    let parts = parts(question);
    for &term in &parts {
        let node = term.node();
        let names = || node.children().into_iter().map(name).collect::<Vec<_>>();
        let value = match &*node {
            Node::Bool(value) => value.to_string(),
            Node::Not(_) => format!("(not {})", names().join(" ")),
            Node::All(_) => format!("(and {})", names().join(" ")),
            Node::Choice(..) if term.is_bool() => format!("(ite {})", names().join(" ")),
            Node::Binder(_) => {
                let own = format!("b{}", term.id());
                declarations.insert(own.clone(), format!("() {}", sort(term)));
                own
            }
            Node::Apply(symbol, arguments) => {
                let own = format!("s{}", symbol.id());
                let (sorts, values): (Vec<_>, Vec<_>) = (arguments.iter().enumerate())
                    .map(|(at, argument)| encoding.argument(*symbol, at, *argument))
                    .unzip();
                declarations.insert(own.clone(), format!("({}) {}", sorts.join(" "), sort(term)));
                match values.is_empty() {
                    true => own,
                    false => format!("({own} {})", values.join(" ")),
                }
            }
            _ => encoding.operation(term, &node),
        };
        let is_free = matches!(*node, Node::Apply(..) | Node::Binder(_) | Node::Bits(..));
        if is_free && !term.is_bool() {
            claims.push(encoding.bounds(term));
        }
        let _ = writeln!(bindings, "(let (({} {value}))", name(term));
    }
    let probe_names: Vec<String> = (0..probes.len()).map(|at| format!("p{at}")).collect();
    for (own, probe) in probe_names.iter().zip(probes) {
        declarations.insert(own.clone(), format!("() {}", sort(*probe)));
        claims.push(format!("(= {own} {})", name(*probe)));
    }
    let premise_names: Vec<String> = (0..premises.len()).map(|at| format!("a{at}")).collect();
    for (own, premise) in premise_names.iter().zip(premises) {
        declarations.insert(own.clone(), "() Bool".to_owned());
        claims.push(format!("(=> {own} {})", name(*premise)));
    }
    let product = if premises.is_empty() {
        "models"
    } else {
        "unsat-cores"
    };
    let mut script =
        format!("(set-option :produce-{product} true)\n(set-option :rlimit {limit})\n");
    script += encoding.preamble();
    for (own, signature) in declarations {
        let _ = writeln!(script, "(declare-fun {own} {signature})");
    }
    let (claims, closing) = (claims.join("\n"), ")".repeat(parts.len()));
    let _ = writeln!(script, "(assert\n{bindings}(and true {claims}){closing})");
    script += &match premises.is_empty() {
        true => "(check-sat)\n".to_owned(),
        false => format!(
            "(check-sat-assuming ({}))\n(get-unsat-core)\n",
            premise_names.join(" ")
        ),
    };
    if !probes.is_empty() {
        let _ = writeln!(script, "(get-value ({}))", probe_names.join(" "));
    }
    script
}
