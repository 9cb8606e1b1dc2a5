//! Polling loops: those whose pass changes nothing, whatever it calls.
//!
//! Every loop ends in a backward branch. When one is taken, the next pass is put on [`trial`]. If it
//! changes nothing, it would repeat for ever unless something came from outside, so the machine
//! is in a [`wait`] for as long as control keeps to that pass's path. If it does change something,
//! the [`backoff`] makes trials of that loop rarer, so a loop that works costs next to nothing.

mod backoff;
mod change;
mod path;
mod skip;
mod trial;
mod wait;

pub(super) use backoff::LoopGaps;

use super::Core;
use super::counts::Counts;
use super::plugins::Plugins;
use crate::board::Journal;
use crate::{Address, Cycles, Hardware, Notice, TransferKind};
use backoff::Backoff;
use change::Landmarks;
use path::{Path, Step};
use trial::{Trials, Verdict};
use wait::Wait;

/// What is known of the program's loops.
pub(super) struct Polling {
    backoff: Backoff,
    /// While there is one, every step must be followed.
    watch: Option<Box<Watch>>,
    suspended: Option<Suspended>,
    landmarks: Landmarks,
}

struct Watch {
    state: State,
    /// Whether the system software is in an idle span of its own.
    is_asleep: bool,
}

#[expect(clippy::large_enum_variant, reason = "the whole watch is in a box")]
enum State {
    Trying(Trials),
    Waiting(Wait),
}

/// A watch that goes on once an interrupt's handler has returned to this `pc` and `sp`. What the
/// handler changes is no doing of the loop's.
struct Suspended {
    watch: Box<Watch>,
    journal: Journal,
    pc: Address,
    sp: Address,
}

/// Whether going from one address to the other in this way can close a loop.
#[inline(always)]
pub(super) fn closes_loop(kind: TransferKind, from: Address, to: Address) -> bool {
    matches!(kind, TransferKind::Branch | TransferKind::Jump) && to <= from
}

impl Polling {
    pub fn new(hardware: &Hardware) -> Self {
        let (backoff, landmarks) = (Backoff::new(hardware), Landmarks::default());
        Self { backoff, watch: None, suspended: None, landmarks }
    }

    #[inline(always)]
    pub fn is_watching(&self) -> bool {
        self.watch.is_some()
    }

    pub fn set_tick_count_address(&mut self, address: Address) {
        self.landmarks.tick_count = Some(address);
    }

    /// Follows control from the instruction or native routine at `from` to the program counter.
    #[inline]
    pub fn follow(
        &mut self,
        core: &mut Core,
        plugins: &mut Plugins,
        from: Address,
        transfer: Option<TransferKind>,
    ) {
        let is_backward = transfer.is_some_and(|kind| closes_loop(kind, from, core.cpu.pc()));
        let is_in_wait = match self.watch.as_deref_mut().map(|watch| &mut watch.state) {
            None => false,
            Some(State::Trying(trials)) => {
                let verdict =
                    trials.follow(core, &self.landmarks, &mut self.backoff, from, transfer);
                self.act_on(core, plugins, verdict, is_backward)
            }
            Some(State::Waiting(_)) => self.follow_wait(core, plugins, Step::To(core.cpu.pc())),
        };
        if is_backward && !is_in_wait && !core.loop_gaps.skips_pass(from) {
            match self.backoff.take_known_path(from) {
                Some(path) => self.begin_wait(core, plugins, path, 0, false),
                None => self.begin_trial(core, from),
            }
        }
    }

    #[inline]
    pub fn follow_native_work(&mut self, core: &mut Core, plugins: &mut Plugins, cycles: Cycles) {
        self.take_native_step(core, plugins, Step::Native(cycles));
    }

    pub fn follow_event_request(&mut self, core: &mut Core, plugins: &mut Plugins, found: bool) {
        if !found {
            self.join_known_path(core, plugins);
            if self.wait().is_none() {
                self.backoff.note_empty_request(core.clock(), &mut core.loop_gaps);
            }
        }
        self.take_native_step(core, plugins, Step::Request { found });
    }

    /// Hears what the system software is about to tell the plugins.
    #[inline]
    pub fn before_notice(&mut self, core: &mut Core, plugins: &mut Plugins, notice: &Notice) {
        match notice {
            Notice::Stack(bytes) => self.landmarks.stack = bytes.clone(),
            Notice::IdleBegin => {
                self.take_native_step(core, plugins, Step::Sleep);
                self.pause_watch(core, plugins);
                self.watch.iter_mut().for_each(|watch| watch.is_asleep = true);
            }
            _ => {}
        }
    }

    /// The system software's own idle span has ended.
    pub fn end_sleep(&mut self, core: &Core, plugins: &mut Plugins) {
        if let Some(watch) = self.watch.as_mut().filter(|watch| watch.is_asleep) {
            watch.is_asleep = false;
            self.continue_watch(core, plugins);
        }
    }

    /// The counts that a skip would build on have gone to the plugins.
    pub fn forget_counts(&mut self) {
        if let Some(wait) = self.wait() {
            wait.forget_earlier_passes();
        }
    }

    /// Between two passes of a polling loop, leaps over as many as repeat before the `deadline`.
    #[inline]
    pub fn skip_passes(
        &mut self,
        core: &mut Core,
        plugins: &mut Plugins,
        counts: &mut Option<Counts>,
        deadline: Cycles,
    ) {
        if let Some(wait) = self.wait() {
            wait.skip_passes(core, plugins, counts, deadline);
        }
    }

