//! The figures as JSON.

use std::cmp::Reverse;
use std::io::{self, Write};

use serde_json::{Value, json};

use crate::Recording;

const FORMAT_VERSION: u32 = 1;

pub(super) fn write(recording: &Recording, out: &mut dyn Write) -> io::Result<()> {
    let (labels, split) = (recording.labels(), recording.split());
    let edges = recording.edges().into_iter().map(|edge| {
        let (caller, callee) = (&labels[edge.caller.index()], &labels[edge.callee.index()]);
        json!({"caller": caller, "callee": callee, "calls": edge.calls})
    });
    let threads = (recording.threads.iter().zip(recording.thread_cycles()))
        .map(|(thread, cycles)| json!({"name": thread.name, "cycles": cycles}));
    let document = json!({
        "format_version": FORMAT_VERSION,
        "end": recording.ending,
        "frames": recording.frames,
        "cycles": {
            "total": split.total(),
            "program": split.program,
            "toolbox": split.toolbox,
            "interrupt": split.interrupt,
            "idle": split.idle,
        },
        "routines": routines(recording, &labels),
        "edges": edges.collect::<Value>(),
        "threads": threads.collect::<Value>(),
        "laps": recording.laps,
        "warnings": recording.warnings,
    });
    writeln!(out, "{document:#}")
}

fn routines(recording: &Recording, labels: &[String]) -> Value {
    let mut rows: Vec<_> = recording.routine_totals().into_iter().enumerate().collect();
    rows.retain(|(_, row)| row.calls > 0 || row.total.cycles > 0 || row.samples > 0);
    rows.sort_by_key(|&(index, row)| (Reverse(row.own.cycles), &labels[index]));
    let objects = rows.into_iter().map(|(index, row)| {
        json!({
            "name": labels[index],
            "kind": recording.routines[index].kind,
            "calls": row.calls,
            "self_cycles": row.own.cycles,
            "total_cycles": row.total.cycles,
            "samples": row.samples,
            "calls_made": row.calls_made,
            "preempted_cycles": row.preempted,
            "instructions": row.own.instructions,
            "reads": row.own.reads,
            "writes": row.own.writes,
            "wait_states": row.own.wait_states,
        })
    });
    objects.collect()
}
