//! Builds the automaton of a term. A state is what the rest of the word owes, and an edge lists the
//! strong loops that it puts off.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use indexmap::IndexSet;

use super::graph::{Edge, Graph, Vertex, check_size, is_subset, union};
use super::guard::{Counted, Guard, LOOKUP};
use super::term::{Loop, Side, Term, TermId, Terms};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Debt {
    /// They hold of the rest of the word, if there is any. Sorted, and with all that they force.
    terms: Vec<TermId>,
    must_go_on: bool,
}

/// One way to meet a term, on the letters of some guard.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    debt: Debt,
    put_off: Vec<TermId>,
}

type Ways = Rc<Vec<(Way, Guard)>>;

impl Way {
    fn size(&self) -> usize {
        self.debt.terms.len() + self.put_off.len() + usize::from(self.debt.must_go_on)
    }

    fn is_easier(&self, other: &Self) -> bool {
        self.debt.must_go_on <= other.debt.must_go_on
            && is_subset(&self.put_off, &other.put_off)
            && is_subset(&self.debt.terms, &other.debt.terms)
    }
}

pub fn tableau(terms: &mut Terms, root: TermId, has_empty_word: bool) -> Counted<Graph> {
    let mut tableau = Tableau {
        terms,
        known: HashMap::new(),
    };
    let start = Debt {
        terms: tableau.forced(root)?,
        must_go_on: tableau.terms.may_end && !has_empty_word,
    };
    let mut debts = IndexSet::from([start]);
    let mut vertices = Vec::new();
    while let Some(debt) = debts.get_index(vertices.len()).cloned() {
        check_size(debts.len())?;
        let ways = tableau.all(&debt.terms)?;
        let edges = ways.iter().map(|(way, guard)| Edge {
            to: debts.insert_full(way.debt.clone()).0,
            put_off: way.put_off.clone(),
            guard: *guard,
        });
        let is_final = tableau.terms.may_end && !debt.must_go_on;
        vertices.push(Vertex {
            edges: edges.collect(),
            is_final,
        });
    }
    Ok(Graph { start: 0, vertices })
}

struct Tableau<'a> {
    terms: &'a mut Terms,
    known: HashMap<TermId, Ways>,
}

