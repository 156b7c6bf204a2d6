//! Guesses what a loop keeps true, from what is wished of it and from what it tests.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_traits::{One, Signed};
use rustc_hash::FxHashSet;

use super::shape::{Claim, Shape, Tier};
use super::templates;
use crate::execute::{Loop, Trace};
use crate::term::{Definition, Fold, Linear, Node, Substitution, Symbol, Term};

/// The most parts of a statement, of a test and of a position.
const LARGEST: usize = 160;
const LARGEST_TEST: usize = 16;
const LARGEST_CONJUNCTION: usize = 40;
const MOST_SHAPES: usize = 1200;
const MOST_TESTS: usize = 24;
const MOST_POSITIONS: usize = 14;
const MOST_BOUNDARIES: usize = 4;
/// How many choices in one comparison are tried both ways.
const MOST_SPLITS: usize = 3;

/// How many conditions a statement's guard may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Freedom {
    None,
    One,
    Two,
}

/// The guesses about one loop, the likeliest first.
pub struct Mined {
    pub is_first: Term,
    pub shapes: Vec<(Shape, Freedom)>,
    /// Conditions on the loop's state, and positions in its sequences, for guards.
    pub tests: Vec<Term>,
    pub positions: Vec<Term>,
}

/// Goes through the loops from the last to the first.
pub struct Miner<'t> {
    trace: &'t Trace,
    switches: &'t Substitution,
    tier: Tier,
    variables: [Symbol; 2],
    cases: Vec<Term>,
    wishes: Vec<Shape>,
}

/// What is in sight at one loop's head.
pub(super) struct View<'t> {
    pub own: &'t Loop,
    switches: &'t Substitution,
    /// The variables of every shape.
    pub variables: [Symbol; 2],
    /// Whether a statement is also tried for each side of a choice that has a value at the head.
    splits_all: bool,
}

/// Collects the statements inside formulas.
struct Gatherer<'v> {
    view: &'v View<'v>,
    seen: FxHashSet<Shape>,
    found: Vec<Shape>,
}

impl View<'_> {
    /// Whether the term has a value at the head.
    pub fn sees(&self, term: Term) -> bool {
        let is_known = |it: Symbol| {
            self.own.owns(it) || self.variables.contains(&it) || self.switches.get(it).is_some()
        };
        term.is_closed() && term.symbols_since(self.own.mark).into_iter().all(is_known)
    }

    pub fn varies(&self, term: Term) -> bool {
        term.symbols_since(self.own.mark)
            .into_iter()
            .any(|it| self.own.owns(it))
    }

    fn has_hole(&self, term: Term) -> bool {
        let mut symbols = term.symbols_since(self.own.mark).into_iter();
        symbols.any(|it| it != self.own.count && self.own.owns(it))
    }

    /// What the loop does, with the first variable for the index of each sequence.
    fn code(&self) -> Vec<Term> {
        let steps = self
            .own
            .holes
            .iter()
            .filter(|it| it.lengths.len() <= 1)
            .map(|hole| {
                let index = hole.lengths.iter().map(|_| self.variables[0].term());
                self.own.step.apply(hole.symbol.apply(index.collect()))
            });
        let conditions = self
            .own
            .back
            .conjuncts()
            .into_iter()
            .chain(self.own.exits.iter().copied());
        conditions
            .chain(steps)
            .filter(|it| !it.predates(self.own.mark))
            .collect()
    }

    /// Puts each hole in the place of the symbol that it starts as.
    fn renaming(&self) -> Substitution {
        let mut renaming = Substitution::default();
        for hole in &self.own.holes {
            let parameters: Vec<_> = self
                .variables
                .iter()
                .copied()
                .take(hole.lengths.len())
                .collect();
            let arguments: Vec<Term> = parameters.iter().map(|it| it.term()).collect();
            if parameters.len() == hole.lengths.len()
                && let body = hole.symbol.apply(arguments.clone())
                && let Node::Apply(old, own) = &*self.own.start.apply(body).node()
                && *own == arguments
            {
                renaming.define(*old, Definition { parameters, body });
            }
        }
        renaming
    }

    /// Each fixed term that a test runs up against, with what equals it when the test just fails.
    fn boundaries(&self) -> Vec<(Term, Term)> {
        let mut found = Vec::new();
        for test in self.own.back.conjuncts() {
            let edge = match *(!test).node() {
                Node::IsZero(difference) => Some(difference),
                _ => test
                    .as_inequality()
                    .map(|slack| slack.term() - Term::int(1)),
            };
            let Some(edge) = edge.filter(|it| self.sees(*it) && self.varies(*it)) else {
                continue;
            };
            for (part, factor) in Linear::of(edge).terms {
                if factor.abs().is_one() && !self.varies(part) && !reads(edge) {
                    found.push((part, part - edge.scaled(&factor)));
                }
            }
        }
        for (part, factor) in self.own.limit.iter().flat_map(|it| Linear::of(*it).terms) {
            let counted = self
                .own
                .limit
                .map(|limit| part - limit + self.own.count.term());
            found.extend(counted.filter(|_| factor.is_one()).map(|it| (part, it)));
        }
        distinct(found, MOST_BOUNDARIES)
    }
}

