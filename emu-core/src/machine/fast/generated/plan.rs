//! Which ops to compile together, and where their stretches begin.

use std::collections::{BTreeSet, VecDeque};

use super::executor::can_translate;
use crate::machine::Core;
use crate::machine::fast::blocks::{Blocks, never_falls_through};
use crate::machine::fast::op::{OpId, Ops};

/// Cranelift's time grows faster than the size of a function.
const MOST_OPS: usize = 256;
/// A region takes in the ops that have run at least this fraction as often as its first.
const COLDEST: u64 = 32;
/// A stretch that falls into one this short takes a copy of it, which saves an exit.
const LONGEST_REPEATED: usize = 4;
/// What a function costs to compile besides its ops, in ops.
const FIXED_COST: u64 = 8;
/// How often a region's ops must have run, on average. Code that gets so far mostly goes much further.
pub(super) const HOT: u64 = 2_000;

/// Leaving generated code and coming back takes about as long as interpreting so many ops.
fn shortest_useful_run(is_68000: bool) -> u64 {
    if is_68000 { 16 } else { 10 }
}

/// The stretches of a region. Each has ops that follow one another in a block.
pub(super) struct Plan {
    pub stretches: Vec<Vec<OpId>>,
}

impl Plan {
    /// The region around `seed`, if control often lands there and the region is hot as a whole.
    pub fn if_it_pays(core: &Core, ops: &Ops, seed: OpId) -> Option<Self> {
        let survey = Survey { core, blocks: &core.dispatch.blocks, ops };
        if !survey.is_candidate(seed) || !survey.is_often_landed_on(seed) {
            return None;
        }
        let (region, interruptions) = survey.region(seed, survey.executions(seed) / COLDEST);
        let executions: u64 = region.iter().map(|&id| survey.executions(id)).sum();
        let pays = executions >= HOT * (region.len() as u64 + FIXED_COST)
            && executions >= interruptions * shortest_useful_run(core.cpu.is_68000());
        pays.then(|| survey.cut(&region))
    }

    /// All that can be reached from `seed`.
    #[cold]
    pub fn at_any_price(core: &Core, ops: &Ops, seed: OpId) -> Option<Self> {
        let survey = Survey { core, blocks: &core.dispatch.blocks, ops };
        survey.is_candidate(seed).then(|| survey.cut(&survey.region(seed, 0).0))
    }

    /// What compiling it costs, in ops.
    pub fn cost(&self) -> u64 {
        self.ops().count() as u64 + FIXED_COST
    }

    pub fn ops(&self) -> impl Iterator<Item = OpId> {
        self.stretches.iter().flatten().copied()
    }
}

/// What the ops' counts say of the flow of control.
struct Survey<'a> {
    core: &'a Core,
    blocks: &'a Blocks,
    ops: &'a Ops,
}

impl Survey<'_> {
    fn executions(&self, id: OpId) -> u64 {
        self.ops[id.index()].executions()
    }

    fn is_compilable(&self, id: OpId) -> bool {
        !self.blocks.is_barred(id) && can_translate(*self.blocks.instruction(id), self.core)
    }

    fn is_candidate(&self, id: OpId) -> bool {
        !self.ops[id.index()].is_compiled() && self.is_compilable(id)
    }

    /// How often control has gone straight on from an op, or come back to the next.
    fn continuations(&self, id: OpId) -> u64 {
        self.executions(id) - self.ops[id.index()].branches()
    }

    /// Whether control often comes to it other than straight from a compilable op.
    fn is_often_landed_on(&self, id: OpId) -> bool {
        let previous = OpId::new(id.index() as u16 - 1);
        let straight = if self.is_compilable(previous) { self.continuations(previous) } else { 0 };
        self.executions(id).saturating_sub(straight) > self.executions(id) / COLDEST
    }

    fn next(&self, id: OpId) -> Option<OpId> {
        self.blocks.find(self.ops[id.index() + 1].address)
    }

    fn branch_target(&self, id: OpId) -> Option<OpId> {
        let instruction = self.blocks.instruction(id);
        let target = instruction.target().filter(|it| !it.is_odd() && !instruction.is_call())?;
        self.blocks.find(target)
    }

    /// The candidates that can be reached from `seed` through ops that have run at least so often. With
    /// them comes how often control has had to leave them for an op that cannot be compiled.
    fn region(&self, seed: OpId, least: u64) -> (BTreeSet<OpId>, u64) {
        let (mut region, mut interruptions) = (BTreeSet::new(), 0);
        let (mut seen, mut queue) = (BTreeSet::from([seed]), VecDeque::from([seed]));
        while let Some(id) = queue.pop_front().filter(|_| region.len() < MOST_OPS) {
            let is_compilable = self.is_compilable(id);
            let goes_on = self.continuations(id) >= least;
            let next = self.next(id).filter(|_| goes_on);
            let target =
                self.branch_target(id).filter(|_| self.ops[id.index()].branches() >= least);
            if is_compilable {
                region.insert(id);
                if next.is_some_and(|next| !self.is_compilable(next)) {
                    interruptions += self.continuations(id);
                }
            }
            let instruction = *self.blocks.instruction(id);
            let next = next.filter(|_| instruction.is_call() || !never_falls_through(instruction));
            for successor in next.into_iter().chain(target) {
                if !self.ops[successor.index()].is_compiled()
                    && self.executions(successor) >= least
                    && seen.insert(successor)
                {
                    queue.push_back(successor);
                }
            }
        }
        (region, interruptions)
    }

    fn cut(&self, region: &BTreeSet<OpId>) -> Plan {
        let targets: BTreeSet<_> = region.iter().filter_map(|&id| self.branch_target(id)).collect();
        let in_order = Vec::from_iter(region.iter().copied());
        let stretches = in_order.chunk_by(|&previous, &id| {
            previous.next() == id && !targets.contains(&id) && !self.is_often_landed_on(id)
        });
        let mut stretches = Vec::from_iter(stretches.map(Vec::from));
        // The test at the foot of a loop is often where control enters it too.
        for number in (1..stretches.len()).rev() {
            if let [.., earlier, tail] = &mut stretches[..=number]
                && tail.len() <= LONGEST_REPEATED
                && earlier.last().is_some_and(|last| last.next() == tail[0])
            {
                earlier.extend(&*tail);
            }
        }
        Plan { stretches }
    }
}
