//! The operations on guest values from which every instruction is built.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::cpu::{Signedness, Size};

/// What has the operators `&`, `|`, `^` and `!`.
pub trait Logic:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T> Logic for T where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>
{
}

/// 32 bits that may not be known until the instruction runs. Arithmetic wraps.
pub trait Value: Logic + From<u32> {
    /// A truth value that may not be known either.
    type Flag: Logic + From<bool>;

    fn plus(self, other: impl Into<Self>) -> Self;
    fn minus(self, other: impl Into<Self>) -> Self;
    fn times(self, other: Self) -> Self;

    /// The quotient, rounded towards zero, and the remainder. Both are 0 if the divisor is.
    fn divided_by(self, divisor: impl Into<Self>, signedness: Signedness) -> (Self, Self);

    // A shift's count is taken modulo 64, so from 32 on every bit is shifted out.
    fn shifted_left(self, count: impl Into<Self>) -> Self;
    fn shifted_right(self, count: impl Into<Self>) -> Self;
    fn shifted_right_signed(self, count: impl Into<Self>) -> Self;

    fn equals(self, other: impl Into<Self>) -> Self::Flag;

    /// Whether this is the smaller, without sign.
    fn is_below(self, other: impl Into<Self>) -> Self::Flag;

    /// Whether this is the smaller, with sign.
    fn is_less(self, other: impl Into<Self>) -> Self::Flag;

    /// Whether `self + other` overflows, with sign.
    fn sum_overflows(self, other: Self) -> Self::Flag;

    /// Whether `self - other` overflows, with sign.
    fn difference_overflows(self, other: Self) -> Self::Flag;

    fn select(flag: Self::Flag, if_set: impl Into<Self>, if_clear: impl Into<Self>) -> Self;

    /// How many bits are set.
    fn ones(self) -> Self;

    /// 1 or 0.
    #[inline(always)]
    fn from_flag(flag: Self::Flag) -> Self {
        Self::select(flag, 1_u32, 0_u32)
    }

    #[inline(always)]
    fn masked(self, mask: u32) -> Self {
        self & mask.into()
    }

    #[inline(always)]
    fn is_zero(self) -> Self::Flag {
        self.equals(0_u32)
    }

    #[inline(always)]
    fn bit(self, number: impl Into<Self>) -> Self::Flag {
        !self.shifted_right(number).masked(1).is_zero()
    }

    /// The low `size` bits, at the top of the 32.
    #[inline(always)]
    fn left_aligned(self, size: Size) -> Self {
        self.shifted_left(size.spare_bits())
    }

    #[inline(always)]
    fn is_negative_as(self, size: Size) -> Self::Flag {
        self.left_aligned(size).is_less(0_u32)
    }

    #[inline(always)]
    fn zero_extended(self, size: Size) -> Self {
        self.masked(size.mask())
    }

    #[inline(always)]
    fn sign_extended(self, size: Size) -> Self {
        self.left_aligned(size).shifted_right_signed(size.spare_bits())
    }

    #[inline(always)]
    fn extended(self, size: Size, signedness: Signedness) -> Self {
        match signedness {
            Signedness::Unsigned => self.zero_extended(size),
            Signedness::Signed => self.sign_extended(size),
        }
    }

    /// This, with its low `size` bits replaced.
    #[inline(always)]
    fn with_low(self, size: Size, low: Self) -> Self {
        self.masked(!size.mask()) | low.zero_extended(size)
    }
}

/// An interpreter knows its values.
impl Value for u32 {
    type Flag = bool;

    #[inline(always)]
    fn plus(self, other: impl Into<Self>) -> Self {
        self.wrapping_add(other.into())
    }

    #[inline(always)]
    fn minus(self, other: impl Into<Self>) -> Self {
        self.wrapping_sub(other.into())
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    #[inline(always)]
    fn divided_by(self, divisor: impl Into<Self>, signedness: Signedness) -> (Self, Self) {
        match (divisor.into(), signedness) {
            (0, _) => (0, 0),
            (divisor, Signedness::Unsigned) => (self / divisor, self % divisor),
            (divisor, Signedness::Signed) => {
                let (dividend, divisor) = (self as i32, divisor as i32);
                (dividend.wrapping_div(divisor) as u32, dividend.wrapping_rem(divisor) as u32)
            }
        }
    }

    #[inline(always)]
    fn shifted_left(self, count: impl Into<Self>) -> Self {
        u64::from(self).wrapping_shl(count.into()) as u32
    }

    #[inline(always)]
    fn shifted_right(self, count: impl Into<Self>) -> Self {
        u64::from(self).wrapping_shr(count.into()) as u32
    }

    #[inline(always)]
    fn shifted_right_signed(self, count: impl Into<Self>) -> Self {
        i64::from(self as i32).wrapping_shr(count.into()) as u32
    }

    #[inline(always)]
    fn equals(self, other: impl Into<Self>) -> bool {
        self == other.into()
    }

    #[inline(always)]
    fn is_below(self, other: impl Into<Self>) -> bool {
        self < other.into()
    }

    #[inline(always)]
    fn is_less(self, other: impl Into<Self>) -> bool {
        (self as i32) < other.into() as i32
    }

    #[inline(always)]
    fn sum_overflows(self, other: Self) -> bool {
        (self as i32).overflowing_add(other as i32).1
    }

    #[inline(always)]
    fn difference_overflows(self, other: Self) -> bool {
        (self as i32).overflowing_sub(other as i32).1
    }

    #[inline(always)]
    fn select(flag: bool, if_set: impl Into<Self>, if_clear: impl Into<Self>) -> Self {
        if flag { if_set.into() } else { if_clear.into() }
    }

    #[inline(always)]
    fn ones(self) -> Self {
        self.count_ones()
    }
}
