//! The calls of some passes of a polling loop, kept so that the machine can skip their repeats.
//!
//! All the cycles of a wait go to one node, which gets those that were skipped at its next charge.
//! Only the counts and the timers of the calls inside the loop need this log.

use super::timers::{Clock, SiteId};
use crate::recording::NodeId;

/// A round that makes more calls than this is too long to come twice in a frame.
const MOST_ACTS: usize = 1 << 14;

#[derive(Clone, Copy)]
pub(super) enum Act {
    Open(SiteId, Clock),
    Close(SiteId, Clock),
    Count(NodeId, SiteId),
}

#[derive(Default)]
pub(super) struct Round {
    /// Whether nothing has happened since it began but what is in `acts`.
    is_open: bool,
    acts: Vec<Act>,
    /// How many of the frames that it has opened are still open.
    depth: usize,
}

impl Round {
    pub fn begin(&mut self) {
        (self.is_open, self.depth) = (true, 0);
        self.acts.clear();
    }

    /// Something has happened that would not happen again, or that the log cannot repeat.
    pub fn spoil(&mut self) {
        self.is_open = false;
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Whether it has left the stack as it found it.
    pub fn can_repeat(&self) -> bool {
        self.is_open && self.depth == 0
    }

    #[inline(never)]
    pub fn note(&mut self, act: Act) {
        let depth = match act {
            Act::Open(..) => Some(self.depth + 1),
            Act::Close(..) => self.depth.checked_sub(1),
            Act::Count(..) => Some(self.depth),
        };
        match depth.filter(|_| self.acts.len() < MOST_ACTS) {
            Some(depth) => self.depth = depth,
            None => self.spoil(),
        }
        self.acts.push(act);
    }

    /// Ends the round.
    pub fn take(&mut self) -> impl Iterator<Item = Act> {
        self.spoil();
        self.acts.drain(..)
    }
}
