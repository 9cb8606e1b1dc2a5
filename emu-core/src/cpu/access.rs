//! The steps that instructions share: prefetches, reads, writes and effective addresses.
//!
//! Extension words are already decoded, so consuming one is just a [`Cpu::prefetch`] at the moment
//! when the chip refills its queue.

use super::{Access, AddressRegister, Bus, Cpu, Flags, Index, Intent, Operand, Size, Space, Width};
use crate::Address;

/// A place in memory that an instruction is about to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub address: u32,
    pub space: Space,
    /// The program counter that an address error here would stack. The chip's own runs ahead of
    /// the instruction by an amount that depends on the microcode, so each access states it.
    pub fault_pc: u32,
}

impl Place {
    #[inline(always)]
    pub fn code(address: u32, fault_pc: u32) -> Self {
        Self { address, space: Space::Program, fault_pc }
    }

    #[inline(always)]
    pub fn offset(self, bytes: i32) -> Self {
        Self { address: self.address.wrapping_add_signed(bytes), ..self }
    }
}

/// A word access at an odd address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OddAccess {
    pub place: Place,
    pub transfer: Transfer,
    /// Whether the next instruction's first word has already replaced this one's.
    pub opcode_replaced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Transfer {
    Read,
    Write,
}

/// The instruction cannot go on. Either the bus has refused its [`Intent`], or the details of an
/// [`OddAccess`] wait in the [`Cpu`], which keeps every result small enough for a host register.
pub(crate) struct Abandoned;

pub(super) type Fallible<T> = Result<T, Abandoned>;

#[inline(always)]
pub(super) fn ask(bus: &mut impl Bus, intent: Intent) -> Fallible<()> {
    if bus.allows(intent) { Ok(()) } else { Err(Abandoned) }
}

impl Cpu {
    #[inline(always)]
    pub(super) fn require_even(
        &mut self,
        bus: &mut impl Bus,
        place: Place,
        transfer: Transfer,
    ) -> Fallible<()> {
        if place.address & 1 == 0 {
            return Ok(());
        }
        ask(bus, Intent::Exception)?;
        self.note_odd_access(place, transfer);
        Err(Abandoned)
    }

    #[cold]
    #[inline]
    fn note_odd_access(&mut self, place: Place, transfer: Transfer) {
        self.odd_access = Some(OddAccess { place, transfer, opcode_replaced: false });
    }

    #[inline(always)]
    pub(super) fn access(&self, place: Place, width: Width) -> Access {
        Access {
            address: Address::new(place.address),
            width,
            space: place.space,
            supervisor: self.supervisor,
        }
    }

    /// The address `bytes` beyond the word at the head of the queue.
    #[inline(always)]
    pub(super) fn ahead(&self, bytes: u32) -> u32 {
        self.pc.wrapping_add(bytes)
    }

    /// Data at `address`, where an address error stacks a program counter `lead` bytes ahead.
    #[inline(always)]
    pub(super) fn data(&self, address: u32, lead: u32) -> Place {
        Place { address, space: Space::Data, fault_pc: self.ahead(lead) }
    }

    /// Gives a PC-relative target the top byte that the chip's 32-bit addition would.
    #[inline(always)]
    pub(super) fn relative(&self, target: Address) -> u32 {
        let distance = (target.get().wrapping_sub(self.pc) << 8) as i32 >> 8;
        self.pc.wrapping_add_signed(distance)
    }

    #[inline(always)]
    pub(super) fn indexed(&self, base: u32, index: Index) -> u32 {
        let value = self.registers[index.register];
        base.wrapping_add(if index.size == Size::Long {
            value
        } else {
            Size::Word.sign_extend(value)
        })
    }

    #[inline(always)]
    pub(super) fn displaced(&self, base: AddressRegister, displacement: i16) -> u32 {
        self.registers[base].wrapping_add_signed(displacement.into())
    }

