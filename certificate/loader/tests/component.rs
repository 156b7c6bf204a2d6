//! Loading and running the verifier's samples, as they are and with a byte changed.

#![cfg(all(target_arch = "x86_64", unix))]

use std::fs;

use fastrand::Rng;
use miniz_oxide::{deflate, inflate};
use orhalt_certificate::format::MAGIC;
use orhalt_certificate::image::Image;
use orhalt_loader::{Component, Error, Policy};

fn sample(name: &str) -> (Vec<u8>, Vec<u8>, Policy) {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/samples");
    let read = |extension| fs::read(format!("{samples}/{name}.{extension}")).unwrap();
    let policy = Policy::parse(str::from_utf8(&read("policy")).unwrap()).unwrap();
    (read("so"), read("cert"), policy)
}

#[test]
fn the_bytes_that_were_verified_are_those_that_run() {
    let (mut library, certificate, policy) = sample("counter");
    let mut counter = Component::load(&library, &certificate, &policy).unwrap();
    library.fill(0xcc);
    let counts = [(); 8].map(|()| {
        counter.step(Some("incr"), &[]).unwrap();
        assert_eq!(counter.get("phase"), counter.get("incrementing"));
        counter.step(None, &[]).unwrap();
        counter.step(Some("value_taken"), &[]).unwrap();
        counter.get("i").unwrap()
    });
    assert_eq!(counts, [1, 2, 3, 4, 5, 6, 0, 1]);
    assert_eq!(counter.get("j"), None);
    for (event, inputs) in [
        (Some("decr"), &[][..]),
        (None, &[("i", 9)]),
        (None, &[("event", 9)]),
    ] {
        assert!(matches!(
            counter.step(event, inputs),
            Err(Error::UnknownName(_))
        ));
    }
    let changed = Component::load(&library, &certificate, &policy);
    assert!(matches!(changed, Err(Error::Rejected(_))));
}

fn run_counter(counter: &mut Component, random: &mut Rng) {
    for _ in 0..500 {
        let event = random.choice([None, Some("incr"), Some("value_taken")]);
        counter.step(event.unwrap(), &[]).unwrap();
        assert!((0..=6).contains(&counter.get("i").unwrap()));
    }
}

fn run_lock(lock: &mut Component, random: &mut Rng) {
    // For each client that waits, how often another has finished since it asked.
    let (mut is_taken, mut waits) = (false, [None; 2]);
    for _ in 0..500 {
        let at = random.usize(..4);
        lock.step(
            [Some("first_asks"), Some("second_asks"), Some("done"), None][at],
            &[],
        )
        .unwrap();
        for (event, needs) in [("take", false), ("release", true)] {
            if lock.get(event) == Some(1) {
                assert_eq!(std::mem::replace(&mut is_taken, !needs), needs);
            }
        }
        for (client, wait) in waits.iter_mut().enumerate() {
            let is_served = lock.get("holder") == Some(client as i128 + 1);
            let longer = wait.map(|it| it + usize::from(at == 2));
            *wait = longer
                .or((at == client).then_some(0))
                .filter(|_| !is_served);
            assert!(*wait <= Some(0));
        }
    }
}

fn change(bytes: &mut [u8], random: &mut Rng) {
    bytes[random.usize(..bytes.len())] ^= match random.bool() {
        true => 1 << random.u8(..8),
        false => random.u8(1..),
    };
}

#[test]
fn a_changed_byte_is_rejected_or_still_meets_the_policy() {
    let samples = [
        ("counter", run_counter as fn(&mut Component, &mut Rng)),
        ("lock", run_lock),
    ];
    let samples = samples.map(|(name, run)| (sample(name), run));
    let mut accepted = 0;
    for seed in 0..1000 {
        let ((library, certificate, policy), run) = &samples[seed % 2];
        let (mut changed, mut certificate) = (library.clone(), certificate.clone());
        let random = &mut Rng::with_seed(seed as u64);
        match seed / 2 % 10 {
            0..6 => {
                let image = Image::read(library, &policy.function).unwrap();
                let (_, code) = image.at(image.entry).unwrap();
                let start = code.as_ptr().addr() - library.as_ptr().addr();
                change(&mut changed[start..][..code.len()], random);
            }
            6 => change(&mut certificate, random),
            // A checksum would hide these from the checker.
            _ => {
                let stream = certificate.split_off(MAGIC.len() + 1);
                let mut content = inflate::decompress_to_vec_zlib(&stream).unwrap();
                change(&mut content, random);
                certificate.extend(deflate::compress_to_vec_zlib(&content, 1));
            }
        }
        if let Ok(mut component) = Component::load(&changed, &certificate, policy) {
            run(&mut component, random);
            accepted += 1;
        }
    }
    println!("{accepted} were accepted");
    assert!((1..500).contains(&accepted), "{accepted}");
}
