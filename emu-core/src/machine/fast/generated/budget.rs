//! How much may be compiled. It is reckoned in instructions, so the same run compiles the same code.

use super::plan::Plan;

/// Compiling an op takes about as long as interpreting so many instructions of a 68000. Those of a later
/// chip take twice as long.
const INSTRUCTIONS_FOR_AN_OP: u64 = 16_000;
/// So many ops may be compiled on credit. That takes a third as long as starting the command.
const CREDIT: u64 = 100;

/// The time for compiling is at most twice what interpreting the run so far would have taken. Code that
/// is thrown away counts five times, so a guest that keeps rewriting itself loses two fifths at most.
#[derive(Default)]
pub(super) struct Budget {
    /// In ops.
    spent: u64,
}

impl Budget {
    /// The fast path has run so many `instructions`.
    pub fn allows(&self, plan: &Plan, instructions: u64, is_68000: bool) -> bool {
        let time = if is_68000 { instructions } else { 2 * instructions };
        self.spent + plan.cost() <= CREDIT + 2 * time / INSTRUCTIONS_FOR_AN_OP
    }

    pub fn spend(&mut self, plan: &Plan) {
        self.spent += plan.cost();
    }

    /// Plans of this total `cost` have been thrown away.
    pub fn waste(&mut self, cost: u64) {
        self.spent += 4 * cost;
    }
}
