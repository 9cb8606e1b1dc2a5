//! When a run that nobody watches or scripts has gone on long enough.

use emu_core::timing::CYCLES_PER_SECOND;
use emu_core::{Cycles, Stop};
use profiler_plugin::recording::Warning;

const LONGEST_IDLE: Cycles = Cycles(10 * CYCLES_PER_SECOND.0);
const LONGEST_RUN: Cycles = Cycles(10 * 60 * CYCLES_PER_SECOND.0);

pub fn time_limit() -> Warning {
    let message = "the run was stopped after ten minutes of guest time; give --frames or --script to choose its end";
    Warning::new("time-limit", message)
}

#[derive(Default)]
pub struct Unattended {
    /// The first of the latest unbroken series of requests that found no event.
    idle_since: Option<Cycles>,
}

impl Unattended {
    pub fn at_frame(&self, now: Cycles) -> Result<(), Stop> {
        if now >= LONGEST_RUN { Err(Stop::FrameLimit) } else { Ok(()) }
    }

    /// Only a request can end the run, so a long calculation is never mistaken for waiting.
    pub fn at_event_request(&mut self, now: Cycles, found: bool) -> Result<(), Stop> {
        self.idle_since = if found { None } else { self.idle_since.or(Some(now)) };
        match self.idle_since {
            Some(since) if now - since >= LONGEST_IDLE => Err(Stop::Idle),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_starts_the_ten_seconds_again() {
        let mut run = Unattended::default();
        let mut request = |second, found| run.at_event_request(CYCLES_PER_SECOND * second, found);
        for (second, found) in [(1, false), (9, true), (12, false), (21, false)] {
            assert_eq!(request(second, found), Ok(()));
        }
        assert_eq!(request(22, false), Err(Stop::Idle));
    }
}
