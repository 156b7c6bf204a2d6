//! What is known of two runs together: that their releases agree, and how their loops are joined.
//!
//! A loop's symbols stand for one visit of its head in each run. A claim is about two visits that are
//! *level*: after as many turns, of this loop and of each around it. So the runs need not keep in
//! step, and a loop that does is shown to by one more claim. Every claim is guessed, and those that
//! are not inductive together are dropped.

use super::{Leaf, Sight, Twin, View};
use crate::execute::{Loop, Outlet};
use crate::smt::{Answer, Effort, Oracle};
use crate::term::{Substitution, Symbol, Term};
use crate::typing::Typing;

/// The most queries for the claims of one function.
const MOST_QUERIES: usize = 1500;

/// Facts about any two runs that are compared.
pub struct Relation<'a> {
    twin: &'a Twin,
    /// Each before those inside it and after it.
    pub(super) loops: Vec<&'a Loop>,
    /// The moment of each release, and that the runs agree on it.
    releases: Vec<(Symbol, Term)>,
    /// That std gives equal results for equal arguments.
    computations: Term,
    claims: Vec<Claims>,
    /// Which lemmas are in force, and what holds of each run on its own.
    switches: Substitution,
    invariants: Term,
}

/// The claims about one loop.
#[derive(Clone, Default)]
struct Claims {
    /// That a scalar agrees at level visits: there, on entry, and after a turn.
    agreements: Vec<[Term; 3]>,
    /// Conditions under which one run stops at a visit, and so the other does not go on from it.
    stops: Vec<Term>,
}

impl<'a> Relation<'a> {
    /// With no claim about any loop, and every lemma left open.
    pub fn new(view: &View, twin: &'a Twin, loops: &'a [Loop]) -> Self {
        let computations = view.computations.iter().map(|it| {
            let is_alike = twin.both(it.path & !it.is_blind) & twin.all_agree(&it.arguments);
            is_alike.implies(twin.all_agree(&it.outcome))
        });
        let mut this = Self {
            computations: Term::all(computations),
            twin,
            loops: loops.iter().collect(),
            releases: Vec::new(),
            claims: vec![Claims::default(); loops.len()],
            switches: Substitution::default(),
            invariants: Term::TRUE,
        };
        this.loops.sort_by_key(|it| it.count);
        for shown in &view.disclosures {
            let (moment, path) = (shown.disclosure.moment, shown.disclosure.path);
            if shown.disclosure.outlet == Outlet::Release {
                let meet = this.level(this.around(moment)) & twin.both(path);
                (this.releases).push((moment, meet.implies(twin.all_agree(&shown.leaves))));
            }
        }
        this
    }

    /// With each claim that can be proved. `invariants` holds of every run under those switches.
    pub fn infer(
        mut self,
        oracle: &mut Oracle<'_>,
        (view, typing): (&View, &Typing<'_>),
        switches: Substitution,
        invariants: Term,
    ) -> Self {
        (self.switches, self.invariants) = (switches, self.twin.both(invariants));
        self.claims = Vec::from_iter(self.loops.iter().map(|it| self.guess(view, typing, it)));
        let last_query = oracle.queries + MOST_QUERIES;
        let mut size = usize::MAX;
        while std::mem::replace(&mut size, self.len()) != size {
            for at in 0..self.loops.len() {
                self.sift(oracle, at, last_query);
            }
        }
        self
    }

    fn len(&self) -> usize {
        let each = self.claims.iter();
        each.map(|it| it.agreements.len() + it.stops.len()).sum()
    }

    fn guess(&self, view: &View, typing: &Typing<'_>, own: &Loop) -> Claims {
        let mut agreements = Vec::new();
        let changes = |leaf: &Leaf| {
            let mut symbols = leaf.term.symbols_since(own.mark).into_iter();
            symbols.any(|it| it != own.count && own.owns(it))
        };
        let leaves = own.head.iter().flat_map(|it| Sight::leaves_of(typing, it));
        for leaf in leaves.filter(changes) {
            // Any other symbol that the loop made has another value at each visit.
            let is_known =
                |it: Symbol| own.owns(it) || leaf.spot.bounds.iter().any(|(index, _)| *index == it);
            let lengths = leaf.spot.bounds.iter().map(|(_, length)| *length);
            let mut terms = lengths.chain([leaf.term, leaf.spot.guard]);
            if terms.all(|it| it.symbols_since(own.mark).into_iter().all(is_known)) {
                let (start, step) = (leaf.substitute(&own.start), leaf.substitute(&own.step));
                agreements.push([&leaf, &start, &step].map(|it| self.twin.agree(it)));
            }
        }
        agreements.sort();
        agreements.dedup();
        let mut stops = Self::stops(view, own).to_vec();
        stops.retain(|it| *it != Term::FALSE);
        Claims { agreements, stops }
    }

    /// That a run leaves the loop at this visit; and that it fails, in this turn or after leaving.
    pub(super) fn stops(view: &View, own: &Loop) -> [Term; 2] {
        let failures = view.failures.iter().map(|it| it.condition);
        let failures = failures.filter(|it| it.contains(own.invariant));
        [Term::any(own.exits.iter().copied()), Term::any(failures)].map(|it| own.visit & it)
    }

    /// Drops the claims about one loop that do not follow from all that are left.
    fn sift(&mut self, oracle: &mut Oracle<'_>, at: usize, last_query: usize) {
        let (own, twin) = (self.loops[at], self.twin);
        let outer = self.level(self.around(own.count).filter(|it| it.count != own.count));
        let level = self.level(self.around(own.count));
        let mut is_false = |formula: Term| {
            formula == Term::FALSE
                || (oracle.queries < last_query && oracle.refutes(formula, Effort::Light))
        };
        for (form, path, until) in [
            (1, outer & twin.both(own.entry), own.mark),
            (2, level & twin.both(own.back), own.end),
        ] {
            let known = self.switches.apply(path & self.facts(Some((own, until))));
            let (agreements, switches) = (&mut self.claims[at].agreements, &self.switches);
            let all = Term::all(agreements.iter().map(|it| it[form]));
            if !is_false(known & !switches.apply(all)) {
                agreements.retain(|it| is_false(known & !switches.apply(it[form])));
            }
        }
        let known = level & own.back & self.facts(Some((own, own.end)));
        let switches = &self.switches;
        (self.claims[at].stops).retain(|it| is_false(switches.apply(known & twin.of(*it))));
    }

    /// The loops that a symbol was made in, from the outermost.
    pub(super) fn around(&self, moment: Symbol) -> impl Iterator<Item = &'a Loop> {
        let loops = self.loops.iter().copied();
        loops.filter(move |it| it.contains(moment))
    }

