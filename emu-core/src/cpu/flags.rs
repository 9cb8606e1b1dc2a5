//! The condition codes.

use super::{Condition, Size};

/// The condition codes, a byte each, so that setting one never has to read the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Flags {
    pub n: bool,
    pub z: bool,
    pub v: bool,
    pub c: bool,
    pub x: bool,
}

impl Flags {
    #[inline]
    pub fn from_bits(bits: u16) -> Self {
        let bit = |number: u16| bits >> number & 1 != 0;
        Self { x: bit(4), n: bit(3), z: bit(2), v: bit(1), c: bit(0) }
    }

    #[inline]
    pub fn bits(self) -> u16 {
        [self.x, self.n, self.z, self.v, self.c]
            .into_iter()
            .fold(0, |bits, flag| bits << 1 | u16::from(flag))
    }

    /// Sets N and Z from `value`.
    #[inline(always)]
    pub fn set_nz(&mut self, size: Size, value: u32) {
        self.n = size.is_negative(value);
        self.z = size.truncate(value) == 0;
    }

    /// Sets N and Z from `value` and clears V and C, as moves and logic do.
    #[inline(always)]
    pub fn test(&mut self, size: Size, value: u32) -> u32 {
        self.set_nz(size, value);
        self.v = false;
        self.c = false;
        value
    }

    #[inline(always)]
    pub fn satisfy(&self, condition: Condition) -> bool {
        match condition {
            Condition::True => true,
            Condition::False => false,
            Condition::Higher => !(self.c | self.z),
            Condition::LowerOrSame => self.c | self.z,
            Condition::CarryClear => !self.c,
            Condition::CarrySet => self.c,
            Condition::NotEqual => !self.z,
            Condition::Equal => self.z,
            Condition::OverflowClear => !self.v,
            Condition::OverflowSet => self.v,
            Condition::Plus => !self.n,
            Condition::Minus => self.n,
            Condition::GreaterOrEqual => self.n == self.v,
            Condition::Less => self.n != self.v,
            Condition::Greater => !self.z & (self.n == self.v),
            Condition::LessOrEqual => self.z | (self.n != self.v),
        }
    }
}
