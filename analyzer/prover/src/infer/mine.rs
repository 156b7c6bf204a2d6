//! Guesses what a loop keeps true, from what is wished of it and from what it tests.

use std::collections::BTreeSet;

use super::gather::{LARGEST_CONJUNCTION, MOST_SHAPES, Splits, gather};
use super::parts::{distinct, has_part, is_atom, solve};
use super::shape::{Claim, Shape, Tier};
use super::templates;
use super::view::View;
use crate::execute::{Loop, Trace};
use crate::term::{Node, Substitution, Symbol, Term};

/// The most parts of a test and of a position.
const LARGEST_TEST: usize = 16;
const MOST_TESTS: usize = 24;
const MOST_POSITIONS: usize = 14;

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
        }
    }

    /// `hoped` is what an earlier tier guessed of this loop.
    pub fn mine(&self, at: usize, hoped: &[Claim]) -> Mined {
        let view = self.view(&self.trace.loops[at]);
        let (own, renaming) = (view.own, view.renaming());
        let code = Vec::from_iter(view.code().into_iter().map(|it| self.switches.apply(it)));
        let before = Shape::plain(self.switches.apply(own.entry));
        let renamed = self.wishes.iter().chain([&before]);
        let renamed = renamed.map(|it| it.map(|it| renaming.apply(it)));
        let wished = gather(
            &view,
            self.wishes.iter().cloned().chain(renamed),
            Splits::Unseen,
        );
        let tested = gather(
            &view,
            code.iter().map(|it| Shape::plain(*it)),
            Splits::Unseen,
        );
        let atoms = || wished.iter().chain(&tested).filter(|it| is_atom(it.body));
        let plain = Vec::from_iter(atoms().filter(|it| it.is_plain()).map(|it| it.body));

        let given = self.hinted(&view).chain(self.projected(&view));
        let mut shapes = Vec::from_iter(given.map(|it| (it, Freedom::None)));
        let boundaries = view.boundaries();
        shapes.extend(wished.iter().flat_map(|it| so_far(it, &boundaries)));
        let tests = tested.iter().filter(|it| it.is_plain() && is_atom(it.body));
        shapes.extend(tests.flat_map(|it| forms(it, Freedom::One)));
        shapes.extend(templates::bounds(&view, &plain));
        shapes.extend(templates::contents(&view));
        if self.tier == Tier::Code {
            let simple = atoms().filter(|it| is_simple(it));
            let general = simple.flat_map(|it| templates::generalise(&view, it.body, &wished));
            let further = general.chain(self.needed_by(&view, hoped));
            shapes.extend(further.flat_map(|it| forms(&it, Freedom::Two)));
        }
        // A guard may tie a statement about fixed elements to the loop's progress.
        shapes.retain(|(it, _)| match it.is_plain() {
            true => view.has_hole(it.body),
            false => self.tier > Tier::Plain,
        });
        Mined {
            is_first: own.count.term().equals(Term::int(0)),
            shapes: distinct(shapes, MOST_SHAPES),
            tests: conditions(own, &plain),
            positions: self.positions(&view, &code),
        }
    }

    /// What the quantified claims say after a turn, for each way that the turn can go.
    fn needed_by(&self, view: &View<'_>, claims: &[Claim]) -> Vec<Shape> {
        let is_quantified = |it: &Shape| !it.variables.is_empty();
        let shapes = claims
            .iter()
            .map(|it| &it.shape)
            .filter(|it| is_quantified(it));
        let stepped = shapes.map(|it| it.with(self.switches.apply(view.own.step.apply(it.body))));
        let mut needed = gather(view, stepped, Splits::All);
        needed.retain(|it| is_quantified(it) && is_simple(it));
        needed.into_iter().map(|it| view.widened(it)).collect()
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

fn is_simple(shape: &Shape) -> bool {
    let is_compound = |_: Term, node: &Node| matches!(node, Node::Choice(..) | Node::Binder(_));
    shape.body.size() <= LARGEST_TEST && !has_part(shape.body, &is_compound)
}

/// The loop's flags, the small comparisons, and that each number is as it began.
fn conditions(own: &Loop, comparisons: &[Term]) -> Vec<Term> {
    let scalars = own.holes.iter().filter(|it| it.lengths.is_empty());
    let (flags, numbers): (Vec<_>, Vec<_>) = scalars
        .map(|it| it.symbol.term())
        .partition(|it| it.is_bool());
    let small = comparisons.iter().filter(|it| it.size() <= LARGEST_TEST);
    let unchanged = numbers.iter().map(|it| it.equals(own.start.apply(*it)));
    distinct(
        flags.iter().chain(small).copied().chain(unchanged),
        MOST_TESTS,
    )
}

/// A wish, and the same of the part of the work that is done so far.
fn so_far(shape: &Shape, boundaries: &[(Term, Term)]) -> Vec<(Shape, Freedom)> {
    let freedom = match shape.variables.len() {
        0 => Freedom::One,
        _ => Freedom::Two,
    };
    let mut shapes = forms(shape, freedom);
    for (fixed, moving) in boundaries {
        let moved = shape.map(|it| it.replace(*fixed, *moving));
        if moved.body != shape.body {
            shapes.extend(forms(&moved, freedom));
        } else if shape.variables.len() == 1 {
            shapes.extend(forms(&moved, Freedom::One));
        }
    }
    shapes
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
