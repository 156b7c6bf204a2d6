//! Makes a random program: a few functions, each of which may call those before it.

use fastrand::Rng;

use super::expand::{Expander, Scope};
use super::measure::Measure;
use super::types::{Int, Kind, Parameter, Passing, Place, Signature};

const MEASURES: usize = 9;

pub struct Program {
    pub name: String,
    pub main: Int,
    pub functions: Vec<Function>,
    /// What each `/*N*/` in a body speaks of.
    pub hints: Vec<Option<Measure>>,
}

pub struct Function {
    pub signature: Signature,
    pub precondition: Option<String>,
    pub body: String,
    /// None for a function without annotations.
    pub measures: Vec<Measure>,
}

impl Program {
    pub fn random(name: String, rng: &mut Rng) -> Self {
        let (main, other) = (Int::random(rng), Int::random(rng));
        let (mut functions, mut callees, mut hints) = (Vec::new(), Vec::new(), Vec::new());
        let helpers = [0, 0, 1, 1, 1, 2][rng.usize(..6)];
        for name in ["first", "second"][..helpers].iter().chain(&["subject"]) {
            let signature = signature(name, main, other, rng);
            let mut expander = Expander {
                rng,
                main,
                other,
                scope: Scope::default(),
                result: signature.result,
                callees: &callees,
                hints: &mut hints,
                names: 0,
                nesting: 0,
            };
            functions.push(function(&mut expander, &signature));
            callees.push(signature);
        }
        let measure = |places: Vec<Place>| Measure::random(&places, &places, rng);
        Self {
            name,
            main,
            functions,
            hints: hints.into_iter().map(measure).collect(),
        }
    }
}

fn signature(name: &str, main: Int, other: Int, rng: &mut Rng) -> Signature {
    use Passing::{Shared, Unique, Value};
    let lots = [
        (8, Kind::Int, Value),
        (1, Kind::Int, Shared),
        (4, Kind::Int, Unique),
        (2, Kind::Bool, Value),
        (1, Kind::Option, Value),
        (1, Kind::Option, Unique),
        (1, Kind::Result, Value),
        (1, Kind::Tuple, Value),
        (2, Kind::Pair, Unique),
        (1, Kind::Shape, Shared),
        (1, Kind::Shape, Unique),
        (3, Kind::Slice, Shared),
        (2, Kind::Slice, Unique),
        (2, Kind::Vec, Unique),
    ];
    let lots: Vec<_> = lots.iter().flat_map(|it| vec![it; it.0]).collect();
    let is_recursive = rng.u8(..16) == 0;
    let mut parameters = Vec::new();
    for name in &["p", "q", "r"][..rng.usize(1..=3)] {
        let &(_, kind, passing) = lots[rng.usize(..lots.len())];
        let (kind, int, passing) = match (*name, kind) {
            ("p", _) if is_recursive => (Kind::Int, Int("u8"), Value),
            ("q", Kind::Int) if rng.u8(..3) == 0 => (kind, other, passing),
            _ => (kind, main, passing),
        };
        parameters.push(Parameter {
            name: (*name).to_owned(),
            kind,
            int,
            passing,
        });
    }
    let results = [
        Kind::Option,
        Kind::Result,
        Kind::Bool,
        Kind::Tuple,
        Kind::Vec,
    ];
    let result = results.get(rng.usize(..12)).copied().unwrap_or(Kind::Int);
    let writes = parameters.iter().any(|it| it.passing == Unique);
    Signature {
        name: name.to_owned(),
        parameters,
        result: (!writes || rng.u8(..3) > 0).then_some(result),
        is_recursive,
    }
}

impl Parameter {
    fn place(&self, text: String, is_mutable: bool) -> Place {
        Place {
            text,
            kind: self.kind,
            int: self.int,
            is_mutable,
        }
    }
}

impl Signature {
    /// The variables of a predicate, each a reference: those on entry, and those on exit.
    pub fn variables(&self, main: Int) -> (Vec<Place>, Vec<Place>) {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for it in &self.parameters {
            inputs.push(it.place(format!("(*old_{})", it.name), false));
            if it.passing == Passing::Unique {
                outputs.push(it.place(format!("(*new_{})", it.name), false));
            }
        }
        outputs.extend(self.result.map(|kind| Place {
            text: "(*result)".to_owned(),
            kind,
            int: main,
            is_mutable: false,
        }));
        (inputs, outputs)
    }
}

fn function(expander: &mut Expander<'_>, signature: &Signature) -> Function {
    let body = std::iter::repeat_with(|| body(expander, signature))
        .flatten()
        .next();
    let (inputs, outputs) = signature.variables(expander.main);
    expander.scope.places = inputs.iter().cloned().flat_map(Place::and_fields).collect();
    let (mut precondition, mut measures) = (None, Vec::new());
    if signature.name == "subject" || expander.rng.bool() {
        if expander.rng.u8(..3) == 0 {
            precondition = expander.expand("#precondition");
        }
        measures.push(Measure::run(&inputs, &outputs));
        for at in 0..MEASURES {
            let measure = Measure::random(&inputs, &outputs, expander.rng);
            let guard = expander.expand("#guard").filter(|_| at % 2 == 0);
            measures.extend(measure.map(|it| match guard {
                Some(guard) => it.guarded(&guard),
                None => it,
            }));
        }
    }
    Function {
        signature: signature.clone(),
        precondition,
        body: body.expect("the attempts do not end"),
        measures,
    }
}

fn body(expander: &mut Expander<'_>, signature: &Signature) -> Option<String> {
    let places = signature.parameters.iter().map(|it| match it.passing {
        Passing::Value => it.place(it.name.clone(), false),
        _ => it.place(format!("(*{})", it.name), it.passing == Passing::Unique),
    });
    expander.scope.places = places.flat_map(Place::and_fields).collect();
    let mut body = expander.expand("let mut total = #small; #var(int total)#keep")?;
    let is_subject = signature.name == "subject";
    let odds = if is_subject {
        [50, 45, 95, 50]
    } else {
        [20, 25, 50, 60]
    };
    let mut steps: Vec<_> = (["#loop", "#borrow", "#call#keep", "#statement#keep"].into_iter())
        .zip(odds)
        .filter_map(|(step, odds)| (expander.rng.u8(..100) < odds).then_some(step))
        .collect();
    if matches!(signature.result, Some(Kind::Option | Kind::Result)) {
        steps.push("#question#keep");
    }
    expander.rng.shuffle(&mut steps);
    if signature.is_recursive {
        // Unrolling a recursion around loops and further calls can take the prover minutes.
        steps = vec!["#assignment"];
    }
    if signature.result == Some(Kind::Vec) {
        body += &expander.expand("let mut list = #vec; #var(vec list)#keep")?;
    } else if expander.rng.bool() {
        body += &expander.expand("#declaration#keep")?;
    }
    if signature.is_recursive {
        body += &format!("if p == 0 {{ return {}; }}", expander.result()?);
        let smaller = expander.rng.choice(["p - 1", "p / 2", "p / 4"]);
        body += &expander.call_of(signature, smaller)?;
    }
    for step in steps {
        body += &expander
            .expand(step)
            .or_else(|| expander.expand("#assignment"))?;
    }
    let result = match signature.result {
        Some(Kind::Int) if expander.rng.bool() => "total".to_owned(),
        _ => expander.result()?,
    };
    Some(body + &result)
}
