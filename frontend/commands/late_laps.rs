//! The `--fail-late` gate.

use anyhow::Result;
use profiler_plugin::Recording;
use profiler_plugin::compare::Verdict;

use crate::cli::{Measuring, Misuse, Reporting};
use crate::terminal;

/// Before a run: the gate needs laps.
pub fn check(reporting: &Reporting, measuring: &Measuring) -> Result<()> {
    if reporting.fail_late.is_some() && measuring.options().lap.is_none() {
        return Err(Misuse("--fail-late needs --lap ROUTINE, to say what a lap is".into()).into());
    }
    Ok(())
}

pub fn pass(recording: &Recording, allowed: usize) -> bool {
    let verdict = Verdict::on_late_laps(recording, allowed);
    if !verdict.passed {
        terminal::error(&verdict);
    }
    verdict.passed
}
