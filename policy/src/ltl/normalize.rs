//! Turns a formula into a term, by pushing its negations down to the atoms.

use super::guard::{Counted, Guard};
use super::term::{Loop, Side, Term, TermId, Terms};
use super::{Binary, Formula, Node, Unary};

/// `atoms` has the guard of each atom.
pub fn normalize(formula: &Formula, atoms: &[Guard], terms: &mut Terms) -> Counted<TermId> {
    let nodes = &formula.nodes;
    let mut normalizer = Normalizer {
        nodes,
        atoms,
        terms,
        known: vec![[None; 2]; nodes.len()],
    };
    normalizer.term(nodes.len() - 1, true)
}

/// No term says this, since simplifying `F 1` to `1` would change it.
pub fn holds_of_empty_word(formula: &Formula) -> bool {
    let mut values: Vec<bool> = Vec::new();
    for node in &formula.nodes {
        values.push(match *node {
            Node::Constant(value) => value,
            Node::Atom(_) => false,
            Node::Unary(operator, operand) => match operator {
                Unary::Not => !values[operand],
                Unary::Next(steps) => steps == 0 && values[operand],
                Unary::Eventually(..) => false,
                Unary::Always(..) => true,
            },
            Node::Binary(operator, left, right) => match operator {
                Binary::Equivalent => values[left] == values[right],
                Binary::Implies => !values[left] || values[right],
                Binary::Or => values[left] || values[right],
                Binary::Xor => values[left] != values[right],
                Binary::And => values[left] && values[right],
                Binary::Until | Binary::StrongRelease => false,
                Binary::WeakUntil | Binary::Release => true,
            },
        });
    }
    values[values.len() - 1]
}

struct Normalizer<'a> {
    nodes: &'a [Node],
    atoms: &'a [Guard],
    terms: &'a mut Terms,
    /// By node, and by whether it holds.
    known: Vec<[Option<TermId>; 2]>,
}

fn signed(side: Side, holds: bool) -> Side {
    if holds { side } else { side.dual() }
}

impl Normalizer<'_> {
    /// The term of a node if it `holds`, and otherwise of its negation.
    fn term(&mut self, node: usize, holds: bool) -> Counted<TermId> {
        if let Some(known) = self.known[node][usize::from(holds)] {
            return Ok(known);
        }
        let term = match self.nodes[node] {
            Node::Constant(value) => signed(Side::Or, value == holds).decisive(),
            Node::Atom(atom) if holds => self.terms.intern(Term::Now(self.atoms[atom])),
            Node::Atom(atom) => self.terms.intern(Term::Now(!self.atoms[atom])),
            Node::Unary(operator, operand) => self.unary(operator, operand, holds)?,
            Node::Binary(operator, left, right) => self.binary(operator, left, right, holds)?,
        };
        self.known[node][usize::from(holds)] = Some(term);
        Ok(term)
    }

    fn unary(&mut self, operator: Unary, operand: usize, holds: bool) -> Counted<TermId> {
        let (side, least, most) = match operator {
            Unary::Not => return self.term(operand, !holds),
            Unary::Next(steps) => (Side::Or, steps, Some(steps)),
            Unary::Eventually(least, most) => (Side::Or, least, most),
            Unary::Always(least, most) => (Side::And, least, most),
        };
        let (side, operand) = (signed(side, holds), self.term(operand, holds)?);
        let mut term = match most {
            Some(_) => operand,
            None => self.terms.looped(Loop::unary(side, operand))?,
        };
        for step in (0..most.unwrap_or(least)).rev() {
            term = self.terms.next(side == Side::Or, term)?;
            if step >= least {
                term = self.terms.junction(side, &[operand, term])?;
            }
        }
        Ok(term)
    }

    fn binary(
        &mut self,
        operator: Binary,
        left: usize,
        right: usize,
        holds: bool,
    ) -> Counted<TermId> {
        let (side, is_strong) = match operator {
            Binary::And | Binary::Or => return self.chain(operator, left, right, holds),
            Binary::Implies => {
                return self.pair(signed(Side::Or, holds), (left, !holds), (right, holds));
            }
            Binary::Equivalent | Binary::Xor => {
                let agree = holds == (operator == Binary::Equivalent);
                let with = self.pair(Side::And, (left, true), (right, agree))?;
                let without = self.pair(Side::And, (left, false), (right, !agree))?;
                return self.terms.junction(Side::Or, &[with, without]);
            }
            Binary::Until => (Side::Or, true),
            Binary::WeakUntil => (Side::Or, false),
            Binary::Release => (Side::And, false),
            Binary::StrongRelease => (Side::And, true),
        };
        let (side, is_strong) = (signed(side, holds), is_strong == holds);
        let (hold, goal) = (self.term(left, holds)?, self.term(right, holds)?);
        self.terms.looped(Loop {
            side,
            is_strong,
            hold,
            goal,
        })
    }

    fn pair(&mut self, side: Side, left: (usize, bool), right: (usize, bool)) -> Counted<TermId> {
        let parts = [self.term(left.0, left.1)?, self.term(right.0, right.1)?];
        self.terms.junction(side, &parts)
    }

    /// `a & b & c` counts as no nesting, so it is read without recursion.
    fn chain(
        &mut self,
        operator: Binary,
        mut left: usize,
        right: usize,
        holds: bool,
    ) -> Counted<TermId> {
        let mut parts = vec![self.term(right, holds)?];
        while let Node::Binary(inner, first, second) = self.nodes[left]
            && inner == operator
        {
            parts.push(self.term(second, holds)?);
            left = first;
        }
        parts.push(self.term(left, holds)?);
        // The last atoms are joined first, so that each guard only adds to the top of a diagram.
        parts.reverse();
        self.terms
            .junction(signed(Side::Or, holds == (operator == Binary::Or)), &parts)
    }
}
