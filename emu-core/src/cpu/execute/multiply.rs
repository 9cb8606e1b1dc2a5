//! Multiplication and division. The microcode loops over bits, so the time depends on the data.

use super::{NEXT, Outcome};
use crate::cpu::{Bus, Cpu, DataRegister, Operand, Signedness, Size, Vector};

impl Cpu {
    #[inline(always)]
    pub(crate) fn multiply(
        &mut self,
        bus: &mut impl Bus,
        signedness: Signedness,
        by: Operand,
        dn: DataRegister,
    ) -> Outcome {
        let (source, destination) = (self.load(bus, Size::Word, by)?, self.registers[dn]);
        // Unsigned, the loop adds for each 1. Signed, it adds or subtracts where the bits change.
        let (product, additions) = match signedness {
            Signedness::Unsigned => (source * Size::Word.truncate(destination), source),
            Signedness::Signed => (
                Size::Word.sign_extend(source).wrapping_mul(Size::Word.sign_extend(destination)),
                Size::Word.truncate(source ^ source << 1),
            ),
        };
        self.registers[dn] = self.flags.test(Size::Long, product);
        self.finish(bus, 34 + 2 * additions.count_ones());
        NEXT
    }

    #[inline(always)]
    pub(crate) fn divide(
        &mut self,
        bus: &mut impl Bus,
        signedness: Signedness,
        by: Operand,
        dn: DataRegister,
    ) -> Outcome {
        let (divisor, dividend) = (self.load(bus, Size::Word, by)? as u16, self.registers[dn]);
        if divisor == 0 {
            // The manual defines only C. The others come from the last value through the ALU.
            let last = if signedness == Signedness::Unsigned { dividend >> 16 } else { 0 };
            self.flags.test(Size::Word, last);
            return self.raise(bus, 8, Vector::DIVISION_BY_ZERO, self.ahead(2));
        }
        let division = match signedness {
            Signedness::Unsigned => Division::unsigned(dividend, divisor),
            Signedness::Signed => Division::signed(dividend as i32, divisor as i16),
        };
        if let Some((quotient, remainder)) = division.result {
            self.flags.test(Size::Word, quotient.into());
            self.registers[dn] = u32::from(remainder) << 16 | u32::from(quotient);
        } else {
            (self.flags.n, self.flags.z, self.flags.v, self.flags.c) = (true, false, true, false);
        }
        bus.idle(division.delay);
        self.prefetch(bus);
        NEXT
    }
}

struct Division {
    /// The quotient and the remainder, unless the quotient overflows.
    result: Option<(u16, u16)>,
    /// Internal cycles.
    delay: u32,
}

impl Division {
    #[inline]
    fn unsigned(dividend: u32, divisor: u16) -> Self {
        let divisor = u32::from(divisor);
        let Ok(quotient) = u16::try_from(dividend / divisor) else {
            return Self { result: None, delay: 6 };
        };
        // Each quotient bit but the last costs 4 more cycles if it is 0, and 2 more if it is 1,
        // unless the partial remainder's top bit settles it without a comparison.
        let settled = if divisor <= 0x8000 {
            0
        } else {
            (2..=16).filter(|bit| (dividend >> bit) % divisor >= 0x8000).count() as u32
        };
        let ones = (quotient >> 1).count_ones();
        Self {
            result: Some((quotient, (dividend % divisor) as u16)),
            delay: 72 + 4 * (15 - ones) + 2 * (ones - settled),
        }
    }

    /// The chip divides the magnitudes, then fixes the signs.
    #[inline]
    fn signed(dividend: i32, divisor: i16) -> Self {
        let setup = if dividend < 0 { 14 } else { 12 };
        let magnitude = dividend.unsigned_abs() / u32::from(divisor.unsigned_abs());
        let Ok(magnitude) = u16::try_from(magnitude) else {
            return Self { result: None, delay: setup };
        };
        let signs = match (dividend < 0, divisor < 0) {
            (false, false) => 0,
            (_, true) => 2,
            (true, false) => 4,
        };
        let zeroes = 15 - (magnitude >> 1).count_ones();
        let divisor = i32::from(divisor);
        Self {
            result: i16::try_from(dividend / divisor)
                .ok()
                .map(|quotient| (quotient as u16, (dividend % divisor) as u16)),
            delay: setup + 104 + 2 * zeroes + signs,
        }
    }
}
