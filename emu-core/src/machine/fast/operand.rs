//! Operands taken apart: the addressing mode goes into the choice of handler, and the rest into
//! the op.

use crate::Address;
use crate::cpu::{
    AddressRegister, DataRegister, Index, Operand, Register, Registers, Size, SmallNumber,
};

/// The kinds of [`Operand`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Data,
    Address,
    Indirect,
    PostIncrement,
    PreDecrement,
    Displacement,
    Indexed,
    AbsoluteShort,
    AbsoluteLong,
    Relative,
    RelativeIndexed,
    Immediate,
    /// The push or pop that an instruction implies.
    Stack,
}

/// A register's number. The compiler knows an enum's range, and needs no check or mask to index.
#[derive(Clone, Copy, Default)]
#[rustfmt::skip]
enum Number { #[default] R0, R1, R2, R3, R4, R5, R6, R7 }

/// An operand without its mode.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    value: u32,
    register: Number,
    index: u8,
    has_long_index: bool,
}

impl Field {
    /// Takes an operand apart.
    pub fn split(operand: Operand) -> (Mode, Self) {
        use Number::*;
        let (mode, register, value, index) = match operand {
            Operand::Data(dn) => (Mode::Data, dn.0, 0, None),
            Operand::Address(an) => (Mode::Address, an.0, 0, None),
            Operand::Indirect(an) => (Mode::Indirect, an.0, 0, None),
            Operand::PostIncrement(an) => (Mode::PostIncrement, an.0, 0, None),
            Operand::PreDecrement(an) => (Mode::PreDecrement, an.0, 0, None),
            Operand::Displacement(an, by) => (Mode::Displacement, an.0, by as u32, None),
            Operand::Indexed(an, by, index) => (Mode::Indexed, an.0, by as u32, Some(index)),
            Operand::AbsoluteShort(address) => (Mode::AbsoluteShort, 0, address as u32, None),
            Operand::AbsoluteLong(address) => (Mode::AbsoluteLong, 0, address, None),
            Operand::Relative(address) => (Mode::Relative, 0, address.get(), None),
            Operand::RelativeIndexed(base, index) => {
                (Mode::RelativeIndexed, 0, base.get(), Some(index))
            }
            Operand::Immediate(value) => (Mode::Immediate, 0, value, None),
        };
        let field = Self {
            value,
            register: [R0, R1, R2, R3, R4, R5, R6, R7][usize::from(register % 8)],
            index: index.map_or(0, |index| index.register.0),
            has_long_index: index.is_some_and(|index| index.size == Size::Long),
        };
        (mode, field)
    }
}

/// A field joined again with its mode, which in a handler is a constant.
#[derive(Clone, Copy)]
pub(super) struct Argument<'a>(pub Mode, pub &'a Field);

impl Argument<'_> {
    #[inline(always)]
    pub fn value(self) -> u32 {
        self.1.value
    }

    #[inline(always)]
    pub fn target(self) -> Address {
        Address::new(self.1.value)
    }

    #[inline(always)]
    pub fn dn(self) -> DataRegister {
        DataRegister(self.1.register as u8)
    }

    #[inline(always)]
    pub fn an(self) -> AddressRegister {
        AddressRegister(self.1.register as u8)
    }

    #[inline(always)]
    fn index(self) -> Index {
        let size = if self.1.has_long_index { Size::Long } else { Size::Word };
        Index { register: Register(self.1.index), size }
    }

    #[inline(always)]
    pub fn operand(self) -> Operand {
        match self.0 {
            Mode::Data => Operand::Data(self.dn()),
            Mode::Address => Operand::Address(self.an()),
            Mode::Indirect => Operand::Indirect(self.an()),
            Mode::PostIncrement => Operand::PostIncrement(self.an()),
            Mode::PreDecrement => Operand::PreDecrement(self.an()),
            Mode::Displacement => Operand::Displacement(self.an(), self.value() as i16),
            Mode::Indexed => Operand::Indexed(self.an(), self.value() as i8, self.index()),
            Mode::AbsoluteShort => Operand::AbsoluteShort(self.value() as i16),
            Mode::AbsoluteLong => Operand::AbsoluteLong(self.value()),
            Mode::Relative => Operand::Relative(self.target()),
            Mode::RelativeIndexed => Operand::RelativeIndexed(self.target(), self.index()),
            Mode::Immediate => Operand::Immediate(self.value()),
            Mode::Stack => Operand::PreDecrement(AddressRegister::SP),
        }
    }

    #[inline(always)]
    pub fn small_number(self) -> SmallNumber {
        match self.0 {
            Mode::Data => SmallNumber::Register(self.dn()),
            _ => SmallNumber::Immediate(self.value() as u8),
        }
    }

    /// The value of the register that the addressing mode steps, if it steps one.
    #[inline(always)]
    pub fn save(self, registers: &Registers) -> u32 {
        self.stepped_register().map_or(0, |an| registers[an])
    }

    #[inline(always)]
    pub fn restore(self, registers: &mut Registers, saved: u32) {
        if let Some(an) = self.stepped_register() {
            registers[an] = saved;
        }
    }

    #[inline(always)]
    fn stepped_register(self) -> Option<AddressRegister> {
        match self.0 {
            Mode::PostIncrement | Mode::PreDecrement => Some(self.an()),
            Mode::Stack => Some(AddressRegister::SP),
            _ => None,
        }
    }
}
