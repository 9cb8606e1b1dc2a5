//! Addition, subtraction, comparison and logic.

use super::{NEXT, Outcome};
use crate::cpu::access::{Fallible, Place};
use crate::cpu::{
    AddressRegister, BinaryOp, Bus, Cpu, DataRegister, ExtendedOp, Operand, Size, UnaryOp,
};

/// The ALU is 16 bits wide, so a long result in a register takes `cycles` more.
#[inline(always)]
fn if_long(size: Size, cycles: u32) -> u32 {
    if size == Size::Long { cycles } else { 0 }
}

impl Cpu {
    #[inline(always)]
    pub(crate) fn binary_to_register(
        &mut self,
        bus: &mut impl Bus,
        op: BinaryOp,
        size: Size,
        from: Operand,
        to: DataRegister,
    ) -> Outcome {
        let source = self.load(bus, size, from)?;
        let result = self.flags.binary(op, size, source, self.registers[to]);
        self.registers.set_low(to, size, result);
        let quick = op == BinaryOp::Compare || from.is_in_memory();
        self.finish(bus, if_long(size, if quick { 2 } else { 4 }));
        NEXT
    }

    #[inline(always)]
    pub(crate) fn binary_from_register(
        &mut self,
        bus: &mut impl Bus,
        op: BinaryOp,
        size: Size,
        from: DataRegister,
        to: Operand,
    ) -> Outcome {
        self.combine(bus, op, size, self.registers[from], to)
    }

    #[inline(always)]
    pub(crate) fn binary_to_address(
        &mut self,
        bus: &mut impl Bus,
        op: BinaryOp,
        size: Size,
        from: Operand,
        to: AddressRegister,
    ) -> Outcome {
        let source = size.sign_extend(self.load(bus, size, from)?);
        if op == BinaryOp::Compare {
            self.flags.compare(Size::Long, source, self.registers[to]);
            self.finish(bus, 2);
        } else {
            self.adjust_address(op, source, to);
            let quick = size == Size::Long && from.is_in_memory();
            self.finish(bus, if quick { 2 } else { 4 });
        }
        NEXT
    }

    #[inline(always)]
    pub(crate) fn binary_immediate(
        &mut self,
        bus: &mut impl Bus,
        op: BinaryOp,
        size: Size,
        data: u32,
        to: Operand,
    ) -> Outcome {
        self.prefetch_immediate(bus, size);
        if op != BinaryOp::Compare {
            return self.combine(bus, op, size, data, to);
        }
        let destination = self.load(bus, size, to)?;
        self.flags.compare(size, data, destination);
        self.finish(bus, if to.is_in_memory() { 0 } else { if_long(size, 2) });
        NEXT
    }

    #[inline(always)]
    pub(crate) fn binary_quick(
        &mut self,
        bus: &mut impl Bus,
        op: BinaryOp,
        size: Size,
        data: u8,
        to: Operand,
    ) -> Outcome {
        let Operand::Address(an) = to else {
            return self.combine(bus, op, size, data.into(), to);
        };
        self.adjust_address(op, data.into(), an);
        self.finish(bus, 4);
        NEXT
    }

    #[inline(always)]
    fn combine(
        &mut self,
        bus: &mut impl Bus,
        op: BinaryOp,
        size: Size,
        source: u32,
        to: Operand,
    ) -> Outcome {
        self.modify(
            bus,
            size,
            to,
            if_long(size, 4),
            #[inline(always)]
            |flags, value| flags.binary(op, size, source, value),
        )?;
        NEXT
    }

    /// Adds or subtracts in all 32 bits, and leaves the flags alone.
    #[inline(always)]
    fn adjust_address(&mut self, op: BinaryOp, amount: u32, an: AddressRegister) {
        self.registers[an] = match op {
            BinaryOp::Subtract => self.registers[an].wrapping_sub(amount),
            _ => self.registers[an].wrapping_add(amount),
        };
    }

    #[inline(always)]
    pub(crate) fn extended_registers(
        &mut self,
        bus: &mut impl Bus,
        op: ExtendedOp,
        size: Size,
        from: DataRegister,
        to: DataRegister,
    ) -> Outcome {
        let result = self.flags.extended(op, size, self.registers[from], self.registers[to]);
        self.registers.set_low(to, size, result);
        let delay = match op {
            ExtendedOp::Add | ExtendedOp::Subtract => if_long(size, 4),
            ExtendedOp::AddDecimal | ExtendedOp::SubtractDecimal => 2,
        };
        self.finish(bus, delay);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn extended_memory(
        &mut self,
        bus: &mut impl Bus,
        op: ExtendedOp,
        size: Size,
        from: AddressRegister,
        to: AddressRegister,
    ) -> Outcome {
        bus.idle(2);
        let (_, source) = self.load_downwards(bus, size, from)?;
        let (place, destination) = self.load_downwards(bus, size, to)?;
        let result = self.flags.extended(op, size, source, destination);
        if size == Size::Long {
            self.write(bus, Size::Word, place.offset(2), result)?;
            self.prefetch(bus);
            self.write(bus, Size::Word, place, result >> 16)?;
        } else {
            self.prefetch(bus);
            self.write(bus, size, place, result)?;
        }
        NEXT
    }

    /// Reads `-(An)`. A long comes low word first.
    #[inline(always)]
    fn load_downwards(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        an: AddressRegister,
    ) -> Fallible<(Place, u32)> {
        let place = self.data(self.address_of(size, Operand::PreDecrement(an)), 4);
        if size == Size::Long {
            let low = self.read(bus, Size::Word, place.offset(2))?;
            self.registers[an] = place.address;
            Ok((place, self.read(bus, Size::Word, place)? << 16 | low))
        } else {
            self.registers[an] = place.address;
            Ok((place, self.read(bus, size, place)?))
        }
    }

    #[inline(always)]
    pub(crate) fn compare_memory(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        from: AddressRegister,
        to: AddressRegister,
    ) -> Outcome {
        // The source register moves a word at a time, and the first time before its read.
        let place = self.data(self.registers[from], 4);
        self.registers[from] = place.address.wrapping_add(from.stride(size).min(2));
        let source = self.read(bus, size, place)?;
        self.registers[from] = place.address.wrapping_add(from.stride(size));

        let destination = self.read(bus, size, self.data(self.registers[to], 4))?;
        self.registers[to] = self.registers[to].wrapping_add(to.stride(size));
        self.flags.compare(size, source, destination);
        self.prefetch(bus);
        NEXT
    }

    /// Even `CLR` reads its operand first.
    #[inline(always)]
    pub(crate) fn unary(
        &mut self,
        bus: &mut impl Bus,
        op: UnaryOp,
        size: Size,
        operand: Operand,
    ) -> Outcome {
        let delay = if op == UnaryOp::NegateDecimal { 2 } else { if_long(size, 2) };
        self.modify(
            bus,
            size,
            operand,
            delay,
            #[inline(always)]
            |flags, value| flags.unary(op, size, value),
        )?;
        NEXT
    }

    #[inline(always)]
    pub(crate) fn test(&mut self, bus: &mut impl Bus, size: Size, operand: Operand) -> Outcome {
        let value = self.load(bus, size, operand)?;
        self.flags.test(size, value);
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn sign_extend(
        &mut self,
        bus: &mut impl Bus,
        size: Size,
        dn: DataRegister,
    ) -> Outcome {
        let half = if size == Size::Long { Size::Word } else { Size::Byte };
        let result = self.flags.test(size, half.sign_extend(self.registers[dn]));
        self.registers.set_low(dn, size, result);
        self.prefetch(bus);
        NEXT
    }
}
