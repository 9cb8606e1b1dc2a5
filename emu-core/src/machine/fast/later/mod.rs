//! The fast path of the 68020 and 68030.
//!
//! It has the 68000's blocks and ops. But its handlers run the very [`Execution`] that the precise
//! path runs, on the real clock and caches, so they can reach any address and raise any exception.
//! All that they save is decoding, and the machine's checks between instructions.

mod select;

pub(super) use select::{is_refused, select};

use super::FastPath;
use super::handlers::{self, Handler};
use super::op::{OpId, Ops};
use super::tally::{LONGEST_RUN, Tally};
use crate::cpu::Flow;
use crate::cpu::form::{Form, FormVisitor};
use crate::cpu::m68020::Execution;
use crate::machine::Core;
use crate::machine::counts::Stalls;
use crate::{Address, Cycles, TransferKind};

/// What the ops have been charged with.
#[derive(Default)]
pub(super) struct Charged {
    /// The moment from which a [`Tally`] counts. Its steps are single cycles here.
    origin: Cycles,
    stalls: Stalls,
    sum_of_stalls: u64,
}

impl FastPath {
    /// Follows [`enter`](Self::enter), on these chips.
    #[inline(always)]
    pub fn enter_later(core: &mut Core) {
        let stalls = Stalls::of(&core.board.counters);
        core.dispatch.charged =
            Charged { origin: core.clock(), stalls, sum_of_stalls: stalls.sum() };
    }

    /// Runs ops from this one on. It also returns once the board is disturbed.
    #[inline(always)]
    pub(super) fn interpret_later(
        &mut self,
        core: &mut Core,
        (id, handler): (OpId, Handler),
        deadline: Cycles,
    ) {
        core.dispatch.charged.origin = core.clock();
        core.dispatch.end_step = (deadline - core.clock()).0.min(LONGEST_RUN.into()) as u16;
        handler(core, self.ops(), id, Tally::at(0));
    }
}

/// The addresses of an op's instruction, and of the next.
#[inline(always)]
fn span(ops: &Ops, id: OpId) -> (Address, Address) {
    (ops[id.index()].address, ops[id.index() + 1].address)
}

/// The body of a handler that is compiled for one `form`, which must raise no exception.
#[inline(always)]
fn run(form: impl Form, core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    let (at, next) = span(ops, id);
    let mut execution = Execution::new(&mut core.cpu, &mut core.board, at, next);
    execution.visit(form);
    match execution.ending() {
        (Flow::Next, _) if core.cpu.has_cached_ahead(at, next) => {
            go_straight_on(core, ops, id, tally)
        }
        (Flow::Next, _) => prefetch(core, ops, id, tally),
        (Flow::Exception(_), _) => unreachable!("such forms are left to the general handler"),
        (flow, target) => land(core, ops, id, tally, flow, target),
    }
}

/// The handler of instructions that are too rare to have their own.
fn general(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    match TransferKind::of(execute_any(core, ops, id)) {
        None => go_straight_on(core, ops, id, tally),
        Some(kind) => transfer(core, ops, id, tally, kind),
    }
}

/// A function that lends out its variables cannot end in a jump, so this stands apart.
#[inline(never)]
pub(super) fn execute_any(core: &mut Core, ops: &Ops, id: OpId) -> Flow {
    let (at, next) = span(ops, id);
    Execution::new(&mut core.cpu, &mut core.board, at, next)
        .run(core.dispatch.blocks.instruction(id))
}

#[inline(never)]
fn prefetch(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    let (at, next) = span(ops, id);
    core.cpu.advance_pipe(&mut core.board, at, next);
    let tally = charge_all(core, ops, id, tally);
    handlers::go_straight_on(core, ops, id, tally)
}

#[inline(always)]
fn go_straight_on(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    let elapsed = elapsed(core);
    if elapsed >= core.dispatch.end_step.into() || has_stalled(core) || core.board.is_disturbed {
        return go_straight_on_slowly(core, ops, id, tally);
    }
    charge_time(core, ops, id, tally);
    (ops[id.index() + 1].handler)(core, ops, id.next(), Tally::at(elapsed as u16))
}

#[inline(never)]
fn go_straight_on_slowly(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    let tally = charge_all(core, ops, id, tally);
    handlers::go_straight_on(core, ops, id, tally)
}

#[inline(never)]
fn land(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally, flow: Flow, target: u32) -> Tally {
    let start = core.cpu.pc_register_at(ops[id.index()].address);
    match TransferKind::of(core.cpu.land(&mut core.board, flow, start, target)) {
        Some(kind) => transfer(core, ops, id, tally, kind),
        None => unreachable!("control has left the straight line"),
    }
}

#[inline(always)]
fn transfer(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally, kind: TransferKind) -> Tally {
    // An exception may have halted the processor.
    if let TransferKind::Exception(_) = kind {
        core.board.is_disturbed = true;
    }
    let (tally, target) = (charge_all(core, ops, id, tally), core.cpu.pc());
    handlers::transfer(core, ops, id, tally, kind, target)
}

#[inline(always)]
fn elapsed(core: &Core) -> u64 {
    core.clock().0.wrapping_sub(core.dispatch.charged.origin.0)
}

#[inline(always)]
fn has_stalled(core: &Core) -> bool {
    Stalls::of(&core.board.counters).sum() != core.dispatch.charged.sum_of_stalls
}

/// Counts the op, which began at `tally`.
#[inline(always)]
fn charge_time(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) {
    core.board.counters.instructions += 1;
    ops[id.index()].count(elapsed(core).wrapping_sub(tally.step().into()));
}

/// Likewise, with any stalls. Gives a tally that is past the end if the board is disturbed.
#[inline(always)]
pub(super) fn charge_all(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    charge_time(core, ops, id, tally);
    if has_stalled(core) {
        let (stalls, dispatch) = (Stalls::of(&core.board.counters), &mut core.dispatch);
        *dispatch.blocks.stalls(id) += stalls - dispatch.charged.stalls;
        (dispatch.charged.stalls, dispatch.charged.sum_of_stalls) = (stalls, stalls.sum());
    }
    let step = u16::try_from(elapsed(core)).ok().filter(|_| !core.board.is_disturbed);
    Tally::at(step.unwrap_or(u16::MAX))
}
