//! A handler runs one op and jumps to the next op's.
//!
//! Between ops, only those bits of the program counter that the machine ignores are kept up to
//! date. The rest are put right by whichever handler returns.

use super::Pause;
use super::in_ram::InRam;
use super::op::{OpId, Ops};
use super::tally::Tally;
use super::timer::Cost;
use crate::cpu::Vector;
use crate::cpu::form::{Form, FormVisitor};
use crate::machine::Core;
use crate::{Address, TransferKind};

/// Runs an op and those after it, until the time is up or one leaves a [`Pause`] in the core.
pub(super) type Handler = fn(&mut Core, &mut Ops, OpId, Tally) -> Tally;

/// The body of a handler that is compiled for one `form`.
#[inline(always)]
pub(super) fn run(
    form: impl Form,
    core: &mut Core,
    ops: &mut Ops,
    id: OpId,
    tally: Tally,
) -> Tally {
    let mut attempt = InRam::<false>::new(core, ops[id.index() + 1].address, tally.step());
    if form.sequence(&mut attempt).is_err() {
        return refuse(core, ops, id, tally);
    }
    // Each arm finishes for itself, so that its pattern of accesses is a constant.
    match (TransferKind::of(attempt.flow), attempt.target) {
        (Some(kind), Some(target)) => {
            let tally = ops[id.index()].charge(tally, attempt.timer.finish());
            transfer(core, ops, id, tally, kind, target)
        }
        _ => {
            let tally = ops[id.index()].charge(tally, attempt.timer.finish());
            go_straight_on(core, ops, id, tally)
        }
    }
}

/// The handler of instructions that are too rare to have their own.
pub(super) fn general(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    let Some(ending) = execute_any::<false>(core, ops, id, tally) else {
        return refuse(core, ops, id, tally);
    };
    let tally = ops[id.index()].charge(tally, ending.cost);
    match ending.transfer {
        Some((kind, target)) => transfer(core, ops, id, tally, kind, target),
        None => go_straight_on(core, ops, id, tally),
    }
}

pub(super) struct Ending {
    pub cost: Cost,
    pub transfer: Option<(TransferKind, Address)>,
}

/// A function that lends out its variables cannot end in a jump, so this stands apart.
#[inline(never)]
pub(super) fn execute_any<const IS_WATCHED: bool>(
    core: &mut Core,
    ops: &Ops,
    id: OpId,
    tally: Tally,
) -> Option<Ending> {
    let instruction = *core.dispatch.blocks.instruction(id);
    let mut attempt = InRam::<IS_WATCHED>::new(core, ops[id.index() + 1].address, tally.step());
    instruction.accept(&mut attempt)?;
    let transfer = TransferKind::of(attempt.flow).zip(attempt.target);
    Some(Ending { cost: attempt.timer.finish(), transfer })
}

impl<const IS_WATCHED: bool> FormVisitor for &mut InRam<'_, IS_WATCHED> {
    type Output = Option<()>;

    #[inline(always)]
    fn visit(self, form: impl Form) -> Option<()> {
        form.sequence(self).ok()
    }

    #[inline(always)]
    fn reject(self, _: Vector) -> Option<()> {
        None
    }
}

/// The handler of instructions that are left to the precise path.
#[cold]
#[inline(never)]
pub(super) fn refuse(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    core.cpu.move_pc(ops[id.index()].address);
    pause(core, Pause::Refused, tally)
}

/// Stands in for the handler of an op for which there is no time, or which has generated code.
#[cold]
#[inline(never)]
pub(super) fn rest(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    core.cpu.move_pc(ops[id.index()].address);
    tally
}

/// The handler after the last instruction of a block.
pub(super) fn leave(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    enter(core, ops, ops[id.index()].address, tally)
}

#[inline(always)]
pub(super) fn go_straight_on(core: &mut Core, ops: &mut Ops, id: OpId, tally: Tally) -> Tally {
    if tally.step() < core.dispatch.end_step {
        (ops[id.index() + 1].handler)(core, ops, id.next(), tally)
    } else {
        rest(core, ops, id.next(), tally)
    }
}

#[inline(always)]
pub(super) fn transfer(
    core: &mut Core,
    ops: &mut Ops,
    id: OpId,
    tally: Tally,
    kind: TransferKind,
    target: Address,
) -> Tally {
    let op = &mut ops[id.index()];
    if kind != TransferKind::Branch {
        return pause(core, Pause::Transfer(kind, op.address), tally);
    }
    op.count_branch();
    if op.is_unwanted() && (target > op.address || core.loop_gaps.skips_pass(op.address)) {
        enter(core, ops, target, tally)
    } else {
        core.cpu.move_pc(target);
        pause(core, Pause::Branch(id), tally)
    }
}

/// Goes to the op at `address`.
#[inline(always)]
fn enter(core: &mut Core, ops: &mut Ops, address: Address, tally: Tally) -> Tally {
    match core.dispatch.blocks.find(address) {
        Some(id) if tally.step() < core.dispatch.end_step => {
            (ops[id.index()].handler)(core, ops, id, tally)
        }
        _ => {
            core.cpu.move_pc(address);
            tally
        }
    }
}

#[inline(always)]
fn pause(core: &mut Core, pause: Pause, tally: Tally) -> Tally {
    core.dispatch.pause = pause;
    tally
}
