//! Instructions that move data and addresses.

use super::{NEXT, Outcome};
use crate::cpu::access::{Fallible, Place, ask};
use crate::cpu::{
    AddressRegister, Bus, Cpu, DataRegister, Intent, Operand, Register, RegisterList, Size,
};

impl Cpu {
    #[inline(always)]
    pub(crate) fn move_data(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        from: Operand,
        to: Operand,
    ) -> Outcome {
        let value = self.load(bus, size, from)?;
        if let Err(error) = self.finish_move(bus, size, value, from.is_in_memory(), to) {
            ask(bus, Intent::Exception)?;
            self.abandon_move(size, value, from.is_in_memory(), to);
            return Err(error);
        }
        self.flags.test(size, value);
        NEXT
    }

    /// `MOVE` has its own microcode for each destination, and orders the prefetches to suit it.
    #[inline(always)]
    fn finish_move(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        value: u32,
        from_memory: bool,
        to: Operand,
    ) -> Fallible<()> {
        match to {
            Operand::Data(dn) => self.registers.set_low(dn, size, value),
            Operand::Indirect(an) => {
                self.write(bus, size, self.data(self.registers[an], 4), value)?
            }
            Operand::PostIncrement(an) => {
                self.write(bus, size, self.data(self.registers[an], 4), value)?;
                self.registers[an] = self.registers[an].wrapping_add(an.stride(size));
            }
            Operand::PreDecrement(an) => {
                let place = self.data(self.address_of(size, to), 4);
                self.prefetch(bus);
                if size == Size::Long {
                    self.write_downwards(bus, size, place, value)?;
                    self.registers[an] = place.address;
                    return Ok(());
                }
                self.registers[an] = place.address;
                return self.write(bus, size, place, value);
            }
            Operand::AbsoluteLong(address) if from_memory => {
                self.prefetch(bus);
                self.write(bus, size, self.data(address, 2), value)?;
                self.prefetch(bus);
            }
            _ => {
                let address = self.locate(bus, size, to).address;
                self.write(bus, size, self.data(address, 2), value)?;
            }
        }
        self.prefetch(bus);
        Ok(())
    }

    /// Leaves things as an address error in the write finds them.
    #[cold]
    fn abandon_move(&mut self, size: Size, value: u32, from_memory: bool, to: Operand) {
        use Operand::*;
        if let (Size::Byte | Size::Word, PreDecrement(_), Some(odd)) =
            (size, to, &mut self.odd_access)
        {
            odd.opcode_replaced = true;
        }
        // The ALU tests a long a word at a time, and may be only part of the way.
        match (size, from_memory, to) {
            (Size::Long, false, Indirect(_) | PostIncrement(_)) => {}
            (Size::Long, false, Displacement(..) | Indexed(..)) => self.flags.set_nz(size, value),
            (Size::Long, true, Indirect(_) | PostIncrement(_) | AbsoluteLong(_)) => {
                self.flags.test(Size::Word, value);
            }
            _ => {
                self.flags.test(size, value);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn move_address(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        from: Operand,
        to: AddressRegister,
    ) -> Outcome {
        self.registers[to] = size.sign_extend(self.load(bus, size, from)?);
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn move_quick(&mut self, bus: &mut impl Bus, data: i8, to: DataRegister) -> Outcome {
        self.registers[to] = self.flags.test(Size::Long, data as u32);
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn store_multiple(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        list: RegisterList,
        to: Operand,
    ) -> Outcome {
        let stride = size.bytes() as i32;
        self.prefetch(bus);
        if let Operand::PreDecrement(an) = to {
            let mut place = self.data(self.registers[an], 4);
            for register in list.iter().rev() {
                place = place.offset(-stride);
                self.write_downwards(bus, size, place, self.registers[register])?;
            }
            self.registers[an] = place.address;
        } else {
            let mut place = self.locate_multiple(bus, size, to);
            for register in list.iter() {
                self.write(bus, size, place, self.registers[register])?;
                place = place.offset(stride);
            }
        }
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn load_multiple(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        from: Operand,
        list: RegisterList,
    ) -> Outcome {
        self.prefetch(bus);
        let mut place = self.locate_multiple(bus, size, from);
        for register in list.iter() {
            self.registers[register] = size.sign_extend(self.read(bus, size, place)?);
            place = place.offset(size.bytes() as i32);
        }
        // The chip reads one word ahead, and so one too many.
        self.read(bus, Size::Word, place)?;
        if let Operand::PostIncrement(an) = from {
            self.registers[an] = place.address;
        }
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    fn locate_multiple(&mut self, bus: &mut impl Bus, size: Size, operand: Operand) -> Place {
        let place = self.locate(bus, size, operand);
        Place { fault_pc: self.ahead(4), ..place }
    }

    #[inline(always)]
    pub(crate) fn store_peripheral(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        from: DataRegister,
        base: AddressRegister,
        displacement: i16,
    ) -> Outcome {
        let mut place = self.locate(bus, size, Operand::Displacement(base, displacement));
        for byte in (0..size.bytes()).rev() {
            self.write(bus, Size::Byte, place, self.registers[from] >> (8 * byte))?;
            place = place.offset(2);
        }
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn load_peripheral(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        base: AddressRegister,
        displacement: i16,
        to: DataRegister,
    ) -> Outcome {
        let mut place = self.locate(bus, size, Operand::Displacement(base, displacement));
        let mut value = 0;
        for _ in 0..size.bytes() {
            value = value << 8 | self.read(bus, Size::Byte, place)?;
            place = place.offset(2);
        }
        self.registers.set_low(to, size, value);
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn load_address(
        &mut self,
        bus: &mut impl Bus,
        of: Operand,
        to: AddressRegister,
    ) -> Outcome {
        self.registers[to] = self.calculate_address(bus, of);
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn push_address(&mut self, bus: &mut impl Bus, of: Operand) -> Outcome {
        let address = self.calculate_address(bus, of);
        if let Operand::AbsoluteShort(_) | Operand::AbsoluteLong(_) = of {
            self.push(bus, address)?;
            self.prefetch(bus);
        } else {
            self.prefetch(bus);
            self.push(bus, address)?;
        }
        NEXT
    }

    #[inline(always)]
    fn calculate_address(&mut self, bus: &mut impl Bus, of: Operand) -> u32 {
        let place = self.locate(bus, Size::Long, of);
        if let Operand::Indexed(..) | Operand::RelativeIndexed(..) = of {
            bus.idle(2);
        }
        place.address
    }

    #[inline(always)]
    pub(crate) fn exchange(
        &mut self,
        bus: &mut impl Bus,
        first: Register,
        second: Register,
    ) -> Outcome {
        (self.registers[first], self.registers[second]) =
            (self.registers[second], self.registers[first]);
        self.finish(bus, 2);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn link(
        &mut self,
        bus: &mut impl Bus,
        an: AddressRegister,
        displacement: i16,
    ) -> Outcome {
        self.prefetch(bus);
        self.push(bus, self.registers[an])?;
        self.registers[an] = self.registers[AddressRegister::SP];
        self.registers[AddressRegister::SP] = self.displaced(AddressRegister::SP, displacement);
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn unlink(&mut self, bus: &mut impl Bus, an: AddressRegister) -> Outcome {
        let saved = self.read(bus, Size::Long, self.data(self.registers[an], 4))?;
        self.registers[AddressRegister::SP] = self.displaced(an, 4);
        self.registers[an] = saved;
        self.prefetch(bus);
        NEXT
    }
}
