//! The differential flame graph, and the folded stacks that other tools draw one from.

use std::io::{self, Write};

use inferno::flamegraph::color::PaletteMap;

use super::tables;
use crate::compare::{Comparison, stacks};
use crate::recording::Routine;
use crate::report::export::{flame, folded};
use crate::report::table::MODELLED;

/// Each line has the base's cycles and then the new run's.
pub(super) fn write_folded(comparison: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    lines(comparison, 1, |routine| folded::frame(&routine.name))
        .iter()
        .try_for_each(|(stack, [base, new])| writeln!(out, "{stack} {base} {new}"))
}

pub(super) fn write_svg(comparison: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let key = format!(
        "Widths are the new run's busy time. Red grew by itself, and blue shrank. {MODELLED} marks \
         modelled time."
    );
    let least = (comparison.busy().new / flame::FINEST).max(1);
    let stacks = lines(comparison, least, |routine| flame::frame(routine.kind, &routine.name));
    flame::draw(&tables::headline(comparison), &key, stacks, PaletteMap::default(), out)
}

/// A call with under `least` cycles in all on both sides counts as its caller's own.
fn lines(
    comparison: &Comparison,
    least: u64,
    frame_of: impl Fn(&Routine) -> String,
) -> Vec<(String, [u64; 2])> {
    let mut lines: Vec<(String, [u64; 2])> = Vec::new();
    // For each depth, the line that has the cycles of the stack that is open there.
    let mut open: Vec<usize> = Vec::new();
    for stack in stacks::of(comparison) {
        open.truncate(stack.depth);
        let is_slight = stack.total.iter().all(|&total| total < least);
        let caller = open.last().copied();
        let index = caller.filter(|_| is_slight).unwrap_or_else(|| {
            let thread = stack.thread.as_deref().map(folded::frame);
            let above = caller.map(|caller| lines[caller].0.clone()).or(thread);
            let frame = frame_of(&comparison.matching.routines()[stack.routine.index()]);
            lines.push((above.into_iter().chain([frame]).collect::<Vec<_>>().join(";"), [0, 0]));
            lines.len() - 1
        });
        lines[index].1.iter_mut().zip(stack.own).for_each(|(sum, own)| *sum += own);
        open.push(index);
    }
    lines.retain(|(_, cycles)| *cycles != [0, 0]);
    lines
}
