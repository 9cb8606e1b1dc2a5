//! Managers with nothing to work on: no printer, components or other programs, and balloons off.

mod balloons;
mod components;
mod linking;
mod printing;
#[cfg(test)]
mod tests;

use crate::trap::Routine;

pub(crate) use balloons::State;

pub(crate) const MODULES: &[&[Routine]] =
    &[balloons::TRAPS, components::TRAPS, linking::TRAPS, printing::TRAPS];
