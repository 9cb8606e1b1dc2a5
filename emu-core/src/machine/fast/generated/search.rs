//! The search for hot ops. Ops count their executions anyway, so the handlers do nothing for it.

use std::cmp::Reverse;

use super::plan::HOT;
use crate::machine::Core;
use crate::machine::fast::op::{OpId, Ops};

/// The next search comes when so many instructions have been interpreted for each op in the cache.
const BETWEEN_SEARCHES: u64 = 8;
const LEAST_BETWEEN_SEARCHES: u64 = 10_000;

#[derive(Default)]
pub(super) struct Search {
    /// In interpreted instructions.
    due: u64,
    /// For each op, its executions when it was last found not to pay.
    passed_over_at: Vec<u64>,
}

impl Search {
    #[inline(always)]
    pub fn is_due(&self, interpreted: u64) -> bool {
        interpreted >= self.due
    }

    pub fn put_off(&mut self, core: &Core, interpreted: u64) {
        let ops = core.dispatch.blocks.ids().len() as u64;
        self.due = interpreted + LEAST_BETWEEN_SEARCHES + BETWEEN_SEARCHES * ops;
    }

    /// The ops that a region may be planned from, the hottest first.
    pub fn seeds(&mut self, core: &Core, ops: &Ops) -> Vec<OpId> {
        let ids = core.dispatch.blocks.ids();
        self.passed_over_at.resize(ids.len() + 1, 0);
        let mut seeds = Vec::from_iter(ids.filter(|id| {
            let (executions, then) =
                (ops[id.index()].executions(), self.passed_over_at[id.index()]);
            executions >= HOT && !(then..then + then / 2).contains(&executions)
        }));
        seeds.sort_by_key(|id| Reverse(ops[id.index()].executions()));
        seeds
    }

    /// The op is no seed again until it has run half as often again, or its count has been taken.
    pub fn pass_over(&mut self, ops: &Ops, seed: OpId) {
        self.passed_over_at[seed.index()] = ops[seed.index()].executions();
    }
}
