//! The machine as a whole, through its public interface.

mod bare;
mod console;
mod fast_path;
mod generated;
mod hardware;
mod hooks;
mod later;
mod native;
mod polling;
mod random;
mod support;
mod video;
mod watching;
