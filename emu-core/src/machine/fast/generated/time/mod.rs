//! The time of a path, and the counts of its instructions.
//!
//! The word that is carried from stretch to stretch has the time that is left in its high half. A
//! stretch starts only if its longest path fits in that, so no instruction begins at a deadline or
//! later. The low half is the timekeeper's own.

mod lines;
mod scripts;

use std::ops::Range;

use host_code::{Block, Flag, Word};

pub(super) use lines::Lines;
pub(super) use scripts::Scripts;

use super::executor::Effects;
use super::state::State;
use crate::cpu::m68020::Pipeline;
use crate::cpu::meaning::{Facts, Value};
use crate::cpu::{Flow, Instruction};
use crate::machine::Core;
use crate::machine::counts::Counts;
use crate::{Address, Counters, Cycles};

/// The most time that is carried. Every count of so long a run fits in 16 bits.
const LONGEST_RUN: u64 = 30_000;
const TIME_SHIFT: u32 = 16;
const OWN_HALF: u32 = 0xFFFF;

#[inline(always)]
pub(super) fn has_time_for<V: Value>(carried: V, time: u32) -> V::Flag {
    !carried.is_below(time.min(OWN_HALF) << TIME_SHIFT)
}

/// How an instruction of a path passes control on.
#[derive(Clone, Copy)]
pub(super) enum Ending<'a> {
    Straight,
    /// A `DBcc` goes straight on because its condition holds, and not because its count has run out.
    ConditionMet,
    Branch(Address),
    Jump(Flow, Word<'a>),
}

/// One instruction of a path.
#[derive(Clone)]
pub(super) struct Passage<'a> {
    pub instruction: Instruction,
    pub at: Address,
    pub next: Address,
    pub effects: Effects<'a>,
    pub ending: Ending<'a>,
}

impl Passage<'_> {
    /// Facts that would make the instruction end as it does here, with no exception.
    fn typical_facts(&self) -> Facts {
        use Instruction::*;
        let (condition, count) = match (self.instruction, self.ending) {
            (Branch(..), Ending::Branch(_)) | (Set(..), _) | (_, Ending::ConditionMet) => (true, 0),
            (_, Ending::Branch(_)) => (false, 1),
            _ => (false, 0),
        };
        Facts { condition, source: 1, destination: count }
    }

    fn is_branch(&self) -> bool {
        matches!(self.ending, Ending::Branch(_))
    }
}

/// One kind of CPU's way to charge for a path. It opens numbered *accounts* for each.
pub(super) trait Timekeeper: Sized {
    const IS_68000: bool;

    /// What it needs for the length of a session.
    type Run;

    /// None if it cannot keep this machine's time.
    fn new(core: &Core) -> Option<Self>;

    /// The stretch gives up unless this is set.
    fn has_usual_time<'a>(_: Instruction, _: Facts<Word<'a>>) -> Flag<'a> {
        true.into()
    }

    /// Emits the code at a path's exit. Gives the word to carry on, and the most that the path can take.
    fn charge<'a>(
        &mut self,
        block: &'a Block,
        state: &mut State,
        path: &[Passage<'a>],
    ) -> (Word<'a>, u32);

    /// How many accounts it has opened.
    fn accounts(&self) -> usize;

    /// Whether a path has found no room. Its code must not run, and the cache must be emptied.
    fn has_overflowed(&self) -> bool {
        false
    }

    /// Moves what these accounts have counted into `counts`.
    fn collect(&mut self, state: &mut State, accounts: Range<usize>, counts: &mut Option<Counts>);

    /// Starts a session, and gives the word to carry in.
    fn begin(&mut self, core: &mut Core, state: &mut State, deadline: Cycles) -> (Self::Run, u32);

    /// The code has returned. Gives the word to carry back in.
    #[inline(always)]
    fn catch_up(
        &mut self,
        _: &mut Self::Run,
        _: (&mut Pipeline, &mut Counters),
        _: &State,
        _: &mut Option<Counts>,
        carried: u32,
    ) -> u32 {
        carried
    }

    /// Brings the machine's `counters` up to date, unless catching up has.
    #[inline(always)]
    fn update_counters(_: &Self::Run, _: &State, _carried: u32, _counters: &mut Counters) {}

    /// Ends a session, once the counters are up to date.
    #[inline(always)]
    fn end(_: Self::Run, _: &mut Core) {}
}
