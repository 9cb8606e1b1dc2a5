//! The screen and sound buffers, which lie at fixed distances below the top of RAM.

use super::{Board, via};
use crate::timing::{LINES_PER_FRAME, SCREEN_HEIGHT, SCREEN_WIDTH};

/// How far below the top of RAM the main screen starts.
pub const MAIN_SCREEN: u32 = 0x5900;
/// The same for the alternate screen.
pub const ALTERNATE_SCREEN: u32 = 0xD900;
/// The same for the main sound buffer.
pub const MAIN_SOUND: u32 = 0x300;
/// The same for the alternate sound buffer.
pub const ALTERNATE_SOUND: u32 = 0x5F00;

/// The size of a screen: rows from the top, the leftmost pixel in the high bit, 1 for black.
pub const SCREEN_BYTES: usize = SCREEN_WIDTH / 8 * SCREEN_HEIGHT;
/// The size of a sound buffer: a word for each line, whose high byte is the sample.
pub const SOUND_BYTES: usize = 2 * LINES_PER_FRAME as usize;

impl Board {
    pub(crate) fn screen(&self) -> &[u8] {
        let is_main = self.via.port_a() & via::port_a::MAIN_SCREEN != 0;
        self.buffer(if is_main { MAIN_SCREEN } else { ALTERNATE_SCREEN }, SCREEN_BYTES)
    }

    pub(crate) fn volume(&self) -> u8 {
        self.via.port_a() & via::port_a::VOLUME
    }

    pub(crate) fn sound(&self) -> Option<&[u8]> {
        let is_on = self.via.port_b(self.inputs_b()) & via::port_b::SOUND_OFF == 0;
        let is_main = self.via.port_a() & via::port_a::MAIN_SOUND != 0;
        is_on.then(|| self.buffer(if is_main { MAIN_SOUND } else { ALTERNATE_SOUND }, SOUND_BYTES))
    }

    fn buffer(&self, below_top: u32, length: usize) -> &[u8] {
        let ram = self.memory.ram();
        &ram[ram.len() - below_top as usize..][..length]
    }
}