    /// Gives up the trials, or ends the wait.
    pub fn end_watch(&mut self, core: &mut Core, plugins: &mut Plugins) {
        self.pause_watch(core, plugins);
        let Some(watch) = self.watch.take() else { return };
        core.board.memory.journal.is_open = false;
        match watch.state {
            State::Trying(mut trials) => {
                trials.fail_from(0, &mut self.backoff, &mut core.loop_gaps)
            }
            State::Waiting(wait) => {
                if let Some(path) = wait.into_trusted_path() {
                    self.backoff.remember(path, &mut core.loop_gaps);
                }
            }
        }
    }

    /// An interrupt is about to be taken. It may never return, so it ends the idle time for now.
    pub fn suspend_watch(&mut self, core: &mut Core, plugins: &mut Plugins) {
        let (pc, sp) = (core.cpu.pc(), core.sp());
        self.suspended.take_if(|left| left.sp <= sp);
        self.pause_watch(core, plugins);
        if let Some(watch) = self.watch.take() {
            let journal = std::mem::take(&mut core.board.memory.journal);
            self.suspended = Some(Suspended { watch, journal, pc, sp });
        }
    }

    /// An exception's handler has returned.
    pub fn resume_watch(&mut self, core: &mut Core, plugins: &mut Plugins) {
        let here = (core.cpu.pc(), core.sp());
        if let Some(left) = self.suspended.take_if(|left| (left.pc, left.sp) == here) {
            self.end_watch(core, plugins);
            core.board.memory.journal = left.journal;
            self.watch = Some(left.watch);
            self.continue_watch(core, plugins);
        }
    }

    #[inline]
    fn take_native_step(&mut self, core: &mut Core, plugins: &mut Plugins, step: Step) {
        match self.awake() {
            None => {}
            Some(State::Trying(trials)) => trials.take(step, core.sp(), &core.board.memory),
            Some(State::Waiting(_)) => _ = self.follow_wait(core, plugins, step),
        }
    }

    fn begin_trial(&mut self, core: &mut Core, branch: Address) {
        let watch = self.watch.get_or_insert_with(|| {
            core.board.memory.journal.open();
            Box::new(Watch { state: State::Trying(Trials::new(core)), is_asleep: false })
        });
        if let State::Trying(trials) = &mut watch.state {
            trials.begin(core, branch);
        }
    }

    /// True if a wait has begun.
    fn act_on(
        &mut self,
        core: &mut Core,
        plugins: &mut Plugins,
        verdict: Verdict,
        is_backward: bool,
    ) -> bool {
        match verdict {
            Verdict::Undecided => {}
            Verdict::AllFailed => self.end_watch(core, plugins),
            Verdict::Polls(path) if is_backward => {
                self.begin_wait(core, plugins, path, 0, true);
                return true;
            }
            // The wait was over as soon as it was found.
            Verdict::Polls(path) => {
                self.end_watch(core, plugins);
                self.backoff.remember(path, &mut core.loop_gaps);
            }
        }
        false
    }

    /// Control has followed `progress` steps of the path. The loops around this one are not polling,
    /// since they contain a wait.
    fn begin_wait(
        &mut self,
        core: &mut Core,
        plugins: &mut Plugins,
        path: Path,
        progress: usize,
        is_trusted: bool,
    ) {
        if let Some(Watch { state: State::Trying(trials), .. }) = self.watch.as_deref_mut() {
            trials.fail_as_paced(&mut self.backoff, &mut core.loop_gaps);
        }
        let wait = Wait::begin(core, path, progress, is_trusted);
        self.watch = Some(Box::new(Watch { state: State::Waiting(wait), is_asleep: false }));
        self.continue_watch(core, plugins);
    }

    /// A request for an event takes much of a frame, so a wait cannot leave out its first pass.
    fn join_known_path(&mut self, core: &mut Core, plugins: &mut Plugins) {
        if (!self.is_watching() || matches!(self.awake(), Some(State::Trying(_))))
            && let Some((path, step)) =
                self.backoff.take_requesting_path(core.sp(), &core.board.memory)
        {
            self.begin_wait(core, plugins, path, step, false);
        }
    }

    /// False if the step has ended the wait.
    #[inline]
    fn follow_wait(&mut self, core: &mut Core, plugins: &mut Plugins, step: Step) -> bool {
        let Some(Watch { state: State::Waiting(wait), .. }) = self.watch.as_deref_mut() else {
            return false;
        };
        let goes_on = wait.follow(core, &self.landmarks, step);
        if !goes_on {
            self.end_watch(core, plugins);
        }
        goes_on
    }

    /// The time from now on is not the loop's.
    fn pause_watch(&mut self, core: &Core, plugins: &mut Plugins) {
        match self.awake() {
            None => {}
            Some(State::Trying(trials)) => trials.count_until(core.clock()),
            Some(State::Waiting(_)) => plugins.notify(core.view(), &Notice::IdleEnd),
        }
    }

    fn continue_watch(&mut self, core: &Core, plugins: &mut Plugins) {
        match self.awake() {
            None => {}
            Some(State::Trying(trials)) => trials.count_from(core.clock()),
            Some(State::Waiting(wait)) => {
                plugins.notify(core.view(), &Notice::PollingLoop { sp: wait.sp() });
                plugins.notify(core.view(), &Notice::IdleBegin);
            }
        }
    }

    #[inline]
    fn awake(&mut self) -> Option<&mut State> {
        self.watch.as_deref_mut().filter(|watch| !watch.is_asleep).map(|watch| &mut watch.state)
    }

    #[inline]
    fn wait(&mut self) -> Option<&mut Wait> {
        match &mut self.watch.as_mut()?.state {
            State::Waiting(wait) => Some(wait),
            State::Trying(_) => None,
        }
    }
}
