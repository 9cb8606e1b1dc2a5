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

/// RAM, as far as the caches care.
const CACHED: Region = Region { cycles: 0, is_narrow: false, is_cached: true, is_video: false };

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

/// How an operand lies: its place in a long if it is unaligned, and [`IN_VIDEO`]. A read has a bit for
/// each of its pieces above those.
const LIE_BITS: u32 = 3;
const IN_VIDEO: u32 = 4;

/// How a script's run has differed from the usual, in which all is aligned, in RAM and in the caches.
/// Each event has its [bits](Event::bits), from the lowest up. A set bit stands for a miss.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pattern(pub u64);

impl Pattern {
    /// How many bits it holds.
    pub const CAPACITY: u32 = u64::BITS - 1;
}

/// No head start is longer, so nothing that ended before it matters.
const LOOK_BACK: Cycles = Cycles(2);

/// The pipeline's moments, from [`LOOK_BACK`] before now, and whether the data cache is filling. They
/// have 16 bits each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Phase(pub u64);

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
}

/// Counts the times when the instruction cache may have changed. It is never 0.
pub type Epoch = u64;

/// Events whose bits fit in one [`Pattern`].
pub struct Script {
    events: Box<[Event]>,
    /// The same again, for speed. Each has the place of its bits.
    longs: Box<[(u32, u32)]>,
    operands: Box<[Operand]>,
    landing: Option<u32>,
    /// When the instruction cache was last found to hold all the longs.
    cached_in: Epoch,
}

#[derive(Clone, Copy)]
struct Operand {
    /// The bits of an address that are those of its long, or are clear if it is aligned.
    telling_bits: u32,
    size: Size,
    transfer: Transfer,
    place: u8,
}

impl Script {
    pub fn new(events: Vec<Event>) -> Self {
        let (mut longs, mut operands, mut landing, mut place) = (Vec::new(), Vec::new(), None, 0);
        for &event in &events {
            match event {
                Event::Spend(_) | Event::Synchronize => {}
                Event::Prefetch(long) | Event::Fetch(long) => longs.push((long, place)),
                Event::LandAnywhere => landing = Some(place),
                Event::Operand { size, transfer, .. } => {
                    let telling_bits = !3 | (size.bytes() - 1);
                    operands.push(Operand { telling_bits, size, transfer, place: place as u8 });
                }
            }
            place += event.bits();
        }
        let (events, longs, operands) = (events.into(), longs.into(), operands.into());
        Self { events, longs, operands, landing, cached_in: 0 }
    }

    /// Takes the caches through the script. Its addresses are taken from the start of the `log`.
    #[inline(always)]
    pub fn look_up(
        &mut self,
        pipeline: &mut Pipeline,
        epoch: &mut Epoch,
        ports: &Ports,
        log: &mut &[[u8; 4]],
    ) -> Pattern {
        let mut pattern = 0;
        if self.cached_in != *epoch {
            self.cached_in = *epoch;
            for &(long, place) in &self.longs {
                pattern |= pipeline.look_up_program(long, place);
            }
            *epoch += u64::from(pattern != 0);
        }
        let addresses = log.split_off(..self.operands.len()).expect("the path has logged them");
        if let Some(place) = self.landing {
            let target = log.split_off_first().expect("the path has logged it");
            let [first, second] = first_longs(u32::from_ne_bytes(*target));
            pattern |= pipeline.look_up_program(first, place);
            pattern |= pipeline.look_up_program(second, place + 1);
            *epoch += u64::from(pattern != 0);
        }
        for (operand, &address) in self.operands.iter().zip(addresses) {
            let address = u32::from_ne_bytes(address);
            let is_hit = pipeline.data_cache.holds(address & operand.telling_bits);
            if !is_hit || address >= ports.end_of_ram {
                pattern |=
                    u64::from(pipeline.look_up_operand(ports, operand, address)) << operand.place;
            }
        }
        Pattern(pattern)
    }

