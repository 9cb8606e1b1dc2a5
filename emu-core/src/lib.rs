//! A cycle-exact 68000 in a Macintosh Plus, with hooks for plugins.

mod units;

pub use units::{Address, Cycles};
