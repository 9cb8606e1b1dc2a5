//! A look at the machine that cannot change it.

use std::ops::{Add, AddAssign, Mul, Sub};

use crate::cpu::{ControlRegister, Fpu, Registers, Vector, m68020};
use crate::machine::Core;
use crate::{Address, Cycles, Hardware, Memory, Screen, Watcher};

/// Running totals since the start of the run. The difference of two is the cost of a span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// The clock.
    pub cycles: Cycles,
    /// Instructions that the CPU has executed.
    pub instructions: u64,
    /// Its read cycles on the bus, instruction fetches included.
    pub reads: u64,
    /// Its write cycles on the bus.
    pub writes: u64,
    /// The cycles that it has waited for memory or for the VIA.
    pub wait_states: u64,
    /// The longs that it has not found in its instruction cache or its data cache. On a 68000 this
    /// and those below are 0.
    pub cache_misses: u64,
    /// The words and longs that it has read or written at no multiple of their size.
    pub unaligned_accesses: u64,
    /// Those of the wait states that the frame buffer has caused.
    pub video_waits: u64,
}

impl Counters {
    #[inline]
    fn zip_with(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            cycles: Cycles(combine(self.cycles.0, other.cycles.0)),
            instructions: combine(self.instructions, other.instructions),
            reads: combine(self.reads, other.reads),
            writes: combine(self.writes, other.writes),
            wait_states: combine(self.wait_states, other.wait_states),
            cache_misses: combine(self.cache_misses, other.cache_misses),
            unaligned_accesses: combine(self.unaligned_accesses, other.unaligned_accesses),
            video_waits: combine(self.video_waits, other.video_waits),
        }
    }
}

impl Add for Counters {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip_with(other, u64::add)
    }
}

impl AddAssign for Counters {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Counters {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip_with(other, u64::sub)
    }
}

impl Mul<u64> for Counters {
    type Output = Self;

    fn mul(self, times: u64) -> Self {
        self.zip_with(self, |count, _| count * times)
    }
}

/// The machine between two instructions. Looking takes no guest time and disturbs no device.
#[derive(Clone, Copy)]
pub struct View<'a>(pub(crate) &'a Core);

impl<'a> View<'a> {
    /// What kind of machine it is.
    #[inline]
    pub fn hardware(self) -> &'a Hardware {
        &self.0.board.hardware
    }

    /// Cycles since the start of the run.
    #[inline]
    pub fn clock(self) -> Cycles {
        self.0.board.clock()
    }

    /// The clock, with the other running totals.
    #[inline]
    pub fn counters(self) -> Counters {
        self.0.board.counters
    }

    /// Vertical blanks so far.
    #[inline]
    pub fn frames(self) -> u64 {
        self.0.board.frames
    }

    /// How often the VIA's timers have counted since the start of the run.
    pub fn via_ticks(self) -> u64 {
        self.0.board.via_tick()
    }

    /// The data and address registers.
    #[inline]
    pub fn registers(self) -> &'a Registers {
        &self.0.cpu.registers
    }

    /// The FPU's registers, if the machine has one.
    #[inline]
    pub fn fpu(self) -> Option<&'a Fpu> {
        self.0.cpu.set.fpu.map(|_| &self.0.cpu.fpu)
    }

    /// The address of the next instruction.
    #[inline]
    pub fn pc(self) -> Address {
        self.0.cpu.pc()
    }

    /// The active stack pointer.
    #[inline]
    pub fn sp(self) -> Address {
        self.0.sp()
    }

    /// The status register.
    #[inline]
    pub fn sr(self) -> u16 {
        self.0.cpu.sr()
    }

    /// A register that `MOVEC` reaches. A 68000 has only the stack pointers, and the rest are 0.
    pub fn control_register(self, register: ControlRegister) -> u32 {
        self.0.cpu.control_register(register)
    }

    /// Where the address of an exception's handler is kept.
    #[inline]
    pub fn vector_address(self, vector: Vector) -> Address {
        self.memory().address(self.0.cpu.control.vector_base.wrapping_add(vector.address().get()))
    }

    /// The size of the exception frame on top of the stack, which starts with the status register and
    /// the program counter. On a 68000 that leaves out what an address error pushes after them.
    pub fn exception_frame_bytes(self) -> u32 {
        if self.0.cpu.is_68000() {
            return 6;
        }
        m68020::frame_bytes(self.memory().word(self.sp() + 6)).unwrap_or(8)
    }

    /// RAM and ROM.
    #[inline]
    pub fn memory(self) -> &'a Memory {
        &self.0.board.memory
    }

    /// Asks for [`Host::woken`](crate::Host::woken) at this instruction boundary, once every
    /// plugin has seen it. A plugin and a host that share state use this to act on the very cycle
    /// of an event, such as a routine's return.
    #[inline]
    pub fn wake_host(self) {
        self.0.requests.wake_host.set(true);
    }

    /// Like [`wake_host`](Self::wake_host), and the plugins first get every
    /// [count](crate::Plugin::executed) that is outstanding.
    pub fn request_counts(self) {
        self.0.requests.counts.set(true);
        self.wake_host();
    }

    /// Says that [`Plugin::wants_branch`](crate::Plugin::wants_branch) may now accept a branch that
    /// it has refused.
    #[inline]
    pub fn reconsider_branches(self) {
        self.0.requests.reconsider_branches.set(true);
    }

    /// The means to hear of accesses to RAM, through [`Plugin::accessed`](crate::Plugin::accessed).
    /// A machine has four to give. From the first on, no code is generated and the interpreter takes
    /// about twice as long.
    pub fn new_watcher(self) -> Option<Watcher> {
        self.reconsider_branches();
        self.memory().watches.new_watcher()
    }

    /// The shape of the [`screen`](Self::screen) now.
    #[inline]
    pub fn screen_format(self) -> Screen {
        self.0.board.video.format()
    }

    /// Red, green and blue for each value of a pixel. At 16 and 32 bits, each of a pixel's three
    /// components is made 8 bits wide, and looked up by itself.
    pub fn colors(self) -> &'a [[u8; 3]; 256] {
        &self.0.board.video.colors
    }

    /// When the frame buffer's own vertical blank next begins, if there is one.
    pub fn next_video_blank(self) -> Option<Cycles> {
        self.0.board.video.blank_after(self.clock())
    }

    /// The screen buffer that is on show.
    pub fn screen(self) -> &'a [u8] {
        self.0.board.screen()
    }

    /// The sound buffer that is playing, unless the speaker is off.
    pub fn sound(self) -> Option<&'a [u8]> {
        self.0.board.sound()
    }

    /// The speaker's volume, from 0 to 7.
    pub fn volume(self) -> u8 {
        self.0.board.volume()
    }
}