    /// Tells what each event `costs`, by its number, and gives the phase at the end. The `scratch` is
    /// any pipeline of the same chip.
    pub fn time(
        &self,
        scratch: &mut Pipeline,
        ports: &Ports,
        (phase, Pattern(mut rest)): (Phase, Pattern),
        mut costs: impl FnMut(usize, Counters),
    ) -> Phase {
        let mut counters = Counters { cycles: LOOK_BACK, ..Counters::default() };
        scratch.set_bus_phase(phase, counters.cycles);
        for (number, &event) in self.events.iter().enumerate() {
            let (before, bits) = (counters, rest as u32 % (1 << event.bits()));
            scratch.time_event(&mut counters, ports, event, bits);
            costs(number, counters - before);
            rest >>= event.bits();
        }
        scratch.bus_phase(counters.cycles)
    }
}

impl Pipeline {
    /// Gives a bit at this `place` if the instruction cache lacks the long.
    #[inline(always)]
    fn look_up_program(&mut self, long: u32, place: u32) -> u64 {
        if self.instruction_cache.holds(long) {
            return 0;
        }
        self.instruction_cache.fill(long);
        1 << place
    }

    /// Gives the operand's bits.
    #[inline(never)]
    fn look_up_operand(&mut self, ports: &Ports, operand: &Operand, address: u32) -> u32 {
        // Each has code of its own, in which the size and the region are constants.
        match (address < ports.end_of_ram, operand.size) {
            (true, Size::Long) => {
                self.look_up_pieces(CACHED, Size::Long, operand.transfer, address)
            }
            (true, size) => self.look_up_pieces(CACHED, size, operand.transfer, address),
            (false, size) => {
                IN_VIDEO | self.look_up_pieces(ports.video, size, operand.transfer, address)
            }
        }
    }

    #[inline(always)]
    fn look_up_pieces(
        &mut self,
        region: Region,
        size: Size,
        transfer: Transfer,
        address: u32,
    ) -> u32 {
        let mut look_up = |piece, place| match transfer {
            Transfer::Read => u32::from(!self.look_up_read(region, piece)) << place,
            Transfer::Write => {
                self.look_up_write(region, piece);
                0
            }
        };
        if address & (size.bytes() - 1) == 0 {
            return look_up(Piece { address, bytes: size.bytes() }, LIE_BITS);
        }
        let (first, rest) = Piece::split(address, size.bytes());
        let first = look_up(first, LIE_BITS);
        (address % 4) | first | rest.map_or(0, |rest| look_up(rest, LIE_BITS + 1))
    }

    fn time_event(&mut self, counters: &mut Counters, ports: &Ports, event: Event, bits: u32) {
        match event {
            Event::Spend(cycles) => counters.cycles += Cycles(cycles.into()),
            Event::Synchronize => self.synchronize(counters),
            Event::Prefetch(_) if bits == 0 => {}
            Event::Prefetch(long) => self.prefetch(counters, ports.ram, long),
            Event::Fetch(_) | Event::LandAnywhere => {
                (0..bits.count_ones()).for_each(|_| self.fetch(counters, ports.ram, 0));
            }
            Event::Operand { size, transfer, is_item } => {
                let began = counters.cycles;
                let region = if bits & IN_VIDEO == 0 { ports.ram } else { ports.video };
                counters.unaligned_accesses += u64::from(!bits.is_multiple_of(4));
                let (first, rest) = Piece::split(bits % 4, size.bytes());
                for (place, piece) in (LIE_BITS..).zip(std::iter::once(first).chain(rest)) {
                    let is_hit = bits >> place & 1 == 0;
                    match transfer {
                        Transfer::Read => self.time_read(counters, region, piece, is_hit),
                        Transfer::Write => self.write(counters, region, piece),
                    }
                }
                counters.cycles = match transfer {
                    _ if !is_item => counters.cycles,
                    Transfer::Read => counters.cycles.max(began + ITEM_READ),
                    Transfer::Write => counters.cycles + ITEM_WRITE,
                };
            }
        }
    }
}