impl<'t> Miner<'t> {
    pub fn new(
        trace: &'t Trace,
        switches: &'t Substitution,
        cases: &[Term],
        variables: [Symbol; 2],
        tier: Tier,
    ) -> Self {
        let hints = trace.hints.iter().map(|hint| hint.claim);
        let wishes = hints
            .chain(cases.iter().copied())
            .map(|it| Shape::plain(switches.apply(it)));
        Self {
            trace,
            switches,
            tier,
            variables,
            cases: cases.to_vec(),
            wishes: wishes.collect(),
        }
    }

    fn view(&self, own: &'t Loop) -> View<'t> {
        View {
            own,
            switches: self.switches,
            variables: self.variables,
            splits_all: false,
        }
    }

    /// `hoped` is what an earlier tier guessed of this loop.
    pub fn mine(&self, at: usize, hoped: &[Claim]) -> Mined {
        let view = self.view(&self.trace.loops[at]);
        let (own, renaming) = (view.own, view.renaming());
        let code: Vec<Term> = view
            .code()
            .into_iter()
            .map(|it| self.switches.apply(it))
            .collect();
        let before = Shape::plain(self.switches.apply(own.entry));
        let renamed = self
            .wishes
            .iter()
            .chain([&before])
            .map(|it| it.map(|it| renaming.apply(it)));
        let wished = view.gather(self.wishes.iter().cloned().chain(renamed));
        let tested = view.gather(code.iter().map(|it| Shape::plain(*it)));

        let mut shapes: Vec<(Shape, Freedom)> =
            self.hinted(&view).map(|it| (it, Freedom::None)).collect();
        shapes.extend(self.projected(&view).map(|it| (it, Freedom::None)));
        let boundaries = view.boundaries();
        for shape in &wished {
            let moved = boundaries
                .iter()
                .map(|(fixed, moving)| shape.map(|it| it.replace(*fixed, *moving)));
            let freedom = if shape.variables.is_empty() {
                Freedom::One
            } else {
                Freedom::Two
            };
            shapes.extend(forms(shape, freedom));
            // A guard can say all that a shorter range of the variables does.
            let moved = moved.filter(|it| it.body != shape.body || shape.variables.len() == 1);
            shapes.extend(moved.flat_map(|it| {
                forms(
                    &it,
                    if it.body == shape.body {
                        Freedom::One
                    } else {
                        freedom
                    },
                )
            }));
        }
        let atoms = || wished.iter().chain(&tested).filter(|it| is_atom(it.body));
        shapes.extend(
            tested
                .iter()
                .filter(|it| it.is_plain() && is_atom(it.body))
                .flat_map(|it| forms(it, Freedom::One)),
        );
        let plain: Vec<Term> = atoms()
            .filter(|it| it.is_plain())
            .map(|it| it.body)
            .collect();
        shapes.extend(templates::bounds(&view, &plain));
        shapes.extend(templates::contents(&view));
        if self.tier == Tier::Code {
            // What a claim says after a turn, for each way that the turn can go.
            let quantified = hoped
                .iter()
                .map(|it| &it.shape)
                .filter(|it| !it.variables.is_empty());
            let stepped =
                quantified.map(|it| it.with(self.switches.apply(own.step.apply(it.body))));
            let is_simple = |it: &Shape| {
                it.body.size() <= LARGEST_TEST
                    && !has_part(it.body, &|_, node| {
                        matches!(node, Node::Choice(..) | Node::Binder(_))
                    })
            };
            let needed = View {
                splits_all: true,
                ..view
            }
            .gather(stepped);
            let needed = needed
                .into_iter()
                .filter(|it| !it.variables.is_empty() && is_simple(it))
                .map(|it| view.widened(it));
            let general = atoms()
                .filter(|it| is_simple(it))
                .flat_map(|it| templates::generalise(&view, it.body, &wished));
            shapes.extend(
                general
                    .chain(needed)
                    .flat_map(|it| forms(&it, Freedom::Two)),
            );
        }
        shapes.retain(|(it, _)| {
            // A guard may tie a statement about fixed elements to the loop's progress.
            let is_relevant = view.has_hole(it.body) || !it.is_plain();
            is_relevant && (it.is_plain() || self.tier > Tier::Plain)
        });

        let flags = own
            .holes
            .iter()
            .map(|it| it.symbol.term())
            .filter(|it| it.is_bool());
        let flags = flags.filter(|it| {
            own.holes
                .iter()
                .any(|hole| hole.symbol.term() == *it && hole.lengths.is_empty())
        });
        let tests = plain.iter().copied().filter(|it| it.size() <= LARGEST_TEST);
        let numbers = own
            .holes
            .iter()
            .filter(|it| it.lengths.is_empty())
            .map(|it| it.symbol.term());
        let unchanged = numbers
            .filter(|it| !it.is_bool())
            .map(|it| it.equals(own.start.apply(it)));

        Mined {
            is_first: own.count.term().equals(Term::int(0)),
            shapes: distinct(shapes, MOST_SHAPES),
            tests: distinct(flags.chain(tests).chain(unchanged), MOST_TESTS),
            positions: self.positions(&view, &code),
        }
    }

    /// That a case never comes about, as far as it is about the loop: with and without its count.
    fn projected(&self, view: &View<'_>) -> impl Iterator<Item = Shape> {
        self.cases.iter().flat_map(|case| {
            let parts = case.conjuncts().into_iter();
            let parts: Vec<Term> = parts
                .filter(|it| view.sees(*it) && !it.has_binder() && it.size() <= LARGEST_CONJUNCTION)
                .collect();
            let of_holes = parts
                .iter()
                .copied()
                .filter(|it| view.has_hole(*it) || !view.varies(*it));
            [Term::all(of_holes), Term::all(parts)].map(|it| Shape::plain(!it))
        })
    }

    /// Each hint, where the loop's own test lets a turn come to it.
    fn hinted(&self, view: &View<'_>) -> impl Iterator<Item = Shape> {
        self.trace.hints.iter().flat_map(|hint| {
            let way = hint
                .path
                .conjuncts()
                .into_iter()
                .filter(|it| view.varies(*it) && !it.has_binder());
            let way = Term::all(way.filter(|it| view.sees(*it)));
            let parts = hint
                .claim
                .conjuncts()
                .into_iter()
                .filter(|it| view.sees(*it));
            parts
                .map(|it| Shape::plain(way.implies(it)))
                .collect::<Vec<_>>()
        })
    }

    /// The indices, counters and lengths of the loop and of those around it.
    fn positions(&self, view: &View<'_>, code: &[Term]) -> Vec<Term> {
        let mut found = Vec::new();
        let around = self
            .trace
            .loops
            .iter()
            .filter(|it| it.mark <= view.own.mark && view.own.end <= it.end);
        for own in around {
            let holes = own
                .holes
                .iter()
                .filter(|it| it.lengths.is_empty() && it.kind.is_position());
            found.extend(
                own.counters
                    .iter()
                    .copied()
                    .chain(holes.map(|it| it.symbol.term())),
            );
            found.push(own.count.term());
            found.extend(own.limit.map(|limit| limit - own.count.term()));
        }
        let mut indices = BTreeSet::new();
        for root in code {
            root.walk(&mut |_, node| {
                match node {
                    Node::Apply(_, arguments) => indices.extend(arguments),
                    Node::IsZero(sum) => indices.extend(solve(*sum, view.variables[0].term())),
                    _ => {}
                }
                true
            });
        }
        let ends = view
            .boundaries()
            .into_iter()
            .flat_map(|(fixed, moving)| [moving, fixed]);
        let is_fit = |it: &Term| {
            view.sees(*it)
                && !it.is_constant()
                && it.size() <= LARGEST_TEST
                && it.predates(view.variables[0])
        };
        distinct(
            indices.into_iter().chain(found).chain(ends).filter(is_fit),
            MOST_POSITIONS,
        )
    }

    /// Wishes for what would make the claims hold on entry and after a turn.
    pub fn pass_on(&mut self, at: usize, claims: &[Claim]) {
        let own = &self.trace.loops[at];
        let shapes = distinct(claims.iter().map(|it| &it.shape), usize::MAX);
        for shape in shapes {
            let moved = [&own.step, &own.start]
                .map(|values| shape.map(|it| self.switches.apply(values.apply(it))));
            self.wishes.extend([shape.clone()].into_iter().chain(moved));
        }
    }
}

impl View<'_> {
    /// A statement about some elements of a sequence that the loop changes, said of all of them.
    fn widened(&self, mut shape: Shape) -> Shape {
        if let [(variable, length)] = &mut shape.variables[..] {
            let mut sequences = self.own.holes.iter().filter(|it| it.lengths.len() == 1);
            let read =
                sequences.find(|it| shape.body.contains(it.symbol.apply(vec![variable.term()])));
            *length = read.map_or(*length, |it| it.lengths[0]);
        }
        shape
    }

