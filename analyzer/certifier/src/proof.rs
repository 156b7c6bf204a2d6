//! Gets an LRAT proof of the verification condition from CaDiCaL, trims it, and packs the certificate.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};

use cadical_sys::{CaDiCal, Status};
use miniz_oxide::deflate::compress_to_vec_zlib;
use orhalt_certificate::circuit::{Circuit, Literal};
use orhalt_certificate::format::{FORMAT, MAGIC};
use orhalt_certificate::image::Image;
use orhalt_certificate::policy::Witness;
use orhalt_certificate::step::Step;
use orhalt_certificate::{Policy, condition};
use rustc_hash::FxHashMap;

use crate::{Failure, FailureKind, bug, sat};

/// Beyond this the proof would be too large for a certificate.
const TICKS: i32 = 400_000_000;

/// A clause of a proof, under CaDiCaL's numbers.
struct Lemma {
    id: i64,
    literals: Vec<Literal>,
    hints: Vec<i64>,
}

/// `None` if the witness does not fit the library.
pub fn certificate(
    policy: &Policy,
    image: &Image<'_>,
    witness: &str,
) -> Result<Option<Vec<u8>>, Failure> {
    let too_large =
        |what: &str| Failure::new(FailureKind::Undecided, format!("the {what} is too large"));
    let parsed = Witness::parse(witness, policy).map_err(|_| too_large("witness"))?;
    // These are the verifier's very steps, so that the clauses are the same.
    let mut circuit = Circuit::default();
    let step = Step::of_code(&mut circuit, policy, image).map_err(|it| bug(&it))?;
    let violation = condition::violation(&mut circuit, policy, &step, &parsed);
    let clauses = circuit
        .clauses(violation)
        .ok_or_else(|| too_large("verification condition"))?;

    let failure = |it: io::Error| {
        Failure::new(
            FailureKind::Unusable,
            format!("cannot keep the proof in a temporary file: {it}"),
        )
    };
    let (file, mut solver) = (
        tempfile::NamedTempFile::new().map_err(failure)?,
        sat::solver(),
    );
    solver.set("lrat", 1);
    solver.set("binary", 0);
    if !solver.trace_proof2(&file.path().to_string_lossy()) {
        return Err(failure(io::ErrorKind::PermissionDenied.into()));
    }
    give(&mut solver, &clauses).map_err(failure)?;
    solver.limit("ticks", TICKS);
    match solver.solve() {
        Status::SATISFIABLE => return Ok(None),
        Status::UNKNOWN => {
            let help =
                "a policy that rests on a division, or on a product of wide numbers, is beyond it";
            return Err(too_large("proof about the machine code").help(help));
        }
        Status::UNSATISFIABLE => solver.close_proof_trace(false),
    }
    let lemmas = read(file.reopen().map_err(failure)?).map_err(failure)?;
    let proof = packed(&trimmed(lemmas), clauses.len())
        .ok_or_else(|| bug("its proof is not understood"))?;
    let content = [witness.as_bytes(), &[0], &proof].concat();
    Ok(Some(
        [MAGIC, &[FORMAT], &compress_to_vec_zlib(&content, 9)].concat(),
    ))
}

/// Only for clauses from a file does CaDiCaL keep the first numbers free.
fn give(solver: &mut CaDiCal, clauses: &[Vec<Literal>]) -> io::Result<()> {
    let variables = clauses.iter().flatten().max().map_or(0, |it| it / 2 + 1);
    let mut text = format!("p cnf {variables} {}\n", clauses.len());
    for clause in clauses {
        text.extend(clause.iter().map(|it| format!("{} ", sat::dimacs(*it))));
        text.push_str("0\n");
    }
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, text)?;
    (solver.read_dimacs2(&file.path().to_string_lossy(), &mut 0, 1)).map_err(io::Error::other)
}

/// Up to the empty clause, without the deletions.
fn read(file: File) -> io::Result<Vec<Lemma>> {
    let mut lemmas = Vec::new();
    for line in BufReader::new(file).lines() {
        let line = line?;
        let Ok(numbers) = line
            .split(' ')
            .map(str::parse)
            .collect::<Result<Vec<i64>, _>>()
        else {
            continue;
        };
        let mut parts = numbers[1..].split(|it| *it == 0);
        let [literals, hints] = [(); 2].map(|()| parts.next().unwrap_or_default());
        let literal = |it: &i64| 2 * (it.unsigned_abs() as Literal - 1) + Literal::from(*it < 0);
        lemmas.push(Lemma {
            id: numbers[0],
            literals: literals.iter().map(literal).collect(),
            hints: hints.to_vec(),
        });
        if literals.is_empty() {
            break;
        }
    }
    Ok(lemmas)
}

/// Those that the last one needs.
fn trimmed(mut lemmas: Vec<Lemma>) -> Vec<Lemma> {
    let mut needed = rustc_hash::FxHashSet::from_iter(lemmas.last().map(|it| it.id));
    lemmas.reverse();
    lemmas.retain(|lemma| {
        let is_needed = needed.contains(&lemma.id);
        needed.extend(lemma.hints.iter().filter(|_| is_needed));
        is_needed
    });
    lemmas.reverse();
    lemmas
}

/// In the form that `orhalt_certificate::proof` describes.
fn packed(lemmas: &[Lemma], given: usize) -> Option<Vec<u8>> {
    let (mut bytes, given) = (Vec::new(), given as i64);
    let positions = FxHashMap::from_iter(lemmas.iter().map(|it| it.id).zip(given..));
    let position = |id: &i64| {
        positions
            .get(id)
            .copied()
            .or((1..=given).contains(id).then(|| id - 1))
    };
    for (lemma, own) in lemmas.iter().zip(given..) {
        let mut literals = Vec::from_iter(lemma.literals.iter().map(|it| i64::from(*it)));
        literals.sort_unstable();
        let hints: Vec<i64> = lemma.hints.iter().map(position).collect::<Option<_>>()?;
        for (mut last, mut numbers) in [(-1, literals), (own, hints)] {
            numbers.dedup();
            for number in numbers {
                leb128::write::signed(&mut bytes, number - std::mem::replace(&mut last, number))
                    .ok()?;
            }
            bytes.push(0);
        }
    }
    Some(bytes)
}
