//! The time that operands and instruction words take.
//!
//! The chip's bus controller works beside its sequencer. The sequencer waits for a read, but it
//! only hands over a write or a prefetch, and goes on. It stalls when it next needs the bus, if the
//! bus is still busy.

use super::Region;
use super::cache::Cache;
use crate::cpu::fpu::Calculation;
use crate::{Counters, CpuModel, Cycles};

/// A read from the data cache.
const HIT: Cycles = Cycles(1);
/// What a read that misses it takes besides its bus cycles. Fitted to real machines.
pub(super) const MISS: Cycles = Cycles(3);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    pub(super) instruction_cache: Cache,
    /// A 68020's is never enabled.
    pub(super) data_cache: Cache,
    has_data_cache: bool,
    /// How much of an instruction fetch overlaps the work before it. Fitted likewise.
    head_start: Cycles,
    /// Whether a write that misses takes an entry of the data cache.
    pub(super) allocates_on_write: bool,
    /// When the last bus cycle ends.
    bus_free: Cycles,
    /// When the last one to the frame buffer does.
    video_free: Cycles,
    /// When the last prefetch does.
    prefetched: Cycles,
    /// The last that the FPU was left to get on with.
    pub(super) calculation: Calculation,
}

/// The bytes of an operand that lie in one aligned long.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub address: u32,
    pub bytes: u32,
}

impl Piece {
    /// Those of an operand. The second may lie past the last address.
    #[inline(always)]
    pub fn split(address: u32, bytes: u32) -> (Self, Option<Self>) {
        let first = Self { address, bytes: bytes.min(4 - address % 4) };
        let rest = Self { address: address.wrapping_add(first.bytes), bytes: bytes - first.bytes };
        (first, (rest.bytes > 0).then_some(rest))
    }

    #[inline(always)]
    fn long(self) -> u32 {
        self.address & !3
    }

    #[inline(always)]
    fn has_both_words(self) -> bool {
        self.address % 4 < 2 && self.address % 4 + self.bytes > 2
    }
}

/// The bus cycles that a transfer within one long takes, and their length.
#[inline(always)]
fn transfer(region: Region, has_both_words: bool) -> (u64, Cycles) {
    let count = 1 + u64::from(region.is_narrow && has_both_words);
    (count, Cycles(region.cycles.into()) * count)
}

impl Pipeline {
    /// With the caches disabled.
    pub fn new(model: CpuModel) -> Self {
        let is_68030 = model == CpuModel::Mc68030;
        Self {
            instruction_cache: Cache::new(is_68030),
            data_cache: Cache::new(true),
            has_data_cache: is_68030,
            head_start: Cycles(if is_68030 { 2 } else { 1 }),
            allocates_on_write: false,
            bus_free: Cycles(0),
            video_free: Cycles(0),
            prefetched: Cycles(0),
            calculation: Calculation::NONE,
        }
    }

    pub fn clear_caches(&mut self) {
        self.instruction_cache.clear();
        self.data_cache.clear();
    }

    /// The state, with its times counted from `now`. Code takes the same time from equal phases,
    /// since no instruction is shorter than the head start.
    pub fn phase(&self, now: Cycles) -> Self {
        let mut phase = self.clone();
        phase.moments().for_each(|moment| *moment = now.max(*moment) - now);
        phase
    }

    /// Keeps the phase while the clock leaps ahead.
    pub fn leap(&mut self, cycles: Cycles) {
        self.moments().for_each(|moment| *moment += cycles);
    }

    /// When the last bus cycle ends, the last to the frame buffer, and the last prefetch.
    #[inline(always)]
    pub(super) fn bus_moments(&mut self) -> [&mut Cycles; 3] {
        [&mut self.bus_free, &mut self.video_free, &mut self.prefetched]
    }

    fn moments(&mut self) -> impl Iterator<Item = &mut Cycles> {
        [&mut self.bus_free, &mut self.video_free, &mut self.prefetched, &mut self.calculation.end]
            .into_iter()
    }

