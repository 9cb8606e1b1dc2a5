//! Operands and instruction words, on their way through the [`Pipeline`](super::Pipeline).
//!
//! What is not inlined here would otherwise be compiled into each of the fast path's handlers.

use super::Bus;
use super::pipeline::Piece;
use crate::cpu::meaning::Transfer;
use crate::cpu::{Cpu, Flow, Size};
use crate::{Access, Address};

/// The pipe holds three words, so its last lies this far past an instruction's first.
pub(super) const LOOK_AHEAD: u32 = 4;

impl Cpu {
    #[inline(always)]
    pub(super) fn load(&mut self, bus: &mut impl Bus, size: Size, address: u32) -> u32 {
        match size {
            Size::Byte => self.load_sized::<1>(bus, address),
            Size::Word => self.load_sized::<2>(bus, address),
            Size::Long => self.load_sized::<4>(bus, address),
        }
    }

    #[inline(always)]
    pub(super) fn store(&mut self, bus: &mut impl Bus, size: Size, address: u32, value: u32) {
        match size {
            Size::Byte => self.store_sized::<1>(bus, address, value),
            Size::Word => self.store_sized::<2>(bus, address, value),
            Size::Long => self.store_sized::<4>(bus, address, value),
        }
    }

    #[inline(never)]
    fn load_sized<const BYTES: u32>(&mut self, bus: &mut impl Bus, address: u32) -> u32 {
        let (size, address) = (const { size_of_bytes(BYTES) }, self.address(address));
        let Some(region) = bus.ram_region(address).filter(|_| address.get().is_multiple_of(BYTES))
        else {
            return self.load_anywhere(bus, size, address);
        };
        self.pipeline.read(bus.counters(), region, Piece { address: address.get(), bytes: BYTES });
        bus.load(size, address)
    }

    #[inline(never)]
    fn store_sized<const BYTES: u32>(&mut self, bus: &mut impl Bus, address: u32, value: u32) {
        let (size, address) = (const { size_of_bytes(BYTES) }, self.address(address));
        let Some(region) = bus.ram_region(address).filter(|_| address.get().is_multiple_of(BYTES))
        else {
            return self.store_anywhere(bus, size, address, value);
        };
        self.pipeline.write(bus.counters(), region, Piece { address: address.get(), bytes: BYTES });
        bus.store(size, address, value);
    }

    #[inline(never)]
    fn load_anywhere(&mut self, bus: &mut impl Bus, size: Size, address: Address) -> u32 {
        bus.counters().unaligned_accesses += u64::from(address.get() & (size.bytes() - 1) != 0);
        self.time_pieces(bus, Transfer::Read, address, size.bytes());
        bus.load(size, address)
    }

    #[inline(never)]
    fn store_anywhere(&mut self, bus: &mut impl Bus, size: Size, address: Address, value: u32) {
        bus.counters().unaligned_accesses += u64::from(address.get() & (size.bytes() - 1) != 0);
        self.time_pieces(bus, Transfer::Write, address, size.bytes());
        bus.store(size, address, value);
    }

    /// From 1 to 4 bytes, at the top of the 32 bits.
    #[inline(never)]
    pub(super) fn load_bytes(&mut self, bus: &mut impl Bus, count: u32, address: u32) -> u32 {
        self.time_pieces(bus, Transfer::Read, self.address(address), count);
        (0..count).fold(0, |value, offset| {
            let byte = bus.load(Size::Byte, self.address(address.wrapping_add(offset)));
            value | byte << (24 - 8 * offset)
        })
    }

    #[inline(never)]
    pub(super) fn store_bytes(&mut self, bus: &mut impl Bus, count: u32, address: u32, value: u32) {
        self.time_pieces(bus, Transfer::Write, self.address(address), count);
        for (offset, byte) in (0..count).zip(value.to_be_bytes()) {
            bus.store(Size::Byte, self.address(address.wrapping_add(offset)), byte.into());
        }
    }

    #[inline(always)]
    fn time_pieces(
        &mut self,
        bus: &mut impl Bus,
        transfer: Transfer,
        address: Address,
        bytes: u32,
    ) {
        let is_write = matches!(transfer, Transfer::Write);
        bus.note_operand(Access { address, length: bytes, is_write });
        let (first, rest) = Piece::split(address.get(), bytes);
        self.time_piece(bus, transfer, first);
        if let Some(rest) = rest {
            let address = self.address(rest.address).get();
            self.time_piece(bus, transfer, Piece { address, ..rest });
        }
    }

    #[inline(always)]
    fn time_piece(&mut self, bus: &mut impl Bus, transfer: Transfer, piece: Piece) {
        let region = bus.region(Address::new(piece.address));
        match transfer {
            Transfer::Read => self.pipeline.read(bus.counters(), region, piece),
            Transfer::Write => self.pipeline.write(bus.counters(), region, piece),
        }
    }

    /// True only if [`advance_pipe`](Self::advance_pipe) would have nothing to do.
    #[inline(always)]
    pub(crate) fn has_cached_ahead(&self, at: Address, next: Address) -> bool {
        let (cache, last) = (&self.pipeline.instruction_cache, (next + LOOK_AHEAD).get() & !3);
        cache.holds(last)
            && match next.bytes_from(at) {
                ..=4 => true,
                5..=8 => cache.holds(last.wrapping_sub(4)),
                _ => false,
            }
    }

    /// Keeps the pipe full, as control goes straight on from the instruction `at` to the `next`.
    #[inline(always)]
    pub(crate) fn advance_pipe(&mut self, bus: &mut impl Bus, at: Address, next: Address) {
        let [mut long, last] = [at, next].map(|address| (address + LOOK_AHEAD).get() & !3);
        while long != last {
            long = long.wrapping_add(4);
            if !self.pipeline.instruction_cache.holds(long) {
                let region = bus.region(Address::new(long));
                self.pipeline.prefetch(bus.counters(), region, long);
            }
        }
    }

    /// Ends the instruction at `start`, which passes control to `target` by this `flow`.
    #[inline(always)]
    pub(crate) fn land(&mut self, bus: &mut impl Bus, flow: Flow, start: u32, target: u32) -> Flow {
        if target % 2 == 1 {
            return self.take_odd_fetch(bus, start, target);
        }
        self.refill_pipe(bus, target);
        flow
    }

    /// Goes to `target`, which must be even, and fills the pipe from there.
    #[inline(always)]
    pub(super) fn refill_pipe(&mut self, bus: &mut impl Bus, target: u32) {
        self.pc = target;
        let first = self.pc().get() & !3;
        let cache = &self.pipeline.instruction_cache;
        if !(cache.holds(first) && cache.holds(first.wrapping_add(4))) {
            self.fetch_longs(bus, first);
        }
    }

    #[inline(never)]
    fn fetch_longs(&mut self, bus: &mut impl Bus, first: u32) {
        for long in [first, first.wrapping_add(4)] {
            if !self.pipeline.instruction_cache.holds(long) {
                let region = bus.region(Address::new(long));
                self.pipeline.fetch(bus.counters(), region, long);
            }
        }
    }
}

const fn size_of_bytes(bytes: u32) -> Size {
    match bytes {
        1 => Size::Byte,
        2 => Size::Word,
        _ => Size::Long,
    }
}