    fn level(&self, loops: impl Iterator<Item = &'a Loop>) -> Term {
        let counts = loops.map(|it| it.count.term());
        Term::all(counts.map(|it| it.equals(self.twin.of(it))))
    }

    /// All that is claimed. For an induction over a loop, only what is settled before a moment: so
    /// nothing of how that loop, or one around it, stops.
    fn facts(&self, within: Option<(&Loop, Symbol)>) -> Term {
        let is_past = |moment: Symbol| within.is_none_or(|(_, until)| moment < until);
        let releases = self.releases.iter().filter(|(moment, _)| is_past(*moment));
        let mut facts = Vec::from_iter(
            releases
                .map(|(_, fact)| *fact)
                .chain([self.invariants, self.computations]),
        );
        let loops = self.loops.iter().zip(&self.claims);
        for (own, claims) in loops.filter(|(it, _)| is_past(it.count)) {
            let meet = self.level(self.around(own.count)) & self.twin.both(own.invariant);
            facts.push(meet.implies(Term::all(claims.agreements.iter().map(|it| it[0]))));
            if within.is_some_and(|(inner, _)| own.contains(inner.count)) {
                continue;
            }
            let outer = self.level(self.around(own.count).filter(|it| it.count != own.count));
            let stop = Term::any(claims.stops.iter().copied());
            let first = [own.count.term(), own.invariant, stop];
            let second = first.map(|it| self.twin.of(it));
            for ([count, is_there, _], [last, _, stops]) in [(first, second), (second, first)] {
                facts.push((outer & is_there & stops).implies(count.at_most(last)));
            }
        }
        Term::all(facts)
    }

    /// The formula, with all that is known of the two runs.
    pub fn strengthen(&self, formula: Term) -> Term {
        self.switches.apply(formula & self.facts(None))
    }

    /// The position of the first case that is not shown to be impossible, and the answer to it.
    /// With a light effort it is just that of the first case, should they not all go at once.
    pub fn first_possible(
        &self,
        oracle: &mut Oracle<'_>,
        cases: &[Term],
        effort: Effort,
    ) -> Option<(usize, Answer)> {
        let own = if cases.len() == 1 {
            effort
        } else {
            Effort::Light
        };
        let answer = oracle.ask(self.strengthen(Term::any(cases.iter().copied())), &[], own);
        if answer.is_impossible() {
            return None;
        }
        if cases.len() == 1 || effort == Effort::Light {
            return Some((0, answer));
        }
        let (first, second) = cases.split_at(cases.len() / 2);
        self.first_possible(oracle, first, effort).or_else(|| {
            let found = self.first_possible(oracle, second, effort);
            found.map(|(at, answer)| (first.len() + at, answer))
        })
    }
}
