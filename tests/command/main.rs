//! Tests of the `vblprof` command, as a user runs it.

mod endings;
mod exports;
mod help;
mod hostile_names;
mod info;
mod outputs;
mod programs;
mod scripts;
mod support;
mod symbols;
#[cfg(target_os = "linux")]
mod window;
