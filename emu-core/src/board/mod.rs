//! Everything on the CPU's bus: memory, the VIA, and the clock that they share.

mod buffers;
mod code_map;
mod contention;
mod journal;
mod memory;
mod sized;
pub mod via;
mod video;
mod word_bus;

use std::ops::Range;

pub use contention::{Contention, MeanWaits};
pub(crate) use contention::{LONGEST_BURST, STEP, accesses_in_lines, steps_of_access};
pub(crate) use journal::Journal;
pub use memory::Memory;

use crate::hardware::Raster;
use crate::{Access, Address, Counters, Cycles, Hardware};
use sized::Regions;
use via::{Register, Via};
use video::Video;

/// One period of the 68000's E clock.
const E_CLOCK_CYCLES: u64 = 10;

pub(crate) struct Board {
    pub(crate) memory: Memory,
    pub(crate) counters: Counters,
    pub(crate) contention: Contention,
    pub(crate) frames: u64,
    pub(crate) button_is_down: bool,
    /// The machine calls [`Board::catch_up`] at the first instruction boundary from this moment on.
    pub(crate) deadline: Cycles,
    /// How many bus cycles have reached the VIA, or run on the E clock.
    pub(crate) device_accesses: u64,
    /// How many of those would not happen in the same way again.
    pub(crate) side_effects: u64,
    pub(crate) hardware: Hardware,
    pub(crate) video: Video,
    /// See [`Board::take_disturbance`].
    pub(crate) is_disturbed: bool,
    regions: Regions,
    raster: Raster,
    via: Via,
    via_addresses: Range<Address>,
    next_frame: Cycles,
    next_second: Cycles,
}

/// How the times of accesses repeat.
#[derive(Clone, Copy)]
pub(crate) struct Rhythm {
    /// The period for code that uses only memory.
    pub memory: Cycles,
    /// For code that uses a device too.
    pub devices: Cycles,
    /// When that changes.
    pub until: Cycles,
}

impl Board {
    pub(crate) fn new(hardware: Hardware) -> Self {
        Self {
            memory: Memory::new(&hardware),
            counters: Counters::default(),
            contention: Contention::new(&hardware),
            frames: 0,
            button_is_down: false,
            deadline: Cycles(0),
            device_accesses: 0,
            side_effects: 0,
            video: Video::new(&hardware),
            is_disturbed: false,
            regions: Regions::new(&hardware),
            raster: hardware.raster(),
            via: Via::default(),
            via_addresses: hardware.via(),
            next_frame: hardware.clock().per_frame(),
            next_second: hardware.clock().per_second(),
            hardware,
        }
    }

    #[inline]
    pub(crate) fn clock(&self) -> Cycles {
        self.counters.cycles
    }

    /// The level at which the board asks for an interrupt; 0 for none.
    #[inline]
    pub(crate) fn interrupt_level(&self) -> u8 {
        self.video.interrupt_level().max(self.via.is_interrupting().into())
    }

    /// The highest that it may ever ask for, as things stand.
    pub(crate) fn highest_interrupt_level(&self) -> u8 {
        self.video.enabled_level().max(1)
    }

    /// Raises the flags that have come due and sets the next deadline. True if a frame has begun.
    pub(crate) fn catch_up(&mut self) -> bool {
        let is_new_frame = self.clock() >= self.next_frame;
        if is_new_frame {
            self.next_frame += self.hardware.clock().per_frame();
            self.frames += 1;
            self.via.raise(via::interrupt::VERTICAL_BLANK);
        }
        if self.clock() >= self.next_second {
            self.next_second += self.hardware.clock().per_second();
            self.via.raise(via::interrupt::ONE_SECOND);
        }
        self.via.catch_up(self.via_tick());
        self.video.catch_up(self.clock());
        self.deadline = self.video.limit(self.next_second.min(self.next_frame));
        self.heed_via_timers();
        is_new_frame
    }

    pub(crate) fn read_via(&mut self, register: Register) -> u8 {
        self.side_effects += u64::from(!self.via.reads_alike_each_time(register));
        self.via.read(register, self.via_tick(), self.inputs_b())
    }

    pub(crate) fn write_via(&mut self, register: Register, value: u8) {
        self.side_effects += 1;
        self.via.write(register, value, self.via_tick());
        self.heed_via_timers();
    }

    pub(crate) fn enable_video_interrupt(&mut self, is_enabled: bool) {
        self.video.enable_interrupt(is_enabled, self.clock());
        self.deadline = self.video.limit(self.deadline);
    }

    /// From now on.
    pub(crate) fn rhythm(&self) -> Rhythm {
        let (memory, until) = self.contention.rhythm(self.clock());
        // A line is an even number of cycles, so it falls into step with the E clock after this long.
        Rhythm { memory, devices: Cycles(self.raster.line * E_CLOCK_CYCLES / 2), until }
    }

    #[inline(always)]
    fn note_if_watched(&mut self, operand: Access) {
        if self.memory.is_watched() {
            self.memory.watches.note(operand);
        }
    }

    fn heed_via_timers(&mut self) {
        if let Some(tick) = self.via.next_alarm() {
            let (cpu_hz, via_hz) = self.rates();
            let due = (u128::from(tick) * cpu_hz).div_ceil(via_hz) as u64;
            self.deadline = self.deadline.min(Cycles(due.next_multiple_of(STEP)));
        }
    }

    pub(crate) fn via_tick(&self) -> u64 {
        let (cpu_hz, via_hz) = self.rates();
        (u128::from(self.clock().0) * via_hz / cpu_hz) as u64
    }

    fn rates(&self) -> (u128, u128) {
        (self.hardware.clock().per_second().0.into(), self.hardware.via_hz().into())
    }

    fn inputs_b(&self) -> u8 {
        let mut pins = u8::MAX;
        if self.button_is_down {
            pins &= !via::port_b::BUTTON_UP;
        }
        if !self.raster.is_in_horizontal_blank(self.clock().0) {
            pins &= !via::port_b::HORIZONTAL_BLANK;
        }
        pins
    }
}
