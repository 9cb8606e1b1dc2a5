//! Ctrl-C, which ends a run at its next frame so that the reports are still written.

use std::sync::atomic::{AtomicBool, Ordering};

use emu_core::Stop;

use crate::Status;

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// A second signal ends the process at once.
pub fn listen() {
    // Without a handler the signal kills the process, which is still what the user asked for.
    _ = ctrlc::set_handler(|| {
        if IS_REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Status::Interrupted as i32);
        }
    });
}

pub fn check() -> Result<(), Stop> {
    if IS_REQUESTED.load(Ordering::Relaxed) { Err(Stop::Interrupted) } else { Ok(()) }
}
