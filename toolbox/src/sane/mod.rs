//! SANE, the floating-point packages. All arithmetic is in software, so every host agrees.
//!
//! An operation works in a format wider than any of the guest's, and rounds once, as it stores.

mod arithmetic;
mod decimal;
mod elementary;
mod environment;
mod format;
mod number;
mod series;
#[cfg(test)]
mod tests;
mod text;
#[cfg(test)]
mod text_tests;

pub(crate) use decimal::{fixed_digits, sign_of, store_digits};
pub(crate) use format::{double_of, extended_of};

use crate::trap::Routine;

pub(crate) const MODULES: &[&[Routine]] =
    &[arithmetic::TRAPS, decimal::TRAPS, elementary::TRAPS, environment::TRAPS, text::TRAPS];
