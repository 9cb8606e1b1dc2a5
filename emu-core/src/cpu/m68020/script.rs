//! The time of a straight run of instructions, apart from what they do.
//!
//! That time depends only on the [`Phase`] of the bus at its start, and on a [`Pattern`]: which looks
//! into the caches hit, and how each operand lies. So generated code only logs its addresses. Those go
//! through the real caches, which gives the pattern, and the rest is worked out once for each pattern.

use super::access::LOOK_AHEAD;
use super::pipeline::{MISS, Piece};
use super::timing::{ITEM_READ, ITEM_WRITE};
use super::{Pipeline, Region};
use crate::cpu::Size;
use crate::cpu::meaning::Transfer;
use crate::{Address, Counters, Cycles};

/// The regions that a script may reach.
#[derive(Clone, Copy)]
pub struct Ports {
    pub ram: Region,
    pub video: Region,
    /// Any address from here on is the frame buffer's.
    pub end_of_ram: u32,
}

/// One thing that takes time.
#[derive(Clone, Copy)]
pub enum Event {
    /// Internal cycles.
    Spend(u32),
    /// A wait for the bus to fall idle.
    Synchronize,
    /// Its address is in the log. An item is one of a `MOVEM` or a `MOVEP`.
    Operand { size: Size, transfer: Transfer, is_item: bool },
    /// The pipe needs the long at this address, as control goes straight on.
    Prefetch(u32),
    /// Control lands at the address in the log. Nothing may follow that takes time.
    LandAnywhere,
    /// The pipe needs the long at this address, after a branch.
    Fetch(u32),
}

impl Event {
    /// Those of going straight on from the instruction `at` to the `next`.
    pub fn advance(at: Address, next: Address) -> impl Iterator<Item = Self> {
        let [first, last] = [at, next].map(|address| (address + LOOK_AHEAD).get() & !3);
        (first + 4..=last).step_by(4).map(Self::Prefetch)
    }

    /// Those of landing at `target`.
    pub fn land(target: Address) -> [Self; 2] {
        first_longs(target.get()).map(Self::Fetch)
    }

    /// The most that it adds to a [`Pattern`].
    pub fn bits(self) -> u32 {
        match self {
            Self::Spend(_) | Self::Synchronize => 0,
            Self::Prefetch(_) | Self::Fetch(_) => 1,
            Self::LandAnywhere => 2,
            Self::Operand { transfer: Transfer::Write, .. } => LIE_BITS,
            Self::Operand { transfer: Transfer::Read, .. } => LIE_BITS + 2,
        }
    }

    /// The most by which it can put off the moment when both the sequencer and the bus are idle.
    pub fn longest(self, ports: Ports) -> u32 {
        let long = |region: Region| region.cycles << u32::from(region.is_narrow);
        match self {
            Self::Spend(cycles) => cycles,
            Self::Synchronize => 0,
            Self::Prefetch(_) | Self::Fetch(_) => long(ports.ram),
            Self::LandAnywhere => 2 * long(ports.ram),
            Self::Operand { size, .. } => {
                let piece = long(ports.ram).max(long(ports.video)) + MISS.0 as u32;
                size.bytes().min(2) * piece + ITEM_WRITE.0 as u32
            }
        }
    }
}

#[inline(always)]
fn first_longs(target: u32) -> [u32; 2] {
    [target & !3, (target & !3) + 4]
}

/// How an operand lies: its place in a long if it is unaligned, and [`IN_VIDEO`].
const LIE_BITS: u32 = 3;
const IN_VIDEO: u32 = 4;

/// What a script has found, behind a leading 1. The fixed longs of the program come first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pattern(u64);

impl Pattern {
    /// How many bits it holds.
    pub const CAPACITY: u32 = u64::BITS - 1;

    #[inline(always)]
    fn push(&mut self, bits: u32, value: u32) {
        self.0 = self.0 << bits | u64::from(value);
    }

    /// Takes the earliest bits.
    fn take(&mut self, bits: u32) -> u64 {
        let rest = self.0.ilog2() - bits;
        let taken = self.0 >> rest & !(1 << bits);
        self.0 = self.0 & !(u64::MAX << rest) | 1 << rest;
        taken
    }

    fn take_hit(&mut self) -> bool {
        self.take(1) == 1
    }

    fn take_pattern(&mut self, bits: u32) -> Self {
        Self(1 << bits | self.take(bits))
    }
}

/// No head start is longer, so nothing that ended before it matters.
const LOOK_BACK: Cycles = Cycles(2);

/// The pipeline's moments, from [`LOOK_BACK`] before now, and whether the data cache is filling. They
/// have 16 bits each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Phase(u64);

impl Phase {
    /// At least as long as the bus will still be busy.
    #[inline(always)]
    pub fn backlog(self) -> Cycles {
        Cycles((self.0 as u16).into())
    }
}

impl Pipeline {
    #[inline(always)]
    pub fn bus_phase(&mut self, now: Cycles) -> Phase {
        let is_filling = u64::from(self.data_cache.is_filling);
        let moments = self.bus_moments().into_iter().rev();
        let ahead = moments.map(|moment| (*moment + LOOK_BACK).0.saturating_sub(now.0));
        Phase(ahead.fold(is_filling, |bits, cycles| bits << 16 | cycles))
    }