    /// Moves the queue on by one word.
    #[inline(always)]
    pub(super) fn prefetch(&mut self, bus: &mut impl Bus) {
        let access = self.access(Place::code(self.ahead(4), self.pc), Width::Word);
        if let Some(word) = bus.prefetch(access) {
            self.queue = self.queue << 16 | u32::from(word);
        }
        self.pc = self.ahead(2);
    }

    /// Moves the queue past immediate data.
    #[inline(always)]
    pub(super) fn prefetch_immediate(&mut self, bus: &mut impl Bus, size: Size) {
        self.prefetch(bus);
        if size == Size::Long {
            self.prefetch(bus);
        }
    }

    /// Fetches the word at `target`. One more prefetch completes the jump.
    #[inline(always)]
    pub(super) fn begin_jump(
        &mut self,
        bus: &mut impl Bus,
        target: u32,
        fault_pc: u32,
    ) -> Fallible<()> {
        self.require_even(bus, Place::code(target, fault_pc), Transfer::Read)?;
        ask(bus, Intent::Jump(Address::new(target)))?;
        self.pc = target.wrapping_sub(4);
        self.prefetch(bus);
        Ok(())
    }

    /// Refills the whole queue from `target`.
    #[inline(always)]
    pub(super) fn continue_at(
        &mut self,
        bus: &mut impl Bus,
        target: u32,
        fault_pc: u32,
    ) -> Fallible<()> {
        self.begin_jump(bus, target, fault_pc)?;
        self.prefetch(bus);
        Ok(())
    }

    /// Reads a value. A long comes high word first.
    #[inline(always)]
    pub(super) fn read(&mut self, bus: &mut impl Bus, size: Size, from: Place) -> Fallible<u32> {
        if size != Size::Byte {
            self.require_even(bus, from, Transfer::Read)?;
        }
        ask(bus, Intent::Read(Address::new(from.address), size))?;
        Ok(match size {
            Size::Byte => u32::from(bus.read(self.access(from, Width::Byte)) as u8),
            Size::Word => u32::from(bus.read(self.access(from, Width::Word))),
            Size::Long => bus.read_long(self.access(from, Width::Word)),
        })
    }

    /// Writes a value. A long goes high word first.
    #[inline(always)]
    pub(super) fn write(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        to: Place,
        value: u32,
    ) -> Fallible<()> {
        if size != Size::Byte {
            self.require_even(bus, to, Transfer::Write)?;
        }
        ask(bus, Intent::Write(Address::new(to.address), size))?;
        match size {
            Size::Byte => bus.write(self.access(to, Width::Byte), u16::from(value as u8)),
            Size::Word => bus.write(self.access(to, Width::Word), value as u16),
            Size::Long => bus.write_long(self.access(to, Width::Word), value),
        }
        Ok(())
    }

    /// Writes a value. A long goes low word first.
    #[inline(always)]
    pub(super) fn write_downwards(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        to: Place,
        value: u32,
    ) -> Fallible<()> {
        if size != Size::Long {
            return self.write(bus, size, to, value);
        }
        self.require_even(bus, to.offset(2), Transfer::Write)?;
        ask(bus, Intent::Write(Address::new(to.address), size))?;
        bus.write_long_downwards(self.access(to, Width::Word), value);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, bus: &mut impl Bus, value: u32) -> Fallible<()> {
        let top = self.displaced(AddressRegister::SP, -4);
        self.registers[AddressRegister::SP] = top;
        self.write(bus, Size::Long, self.data(top, 2), value)
    }

