//! The `--fail-late` gate.

use profiler_plugin::Recording;

use crate::terminal::{self, counted};

const LAPS_NAMED: usize = 10;

/// A run with no laps fails, since it shows nothing.
pub fn pass(recording: &Recording, allowed: usize) -> bool {
    let numbered = recording.laps.iter().zip(1_usize..);
    let late: Vec<_> =
        numbered.filter(|(lap, _)| lap.late).map(|(_, number)| number.to_string()).collect();
    let program = &recording.run.program;
    if recording.laps.is_empty() {
        terminal::error(format_args!(
            "--fail-late has nothing to judge: {program} finished no lap"
        ));
    } else if late.len() > allowed {
        terminal::error(format_args!(
            "{program} was late in {} of {}, and --fail-late allows {allowed}: {}{}",
            late.len(),
            counted(recording.laps.len(), "lap"),
            late[..late.len().min(LAPS_NAMED)].join(", "),
            if late.len() > LAPS_NAMED { ", ..." } else { "" },
        ));
    }
    !recording.laps.is_empty() && late.len() <= allowed
}
