//! Arithmetic, logic and shifts: results and condition codes, with no notion of time.
//!
//! Operands and results may carry anything in the bits above their size.

use super::{BinaryOp, Direction, ExtendedOp, Flags, ShiftOp, Size, UnaryOp};

impl Flags {
    /// `destination op source`. A comparison gives the destination back.
    #[inline(always)]
    pub fn binary(&mut self, op: BinaryOp, size: Size, source: u32, destination: u32) -> u32 {
        match op {
            BinaryOp::Add => self.add(size, source, destination),
            BinaryOp::Subtract => self.subtract(size, source, destination),
            BinaryOp::Compare => {
                self.compare(size, source, destination);
                destination
            }
            BinaryOp::And => self.test(size, destination & source),
            BinaryOp::Or => self.test(size, destination | source),
            BinaryOp::ExclusiveOr => self.test(size, destination ^ source),
        }
    }

    #[inline(always)]
    pub fn unary(&mut self, op: UnaryOp, size: Size, value: u32) -> u32 {
        match op {
            UnaryOp::Clear => self.test(size, 0),
            UnaryOp::Negate => self.subtract(size, value, 0),
            UnaryOp::NegateExtended => self.extended(ExtendedOp::Subtract, size, value, 0),
            UnaryOp::NegateDecimal => self.extended(ExtendedOp::SubtractDecimal, size, value, 0),
            UnaryOp::Not => self.test(size, !value),
        }
    }

    // With the operands at the top of a host word, the host's own flags are the 68000's.
    #[inline(always)]
    fn add(&mut self, size: Size, source: u32, destination: u32) -> u32 {
        let (a, b) = (destination << size.spare_bits(), source << size.spare_bits());
        self.set_nz(Size::Long, a.wrapping_add(b));
        self.v = (a as i32).overflowing_add(b as i32).1;
        self.c = a.overflowing_add(b).1;
        self.x = self.c;
        destination.wrapping_add(source)
    }

    #[inline(always)]
    fn subtract(&mut self, size: Size, source: u32, destination: u32) -> u32 {
        self.compare(size, source, destination);
        self.x = self.c;
        destination.wrapping_sub(source)
    }

    #[inline(always)]
    pub fn compare(&mut self, size: Size, source: u32, destination: u32) {
        let (a, b) = (destination << size.spare_bits(), source << size.spare_bits());
        self.set_nz(Size::Long, a.wrapping_sub(b));
        self.v = (a as i32).overflowing_sub(b as i32).1;
        self.c = a < b;
    }

    /// `destination op source op X`. Z is only ever cleared, so that it covers a whole chain.
    #[inline(always)]
    pub fn extended(&mut self, op: ExtendedOp, size: Size, source: u32, destination: u32) -> u32 {
        let (a, b, x) = (size.truncate(destination), size.truncate(source), u32::from(self.x));
        let (result, carry, overflow) = match op {
            ExtendedOp::Add => {
                let sum = a.wrapping_add(b).wrapping_add(x);
                (sum, size.is_negative((a & b) | ((a | b) & !sum)), (a ^ sum) & (b ^ sum))
            }
            ExtendedOp::Subtract => {
                let difference = a.wrapping_sub(b).wrapping_sub(x);
                let borrow = u64::from(a) < u64::from(b) + u64::from(x);
                (difference, borrow, (a ^ b) & (a ^ difference))
            }
            // The chip works in binary and then corrects each digit by 6. V, which the manual
            // leaves undefined, is the overflow of that correction.
            ExtendedOp::AddDecimal => {
                let binary = a + b + x;
                let carry = binary > 0x99;
                let sum = binary + decimal_correction(carry, a % 16 + b % 16 + x > 9);
                (sum, carry, !binary & sum)
            }
            ExtendedOp::SubtractDecimal => {
                let binary = a.wrapping_sub(b + x);
                let correction = decimal_correction(a < b + x, a % 16 < b % 16 + x);
                let difference = binary.wrapping_sub(correction);
                (difference, a < b + x + correction, binary & !difference)
            }
        };
        self.n = size.is_negative(result);
        self.z &= size.truncate(result) == 0;
        self.v = size.is_negative(overflow);
        self.c = carry;
        self.x = carry;
        result
    }

    /// Shifts or rotates by `count`, from 0 to 63.
    #[inline(always)]
    pub fn shift(
        &mut self,
        op: ShiftOp,
        direction: Direction,
        size: Size,
        count: u32,
        value: u32,
    ) -> u32 {
        let bits = size.bits();
        let wide = u64::from(size.truncate(value));
        let mut overflow = false;
        let (result, carry) = match (op, direction) {
            _ if count == 0 => (wide, op == ShiftOp::RotateExtended && self.x),
            (ShiftOp::Arithmetic | ShiftOp::Logical, Direction::Left) => {
                let top = (wide << (64 - bits)) as i64;
                overflow = op == ShiftOp::Arithmetic && top << count >> count != top;
                (wide << count, top << (count - 1) < 0)
            }
            (ShiftOp::Arithmetic, Direction::Right) => {
                let signed = i64::from(size.sign_extend(value) as i32);
                ((signed >> count) as u64, signed >> (count - 1) & 1 != 0)
            }
            (ShiftOp::Logical, Direction::Right) => (wide >> count, wide >> (count - 1) & 1 != 0),
            (ShiftOp::Rotate, _) => {
                let rotated = rotate(direction, bits, count, wide);
                let last_moved = if direction == Direction::Left { 0 } else { bits - 1 };
                (rotated, rotated >> last_moved & 1 != 0)
            }
            (ShiftOp::RotateExtended, _) => {
                let rotated = rotate(direction, bits + 1, count, u64::from(self.x) << bits | wide);
                (rotated, rotated >> bits & 1 != 0)
            }
        };
        self.set_nz(size, result as u32);
        self.v = overflow;
        self.c = carry;
        if op != ShiftOp::Rotate && count != 0 {
            self.x = carry;
        }
        result as u32
    }
}

#[inline(always)]
fn decimal_correction(tens: bool, units: bool) -> u32 {
    u32::from(tens) * 0x60 + u32::from(units) * 0x06
}

/// Rotates a value that is `bits` wide.
#[inline(always)]
fn rotate(direction: Direction, bits: u32, count: u32, value: u64) -> u64 {
    let left = match direction {
        Direction::Left => count % bits,
        Direction::Right => bits - count % bits,
    };
    value << left | value >> (bits - left)
}
