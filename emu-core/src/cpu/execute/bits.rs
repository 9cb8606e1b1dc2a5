//! Shifts, rotations, and instructions on single bits and flags.

use super::{NEXT, Outcome};
use crate::cpu::{
    BitOp, Bus, Condition, Cpu, DataRegister, Direction, Operand, ShiftOp, Size, SmallNumber,
};

impl Cpu {
    #[inline(always)]
    pub(crate) fn shift(
        &mut self,
        bus: &mut impl Bus,
        op: ShiftOp,
        direction: Direction,
        size: Size,
        count: SmallNumber,
        dn: DataRegister,
    ) -> Outcome {
        let count = self.small_number(count) % 64;
        let result = self.flags.shift(op, direction, size, count, self.registers[dn]);
        self.registers.set_low(dn, size, result);
        self.finish(bus, 2 * count + if size == Size::Long { 4 } else { 2 });
        NEXT
    }

    #[inline(always)]
    pub(crate) fn shift_memory(
        &mut self,
        bus: &mut impl Bus,
        op: ShiftOp,
        direction: Direction,
        operand: Operand,
    ) -> Outcome {
        self.modify(
            bus,
            Size::Word,
            operand,
            0,
            #[inline(always)]
            |flags, value| flags.shift(op, direction, Size::Word, 1, value),
        )?;
        NEXT
    }

    #[inline(always)]
    pub(crate) fn swap(&mut self, bus: &mut impl Bus, dn: DataRegister) -> Outcome {
        self.registers[dn] = self.flags.test(Size::Long, self.registers[dn].rotate_left(16));
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    pub(crate) fn bit(
        &mut self,
        bus: &mut impl Bus,
        op: BitOp,
        number: SmallNumber,
        operand: Operand,
    ) -> Outcome {
        if let SmallNumber::Immediate(_) = number {
            self.prefetch(bus);
        }
        let size = if let Operand::Data(_) = operand { Size::Long } else { Size::Byte };
        let mask = 1 << (self.small_number(number) % size.bits());
        if op == BitOp::Test {
            self.flags.z = self.load(bus, size, operand)? & mask == 0;
            self.finish(bus, if operand.is_in_memory() { 0 } else { 2 });
            return NEXT;
        }
        let delay = if op == BitOp::Clear { 4 } else { 2 } + if mask > 0xFFFF { 2 } else { 0 };
        self.modify(
            bus,
            size,
            operand,
            delay,
            #[inline(always)]
            |flags, value| {
                flags.z = value & mask == 0;
                match op {
                    BitOp::Test => value,
                    BitOp::Change => value ^ mask,
                    BitOp::Clear => value & !mask,
                    BitOp::Set => value | mask,
                }
            },
        )?;
        NEXT
    }

    #[inline(always)]
    pub(crate) fn set(
        &mut self,
        bus: &mut impl Bus,
        condition: Condition,
        operand: Operand,
    ) -> Outcome {
        let (value, delay) = if self.flags.satisfy(condition) { (0xFF, 2) } else { (0, 0) };
        self.modify(bus, Size::Byte, operand, delay, |_, _| value)?;
        NEXT
    }

    #[inline(always)]
    pub(crate) fn test_and_set(&mut self, bus: &mut impl Bus, operand: Operand) -> Outcome {
        if let Operand::Data(dn) = operand {
            self.registers[dn] = self.flags.test(Size::Byte, self.registers[dn]) | 0x80;
        } else {
            // The three steps are the 10 cycles of one indivisible read-modify-write.
            let (place, value) = self.load_memory(bus, Size::Byte, operand)?;
            bus.idle(2);
            self.write(bus, Size::Byte, place, value | 0x80)?;
            self.flags.test(Size::Byte, value);
        }
        self.prefetch(bus);
        NEXT
    }

    #[inline(always)]
    fn small_number(&self, number: SmallNumber) -> u32 {
        match number {
            SmallNumber::Immediate(number) => number.into(),
            SmallNumber::Register(dn) => self.registers[dn],
        }
    }
}
