//! Shifts, rotations, and instructions on single bits and flags.

use super::{Facts, Phrases, Sequencer, Timing, Value, if_long};
use crate::cpu::meaning::bits::*;
use crate::cpu::{BitOp, Size, SmallNumber};

impl Timing for Shift {
    #[inline(always)]
    fn sequence<S: Sequencer>(self, chip: &mut S) -> Result<(), S::Refusal> {
        let Self { size, to, .. } = self;
        chip.locate(size, to);
        let delay = self.data_delay(chip.execute(self)?);
        chip.finish_rewrite(size, to, 2 + delay + if_long(size, 2));
        Ok(())
    }

    #[inline(always)]
    fn data_delay<V: Value>(self, Facts { source: count, .. }: Facts<V>) -> V {
        if self.to.is_in_memory() { 0.into() } else { count.shifted_left(1_u32) }
    }
}

impl Timing for Swap {
    #[inline(always)]
    fn sequence<S: Sequencer>(self, chip: &mut S) -> Result<(), S::Refusal> {
        chip.execute(self)?;
        chip.prefetch();
        Ok(())
    }
}

impl Timing for Bit {
    #[inline(always)]
    fn sequence<S: Sequencer>(self, chip: &mut S) -> Result<(), S::Refusal> {
        let Self { op, number, to } = self;
        if let SmallNumber::Immediate(_) = number {
            chip.prefetch();
        }
        chip.locate(Size::Byte, to);
        let high_word_delay = self.data_delay(chip.execute(self)?);
        match op {
            BitOp::Test => chip.finish(if to.is_in_memory() { 0 } else { 2 }),
            BitOp::Clear => chip.finish_rewrite(Size::Byte, to, 4 + high_word_delay),
            BitOp::Change | BitOp::Set => chip.finish_rewrite(Size::Byte, to, 2 + high_word_delay),
        }
        Ok(())
    }

    #[inline(always)]
    fn data_delay<V: Value>(self, Facts { source: number, .. }: Facts<V>) -> V {
        let changes_register = self.op != BitOp::Test && !self.to.is_in_memory();
        V::select(number.bit(4_u32) & changes_register.into(), 2_u32, 0_u32)
    }
}

impl Timing for Set {
    #[inline(always)]
    fn sequence<S: Sequencer>(self, chip: &mut S) -> Result<(), S::Refusal> {
        chip.locate(Size::Byte, self.to);
        let delay = self.data_delay(chip.execute(self)?);
        chip.finish_overwrite(Size::Byte, self.to, delay);
        Ok(())
    }

    #[inline(always)]
    fn data_delay<V: Value>(self, facts: Facts<V>) -> V {
        V::select(facts.condition & (!self.to.is_in_memory()).into(), 2_u32, 0_u32)
    }
}

impl Timing for TestAndSet {
    #[inline(always)]
    fn sequence<S: Sequencer>(self, chip: &mut S) -> Result<(), S::Refusal> {
        chip.locate(Size::Byte, self.to);
        chip.execute(self)?;
        if self.to.is_in_memory() {
            // With the read, these are the 10 cycles of one indivisible read-modify-write.
            chip.idle(2);
            chip.write(Size::Byte);
        }
        chip.prefetch();
        Ok(())
    }
}
