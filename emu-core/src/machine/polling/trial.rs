//! Following one pass of a loop, to see whether it changes anything.
//!
//! Loops nest, and any of them may be the one that waits, so several trials can be open at once.

use super::backoff::{Backoff, Failure, LoopGaps};
use super::change::{Landmarks, Start};
use super::closes_loop;
use super::path::{Habits, Path, Request, Step};
use crate::machine::Core;
use crate::{Address, Clock, Cycles, Memory, TransferKind};

/// Trials that overlap could keep one trail going for ever.
const LONGEST_TRAIL: usize = 1 << 16;
const MOST_TRIALS: usize = 8;

/// Less than a frame, so a loop that is paced by the vertical blank is never taken for polling.
pub(super) fn longest_pass(clock: Clock) -> Cycles {
    Cycles(clock.per_frame().0 * 3 / 4)
}

/// For a pass that has asked for an event, which alone may take a third of a frame.
fn longest_event_pass(clock: Clock) -> Cycles {
    clock.per_frame() * 2
}

/// What a step has shown.
pub(super) enum Verdict {
    Undecided,
    AllFailed,
    /// It has ended a pass that changed nothing.
    Polls(Path),
}

pub(super) struct Trials {
    clock: Clock,
    /// The outermost first.
    open: Vec<Trial>,
    /// Every step since the first of them began.
    trail: Vec<Step>,
    /// Where the return addresses of the calls that are open since then lie.
    return_slots: Vec<Address>,
    /// The cycles of the trail's steps, which leave out interrupts and sleep.
    elapsed: Cycles,
    counted_until: Cycles,
}

struct Trial {
    branch: Address,
    /// Where that leads.
    head: Address,
    start: Start,
    first_step: usize,
    /// [`Trials::elapsed`] as it began.
    began: Cycles,
    habits: Habits,
}

impl Trials {
    pub fn new(core: &Core) -> Self {
        Self {
            clock: core.board.hardware.clock(),
            open: Vec::new(),
            trail: Vec::new(),
            return_slots: Vec::new(),
            elapsed: Cycles(0),
            counted_until: core.clock(),
        }
    }

    /// Puts the loop on trial whose backward `branch` has just been taken.
    pub fn begin(&mut self, core: &Core, branch: Address) {
        if self.open.len() < MOST_TRIALS {
            self.open.push(Trial {
                branch,
                head: core.cpu.pc(),
                start: Start::now(core),
                first_step: self.trail.len(),
                began: self.elapsed,
                habits: Habits::default(),
            });
        }
    }

    /// Control has gone from the instruction at `from` to the program counter.
    pub fn follow(
        &mut self,
        core: &mut Core,
        landmarks: &Landmarks,
        backoff: &mut Backoff,
        from: Address,
        transfer: Option<TransferKind>,
    ) -> Verdict {
        let (to, sp) = (core.cpu.pc(), core.sp());
        self.go_to(to, sp, transfer);
        self.count_until(core.clock());
        if transfer.is_none() && self.goes_on_after(from) {
            return Verdict::Undecided;
        }
        let has_left = |trial: &Trial| match transfer {
            None => false,
            Some(kind @ TransferKind::Branch) if closes_loop(kind, from, to) => {
                sp == trial.start.sp() && to <= trial.head && trial.branch < from
            }
            Some(_) => sp > trial.start.sp(),
        };
        self.prune(has_left, backoff, &mut core.loop_gaps);

        let is_closed =
            |trial: &Trial| trial.branch == from && (trial.head == to || transfer.is_none());
        if let Some(index) = self.open.iter().position(is_closed) {
            let trial = &self.open[index];
            if trial.habits.is_waiting(trial.start.change_since(core, landmarks)) {
                return Verdict::Polls(self.take_path(index));
            }
            self.fail_from(index, backoff, &mut core.loop_gaps);
        }
        if self.open.is_empty() { Verdict::AllFailed } else { Verdict::Undecided }
    }

