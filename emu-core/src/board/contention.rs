//! How long the CPU waits for RAM.
//!
//! RAM serves one access in each four-cycle slot. While pixels are visible, video takes every
//! second slot on a Plus and every fourth on an SE. Sound takes the last slot of every line.

use crate::Model;
use crate::timing::{BLANK_LINES, CYCLES_PER_FRAME, CYCLES_PER_LINE, VISIBLE_CYCLES};

const SLOT_CYCLES: u64 = 4;
const SOUND_SLOT: u64 = CYCLES_PER_LINE.0 - SLOT_CYCLES;

/// The 68000 works in steps of two cycles, so only even positions occur.
const STEP: u64 = 2;

/// The wait for an access that starts at each position in the frame.
pub(super) struct Contention(Box<[u8]>);

impl Contention {
    pub(super) fn new(model: Model) -> Self {
        let video_period = match model {
            Model::Plus => 2 * SLOT_CYCLES,
            Model::Se => 4 * SLOT_CYCLES,
            Model::Ideal => return Self(Box::default()),
        };
        let is_taken = |position: u64| {
            let (line, cycle) = (position / CYCLES_PER_LINE.0, position % CYCLES_PER_LINE.0);
            let is_visible = line >= BLANK_LINES && cycle < VISIBLE_CYCLES;
            cycle >= SOUND_SLOT || is_visible && cycle % video_period < SLOT_CYCLES
        };
        // From the end backwards: the frame opens with a free slot, and each wait builds on the next.
        let mut waits = vec![0; (CYCLES_PER_FRAME.0 / STEP) as usize];
        let mut wait = 0;
        for (index, entry) in waits.iter_mut().enumerate().rev() {
            wait = if is_taken(index as u64 * STEP) { wait + STEP as u8 } else { 0 };
            *entry = wait;
        }
        Self(waits.into())
    }

    /// `position` may run past the frame's end by part of an instruction.
    #[inline]
    pub(super) fn wait(&self, position: u64) -> u64 {
        let position = position.checked_sub(CYCLES_PER_FRAME.0).unwrap_or(position);
        self.0.get((position / STEP) as usize).map_or(0, |&wait| wait.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accesses_in_a_frame(model: Model) -> u64 {
        let contention = Contention::new(model);
        let (mut position, mut accesses) = (0, 0);
        loop {
            position += contention.wait(position) + SLOT_CYCLES;
            if position > CYCLES_PER_FRAME.0 {
                return accesses;
            }
            accesses += 1;
        }
    }

    #[test]
    fn the_cpu_gets_the_slots_that_video_and_sound_leave() {
        assert_eq!(accesses_in_a_frame(Model::Ideal), 88 * 370);
        assert_eq!(accesses_in_a_frame(Model::Plus), 88 * 370 - 32 * 342 - 370);
        assert_eq!(accesses_in_a_frame(Model::Se), 88 * 370 - 16 * 342 - 370);
    }

    #[test]
    fn the_sound_slot_runs_into_the_next_lines_first_video_slot() {
        let plus = Contention::new(Model::Plus);
        assert_eq!(plus.wait(26 * 352 + 348), 4);
        assert_eq!(plus.wait(27 * 352 + 348), 8);
    }
}
