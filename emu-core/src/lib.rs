//! A cycle-exact 68000 in a Macintosh Plus, with hooks for plugins.

pub mod cpu;
mod units;

pub use units::{Address, Cycles};
