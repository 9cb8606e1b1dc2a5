//! The hooks through which a plugin watches a run.

use std::cell::RefCell;
use std::rc::Rc;

use crate::cpu::{Flow, Vector};
use crate::{Accesses, Address, Counters, Cycles, Notice, Stop, View};

/// Something that watches a run and cannot change it.
///
/// Every hook does nothing unless overridden. To read a plugin's results, give the machine a clone
/// of an `Rc<RefCell<_>>` that holds it.
#[expect(unused_variables, reason = "the default hooks name their arguments")]
pub trait Plugin {
    /// The run is about to begin.
    fn start(&mut self, view: View) {}

    /// A frame has begun. This is the instruction boundary at which the CPU takes the interrupt,
    /// or would if it were not masked; nothing has been pushed yet.
    fn vertical_blank(&mut self, view: View) {}

    /// Control has left the straight line. The cycles of the instruction that did it are on the
    /// clock.
    fn transfer(&mut self, view: View, transfer: Transfer) {}

    /// A call, a return or a jump that generated code has made, with no more of the machine than its
    /// `counters`. This spares the time of bringing a [`View`] up to date.
    ///
    /// True if the plugin has dealt with it. If not, it must have done nothing, and
    /// [`transfer`](Self::transfer) follows. Which transfers are offered differs from host to host,
    /// so both hooks must come to the same result. `next` is the instruction after the one at `from`.
    fn try_transfer(&mut self, transfer: Transfer, next: Address, counters: &Counters) -> bool {
        false
    }

    /// Whether [`transfer`](Self::transfer) should hear of this [`TransferKind::Branch`]. Branches
    /// are most of all transfers, and one that no plugin wants costs nothing.
    ///
    /// The machine remembers a refusal until the plugin calls [`View::reconsider_branches`].
    fn wants_branch(&self, from: Address, to: Address) -> bool {
        true
    }

    /// A pass of a polling loop begins. It and perhaps some more are a *round*, which may turn out
    /// to repeat.
    fn begin_round(&mut self, view: View) {}

    /// Whether to take [`repeat_round`](Self::repeat_round) in place of the round's transfers and
    /// notices. Those are only a trap's entry, work and exit. A loop that makes any is skipped only if
    /// every plugin agrees.
    fn can_repeat_round(&self) -> bool {
        false
    }

    /// All since [`begin_round`](Self::begin_round), which took `length`, has happened so many more
    /// `times`. The clock and the counters show it already.
    fn repeat_round(&mut self, view: View, times: u64, length: Cycles) {}

    /// The CPU is about to take an interrupt. A [`TransferKind::Interrupt`] follows.
    fn interrupt(&mut self, view: View, level: u8) {}

    /// When this plugin wants [`timer`](Self::timer) called. The machine asks at the start, after
    /// each timer and after each vertical blank.
    fn next_timer(&self) -> Option<Cycles> {
        None
    }

    /// The first instruction boundary at or after [`next_timer`](Self::next_timer).
    fn timer(&mut self, view: View) {}

    /// Whether to count for [`executed`](Self::executed). The machine asks once.
    fn wants_instruction_counts(&self) -> bool {
        false
    }

    /// Counts since the last batch, in the order of their addresses. Those inside a heap block
    /// arrive before it moves or is freed, and all arrive before a mark and before the finish.
    fn executed(&mut self, view: View, counts: &[InstructionCount]) {}

    /// An instruction has just done something that a [`Watcher`](crate::Watcher) wants, and any
    /// transfer of its own is yet to be told. Or native code has, since the last notice or transfer.
    ///
    /// Every plugin hears what any watcher wants. The passes of a polling loop that the machine
    /// skips are left out, but none is skipped while a plugin wakes the host here.
    fn accessed(&mut self, view: View, accesses: &Accesses) {}

    /// The system software has something to announce.
    fn notice(&mut self, view: View, notice: &Notice) {}

    /// The host has named this moment.
    fn mark(&mut self, view: View, name: &str) {}

    /// The run is over.
    fn finish(&mut self, view: View, stop: &Stop) {}
}

