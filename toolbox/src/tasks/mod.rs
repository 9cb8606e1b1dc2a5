//! Routines that the System calls later: after a delay, after an interrupt, or between events.

mod deferred;
mod notification;
#[cfg(test)]
mod tests;
mod timer;

pub(crate) use deferred::run_deferred_tasks;
pub(crate) use notification::post_notifications;
pub(crate) use timer::timer_interrupt;

use crate::guest::Link;
use crate::prelude::*;
use crate::trap::Routine;

pub(crate) const MODULES: &[&[Routine]] = &[deferred::TRAPS, notification::TRAPS, timer::TRAPS];

#[derive(Default)]
pub(crate) struct State {
    timers: Vec<timer::Timer>,
    notifications: Vec<notification::Request>,
}

/// The most records that a queue kept on the host takes.
const MOST_QUEUED: usize = 1000;

fn check_type(mac: &Mac, link: Ptr<Link>, queue_type: i16, error: OsErr) -> Trap {
    if mac.read(link.queue_type()) == queue_type { Ok(()) } else { Err(error.into()) }
}
