//! Builds terms, each in the simplest form that the rules find.
//!
//! The comments give a rule for the side `Or`. Each holds on finite words too, unless it asks.

use super::guard::{Counted, LOOKUP};
use super::term::{Loop, MOST_HEIGHT, Side, Term, TermId, Terms};

/// The parts of a wider junction are not compared in pairs.
const MOST_COMPARED: usize = 64;

impl Terms {
    pub fn next(&mut self, is_strong: bool, operand: TermId) -> Counted<TermId> {
        self.guards.spend(LOOKUP)?;
        let is_strong = is_strong && self.may_end;
        let decided = if is_strong {
            TermId::FALSE
        } else {
            TermId::TRUE
        };
        if operand == decided || (!self.may_end && self.ignores_prefixes(operand)) {
            return Ok(operand);
        }
        Ok(self.intern(Term::Next { is_strong, operand }))
    }

    /// As `GF a` does.
    fn ignores_prefixes(&self, id: TermId) -> bool {
        self.is_stable(Side::Or, id) && self.is_stable(Side::And, id)
    }

    fn parts(&self, side: Side, id: TermId) -> Vec<TermId> {
        match self.get(id) {
            Term::Junction(of, parts) if *of == side => parts.clone(),
            _ if id == side.neutral() => Vec::new(),
            _ => vec![id],
        }
    }

