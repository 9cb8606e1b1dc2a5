//! The machine as a whole, through its public interface.

mod polling;
mod support;
