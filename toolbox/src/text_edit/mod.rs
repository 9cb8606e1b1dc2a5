//! TextEdit, for records with one font and style.

mod display;
mod editing;
mod editor;
mod layout;
mod queries;
mod record;
mod scrolling;
mod selection;
#[cfg(test)]
mod tests;
mod wrap;

pub(crate) use display::*;
pub(crate) use editing::*;
pub(crate) use record::*;
pub(crate) use scrolling::*;
pub(crate) use selection::*;

use crate::trap::Routine;

pub(crate) const MODULES: &[&[Routine]] = &[
    display::TRAPS,
    editing::TRAPS,
    queries::TRAPS,
    record::TRAPS,
    scrolling::TRAPS,
    selection::TRAPS,
];
