//! A session goes from one region to the next, across calls and returns, until something needs the
//! machine itself. Only then are the CPU and the counters brought up to date.

use super::regions::Regions;
use super::state::{self, Slot};
use super::time::{Timekeeper, has_time_for};
use crate::cpu::AddressRegister;
use crate::machine::Core;
use crate::machine::counts::Counts;
use crate::machine::fast::Pause;
use crate::machine::fast::handlers::Handler;
use crate::machine::fast::op::{OpId, Ops};
use crate::machine::plugins::Plugins;
use crate::{Address, Cycles, Transfer, TransferKind};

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
    ) -> Option<(OpId, Handler)> {
        let mut entry = self.entries[first.index()].expect("the op is compiled");
        self.state.copy_from(&core.cpu);
        let (mut run, mut carried) = self.time.begin(core, &mut self.state, deadline);
        let mut quitter = None;
        let pc = loop {
            let exit;
            (exit, carried) =
                self.cache.call(entry.function, entry.block, carried, self.state.lend(core));
            let carried_out = carried;
            carried = self.time.catch_up(&mut run, core, &self.state, counts, carried);
            let (to, pause) = match self.exits[exit as usize] {
                Exit::GiveUp { stretch } => {
                    quitter = Some((stretch as usize, carried_out));
                    break ops[self.stretches[stretch as usize].ops[0].index()].address;
                }
                Exit::Straight { to } => (to, None),
                Exit::Branch { op, to } => {
                    let (from, is_unwanted) = (ops[op.index()].address, ops[op.index()].is_unwanted());
                    let goes_on = is_unwanted && (to > from || core.loop_gaps.skips_pass(from));
                    (to, (!goes_on).then_some(Pause::Branch(op)))
                }
                Exit::Transfer { kind, from, next } => {
                    let [to, sp] = [state::PC, Slot::of_register(AddressRegister::SP.into())]
                        .map(|slot| core.cpu.address(self.state.get(slot)));
                    T::update_counters(&run, &self.state, carried, &mut core.board.counters);
                    let goes_on = offer(core, plugins, Transfer { kind, from, to, sp }, next);
                    (to, (!goes_on).then_some(Pause::Transfer(kind, from)))
                }
            };
            if let Some(pause) = pause {
                core.dispatch.pause = pause;
                break to;
            }
            match core.dispatch.blocks.find(to).and_then(|id| *self.entries.get(id.index())?) {
                Some(next) => entry = next,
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
    ) -> (OpId, Handler) {
        let stretch = &mut self.stretches[number];
        let (first, (refusals, since)) = ((stretch.ops[0], stretch.handler), &mut stretch.refusals);
        *refusals += u32::from(has_time_for(carried, stretch.longest));
        if *refusals == MOST_REFUSALS {
            let now = core.board.counters.instructions;
            let is_hopeless = now - *since < u64::from(MOST_REFUSALS) * BETWEEN_REFUSALS;
            stretch.refusals = (0, now);
            if is_hopeless {
                if super::plan::tuning("LOG").is_some() { eprintln!("bar {} {}", ops[first.0.index()].address, stretch.ops.len()); }
                self.bar(core, ops, counts, number);
            }
        }
        first
    }
}

/// False if the transfer needs the machine, and nothing has been done about it.
#[inline(always)]
fn offer(core: &mut Core, plugins: &mut Plugins, transfer: Transfer, next: Address) -> bool {
    let Transfer { kind, from, to, .. } = transfer;
    let closes_loop = kind == TransferKind::Jump && to <= from;
    !(closes_loop && core.loop_gaps.is_trial_due(from))
        && plugins.try_transfer(transfer, next, &core.board.counters)
        && (!closes_loop || core.loop_gaps.skips_pass(from))
}
