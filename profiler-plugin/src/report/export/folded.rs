//! One line for each stack with its cycles, which most flame-graph tools read.

use std::io::{self, Write};

use super::walk;
use crate::recording::RoutineId;
use crate::report::study::Study;

pub(crate) fn write(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    stacks(study, 1, |routine| frame(study.name(routine)))
        .try_for_each(|(stack, cycles)| writeln!(out, "{stack} {cycles}"))
}

/// Each stack that has cycles of its own, as frames from the root down with semicolons between. A
/// call with under `least` cycles in all, which is at least 1, counts as its caller's own.
pub(crate) fn stacks<'a>(
    study: &'a Study,
    least: u64,
    frame_of: impl Fn(RoutineId) -> String + 'a,
) -> impl Iterator<Item = (String, u64)> + 'a {
    let recording = &*study.recording;
    let mut steps = walk::steps(study);
    let mut own: Vec<_> = recording.nodes.iter().map(|node| node.own.cycles).collect();
    for step in steps.iter().filter(|step| step.total.total() < least) {
        if let Some(parent) = recording[step.node].parent {
            own[parent.index()] += step.total.total();
        }
    }
    steps.retain(|step| step.depth == 0 || step.total.total() >= least);

    let mut frames = Vec::new();
    steps.into_iter().filter_map(move |step| {
        let thread = walk::thread_of_root(study, step).map(|name| frame(&name) + ";");
        frames.truncate(step.depth);
        frames.push(thread.unwrap_or_default() + &frame_of(recording[step.node].routine));
        let cycles = own[step.node.index()];
        (cycles > 0).then(|| (frames.join(";"), cycles))
    })
}

/// A printable name as one frame. The format has no escapes, so whatever a reader would take for a
/// separator, a count or a comment gives way to a character that looks like it.
pub(crate) fn frame(name: &str) -> String {
    let name = name.trim().replace(';', "\u{FF1B}").replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    let is_count = |word: &str| word.chars().all(|one| one.is_ascii_digit() || one == '.');
    let name = match name.rsplit_once(' ') {
        Some((start, end)) if is_count(end) => format!("{start}\u{A0}{end}"),
        _ if name.is_empty() => "?".into(),
        _ => name,
    };
    name.strip_prefix('#').map(|rest| format!("\u{FF03}{rest}")).unwrap_or(name)
}
