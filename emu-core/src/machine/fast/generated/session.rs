//! A session goes from one region to the next, across calls and returns, until something needs the
//! machine itself. Only then are the CPU and the counters brought up to date.

use super::regions::Regions;
use super::state;
use super::time::{Timekeeper, has_time_for};
use crate::machine::Core;
use crate::machine::counts::Counts;
use crate::machine::fast::Pause;
use crate::machine::fast::handlers::Handler;
use crate::machine::fast::op::{OpId, Ops};
use crate::machine::plugins::Plugins;
use crate::machine::polling::{LoopGaps, closes_loop};
use crate::{Address, Counters, Cycles, Transfer, TransferKind};

/// A stretch is left to the interpreter if it refuses this often, with fewer than so many instructions
/// from one refusal to the next.
const MOST_REFUSALS: u32 = 200;
const BETWEEN_REFUSALS: u64 = 200;

/// Why a region's code has returned.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    /// The stretch with this number has done nothing.
    GiveUp { stretch: u32 },
    /// Control has gone straight on, out of the region.
    Straight { to: Address },
    /// The branch has not been offered to the plugins, nor counted as a pass of its loop.
    Branch { op: OpId, to: Address },
    /// The target is in the state.
    Transfer { kind: TransferKind, from: Address, next: Address },
}

/// A stretch has given up, and the interpreter is to go on with its first op.
pub(super) struct Handover {
    pub op: OpId,
    pub handler: Handler,
    /// False if it has only run out of time.
    pub is_refusal: bool,
}

impl<T: Timekeeper> Regions<T> {
    #[inline(always)]
    pub fn run_session(
        &mut self,
        core: &mut Core,
        ops: &mut Ops,
        plugins: &mut Plugins,
        counts: &mut Option<Counts>,
        first: OpId,
        deadline: Cycles,
    ) -> Option<Handover> {
        let mut stretch = self.stretch_at(ops[first.index()].address).expect("the op is compiled");
        self.state.copy_from(&core.cpu);
        let (mut run, mut carried) = self.time.begin(core, &mut self.state, deadline);
        let Core { cpu, board, loop_gaps, dispatch, .. } = core;
        let (mut memories, counters) = (board.memory.lend(), &mut board.counters);
        let mut quitter = None;
        let pc = loop {
            let lent = self.state.lend(&mut memories, loop_gaps);
            let (exit, carried_out) = self.cache.call(stretch, carried, lent);
            let clock = (&mut cpu.pipeline, &mut *counters);
            carried = self.time.catch_up(&mut run, clock, &self.state, counts, carried_out);
            let to = match self.exits[exit as usize] {
                Exit::Transfer { kind, from, next } => {
                    let to = cpu.address(self.state.get(state::PC));
                    let sp = cpu.address(self.state.get(state::SP));
                    let transfer = Transfer { kind, from, to, sp };
                    T::update_counters(&run, &self.state, carried, counters);
                    if !offer(plugins, loop_gaps, transfer, next, counters) {
                        dispatch.pause = Pause::Transfer(kind, from);
                        break to;
                    }
                    to
                }
                Exit::Straight { to } => to,
                Exit::Branch { op: id, to } => {
                    let op = &ops[id.index()];
                    if !(op.is_unwanted() && (to > op.address || loop_gaps.skips_pass(op.address)))
                    {
                        dispatch.pause = Pause::Branch(id);
                        break to;
                    }
                    to
                }
                Exit::GiveUp { stretch } => {
                    quitter = Some((stretch as usize, carried_out));
                    break ops[self.stretches[stretch as usize].ops[0].index()].address;
                }
            };
            match self.stretch_at(to) {
                Some(next) => stretch = next,
                None => break to,
            }
        };
        T::update_counters(&run, &self.state, carried, &mut core.board.counters);
        T::end(run, core);
        self.state.copy_to(&mut core.cpu);
        core.cpu.move_pc(pc);
        quitter.map(|(number, carried)| self.hand_over(core, ops, counts, number, carried))
    }

    /// The stretch with this `number` has given up.
    #[inline(never)]
    fn hand_over(
        &mut self,
        core: &mut Core,
        ops: &mut Ops,
        counts: &mut Option<Counts>,
        number: usize,
        carried: u32,
    ) -> Handover {
        let stretch = &mut self.stretches[number];
        let is_refusal = has_time_for(carried, stretch.longest);
        let handover = Handover { op: stretch.ops[0], handler: stretch.handler, is_refusal };
        let (refusals, since) = &mut stretch.refusals;
        *refusals += u32::from(is_refusal);
        if *refusals == MOST_REFUSALS {
            let now = core.board.counters.instructions;
            let is_hopeless = now - *since < u64::from(MOST_REFUSALS) * BETWEEN_REFUSALS;
            stretch.refusals = (0, now);
            if is_hopeless {
                self.bar(core, ops, counts, number);
            }
        }
        handover
    }
}

/// False if the transfer needs the machine, and nothing has been done about it.
#[inline(always)]
fn offer(
    plugins: &mut Plugins,
    gaps: &mut LoopGaps,
    transfer: Transfer,
    next: Address,
    counters: &Counters,
) -> bool {
    let Transfer { kind, from, to, .. } = transfer;
    if !closes_loop(kind, from, to) {
        return plugins.try_transfer(transfer, next, counters);
    }
    !gaps.is_trial_due(from)
        && plugins.try_transfer(transfer, next, counters)
        && gaps.skips_pass(from)
}
