//! The fast path: cached blocks of decoded instructions, which run while nothing but plain RAM is
//! involved.
//!
//! An instruction that would reach a device, ROM or a mirror of RAM, write to code, raise an
//! exception or change the status register is refused with nothing done, and the precise path
//! runs it. Both paths execute the same meanings, and take their time from the same steps.
//!
//! That is the 68000's way. The 68020's is in [`later`]. On either, hot ops are compiled to
//! [`generated`] code.

mod blocks;
mod fields;
mod generated;
mod handlers;
mod in_ram;
mod later;
mod op;
mod select;
mod specialize;
mod tally;
mod timer;
mod watched;

use std::ops::Range;

pub use generated::{Compilation, GeneratedCode};

use super::Core;
use super::counts::Counts;
use super::plugins::Plugins;
use crate::board::STEP;
use crate::{Address, Cycles, Hardware, TransferKind};
use blocks::Blocks;
use generated::Compiler;
use handlers::Handler;
use op::{OpId, Ops};
use tally::{LONGEST_RUN, Tally};

/// An op's counts hold at least twice as many cycles.
const BETWEEN_COLLECTIONS: Cycles = Cycles(1 << 31);

/// What the handlers need as they go from one op to the next.
pub(super) struct Dispatch {
    blocks: Blocks,
    /// No op begins at this step of the table of waits, or later.
    end_step: u16,
    pub pause: Pause,
    charged: later::Charged,
}

impl Dispatch {
    pub fn new(hardware: &Hardware) -> Self {
        Self {
            blocks: Blocks::new(hardware),
            end_step: 0,
            pause: Pause::Rest,
            charged: Default::default(),
        }
    }
}

/// Why the handlers have returned. The program counter is at the next instruction.
#[derive(Clone, Copy)]
pub(super) enum Pause {
    /// The time is up, or that instruction has no op yet.
    Rest,
    /// That instruction is for the precise path.
    Refused,
    /// This op has branched, and a plugin may care or the loop is due for a trial.
    Branch(OpId),
    /// The instruction at this address has made any other transfer.
    Transfer(TransferKind, Address),
    /// A watcher wants the instruction at this address, which has made this transfer or none.
    Watched(Option<TransferKind>, Address),
}

/// The decoded instructions. The machine calls [`enter`](Self::enter), then [`resume`](Self::resume)
/// any number of times, then [`leave`](Self::leave).
#[derive(Default)]
pub(super) struct FastPath {
    /// Absent until they are first needed.
    ops: Option<Box<Ops>>,
    /// The ops of the branches that no plugin wants to hear of.
    unwanted_branches: Vec<OpId>,
    last_collection: Cycles,
    pub compiler: Compiler,
}

impl FastPath {
    /// False if the next instruction is not for the fast path.
    #[inline]
    pub fn enter(&mut self, core: &mut Core, counts: &mut Option<Counts>) -> bool {
        if !core.is_pc_in_ram()
            || !core.cpu.will_simply_execute(core.board.memory.long(core.cpu.pc()))
        {
            return false;
        }
        while let Some(bytes) = core.board.memory.code.overwritten.pop() {
            let ops = self.ops.get_or_insert_with(op::allocate);
            self.compiler.invalidate(ops, &bytes, counts);
            core.dispatch.blocks.invalidate(ops, bytes, counts);
        }
        self.compiler.enter(core);
        true
    }

    /// Runs at least one op, and none that would begin at the `deadline` or later. The [`Pause`] is
    /// left in the core, since copying what has just been written in parts would stall the host.
    #[inline(always)]
    pub fn resume<const IS_68000: bool>(
        &mut self,
        core: &mut Core,
        plugins: &mut Plugins,
        counts: &mut Option<Counts>,
        deadline: Cycles,
    ) {
        if !IS_68000 && !core.is_pc_in_ram() {
            core.dispatch.pause = Pause::Refused;
            return;
        }
        core.dispatch.pause = Pause::Rest;
        let id = self.find_op(core, counts);
        let ops = self.ops.get_or_insert_with(op::allocate);
        let mut first = (id, ops[id.index()].handler);
        if ops[id.index()].is_compiled() || self.compiler.is_eager() {
            let rest = self.compiler.run(core, ops, plugins, counts, id, deadline);
            if !IS_68000 {
                Self::enter_later(core);
            }
            match rest {
                Some(rest) if core.clock() < deadline => first = rest,
                _ => return,
            }
        }
        match IS_68000 {
            true => self.interpret(core, first, deadline),
            false => self.interpret_later(core, first, deadline),
        }
    }