    /// Where a memory operand is, with no time taken and no register changed.
    #[inline(always)]
    pub(super) fn address_of(&self, size: Size, operand: Operand) -> u32 {
        match operand {
            Operand::Indirect(an) | Operand::PostIncrement(an) => self.registers[an],
            Operand::PreDecrement(an) => self.registers[an].wrapping_sub(an.stride(size)),
            Operand::Displacement(an, displacement) => self.displaced(an, displacement),
            Operand::Indexed(an, displacement, index) => {
                self.indexed(self.displaced(an, displacement.into()), index)
            }
            Operand::AbsoluteShort(address) => address as u32,
            Operand::AbsoluteLong(address) => address,
            Operand::Relative(target) => self.relative(target),
            Operand::RelativeIndexed(base, index) => self.indexed(self.relative(base), index),
            Operand::Data(_) | Operand::Address(_) | Operand::Immediate(_) => {
                unreachable!("the decoder allows only memory operands here")
            }
        }
    }

    /// Calculates where a memory operand is, consuming its extension words.
    #[inline(always)]
    pub(super) fn locate(&mut self, bus: &mut impl Bus, size: Size, operand: Operand) -> Place {
        let mut place = self.data(self.address_of(size, operand), 2);
        match operand {
            Operand::PreDecrement(an) => {
                bus.idle(2);
                self.registers[an] = place.address;
                if size != Size::Long {
                    place.fault_pc = self.ahead(4);
                }
            }
            Operand::Displacement(..) | Operand::Relative(_) => self.prefetch(bus),
            Operand::Indexed(..) | Operand::RelativeIndexed(..) => {
                bus.idle(2);
                self.prefetch(bus);
            }
            Operand::AbsoluteShort(_) => {
                self.prefetch(bus);
                place.fault_pc = self.ahead(2);
            }
            Operand::AbsoluteLong(_) => {
                self.prefetch_immediate(bus, Size::Long);
                place.fault_pc = self.ahead(2);
            }
            _ => {}
        }
        if let Operand::Relative(_) | Operand::RelativeIndexed(..) = operand {
            place.space = Space::Program;
        }
        place
    }

    /// Locates and reads a memory operand.
    #[inline(always)]
    pub(super) fn load_memory(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        operand: Operand,
    ) -> Fallible<(Place, u32)> {
        let place = self.locate(bus, size, operand);
        if let Operand::PostIncrement(an) = operand {
            // The register moves during a long's second read, which an address error never reaches.
            if size == Size::Long {
                self.require_even(bus, place, Transfer::Read)?;
            }
            self.registers[an] = place.address.wrapping_add(an.stride(size));
        }
        Ok((place, self.read(bus, size, place)?))
    }

    /// The value of any operand, cut to `size`.
    #[inline(always)]
    pub(super) fn load(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        operand: Operand,
    ) -> Fallible<u32> {
        Ok(match operand {
            Operand::Data(dn) => size.truncate(self.registers[dn]),
            Operand::Address(an) => size.truncate(self.registers[an]),
            Operand::Immediate(value) => {
                self.prefetch_immediate(bus, size);
                value
            }
            _ => self.load_memory(bus, size, operand)?.1,
        })
    }

    /// Ends an instruction that rewrites an operand: read, prefetch, write. A data register takes
    /// `register_delay` cycles after the prefetch instead.
    #[inline(always)]
    pub(super) fn modify(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        operand: Operand,
        register_delay: u32,
        change: impl FnOnce(&mut Flags, u32) -> u32,
    ) -> Fallible<()> {
        if let Operand::Data(dn) = operand {
            let result = change(&mut self.flags, size.truncate(self.registers[dn]));
            self.registers.set_low(dn, size, result);
            self.finish(bus, register_delay);
            Ok(())
        } else {
            let (place, value) = self.load_memory(bus, size, operand)?;
            let result = change(&mut self.flags, value);
            self.prefetch(bus);
            self.write_downwards(bus, size, place, result)
        }
    }

    /// Ends an instruction with its last prefetch and `delay` internal cycles.
    #[inline(always)]
    pub(super) fn finish(&mut self, bus: &mut impl Bus, delay: u32) {
        self.prefetch(bus);
        if delay > 0 {
            bus.idle(delay);
        }
    }
}
