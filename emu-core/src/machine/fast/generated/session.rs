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
    /// A call, a return or a jump. Its target is in the state.
    Transfer {
        kind: TransferKind,
        from: Address,
        next: Address,
    },
    Other(OtherExit),
}

#[derive(Clone, Copy)]
pub(super) enum OtherExit {
    /// The stretch with this number, which starts `at` this address, has done nothing.
    GiveUp { stretch: u32, at: Address },
    /// Control has gone straight on, out of the region.
    Straight { to: Address },
    /// The branch has not been offered to the plugins, nor counted as a pass of its loop.
    Branch { op: OpId, to: Address },
}

/// Why a session ends.
enum End {
    Pause(Pause),
    GiveUp { stretch: usize },
}

impl OtherExit {
    /// Where control is, and whether the session must end there. This stands apart so that a transfer
    /// takes one test, and no table of jumps.
    #[inline(never)]
    fn follow(self, ops: &Ops, gaps: &mut LoopGaps) -> (Address, Option<End>) {
        match self {
            Self::GiveUp { stretch, at } => (at, Some(End::GiveUp { stretch: stretch as usize })),
            Self::Straight { to } => (to, None),
            Self::Branch { op: id, to } => {
                let op = &ops[id.index()];
                let goes_on = op.is_unwanted() && (to > op.address || gaps.skips_pass(op.address));
                (to, (!goes_on).then_some(End::Pause(Pause::Branch(id))))
            }
        }
    }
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
        let Core { cpu, board, loop_gaps, .. } = core;
        let (mut memories, counters) = (board.memory.lend(), &mut board.counters);
        let (pc, end, carried_out) = loop {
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
                        break (to, End::Pause(Pause::Transfer(kind, from)), carried_out);
                    }
                    to
                }
                Exit::Other(exit) => match exit.follow(ops, loop_gaps) {
                    (to, None) => to,
                    (to, Some(end)) => break (to, end, carried_out),
                },
            };
            match self.stretch_at(to) {
                Some(next) => stretch = next,
                None => break (to, End::Pause(Pause::Rest), carried_out),
            }
        };
        T::update_counters(&run, &self.state, carried, &mut core.board.counters);
        T::end(run, core);
        self.state.copy_to(&mut core.cpu);
        core.cpu.move_pc(pc);
        match end {
            End::GiveUp { stretch } => {
                Some(self.hand_over(core, ops, counts, stretch, carried_out))
            }
            End::Pause(pause) => {
                core.dispatch.pause = pause;
                None
            }
        }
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
