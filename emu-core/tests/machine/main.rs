//! The machine as a whole, through its public interface.

mod bare;
mod fast_path;
mod hooks;
mod native;
mod polling;
mod random;
mod support;