    #[inline(always)]
    pub fn set_bus_phase(&mut self, Phase(mut bits): Phase, now: Cycles) {
        for moment in self.bus_moments() {
            *moment = Cycles((now.0 + (bits & 0xFFFF)).saturating_sub(LOOK_BACK.0));
            bits >>= 16;
        }
        self.data_cache.is_filling = bits != 0;
    }

    /// True if the instruction cache holds this long already.
    #[inline(always)]
    fn look_up_program(&mut self, long: u32) -> bool {
        let is_hit = self.instruction_cache.holds(long);
        if !is_hit {
            self.instruction_cache.fill(long);
        }
        is_hit
    }
}

/// Events whose bits fit in one [`Pattern`].
pub struct Script {
    events: Box<[Event]>,
    /// The same again, for speed: the fixed longs of the program, and the events that have an address.
    longs: Box<[u32]>,
    logged: Box<[Event]>,
}

impl Script {
    pub fn new(events: Vec<Event>) -> Self {
        let longs = events.iter().filter_map(|event| match *event {
            Event::Prefetch(long) | Event::Fetch(long) => Some(long),
            _ => None,
        });
        let is_logged = |event: &Event| matches!(event, Event::Operand { .. } | Event::LandAnywhere);
        let logged = events.iter().copied().filter(is_logged).collect();
        Self { longs: longs.collect(), logged, events: events.into() }
    }

    /// Takes the caches through the script, with its addresses from the `log`.
    #[inline(always)]
    pub fn look_up(
        &self,
        pipeline: &mut Pipeline,
        ports: &Ports,
        log: &mut impl Iterator<Item = u32>,
    ) -> Pattern {
        let mut pattern = Pattern(1);
        for &long in &self.longs {
            pattern.push(1, pipeline.look_up_program(long).into());
        }
        for (&event, address) in self.logged.iter().zip(log) {
            let Event::Operand { size, transfer, .. } = event else {
                for long in first_longs(address) {
                    pattern.push(1, pipeline.look_up_program(long).into());
                }
                continue;
            };
            let mut look_up = |pattern: &mut Pattern, region, piece| match transfer {
                Transfer::Read => pattern.push(1, pipeline.look_up_read(region, piece).into()),
                Transfer::Write => pipeline.look_up_write(region, piece),
            };
            let (is_aligned, is_ram) =
                (address & (size.bytes() - 1) == 0, address < ports.end_of_ram);
            if is_aligned && is_ram {
                pattern.push(LIE_BITS, 0);
                let ram = Region { is_cached: true, ..ports.ram };
                look_up(&mut pattern, ram, Piece { address, bytes: size.bytes() });
                continue;
            }
            let (region, flag) = if is_ram { (ports.ram, 0) } else { (ports.video, IN_VIDEO) };
            pattern.push(LIE_BITS, flag | if is_aligned { 0 } else { address % 4 });
            let (first, rest) = Piece::split(address, size.bytes());
            look_up(&mut pattern, region, first);
            if let Some(rest) = rest {
                look_up(&mut pattern, region, rest);
            }
        }
        pattern
    }

    /// Tells what each event `costs`, by its number, and gives the phase at the end. The `scratch` is
    /// any pipeline of the same chip.
    pub fn time(
        &self,
        scratch: &mut Pipeline,
        ports: &Ports,
        (phase, mut pattern): (Phase, Pattern),
        mut costs: impl FnMut(usize, Counters),
    ) -> Phase {
        let mut counters = Counters { cycles: LOOK_BACK, ..Counters::default() };
        scratch.set_bus_phase(phase, counters.cycles);
        let mut longs = pattern.take_pattern(self.longs.len() as u32);
        for (number, &event) in self.events.iter().enumerate() {
            let before = counters;
            let counters = &mut counters;
            match event {
                Event::Spend(cycles) => counters.cycles += Cycles(cycles.into()),
                Event::Synchronize => scratch.synchronize(counters),
                Event::Prefetch(_) | Event::Fetch(_) if longs.take_hit() => {}
                Event::Prefetch(long) => scratch.prefetch(counters, ports.ram, long),
                Event::Fetch(long) => scratch.fetch(counters, ports.ram, long),
                Event::LandAnywhere => {
                    for _ in (0..2).filter(|_| !pattern.take_hit()) {
                        scratch.fetch(counters, ports.ram, 0);
                    }
                }
                Event::Operand { size, transfer, is_item } => {
                    scratch.time_operand(counters, ports, size, transfer, &mut pattern);
                    counters.cycles = match transfer {
                        _ if !is_item => counters.cycles,
                        Transfer::Read => counters.cycles.max(before.cycles + ITEM_READ),
                        Transfer::Write => counters.cycles + ITEM_WRITE,
                    };
                }
            }
            costs(number, *counters - before);
        }
        scratch.bus_phase(counters.cycles)
    }
}

impl Pipeline {
    fn time_operand(
        &mut self,
        counters: &mut Counters,
        ports: &Ports,
        size: Size,
        transfer: Transfer,
        pattern: &mut Pattern,
    ) {
        let lie = pattern.take(LIE_BITS) as u32;
        let region = if lie & IN_VIDEO == 0 { ports.ram } else { ports.video };
        counters.unaligned_accesses += u64::from(!lie.is_multiple_of(4));
        let (first, rest) = Piece::split(lie % 4, size.bytes());
        for piece in std::iter::once(first).chain(rest) {
            match transfer {
                Transfer::Read => self.time_read(counters, region, piece, pattern.take_hit()),
                Transfer::Write => self.write(counters, region, piece),
            }
        }
    }
}