    /// Runs ops from this one on.
    #[inline(always)]
    fn interpret(&mut self, core: &mut Core, (id, handler): (OpId, Handler), deadline: Cycles) {
        let now = core.clock();
        let (step, end_of_table) = core.board.contention.locate(now);
        let steps = ((deadline.min(end_of_table) - now).0 / STEP).min(LONGEST_RUN.into());
        core.dispatch.end_step = step + steps as u16;
        let tally = handler(core, self.ops(), id, Tally::at(step));
        core.board.counters += tally.since(step);
    }

    /// Leaves the CPU as the precise path would have.
    #[inline]
    pub fn leave(&mut self, core: &mut Core, counts: &mut Option<Counts>) {
        core.cpu.fill_queue(core.board.memory.long(core.cpu.pc()));
        if self.compiler.leave(core) {
            let ops = self.ops.get_or_insert_with(op::allocate);
            self.compiler.compile_hot_code(core, ops, counts);
        }
    }

    /// The address of a branch, and whether every plugin has refused it.
    #[inline]
    pub fn branch(&mut self, id: OpId) -> (Address, bool) {
        let op = &self.ops()[id.index()];
        (op.address, op.is_unwanted())
    }

    /// Every plugin has refused this branch.
    pub fn stop_reporting(&mut self, id: OpId) {
        self.set_unwanted(id, true);
        self.unwanted_branches.push(id);
    }

    /// Brings the counts of the instructions in `bytes` up to date.
    pub fn collect_counts(
        &mut self,
        core: &mut Core,
        bytes: Range<u32>,
        counts: &mut Option<Counts>,
    ) {
        if let Some(ops) = &mut self.ops {
            self.compiler.collect_counts(&bytes, counts);
            core.dispatch.blocks.collect_counts(ops, bytes, counts);
        }
    }

    /// To be called at each frame.
    pub fn prevent_overflow(&mut self, core: &mut Core, counts: &mut Option<Counts>) {
        if core.clock() - self.last_collection >= BETWEEN_COLLECTIONS {
            self.last_collection = core.clock();
            self.collect_counts(core, 0..u32::MAX, counts);
        }
    }

    /// The op at the program counter, ready to run.
    #[inline(always)]
    fn find_op(&mut self, core: &mut Core, counts: &mut Option<Counts>) -> OpId {
        if core.requests.reconsider_branches.get() {
            self.reconsider(core, counts);
        }
        match core.dispatch.blocks.find(core.cpu.pc()) {
            Some(id) => id,
            None => self.decode_block(core, counts),
        }
    }

    #[inline(always)]
    fn ops(&mut self) -> &mut Ops {
        self.ops.get_or_insert_with(op::allocate)
    }

    fn set_unwanted(&mut self, branch: OpId, is_unwanted: bool) {
        self.ops()[branch.index()].set_unwanted(is_unwanted);
        self.compiler.set_unwanted(branch, is_unwanted);
    }

    /// Plugins may want other branches, or have begun to watch memory.
    #[cold]
    fn reconsider(&mut self, core: &mut Core, counts: &mut Option<Counts>) {
        core.requests.reconsider_branches.set(false);
        if core.board.memory.is_watched() != core.dispatch.blocks.is_watched {
            self.forget_blocks(core, counts);
        }
        while let Some(id) = self.unwanted_branches.pop() {
            self.set_unwanted(id, false);
        }
    }

    #[cold]
    fn decode_block(&mut self, core: &mut Core, counts: &mut Option<Counts>) -> OpId {
        if !core.dispatch.blocks.has_room() {
            self.forget_blocks(core, counts);
        }
        let Core { dispatch, board, breakpoints, cpu, .. } = core;
        dispatch.blocks.decode(self.ops(), &mut board.memory, breakpoints, cpu.pc())
    }

    fn forget_blocks(&mut self, core: &mut Core, counts: &mut Option<Counts>) {
        self.collect_counts(core, 0..u32::MAX, counts);
        self.compiler.forget(self.ops.get_or_insert_with(op::allocate), counts);
        self.unwanted_branches.clear();
        core.dispatch.blocks = Blocks::new(&core.board.hardware);
        core.dispatch.blocks.is_watched = core.board.memory.is_watched();
    }
}