/// One transfer of control, as the CPU sees it. What it means, such as whether an RTS returns or
/// jumps, is for the plugin to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// What did it.
    pub kind: TransferKind,
    /// The address of the instruction, or of the native routine, that did it.
    pub from: Address,
    /// Where control has gone.
    pub to: Address,
    /// The stack pointer afterwards.
    pub sp: Address,
}

/// What made a [`Transfer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransferKind {
    /// A taken Bcc, BRA or DBcc.
    Branch,
    /// JMP.
    Jump,
    /// JSR or BSR, or native code calling guest code.
    Call,
    /// RTS, RTR or RTD, or a native routine returning.
    Return,
    /// RTE.
    ExceptionReturn,
    /// An instruction raised this exception.
    Exception(Vector),
    /// The CPU took an interrupt. `from` is the instruction that it will come back to.
    Interrupt,
}

impl TransferKind {
    #[inline(always)]
    pub(crate) fn of(flow: Flow) -> Option<Self> {
        Some(match flow {
            Flow::Next => return None,
            Flow::Branch => Self::Branch,
            Flow::Jump => Self::Jump,
            Flow::Call => Self::Call,
            Flow::Return => Self::Return,
            Flow::ExceptionReturn => Self::ExceptionReturn,
            Flow::Exception(vector) => Self::Exception(vector),
        })
    }
}

/// What the instruction at one address has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InstructionCount {
    /// Its first word.
    pub address: Address,
    /// How often it ran.
    pub executions: u64,
    /// How many of those made a [`TransferKind::Branch`], whether or not a plugin was told.
    pub branches: u64,
    /// Its cycles over all of those, wait states included.
    pub cycles: Cycles,
    /// Its share of [`Counters::cache_misses`](crate::Counters::cache_misses).
    pub cache_misses: u64,
    /// Its share of [`Counters::unaligned_accesses`](crate::Counters::unaligned_accesses).
    pub unaligned_accesses: u64,
    /// Its share of [`Counters::video_waits`](crate::Counters::video_waits).
    pub video_waits: u64,
}

impl<P: Plugin> Plugin for Rc<RefCell<P>> {
    fn start(&mut self, view: View) {
        self.borrow_mut().start(view);
    }

    fn vertical_blank(&mut self, view: View) {
        self.borrow_mut().vertical_blank(view);
    }

    fn transfer(&mut self, view: View, transfer: Transfer) {
        self.borrow_mut().transfer(view, transfer);
    }

    fn try_transfer(&mut self, transfer: Transfer, next: Address, counters: &Counters) -> bool {
        self.borrow_mut().try_transfer(transfer, next, counters)
    }

    fn wants_branch(&self, from: Address, to: Address) -> bool {
        self.borrow().wants_branch(from, to)
    }

    fn begin_round(&mut self, view: View) {
        self.borrow_mut().begin_round(view);
    }

    fn can_repeat_round(&self) -> bool {
        self.borrow().can_repeat_round()
    }

    fn repeat_round(&mut self, view: View, times: u64, length: Cycles) {
        self.borrow_mut().repeat_round(view, times, length);
    }

    fn interrupt(&mut self, view: View, level: u8) {
        self.borrow_mut().interrupt(view, level);
    }

    fn next_timer(&self) -> Option<Cycles> {
        self.borrow().next_timer()
    }

    fn timer(&mut self, view: View) {
        self.borrow_mut().timer(view);
    }

    fn wants_instruction_counts(&self) -> bool {
        self.borrow().wants_instruction_counts()
    }

    fn executed(&mut self, view: View, counts: &[InstructionCount]) {
        self.borrow_mut().executed(view, counts);
    }

    fn accessed(&mut self, view: View, accesses: &Accesses) {
        self.borrow_mut().accessed(view, accesses);
    }

    fn notice(&mut self, view: View, notice: &Notice) {
        self.borrow_mut().notice(view, notice);
    }

    fn mark(&mut self, view: View, name: &str) {
        self.borrow_mut().mark(view, name);
    }

    fn finish(&mut self, view: View, stop: &Stop) {
        self.borrow_mut().finish(view, stop);
    }
}
