//! The order of the 68000's bus cycles and internal delays, for each form of instruction.
//!
//! No table holds an instruction's time: it is the sum of these steps, with the wait states that
//! each meets. Extension words are already decoded, so consuming one is just a prefetch at the
//! moment when the chip refills its queue.

mod arithmetic;
mod bits;
mod control;
mod movement;
mod multiply;
mod system;

use crate::cpu::meaning::{Facts, Meaning, Value};
use crate::cpu::{Operand, Size};

/// A form of instruction, as the 68000 carries it out.
pub trait Timing: Copy {
    /// Takes `chip` through the instruction's steps, one of which executes its meaning.
    fn sequence<S: Sequencer>(self, chip: &mut S) -> Result<(), S::Refusal>;

    /// The part of its last internal delay that depends on its data, up to [`LONGEST_DATA_DELAY`].
    /// Generated code works this out, and has the other steps as constants.
    #[inline(always)]
    fn data_delay<V: Value>(self, _: Facts<V>) -> V {
        0.into()
    }

    /// False for rare data that changes the time in some other way too.
    #[inline(always)]
    fn has_usual_time<V: Value>(self, _: Facts<V>) -> V::Flag {
        true.into()
    }
}

/// That of `DIVS`, in cycles.
pub const LONGEST_DATA_DELAY: u32 = 140;

/// What takes the steps, or only counts them.
pub trait Sequencer {
    type Refusal;

    /// Executes the meaning. Its reads, and all the transfers of a series, are made now and back to
    /// back. Its write and its jump wait for their own steps.
    fn execute(&mut self, form: impl Meaning) -> Result<Facts, Self::Refusal>;

    /// Makes [`execute`](Self::execute) transfer the low word of each long first.
    fn put_low_words_first(&mut self);

    /// Internal cycles.
    fn idle(&mut self, cycles: u32);

    /// Moves the queue on by one word.
    fn prefetch(&mut self);

    /// Fetches the first word at the target of the jump or branch. A prefetch fills the queue.
    fn fetch_target(&mut self);

    /// Likewise, for the next instruction.
    fn fetch_next(&mut self);

    /// Reads `offset` bytes into what the meaning has claimed, and throws the value away.
    fn discard_read(&mut self, size: Size, offset: u32);

    /// One bus cycle of the meaning's write.
    fn write_part(&mut self, part: Part);
}

/// What one bus cycle writes.
#[derive(Clone, Copy)]
pub enum Part {
    Byte,
    Word,
    HighWord,
    LowWord,
}

/// The runs of steps that many instructions share.
trait Phrases: Sequencer {
    /// Calculates where an operand is, consuming its extension words.
    #[inline(always)]
    fn locate(&mut self, size: Size, operand: Operand) {
        use Operand::*;
        if let PreDecrement(_) | Indexed(..) | RelativeIndexed(..) = operand {
            self.idle(2);
        }
        if let Data(_) | Address(_) | Indirect(_) | PostIncrement(_) | PreDecrement(_) = operand {
            return;
        }
        self.prefetch();
        if let (AbsoluteLong(_), _) | (Immediate(_), Size::Long) = (operand, size) {
            self.prefetch();
        }
    }

    /// Writes the result. A long goes high word first.
    #[inline(always)]
    fn write(&mut self, size: Size) {
        match size {
            Size::Byte => self.write_part(Part::Byte),
            Size::Word => self.write_part(Part::Word),
            Size::Long => {
                self.write_part(Part::HighWord);
                self.write_part(Part::LowWord);
            }
        }
    }

    /// Writes the result. A long goes low word first.
    #[inline(always)]
    fn write_downwards(&mut self, size: Size) {
        if size == Size::Long {
            self.write_part(Part::LowWord);
            self.write_part(Part::HighWord);
        } else {
            self.write(size);
        }
    }

    /// Ends an instruction with its last prefetch and `delay` internal cycles.
    #[inline(always)]
    fn finish(&mut self, delay: u32) {
        self.prefetch();
        if delay > 0 {
            self.idle(delay);
        }
    }

    /// Ends an instruction that rewrites `operand`. A register takes a delay in place of the write.
    #[inline(always)]
    fn finish_rewrite(&mut self, size: Size, operand: Operand, register_delay: u32) {
        if operand.is_in_memory() {
            self.prefetch();
            self.write_downwards(size);
        } else {
            self.finish(register_delay);
        }
    }

    /// Ends an instruction that only writes `operand`. The chip reads it all the same.
    #[inline(always)]
    fn finish_overwrite(&mut self, size: Size, operand: Operand, register_delay: u32) {
        if operand.is_in_memory() {
            self.discard_read(size, 0);
        }
        self.finish_rewrite(size, operand, register_delay);
    }

    /// Fills the queue from the target.
    #[inline(always)]
    fn jump(&mut self) {
        self.fetch_target();
        self.prefetch();
    }

    /// Fills the queue afresh from the next instruction.
    #[inline(always)]
    fn refill(&mut self) {
        self.fetch_next();
        self.prefetch();
    }
}

impl<S: Sequencer> Phrases for S {}

/// The ALU is 16 bits wide, so a long result in a register takes `cycles` more.
#[inline(always)]
fn if_long(size: Size, cycles: u32) -> u32 {
    if size == Size::Long { cycles } else { 0 }
}
