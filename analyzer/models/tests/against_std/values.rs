//! Durations and IP addresses.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use crate::outcome::same;
use crate::{net, time};

#[test]
fn durations_agree() {
    let samples = [
        (0, 0),
        (0, 1),
        (1, 999_999_999),
        (7, u32::MAX),
        (u64::MAX / 3, 5),
        (u64::MAX, 999_999_999),
        (u64::MAX, 1_000_000_000),
    ];
    macro_rules! both {
        ($inputs:expr, |$ty:ident| $call:expr) => {
            same!(
                {
                    use time::Duration as $ty;
                    $call
                },
                {
                    use Duration as $ty;
                    $call
                },
                $inputs
            )
        };
    }
    for (secs, nanos) in samples {
        both!(secs, |D| [
            D::from_millis(secs),
            D::from_micros(secs),
            D::from_nanos(secs)
        ]
        .map(|it| it.as_nanos()));
        both!((secs, nanos), |D| {
            let it = D::new(secs, nanos);
            (
                it.as_secs(),
                it.subsec_nanos(),
                it.as_millis(),
                it.as_micros(),
                it.is_zero(),
            )
        });
        for (other, factor) in samples {
            both!((secs, nanos, other, factor), |D| {
                let (a, b) = (D::new(secs, nanos), D::new(other, factor));
                let checked = [
                    a.checked_add(b),
                    a.checked_sub(b),
                    a.checked_mul(factor),
                    a.checked_div(factor),
                ];
                let total = [
                    a.saturating_add(b),
                    a.saturating_sub(b),
                    a.saturating_mul(factor),
                    a.abs_diff(b),
                ];
                (
                    checked.map(|it| it.map(|it| it.as_nanos())),
                    total.map(|it| it.as_nanos()),
                )
            });
        }
    }
}

#[test]
fn addresses_agree() {
    macro_rules! facts {
        ($address:expr; $($name:ident)*) => { ($($address.$name(),)*) };
    }
    for a in 0..=255 {
        for b in [0, 15, 16, 31, 32, 167, 168, 169, 253, 254, 255] {
            let (model, real) = (net::Ipv4Addr::new(a, b, b, a), Ipv4Addr::new(a, b, b, a));
            same!(
                facts!(model; to_bits octets is_loopback is_private is_link_local is_multicast is_broadcast is_unspecified),
                facts!(real; to_bits octets is_loopback is_private is_link_local is_multicast is_broadcast is_unspecified),
                real
            );
            same!(
                model.to_ipv6_mapped().to_bits(),
                real.to_ipv6_mapped().to_bits(),
                real
            );
        }
    }
    for first in [0, 0xfeff, 0xff00] {
        same!(
            facts!(net::Ipv6Addr::new(first, 1, 2, 3, 4, 5, 6, 7); to_bits segments octets is_multicast),
            facts!(Ipv6Addr::new(first, 1, 2, 3, 4, 5, 6, 7); to_bits segments octets is_multicast),
            first
        );
    }
}