    pub fn junction(&mut self, side: Side, operands: &[TermId]) -> Counted<TermId> {
        let mut waiting: Vec<_> = operands
            .iter()
            .flat_map(|it| self.parts(side, *it))
            .collect();
        let mut parts: Vec<TermId> = Vec::new();
        'waiting: while let Some(part) = waiting.pop() {
            self.guards.spend(LOOKUP + parts.len())?;
            if part == side.decisive() {
                return Ok(part);
            }
            for at in (0..parts.len().min(MOST_COMPARED)).rev() {
                if let Some(merged) = self.merge(side, parts[at], part)? {
                    parts.remove(at);
                    waiting.extend(self.parts(side, merged));
                    continue 'waiting;
                }
            }
            parts.push(part);
        }
        parts.sort_unstable();
        parts.dedup();
        Ok(match parts[..] {
            [] => side.neutral(),
            [only] => only,
            _ => self.intern(Term::Junction(side, parts)),
        })
    }

    /// One term for the junction of two.
    fn merge(&mut self, side: Side, left: TermId, right: TermId) -> Counted<Option<TermId>> {
        if let (&Term::Now(left), &Term::Now(right)) = (self.get(left), self.get(right)) {
            let guard = match side {
                Side::Or => self.guards.or(left, right)?,
                Side::And => self.guards.and(left, right)?,
            };
            return Ok(Some(self.intern(Term::Now(guard))));
        }
        for (part, other) in [(left, right), (right, left)] {
            if self.is_absorbed(side, part, other)? {
                return Ok(Some(other));
            }
        }
        if self.traits(left).height.min(self.traits(right).height) > MOST_HEIGHT / 4 {
            return Ok(None);
        }
        for (one, other) in [(left, right), (right, left)] {
            // `F a | GF b` is `F(a | GF b)`, which needs no state for the choice.
            if let Term::Loop(it) = *self.get(one)
                && (side, it.side) == (Side::Or, Side::Or)
                && it.is_unary()
                && self.ignores_prefixes(other)
            {
                let goal = self.junction(side, &[it.goal, other])?;
                return self.looped(Loop { goal, ..it }).map(Some);
            }
        }
        match (self.get(left), self.get(right)) {
            (
                &Term::Next { is_strong, operand },
                &Term::Next {
                    is_strong: is_other_strong,
                    operand: other,
                },
            ) => {
                let operand = self.junction(side, &[operand, other])?;
                let is_strong = joint_strength(side, is_strong, is_other_strong);
                self.next(is_strong, operand).map(Some)
            }
            (&Term::Loop(left), &Term::Loop(right)) if left.side == right.side => {
                self.merge_loops(side, left, right)
            }
            _ => Ok(None),
        }
    }

    fn merge_loops(&mut self, side: Side, left: Loop, right: Loop) -> Counted<Option<TermId>> {
        let is_strong = joint_strength(side, left.is_strong, right.is_strong);
        let mut merged = Loop { is_strong, ..left };
        let is_settled = |it: Loop| it.is_unary() && self.is_stable(side, it.goal);
        if left.side == side && left.hold == right.hold {
            // `a U b | a U c` is `a U (b | c)`.
            merged.goal = self.junction(side, &[left.goal, right.goal])?;
        } else if left.side != side && is_settled(left) && is_settled(right) {
            // `GF a | GF b` is `G(F a | F b)`.
            merged.goal = self.junction(side, &[left.goal, right.goal])?;
        } else if left.side != side && left.goal == right.goal {
            // `a R c | b R c` is `(a | b) R c`.
            merged.hold = self.junction(side, &[left.hold, right.hold])?;
        } else {
            return Ok(None);
        }
        self.looped(merged).map(Some)
    }

    pub fn looped(&mut self, it: Loop) -> Counted<TermId> {
        let Loop {
            side, hold, goal, ..
        } = it;
        self.guards.spend(LOOKUP)?;
        if self.is_absorbed(side, hold, goal)? || (it.is_plain() && self.is_stable(side, goal)) {
            return Ok(goal);
        }
        if self.traits(goal).height.max(self.traits(hold).height) > MOST_HEIGHT / 4 {
            return Ok(self.intern(Term::Loop(it)));
        }
        if !it.is_plain() && goal == side.neutral() {
            // `a W 0` is `G a`.
            return self.looped(Loop::unary(side.dual(), hold));
        }
        if it.is_unary() {
            return self.unary(side, goal);
        }
        if self.junction(side, &[hold, goal])? == side.decisive() {
            // `!a U a` is `F a`, and `!a W a` is true.
            let goal = if it.is_plain() { goal } else { side.decisive() };
            return self.looped(Loop::unary(side, goal));
        }
        if !it.is_plain() && self.is_stable(side.dual(), hold) {
            // `G a W b` is `G a | b`.
            return self.junction(side, &[hold, goal]);
        }
        match (self.get(hold).clone(), self.get(goal).clone()) {
            // `a U (a U b)` is `a U b`.
            (_, Term::Loop(inner))
                if inner.side == side
                    && (it.is_plain() || !inner.is_plain())
                    && self.is_absorbed(side, hold, inner.hold)? =>
            {
                Ok(goal)
            }
            // `X a U X b` is `X(a U b)`.
            (Term::Next { operand: hold, .. }, Term::Next { operand: goal, .. })
                if !self.may_end =>
            {
                let inner = self.looped(Loop { hold, goal, ..it })?;
                self.next(false, inner)
            }
            _ => Ok(self.intern(Term::Loop(it))),
        }
    }

    fn unary(&mut self, side: Side, goal: TermId) -> Counted<TermId> {
        let mut parts = self.parts(side, goal);
        for part in &mut parts {
            match *self.get(*part) {
                // `F(a U b)` is `F b`, and `F(a M b)` is `F(a & b)`.
                Term::Loop(it) if it.side == side && it.is_plain() => *part = it.goal,
                Term::Loop(it) if it.side != side && !it.is_plain() => {
                    *part = self.junction(it.side, &[it.hold, it.goal])?;
                }
                _ => {}
            }
        }
        let simpler = self.junction(side, &parts)?;
        if self.traits(simpler).height < self.traits(goal).height {
            return self.looped(Loop::unary(side, simpler));
        }
        let goal = simpler;
        if let Term::Next { is_strong, operand } = *self.get(goal)
            && self.suits(side, is_strong)
        {
            // `F X a` is `X F a`.
            let inner = self.looped(Loop::unary(side, operand))?;
            return self.next(is_strong, inner);
        }
        // `F(a & GF b)` is `F a & GF b`.
        let (mut outside, inside): (Vec<_>, Vec<_>) = self
            .parts(side.dual(), goal)
            .iter()
            .partition(|it| self.ignores_prefixes(**it));
        if !outside.is_empty() {
            let inside = self.junction(side.dual(), &inside)?;
            outside.push(self.looped(Loop::unary(side, inside))?);
            return self.junction(side.dual(), &outside);
        }
        Ok(self.intern(Term::Loop(Loop::unary(side, goal))))
    }
}

fn joint_strength(side: Side, left: bool, right: bool) -> bool {
    match side {
        Side::Or => left && right,
        Side::And => left || right,
    }
}
