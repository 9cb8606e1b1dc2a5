//! The vblprof command.

fn main() {}