    /// A statement about part of a sequence, said of the positions in the whole. A guard can then
    /// find where the part starts.
    fn anchored(&self, shape: &Shape) -> Option<Shape> {
        let [(variable, length)] = shape.variables[..] else {
            return None;
        };
        let mut starts = Vec::new();
        shape.body.walk(&mut |_, node| {
            if let Node::Apply(_, arguments) = node {
                starts.extend(
                    arguments
                        .iter()
                        .filter_map(|it| it.linear_in(variable.term())),
                );
            }
            true
        });
        let is_moving = |(factor, start): &(BigInt, Term)| {
            factor.is_one() && start.is_closed() && self.varies(*start)
        };
        let (_, start) = starts
            .iter()
            .filter(|_| starts.iter().all(is_moving))
            .min()?;
        Some(Shape {
            variables: vec![(variable, length + *start)],
            body: shape
                .body
                .replace(variable.term(), variable.term() - *start),
        })
    }

    /// The statements inside the formulas that say something of the loop.
    fn gather(&self, formulas: impl Iterator<Item = Shape>) -> Vec<Shape> {
        let mut gatherer = Gatherer {
            view: self,
            seen: FxHashSet::default(),
            found: Vec::new(),
        };
        formulas
            .for_each(|it| gatherer.visit(it, MOST_SPLITS * (1 + usize::from(self.splits_all))));
        distinct(gatherer.found, MOST_SHAPES)
    }
}