    /// Whether going straight on from this instruction leaves every trial open, as it nearly always does.
    #[inline(always)]
    fn goes_on_after(&self, from: Address) -> bool {
        self.trail.len() <= LONGEST_TRAIL
            && self.open.first().is_some_and(|outermost| !self.is_overlong(outermost))
            && self.open.iter().all(|trial| trial.branch != from)
    }

    #[inline(always)]
    fn is_overlong(&self, trial: &Trial) -> bool {
        self.elapsed - trial.began > trial.limit(self.clock)
    }

    fn take_path(&mut self, index: usize) -> Path {
        let Trial { branch, head, start, first_step, habits, .. } = self.open.remove(index);
        let mut steps = self.trail.split_off(first_step);
        // This pass may have been the last, and gone on past the branch.
        steps.pop();
        steps.push(Step::To(head));
        Path { branch, sp: start.sp(), steps, habits }
    }

    /// Native code takes a step, with its return address at `sp`.
    pub fn take(&mut self, step: Step, sp: Address, memory: &Memory) {
        for Trial { habits, first_step, start, .. } in &mut self.open {
            habits.sleeps |= step == Step::Sleep;
            if step == (Step::Request { found: false }) && habits.request.is_none() {
                let slots = self.return_slots.iter().copied().filter(|&slot| slot < start.sp());
                let returns = slots.chain([sp]).map(|slot| (slot, memory.long(slot))).collect();
                habits.request = Some(Request { step: self.trail.len() - *first_step, returns });
            }
        }
        self.trail.push(step);
    }

    fn go_to(&mut self, to: Address, sp: Address, transfer: Option<TransferKind>) {
        self.trail.push(Step::To(to));
        while self.return_slots.pop_if(|slot| *slot < sp).is_some() {}
        self.return_slots.extend((transfer == Some(TransferKind::Call)).then_some(sp));
    }

    /// The time from `now` on is the loops' again.
    pub fn count_from(&mut self, now: Cycles) {
        self.counted_until = now;
    }

    pub fn count_until(&mut self, now: Cycles) {
        self.elapsed += now - std::mem::replace(&mut self.counted_until, now);
    }

    /// Fails the trial at `index`, and those inside it.
    pub fn fail_from(&mut self, index: usize, backoff: &mut Backoff, gaps: &mut LoopGaps) {
        for trial in self.open.drain(index..) {
            backoff.fail(trial.failure(self.elapsed), gaps);
        }
    }

    /// A wait has begun inside them all.
    pub fn fail_as_paced(&mut self, backoff: &mut Backoff, gaps: &mut LoopGaps) {
        for trial in self.open.drain(..) {
            backoff.fail(Failure { is_paced: true, ..trial.failure(self.elapsed) }, gaps);
        }
    }

    /// Fails those whose loops control has left by this step, and any that has gone on too long.
    fn prune(
        &mut self,
        has_left: impl Fn(&Trial) -> bool,
        backoff: &mut Backoff,
        gaps: &mut LoopGaps,
    ) {
        let is_trail_full = self.trail.len() > LONGEST_TRAIL;
        if let Some(index) = self.open.iter().position(|trial| is_trail_full || has_left(trial)) {
            self.fail_from(index, backoff, gaps);
        }
        if self.open.first().is_some_and(|outermost| self.is_overlong(outermost)) {
            backoff.fail(self.open.remove(0).failure(self.elapsed), gaps);
        }
    }
}

impl Trial {
    fn limit(&self, clock: Clock) -> Cycles {
        if self.habits.request.is_some() { longest_event_pass(clock) } else { longest_pass(clock) }
    }

    fn failure(&self, elapsed: Cycles) -> Failure {
        let has_polled_events = self.habits.request.is_some();
        Failure {
            branch: self.branch,
            has_polled_events,
            length: elapsed - self.began,
            is_paced: false,
        }
    }
}
