//! When each loop is next put on trial.
//!
//! A trial keeps the machine off the fast path, so a loop that fails is left alone for twice as many
//! passes each time. Should it begin to wait meanwhile, that counts as busy time, so the gap has a
//! limit in time too: a second, or a frame for a loop that asks for events or has been seen to wait.

use std::collections::BTreeMap;

use super::path::Path;
use super::trial::longest_pass;
use crate::word_map::WordMap;
use crate::{Address, Clock, Cycles, Hardware, Memory};

/// The first passes of a wait often change something, as they overwrite what the work left behind.
const FREE_FAILURES: u8 = 2;
/// The gap grows no further than 4,095 passes.
const MOST_DOUBLINGS: u8 = 12;
const MOST_REMEMBERED_LOOPS: usize = 64;

/// With 32-bit addresses the ROM lies too far off to be covered.
fn map_of_loops<T: Copy + Default>(hardware: &Hardware) -> WordMap<T> {
    WordMap::new(hardware.rom().end.min(Address::new(hardware.ram().bytes().max(1 << 24))))
}

/// A trial that has not shown its loop to poll.
pub(super) struct Failure {
    pub branch: Address,
    pub has_polled_events: bool,
    pub length: Cycles,
    /// Whether the pass had a wait inside it, as a game's main loop has.
    pub is_paced: bool,
}

/// How many more times each backward branch may be taken before a trial. The [`Backoff`] sets these,
/// and both of the CPU's paths count them down.
pub(in crate::machine) struct LoopGaps(WordMap<u16>);

impl LoopGaps {
    pub fn new(hardware: &Hardware) -> Self {
        Self(map_of_loops(hardware))
    }

    /// Counts a pass of the loop that `branch` closes. False if it is to be watched instead.
    #[inline(always)]
    pub fn skips_pass(&mut self, branch: Address) -> bool {
        let gap = &mut self.0[branch];
        gap.checked_sub(1).map(|rest| *gap = rest).is_some()
    }

    #[inline(always)]
    pub fn is_trial_due(&self, branch: Address) -> bool {
        self.0[branch] == 0
    }

    /// For generated code to count down: 16 bits at the address of each branch in RAM.
    #[inline(always)]
    pub fn lend(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self.0.words_mut())
    }
}

/// A loop is known by the address of its backward branch.
pub(super) struct Backoff {
    clock: Clock,
    /// How many trials in a row each has failed.
    failures: WordMap<u8>,
    /// The loops that have waited, each with its path if it is to be trusted again.
    waiters: BTreeMap<Address, Option<Path>>,
    /// The latest whose passes were too long to follow, or had a wait inside them.
    overlong: Vec<Address>,
    latest_empty_request: Cycles,
}

impl Backoff {
    pub fn new(hardware: &Hardware) -> Self {
        Self {
            clock: hardware.clock(),
            failures: map_of_loops(hardware),
            waiters: BTreeMap::new(),
            overlong: Vec::new(),
            latest_empty_request: Cycles(0),
        }
    }

    pub fn fail(&mut self, failure: Failure, gaps: &mut LoopGaps) {
        let Failure { branch, has_polled_events, length, is_paced } = failure;
        let failures = (self.failures[branch] + 1).min(FREE_FAILURES + MOST_DOUBLINGS);
        let is_waiter = !is_paced && (has_polled_events || self.waiters.contains_key(&branch));
        let longest = if is_waiter { self.clock.per_frame() } else { self.clock.per_second() };
        let passes: u64 = (1 << failures.saturating_sub(FREE_FAILURES)) - 1;
        self.failures[branch] = failures;
        gaps.0[branch] = passes.min(longest.0 / length.0.max(1)) as u16;
        if (is_paced || length > longest_pass(self.clock)) && !self.overlong.contains(&branch) {
            self.overlong.insert(0, branch);
            self.overlong.truncate(MOST_REMEMBERED_LOOPS);
        }
    }

    /// Requests in quick succession may mean that a main loop has finished its long passes.
    pub fn note_empty_request(&mut self, now: Cycles, gaps: &mut LoopGaps) {
        if now - std::mem::replace(&mut self.latest_empty_request, now) < longest_pass(self.clock) {
            for branch in self.overlong.drain(..) {
                gaps.0[branch] = 0;
            }
        }
    }

    pub fn remember(&mut self, path: Path, gaps: &mut LoopGaps) {
        let branch = path.branch;
        if self.waiters.len() == MOST_REMEMBERED_LOOPS && !self.waiters.contains_key(&branch) {
            self.waiters.pop_first();
        }
        self.waiters.insert(branch, Some(path));
        (self.failures[branch], gaps.0[branch]) = (0, 0);
    }

    pub fn take_known_path(&mut self, branch: Address) -> Option<Path> {
        self.waiters.get_mut(&branch)?.take()
    }

    /// The path whose request for an event is being made now, and the number of that step.
    pub fn take_requesting_path(&mut self, sp: Address, memory: &Memory) -> Option<(Path, usize)> {
        self.waiters.values_mut().find_map(|path| {
            let request = path.as_ref()?.habits.request.as_ref();
            let step = request.filter(|request| request.is_being_made(sp, memory))?.step;
            Some((path.take()?, step))
        })
    }
}
