//! The open calls of one thread or one interrupt, and the time that passes on them.

mod frames;

use std::mem;
use std::ops::Range;

use emu_core::{Address, Counters, Cycles};

pub(super) use frames::Frames;

use super::causes::Work;
use super::frame::{CEILING, Entry, Frame, Role};
use super::meter::Meter;
use super::timers::{Clock, Time};
use super::tree::Parent;
use crate::recording::{NodeId, RoutineId, ThreadId};

/// A stack with this many frames gives up its top one for each new call.
const MOST_FRAMES: usize = 100_000;
/// Two stacks in one stretch of memory are at least this far apart.
const SMALLEST_STACK: u32 = 128;
pub(super) const EVERYWHERE: Range<Address> = Address::new(0)..CEILING;

/// Idle time that is passing.
#[derive(Clone, Copy)]
struct Wait {
    node: NodeId,
    /// How many idle spans have begun and not ended.
    depth: u32,
}

/// A thread, or an interrupt that is being served. The [`Meter`] hears of every frame that opens or
/// closes on it.
pub(crate) struct Stack {
    frames: Frames,
    /// The stack pointers that are this stack's, the end included.
    bounds: Range<Address>,
    /// The heap block or other stretch of memory that it is all or part of.
    home: Range<Address>,
    /// The instruction that last sent control into ROM, or that an interrupt held up.
    left_at: Address,
    clock: Clock,
    wait: Option<Wait>,
    work: Work,
    /// While another stack runs, how far its preempted time has been counted.
    counted_until: Cycles,
}

impl Stack {
    /// Cycles that pass with no call open go to the first node of all, which is the launch.
    pub(super) fn of_thread(
        thread: ThreadId,
        home: Range<Address>,
        bounds: Range<Address>,
    ) -> Self {
        let (entry, root) = (Entry::without_return(CEILING, bounds.end), Parent::root_of(thread));
        let base = Frame::new(Role::Thread, entry, NodeId(0), RoutineId(0), root);
        Self { home, bounds, ..Self::on(base) }
    }

    pub(super) fn on(base: Frame) -> Self {
        Self {
            frames: Frames::new(base),
            bounds: EVERYWHERE,
            home: EVERYWHERE,
            left_at: Address::default(),
            clock: Clock::default(),
            wait: None,
            work: Work::default(),
            counted_until: Cycles(0),
        }
    }

    #[inline(always)]
    pub fn frames(&self) -> &Frames {
        &self.frames
    }

    pub(super) fn frames_mut(&mut self) -> &mut Frames {
        &mut self.frames
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.frames.len() >= MOST_FRAMES
    }

    pub(super) fn push(&mut self, meter: &mut Meter, frame: Frame) {
        self.close_above(meter, MOST_FRAMES - 1);
        self.push_with_room(meter, &frame, frame.entry);
    }

    /// Opens a frame that is `like` this one but for its entry.
    #[inline(always)]
    pub(super) fn push_with_room(&mut self, meter: &mut Meter, like: &Frame, entry: Entry) {
        meter.open(like, &self.clock);
        self.frames.push(like, entry);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, meter: &mut Meter) {
        meter.close(&self.frames.pop(), &self.clock);
    }

    /// Closes all but the lowest `kept` frames, and returns the outermost that it closed.
    pub(super) fn close_above(&mut self, meter: &mut Meter, kept: usize) -> Option<Frame> {
        let outermost = self.frames.get(kept).copied()?;
        while self.frames.len() > kept {
            self.pop(meter);
        }
        Some(outermost)
    }

    /// The node whose cycles are passing.
    pub fn owner(&self) -> NodeId {
        self.wait.map_or(self.frames.top().node, |wait| wait.node)
    }

    /// Gives all that has been used since the last charge to its [owner](Self::owner).
    #[inline(always)]
    pub(super) fn charge(&mut self, meter: &mut Meter, now: &Counters) {
        let top = self.frames.top();
        if self.wait.is_none() && !top.is_modelled {
            meter.charge(top.node, *now, &mut self.clock, Time::Program);
        } else if now.cycles != meter.now() {
            self.charge_modelled_or_idle(meter, now);
        }
    }