impl Gatherer<'_> {
    fn visit(&mut self, shape: Shape, splits: usize) {
        let (view, term) = (self.view, shape.body);
        if (term.predates(view.own.mark) && !term.has_binder()) || !self.seen.insert(shape.clone())
        {
            return;
        }
        let node = term.node();
        if term.is_bool()
            && !matches!(*node, Node::Not(_))
            && (view.varies(term) || term.has_binder() || !term.predates(view.variables[0]))
            && term.size() <= LARGEST
        {
            if view.sees(term) {
                self.keep(&shape);
            }
            if is_atom(term)
                && splits > 0
                && let Some(condition) = choice_to_split(view, term)
            {
                for value in [Term::TRUE, Term::FALSE] {
                    self.visit(shape.with(term.replace(condition, value)), splits - 1);
                }
            }
        }
        match &*node {
            Node::Binder(binder) if binder.fold != Fold::Sum => {
                if let Some(&variable) = view.variables.get(shape.variables.len()) {
                    let mut inner = shape.with(binder.at(variable.term()));
                    inner.variables.push((variable, binder.length));
                    self.visit(inner, splits);
                }
            }
            Node::Binder(_) => {}
            _ => node
                .children()
                .into_iter()
                .for_each(|child| self.visit(shape.with(child), splits)),
        }
    }

    fn keep(&mut self, shape: &Shape) {
        // What a search finds, or a long conjunction, is a trace of the code and not a reason for it.
        let mut is_trace = matches!(*shape.body.node(), Node::All(_) | Node::Choice(..))
            && ((shape.body.has_binder() && shape.variables.is_empty())
                || shape.body.size() > LARGEST_CONJUNCTION);
        shape.body.walk(&mut |term, node| {
            is_trace |= matches!(node, Node::Binder(it) if it.fold == Fold::Prefix)
                && self.view.varies(term);
            term.has_binder()
        });
        if is_trace {
            return;
        }
        let uses = |at: usize| shape.body.contains(self.view.variables[at].term());
        let [outer, inner] = self.view.variables.map(Symbol::term);
        if let [_, (_, length)] = shape.variables[..]
            && !uses(0)
            && !length.contains(outer)
        {
            let variables = vec![(self.view.variables[0], length)];
            return self.keep(&Shape {
                variables,
                body: shape.body.replace(inner, outer),
            });
        }
        let count = (0..2).rfind(|at| uses(*at)).map_or(0, |last| last + 1);
        if let Some(variables) = shape.variables.get(..count)
            && variables.iter().all(|(_, length)| self.view.sees(*length))
        {
            let shape = Shape {
                variables: variables.to_vec(),
                body: shape.body,
            };
            self.found.extend(self.view.anchored(&shape));
            self.found
                .extend(Some(shape).filter(|it| it.variables.is_empty() || reads(it.body)));
        }
    }
}

