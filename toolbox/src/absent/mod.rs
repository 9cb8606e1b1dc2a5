//! Managers with nothing to work on: there is no printer, and balloons are off.

mod balloons;
mod printing;
#[cfg(test)]
mod tests;

use crate::trap::Routine;

pub(crate) use balloons::State;

pub(crate) const MODULES: &[&[Routine]] = &[balloons::TRAPS, printing::TRAPS];