    #[inline(never)]
    fn charge_modelled_or_idle(&mut self, meter: &mut Meter, now: &Counters) {
        let time = if self.is_waiting() { Time::Idle } else { Time::Modelled };
        let cycles = meter.charge(self.owner(), *now, &mut self.clock, time);
        let top = self.frames.top();
        if top.is_modelled && cycles > 0 {
            let parts = self.work.pass(cycles);
            if !self.is_waiting() {
                meter.explain(top, parts);
            }
        }
    }

    /// The modelled cycles that follow are for this.
    pub(super) fn begin_work(&mut self, work: Work) {
        self.work = work;
    }

    pub(super) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(super) fn reset_clock(&mut self) {
        self.clock = Clock::default();
    }

    /// Another stack runs from `now` on.
    pub(super) fn suspend(&mut self, now: Cycles) {
        self.counted_until = now;
    }

    /// Gives the time for which others have run to the innermost call.
    pub(super) fn count_preemption(&mut self, meter: &mut Meter, now: Cycles) {
        let since = mem::replace(&mut self.counted_until, now);
        if let [_, .., top] = &self.frames[..] {
            meter.update(top.node, |pending| pending.preempted += (now - since).0);
        }
    }

    #[inline(always)]
    pub(super) fn is_waiting(&self) -> bool {
        self.wait.is_some()
    }

    /// Cycles go to `node` until the idle spans that follow have ended.
    pub(super) fn wait_in(&mut self, node: NodeId) {
        self.wait = Some(Wait { node, depth: 0 });
    }

    pub(super) fn begin_idle_span(&mut self) {
        self.wait = self.wait.map(|wait| Wait { depth: wait.depth.saturating_add(1), ..wait });
    }

    pub(super) fn end_idle_span(&mut self, meter: &mut Meter) {
        match &mut self.wait {
            Some(wait) if wait.depth > 1 => wait.depth -= 1,
            _ => self.stop_waiting(meter),
        }
    }

    pub(super) fn stop_waiting(&mut self, meter: &mut Meter) {
        if let Some(wait) = self.wait.take() {
            meter.round().spoil();
            meter.note_end(wait.node);
        }
    }

    pub(super) fn take_over_wait(&mut self, other: &mut Self) {
        self.wait = other.wait.take();
    }

    pub fn left_at(&self) -> Address {
        self.left_at
    }

    pub(super) fn leave_at(&mut self, instruction: Address) {
        self.left_at = instruction;
    }

    pub(super) fn home(&self) -> &Range<Address> {
        &self.home
    }

    pub(super) fn move_to(&mut self, bytes: &Range<Address>) {
        (self.home, self.bounds) = (bytes.clone(), bytes.clone());
        self.frames[0].entry.sp = bytes.end;
    }

    pub(super) fn holds(&self, sp: Address) -> bool {
        (self.bounds.start..=self.bounds.end).contains(&sp)
    }

    /// Whether `sp` is on this stack, and deeper than every frame.
    #[inline(always)]
    pub(super) fn is_inward(&self, sp: Address) -> bool {
        sp < self.frames.top().entry.sp && sp >= self.bounds.start
    }

    /// Whether `sp` is far enough from every frame to be on another stack in the same home.
    pub(super) fn is_far_from(&self, sp: Address) -> bool {
        let Some(bottom) = self.frames.get(1) else { return false };
        is_far_below(sp, self.frames.top().entry.sp) || is_far_below(bottom.entry.sp, sp)
    }

    /// Gives up the part of its bounds that holds `sp`, which [is far from](Self::is_far_from) it.
    pub(super) fn cede(&mut self, sp: Address) -> Range<Address> {
        let cedes_lower = is_far_below(sp, self.frames.top().entry.sp);
        let border = if cedes_lower { sp } else { self.frames[1].entry.sp } + SMALLEST_STACK / 4;
        let (lower, upper) = (self.bounds.start..border, border + 1..self.bounds.end);
        let (ceded, kept) = if cedes_lower { (lower, upper) } else { (upper, lower) };
        self.bounds = kept;
        ceded
    }
}

fn is_far_below(low: Address, high: Address) -> bool {
    high.get().saturating_sub(low.get()) > SMALLEST_STACK
}
