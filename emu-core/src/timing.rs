//! The one clock, and the video timing that derives from it.
//!
//! The beam draws a line in 352 CPU cycles and a frame in 370 lines. A frame starts with its blank
//! lines, so the vertical-blank interrupt falls on every multiple of [`CYCLES_PER_FRAME`].

use crate::Cycles;

/// The CPU's clock rate.
pub const CYCLES_PER_SECOND: Cycles = Cycles(7_833_600);

/// Pixels across the screen.
pub const SCREEN_WIDTH: usize = 512;
/// Pixels down the screen.
pub const SCREEN_HEIGHT: usize = 342;

/// The part of a line that shows pixels, two to a cycle.
pub const VISIBLE_CYCLES: u64 = SCREEN_WIDTH as u64 / 2;
/// The horizontal blank that follows it.
pub const BLANK_CYCLES: u64 = 96;
/// One scan line.
pub const CYCLES_PER_LINE: Cycles = Cycles(VISIBLE_CYCLES + BLANK_CYCLES);

/// The lines of the vertical blank.
pub const BLANK_LINES: u64 = 28;
/// All lines of a frame. Each fetches one sound sample.
pub const LINES_PER_FRAME: u64 = BLANK_LINES + SCREEN_HEIGHT as u64;
/// One frame, which is one tick.
pub const CYCLES_PER_FRAME: Cycles = Cycles(CYCLES_PER_LINE.0 * LINES_PER_FRAME);

/// One period of the E clock, which paces the VIA.
pub const CYCLES_PER_VIA_TICK: u64 = 10;

impl Cycles {
    /// This span in guest seconds.
    pub fn as_seconds(self) -> f64 {
        self.0 as f64 / CYCLES_PER_SECOND.0 as f64
    }
}
