//! IP addresses, as numbers.

use core::net::AddrParseError;

use crate::convert::From;
use crate::model::{Wide, add, arbitrary, exact, shift_left, wide};
use crate::ops::{BitAnd, BitOr, Not};
use crate::str::FromStr;
use crate::support::bits::two_to;
use crate::support::ordered_by_rank;

#[derive(Clone, Copy)]
pub struct Ipv4Addr {
    bits: u32,
}

#[derive(Clone, Copy)]
pub struct Ipv6Addr {
    bits: u128,
}

#[derive(Clone, Copy)]
pub enum IpAddr {
    V4(Ipv4Addr),
    V6(Ipv6Addr),
}

macro_rules! addresses {
    ($($name:ident $variant:ident $bits:ident $count:literal $constructor:literal;)*) => {$(
        impl $name {
            const CONSTRUCTOR: &str = $constructor;

            pub fn BITS() -> u32 {
                8 * $count
            }

            pub fn UNSPECIFIED() -> Self {
                Self { bits: 0 }
            }

            pub fn from_bits(bits: $bits) -> Self {
                Self { bits }
            }

            pub fn to_bits(self) -> $bits {
                self.bits
            }

            pub fn octets(&self) -> [u8; $count] {
                self.bits.to_be_bytes()
            }

            pub fn is_unspecified(&self) -> bool {
                self.bits == 0
            }

            fn rank(&self) -> Wide {
                wide(self.bits)
            }
        }

        ordered_by_rank!([] $name);

        impl From<$bits> for $name {
            fn from(bits: $bits) -> Self {
                Self { bits }
            }
        }

        impl From<$name> for $bits {
            fn from(address: $name) -> Self {
                address.bits
            }
        }

        impl From<[u8; $count]> for $name {
            fn from(octets: [u8; $count]) -> Self {
                Self { bits: $bits::from_be_bytes(octets) }
            }
        }

        impl From<$name> for IpAddr {
            fn from(address: $name) -> Self {
                Self::$variant(address)
            }
        }

        impl BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self { bits: self.bits & other.bits }
            }
        }

        impl BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self { bits: self.bits | other.bits }
            }
        }

        impl Not for $name {
            type Output = Self;

            fn not(self) -> Self {
                Self { bits: !self.bits }
            }
        }

        impl FromStr for $name {
            type Err = AddrParseError;

            fn from_str(_text: &str) -> Result<Self, AddrParseError> {
                arbitrary()
            }
        }
    )*};
}

addresses! {
    Ipv4Addr V4 u32 4 "Ipv4Addr::new({octets})";
    Ipv6Addr V6 u128 16 "Ipv6Addr::from_bits({0})";
}

impl Ipv4Addr {
    pub fn LOCALHOST() -> Self {
        Self { bits: 0x7f00_0001 }
    }

    pub fn BROADCAST() -> Self {
        Self { bits: u32::MAX }
    }

    pub fn new(a: u8, b: u8, c: u8, d: u8) -> Self {
        Self {
            bits: u32::from_be_bytes([a, b, c, d]),
        }
    }

    pub fn is_loopback(&self) -> bool {
        matches!(self.bits, 0x7f00_0000..=0x7fff_ffff)
    }

    pub fn is_private(&self) -> bool {
        matches!(self.bits, 0x0a00_0000..=0x0aff_ffff | 0xac10_0000..=0xac1f_ffff | 0xc0a8_0000..=0xc0a8_ffff)
    }

    pub fn is_link_local(&self) -> bool {
        matches!(self.bits, 0xa9fe_0000..=0xa9fe_ffff)
    }

    pub fn is_multicast(&self) -> bool {
        matches!(self.bits, 0xe000_0000..=0xefff_ffff)
    }

    pub fn is_broadcast(&self) -> bool {
        self.bits == u32::MAX
    }

    pub fn to_ipv6_mapped(&self) -> Ipv6Addr {
        Ipv6Addr {
            bits: 0xffff_0000_0000 + self.bits as u128,
        }
    }
}

impl Ipv6Addr {
    pub fn LOCALHOST() -> Self {
        Self { bits: 1 }
    }

    pub fn new(a: u16, b: u16, c: u16, d: u16, e: u16, f: u16, g: u16, h: u16) -> Self {
        let join = |high: Wide, low: u16| add(shift_left(high, wide(16)), wide(low));
        let high = join(join(join(wide(a), b), c), d);
        Self {
            bits: exact(join(join(join(join(high, e), f), g), h)),
        }
    }

    pub fn segments(&self) -> [u16; 8] {
        let at = |shift: u32| (self.bits >> shift) as u16;
        [
            at(112),
            at(96),
            at(80),
            at(64),
            at(48),
            at(32),
            at(16),
            at(0),
        ]
    }

    pub fn is_loopback(&self) -> bool {
        self.bits == 1
    }

    pub fn is_multicast(&self) -> bool {
        self.bits >> 120 == 0xff
    }

    pub fn to_ipv4_mapped(&self) -> Option<Ipv4Addr> {
        if self.bits >> 32 == 0xffff {
            Some(Ipv4Addr {
                bits: self.bits as u32,
            })
        } else {
            None
        }
    }
}

impl From<[u16; 8]> for Ipv6Addr {
    fn from([a, b, c, d, e, f, g, h]: [u16; 8]) -> Self {
        Self::new(a, b, c, d, e, f, g, h)
    }
}

impl IpAddr {
    pub fn is_ipv4(&self) -> bool {
        matches!(self, Self::V4(_))
    }

    pub fn is_ipv6(&self) -> bool {
        matches!(self, Self::V6(_))
    }

    pub fn is_unspecified(&self) -> bool {
        match self {
            Self::V4(address) => address.is_unspecified(),
            Self::V6(address) => address.is_unspecified(),
        }
    }

    pub fn is_loopback(&self) -> bool {
        match self {
            Self::V4(address) => address.is_loopback(),
            Self::V6(address) => address.is_loopback(),
        }
    }

    pub fn is_multicast(&self) -> bool {
        match self {
            Self::V4(address) => address.is_multicast(),
            Self::V6(address) => address.is_multicast(),
        }
    }

    fn rank(&self) -> Wide {
        match self {
            Self::V4(address) => address.rank(),
            Self::V6(address) => add(two_to(32), address.rank()),
        }
    }
}

ordered_by_rank!([] IpAddr);

impl FromStr for IpAddr {
    type Err = AddrParseError;

    fn from_str(_text: &str) -> Result<Self, AddrParseError> {
        arbitrary()
    }
}
