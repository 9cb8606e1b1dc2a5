//! Polling loops: those that call no routine of the program, and whose pass leaves the registers
//! and memory as it found them.
//!
//! Every loop ends in a backward branch. When one is taken, the next pass is put on trial. If it
//! changes nothing, the machine is idle for as long as control keeps to that pass's path. If it
//! does, the branch goes unwatched for twice as many passes as the time before, so a loop that
//! works costs next to nothing.

use super::Machine;
use super::skip::Checkpoint;
use crate::board::WordMap;
use crate::cpu::Registers;
use crate::{Address, Notice, ROM, TransferKind};

/// The most instructions in the pass of a polling loop.
const LONGEST_PASS: usize = 128;
/// The most passes between two trials of a loop.
const LONGEST_RESPITE: u16 = 4095;
/// An interrupt spoils one pass, and what it wrote may reach the registers in the next. A loop
/// that goes on changing things after that is at work.
const TOLERATED_PASSES: u8 = 2;

/// For each word of RAM, what is known of a backward branch there.
pub(super) struct Branches {
    /// How many more times it may be taken before a trial.
    respite: WordMap<u16>,
    /// What that was after the last trial.
    last_respite: WordMap<u16>,
}

impl Branches {
    pub fn new() -> Self {
        Self { respite: WordMap::new(), last_respite: WordMap::new() }
    }

    /// Counts a pass of the loop that `branch` closes. False if a trial is due instead.
    #[inline(always)]
    pub fn excuse(&mut self, branch: Address) -> bool {
        let respite = &mut self.respite[branch];
        respite.checked_sub(1).map(|rest| *respite = rest).is_some()
    }

    fn record(&mut self, branch: Address, polls: bool) {
        let longer = (2 * self.last_respite[branch] + 1).min(LONGEST_RESPITE);
        self.last_respite[branch] = if polls { 0 } else { longer };
        self.respite[branch] = self.last_respite[branch];
    }
}

/// A loop that is on trial, or has been found to poll.
pub(super) struct Watch {
    branch: Address,
    /// Where control went after each instruction of the pass on trial.
    pub path: Vec<Address>,
    /// How much of the path this pass has followed. `None` during the trial.
    progress: Option<usize>,
    /// The registers and the status register when this pass began, unless it was interrupted.
    before: Option<(Registers, u16)>,
    /// How many passes in a row have changed something.
    changing_passes: u8,
    /// The board's count of them, when a pass was last considered for skipping.
    pub disturbances: u64,
    pub checkpoint: Option<Checkpoint>,
}

impl Watch {
    /// Whether the loop polls, and is about to begin a pass after one that changed nothing.
    #[inline]
    pub fn is_between_idle_passes(&self) -> bool {
        self.progress == Some(0) && self.changing_passes == 0 && self.before.is_some()
    }
}

/// A polling loop that waits for an interrupt's handler to return to this `pc` and `sp`.
pub(super) struct Suspended {
    watch: Box<Watch>,
    pc: Address,
    sp: Address,
}

/// Whether going from one address to the other in this way can close a loop.
#[inline(always)]
fn closes_loop(kind: TransferKind, from: Address, to: Address) -> bool {
    matches!(kind, TransferKind::Branch | TransferKind::Jump) && to <= from
}

impl Machine {
    /// Follows control from the instruction or native routine at `from` to the program counter.
    #[inline]
    pub(super) fn follow(&mut self, from: Address, transfer: Option<TransferKind>) {
        let is_backward = transfer.is_some_and(|kind| closes_loop(kind, from, self.cpu.pc()));
        if self.watch.is_some() && self.follow_watched(from, transfer, is_backward) {
            return;
        }
        if is_backward && !self.branches.excuse(from) {
            self.begin_trial(from);
        }
    }

    /// True if the step belongs to the watched loop, and so starts no other trial.
    fn follow_watched(
        &mut self,
        from: Address,
        transfer: Option<TransferKind>,
        is_backward: bool,
    ) -> bool {
        let to = self.cpu.pc();
        let Some(watch) = &mut self.watch else { return false };
        let stays_in_routine = match transfer {
            None | Some(TransferKind::Branch | TransferKind::Jump) => true,
            Some(TransferKind::Call) => ROM.contains(&to),
            Some(TransferKind::Return) => ROM.contains(&from),
            Some(_) => false,
        };
        let keeps_to_path = match &mut watch.progress {
            Some(progress) => {
                *progress += 1;
                watch.path.get(*progress - 1) == Some(&to)
            }
            None => {
                watch.path.push(to);
                watch.path.len() <= LONGEST_PASS
            }
        };
        if !(stays_in_routine && keeps_to_path) {
            self.end_watch();
            false
        } else if is_backward && from == watch.branch {
            self.end_pass();
            true
        } else {
            watch.progress.is_some()
        }
    }

    fn begin_trial(&mut self, branch: Address) {
        self.end_watch();
        self.watch = Some(Box::new(Watch {
            branch,
            path: Vec::with_capacity(LONGEST_PASS + 1),
            progress: None,
            before: Some((self.cpu.registers, self.cpu.sr())),
            changing_passes: 0,
            disturbances: self.board.disturbances,
            checkpoint: None,
        }));
        self.board.memory.open_journal();
    }

    fn end_pass(&mut self) {
        let Some(watch) = &mut self.watch else { return };
        let now = Some((self.cpu.registers, self.cpu.sr()));
        let is_unchanged = watch.before == now && self.board.memory.close_journal();
        watch.changing_passes = if is_unchanged { 0 } else { watch.changing_passes + 1 };
        let is_on_trial = watch.progress.is_none();
        if watch.changing_passes > if is_on_trial { 0 } else { TOLERATED_PASSES } {
            return self.end_watch();
        }
        (watch.before, watch.progress) = (now, Some(0));
        self.board.memory.open_journal();
        if is_on_trial {
            self.branches.record(watch.branch, true);
            self.announce(Notice::IdleBegin);
        } else if !is_unchanged {
            watch.checkpoint = None;
        }
    }

    /// Fails the trial, or ends the idle time.
    pub(super) fn end_watch(&mut self) {
        let Some(watch) = self.watch.take() else { return };
        self.board.memory.discard_journal();
        match watch.progress {
            Some(_) => self.announce(Notice::IdleEnd),
            None => self.branches.record(watch.branch, false),
        }
    }

    /// An interrupt is about to be taken. It may never return, so it ends the idle time for now.
    pub(super) fn suspend_watch(&mut self) {
        let Some(mut watch) = self.watch.take() else { return };
        self.board.memory.discard_journal();
        if watch.progress.is_some() {
            watch.before = None;
            self.suspended = Some(Suspended { watch, pc: self.cpu.pc(), sp: self.view().sp() });
            self.announce(Notice::IdleEnd);
        }
    }

    /// An exception's handler has returned.
    pub(super) fn resume_watch(&mut self) {
        let here = (self.cpu.pc(), self.view().sp());
        if let Some(suspended) = self.suspended.take_if(|left| (left.pc, left.sp) == here) {
            self.watch = Some(suspended.watch);
            self.announce(Notice::IdleBegin);
        }
    }
}
