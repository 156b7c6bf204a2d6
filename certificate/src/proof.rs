//! Checks a proof that some clauses cannot all be true.
//!
//! The proof is LRAT without deletions and RAT steps, in signed LEB128 numbers. A step adds a clause:
//!
//! 1. Its literals in ascending order, each as its distance from the one before, and the first as its
//!    distance from -1. Then 0.
//! 2. The positions of its hints among the clauses so far, each as its signed distance from the one
//!    before, and the first from the new clause's own. Then 0.
//!
//! Once its literals are supposed false, each hint but the last must have one literal left, which is
//! then true, and the last must have none. The last step adds the empty clause.

use crate::circuit::Literal;

/// How many literals may be looked at.
const MOST_WORK: usize = 1 << 28;

pub fn check(given: Vec<Vec<Literal>>, mut proof: &[u8]) -> Result<(), String> {
    // The clauses lie end to end, so that a long proof takes little memory.
    let (mut literals, mut ends) = (Vec::new(), vec![0]);
    for clause in given {
        literals.extend(clause);
        ends.push(literals.len() as u32);
    }
    let count = literals.iter().max().map_or(0, |it| (*it as usize | 1) + 1);
    // For each literal, the latest step in which it was false.
    let (mut false_in, mut work) = (vec![0; count], 0);
    for step in 1_u32.. {
        let fault = |why: &str| format!("step {step} of its proof {why}");
        let mut next = || match leb128::read::signed(&mut proof) {
            Ok(number) => Ok(Some(number).filter(|it| *it != 0)),
            Err(_) => Err(fault("is cut short")),
        };
        let (first, mut literal) = (literals.len(), -1_i64);
        while let Some(distance) = next()? {
            literal = literal.saturating_add(distance);
            let known = usize::try_from(literal)
                .ok()
                .and_then(|it| false_in.get_mut(it));
            *known
                .filter(|_| distance > 0)
                .ok_or_else(|| fault("has an unknown variable"))? = step;
            literals.push(literal as Literal);
        }
        let (mut hint, mut is_contradicted) = (ends.len() as i64 - 1, false);
        while let Some(distance) = next()? {
            hint = hint.saturating_add(distance);
            let bounds = usize::try_from(hint)
                .ok()
                .and_then(|it| ends.get(it..)?.first_chunk());
            let [start, end] = *bounds.ok_or_else(|| fault("has an unknown hint"))?;
            let clause = &literals[start as usize..end as usize];
            work += clause.len();
            let mut left = clause.iter().filter(|it| false_in[**it as usize] != step);
            match (left.next(), left.next()) {
                _ if work > MOST_WORK => return Err(fault("is past the limit of work")),
                (None, _) => is_contradicted = true,
                (Some(only), None) => false_in[*only as usize ^ 1] = step,
                _ => return Err(fault("does not follow")),
            }
        }
        match (is_contradicted, literals.len() == first) {
            (false, _) => return Err(fault("does not follow")),
            (true, true) => break,
            (true, false) => ends.push(literals.len() as u32),
        }
    }
    match proof.is_empty() {
        true => Ok(()),
        false => Err("its proof goes on after its end".to_owned()),
    }
}
