//! Certificates that are changed, and those that are for something else.

use miniz_oxide::deflate::compress_to_vec_zlib;
use orhalt_certificate::format::{Certificate, FORMAT, MAGIC, MOST_CONTENT};

use crate::Sample;

const UNPROVED: &str = "does not prove this policy of this library";

fn repacked(sample: &Sample, witness: &str, proof: &[u8]) -> Sample {
    let content = [witness.as_bytes(), &[0], proof].concat();
    Sample {
        certificate: [MAGIC, &[FORMAT], &compress_to_vec_zlib(&content, 1)].concat(),
        ..sample.clone()
    }
}

/// The bytes of each step: two lists of numbers, which each end with 0.
fn steps(mut proof: &[u8]) -> Vec<&[u8]> {
    let mut steps = Vec::new();
    while !proof.is_empty() {
        let whole = proof;
        for _ in 0..2 {
            while leb128::read::signed(&mut proof).unwrap() != 0 {}
        }
        steps.push(&whole[..whole.len() - proof.len()]);
    }
    steps
}

#[test]
fn a_proof_without_any_one_of_its_steps_is_rejected() {
    let sample = Sample::named("counter");
    let Certificate { witness, proof } = Certificate::read(&sample.certificate).unwrap();
    let steps = steps(&proof);
    assert_eq!(repacked(&sample, &witness, &proof).verdict(), Ok(()));
    assert!(steps.len() > 20);
    for at in 0..steps.len() {
        let rest = [&steps[..at], &steps[at + 1..]].concat().concat();
        repacked(&sample, &witness, &rest).is_rejected(UNPROVED);
    }
}

#[test]
fn a_witness_that_claims_too_much_or_nothing_is_rejected() {
    let sample = Sample::named("counter");
    let Certificate { witness, proof } = Certificate::read(&sample.certificate).unwrap();
    for claim in ["false;", "true;"] {
        let witness = claim.repeat(witness.lines().count());
        // The second says that the formula's last clause is empty, and the third gives no reason.
        for proof in [&proof[..], &[0, 0x7f, 0], &[0, 0]] {
            repacked(&sample, &witness, proof).is_rejected(UNPROVED);
        }
    }
    repacked(&sample, "true;", &proof).is_rejected("does not fit this policy");
}

#[test]
fn a_policy_that_asks_for_more_or_assumes_less_is_rejected() {
    let (counter, lock) = (Sample::named("counter"), Sample::named("lock"));
    (counter.clone().with_policy("i <= max)", "i < max)")).is_rejected(UNPROVED);
    (counter.with_policy("initially min", "initially 7")).is_rejected(UNPROVED);
    (lock.clone().with_policy("fair clients_finish: done;", "")).is_rejected("the certificate");
    (lock.with_policy("F holder == first", "X holder == first")).is_rejected("the certificate");
}

#[test]
fn a_policy_that_binds_a_name_to_something_else_is_rejected() {
    let counter = Sample::named("counter").with_policy("i: i32 at 0", "i: i32 at 4");
    (counter.with_policy("value.v: i32 at 4", "value.v: i32 at 0")).is_rejected(UNPROVED);
    let lock = Sample::named("lock").with_policy("asks = 2, done = 3", "asks = 3, done = 2");
    lock.is_rejected(UNPROVED);
}

#[test]
fn a_certificate_that_is_cut_short_newer_or_too_full_is_refused() {
    let sample = Sample::named("counter");
    for length in 0..sample.certificate.len() {
        let mut cut = sample.clone();
        cut.certificate.truncate(length);
        cut.is_rejected("the certificate");
    }
    let mut newer = sample.clone();
    newer.certificate[MAGIC.len()] = 2;
    newer.is_rejected("has format 2, and this version reads format 1");
    repacked(&sample, "", &vec![0; MOST_CONTENT]).is_rejected("limit of 32 MiB");
}
