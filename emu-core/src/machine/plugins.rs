//! The plugins of one machine, and what they have asked of it.

use std::cell::Cell;

use crate::{Accesses, Address, Counters, Cycles, Notice, Plugin, Transfer, TransferKind, View};

/// What plugins have asked for through a [`View`], until the machine has done it.
#[derive(Default)]
pub(crate) struct Requests {
    /// A call of [`Host::woken`](crate::Host::woken).
    pub wake_host: Cell<bool>,
    /// The counts by instruction, before that.
    pub counts: Cell<bool>,
    /// To be asked again about the branches that they have refused.
    pub reconsider_branches: Cell<bool>,
}

/// In the order in which they were added.
#[derive(Default)]
pub(super) struct Plugins {
    list: Vec<Box<dyn Plugin>>,
    transfers: u64,
    disturbances: Cell<u64>,
}

impl Plugins {
    pub fn add(&mut self, plugin: Box<dyn Plugin>) {
        self.list.push(plugin);
    }

    /// How many transfers they have been told of. A pass of a loop that makes one can be skipped only
    /// if they all agree.
    pub fn transfers(&self) -> u64 {
        self.transfers
    }

    /// How many things have happened outside the machine that must happen in each pass of a loop.
    pub fn disturbances(&self) -> u64 {
        self.disturbances.get()
    }

    /// The present pass of a loop must not stand for others.
    #[inline]
    pub fn prevent_skipping(&self) {
        self.disturbances.update(|count| count + 1);
    }

    pub fn can_repeat_round(&self) -> bool {
        self.list.iter().all(|plugin| plugin.can_repeat_round())
    }

    #[inline]
    pub fn each(&mut self, mut hook: impl FnMut(&mut dyn Plugin)) {
        for plugin in &mut self.list {
            hook(plugin.as_mut());
        }
    }

    pub fn notify(&mut self, view: View, notice: &Notice) {
        use Notice::*;
        if !matches!(notice, TrapEntry { .. } | TrapPatched | Work { .. } | TrapExit) {
            self.prevent_skipping();
        }
        self.each(|plugin| plugin.notice(view, notice));
    }

    pub fn accessed(&mut self, view: View, accesses: &Accesses) {
        self.each(|plugin| plugin.accessed(view, accesses));
        if view.0.requests.wake_host.get() {
            self.prevent_skipping();
        }
    }

    /// Reports a transfer that has just happened, and is no branch.
    #[inline]
    pub fn transfer(&mut self, view: View, kind: TransferKind, from: Address) {
        self.transfers += 1;
        self.each(|plugin| {
            plugin.transfer(view, Transfer { kind, from, to: view.pc(), sp: view.sp() });
        });
    }

    /// False if nothing has been done, and the transfer must be [reported](Self::transfer). One of
    /// several plugins might refuse what another had taken, so only a lone one is asked.
    #[inline(always)]
    pub fn try_transfer(&mut self, transfer: Transfer, next: Address, counters: &Counters) -> bool {
        match &mut self.list[..] {
            [plugin] => plugin.try_transfer(transfer, next, counters),
            others => others.is_empty(),
        }
    }

    /// Offers a branch that has just been taken. True if any plugin wanted it.
    pub fn branch(&mut self, view: View, from: Address) -> bool {
        let branch = Transfer { kind: TransferKind::Branch, from, to: view.pc(), sp: view.sp() };
        let mut is_wanted = false;
        self.each(|plugin| {
            if plugin.wants_branch(from, branch.to) {
                plugin.transfer(view, branch);
                is_wanted = true;
            }
        });
        self.transfers += u64::from(is_wanted);
        is_wanted
    }

    /// Calls the timers that are due, and announces a new frame. Gives the time of the next timer.
    pub fn catch_up(&mut self, view: View, is_new_frame: bool) -> Option<Cycles> {
        let now = view.clock();
        let next_timers = self.list.iter_mut().filter_map(|plugin| {
            if plugin.next_timer().is_some_and(|due| due <= now) {
                plugin.timer(view);
            }
            if is_new_frame {
                plugin.vertical_blank(view);
            }
            plugin.next_timer()
        });
        next_timers.min().map(|due| due.max(now + Cycles(1)))
    }
}
