//! Feeds the readers damaged copies of what the compiler really prints.
//!
//! Whatever they make of it, they must end without a panic, and give the prover no body that
//! refers to a local or a block that it lacks. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` choose
//! another run.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use orhalt_ir::{Body, Operand, Place, Projection, Role, Rvalue, Statement, Terminator};
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::compiler::Compiler;
use crate::hir::{self, Items};
use crate::names::Foreign;
use crate::printouts::Printouts;
use crate::text::Node;
use crate::unit::Unit;
use crate::{Error, read, thir};

/// The parts of the fixture workspace that need no other crate.
const SOURCES: [&str; 6] = [
    "lookalikes/src/lib.rs",
    "shapes/src/closures.rs",
    "shapes/src/expressions.rs",
    "shapes/src/items.rs",
    "shapes/src/macros.rs",
    "shapes/src/opaque.rs",
];

/// What the readers give a meaning to.
const TOKENS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "\"",
    "'",
    "\\",
    ",",
    ";",
    ":",
    "::",
    "#",
    "*",
    "&",
    "-",
    " ",
    "\n",
    "é",
    "𝄞",
    "0",
    "_0",
    "_99",
    "bb0",
    "bb99",
    "e0",
    "r#",
    " as ",
    " // ",
    " -> ",
    "impl ",
    "<impl ",
    "fn(",
    "Alias(",
    "{impl#",
    "{closure@",
    "DefId(0:0 ~ ",
    "4294967295",
    "99999999999999999999",
];

/// One crate as the compiler printed it.
struct Sample {
    printouts: Printouts,
    foreign: Foreign,
    thir: String,
    hir: String,
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let samples = SOURCES.iter().map(|source| Sample::new(source));
    samples.collect::<Result<_, _>>().unwrap()
});

impl Sample {
    fn new(source: &str) -> Result<Self, Error> {
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/workspace");
        let root = fixture.join(source).to_string_lossy().into_owned();
        let arguments = ["--crate-type=lib", "--edition=2024", &root];
        let compiler = Compiler {
            program: "rustc".into(),
            arguments: arguments.map(str::to_owned).into(),
            environment: Vec::new(),
        };
        let scratch = tempfile::tempdir()?;
        let printouts = Printouts::new(&compiler, scratch.path())?;
        let probe = printouts.probe(&compiler, &Items::new(&Node::parse(&printouts.items)))?;
        let (mut thir, mut hir) = (String::new(), String::new());
        compiler.print("thir-flat", |line| thir.push_str(line))?;
        compiler.print("hir-tree", |line| hir.push_str(line))?;
        Ok(Self {
            foreign: probe.run(&compiler, scratch.path())?,
            printouts,
            thir,
            hir,
        })
    }

    /// Reads the crate once `change` has been made to its printouts.
    fn read(&self, change: impl FnOnce(&mut Printouts)) -> Result<Unit, Error> {
        let mut printouts = self.printouts.clone();
        change(&mut printouts);
        let tree = Node::parse(&printouts.items);
        let (items, foreign) = (Items::new(&tree), self.foreign.clone());
        let unit = read::assemble(&printouts, &items, foreign, "sample", Role::Selected)?;
        let functions = unit.content.functions.iter();
        functions.flat_map(|it| &it.body).for_each(assert_closed);
        Ok(unit)
    }
}

fn assert_closed(body: &Body) {
    assert!((body.parameter_count as usize) < body.locals.len());
    let place = |place: &Place| {
        let indices = place.projections.iter().filter_map(|step| match step {
            Projection::Index(index) => Some(index),
            _ => None,
        });
        let mut locals = indices.chain([&place.local]);
        assert!(
            locals.all(|it| (it.0 as usize) < body.locals.len()),
            "{body}"
        );
    };
    let operand = |operand: &Operand| {
        if let Operand::Copy(it) | Operand::Move(it) = operand {
            place(it);
        }
    };
    for block in &body.blocks {
        for statement in &block.statements {
            let (target, value) = match statement {
                Statement::Assign(target, value, _) => (target, value),
                Statement::Dead(local) => {
                    place(&(*local).into());
                    continue;
                }
            };
            place(target);
            match value {
                Rvalue::Borrow(_, it) | Rvalue::Length(it) | Rvalue::Discriminant(it) => place(it),
                Rvalue::Use(it) | Rvalue::Repeat(it) | Rvalue::Cast(_, it) => operand(it),
                Rvalue::Not(it) | Rvalue::Negate(it) => operand(it),
                Rvalue::Binary(_, a, b) | Rvalue::Overflowing(_, a, b) => {
                    [a, b].into_iter().for_each(operand);
                }
                Rvalue::Aggregate(all) | Rvalue::Variant(_, all) => all.iter().for_each(operand),
            }
        }
        match &block.terminator {
            Terminator::Switch { on: it, .. } | Terminator::Assert { condition: it, .. } => {
                operand(it)
            }
            Terminator::Drop { place: it, .. } => place(it),
            Terminator::Call {
                function,
                arguments,
                destination,
                ..
            } => {
                arguments.iter().chain([function]).for_each(operand);
                place(destination);
            }
            Terminator::Goto(_) | Terminator::Return | Terminator::Unreachable => {}
        }
        let mut next = block.terminator.successors().into_iter();
        assert!(next.all(|it| (it.0 as usize) < body.blocks.len()), "{body}");
    }
}