impl Tableau<'_> {
    /// The conjuncts of a term, and those that meeting them always meets at once. With these in it,
    /// `GF a` is one state whether or not it still owes `F a`.
    fn forced(&mut self, term: TermId) -> Counted<Vec<TermId>> {
        let (mut waiting, mut found) = (vec![term], Vec::new());
        while let Some(term) = waiting.pop() {
            self.terms.guards.spend(1)?;
            match self.terms.get(term) {
                Term::Junction(Side::And, parts) => waiting.extend(parts),
                Term::Loop(it) if it.side == Side::And => {
                    found.push(term);
                    waiting.push(it.goal);
                }
                _ if term == TermId::TRUE => {}
                _ => found.push(term),
            }
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    fn ways(&mut self, term: TermId) -> Counted<Ways> {
        if let Some(known) = self.known.get(&term) {
            return Ok(known.clone());
        }
        let ways = match self.terms.get(term).clone() {
            Term::Now(guard) => self.pruned(vec![(Way::default(), guard)])?,
            Term::Next { is_strong, operand } => self.later(operand, is_strong, Vec::new())?,
            Term::Junction(Side::And, parts) => self.all(&parts)?,
            Term::Junction(Side::Or, parts) => {
                let mut ways = Vec::new();
                for part in parts {
                    ways.extend_from_slice(&self.ways(part)?);
                }
                self.pruned(ways)?
            }
            Term::Loop(Loop {
                side,
                is_strong,
                hold,
                goal,
            }) => {
                let again =
                    self.later(term, is_strong, Vec::from_iter(is_strong.then_some(term)))?;
                let (hold, goal) = (self.ways(hold)?, self.ways(goal)?);
                let unmet = self.join(side.dual(), &hold, &again)?;
                self.join(side, &goal, &unmet)?
            }
        };
        self.known.insert(term, ways.clone());
        Ok(ways)
    }

    fn later(&mut self, term: TermId, is_strong: bool, put_off: Vec<TermId>) -> Counted<Ways> {
        let debt = Debt {
            terms: self.forced(term)?,
            must_go_on: is_strong && self.terms.may_end,
        };
        Ok(Rc::new(vec![(Way { debt, put_off }, Guard::TRUE)]))
    }

    fn all(&mut self, terms: &[TermId]) -> Counted<Ways> {
        let mut forced = Vec::new();
        for term in terms {
            if let Term::Loop(
                it @ Loop {
                    side: Side::And, ..
                },
            ) = *self.terms.get(*term)
            {
                forced.extend(self.forced(it.goal)?);
            }
        }
        forced.sort_unstable();
        let mut ways = Rc::new(vec![(Way::default(), Guard::TRUE)]);
        for term in terms.iter().filter(|it| forced.binary_search(it).is_err()) {
            let more = self.ways(*term)?;
            ways = self.join(Side::And, &ways, &more)?;
        }
        Ok(ways)
    }

    fn join(&mut self, side: Side, left: &Ways, right: &Ways) -> Counted<Ways> {
        if side == Side::Or {
            return self.pruned([&left[..], &right[..]].concat());
        }
        let mut ways = Vec::new();
        for (one, guard) in left.iter() {
            self.terms.guards.spend(right.len())?;
            for (other, other_guard) in right.iter() {
                let guard = self.terms.guards.and(*guard, *other_guard)?;
                if guard == Guard::FALSE {
                    continue;
                }
                self.terms
                    .guards
                    .spend(LOOKUP + one.size() + other.size())?;
                let debt = Debt {
                    terms: self.conjoin(&one.debt.terms, &other.debt.terms)?,
                    must_go_on: one.debt.must_go_on || other.debt.must_go_on,
                };
                let put_off = union(&one.put_off, &other.put_off);
                ways.push((Way { debt, put_off }, guard));
            }
        }
        self.pruned(ways)
    }

    /// Keeps only the nearest of several deadlines, as in `G(a -> F[0:50] b)`. A loop stays even if
    /// it is implied: `GXF a` implies `F a`, but only by owing it.
    fn conjoin(&mut self, left: &[TermId], right: &[TermId]) -> Counted<Vec<TermId>> {
        let mut all = union(left, right);
        let is_deadline = |it: &&TermId| {
            matches!(self.terms.get(**it), Term::Junction(..) | Term::Next { .. })
                && self.terms.traits(**it).is_bounded
        };
        let mut deadlines: Vec<_> = all.iter().filter(is_deadline).copied().collect();
        for at in (0..deadlines.len()).rev() {
            let term = deadlines[at];
            for other in deadlines.clone() {
                if other != term && self.terms.implies(other, term)? {
                    deadlines.remove(at);
                    all.retain(|it| *it != term);
                    break;
                }
            }
        }
        Ok(all)
    }

    /// Takes from each way the letters on which there is an easier one.
    fn pruned(&mut self, ways: Vec<(Way, Guard)>) -> Counted<Ways> {
        let guards = &mut self.terms.guards;
        let mut merged = BTreeMap::new();
        for (way, guard) in ways {
            guards.spend(LOOKUP + way.size())?;
            let known = merged.entry((way.size(), way)).or_insert(Guard::FALSE);
            *known = guards.or(*known, guard)?;
        }
        let mut kept: Vec<(Way, Guard)> = Vec::new();
        for ((size, way), mut guard) in merged {
            guards.spend(kept.len() * (1 + size / 8))?;
            for (_, easier) in kept.iter().filter(|it| it.0.is_easier(&way)) {
                guard = guards.and(guard, !*easier)?;
            }
            if guard != Guard::FALSE {
                kept.push((way, guard));
            }
        }
        Ok(Rc::new(kept))
    }
}
