//! Multiplication and division. The microcode loops over bits, so the time depends on the data.

use super::{Facts, Phrases, Sequencer, Timing, Value};
use crate::cpu::meaning::multiply::*;
use crate::cpu::{Signedness, Size};

impl Timing for Multiply {
    #[inline(always)]
    fn sequence<S: Sequencer>(self, chip: &mut S) -> Result<(), S::Refusal> {
        chip.locate(Size::Word, self.by);
        let delay = self.data_delay(chip.execute(self)?);
        chip.finish(34 + delay);
        Ok(())
    }

    #[inline(always)]
    fn data_delay<V: Value>(self, Facts { source: multiplier, .. }: Facts<V>) -> V {
        // Unsigned, the loop adds for each 1. Signed, it adds or subtracts where the bits change.
        let additions = match self.signedness {
            Signedness::Unsigned => multiplier,
            Signedness::Signed => multiplier ^ multiplier.shifted_left(1_u32),
        };
        twice(additions.zero_extended(Size::Word).ones())
    }
}

impl Timing for Divide {
    #[inline(always)]
    fn sequence<S: Sequencer>(self, chip: &mut S) -> Result<(), S::Refusal> {
        chip.locate(Size::Word, self.by);
        let facts = chip.execute(self)?;
        if facts.source == 0 {
            chip.idle(8);
            return Ok(());
        }
        let setup = if self.signedness == Signedness::Signed { 12 } else { 6 };
        let saved = if self.has_usual_time(facts) { 0 } else { twice(settled_bits(facts)) };
        chip.idle(setup + self.data_delay(facts) - saved);
        chip.prefetch();
        Ok(())
    }

    #[inline(always)]
    fn data_delay<V: Value>(self, facts: Facts<V>) -> V {
        let Facts { source: divisor, destination: dividend, .. } = facts;
        match self.signedness {
            Signedness::Unsigned => unsigned_division(dividend, divisor),
            Signedness::Signed => signed_division(dividend, divisor),
        }
    }

    #[inline(always)]
    fn has_usual_time<V: Value>(self, Facts { source: divisor, .. }: Facts<V>) -> V::Flag {
        divisor.is_below(0x8001_u32) | (self.signedness == Signedness::Signed).into()
    }
}

#[inline(always)]
fn twice<V: Value>(value: V) -> V {
    value.shifted_left(1_u32)
}

/// `cycles`, less 2 for each 1 in the quotient but its last bit. An overflow is seen at once.
#[inline(always)]
fn division_loop<V: Value>(dividend: V, divisor: V, cycles: V) -> V {
    let (quotient, _) = dividend.divided_by(divisor, Signedness::Unsigned);
    let saved = twice(quotient.shifted_right(1_u32).ones());
    V::select(quotient.is_below(1_u32 << 16), cycles.minus(saved), 0_u32)
}

#[inline]
fn unsigned_division<V: Value>(dividend: V, divisor: V) -> V {
    division_loop(dividend, divisor, 126.into())
}

/// The bits of a quotient that the partial remainder's top bit settles, without a comparison.
fn settled_bits(Facts { source: divisor, destination: dividend, .. }: Facts) -> u32 {
    let fits = dividend >> 16 < divisor;
    (2..=16).filter(|bit| fits && (dividend >> bit) % divisor >= 0x8000).count() as u32
}

/// The chip divides the magnitudes, then fixes the signs.
#[inline]
fn signed_division<V: Value>(dividend: V, divisor: V) -> V {
    let is_negative = |value: V| value.is_less(0_u32);
    let magnitude = |value: V| V::select(is_negative(value), V::from(0).minus(value), value);
    let negation = V::select(is_negative(dividend), 2_u32, 0_u32);
    let signs = V::select(is_negative(divisor), 2_u32, twice(negation));
    negation.plus(division_loop(magnitude(dividend), magnitude(divisor), signs.plus(134_u32)))
}