/// A condition inside the term that has no value at the head, or any if all are split.
fn choice_to_split(view: &View<'_>, term: Term) -> Option<Term> {
    let mut found = None;
    term.walk(&mut |_, node| {
        if let Node::Choice(condition, ..) = node
            && condition.is_closed()
            && (view.splits_all || !view.sees(*condition))
        {
            found.get_or_insert(*condition);
        }
        found.is_none()
    });
    found
}

/// Whether the term reads an element of a sequence.
fn reads(term: Term) -> bool {
    has_part(
        term,
        &|_, node| matches!(node, Node::Apply(_, arguments) if !arguments.is_empty()),
    )
}

fn has_part(term: Term, test: &dyn Fn(Term, &Node) -> bool) -> bool {
    let mut is_found = false;
    term.walk(&mut |part, node| {
        is_found |= test(part, node);
        !is_found
    });
    is_found
}

fn is_atom(term: Term) -> bool {
    match *term.node() {
        Node::Not(inner) => is_atom(inner),
        Node::AtMostZero(_) | Node::IsZero(_) | Node::Apply(..) => term.is_bool(),
        _ => false,
    }
}

/// The statement and its denial, each also just weaker. The parts of a conjunction come on their own.
fn forms(shape: &Shape, freedom: Freedom) -> Vec<(Shape, Freedom)> {
    let (term, zero, one) = (shape.body, Term::int(0), Term::int(1));
    let mut forms = vec![(term, freedom), (!term, freedom)];
    match *term.node() {
        Node::All(_) => {
            forms = vec![(
                !term,
                if shape.variables.is_empty() {
                    Freedom::None
                } else {
                    freedom
                },
            )]
        }
        Node::Binder(_) => forms = vec![(!term, freedom)],
        Node::AtMostZero(sum) if shape.variables.len() != 1 => {
            let freedom = if shape.variables.is_empty() {
                Freedom::None
            } else {
                freedom
            };
            forms.extend([(sum.at_most(one), freedom), (zero.at_most(sum), freedom)]);
        }
        Node::IsZero(sum) if shape.is_plain() => {
            forms.extend([
                (sum.at_most(zero), Freedom::None),
                (zero.at_most(sum), Freedom::None),
            ]);
        }
        _ => {}
    }
    forms
        .into_iter()
        .map(|(body, freedom)| (shape.with(body), freedom))
        .collect()
}

/// The value of `part` at which the sum is zero.
pub(super) fn solve(sum: Term, part: Term) -> Option<Term> {
    let (factor, rest) = sum
        .linear_in(part)
        .filter(|(factor, _)| factor.abs().is_one())?;
    Some(-rest.scaled(&factor))
}

/// The first so many items, without repeats.
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    most: usize,
) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items
        .into_iter()
        .filter(|it| seen.insert(it.clone()))
        .take(most)
        .collect()
}
