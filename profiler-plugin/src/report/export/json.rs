//! The figures as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::figures;
use crate::recording::Split;
use crate::report::study::Study;

pub(crate) const FORMAT_VERSION: u32 = 1;

pub(crate) fn write(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    let (recording, split) = (&*study.recording, study.split);
    let edges = recording.edges().into_iter().map(|edge| {
        json!({"caller": study.name(edge.caller), "callee": study.name(edge.callee), "calls": edge.calls})
    });
    let threads = study.threads().into_iter().take(recording.threads.len()).map(|(name, rows)| {
        let split = study.split_of(&rows);
        let mut thread =
            json!({"name": name, "cycles": split.total(), "busy_cycles": split.busy()});
        if study.options.per_thread {
            thread["routines"] = json!(figures::of(study, rows));
        }
        thread
    });
    let document = json!({
        "format_version": FORMAT_VERSION,
        "end": recording.ending,
        "frames": recording.frames,
        "cycles": cycles(split),
        "subtracted_cycles": study.subtracted,
        "routines": figures::of(study, study.rows()),
        "edges": edges.collect::<Value>(),
        "threads": threads.collect::<Value>(),
        "laps": recording.laps,
        "marks": recording.marks,
        "warnings": recording.warnings,
    });
    writeln!(out, "{document:#}")
}

pub(crate) fn cycles(split: Split) -> Value {
    json!({
        "total": split.total(),
        "program": split.program,
        "toolbox": split.toolbox,
        "interrupt": split.interrupt,
        "idle": split.idle,
    })
}