/// What happens to one line, at one of its words or signs.
#[derive(Clone, Debug)]
enum Damage {
    Cut,
    Insert(&'static str, usize),
    Replace(&'static str),
    /// The word becomes one from another line.
    Borrow(Index, Index),
    /// The whole line becomes another one.
    Copy(Index),
    Remove,
}

/// The line, the place in it, and the damage.
type Edit = (Index, Index, Damage);

fn edits(most: usize) -> impl Strategy<Value = Vec<Edit>> {
    let damage = prop_oneof![
        Just(Damage::Cut),
        (select(TOKENS), select(&[1, 1, 2, 3000])).prop_map(|(it, n)| Damage::Insert(it, n)),
        select(TOKENS).prop_map(Damage::Replace),
        Just(Damage::Replace("")),
        any::<(Index, Index)>().prop_map(|(line, word)| Damage::Borrow(line, word)),
        any::<Index>().prop_map(Damage::Copy),
        Just(Damage::Remove),
    ];
    proptest::collection::vec((any::<Index>(), any::<Index>(), damage), 1..=most)
}

/// The words, signs and runs of spaces in a line; at least one.
fn pieces(line: &str) -> Vec<&str> {
    let is_word = |it: u8| it.is_ascii_alphanumeric() || it == b'_' || !it.is_ascii();
    let runs = (line.as_bytes()).chunk_by(|&a, &b| is_word(a) && is_word(b) || [a, b] == *b"  ");
    runs.map(|run| str::from_utf8(run).unwrap())
        .chain([""])
        .collect()
}

fn damaged(text: &str, edits: &[Edit]) -> String {
    let original: Vec<_> = text.split('\n').collect();
    let mut lines: Vec<_> = original.iter().map(|it| Cow::from(*it)).collect();
    for (line, place, damage) in edits {
        let line = line.get_mut(&mut lines);
        let mut pieces = pieces(line);
        let place = place.index(pieces.len());
        let repeated;
        match damage {
            Damage::Cut => pieces.truncate(place),
            Damage::Insert(token, count) => {
                repeated = token.repeat(*count);
                pieces.insert(place, &repeated);
            }
            Damage::Replace(token) => pieces[place] = token,
            Damage::Borrow(other, word) => {
                pieces[place] = *word.get(&self::pieces(other.get::<&str>(&original)));
            }
            Damage::Copy(other) => pieces = vec![other.get::<&str>(&original)],
            Damage::Remove => pieces.clear(),
        }
        *line = pieces.concat().into();
    }
    lines.join("\n")
}

fn config() -> Config {
    let usual = Config::default();
    let is_set = |name| std::env::var_os(name).is_some();
    Config {
        cases: if is_set("PROPTEST_CASES") {
            usual.cases
        } else {
            96
        },
        rng_seed: if is_set("PROPTEST_RNG_SEED") {
            usual.rng_seed
        } else {
            RngSeed::Fixed(1)
        },
        failure_persistence: None,
        ..usual
    }
}

#[test]
fn the_samples_are_read_when_they_are_whole() {
    for sample in SAMPLES.iter() {
        let functions = sample.read(|_| {}).unwrap().content.functions;
        let read = functions.iter().filter(|it| it.body.is_ok()).count();
        assert!(read * 2 > functions.len());
    }
}

proptest::proptest! {
    #![proptest_config(config())]

    #[test]
    fn damaged_mir_costs_only_the_bodies(sample: Index, edits in edits(2)) {
        let sample = sample.get(&SAMPLES);
        let unit = sample.read(|printouts| {
            for dump in printouts.dumps.values_mut() {
                *dump = damaged(dump, &edits);
            }
        });
        let names = |unit: Unit| unit.content.functions.into_iter().map(|it| it.name);
        assert!(names(unit.unwrap()).eq(names(sample.read(|_| {}).unwrap())));
    }

    #[test]
    fn damaged_thir_is_read_or_refused(sample: Index, edits in edits(100)) {
        let sample = sample.get(&SAMPLES);
        let mut collector = thir::Collector::default();
        let text = damaged(&sample.thir, &edits);
        text.split_inclusive('\n').for_each(|line| collector.push(line));
        let outcome = sample.read(|printouts| printouts.bodies = collector.bodies);
        assert!(matches!(outcome, Ok(_) | Err(Error::Compiler(_))));
    }

    #[test]
    fn damaged_hir_is_read_or_refused(sample: Index, whole in edits(4), kept in edits(40)) {
        let sample = sample.get(&SAMPLES);
        let mut collector = hir::Collector::default();
        let text = damaged(&sample.hir, &whole);
        text.split_inclusive('\n').for_each(|line| collector.push(line));
        let outcome = sample.read(|printouts| printouts.items = damaged(&collector.text, &kept));
        assert!(matches!(outcome, Ok(_) | Err(Error::Compiler(_))));
    }
}
