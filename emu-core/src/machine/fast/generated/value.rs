//! The meanings' arithmetic, on values that are not known until the code runs.

use host_code::{Flag, Word};

use crate::cpu::Signedness;
use crate::cpu::meaning::Value;
use crate::cpu::meaning::later::WideValue;

impl<'a> Value for Word<'a> {
    type Flag = Flag<'a>;

    fn plus(self, other: impl Into<Self>) -> Self {
        self + other.into()
    }

    fn minus(self, other: impl Into<Self>) -> Self {
        self - other.into()
    }

    fn times(self, other: Self) -> Self {
        self * other
    }

    fn divided_by(self, divisor: impl Into<Self>, signedness: Signedness) -> (Self, Self) {
        let (divisor, is_signed) = (divisor.into(), signedness == Signedness::Signed);
        if let Some(power) = divisor.constant().filter(|it| it.is_power_of_two() && !is_signed) {
            return (self.shifted_right(power.ilog2()), self.masked(power - 1));
        }
        let (_, quotient) = self.quotient(extension(self, is_signed), divisor, is_signed);
        // A divisor of 0 has counted as 1.
        let or_zero = |result| divisor.is_zero().select(0.into(), result);
        (or_zero(quotient), or_zero(self - quotient * divisor))
    }

    fn shifted_left(self, count: impl Into<Self>) -> Self {
        self << count.into()
    }

    fn shifted_right(self, count: impl Into<Self>) -> Self {
        self >> count.into()
    }

    fn shifted_right_signed(self, count: impl Into<Self>) -> Self {
        Word::shifted_right_signed(self, count.into())
    }

    fn equals(self, other: impl Into<Self>) -> Flag<'a> {
        Word::equals(self, other.into())
    }

    fn is_below(self, other: impl Into<Self>) -> Flag<'a> {
        Word::is_below(self, other.into())
    }

    fn is_less(self, other: impl Into<Self>) -> Flag<'a> {
        Word::is_less(self, other.into())
    }

    fn sum_overflows(self, other: Self) -> Flag<'a> {
        (self + other).is_less(self) ^ other.is_less(0.into())
    }

    /// In this form, N xor V folds to the comparison.
    fn difference_overflows(self, other: Self) -> Flag<'a> {
        (self - other).is_less(0.into()) ^ self.is_less(other)
    }

    fn select(flag: Flag<'a>, if_set: impl Into<Self>, if_clear: impl Into<Self>) -> Self {
        flag.select(if_set.into(), if_clear.into())
    }

    fn ones(self) -> Self {
        self.count_ones()
    }
}

impl<'a> WideValue for Word<'a> {
    fn times_high(self, other: Self, signedness: Signedness) -> Self {
        Word::times_high(self, other, signedness == Signedness::Signed)
    }

    fn wide_divided_by(
        self,
        high: Self,
        divisor: Self,
        signedness: Signedness,
    ) -> (Self, Self, Flag<'a>) {
        let is_signed = signedness == Signedness::Signed;
        let (excess, quotient) = self.quotient(high, divisor, is_signed);
        let fails = divisor.is_zero() | !excess.equals(extension(quotient, is_signed));
        let or_zero = |result| fails.select(0.into(), result);
        (or_zero(quotient), or_zero(self - quotient * divisor), fails)
    }

    fn count_leading_zeros(self) -> Self {
        self.leading_zeros()
    }
}

/// The high half of a 64-bit number that fits in `low`.
fn extension(low: Word, is_signed: bool) -> Word {
    if is_signed { low.shifted_right_signed(31.into()) } else { 0.into() }
}