    #[inline(always)]
    pub(super) fn read(&mut self, counters: &mut Counters, region: Region, piece: Piece) {
        let is_hit = self.look_up_read(region, piece);
        self.time_read(counters, region, piece, is_hit);
    }

    /// What a read does to the data cache. True if it hits.
    #[inline(always)]
    pub(super) fn look_up_read(&mut self, region: Region, piece: Piece) -> bool {
        if !(region.is_cached && self.has_data_cache) {
            return false;
        }
        let is_hit = self.data_cache.holds(piece.long());
        if !is_hit {
            self.data_cache.fill(piece.long());
        }
        is_hit
    }

    #[inline(always)]
    pub(super) fn time_read(
        &mut self,
        counters: &mut Counters,
        region: Region,
        piece: Piece,
        is_hit: bool,
    ) {
        if is_hit {
            counters.cycles += HIT;
            return;
        }
        let mut is_filling = false;
        if region.is_cached && self.has_data_cache {
            counters.cache_misses += 1;
            is_filling = self.data_cache.is_filling;
            counters.cycles += MISS * u64::from(is_filling);
        }
        let (count, length) = transfer(region, is_filling || piece.has_both_words());
        self.wait_for_read(counters, region, count, length);
    }

    /// What a write does to the data cache, which writes through.
    #[inline(always)]
    pub(super) fn look_up_write(&mut self, region: Region, piece: Piece) {
        // Only a whole long can make an entry valid.
        if self.allocates_on_write && region.is_cached && !self.data_cache.holds(piece.long()) {
            match piece.bytes {
                4 => self.data_cache.fill(piece.long()),
                _ => self.data_cache.clear_entry(piece.long()),
            }
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, counters: &mut Counters, region: Region, piece: Piece) {
        self.look_up_write(region, piece);
        let (count, length) = transfer(region, piece.has_both_words());
        self.stall_until(counters, self.bus_free);
        counters.writes += count;
        self.bus_free = counters.cycles + length;
        if region.is_video {
            self.video_free = self.bus_free;
        }
    }

    /// Asks for a long that the instruction cache lacks, ahead of need. There is room for only one.
    #[inline(always)]
    pub(super) fn prefetch(&mut self, counters: &mut Counters, region: Region, long: u32) {
        self.miss_instruction(counters, region, long);
        let (count, length) = transfer(region, true);
        self.stall_until(counters, self.prefetched);
        counters.reads += count;
        let asked = Cycles(counters.cycles.0.saturating_sub(self.head_start.0));
        self.bus_free = self.bus_free.max(asked) + length;
        self.prefetched = self.bus_free;
    }

    /// Waits for a long that the instruction cache lacks, after a jump.
    #[inline(always)]
    pub(super) fn fetch(&mut self, counters: &mut Counters, region: Region, long: u32) {
        self.miss_instruction(counters, region, long);
        let (count, length) = transfer(region, true);
        self.wait_for_read(counters, region, count, length);
        counters.cycles -= self.head_start;
    }

    /// Waits until the bus is idle.
    #[inline(always)]
    pub(super) fn synchronize(&mut self, counters: &mut Counters) {
        self.stall_until(counters, self.bus_free);
    }

    #[inline(always)]
    fn miss_instruction(&mut self, counters: &mut Counters, region: Region, long: u32) {
        if region.is_cached {
            counters.cache_misses += 1;
            self.instruction_cache.fill(long);
        }
    }

    #[inline(always)]
    fn wait_for_read(
        &mut self,
        counters: &mut Counters,
        region: Region,
        count: u64,
        length: Cycles,
    ) {
        self.synchronize(counters);
        let waits = length.0 - u64::from(Region::SHORTEST_CYCLE);
        counters.reads += count;
        counters.wait_states += waits;
        counters.video_waits += if region.is_video { waits } else { 0 };
        counters.cycles += length;
    }

    #[inline(always)]
    fn stall_until(&self, counters: &mut Counters, moment: Cycles) {
        let now = counters.cycles;
        if moment > now {
            counters.video_waits += self.video_free.min(moment).0.saturating_sub(now.0);
            counters.wait_states += (moment - now).0;
            counters.cycles = moment;
        }
    }
}
